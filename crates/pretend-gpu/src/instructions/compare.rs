//! Comparisons, which give a bit for each lane, and the choice by such bits.

use super::lanewise::{Pure, stage};
use super::operands::{self, values};
use super::{Table, always};
use crate::value::{Float, Value};
use crate::wave::{EXEC, each_lane, gather, spread};
use half::f16;

/// A relation's place has a bit each for less, equal, greater and unordered.
const OF_INTEGERS: [&str; 8] = ["f", "lt", "eq", "le", "gt", "ne", "ge", "t"];
const OF_FLOATS: [&str; 16] = [
    "f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt",
    "tru",
];

pub fn add(table: &mut Table) {
    relations::<u16>(table, &OF_INTEGERS);
    relations::<i16>(table, &OF_INTEGERS);
    relations::<u32>(table, &OF_INTEGERS);
    relations::<i32>(table, &OF_INTEGERS);
    relations::<u64>(table, &OF_INTEGERS);
    relations::<i64>(table, &OF_INTEGERS);
    floats::<f16>(table);
    floats::<f32>(table);
    floats::<f64>(table);

    table.add("v_cndmask_b32", |text| {
        let wanted = [(1, u32::FORMAT), (2, u32::FORMAT), (0, <()>::FORMAT)];
        let (destination, sources) = operands::with_destination(text, u32::FORMAT, wanted)?;
        let mask = text.scalar(3, u64::FORMAT)?;
        always(move |wave| {
            let ([a, b, _], is_set) = (stage(&sources, wave), spread(mask.read(wave)));
            let (a, b) = (&wave.v[a], &wave.v[b]);
            let chosen = &mut each_lane(|lane| if is_set[lane] == 1 { b[lane] } else { a[lane] });
            destination.write(wave, chosen, None);
        })
    });
}

/// `v_cmpx` also leaves only the lanes active in which it holds.
fn comparison<A: Value, B: Value>(
    table: &mut Table,
    name: &str,
    holds: impl Fn(A, B) -> bool + Pure,
) {
    for (start, narrows) in [("v_cmp", false), ("v_cmpx", true)] {
        table.add(format!("{start}_{name}_{}", A::NAME), move |text| {
            let sources =
                operands::sources(text, [(1, A::FORMAT), (2, B::FORMAT), (0, <()>::FORMAT)])?;
            let to = text.scalar_register(0)?;
            always(move |wave| {
                let [a, b, _] = stage(&sources, wave);
                let bits = {
                    let (a, b) = (values(wave, a), values(wave, b));
                    gather(&each_lane(|lane| holds(a(lane), b(lane)).into())) & wave.exec()
                };
                wave.set_pair(to, bits);
                if narrows {
                    wave.set_pair(EXEC, bits);
                }
            })
        });
    }
}

fn relations<T: Value>(table: &mut Table, names: &[&str]) {
    for (place, name) in names.iter().enumerate() {
        let [less, equal, greater, unordered] = [1, 2, 4, 8].map(|bit| place & bit != 0);
        comparison(table, name, move |a: T, b: T| {
            let is_unordered = !((a < b) | (a == b) | (a > b));
            less & (a < b) | equal & (a == b) | greater & (a > b) | unordered & is_unordered
        });
    }
}

fn floats<F: Float>(table: &mut Table) {
    relations::<F>(table, &OF_FLOATS);
    comparison(table, "class", |a: F, classes: u32| classes >> class(a) & 1 == 1);
}

/// Signalling and quiet NaNs come first, and then the classes from -∞ up to +∞.
fn class<F: Float>(value: F) -> u64 {
    let magnitude = value.bits() & !(1 << (F::FORMAT.bits - 1));
    let size = match value.wide() {
        wide if wide.is_nan() => return magnitude >> (F::PRECISION - 1) & 1,
        wide if wide.is_infinite() => 3,
        _ if magnitude >> F::PRECISION != 0 => 2,
        _ => u64::from(magnitude != 0),
    };
    if magnitude == value.bits() { 6 + size } else { 5 - size }
}
