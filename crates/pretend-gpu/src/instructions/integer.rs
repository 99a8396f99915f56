//! Integer and bitwise arithmetic in each lane.

use super::lanewise::{self, Pure, results, stage, write};
use super::operands::{self, values};
use super::scalar::found;
use super::{Table, always};
use crate::value::{Value, field, signed_field};
use crate::wave::{each_lane, gather, join, spread};

pub fn add(table: &mut Table) {
    sums(table);
    products(table);
    shifts(table);
    bits(table);
    extremes::<u16>(table);
    extremes::<i16>(table);
    extremes::<u32>(table);
    extremes::<i32>(table);
}

impl Table {
    /// With `clamp`, it is the second function.
    fn saturable<T: Value>(
        &mut self,
        name: &str,
        wraps: impl Fn(T, T) -> T + Pure,
        saturates: impl Fn(T, T) -> T + Pure,
    ) {
        self.add(name, move |text| match text.take_flag("clamp") {
            false => lanewise::build(text, [1, 2, 0], move |_, a, b, ()| wraps(a, b)),
            true => lanewise::build(text, [1, 2, 0], move |_, a, b, ()| saturates(a, b)),
        });
    }

    /// The second operand gets a bit from each lane. A fifth operand, if `has_carry`, gives each lane one.
    fn carrying(
        &mut self,
        name: &str,
        has_carry: bool,
        f: impl Fn(u32, u32, u32) -> (u32, bool) + Pure,
    ) {
        self.add(name, move |text| {
            let wanted = [(2, u32::FORMAT), (3, u32::FORMAT), (0, <()>::FORMAT)];
            let (destination, sources) = operands::with_destination(text, u32::FORMAT, wanted)?;
            let carry_out = text.scalar_register(1)?;
            let carry_in = text.scalar(4, if has_carry { u64::FORMAT } else { <()>::FORMAT })?;
            always(move |wave| {
                let ([a, b, _], carries) = (stage(&sources, wave), spread(carry_in.read(wave)));
                let (a, b) = (&wave.v[a], &wave.v[b]);
                let mut sums = each_lane(|lane| f(a[lane], b[lane], carries[lane]).0);
                let out = gather(&each_lane(|lane| f(a[lane], b[lane], carries[lane]).1.into()));
                destination.write(wave, &mut sums, None);
                wave.set_pair(carry_out, out & wave.exec());
            })
        });
    }

    /// `f` gives the product and the sum in full. The second operand gets its 65th bit.
    fn wide_product<N: Value, W: Value>(&mut self, name: &str, f: impl Fn(N, N, W) -> i128 + Pure) {
        self.add(name, move |text| {
            let wanted = [(2, N::FORMAT), (3, N::FORMAT), (4, W::FORMAT)];
            let (destination, sources) = operands::with_destination(text, W::FORMAT, wanted)?;
            let carry_out = text.scalar_register(1)?;
            always(move |wave| {
                let ([a, b, c], mut out) = (stage(&sources, wave), 0);
                write(&destination, wave, |wave| {
                    let (a, b, c) = (values(wave, a), values(wave, b), values(wave, c));
                    out =
                        gather(&each_lane(|lane| (f(a(lane), b(lane), c(lane)) >> 64) as u32 & 1));
                    results(|lane| f(a(lane), b(lane), c(lane)) as u64)
                });
                wave.set_pair(carry_out, out & wave.exec());
            })
        });
    }
}

