//! Values that the bindings do not know arrive intact. `scripts/test` also runs this optimised,
//! where an invalid Rust enum would turn into a crash or a wrong branch.

#![cfg(all(feature = "cuda-13", feature = "load"))]

mod support;

use gpu_infer_sys::cuda::v13::{
    Api, cudaError_t, cudaFuncCache, cudaMemoryType, cudaPointerAttributes, cudaStream_t, raw,
};
use std::ffi::c_void;
use std::ptr;
use support::Scratch;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

fn mock() -> Api {
    // SAFETY: the mock has CUDA's signatures.
    unsafe { Api::open(Scratch::new().mock("libcudart.so.13", "cudart.c", &["-DVERSION=13990"])) }
        .unwrap()
}

#[test]
fn in_a_return_value() {
    // SAFETY: it takes no arguments.
    let error = unsafe { mock().cudaDeviceSynchronize() }.unwrap_err();
    let status = error.status().unwrap();
    assert_eq!(error.to_string(), "cudaDeviceSynchronize failed: 123456");
    assert_eq!(cudaError_t::try_from(status).unwrap_err().number, 123_456);
}

#[test]
fn in_an_out_parameter() {
    let mut config = raw::cudaFuncCache::default();
    // SAFETY: the pointer is to a live value.
    unsafe { mock().cudaDeviceGetCacheConfig(&mut config) }.unwrap();
    assert_eq!(cudaFuncCache::try_from(config).unwrap_err().number, 77);
}

#[test]
fn in_a_field() {
    let mut attributes = cudaPointerAttributes::default();
    // SAFETY: the pointer is to a live value.
    unsafe { mock().cudaPointerGetAttributes(&mut attributes, ptr::null()) }.unwrap();
    assert_eq!(cudaMemoryType::try_from(attributes.type_).unwrap_err().number, 88);
    assert!(format!("{attributes:?}").contains("type_: 88"));
}

#[test]
fn in_a_callback_argument() {
    unsafe extern "C" fn record(_: cudaStream_t, status: raw::cudaError_t, seen: *mut c_void) {
        // SAFETY: this is the string below.
        unsafe { *seen.cast::<String>() = status.to_string() };
    }
    let mut seen = String::new();
    // SAFETY: the mock calls back before it returns.
    let status = unsafe {
        mock().cudaStreamAddCallback(ptr::null_mut(), Some(record), (&raw mut seen).cast(), 0)
    };
    assert_eq!((status, seen), (Ok(()), u32::MAX.to_string()));
}
