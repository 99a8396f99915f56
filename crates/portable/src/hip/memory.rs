//! Pinned, managed and pooled memory, and what a pointer points to.

use super::{Hip, asked};
use crate::arguments::{advised_ordinal, give, ordinal, written};
use crate::failure::{Failure, Outcome};
use crate::generated::common_fields::CommonFields;
use crate::generated::{Memory, pairs};
use crate::raw::{cudaError as Status, cudaMemoryType as Type};
use crate::{
    cudaInvalidDeviceId, cudaMemLocation, cudaPointerAttributes, cudaStream_t, raw, refusals,
};
use gpu_infer_sys::hip::v7 as native;
use std::ffi::{c_int, c_uint, c_void};

pub unsafe fn type_of(hip: &Hip, pointer: *const c_void) -> Outcome<Type> {
    pointer_attributes(hip, pointer).map(|its| its.type_)
}

/// None for any but a device's own memory.
pub unsafe fn device_of_memory(hip: &Hip, pointer: *const c_void) -> Option<c_int> {
    pointer_attributes(hip, pointer)
        .ok()
        .filter(|its| its.type_ == Type::cudaMemoryTypeDevice)
        .map(|its| its.device)
}

unsafe fn pointer_attributes(hip: &Hip, pointer: *const c_void) -> Outcome<cudaPointerAttributes> {
    let native =
        match asked(hip, || written(|out| hip.natives.hipPointerGetAttributes(out, pointer))) {
            // HIP 6 fails for null, and 6.0 for any pointer that it does not know.
            Err(error) if error.code() == Status::cudaErrorInvalidValue => Default::default(),
            other => other?,
        };
    let mut ours = native.common_fields();
    // All versions may report managed memory by where it lies now, and say so in a field of their own.
    ours.type_ = match native.isManaged {
        0 => raw::cudaMemoryType(hip.twins.to_cuda(pairs::cudaMemoryType, native.type_.0)?),
        _ => Type::cudaMemoryTypeManaged,
    };
    if ours.type_ == Type::cudaMemoryTypeUnregistered {
        ours.device = cudaInvalidDeviceId;
    }
    Ok(ours)
}

impl Memory for Hip {
    unsafe fn cudaMallocHost(&self, out: *mut *mut c_void, size: usize) -> Outcome {
        self.natives.hipHostMalloc(out, size, native::hipHostMallocDefault)
    }

    /// In HIP 6 some flags make the memory incoherent, which CUDA's never is.
    unsafe fn cudaHostAlloc(&self, out: *mut *mut c_void, size: usize, flags: c_uint) -> Outcome {
        let flags = self.twins.flags(pairs::host_flags, flags)? | native::hipHostMallocCoherent;
        self.natives.hipHostMalloc(out, size, flags)
    }

    unsafe fn cudaHostGetFlags(&self, out: *mut c_uint, memory: *mut c_void) -> Outcome {
        let flags = written(|flags| self.twins.cudaHostGetFlags(flags, memory))?;
        give(out, flags & !native::hipHostMallocCoherent)
    }

    /// HIP 6 registers memory twice.
    unsafe fn cudaHostRegister(&self, memory: *mut c_void, size: usize, flags: c_uint) -> Outcome {
        let flags = self.twins.flags(pairs::register_flags, flags)?;
        for end in [memory, memory.wrapping_byte_add(size.saturating_sub(1))] {
            if type_of(self, end)? == Type::cudaMemoryTypeHost {
                return Err(Failure::Adapter(Status::cudaErrorHostMemoryAlreadyRegistered));
            }
        }
        self.twins.cudaHostRegister(memory, size, flags)
    }

    unsafe fn cudaPointerGetAttributes(
        &self,
        out: *mut cudaPointerAttributes,
        pointer: *const c_void,
    ) -> Outcome {
        give(out, pointer_attributes(self, pointer)?)
    }

    unsafe fn cudaMemAdvise(
        &self,
        pointer: *const c_void,
        size: usize,
        advice: raw::cudaMemoryAdvise,
        location: cudaMemLocation,
    ) -> Outcome {
        let device = advised_ordinal(advice, &location, native::hipCpuDeviceId)
            .ok_or(refusals::NO_SUCH_LOCATION)?;
        let advice =
            native::raw::hipMemoryAdvise(self.twins.to_native(pairs::cudaMemoryAdvise, advice.0)?);
        self.natives.hipMemAdvise(pointer, size, advice, device)
    }

    unsafe fn cudaMemPrefetchAsync(
        &self,
        pointer: *const c_void,
        size: usize,
        location: cudaMemLocation,
        flags: c_uint,
        stream: cudaStream_t,
    ) -> Outcome {
        self.twins.flags(pairs::reserved_flags, flags)?;
        let device =
            ordinal(&location, native::hipCpuDeviceId).ok_or(refusals::NO_SUCH_LOCATION)?;
        self.natives.hipMemPrefetchAsync(pointer, size, device, stream.cast())
    }
}
