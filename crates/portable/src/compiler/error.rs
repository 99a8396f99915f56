//! The failure of a call to the compiler.

use crate::Runtime;
use crate::raw::nvrtcResult as Status;
use std::fmt;

/// Up to here hipRTC's statuses have NVRTC's numbers. It has only one more, for linking.
const LAST_COMMON: Status = Status::NVRTC_ERROR_INTERNAL_ERROR;

/// Why a call to the [`Compiler`](super::Compiler) failed. A failed compile prints its log.
#[derive(Clone, PartialEq, Eq)]
pub struct CompileError {
    function: &'static str,
    runtime: Runtime,
    code: Status,
    native: Option<u32>,
    details: String,
}

impl CompileError {
    pub(super) fn ours(function: &'static str, runtime: Runtime, code: Status) -> Self {
        Self { function, runtime, code, native: None, details: String::new() }
    }

    pub(super) fn because(self, details: String) -> Self {
        Self { details, ..self }
    }

    /// `status` is the library's own, or `None` if it lacks the function.
    pub(super) fn of_library(
        function: &'static str,
        runtime: Runtime,
        status: Option<u32>,
    ) -> Self {
        let error = Self { native: status, ..Self::ours(function, runtime, LAST_COMMON) };
        match status {
            Some(status) if runtime.is_hip() && status > LAST_COMMON.0 => {
                Self { code: Status::NVRTC_ERROR_COMPILATION, ..error }
            }
            Some(status) => Self { code: crate::raw::nvrtcResult(status), ..error },
            None => error.because("the compiler lacks the function".to_owned()),
        }
    }

    /// NVRTC's status of the same meaning.
    pub fn code(&self) -> Status {
        self.code
    }

    /// The compiler's own number, if the failure is its own.
    pub fn native(&self) -> Option<u32> {
        self.native
    }

    /// The function that was called, by its name in NVRTC.
    pub fn function(&self) -> &'static str {
        self.function
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} failed on {}: {}", self.function, self.runtime, self.code)?;
        if self.details.is_empty() { Ok(()) } else { write!(f, "\n{}", self.details) }
    }
}

/// The same text, because this is what `unwrap` and a failing `main` show.
impl fmt::Debug for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for CompileError {}
