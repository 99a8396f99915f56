//! Runs this very binary on the fakes of CUDA and on pretend devices, so that its tests have run somewhere.

use crate::support::{Fake, Scratch, assert_mentions, clean, pretend, run, sdk};

#[track_caller]
fn assert_passes(key: &str, parts: &[&str], count: usize) {
    let tree = Scratch::new();
    let (variable, file) = Fake::new(key).build(&tree);
    let mut suite = clean("timeout");
    suite
        .arg("300")
        .arg(std::env::current_exe().unwrap())
        .arg("--ignored")
        .args(parts)
        .args(["--skip", "conformance"]);
    suite.env(variable, file).env("GPU_INFER_SYS_RUNTIME", key);
    let compilers = [sdk("nvrtc-13/nvidia/cu13"), sdk("nvrtc-12/nvidia/cuda_nvrtc")];
    suite.env("CUDA_HOME", std::env::join_paths(compilers).unwrap());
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
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn the_suite_passes_on_the_hip_library() {
    let mut suite = clean("timeout");
    suite.arg("300").args(pretend::with_hip_6()).arg(std::env::current_exe().unwrap());
    suite.args(["--ignored", "--skip", "conformance", "runtime::", "hip::"]);
    // The conformance suite has two, and a launch takes another path with one.
    suite.env("HIP_VISIBLE_DEVICES", "0");
    assert_mentions(run(&mut suite).success(), &["ok. 7 passed"]);
}
