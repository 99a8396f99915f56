//! The library leaves two of a server's options uninitialised, by which `ServerNew` can hang.

use super::{Api, Error, TRITONSERVER_ServerOptions};

/// Gives both the stock server's values: no retries for a model that fails to load, and peer access on.
pub unsafe fn TRITONSERVER_ServerOptionsNew(
    api: &Api,
    options: *mut *mut TRITONSERVER_ServerOptions,
) -> Result<(), Error> {
    // SAFETY: the caller vouches for the pointer, to which a success has written live options.
    unsafe {
        let new = api.table.TRITONSERVER_ServerOptionsNew;
        Error::check(
            api,
            new.ok_or_else(|| Error::missing(api, "TRITONSERVER_ServerOptionsNew"))?(options),
        )?;
        initialise(api, *options).inspect_err(|_| {
            // The first error is the one to tell.
            let _ = api.TRITONSERVER_ServerOptionsDelete(*options);
            *options = std::ptr::null_mut();
        })
    }
}

/// A release that lacks a setter lacks its option too.
///
/// # Safety
/// `options` must be live.
unsafe fn initialise(api: &Api, options: *mut TRITONSERVER_ServerOptions) -> Result<(), Error> {
    // SAFETY: passed on to the caller.
    unsafe {
        if let Some(set) = api.table.TRITONSERVER_ServerOptionsSetModelLoadRetryCount {
            Error::check(api, set(options, 0))?;
        }
        if let Some(set) = api.table.TRITONSERVER_ServerOptionsSetEnablePeerAccess {
            Error::check(api, set(options, true))?;
        }
    }
    Ok(())
}
