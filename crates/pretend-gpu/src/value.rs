//! The types that instructions work on, and their bits in a register.

use half::f16;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// What decides how a constant is read, and which modifiers an operand can have.
#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    pub kind: Kind,
    pub bits: u32,
}

pub trait Value: Copy + PartialOrd + Send + Sync + 'static {
    const FORMAT: Format;
    /// As in a mnemonic, such as `u32`.
    const NAME: &str;

    /// Takes the low bits.
    fn of(bits: u64) -> Self;
    /// The high bits are zero.
    fn bits(self) -> u64;
}

macro_rules! values {
    ($($ty:ident: $kind:ident, $unsigned:ident;)*) => {$(
        impl Value for $ty {
            const FORMAT: Format = Format { kind: Kind::$kind, bits: $unsigned::BITS };
            const NAME: &str = stringify!($ty);

            fn of(bits: u64) -> Self {
                Self::from_ne_bytes((bits as $unsigned).to_ne_bytes())
            }

            fn bits(self) -> u64 {
                $unsigned::from_ne_bytes(self.to_ne_bytes()).into()
            }
        }
    )*};
}

values! {
    u16: Unsigned, u16;
    u32: Unsigned, u32;
    u64: Unsigned, u64;
    i16: Signed, u16;
    i32: Signed, u32;
    i64: Signed, u64;
    f16: Float, u16;
    f32: Float, u32;
    f64: Float, u64;
}

/// The place of a source that an instruction does not have.
impl Value for () {
    const FORMAT: Format = Format { kind: Kind::Unsigned, bits: 0 };
    const NAME: &str = "";

    fn of(_: u64) {}

    fn bits(self) -> u64 {
        0
    }
}

pub trait Float: Value + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// The bits of its fraction.
    const PRECISION: u32;

    fn wide(self) -> f64;
    /// Rounds once, to the nearest.
    fn narrow(wide: f64) -> Self;
    fn fma(self, factor: Self, addend: Self) -> Self;

    /// A NaN loses, and +0 is above -0.
    fn larger(self, other: Self) -> Self {
        let wins = self > other || (self == other && self.bits() < other.bits());
        if wins || other.wide().is_nan() { self } else { other }
    }

    fn smaller(self, other: Self) -> Self {
        let wins = self < other || (self == other && self.bits() > other.bits());
        if wins || other.wide().is_nan() { self } else { other }
    }
}

impl Float for f16 {
    const PRECISION: u32 = 10;

    fn wide(self) -> f64 {
        self.to_f32().into()
    }

    /// `f16::from_f64` rounds twice. Going through an odd `f32` keeps a near tie from becoming a tie.
    fn narrow(wide: f64) -> Self {
        let near = wide as f32;
        if f64::from(near) == wide || !near.is_finite() {
            return Self::from_f32(near);
        }
        let toward_zero = near.to_bits() - u32::from(f64::from(near).abs() > wide.abs());
        Self::from_f32(f32::from_bits(toward_zero | 1))
    }

    fn fma(self, factor: Self, addend: Self) -> Self {
        Self::narrow(self.wide().mul_add(factor.wide(), addend.wide()))
    }
}

impl Float for f32 {
    const PRECISION: u32 = 23;

    fn wide(self) -> f64 {
        self.into()
    }

    fn narrow(wide: f64) -> Self {
        wide as Self
    }

    fn fma(self, factor: Self, addend: Self) -> Self {
        self.mul_add(factor, addend)
    }
}

impl Float for f64 {
    const PRECISION: u32 = 52;

    fn wide(self) -> f64 {
        self
    }

    fn narrow(wide: f64) -> Self {
        wide
    }

    fn fma(self, factor: Self, addend: Self) -> Self {
        self.mul_add(factor, addend)
    }
}

/// `width` bits from bit `start`, of those that there are.
pub fn field(bits: u64, start: u32, width: u32) -> u64 {
    (bits >> start) & !u64::MAX.checked_shl(width).unwrap_or(0)
}

/// The same with its sign extended. Bits beyond the last are copies of it.
pub fn signed_field(bits: i64, start: u32, width: u32) -> i64 {
    let spare = 64 - width.min(64);
    (bits >> start).checked_shl(spare).map_or(0, |top| top >> spare)
}
