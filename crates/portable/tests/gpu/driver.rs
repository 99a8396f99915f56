//! A kernel through the CUDA driver alone.

use crate::{BYTES, compilers, times};
use gpu_infer_sys::cuda::driver::{CUdevice_attribute::*, *};
use gpu_infer_sys::nvrtc;
use std::ffi::c_void;
use std::ptr::null_mut;

#[test]
#[ignore = "needs an NVIDIA GPU and NVRTC"]
fn a_compiled_kernel_adds_on_a_gpu() {
    let (mut sum, mut count) = (times(0.0), BYTES as u32 / 4);
    // SAFETY: the libraries are NVIDIA's, every buffer has `BYTES`, and the arguments are the kernel's.
    unsafe {
        let api = Api::load().unwrap();
        ok!(api.cuInit(0));
        let device: CUdevice = get!(api.cuDeviceGet(0));
        ok!(api.cuCtxSetCurrent(get!(api.cuDevicePrimaryCtxRetain(device))));
        let [major, minor]: [i32; 2] = [
            CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
        ]
        .map(|attribute| get!(api.cuDeviceGetAttribute(attribute.into(), device)));
        let image = compilers::with_nvrtc(
            nvrtc::Api::load().unwrap(),
            compilers::ADD,
            &format!("sm_{major}{minor}"),
        )
        .unwrap();
        let module: CUmodule = get!(api.cuModuleLoadData(image.as_ptr().cast()));
        let kernel: CUfunction = get!(api.cuModuleGetFunction(module, c"add".as_ptr()));

        let mut buffers = [times(1.0), times(0.5), sum].map(|values| {
            let buffer: CUdeviceptr = get!(api.cuMemAlloc(BYTES));
            ok!(api.cuMemcpyHtoD(buffer, values.as_ptr().cast(), BYTES));
            buffer
        });
        let [a, b, out] =
            buffers.each_mut().map(|buffer| std::ptr::from_mut(buffer).cast::<c_void>());
        let mut arguments = [a, b, out, (&raw mut count).cast()];
        ok!(api.cuLaunchKernel(
            kernel,
            count / 256,
            1,
            1,
            256,
            1,
            1,
            0,
            null_mut(),
            arguments.as_mut_ptr(),
            null_mut()
        ));
        ok!(api.cuCtxSynchronize());
        ok!(api.cuMemcpyDtoH(sum.as_mut_ptr().cast(), buffers[2], BYTES));
        buffers.into_iter().for_each(|buffer| ok!(api.cuMemFree(buffer)));
        ok!(api.cuModuleUnload(module));
    }
    assert_eq!(sum, times(1.5));
}
