//! What this process has settled on so far, which later searches follow.

use super::{Entry, Library, Resident, in_process, residents};
use crate::search::names;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};

/// The files that searches have taken, in order.
static TAKEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// The runtime that the program works with, where several may be loaded.
static RUNTIME: OnceLock<Entry> = OnceLock::new();

pub fn note_taken(library: &Library) {
    let mut taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    if !taken.contains(&library.path) {
        taken.push(library.path.clone());
    }
}

/// Of several copies of a library, the one that a search has taken comes first. Handles from one
/// copy mean nothing to another.
pub fn put_taken_first(residents: &mut [Resident]) {
    let taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    let rank = |resident: &Resident| taken.iter().position(|path| *path == resident.path);
    residents.sort_by_key(|resident| rank(resident).unwrap_or(usize::MAX));
}

/// Has the libraries that go with a runtime follow this one.
pub fn settle_on(runtime: Entry) {
    RUNTIME.get_or_init(|| runtime);
}

/// The major that a library must fit: that of the runtime which was settled on, else that of the
/// first one in the process, else the newest that a driver in the process supports.
///
/// # Safety
/// Whatever in the process defines the driver's functions must be the vendor's API.
pub unsafe fn runtime_major(entry: Entry) -> Option<u32> {
    let runtime = entry.runtime?;
    let settled = RUNTIME.get().filter(|settled| settled.marker == runtime.marker);
    // SAFETY: passed on to the caller.
    let of_driver = || Some(unsafe { in_process(entry.driver?) }.ok()?.major());
    settled.map(|settled| settled.newest_major).or_else(|| first_major(runtime)).or_else(of_driver)
}

fn first_major(runtime: Entry) -> Option<u32> {
    let major =
        |resident: Resident| names::major(runtime, &resident.identity.name?, cfg!(windows)).told();
    residents(runtime.marker).into_iter().find_map(major)
}
