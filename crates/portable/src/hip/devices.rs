//! Choosing, finding, waiting for and resetting a device.

use super::capture::relaxed;
use super::chores::do_chores;
use super::contexts::HAS_NO_CONTEXT;
use super::open_captures::is_any_open;
use super::{Hip, asked, handle, locked, restated};
use crate::arguments::{give, needed, written};
use crate::failure::{Failure, Outcome};
use crate::generated::{Devices, pairs};
use crate::raw::cudaError as Status;
use crate::{cudaDeviceMapHost, raw, refusals};
use std::ffi::{CStr, CString, c_char, c_int, c_uint};
use std::mem;

pub fn current_device(hip: &Hip) -> Outcome<c_int> {
    // SAFETY: the result is an integer.
    unsafe { written(|out| hip.twins.cudaGetDevice(out)) }
}

pub fn device_count(hip: &Hip) -> Outcome<c_int> {
    if let Some(&count) = hip.device_count.get() {
        return Ok(count);
    }
    // SAFETY: the result is an integer.
    let count = unsafe { written(|out| hip.twins.cudaGetDeviceCount(out)) }?;
    Ok(*hip.device_count.get_or_init(|| count))
}

pub fn check_device(hip: &Hip, device: c_int) -> Outcome {
    let exists = (0..device_count(hip)?).contains(&device);
    if exists { Ok(()) } else { Err(Failure::Adapter(Status::cudaErrorInvalidDevice)) }
}

/// Does the work with `device` as the current one.
pub fn on_device<T>(hip: &Hip, device: c_int, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let previous = current_device(hip)?;
    if previous == device {
        return work();
    }
    // SAFETY: the runtime checks the ordinal.
    let switch_to = |device: c_int| unsafe { hip.twins.cudaSetDevice(device) };
    switch_to(device)?;
    let outcome = work();
    switch_to(previous).and(outcome)
}

/// All versions prepare a graph's kernels for the current device, and crash if they are another's.
pub fn on_any_device(hip: &Hip, device: Option<c_int>, work: impl FnOnce() -> Outcome) -> Outcome {
    match device {
        Some(device) => on_device(hip, device, work),
        None => work(),
    }
}

/// From 6.2 HIP's own wait invalidates every capture, on any device and of any library. Freeing memory
/// waits for the same work, and does not.
pub unsafe fn await_device(hip: &Hip) -> Outcome {
    let device = current_device(hip)?;
    let unloaded = locked(&hip.images).take_unloaded_on(device);
    relaxed(hip, || match asked(hip, || written(|out| hip.twins.cudaMalloc(out, 1))) {
        Ok(memory) => hip.twins.cudaFree(memory),
        Err(_) => hip.twins.cudaDeviceSynchronize(),
    })?;
    do_chores(hip, true);
    unloaded.into_iter().try_for_each(|module| module.unload(hip))
}

/// HIP 6 declares the limit of `printf`, and has none.
fn absent_limit(error: Failure) -> Failure {
    restated(error, Status::cudaErrorUnsupportedLimit, refusals::NO_SUCH_LIMIT)
}

impl Devices for Hip {
    /// It also gives the thread a context again.
    unsafe fn cudaSetDevice(&self, device: c_int) -> Outcome {
        self.twins.cudaSetDevice(device).map(|()| HAS_NO_CONTEXT.set(false))
    }

    unsafe fn cudaDeviceSynchronize(&self) -> Outcome {
        let device = current_device(self)?;
        // A device that captures cannot be waited for, and HIP says so.
        if is_any_open(self, |its, _| its == device) {
            self.twins.cudaDeviceSynchronize()
        } else {
            await_device(self)
        }
    }

    /// Its images' globals start anew.
    unsafe fn cudaDeviceReset(&self) -> Outcome {
        let device = current_device(self)?;
        await_device(self)?;
        locked(&self.images).retire_on(device);
        locked(&self.frees).idle_streams.remove(&device);
        // A reset destroys every pool, so none may be destroyed after it.
        let pools = mem::take(&mut locked(&self.frees).pools);
        pools.into_iter().try_for_each(|pool| self.twins.cudaMemPoolDestroy(handle(pool)))?;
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
