//! The real BLAS, collectives and NVML, as far as they answer without a GPU.

#![cfg(all(feature = "cublas", feature = "cublas-lt", feature = "nccl", feature = "nvml"))]
#![cfg(all(feature = "hipblas", feature = "hipblas-lt", feature = "rccl"))]
#![cfg(all(feature = "cuda-12", feature = "cutensor-mp", feature = "hip-7"))]
// Each call's arguments are as the manual asks, and each file is the vendor's.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::support::{
    Consumer, Scratch, assert_mentions, isolated, isolated_with, library, pinned_version, pretend,
    sdk, set_variable,
};
use gpu_infer_sys::cuda::{cudaDataType, v12};
use gpu_infer_sys::{
    LoadErrorKind, Version, cublas, cublas_lt, hip, hipblas, hipblas_lt, nccl, nvml, rccl,
};
use std::ffi::CStr;
use std::ptr::null_mut;

#[test]
#[ignore = "needs the pinned SDKs"]
fn cublas_and_lt_have_their_functions_and_share_their_types() {
    isolated(120, || unsafe {
        let blas = cublas::Api::open(library("CUBLAS")).unwrap();
        let lt = cublas_lt::Api::open(library("CUBLAS_LT")).unwrap();
        assert_eq!(
            [blas.version(), lt.version()].map(|version| version.to_string()),
            ["CUBLAS"; 2].map(pinned_version)
        );
        assert_eq!(blas.missing().len(), 0);
        assert_eq!(lt.missing().collect::<Vec<_>>(), ["cublasLtDisableCpuInstructionsSetMask"]);

        let (mut product, compute) = (null_mut(), cublas::cublasComputeType_t::CUBLAS_COMPUTE_32F);
        lt.cublasLtMatmulDescCreate(&mut product, compute.into(), cudaDataType::CUDA_R_32F.into())
            .unwrap();
        lt.cublasLtMatmulDescDestroy(product).unwrap();
        let status = blas.cublasSetStream(null_mut(), null_mut()).unwrap_err().status().unwrap();
        assert_eq!(
            CStr::from_ptr(lt.cublasLtGetStatusName(status).unwrap()),
            c"CUBLAS_STATUS_NOT_INITIALIZED"
        );
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cublas_follows_the_runtime_in_the_process() {
    isolated(120, || unsafe {
        set_variable("CUDA_PATH", sdk("cutensor/nvidia/cu13"));
        set_variable("CUDA_HOME", sdk("cublas-12/nvidia/cublas"));
        v12::Api::open(library("CUDA_12")).unwrap();
        assert_eq!(cublas::Api::load().unwrap().version(), Version::new(12, 9, 3));
        assert_eq!(cublas_lt::Api::load().unwrap().version(), Version::new(12, 9, 3));
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn nccl_answers_and_does_not_pass_for_rccl() {
    isolated(120, || unsafe {
        let api = nccl::Api::open(library("NCCL")).unwrap();
        assert_eq!((api.version().to_string(), api.missing().len()), (pinned_version("NCCL"), 0));
        api.ncclGroupStart().and(api.ncclGroupEnd()).unwrap();
        assert_mentions(rccl::Api::open(library("NCCL")).unwrap_err(), &["another library"]);
        assert!(rccl::Api::from_process().is_err());
    });
    let _: gpu_infer_sys::cutensor_mp::ncclComm_t = null_mut::<nccl::ncclComm>();
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn the_libraries_link_and_rccl_does_not_link_beside_nccl() {
    let main = "fn main() { unsafe {
        use gpu_infer_sys::*;
        let (mut blas, mut collectives) = (0, 0);
        cublas::cublasGetVersion(0 as _, &mut blas).result().unwrap();
        nccl::ncclGetVersion(&mut collectives).result().unwrap();
        print!(\"{} {} {}\", blas / 10000, cublas_lt::cublasLtGetVersion() / 10000, collectives / 10000);
    } }";
    let linking = |main: &str| {
        let consumer = Consumer::new("link-cublas link-cublas-lt link-nccl link-rccl", main);
        let named = |consumer: Consumer, key| {
            consumer.env(&format!("GPU_INFER_SYS_{key}_LIB"), library(key))
        };
        let folders = ["CUBLAS", "NCCL"].map(|key| library(key).parent().unwrap().to_owned());
        let consumer = ["CUBLAS", "CUBLAS_LT", "NCCL"].into_iter().fold(consumer, named);
        consumer.env("LD_LIBRARY_PATH", std::env::join_paths(folders).unwrap()).cargo("run")
    };
    assert_eq!(linking(main).success(), "13 13 2");
    assert_mentions(linking(&main.replace("nccl::", "rccl::")).failure(), &["NCCL is linked"]);
}

#[test]
#[ignore = "needs the pinned SDKs, and a Debian mirror"]
fn debians_nvml_answers_without_a_driver() {
    isolated(60, || unsafe {
        let api = nvml::Api::open(library("NVML")).unwrap();
        assert_eq!(api.version(), Version::new(12, 550, 163));
        assert!(!api.missing().any(|name| name == "nvmlDeviceGetMemoryInfo_v2"));
        let status = api.nvmlDeviceGetCount(&mut 0).unwrap_err().status();
        assert_eq!(status, Some(nvml::raw::nvmlReturn_t::NVML_ERROR_UNINITIALIZED));
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for the stub"]
fn a_copy_of_nvmls_stub_does_not_pass_for_the_driver_library() {
    isolated(60, || unsafe {
        let tree = Scratch::new();
        let copy = tree.path("libnvidia-ml.so.1");
        std::fs::copy(sdk("nvml-stub/targets/x86_64-linux/lib/stubs/libnvidia-ml.so"), &copy)
            .unwrap();
        assert_mentions(nvml::Api::open(copy).unwrap_err(), &["stub"]);
    });
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn amds_libraries_answer_and_fit_only_their_own_hip_with_debians_hip_7() {
    isolated_with(pretend::with_hip_7, 120, || unsafe {
        for error in [
            hipblas::Api::load_for_runtime(6).unwrap_err(),
            hipblas_lt::Api::load_for_runtime(6).unwrap_err(),
            rccl::Api::load_for_runtime(6).unwrap_err(),
        ] {
            assert_eq!(error.kind(), LoadErrorKind::WrongVersion, "{error}");
        }
        hip::v7::Api::load().unwrap();
        let (blas, lt) = (hipblas::Api::load().unwrap(), hipblas_lt::Api::load().unwrap());
        let collectives = rccl::Api::load().unwrap();
        assert_eq!(
            [blas.version(), lt.version(), collectives.version()].map(|version| version.major),
            [3, 1, 2]
        );
        assert_eq!([blas.missing().len(), lt.missing().len(), collectives.missing().len()], [0; 3]);

        let (mut handle, mut version) = (null_mut(), 0);
        lt.hipblasLtCreate(&mut handle).and(lt.hipblasLtGetVersion(handle, &mut version)).unwrap();
        assert_eq!(version / 100_000, 1);
        assert!(nccl::Api::from_process().is_err());
        assert_mentions(nccl::Api::open(collectives.path()).unwrap_err(), &["another library"]);
    });
}
