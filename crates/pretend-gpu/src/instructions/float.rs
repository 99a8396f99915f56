//! Floating-point arithmetic in each lane. Where a card approximates, the result here is the nearest.

use super::lanewise::{self, Pure};
use super::{Table, always};
use crate::value::Float;
use half::f16;
use std::f64::consts::TAU;

/// The first 1,201 bits of 2/π.
const TWO_OVER_PI: [u64; 20] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
    0x0000000000000000,
];

pub fn add(table: &mut Table) {
    in_every_precision::<f16>(table);
    in_every_precision::<f32>(table);
    in_every_precision::<f64>(table);
    below_double::<f16>(table);
    below_double::<f32>(table);
    above_half::<f32>(table);
    above_half::<f64>(table);

    table.binary("v_ldexp_f16", |a: f16, power: i16| {
        f16::narrow(libm::ldexp(a.wide(), power.into()))
    });
    table.unary("v_frexp_exp_i16_f16", |a: f16| libm::frexp(a.wide()).1 as i16);
    table.unary("v_rcp_iflag_f32", f32::recip);
    table.binary("v_trig_preop_f64", segment_of_two_over_pi);

    // These round the product too, and always flush denormals. The `k` is a literal.
    let flushed = |x: f32| f32::from_bits(super::operands::flushed(x.to_bits()));
    let unfused =
        move |a: f32, b: f32, c: f32| flushed(flushed(flushed(a) * flushed(b)) + flushed(c));
    table.accumulating("v_mac_f32", unfused);
    for name in ["v_mad_f32", "v_madmk_f32", "v_madak_f32"] {
        table.ternary(name, unfused);
    }
}

impl Table {
    /// Its result in double precision, rounded once more, is right for the narrower types too.
    fn through_double<F: Float>(&mut self, name: &str, f: impl Fn(f64) -> f64 + Pure) {
        self.unary(format!("v_{name}_{}", F::NAME), move |a: F| F::narrow(f(a.wide())));
    }
}

fn in_every_precision<F: Float>(table: &mut Table) {
    let ty = F::NAME;
    table.binary(format!("v_add_{ty}"), |a: F, b: F| a + b);
    table.binary(format!("v_mul_{ty}"), |a: F, b: F| a * b);
    table.binary(format!("v_min_{ty}"), F::smaller);
    table.binary(format!("v_max_{ty}"), F::larger);
    table.ternary(format!("v_fma_{ty}"), F::fma);
    table.through_double::<F>("floor", f64::floor);
    table.through_double::<F>("ceil", f64::ceil);
    table.through_double::<F>("trunc", f64::trunc);
    table.through_double::<F>("rndne", f64::round_ties_even);
    table.through_double::<F>("rcp", f64::recip);
    table.through_double::<F>("sqrt", f64::sqrt);
    table.through_double::<F>("rsq", |a| a.sqrt().recip());
    table.through_double::<F>("frexp_mant", |a| libm::frexp(a).0);
    table.through_double::<F>("fract", |a| {
        let below_one = 1.0 - libm::ldexp(0.5, -(F::PRECISION as i32));
        if a - a.floor() > below_one { below_one } else { a - a.floor() }
    });
    // The last step of the compiler's division. It has both operands, so it does the whole division.
    table.ternary(format!("v_div_fixup_{ty}"), |_: F, divisor: F, dividend: F| {
        F::narrow(dividend.wide() / divisor.wide())
    });
}

fn below_double<F: Float>(table: &mut Table) {
    let ty = F::NAME;
    table.binary(format!("v_sub_{ty}"), |a: F, b: F| a - b);
    table.binary(format!("v_subrev_{ty}"), |a: F, b: F| b - a);
    table.ternary(format!("v_min3_{ty}"), |a: F, b: F, c: F| a.smaller(b).smaller(c));
    table.ternary(format!("v_max3_{ty}"), |a: F, b: F, c: F| a.larger(b).larger(c));
    table.ternary(format!("v_med3_{ty}"), |a: F, b: F, c: F| {
        match [a, b, c].iter().any(|x| x.wide().is_nan()) {
            true => a.smaller(b).smaller(c),
            false => a.smaller(b).larger(a.larger(b).smaller(c)),
        }
    });
    table.through_double::<F>("exp", f64::exp2);
    table.through_double::<F>("log", f64::log2);
    // The angle is in turns.
    table.through_double::<F>("sin", |a| (a.fract() * TAU).sin());
    table.through_double::<F>("cos", |a| (a.fract() * TAU).cos());
}

fn above_half<F: Float>(table: &mut Table) {
    let ty = F::NAME;
    table.accumulating(format!("v_fmac_{ty}"), F::fma);
    table.binary(format!("v_ldexp_{ty}"), |a: F, power: i32| {
        F::narrow(libm::ldexp(a.wide(), power))
    });
    table.unary(format!("v_frexp_exp_i32_{ty}"), |a: F| libm::frexp(a.wide()).1);
    // The earlier steps of a division scale nothing, since `v_div_fixup` does not use their quotient.
    table.ternary(format!("v_div_fmas_{ty}"), F::fma);
    table.add(format!("v_div_scale_{ty}"), |text| {
        let is_scaled = text.scalar_register(1)?;
        let copy = lanewise::build(text, [2, 0, 0], |_, a: F, (), ()| a)?;
        let clear = always(move |wave| wave.set_pair(is_scaled, 0))?;
        Ok(Box::new(move |wave| copy(wave).and_then(|()| clear(wave))))
    });
}

/// 53 bits of 2/π, for reducing a large angle. Those that would only add whole turns are passed over.
fn segment_of_two_over_pi(angle: f64, segment: u32) -> f64 {
    let exponent = (angle.to_bits() >> 52 & 0x7ff) as i32;
    let start = (segment & 31) as i32 * 53 + (exponent - 1077).max(0);
    let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    let bits = (word(start / 64) << 64 | word(start / 64 + 1)) << (start % 64) >> (128 - 53);
    libm::ldexp(bits as f64, -53 - start + if exponent >= 1968 { 128 } else { 0 })
}
