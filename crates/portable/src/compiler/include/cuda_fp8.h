// CUDA's eight-bit floats on AMD. They are not the FNUZ formats of AMD's hardware.
#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__
#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace __cuda {
__CUDA_FUNCTION unsigned to_fp8(float x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {
    int digits = format == __NV_E4M3 ? 3 : 2, least = format == __NV_E4M3 ? -6 : -14;
    unsigned most = format == __NV_E4M3 ? 0x7e : 0x7b;
    if (x != x) return 0x7f;
    float size = __builtin_fminf(__builtin_fabsf(x), 0x1p20f);
    int exponent = int(bits_of(size) >> 23) - 127;
    if (exponent < least) exponent = least;
    unsigned code = ((exponent - least) << digits) + int(__builtin_rintf(size * float_of((127 + digits - exponent) << 23)));
    // The code after the greatest number is E4M3's NaN, and E5M2's infinity.
    return bits_of(x) >> 31 << 7 | (code > most ? most + (saturation == __NV_NOSAT) : code);
}

__CUDA_FUNCTION __half from_fp8(unsigned char code, __nv_fp8_interpretation_t format) {
    if (format == __NV_E5M2) return __ushort_as_half(code << 8);
    if ((code & 0x7f) == 0x7f) return CUDART_NAN_FP16;
    return float(__ushort_as_half((code & 0x80) << 8 | (code & 0x7f) << 7)) * 256;
}

template <__nv_fp8_interpretation_t format> struct Fp8 {
    __nv_fp8_storage_t __x;

    Fp8() = default;
    template <class Number, class = decltype(odd(Number()))>
    explicit __CUDA_METHOD Fp8(Number x) : __x(to_fp8(odd(x), __NV_SATFINITE, format)) {}
    template <class Format> explicit __CUDA_METHOD Fp8(Narrow<Format> x) : Fp8(float(x)) {}
    explicit __CUDA_METHOD operator __half() const { return from_fp8(__x, format); }
    explicit __CUDA_METHOD operator __nv_bfloat16() const { return float(*this); }
    explicit __CUDA_METHOD operator double() const { return float(*this); }
#define __CUDA_AS_HALF_DOES(Type) \
    explicit __CUDA_METHOD operator Type() const { return from_fp8(__x, format); }
#define __CUDA_EITHER_SIGN_OF(Type) __CUDA_AS_HALF_DOES(signed Type) __CUDA_AS_HALF_DOES(unsigned Type)
    __CUDA_AS_HALF_DOES(float) __CUDA_AS_HALF_DOES(bool) __CUDA_AS_HALF_DOES(char) __CUDA_EITHER_SIGN_OF(char)
    __CUDA_EITHER_SIGN_OF(short) __CUDA_EITHER_SIGN_OF(int) __CUDA_EITHER_SIGN_OF(long) __CUDA_EITHER_SIGN_OF(long long)
};

template <__nv_fp8_interpretation_t format> struct Fp8x2 {
    __nv_fp8x2_storage_t __x;

    Fp8x2() = default;
    template <class Two, class = decltype(Two().y)>
    explicit __CUDA_METHOD Fp8x2(Two two) : __x(Fp8<format>(two.x).__x | Fp8<format>(two.y).__x << 8) {}
    explicit __CUDA_METHOD operator __half2() const { return {from_fp8(__x, format), from_fp8(__x >> 8, format)}; }
    explicit __CUDA_METHOD operator float2() const { return __half22float2(operator __half2()); }
};

template <__nv_fp8_interpretation_t format> struct Fp8x4 {
    __nv_fp8x4_storage_t __x;

    Fp8x4() = default;
    template <class Two> explicit __CUDA_METHOD Fp8x4(Two low, Two high) : __x(Fp8x2<format>(low).__x | unsigned(Fp8x2<format>(high).__x) << 16) {}
    explicit __CUDA_METHOD Fp8x4(float4 x) : Fp8x4(float2{x.x, x.y}, float2{x.z, x.w}) {}
    explicit __CUDA_METHOD Fp8x4(double4 x) : Fp8x4(double2{x.x, x.y}, double2{x.z, x.w}) {}
    explicit __CUDA_METHOD operator float4() const {
        auto at = [code = __x](int place) { return float(from_fp8(code >> 8 * place, format)); };
        return {at(0), at(1), at(2), at(3)};
    }
};
}

typedef __cuda::Fp8<__NV_E4M3> __nv_fp8_e4m3;
typedef __cuda::Fp8<__NV_E5M2> __nv_fp8_e5m2;
typedef __cuda::Fp8x2<__NV_E4M3> __nv_fp8x2_e4m3;
typedef __cuda::Fp8x2<__NV_E5M2> __nv_fp8x2_e5m2;
typedef __cuda::Fp8x4<__NV_E4M3> __nv_fp8x4_e4m3;
typedef __cuda::Fp8x4<__NV_E5M2> __nv_fp8x4_e5m2;

// `Value` has the number of one `Source`, and `Values` those of a `Sources`.
#define __CUDA_TO_FP8(name, Source, Value, of_two, Sources, Values) \
    __CUDA_FUNCTION __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(Source x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
        return __cuda::to_fp8(__cuda::odd(Value(x)), saturation, format); \
    } \
    __CUDA_FUNCTION __nv_fp8x2_storage_t __nv_cvt_##of_two##_to_fp8x2(Sources x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
        Values two = x; \
        return __nv_cvt_##name##_to_fp8(two.x, saturation, format) | __nv_cvt_##name##_to_fp8(two.y, saturation, format) << 8; \
    }
__CUDA_FUNCTION float __cuda_value(__half_raw x) { return __half(x); }
__CUDA_FUNCTION float __cuda_value(__nv_bfloat16_raw x) { return __nv_bfloat16(x); }
__CUDA_TO_FP8(float, float, float, float2, float2, float2)
__CUDA_TO_FP8(double, double, double, double2, double2, double2)
__CUDA_TO_FP8(halfraw, __half_raw, __cuda_value, halfraw2, __half2_raw, __half2)
__CUDA_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __cuda_value, bfloat16raw2, __nv_bfloat162_raw, __nv_bfloat162)

__CUDA_FUNCTION __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
    return __cuda::from_fp8(x, format);
}
__CUDA_FUNCTION __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t format) {
    return __half2(__cuda::from_fp8(x, format), __cuda::from_fp8(x >> 8, format));
}
