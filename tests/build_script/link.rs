//! Programs that link the real libraries. tests/triton/hosts.rs links Triton.

#![cfg(target_os = "linux")]

use crate::support::*;
use std::process::Command;

const BOTH_CUDAS: &str = r#"fn main() {
    use gpu_infer_sys::cuda::{v12, v13};
    let (mut old, mut new) = (0, 0);
    unsafe { v12::cudaRuntimeGetVersion(&mut old).result().unwrap() };
    unsafe { v13::cudaRuntimeGetVersion(&mut new).result().unwrap() };
    print!("{old} {new}");
}"#;

fn printing_version(module: &str, function: &str) -> String {
    format!(
        "fn main() {{
            let mut version = 0;
            unsafe {{ gpu_infer_sys::{module}::{function}(&mut version) }}.result().unwrap();
            print!(\"{{version}}\");
        }}"
    )
}

fn cuda_13_version() -> String {
    printing_version("cuda::v13", "cudaRuntimeGetVersion")
}

fn build_and_run(consumer: &Consumer) -> String {
    consumer.cargo("build").success();
    run(&mut consumer.program()).success()
}

fn needed_libraries() -> String {
    run(Command::new("readelf").arg("-d").arg(work_folder("consumers/debug/consumer"))).success()
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cuda_links_where_only_the_versioned_file_exists() {
    assert!(!library("CUDA_13").with_file_name("libcudart.so").exists());
    let consumer = Consumer::new("cuda-13 link-cuda", &cuda_13_version()).with_run_path("CUDA_13");
    assert_eq!(build_and_run(&consumer), pinned_number("CUDA_13"));
    assert_mentions(needed_libraries(), &["libcudart.so.13"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn both_cuda_majors_in_one_program_answer_for_themselves() {
    let environment = Scratch::new();
    let packages = "lib/python3.12/site-packages/nvidia";
    let old =
        environment.link(&format!("{packages}/cuda_runtime"), sdk("cuda-12/nvidia/cuda_runtime"));
    let new = environment.link(&format!("{packages}/cu13"), sdk("cuda-13/nvidia/cu13"));
    let consumer = Consumer::new("cuda-12 cuda-13 link-cuda", BOTH_CUDAS);
    let consumer = consumer.env("VIRTUAL_ENV", environment.root());
    consumer.cargo("build").success();
    let path = std::env::join_paths([old.join("lib"), new.join("lib")]).unwrap();
    assert_eq!(
        run(consumer.program().env("LD_LIBRARY_PATH", path)).success(),
        format!("12090 {}", pinned_number("CUDA_13"))
    );
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_call_to_a_major_that_is_not_there_fails_the_build_and_says_why() {
    let consumer = Consumer::new("cuda-12 cuda-13 link-cuda", BOTH_CUDAS).with_run_path("CUDA_13");
    let errors = consumer.cargo("build").failure();
    assert_mentions(errors, &["needs CUDA runtime 12", "GPU_INFER_SYS_CUDA_12_LIB"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn an_override_of_another_major_fails_the_build_whatever_its_name() {
    let folder = Scratch::new();
    let disguised = folder.copy("libcudart.so.13", &library("CUDA_12"));
    let consumer = Consumer::new("cuda-13 link-cuda", &cuda_13_version());
    let errors = consumer.env("GPU_INFER_SYS_CUDA_13_LIB", disguised).cargo("build").failure();
    assert_mentions(
        errors,
        &["GPU_INFER_SYS_CUDA_13_LIB", "is libcudart.so.12, not libcudart.so.13"],
    );
}

#[test]
fn with_no_library_the_build_warns_and_a_call_does_not_link() {
    let errors = Consumer::new("cuda-13 link-cuda", &cuda_13_version()).cargo("build").failure();
    assert_mentions(errors, &["link-cuda found no library", "needs CUDA runtime 13"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn static_cudart_needs_no_library_at_run_time() {
    let consumer = Consumer::new("cuda-13 link-cuda-static", &cuda_13_version());
    assert_eq!(
        build_and_run(&consumer.env("CUDA_PATH", sdk("cuda-13/nvidia/cu13"))),
        pinned_number("CUDA_13")
    );
    assert!(!needed_libraries().contains("cudart"));
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cutensor_mg_links_with_cutensors_functions_and_data() {
    let main = r#"fn main() {
        use gpu_infer_sys::cutensor_mg::*;
        let status = unsafe { cutensorMgCreate(std::ptr::null_mut(), 0, std::ptr::null()) };
        let (version, descriptor) = unsafe { (cutensorGetVersion(), CUTENSOR_COMPUTE_DESC_32F) };
        print!("{version} {} {}", status.result().is_err(), descriptor.is_null());
    }"#;
    let consumer = Consumer::new("link-cutensor-mg", main).with_run_path("CUTENSOR_MG");
    assert_eq!(build_and_run(&consumer), "20900 true false");
}

#[test]
#[ignore = "needs the pinned HIP library"]
fn the_hip_library_links_for_its_own_major_only() {
    let version = |module| printing_version(module, "hipRuntimeGetVersion");
    let consumer =
        Consumer::new("hip-6 hip-7 link-hip", &version("hip::v6")).with_run_path("HIP_6");
    assert_eq!(build_and_run(&consumer), "60342134");
    let errors = consumer.file("src/main.rs", &version("hip::v7")).cargo("build").failure();
    assert_mentions(errors, &["needs HIP 7", "GPU_INFER_SYS_HIP_7_LIB"]);
}

#[test]
fn a_program_that_aborts_on_panic_runs_silently_with_no_library() {
    let main = r#"fn main() {
        use gpu_infer_sys::{cuda, hip};
        let _whatever_is_installed = unsafe { hip::v7::Api::load() };
        print!("{}", unsafe { cuda::v13::Api::load() }.unwrap_err().library());
    }"#;
    let consumer = Consumer::new("cuda-13 hip-7 load", main);
    let consumer = consumer.manifest("[profile.dev]\npanic = 'abort'\n");
    consumer.cargo("build").success();
    let outcome = run(consumer.program().env("GPU_INFER_SYS_CUDA_13_LIB", "/absent"));
    assert_eq!(outcome.stderr, "");
    assert_eq!(outcome.success(), "CUDA runtime 13");
}

#[test]
fn with_no_library_a_shared_library_that_calls_it_does_not_link_either() {
    let source = cuda_13_version().replace("fn main", "#[unsafe(no_mangle)] extern \"C\" fn call");
    let consumer = Consumer::new("cuda-13 link-cuda", "fn main() {}").file("src/lib.rs", &source);
    let consumer = consumer.manifest("[lib]\ncrate-type = ['cdylib']\n");
    for linker in ["", "-- -Clink-arg=-fuse-ld=bfd"] {
        let errors = consumer.cargo(&format!("rustc --lib {linker}")).failure();
        assert_mentions(errors, &["needs CUDA runtime 13"]);
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_program_that_links_cuda_12_itself_says_so_when_13_is_enabled_too() {
    let folder = library("CUDA_12").with_file_name("");
    let script = format!(
        r#"fn main() {{
            println!("cargo::rustc-link-search={{}}", {folder:?});
            println!("cargo::rustc-link-lib=static=cudart_static");
        }}"#
    );
    let main = printing_version("cuda::v12", "cudaRuntimeGetVersion");
    let consumer = Consumer::new("cuda-12 cuda-13", &main).file("build.rs", &script);
    assert_mentions(consumer.cargo("build").failure(), &["cudaRuntimeGetVersion@libcudart.so.12"]);
    let consumer = consumer.env("GPU_INFER_SYS_PROVIDED", "CUDA_12");
    assert_eq!(build_and_run(&consumer), "12090");
    let errors = consumer.file("src/main.rs", BOTH_CUDAS).cargo("build").failure();
    assert_mentions(errors, &["needs CUDA runtime 13, which GPU_INFER_SYS_PROVIDED does not name"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn the_static_archive_alone_links_for_its_own_major_only() {
    let folder = Scratch::new();
    let archive = |key| {
        let name = "libcudart_static.a";
        folder.copy(&format!("{key}/lib/{name}"), &library(key).with_file_name(name))
    };
    let (twelve, thirteen) = (archive("CUDA_12"), archive("CUDA_13"));
    let consumer = Consumer::new("cuda-13 link-cuda-static", &cuda_13_version());
    let consumer =
        consumer.env("CUDA_PATH", folder.path("CUDA_12")).env("CUDA_HOME", folder.path("CUDA_13"));
    assert_eq!(build_and_run(&consumer), pinned_number("CUDA_13"));
    let consumer = consumer.env("GPU_INFER_SYS_CUDA_13_LIB", thirteen);
    assert_eq!(build_and_run(&consumer), pinned_number("CUDA_13"));
    let errors = consumer.env("GPU_INFER_SYS_CUDA_13_LIB", twelve).cargo("build").failure();
    assert_mentions(errors, &["libcudart_static.a is of another version"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn an_empty_or_32_bit_file_is_passed_over_for_a_good_one() {
    let folder = Scratch::new();
    folder.write("empty/lib/libcudart.so.13", "");
    let mut bytes = std::fs::read(library("CUDA_13")).unwrap();
    bytes[4] = 1;
    folder.write("narrow/lib/libcudart.so.13", bytes);
    let good = sdk("cuda-13/nvidia/cu13");
    let roots = std::env::join_paths([&folder.path("empty"), &folder.path("narrow"), &good]);
    let consumer = Consumer::new("cuda-13 link-cuda", &cuda_13_version());
    let consumer =
        consumer.env("CUDA_PATH", roots.unwrap()).env("LD_LIBRARY_PATH", good.join("lib"));
    assert_eq!(consumer.cargo("run").success(), pinned_number("CUDA_13"));
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cutensor_is_linked_from_the_folder_of_the_cuda_major_in_use() {
    let root = Scratch::new();
    for major in ["12", "13"] {
        root.link(&format!("lib/{major}"), sdk("cutensor/cutensor/lib"));
    }
    let script = r#"fn main() {
        println!("cargo::warning={}.", std::env::var("DEP_GPU_INFER_SYS_CUTENSOR_MG_LIB_DIR").unwrap());
    }"#;
    for (features, installed, folder) in [
        ("cuda-12", "CUDA_13", "lib/12."),
        ("cuda-12 cuda-13", "CUDA_12", "lib/12."),
        ("cuda-12 cuda-13", "CUDA_13", "lib/13."),
    ] {
        let consumer = Consumer::new(&format!("{features} link-cutensor-mg"), "fn main() {}");
        let consumer = consumer.file("build.rs", script).env("CUTENSOR_ROOT", root.root());
        let consumer = consumer.env("CUDA_HOME", library(installed).with_file_name(""));
        assert_mentions(consumer.cargo("check").stderr, &[folder]);
    }
}

#[test]
fn a_plain_import_with_no_provider_checks_and_does_not_link() {
    for (features, call, advice) in [
        ("cuda-13", "cuda::v13::cudaDeviceReset()", "cudaDeviceReset@libcudart.so.13"),
        (
            "hip-6",
            "hip::v6::hipDeviceReset()",
            "link-hip, or link it yourself and add hip-6 to GPU_INFER_SYS_PROVIDED",
        ),
        ("nvrtc", "nvrtc::nvrtcVersion(0 as _, 0 as _)", "link-nvrtc"),
    ] {
        let plugin = format!(
            "#[unsafe(no_mangle)] unsafe extern \"C\" fn go() -> u32 {{ unsafe {{ gpu_infer_sys::{call}.0 }} }}"
        );
        let consumer = Consumer::new(features, "fn main() {}").file("src/lib.rs", &plugin);
        let consumer = consumer.manifest("[lib]\ncrate-type = ['cdylib']\n");
        consumer.cargo("check --lib").success();
        assert_mentions(consumer.cargo("build --lib").failure(), &[advice]);
        consumer.env("GPU_INFER_SYS_PROVIDED", features).cargo("build --lib").success();
    }
}
