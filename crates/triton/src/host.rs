//! The server's library, its log and its clock.

use gpu_infer_sys::triton::{Api, Error, ErrorCode, LogLevel, plugin};
use std::ffi::{CStr, CString, c_char};
use std::panic::Location;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

static API: OnceLock<&'static Api> = OnceLock::new();

pub fn start(api: &'static Api) {
    API.get_or_init(|| {
        stay_loaded();
        api
    });
}

/// Triton unloads a backend with its last model, while a thread of the backend's may still run.
#[cfg(unix)]
fn stay_loaded() {
    // SAFETY: the address is this library's, and opening what is loaded runs nothing.
    unsafe {
        let mut own: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(stay_loaded as *const _, &mut own) != 0 {
            libc::dlopen(own.dli_fname, libc::RTLD_NOW | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
        }
    }
}

#[cfg(not(unix))]
fn stay_loaded() {
    compile_error!("gpu-infer-triton needs Linux, as Triton's released servers do");
}

/// The server's library, for the calls that this crate does not wrap.
///
/// # Panics
///
/// If no server has loaded this backend.
pub fn api() -> &'static Api {
    API.get().expect("no Triton server has loaded this backend")
}

/// Writes a line to the server's log, or outside a server to standard error.
#[track_caller]
pub fn log(level: LogLevel, message: impl std::fmt::Display) {
    let Some(api) = API.get() else { return eprintln!("{message}") };
    let place = Location::caller();
    let [file, line] = [place.file(), &message.to_string()]
        .map(|text| CString::new(text.replace('\0', "\\0")).unwrap_or_default());
    // SAFETY: both are C strings, which Triton copies. Beyond its log there is nobody to tell.
    let _ = unsafe {
        api.TRITONSERVER_LogMessage(level.into(), file.as_ptr(), place.line() as i32, line.as_ptr())
    };
}

/// For an error that no response can carry.
#[track_caller]
pub fn log_failure(outcome: Result<(), Error>) {
    if let Err(error) = outcome {
        log(LogLevel::Error, error);
    }
}

/// A panic becomes an error with its text.
pub fn caught(body: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    // SAFETY: a server has loaded this backend, and the error that `guard` makes is ours.
    unsafe { Error::check(api(), plugin::guard(|_| body())) }
}

/// Nanoseconds. Triton subtracts its own timestamps from ours, so this must be its clock.
pub fn now() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

pub fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidArg, message)
}

/// # Safety
/// `text` must be a C string.
pub unsafe fn copied(text: *const c_char) -> String {
    // SAFETY: passed on to the caller.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// What a call writes through a pointer. `T` is a number or a raw pointer.
pub fn written<T>(empty: T, call: impl FnOnce(&mut T) -> Result<(), Error>) -> Result<T, Error> {
    let mut value = empty;
    call(&mut value).map(|()| value)
}

/// No user's code runs under these locks, so a poisoned one is still whole.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
