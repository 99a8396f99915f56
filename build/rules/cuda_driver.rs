//! The CUDA driver.

use super::cuda::{CUDA_13, CUDA_HANDLES, CUDA_TYPES};
use super::{Manual, Rules};

pub const CUDA_DRIVER: Rules = Rules {
    manual: Manual::Groups("https://docs.nvidia.com/cuda/cuda-driver-api/cuda_driver_api/"),
    prefixes: &["cu", "CU"],
    type_files: r"cuda\.h",
    homes: &[CUDA_TYPES, CUDA_HANDLES],
    status: Some("CUresult"),
    unavailable: &[
        "CUDA_ERROR_OUT_OF_MEMORY",
        "CUDA_ERROR_DEVICE_UNAVAILABLE",
        "CUDA_ERROR_NO_DEVICE",
    ],
    unsupported: &["CUDA_ERROR_NOT_SUPPORTED", "CUDA_ERROR_CDP_NOT_SUPPORTED"],
    masks: &[
        "CUatomicOperationCapability",
        "CUflushGPUDirectRDMAWritesOptions",
        "CUmemAllocationHandleType",
        "CUmemDecompressAlgorithm",
    ],
    choices: &[
        "CUdriverProcAddress_flags",
        "CUgraphicsMapResourceFlags",
        "CUmemAllocationGranularity_flags",
        "CUmulticastGranularity_flags",
        "CUstreamUpdateCaptureDependencies_flags",
    ],
    sentinels: &[
        "CU_ATOMIC_OPERATION_MAX",
        "CU_COREDUMP_MAX",
        "CU_DEVICE_ATTRIBUTE_MAX",
        "CU_EXEC_AFFINITY_TYPE_MAX",
        "CU_FUNCTION_LOADING_STATE_MAX",
        "CU_FUNC_ATTRIBUTE_MAX",
        "CU_JIT_NUM_INPUT_TYPES",
        "CU_JIT_NUM_OPTIONS",
        "CU_LIBRARY_NUM_OPTIONS",
        "CU_LIMIT_MAX",
    ],
    moved_members: &[("CUmemLocation_st", "id")],
    per_thread_suffixes: CUDA_13.per_thread_suffixes,
    keeps_symbol_names: true,
    // CUDA 12's header gives these names to earlier symbols.
    fixed_symbols: &[
        ("cuCtxCreate", "cuCtxCreate_v4"),
        ("cuDeviceGetUuid", "cuDeviceGetUuid_v2"),
        ("cuEventElapsedTime", "cuEventElapsedTime_v2"),
        ("cuGraphAddDependencies", "cuGraphAddDependencies_v2"),
        ("cuGraphAddNode", "cuGraphAddNode_v2"),
        ("cuGraphGetEdges", "cuGraphGetEdges_v2"),
        ("cuGraphNodeGetDependencies", "cuGraphNodeGetDependencies_v2"),
        ("cuGraphNodeGetDependentNodes", "cuGraphNodeGetDependentNodes_v2"),
        ("cuGraphRemoveDependencies", "cuGraphRemoveDependencies_v2"),
        ("cuMemAdvise", "cuMemAdvise_v2"),
        ("cuMemPrefetchAsync", "cuMemPrefetchAsync_v2"),
        ("cuMemcpy3DBatchAsync", "cuMemcpy3DBatchAsync_v2"),
        ("cuMemcpyBatchAsync", "cuMemcpyBatchAsync_v2"),
        ("cuStreamGetCaptureInfo", "cuStreamGetCaptureInfo_v3"),
        ("cuStreamUpdateCaptureDependencies", "cuStreamUpdateCaptureDependencies_v2"),
    ],
    falls_back: &["cuEventElapsedTime"],
    ..Rules::NONE
};