fn sums(table: &mut Table) {
    table.saturable("v_add_u32", u32::wrapping_add, u32::saturating_add);
    table.saturable("v_sub_u32", u32::wrapping_sub, u32::saturating_sub);
    table.saturable("v_subrev_u32", |a, b: u32| b.wrapping_sub(a), |a, b| b.saturating_sub(a));
    table.saturable("v_add_i32", i32::wrapping_add, i32::saturating_add);
    table.saturable("v_sub_i32", i32::wrapping_sub, i32::saturating_sub);
    table.saturable("v_add_u16", u16::wrapping_add, u16::saturating_add);
    table.saturable("v_sub_u16", u16::wrapping_sub, u16::saturating_sub);
    table.saturable("v_subrev_u16", |a, b: u16| b.wrapping_sub(a), |a, b| b.saturating_sub(a));
    table.saturable("v_add_i16", i16::wrapping_add, i16::saturating_add);
    table.saturable("v_sub_i16", i16::wrapping_sub, i16::saturating_sub);
    table.ternary("v_add3_u32", |a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c));
    table.ternary("v_xad_u32", |a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c));
    table.ternary("v_sad_u32", |a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c));
    table.ternary("v_sad_u8", |a: u32, b: u32, c: u32| {
        let bytes = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
        bytes.fold(c, |sum, (a, b)| sum.wrapping_add(a.abs_diff(b).into()))
    });

    let add = |a: u32, b: u32, carry: u32| {
        let sum = a.wrapping_add(b).wrapping_add(carry);
        (sum, (sum < a) | (carry == 1) & (sum == a))
    };
    let subtract = |a: u32, b: u32, borrow: u32| {
        (a.wrapping_sub(b).wrapping_sub(borrow), (b > a) | (borrow == 1) & (a == b))
    };
    table.carrying("v_add_co_u32", false, add);
    table.carrying("v_addc_co_u32", true, add);
    table.carrying("v_sub_co_u32", false, subtract);
    table.carrying("v_subb_co_u32", true, subtract);
    table.carrying("v_subrev_co_u32", false, move |a, b, borrow| subtract(b, a, borrow));
    table.carrying("v_subbrev_co_u32", true, move |a, b, borrow| subtract(b, a, borrow));
}

fn products(table: &mut Table) {
    let u24 = |a: u32, b: u32| u64::from(a & 0xff_ffff) * u64::from(b & 0xff_ffff);
    let i24 = |a: i32, b: i32| i64::from(a << 8 >> 8) * i64::from(b << 8 >> 8);
    table.binary("v_mul_lo_u16", u16::wrapping_mul);
    table.binary("v_mul_lo_u32", u32::wrapping_mul);
    table.binary("v_mul_hi_u32", |a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32);
    table.binary("v_mul_hi_i32", |a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32);
    table.binary("v_mul_u32_u24", move |a, b| u24(a, b) as u32);
    table.binary("v_mul_i32_i24", move |a, b| i24(a, b) as i32);
    table.binary("v_mul_hi_u32_u24", move |a, b| (u24(a, b) >> 32) as u32);
    table.binary("v_mul_hi_i32_i24", move |a, b| (i24(a, b) >> 32) as i32);
    table.ternary("v_mad_u32_u24", move |a, b, c: u32| c.wrapping_add(u24(a, b) as u32));
    table.ternary("v_mad_i32_i24", move |a, b, c: i32| c.wrapping_add(i24(a, b) as i32));
    for name in ["v_mad_u16", "v_mad_legacy_u16"] {
        table.ternary(name, |a: u16, b: u16, c: u16| a.wrapping_mul(b).wrapping_add(c));
    }
    table.ternary("v_mad_u32_u16", |a: u16, b: u16, c: u32| {
        c.wrapping_add(u32::from(a) * u32::from(b))
    });
    table.ternary("v_mad_i32_i16", |a: i16, b: i16, c: i32| {
        c.wrapping_add(i32::from(a) * i32::from(b))
    });
    table.wide_product("v_mad_u64_u32", |a: u32, b: u32, c: u64| {
        i128::from(u64::from(a) * u64::from(b)) + i128::from(c)
    });
    table.wide_product("v_mad_i64_i32", |a: i32, b: i32, c: i64| {
        i128::from(i64::from(a) * i64::from(b)) + i128::from(c)
    });
}

