//! The headers that kernels include.

use crate::Runtime;
use std::ffi::CString;
use std::sync::LazyLock;

/// Each file of the folder `include`, with any further names that it answers to.
macro_rules! headers {
    ($($file:literal $($alias:literal)*,)*) => {
        &[$(($file, &[$($alias),*], include_str!(concat!("include/", $file)))),*]
    };
}

const FILES: &[(&str, &[&str], &str)] = headers! {
    "assert.h" "cassert",
    "cooperative_groups.h",
    "cooperative_groups/reduce.h",
    "cuda/std/limits",
    "cuda_bf16.h",
    "cuda_fp16.h",
    "cuda_fp8.h",
    "cuda_runtime.h" "cuda.h" "cuda_runtime_api.h" "device_launch_parameters.h" "vector_types.h",
    "limits.h" "climits" "float.h" "cfloat" "cuda/std/climits" "cuda/std/cfloat",
    "math.h" "cmath" "math_constants.h",
    "mma.h",
    "portable/cache_hints.h",
    "portable/narrow_functions.h",
    "portable/narrow_types.h",
    "portable/packed.h",
    "portable/prelude.h",
    "portable/rounding.h",
    "portable/scalars.h",
    "portable/warp.h",
    "stddef.h" "cstddef" "stdio.h" "cstdio",
    "stdint.h" "cstdint" "cuda/std/cstdint",
};

/// CUDA's headers as hipRTC is given them: each name, and its text.
pub static FOR_HIP: LazyLock<Vec<(CString, CString)>> = LazyLock::new(|| {
    let all = FILES.iter().flat_map(|&(file, aliases, text)| {
        let aliases = aliases.iter().map(move |&alias| (alias, format!("#include <{file}>\n")));
        aliases.chain([(file, text.to_owned())])
    });
    all.filter_map(|(name, text)| CString::new(name).ok().zip(CString::new(text).ok())).collect()
});

/// A line for a log whose cause the compiler does not name.
pub fn advice(runtime: Runtime, log: &str) -> Option<String> {
    let has = |signs: &[&str]| signs.iter().any(|sign| log.contains(sign));
    let (signs, packages): (&[&str], _) = match runtime {
        Runtime::Hip6 | Runtime::Hip7 if has(&["in asm", "inline asm", "invalid instruction"]) => {
            return Some("\nInline PTX does not compile for AMD. Give the kernel a plain path behind #ifdef __HIP__.\n".into());
        }
        Runtime::Hip6 | Runtime::Hip7 => {
            (&["error: 'hip/"], "ROCm's hip-dev, or Debian's libamdhip64-dev")
        }
        Runtime::Cuda12 => (
            NVRTC_SIGNS,
            "the CUDA 12 toolkit, or the wheels nvidia-cuda-runtime-cu12, nvidia-cuda-nvcc-cu12 and nvidia-cuda-cccl-cu12",
        ),
        Runtime::Cuda13 => (
            NVRTC_SIGNS,
            "the CUDA 13 toolkit, or the wheels nvidia-cuda-runtime, nvidia-cuda-crt and nvidia-cuda-cccl",
        ),
    };
    has(signs).then(|| {
        format!(
            "\nThe headers of {} are missing. Install {packages}, and compile with Compiler::options. {} can name their folder.\n",
            runtime.finder().title(), runtime.finder().include_variable()
        )
    })
}

const NVRTC_SIGNS: &[&str] =
    &["open source file \"cuda", "open source file \"crt/", "open source file \"nv/"];
