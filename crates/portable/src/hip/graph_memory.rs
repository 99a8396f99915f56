//! Memory that outlives the graph that allocated it. In all versions an executable that frees its own
//! at each launch frees that of every other graph too. So the owners are kept here.

use super::capture::is_capturing;
use super::shape::Shape;
use super::{Hip, Key, handle, key, locked};
use crate::{cudaGraphExec_t, cudaStream_t};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// By address. The owner is zero once its executable is destroyed.
static OWNERS: Mutex<BTreeMap<Key, Key>> = Mutex::new(BTreeMap::new());
/// Spares a queued free the lock in a program that has no such memory.
static HAS_HAD_AN_OWNER: AtomicBool = AtomicBool::new(false);

pub fn others_have_graph_memory(executable: cudaGraphExec_t) -> bool {
    locked(&OWNERS).values().any(|&owner| owner != key(executable))
}

pub fn note_graph_memory(executable: cudaGraphExec_t, shape: &Shape) {
    shape.freed.iter().for_each(|&memory| note_a_free(handle(memory)));
    for &memory in &shape.allocated {
        HAS_HAD_AN_OWNER.store(true, Ordering::SeqCst);
        locked(&OWNERS).insert(memory, key(executable));
    }
}

pub fn note_a_free(memory: *mut c_void) {
    locked(&OWNERS).remove(&key(memory));
}

/// One that is captured counts when its graph is launched.
pub unsafe fn note_a_queued_free(hip: &Hip, memory: *mut c_void, stream: cudaStream_t) {
    if HAS_HAD_AN_OWNER.load(Ordering::SeqCst) && is_capturing(hip, stream) == Ok(false) {
        note_a_free(memory);
    }
}

/// Another executable may be given its handle.
pub fn orphan_graph_memory(executable: cudaGraphExec_t) {
    locked(&OWNERS)
        .values_mut()
        .filter(|owner| **owner == key(executable))
        .for_each(|owner| *owner = 0);
}
