//! The names of statuses and the versions, which describe the API and so are CUDA's. All versions.

use super::Hip;
use crate::arguments::give;
use crate::failure::{INVALID, Outcome};
use crate::generated::{Names, pairs};
use crate::raw::cudaError as Status;
use crate::{CUresult, cudaError, raw};
use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr;
use std::sync::LazyLock;

const CUDA_13: c_int = 13000;
const UNRECOGNIZED: &CStr = c"unrecognized error code";

static RUNTIME_NAMES: LazyLock<Vec<(u32, CString)>> = LazyLock::new(|| {
    cudaError::ALL.iter().map(|&status| named(status.into(), status.as_str())).collect()
});
static DRIVER_NAMES: LazyLock<Vec<(u32, CString)>> = LazyLock::new(|| {
    CUresult::ALL.iter().map(|&status| named(status.into(), status.as_str())).collect()
});

fn named(number: u32, name: &str) -> (u32, CString) {
    (number, CString::new(name).unwrap_or_default())
}

fn name(names: &'static [(u32, CString)], number: u32) -> Option<*const c_char> {
    names.iter().find(|(known, _)| *known == number).map(|(_, name)| name.as_ptr())
}

/// HIP's sentence for the status of the same meaning, or else the name.
fn sentence(hip: &Hip, names: &'static [(u32, CString)], number: u32) -> Option<*const c_char> {
    let native =
        hip.twins.to_native(pairs::cudaError, number).ok().zip(hip.twins.cudaGetErrorString);
    let name = name(names, number)?;
    // SAFETY: it takes any status.
    Some(native.map_or(name, |(status, describe)| unsafe { describe(raw::cudaError(status)) }))
}

unsafe fn give_text(out: *mut *const c_char, text: Option<*const c_char>) -> Outcome {
    give(out, text.unwrap_or(ptr::null()))?;
    text.map(drop).ok_or(INVALID)
}

impl Names for Hip {
    unsafe fn cudaGetErrorName(&self, status: Status) -> Outcome<*const c_char> {
        Ok(name(&RUNTIME_NAMES, status.0).unwrap_or(UNRECOGNIZED.as_ptr()))
    }

    unsafe fn cudaGetErrorString(&self, status: Status) -> Outcome<*const c_char> {
        Ok(sentence(self, &RUNTIME_NAMES, status.0).unwrap_or(UNRECOGNIZED.as_ptr()))
    }

    unsafe fn cuGetErrorName(&self, status: raw::CUresult, out: *mut *const c_char) -> Outcome {
        give_text(out, name(&DRIVER_NAMES, status.0))
    }

    unsafe fn cuGetErrorString(&self, status: raw::CUresult, out: *mut *const c_char) -> Outcome {
        give_text(out, sentence(self, &DRIVER_NAMES, status.0))
    }

    unsafe fn cudaRuntimeGetVersion(&self, out: *mut c_int) -> Outcome {
        give(out, CUDA_13)
    }

    unsafe fn cuDriverGetVersion(&self, out: *mut c_int) -> Outcome {
        self.cudaRuntimeGetVersion(out)
    }

    unsafe fn cudaDriverGetVersion(&self, out: *mut c_int) -> Outcome {
        self.cudaRuntimeGetVersion(out)
    }
}
