//! Starts NVIDIA's driver, and gives a thread a context, for a program that uses only the runtime.

use super::{Cuda, Release};
use crate::arguments::written;
use crate::failure::{Failure, Outcome};
use crate::generated::twins::Twins;
use crate::plain::{Needs, Plain};
use crate::raw::cudaError as Status;
use gpu_infer_sys::cuda::driver;
use std::cell::Cell;
use std::ptr::null_mut;

thread_local! {
    /// Whether this thread sets its own contexts, and so may mean to have none.
    static MANAGES_CONTEXTS: Cell<bool> = const { Cell::new(false) };
}

impl<Major: Release> Plain for Cuda<Major> {
    fn twins(&self) -> &Twins {
        &self.twins
    }

    fn driver(&self, needs: Needs) -> Outcome<&driver::Api> {
        let driver = self.driver.ok_or(Failure::Adapter(Status::cudaErrorInsufficientDriver))?;
        // SAFETY: `cuInit` takes no pointer.
        let start = || unsafe { driver.cuInit(0) };
        match needs {
            Needs::Nothing => {}
            Needs::Start => start()?,
            Needs::ToManageContexts => {
                MANAGES_CONTEXTS.set(true);
                start()?;
            }
            Needs::ContextUnlessManaged if MANAGES_CONTEXTS.get() => {}
            Needs::ContextUnlessManaged | Needs::Context => {
                bind_current_device(&self.twins, driver)?
            }
        }
        Ok(driver)
    }
}

/// From CUDA 12 on, `cudaSetDevice` makes the device's primary context the current one.
fn bind_current_device(twins: &Twins, driver: &driver::Api) -> Outcome {
    // SAFETY: the pointers are to live values.
    unsafe {
        // A context that was reset is still current, and has no id.
        if driver.cuCtxGetId(null_mut(), &mut 0).is_ok() {
            return Ok(());
        }
        twins.cudaSetDevice(written(|out| twins.cudaGetDevice(out))?)
    }
}
