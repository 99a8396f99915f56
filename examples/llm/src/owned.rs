//! A handle that is given back on every path.

use crate::Result;
use std::error::Error;
use std::ptr::null_mut;

type Release<T> = Box<dyn Fn(*mut T) -> Result<()> + Send + Sync>;

pub struct Owned<T> {
    raw: *mut T,
    release: Release<T>,
}

// SAFETY: no handle here is tied to a thread, and using one takes `unsafe`.
unsafe impl<T> Send for Owned<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Owned<T> {}

impl<T> Owned<T> {
    pub fn new<E: Error + Send + Sync + 'static>(
        make: impl FnOnce(&mut *mut T) -> std::result::Result<(), E>,
        release: impl Fn(*mut T) -> std::result::Result<(), E> + Send + Sync + 'static,
    ) -> Result<Self> {
        let mut raw = null_mut();
        make(&mut raw)?;
        Ok(Self { raw, release: Box::new(move |raw| Ok(release(raw)?)) })
    }

    pub fn raw(&self) -> *mut T {
        self.raw
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        if let Err(error) = (self.release)(self.raw) {
            eprintln!("{error}");
        }
    }
}
