//! NVML.

use super::{Manual, Rules};

pub const NVML: Rules = Rules {
    manual: Manual::Groups("https://docs.nvidia.com/deploy/nvml-api/"),
    prefixes: &["nvml", "NVML", "INVALID_GPU_INSTANCE_", "MAX_CLK_DOMAINS"],
    type_files: r"nvml\.h",
    status: Some("nvmlReturn_t"),
    unavailable: &["NVML_ERROR_DRIVER_NOT_LOADED", "NVML_ERROR_GPU_IS_LOST", "NVML_ERROR_MEMORY"],
    unsupported: &["NVML_ERROR_NOT_SUPPORTED", "NVML_ERROR_FUNCTION_NOT_FOUND"],
    sentinel_endings: &["_COUNT", "_MAX"],
    ..Rules::NONE
};
