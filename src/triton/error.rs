//! An owned form of `TRITONSERVER_Error`.

#![warn(missing_docs, clippy::missing_safety_doc)]

use super::TRITONSERVER_Error;
use super::raw::TRITONSERVER_Error_Code as Code;
#[cfg(feature = "load")]
use crate::{MissingSymbol, triton::Api};
use alloc::ffi::CString;
use alloc::string::String;
use core::ffi::{CStr, c_char};
use core::fmt;

/// The code and the message of a Triton error (feature `load` or `link-triton`).
///
/// It holds nothing of Triton's, so it can outlive the server and cross threads.
///
/// ```
/// use gpu_infer_sys::triton::{Error, ErrorCode};
///
/// let error = Error::new(ErrorCode::InvalidArg, "the inputs differ in size");
/// assert_eq!(error.to_string(), "Invalid argument: the inputs differ in size");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    code: Code,
    message: String,
}

impl Error {
    /// An error of your own; `code` is an [`ErrorCode`](super::ErrorCode) or its raw type.
    pub fn new(code: impl Into<Code>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    /// The code, which is raw because a newer server may have more of them.
    pub fn code(&self) -> Code {
        self.code
    }

    /// The message, without the code.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// # Safety
    /// `message` must be a C string.
    unsafe fn copied(code: Code, message: *const c_char) -> Self {
        // SAFETY: passed on to the caller.
        Self::new(code, unsafe { CStr::from_ptr(message) }.to_string_lossy())
    }

    /// C would cut the message at its first NUL.
    pub(super) fn c_message(&self) -> CString {
        CString::new(self.message.replace('\0', "\\0")).unwrap_or_default()
    }
}

#[cfg(feature = "load")]
impl Error {
    /// Takes what a Triton function returned: null is `Ok`, and an error is copied and deleted.
    ///
    /// # Safety
    ///
    /// `error` must be null, or a live error of `api`'s library that the caller owns and does not
    /// use again. To keep it, use [`Error::peek`].
    pub unsafe fn check(api: &Api, error: *mut TRITONSERVER_Error) -> Result<(), Self> {
        if error.is_null() {
            return Ok(());
        }
        // SAFETY: the error is live, and ours to delete.
        Err(unsafe { Self::take(api, error) })
    }

    #[cold]
    pub(super) fn missing(api: &Api, function: &'static str) -> Self {
        api.library.lacks(&super::EXPORTS, function).into()
    }

    /// Out of line, so that a successful call only tests its result.
    ///
    /// # Safety
    /// As for `check`, and `error` must not be null.
    #[cold]
    unsafe fn take(api: &Api, error: *mut TRITONSERVER_Error) -> Self {
        // SAFETY: passed on to the caller.
        unsafe {
            let copy = Self::read(api, error);
            api.TRITONSERVER_ErrorDelete(error).ok();
            copy
        }
    }

    /// # Safety
    /// `error` must be a live error of `api`'s library.
    unsafe fn read(api: &Api, error: *mut TRITONSERVER_Error) -> Self {
        // SAFETY: the error is live, and its message lives as long.
        unsafe {
            match (api.TRITONSERVER_ErrorCode(error), api.TRITONSERVER_ErrorMessage(error)) {
                (Ok(code), Ok(message)) => Self::copied(code, message),
                (Err(missing), _) | (_, Err(missing)) => missing.into(),
            }
        }
    }

    /// As [`Error::check`], but leaves the error to its owner: use it to read one that you will
    /// still hand to Triton.
    ///
    /// # Safety
    ///
    /// `error` must be null, or a live error of `api`'s library.
    pub unsafe fn peek(api: &Api, error: *mut TRITONSERVER_Error) -> Result<(), Self> {
        if error.is_null() {
            return Ok(());
        }
        // SAFETY: the error is live.
        Err(unsafe { Self::read(api, error) })
    }

    /// Makes a new `TRITONSERVER_Error`, which the caller owns: return it from a plugin's entry
    /// point, or delete it.
    pub fn into_raw(self, api: &Api) -> Result<*mut TRITONSERVER_Error, MissingSymbol> {
        // SAFETY: any code is accepted, and Triton copies the message.
        unsafe { api.TRITONSERVER_ErrorNew(self.code, self.c_message().as_ptr()) }
    }
}

#[cfg(feature = "link-triton")]
impl Error {
    /// Takes what a linked Triton function returned: null is `Ok`, and an error is copied and
    /// deleted.
    ///
    /// # Safety
    ///
    /// `error` must be null, or a live error of the linked library that the caller owns and does
    /// not use again. To keep it, use [`Error::peek_linked`].
    pub unsafe fn check_linked(error: *mut TRITONSERVER_Error) -> Result<(), Self> {
        // SAFETY: the error is null, or live and ours to delete.
        unsafe { Self::peek_linked(error).inspect_err(|_| super::TRITONSERVER_ErrorDelete(error)) }
    }

    /// As [`Error::check_linked`], but leaves the error to its owner.
    ///
    /// # Safety
    ///
    /// `error` must be null, or a live error of the linked library.
    pub unsafe fn peek_linked(error: *mut TRITONSERVER_Error) -> Result<(), Self> {
        if error.is_null() {
            return Ok(());
        }
        // SAFETY: the error is live, and its message lives as long.
        Err(unsafe {
            Self::copied(
                super::TRITONSERVER_ErrorCode(error),
                super::TRITONSERVER_ErrorMessage(error),
            )
        })
    }

    /// Makes a new `TRITONSERVER_Error` in the linked library, which the caller owns.
    pub fn into_raw_linked(self) -> *mut TRITONSERVER_Error {
        // SAFETY: any code is accepted, and Triton copies the message.
        unsafe { super::TRITONSERVER_ErrorNew(self.code, self.c_message().as_ptr()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match super::ErrorCode::try_from(self.code) {
            Ok(code) => write!(f, "{code}: {}", self.message),
            Err(_) => write!(f, "Error code {}: {}", self.code, self.message),
        }
    }
}

impl core::error::Error for Error {}
