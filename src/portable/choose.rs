//! Which runtime serves this process.

use super::{Api, Runtime};
use crate::LoadError;
use crate::load::{self, Remedy, Resident};
use std::env;
use std::sync::OnceLock;

const VARIABLE: &str = "GPU_INFER_SYS_RUNTIME";
const WANTED: &str = "a GPU runtime";
const NEWEST_FIRST: [Runtime; 4] = [Runtime::Cuda13, Runtime::Cuda12, Runtime::Hip7, Runtime::Hip6];

static LOADED: [OnceLock<Api>; 4] = [const { OnceLock::new() }; 4];

/// # Safety
/// As for `Api::load`.
pub unsafe fn runtime(runtime: Runtime) -> Result<&'static Api, LoadError> {
    // SAFETY: passed on to the caller, and the search takes only that runtime.
    load::keep(&LOADED[runtime as usize], || unsafe {
        Ok(Api::new(runtime, load::search(&runtime.binding().library)?))
    })
}

/// # Safety
/// As for `Api::load`.
pub unsafe fn first_with_a_device() -> Result<&'static Api, LoadError> {
    static CHOSEN: OnceLock<&Api> = OnceLock::new();
    // SAFETY: passed on to the caller.
    load::keep(&CHOSEN, || unsafe { choose() }).copied()
}

/// # Safety
/// As for `Api::load`.
unsafe fn choose() -> Result<&'static Api, LoadError> {
    let (mut lines, mut remedy) = (Vec::new(), Remedy::FindDevice);
    // SAFETY: passed on to the caller.
    let (order, residents) = unsafe { order() }?;
    for (index, &candidate) in order.iter().enumerate() {
        if index == residents && order.len() > 1 {
            // conda's HIP needs its own libstdc++, and would fail once CUDA has brought in the
            // system's. Loading it starts nothing.
            // SAFETY: passed on to the caller.
            let _ = unsafe { runtime(Runtime::Hip7).or_else(|_| runtime(Runtime::Hip6)) };
        }
        if remedy != Remedy::FindDevice {
            lines.push((candidate.to_string(), "not tried".to_owned()));
            continue;
        }
        // SAFETY: passed on to the caller.
        let reason = match unsafe { runtime(candidate) }.map(has_device) {
            Ok(Ok(api)) => return Ok(api),
            Ok(Err(reason)) => reason,
            Err(error) => {
                if error.is_override_wrong() {
                    remedy = Remedy::CorrectOverride(error.variable());
                }
                error.summary()
            }
        };
        lines.push((candidate.to_string(), reason));
    }
    Err(LoadError::new(WANTED, VARIABLE, lines, remedy))
}

/// The runtimes to try, and how many of them, at the start, are already in the process.
///
/// # Safety
/// As for `Api::load`.
unsafe fn order() -> Result<(Vec<Runtime>, usize), LoadError> {
    if let Some(name) = env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
        return match name.to_string_lossy().parse::<Runtime>() {
            Ok(only) => Ok((vec![only], 0)),
            Err(error) => {
                let lines = vec![(VARIABLE.to_owned(), error.to_string())];
                Err(LoadError::new(WANTED, VARIABLE, lines, Remedy::CorrectVariable))
            }
        };
    }
    let (mut order, mut residents) = (Vec::new(), 0);
    for runtime in NEWEST_FIRST {
        // SAFETY: passed on to the caller.
        if unsafe { load::in_process(&runtime.binding().library) }.is_ok() {
            order.insert(residents, runtime);
            residents += 1;
        } else {
            order.push(runtime);
        }
    }
    Ok((order, residents))
}

fn has_device(api: &'static Api) -> Result<&'static Api, String> {
    let mut count = 0;
    // SAFETY: the pointer is to a live integer.
    match unsafe { api.cudaGetDeviceCount(&mut count) } {
        Ok(()) if count > 0 => Ok(api),
        Ok(()) => Err(format!("{} sees no device", api.path().display())),
        Err(error) => Err(format!("{}: {error}", api.path().display())),
    }
}

/// Of several copies of a runtime in the process, its binding must take the one that serves here.
pub fn put_taken_first(mut residents: Vec<Resident>) -> Vec<Resident> {
    for api in LOADED.iter().filter_map(OnceLock::get) {
        if let Some(index) = residents.iter().position(|resident| resident.path == api.path()) {
            residents.swap(0, index);
        }
    }
    residents
}
