//! The libraries above a runtime: NVIDIA's API, served by the library that fits the runtime in use.

/// Declares NVIDIA's functions, each with the call of AMD's twin. The type has a `library` of either vendor.
macro_rules! twins {
    ($error:ty; $(
        $(#[$doc:meta])* fn $name:ident($($parameter:ident: $ty:ty),*) => $twin:ident $arguments:tt;
    )*) => {$(
        #[doc = concat!("`", stringify!($name), "` in NVIDIA's manual. On AMD it is `", stringify!($twin), "`.\n")]
        $(#[$doc])*
        ///
        /// # Safety
        ///
        /// The arguments must be as NVIDIA's manual says.
        pub unsafe fn $name(&self, $($parameter: $ty),*) -> Result<(), $error> {
            // SAFETY: passed on to the caller. A twin's arguments have the same meaning.
            let call = || unsafe {
                match &self.library {
                    Vendor::Nvidia(api) => Ok(api.$name($($parameter),*)?),
                    Vendor::Amd(api) => Ok(api.$twin $arguments?),
                }
            };
            call().map_err(|cause| LibraryError { function: stringify!($name), cause })
        }
    )*};
}

/// What both libraries have besides their C functions.
macro_rules! common_methods {
    () => {
        /// The library's own version.
        pub fn version(&self) -> gpu_infer_sys::Version {
            match &self.library {
                Vendor::Nvidia(api) => api.version(),
                Vendor::Amd(api) => api.version(),
            }
        }

        /// The library's file.
        pub fn path(&self) -> &std::path::Path {
            match &self.library {
                Vendor::Nvidia(api) => api.path(),
                Vendor::Amd(api) => api.path(),
            }
        }
    };
}

#[cfg(feature = "blas")]
pub mod blas;
#[cfg(feature = "blas")]
mod blas_numbers;
#[cfg(feature = "collectives")]
pub mod collectives;
pub mod error;

use crate::{cudaStream_t, cudaStreamLegacy};
use gpu_infer_sys::hip::hipStream_t;
use gpu_infer_sys::{LoadError, LoadErrorKind};

#[derive(Debug)]
enum Vendor<Nvidia, Amd> {
    Nvidia(Box<Nvidia>),
    Amd(Box<Amd>),
}

/// AMD's libraries hand a stream on to HIP, which takes the legacy stream's handle for an address.
fn hip_stream(stream: cudaStream_t) -> hipStream_t {
    if stream == cudaStreamLegacy { std::ptr::null_mut() } else { stream.cast() }
}

fn with_advice(error: LoadError, packages: &str) -> LoadError {
    if error.kind() == LoadErrorKind::BadOverride {
        return error;
    }
    let attempts =
        error.attempts().map(|(place, reason)| (place.into(), error.kind(), reason.into()));
    let remedy = format!("Install {packages}, or set {} to its file or folder.", error.variable());
    LoadError::new(error.library(), error.variable(), attempts.collect(), remedy)
}
