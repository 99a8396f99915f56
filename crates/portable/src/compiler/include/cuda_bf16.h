// CUDA's bfloat16 on AMD.
#pragma once
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__
#include <cuda_fp16.h>

typedef __cuda::Narrow<__cuda::Bfloat> __nv_bfloat16, nv_bfloat16;
typedef __cuda::Pair<__cuda::Bfloat> __nv_bfloat162, nv_bfloat162;

#define __CUDA_FORMAT __cuda::Bfloat
#define __CUDA_NAME(before, after) before##bfloat16##after
#include <portable/narrow_functions.h>
__CUDA_FUNCTION __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) { return {x, x}; }

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
