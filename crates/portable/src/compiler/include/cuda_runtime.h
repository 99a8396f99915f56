// What a kernel takes from cuda.h and cuda_runtime.h, besides what is built in.
#pragma once
#include <stddef.h>
#include <limits.h>
#include <math.h>

#ifndef CUDA_VERSION
#define CUDA_VERSION 13000
#endif
#ifndef CUDART_VERSION
#define CUDART_VERSION 13000
#endif
