//! Pools, and memory in the order of a stream.

use super::capture::is_capturing;
use super::chores::do_chores;
use super::devices::device_count;
use super::frees::{await_free, mark_free, postpone_free};
use super::streams::device_of_stream;
use super::{Hip, handle, is_before, is_mendable, key, locked};
use crate::arguments::{give, given, given_list, location, written};
use crate::failure::{Failure, Outcome};
use crate::generated::twins::Twins;
use crate::generated::{Pools, pairs};
use crate::raw::cudaError as Status;
use crate::{
    cudaMemAccessDesc, cudaMemLocation, cudaMemPool_t, cudaMemPoolProps, cudaStream_t, raw,
    refusals,
};
use gpu_infer_sys::hip::v7 as native;
use std::ffi::{c_int, c_void};
use std::mem;

fn native_location(hip: &Hip, ours: &cudaMemLocation) -> Outcome<native::hipMemLocation> {
    let (kind, id) = location(&hip.twins, ours)?;
    Ok(native::hipMemLocation { type_: native::raw::hipMemLocationType(kind), id })
}

/// HIP 7 refuses to allocate or free while a blocking stream of the device captures, in any mode.
fn is_for_a_blocking_capture(hip: &Hip, error: Failure) -> bool {
    is_mendable(hip, error, Status::cudaErrorStreamCaptureUnsupported)
}

impl Pools for Hip {
    unsafe fn cudaMallocAsync(
        &self,
        out: *mut *mut c_void,
        size: usize,
        stream: cudaStream_t,
    ) -> Outcome {
        let allocating = self.pool_use.read();
        match self.twins.cudaMallocAsync(out, size, stream) {
            Err(error) if is_for_a_blocking_capture(self, error) => {
                let pool = written(|pool| {
                    self.twins.cudaDeviceGetMemPool(pool, device_of_stream(self, stream)?)
                })?;
                self.twins.cudaMallocFromPoolAsync(out, size, pool, stream)
            }
            outcome => outcome,
        }?;
        drop(allocating);
        await_free(self, *out, stream)
    }

    unsafe fn cudaMallocFromPoolAsync(
        &self,
        out: *mut *mut c_void,
        size: usize,
        pool: cudaMemPool_t,
        stream: cudaStream_t,
    ) -> Outcome {
        let allocating = self.pool_use.read();
        self.twins.cudaMallocFromPoolAsync(out, size, pool, stream)?;
        drop(allocating);
        await_free(self, *out, stream)
    }

    /// All versions refuse null.
    unsafe fn cudaFreeAsync(&self, memory: *mut c_void, stream: cudaStream_t) -> Outcome {
        if memory.is_null() {
            return Ok(());
        }
        if is_capturing(self, stream)? {
            return self.twins.cudaFreeAsync(memory, stream);
        }
        mark_free(self, memory, stream)?;
        match self.twins.cudaFreeAsync(memory, stream) {
            Err(error) if is_for_a_blocking_capture(self, error) => {
                postpone_free(self, memory, stream)
            }
            outcome => outcome.map(|()| do_chores(self, false)),
        }
    }

    /// All versions empty the pool with no lock, while other threads' frees still look into it. HIP 7
    /// also crashes if another pool takes over its addresses just then. So an empty one is destroyed
    /// while no thread allocates, or else with the next. Nothing waits for an allocation.
    unsafe fn cudaMemPoolDestroy(&self, pool: cudaMemPool_t) -> Outcome {
        self.twins.cudaMemPoolTrimTo(pool, 0)?;
        let reserved = raw::cudaMemPoolAttr::cudaMemPoolAttrReservedMemCurrent;
        let is_empty =
            written(|out: *mut u64| self.cudaMemPoolGetAttribute(pool, reserved, out.cast()))? == 0;
        let is_its = |ask: unsafe fn(&Twins, *mut cudaMemPool_t, c_int) -> Outcome, device| {
            written(|out| ask(&self.twins, out, device)) == Ok(pool)
        };
        let is_a_devices = (0..device_count(self)?).any(|device| {
            is_its(Twins::cudaDeviceGetMemPool, device)
                || is_its(Twins::cudaDeviceGetDefaultMemPool, device)
        });
        if is_before(self, 7, 0) || !is_empty || is_a_devices {
            return self.twins.cudaMemPoolDestroy(pool);
        }
        locked(&self.frees).pools.push(key(pool));
        let Ok(_alone) = self.pool_use.try_write() else { return Ok(()) };
        let pools = mem::take(&mut locked(&self.frees).pools);
        pools.into_iter().try_for_each(|pool| self.twins.cudaMemPoolDestroy(handle(pool)))
    }

    unsafe fn cudaMemPoolCreate(
        &self,
        pool: *mut cudaMemPool_t,
        properties: *const cudaMemPoolProps,
    ) -> Outcome {
        let ours = given(properties)?;
        let kind = self.twins.to_native(pairs::cudaMemAllocationType, ours.allocType.0)?;
        let handles = self.twins.flags(pairs::cudaMemAllocationHandleType, ours.handleTypes.0)?;
        // HIP has no field for it.
        self.twins.flags(pairs::reserved_flags, u32::from(ours.usage))?;
        let native = native::hipMemPoolProps {
            allocType: native::raw::hipMemAllocationType(kind),
            handleTypes: native::raw::hipMemAllocationHandleType(handles),
            location: native_location(self, &ours.location)?,
            win32SecurityAttributes: ours.win32SecurityAttributes,
            maxSize: ours.maxSize,
            ..Default::default()
        };
        self.natives.hipMemPoolCreate(pool.cast(), &native)
    }

    unsafe fn cudaMemPoolSetAccess(
        &self,
        pool: cudaMemPool_t,
        list: *const cudaMemAccessDesc,
        count: usize,
    ) -> Outcome {
        const NONE: raw::cudaMemAccessFlags = raw::cudaMemAccessFlags::cudaMemAccessFlagsProtNone;
        let mut grants = Vec::new();
        for &(mut ours) in given_list(list, count)? {
            if ours.flags != NONE {
                let flags = self.twins.to_native(pairs::cudaMemAccessFlags, ours.flags.0)?;
                let location = native_location(self, &ours.location)?;
                grants.push(native::hipMemAccessDesc {
                    location,
                    flags: native::raw::hipMemAccessFlags(flags),
                });
            } else if written(|now| self.cudaMemPoolGetAccess(now, pool, &mut ours.location))?
                != NONE
            {
                return Err(refusals::POOL_ACCESS);
            }
        }
        grants.iter().try_for_each(|grant| self.natives.hipMemPoolSetAccess(pool.cast(), grant, 1))
    }

    unsafe fn cudaMemPoolGetAccess(
        &self,
        out: *mut raw::cudaMemAccessFlags,
        pool: cudaMemPool_t,
        location: *mut cudaMemLocation,
    ) -> Outcome {
        let mut location = native_location(self, given(location)?)?;
        let flags = written(|to| self.natives.hipMemPoolGetAccess(to, pool.cast(), &mut location))?;
        give(out, raw::cudaMemAccessFlags(self.twins.to_cuda(pairs::cudaMemAccessFlags, flags.0)?))
    }
}
