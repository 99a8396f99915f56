//! What gives HIP's calls CUDA's meaning. Each mend names the versions of HIP that need it.

// An adapter has the parameters and the safety conditions of the function that it overrides, and does
// nothing else that is unsafe. So that one reason stands here, and not in every body.
#![allow(unsafe_op_in_unsafe_fn)]

mod capture;
mod contexts;
mod copies;
mod copy_nodes;
mod devices;
mod events;
mod executables;
mod graph_memory;
mod graphs;
mod image;
mod kernel_nodes;
mod kernels;
mod last_error;
mod launches;
mod legacy_stream;
mod libraries;
mod memory;
mod memsets;
mod names;
mod nodes;
mod pools;
mod properties;
mod seams;
mod shape;
mod streams;
mod updates;
mod virtual_memory;

use crate::failure::Failure;
use crate::generated::hip_natives::Natives;
use crate::generated::twins::Twins;
use crate::library::Library;
use crate::raw::cudaError as Status;
use gpu_infer_sys::Version;
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

pub struct Hip {
    twins: Twins,
    natives: Natives,
    library: Library,
    /// Asking for it starts HIP.
    version: OnceLock<Version>,
    /// The open captures in its upper half, and the calls under way that none may meet in its lower.
    capture_gate: AtomicU64,
}

impl Hip {
    pub fn new(library: Library, twins: Twins, natives: Natives) -> Self {
        Self { twins, natives, library, version: OnceLock::new(), capture_gate: AtomicU64::new(0) }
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
fn restated(error: Failure, theirs: Status, ours: Status) -> Failure {
    if error.code() == theirs { Failure::Adapter(ours) } else { error }
}
