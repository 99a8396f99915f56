//! A view of `Api` in which no error can be dropped.

#![warn(missing_docs, clippy::missing_safety_doc)]

use super::{Api, Error, TRITONSERVER_Error};
use crate::MissingSymbol;

/// The functions of an [`Api`] that report failure through an error pointer, each returning that
/// error copied and deleted. One `?` is enough.
///
/// ```no_run
/// use gpu_infer_sys::triton::Api;
///
/// let triton = unsafe { Api::load() }?.checked();
/// let mut options = std::ptr::null_mut();
/// unsafe { triton.TRITONSERVER_ServerOptionsNew(&mut options) }?;
/// # Ok::<(), gpu_infer_sys::triton::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Checked<'a>(&'a Api);

impl Api {
    /// The view to call through. On `Api` itself a `?` covers only a missing symbol, and lets
    /// Triton's own error pass unseen.
    #[inline]
    pub fn checked(&self) -> Checked<'_> {
        Checked(self)
    }
}

impl<'a> Checked<'a> {
    /// The whole API, which also has the functions that cannot fail.
    #[inline]
    pub fn api(self) -> &'a Api {
        self.0
    }

    /// # Safety
    /// As for [`Error::check`].
    #[inline]
    pub(super) unsafe fn settle(
        self,
        returned: Result<*mut TRITONSERVER_Error, MissingSymbol>,
    ) -> Result<(), Error> {
        // SAFETY: passed on to the caller.
        unsafe { Error::check(self.0, returned?) }
    }
}
