//! Where `portable` departs from the rule that `cudaX` is `hipX`. A key may hold several names.

use super::{Binding, CUDA_12, CUDA_13, HIP_6, HIP_7, Names, Pairs};

/// In the order of `portable::Runtime`, which is that of the columns in the generated list.
pub const RUNTIMES: [&Binding; 4] = [&CUDA_12, &CUDA_13, &HIP_6, &HIP_7];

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
    // HIP's twins of these take a host stub, and a kernel from an image has none.
    ("cudaFuncSetAttribute cudaFuncSetCacheConfig", ""),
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

/// The flags that a function takes as an integer: the functions, a name, and the flags or their
/// enum. Every other integer that is called `flags` is reserved, and must be zero.
pub const FLAGS: &[(&str, &str, &str)] = &[
    (
        "cudaSetDeviceFlags",
        "device_flags",
        "cudaDeviceScheduleSpin cudaDeviceScheduleYield cudaDeviceScheduleBlockingSync cudaDeviceMapHost cudaDeviceLmemResizeToMax cudaDeviceSyncMemops",
    ),
    (
        "cudaStreamCreateWithFlags cudaStreamCreateWithPriority",
        "stream_flags",
        "cudaStreamNonBlocking",
    ),
    ("cudaStreamWaitEvent", "wait_flags", "cudaEventWaitExternal"),
    ("cudaEventRecordWithFlags", "record_flags", "cudaEventRecordExternal"),
    (
        "cudaEventCreateWithFlags",
        "event_flags",
        "cudaEventBlockingSync cudaEventDisableTiming cudaEventInterprocess",
    ),
    ("cudaIpcOpenMemHandle", "ipc_flags", "cudaIpcMemLazyEnablePeerAccess"),
    (
        "cudaMallocManaged cudaStreamAttachMemAsync",
        "attach_flags",
        "cudaMemAttachGlobal cudaMemAttachHost cudaMemAttachSingle",
    ),
    (
        "cudaHostAlloc",
        "host_flags",
        "cudaHostAllocPortable cudaHostAllocMapped cudaHostAllocWriteCombined",
    ),
    (
        "cudaHostRegister",
        "register_flags",
        "cudaHostRegisterPortable cudaHostRegisterMapped cudaHostRegisterIoMemory cudaHostRegisterReadOnly",
    ),
    (
        "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
        "occupancy_flags",
        "cudaOccupancyDisableCachingOverride",
    ),
    (
        "cudaStreamUpdateCaptureDependencies",
        "capture_flags",
        "cudaStreamUpdateCaptureDependenciesFlags",
    ),
    (
        "cudaGraphInstantiate cudaGraphInstantiateWithFlags",
        "instantiate_flags",
        "cudaGraphInstantiateFlags",
    ),
    ("cudaGraphDebugDotPrint", "dot_flags", "cudaGraphDebugDotFlags"),
    ("cudaUserObjectCreate", "object_flags", "cudaUserObjectFlags"),
    ("cudaGraphRetainUserObject", "retain_flags", "cudaUserObjectRetainFlags"),
];

/// Each function that `src/portable/adapters` has, with the functions of CUDA 12 and of HIP that
/// it calls. It can do without all but the first of each, and is not used where there are none.
pub const ADAPTED: &[(&str, &str, &str)] = &[
    ("cudaGetDeviceProperties", "cudaGetDeviceProperties", "hipGetDeviceProperties"),
    ("cudaPointerGetAttributes", "cudaPointerGetAttributes", "hipPointerGetAttributes"),
    ("cudaMallocHost", "", "hipHostMalloc"),
    ("cudaMemAdvise", "cudaMemAdvise cudaMemAdvise_v2", "hipMemAdvise"),
    ("cudaMemPrefetchAsync", "cudaMemPrefetchAsync cudaMemPrefetchAsync_v2", "hipMemPrefetchAsync"),
    ("cudaMemPoolCreate", "cudaMemPoolCreate", "hipMemPoolCreate"),
    ("cudaMemPoolSetAccess", "cudaMemPoolSetAccess", "hipMemPoolSetAccess"),
    ("cudaMemPoolGetAccess", "cudaMemPoolGetAccess", "hipMemPoolGetAccess"),
    ("cudaStreamGetCaptureInfo", "cudaStreamGetCaptureInfo", "hipStreamGetCaptureInfo_v2"),
    (
        "cudaStreamUpdateCaptureDependencies",
        "cudaStreamUpdateCaptureDependencies",
        "hipStreamUpdateCaptureDependencies",
    ),
    ("cudaGraphExecUpdate", "", "hipGraphExecUpdate"),
    ("cudaLibraryLoadData", "", "hipModuleLoadData"),
    ("cudaLibraryLoadFromFile", "", "hipModuleLoad"),
    ("cudaLaunchKernel", "", "hipModuleLaunchKernel"),
    ("cudaLaunchCooperativeKernel", "", "hipModuleLaunchCooperativeKernel"),
    ("cudaFuncGetAttributes", "cudaFuncGetAttributes", "hipFuncGetAttribute"),
];

/// Enums that the adapters translate.
pub const TRANSLATED: Names = &[
    "cudaError",
    "cudaGraphExecUpdateResult",
    "cudaMemAccessFlags",
    "cudaMemAllocationHandleType",
    "cudaMemAllocationType",
    "cudaMemLocationType",
    "cudaMemoryAdvise",
    "cudaMemoryType",
    "cudaStreamCaptureStatus",
];

