//! Runs this very binary on the fakes, with the real compilers, so that its tests have run somewhere.

use crate::support::{Fake, Scratch, assert_mentions, clean, library, run};

#[track_caller]
fn assert_passes(key: &str, parts: &[&str], count: usize) {
    let tree = Scratch::new();
    let (variable, file) = Fake::new(key).build(&tree);
    let mut suite = clean("timeout");
    suite.arg("300").arg(std::env::current_exe().unwrap()).arg("--ignored").args(parts);
    suite.env(variable, file).env("GPU_INFER_SYS_RUNTIME", key);
    let compiler = if key.starts_with("HIP") { "HIPRTC" } else { "NVRTC" };
    suite.env(format!("GPU_INFER_SYS_{compiler}_LIB"), library(compiler));
    assert_mentions(run(&mut suite).success(), &[&format!("ok. {count} passed")]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn the_suite_passes_on_the_fakes_of_cuda() {
    assert_passes("CUDA_12", &["runtime::"], 6);
    assert_passes("CUDA_13", &["runtime::"], 6);
    assert_passes("CUDA_DRIVER", &["driver::"], 1);
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for hipRTC"]
fn the_suite_passes_on_the_fakes_of_the_hip_library() {
    assert_passes("HIP_6", &["runtime::", "hip::"], 7);
    assert_passes("HIP_7", &["runtime::", "hip::"], 7);
}
