//! Each family's instructions on seeded random registers, against answers worked out in another way.
//! A family's test fails if it leaves one of its instructions out.

mod atomics;
mod compare;
mod control;
mod float;
mod integer;
mod lanes;
mod matrix;
mod memory;
mod modifiers;
mod numbers;
mod packed;
mod scalar;

use super::Table;
use crate::text::Text;
use crate::wave::{EXEC, LANES, VCC, Wave, join, lanes_of};
use fastrand::Rng;
use numbers::Type;
use std::collections::BTreeSet;

const ROUNDS: usize = 40;

struct Bench {
    table: Table,
    unrun: BTreeSet<String>,
    wave: Box<Wave>,
    random: Rng,
}

fn family(add: fn(&mut Table), test: impl FnOnce(&mut Bench)) {
    let mut bench = Bench::of(Table::of(&[add]));
    test(&mut bench);
    assert!(bench.unrun.is_empty(), "no test runs {:?}", bench.unrun);
}

impl Bench {
    fn of(table: Table) -> Self {
        let mut wave = Wave::new();
        wave.set_pair(EXEC, u64::MAX);
        Self { unrun: table.0.keys().cloned().collect(), table, wave, random: Rng::with_seed(7) }
    }

    fn attempt(&mut self, line: &str) -> Result<(), String> {
        self.unrun.remove(&Text::parse(line).mnemonic);
        self.table.build(line)?(&mut self.wave)
    }

    #[track_caller]
    fn run(&mut self, line: &str) {
        self.attempt(line).unwrap_or_else(|fault| panic!("{line}: {fault}"));
    }

    /// Leaves all lanes active, or some. Gives their mask.
    fn choose_lanes(&mut self) -> u64 {
        let mask = if self.random.bool() { u64::MAX } else { self.random.u64(..) };
        self.wave.set_pair(EXEC, mask);
        mask
    }

    /// Fills a pair of registers. The bits that the type does not use are random.
    fn fill(&mut self, first: usize, ty: Type) -> [u64; LANES] {
        let values = std::array::from_fn(|_| ty.pick(&mut self.random));
        self.set(first, values);
        values
    }

    fn set(&mut self, first: usize, values: [u64; LANES]) {
        self.wave.v[first] = values.map(|bits| bits as u32);
        self.wave.v[first + 1] = values.map(|bits| (bits >> 32) as u32);
    }

    fn get(&self, first: usize) -> [u64; LANES] {
        std::array::from_fn(|lane| join(self.wave.v[first][lane], self.wave.v[first + 1][lane]))
    }

    /// `types` names the result and then each source. In `line` those are v0, v2, v4 and v6, and a
    /// bare mnemonic gets them. `answer` gets the sources' bits, and v0's in the place of any that is
    /// missing.
    #[track_caller]
    fn lanewise(&mut self, line: &str, types: &str, answer: impl Fn([u64; 3]) -> u64) {
        let types = Type::list(types);
        let operands = ["v0", "v2", "v4", "v6"][..types.len()].join(", ");
        let line = if line.contains(' ') { line.to_owned() } else { format!("{line} {operands}") };
        for _ in 0..ROUNDS {
            let (old, active) = (self.fill(0, types[0]), self.choose_lanes());
            let sources =
                [1, 2, 3].map(|slot| types.get(slot).map_or(old, |&ty| self.fill(2 * slot, ty)));
            self.run(&line);
            let new = self.get(0);
            for lane in lanes_of(active) {
                let given = sources.map(|source| source[lane]);
                let (got, wanted) = (new[lane], answer(given));
                assert!(
                    types[0].same(got, wanted),
                    "{line} of {given:x?} is {got:x}, not {wanted:x}"
                );
            }
            assert!(
                lanes_of(!active).all(|lane| new[lane] == old[lane]),
                "{line} wrote an idle lane"
            );
        }
    }

    /// The answer is exact, and wraps into the result's type.
    #[track_caller]
    fn integers(&mut self, line: &str, types: &str, answer: impl Fn(i128, i128, i128) -> i128) {
        let list = Type::list(types);
        self.lanewise(line, types, |bits| {
            let value = |slot: usize| list.get(slot + 1).unwrap_or(&list[0]).integer(bits[slot]);
            answer(value(0), value(1), value(2)) as u64
        });
    }

    /// The answer is rounded to the result's type.
    #[track_caller]
    fn reals(&mut self, line: &str, types: &str, answer: impl Fn(f64, f64, f64) -> f64) {
        let list = Type::list(types);
        self.lanewise(line, types, |bits| {
            let value = |slot: usize| list.get(slot + 1).unwrap_or(&list[0]).real(bits[slot]);
            list[0].round(answer(value(0), value(1), value(2)))
        });
    }
}

fn bit(value: i128, place: i128) -> i128 {
    value >> place & 1
}

/// The number that has these bits.
fn of_bits(count: i128, each: impl Fn(i128) -> i128) -> i128 {
    (0..count).map(|place| each(place) << place).sum()
}

/// The first of `count` places where `holds`, or -1.
fn first(count: i128, holds: impl Fn(i128) -> bool) -> i128 {
    (0..count).find(|&place| holds(place)).unwrap_or(-1)
}
