//! The failure of a call to a library.

use gpu_infer_sys::CallError;
use std::fmt;

/// Why a call to the BLAS or the collectives failed. `Status` is NVIDIA's status type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LibraryError<Status> {
    pub(super) function: &'static str,
    pub(super) cause: Cause<Status>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause<Status> {
    /// With the library's own number.
    Library(Status, u32),
    Refused(Status, &'static str),
}

impl<Status> Cause<Status> {
    /// `meaning` gives NVIDIA's status for the library's, and the library's number.
    pub fn of<Native: Copy>(
        error: CallError<Native>,
        unsupported: Status,
        meaning: impl FnOnce(Native) -> (Status, u32),
    ) -> Self {
        match error.status().map(meaning) {
            Some((code, native)) => Self::Library(code, native),
            None => Self::Refused(unsupported, "the library lacks the function"),
        }
    }
}

impl<Status: Copy> LibraryError<Status> {
    /// NVIDIA's status of the same meaning.
    pub fn code(&self) -> Status {
        let (Cause::Library(code, _) | Cause::Refused(code, _)) = self.cause;
        code
    }

    /// The library's own number, if the failure is the library's.
    pub fn native(&self) -> Option<u32> {
        match self.cause {
            Cause::Library(_, native) => Some(native),
            Cause::Refused(..) => None,
        }
    }

    /// The function that was called, by NVIDIA's name for it.
    pub fn function(&self) -> &'static str {
        self.function
    }
}

impl<Status: fmt::Display> fmt::Display for LibraryError<Status> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Library(code, _) => write!(f, "{} failed: {code}", self.function),
            Cause::Refused(code, why) => write!(f, "{} failed: {code}: {why}", self.function),
        }
    }
}

/// The same text, because this is what `unwrap` and a failing `main` show.
impl<Status: fmt::Display> fmt::Debug for LibraryError<Status> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<Status: fmt::Display> std::error::Error for LibraryError<Status> {}
