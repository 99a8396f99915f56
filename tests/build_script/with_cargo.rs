//! Whole builds of crates that depend on this one.

use crate::support::*;

#[test]
fn with_no_sdk_a_second_build_does_nothing_until_a_variable_changes() {
    let consumer = Consumer::new("triton bindgen", "fn main() {}");
    consumer.cargo("build").success();
    assert!(!consumer.rebuilds());
    assert!(consumer.env("CONDA_PREFIX", "/absent").rebuilds());
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn an_enumerator_added_to_a_header_is_in_the_next_build() {
    let folder = Scratch::new();
    let include = folder.copy("include", &headers("TRITON")[0]);
    let main = r#"fn main() {
        use gpu_infer_sys::{MemoryType, convert, triton};
        let last = *MemoryType::ALL.last().unwrap();
        let device = convert::to_mg_device(last, 0).ok();
        let cuda = gpu_infer_sys::cudaMemoryType::try_from(last).ok();
        print!("{:?} {last:?} {} {device:?} {cuda:?}", triton::SOURCE, last as u32);
    }"#;
    let consumer = Consumer::new("triton cutensor-mg bindgen", main);
    let consumer = consumer.env("GPU_INFER_SYS_TRITON_INCLUDE", &include);
    assert_eq!(consumer.cargo("run").success(), "Headers Gpu 2 Some(0) Some(cudaMemoryTypeDevice)");
    assert!(!consumer.rebuilds());

    let (header, last) =
        (include.join("triton/core/tritonserver.h"), "  TRITONSERVER_MEMORY_GPU\n");
    edit(&header, last, "  TRITONSERVER_MEMORY_GPU,\n  TRITONSERVER_MEMORY_FAR_AWAY = 7\n");
    assert_eq!(consumer.cargo("run").success(), "Headers FarAway 7 None None");
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn the_oldest_release_of_each_major_generates_and_compiles() {
    let main = r#"fn main() {
        use gpu_infer_sys::{cuda::{v12, v13}, cutensor_mg};
        print!("{} {} {}", v12::HEADER_VERSION, v13::HEADER_VERSION, cutensor_mg::HEADER_VERSION);
    }"#;
    let consumer =
        Consumer::new(&format!("{} bindgen load", all_features()), main).with_oldest_headers();
    let outcome = consumer.cargo("run");
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    assert_eq!(outcome.success(), "12.0.0 13.0.0 2.0.0");
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn header_comments_are_rustdoc_with_no_warning_and_no_doctest() {
    let with_headers = |arguments: &[&str]| {
        let mut cargo = cargo();
        cargo.envs(pinned_includes());
        // Another target folder, since the consumers rebuild this crate with other headers.
        cargo.env("CARGO_TARGET_DIR", work_folder("documented"));
        run(cargo.current_dir(PROJECT).env("RUSTDOCFLAGS", "-Dwarnings").args(arguments)).success()
    };
    with_headers(&["doc", "--no-deps", "--features", &all_features()]);
    let doctests = with_headers(&["test", "--doc", "--features", &all_features(), "--", "--list"]);
    assert!(doctests.contains("src/lib.rs") && !doctests.contains("generated"), "{doctests}");
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_dependant_is_told_the_folders_and_the_version() {
    let script = r#"fn main() {
        for name in ["SOURCE", "VERSION", "INCLUDE", "LIB_DIR"] {
            let value = std::env::var(format!("DEP_GPU_INFER_SYS_CUDA_13_{name}")).unwrap();
            println!("cargo::warning={name} is {value}.");
        }
    }"#;
    let root = sdk("cuda-13/nvidia/cu13");
    let consumer = Consumer::new("cuda-13 link-cuda", "fn main() {}").file("build.rs", script);
    let messages = consumer.env("CUDA_PATH", &root).cargo("build").stderr;
    let folder = |name, folder| format!("{name} is {}.", root.join(folder).display());
    let (include, lib) = (folder("INCLUDE", "include"), folder("LIB_DIR", "lib"));
    let version = format!("VERSION is {}.", pinned_version("CUDA_13"));
    assert_mentions(messages, &["SOURCE is bundled.", &version, &include, &lib]);
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn the_crates_above_pass_over_old_headers_and_say_so_when_they_are_forced() {
    let main = "fn main() { let _ = gpu_infer_portable::cudaDeviceProp::default(); }";
    let consumer = Consumer::new(&format!("{} bindgen load", all_features()), main)
        .manifest(&format!("gpu-infer-portable.path = '{PROJECT}/crates/portable'"))
        .with_oldest_headers();
    consumer.cargo("check").success();
    let errors = consumer.env("GPU_INFER_SYS_BINDINGS", "auto").cargo("check").failure();
    assert_mentions(errors, &["CUDA_13 generated from headers of 13.0.0", "Unset that variable"]);
}
