//! The examples that are written on `portable`.

use crate::support::*;
use std::process::Command;

fn example(name: &str) -> Command {
    let mut example = clean("timeout");
    example.arg("120").arg(examples().join(name));
    example.env("CUDA_VISIBLE_DEVICES", "-1").env("HIP_VISIBLE_DEVICES", "-1");
    example
}

fn on_fake(name: &str, key: &str, tree: &Scratch) -> Command {
    let (mut example, (variable, file)) = (example(name), Fake::new(key).build(tree));
    example.env(variable, file).env("GPU_INFER_SYS_RUNTIME", key);
    example
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn the_small_examples_run_on_each_fake() {
    for key in RUNTIME_KEYS {
        let (tree, runtime) = (Scratch::new(), catalogue::feature_name(key));
        let output = |name| run(&mut on_fake(name, key, &tree)).success();
        assert_mentions(output("safe_layer"), &[&runtime, "4096 bytes came back"]);
        assert_mentions(
            output("locate_pointer"),
            &[
                "cudaMalloc: Triton memory type GPU, id 0",
                "cudaMallocHost: Triton memory type CPU_PINNED",
            ],
        );
        assert_mentions(
            output("which_runtime"),
            &[&format!("Takes {runtime}"), "GPU_INFER_SYS_RUNTIME names it"],
        );
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn with_no_gpu_the_pointer_example_reports_host_memory() {
    let report =
        run(example("locate_pointer").env("CUDA_PATH", sdk("cuda-13/nvidia/cu13"))).success();
    assert_mentions(
        report,
        &["on cuda-13: cudaError", "memory type CPU, id 0; cuTENSORMg device -1"],
    );
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn vector_add_runs_on_each_fake_with_the_real_nvrtc_of_its_major() {
    let compilers = [sdk("nvrtc-13/nvidia/cu13"), sdk("nvrtc-12/nvidia/cuda_nvrtc")];
    let compilers = std::env::join_paths(compilers).unwrap();
    for (key, compiler) in RUNTIME_KEYS.into_iter().zip(["Compiler 12.", "Compiler 13."]) {
        let output = run(on_fake("vector_add", key, &Scratch::new()).env("CUDA_PATH", &compilers));
        assert_mentions(output.success(), &[compiler, "All 1000 sums are right"]);
    }
    assert_mentions(run(&mut example("vector_add")).success(), &["cannot load a GPU runtime"]);
}

fn assert_all_run(wrapper: Vec<String>) {
    for (name, verdict) in [
        ("safe_layer", "4096 bytes came back"),
        ("locate_pointer", "cudaMalloc: Triton memory type GPU, id 0"),
        ("vector_add", "All 1000 sums are right"),
    ] {
        let mut example = clean("timeout");
        example.arg("120").args(&wrapper).arg(examples().join(name));
        assert_mentions(run(&mut example).success(), &[verdict]);
    }
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn all_run_on_the_hip_library() {
    assert_all_run(pretend::with_hip_6());
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn all_run_with_debians_hip_7() {
    assert_all_run(pretend::with_hip_7());
}
