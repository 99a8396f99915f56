//! One of a model's instances.

use crate::Model;
use crate::host::{api, copied, log_failure, now, written};
use crate::lease::Lease;
use gpu_infer_sys::triton::*;
use std::ptr::null;

/// What Triton tells a [`Backend`](crate::Backend) of itself.
pub struct Instance {
    pub(crate) lease: Lease<TRITONBACKEND_ModelInstance>,
    model: Model,
    name: String,
    index: usize,
    device: Option<i32>,
}

impl Instance {
    /// # Safety
    /// The instance must be of this model, and live until its lease ends.
    pub(crate) unsafe fn new(
        raw: *mut TRITONBACKEND_ModelInstance,
        model: Model,
    ) -> Result<Self, Error> {
        // SAFETY: passed on to the caller, and the name is a C string.
        let (name, kind, device) = unsafe {
            (
                copied(written(null(), |out| api().TRITONBACKEND_ModelInstanceName(raw, out))?),
                written(Default::default(), |out| api().TRITONBACKEND_ModelInstanceKind(raw, out))?,
                written(0, |out| api().TRITONBACKEND_ModelInstanceDeviceId(raw, out))?,
            )
        };
        let device = (kind == InstanceGroupKind::Gpu.into()).then_some(device);
        Ok(Self { lease: Lease::new(raw), index: model.next_index(), model, name, device })
    }

    /// Its model. Clone that to keep it.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Its name in Triton's log.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many instances of its model were made before it.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The device that Triton gave it, with `KIND_GPU`. With `KIND_MODEL` the backend chooses.
    pub fn device(&self) -> Option<i32> {
        self.device
    }

    /// The instance, which is live until its backend has been dropped.
    pub fn raw(&self) -> *mut TRITONBACKEND_ModelInstance {
        self.lease.raw()
    }

    /// One execution, however many requests it had.
    pub(crate) fn report_batch(&self, rows: u64, start: u64) {
        if rows > 0 {
            let end = now();
            // SAFETY: the instance is live.
            log_failure(self.lease.with(|raw| unsafe {
                api().TRITONBACKEND_ModelInstanceReportBatchStatistics(
                    raw, rows, start, start, end, end,
                )
            }));
        }
    }
}
