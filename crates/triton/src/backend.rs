//! What a backend implements, and the entry points that call it.

use crate::{Error, Instance, Request};

/// One instance of a model. Triton makes as many as its configuration asks for, and gives each one
/// batch at a time. Export it with [`backend!`](crate::backend).
pub trait Backend: Sized + Send + 'static {
    /// An error or a panic fails the model's load, with its text.
    fn new(instance: &Instance) -> Result<Self, Error>;

    /// Take each request out of `batch`, and answer it now or later, on any thread. What is still
    /// there when this returns, fails or panics gets that error.
    fn execute(&mut self, batch: &mut Vec<Request>) -> Result<(), Error>;
}

/// Exports Triton's entry points for a [`Backend`]. Use it once in a `cdylib`.
#[macro_export]
macro_rules! backend {
    ($backend:ty) => {
        const _: () = {
            use $crate::gpu_infer_sys::triton::{
                TRITONBACKEND_Model, TRITONBACKEND_ModelInstance, TRITONBACKEND_Request,
            };
            $crate::backend!(@export TRITONBACKEND_ModelInitialize = load(model: *mut TRITONBACKEND_Model));
            $crate::backend!(@export TRITONBACKEND_ModelFinalize = unload(model: *mut TRITONBACKEND_Model));
            $crate::backend!(@export TRITONBACKEND_ModelInstanceInitialize = start<$backend>(
                instance: *mut TRITONBACKEND_ModelInstance
            ));
            $crate::backend!(@export TRITONBACKEND_ModelInstanceFinalize = stop<$backend>(
                instance: *mut TRITONBACKEND_ModelInstance
            ));
            $crate::backend!(@export TRITONBACKEND_ModelInstanceExecute = execute<$backend>(
                instance: *mut TRITONBACKEND_ModelInstance, requests: *mut *mut TRITONBACKEND_Request, count: u32
            ));
        };
    };
    (@export $name:ident = $body:ident $(<$backend:ty>)? ($($parameter:ident: $ty:ty),*)) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $ty),*) -> *mut $crate::gpu_infer_sys::triton::TRITONSERVER_Error {
            // SAFETY: only Triton calls this, with what its manual says.
            unsafe { $crate::entry_points::$body$(::<$backend>)?($($parameter),*) }
        }
        const _: $crate::gpu_infer_sys::triton::plugin::$name = $name;
    };
}

/// Each has the conditions of the entry point that calls it.
#[allow(clippy::missing_safety_doc, missing_docs)]
pub mod entry_points {
    use crate::host::{self, caught, log_failure, now, written};
    use crate::{Backend, Instance, Model, Request};
    use gpu_infer_sys::triton::*;
    use smallvec::SmallVec;
    use std::ptr::null_mut;
    use std::slice;
    use std::sync::Arc;

    type Status = *mut TRITONSERVER_Error;

    pub unsafe fn load(raw: *mut TRITONBACKEND_Model) -> Status {
        // SAFETY: the model is live until `unload`.
        unsafe {
            plugin::guard(|triton| {
                host::start(triton);
                triton.TRITONBACKEND_ModelSetState(
                    raw,
                    Box::into_raw(Box::new(Model::new(raw)?)).cast(),
                )
            })
        }
    }

    pub unsafe fn unload(raw: *mut TRITONBACKEND_Model) -> Status {
        // SAFETY: the state is the box from `load`, or null if that failed.
        unsafe {
            plugin::guard(|triton| {
                let state = written(null_mut(), |out| triton.TRITONBACKEND_ModelState(raw, out))?;
                if !state.is_null() {
                    Box::from_raw(state.cast::<Model>()).unload();
                }
                Ok(())
            })
        }
    }

    pub unsafe fn start<B: Backend>(raw: *mut TRITONBACKEND_ModelInstance) -> Status {
        // SAFETY: the instance is live until `stop`, and its model has been loaded.
        unsafe {
            plugin::guard(|triton| {
                let model =
                    written(null_mut(), |out| triton.TRITONBACKEND_ModelInstanceModel(raw, out))?;
                let model = written(null_mut(), |out| triton.TRITONBACKEND_ModelState(model, out))?;
                let instance = Arc::new(Instance::new(raw, (*model.cast::<Model>()).clone())?);
                let state = Box::new((B::new(&instance)?, instance));
                triton.TRITONBACKEND_ModelInstanceSetState(raw, Box::into_raw(state).cast())
            })
        }
    }

    pub unsafe fn stop<B: Backend>(raw: *mut TRITONBACKEND_ModelInstance) -> Status {
        // SAFETY: the state is the box from `start`, or null if that failed.
        unsafe {
            plugin::guard(|triton| {
                let state =
                    written(null_mut(), |out| triton.TRITONBACKEND_ModelInstanceState(raw, out))?;
                if state.is_null() {
                    return Ok(());
                }
                let (backend, instance) = *Box::from_raw(state.cast::<(B, Arc<Instance>)>());
                let dropped = caught(|| {
                    drop(backend);
                    Ok(())
                });
                instance.lease.end();
                dropped
            })
        }
    }

    /// An error would make Triton answer and release every request, so there is none once they are ours.
    pub unsafe fn execute<B: Backend>(
        raw: *mut TRITONBACKEND_ModelInstance,
        requests: *mut *mut TRITONBACKEND_Request,
        count: u32,
    ) -> Status {
        // SAFETY: the state is the box from `start`, which no other batch uses meanwhile, and Triton
        // hands over that many requests.
        unsafe {
            plugin::guard(|triton| {
                let state =
                    written(null_mut(), |out| triton.TRITONBACKEND_ModelInstanceState(raw, out))?;
                let (backend, instance) = &mut *state.cast::<(B, Arc<Instance>)>();
                let requests =
                    if count == 0 { &[] } else { slice::from_raw_parts(requests, count as usize) };
                let start = now();
                let batch =
                    requests.iter().map(|&request| Request::new(request, instance.clone(), start));
                run(backend, instance, batch.collect(), start);
                Ok(())
            })
        }
    }

    fn run(backend: &mut impl Backend, instance: &Instance, mut batch: Vec<Request>, start: u64) {
        let fates: SmallVec<[_; 8]> = batch.iter().map(|request| request.fate.clone()).collect();
        match caught(|| backend.execute(&mut batch)) {
            Err(error) if !batch.is_empty() => {
                batch.into_iter().for_each(|request| request.fail(error.clone()))
            }
            outcome => {
                drop(batch);
                log_failure(outcome);
            }
        }
        instance.report_batch(fates.iter().map(|fate| fate.rows_served()).sum(), start);
        instance.model().watch(fates.into_iter().filter(|fate| !fate.is_settled()));
    }
}
