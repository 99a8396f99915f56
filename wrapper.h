/* bindgen's input. The build script defines one BIND_* macro per run. */

#if defined(BIND_TRITON)
#include <triton/core/tritonserver.h>
#include <triton/core/tritonbackend.h>
#include <triton/core/tritonrepoagent.h>
#include <triton/core/tritoncache.h>

/* Servers from r25.12 call this entry point, which came with no new API version. */
extern "C" TRITONBACKEND_ISPEC TRITONSERVER_Error* TRITONBACKEND_ModelInstanceReady(
    TRITONBACKEND_ModelInstance* instance);

#elif defined(BIND_CUDA)
/* Declares the _ptsz and _ptds symbols; the generator derives each plain twin from them. */
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuda_runtime_api.h>
#include <library_types.h>

#ifdef __CUDA_RUNTIME_API_H__
/* Every runtime exports these, but their header comes in a package of its own. */
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
#endif

#elif defined(BIND_CUDA_DRIVER)
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuda.h>

/* From cudaProfiler.h, which the runtime's packages lack. */
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);

#if CUDA_VERSION >= 13000
/* The first forms of functions whose names now mean a later one. Their symbols have no suffix. */
CUresult cuMemAdvise_v1(CUdeviceptr start, size_t size, CUmem_advise advice, CUdevice device);
CUresult cuGraphAddNode_v1(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                           CUgraphNodeParams *parameters);
CUresult cuGraphAddDependencies_v1(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count);
CUresult cuGraphRemoveDependencies_v1(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count);
CUresult cuGraphGetEdges_v1(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count);
CUresult cuGraphNodeGetDependencies_v1(CUgraphNode node, CUgraphNode *dependencies, size_t *count);
CUresult cuGraphNodeGetDependentNodes_v1(CUgraphNode node, CUgraphNode *dependents, size_t *count);

/* The suffixed symbols that only CUDA 12's header selects. Every later driver has them too. */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int count, unsigned flags,
                        CUdevice device);
CUresult cuStreamGetCaptureInfo_v2_ptsz(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                        CUgraph *graph, const CUgraphNode **nodes, size_t *count);
CUresult cuStreamUpdateCaptureDependencies_ptsz(CUstream stream, CUgraphNode *nodes, size_t count,
                                                unsigned flags);
CUresult cuMemPrefetchAsync_ptsz(CUdeviceptr start, size_t size, CUdevice device, CUstream stream);
CUresult cuMemcpyBatchAsync_ptsz(CUdeviceptr *targets, CUdeviceptr *sources, size_t *sizes, size_t count,
                                 CUmemcpyAttributes *attributes, size_t *attribute_starts,
                                 size_t attribute_count, size_t *failed, CUstream stream);
CUresult cuMemcpy3DBatchAsync_ptsz(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies, size_t *failed,
                                   unsigned long long flags, CUstream stream);
#endif

#elif defined(BIND_NVRTC)
#include <nvrtc.h>

#elif defined(BIND_CUBLAS)
#include <cublas_v2.h>

#elif defined(BIND_CUBLAS_LT)
#include <cublasLt.h>

#elif defined(BIND_NCCL)
#include <nccl.h>

#elif defined(BIND_NVML)
#include <nvml.h>

#elif defined(BIND_CUTENSOR_MG)
#include <cutensorMg.h>

#elif defined(BIND_CUTENSOR_MP)
/* Its header uses CUDA's types before it includes them. */
#include <cutensor.h>
#include <cutensorMp.h>

#elif defined(BIND_HIP)
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>

#elif defined(BIND_HIPRTC)
#define __HIP_PLATFORM_AMD__
#include <hip/hiprtc.h>

#elif defined(BIND_HIPBLAS)
#define __HIP_PLATFORM_AMD__
#include <hipblas/hipblas.h>

#elif defined(BIND_HIPBLAS_LT)
#define __HIP_PLATFORM_AMD__
/* Leaves out the C++ classes for eight-bit floats, which no function takes. */
#define _HIPBLASLT_FLOAT8_H_
#include <hipblaslt/hipblaslt.h>

#elif defined(BIND_RCCL)
#define __HIP_PLATFORM_AMD__
#include <rccl/rccl.h>

#endif
