/* A fake CUDA driver with what one launch needs, compiled against the real cuda.h. */

#define _GNU_SOURCE
#include <cuda.h>
#include <string.h>

#include "add_kernel.h"

static __thread CUcontext current;

CUresult cuDriverGetVersion(int *version) { return *version = CUDA_VERSION, CUDA_SUCCESS; }
CUresult cuInit(unsigned flags) { return CUDA_SUCCESS; }
/* NVRTC calls this in any driver that it finds in the process. */
CUresult cuGetExportTable(const void **table, const CUuuid *id) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return *device = ordinal, CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { return *context = (void *)1, CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }
CUresult cuCtxSynchronize(void) { return CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t size) {
  *pointer = (CUdeviceptr)malloc(size);
  return current ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}
CUresult cuMemFree(CUdeviceptr pointer) { return free((void *)pointer), CUDA_SUCCESS; }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) { return memcpy((void *)to, from, size), CUDA_SUCCESS; }
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) { return memcpy(to, (void *)from, size), CUDA_SUCCESS; }

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  *module = (CUmodule)image;
  return is_image_for(image, EM_CUDA) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}
CUresult cuModuleUnload(CUmodule module) { return CUDA_SUCCESS; }

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  *function = (void *)1;
  return image_names(module, name) ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                        unsigned bz, unsigned shared, CUstream stream, void **arguments, void **extra) {
  run_add(gx * bx, arguments);
  return CUDA_SUCCESS;
}

/* What `portable` asks of the driver. The runtime's fake binds no context, so there always is one. */

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) { return *id = 1, CUDA_SUCCESS; }

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *jit, void **jit_values, unsigned jit_count,
                           CUlibraryOption *own, void **own_values, unsigned own_count) {
  return cuModuleLoadData((CUmodule *)library, image);
}
CUresult cuLibraryUnload(CUlibrary library) { return CUDA_SUCCESS; }
CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
  return cuModuleGetFunction((CUfunction *)kernel, (CUmodule)library, name);
}
CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) { return *function = (void *)2, CUDA_SUCCESS; }

/* Each attribute's value is its number. */
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  return *value = attribute, function == (void *)2 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static CUDA_KERNEL_NODE_PARAMS the_node;
CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *launch) { return the_node = *launch, CUDA_SUCCESS; }
CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *launch) { return *launch = the_node, CUDA_SUCCESS; }
