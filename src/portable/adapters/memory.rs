//! Pinned and managed memory, and what a pointer points to.

use super::{cuda_12_location, fill};
use crate::portable::*;
use std::ffi::{c_int, c_uint, c_void};

pub unsafe fn cudaMallocHost(call: Call, out: *mut *mut c_void, size: usize) -> Result<(), Error> {
    // SAFETY: passed on to the caller.
    unsafe { native!(call.hip.hipHostMalloc(out, size, hip::hipHostMallocDefault)) }
}

pub unsafe fn cudaPointerGetAttributes(
    call: Call,
    out: *mut cudaPointerAttributes,
    pointer: *const c_void,
) -> Result<(), Error> {
    let typed = |mut attributes: cudaPointerAttributes, native_type: u32| {
        attributes.type_ = raw::cudaMemoryType(call.to_cuda(pairs::cudaMemoryType, native_type)?);
        Ok(attributes)
    };
    let from_hip = |native: &hip::hipPointerAttribute_t| {
        // HIP may report managed memory by where it lies now, and says so in a field of its own.
        let managed = hip::raw::hipMemoryType::hipMemoryTypeManaged;
        typed(
            native.common_fields(),
            if native.isManaged != 0 { managed.0 } else { native.type_.0 },
        )
    };
    let from_cuda_12 =
        |native: &cuda_12::cudaPointerAttributes| typed(native.common_fields(), native.type_.0);
    // SAFETY: `out` is the caller's, and the runtime gets a struct of its own.
    unsafe {
        if call.is_hip() {
            fill(out, |to| native!(call.hip.hipPointerGetAttributes(to, pointer)), from_hip)
        } else {
            fill(
                out,
                |to| native!(call.cuda_12.cudaPointerGetAttributes(to, pointer)),
                from_cuda_12,
            )
        }
    }
}

pub unsafe fn cudaMemAdvise(
    call: Call,
    pointer: *const c_void,
    size: usize,
    advice: raw::cudaMemoryAdvise,
    location: cudaMemLocation,
) -> Result<(), Error> {
    use raw::cudaMemoryAdvise as Advice;
    let device = match advice {
        // These ignore the location, which is then often left zero.
        Advice::cudaMemAdviseSetReadMostly
        | Advice::cudaMemAdviseUnsetReadMostly
        | Advice::cudaMemAdviseUnsetPreferredLocation => ordinal(call, &location).or(Some(0)),
        _ => ordinal(call, &location),
    };
    let advice = call.to_native(pairs::cudaMemoryAdvise, advice.0)?;
    let (for_hip, for_cuda) =
        (hip::raw::hipMemoryAdvise(advice), cuda_12::raw::cudaMemoryAdvise(advice));
    // SAFETY: passed on to the caller.
    unsafe {
        match device {
            Some(device) if call.is_hip() => {
                native!(call.hip.hipMemAdvise(pointer, size, for_hip, device))
            }
            Some(device) => native!(call.cuda_12.cudaMemAdvise(pointer, size, for_cuda, device)),
            None => native!(call.cuda_12.cudaMemAdvise_v2(
                pointer,
                size,
                for_cuda,
                cuda_12_location(call, &location)?
            )),
        }
    }
}

pub unsafe fn cudaMemPrefetchAsync(
    call: Call,
    pointer: *const c_void,
    size: usize,
    location: cudaMemLocation,
    flags: c_uint,
    stream: cudaStream_t,
) -> Result<(), Error> {
    let flags = call.flags(pairs::reserved_flags, flags)?;
    // SAFETY: passed on to the caller.
    unsafe {
        match ordinal(call, &location) {
            Some(device) if call.is_hip() => {
                native!(call.hip.hipMemPrefetchAsync(pointer, size, device, stream.cast()))
            }
            Some(device) => {
                native!(call.cuda_12.cudaMemPrefetchAsync(pointer, size, device, stream.cast()))
            }
            None => native!(call.cuda_12.cudaMemPrefetchAsync_v2(
                pointer,
                size,
                cuda_12_location(call, &location)?,
                flags,
                stream.cast()
            )),
        }
    }
}

/// A location as the calls have it that every release exports: a device, or the code for the host.
fn ordinal(call: Call, location: &cudaMemLocation) -> Option<c_int> {
    match location.type_ {
        raw::cudaMemLocationType::cudaMemLocationTypeDevice => {
            // SAFETY: a device's location has an `id`.
            Some(unsafe { location.id() }).filter(|&id| id >= 0)
        }
        raw::cudaMemLocationType::cudaMemLocationTypeHost if call.is_hip() => {
            Some(hip::hipCpuDeviceId)
        }
        raw::cudaMemLocationType::cudaMemLocationTypeHost => Some(cuda_12::cudaCpuDeviceId),
        _ => None,
    }
}
