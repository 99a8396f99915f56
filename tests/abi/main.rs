//! The bundled bindings against what a C compiler makes of the pinned headers; see docs/abi.md.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]
// DWARF's constants have mixed case.
#![allow(non_upper_case_globals)]

#[path = "../support/mod.rs"]
mod support;

mod claims;
mod compiler;
mod names;
mod object_file;
mod probes;
mod types;
mod unbound;
mod verdict;

use claims::Claims;
use compiler::Compiler;
use std::collections::HashSet;
use support::{assert_mentions, bundled_list, edit, headers, keys, run, sdk, work_folder};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

fn gcc(key: &'static str) -> Compiler {
    // As C++, cuBLAS overloads some names, whose types can then not be asked for.
    let language = if key == "CUBLAS" { "c" } else { support::binding(key).headers.language };
    Compiler { key, language, folders: headers(key), target: None, flags: Vec::new() }
}

/// Every function, struct and enum of the bundled list must be claimed, so that a fault in reading
/// the compiler's output cannot make the check shrink unnoticed.
fn assert_agrees_with_gcc(key: &'static str) {
    let claims = Claims::new(&gcc(key));
    println!("{key}: {:?}", claims.counts);
    let claimed: HashSet<&str> = words(&claims.compiled).collect();
    let list = bundled_list(key);
    let has_only_own_types = support::binding(key).headers.builds_on.is_none();
    let restated: HashSet<&str> = words(include_str!("../../wrapper.h")).collect();
    let declared = list.lines().filter(|line| !line.contains("///"));
    let declared = declared.filter_map(|line| match words(line).collect::<Vec<_>>()[..] {
        [_, "fn", name, ..] => Some(name),
        ["struct" | "union" | "open" | "mask", name, ..] if has_only_own_types => Some(name),
        _ => None,
    });
    let unclaimed = declared.filter(|name| !claimed.contains(name) && !restated.contains(name));
    assert_eq!(unclaimed.collect::<Vec<_>>(), [""; 0]);
    verdict::compile_and_run(key, claims).success();
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

macro_rules! agrees_with_gcc {
    (hipblas, $($rest:tt)*) => { agrees_with_gcc!(@moving hipblas, $($rest)*); };
    (hipblas_lt, $($rest:tt)*) => { agrees_with_gcc!(@moving hipblas_lt, $($rest)*); };
    (rccl, $($rest:tt)*) => { agrees_with_gcc!(@moving rccl, $($rest)*); };
    (@moving $name:ident, $key:literal, $($rest:tt)*) => {
        mod $name {
            #[test]
            #[ignore = "needs what scripts/test-hip-7 fetches"]
            fn agrees_with_gcc_with_debians_hip_7() {
                super::assert_agrees_with_gcc($key);
            }
        }
    };
    ($name:ident, $key:literal, $($rest:tt)*) => {
        mod $name {
            #[test]
            #[ignore = "needs the pinned SDKs"]
            fn agrees_with_gcc() {
                super::assert_agrees_with_gcc($key);
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/each_binding.rs"));
each_binding!(agrees_with_gcc);

/// With every major on, the shared types are the newest's, and must fit the others' headers too.
#[test]
#[ignore = "needs the pinned SDKs"]
fn the_types_that_majors_share_agree_with_each() {
    let bindings: Vec<_> = keys().map(|key| (key, Claims::new(&gcc(key)))).collect();
    verdict::consumer(&bindings, "").cargo("check").success();
}

/// With the oldest supported Rust.
fn assert_holds_on(target: &'static str) {
    let bindings = keys().map(|key| {
        let claims = Claims::new(&Compiler { target: Some(target), ..gcc(key) });
        let here = Claims::new(&gcc(key));
        // Symbols and bit-fields cannot be run there, so they must be those that ran here.
        let differing: Vec<_> = claims.executed.symmetric_difference(&here.executed).collect();
        assert!(differing.is_empty(), "{differing:#?}");
        assert!(claims.counts["enumerators"] == here.counts["enumerators"], "{key}");
        (key, claims)
    });
    let consumer =
        verdict::consumer(&bindings.collect::<Vec<_>>(), "").env("RUSTC", sdk("rust/bin/rustc"));
    let mut check = consumer
        .command("check --features gpu-infer-sys/bindgen,gpu-infer-sys/link-cutensor-mg --target");
    let outcome = run(check.arg(target).env("CARGO_TARGET_DIR", work_folder("oldest rust")));
    assert!(!outcome.stderr.contains("generated"), "rustc warns:\n{}", outcome.stderr);
    outcome.success();
}

#[test]
#[ignore = "needs the pinned SDKs and compiler, and clang"]
fn other_target_aarch64_linux_agrees_with_clang() {
    assert_holds_on("aarch64-unknown-linux-gnu");
}

#[test]
#[ignore = "needs the pinned SDKs and compiler, and clang"]
fn other_target_windows_agrees_with_clang() {
    assert_holds_on("x86_64-pc-windows-msvc");
}

/// What the check prints once the headers differ from the binding by these edits.
fn errors_after(edits: &[(&str, &str, &str)]) -> String {
    // Not a `Scratch`: the preprocessor may escape letters beyond ASCII in the paths that it prints.
    let folder = tempfile::tempdir().unwrap();
    run(std::process::Command::new("cp").arg("-rT").arg(&headers("CUDA_13")[0]).arg(folder.path()))
        .success();
    for (file, old, new) in edits {
        edit(&folder.path().join(file), old, new);
    }
    let compiler = Compiler { folders: vec![folder.path().to_owned()], ..gcc("CUDA_13") };
    verdict::compile_and_run("CUDA_13", Claims::new(&compiler)).failure()
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_changed_value_a_moved_field_and_a_changed_parameter_are_caught() {
    let errors = errors_after(&[
        ("driver_types.h", "cudaMemoryTypeManaged      = 3", "cudaMemoryTypeManaged = 4"),
        ("driver_types.h", "cudaCpuDeviceId                     ((int)-1)", "cudaCpuDeviceId -3"),
        ("vector_types.h", "unsigned int x, y, z;\n#if", "unsigned int x, z, y;\n#if"),
        ("cuda_runtime_api.h", "cudaSetDevice(int device);", "cudaSetDevice(long device);"),
    ]);
    assert_mentions(
        errors,
        &[
            "cudaMemoryTypeManaged.0 as u32 == 4",
            "cudaCpuDeviceId as i128 == -3",
            "offset_of!(dim3, z) == 4",
            "= cudaSetDevice;",
        ],
    );
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn items_that_the_binding_lacks_are_caught() {
    let last = "#define cudaHostAllocDefault";
    let added = format!(
        "#define NEW_MACRO 1\nenum {{ NEW_VALUE }};\ntypedef int new_t;\nint new_call(void);\n{last}"
    );
    let errors = errors_after(&[("driver_types.h", last, &added)]);
    assert_mentions(errors, &["`NEW_MACRO`", "`NEW_VALUE`", "`new_t`", "`new_call`"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_wrong_symbol_is_caught() {
    let last = "#endif /* !__CUDA_RUNTIME_API_H__ */";
    let renamed = format!("#define cudaFree cudaFreeHost\n{last}");
    let errors = errors_after(&[("cuda_runtime_api.h", last, &renamed)]);
    assert_mentions(
        errors,
        &["the call reached another symbol", "\"cudaFree\"", "\"cudaFreeHost\""],
    );
}
