//! This crate's errors as Triton's, so that `?` works on them in a backend.

use crate::{CompileError, Error};
use gpu_infer_sys::Status;
use gpu_infer_sys::triton::{self, ErrorCode};

impl From<Error> for triton::Error {
    fn from(error: Error) -> Self {
        Self::new(ErrorCode::from(error.code().failure_kind()), error.to_string())
    }
}

impl From<CompileError> for triton::Error {
    fn from(error: CompileError) -> Self {
        Self::new(ErrorCode::from(error.code().failure_kind()), error.to_string())
    }
}

#[cfg(any(feature = "blas", feature = "collectives"))]
impl<S: Status + Copy + std::fmt::Display> From<crate::LibraryError<S>> for triton::Error {
    fn from(error: crate::LibraryError<S>) -> Self {
        Self::new(ErrorCode::from(error.code().failure_kind()), error.to_string())
    }
}
