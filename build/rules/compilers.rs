//! NVRTC and hipRTC.

use super::{Manual, Rules, hip};

pub const NVRTC: Rules = Rules {
    manual: Manual::Lookup("https://docs.nvidia.com/cuda/nvrtc/index.html#:~:text="),
    prefixes: &["nvrtc", "NVRTC"],
    type_files: r"nvrtc\.h",
    status: Some("nvrtcResult"),
    unavailable: &["NVRTC_ERROR_OUT_OF_MEMORY"],
    ..Rules::NONE
};

pub const HIPRTC: Rules = Rules {
    manual: hip::HIP_7.manual,
    prefixes: &["hiprtc", "HIPRTC"],
    type_files: r"hiprtc\.h",
    status: Some("hiprtcResult"),
    unavailable: &["HIPRTC_ERROR_OUT_OF_MEMORY"],
    sentinels: &[
        "HIPRTC_JIT_NUM_INPUT_TYPES",
        "HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES",
        "HIPRTC_JIT_NUM_OPTIONS",
        "hipJitNumInputTypes",
        "hipJitNumLegacyInputTypes",
        "hipJitOptionNumOptions",
    ],
    ..Rules::NONE
};
