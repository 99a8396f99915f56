// CUDA's half precision on AMD.
#pragma once
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__
#include <portable/narrow_types.h>

// hipRTC has its own types of these names built in, and these functions that make them.
#define __half __cuda_half
#define __half2 __cuda_half2
#define __half_raw __cuda_half_raw
#define __half2_raw __cuda_half2_raw
#define half __cuda_plain_half
#define half2 __cuda_plain_half2
#define __float2half __cuda_float2half
#define __float2half2_rn __cuda_float2half2_rn
#define __floats2half2_rn __cuda_floats2half2_rn
#define __float22half2_rn __cuda_float22half2_rn
#define __short_as_half __cuda_short_as_half
#define __ushort_as_half __cuda_ushort_as_half
#define make_half2 __cuda_plain_make_half2
#define __float2half_rn __cuda_float2half_rn
#define __float2half_rz __cuda_float2half_rz
#define __float2half_rd __cuda_float2half_rd
#define __float2half_ru __cuda_float2half_ru
#define __short2half_rn __cuda_short2half_rn
#define __short2half_rz __cuda_short2half_rz
#define __short2half_rd __cuda_short2half_rd
#define __short2half_ru __cuda_short2half_ru
#define __ushort2half_rn __cuda_ushort2half_rn
#define __ushort2half_rz __cuda_ushort2half_rz
#define __ushort2half_rd __cuda_ushort2half_rd
#define __ushort2half_ru __cuda_ushort2half_ru
#define __int2half_rn __cuda_int2half_rn
#define __int2half_rz __cuda_int2half_rz
#define __int2half_rd __cuda_int2half_rd
#define __int2half_ru __cuda_int2half_ru
#define __uint2half_rn __cuda_uint2half_rn
#define __uint2half_rz __cuda_uint2half_rz
#define __uint2half_rd __cuda_uint2half_rd
#define __uint2half_ru __cuda_uint2half_ru
#define __ll2half_rn __cuda_ll2half_rn
#define __ll2half_rz __cuda_ll2half_rz
#define __ll2half_rd __cuda_ll2half_rd
#define __ll2half_ru __cuda_ll2half_ru
#define __ull2half_rn __cuda_ull2half_rn
#define __ull2half_rz __cuda_ull2half_rz
#define __ull2half_rd __cuda_ull2half_rd
#define __ull2half_ru __cuda_ull2half_ru

typedef __cuda::Narrow<__cuda::Half> __half, half, __nv_half, nv_half;
typedef __cuda::Pair<__cuda::Half> __half2, half2, __nv_half2, nv_half2;

#define __CUDA_FORMAT __cuda::Half
#define __CUDA_NAME(before, after) before##half##after
#include <portable/narrow_functions.h>
__CUDA_FUNCTION __half2 __half2half2(__half x) { return {x, x}; }

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
