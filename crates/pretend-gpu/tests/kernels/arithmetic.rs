//! What each thread computes alone.

use crate::device::Kernel;
use fastrand::Rng;
use half::{bf16, f16};
use std::fmt::Debug;

cases!(integers floats doubles halves_and_bfloat16 local_arrays_and_calls);

const THREADS: usize = 500;

/// An expression of `a` and `b` in C++, and the same in Rust.
type Row<T> = (&'static str, fn(T, T) -> T);

/// `ty` is the values' type in memory, which is `T`. `start` comes before the kernel.
fn check<T: Copy + Default + Debug>(
    (start, ty): (&str, &str),
    is_optimised: bool,
    mut pick: impl FnMut(&mut Rng) -> T,
    is_near: fn(T, T) -> bool,
    rows: &[Row<T>],
) {
    let lines: Vec<String> = (0..)
        .zip(rows)
        .map(|(row, (text, _))| format!("out[{row} * {THREADS} + i] = {text};"))
        .collect();
    let source = format!(
        "{start}\nKERNEL({ty} *out, const {ty} *in) {{
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            {ty} a = in[2 * i], b = in[2 * i + 1];
            {}
        }}",
        lines.join("\n")
    );
    let mut random = Rng::with_seed(1);
    let input: Vec<T> = (0..2 * THREADS).map(|_| pick(&mut random)).collect();
    let results: Vec<T> =
        Kernel::new(&source, is_optimised).run([5, 100], rows.len() * THREADS, &input);
    for ((text, answer), results) in rows.iter().zip(results.chunks(THREADS)) {
        for (given, &got) in input.chunks(2).zip(results) {
            let wanted = answer(given[0], given[1]);
            assert!(
                is_near(got, wanted),
                "{text} of {given:?} is {got:?}, not {wanted:?}; optimised: {is_optimised}"
            );
        }
    }
}

