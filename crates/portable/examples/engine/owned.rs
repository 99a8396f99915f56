//! A handle that is given back on every path.

use gpu_infer_portable::{Api, Error};
use std::ptr::null_mut;

type Release<T> = unsafe fn(&Api, *mut T) -> Result<(), Error>;

pub struct Owned<T> {
    gpu: &'static Api,
    raw: *mut T,
    release: Release<T>,
}

impl<T> Owned<T> {
    /// # Safety
    /// If `make` succeeds, it must have written a handle that `release` takes.
    pub unsafe fn new(
        gpu: &'static Api,
        release: Release<T>,
        make: impl FnOnce(&mut *mut T) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut raw = null_mut();
        make(&mut raw).map(|()| Self { gpu, raw, release })
    }

    pub fn raw(&self) -> *mut T {
        self.raw
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the condition of `new`.
        if let Err(error) = unsafe { (self.release)(self.gpu, self.raw) } {
            eprintln!("{error}");
        }
    }
}
