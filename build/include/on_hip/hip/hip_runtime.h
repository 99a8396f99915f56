/* The real header is for kernels, and the libraries take only the API from it. */
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
