//! This crate's other errors as Triton's, so that `?` works on them in a plugin.

use super::{Error, ErrorCode};
use crate::{CallError, FailureKind, LoadError, MissingSymbol, Status};

impl From<MissingSymbol> for Error {
    fn from(missing: MissingSymbol) -> Self {
        Self::new(ErrorCode::Unsupported, missing.to_string())
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::new(ErrorCode::Unavailable, error.to_string())
    }
}

impl<S: Status> From<CallError<S>> for Error {
    fn from(error: CallError<S>) -> Self {
        let kind = error.status().map_or(FailureKind::Unsupported, S::failure_kind);
        Self::new(ErrorCode::from(kind), error.to_string())
    }
}

/// Any other failure is the backend's own fault, and no client's.
impl From<FailureKind> for ErrorCode {
    fn from(kind: FailureKind) -> Self {
        match kind {
            FailureKind::Unavailable => Self::Unavailable,
            FailureKind::Unsupported => Self::Unsupported,
            FailureKind::Other => Self::Internal,
        }
    }
}
