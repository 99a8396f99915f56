//! Kernels. A kernel's handle is a function of one device's module. In all versions that faults on
//! another device, so each use looks up the same kernel's function there.

use super::devices::{current_device, on_device};
use super::libraries::module_on;
use super::{Hip, Key, handle, key, locked};
use crate::arguments::{give, needed, written};
use crate::failure::{Failure, INVALID, Outcome};
use crate::generated::{Kernels, Properties, pairs};
use crate::raw::{cudaDeviceAttr as Attribute, cudaError as Status};
use crate::{cudaFuncAttributes, cudaFuncCache, cudaKernel_t, cudaLibrary_t, raw, refusals};
use gpu_infer_sys::hip::v7 as native;
use native::raw::hipFunction_attribute as FunctionAttribute;
use std::ffi::{CStr, CString, c_char, c_int, c_uint};

/// What a function is of. The functions of one kernel each have one of these.
#[derive(Clone)]
pub struct Kernel {
    pub library: Key,
    name: CString,
    pub target: Target,
    /// A reset has put another function in its place.
    pub is_retired: bool,
    /// The attributes that the program has set, which HIP 6 does not take.
    asked_shared: Option<c_int>,
    carveout: c_int,
}

/// A kernel on one device, with the limits of a launch.
#[derive(Clone, Copy)]
pub struct Target {
    pub function: Key,
    pub device: c_int,
    pub most_threads: u32,
    pub most_shared: u32,
}

fn find(hip: &Hip, library: Key, name: &CStr, device: c_int) -> Outcome<Target> {
    let module = handle(module_on(hip, library, device)?);
    // SAFETY: the module is loaded, and the name is a C string.
    let ask =
        || unsafe { written(|out| hip.natives.hipModuleGetFunction(out, module, name.as_ptr())) };
    let function = key(on_device(hip, device, ask)?);
    if let Some(known) = locked(&hip.images).kernels.get(&function) {
        return Ok(known.target);
    }
    // SAFETY: the function is of that device.
    let target = on_device(hip, device, || unsafe { measure(hip, function, device) })?;
    let kernel = Kernel {
        library,
        name: name.to_owned(),
        target,
        is_retired: false,
        asked_shared: None,
        carveout: -1,
    };
    locked(&hip.images).add_kernel(function, kernel);
    Ok(target)
}

