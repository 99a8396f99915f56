//! The modes, the overrides, versions and broken set-ups.

use crate::script::Script;
use crate::support::{
    PROJECT, Scratch, assert_mentions, edit, headers, keys, pinned_includes, pinned_number,
    pinned_version, run, sdk,
};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// A toolkit's root with a copy of a binding's pinned headers.
fn toolkit(key: &str) -> (Scratch, PathBuf) {
    let root = Scratch::new();
    let include = root.copy("include", &headers(key)[0]);
    (root, include)
}

#[test]
fn with_no_sdk_every_binding_is_bundled_and_nothing_is_said() {
    for mode in ["", "auto", "bundled", " Bundled\r"] {
        let report = Script::with_every_binding().mode(mode).run();
        assert_eq!(report.warnings(), [""; 0]);
        assert!(keys().all(|key| report.origin(key).starts_with("bundled ")));
    }
}

#[test]
fn an_unknown_mode_is_an_error_that_lists_the_modes() {
    let error = Script::new("TRITON").mode("system").run().error();
    assert_mentions(error, &["GPU_INFER_SYS_BINDINGS", "system", "auto, headers or bundled"]);
}

#[test]
fn headers_mode_says_what_is_missing_and_where_it_looked() {
    let empty = Scratch::new();
    let error = Script::new("HIP_7").mode("headers").env("ROCM_PATH", empty.root()).run().error();
    assert_mentions(
        error,
        &["hip_version.h", "ROCM_PATH", "/opt/rocm", "GPU_INFER_SYS_HIP_7_INCLUDE"],
    );
}

