// The 16-bit floats and their pairs. HIP's own differ between its majors, and from CUDA's at the edges.
#pragma once
#include <portable/rounding.h>

struct alignas(2) __cuda_half_raw { unsigned short x; };
struct alignas(4) __cuda_half2_raw { unsigned short x, y; };
struct alignas(2) __nv_bfloat16_raw { unsigned short x; };
struct alignas(4) __nv_bfloat162_raw { unsigned short x, y; };

namespace __cuda {
struct Half {
    using Raw = __cuda_half_raw;
    using RawPair = __cuda_half2_raw;
    __CUDA_FUNCTION float value(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }
    __CUDA_FUNCTION unsigned short nearest(float x) { return __builtin_bit_cast(unsigned short, _Float16(x)); }
    __CUDA_FUNCTION float fma(float a, float b, float c) { return __builtin_fmaf16(a, b, c); }
};

struct Bfloat {
    using Raw = __nv_bfloat16_raw;
    using RawPair = __nv_bfloat162_raw;
    __CUDA_FUNCTION float value(unsigned short bits) { return float_of(unsigned(bits) << 16); }
    __CUDA_FUNCTION unsigned short nearest(float x) {
        return x != x ? 0x7fff : (bits_of(x) + 0x7fff + (bits_of(x) >> 16 & 1)) >> 16;
    }
    __CUDA_FUNCTION float fma(float a, float b, float c) { return odd_fma(a, b, c); }
};

// A float has over twice the digits, so rounding its sum, product or quotient again is exact.
#define __CUDA_ARITHMETIC(Type, sign, result) \
    friend __CUDA_METHOD Type operator sign(const Type &a, const Type &b) { return result; } \
    friend __CUDA_METHOD Type &operator sign##=(Type &a, const Type &b) { return a = a sign b; }
#define __CUDA_COMPARISON(Type, sign, result) \
    friend __CUDA_METHOD bool operator sign(const Type &a, const Type &b) { return result; }

template <class Format> struct alignas(2) Narrow {
    unsigned short __x;

    Narrow() = default;
    constexpr __CUDA_METHOD Narrow(typename Format::Raw raw) : __x(raw.x) {}
    __CUDA_METHOD Narrow(float x) : __x(Format::nearest(x)) {}
    __CUDA_METHOD Narrow(double x) : Narrow(odd(x)) {}
    template <class Other> explicit __CUDA_METHOD Narrow(Narrow<Other> x) : Narrow(float(x)) {}
    __CUDA_METHOD operator typename Format::Raw() const { return {__x}; }
    __CUDA_METHOD operator float() const { return Format::value(__x); }
    __CUDA_METHOD operator bool() const { return __x & 0x7fff; }

#define __CUDA_INTEGER(T) \
    __CUDA_METHOD Narrow(T x) : Narrow(odd(x)) {} \
    __CUDA_METHOD operator T() const { return saturated<T>(whole_rz(float(*this))); }
#define __CUDA_INTEGERS(T) __CUDA_INTEGER(signed T) __CUDA_INTEGER(unsigned T)
    __CUDA_INTEGER(char) __CUDA_INTEGERS(char) __CUDA_INTEGERS(short)
    __CUDA_INTEGERS(int) __CUDA_INTEGERS(long) __CUDA_INTEGERS(long long)

#define __CUDA_ON_FLOATS(kind, sign) kind(Narrow, sign, float(a) sign float(b))
    __CUDA_ON_FLOATS(__CUDA_ARITHMETIC, +) __CUDA_ON_FLOATS(__CUDA_ARITHMETIC, -)
    __CUDA_ON_FLOATS(__CUDA_ARITHMETIC, *) __CUDA_ON_FLOATS(__CUDA_ARITHMETIC, /)
    __CUDA_ON_FLOATS(__CUDA_COMPARISON, ==) __CUDA_ON_FLOATS(__CUDA_COMPARISON, !=)
    __CUDA_ON_FLOATS(__CUDA_COMPARISON, <) __CUDA_ON_FLOATS(__CUDA_COMPARISON, <=)
    __CUDA_ON_FLOATS(__CUDA_COMPARISON, >) __CUDA_ON_FLOATS(__CUDA_COMPARISON, >=)
    __CUDA_METHOD Narrow operator+() const { return *this; }
    __CUDA_METHOD Narrow operator-() const { return typename Format::Raw{static_cast<unsigned short>(__x ^ 0x8000)}; }
    __CUDA_METHOD Narrow &operator++() { return *this += Narrow(1.f); }
    __CUDA_METHOD Narrow &operator--() { return *this -= Narrow(1.f); }
    __CUDA_METHOD Narrow operator++(int) { Narrow old = *this; return ++*this, old; }
    __CUDA_METHOD Narrow operator--(int) { Narrow old = *this; return --*this, old; }
};

template <class Format> struct alignas(4) Pair {
    Narrow<Format> x, y;

    Pair() = default;
    constexpr __CUDA_METHOD Pair(const Narrow<Format> &low, const Narrow<Format> &high) : x(low), y(high) {}
    __CUDA_METHOD Pair(typename Format::RawPair raw) : x(typename Format::Raw{raw.x}), y(typename Format::Raw{raw.y}) {}
    __CUDA_METHOD operator typename Format::RawPair() const { return {x.__x, y.__x}; }

#define __CUDA_ON_BOTH(sign) __CUDA_ARITHMETIC(Pair, sign, Pair(a.x sign b.x, a.y sign b.y))
#define __CUDA_OF_BOTH(sign) __CUDA_COMPARISON(Pair, sign, a.x sign b.x && a.y sign b.y)
    __CUDA_ON_BOTH(+) __CUDA_ON_BOTH(-) __CUDA_ON_BOTH(*) __CUDA_ON_BOTH(/)
    __CUDA_OF_BOTH(==) __CUDA_OF_BOTH(!=) __CUDA_OF_BOTH(<) __CUDA_OF_BOTH(<=) __CUDA_OF_BOTH(>) __CUDA_OF_BOTH(>=)
    __CUDA_METHOD Pair operator+() const { return *this; }
    __CUDA_METHOD Pair operator-() const { return {-x, -y}; }
};
}
