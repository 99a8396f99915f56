//! Instructions whose sources hold two values each, or mix precisions, and dot products.

use super::lanewise::{Pure, results};
use super::operands::{Destination, flushed};
use super::{Run, Table, always};
use crate::Fault;
use crate::text::{Place, Scalar, Text};
use crate::value::{Float, Format, Value};
use crate::wave::{LANES, Lanes, Wave, each_lane};
use half::f16;

pub fn add(table: &mut Table) {
    floats::<f16>(table);
    floats::<f32>(table);
    table.packed("v_pk_min_f16", 2, |a: f16, b, _| a.smaller(b));
    table.packed("v_pk_max_f16", 2, |a: f16, b, _| a.larger(b));
    integers(table);
    dot_products(table);

    table.add("v_pk_mov_b32", |text| {
        let (to, high) = (text.vector(0)?, text.take_bits("op_sel", false));
        text.take("op_sel_hi");
        let words = [
            Half::new(text, 1, u32::FORMAT, high[0], false)?,
            Half::new(text, 2, u32::FORMAT, high[1], false)?,
        ];
        always(move |wave| write(wave, to, 32, words.each_ref().map(|word| word.read(wave))))
    });
    table.add("v_fma_mix_f32", |text| mixed(text, |_, result| result.to_bits()));
    table.add("v_fma_mixlo_f16", |text| {
        mixed(text, |old, result| old & 0xffff_0000 | f16::from_f32(result).bits() as u32)
    });
    table.add("v_fma_mixhi_f16", |text| {
        mixed(text, |old, result| old & 0xffff | (f16::from_f32(result).bits() as u32) << 16)
    });
}

/// One of a source's two values.
struct Half {
    /// The register that holds it, or else the value that all lanes share.
    from: Result<usize, Scalar>,
    shift: u32,
    flip: u32,
    format: Format,
}

impl Half {
    fn new(
        text: &Text,
        index: usize,
        format: Format,
        is_high: bool,
        is_negated: bool,
    ) -> Result<Self, Fault> {
        Self::of(text.place(index)?, format, is_high, is_negated)
    }

    /// A constant is only the low value.
    fn of(place: Place, format: Format, is_high: bool, is_negated: bool) -> Result<Self, Fault> {
        let (word, shift) = if format.bits == 32 {
            (usize::from(is_high), 0)
        } else {
            (0, 16 * u32::from(is_high))
        };
        let from = match place {
            Place::Vector(register) => Ok(register + word),
            Place::Scalar(register) => Err(Scalar::Register(register + word)),
            Place::Integer(number) if word == 1 => Err(Scalar::Constant((number >> 32) as u64)),
            _ if word == 1 => Err(Scalar::Constant(0)),
            place => Err(place.scalar(format)?),
        };
        Ok(Self { from, shift, flip: u32::from(is_negated) << (format.bits - 1), format })
    }

    fn read(&self, wave: &Wave) -> Lanes {
        let lanes = self
            .from
            .map_or_else(|scalar| [scalar.read(wave) as u32; LANES], |register| wave.v[register]);
        let lanes = each_lane(|lane| lanes[lane] >> self.shift ^ self.flip);
        if wave.flushes && self.format == f32::FORMAT { lanes.map(flushed) } else { lanes }
    }
}

fn write(wave: &mut Wave, to: usize, bits: u32, [low, high]: [Lanes; 2]) {
    if bits == 32 {
        wave.blend(to, &low, wave.exec());
        wave.blend(to + 1, &high, wave.exec());
    } else {
        wave.blend(to, &each_lane(|lane| low[lane] | high[lane] << 16), wave.exec());
    }
}

/// `f` makes the low result of the values that `op_sel` picks, and the high one of those of `op_sel_hi`.
fn packed<T: Value>(
    text: &mut Text,
    count: usize,
    f: impl Fn(T, T, T) -> T + Pure,
) -> Result<Run, Fault> {
    let mut halves = |picks: &str, default: bool, signs: &str| {
        let (is_high, is_negated) = (text.take_bits(picks, default), text.take_bits(signs, false));
        let half = |slot: usize| {
            Half::new(text, slot.min(count - 1) + 1, T::FORMAT, is_high[slot], is_negated[slot])
        };
        Ok::<_, Fault>([half(0)?, half(1)?, half(2)?])
    };
    let both = [halves("op_sel", false, "neg_lo")?, halves("op_sel_hi", true, "neg_hi")?];
    let to = text.vector(0)?;
    always(move |wave| {
        let result = |[a, b, c]: &[Half; 3]| {
            let (a, b, c) = (a.read(wave), b.read(wave), c.read(wave));
            let value = |lanes: &Lanes, lane: usize| T::of(lanes[lane].into());
            let lanes = each_lane(|lane| {
                f(value(&a, lane), value(&b, lane), value(&c, lane)).bits() as u32
            });
            if wave.flushes && T::FORMAT == f32::FORMAT { lanes.map(flushed) } else { lanes }
        };
        let results = [result(&both[0]), result(&both[1])];
        write(wave, to, T::FORMAT.bits, results);
    })
}

impl Table {
    fn packed<T: Value>(
        &mut self,
        name: impl Into<String>,
        count: usize,
        f: impl Fn(T, T, T) -> T + Pure,
    ) {
        self.add(name, move |text| packed(text, count, f));
    }

    /// With `clamp`, it is the second function.
    fn packed_or_clamped<T: Value>(
        &mut self,
        name: impl Into<String>,
        count: usize,
        f: impl Fn(T, T, T) -> T + Pure,
        clamped: impl Fn(T, T, T) -> T + Pure,
    ) {
        self.add(name, move |text| {
            if text.take_flag("clamp") {
                packed(text, count, clamped)
            } else {
                packed(text, count, f)
            }
        });
    }
}