unsafe fn measure(hip: &Hip, function: Key, device: c_int) -> Outcome<Target> {
    let most_threads =
        attribute(hip, function, FunctionAttribute::HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?
            as u32;
    Ok(Target { function, device, most_threads, most_shared: shared_room(hip, function)? })
}

/// What the kernel's static shared memory leaves of the current device's.
unsafe fn shared_room(hip: &Hip, function: Key) -> Outcome<u32> {
    let fixed = attribute(hip, function, FunctionAttribute::HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)?;
    let device = current_device(hip)?;
    let all = written(|out| {
        hip.cudaDeviceGetAttribute(out, Attribute::cudaDevAttrMaxSharedMemoryPerBlockOptin, device)
    })?;
    Ok((all - fixed).max(0) as u32)
}

unsafe fn attribute(hip: &Hip, function: Key, which: FunctionAttribute) -> Outcome<c_int> {
    written(|out| hip.natives.hipFuncGetAttribute(out, which, handle(function)))
}

/// The kernel on a device. A handle that is none of ours may be a function or a host stub of other
/// code's, and HIP judges it.
pub unsafe fn target_on(hip: &Hip, kernel: cudaKernel_t, device: c_int) -> Outcome<Target> {
    if kernel.is_null() {
        return Err(Failure::Adapter(Status::cudaErrorInvalidDeviceFunction));
    }
    let images = locked(&hip.images);
    let known = match images.kernels.get(&key(kernel)) {
        Some(known) if known.target.device == device && !known.is_retired => {
            return Ok(known.target);
        }
        known => known.cloned(),
    };
    drop(images);
    match known {
        Some(known) => find(hip, known.library, &known.name, device),
        None => Ok(Target {
            function: key(kernel),
            device,
            most_threads: u32::MAX,
            most_shared: u32::MAX,
        }),
    }
}

impl Kernels for Hip {
    unsafe fn cudaLibraryGetKernel(
        &self,
        out: *mut cudaKernel_t,
        library: cudaLibrary_t,
        name: *const c_char,
    ) -> Outcome {
        needed(name)?;
        let library = key(library);
        let current = current_device(self)?;
        let home = locked(&self.images).home_device(library);
        let Some(home) = home else {
            return self.natives.hipModuleGetFunction(out.cast(), handle(library), name);
        };
        let device = if module_on(self, library, current).is_ok() { current } else { home };
        give(out, handle(find(self, library, CStr::from_ptr(name), device)?.function))
    }

    unsafe fn cudaFuncGetAttributes(
        &self,
        out: *mut cudaFuncAttributes,
        kernel: cudaKernel_t,
    ) -> Outcome {
        let target = target_on(self, kernel, current_device(self)?)?;
        let images = locked(&self.images);
        let known = images.kernels.get(&target.function).cloned();
        // All versions answer with the device's capacity. HIP 6's images mix constants with globals.
        let constants = known.as_ref().and_then(|known| images.constant_bytes(known.library));
        drop(images);
        let asked_shared = known.as_ref().and_then(|known| known.asked_shared);
        let get = |which| attribute(self, target.function, which);
        let attributes = cudaFuncAttributes {
            sharedSizeBytes: get(FunctionAttribute::HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)? as usize,
            constSizeBytes: constants.unwrap_or(0) as usize,
            localSizeBytes: get(FunctionAttribute::HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)? as usize,
            maxThreadsPerBlock: get(FunctionAttribute::HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
            numRegs: get(FunctionAttribute::HIP_FUNC_ATTRIBUTE_NUM_REGS)?,
            ptxVersion: get(FunctionAttribute::HIP_FUNC_ATTRIBUTE_PTX_VERSION)?,
            binaryVersion: get(FunctionAttribute::HIP_FUNC_ATTRIBUTE_BINARY_VERSION)?,
            maxDynamicSharedSizeBytes: asked_shared
                .map_or_else(|| shared_room(self, target.function).map(|room| room as c_int), Ok)?,
            preferredShmemCarveout: known.map_or(-1, |known| known.carveout),
            ..Default::default()
        };
        give(out, attributes)
    }

    /// Before 6.4 HIP's takes no function of a module. A kernel there may use all shared memory without
    /// asking, so it is enough to check the request and to remember it.
    unsafe fn cudaFuncSetAttribute(
        &self,
        kernel: cudaKernel_t,
        which: raw::cudaFuncAttribute,
        value: c_int,
    ) -> Outcome {
        let target = target_on(self, kernel, current_device(self)?)?;
        let range = match which {
            raw::cudaFuncAttribute::cudaFuncAttributeMaxDynamicSharedMemorySize => {
                0..=shared_room(self, target.function)? as c_int
            }
            raw::cudaFuncAttribute::cudaFuncAttributePreferredSharedMemoryCarveout => -1..=100,
            _ => return Err(refusals::KERNEL_ATTRIBUTE),
        };
        if !range.contains(&value) {
            return Err(INVALID);
        }
        if let Some(known) = locked(&self.images).kernels.get_mut(&target.function) {
            match which {
                raw::cudaFuncAttribute::cudaFuncAttributePreferredSharedMemoryCarveout => {
                    known.carveout = value
                }
                _ => known.asked_shared = Some(value),
            }
        }
        Ok(())
    }

    /// It is only a preference, and AMD's shared memory is no part of a cache.
    unsafe fn cudaFuncSetCacheConfig(
        &self,
        kernel: cudaKernel_t,
        config: raw::cudaFuncCache,
    ) -> Outcome {
        cudaFuncCache::try_from(config).map_err(|_| INVALID)?;
        target_on(self, kernel, current_device(self)?).map(drop)
    }

    unsafe fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &self,
        blocks: *mut c_int,
        kernel: cudaKernel_t,
        threads: c_int,
        shared: usize,
    ) -> Outcome {
        self.cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            blocks, kernel, threads, shared, 0,
        )
    }

    unsafe fn cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &self,
        blocks: *mut c_int,
        kernel: cudaKernel_t,
        threads: c_int,
        shared: usize,
        flags: c_uint,
    ) -> Outcome {
        let flags = self.twins.flags(pairs::occupancy_flags, flags)?;
        let target = target_on(self, kernel, current_device(self)?)?;
        // All versions overlook the launch bounds.
        if i64::from(threads) > target.most_threads.into() || shared > target.most_shared as usize {
            return give(blocks, 0);
        }
        let function = handle(target.function);
        self.natives.hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            blocks, function, threads, shared, flags,
        )
    }
}
