//! The driver's contexts. HIP has one for each device, so the current context is the current device.
//! In all versions its own calls neither unbind a context nor restore one on a pop.

use super::Hip;
use super::devices::{check_device, current_device, device_count, on_device};
use crate::arguments::{give, needed, offer, written};
use crate::failure::{Failure, Outcome};
use crate::generated::{Contexts, Devices};
use crate::raw::cudaError as Status;
use crate::{CUcontext, CUdevice, refusals};
use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_uint};
use std::ptr::null_mut;

thread_local! {
    pub static HAS_NO_CONTEXT: Cell<bool> = const { Cell::new(false) };
    /// What was current before each push.
    static BELOW: RefCell<Vec<Option<c_int>>> = const { RefCell::new(Vec::new()) };
}

fn bound_device(hip: &Hip) -> Outcome<Option<c_int>> {
    (!HAS_NO_CONTEXT.get()).then(|| current_device(hip)).transpose()
}

fn bind(hip: &Hip, device: Option<c_int>) -> Outcome {
    HAS_NO_CONTEXT.set(true);
    // SAFETY: the runtime checks the ordinal.
    device.map_or(Ok(()), |device| unsafe { hip.cudaSetDevice(device) })
}

fn pop(hip: &Hip) -> Outcome {
    bind(hip, BELOW.try_with(|below| below.borrow_mut().pop()).ok().flatten().flatten())
}

fn device_of(hip: &Hip, context: CUcontext) -> Outcome<c_int> {
    // SAFETY: the result is a handle.
    let context_of = |device| unsafe { written(|out| hip.cuDevicePrimaryCtxRetain(out, device)) };
    let found = (0..device_count(hip)?).find(|&device| context_of(device) == Ok(context));
    found.ok_or(Failure::Adapter(Status::cudaErrorDeviceUninitialized))
}

impl Contexts for Hip {
    unsafe fn cuInit(&self, flags: c_uint) -> Outcome {
        self.natives.hipInit(flags)?;
        device_count(self).map(drop)
    }

    unsafe fn cuDeviceGetCount(&self, out: *mut c_int) -> Outcome {
        give(out, device_count(self)?)
    }

    unsafe fn cuDeviceGet(&self, out: *mut CUdevice, ordinal: c_int) -> Outcome {
        check_device(self, ordinal)?;
        give(out, ordinal)
    }

    unsafe fn cuDevicePrimaryCtxRetain(&self, out: *mut CUcontext, device: CUdevice) -> Outcome {
        self.natives.hipDevicePrimaryCtxRetain(out.cast(), device)
    }

    /// The runtime holds every primary context for good.
    unsafe fn cuDevicePrimaryCtxRelease(&self, device: CUdevice) -> Outcome {
        check_device(self, device)
    }

    /// A context needs no starting here, so each is active.
    unsafe fn cuDevicePrimaryCtxGetState(
        &self,
        device: CUdevice,
        flags: *mut c_uint,
        is_active: *mut c_int,
    ) -> Outcome {
        on_device(self, device, || self.twins.cudaGetDeviceFlags(flags))?;
        give(is_active, 1)
    }

    unsafe fn cuCtxGetCurrent(&self, out: *mut CUcontext) -> Outcome {
        match bound_device(self)? {
            Some(device) => self.cuDevicePrimaryCtxRetain(out, device),
            None => give(out, null_mut()),
        }
    }

    /// Null pops the current one.
    unsafe fn cuCtxSetCurrent(&self, context: CUcontext) -> Outcome {
        if context.is_null() { pop(self) } else { bind(self, Some(device_of(self, context)?)) }
    }

    unsafe fn cuCtxPushCurrent(&self, context: CUcontext) -> Outcome {
        needed(context)?;
        let device = device_of(self, context)?;
        let previous = bound_device(self)?;
        BELOW
            .try_with(|below| below.borrow_mut().push(previous))
            .map_err(|_| refusals::ENDING_THREAD)?;
        bind(self, Some(device))
    }

    unsafe fn cuCtxPopCurrent(&self, out: *mut CUcontext) -> Outcome {
        let device =
            bound_device(self)?.ok_or(Failure::Adapter(Status::cudaErrorDeviceUninitialized))?;
        offer(out, written(|context| self.cuDevicePrimaryCtxRetain(context, device))?);
        pop(self)
    }

    unsafe fn cuCtxGetDevice(&self, out: *mut CUdevice) -> Outcome {
        give(out, current_device(self)?)
    }

    unsafe fn cuCtxSynchronize(&self) -> Outcome {
        self.cudaDeviceSynchronize()
    }

    unsafe fn cuMemGetInfo(&self, free: *mut usize, total: *mut usize) -> Outcome {
        self.twins.cudaMemGetInfo(free, total)
    }
}
