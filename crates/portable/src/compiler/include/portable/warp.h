// Warps of 32 lanes. A wave of 64 is two of them, which share nothing.
#pragma once

static constexpr int __cuda_warp_size = 32;
#ifndef warpSize
#define warpSize __cuda_warp_size
#endif

namespace __cuda {
__CUDA_DEVICE int lane() { return __lane_id() & 31; }
__CUDA_DEVICE int first_of_warp() { return __lane_id() & 32; }

template <class __T> __CUDA_DEVICE __T of_lane(__T value, int source) {
    int words[(sizeof(__T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(__T));
#pragma unroll
    for (int &word : words) word = __builtin_amdgcn_ds_bpermute(4 * (first_of_warp() + source), word);
    __builtin_memcpy(&value, words, sizeof(__T));
    return value;
}

// A lane beyond the end of this lane's group stands for this lane.
template <class __T> __CUDA_DEVICE __T within(__T value, int source, int width) {
    return of_lane(value, source > (lane() | width - 1) ? lane() : source);
}

template <class __T, class Work> __CUDA_DEVICE __T fold(unsigned mask, __T value, __T all, Work work) {
    for (int source = 0; source < 32; source++) {
        __T theirs = of_lane(value, source);
        if (mask >> source & 1) all = work(all, theirs);
    }
    return all;
}
}

template <class __T> __CUDA_DEVICE __T __cuda_shfl(unsigned, __T value, int source, int width = 32) {
    return __cuda::of_lane(value, (__cuda::lane() & -width) + (source & width - 1));
}
template <class __T> __CUDA_DEVICE __T __cuda_shfl_up(unsigned, __T value, unsigned distance, int width = 32) {
    int lane = __cuda::lane(), source = lane - int(distance & 31);
    return __cuda::of_lane(value, source < (lane & -width) ? lane : source);
}
template <class __T> __CUDA_DEVICE __T __cuda_shfl_down(unsigned, __T value, unsigned distance, int width = 32) {
    return __cuda::within(value, __cuda::lane() + (distance & 31), width);
}
template <class __T> __CUDA_DEVICE __T __cuda_shfl_xor(unsigned, __T value, int bits, int width = 32) {
    return __cuda::within(value, __cuda::lane() ^ (bits & 31), width);
}

__CUDA_DEVICE unsigned __cuda_ballot(unsigned mask, int vote) { return __ballot(vote) >> __cuda::first_of_warp() & mask; }
__CUDA_DEVICE unsigned __cuda_activemask() { return __cuda_ballot(~0u, 1); }
__CUDA_DEVICE int __cuda_any(unsigned mask, int vote) { return __cuda_ballot(mask, vote) != 0; }
__CUDA_DEVICE int __cuda_all(unsigned mask, int vote) { return __cuda_ballot(mask, !vote) == 0; }
__CUDA_DEVICE int __uni_sync(unsigned mask, int vote) { return __cuda_all(mask, vote) | __cuda_all(mask, !vote); }

__CUDA_DEVICE void __cuda_syncwarp(unsigned = ~0u) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

template <class __T> __CUDA_DEVICE unsigned __cuda_match_any(unsigned mask, __T value) {
    static_assert(sizeof(__T) <= 8, "a match takes at most 64 bits");
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(__T));
    unsigned alike = 0;
    for (int source = 0; source < 32; source++) alike |= unsigned(__cuda::of_lane(bits, source) == bits) << source;
    return alike & __cuda_ballot(mask, 1);
}
template <class __T> __CUDA_DEVICE unsigned __cuda_match_all(unsigned mask, __T value, int *is_alike) {
    *is_alike = __cuda_match_any(mask, value) == __cuda_ballot(mask, 1);
    return *is_alike ? mask : 0;
}

#define __CUDA_REDUCTION(name, __T, start, result) \
    __CUDA_DEVICE __T __cuda_reduce_##name(unsigned mask, __T value) { \
        return __cuda::fold<__T>(__cuda_ballot(mask, 1), value, start, [](__T a, __T b) -> __T { return result; }); \
    }
__CUDA_REDUCTION(add, int, 0, unsigned(a) + b)
__CUDA_REDUCTION(add, unsigned, 0, a + b)
__CUDA_REDUCTION(min, int, value, a < b ? a : b)
__CUDA_REDUCTION(min, unsigned, value, a < b ? a : b)
__CUDA_REDUCTION(max, int, value, a < b ? b : a)
__CUDA_REDUCTION(max, unsigned, value, a < b ? b : a)
__CUDA_REDUCTION(and, unsigned, value, a & b)
__CUDA_REDUCTION(or, unsigned, 0, a | b)
__CUDA_REDUCTION(xor, unsigned, 0, a ^ b)

// HIP 7 has these names, for whole waves.
#define __shfl_sync __cuda_shfl
#define __shfl_up_sync __cuda_shfl_up
#define __shfl_down_sync __cuda_shfl_down
#define __shfl_xor_sync __cuda_shfl_xor
#define __ballot_sync __cuda_ballot
#define __activemask __cuda_activemask
#define __any_sync __cuda_any
#define __all_sync __cuda_all
#define __syncwarp __cuda_syncwarp
#define __match_any_sync __cuda_match_any
#define __match_all_sync __cuda_match_all
#define __reduce_add_sync __cuda_reduce_add
#define __reduce_min_sync __cuda_reduce_min
#define __reduce_max_sync __cuda_reduce_max
#define __reduce_and_sync __cuda_reduce_and
#define __reduce_or_sync __cuda_reduce_or
#define __reduce_xor_sync __cuda_reduce_xor
