//! Arithmetic that a wave does once for all its lanes. Most of it also sets the condition code.

use super::lanewise::Pure;
use super::{Table, always};
use crate::value::{Value, field, signed_field};
use crate::wave::EXEC;

/// Where the two sources are in the text. Some instructions read their destination.
const USUAL: [usize; 2] = [1, 2];
const IN_PLACE: [usize; 2] = [0, 1];

impl Table {
    /// `f` gets the condition code last, and gives the new one.
    fn scalar<A: Value, B: Value, R: Value>(
        &mut self,
        name: impl Into<String>,
        [a, b]: [usize; 2],
        f: impl Fn(A, B, bool) -> (R, bool) + Pure,
    ) {
        self.add(name, move |text| {
            let (to, a, b) =
                (text.scalar_register(0)?, text.scalar(a, A::FORMAT)?, text.scalar(b, B::FORMAT)?);
            always(move |wave| {
                let result;
                (result, wave.scc) = f(A::of(a.read(wave)), B::of(b.read(wave)), wave.scc);
                match R::FORMAT.bits {
                    64 => wave.set_pair(to, result.bits()),
                    _ => wave.s[to] = result.bits() as u32,
                }
            })
        });
    }

    /// It leaves the condition code.
    fn keeping<A: Value, B: Value, R: Value>(&mut self, name: &str, f: impl Fn(A, B) -> R + Pure) {
        self.scalar(name, USUAL, move |a, b, scc| (f(a, b), scc));
    }

    /// The condition code tells whether the result is not zero.
    fn nonzero<A: Value, B: Value, R: Value>(&mut self, name: &str, f: impl Fn(A, B) -> R + Pure) {
        self.scalar(name, USUAL, move |a, b, _| (f(a, b), f(a, b).bits() != 0));
    }

    /// It only sets the condition code.
    fn test<A: Value, B: Value>(&mut self, name: String, f: impl Fn(A, B) -> bool + Pure) {
        self.add(name, move |text| {
            let (a, b) = (text.scalar(0, A::FORMAT)?, text.scalar(1, B::FORMAT)?);
            always(move |wave| wave.scc = f(A::of(a.read(wave)), B::of(b.read(wave))))
        });
    }

    fn bitwise(&mut self, name: &str, f: impl Fn(u64, u64) -> u64 + Pure) {
        self.nonzero(&format!("s_{name}_b32"), move |a: u32, b: u32| f(a.into(), b.into()) as u32);
        self.nonzero(&format!("s_{name}_b64"), f);
        self.add(format!("s_{name}_saveexec_b64"), move |text| {
            let (to, a) = (text.scalar_register(0)?, text.scalar(1, u64::FORMAT)?);
            always(move |wave| {
                let (new, old) = (f(a.read(wave), wave.exec()), wave.exec());
                wave.set_pair(to, old);
                wave.set_pair(EXEC, new);
                wave.scc = new != 0;
            })
        });
    }
}

pub fn add(table: &mut Table) {
    moves(table);
    arithmetic(table);
    bits(table);
    tests(table);
}

fn moves(table: &mut Table) {
    table.keeping("s_mov_b32", |a: u32, ()| a);
    table.keeping("s_mov_b64", |a: u64, ()| a);
    table.keeping("s_movk_i32", |a: i16, ()| i32::from(a));
    table.keeping("s_sext_i32_i16", |a: u32, ()| i32::from(a as i16));
    table.keeping("s_sext_i32_i8", |a: u32, ()| i32::from(a as i8));
    table.keeping("s_pack_ll_b32_b16", |a: u32, b: u32| a & 0xffff | b << 16);
    table.keeping("s_pack_lh_b32_b16", |a: u32, b: u32| a & 0xffff | b & 0xffff_0000);
    table.keeping("s_pack_hh_b32_b16", |a: u32, b: u32| a >> 16 | b & 0xffff_0000);
    table.scalar("s_cselect_b32", USUAL, |a: u32, b: u32, scc| (if scc { a } else { b }, scc));
    table.scalar("s_cselect_b64", USUAL, |a: u64, b: u64, scc| (if scc { a } else { b }, scc));
    table.scalar("s_cmov_b32", IN_PLACE, |old: u32, a: u32, scc| (if scc { a } else { old }, scc));
    table.scalar("s_cmov_b64", IN_PLACE, |old: u64, a: u64, scc| (if scc { a } else { old }, scc));
}

fn arithmetic(table: &mut Table) {
    let carried = |wide: i64| (wide as u32, wide >> 32 != 0);
    table.scalar("s_add_u32", USUAL, |a: u32, b: u32, _| a.overflowing_add(b));
    table.scalar("s_sub_u32", USUAL, |a: u32, b: u32, _| a.overflowing_sub(b));
    table.scalar("s_add_i32", USUAL, |a: i32, b: i32, _| a.overflowing_add(b));
    table.scalar("s_sub_i32", USUAL, |a: i32, b: i32, _| a.overflowing_sub(b));
    table.scalar("s_addk_i32", IN_PLACE, |old: i32, a: i16, _| old.overflowing_add(a.into()));
    table.scalar("s_addc_u32", USUAL, move |a: u32, b: u32, carry| {
        carried(i64::from(a) + i64::from(b) + i64::from(carry))
    });
    table.scalar("s_subb_u32", USUAL, move |a: u32, b: u32, borrow| {
        carried(i64::from(a) - i64::from(b) - i64::from(borrow))
    });
    for by in 1..=4 {
        table.scalar(format!("s_lshl{by}_add_u32"), USUAL, move |a: u32, b: u32, _| {
            carried((i64::from(a) << by) + i64::from(b))
        });
    }
    table.keeping("s_mul_i32", i32::wrapping_mul);
    table.scalar("s_mulk_i32", IN_PLACE, |old: i32, a: i16, scc| (old.wrapping_mul(a.into()), scc));
    table.keeping("s_mul_hi_u32", |a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32);
    table.keeping("s_mul_hi_i32", |a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32);
    table.nonzero("s_abs_i32", |a: i32, ()| a.wrapping_abs());
    table.scalar("s_min_u32", USUAL, |a: u32, b: u32, _| (a.min(b), a < b));
    table.scalar("s_min_i32", USUAL, |a: i32, b: i32, _| (a.min(b), a < b));
    table.scalar("s_max_u32", USUAL, |a: u32, b: u32, _| (a.max(b), a > b));
    table.scalar("s_max_i32", USUAL, |a: i32, b: i32, _| (a.max(b), a > b));
}

