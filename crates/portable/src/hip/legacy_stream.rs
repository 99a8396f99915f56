//! The legacy stream. HIP takes its handle for an address in most calls, or skips its ordering, so
//! HIP gets the null stream, which means the same. Every stream that a program passes comes by here.

use super::Hip;
use super::capture::{
    invalidate_blocking_captures_on, is_any_capture_open, is_blocking_stream_capturing_on,
};
use super::devices::current_device;
use super::properties::gfx_name;
use crate::failure::{Failure, Outcome};
use crate::generated::twins::Twins;
use crate::plain::Plain;
use crate::raw::cudaError as Status;
use crate::{cudaStream_t, cudaStreamLegacy};
use std::ffi::c_int;
use std::ptr::null_mut;

impl Plain for Hip {
    fn twins(&self) -> &Twins {
        &self.twins
    }

    fn named_stream(&self, stream: cudaStream_t) -> cudaStream_t {
        if stream == cudaStreamLegacy { null_mut() } else { stream }
    }

    fn used_stream(&self, stream: cudaStream_t) -> Outcome<cudaStream_t> {
        let stream = self.named_stream(stream);
        if stream.is_null() && is_any_capture_open(self) {
            check_usable(self)?;
        }
        Ok(stream)
    }

    fn architecture(&self, device: c_int) -> Outcome<String> {
        gfx_name(self, device)
    }
}

/// It would have to wait for a blocking stream that captures. All versions run its work at once, and
/// give a graph without it.
pub fn check_usable(hip: &Hip) -> Outcome {
    let device = current_device(hip)?;
    if invalidate_blocking_captures_on(hip, device) {
        Err(Failure::Adapter(Status::cudaErrorStreamCaptureImplicit))
    } else {
        Ok(())
    }
}

/// Takes the failure of a question about its capture. All versions also fail for a blocking stream
/// that captures on another device.
pub fn excuse_other_devices(hip: &Hip, error: Failure) -> Outcome {
    let is_excused = error.code() == Status::cudaErrorStreamCaptureImplicit
        && is_any_capture_open(hip)
        && !is_blocking_stream_capturing_on(current_device(hip)?);
    if is_excused { Ok(()) } else { Err(error) }
}
