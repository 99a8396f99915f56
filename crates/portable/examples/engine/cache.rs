//! Memory on device 0 that grows in place, so that a captured graph keeps its address.

use gpu_infer_portable::*;
use std::error::Error as AnyError;
use std::ffi::c_void;

pub struct Cache {
    gpu: &'static Api,
    start: CUdeviceptr,
    reserved: usize,
    mapped: usize,
}

fn on_device_0() -> CUmemAllocationProp {
    let type_ = CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED.into();
    let mut properties = CUmemAllocationProp { type_, ..Default::default() };
    properties.location.type_ = CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE.into();
    properties.location.set_id(0);
    properties
}

/// The unit in which it grows.
pub fn granularity(gpu: &Api) -> Result<usize, Error> {
    let which = CUmemAllocationGranularity_flags::CU_MEM_ALLOC_GRANULARITY_RECOMMENDED.into();
    let mut unit = 0;
    // SAFETY: the pointers are to live values.
    unsafe { gpu.cuMemGetAllocationGranularity(&mut unit, &on_device_0(), which) }.map(|()| unit)
}

impl Cache {
    /// Takes addresses for `capacity` bytes, and no memory yet.
    pub fn new(gpu: &'static Api, capacity: usize) -> Result<Self, Box<dyn AnyError>> {
        let reserved =
            capacity.checked_next_multiple_of(granularity(gpu)?).ok_or("the cache is too large")?;
        let mut start = 0;
        // SAFETY: the pointer is to a live integer.
        unsafe { gpu.cuMemAddressReserve(&mut start, reserved, 0, 0, 0) }?;
        Ok(Self { gpu, start, reserved, mapped: 0 })
    }

    pub fn address(&self) -> *mut c_void {
        self.start as *mut c_void
    }

    /// After a failure the cache is as it was.
    pub fn grow_to(&mut self, bytes: usize) -> Result<(), Box<dyn AnyError>> {
        if bytes > self.reserved {
            return Err(
                format!("the cache is full at {} bytes; make it larger", self.reserved).into()
            );
        }
        if bytes <= self.mapped {
            return Ok(());
        }
        let gpu = self.gpu;
        let end = self.start + self.mapped as u64;
        let more = (bytes - self.mapped).next_multiple_of(granularity(gpu)?);
        let flags = raw::CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        let access = CUmemAccessDesc { location: on_device_0().location, flags };
        let mut memory = 0;
        // SAFETY: the range is reserved and not yet mapped. A mapping holds its memory by itself.
        unsafe {
            gpu.cuMemCreate(&mut memory, more, &on_device_0(), 0)?;
            let mapping = gpu.cuMemMap(end, more, 0, memory, 0);
            let released = gpu.cuMemRelease(memory);
            mapping?;
            if let Err(error) = released.and(gpu.cuMemSetAccess(end, more, &access, 1)) {
                gpu.cuMemUnmap(end, more)?;
                return Err(error.into());
            }
        }
        self.mapped += more;
        Ok(())
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        // SAFETY: the ranges are ours, and whoever used their address has waited for its work.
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
