//! A Triton backend for any GPU, which squares an FP32 tensor: `OUTPUT0 = INPUT0 * INPUT0`. Each
//! instance has its own device and stream, and a dynamic batch takes one launch.
//!
//! Install it as `<backends>/square/libtriton_square.so`.

mod batch;
#[path = "../../../../examples/plugins/common/mod.rs"]
mod common;
mod device;
mod kernel;
#[path = "../engine/owned.rs"]
mod owned;

use common::model;
use device::Device;
use gpu_infer_sys::triton::*;
use kernel::Images;
use std::ffi::c_void;
use std::ptr;

const _: plugin::TRITONBACKEND_ModelInitialize = TRITONBACKEND_ModelInitialize;
const _: plugin::TRITONBACKEND_ModelFinalize = TRITONBACKEND_ModelFinalize;
const _: plugin::TRITONBACKEND_ModelInstanceInitialize = TRITONBACKEND_ModelInstanceInitialize;
const _: plugin::TRITONBACKEND_ModelInstanceFinalize = TRITONBACKEND_ModelInstanceFinalize;
const _: plugin::TRITONBACKEND_ModelInstanceExecute = TRITONBACKEND_ModelInstanceExecute;

struct Model {
    images: Images,
    is_batched: bool,
}

/// With no GPU, or no compiler, the model fails to load with the cause.
#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONBACKEND_ModelInitialize(
    model: *mut TRITONBACKEND_Model,
) -> *mut TRITONSERVER_Error {
    // SAFETY: Triton passes a live model, and what has a vendor's name is that vendor's library.
    unsafe {
        plugin::guard(|triton| {
            let is_batched = model::config(triton, model)?["max_batch_size"].as_u64() > Some(0);
            let state = Box::new(Model { images: Images::compile()?, is_batched });
            triton.TRITONBACKEND_ModelSetState(model, Box::into_raw(state).cast())
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONBACKEND_ModelFinalize(
    model: *mut TRITONBACKEND_Model,
) -> *mut TRITONSERVER_Error {
    // SAFETY: the state is the box from above, or null if that function failed.
    unsafe {
        plugin::guard(|triton| {
            let mut state = ptr::null_mut();
            triton.TRITONBACKEND_ModelState(model, &mut state).map(|()| free::<Model>(state))
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONBACKEND_ModelInstanceInitialize(
    instance: *mut TRITONBACKEND_ModelInstance,
) -> *mut TRITONSERVER_Error {
    // SAFETY: Triton passes a live instance, whose model has been initialised.
    unsafe {
        plugin::guard(|triton| {
            let model = &*model::state(triton, instance)?.cast::<Model>();
            let (mut kind, mut ordinal) = (Default::default(), 0);
            triton.TRITONBACKEND_ModelInstanceKind(instance, &mut kind)?;
            triton.TRITONBACKEND_ModelInstanceDeviceId(instance, &mut ordinal)?;
            let is_assigned = kind == InstanceGroupKind::Gpu.into();
            let device = Device::new(
                &model.images,
                if is_assigned { ordinal } else { model.images.next_device() },
            )?;
            triton.TRITONBACKEND_ModelInstanceSetState(
                instance,
                Box::into_raw(Box::new(device)).cast(),
            )
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONBACKEND_ModelInstanceFinalize(
    instance: *mut TRITONBACKEND_ModelInstance,
) -> *mut TRITONSERVER_Error {
    // SAFETY: the state is the box from above, or null if that function failed.
    unsafe {
        plugin::guard(|triton| {
            let mut state = ptr::null_mut();
            triton
                .TRITONBACKEND_ModelInstanceState(instance, &mut state)
                .map(|()| free::<Device>(state))
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONBACKEND_ModelInstanceExecute(
    instance: *mut TRITONBACKEND_ModelInstance,
    requests: *mut *mut TRITONBACKEND_Request,
    count: u32,
) -> *mut TRITONSERVER_Error {
    // SAFETY: the states are those from above, and Triton gives an instance one batch at a time.
    unsafe {
        plugin::execute(requests, count, |triton, slots| {
            let model = &*model::state(triton, instance)?.cast::<Model>();
            let mut device = ptr::null_mut();
            triton.TRITONBACKEND_ModelInstanceState(instance, &mut device)?;
            batch::run(triton, instance, &mut *device.cast(), slots, model.is_batched)
        })
    }
}

/// # Safety
/// `state` must be null, or a box of that type which nothing uses any more.
unsafe fn free<T>(state: *mut c_void) {
    if !state.is_null() {
        // SAFETY: passed on to the caller.
        drop(unsafe { Box::from_raw(state.cast::<T>()) });
    }
}
