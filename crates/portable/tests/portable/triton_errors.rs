//! A GPU's errors as Triton's.

use crate::support::{Fake, Scratch, assert_mentions, isolated, set_variable};
use gpu_infer_portable as portable;
use gpu_infer_sys::cuda::v13;
use gpu_infer_sys::triton::{Error, ErrorCode};
use std::ptr;

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_gpus_errors_get_a_fitting_code() {
    isolated(60, || {
        let tree = Scratch::new();
        let (variable, file) = Fake::new("CUDA_13").build(&tree);
        set_variable(variable, file);
        // SAFETY: it is a fake, which lacks the profiler and fails the other calls.
        let errors: [Error; 5] = unsafe {
            let (cuda, gpu) = (v13::Api::load().unwrap(), portable::Api::load().unwrap());
            [
                cuda.cudaMalloc(&mut ptr::null_mut(), usize::MAX).unwrap_err().into(),
                gpu.cudaMalloc(&mut ptr::null_mut(), usize::MAX).unwrap_err().into(),
                cuda.cudaProfilerStart().unwrap_err().into(),
                gpu.cudaProfilerStart().unwrap_err().into(),
                gpu.cudaDeviceDisablePeerAccess(0).unwrap_err().into(),
            ]
        };
        use ErrorCode::*;
        assert_mentions(&errors[0], &["cudaMalloc failed"]);
        assert_eq!(
            errors.map(|error| error.code()),
            [Unavailable, Unavailable, Unsupported, Unsupported, Internal].map(Into::into)
        );
    });
}
