//! Choosing, finding, waiting for and resetting a device.

use super::capture::{Uncaptured, is_capturing_on};
use super::contexts::HAS_NO_CONTEXT;
use super::libraries::retire_modules_on;
use super::streams::forget_streams_on;
use super::{Hip, restated};
use crate::arguments::{give, needed, written};
use crate::failure::{Failure, Outcome, UNSUPPORTED};
use crate::generated::{Devices, pairs};
use crate::raw::cudaError as Status;
use crate::{cudaDeviceMapHost, raw};
use std::ffi::{CStr, CString, c_char, c_int, c_uint};

pub fn current_device(hip: &Hip) -> Outcome<c_int> {
    // SAFETY: the result is an integer.
    unsafe { written(|out| hip.twins.cudaGetDevice(out)) }
}

pub fn device_count(hip: &Hip) -> Outcome<c_int> {
    // SAFETY: the result is an integer.
    unsafe { written(|out| hip.twins.cudaGetDeviceCount(out)) }
}

pub fn check_device(hip: &Hip, device: c_int) -> Outcome {
    let exists = (0..device_count(hip)?).contains(&device);
    if exists { Ok(()) } else { Err(Failure::Adapter(Status::cudaErrorInvalidDevice)) }
}

/// Does the work with `device` as the current one.
pub fn on_device<T>(hip: &Hip, device: c_int, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let previous = switch_to(hip, device)?;
    let outcome = work();
    switch_to(hip, previous).and(outcome)
}

fn switch_to(hip: &Hip, device: c_int) -> Outcome<c_int> {
    let previous = current_device(hip)?;
    if previous != device {
        // SAFETY: the runtime checks the ordinal.
        unsafe { hip.twins.cudaSetDevice(device) }?;
    }
    Ok(previous)
}

/// HIP 6 declares the limit of `printf`, and has none.
fn absent_limit(error: Failure) -> Failure {
    restated(error, Status::cudaErrorUnsupportedLimit, Status::cudaErrorNotSupported)
}

impl Devices for Hip {
    /// It also gives the thread a context again.
    unsafe fn cudaSetDevice(&self, device: c_int) -> Outcome {
        self.twins.cudaSetDevice(device).map(|()| HAS_NO_CONTEXT.set(false))
    }

    /// From 6.2 it invalidates every capture, also one on another device.
    unsafe fn cudaDeviceSynchronize(&self) -> Outcome {
        match Uncaptured::enter(self) {
            Some(_no_capture) => self.twins.cudaDeviceSynchronize(),
            None if is_capturing_on(current_device(self)?) => self.twins.cudaDeviceSynchronize(),
            None => Err(UNSUPPORTED),
        }
    }

    /// The device's streams are gone afterwards, and its images' globals start anew.
    unsafe fn cudaDeviceReset(&self) -> Outcome {
        let device = current_device(self)?;
        self.twins.cudaDeviceSynchronize()?;
        forget_streams_on(self, device);
        retire_modules_on(device);
        self.twins.cudaDeviceReset()
    }

    /// All versions leave out the flag that CUDA always has.
    unsafe fn cudaGetDeviceFlags(&self, out: *mut c_uint) -> Outcome {
        give(out, written(|flags| self.twins.cudaGetDeviceFlags(flags))? | cudaDeviceMapHost)
    }

    unsafe fn cudaDeviceGetLimit(&self, out: *mut usize, limit: raw::cudaLimit) -> Outcome {
        let limit = raw::cudaLimit(self.twins.to_native(pairs::cudaLimit, limit.0)?);
        self.twins.cudaDeviceGetLimit(out, limit).map_err(absent_limit)
    }

    unsafe fn cudaDeviceSetLimit(&self, limit: raw::cudaLimit, value: usize) -> Outcome {
        let limit = raw::cudaLimit(self.twins.to_native(pairs::cudaLimit, limit.0)?);
        self.twins.cudaDeviceSetLimit(limit, value).map_err(absent_limit)
    }

    /// HIP 6 takes only the form that has both the domain and the function.
    unsafe fn cudaDeviceGetByPCIBusId(&self, out: *mut c_int, id: *const c_char) -> Outcome {
        needed(id)?;
        let id = CStr::from_ptr(id).to_string_lossy();
        let domain = if id.matches(':').count() == 1 { "0000:" } else { "" };
        let function = if id.contains('.') { "" } else { ".0" };
        let whole = CString::new(format!("{domain}{id}{function}")).unwrap_or_default();
        self.twins.cudaDeviceGetByPCIBusId(out, whole.as_ptr())
    }

    /// HIP's are stubs that fail. CUDA's do nothing where no profiler listens.
    unsafe fn cudaProfilerStart(&self) -> Outcome {
        Ok(())
    }

    unsafe fn cudaProfilerStop(&self) -> Outcome {
        self.cudaProfilerStart()
    }
}
