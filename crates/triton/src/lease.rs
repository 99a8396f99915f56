//! Triton's handles, as values that outlive them safely.

use gpu_infer_sys::triton::{Error, ErrorCode};
use std::sync::PoisonError;

/// One of Triton's handles, which any thread may use.
pub struct Handle<T>(pub *mut T);

// SAFETY: Triton ties no object to a thread, and whoever holds a handle orders its changes.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Handle<T> {}

/// A handle that Triton can take back while the backend still has a value that stands for it.
pub struct Lease<T>(std::sync::RwLock<Option<Handle<T>>>);

impl<T> Lease<T> {
    pub fn new(raw: *mut T) -> Self {
        Self(Some(Handle(raw)).into())
    }

    /// The handle stays live until `work` returns.
    pub fn with<R>(&self, work: impl FnOnce(*mut T) -> Result<R, Error>) -> Result<R, Error> {
        let handle = self.0.read().unwrap_or_else(PoisonError::into_inner);
        work(handle.as_ref().ok_or_else(unloaded)?.0)
    }

    /// Null once it has ended.
    pub fn raw(&self) -> *mut T {
        self.with(Ok).unwrap_or(std::ptr::null_mut())
    }

    /// Waits for those who use the handle.
    pub fn end(&self) -> Option<*mut T> {
        self.0.write().unwrap_or_else(PoisonError::into_inner).take().map(|handle| handle.0)
    }

    /// Does `work` only if nobody uses the handle, and ends the lease if that gives true.
    pub fn end_if_idle(&self, work: impl FnOnce(*mut T) -> bool) {
        if let Ok(mut handle) = self.0.try_write() {
            handle.take_if(|handle| work(handle.0));
        }
    }
}

pub fn unloaded() -> Error {
    Error::new(ErrorCode::Unavailable, "the model has been unloaded")
}
