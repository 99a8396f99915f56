//! Which runtime serves this process.

mod host;
mod wishes;

use crate::api::keep;
use crate::{Api, Runtime, raw};
use gpu_infer_sys::{LoadError, LoadErrorKind};
use host::{Host, OLDEST_CARD_OF_CUDA_13};
use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use wishes::{VARIABLE, Wish};

const WANTED: &str = "a GPU runtime";
const ADVICE: &str =
    "Install a GPU's driver and runtime. GPU_INFER_SYS_RUNTIME can name the runtimes to try.";

/// The runtimes that a choice has brought in to try them. Those are not the host program's, so
/// they must not sway a thread that chooses at the same time.
static TRIED: [AtomicBool; 4] = [const { AtomicBool::new(false) }; 4];
pub static CHOSEN: OnceLock<Choice> = OnceLock::new();

pub struct Choice {
    pub api: &'static Api,
    pub why: String,
}

/// # Safety
/// As for `Api::load`.
pub unsafe fn first_with_a_device() -> Result<&'static Api, LoadError> {
    // SAFETY: passed on to the caller.
    let api = keep(&CHOSEN, || unsafe { choose() })?.api;
    api.runtime().finder().set_as_runtime_in_use();
    Ok(api)
}

/// # Safety
/// As for `Api::load`.
unsafe fn choose() -> Result<Choice, LoadError> {
    let wishes = wishes::from_environment().map_err(|fault| {
        let attempt = (VARIABLE.to_owned(), LoadErrorKind::BadOverride, fault);
        let remedy = format!("{VARIABLE} overrides the search: correct it, or unset it.");
        LoadError::new(WANTED, VARIABLE, vec![attempt], remedy)
    })?;
    let mut trial = Trial::default();
    for wish in &wishes {
        // SAFETY: passed on to the caller.
        if let Some(choice) = unsafe { trial.grant(*wish) } {
            return Ok(choice);
        }
    }
    Err(trial.into_error(&wishes))
}

/// One choice under way. Its methods are unsafe as `Api::load` is.
#[derive(Default)]
struct Trial {
    failures: Vec<(Runtime, LoadErrorKind, String)>,
    /// That of a failure which no other runtime may make up for. Nothing is tried after it.
    remedy: Option<String>,
}

impl Trial {
    unsafe fn grant(&mut self, wish: Wish) -> Option<Choice> {
        // SAFETY: passed on to the caller.
        unsafe {
            if let Wish::Only(runtime) = wish {
                return self.attempt(runtime, &format!("{VARIABLE} names it"));
            }
            for runtime in in_process().into_iter().filter(|&runtime| wish.allows(runtime)) {
                if let Some(choice) = self.attempt(runtime, "it was in the process already") {
                    return Some(choice);
                }
            }
            if wish == Wish::Hip {
                return self.hip(&format!("{VARIABLE} asks for HIP"));
            }
            let host = Host::ask();
            let why = host.to_string();
            match wish {
                Wish::Cuda => self.cuda(&host, &why),
                _ if !host.cards().is_empty() => self.cuda(&host, &why).or_else(|| self.hip(&why)),
                // CUDA is still tried, so that the error has the runtime's own words. It goes last
                // because conda's HIP cannot load once CUDA has brought in the system's libstdc++.
                _ => self.hip(&why).or_else(|| self.cuda(&host, &why)),
            }
        }
    }

    unsafe fn hip(&mut self, why: &str) -> Option<Choice> {
        // SAFETY: passed on to the caller.
        unsafe { self.attempt(Runtime::Hip7, why).or_else(|| self.attempt(Runtime::Hip6, why)) }
    }

    /// The newest that fits all cards, or else one that fits some.
    unsafe fn cuda(&mut self, host: &Host, why: &str) -> Option<Choice> {
        let is_old = |card: &c_int| *card < OLDEST_CARD_OF_CUDA_13;
        let mut cards = host.cards().to_vec();
        // SAFETY: passed on to the caller.
        unsafe {
            if host.supports(Runtime::Cuda13) && !cards.iter().any(is_old) {
                let choice = self.attempt(Runtime::Cuda13, why);
                // With no driver to ask, only the runtime tells the cards.
                cards.extend(choice.iter().flat_map(|choice| cards_of(choice.api)));
                if choice.is_some() && !cards.iter().any(is_old) {
                    return choice;
                }
            }
            let fits_some = host.supports(Runtime::Cuda13) && !cards.iter().all(is_old);
            let choice = self.attempt(Runtime::Cuda12, why);
            let choice =
                choice.or_else(|| fits_some.then(|| self.attempt(Runtime::Cuda13, why))?);
            if choice.is_none() && !self.has_failed(Runtime::Cuda13) {
                let (kind, text) = host.misfit(Runtime::Cuda13);
                self.failures.push((Runtime::Cuda13, kind, text));
            }
            choice
        }
    }

