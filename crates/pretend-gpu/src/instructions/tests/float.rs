use super::numbers::{fused, greatest, least};
use super::*;
use std::f64::consts::{FRAC_2_PI, TAU};

#[test]
fn float_instructions_agree_with_doubles_rounded_once() {
    family(crate::instructions::float::add, |bench| {
        ["f16", "f32", "f64"].into_iter().for_each(|ty| in_every_precision(bench, ty));
        ["f16", "f32"].into_iter().for_each(|ty| below_double(bench, ty));
        for ty in ["f32", "f64"] {
            bench.reals(&format!("v_fmac_{ty}"), &[ty; 3].join(" "), |a, b, c| fused(ty, a, b, c));
            bench.reals(&format!("v_div_fmas_{ty}"), &[ty; 4].join(" "), |a, b, c| {
                fused(ty, a, b, c)
            });
            bench.wave.set_pair(VCC, 5);
            bench.reals(
                &format!("v_div_scale_{ty} v0, vcc, v2, v4, v6"),
                &[ty; 4].join(" "),
                |a, _, _| a,
            );
            assert_eq!(bench.wave.pair(VCC), 0);
        }
        bench.reals("v_rcp_iflag_f32", "f32 f32", |a, _, _| 1.0 / a);
        unfused(bench);
        two_over_pi(bench);
    });
}

fn in_every_precision(bench: &mut Bench, ty: &str) {
    let [one, two, three] = [2, 3, 4].map(|count| vec![ty; count].join(" "));
    let name = |name: &str| format!("v_{name}_{ty}");
    bench.reals(&name("add"), &two, |a, b, _| a + b);
    bench.reals(&name("mul"), &two, |a, b, _| a * b);
    bench.reals(&name("min"), &two, |a, b, _| least(a, b));
    bench.reals(&name("max"), &two, |a, b, _| greatest(a, b));
    bench.reals(&name("fma"), &three, |a, b, c| fused(ty, a, b, c));
    bench.reals(&name("div_fixup"), &three, |_, b, c| c / b);
    bench.reals(&name("floor"), &one, |a, _, _| -(-a).ceil());
    bench.reals(&name("ceil"), &one, |a, _, _| -(-a).floor());
    bench.reals(&name("trunc"), &one, |a, _, _| a.abs().floor().copysign(a));
    bench.reals(&name("rndne"), &one, |a, _, _| {
        if a.fract().abs() == 0.5 { (a / 2.0).round() * 2.0 } else { a.round() }
    });
    bench.reals(&name("rcp"), &one, |a, _, _| 1.0 / a);
    bench.reals(&name("sqrt"), &one, |a, _, _| a.sqrt());
    bench.reals(&name("rsq"), &one, |a, _, _| 1.0 / a.sqrt());
    let below_one = Type::named(ty).real(Type::named(ty).round(1.0) - 1);
    bench.reals(&name("fract"), &one, |a, _, _| (a - a.floor()).clamp(0.0, below_one));

    let integer = if ty == "f16" { "i16" } else { "i32" };
    bench.reals(&name("frexp_mant"), &one, |a, _, _| split(a).0);
    bench.reals(&name(&format!("frexp_exp_{integer}")), &format!("{integer} {ty}"), |a, _, _| {
        split(a).1
    });
    bench.reals(&name("ldexp"), &format!("{ty} {ty} {integer}"), |a, power, _| {
        let (mantissa, exponent) = split(a);
        let total = (exponent + power).clamp(-2000.0, 2000.0) as i32;
        mantissa * 2_f64.powi(total / 2) * 2_f64.powi(total - total / 2)
    });
}

/// A mantissa from a half up to one, and a power of two.
fn split(mut value: f64) -> (f64, f64) {
    let mut exponent = 0.0;
    while value.is_finite() && value != 0.0 && !(0.5..1.0).contains(&value.abs()) {
        let step = if value.abs() < 0.5 { -1 } else { 1 };
        (value, exponent) = (value / 2_f64.powi(step), exponent + f64::from(step));
    }
    (value, exponent)
}

