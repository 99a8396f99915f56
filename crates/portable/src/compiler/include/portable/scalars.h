// Intrinsics on single numbers that HIP lacks, or whose twins differ at the edges.
#pragma once

namespace __cuda {
// To an integer as NVIDIA's hardware does it: the nearest that fits. `x` is whole.
template <class Integer, class Real> __CUDA_FUNCTION Integer saturated(Real x) {
    constexpr bool is_signed = Integer(-1) < 0;
    constexpr Integer most = ~0ull >> (64 - 8 * sizeof(Integer) + is_signed), least = Integer(~most);
    if (x != x) return sizeof(Integer) == 8 || sizeof(Real) == 8 ? Integer(1ull << (8 * sizeof(Integer) - 1)) : 0;
    return x >= Real(most) ? most : x <= Real(least) ? least : Integer(x);
}
__CUDA_FUNCTION float whole_rn(float x) { return __builtin_rintf(x); }
__CUDA_FUNCTION float whole_rz(float x) { return __builtin_truncf(x); }
__CUDA_FUNCTION float whole_rd(float x) { return __builtin_floorf(x); }
__CUDA_FUNCTION float whole_ru(float x) { return __builtin_ceilf(x); }
__CUDA_FUNCTION double whole_rn(double x) { return __builtin_rint(x); }
__CUDA_FUNCTION double whole_rz(double x) { return __builtin_trunc(x); }
__CUDA_FUNCTION double whole_rd(double x) { return __builtin_floor(x); }
__CUDA_FUNCTION double whole_ru(double x) { return __builtin_ceil(x); }

// The compiler cannot see through it, and so fuses nothing across it.
template <class Real> __CUDA_DEVICE Real unfused(Real x) {
    __asm__("" : "+v"(x));
    return x;
}
}

#define __CUDA_WHOLE(Integer, Real, mode, x) __cuda::saturated<Integer>(__cuda::whole_##mode(static_cast<Real>(x)))
#define __float2int_rn(...) __CUDA_WHOLE(int, float, rn, (__VA_ARGS__))
#define __float2int_rz(...) __CUDA_WHOLE(int, float, rz, (__VA_ARGS__))
#define __float2int_rd(...) __CUDA_WHOLE(int, float, rd, (__VA_ARGS__))
#define __float2int_ru(...) __CUDA_WHOLE(int, float, ru, (__VA_ARGS__))
#define __float2uint_rn(...) __CUDA_WHOLE(unsigned, float, rn, (__VA_ARGS__))
#define __float2uint_rz(...) __CUDA_WHOLE(unsigned, float, rz, (__VA_ARGS__))
#define __float2uint_rd(...) __CUDA_WHOLE(unsigned, float, rd, (__VA_ARGS__))
#define __float2uint_ru(...) __CUDA_WHOLE(unsigned, float, ru, (__VA_ARGS__))
#define __float2ll_rn(...) __CUDA_WHOLE(long long, float, rn, (__VA_ARGS__))
#define __float2ll_rz(...) __CUDA_WHOLE(long long, float, rz, (__VA_ARGS__))
#define __float2ll_rd(...) __CUDA_WHOLE(long long, float, rd, (__VA_ARGS__))
#define __float2ll_ru(...) __CUDA_WHOLE(long long, float, ru, (__VA_ARGS__))
#define __float2ull_rn(...) __CUDA_WHOLE(unsigned long long, float, rn, (__VA_ARGS__))
#define __float2ull_rz(...) __CUDA_WHOLE(unsigned long long, float, rz, (__VA_ARGS__))
#define __float2ull_rd(...) __CUDA_WHOLE(unsigned long long, float, rd, (__VA_ARGS__))
#define __float2ull_ru(...) __CUDA_WHOLE(unsigned long long, float, ru, (__VA_ARGS__))
#define __double2int_rn(...) __CUDA_WHOLE(int, double, rn, (__VA_ARGS__))
#define __double2int_rz(...) __CUDA_WHOLE(int, double, rz, (__VA_ARGS__))
#define __double2int_rd(...) __CUDA_WHOLE(int, double, rd, (__VA_ARGS__))
#define __double2int_ru(...) __CUDA_WHOLE(int, double, ru, (__VA_ARGS__))
#define __double2uint_rn(...) __CUDA_WHOLE(unsigned, double, rn, (__VA_ARGS__))
#define __double2uint_rz(...) __CUDA_WHOLE(unsigned, double, rz, (__VA_ARGS__))
#define __double2uint_rd(...) __CUDA_WHOLE(unsigned, double, rd, (__VA_ARGS__))
#define __double2uint_ru(...) __CUDA_WHOLE(unsigned, double, ru, (__VA_ARGS__))
#define __double2ll_rn(...) __CUDA_WHOLE(long long, double, rn, (__VA_ARGS__))
#define __double2ll_rz(...) __CUDA_WHOLE(long long, double, rz, (__VA_ARGS__))
#define __double2ll_rd(...) __CUDA_WHOLE(long long, double, rd, (__VA_ARGS__))
#define __double2ll_ru(...) __CUDA_WHOLE(long long, double, ru, (__VA_ARGS__))
#define __double2ull_rn(...) __CUDA_WHOLE(unsigned long long, double, rn, (__VA_ARGS__))
#define __double2ull_rz(...) __CUDA_WHOLE(unsigned long long, double, rz, (__VA_ARGS__))
#define __double2ull_rd(...) __CUDA_WHOLE(unsigned long long, double, rd, (__VA_ARGS__))
#define __double2ull_ru(...) __CUDA_WHOLE(unsigned long long, double, ru, (__VA_ARGS__))

