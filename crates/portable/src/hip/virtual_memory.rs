//! The driver's virtual memory. All versions treat one mapping in a call where CUDA takes a range of
//! them, and follow a wrong address or handle into a crash. So the address space is kept here.

use super::devices::{check_device, current_device};
use super::seams::note_a_mapping;
use super::{Hip, handle, key, locked};
use crate::arguments::{give, given, given_list, needed, written};
use crate::failure::{INVALID, Outcome, UNSUPPORTED};
use crate::generated::{VirtualMemory, pairs};
use crate::raw::CUmemLocationType as LocationType;
use crate::{
    CUdeviceptr, CUmemAccessDesc, CUmemAllocationGranularity_flags, CUmemAllocationProp,
    CUmemGenericAllocationHandle, CUmemLocation, raw,
};
use gpu_infer_sys::hip::v7 as native;
use native::raw as amd;
use std::collections::BTreeMap;
use std::ffi::{c_int, c_ulonglong, c_void};
use std::sync::Mutex;

type Handle = CUmemGenericAllocationHandle;

static SPACE: Mutex<Space> = Mutex::new(Space {
    reserved: BTreeMap::new(),
    mapped: BTreeMap::new(),
    allocations: BTreeMap::new(),
});

/// Sizes and mappings are by their first address.
struct Space {
    reserved: BTreeMap<CUdeviceptr, u64>,
    mapped: BTreeMap<CUdeviceptr, Mapping>,
    allocations: BTreeMap<Handle, Allocation>,
}

#[derive(Clone, Copy)]
struct Mapping {
    size: u64,
    allocation: Handle,
}

struct Allocation {
    size: usize,
    device: c_int,
    handle_types: raw::CUmemAllocationHandleType,
    /// The program's references and the mappings. HIP does not count those of a retained handle.
    references: usize,
}

impl Space {
    /// The mappings that make up exactly this range.
    fn whole_mappings(
        &self,
        start: CUdeviceptr,
        size: usize,
    ) -> Outcome<Vec<(CUdeviceptr, Mapping)>> {
        let end = start.checked_add(size as u64).ok_or(INVALID)?;
        let mut found = Vec::new();
        let mut next = start;
        while next < end {
            let mapping = *self.mapped.get(&next).ok_or(INVALID)?;
            found.push((next, mapping));
            next += mapping.size;
        }
        if next == end && size > 0 { Ok(found) } else { Err(INVALID) }
    }

    fn mapping_at(&self, address: CUdeviceptr) -> Outcome<(CUdeviceptr, Mapping)> {
        let (&start, &mapping) = self.mapped.range(..=address).next_back().ok_or(INVALID)?;
        if address - start < mapping.size { Ok((start, mapping)) } else { Err(INVALID) }
    }

    fn has_mapping_within(&self, start: CUdeviceptr, end: CUdeviceptr) -> bool {
        self.mapped
            .range(..end)
            .next_back()
            .is_some_and(|(first, mapping)| first + mapping.size > start)
    }

    /// Reservations that adjoin count as one.
    fn is_reserved(&self, start: CUdeviceptr, end: CUdeviceptr) -> bool {
        let end_of =
            |address| self.reserved.range(..=address).next_back().map(|(first, size)| first + size);
        let mut next = start;
        while let Some(further) = end_of(next).filter(|&further| further > next && next < end) {
            next = further;
        }
        next >= end
    }

    fn allocation(&mut self, allocation: Handle) -> Outcome<&mut Allocation> {
        self.allocations.get_mut(&allocation).ok_or(INVALID)
    }

    fn release(&mut self, hip: &Hip, allocation: Handle) -> Outcome {
        let known = self.allocation(allocation)?;
        known.references -= 1;
        if known.references > 0 {
            return Ok(());
        }
        self.allocations.remove(&allocation);
        // SAFETY: it was live, and this was the last reference.
        unsafe { hip.natives.hipMemRelease(pointer(allocation)) }
    }
}

/// The offsets in a range at which another mapping begins, if all of the range is mapped.
pub fn seams_within(start: usize, size: usize) -> Vec<usize> {
    let space = locked(&SPACE);
    let (start, end) = (start as u64, start.saturating_add(size) as u64);
    let mut seams = Vec::new();
    let mut next =
        space.mapped.range(..=start).next_back().map_or(0, |(first, mapping)| first + mapping.size);
    while start < next && next < end {
        let Some(mapping) = space.mapped.get(&next) else { return Vec::new() };
        seams.push((next - start) as usize);
        next += mapping.size;
    }
    seams
}

