//! The failure of a call.

use crate::failure::Failure;
use crate::{Runtime, raw};
use gpu_infer_sys::hip::raw::hipError_t;
use std::fmt;

/// Why a call failed: the runtime said so, or it cannot serve the call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error {
    pub(crate) function: &'static str,
    pub(crate) runtime: Runtime,
    pub(crate) failure: Failure,
}

impl Error {
    /// CUDA's status of the same meaning, or `cudaErrorUnknown` if it has none. It is
    /// `cudaErrorNotSupported` for a call that the runtime cannot serve.
    pub fn code(&self) -> raw::cudaError_t {
        self.failure.code()
    }

    /// The runtime's or the driver's own number, if the failure is theirs.
    pub fn native(&self) -> Option<u32> {
        match self.failure {
            Failure::Cuda(native) | Failure::Driver(native) | Failure::Hip(native) => Some(native),
            Failure::Adapter(_) | Failure::Refused(_) => None,
        }
    }

    /// The function that was called, by its name in CUDA.
    pub fn function(&self) -> &'static str {
        self.function
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} failed on {}: ", self.function, self.runtime)?;
        let code = self.code();
        match self.failure {
            Failure::Cuda(_) | Failure::Adapter(_) => write!(f, "{code}"),
            Failure::Driver(native) => write!(f, "{}", raw::CUresult(native)),
            Failure::Hip(native) => write!(f, "{} ({code})", hipError_t(native)),
            Failure::Refused(why) => write!(f, "{code}: this runtime cannot serve the call: {why}"),
        }
    }
}

/// The same text, because this is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
