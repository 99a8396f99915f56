//! The real compilers through `Compiler`, which needs no device.

use crate::support::*;
use gpu_infer_portable::{Api, Compiler, Runtime};

#[path = "../../examples/engine/compile.rs"]
#[allow(dead_code)]
mod compile;

fn compiler_of(runtime: Runtime) -> &'static Compiler {
    // SAFETY: they are the vendors' libraries.
    unsafe { Api::load_runtime(runtime).unwrap().compiler() }.unwrap()
}

/// A virtualenv with the wheels of both majors.
fn wheels() -> Scratch {
    let tree = Scratch::new();
    let site_packages = tree.path("lib/python3.12/site-packages/nvidia");
    for wheel in ["nvrtc-13", "cuda-13", "nvrtc-12", "cuda-12"] {
        let mut link = std::process::Command::new("cp");
        run(link.arg("-rsnT").arg(sdk(wheel).join("nvidia")).arg(&site_packages)).success();
    }
    set_variable("VIRTUAL_ENV", tree.root());
    tree
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn both_majors_of_nvrtc_compile_the_engines_kernels_with_their_own_headers() {
    isolated(120, || {
        let _tree = wheels();
        for (runtime, major, folder) in
            [(Runtime::Cuda12, 12, "cuda_runtime/include"), (Runtime::Cuda13, 13, "cu13/include")]
        {
            let compiler = compiler_of(runtime);
            assert_eq!(compiler.version().major, major);
            assert_mentions(compiler.options("sm_90")[1].to_str().unwrap(), &[folder]);
            for architecture in ["sm_80", "sm_90a"] {
                let built = compile::build(compiler, compile::SOURCE, architecture).unwrap();
                assert!(
                    built.image.starts_with(b"\x7fELF")
                        && built.names[0].to_bytes().starts_with(b"_Z5store")
                );
            }
            let both = format!("#include <cuda_bf16.h>\n{}", compile::SOURCE.to_str().unwrap());
            compile::build(compiler, &std::ffi::CString::new(both).unwrap(), "sm_90").unwrap();
        }
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn with_no_headers_the_error_says_what_to_install() {
    isolated(60, || {
        let tree = Scratch::new();
        set_variable(
            "GPU_INFER_SYS_CUDA_13_LIB",
            tree.copy("a/b/c/libcudart.so.13", &library("CUDA_13")),
        );
        set_variable("GPU_INFER_SYS_NVRTC_LIB", library("NVRTC"));
        let error =
            compile::build(compiler_of(Runtime::Cuda13), compile::SOURCE, "sm_90").err().unwrap();
        assert_mentions(error, &["cuda_fp16.h", "Install the CUDA 13 toolkit"]);
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn the_hip_librarys_compiler_needs_headers_only_for_bfloat16_and_refuses_nvidias_targets() {
    isolated(60, || {
        set_variable("CONDA_PREFIX", sdk("hip-6"));
        let compiler = compiler_of(Runtime::Hip6);
        compile::build(compiler, compile::SOURCE, "gfx90a").unwrap();
        let error = compile::build(compiler, c"#include <cuda_bf16.h>", "gfx90a").err().unwrap();
        assert_mentions(error, &["hip_bf16.h", "Install ROCm's hip-dev"]);
        let error = compile::build(compiler, compile::SOURCE, "sm_90").err().unwrap();
        assert_mentions(error, &["no twin for the option \"--gpu-architecture=sm_90\""]);
    });
}
