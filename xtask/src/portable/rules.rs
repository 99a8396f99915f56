//! Where `portable` departs from the rule that `cudaX` is `hipX`.

use crate::catalogue::Names;
use crate::rules::Pairs;

/// The first that fits makes HIP's name of CUDA's.
pub const HIP_PREFIXES: Pairs = &[("cudaDevAttr", "hipDeviceAttribute"), ("cuda", "hip")];

/// CUDA 12 has some of CUDA 13's signatures under a later symbol.
pub const CUDA_12_SUFFIXES: Names = &["", "_v2", "_v3"];

/// HIP's name where the prefixes do not give it. An empty one says that there is no partner.
pub const HIP_NAMES: Pairs = &[
    ("cudaFreeHost", "hipHostFree"),
    ("cudaHostAlloc", "hipHostMalloc"),
    // `hipGraphInstantiate` has CUDA 11's parameters.
    ("cudaGraphInstantiate", "hipGraphInstantiateWithFlags"),
    (
        "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
        "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor",
    ),
    (
        "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
        "hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
    ),
    // HIP's own libraries came with 7.1, and modules are in every release.
    ("cudaLibraryGetGlobal", "hipModuleGetGlobal"),
    ("cudaLibraryGetKernel", "hipModuleGetFunction"),
    ("cudaLibraryUnload", "hipModuleUnload"),
    ("cudaHostAllocMapped", "hipHostMallocMapped"),
    ("cudaHostAllocPortable", "hipHostMallocPortable"),
    ("cudaHostAllocWriteCombined", "hipHostMallocWriteCombined"),
    ("cudaDevAttrGlobalMemoryBusWidth", "hipDeviceAttributeMemoryBusWidth"),
    ("cudaDevAttrMaxBlocksPerMultiprocessor", "hipDeviceAttributeMaxBlocksPerMultiProcessor"),
    ("cudaDevAttrMaxSharedMemoryPerBlockOptin", "hipDeviceAttributeSharedMemPerBlockOptin"),
    ("cudaDevAttrMaxSurface1DWidth", "hipDeviceAttributeMaxSurface1D"),
    ("cudaDevAttrMaxSurfaceCubemapWidth", "hipDeviceAttributeMaxSurfaceCubemap"),
    ("cudaDevAttrMaxTexture1DLinearWidth", "hipDeviceAttributeMaxTexture1DLinear"),
    ("cudaDevAttrMaxTexture1DMipmappedWidth", "hipDeviceAttributeMaxTexture1DMipmap"),
    ("cudaDevAttrMaxTextureCubemapWidth", "hipDeviceAttributeMaxTextureCubemap"),
    ("cudaDevAttrMultiProcessorCount", "hipDeviceAttributeMultiprocessorCount"),
    // HIP 7 has both spellings.
    ("cudaDevAttrPciDomainId", "hipDeviceAttributePciDomainID"),
    ("cudaDevP2PAttrCudaArrayAccessSupported", "hipDevP2PAttrHipArrayAccessSupported"),
    ("cudaErrorCudartUnloading", "hipErrorDeinitialized"),
    ("cudaErrorDeviceAlreadyInUse", "hipErrorContextAlreadyInUse"),
    ("cudaErrorDeviceUninitialized", "hipErrorInvalidContext"),
    ("cudaErrorECCUncorrectable", "hipErrorECCNotCorrectable"),
    ("cudaErrorInitializationError", "hipErrorNotInitialized"),
    ("cudaErrorInvalidKernelImage", "hipErrorInvalidImage"),
    ("cudaErrorInvalidPtx", "hipErrorInvalidKernelFile"),
    ("cudaErrorInvalidResourceHandle", "hipErrorInvalidHandle"),
    ("cudaErrorLaunchTimeout", "hipErrorLaunchTimeOut"),
    ("cudaErrorMapBufferObjectFailed", "hipErrorMapFailed"),
    ("cudaErrorMemoryAllocation", "hipErrorOutOfMemory"),
    ("cudaErrorNoKernelImageForDevice", "hipErrorNoBinaryForGpu"),
    ("cudaErrorSymbolNotFound", "hipErrorNotFound"),
    ("cudaErrorUnmapBufferObjectFailed", "hipErrorUnmapFailed"),
];

