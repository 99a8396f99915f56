/* A fake GPU runtime, with host memory as the device. It is compiled against each vendor's real
 * headers, so every layout and number is theirs. It is no emulator: it knows one kernel, `add`. */

#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HIP
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define N(name) hip##name
#define EITHER(cuda, hip) hip
#else
#include <cuda_runtime_api.h>
#define N(name) cuda##name
#define EITHER(cuda, hip) cuda
#endif

#define CUDA_13 (CUDART_VERSION >= 13000)
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define OK N(Success)
#define INVALID N(ErrorInvalidValue)

/* Names a value by what the headers say that it means. */
#define IS(value, name, text) (value) == N(name) ? text:

typedef N(Error_t) Status;
typedef N(Stream_t) Stream;

/* Records a call for the tests, which read `fake_last_call`. */
Status record(const char *format, ...);
const char *location_name(struct N(MemLocation) location);
