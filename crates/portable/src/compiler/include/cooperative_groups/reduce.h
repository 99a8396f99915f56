// A reduction over a tile.
#pragma once
#include <cooperative_groups.h>

namespace __cuda_groups {
#define __CUDA_FUNCTOR(name, result) \
    template <class Value> struct name { \
        __device__ Value operator()(Value a, Value b) const { return result; } \
    };
__CUDA_FUNCTOR(plus, a + b)
__CUDA_FUNCTOR(less, b < a ? b : a)
__CUDA_FUNCTOR(greater, a < b ? b : a)
__CUDA_FUNCTOR(bit_and, a & b)
__CUDA_FUNCTOR(bit_or, a | b)
__CUDA_FUNCTOR(bit_xor, a ^ b)

template <unsigned Size, class Parent, class Value, class Work>
__CUDA_DEVICE Value reduce(const thread_block_tile<Size, Parent> &tile, Value x, Work work) {
    for (unsigned bits = Size / 2; bits; bits /= 2) x = work(x, tile.shfl_xor(x, bits));
    return x;
}
}
