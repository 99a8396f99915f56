//! The edge between Triton's C and a plugin's Rust.

#![warn(missing_docs, clippy::missing_safety_doc)]

use super::{Api, Error, ErrorCode, TRITONSERVER_Error, raw};
use crate::{LoadError, load};
use std::any::Any;
use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{mem, ptr};

/// Runs the body of an entry point or a callback with the host's library (feature `load`).
///
/// Success is null. A failure, a panic with its text, and a host that is older than API 1.29 each
/// become a new Triton error, which the caller owns: return it to Triton, or delete it. On such a
/// host `body` does not run.
///
/// An error from `TRITONBACKEND_ModelInstanceExecute` makes Triton answer and release the whole batch,
/// also the requests that you have released. `gpu-infer-triton` sees to that.
///
/// ```
/// use gpu_infer_sys::triton::{TRITONBACKEND_Model, TRITONSERVER_Error, plugin};
///
/// #[unsafe(no_mangle)]
/// unsafe extern "C" fn TRITONBACKEND_ModelInitialize(model: *mut TRITONBACKEND_Model) -> *mut TRITONSERVER_Error {
///     let mut name = std::ptr::null();
///     unsafe { plugin::guard(|triton| triton.TRITONBACKEND_ModelName(model, &mut name)) }
/// }
/// ```
///
/// # Safety
///
/// The process must hold Triton's library, as a plugin's host does, and whatever in it defines
/// Triton's functions must be that library. Without one nothing can make an error, and the result
/// is a pointer that is not null and must not be used.
#[must_use = "this is an error unless it is null, and it must be returned or deleted"]
pub unsafe fn guard(
    body: impl FnOnce(&'static Api) -> Result<(), Error>,
) -> *mut TRITONSERVER_Error {
    // SAFETY: passed on to the caller.
    unsafe {
        match host().map(|api| (api, caught(|| body(api)))) {
            Ok((_, Ok(()))) => ptr::null_mut(),
            Ok((api, Err(error))) => new_error(Some(api), &error),
            Err(refusal) => refusal,
        }
    }
}

/// The host's library, or the error to return to a host that is unfit.
///
/// # Safety
/// As for [`guard`].
unsafe fn host() -> Result<&'static Api, *mut TRITONSERVER_Error> {
    // SAFETY: passed on to the caller.
    unsafe { Api::from_process().map_err(|refusal| new_error(None, &unfit_host(&refusal))) }
}

/// A panic becomes an error with its text.
fn caught(body: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(panicked(payload)))
}

fn panicked(payload: Box<dyn Any + Send>) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied());
    let error = Error::new(
        ErrorCode::Internal,
        format!("the plugin panicked: {}", text.unwrap_or("it gave no text")),
    );
    if text.is_none() {
        // Dropping a payload of any other type could panic again.
        mem::forget(payload);
    }
    error
}

fn unfit_host(refusal: &LoadError) -> Error {
    let (place, reason) = refusal.attempts().next().unwrap_or_default();
    let message = format!("this plugin needs {}, and {place} {reason}", refusal.library());
    Error::new(ErrorCode::Unsupported, message)
}

/// A host that was refused has no `Api`, but this one function is the same in every version.
///
/// # Safety
/// As for [`guard`].
unsafe fn new_error(api: Option<&Api>, error: &Error) -> *mut TRITONSERVER_Error {
    type New = unsafe extern "C" fn(
        raw::TRITONSERVER_Error_Code,
        *const c_char,
    ) -> *mut TRITONSERVER_Error;
    let new = api.and_then(|api| api.table.TRITONSERVER_ErrorNew).or_else(|| {
        let host = load::residents("TRITONSERVER_ErrorNew").pop()?;
        // SAFETY: the caller vouches that this is Triton's function.
        Some(unsafe { mem::transmute::<*const c_void, New>(host.address) })
    });
    // SAFETY: any code is accepted, and Triton copies the message.
    new.map_or(ptr::dangling_mut(), |new| unsafe { new(error.code(), error.c_message().as_ptr()) })
}
