//! The CUDA runtime.

use super::{Home, Manual, Rules};

pub const CUDA_13: Rules = Rules {
    manual: Manual::Groups("https://docs.nvidia.com/cuda/cuda-runtime-api/cuda_runtime_api/"),
    prefixes: &["cuda", "CUDA"],
    type_files: r"(vector|driver|library)_types\.h",
    homes: &[CUDA_TYPES, CUDA_HANDLES],
    status: Some("cudaError"),
    unavailable: &[
        "cudaErrorMemoryAllocation",
        "cudaErrorInsufficientDriver",
        "cudaErrorDevicesUnavailable",
        "cudaErrorNoDevice",
    ],
    unsupported: &["cudaErrorNotSupported", "cudaErrorCdpNotSupported"],
    exhaustive: &["cudaMemoryType"],
    totally_converted: &[
        ("cudaMemoryType", 4),
        ("cudaGraphMemAttributeType", 4),
        ("cudaMemcpyKind", 5),
    ],
    masks: &[
        "cudaAtomicOperationCapability",
        "cudaEmulationSpecialValuesSupport",
        "cudaFlushGPUDirectRDMAWritesOptions",
        "cudaMemAllocationHandleType",
    ],
    choices: &[
        "cudaGetDriverEntryPointFlags",
        "cudaGraphicsMapFlags",
        "cudaStreamUpdateCaptureDependenciesFlags",
    ],
    sentinels: &[
        "cudaDevAttrMax",
        "cudaErrorApiFailureBase",
        "cudaFabricOpStatusInfoLast",
        "cudaFuncAttributeMax",
        "cudaGraphNodeTypeCount",
    ],
    moved_members: &[("cudaMemLocation", "id"), ("cudaKernelNodeParamsV2", "func")],
    per_thread_suffixes: &["_ptsz", "_ptds"],
    long_pairs: &["long2", "ulong2"],
    notes: &[
        (
            &["cudaMemoryType"],
            "The kind of memory behind a pointer, as `cudaPointerGetAttributes` reports it.",
        ),
        (
            &["cudaMemoryTypeUnregistered"],
            "Ordinary pageable host memory, of which CUDA knows nothing.",
        ),
        (&["cudaMemoryTypeHost"], "Page-locked host memory that CUDA allocated or registered."),
        (&["cudaMemoryTypeDevice"], "Memory on one GPU."),
        (
            &["cudaMemoryTypeManaged"],
            "Memory that the driver moves between the host and the GPUs as they use it.",
        ),
    ],
    ..Rules::NONE
};

pub const CUDA_12: Rules = Rules {
    manual: Manual::Groups("https://docs.nvidia.com/cuda/archive/12.9.1/cuda-runtime-api/"),
    ..CUDA_13
};

pub const CUDA_TYPES: Home = Home {
    module: "cuda",
    types: &[
        "CUstream_st",
        "cudaStream_t",
        "CUevent_st",
        "cudaEvent_t",
        "cudaError",
        "cudaDataType",
        "cudaDataType_t",
        "cudaMemoryType",
        "cudaMemRangeAttribute",
        "cudaGraphMemAttributeType",
        "cudaMemcpyKind",
    ],
    suppliers: &["CUDA_13", "CUDA_12"],
};

/// What the runtime has in common with the driver.
pub const CUDA_HANDLES: Home = Home {
    module: "shared::cuda_handles",
    types: &[
        "CUdevResourceDesc_st",
        "CUfunc_st",
        "CUgraphDeviceUpdatableNode_st",
        "CUgraphExec_st",
        "CUgraphNode_st",
        "CUgraph_st",
        "CUkern_st",
        "CUlib_st",
        "CUlogsCallbackEntry_st",
        "CUmemPoolHandle_st",
        "CUuserObject_st",
        "CUuuid",
        "CUuuid_st",
    ],
    suppliers: &["CUDA_13", "CUDA_12"],
};
