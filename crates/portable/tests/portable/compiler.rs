//! The real compilers through `Compiler`, which needs no device.

use crate::support::*;
use gpu_infer_portable::{Api, CompileError, Compiler, Runtime};

/// The language model's kernels, with any sizes.
fn kernels(compiler: &Compiler, architecture: &str) -> Result<Vec<u8>, CompileError> {
    let sizes = "ROWS LAYERS WIDTH HEADS KEY_HEADS HEAD VOCABULARY EPSILON ROTARY_BASE".split(' ');
    let macros: String = sizes.map(|size| format!("#define {size} 64\n")).collect();
    compiler.compile(
        &(macros + include_str!("../../../../examples/llm/src/kernels.cu")),
        architecture,
        &["-DWeight=__nv_bfloat16"],
    )
}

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
fn both_majors_of_nvrtc_compile_the_models_kernels_with_their_own_headers() {
    isolated(120, || {
        let _tree = wheels();
        for (runtime, major, folder) in
            [(Runtime::Cuda12, 12, "cuda_runtime/include"), (Runtime::Cuda13, 13, "cu13/include")]
        {
            let compiler = compiler_of(runtime);
            assert_eq!(compiler.version().major, major);
            assert_mentions(compiler.options("sm_90")[1].to_str().unwrap(), &[folder]);
            for architecture in ["sm_80", "sm_90a"] {
                assert!(kernels(compiler, architecture).unwrap().starts_with(b"\x7fELF"));
            }
            assert_mentions(
                String::from_utf8(kernels(compiler, "compute_80").unwrap()).unwrap(),
                &[".entry attend"],
            );
            assert_no_empty_image(compiler);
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
        let error = kernels(compiler_of(Runtime::Cuda13), "sm_90").err().unwrap();
        assert_mentions(error, &["cuda_bf16.h", "Install the CUDA 13 toolkit"]);
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn the_hip_librarys_compiler_needs_no_headers_and_refuses_nvidias_targets() {
    isolated(60, || {
        set_variable("CONDA_PREFIX", sdk("hip-6"));
        let compiler = compiler_of(Runtime::Hip6);
        kernels(compiler, "gfx90a").unwrap();
        compiler.compile("#include <cuda_fp8.h>", "gfx90a", &["-Werror"]).unwrap();
        let error = compiler.compile("#include <hip/hip_bf16.h>", "gfx90a", &[]).unwrap_err();
        assert_mentions(error, &["hip_bf16.h", "Install ROCm's hip-dev"]);
        let error = kernels(compiler, "sm_90").err().unwrap();
        assert_mentions(error, &["no twin for the option \"--gpu-architecture=sm_90\""]);
    });
}

fn assert_no_empty_image(compiler: &Compiler) {
    use std::ptr::{null, null_mut};
    let mut program = null_mut();
    // SAFETY: the arguments are as the manual asks.
    unsafe {
        compiler.nvrtcCreateProgram(&mut program, c"".as_ptr(), null(), 0, null(), null()).unwrap();
        compiler.nvrtcCompileProgram(program, 1, &c"-arch=compute_80".as_ptr()).unwrap();
        assert_mentions(
            compiler.nvrtcGetCUBINSize(program, &mut 0).unwrap_err(),
            &["use nvrtcGetPTX"],
        );
    }
}
