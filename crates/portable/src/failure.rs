//! Why a call failed, before it has the name of the function that the program called.

use crate::generated::pairs;
use crate::raw::{self, cudaError as Status};
use crate::{Runtime, translate};
use gpu_infer_sys::CallError;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Cuda(u32),
    Driver(u32),
    Hip(u32),
    /// What CUDA would answer, where the runtime would not.
    Adapter(Status),
    /// The runtime cannot serve the call, for this reason.
    Refused(&'static str),
}

pub const INVALID: Failure = Failure::Adapter(Status::cudaErrorInvalidValue);
pub const MISSING: Failure = Failure::Refused("the library lacks the function");

impl Failure {
    #[inline]
    pub fn check_cuda(status: u32) -> Outcome {
        if status == 0 { Ok(()) } else { Err(Self::Cuda(status)) }
    }

    #[inline]
    pub fn check_hip(status: u32) -> Outcome {
        if status == 0 { Ok(()) } else { Err(Self::Hip(status)) }
    }

    /// CUDA's status of the same meaning.
    pub fn code(self) -> Status {
        match self {
            // A status has one number in the driver and in every major of the runtime.
            Self::Cuda(native) | Self::Driver(native) => raw::cudaError(native),
            // HIP 7 has every status of HIP 6, with the same number.
            Self::Hip(native) => {
                translate::partner(pairs::cudaError, Runtime::Hip7, Runtime::Cuda13, native)
                    .map_or(Status::cudaErrorUnknown, raw::cudaError)
            }
            Self::Adapter(status) => status,
            Self::Refused(_) => Status::cudaErrorNotSupported,
        }
    }
}

impl From<CallError<Status>> for Failure {
    fn from(error: CallError<Status>) -> Self {
        error.status().map_or(MISSING, |status| Self::Cuda(status.0))
    }
}

impl From<CallError<raw::CUresult>> for Failure {
    fn from(error: CallError<raw::CUresult>) -> Self {
        error.status().map_or(MISSING, |status| Self::Driver(status.0))
    }
}