fn pointer<T>(number: c_ulonglong) -> *mut T {
    handle(number as usize)
}

fn device_location(hip: &Hip, location: &CUmemLocation) -> Outcome<native::hipMemLocation> {
    let id = match location.type_ {
        // SAFETY: a device's location has an `id`.
        LocationType::CU_MEM_LOCATION_TYPE_DEVICE => unsafe { location.id() },
        LocationType::CU_MEM_LOCATION_TYPE_INVALID => return Err(INVALID),
        _ => return Err(UNSUPPORTED),
    };
    check_device(hip, id)?;
    Ok(native::hipMemLocation { type_: amd::hipMemLocationType::hipMemLocationTypeDevice, id })
}

fn native_properties(
    hip: &Hip,
    ours: &CUmemAllocationProp,
) -> Outcome<native::hipMemAllocationProp> {
    if ours.type_ != raw::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED {
        return Err(INVALID);
    }
    // Compression is a hint. HIP has no twin for the other flags.
    if ours.allocFlags.gpuDirectRDMACapable != 0 || ours.allocFlags.usage != 0 {
        return Err(UNSUPPORTED);
    }
    // The driver's handle types have the runtime's numbers.
    let handle_types =
        hip.twins.flags(pairs::cudaMemAllocationHandleType, ours.requestedHandleTypes.0)?;
    let mut native = pinned_on(device_location(hip, &ours.location)?);
    native.set_requestedHandleType(amd::hipMemAllocationHandleType(handle_types));
    native.win32HandleMetaData = ours.win32HandleMetaData;
    Ok(native)
}

fn pinned_on(location: native::hipMemLocation) -> native::hipMemAllocationProp {
    native::hipMemAllocationProp {
        type_: amd::hipMemAllocationType::hipMemAllocationTypePinned,
        location,
        ..Default::default()
    }
}

fn check_multiples(hip: &Hip, device: c_int, numbers: &[u64]) -> Outcome {
    let properties = pinned_on(native::hipMemLocation {
        type_: amd::hipMemLocationType::hipMemLocationTypeDevice,
        id: device,
    });
    let least = amd::hipMemAllocationGranularity_flags::hipMemAllocationGranularityMinimum;
    // SAFETY: the result is an integer, and the struct is live.
    let unit = unsafe {
        written(|out| hip.natives.hipMemGetAllocationGranularity(out, &properties, least))
    }?;
    let fit = numbers.iter().all(|number| number.checked_rem(unit as u64) == Some(0));
    if fit { Ok(()) } else { Err(INVALID) }
}

impl VirtualMemory for Hip {
    unsafe fn cuMemGetAllocationGranularity(
        &self,
        out: *mut usize,
        properties: *const CUmemAllocationProp,
        which: raw::CUmemAllocationGranularity_flags,
    ) -> Outcome {
        let properties = native_properties(self, given(properties)?)?;
        let which = match CUmemAllocationGranularity_flags::try_from(which).map_err(|_| INVALID)? {
            CUmemAllocationGranularity_flags::CU_MEM_ALLOC_GRANULARITY_MINIMUM => {
                amd::hipMemAllocationGranularity_flags::hipMemAllocationGranularityMinimum
            }
            _ => amd::hipMemAllocationGranularity_flags::hipMemAllocationGranularityRecommended,
        };
        self.natives.hipMemGetAllocationGranularity(out, &properties, which)
    }

    unsafe fn cuMemAddressReserve(
        &self,
        out: *mut CUdeviceptr,
        size: usize,
        alignment: usize,
        wish: CUdeviceptr,
        flags: c_ulonglong,
    ) -> Outcome {
        needed(out)?;
        check_multiples(self, current_device(self)?, &[size as u64, wish])?;
        if size == 0 || (alignment != 0 && !alignment.is_power_of_two()) {
            return Err(INVALID);
        }
        let start = written(|start| {
            self.natives.hipMemAddressReserve(start, size, alignment, pointer(wish), flags)
        })?;
        if start.addr() % alignment.max(1) != 0 {
            self.natives.hipMemAddressFree(start, size)?;
            return Err(UNSUPPORTED);
        }
        locked(&SPACE).reserved.insert(key(start) as u64, size as u64);
        give(out, key(start) as u64)
    }

    unsafe fn cuMemAddressFree(&self, start: CUdeviceptr, size: usize) -> Outcome {
        let mut space = locked(&SPACE);
        if space.reserved.get(&start) != Some(&(size as u64))
            || space.has_mapping_within(start, start + size as u64)
        {
            return Err(INVALID);
        }
        self.natives.hipMemAddressFree(pointer(start), size)?;
        space.reserved.remove(&start);
        Ok(())
    }

