//! A statically linked program can load nothing, and is told so.

#![cfg(target_arch = "x86_64")]

use crate::support::{Consumer, PROJECT, clean, run, sdk, work_folder};

const TARGET: &str = "x86_64-unknown-linux-gnu";
const MAIN: &str = r#"fn main() { unsafe {
    use gpu_infer_sys::{cuda::v13, hip::v6};
    let errors = [v13::Api::load().err(), v6::Api::load().err(), gpu_infer_portable::Api::load().err()];
    for error in errors.map(Option::unwrap) {
        let text = error.to_string();
        print!("{:?} {} ", error.kind(), text.contains("linked statically") && !text.contains("Install"));
    }
} }"#;

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn beside_cuda_and_the_hip_library_the_error_names_the_cause() {
    let consumer = Consumer::new("load", MAIN)
        .manifest(&format!("gpu-infer-portable.path = '{PROJECT}/crates/portable'"))
        .env("RUSTFLAGS", "-Ctarget-feature=+crt-static");
    consumer.cargo(&format!("build --target {TARGET}")).success();
    let mut program = clean(work_folder(&format!("consumers/{TARGET}/debug/consumer")));
    program.env("ROCM_PATH", sdk("hip-6")).env("CUDA_PATH", sdk("cuda-13/nvidia/cu13"));
    assert_eq!(run(&mut program).success(), "StaticProgram true ".repeat(3));
}
