//! The vendors' own libraries, which answer this much without a GPU.

use crate::support::{
    CountingAllocator, allocations, isolated, library, pinned_version, set_variable, text,
};
use gpu_infer_portable::{Api, Runtime, raw};
use std::ptr;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn assert_answers(runtime: Runtime, key: &str, version: &str, missing: &[&str]) {
    set_variable(&format!("GPU_INFER_SYS_{key}_LIB"), library(key));
    // SAFETY: it is the vendor's library, and each pointer is live or null to provoke an error.
    unsafe {
        let gpu = Api::load_runtime(runtime).unwrap();
        assert_eq!((gpu.runtime(), gpu.path()), (runtime, &*library(key)));
        assert_eq!(
            (&*gpu.version().to_string(), &*gpu.missing().collect::<Vec<_>>()),
            (version, missing)
        );

        let before = allocations();
        gpu.cudaRuntimeGetVersion(&mut 0).unwrap();
        let error = gpu.cudaRuntimeGetVersion(ptr::null_mut()).unwrap_err();
        assert_eq!(error.code(), raw::cudaError_t::cudaErrorInvalidValue);
        assert_eq!(allocations(), before, "a call allocated");

        let name = text(gpu.cudaGetErrorName(raw::cudaError_t::cudaErrorMemoryAllocation).unwrap());
        assert_eq!(name, "cudaErrorMemoryAllocation");
        assert_eq!(text(gpu.cudaGetErrorString(error.code()).unwrap()), "invalid argument");
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn both_cuda_runtimes_answer() {
    isolated(60, || {
        assert_answers(Runtime::Cuda12, "CUDA_12", "12.9.0", &[]);
        assert_answers(Runtime::Cuda13, "CUDA_13", &pinned_version("CUDA_13"), &[]);
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn the_hip_library_answers() {
    isolated(60, || assert_answers(Runtime::Hip6, "HIP_6", "6.3.42134", &["cudaStreamGetId"]));
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for the driver"]
fn the_driver_librarys_functions_are_reached_and_need_no_device_to_answer() {
    isolated(60, || {
        set_variable("GPU_INFER_SYS_CUDA_DRIVER_LIB", library("CUDA_DRIVER"));
        set_variable("GPU_INFER_SYS_CUDA_13_LIB", library("CUDA_13"));
        set_variable("CUDA_VISIBLE_DEVICES", "-1");
        let mut name = ptr::null();
        // SAFETY: they are the vendor's libraries, and each pointer is live.
        unsafe {
            let gpu = Api::load_runtime(Runtime::Cuda13).unwrap();
            gpu.cuGetErrorName(raw::CUresult::CUDA_ERROR_NO_DEVICE, &mut name).unwrap();
            let error = gpu.cuDeviceGetCount(&mut 0).unwrap_err();
            assert_eq!(
                error.to_string(),
                format!("cuDeviceGetCount failed on cuda-13: {}", text(name))
            );
            let error = gpu.cuMemAddressReserve(&mut 0, 1 << 21, 0, 0, 0).unwrap_err();
            assert_eq!(error.code(), raw::cudaError::cudaErrorNoDevice);
            assert_eq!(gpu.cudaGetLastError().unwrap_err().code(), error.code());
        }
    });
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn every_function_is_served_with_debians_hip_7() {
    crate::support::isolated_with(crate::support::pretend::with_hip_7, 120, || {
        // SAFETY: it is the vendor's library.
        let gpu = unsafe { Api::load_runtime(Runtime::Hip7) }.unwrap();
        assert_eq!(gpu.missing().collect::<Vec<_>>(), [""; 0]);
    });
}
