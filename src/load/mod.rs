//! Loading at run time, one way: find a file, judge it, load it, fill the table.

// Unused when no binding is enabled.
#![allow(dead_code)]

mod attempts;
mod call_error;
mod error;
mod finder;
mod helper;
mod in_use;
mod library;
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(windows), path = "unix/mod.rs")]
mod system;
mod version;

pub use call_error::{CallError, Exports, MissingSymbol};
pub use error::{Attempt, LoadError, LoadErrorKind, Reason, Remedy};
pub use finder::Finder;
pub use library::Library;

use crate::binary::Identity;
use crate::catalogue;
use crate::search::{Goal, Search, names};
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
    /// Its place among all that the process has loaded.
    pub rank: usize,
    /// What the system's loader knows it by.
    name: PathBuf,
}

impl Resident {
    /// Whether its file or its soname has the library's name.
    fn is_named_as(&self, entry: Entry) -> bool {
        let file_name = self.path.file_name().and_then(|name| name.to_str());
        let mut names = file_name.into_iter().chain(self.identity.name.as_deref());
        names.any(|name| names::is_of(entry, name, cfg!(windows)))
    }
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
    // SAFETY: passed on to the caller.
    unsafe { search_for_runtime(entry, in_use::runtime_major(entry)) }
}

/// Of a library with several majors, it prefers the runtime's and takes no newer one.
///
/// # Safety
/// As for `Api::load`.
pub unsafe fn search_for_runtime(entry: Entry, major: Option<u32>) -> Result<Library, LoadError> {
    let search = this_machine(major);
    // SAFETY: passed on to the caller.
    let mut attempts = unsafe { Attempts::new(entry, search) }?;
    let remedy = match search.get(entry.variable) {
        Some(named) => {
            attempts.named(Path::new(&named));
            Remedy::CorrectOverride
        }
        None => {
            search.find(&entry.places, Goal::Load, &mut |place| attempts.place(place));
            Remedy::SetVariable
        }
    };
    let library = attempts.finish(remedy)?;
    // SAFETY: passed on to the caller.
    unsafe { load_its_driver(entry) }?;
    in_use::note_taken(&library);
    Ok(library.accepted().behind_its_layers())
}

/// # Safety
/// As for `Api::open`.
pub unsafe fn open(entry: Entry, file: &Path) -> Result<Library, LoadError> {
    // SAFETY: passed on to the caller.
    let mut attempts = unsafe { Attempts::new(entry, this_machine(None)) }?;
    attempts.file(&absolute(file));
    let library = attempts.finish(Remedy::OpenAnother)?;
    // SAFETY: passed on to the caller.
    unsafe { load_its_driver(entry) }?;
    Ok(library.accepted())
}

/// A runtime opens its driver by the bare name, and so gets the one that is loaded already. Without a
/// driver it still loads, and its calls say what is missing.
///
/// # Safety
/// As for the driver's `Api::load`.
unsafe fn load_its_driver(runtime: Entry) -> Result<(), LoadError> {
    // SAFETY: passed on to the caller.
    match runtime.opens.map(|driver| unsafe { search(driver) }) {
        Some(Err(error)) if error.kind() == LoadErrorKind::BadOverride => Err(error),
        _ => Ok(()),
    }
}

/// # Safety
/// As for `Api::from_process`.
pub unsafe fn in_process(entry: Entry) -> Result<Library, LoadError> {
    // SAFETY: passed on to the caller.
    let mut attempts = unsafe { Attempts::new(entry, this_machine(None)) }?.loading_nothing();
    attempts.process();
    attempts.finish(Remedy::LoadFirst).map(Library::behind_its_layers)
}

/// Every library in this process that defines `function`, of whatever version, in the order in
/// which they were loaded. Runs none of them.
pub fn residents(function: &str) -> Vec<Resident> {
    system::residents(function).unwrap_or_default()
}

pub fn this_machine(runtime_major: Option<u32>) -> Search<'static> {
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
