//! A sequence's keys and values on one device. It grows in place, so nothing is ever copied.

use crate::Result;
use gpu_infer_portable::*;

pub struct Cache {
    gpu: &'static Api,
    properties: CUmemAllocationProp,
    /// What it grows by.
    unit: usize,
    start: CUdeviceptr,
    reserved: usize,
    mapped: usize,
}

// SAFETY: the only pointer, among the properties, is null.
unsafe impl Send for Cache {}

impl Cache {
    /// Takes addresses for `capacity` bytes, and no memory yet.
    pub fn new(gpu: &'static Api, device: i32, capacity: usize) -> Result<Self> {
        let type_ = CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED.into();
        let mut properties = CUmemAllocationProp { type_, ..Default::default() };
        properties.location.type_ = CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE.into();
        properties.location.set_id(device);
        let least = CUmemAllocationGranularity_flags::CU_MEM_ALLOC_GRANULARITY_MINIMUM.into();
        let (mut granularity, mut start) = (0, 0);
        // SAFETY: the pointers are to live values.
        unsafe { gpu.cuMemGetAllocationGranularity(&mut granularity, &properties, least) }?;
        let unit = usize::next_multiple_of(2 << 20, granularity);
        let reserved = capacity.checked_next_multiple_of(unit).ok_or("the cache is too large")?;
        // SAFETY: as above.
        unsafe { gpu.cuMemAddressReserve(&mut start, reserved, 0, 0, 0) }?;
        Ok(Self { gpu, properties, unit, start, reserved, mapped: 0 })
    }

    pub fn address(&self) -> CUdeviceptr {
        self.start
    }

    pub fn grow_to(&mut self, bytes: usize) -> Result<()> {
        let Self { gpu, properties, unit, .. } = *self;
        if bytes > self.reserved {
            return Err(format!("the cache is full at {} bytes", self.reserved).into());
        }
        let flags = raw::CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        while self.mapped < bytes {
            let (end, mut memory) = (self.start + self.mapped as u64, 0);
            // SAFETY: the range is reserved and not yet mapped. A mapping holds its memory by itself.
            unsafe {
                gpu.cuMemCreate(&mut memory, unit, &properties, 0)?;
                gpu.cuMemMap(end, unit, 0, memory, 0).and(gpu.cuMemRelease(memory))?;
                let access = CUmemAccessDesc { location: properties.location, flags };
                gpu.cuMemSetAccess(end, unit, &access, 1)
                    .or_else(|error| gpu.cuMemUnmap(end, unit).and(Err(error)))?;
            }
            self.mapped += unit;
        }
        Ok(())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        // SAFETY: the ranges are ours, and each pass is waited for.
        let freed = unsafe {
            let unmapped =
                if self.mapped > 0 { self.gpu.cuMemUnmap(self.start, self.mapped) } else { Ok(()) };
            unmapped.and(self.gpu.cuMemAddressFree(self.start, self.reserved))
        };
        if let Err(error) = freed {
            eprintln!("{error}");
        }
    }
}
