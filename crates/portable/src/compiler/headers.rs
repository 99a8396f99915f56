//! The headers that kernels include.

use crate::Runtime;
use std::ffi::CStr;

/// CUDA's headers for half precision, as hipRTC is given them. It has `__half` built in, and also the
/// two headers whose guards are defined here, which HIP 6 would read a second time.
pub const FOR_HIP: &[(&CStr, &CStr)] = &[
    (
        c"cuda_fp16.h",
        c"#pragma once\n#if __has_include(<hip/hip_fp16.h>)\n#include <hip/hip_fp16.h>\n#endif\n",
    ),
    (
        c"cuda_bf16.h",
        c"#pragma once
#define HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H
#include <hip/hip_bf16.h>
typedef __hip_bfloat16 __nv_bfloat16, nv_bfloat16;
typedef __hip_bfloat162 __nv_bfloat162, nv_bfloat162;
",
    ),
];

/// A line for a log which says that one of the runtime's headers is missing.
pub fn advice(runtime: Runtime, log: &str) -> Option<String> {
    let (signs, packages): (&[&str], _) = match runtime {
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
    signs.iter().any(|sign| log.contains(sign)).then(|| {
        format!(
            "\nThe headers of {} are missing. Install {packages}, and compile with Compiler::options. {} can name their folder.\n",
            runtime.finder().title(), runtime.finder().include_variable()
        )
    })
}

const NVRTC_SIGNS: &[&str] =
    &["open source file \"cuda", "open source file \"crt/", "open source file \"nv/"];