/// The flags that functions take as an integer.
pub struct Flags {
    pub functions: Names,
    /// The name of their table of pairs.
    pub table: &'static str,
    /// The flags, or their enum.
    pub names: Names,
}

/// Every other integer that is called `flags` is reserved, and must be zero.
pub const FLAGS: &[Flags] = &[
    Flags {
        functions: &["cudaSetDeviceFlags"],
        table: "device_flags",
        names: &[
            "cudaDeviceScheduleSpin",
            "cudaDeviceScheduleYield",
            "cudaDeviceScheduleBlockingSync",
            "cudaDeviceMapHost",
            "cudaDeviceLmemResizeToMax",
            "cudaDeviceSyncMemops",
        ],
    },
    Flags {
        functions: &["cudaStreamCreateWithFlags", "cudaStreamCreateWithPriority"],
        table: "stream_flags",
        names: &["cudaStreamNonBlocking"],
    },
    Flags {
        functions: &["cudaStreamWaitEvent"],
        table: "wait_flags",
        names: &["cudaEventWaitExternal"],
    },
    Flags {
        functions: &["cudaEventRecordWithFlags"],
        table: "record_flags",
        names: &["cudaEventRecordExternal"],
    },
    Flags {
        functions: &["cudaEventCreateWithFlags"],
        table: "event_flags",
        names: &["cudaEventBlockingSync", "cudaEventDisableTiming", "cudaEventInterprocess"],
    },
    Flags {
        functions: &["cudaIpcOpenMemHandle"],
        table: "ipc_flags",
        names: &["cudaIpcMemLazyEnablePeerAccess"],
    },
    Flags {
        functions: &["cudaMallocManaged", "cudaStreamAttachMemAsync"],
        table: "attach_flags",
        names: &["cudaMemAttachGlobal", "cudaMemAttachHost", "cudaMemAttachSingle"],
    },
    Flags {
        functions: &["cudaHostAlloc"],
        table: "host_flags",
        names: &["cudaHostAllocPortable", "cudaHostAllocMapped", "cudaHostAllocWriteCombined"],
    },
    Flags {
        functions: &["cudaHostRegister"],
        table: "register_flags",
        names: &[
            "cudaHostRegisterPortable",
            "cudaHostRegisterMapped",
            "cudaHostRegisterIoMemory",
            "cudaHostRegisterReadOnly",
        ],
    },
    Flags {
        functions: &["cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"],
        table: "occupancy_flags",
        names: &["cudaOccupancyDisableCachingOverride"],
    },
    Flags {
        functions: &["cudaStreamUpdateCaptureDependencies"],
        table: "capture_flags",
        names: &["cudaStreamUpdateCaptureDependenciesFlags"],
    },
    Flags {
        functions: &["cudaGraphInstantiate", "cudaGraphInstantiateWithFlags"],
        table: "instantiate_flags",
        names: &["cudaGraphInstantiateFlags"],
    },
    Flags {
        functions: &["cudaGraphDebugDotPrint"],
        table: "dot_flags",
        names: &["cudaGraphDebugDotFlags"],
    },
    Flags {
        functions: &["cudaUserObjectCreate"],
        table: "object_flags",
        names: &["cudaUserObjectFlags"],
    },
    Flags {
        functions: &["cudaGraphRetainUserObject"],
        table: "retain_flags",
        names: &["cudaUserObjectRetainFlags"],
    },
];

/// Their failure is an earlier call's, and so is not recorded again.
pub const REPORT_THE_LAST_ERROR: Names = &["cudaGetLastError", "cudaPeekAtLastError"];

/// What NVIDIA's driver needs before one of its functions is called, as a variant of `Needs`.
pub fn driver_needs(function: &str) -> &'static str {
    match function {
        "cuInit" | "cuDriverGetVersion" | "cuGetErrorName" | "cuGetErrorString" => "Nothing",
        "cuCtxSetCurrent" | "cuCtxPushCurrent" | "cuCtxPopCurrent" => "ToManageContexts",
        "cuCtxGetCurrent" => "ContextUnlessManaged",
        _ if function.starts_with("cuDevice") => "Start",
        _ => "Context",
    }
}