// CUDA never fuses these with a neighbour.
__CUDA_DEVICE float __cuda_fmul(float a, float b) { return __cuda::unfused(a * b); }
__CUDA_DEVICE float __cuda_fadd(float a, float b) { return __cuda::unfused(a) + __cuda::unfused(b); }
__CUDA_DEVICE float __cuda_fsub(float a, float b) { return __cuda_fadd(a, -b); }
__CUDA_DEVICE double __cuda_dmul(double a, double b) { return __cuda::unfused(a * b); }
__CUDA_DEVICE double __cuda_dadd(double a, double b) { return __cuda::unfused(a) + __cuda::unfused(b); }
__CUDA_DEVICE double __cuda_dsub(double a, double b) { return __cuda_dadd(a, -b); }
#define __fmul_rn __cuda_fmul
#define __fadd_rn __cuda_fadd
#define __fsub_rn __cuda_fsub
#define __dmul_rn __cuda_dmul
#define __dadd_rn __cuda_dadd
#define __dsub_rn __cuda_dsub

// HIP's roots are approximate, and its saturation keeps a NaN.
__CUDA_DEVICE float __cuda_fsqrt(float x) { return __builtin_sqrt(double(x)); }
__CUDA_DEVICE float __cuda_frsqrt(float x) { return 1 / __builtin_sqrt(double(x)); }
__CUDA_FUNCTION float __cuda_saturate(float x) { return x > 0 ? x < 1 ? x : 1 : 0; }
#define __fsqrt_rn __cuda_fsqrt
#define __frsqrt_rn __cuda_frsqrt
#define __saturatef __cuda_saturate

// HIP 6's overflow. cuda_fp16.h adds to `__hadd`.
__CUDA_DEVICE int __cuda_hadd(int a, int b) { return (static_cast<long long>(a) + b) >> 1; }
__CUDA_DEVICE int __cuda_rhadd(int a, int b) { return (a + 1ll + b) >> 1; }
__CUDA_DEVICE unsigned __cuda_uhadd(unsigned a, unsigned b) { return (a + 0ull + b) >> 1; }
__CUDA_DEVICE unsigned __cuda_urhadd(unsigned a, unsigned b) { return (a + 1ull + b) >> 1; }
#define __hadd __cuda_hadd
#define __rhadd __cuda_rhadd
#define __uhadd __cuda_uhadd
#define __urhadd __cuda_urhadd

// With mixed signs, CUDA compares as unsigned. HIP would take `int` or `double`.
#define __CUDA_MIXED(A, B, Common) \
    __CUDA_DEVICE Common min(A a, B b) { return (Common)a < (Common)b ? a : b; } \
    __CUDA_DEVICE Common max(A a, B b) { return (Common)a > (Common)b ? a : b; }
#define __CUDA_SIGNS(T) \
    __CUDA_MIXED(T, unsigned T, unsigned T) \
    __CUDA_MIXED(unsigned T, T, unsigned T) \
    __CUDA_MIXED(unsigned T, unsigned T, unsigned T)
__CUDA_SIGNS(int)
__CUDA_SIGNS(long)
__CUDA_SIGNS(long long)

// A template, since HIP 7 has the function.
template <class = void> __CUDA_DEVICE unsigned short atomicCAS(unsigned short *at, unsigned short expected, unsigned short value) {
    __hip_atomic_compare_exchange_strong(at, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    return expected;
}
__CUDA_DEVICE void __trap() { __builtin_trap(); }
__CUDA_DEVICE void __nanosleep(unsigned) { __builtin_amdgcn_s_sleep(1); }
