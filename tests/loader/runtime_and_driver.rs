//! A CUDA runtime opens the driver by its bare name, and must get the one that the search finds.

#![cfg(all(feature = "cuda-12", feature = "cuda-13", feature = "load"))]

use crate::support::{Scratch, assert_mentions, isolated, library, set_variable};
use gpu_infer_sys::LoadErrorKind;
use gpu_infer_sys::cuda::{raw::cudaError, v12, v13};

/// The real driver, where the system's loader does not look.
fn installation() -> Scratch {
    let root = Scratch::new();
    root.link("lib/libcuda.so.1", library("CUDA_DRIVER"));
    root.link("lib/libcudart.so.13", library("CUDA_13"));
    set_variable("CUDA_PATH", root.root());
    set_variable("CUDA_VISIBLE_DEVICES", "-1");
    root
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for the driver"]
fn a_runtime_that_is_searched_for_finds_the_driver_library() {
    isolated(60, || {
        let _root = installation();
        // SAFETY: they are the vendor's libraries, and the pointer is live.
        let error = unsafe { v13::Api::load().unwrap().cudaGetDeviceCount(&mut 0) }.unwrap_err();
        assert_eq!(error.status(), Some(cudaError::cudaErrorNoDevice));
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for the driver"]
fn a_runtime_that_is_opened_finds_the_driver_library() {
    isolated(60, || {
        let _root = installation();
        // SAFETY: as above.
        let error =
            unsafe { v12::Api::open(library("CUDA_12")).unwrap().cudaGetDeviceCount(&mut 0) };
        assert_eq!(error.unwrap_err().status(), Some(cudaError::cudaErrorNoDevice));
    });
}

#[test]
fn a_wrong_override_of_the_driver_fails_the_runtimes_load() {
    isolated(60, || {
        let root = Scratch::new();
        root.mock(
            "libcudart.so.13",
            "cudart.c",
            &["-DVERSION=13000", "-Wl,-soname,libcudart.so.13"],
        );
        set_variable("GPU_INFER_SYS_CUDA_13_LIB", root.root());
        set_variable("GPU_INFER_SYS_CUDA_DRIVER_LIB", "/absent");
        // SAFETY: it is a mock.
        let error = unsafe { v13::Api::load() }.unwrap_err();
        assert_eq!(error.kind(), LoadErrorKind::BadOverride);
        assert_mentions(error, &["GPU_INFER_SYS_CUDA_DRIVER_LIB overrides"]);
    });
}