/// Constants that the adapters use.
pub const NATIVE_CONSTANTS: Names = &["cudaCpuDeviceId", "hipCpuDeviceId", "hipHostMallocDefault"];

/// Structs of another runtime, each with the one of CUDA 13 that gets their plain fields by name.
pub const COPIED: Pairs = &[
    ("cudaDeviceProp hipDeviceProp_tR0600", "cudaDeviceProp"),
    ("cudaPointerAttributes hipPointerAttribute_t", "cudaPointerAttributes"),
    ("cudaFuncAttributes", "cudaFuncAttributes"),
];

/// Types that no signature has, and that a program needs all the same.
pub const MORE_TYPES: Names = &["cudaComputeMode", "cudaSharedCarveout"];

/// The functions that have a twin in HIP and that `portable` does not have, with the reasons.
pub const LEFT_OUT: Pairs = &[
    (
        "cudaArrayGetInfo cudaCreateChannelDesc cudaCreateSurfaceObject cudaCreateTextureObject
         cudaDestroySurfaceObject cudaDestroyTextureObject cudaDeviceGetTexture1DLinearMaxWidth
         cudaFreeArray cudaFreeMipmappedArray cudaGetChannelDesc cudaGetMipmappedArrayLevel
         cudaGetTextureObjectResourceDesc cudaGetTextureObjectResourceViewDesc
         cudaGetTextureObjectTextureDesc cudaMalloc3DArray cudaMallocArray
         cudaMallocMipmappedArray cudaMemcpy2DArrayToArray cudaMemcpy2DFromArray
         cudaMemcpy2DFromArrayAsync cudaMemcpy2DToArray cudaMemcpy2DToArrayAsync
         cudaMemcpyFromArray cudaMemcpyToArray",
        "Arrays, textures and surfaces: their formats and descriptors differ.",
    ),
    (
        "cudaDestroyExternalMemory cudaDestroyExternalSemaphore cudaExternalMemoryGetMappedBuffer
         cudaExternalMemoryGetMappedMipmappedArray cudaGraphAddExternalSemaphoresSignalNode
         cudaGraphAddExternalSemaphoresWaitNode
         cudaGraphExecExternalSemaphoresSignalNodeSetParams
         cudaGraphExecExternalSemaphoresWaitNodeSetParams
         cudaGraphExternalSemaphoresSignalNodeGetParams
         cudaGraphExternalSemaphoresSignalNodeSetParams
         cudaGraphExternalSemaphoresWaitNodeGetParams
         cudaGraphExternalSemaphoresWaitNodeSetParams cudaGraphicsMapResources
         cudaGraphicsResourceGetMappedPointer cudaGraphicsSubResourceGetMappedArray
         cudaGraphicsUnmapResources cudaGraphicsUnregisterResource cudaImportExternalMemory
         cudaImportExternalSemaphore cudaSignalExternalSemaphoresAsync
         cudaWaitExternalSemaphoresAsync",
        "External memory, semaphores and graphics: their descriptors differ.",
    ),
    (
        "cudaGraphAddKernelNode cudaGraphAddMemAllocNode cudaGraphAddMemsetNode cudaGraphAddNode
         cudaGraphExecKernelNodeSetParams cudaGraphExecMemsetNodeSetParams
         cudaGraphExecNodeSetParams cudaGraphKernelNodeGetAttribute cudaGraphKernelNodeGetParams
         cudaGraphKernelNodeSetAttribute cudaGraphKernelNodeSetParams
         cudaGraphMemAllocNodeGetParams cudaGraphMemsetNodeGetParams cudaGraphMemsetNodeSetParams
         cudaGraphNodeGetType cudaGraphNodeSetParams",
        "These nodes' parameters and types differ. Capture a stream, and update the graph from another.",
    ),
    (
        "cudaGraphAddDependencies cudaGraphGetEdges cudaGraphNodeGetDependencies
         cudaGraphNodeGetDependentNodes cudaGraphRemoveDependencies cudaStreamBeginCaptureToGraph",
        "HIP's edges have no data, or other data. Name a node's dependencies when adding it.",
    ),
    (
        "cudaGraphInstantiateWithParams cudaLaunchKernelExC cudaMemcpy3DBatchAsync
         cudaMemcpyBatchAsync cudaMemRangeGetAttributes cudaStreamGetAttribute
         cudaStreamSetAttribute",
        "They take structs or lists of attributes that differ, and each has a plainer form.",
    ),
    (
        "cudaChooseDevice",
        "It compares each runtime's own properties. Choose by `cudaGetDeviceProperties`.",
    ),
    (
        "cudaStreamAddCallback",
        "The callback would get HIP's status. `cudaLaunchHostFunc` gets none.",
    ),
    ("cudaGetDriverEntryPoint", "It looks up the vendor's own names."),
    (
        "cudaFuncSetSharedMemConfig cudaOccupancyAvailableDynamicSMemPerBlock cudaGetFuncBySymbol",
        "HIP's twins take a host stub, and a kernel from an image has none.",
    ),
    ("cudaStreamCopyAttributes", "Stream attributes are left out."),
    (
        "cudaLibraryEnumerateKernels cudaLibraryGetKernelCount",
        "HIP's twins take one of its libraries, and here a library is a module.",
    ),
];
