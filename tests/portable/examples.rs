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
fn the_small_examples_and_doctor_run_on_each_fake() {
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
        assert_mentions(output("doctor"), &[&format!("portable takes {runtime}")]);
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
#[ignore = "needs the pinned SDKs, and conda for hipRTC"]
fn vector_add_runs_on_each_fake_with_nvrtc_or_the_hip_librarys_compiler() {
    let compilers =
        std::env::join_paths([sdk("nvrtc-13/nvidia/cu13"), sdk("nvrtc-12/nvidia/cuda_nvrtc")])
            .unwrap();
    let with_compilers = |mut example: Command| {
        run(example.env("CUDA_PATH", &compilers).env("GPU_INFER_SYS_HIPRTC_LIB", library("HIPRTC")))
            .success()
    };
    for (key, compiler) in
        RUNTIME_KEYS.into_iter().zip(["NVRTC 12.9", "NVRTC 13.5", "hipRTC 6.3", "hipRTC 6.3"])
    {
        let output = with_compilers(on_fake("vector_add", key, &Scratch::new()));
        assert_mentions(output, &[compiler, "All 1000 sums are right"]);
    }
    let without_gpu = with_compilers(example("vector_add"));
    assert_mentions(
        without_gpu,
        &["cannot load a GPU runtime", "NVRTC 13.5.0 compiled", "hipRTC 6.3.42134 compiled"],
    );
}