/// With `rev`, the count comes first.
fn shifts(table: &mut Table) {
    table.binary("v_lshlrev_b16", |by: u16, a: u16| a.wrapping_shl(by.into()));
    table.binary("v_lshrrev_b16", |by: u16, a: u16| a.wrapping_shr(by.into()));
    table.binary("v_ashrrev_i16", |by: u16, a: i16| a.wrapping_shr(by.into()));
    table.binary("v_lshlrev_b32", |by: u32, a: u32| a.wrapping_shl(by));
    table.binary("v_lshrrev_b32", |by: u32, a: u32| a.wrapping_shr(by));
    table.binary("v_ashrrev_i32", |by: u32, a: i32| a.wrapping_shr(by));
    table.binary("v_lshlrev_b64", |by: u32, a: u64| a.wrapping_shl(by));
    table.binary("v_lshrrev_b64", |by: u32, a: u64| a.wrapping_shr(by));
    table.binary("v_ashrrev_i64", |by: u32, a: i64| a.wrapping_shr(by));
    table.ternary("v_lshl_add_u32", |a: u32, by: u32, c: u32| a.wrapping_shl(by).wrapping_add(c));
    table.ternary("v_add_lshl_u32", |a: u32, b: u32, by: u32| a.wrapping_add(b).wrapping_shl(by));
    table.ternary("v_lshl_or_b32", |a: u32, by: u32, c: u32| a.wrapping_shl(by) | c);
    table.ternary("v_alignbit_b32", |high: u32, low: u32, by: u32| {
        (join(low, high) >> (by & 31)) as u32
    });
    table.ternary("v_alignbyte_b32", |high: u32, low: u32, by: u32| {
        (join(low, high) >> (8 * (by & 3))) as u32
    });
}

fn bits(table: &mut Table) {
    for name in ["v_mov_b32", "v_accvgpr_read_b32", "v_accvgpr_write_b32", "v_accvgpr_mov_b32"] {
        table.unary(name, |a: u32| a);
    }
    table.unary("v_not_b32", |a: u32| !a);
    table.binary("v_and_b32", |a: u32, b: u32| a & b);
    table.binary("v_or_b32", |a: u32, b: u32| a | b);
    table.binary("v_xor_b32", |a: u32, b: u32| a ^ b);
    table.binary("v_xnor_b32", |a: u32, b: u32| !(a ^ b));
    table.ternary("v_or3_b32", |a: u32, b: u32, c: u32| a | b | c);
    table.ternary("v_and_or_b32", |a: u32, b: u32, c: u32| a & b | c);
    table.ternary("v_bfi_b32", |mask: u32, a: u32, b: u32| mask & a | !mask & b);
    table.ternary("v_bfe_u32", |a: u32, start: u32, width: u32| {
        field(a.into(), start & 31, width & 31) as u32
    });
    table.ternary("v_bfe_i32", |a: i32, start: u32, width: u32| {
        signed_field(a.into(), start & 31, width & 31) as i32
    });
    table.binary("v_bfm_b32", |width: u32, start: u32| {
        (field(u64::MAX, 0, width & 31) as u32).wrapping_shl(start)
    });
    table.unary("v_bfrev_b32", u32::reverse_bits);
    table.binary("v_bcnt_u32_b32", |a: u32, b: u32| b.wrapping_add(a.count_ones()));
    table.unary("v_ffbl_b32", |a: u32| found(a.trailing_zeros(), 32));
    table.unary("v_ffbh_u32", |a: u32| found(a.leading_zeros(), 32));
    table.unary("v_ffbh_i32", |a: i32| found((a ^ a >> 31).leading_zeros(), 32));
    table.ternary("v_perm_b32", |high: u32, low: u32, selectors: u32| {
        u32::from_le_bytes(
            selectors.to_le_bytes().map(|selector| select_byte(join(low, high), selector)),
        )
    });
}

fn select_byte(bytes: u64, selector: u8) -> u8 {
    match u32::from(selector) {
        byte @ 0..8 => (bytes >> (8 * byte)) as u8,
        // The sign of each 16 bits.
        half @ 8..12 => signed_field(bytes as i64, 16 * (half - 8) + 15, 1) as u8,
        12 => 0,
        _ => 0xff,
    }
}

fn extremes<T: Value + Ord>(table: &mut Table) {
    let ty = T::NAME;
    table.binary(format!("v_min_{ty}"), T::min);
    table.binary(format!("v_max_{ty}"), T::max);
    table.ternary(format!("v_min3_{ty}"), |a: T, b: T, c: T| a.min(b).min(c));
    table.ternary(format!("v_max3_{ty}"), |a: T, b: T, c: T| a.max(b).max(c));
    table.ternary(format!("v_med3_{ty}"), |a: T, b: T, c: T| a.min(b).max(a.max(b).min(c)));
}