    unsafe fn cuMemCreate(
        &self,
        out: *mut Handle,
        size: usize,
        properties: *const CUmemAllocationProp,
        flags: c_ulonglong,
    ) -> Outcome {
        needed(out)?;
        let ours = given(properties)?;
        let native = native_properties(self, ours)?;
        let device = native.location.id;
        check_multiples(self, device, &[size as u64])?;
        let made =
            key(written(|made| self.natives.hipMemCreate(made, size, &native, flags))?) as Handle;
        let allocation =
            Allocation { size, device, handle_types: ours.requestedHandleTypes, references: 1 };
        locked(&SPACE).allocations.insert(made, allocation);
        give(out, made)
    }

    unsafe fn cuMemRelease(&self, allocation: Handle) -> Outcome {
        locked(&SPACE).release(self, allocation)
    }

    unsafe fn cuMemMap(
        &self,
        start: CUdeviceptr,
        size: usize,
        offset: usize,
        allocation: Handle,
        flags: c_ulonglong,
    ) -> Outcome {
        let end = start.checked_add(size as u64).ok_or(INVALID)?;
        let mut space = locked(&SPACE);
        let is_free = space.is_reserved(start, end) && !space.has_mapping_within(start, end);
        let known = space.allocation(allocation)?;
        check_multiples(self, known.device, &[start, size as u64])?;
        if !is_free || size > known.size {
            return Err(INVALID);
        }
        self.natives.hipMemMap(pointer(start), size, offset, pointer(allocation), flags)?;
        note_a_mapping(self);
        known.references += 1;
        space.mapped.insert(start, Mapping { size: size as u64, allocation });
        Ok(())
    }

    unsafe fn cuMemUnmap(&self, start: CUdeviceptr, size: usize) -> Outcome {
        let mut space = locked(&SPACE);
        for (start, mapping) in space.whole_mappings(start, size)? {
            self.natives.hipMemUnmap(pointer(start), mapping.size as usize)?;
            space.mapped.remove(&start);
            space.release(self, mapping.allocation)?;
        }
        Ok(())
    }

    unsafe fn cuMemSetAccess(
        &self,
        start: CUdeviceptr,
        size: usize,
        list: *const CUmemAccessDesc,
        count: usize,
    ) -> Outcome {
        let mut grants = Vec::new();
        for ours in given_list(list, count)? {
            // The driver's access flags have the runtime's numbers.
            let flags = self
                .twins
                .to_native(pairs::cudaMemAccessFlags, ours.flags.0)
                .map_err(|_| INVALID)?;
            grants.push(native::hipMemAccessDesc {
                location: device_location(self, &ours.location)?,
                flags: amd::hipMemAccessFlags(flags),
            });
        }
        let space = locked(&SPACE);
        for (start, mapping) in space.whole_mappings(start, size)? {
            self.natives.hipMemSetAccess(
                pointer(start),
                mapping.size as usize,
                grants.as_ptr(),
                count,
            )?;
        }
        Ok(())
    }

    unsafe fn cuMemGetAccess(
        &self,
        out: *mut c_ulonglong,
        location: *const CUmemLocation,
        address: CUdeviceptr,
    ) -> Outcome {
        let location = device_location(self, given(location)?)?;
        let (start, _) = locked(&SPACE).mapping_at(address)?;
        self.natives.hipMemGetAccess(out, &location, pointer(start))
    }

    unsafe fn cuMemRetainAllocationHandle(
        &self,
        out: *mut Handle,
        address: *mut c_void,
    ) -> Outcome {
        let mut space = locked(&SPACE);
        let (_, mapping) = space.mapping_at(address.addr() as u64)?;
        give(out, mapping.allocation)?;
        space.allocation(mapping.allocation).map(|known| known.references += 1)
    }

    unsafe fn cuMemGetAllocationPropertiesFromHandle(
        &self,
        out: *mut CUmemAllocationProp,
        allocation: Handle,
    ) -> Outcome {
        let mut space = locked(&SPACE);
        let known = space.allocation(allocation)?;
        let mut properties = CUmemAllocationProp {
            type_: raw::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
            requestedHandleTypes: known.handle_types,
            ..Default::default()
        };
        properties.location.type_ = LocationType::CU_MEM_LOCATION_TYPE_DEVICE;
        properties.location.set_id(known.device);
        give(out, properties)
    }
}
