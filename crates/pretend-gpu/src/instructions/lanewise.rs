//! Makes a vector instruction of a function of one lane's values.

use super::operands::{self, Destination, Source, values};
use super::{Run, Table, always};
use crate::Fault;
use crate::text::Text;
use crate::value::Value;
use crate::wave::{LANES, Wave, each_lane};

/// A function that a closure can keep.
pub trait Pure: Copy + Send + Sync + 'static {}
impl<T: Copy + Send + Sync + 'static> Pure for T {}

impl Table {
    pub fn unary<A: Value, R: Value>(
        &mut self,
        name: impl Into<String>,
        f: impl Fn(A) -> R + Pure,
    ) {
        self.add(name, move |text| build(text, [1, 0, 0], move |_, a, (), ()| f(a)));
    }

    pub fn binary<A: Value, B: Value, R: Value>(
        &mut self,
        name: impl Into<String>,
        f: impl Fn(A, B) -> R + Pure,
    ) {
        self.add(name, move |text| build(text, [1, 2, 0], move |_, a, b, ()| f(a, b)));
    }

    pub fn ternary<A: Value, B: Value, C: Value, R: Value>(
        &mut self,
        name: impl Into<String>,
        f: impl Fn(A, B, C) -> R + Pure,
    ) {
        self.add(name, move |text| build(text, [1, 2, 3], move |_, a, b, c| f(a, b, c)));
    }

    /// Its third source is its destination.
    pub fn accumulating<A: Value, R: Value>(
        &mut self,
        name: impl Into<String>,
        f: impl Fn(A, A, R) -> R + Pure,
    ) {
        self.add(name, move |text| build(text, [1, 2, 0], move |_, a, b, c| f(a, b, c)));
    }
}

/// `places` are those of the sources in the text. `f` gets the lane's number first.
pub fn build<A: Value, B: Value, C: Value, R: Value>(
    text: &mut Text,
    [a, b, c]: [usize; 3],
    f: impl Fn(usize, A, B, C) -> R + Pure,
) -> Result<Run, Fault> {
    let wanted = [(a, A::FORMAT), (b, B::FORMAT), (c, C::FORMAT)];
    let (destination, sources) = operands::with_destination(text, R::FORMAT, wanted)?;
    always(move |wave| {
        let [a, b, c] = stage(&sources, wave);
        write(&destination, wave, |wave| {
            let (a, b, c) = (values::<A>(wave, a), values::<B>(wave, b), values::<C>(wave, c));
            results(|lane| f(lane, a(lane), b(lane), c(lane)))
        });
    })
}

#[inline(always)]
pub fn stage([a, b, c]: &[Source; 3], wave: &mut Wave) -> [usize; 3] {
    [a.stage(wave), b.stage(wave), c.stage(wave)]
}

#[inline(always)]
pub fn results<R: Value>(f: impl Fn(usize) -> R) -> [R; LANES] {
    let mut all = [R::of(0); LANES];
    for (lane, slot) in all.iter_mut().enumerate() {
        *slot = f(lane);
    }
    all
}

#[inline(always)]
pub fn write<R: Value>(
    destination: &Destination,
    wave: &mut Wave,
    compute: impl FnOnce(&Wave) -> [R; LANES],
) {
    let all = compute(wave);
    let low = &mut each_lane(|lane| all[lane].bits() as u32);
    if R::FORMAT.bits == 64 {
        destination.write(wave, low, Some(&mut each_lane(|lane| (all[lane].bits() >> 32) as u32)));
    } else {
        destination.write(wave, low, None);
    }
}
