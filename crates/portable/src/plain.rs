//! What the plain calls need of a runtime. The topics in `generated` build on it.

use crate::arguments::written;
use crate::cudaStream_t;
use crate::failure::{MISSING, Outcome};
use crate::generated::twins::Twins;
use crate::raw::cudaDeviceAttr as Attribute;
use gpu_infer_sys::cuda::driver;
use std::ffi::c_int;
use std::panic::{RefUnwindSafe, UnwindSafe};

pub trait Plain: Send + Sync + RefUnwindSafe + UnwindSafe {
    fn twins(&self) -> &Twins;

    /// NVIDIA's driver, ready for a call. Another vendor has an adapter for each of its functions.
    fn driver(&self, _: Needs) -> Outcome<&driver::Api> {
        Err(MISSING)
    }

    /// A device's architecture, as the runtime's compiler names it.
    fn architecture(&self, device: c_int) -> Outcome<String> {
        let part = |which: Attribute| {
            // SAFETY: the result is an integer, and the runtime checks the ordinal.
            unsafe { written(|out| self.twins().cudaDeviceGetAttribute(out, which, device)) }
        };
        let major = part(Attribute::cudaDevAttrComputeCapabilityMajor)?;
        Ok(format!("sm_{major}{}", part(Attribute::cudaDevAttrComputeCapabilityMinor)?))
    }

    /// The runtime's handle for a stream. Every stream that a program passes comes by here.
    fn stream(&self, stream: cudaStream_t) -> cudaStream_t {
        stream
    }
}

/// What one of the driver's functions needs first. A program that uses the runtime never sees to it.
#[derive(Clone, Copy)]
pub enum Needs {
    Nothing,
    Start,
    /// The driver's start. From then on the thread may mean to have no context.
    ToManageContexts,
    ContextUnlessManaged,
    Context,
}
