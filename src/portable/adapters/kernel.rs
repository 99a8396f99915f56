//! Loading an image and launching from it. For HIP a library is a module, and a kernel a function.

use super::fill;
use crate::portable::*;
use std::ffi::{c_char, c_uint, c_void};
use std::ptr;

pub unsafe fn cudaLibraryLoadData(
    call: Call,
    library: *mut cudaLibrary_t,
    image: *const c_void,
    _: *mut raw::cudaJitOption,
    _: *mut *mut c_void,
    jit_options: c_uint,
    _: *mut raw::cudaLibraryOption,
    _: *mut *mut c_void,
    library_options: c_uint,
) -> Result<(), Error> {
    refuse_options(call, [jit_options, library_options])?;
    // SAFETY: passed on to the caller.
    unsafe { native!(call.hip.hipModuleLoadData(library.cast(), image)) }
}

pub unsafe fn cudaLibraryLoadFromFile(
    call: Call,
    library: *mut cudaLibrary_t,
    file: *const c_char,
    _: *mut raw::cudaJitOption,
    _: *mut *mut c_void,
    jit_options: c_uint,
    _: *mut raw::cudaLibraryOption,
    _: *mut *mut c_void,
    library_options: c_uint,
) -> Result<(), Error> {
    refuse_options(call, [jit_options, library_options])?;
    // SAFETY: passed on to the caller.
    unsafe { native!(call.hip.hipModuleLoad(library.cast(), file)) }
}

/// HIP would ignore them, and the caller might then read a log that was never written.
fn refuse_options(call: Call, counts: [c_uint; 2]) -> Result<(), Error> {
    if counts == [0, 0] { Ok(()) } else { Err(call.unsupported()) }
}

pub unsafe fn cudaLaunchKernel(
    call: Call,
    kernel: *const c_void,
    grid: dim3,
    block: dim3,
    arguments: *mut *mut c_void,
    shared: usize,
    stream: cudaStream_t,
) -> Result<(), Error> {
    let (kernel, shared) =
        (kernel.cast_mut().cast(), shared.try_into().map_err(|_| call.unsupported())?);
    // SAFETY: passed on to the caller.
    unsafe {
        native!(call.hip.hipModuleLaunchKernel(
            kernel,
            grid.x,
            grid.y,
            grid.z,
            block.x,
            block.y,
            block.z,
            shared,
            stream.cast(),
            arguments,
            ptr::null_mut()
        ))
    }
}

pub unsafe fn cudaLaunchCooperativeKernel(
    call: Call,
    kernel: *const c_void,
    grid: dim3,
    block: dim3,
    arguments: *mut *mut c_void,
    shared: usize,
    stream: cudaStream_t,
) -> Result<(), Error> {
    let (kernel, shared) =
        (kernel.cast_mut().cast(), shared.try_into().map_err(|_| call.unsupported())?);
    // SAFETY: passed on to the caller.
    unsafe {
        native!(call.hip.hipModuleLaunchCooperativeKernel(
            kernel,
            grid.x,
            grid.y,
            grid.z,
            block.x,
            block.y,
            block.z,
            shared,
            stream.cast(),
            arguments
        ))
    }
}

pub unsafe fn cudaFuncGetAttributes(
    call: Call,
    out: *mut cudaFuncAttributes,
    kernel: *const c_void,
) -> Result<(), Error> {
    use hip::raw::hipFunction_attribute as Attribute;
    if !call.is_hip() {
        // SAFETY: `out` is the caller's, and the runtime gets a struct of its own.
        return unsafe {
            let ask = |to| native!(call.cuda_12.cudaFuncGetAttributes(to, kernel));
            fill(out, ask, |native: &cuda_12::cudaFuncAttributes| Ok(native.common_fields()))
        };
    }
    let get = |attribute: Attribute| {
        let mut value = 0;
        // SAFETY: the kernel is the caller's, and the pointer is to a live integer.
        unsafe {
            native!(call.hip.hipFuncGetAttribute(&mut value, attribute, kernel.cast_mut().cast()))
        }
        .map(|()| value)
    };
    if out.is_null() {
        return Err(call.unsupported());
    }
    let attributes = cudaFuncAttributes {
        sharedSizeBytes: get(Attribute::HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)? as usize,
        constSizeBytes: get(Attribute::HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES)? as usize,
        localSizeBytes: get(Attribute::HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)? as usize,
        maxThreadsPerBlock: get(Attribute::HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        numRegs: get(Attribute::HIP_FUNC_ATTRIBUTE_NUM_REGS)?,
        ptxVersion: get(Attribute::HIP_FUNC_ATTRIBUTE_PTX_VERSION)?,
        binaryVersion: get(Attribute::HIP_FUNC_ATTRIBUTE_BINARY_VERSION)?,
        cacheModeCA: get(Attribute::HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA)?,
        maxDynamicSharedSizeBytes: get(
            Attribute::HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        )?,
        preferredShmemCarveout: get(
            Attribute::HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
        )?,
        ..Default::default()
    };
    // SAFETY: passed on to the caller.
    unsafe { out.write(attributes) };
    Ok(())
}