    unsafe fn attempt(&mut self, candidate: Runtime, why: &str) -> Option<Choice> {
        if self.remedy.is_some() || self.has_failed(candidate) {
            return None;
        }
        // SAFETY: passed on to the caller.
        if unsafe { candidate.finder().place_in_process() }.is_none() {
            TRIED[candidate as usize].store(true, Ordering::SeqCst);
        }
        // SAFETY: passed on to the caller.
        let (kind, text) = match unsafe { Api::load_runtime(candidate) }.map(has_device) {
            Ok(Ok(api)) => return Some(Choice { api, why: why.to_owned() }),
            Ok(Err(text)) => (LoadErrorKind::NoDevice, text),
            Err(error) => {
                if let LoadErrorKind::BadOverride | LoadErrorKind::StaticProgram = error.kind() {
                    self.remedy = Some(error.remedy().to_owned());
                }
                (error.kind(), error.summary())
            }
        };
        self.failures.push((candidate, kind, text));
        None
    }

    fn has_failed(&self, runtime: Runtime) -> bool {
        self.failures.iter().any(|(failed, ..)| *failed == runtime)
    }

    /// A line for each runtime that was wished for, in the order in which they were tried.
    fn into_error(mut self, wishes: &[Wish]) -> LoadError {
        for runtime in wishes.iter().flat_map(|wish| wish.runtimes()) {
            if !self.has_failed(runtime) {
                self.failures.push((runtime, LoadErrorKind::NotFound, "not tried".to_owned()));
            }
        }
        let lines = self
            .failures
            .into_iter()
            .map(|(runtime, kind, text)| (runtime.to_string(), kind, text));
        LoadError::new(WANTED, VARIABLE, lines.collect(), self.remedy.unwrap_or(ADVICE.to_owned()))
    }
}

/// The runtimes that the host program has loaded, in the order in which it did.
///
/// # Safety
/// As for `Api::load`.
unsafe fn in_process() -> Vec<Runtime> {
    let mut found = Vec::new();
    for &runtime in Runtime::ALL {
        // SAFETY: passed on to the caller.
        let rank = unsafe { runtime.finder().place_in_process() };
        // Read second, because another thread sets it before it loads the runtime.
        let is_ours = TRIED[runtime as usize].load(Ordering::SeqCst);
        found.extend(rank.filter(|_| !is_ours).map(|rank| (rank, runtime)));
    }
    found.sort();
    found.into_iter().map(|(_, runtime)| runtime).collect()
}

fn has_device(api: &'static Api) -> Result<&'static Api, String> {
    match device_count(api) {
        Ok(1..) => Ok(api),
        Ok(_) => Err(format!("{} sees no device", api.path().display())),
        Err(error) => Err(format!("{}: {error}", api.path().display())),
    }
}

fn device_count(api: &Api) -> Result<c_int, crate::Error> {
    let mut count = 0;
    // SAFETY: the pointer is to a live integer.
    api.report("cudaGetDeviceCount", || unsafe { api.backend.cudaGetDeviceCount(&mut count) })
        .map(|()| count)
}

/// The compute capability of each card that tells one, such as 75.
fn cards_of(api: &Api) -> Vec<c_int> {
    let part = |attribute: raw::cudaDeviceAttr, device: c_int| {
        let mut value = 0;
        // SAFETY: the pointer is to a live integer.
        unsafe { api.backend.cudaDeviceGetAttribute(&mut value, attribute, device) }
            .ok()
            .map(|()| value)
    };
    let capability = |device: c_int| {
        let major = part(raw::cudaDeviceAttr::cudaDevAttrComputeCapabilityMajor, device)?;
        let minor = part(raw::cudaDeviceAttr::cudaDevAttrComputeCapabilityMinor, device)?;
        Some(10 * major + minor).filter(|_| major > 0)
    };
    (0..device_count(api).unwrap_or(0)).filter_map(capability).collect()
}
