//! What a device is.

use super::fill;
use crate::portable::*;
use std::ffi::c_int;

pub unsafe fn cudaGetDeviceProperties(
    call: Call,
    out: *mut cudaDeviceProp,
    device: c_int,
) -> Result<(), Error> {
    let from_hip = |native: &hip::hipDeviceProp_tR0600| {
        let mut properties = native.common_fields();
        properties.uuid.bytes = native.uuid.bytes;
        properties.sparseCudaArraySupported = native.sparseHipArraySupported;
        properties.deferredMappingCudaArraySupported = native.deferredMappingHipArraySupported;
        Ok(properties)
    };
    let from_cuda_12 = |native: &cuda_12::cudaDeviceProp| {
        let mut properties = native.common_fields();
        properties.uuid.bytes = native.uuid.bytes;
        Ok(properties)
    };
    // SAFETY: `out` is the caller's, and the runtime gets a struct of its own.
    unsafe {
        if call.is_hip() {
            fill(out, |to| native!(call.hip.hipGetDeviceProperties(to, device)), from_hip)
        } else {
            fill(out, |to| native!(call.cuda_12.cudaGetDeviceProperties(to, device)), from_cuda_12)
        }
    }
}

pub fn architecture(call: Call, device: c_int) -> Result<String, Error> {
    if call.is_hip() {
        let mut properties = hip::hipDeviceProp_tR0600::default();
        // SAFETY: the pointer is to a live struct, and the runtime checks the ordinal.
        unsafe { native!(call.hip.hipGetDeviceProperties(&mut properties, device)) }?;
        let letters = properties.gcnArchName.iter().take_while(|&&letter| letter != 0);
        return Ok(letters.map(|letter| char::from(letter.to_ne_bytes()[0])).collect());
    }
    let part = |attribute: cudaDeviceAttr| {
        let mut value = 0;
        // SAFETY: as above.
        unsafe { call.api.cudaDeviceGetAttribute(&mut value, attribute.into(), device) }
            .map(|()| value)
    };
    let major = part(cudaDeviceAttr::cudaDevAttrComputeCapabilityMajor)?;
    Ok(format!("sm_{major}{}", part(cudaDeviceAttr::cudaDevAttrComputeCapabilityMinor)?))
}