fn integers(is_optimised: bool) {
    let pick = |random: &mut Rng| (random.i64(..) >> random.u32(..60)) | 1;
    check(
        ("typedef unsigned long long U;", "long long"),
        is_optimised,
        pick,
        |a, b| a == b,
        &[
            ("U(a) * b + 3 - b", |a, b| a.wrapping_mul(b).wrapping_add(3).wrapping_sub(b)),
            ("a / b", |a, b| a / b),
            ("U(a) % U(b)", |a, b| (a as u64 % b as u64) as i64),
            ("int(a) / int(b)", |a, b| (a as i32 / b as i32).into()),
            ("unsigned(a) % unsigned(b)", |a, b| (a as u32 % b as u32).into()),
            ("short(a) / short(b) + (signed char)a * (unsigned char)b", |a, b| {
                i64::from(a as i16) / i64::from(b as i16) + i64::from(a as i8) * (b & 255)
            }),
            ("a >> (b & 63) ^ U(a) << (b & 31)", |a, b| a >> (b & 63) ^ a << (b & 31)),
            ("a < b ? a | b : ~a & b", |a, b| if a < b { a | b } else { !a & b }),
            ("__popcll(a) + 100 * __clzll(b) + 10000 * __ffsll(a - 1)", |a, b| {
                (a.count_ones()
                    + 100 * b.leading_zeros()
                    + 10000 * (((a - 1).trailing_zeros() + 1) % 65))
                    .into()
            }),
            ("__brevll(a)", |a, _| a.reverse_bits()),
            ("__umul64hi(a, b)", |a, b| {
                ((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64
            }),
            ("(long long)(float(a) / 4)", |a, _| (a as f32 / 4.0) as i64),
            ("(long long)(double(U(a)) / 4)", |a, _| (a as u64 as f64 / 4.0) as i64),
        ],
    );
}

fn floats(is_optimised: bool) {
    let pick = |random: &mut Rng| (random.f32() - 0.5) * 2_f32.powi(random.i32(-6..7));
    check(
        ("", "float"),
        is_optimised,
        pick,
        |a, b| a == b,
        &[
            ("a * b - a", |a, b| a * b - a),
            ("a / b", |a, b| a / b),
            ("fmaf(a, b, -a)", |a, b| a.mul_add(b, -a)),
            ("fmaxf(floorf(a), rintf(b)) + fminf(ceilf(a), truncf(b))", |a, b| {
                a.floor().max(b.round_ties_even()) + a.ceil().min(b.trunc())
            }),
            ("roundf(a) + copysignf(a, b)", |a, b| a.round() + a.copysign(b)),
            ("fmodf(a, b)", |a, b| a % b),
            ("a * 1e-38f * b", |a, b| a * 1e-38 * b),
        ],
    );
    check(
        ("", "float"),
        is_optimised,
        pick,
        |a, b| (a - b).abs() <= 1e-6 * b.abs(),
        &[
            ("sqrtf(fabsf(a)) * rsqrtf(fabsf(b))", |a, b| (a / b).abs().sqrt()),
            ("expf(a)", |a, _| a.exp()),
            ("logf(fabsf(a))", |a, _| a.abs().ln()),
            ("powf(fabsf(a), b / 8)", |a, b| a.abs().powf(b / 8.0)),
            ("sinf(a)", |a, _| a.sin()),
            ("cosf(a * 1e20f)", |a, _| (a * 1e20).cos()),
            ("tanhf(a)", |a, _| a.tanh()),
            ("atan2f(a, b)", f32::atan2),
            ("erff(a)", |a, _| libm::erff(a)),
            ("log1pf(fabsf(a)) * cbrtf(b)", |a, b| a.abs().ln_1p() * b.cbrt()),
        ],
    );
}

fn doubles(is_optimised: bool) {
    let pick = |random: &mut Rng| (random.f64() - 0.5) * 2_f64.powi(random.i32(-6..7));
    check(
        ("", "double"),
        is_optimised,
        pick,
        |a, b| (a - b).abs() <= 2e-15 * b.abs(),
        &[
            ("a * b - a", |a, b| a * b - a),
            ("a / b", |a, b| a / b),
            ("fmod(a, b)", |a, b| a % b),
            ("float(a) + double(int(b))", |a, b| f64::from(a as f32) + b.trunc()),
            ("sqrt(fabs(a)) * rsqrt(fabs(b))", |a, b| (a / b).abs().sqrt()),
            ("exp(a)", |a, _| a.exp()),
            ("log(fabs(a))", |a, _| a.abs().ln()),
            ("pow(fabs(a), b)", |a, b| a.abs().powf(b)),
            ("sin(a)", |a, _| a.sin()),
            ("cos(ldexp(a, int(fabs(b) * 31)))", |a, b| {
                (a * 2_f64.powi((b.abs() * 31.0) as i32)).cos()
            }),
            ("tanh(a)", |a, _| a.tanh()),
            ("erf(a)", |a, _| libm::erf(a)),
        ],
    );
}

fn halves_and_bfloat16(is_optimised: bool) {
    let pick = |random: &mut Rng| (random.f32() - 0.5) * 2_f32.powi(random.i32(-14..7));
    let start = "typedef _Float16 Pair __attribute__((ext_vector_type(2)));";
    check::<f16>(
        (start, "_Float16"),
        is_optimised,
        |random| f16::from_f32(pick(random)),
        |a, b| a == b,
        &[
            ("a * b", |a, b| a * b),
            ("a - b", |a, b| a - b),
            ("a / b", |a, b| a / b),
            ("a < b ? a : -b", |a, b| if a < b { a } else { -b }),
            ("float(a) * 3.3f + int(b)", |a, b| {
                f16::from_f32(a.to_f32() * 3.3 + b.to_f32().trunc())
            }),
            ("(Pair{a, b} * Pair{b, b}).x - (Pair{a, b} * Pair{b, b}).y", |a, b| a * b - b * b),
        ],
    );
    check::<bf16>(
        ("#include <cuda_bf16.h>", "__nv_bfloat16"),
        is_optimised,
        |random| bf16::from_f32(pick(random)),
        |a, b| a == b,
        &[
            ("__hmul(a, b)", |a, b| a * b),
            ("__hadd(a, b)", |a, b| a + b),
            ("__float2bfloat16(__bfloat162float(a) / 3)", |a, _| bf16::from_f32(a.to_f32() / 3.0)),
        ],
    );
}

fn local_arrays_and_calls(is_optimised: bool) {
    let start = "
        template <int N> __device__ unsigned square(unsigned a, unsigned b) {
            unsigned squares[N];
            for (unsigned i = 0; i < N; i++) squares[i] = (a + i) * (a + i);
            return squares[b % N];
        }
        __device__ __noinline__ unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
        __device__ __noinline__ void twice(unsigned *x) { *x *= 2; }
        __device__ __noinline__ void thrice(unsigned *x) { *x *= 3; }
        __device__ void (*table[])(unsigned *) = {twice, thrice};
        __device__ unsigned through_table(unsigned a, unsigned b) { return table[b % 2](&a), a; }";
    check::<u32>(
        (start, "unsigned"),
        is_optimised,
        |random| random.u32(..1000),
        |a, b| a == b,
        &[
            ("square<8>(a, b)", |a, b| (a + b % 8).pow(2)),
            ("square<30>(a, b)", |a, b| (a + b % 30).pow(2)),
            ("square<100>(a, b)", |a, b| (a + b % 100).pow(2)),
            ("fibonacci(a % 8)", |a, _| [0, 1, 1, 2, 3, 5, 8, 13][a as usize % 8]),
            ("through_table(a, b)", |a, b| a * (2 + b % 2)),
        ],
    );
}