fn bits(table: &mut Table) {
    table.bitwise("and", |a, b| a & b);
    table.bitwise("or", |a, b| a | b);
    table.bitwise("xor", |a, b| a ^ b);
    table.bitwise("andn2", |a, b| a & !b);
    table.bitwise("orn2", |a, b| a | !b);
    table.bitwise("nand", |a, b| !(a & b));
    table.bitwise("nor", |a, b| !(a | b));
    table.bitwise("xnor", |a, b| !(a ^ b));
    table.nonzero("s_not_b32", |a: u32, ()| !a);
    table.nonzero("s_not_b64", |a: u64, ()| !a);

    table.nonzero("s_lshl_b32", u32::wrapping_shl);
    table.nonzero("s_lshl_b64", u64::wrapping_shl);
    table.nonzero("s_lshr_b32", u32::wrapping_shr);
    table.nonzero("s_lshr_b64", u64::wrapping_shr);
    table.nonzero("s_ashr_i32", i32::wrapping_shr);
    table.nonzero("s_ashr_i64", i64::wrapping_shr);

    // The second source has the field's start in its low bits, and its width from bit 16.
    table.nonzero("s_bfe_u32", |a: u32, b: u32| field(a.into(), b & 31, b >> 16 & 127) as u32);
    table.nonzero("s_bfe_u64", |a: u64, b: u32| field(a, b & 63, b >> 16 & 127));
    table.nonzero("s_bfe_i32", |a: i32, b: u32| {
        signed_field(a.into(), b & 31, b >> 16 & 127) as i32
    });
    table.nonzero("s_bfe_i64", |a: i64, b: u32| signed_field(a, b & 63, b >> 16 & 127));
    table.keeping("s_bfm_b32", |width: u32, start: u32| {
        (field(u64::MAX, 0, width & 31) as u32).wrapping_shl(start)
    });
    table.scalar("s_bitset0_b32", IN_PLACE, |old: u32, bit: u32, scc| {
        (old & !1_u32.wrapping_shl(bit), scc)
    });
    table.scalar("s_bitset1_b32", IN_PLACE, |old: u32, bit: u32, scc| {
        (old | 1_u32.wrapping_shl(bit), scc)
    });
    table.keeping("s_brev_b32", |a: u32, ()| a.reverse_bits());
    table.keeping("s_brev_b64", |a: u64, ()| a.reverse_bits());

    table.nonzero("s_bcnt1_i32_b32", |a: u32, ()| a.count_ones());
    table.nonzero("s_bcnt1_i32_b64", |a: u64, ()| a.count_ones());
    table.keeping("s_ff1_i32_b32", |a: u32, ()| found(a.trailing_zeros(), 32));
    table.keeping("s_ff1_i32_b64", |a: u64, ()| found(a.trailing_zeros(), 64));
    table.keeping("s_flbit_i32_b32", |a: u32, ()| found(a.leading_zeros(), 32));
    table.keeping("s_flbit_i32_b64", |a: u64, ()| found(a.leading_zeros(), 64));
    table.keeping("s_flbit_i32", |a: i32, ()| found((a ^ a >> 31).leading_zeros(), 32));
}

/// A search that went through all bits gives -1.
pub fn found(place: u32, bits: u32) -> u32 {
    if place == bits { u32::MAX } else { place }
}

fn tests(table: &mut Table) {
    type Relation = fn(&i128, &i128) -> bool;
    let relations: [(&str, Relation); 6] = [
        ("eq", i128::eq),
        ("lg", i128::ne),
        ("lt", i128::lt),
        ("le", i128::le),
        ("gt", i128::gt),
        ("ge", i128::ge),
    ];
    for (name, holds) in relations {
        table.test(format!("s_cmp_{name}_u32"), move |a: u32, b: u32| holds(&a.into(), &b.into()));
        table.test(format!("s_cmp_{name}_i32"), move |a: i32, b: i32| holds(&a.into(), &b.into()));
        table.test(format!("s_cmpk_{name}_u32"), move |a: u32, b: u16| holds(&a.into(), &b.into()));
        table.test(format!("s_cmpk_{name}_i32"), move |a: i32, b: i16| holds(&a.into(), &b.into()));
    }
    table.test("s_cmp_eq_u64".into(), |a: u64, b: u64| a == b);
    table.test("s_cmp_lg_u64".into(), |a: u64, b: u64| a != b);
    for bit in [0, 1] {
        table
            .test(format!("s_bitcmp{bit}_b32"), move |a: u32, b: u32| a.wrapping_shr(b) & 1 == bit);
        table.test(format!("s_bitcmp{bit}_b64"), move |a: u64, b: u32| {
            a.wrapping_shr(b) & 1 == bit.into()
        });
    }
}
