//! What gives HIP's calls CUDA's meaning. Each mend names the versions of HIP that need it.
//!
//! Other code calls HIP too, with the same handles. So an adapter asks HIP, and keeps only what HIP
//! cannot tell. It never follows a handle of the program's that it has kept, unless HIP vouches for it.

// An adapter has the parameters and the safety conditions of the function that it overrides, and does
// nothing else that is unsafe. So that one reason stands here, and not in every body.
#![allow(unsafe_op_in_unsafe_fn)]

mod branches;
mod capture;
mod chores;
mod contexts;
mod copies;
mod copy_nodes;
mod devices;
mod edges;
mod events;
mod executables;
mod frees;
mod graphs;
mod image;
mod kernel_nodes;
mod kernels;
mod launches;
mod libraries;
mod memory;
mod memsets;
mod names;
mod nodes;
mod open_captures;
mod pools;
mod properties;
mod seams;
mod shape;
mod streams;
mod updates;
mod virtual_memory;
mod waits;

use crate::failure::{Failure, Outcome};
use crate::generated::hip_natives::Natives;
use crate::generated::twins::Twins;
use crate::library::Library;
use crate::raw::cudaError as Status;
use gpu_infer_sys::Version;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::ptr;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

/// No thread waits for a lock that is held across a call that can wait.
pub struct Hip {
    twins: Twins,
    natives: Natives,
    library: Library,
    /// Asking for it starts HIP.
    version: OnceLock<Version>,
    /// HIP finds its devices once, as it starts.
    device_count: OnceLock<c_int>,
    copy_classes: OnceLock<copy_nodes::Classes>,
    images: Mutex<libraries::Images>,
    executables: Mutex<BTreeMap<Key, executables::Executable>>,
    captures: Mutex<Vec<open_captures::Seen>>,
    events: Mutex<BTreeMap<Key, events::Note>>,
    chores: Mutex<Vec<chores::Chore>>,
    frees: Mutex<frees::Frees>,
    /// Read while a thread allocates from a pool. Nobody waits to write it.
    pool_use: RwLock<()>,
    retained: Mutex<virtual_memory::Retained>,
}

impl Hip {
    pub fn new(library: Library, twins: Twins, natives: Natives) -> Self {
        Self {
            twins,
            natives,
            library,
            version: OnceLock::new(),
            device_count: OnceLock::new(),
            copy_classes: OnceLock::new(),
            images: Mutex::default(),
            executables: Mutex::default(),
            captures: Mutex::default(),
            events: Mutex::default(),
            chores: Mutex::default(),
            frees: Mutex::default(),
            pool_use: RwLock::default(),
            retained: Mutex::default(),
        }
    }
}

/// A handle as a key, which unlike a pointer can be shared between threads.
type Key = usize;

fn key<T>(handle: *mut T) -> Key {
    handle.expose_provenance()
}

fn handle<T>(key: Key) -> *mut T {
    ptr::with_exposed_provenance_mut(key)
}

/// Nothing panics under these locks.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_before(hip: &Hip, major: u32, minor: u32) -> bool {
    *hip.version.get_or_init(|| hip.library.version()) < Version::new(major, minor, 0)
}

/// Where HIP says `theirs` and CUDA would not.
fn restated(error: Failure, theirs: Status, ours: Failure) -> Failure {
    if error.code() == theirs { ours } else { error }
}

/// A question of an adapter's own, whose failure is not the program's.
fn asked<T>(hip: &Hip, question: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    crate::last_error::quietly(&hip.twins, question)
}

/// Tells whether HIP failed in this way, which the caller then makes good.
fn is_mendable(hip: &Hip, error: Failure, status: Status) -> bool {
    if error.code() == status {
        crate::last_error::forget_the_runtimes(&hip.twins);
    }
    error.code() == status
}
