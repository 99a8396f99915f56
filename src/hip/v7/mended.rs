//! The methods that make up for a difference between the minors.

use super::{Api, EXPORTS, HEADER_VERSION, raw};
use crate::CallError;
use std::ffi::c_int;

/// `hipDeviceAttributePciChipId` in 7.0. HIP 7.1 gave this number to a new attribute.
const CHIP_ID_IN_7_0: u32 = 10019;
const CHIP_ID_FROM_7_1: u32 = 10020;

/// HIP 7.1 renumbered `hipDeviceAttributePciChipId`. This asks by the library's own number, and
/// an attribute that the library does not have is `hipErrorInvalidValue`.
pub unsafe fn hipDeviceGetAttribute(
    api: &Api,
    pi: *mut c_int,
    attr: raw::hipDeviceAttribute_t,
    deviceId: c_int,
) -> Result<(), CallError<raw::hipError_t>> {
    let failure = |status| CallError::new(&EXPORTS, "hipDeviceGetAttribute", status);
    let function = api.table.hipDeviceGetAttribute.ok_or_else(|| failure(None))?;
    let attr = match attr.0 {
        CHIP_ID_IN_7_0 | CHIP_ID_FROM_7_1 => renumbered(api, attr),
        _ => Ok(attr),
    };
    // SAFETY: the library is of this major, and the caller vouches for the rest.
    let status = attr.and_then(|attr| unsafe { function(pi, attr, deviceId) }.result());
    status.map_err(|status| failure(Some(status)))
}

fn renumbered(
    api: &Api,
    attr: raw::hipDeviceAttribute_t,
) -> Result<raw::hipDeviceAttribute_t, raw::hipError_t> {
    let chip_id = |minor: u32| if minor == 0 { CHIP_ID_IN_7_0 } else { CHIP_ID_FROM_7_1 };
    let (ours, theirs) = (chip_id(HEADER_VERSION.minor), chip_id(api.version().minor));
    match attr.0 {
        number if number == ours => Ok(raw::hipDeviceAttribute_t(theirs)),
        _ if ours == theirs => Ok(attr),
        _ => Err(raw::hipError_t::hipErrorInvalidValue),
    }
}
