//! Numbers of each type, read and rounded without the interpreter's help.

use fastrand::Rng;

#[derive(Clone, Copy)]
pub struct Type {
    kind: char,
    pub bits: u32,
}

impl Type {
    /// Such as `u32`, `i16` or `f64`.
    pub fn named(name: &str) -> Self {
        Self { kind: name.chars().next().unwrap(), bits: name[1..].parse().unwrap() }
    }

    pub fn list(names: &str) -> Vec<Self> {
        names.split(' ').map(Self::named).collect()
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    pub fn range(self) -> (i128, i128) {
        let half = 1 << (self.bits - 1);
        if self.kind == 'i' { (-half, half - 1) } else { (0, 2 * half - 1) }
    }

    pub fn saturate(self, value: i128) -> i128 {
        value.clamp(self.range().0, self.range().1)
    }

    /// Edges are likely, and so are equal values.
    pub fn pick(self, random: &mut Rng) -> u64 {
        let edges = [0.0, -0.0, 1.0, -0.5, 2.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        let value = match (random.u8(..4), self.kind) {
            (0, 'f') => self.round(edges[random.usize(..edges.len())]),
            (1 | 2, 'f') => self.round((random.f64() - 0.5) * 2_f64.powi(random.i32(-8..20))),
            (0, _) => (1_u64 << random.u32(..self.bits)).wrapping_add_signed(random.i64(-1..=1)),
            (1, _) => random.i64(-3..20) as u64,
            _ => random.u64(..) >> (random.u32(..2) * random.u32(..64)),
        };
        value & self.mask() | random.u64(..) & !self.mask()
    }

    pub fn integer(self, bits: u64) -> i128 {
        let value = i128::from(bits & self.mask());
        if value > self.range().1 { value - (1 << self.bits) } else { value }
    }

    pub fn real(self, bits: u64) -> f64 {
        match (self.kind, self.bits) {
            ('f', 16) => half(bits & 0x7fff) * if bits & 0x8000 == 0 { 1.0 } else { -1.0 },
            ('f', 32) => f32::from_bits(bits as u32).into(),
            ('f', _) => f64::from_bits(bits),
            _ => self.integer(bits) as f64,
        }
    }

    /// To the nearest float, or toward zero and into an integer's range.
    pub fn round(self, value: f64) -> u64 {
        match (self.kind, self.bits) {
            ('f', 16) => nearest_half(value.abs()) | u64::from(value.is_sign_negative()) << 15,
            ('f', 32) => (value as f32).to_bits().into(),
            ('f', _) => value.to_bits(),
            _ => self.saturate(value as i128) as u64 & self.mask(),
        }
    }

    /// Any NaN is as good as another.
    pub fn same(self, a: u64, b: u64) -> bool {
        (a ^ b) & self.mask() == 0 || self.real(a).is_nan() && self.real(b).is_nan()
    }
}

fn half(magnitude: u64) -> f64 {
    match (magnitude >> 10, (magnitude & 1023) as f64) {
        (0, fraction) => fraction * 2_f64.powi(-24),
        (31, 0.0) => f64::INFINITY,
        (31, _) => f64::NAN,
        (exponent, fraction) => (1024.0 + fraction) * 2_f64.powi(exponent as i32 - 25),
    }
}

fn nearest_half(magnitude: f64) -> u64 {
    if magnitude.is_nan() {
        return 0x7e00;
    }
    if magnitude >= 65520.0 {
        return 0x7c00;
    }
    let with = |below: u64, bit: u64| {
        if half(below | 1 << bit) <= magnitude { below | 1 << bit } else { below }
    };
    let below = (0..15).rev().fold(0, with);
    let middle = (half(below) + half(below + 1)) / 2.0;
    below + u64::from(magnitude > middle || magnitude == middle && below % 2 == 1)
}

/// A NaN loses, and -0 is below +0.
pub fn least(a: f64, b: f64) -> f64 {
    [a, b].into_iter().filter(|x| !x.is_nan()).min_by(f64::total_cmp).unwrap_or(f64::NAN)
}

pub fn greatest(a: f64, b: f64) -> f64 {
    -least(-a, -b)
}

/// One rounding, in the type's own precision.
pub fn fused(ty: &str, a: f64, b: f64, c: f64) -> f64 {
    if ty == "f32" { (a as f32).mul_add(b as f32, c as f32).into() } else { a.mul_add(b, c) }
}
