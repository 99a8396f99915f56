// The functions of one 16-bit float. cuda_fp16.h and cuda_bf16.h each include this with their own
// __CUDA_FORMAT, and with __CUDA_NAME(a, b), which puts the type's name between two parts.
#define __One __cuda::Narrow<__CUDA_FORMAT>
#define __Two __cuda::Pair<__CUDA_FORMAT>

// Conversions.
#define __CUDA_FROM(prefix, Source, suffix, mode) \
    __CUDA_FUNCTION __One __CUDA_NAME(prefix, suffix)(Source x) { \
        return __CUDA_FORMAT::Raw{__cuda::rounded<__CUDA_FORMAT>(__cuda::odd(x), mode)}; \
    }
#define __CUDA_FROM_EACH_WAY(prefix, Source) \
    __CUDA_FROM(prefix, Source, _rn, cudaRoundNearest) __CUDA_FROM(prefix, Source, _rz, cudaRoundZero) \
    __CUDA_FROM(prefix, Source, _rd, cudaRoundMinInf) __CUDA_FROM(prefix, Source, _ru, cudaRoundPosInf)
#define __CUDA_TO(name, Integer, mode) \
    __CUDA_FUNCTION Integer __CUDA_NAME(__, 2##name##_##mode)(__One x) { return __CUDA_WHOLE(Integer, float, mode, x); }
#define __CUDA_BOTH_WAYS(name, Integer) \
    __CUDA_FROM_EACH_WAY(__##name##2, Integer) \
    __CUDA_TO(name, Integer, rn) __CUDA_TO(name, Integer, rz) __CUDA_TO(name, Integer, rd) __CUDA_TO(name, Integer, ru)
__CUDA_FROM(__float2, float, , cudaRoundNearest)
__CUDA_FROM(__double2, double, , cudaRoundNearest)
__CUDA_FROM_EACH_WAY(__float2, float)
__CUDA_BOTH_WAYS(short, short)
__CUDA_BOTH_WAYS(ushort, unsigned short)
__CUDA_BOTH_WAYS(int, int)
__CUDA_BOTH_WAYS(uint, unsigned)
__CUDA_BOTH_WAYS(ll, long long)
__CUDA_BOTH_WAYS(ull, unsigned long long)
__CUDA_TO(char, signed char, rz)
__CUDA_TO(uchar, unsigned char, rz)
__CUDA_FUNCTION float __CUDA_NAME(__, 2float)(__One x) { return x; }
__CUDA_FUNCTION short __CUDA_NAME(__, _as_short)(__One x) { return x.__x; }
__CUDA_FUNCTION unsigned short __CUDA_NAME(__, _as_ushort)(__One x) { return x.__x; }
__CUDA_FUNCTION __One __CUDA_NAME(__ushort_as_, )(unsigned short bits) { return __CUDA_FORMAT::Raw{bits}; }
__CUDA_FUNCTION __One __CUDA_NAME(__short_as_, )(short bits) { return __CUDA_FORMAT::Raw{static_cast<unsigned short>(bits)}; }

// Pairs.
__CUDA_FUNCTION __Two __CUDA_NAME(make_, 2)(__One low, __One high) { return {low, high}; }
__CUDA_FUNCTION __Two __CUDA_NAME(__halves2, 2)(__One low, __One high) { return {low, high}; }
__CUDA_FUNCTION __Two __CUDA_NAME(__floats2, 2_rn)(float low, float high) { return {low, high}; }
__CUDA_FUNCTION __Two __CUDA_NAME(__float2, 2_rn)(float x) { return {x, x}; }
__CUDA_FUNCTION __Two __CUDA_NAME(__float22, 2_rn)(float2 x) { return {x.x, x.y}; }
__CUDA_FUNCTION float2 __CUDA_NAME(__, 22float2)(__Two a) { return {float(a.x), float(a.y)}; }
__CUDA_FUNCTION float __low2float(__Two a) { return a.x; }
__CUDA_FUNCTION float __high2float(__Two a) { return a.y; }
__CUDA_FUNCTION __One __CUDA_NAME(__low2, )(__Two a) { return a.x; }
__CUDA_FUNCTION __One __CUDA_NAME(__high2, )(__Two a) { return a.y; }
__CUDA_FUNCTION __Two __CUDA_NAME(__low2, 2)(__Two a) { return {a.x, a.x}; }
__CUDA_FUNCTION __Two __CUDA_NAME(__high2, 2)(__Two a) { return {a.y, a.y}; }
__CUDA_FUNCTION __Two __CUDA_NAME(__lows2, 2)(__Two a, __Two b) { return {a.x, b.x}; }
__CUDA_FUNCTION __Two __CUDA_NAME(__highs2, 2)(__Two a, __Two b) { return {a.y, b.y}; }
__CUDA_FUNCTION __Two __lowhigh2highlow(__Two a) { return {a.y, a.x}; }

// Arithmetic, for one and for a pair. In a result, `a`, `b` and `c` are floats.
#define __CUDA_UNARY(name, of_pair, result) \
    __CUDA_DEVICE __One name(__One x) { float a = x; return float(result); } \
    __CUDA_DEVICE __Two of_pair(__Two a) { return {name(a.x), name(a.y)}; }
#define __CUDA_BINARY(name, of_pair, result) \
    __CUDA_DEVICE __One name(__One x, __One y) { float a = x, b = y; return float(result); } \
    __CUDA_DEVICE __Two of_pair(__Two a, __Two b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define __CUDA_TERNARY(name, of_pair, result) \
    __CUDA_DEVICE __One name(__One x, __One y, __One z) { float sum = __CUDA_FORMAT::fma(x, y, z); return float(result); } \
    __CUDA_DEVICE __Two of_pair(__Two a, __Two b, __Two c) { return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)}; }
#define __CUDA_OPERATION(name, sign, unfused) \
    __CUDA_BINARY(name, name##2, a sign b) \
    __CUDA_BINARY(name##_rn, name##2_rn, unfused(a, b)) \
    __CUDA_BINARY(name##_sat, name##2_sat, __saturatef(a sign b))
__CUDA_BINARY(__hadd, __hadd2, a + b)
__CUDA_BINARY(__hadd_rn, __hadd2_rn, __fadd_rn(a, b))
__CUDA_BINARY(__hadd_sat, __hadd2_sat, __saturatef(a + b))
__CUDA_OPERATION(__hsub, -, __fsub_rn)
__CUDA_OPERATION(__hmul, *, __fmul_rn)
__CUDA_BINARY(__hdiv, __h2div, a / b)
// +0 is greater than -0.
__CUDA_BINARY(__hmax, __hmax2, a == b ? __cuda::float_of(__cuda::bits_of(a) & __cuda::bits_of(b)) : fmaxf(a, b))
__CUDA_BINARY(__hmin, __hmin2, a == b ? __cuda::float_of(__cuda::bits_of(a) | __cuda::bits_of(b)) : fminf(a, b))
__CUDA_BINARY(__hmax_nan, __hmax2_nan, a != a ? a : b != b ? b : float(__hmax(x, y)))
__CUDA_BINARY(__hmin_nan, __hmin2_nan, a != a ? a : b != b ? b : float(__hmin(x, y)))
__CUDA_TERNARY(__hfma, __hfma2, sum)
__CUDA_TERNARY(__hfma_sat, __hfma2_sat, __saturatef(sum))
__CUDA_TERNARY(__hfma_relu, __hfma2_relu, sum <= 0 ? 0 : sum)
__CUDA_UNARY(__habs, __habs2, fabsf(a))
__CUDA_UNARY(__hneg, __hneg2, -a)
__CUDA_UNARY(hrcp, h2rcp, 1 / a)
#define __CUDA_MATH(name) __CUDA_UNARY(h##name, h2##name, name##f(a))
__CUDA_MATH(ceil) __CUDA_MATH(floor) __CUDA_MATH(rint) __CUDA_MATH(trunc) __CUDA_MATH(sqrt) __CUDA_MATH(rsqrt)
__CUDA_MATH(exp) __CUDA_MATH(exp2) __CUDA_MATH(exp10) __CUDA_MATH(log) __CUDA_MATH(log2) __CUDA_MATH(log10)
__CUDA_MATH(sin) __CUDA_MATH(cos) __CUDA_MATH(tanh)

// Comparisons. With `u`, a NaN makes one true.
#define __CUDA_TEST(name, result) \
    __CUDA_DEVICE bool __h##name(__One a, __One b) { return result; } \
    __CUDA_DEVICE bool __hb##name##2(__Two a, __Two b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
    __CUDA_DEVICE __Two __h##name##2(__Two a, __Two b) { return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))}; } \
    __CUDA_DEVICE unsigned __h##name##2_mask(__Two a, __Two b) { return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u; }
#define __CUDA_TESTS(name, result) __CUDA_TEST(name, result) __CUDA_TEST(name##u, a != a || b != b || result)
__CUDA_TESTS(eq, a == b) __CUDA_TESTS(ne, a < b || a > b)
__CUDA_TESTS(lt, a < b) __CUDA_TESTS(le, a <= b) __CUDA_TESTS(gt, a > b) __CUDA_TESTS(ge, a >= b)
__CUDA_DEVICE bool __hisnan(__One a) { return a != a; }
__CUDA_DEVICE __Two __hisnan2(__Two a) { return {float(a.x != a.x), float(a.y != a.y)}; }
__CUDA_DEVICE int __hisinf(__One a) { return __builtin_isinf(float(a)) ? float(a) < 0 ? -1 : 1 : 0; }

// Atomics.
#define __CUDA_ATOMIC_ADD(Type, Bits) \
    __CUDA_DEVICE Type atomicAdd(Type *to, Type addend) { \
        Bits *bits = reinterpret_cast<Bits *>(to), old = __hip_atomic_load(bits, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); \
        while (!__hip_atomic_compare_exchange_weak(bits, &old, __builtin_bit_cast(Bits, __builtin_bit_cast(Type, old) + addend), \
                                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {} \
        return __builtin_bit_cast(Type, old); \
    }
__CUDA_ATOMIC_ADD(__One, unsigned short)
__CUDA_ATOMIC_ADD(__Two, unsigned)

#undef __One
#undef __Two
#undef __CUDA_FORMAT
#undef __CUDA_NAME
