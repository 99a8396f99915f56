//! A program written against a release keeps compiling; see docs/architecture.md.

#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

#[cfg(all(
    feature = "triton",
    feature = "cuda-13",
    feature = "cutensor-mg",
    feature = "hip-7",
    feature = "load"
))]
mod hand_written;

use std::path::Path;
use support::catalogue::{BINDINGS, Binding, feature_name};
use support::*;

/// A program that holds these files of the baseline against their modules.
fn program(files: &[(String, &str)]) -> String {
    let mut source = format!(
        "#![allow(warnings)]\ninclude!({:?});\nfn main() {{}}\n",
        format!("{PROJECT}/tests/api/checks.rs")
    );
    for (file, module) in files {
        let facts = format!("{PROJECT}/tests/api/baseline/{file}.txt");
        if Path::new(&facts).exists() {
            source += &format!(
                "mod {file} {{ use super::*; use core::ffi::*; use gpu_infer_sys::{module}::*; include!({facts:?}); }}\n"
            );
        }
    }
    source
}

fn home_files<'a>(bindings: impl IntoIterator<Item = &'a Binding>) -> Vec<(String, &'static str)> {
    let homes = bindings.into_iter().flat_map(|binding| binding.rules.homes);
    let mut files: Vec<_> =
        homes.map(|home| (home.module.replace(':', "_"), home.module)).collect();
    files.sort();
    files.dedup();
    files
}

fn own_file(binding: &Binding) -> (String, &'static str) {
    (binding.key.to_lowercase(), binding.module)
}

fn whole_baseline() -> String {
    let portable = vec![("portable".to_owned(), "portable")];
    program(&[home_files(BINDINGS), BINDINGS.iter().map(own_file).collect(), portable].concat())
}

fn consumer(source: &str, features: &str, program: &str) -> Consumer {
    Consumer::from_source(&format!("path = {source:?}"), &format!("{features} load"), program)
        .manifest("libc = { version = '0.2', default-features = false }\n")
}

#[test]
fn the_baseline_holds() {
    consumer(PROJECT, &all_features(), &whole_baseline()).cargo("check").success();
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn with_the_feature_bundled_it_holds_whatever_is_installed() {
    let features = format!("{} bundled bindgen", all_features());
    let consumer = consumer(PROJECT, &features, &whole_baseline()).with_oldest_headers();
    consumer.cargo("check").success();
    let errors = consumer.env("GPU_INFER_SYS_BINDINGS", "auto").cargo("check").failure();
    assert_mentions(errors, &["cudaLibraryLoadData"]);
}

#[test]
fn the_shared_types_are_whole_with_any_one_or_two_features_that_use_them() {
    let shares = |a: &Binding, b: &Binding| {
        home_files([a]).iter().any(|home| home_files([b]).contains(home))
    };
    for (index, first) in BINDINGS.iter().enumerate() {
        for second in BINDINGS[index..].iter().filter(|second| shares(first, second)) {
            let features = format!("{} {}", feature_name(first.key), feature_name(second.key));
            consumer(PROJECT, &features, &program(&home_files([first, second])))
                .cargo("check")
                .success();
        }
    }
}

#[test]
fn a_removed_function_a_changed_or_new_field_and_a_changed_value_are_caught() {
    let copy = Scratch::new();
    for part in ["Cargo.toml", "build.rs", "wrapper.h", "build", "src", "examples", "benches"] {
        copy.copy(part, &Path::new(PROJECT).join(part));
    }
    for (old, new) in [
        ("fn cudaDeviceReset(", "fn cudaDeviceRestart("),
        ("totalGlobalMem: usize", "totalGlobalMem: u64"),
        ("struct dim3 {", "struct dim3 { w: c_uint,"),
        ("cudaLimitStackSize = 0", "cudaLimitStackSize = 99"),
        ("cudaCpuDeviceId: c_int = -1", "cudaCpuDeviceId: c_int = -3"),
    ] {
        edit(&copy.path("src/bundled/cuda_13.rs"), old, new);
    }
    let program = program(&[own_file(binding("CUDA_13"))]);
    let errors =
        consumer(copy.root().to_str().unwrap(), "cuda-13", &program).cargo("check").failure();
    assert_mentions(
        errors,
        &[
            "function!(cudaDeviceReset(",
            "expected `usize`, found `u64`",
            "record!(dim3 {",
            "cudaLimitStackSize = 0",
            "cudaCpuDeviceId has another value",
        ],
    );
}
