//! Half precision, bfloat16 and the eight-bit floats. The host rounds by searching a format's numbers.

use super::{Family, Idiom, Thread, idiom, inputs};

const PREAMBLE: &str = r#"
#include <cuda_fp16.h>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
// Each result is compared as a float, with one code for every NaN.
__device__ unsigned code(float x) { return x != x ? 1 : __float_as_uint(x); }

// Adds 1 from each thread of the block, and gives the total.
template <class Pair, class One> __device__ unsigned count(One one) {
    __shared__ Pair total;
    __syncthreads();
    if (threadIdx.x == 0) total = Pair(One(0.f), One(0.f));
    __syncthreads();
    atomicAdd(&total.y, one);
    atomicAdd(&total, Pair(one, one));
    __syncthreads();
    return 1000 * int(total.x) + int(total.y);
}
"#;

const EDGES: &[f32] = &[
    0.0,
    -0.0,
    1.0,
    -2.5,
    448.0,
    464.1,
    61440.0,
    65519.0,
    65520.0,
    -3e38,
    3e-8,
    1.0 / 1024.0,
    f32::INFINITY,
    f32::NAN,
];

#[derive(Clone, Copy)]
struct Format {
    digits: u32,
    bias: i32,
    /// The code of its greatest number.
    most: u32,
}

const HALF: Format = Format { digits: 10, bias: 15, most: 0x7bff };
const BFLOAT: Format = Format { digits: 7, bias: 127, most: 0x7f7f };
const E4M3: Format = Format { digits: 3, bias: 7, most: 0x7e };
const E5M2: Format = Format { digits: 2, bias: 15, most: 0x7b };

impl Format {
    fn value(self, code: u32) -> f64 {
        let (exponent, rest) = (code >> self.digits, code % (1 << self.digits));
        let whole = rest + (exponent.min(1) << self.digits);
        f64::from(whole) * 2_f64.powi(exponent.max(1) as i32 - self.bias - self.digits as i32)
    }

    /// `mode` is the ending of CUDA's name. Past the greatest number comes infinity.
    fn round(self, x: f64, mode: &str) -> f64 {
        if !x.is_finite() {
            return x;
        }
        let larger = |below: u32, bit: u32| {
            Some(below | 1 << bit).filter(|&code| code <= self.most && self.value(code) <= x.abs())
        };
        let below = (0..15).rev().fold(0, |below, bit| larger(below, bit).unwrap_or(below));
        let (under, over) = (x.abs() - self.value(below), self.value(below + 1) - x.abs());
        let is_outward = match mode {
            "rn" => over < under || (over == under && below % 2 == 1),
            _ => under > 0.0 && mode == if x < 0.0 { "rd" } else { "ru" },
        };
        let code = below + u32::from(is_outward);
        (if code > self.most { f64::INFINITY } else { self.value(code) }).copysign(x)
    }
}

/// `answer` gets the floats `f` and `g`.
fn number(expression: String, answer: impl Fn(Thread, f64, f64) -> f64 + 'static) -> Idiom {
    idiom(format!("code(float({expression}))"), move |it| {
        let answer = answer(it, f32::from_bits(it.x).into(), f32::from_bits(it.y).into()) as f32;
        if answer.is_nan() { 1 } else { answer.to_bits() }
    })
}

type OnTwo = fn(f64, f64) -> f64;

