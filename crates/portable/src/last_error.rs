//! The last error is the runtime's, whoever set it. Only what the runtime does not hold is kept here:
//! a failure that an adapter found, and on HIP 6 any failure, since its next success erases it.

use crate::Runtime;
use crate::failure::{Failure, Outcome};
use crate::generated::LastError;
use crate::generated::twins::Twins;
use crate::plain::Plain;
use crate::raw::cudaError as Status;
use std::cell::Cell;

/// `beside` is what the runtime held then. Anything else that it holds later is newer.
#[derive(Clone, Copy)]
struct Kept {
    failure: Failure,
    beside: Outcome,
}

thread_local!(static KEPT: Cell<Option<Kept>> = const { Cell::new(None) });

/// As in CUDA, "not ready" is no error.
fn is_error(failure: Failure) -> bool {
    failure.code() != Status::cudaErrorNotReady
}

fn runtimes_own(twins: &Twins) -> Outcome {
    // SAFETY: it has no conditions.
    unsafe { twins.cudaPeekAtLastError() }
        .or_else(|failure| if is_error(failure) { Err(failure) } else { Ok(()) })
}

impl<Any: Plain> LastError for Any {
    unsafe fn cudaGetLastError(&self) -> Outcome {
        take(self.twins())
    }

    unsafe fn cudaPeekAtLastError(&self) -> Outcome {
        peek(self.twins())
    }
}

#[cold]
pub fn record(twins: &Twins, failure: Failure) {
    if is_error(failure) {
        let beside = runtimes_own(twins);
        let is_held = beside == Err(failure) && twins.runtime != Runtime::Hip6;
        KEPT.set((!is_held).then_some(Kept { failure, beside }));
    }
}

fn peek(twins: &Twins) -> Outcome {
    match (KEPT.get(), runtimes_own(twins)) {
        (Some(kept), now) if now.is_ok() || now == kept.beside => Err(kept.failure),
        (_, now) => now,
    }
}

fn take(twins: &Twins) -> Outcome {
    let last = peek(twins);
    KEPT.set(None);
    forget_the_runtimes(twins);
    last
}

/// After a failure that an adapter has made good.
pub fn forget_the_runtimes(twins: &Twins) {
    // SAFETY: it has no conditions.
    let _ = unsafe { twins.cudaGetLastError() };
}

/// Makes a call whose failure is not to be the last error.
pub fn quietly<T>(twins: &Twins, call: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let before = peek(twins);
    call().inspect_err(|&failure| {
        if is_error(failure) && matches!(failure, Failure::Hip(_)) {
            forget_the_runtimes(twins);
            KEPT.set(before.err().map(|failure| Kept { failure, beside: Ok(()) }));
        }
    })
}
