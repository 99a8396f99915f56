//! Streams.

use super::Hip;
use super::devices::current_device;
use super::properties::gfx_name;
use crate::arguments::give;
use crate::failure::{Failure, Outcome};
use crate::generated::Streams;
use crate::generated::twins::Twins;
use crate::plain::Plain;
use crate::raw::cudaError as Status;
use crate::{cudaStream_t, cudaStreamDefault, cudaStreamLegacy};
use std::cell::Cell;
use std::ffi::{c_int, c_uint};
use std::ptr::null_mut;

impl Plain for Hip {
    fn twins(&self) -> &Twins {
        &self.twins
    }

    /// HIP takes the legacy stream's handle for an address in most calls, or skips its ordering. The
    /// null stream means the same.
    fn stream(&self, stream: cudaStream_t) -> cudaStream_t {
        if stream == cudaStreamLegacy { null_mut() } else { stream }
    }

    fn architecture(&self, device: c_int) -> Outcome<String> {
        gfx_name(self, device)
    }
}

/// Any handle will do: HIP looks it up, and answers -1 for an unknown one.
pub fn device_of_stream(hip: &Hip, stream: cudaStream_t) -> Outcome<c_int> {
    thread_local!(static HAS_CALLED_HIP: Cell<bool> = const { Cell::new(false) });
    // Unlike HIP's other functions, this one crashes as a thread's first.
    if !HAS_CALLED_HIP.get() {
        HAS_CALLED_HIP.set(current_device(hip).map(|_| true)?);
    }
    let Some(ask) = hip.natives.hipGetStreamDeviceId else { return current_device(hip) };
    // SAFETY: as above.
    match unsafe { ask(stream.cast()) } {
        ..0 => Err(Failure::Adapter(Status::cudaErrorInvalidResourceHandle)),
        device => Ok(device),
    }
}

impl Streams for Hip {
    /// All versions refuse the null stream.
    unsafe fn cudaStreamGetFlags(&self, stream: cudaStream_t, out: *mut c_uint) -> Outcome {
        if stream.is_null() {
            give(out, cudaStreamDefault)
        } else {
            self.twins.cudaStreamGetFlags(stream, out)
        }
    }
}
