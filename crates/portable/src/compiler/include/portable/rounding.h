// Rounding to the formats that are narrower than a float.
#pragma once

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

namespace __cuda {
__CUDA_FUNCTION unsigned bits_of(float x) { return __builtin_bit_cast(unsigned, x); }
__CUDA_FUNCTION float float_of(unsigned bits) { return __builtin_bit_cast(float, bits); }

// The float that rounds to a narrower format as the number itself does: an inexact one is odd.
__CUDA_FUNCTION float odd(float x) { return x; }
__CUDA_FUNCTION float odd(double x) {
    float near = x;
    if (near == x || x != x) return near;
    return float_of(bits_of(near) - (__builtin_fabs(near) > __builtin_fabs(x)) | 1);
}
__CUDA_FUNCTION float odd(unsigned long long x) { return odd(double(x >> 53 ? x & ~2047ull | (x & 2047 ? 2048 : 0) : x)); }
__CUDA_FUNCTION float odd(long long x) { return x < 0 ? -odd(0ull - x) : odd(0ull + x); }
__CUDA_FUNCTION float odd(unsigned long x) { return odd(0ull + x); }
__CUDA_FUNCTION float odd(long x) { return odd(0ll + x); }
__CUDA_FUNCTION float odd(unsigned x) { return odd(double(x)); }
__CUDA_FUNCTION float odd(int x) { return odd(double(x)); }

// a * b + c, likewise. The product is exact in a double, and `lost` is what the sum leaves out.
__CUDA_FUNCTION float odd_fma(double a, double b, double c) {
    double product = a * b, sum = product + c, rest = sum - product, lost = (product - (sum - rest)) + (c - rest);
    if (lost == 0 || lost != lost) return odd(sum);
    auto bits = __builtin_bit_cast(unsigned long long, sum);
    return odd(__builtin_bit_cast(double, bits - ((lost < 0) != (sum < 0)) | 1));
}

template <class Format> __CUDA_FUNCTION unsigned short rounded(float x, cudaRoundMode mode) {
    unsigned short near = Format::nearest(x);
    float size = __builtin_fabsf(x), near_size = __builtin_fabsf(Format::value(near));
    if (mode == cudaRoundNearest || near_size == size || x != x) return near;
    bool is_outward = mode == (x < 0 ? cudaRoundMinInf : cudaRoundPosInf);
    return near + is_outward - (near_size > size);
}
}
