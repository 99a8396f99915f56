//! The last error, which is ours: HIP 6 forgets it at the next success, and no runtime knows of a refusal.

use crate::failure::Failure;
use crate::raw::cudaError as Status;
use std::cell::Cell;

thread_local!(pub static LAST: Cell<Option<Failure>> = const { Cell::new(None) });

/// As in CUDA, "not ready" is no error.
pub fn record(failure: Failure) {
    if failure.code() != Status::cudaErrorNotReady {
        LAST.set(Some(failure));
    }
}