fn floats<F: Float>(table: &mut Table) {
    let (ty, unit) = (F::NAME, |x: F| x.larger(F::narrow(0.0)).smaller(F::narrow(1.0)));
    table.packed_or_clamped(
        format!("v_pk_add_{ty}"),
        2,
        |a: F, b, _| a + b,
        move |a, b, _| unit(a + b),
    );
    table.packed_or_clamped(
        format!("v_pk_mul_{ty}"),
        2,
        |a: F, b, _| a * b,
        move |a, b, _| unit(a * b),
    );
    table.packed_or_clamped(format!("v_pk_fma_{ty}"), 3, F::fma, move |a, b, c| unit(a.fma(b, c)));
}

fn integers(table: &mut Table) {
    table.packed_or_clamped(
        "v_pk_add_u16",
        2,
        |a: u16, b, _| a.wrapping_add(b),
        |a, b, _| a.saturating_add(b),
    );
    table.packed_or_clamped(
        "v_pk_add_i16",
        2,
        |a: i16, b, _| a.wrapping_add(b),
        |a, b, _| a.saturating_add(b),
    );
    table.packed_or_clamped(
        "v_pk_sub_u16",
        2,
        |a: u16, b, _| a.wrapping_sub(b),
        |a, b, _| a.saturating_sub(b),
    );
    table.packed_or_clamped(
        "v_pk_sub_i16",
        2,
        |a: i16, b, _| a.wrapping_sub(b),
        |a, b, _| a.saturating_sub(b),
    );
    table.packed("v_pk_mul_lo_u16", 2, |a: u16, b, _| a.wrapping_mul(b));
    table.packed("v_pk_mad_u16", 3, |a: u16, b, c| a.wrapping_mul(b).wrapping_add(c));
    table.packed("v_pk_min_u16", 2, |a: u16, b, _| a.min(b));
    table.packed("v_pk_min_i16", 2, |a: i16, b, _| a.min(b));
    table.packed("v_pk_max_u16", 2, |a: u16, b, _| a.max(b));
    table.packed("v_pk_max_i16", 2, |a: i16, b, _| a.max(b));
    table.packed("v_pk_lshlrev_b16", 2, |by: u16, a, _| a.wrapping_shl(by.into()));
    table.packed("v_pk_lshrrev_b16", 2, |by: u16, a, _| a.wrapping_shr(by.into()));
    table.packed("v_pk_ashrrev_i16", 2, |by: i16, a, _| a.wrapping_shr(by as u32));
}

/// A source is a half if its bit of `op_sel_hi` is set, and else a single. `merge` gets the old register.
fn mixed(text: &mut Text, merge: fn(u32, f32) -> u32) -> Result<Run, Fault> {
    let (is_high, is_half) = (text.take_bits("op_sel", false), text.take_bits("op_sel_hi", false));
    let source = |slot: usize| {
        let (operand, format) =
            (text.operand(slot + 1)?, if is_half[slot] { f16::FORMAT } else { f32::FORMAT });
        Ok::<_, Fault>((
            Half::of(operand.place, format, is_high[slot] && is_half[slot], false)?,
            operand,
        ))
    };
    let (sources, to) = ([source(0)?, source(1)?, source(2)?], text.vector(0)?);
    let (destination, clamps) = (Destination::plain(to, u32::FORMAT), text.take_flag("clamp"));
    always(move |wave| {
        let [a, b, c] = sources.each_ref().map(|(half, operand)| {
            let bits = half.read(wave);
            results(|lane| {
                let value = if half.format.bits == 16 {
                    f16::of(bits[lane].into()).to_f32()
                } else {
                    f32::from_bits(bits[lane])
                };
                let value = if operand.is_absolute { value.abs() } else { value };
                if operand.is_negated { -value } else { value }
            })
        });
        let result = &mut each_lane(|lane| {
            let sum = a[lane].mul_add(b[lane], c[lane]);
            merge(wave.v[to][lane], if clamps { sum.larger(0.0).smaller(1.0) } else { sum })
        });
        destination.write(wave, result, None);
    })
}

/// With a `c` in its name, it adds to its destination.
fn dot_products(table: &mut Table) {
    let halves = |a: u32, b: u32, c: f32| {
        let product =
            |shift: u32| f16::of((a >> shift).into()).wide() * f16::of((b >> shift).into()).wide();
        (product(0) + product(16) + c.wide()) as f32
    };
    let of_bytes = |value: fn(u8) -> i32| {
        move |a: u32, b: u32, c: i32| {
            let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
            pairs.fold(c, |sum, (a, b)| sum.wrapping_add(value(a) * value(b)))
        }
    };
    let of_shorts = |value: fn(u16) -> i32| {
        move |a: u32, b: u32, c: i32| {
            let product =
                |shift: u32| value((a >> shift) as u16).wrapping_mul(value((b >> shift) as u16));
            c.wrapping_add(product(0)).wrapping_add(product(16))
        }
    };
    table.ternary("v_dot2_f32_f16", halves);
    table.accumulating("v_dot2c_f32_f16", halves);
    table.ternary("v_dot4_u32_u8", of_bytes(i32::from));
    table.ternary("v_dot4_i32_i8", of_bytes(|byte| (byte as i8).into()));
    table.accumulating("v_dot4c_i32_i8", of_bytes(|byte| (byte as i8).into()));
    table.ternary("v_dot2_u32_u16", of_shorts(i32::from));
    table.ternary("v_dot2_i32_i16", of_shorts(|short| (short as i16).into()));
    table.accumulating("v_dot2c_i32_i16", of_shorts(|short| (short as i16).into()));
}