fn below_double(bench: &mut Bench, ty: &str) {
    let [one, two, three] = [2, 3, 4].map(|count| vec![ty; count].join(" "));
    let name = |name: &str| format!("v_{name}_{ty}");
    bench.reals(&name("sub"), &two, |a, b, _| a - b);
    bench.reals(&name("subrev"), &two, |a, b, _| b - a);
    bench.reals(&name("min3"), &three, |a, b, c| least(a, least(b, c)));
    bench.reals(&name("max3"), &three, |a, b, c| greatest(a, greatest(b, c)));
    bench.reals(&name("med3"), &three, |a, b, c| match [a, b, c] {
        all if all.iter().any(|x| x.is_nan()) => least(a, least(b, c)),
        mut all => *all.select_nth_unstable_by(1, f64::total_cmp).1,
    });
    bench.reals(&name("exp"), &one, |a, _, _| 2_f64.powf(a));
    bench.reals(&name("log"), &one, |a, _, _| a.ln() / 2_f64.ln());
    bench.reals(&name("sin"), &one, |a, _, _| ((a - a.trunc()) * TAU).sin());
    bench.reals(&name("cos"), &one, |a, _, _| ((a - a.trunc()) * TAU).cos());
}

fn unfused(bench: &mut Bench) {
    let single =
        |x: f64| f64::from(if (x as f32).is_subnormal() { x as f32 * 0.0 } else { x as f32 });
    let answer = |a, b, c| single(single(single(a) * single(b)) + single(c));
    bench.reals("v_mac_f32", "f32 f32 f32", answer);
    bench.reals("v_mad_f32", "f32 f32 f32 f32", answer);
    bench.reals("v_madmk_f32 v0, v2, 0x40400000, v4", "f32 f32 f32", |a, c, _| answer(a, 3.0, c));
    bench.reals("v_madak_f32 v0, v2, v4, 0x40400000", "f32 f32 f32", |a, b, _| answer(a, b, 3.0));
}

/// The kernels' tests take sines of huge angles, which need the later bits.
fn two_over_pi(bench: &mut Bench) {
    bench.wave.set_pair(EXEC, u64::MAX);
    let segments = [0, 1].map(|segment| {
        bench.run(&format!("v_trig_preop_f64 v[0:1], 1.0, {segment}"));
        f64::from_bits(bench.get(0)[0])
    });
    assert!(segments[1] > 0.0 && segments[1] < 2_f64.powi(-53));
    assert_eq!(segments[0] + segments[1], FRAC_2_PI);
}

#[test]
fn conversions_round_and_saturate() {
    family(crate::instructions::convert::add, |bench| {
        let pairs = [
            ("f32", "u32"),
            ("f32", "i32"),
            ("f64", "u32"),
            ("f64", "i32"),
            ("f16", "u16"),
            ("f16", "i16"),
            ("f32", "f16"),
            ("f64", "f32"),
        ];
        for (to, from) in pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            bench.reals(&format!("v_cvt_{to}_{from}"), &format!("{to} {from}"), |a, _, _| a);
        }
        for byte in 0..4 {
            bench.reals(&format!("v_cvt_f32_ubyte{byte}"), "f32 u32", |a, _, _| {
                (a as u32).to_le_bytes()[byte].into()
            });
        }
        bench.reals("v_cvt_flr_i32_f32", "i32 f32", |a, _, _| a.floor());
        bench.reals("v_cvt_rpi_i32_f32", "i32 f32", |a, _, _| {
            if a.fract() == -0.5 { a.ceil() } else { a.round() }
        });
        bench.integers("v_pack_b32_f16", "u32 u16 u16", |a, b, _| a + b * 65536);

        let (half, single) = (Type::named("f16"), Type::named("f32"));
        let toward_zero = |bits: u64| {
            let (value, near) = (single.real(bits), half.round(single.real(bits)));
            if half.real(near).abs() > value.abs() { near - 1 } else { near }
        };
        bench.lanewise("v_cvt_pkrtz_f16_f32", "f16 f32 f32", |[a, _, _]| toward_zero(a));
        let (high, given) = (bench.get(0).map(|bits| bits >> 16), bench.get(4));
        assert!(
            lanes_of(bench.wave.exec()).all(|lane| half.same(high[lane], toward_zero(given[lane])))
        );
    });
}
