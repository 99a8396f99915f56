// Included before every source on AMD: what NVRTC has built in, and hipRTC lacks or does otherwise.
#pragma once

#define __CUDA_FUNCTION static __host__ __device__ inline __attribute__((always_inline))
#define __CUDA_DEVICE static __device__ inline __attribute__((always_inline))
#define __CUDA_METHOD __host__ __device__ __attribute__((always_inline))
#define __grid_constant__

#include <assert.h>
#include <portable/scalars.h>
#include <portable/packed.h>
#include <portable/warp.h>
#include <portable/cache_hints.h>
