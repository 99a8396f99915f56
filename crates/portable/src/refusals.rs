// Each call that is refused: the functions, and why. The reason is the error's text, and xtask copies
// it into each function's documentation.

refusals! {
    NO_SUCH_ATTRIBUTE: "cudaDeviceGetAttribute cuDeviceGetAttribute"
        => "HIP has no value for this attribute";
    NO_SUCH_LIMIT: "cudaDeviceGetLimit cudaDeviceSetLimit"
        => "HIP has no limit of this kind, such as that of printf";
    NO_SUCH_LOCATION: "cudaMemAdvise cudaMemPrefetchAsync"
        => "HIP takes no location but a device or the host";
    POOL_ACCESS: "cudaMemPoolSetAccess"
        => "HIP cannot take a device's access to a pool away";
    VIRTUAL_MEMORY_KIND: "cuMemCreate cuMemGetAllocationGranularity cuMemSetAccess cuMemGetAccess"
        => "HIP's virtual memory is only on a device, and has no flags for RDMA or usage";
    UNEVEN_MAPPINGS: "cuMemSetAccess"
        => "HIP 7 sets the access of mappings of uneven sizes only for all in a reservation at once";
    INTERPROCESS_EVENT: "cudaEventCreateWithFlags"
        => "before HIP 6.4 an interprocess event orders nothing";
    ENDING_THREAD: "cuCtxPushCurrent"
        => "on HIP, a thread that is ending has no stack of contexts";

    IMAGE_OPTIONS: "cudaLibraryLoadData cudaLibraryLoadFromFile"
        => "HIP ignores an image's options, and would not write what they ask for";
    KERNEL_ATTRIBUTE: "cudaFuncSetAttribute"
        => "HIP has no attribute of a kernel but its shared memory";
    LAUNCH_ATTRIBUTE: "cudaLaunchKernelExC"
        => "HIP has no clusters, and no other attribute that changes a launch's meaning";
    TOO_MANY_THREADS: "cudaLaunchKernel cudaLaunchCooperativeKernel cudaLaunchKernelExC cudaGraphAddKernelNode"
        => "AMD's hardware cannot count 2³² threads along one axis";

    CAPTURED_COOPERATIVE_LAUNCH: "cudaLaunchCooperativeKernel cudaLaunchKernelExC"
        => "HIP before 7.2 runs a cooperative launch at once in a capturing stream";
    CAPTURED_GRAPH_LAUNCH: "cudaGraphLaunch"
        => "HIP launches a graph at once in a capturing stream";
    CAPTURED_ROWS: "cudaMemset2DAsync cudaMemset3DAsync"
        => "HIP before 6.2 drops a captured memset of several rows";
    EDGE_DATA: "cudaStreamUpdateCaptureDependencies cudaGraphAddDependencies cudaGraphRemoveDependencies"
        => "an edge carries no data on HIP, or on CUDA before 12.3";
    MANY_EDGES: "cudaStreamGetCaptureInfo"
        => "on HIP, and on CUDA before 12.3, the data of at most 1,024 edges is given; pass null for it";

    KERNEL_NODE_EXTRA: "cudaGraphAddKernelNode cudaGraphKernelNodeSetParams cudaGraphExecKernelNodeSetParams"
        => "HIP has other markers in `extra`; use `kernelParams`";
    NODE_ACROSS_MAPPINGS: "cudaGraphAddMemcpyNode cudaGraphAddMemcpyNode1D cudaGraphAddMemsetNode cudaGraphMemcpyNodeSetParams cudaGraphMemsetNodeSetParams"
        => "on HIP 6 a node takes only one mapping of virtual memory; captured work may span several";
    LINEAR_NODE_STAYS_LINEAR: "cudaGraphMemcpyNodeSetParams cudaGraphExecMemcpyNodeSetParams"
        => "on HIP a captured linear copy cannot become a 2D or 3D copy";
    LINEAR_NODE_UNREADABLE: "cudaGraphMemcpyNodeGetParams"
        => "HIP 6 does not give the parameters of a captured linear copy";
    FOREIGN_COPY_NODE: "cudaGraphMemcpyNodeGetParams cudaGraphMemcpyNodeSetParams cudaGraphExecMemcpyNodeSetParams"
        => "HIP cannot treat the node of a driver's copy, or of a symbol's, as that of a plain copy";
    FREE_OF_A_CAPTURED_ALLOCATION: "cudaGraphAddMemFreeNode"
        => "HIP finds only the memory of an allocation node that was added, and none that was captured";
    EARLY_USER_OBJECTS: "cudaGraphRetainUserObject"
        => "HIP before 6.2 destroys the object with the graph, while an executable still needs it";

    KERNELS_ON_SEVERAL_DEVICES: "cudaGraphInstantiate cudaGraphInstantiateWithFlags cudaGraphClone cudaGraphAddChildGraphNode"
        => "HIP takes all of a graph's kernels for one device's, and HIP 7 also its copies with pinned memory";
    INSTANTIATION_FLAG: "cudaGraphInstantiate cudaGraphInstantiateWithFlags"
        => "HIP cannot launch a graph from the device";
    LAUNCH_ON_ANOTHER_DEVICE: "cudaGraphLaunch"
        => "HIP runs a graph on its stream's device, so that must be the device of its kernels, and on HIP 7 of its copies with pinned memory";
    HALF_UPDATED: "cudaGraphLaunch"
        => "HIP keeps half of an update that fails on a node's parameters; update again, or instantiate anew";
    OTHERS_GRAPH_MEMORY: "cudaGraphLaunch"
        => "where a graph frees its own memory at each launch, HIP would free what other graphs hold too";
    FREED_OUTSIDE: "cudaGraphLaunch"
        => "HIP 7 does not launch a graph again if its memory was freed outside it";
}
