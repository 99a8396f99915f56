//! Streams.

use super::Hip;
use super::capture::is_capturing;
use super::chores::do_chores;
use super::devices::current_device;
use super::properties::gfx_name;
use crate::arguments::give;
use crate::failure::{Failure, INVALID, Outcome};
use crate::generated::Streams;
use crate::generated::twins::Twins;
use crate::plain::Plain;
use crate::raw::cudaError as Status;
use crate::{cudaStream_t, cudaStreamCallback_t, cudaStreamDefault, cudaStreamLegacy};
use gpu_infer_sys::hip::{hipStream_t, raw::hipError_t};
use std::cell::Cell;
use std::ffi::{c_int, c_uint, c_void};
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
    // SAFETY: HIP looks the handle up before it reads it.
    match unsafe { ask(stream.cast()) } {
        ..0 => Err(Failure::Adapter(Status::cudaErrorInvalidResourceHandle)),
        device => Ok(device),
    }
}

/// A program's callback, with its data.
struct Callback(unsafe extern "C" fn(cudaStream_t, Status, *mut c_void), *mut c_void);

unsafe extern "C" fn call_back(stream: hipStream_t, status: hipError_t, data: *mut c_void) {
    let Callback(function, data) = *Box::from_raw(data.cast());
    function(stream.cast(), Failure::Hip(status.0).code(), data);
}

impl Streams for Hip {
    /// The callback gets CUDA's status. In a capture HIP would call it at once, where CUDA fails.
    unsafe fn cudaStreamAddCallback(
        &self,
        stream: cudaStream_t,
        function: cudaStreamCallback_t,
        data: *mut c_void,
        flags: c_uint,
    ) -> Outcome {
        if is_capturing(self, stream)? {
            return Err(Failure::Adapter(Status::cudaErrorStreamCaptureUnsupported));
        }
        let callback = Box::into_raw(Box::new(Callback(function.ok_or(INVALID)?, data)));
        let added = self.natives.hipStreamAddCallback(
            stream.cast(),
            Some(call_back),
            callback.cast(),
            flags,
        );
        added.inspect_err(|_| drop(Box::from_raw(callback)))
    }

    /// What was put off until the stream's work had ended is due.
    unsafe fn cudaStreamSynchronize(&self, stream: cudaStream_t) -> Outcome {
        self.twins.cudaStreamSynchronize(stream).map(|()| do_chores(self, false))
    }

    /// All versions refuse the null stream.
    unsafe fn cudaStreamGetFlags(&self, stream: cudaStream_t, out: *mut c_uint) -> Outcome {
        if stream.is_null() {
            give(out, cudaStreamDefault)
        } else {
            self.twins.cudaStreamGetFlags(stream, out)
        }
    }
}
