//! What the status codes of all libraries have in common.

use core::fmt::{Debug, Display};

/// A library's raw status code, such as `cuda::raw::cudaError_t`.
pub trait Status: Copy + Debug + Display {
    /// The kind of failure that it reports.
    fn failure_kind(self) -> FailureKind;
}

/// Why a call failed, in terms that hold for every library.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FailureKind {
    /// Memory, a device or a driver is lacking. The same call may work later, or on another host.
    Unavailable,
    /// The library or the device cannot do that.
    Unsupported,
    /// Any other status.
    Other,
}
