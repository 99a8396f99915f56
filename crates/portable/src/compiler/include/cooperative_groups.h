// A block, and its tiles of at most a warp. The grid's group is HIP's own.
#pragma once

namespace __cuda_groups {
using cooperative_groups::grid_group;
using cooperative_groups::this_grid;

struct thread_block {
    __CUDA_DEVICE void sync() { __syncthreads(); }
    __CUDA_DEVICE unsigned thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
    __CUDA_DEVICE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    __CUDA_DEVICE unsigned size() { return num_threads(); }
    __CUDA_DEVICE dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    __CUDA_DEVICE dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    __CUDA_DEVICE dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    __CUDA_DEVICE dim3 group_dim() { return dim_threads(); }
};

template <unsigned Size, class Parent = void> struct thread_block_tile {
    static_assert(Size <= 32 && Size && !(Size & Size - 1), "on AMD a tile's size is a power of two, of at most 32");
    unsigned __place, __count;

    template <class Other> __device__ operator thread_block_tile<Size, Other>() const { return {__place, __count}; }
    __device__ unsigned meta_group_rank() const { return __place; }
    __device__ unsigned meta_group_size() const { return __count; }
    __CUDA_DEVICE void sync() { __syncwarp(); }
    __CUDA_DEVICE unsigned thread_rank() { return __cuda::lane() % Size; }
    __CUDA_DEVICE constexpr unsigned num_threads() { return Size; }
    __CUDA_DEVICE constexpr unsigned size() { return Size; }
    template <class Value> __CUDA_DEVICE Value shfl(Value x, int source) { return __shfl_sync(~0u, x, source, Size); }
    template <class Value> __CUDA_DEVICE Value shfl_up(Value x, unsigned by) { return __shfl_up_sync(~0u, x, by, Size); }
    template <class Value> __CUDA_DEVICE Value shfl_down(Value x, unsigned by) { return __shfl_down_sync(~0u, x, by, Size); }
    template <class Value> __CUDA_DEVICE Value shfl_xor(Value x, unsigned bits) { return __shfl_xor_sync(~0u, x, bits, Size); }
    __CUDA_DEVICE unsigned ballot(int vote) { return __own(__ballot_sync(~0u, vote)); }
    __CUDA_DEVICE int any(int vote) { return ballot(vote) != 0; }
    __CUDA_DEVICE int all(int vote) { return ballot(!vote) == 0; }
    template <class Value> __CUDA_DEVICE unsigned match_any(Value x) { return __own(__match_any_sync(~0u, x)); }
    __CUDA_DEVICE unsigned __own(unsigned lanes) { return lanes >> (__cuda::lane() & -Size) & ~0u >> (32 - Size); }
};

__CUDA_DEVICE thread_block this_thread_block() { return {}; }

template <unsigned Size, class Parent> __CUDA_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
}

template <class Group> __CUDA_DEVICE void sync(const Group &group) { group.sync(); }
}

// hipRTC has a namespace of this name built in, whose tiles are parts of a wave.
#define cooperative_groups __cuda_groups
