//! Pools, and memory in the order of a stream.

use super::Hip;
use super::graph_memory::note_a_queued_free;
use crate::arguments::{give, given, given_list, location, written};
use crate::failure::{Outcome, UNSUPPORTED};
use crate::generated::{Pools, pairs};
use crate::{
    cudaMemAccessDesc, cudaMemLocation, cudaMemPool_t, cudaMemPoolProps, cudaStream_t, raw,
};
use gpu_infer_sys::hip::v7 as native;
use std::ffi::c_void;

fn native_location(hip: &Hip, ours: &cudaMemLocation) -> Outcome<native::hipMemLocation> {
    let (kind, id) = location(&hip.twins, ours)?;
    Ok(native::hipMemLocation { type_: native::raw::hipMemLocationType(kind), id })
}

impl Pools for Hip {
    /// All versions refuse null.
    unsafe fn cudaFreeAsync(&self, memory: *mut c_void, stream: cudaStream_t) -> Outcome {
        if memory.is_null() {
            return Ok(());
        }
        self.twins.cudaFreeAsync(memory, stream).map(|()| note_a_queued_free(self, memory, stream))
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

    /// All versions fail to take access away.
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
                return Err(UNSUPPORTED);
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
