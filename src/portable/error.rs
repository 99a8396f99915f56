//! The failure of a call.

#![warn(missing_docs)]

use super::{Runtime, call, hip, pairs, raw};
use std::fmt;

/// Why a call failed: the runtime said so, or it cannot serve the call and was not asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error {
    pub(super) function: &'static &'static str,
    pub(super) runtime: Runtime,
    pub(super) native: Option<u32>,
}

impl Error {
    /// CUDA's status of the same meaning, or `cudaErrorUnknown` if it has none. It is
    /// `cudaErrorNotSupported` when the runtime was not asked.
    pub fn code(&self) -> raw::cudaError_t {
        match self.native {
            None => raw::cudaError_t::cudaErrorNotSupported,
            Some(native) if self.runtime.is_hip() => {
                let code = call::partner(pairs::cudaError, self.runtime, Runtime::Cuda13, native);
                code.map_or(raw::cudaError_t::cudaErrorUnknown, raw::cudaError)
            }
            // A status keeps its number from one major of CUDA to the next.
            Some(native) => raw::cudaError(native),
        }
    }

    /// The runtime's own number, if it was asked.
    pub fn native(&self) -> Option<u32> {
        self.native
    }

    /// The function that was called, by its name in CUDA.
    pub fn function(&self) -> &'static str {
        self.function
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { function, runtime, native } = *self;
        write!(f, "{function} failed on {runtime}: ")?;
        match native {
            None => write!(
                f,
                "{}: this runtime lacks the function, or what an argument asks for",
                self.code()
            ),
            Some(native) if runtime.is_hip() => write!(f, "{}", hip::raw::hipError_t(native)),
            Some(native) => write!(f, "{}", raw::cudaError(native)),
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
