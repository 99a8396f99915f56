// Intrinsics on the four bytes, or the two halves, of a word.
#pragma once

namespace __cuda {
template <class Part> __CUDA_FUNCTION int part(unsigned word, int index) { return Part(word >> 8 * sizeof(Part) * index); }

template <class Part> __CUDA_FUNCTION int clamped(int x) {
    constexpr int span = 1 << 8 * sizeof(Part), least = Part(-1) < 0 ? -span / 2 : 0;
    return x < least ? least : x >= least + span ? least + span - 1 : x;
}

// Packs the results for each pair of parts, or adds them up.
template <class Part, bool is_sum, class Work> __CUDA_FUNCTION unsigned each(unsigned x, unsigned y, Work work) {
    constexpr int bits = 8 * sizeof(Part);
    unsigned all = 0;
#pragma unroll
    for (int index = 0; index < 32 / bits; index++) {
        unsigned one = work(part<Part>(x, index), part<Part>(y, index));
        all += is_sum ? one : (one & (1u << bits) - 1) << bits * index;
    }
    return all;
}
}

#define __CUDA_ONE(name, Part, is_sum, result) \
    __CUDA_DEVICE unsigned name(unsigned x, unsigned y = 0) { \
        using __Part = Part; \
        return __cuda::each<__Part, is_sum>(x, y, [](int a, int b) { return result; }); \
    }
#define __CUDA_PACKED(name, sign, result) \
    __CUDA_ONE(name##2, sign short, false, result) __CUDA_ONE(name##4, sign char, false, result)
#define __CUDA_EITHER_SIGN(name, result) __CUDA_PACKED(name##s, signed, result) __CUDA_PACKED(name##u, unsigned, result)

__CUDA_PACKED(__vadd, unsigned, a + b)
__CUDA_PACKED(__vsub, unsigned, a - b)
__CUDA_PACKED(__vaddss, signed, __cuda::clamped<__Part>(a + b))
__CUDA_PACKED(__vaddus, unsigned, __cuda::clamped<__Part>(a + b))
__CUDA_PACKED(__vsubss, signed, __cuda::clamped<__Part>(a - b))
__CUDA_PACKED(__vsubus, unsigned, __cuda::clamped<__Part>(a - b))
__CUDA_PACKED(__vabs, signed, a < 0 ? -a : a)
__CUDA_PACKED(__vabsss, signed, __cuda::clamped<__Part>(a < 0 ? -a : a))
__CUDA_PACKED(__vneg, signed, -a)
__CUDA_PACKED(__vnegss, signed, __cuda::clamped<__Part>(-a))
__CUDA_PACKED(__vhaddu, unsigned, (a + b) >> 1)
__CUDA_PACKED(__vcmpeq, unsigned, -(a == b))
__CUDA_PACKED(__vcmpne, unsigned, -(a != b))
__CUDA_PACKED(__vseteq, unsigned, a == b)
__CUDA_PACKED(__vsetne, unsigned, a != b)
__CUDA_EITHER_SIGN(__vavg, (a + b + (a + b >= 0)) >> 1)
__CUDA_EITHER_SIGN(__vabsdiff, a < b ? b - a : a - b)
__CUDA_EITHER_SIGN(__vmax, a < b ? b : a)
__CUDA_EITHER_SIGN(__vmin, a < b ? a : b)
__CUDA_EITHER_SIGN(__vcmplt, -(a < b))
__CUDA_EITHER_SIGN(__vcmple, -(a <= b))
__CUDA_EITHER_SIGN(__vcmpgt, -(a > b))
__CUDA_EITHER_SIGN(__vcmpge, -(a >= b))
__CUDA_EITHER_SIGN(__vsetlt, a < b)
__CUDA_EITHER_SIGN(__vsetle, a <= b)
__CUDA_EITHER_SIGN(__vsetgt, a > b)
__CUDA_EITHER_SIGN(__vsetge, a >= b)
__CUDA_ONE(__vsads2, signed short, true, a < b ? b - a : a - b)
__CUDA_ONE(__vsads4, signed char, true, a < b ? b - a : a - b)
__CUDA_ONE(__vsadu2, unsigned short, true, a < b ? b - a : a - b)
__CUDA_ONE(__vsadu4, unsigned char, true, a < b ? b - a : a - b)

#define __CUDA_DOT(sign, Bytes, Halves) \
    __CUDA_DEVICE sign int __dp4a(sign int x, sign int y, sign int sum) { \
        return sum + __cuda::each<sign char, true>(x, y, [](int a, int b) { return a * b; }); \
    } \
    __CUDA_DEVICE sign int __dp2a_lo(sign int x, sign int y, sign int sum) { \
        auto term = [=](int at) -> unsigned { return __cuda::part<sign short>(x, at) * __cuda::part<sign char>(y, at); }; \
        return sum + term(0) + term(1); \
    } \
    __CUDA_DEVICE sign int __dp2a_hi(sign int x, sign int y, sign int sum) { return __dp2a_lo(x, y >> 16, sum); } \
    __CUDA_DEVICE sign int __dp4a(Bytes x, Bytes y, sign int sum) { \
        return sum + unsigned(x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w); \
    } \
    __CUDA_DEVICE sign int __dp2a_lo(Halves x, Bytes y, sign int sum) { return sum + unsigned(x.x * y.x + x.y * y.y); } \
    __CUDA_DEVICE sign int __dp2a_hi(Halves x, Bytes y, sign int sum) { return sum + unsigned(x.x * y.z + x.y * y.w); }
__CUDA_DOT(signed, char4, short2)
__CUDA_DOT(unsigned, uchar4, ushort2)
