//! The driver's virtual memory. All versions treat one mapping in a call where CUDA takes a range of them.

use super::devices::check_device;
use super::seams::allocation_at;
use super::{Hip, Key, handle, is_before, key, locked};
use crate::arguments::{give, given, given_list, needed, written};
use crate::failure::{Failure, INVALID, Outcome};
use crate::generated::{VirtualMemory, pairs};
use crate::raw::{CUmemLocationType as LocationType, cudaError as Status};
use crate::{
    CUdeviceptr, CUmemAccessDesc, CUmemAllocationProp, CUmemGenericAllocationHandle, CUmemLocation,
    raw, refusals,
};
use gpu_infer_sys::hip::v7 as native;
use gpu_infer_sys::hip::v7::raw as amd;
use std::collections::BTreeMap;
use std::ffi::{c_ulonglong, c_void};
use std::ops::Range;
use std::ptr::null_mut;

type Handle = CUmemGenericAllocationHandle;

/// HIP 6 does not count a retained handle. So each is mapped once more, at these addresses of our own.
pub type Retained = BTreeMap<Handle, Vec<Range<usize>>>;

fn pointer<T>(number: c_ulonglong) -> *mut T {
    handle(number as usize)
}

/// The mappings that make up exactly this range.
fn whole_mappings(hip: &Hip, start: CUdeviceptr, size: usize) -> Outcome<Vec<Range<usize>>> {
    let (mut next, mut found) = (start as usize, Vec::new());
    let end = next.checked_add(size).ok_or(INVALID)?;
    while next < end {
        let mapping = allocation_at(hip, handle(next))
            .filter(|mapping| mapping.start == next && mapping.end <= end)
            .ok_or(INVALID)?;
        next = mapping.end;
        found.push(mapping);
    }
    if found.is_empty() { Err(INVALID) } else { Ok(found) }
}

/// HIP 7 takes only a size that a reservation's first few mappings add up to. So the range grows over
/// the mappings beside it, as far as none would lose access.
unsafe fn with_neighbours(
    hip: &Hip,
    mut range: Range<usize>,
    grants: &[native::hipMemAccessDesc],
) -> Range<usize> {
    let loses_none = |mapping: &Range<usize>| {
        grants.iter().all(|grant| {
            let access = written(|out| {
                hip.natives.hipMemGetAccess(out, &grant.location, handle(mapping.start))
            });
            access.is_ok_and(|access| access <= grant.flags.0.into())
        })
    };
    while let Some(before) = allocation_at(hip, handle(range.start - 1)).filter(loses_none) {
        range.start = before.start;
    }
    while let Some(after) = allocation_at(hip, handle(range.end)).filter(loses_none) {
        range.end = after.end;
    }
    range
}