/// Functions whose types in CUDA 12 lack only what CUDA 13 appended, which 12 refuses by itself.
pub const APPENDED_SINCE_CUDA_12: Names = &[
    "cudaGraphAddKernelNode",
    "cudaGraphExecKernelNodeSetParams",
    "cudaGraphKernelNodeGetParams",
    "cudaGraphKernelNodeSetParams",
    "cudaGraphNodeGetType",
    "cudaLaunchKernelExC",
];

/// What the adapters call of HIP by its own name, which must be the same in both majors.
pub const HIP_NATIVES: Names = &[
    "hipDeviceGetAttribute",
    "hipDevicePrimaryCtxRetain",
    "hipFuncGetAttribute",
    "hipGetDeviceProperties",
    "hipGetStreamDeviceId",
    "hipGraphAddDependencies",
    "hipGraphAddKernelNode",
    "hipGraphAddMemsetNode",
    "hipGraphExecKernelNodeSetParams",
    "hipGraphExecMemsetNodeSetParams",
    "hipGraphExecUpdate",
    "hipGraphGetEdges",
    "hipGraphKernelNodeGetParams",
    "hipGraphKernelNodeSetParams",
    "hipGraphMemAllocNodeGetParams",
    "hipGraphMemsetNodeGetParams",
    "hipGraphMemsetNodeSetParams",
    "hipGraphNodeGetDependencies",
    "hipGraphNodeGetDependentNodes",
    "hipGraphNodeGetType",
    "hipGraphRemoveDependencies",
    "hipHostMalloc",
    "hipInit",
    "hipMemAddressFree",
    "hipMemAddressReserve",
    "hipMemAdvise",
    "hipMemCreate",
    "hipMemExportToShareableHandle",
    "hipMemGetAccess",
    "hipMemGetAddressRange",
    "hipMemGetAllocationGranularity",
    "hipMemGetAllocationPropertiesFromHandle",
    "hipMemImportFromShareableHandle",
    "hipMemMap",
    "hipMemPoolCreate",
    "hipMemPoolGetAccess",
    "hipMemPoolSetAccess",
    "hipMemPrefetchAsync",
    "hipMemRelease",
    "hipMemRetainAllocationHandle",
    "hipMemSetAccess",
    "hipMemUnmap",
    "hipMemcpyWithStream",
    "hipModuleGetFunction",
    "hipModuleGetGlobal",
    "hipModuleLaunchCooperativeKernel",
    "hipModuleLaunchKernel",
    "hipModuleLoadData",
    "hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
    "hipModuleUnload",
    "hipPointerGetAttributes",
    "hipStreamAddCallback",
    "hipStreamGetCaptureInfo_v2",
    "hipStreamUpdateCaptureDependencies",
];

/// Enums that the adapters translate.
pub const TRANSLATED: Names = &[
    "cudaError",
    "cudaGraphExecUpdateResult",
    "cudaGraphNodeType",
    "cudaMemAccessFlags",
    "cudaMemAllocationHandleType",
    "cudaMemAllocationType",
    "cudaMemLocationType",
    "cudaMemoryAdvise",
    "cudaMemoryType",
    "cudaStreamCaptureStatus",
];

/// Fields of CUDA 13 whose value for "there is none" is -1. Any other that a runtime lacks is zero.
pub const ABSENT_IS_MINUS_ONE: Names = &["deviceNumaId", "hostNumaId", "localityDomainOrdinal"];

/// Structs of another runtime, each with the one of CUDA 13 that gets their plain fields by name.
pub const COPIED_FROM_CUDA_12: Pairs = &[
    ("cudaDeviceProp", "cudaDeviceProp"),
    ("cudaFuncAttributes", "cudaFuncAttributes"),
    ("cudaPointerAttributes", "cudaPointerAttributes"),
];
pub const COPIED_FROM_HIP: Pairs = &[
    ("hipDeviceProp_tR0600", "cudaDeviceProp"),
    ("hipPointerAttribute_t", "cudaPointerAttributes"),
];

/// NVRTC's types that `Compiler` takes.
pub const COMPILER_TYPES: Names = &["nvrtcProgram", "nvrtcResult"];

/// The types that `portable` declares itself, in `own_types.rs`.
pub const OWN_TYPES: Names = &["cudaKernelNodeParams"];

/// Types that no signature has, and that a program needs all the same.
pub const MORE_TYPES: Names = &["cudaComputeMode", "cudaSharedCarveout"];
