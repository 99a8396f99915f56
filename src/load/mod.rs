//! Loading at run time, one way: find a file, judge it, load it, fill the table.

// Unused when no binding is enabled.
#![allow(dead_code)]

mod attempts;
mod error;
mod library;
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(windows), path = "unix/mod.rs")]
mod system;

pub use error::{LoadError, MissingSymbol, Remedy};
pub use library::Library;

use crate::binary::Identity;
use crate::catalogue;
use crate::search::names::{self, Major};
use crate::search::{Goal, Search};
use attempts::Attempts;
use std::env;
use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub type Entry = &'static catalogue::Library;

/// A library in this process that defines the function which was asked for.
pub struct Resident {
    pub path: PathBuf,
    pub identity: Identity,
    /// The function's.
    pub address: *const c_void,
    /// What the system's loader knows it by.
    name: PathBuf,
}

/// Takes no lock while `make` runs, since a library's initialiser may call back into this crate.
/// Threads that race each make a table, and all get the first.
pub fn keep<T>(
    kept: &'static OnceLock<T>,
    make: impl FnOnce() -> Result<T, LoadError>,
) -> Result<&'static T, LoadError> {
    match kept.get() {
        Some(value) => Ok(value),
        None => make().map(|value| kept.get_or_init(|| value)),
    }
}

/// # Safety
/// As for `Api::load`.
pub unsafe fn search(entry: Entry) -> Result<Library, LoadError> {
    let search = this_machine(entry.runtime.and_then(major_in_process));
    // SAFETY: passed on to the caller.
    let mut attempts = unsafe { Attempts::new(entry, search) }?;
    let remedy = match search.get(entry.variable) {
        Some(named) => {
            attempts.named(Path::new(&named));
            Remedy::CorrectVariable
        }
        None => {
            search.find(&entry.places, Goal::Load, &mut |place| attempts.place(place));
            Remedy::SetVariable
        }
    };
    attempts.finish(remedy).map(Library::offered_to_plugins)
}

/// # Safety
/// As for `Api::open`.
pub unsafe fn open(entry: Entry, file: &Path) -> Result<Library, LoadError> {
    // SAFETY: passed on to the caller.
    let mut attempts = unsafe { Attempts::new(entry, this_machine(None)) }?;
    attempts.file(&absolute(file));
    attempts.finish(Remedy::OpenAnother).map(Library::offered_to_plugins)
}

/// # Safety
/// As for `Api::from_process`.
pub unsafe fn in_process(entry: Entry) -> Result<Library, LoadError> {
    // SAFETY: passed on to the caller.
    let mut attempts = unsafe { Attempts::new(entry, this_machine(None)) }?;
    attempts.process();
    attempts.finish(Remedy::LoadFirst)
}

/// Every library in this process that defines `function`, of whatever version. Runs none of them.
pub fn residents(function: &str) -> Vec<Resident> {
    system::residents(function).unwrap_or_default()
}

fn major_in_process(runtime: Entry) -> Option<u32> {
    for resident in residents(runtime.marker) {
        let name = resident.identity.name.unwrap_or_default();
        if let Major::Ours(major) | Major::Other(major) =
            names::major(runtime, &name, cfg!(windows))
        {
            return Some(major);
        }
    }
    None
}

fn this_machine(runtime_major: Option<u32>) -> Search<'static> {
    Search {
        variable: &|name| env::var_os(name),
        file_system_root: Path::new("/"),
        arch: env::consts::ARCH,
        windows: cfg!(windows),
        cross_from: None,
        runtime_major,
    }
}

/// The system's loader would search for a bare name.
fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| Path::new(".").join(path))
}
