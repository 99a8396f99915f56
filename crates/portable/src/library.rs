//! A runtime's library, as its binding has loaded it.

use crate::Runtime;
use gpu_infer_sys::cuda::{v12, v13};
use gpu_infer_sys::hip::{v6, v7};
use gpu_infer_sys::{LoadError, Version};
use std::ffi::{CStr, c_void};
use std::path::Path;
use std::ptr::NonNull;

#[derive(Clone, Copy)]
pub enum Library {
    Cuda12(&'static v12::Api),
    Cuda13(&'static v13::Api),
    Hip6(&'static v6::Api),
    Hip7(&'static v7::Api),
}

impl Library {
    /// # Safety
    /// As for `Api::load`.
    pub unsafe fn load(runtime: Runtime) -> Result<Self, LoadError> {
        // SAFETY: passed on to the caller.
        unsafe {
            match runtime {
                Runtime::Cuda12 => v12::Api::load().map(Self::Cuda12),
                Runtime::Cuda13 => v13::Api::load().map(Self::Cuda13),
                Runtime::Hip6 => v6::Api::load().map(Self::Hip6),
                Runtime::Hip7 => v7::Api::load().map(Self::Hip7),
            }
        }
    }

    pub fn runtime(self) -> Runtime {
        match self {
            Self::Cuda12(_) => Runtime::Cuda12,
            Self::Cuda13(_) => Runtime::Cuda13,
            Self::Hip6(_) => Runtime::Hip6,
            Self::Hip7(_) => Runtime::Hip7,
        }
    }

    pub fn version(self) -> Version {
        match self {
            Self::Cuda12(api) => api.version(),
            Self::Cuda13(api) => api.version(),
            Self::Hip6(api) => api.version(),
            Self::Hip7(api) => api.version(),
        }
    }

    pub fn path(self) -> &'static Path {
        match self {
            Self::Cuda12(api) => api.path(),
            Self::Cuda13(api) => api.path(),
            Self::Hip6(api) => api.path(),
            Self::Hip7(api) => api.path(),
        }
    }

    pub fn symbol(self, name: &CStr) -> Option<NonNull<c_void>> {
        match self {
            Self::Cuda12(api) => api.symbol(name),
            Self::Cuda13(api) => api.symbol(name),
            Self::Hip6(api) => api.symbol(name),
            Self::Hip7(api) => api.symbol(name),
        }
    }
}