#[rustfmt::skip]
fn sixteen_bits(name: &str, one: &str, format: Format) -> Vec<Idiom> {
    let near = move |x| format.round(x, "rn");
    let mut all = Vec::new();
    for mode in ["rn", "rz", "rd", "ru"] {
        all.push(number(format!("__float2{name}_{mode}(f)"), move |_, f, _| format.round(f, mode)));
        all.push(number(format!("__int2{name}_{mode}(int(x) >> y % 32)"), move |it, _, _| format.round((it.x as i32 >> (it.y % 32)).into(), mode)));
    }
    // Rounded through a float, this would lose what breaks a tie.
    let nudged = 1.0 + 0.5_f64.powi(40);
    all.push(number(format!("__double2{name}(f * {nudged:?})"), move |_, f, _| near(f * nudged)));
    all.push(idiom(format!("count<{one}2>({one}(1.f))"), |_| 96_192));

    // `A` and `B` are `f` and `g` in the format, and `AB` is their pair.
    let on_two: &[(&str, OnTwo)] = &[
        ("A + B", |a, b| a + b),
        ("__hsub(A, B)", |a, b| a - b),
        ("A * B", |a, b| a * b),
        ("__hfma2(AB, BA, -AB).x", |a, b| a.mul_add(b, -a)),
        ("__hmul2(AB, BA).y", |a, b| a * b),
        ("__high2float(AB - BA)", |a, b| b - a),
        ("__hadd_sat(A, B) + ZERO", |a, b| if a + b > 0.0 { (a + b).min(1.0) } else { 0.0 }),
        ("__hmax(A, B)", |a, b| if a == b { f64::from_bits(a.to_bits() & b.to_bits()) } else { a.max(b) }),
        ("__hisnan(__hmin_nan(A, B))", |a, b| u8::from(a.is_nan() || b.is_nan()).into()),
        ("__hltu(A, B) + 2 * __hne(A, B) + 4 * (A != B)", |a, b| {
            let (is_unordered, differs) = (a.is_nan() || b.is_nan(), a != b);
            (u8::from(a < b || is_unordered) + 2 * u8::from(differs && !is_unordered) + 4 * u8::from(differs)).into()
        }),
        ("__hisinf(A)", |a, _| if a.is_infinite() { a.signum() } else { 0.0 }),
        ("hrint(A)", |a, _| a.round_ties_even()),
        ("h2floor(AB).y", |_, b| b.floor()),
        ("(unsigned char)A", |a, _| (a as u8).into()),
        ("__shfl_xor_sync(~0u, __shfl_xor_sync(~0u, AB, 3), 3).y", |_, b| b),
    ];
    for &(expression, answer) in on_two {
        // A sum with zero has no negative zero.
        let zero = if expression.ends_with("+ ZERO") { 0.0 } else { -0.0 };
        let expression = expression.replace("AB", "PaIr(f, g)").replace("BA", "PaIr(g, f)")
            .replace('A', &format!("{one}(f)")).replace('B', &format!("{one}(g)"))
            .replace("ZERO", &format!("{one}(0.f)")).replace("PaIr", &format!("__floats2{name}2_rn"));
        all.push(number(expression, move |_, f, g| near(answer(near(f), near(g))) + zero));
    }
    all
}

#[rustfmt::skip]
fn eight_bits(name: &str, format: Format) -> Vec<Idiom> {
    let (most, kind) = (format.value(format.most), format!("__NV_{}", name.to_uppercase()));
    let saturated = move |x| format.round(x, "rn").clamp(-most, most);
    let beyond = if name == "e4m3" { f64::NAN } else { f64::INFINITY };
    vec![
        number(format!("__nv_fp8_{name}(f)"), move |_, f, _| saturated(f)),
        number(format!("__nv_fp8_{name}(__half(f))"), move |_, f, _| saturated(HALF.round(f, "rn"))),
        number(format!("float2(__nv_fp8x2_{name}(make_float2(f, g))).y"), move |_, _, g| saturated(g)),
        number(format!("float4(__nv_fp8x4_{name}(make_float4(0, 0, f, g))).z"), move |_, f, _| saturated(f)),
        number(format!("__half(__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(f, __NV_NOSAT, {kind}), {kind}))"), move |_, f, _| {
            Some(format.round(f, "rn")).filter(|x| !x.is_infinite()).unwrap_or(beyond.copysign(f))
        }),
    ]
}

pub fn family() -> Family {
    // Few digits make many ties.
    let random = |dice: &mut fastrand::Rng| {
        (dice.u32(..) & 0x807f_ffff | dice.u32(100..146) << 23) & !0 << dice.u32(0..22)
    };
    let edges: Vec<u32> = EDGES.iter().map(|edge| edge.to_bits()).collect();
    let all = [
        sixteen_bits("half", "half", HALF),
        sixteen_bits("bfloat16", "__nv_bfloat16", BFLOAT),
        eight_bits("e4m3", E4M3),
        eight_bits("e5m2", E5M2),
    ];
    Family {
        preamble: PREAMBLE,
        inputs: inputs(&edges, random),
        idioms: all.into_iter().flatten().collect(),
    }
}
