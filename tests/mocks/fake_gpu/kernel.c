/* Images and launches. A library is its image, and there is one kernel. */

#include "common.h"

#include "add_kernel.h"

#define KERNEL ((void *)0x50)

typedef EITHER(cudaLibrary_t, hipModule_t) Library;
typedef EITHER(const void *, hipFunction_t) Kernel;

#ifdef HIP
#define OPTIONS
#else
#define OPTIONS , enum cudaJitOption *jit, void **jit_values, unsigned jit_count, enum cudaLibraryOption *own, void **own_values, unsigned own_count
#endif

Status EITHER(cudaLibraryLoadData, hipModuleLoadData)(Library *library, const void *image OPTIONS) {
  record("LoadData");
  *library = (Library)image;
  return is_image_for(image, EITHER(EM_CUDA, EM_AMDGPU)) ? OK : EITHER(cudaErrorInvalidKernelImage, hipErrorInvalidImage);
}

Status EITHER(cudaLibraryLoadFromFile, hipModuleLoad)(Library *library, const char *file OPTIONS) {
  *library = (void *)0x60;
  return record("LoadFromFile %s", file);
}

Status EITHER(cudaLibraryUnload, hipModuleUnload)(Library library) { return OK; }

Status EITHER(cudaLibraryGetKernel, hipModuleGetFunction)(EITHER(cudaKernel_t, hipFunction_t) *kernel, Library library, const char *name) {
  *kernel = KERNEL;
  return image_names(library, name) ? OK : EITHER(cudaErrorSymbolNotFound, hipErrorNotFound);
}

static Status launch(const char *how, Kernel kernel, dim3 grid, dim3 block, void **arguments, size_t shared, Stream stream) {
  if (kernel != KERNEL) return N(ErrorInvalidDeviceFunction);
  run_add(grid.x * block.x, arguments);
  return record("%s %u %u %u by %u %u %u, %zu, %p", how, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, stream);
}

#ifdef HIP
#define SHAPE unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared
Status hipModuleLaunchKernel(Kernel kernel, SHAPE, Stream stream, void **arguments, void **extra) {
  return extra ? INVALID : launch("Launch", kernel, (dim3){gx, gy, gz}, (dim3){bx, by, bz}, arguments, shared, stream);
}
Status hipModuleLaunchCooperativeKernel(Kernel kernel, SHAPE, Stream stream, void **arguments) {
  return launch("Cooperate", kernel, (dim3){gx, gy, gz}, (dim3){bx, by, bz}, arguments, shared, stream);
}

Status hipFuncGetAttribute(int *value, hipFunction_attribute attribute, Kernel kernel) {
  const hipFunction_attribute order[] = {
      HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
      HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, HIP_FUNC_ATTRIBUTE_NUM_REGS, HIP_FUNC_ATTRIBUTE_PTX_VERSION,
      HIP_FUNC_ATTRIBUTE_BINARY_VERSION, HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA,
      HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT};
  for (*value = COUNT(order); *value && order[*value - 1] != attribute;) --*value;
  return kernel == KERNEL ? OK : hipErrorInvalidDeviceFunction;
}
#else
Status cudaLaunchKernel(Kernel kernel, dim3 grid, dim3 block, void **arguments, size_t shared, Stream stream) {
  return launch("Launch", kernel, grid, block, arguments, shared, stream);
}
Status cudaLaunchCooperativeKernel(Kernel kernel, dim3 grid, dim3 block, void **arguments, size_t shared, Stream stream) {
  return launch("Cooperate", kernel, grid, block, arguments, shared, stream);
}

Status cudaFuncGetAttributes(struct cudaFuncAttributes *out, Kernel kernel) {
  *out = (struct cudaFuncAttributes){
      .sharedSizeBytes = 1, .constSizeBytes = 2, .localSizeBytes = 3, .maxThreadsPerBlock = 4, .numRegs = 5,
      .ptxVersion = 6, .binaryVersion = 7, .cacheModeCA = 8, .maxDynamicSharedSizeBytes = 9,
      .preferredShmemCarveout = 10, .nonPortableClusterSizeAllowed = 11};
  /* CUDA 13 has fields where CUDA 12 has these. */
  if (!CUDA_13) memset(out->reserved, 0x7e, sizeof out->reserved);
  return kernel == KERNEL ? OK : cudaErrorInvalidDeviceFunction;
}
#endif

Status EITHER(cudaOccupancyMaxActiveBlocksPerMultiprocessor, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor)(
    int *blocks, Kernel kernel, int block_size, size_t shared) {
  *blocks = 2048 / block_size;
  return kernel == KERNEL ? OK : N(ErrorInvalidDeviceFunction);
}