fn device_location(hip: &Hip, location: &CUmemLocation) -> Outcome<native::hipMemLocation> {
    let id = match location.type_ {
        // SAFETY: a device's location has an `id`.
        LocationType::CU_MEM_LOCATION_TYPE_DEVICE => unsafe { location.id() },
        LocationType::CU_MEM_LOCATION_TYPE_INVALID => return Err(INVALID),
        _ => return Err(refusals::VIRTUAL_MEMORY_KIND),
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
    // Compression is a hint.
    if ours.allocFlags.gpuDirectRDMACapable != 0 || ours.allocFlags.usage != 0 {
        return Err(refusals::VIRTUAL_MEMORY_KIND);
    }
    let mut native = native::hipMemAllocationProp {
        type_: amd::hipMemAllocationType::hipMemAllocationTypePinned,
        location: device_location(hip, &ours.location)?,
        win32HandleMetaData: ours.win32HandleMetaData,
        ..Default::default()
    };
    native.set_requestedHandleType(native_handle_type(hip, ours.requestedHandleTypes)?);
    Ok(native)
}

/// The driver's handle types have the runtime's numbers.
fn native_handle_type(
    hip: &Hip,
    ours: raw::CUmemAllocationHandleType,
) -> Outcome<amd::hipMemAllocationHandleType> {
    hip.twins.flags(pairs::cudaMemAllocationHandleType, ours.0).map(amd::hipMemAllocationHandleType)
}

impl VirtualMemory for Hip {
    unsafe fn cuMemGetAllocationGranularity(
        &self,
        out: *mut usize,
        properties: *const CUmemAllocationProp,
        which: raw::CUmemAllocationGranularity_flags,
    ) -> Outcome {
        // The two flags have the same numbers.
        let which = amd::hipMemAllocationGranularity_flags(which.0);
        self.natives.hipMemGetAllocationGranularity(
            out,
            &native_properties(self, given(properties)?)?,
            which,
        )
    }

    /// HIP 6 ignores the alignment. A larger range shows where an aligned one is free.
    unsafe fn cuMemAddressReserve(
        &self,
        out: *mut CUdeviceptr,
        size: usize,
        alignment: usize,
        wish: CUdeviceptr,
        flags: c_ulonglong,
    ) -> Outcome {
        needed(out)?;
        let reserve = |size: usize, wish: Key| {
            written(|start| {
                self.natives.hipMemAddressReserve(start, size, alignment, handle(wish), flags)
            })
        };
        let mut wish = wish as Key;
        // Another thread may take the range in between.
        for _ in 0..8 {
            let start = reserve(size, wish)?;
            if start.addr() % alignment.max(1) == 0 {
                return give(out, key(start) as CUdeviceptr);
            }
            self.natives.hipMemAddressFree(start, size)?;
            let larger = reserve(size.saturating_add(alignment), 0)?;
            self.natives.hipMemAddressFree(larger, size + alignment)?;
            wish = key(larger).next_multiple_of(alignment);
        }
        Err(Failure::Adapter(Status::cudaErrorMemoryAllocation))
    }

    unsafe fn cuMemAddressFree(&self, start: CUdeviceptr, size: usize) -> Outcome {
        self.natives.hipMemAddressFree(pointer(start), size)
    }

    unsafe fn cuMemCreate(
        &self,
        out: *mut Handle,
        size: usize,
        properties: *const CUmemAllocationProp,
        flags: c_ulonglong,
    ) -> Outcome {
        self.natives.hipMemCreate(
            out.cast(),
            size,
            &native_properties(self, given(properties)?)?,
            flags,
        )
    }

    unsafe fn cuMemExportToShareableHandle(
        &self,
        out: *mut c_void,
        allocation: Handle,
        kind: raw::CUmemAllocationHandleType,
        flags: c_ulonglong,
    ) -> Outcome {
        needed(out)?;
        self.natives.hipMemExportToShareableHandle(
            out,
            pointer(allocation),
            native_handle_type(self, kind)?,
            flags,
        )
    }

    /// Before 7.1 HIP takes the address of a file's descriptor, where CUDA takes the descriptor.
    unsafe fn cuMemImportFromShareableHandle(
        &self,
        out: *mut Handle,
        shared: *mut c_void,
        kind: raw::CUmemAllocationHandleType,
    ) -> Outcome {
        let mut descriptor = key(shared) as std::ffi::c_int;
        let shared =
            if cfg!(unix) && is_before(self, 7, 1) { (&raw mut descriptor).cast() } else { shared };
        self.natives.hipMemImportFromShareableHandle(
            out.cast(),
            shared,
            native_handle_type(self, kind)?,
        )
    }

    unsafe fn cuMemRelease(&self, allocation: Handle) -> Outcome {
        let mut retained = locked(&self.retained);
        let own = retained.get_mut(&allocation).and_then(Vec::pop);
        if retained.get(&allocation).is_some_and(Vec::is_empty) {
            retained.remove(&allocation);
        }
        drop(retained);
        let Some(own) = own else { return self.natives.hipMemRelease(pointer(allocation)) };
        self.natives.hipMemUnmap(handle(own.start), own.len())?;
        self.natives.hipMemAddressFree(handle(own.start), own.len())
    }

    unsafe fn cuMemMap(
        &self,
        start: CUdeviceptr,
        size: usize,
        offset: usize,
        allocation: Handle,
        flags: c_ulonglong,
    ) -> Outcome {
        self.natives.hipMemMap(pointer(start), size, offset, pointer(allocation), flags)
    }

    unsafe fn cuMemUnmap(&self, start: CUdeviceptr, size: usize) -> Outcome {
        whole_mappings(self, start, size)?
            .into_iter()
            .try_for_each(|mapping| self.natives.hipMemUnmap(handle(mapping.start), mapping.len()))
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
        let set = |mapping: Range<usize>| {
            self.natives.hipMemSetAccess(
                handle(mapping.start),
                mapping.len(),
                grants.as_ptr(),
                count,
            )
        };
        let mappings = whole_mappings(self, start, size)?;
        match mappings.into_iter().try_for_each(set) {
            Err(error)
                if !is_before(self, 7, 0) && error.code() == Status::cudaErrorInvalidValue =>
            {
                let range = with_neighbours(self, start as usize..start as usize + size, &grants);
                set(range).map_err(|_| refusals::UNEVEN_MAPPINGS)
            }
            outcome => outcome,
        }
    }

    unsafe fn cuMemGetAccess(
        &self,
        out: *mut c_ulonglong,
        location: *const CUmemLocation,
        address: CUdeviceptr,
    ) -> Outcome {
        let mapping = allocation_at(self, pointer(address)).ok_or(INVALID)?;
        self.natives.hipMemGetAccess(
            out,
            &device_location(self, given(location)?)?,
            handle(mapping.start),
        )
    }

    unsafe fn cuMemRetainAllocationHandle(
        &self,
        out: *mut Handle,
        address: *mut c_void,
    ) -> Outcome {
        let size = allocation_at(self, address).ok_or(INVALID)?.len();
        self.natives.hipMemRetainAllocationHandle(out.cast(), address)?;
        if is_before(self, 7, 0) {
            let own =
                written(|start| self.natives.hipMemAddressReserve(start, size, 0, null_mut(), 0))?;
            self.natives.hipMemMap(own, size, 0, pointer(*out), 0)?;
            locked(&self.retained).entry(*out).or_default().push(key(own)..key(own) + size);
        }
        Ok(())
    }

    unsafe fn cuMemGetAllocationPropertiesFromHandle(
        &self,
        out: *mut CUmemAllocationProp,
        allocation: Handle,
    ) -> Outcome {
        let native = written(|to| {
            self.natives.hipMemGetAllocationPropertiesFromHandle(to, pointer(allocation))
        })?;
        let mut properties = CUmemAllocationProp {
            type_: raw::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
            requestedHandleTypes: raw::CUmemAllocationHandleType(native.requestedHandleType().0),
            ..Default::default()
        };
        properties.location.type_ = LocationType::CU_MEM_LOCATION_TYPE_DEVICE;
        properties.location.set_id(native.location.id);
        give(out, properties)
    }
}
