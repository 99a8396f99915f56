//! Looks up a runtime's functions.

use crate::Runtime;
use crate::library::Library;
use std::ffi::{CStr, c_void};
use std::mem::transmute_copy;

/// How a runtime serves one function.
#[derive(Clone, Copy)]
pub enum Twin {
    /// This symbol has the function's ABI and its meaning.
    Straight(&'static CStr),
    /// This symbol has its ABI, and an adapter mends the meaning.
    Adapted(&'static CStr),
    /// An adapter makes it of other calls.
    OnlyAdapted,
    Absent,
}

pub struct Symbols {
    library: Library,
    pub runtime: Runtime,
    /// The functions that neither the library nor an adapter serves.
    pub missing: Vec<&'static str>,
}

impl Symbols {
    pub fn of(library: Library) -> Self {
        Self { library, runtime: library.runtime(), missing: Vec::new() }
    }

    /// # Safety
    /// `F` must be the type of a pointer to this runtime's twin.
    pub unsafe fn find<F>(&mut self, function: &'static str, twins: [Twin; 4]) -> Option<F> {
        let twin = twins[self.runtime as usize];
        let found = match twin {
            // SAFETY: passed on to the caller.
            Twin::Straight(symbol) | Twin::Adapted(symbol) => unsafe { self.address(symbol) },
            Twin::OnlyAdapted | Twin::Absent => None,
        };
        if found.is_none() && matches!(twin, Twin::Straight(_) | Twin::Absent) {
            self.missing.push(function);
        }
        found
    }

    /// # Safety
    /// `F` must be the type of a pointer to that function.
    pub unsafe fn address<F>(&self, symbol: &CStr) -> Option<F> {
        const { assert!(size_of::<F>() == size_of::<*mut c_void>()) };
        // SAFETY: passed on to the caller, and the library is never unloaded.
        self.library.symbol(symbol).map(|address| unsafe { transmute_copy(&address) })
    }
}