#[test]
fn a_wrong_override_is_an_error_unless_nothing_is_read() {
    const VARIABLE: &str = "GPU_INFER_SYS_TRITON_INCLUDE";
    let with = |value: &str| Script::new("TRITON").env(VARIABLE, value);
    assert_mentions(with("/absent").run().error(), &[VARIABLE, "/absent", "does not exist"]);
    assert_mentions(with(PROJECT).run().error(), &[VARIABLE, "no triton/core/tritonserver.h"]);
    for script in [with(""), with("/absent").mode("bundled"), with("/absent").env("DOCS_RS", "1")] {
        assert_eq!(script.run().origin("TRITON"), "bundled 1.34.0");
    }
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn headers_decide_only_their_own_major() {
    let report =
        Script::new("CUDA_12 CUDA_13").env("CUDA_HOME", sdk("cuda-13.0/nvidia/cu13/")).run();
    assert_eq!(report.origin("CUDA_13"), "headers 13.0.0");
    assert_eq!(report.origin("CUDA_12"), "bundled 12.9.0");
    assert_eq!(report.warnings(), [""; 0]);
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn the_standard_roots_start_at_the_sysroot() {
    let sysroot = Scratch::new();
    sysroot.link("usr/local/cuda-13.0", sdk("cuda-13.0/nvidia/cu13"));
    let report = Script::new("CUDA_13").env("GPU_INFER_SYS_SYSROOT", sysroot.root()).run();
    assert_eq!(report.origin("CUDA_13"), "headers 13.0.0");
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn cuda_12s_two_wheels_are_found_in_a_virtualenv() {
    let environment = Scratch::new();
    environment.link("lib/python3.12/site-packages/nvidia", sdk("cuda-12.0/nvidia"));
    let report = Script::new("CUDA_12").env("VIRTUAL_ENV", environment.root()).run();
    assert_eq!(report.origin("CUDA_12"), "headers 12.0.0");
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn a_minor_or_patch_from_the_future_works() {
    let (cuda, include) = toolkit("CUDA_13");
    edit(&include.join("cuda_runtime_api.h"), &pinned_number("CUDA_13"), "13990");
    let (hip, include) = toolkit("HIP_7");
    edit(&include.join("hip/hip_version.h"), "PATCH 25424", "PATCH 52801");
    let script = Script::new("CUDA_13 HIP_7").env("CUDA_PATH", cuda.root());
    let report = script.env("HIP_PATH", hip.root()).run();
    assert_eq!(report.origin("CUDA_13"), "headers 13.99.0");
    assert_eq!(report.origin("HIP_7"), "headers 7.1.52801");
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn crlf_and_a_bom_change_nothing() {
    for key in ["TRITON", "CUDA_13", "HIP_7"] {
        let (_root, include) = toolkit(key);
        let mut convert = Command::new("find");
        convert.arg(&include).args(["-name", "*.h", "-exec", "sed", "-i"]);
        run(convert.args([r"1s/^/\xef\xbb\xbf/; s/$/\r/", "{}", "+"])).success();

        let generate =
            |folder| Script::new(key).env(&format!("GPU_INFER_SYS_{key}_INCLUDE"), folder).run();
        let (converted, clean) = (generate(include), generate(headers(key).remove(0)));
        assert_eq!(converted.origin(key), clean.origin(key));
        let file = format!("generated/{}.rs", key.to_lowercase());
        assert!(converted.output(&file) == clean.output(&file), "{key} differs");
    }
}

/// Under `auto`: the bundled binding and one warning. Under `headers`, or named: an error.
#[track_caller]
fn assert_unusable(script: impl Fn() -> Script, key: &str, include: &PathBuf, cause: &[&str]) {
    let report = script().run();
    assert!(report.origin(key).starts_with("bundled"));
    assert_eq!(report.warnings().len(), 1, "{:?}", report.warnings());
    assert_mentions(report.warnings()[0], cause);
    assert_mentions(script().mode("headers").run().error(), cause);
    let named = script().env(&format!("GPU_INFER_SYS_{key}_INCLUDE"), include);
    assert_mentions(named.run().error(), cause);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cuda_11_is_passed_over_or_refused() {
    let root = sdk("cuda-11/nvidia/cuda_runtime");
    let script = || Script::new("CUDA_12 CUDA_13").env("CUDA_PATH", &root);
    assert_unusable(script, "CUDA_13", &root.join("include"), &["another version, 11.8"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn hip_5_is_passed_over_or_refused() {
    let (root, include) = toolkit("HIP_6");
    edit(&include.join("hip/hip_version.h"), "MAJOR 6", "MAJOR 5");
    let script = || Script::new("HIP_6 HIP_7").env("ROCM_PATH", root.root());
    assert_unusable(script, "HIP_7", &include, &["another version, 5.2"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn triton_before_api_1_29_is_passed_over_or_refused() {
    let (root, include) = toolkit("TRITON");
    edit(&include.join("triton/core/tritonserver.h"), "MINOR 34", "MINOR 28");
    let script = || Script::new("TRITON").env("CONDA_PREFIX", root.root());
    assert_unusable(script, "TRITON", &include, &["another version, 1.28"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn an_incomplete_set_is_passed_over_or_refused() {
    let root = sdk("cuda-12/nvidia/cuda_runtime");
    let script = || Script::new("CUDA_12").env("CUDA_PATH", &root);
    assert_unusable(script, "CUDA_12", &root.join("include"), &["lack crt/host_defines.h"]);
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn a_header_that_does_not_parse_is_passed_over_or_refused() {
    let (root, include) = toolkit("CUDA_13");
    fs::remove_file(include.join("vector_types.h")).unwrap();
    let script = || Script::new("CUDA_13").env("CUDA_PATH", root.root());
    assert_unusable(script, "CUDA_13", &include, &["vector_types.h"]);
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn missing_parts_of_clang_name_the_package_to_install() {
    let (root, broken) = (sdk("cuda-13/nvidia/cu13"), Scratch::new());
    broken.write("libclang.so", "not a library");
    for (variable, value, cause) in [
        ("LIBCLANG_PATH", "/absent", "libclang was not found"),
        ("LIBCLANG_PATH", broken.root().to_str().unwrap(), "libclang.so: invalid ELF header"),
        ("BINDGEN_EXTRA_CLANG_ARGS", "-nobuiltininc", "clang's own headers are missing"),
    ] {
        let script = || Script::new("CUDA_13").env("CUDA_PATH", &root).env(variable, value);
        assert_unusable(script, "CUDA_13", &root.join("include"), &[cause, "libclang-dev"]);
    }
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn only_a_binding_from_the_users_headers_has_their_comments() {
    let mut script = Script::with_every_binding();
    for (variable, folders) in pinned_includes() {
        script = script.env(&variable, folders);
    }
    let report = script.run();
    for file in keys().map(|key| format!("{}.rs", key.to_lowercase())) {
        let shipped = fs::read_to_string(format!("{PROJECT}/src/bundled/{file}")).unwrap();
        assert!(report.output(&format!("bundled/{file}")) == shipped, "run scripts/regenerate");

        let generated = report.output(&format!("generated/{file}"));
        // These two have plain comments, which are no documentation.
        let has_comments =
            generated.matches("#[doc =").count() > 20 || ["cublas.rs", "nccl.rs"].contains(&&*file);
        assert!(has_comments && !shipped.contains("#[doc ="), "{file}");
        for stray in ["= \"<", "= \" <", "@ref", "\\ref", "@param", "\\param", "@brief", "\\brief"]
        {
            assert!(!generated.contains(stray), "{stray} is in {file}");
        }
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cutensors_reason_is_what_is_wrong_with_cudas_headers() {
    let script = Script::new("CUTENSOR_MG").env("CUTENSOR_ROOT", sdk("cutensor/cutensor"));
    let report = script.env("CUDA_PATH", sdk("cuda-12/nvidia/cuda_runtime")).run();
    assert_mentions(
        report.warnings()[0],
        &["CUDA's, which cannot be used", "lack crt/host_defines.h"],
    );
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn the_feature_bundled_yields_only_to_a_value_that_is_set() {
    let root = sdk("cuda-13.0/nvidia/cu13");
    let script = |mode| Script::new("CUDA_13 BUNDLED").env("CUDA_PATH", &root).mode(mode).run();
    let unset = script("");
    assert_eq!(unset.origin("CUDA_13"), format!("bundled {}", pinned_version("CUDA_13")));
    assert_eq!(unset.warnings(), [""; 0]);
    assert_eq!(unset.values("metadata=CUDA_13_INCLUDE"), [root.join("include").to_str().unwrap()]);
    for mode in ["auto", "headers"] {
        assert_eq!(script(mode).origin("CUDA_13"), "headers 13.0.0");
    }
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn an_enum_has_grown_only_if_its_major_supplies_the_shared_types() {
    let (_root, include) = toolkit("CUDA_12");
    let last = "cudaMemoryTypeManaged      = 3";
    edit(&include.join("driver_types.h"), last, &format!("cudaMemoryTypeFar = 4, {last}"));
    let folders = std::env::join_paths([&include, &headers("CUDA_12")[1]]).unwrap();
    let grown = |keys| {
        let report = Script::new(keys).env("GPU_INFER_SYS_CUDA_12_INCLUDE", &folders).run();
        assert_eq!(report.origin("CUDA_12"), "headers 12.9.0");
        report.values("rustc-cfg").concat()
    };
    assert_eq!(grown("CUDA_12"), r#"grown="cudaMemoryType""#);
    assert_eq!([grown("CUDA_12 CUDA_13"), grown("CUDA_12 CUTENSOR_MG")], ["", ""]);
}

#[test]
fn an_unknown_provided_binding_is_an_error_that_lists_them() {
    let error = Script::new("CUDA_12").env("GPU_INFER_SYS_PROVIDED", "cuda12").run().error();
    assert_mentions(error, &["GPU_INFER_SYS_PROVIDED", "\"cuda12\"", "cuda-13, cuda-12"]);
}
