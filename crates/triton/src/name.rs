//! A name as Triton's functions take it.

use crate::Error;
use crate::host::invalid;
use smallvec::SmallVec;
use std::ffi::c_char;

/// A C string. Each request makes several, so a usual one takes no allocation.
pub struct Name(SmallVec<[u8; 32]>);

impl Name {
    pub fn new(text: &str) -> Result<Self, Error> {
        if text.contains('\0') {
            return Err(invalid(format!("{text:?} has a NUL, which no name may have")));
        }
        let mut bytes = SmallVec::from_slice(text.as_bytes());
        bytes.push(0);
        Ok(Self(bytes))
    }

    pub fn as_ptr(&self) -> *const c_char {
        self.0.as_ptr().cast()
    }

    pub fn as_str(&self) -> &str {
        // SAFETY: all but the last byte came from a `str`.
        unsafe { std::str::from_utf8_unchecked(&self.0[..self.0.len() - 1]) }
    }
}
