//! The intrinsics on packed bytes and halves, and those whose twins in HIP differ at the edges.

use super::{Family, idiom, inputs};

const EDGES: &[u32] =
    &[0, 1, !0, 0x7fff_ffff, 0x8000_0000, 0x807f_ff01, 0x7f80_0000, 0xbfc0_0000, 0x4f80_0000];

/// The word's parts of this many bits, from the lowest.
fn parts(word: u32, bits: u32, is_signed: bool) -> impl Iterator<Item = i64> {
    (0..32 / bits).map(move |index| {
        let part = i64::from(word >> (bits * index)) % (1 << bits);
        if is_signed && part >> (bits - 1) == 1 { part - (1 << bits) } else { part }
    })
}

/// A name, whether its parts are signed, whether it saturates, and its result.
type Packed = (&'static str, bool, bool, fn(i64, i64) -> i64);

#[rustfmt::skip]
const PACKED: &[Packed] = &[
    ("add", false, false, |a, b| a + b),
    ("sub", false, false, |a, b| a - b),
    ("addss", true, true, |a, b| a + b),
    ("addus", false, true, |a, b| a + b),
    ("subss", true, true, |a, b| a - b),
    ("subus", false, true, |a, b| a - b),
    ("avgs", true, false, |a, b| ((a + b) as f64 / 2.0).round() as i64),
    ("avgu", false, false, |a, b| (a + b + 1) / 2),
    ("absdiffs", true, false, |a, b| (a - b).abs()),
    ("maxs", true, false, i64::max),
    ("minu", false, false, i64::min),
    ("cmpeq", false, false, |a, b| -i64::from(a == b)),
    ("cmpne", false, false, |a, b| -i64::from(a != b)),
    ("cmpgts", true, false, |a, b| -i64::from(a > b)),
    ("setleu", false, false, |a, b| i64::from(a <= b)),
];

#[rustfmt::skip]
pub fn family() -> Family {
    let dot = |x, bits, y, is_signed| parts(x, bits, is_signed).zip(parts(y, 8, is_signed)).map(|(a, b)| a * b).sum::<i64>();
    let float = f32::from_bits;
    let mut idioms = vec![
        idiom("__dp4a(int(x), int(y), -5)", move |it| (dot(it.x, 8, it.y, true) - 5) as u32),
        idiom("__dp4a(x, y, 5u)", move |it| (dot(it.x, 8, it.y, false) + 5) as u32),
        idiom("__dp2a_lo(int(x), int(y), 0)", move |it| dot(it.x, 16, it.y, true) as u32),
        idiom("__dp2a_hi(x, y, 0u)", move |it| dot(it.x, 16, it.y >> 16, false) as u32),
        idiom("__vsadu4(x, y)", |it| parts(it.x, 8, false).zip(parts(it.y, 8, false)).map(|(a, b)| a.abs_diff(b) as u32).sum()),
        idiom("__byte_perm(x, y, 0x5140)", |it| {
            let [x, y] = [it.x, it.y].map(u32::to_le_bytes);
            u32::from_le_bytes([x[0], y[0], x[1], y[1]])
        }),
        idiom("__hadd(int(x), int(y))", |it| ((i64::from(it.x as i32) + i64::from(it.y as i32)) >> 1) as u32),
        idiom("__uhadd(x, y)", |it| ((u64::from(it.x) + u64::from(it.y)) / 2) as u32),
        idiom("min(int(x), y)", |it| it.x.min(it.y)),
        idiom("max(x, int(y))", |it| it.x.max(it.y)),
        idiom("__float2int_rn(f)", move |it| float(it.x).round_ties_even() as i32 as u32),
        idiom("__float2uint_rd(f)", move |it| float(it.x).floor() as u32),
        idiom("__float_as_uint(__saturatef(f)) << 1", move |it| if float(it.x) > 0.0 { float(it.x).min(1.0).to_bits() << 1 } else { 0 }),
        // Fused, this would be the product's rounding error.
        idiom("__fadd_rn(__fmul_rn(x >> 8, y >> 8), -__fmul_rn(y >> 8, x >> 8)) == 0", |_| 1),
    ];
    for &(name, is_signed, saturates, result) in PACKED {
        for bits in [8, 16] {
            let least = if is_signed { -(1 << (bits - 1)) } else { 0 };
            let fit = move |part: i64| if saturates { part.clamp(least, least + (1 << bits) - 1) } else { part };
            idioms.push(idiom(format!("__v{name}{}(x, y)", 32 / bits), move |it| {
                let results = parts(it.x, bits, is_signed).zip(parts(it.y, bits, is_signed)).map(|(a, b)| fit(result(a, b)));
                results.zip(0..).map(|(part, index)| (part.rem_euclid(1 << bits) as u32) << (bits * index)).sum()
            }));
        }
    }
    Family { preamble: "", inputs: inputs(EDGES, |dice| dice.u32(..)), idioms }
}
