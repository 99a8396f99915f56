//! CUDA 13's enumerators and flags as another runtime numbers them, and back.

use crate::Runtime;
use crate::failure::{Failure, Outcome};
use crate::generated::twins::Twins;

/// A row for each meaning, with its bits in each runtime that has it, in the order of `Runtime`.
pub type Pairs = &'static [[Option<u32>; 4]];

const NO_PARTNER: Failure = Failure::Refused("the runtime has no such attribute, value or flag");

/// A runtime is its own partner for every number, so a newer CUDA 13 gets all of its enumerators.
pub fn partner(pairs: Pairs, from: Runtime, to: Runtime, number: u32) -> Option<u32> {
    if from == to {
        return Some(number);
    }
    pairs.iter().find(|row| row[from as usize] == Some(number))?[to as usize]
}

/// An enum's integer, which becomes signed when a release gives the enum its first negative value.
pub trait Bits {
    fn of(bits: u32) -> Self;
    fn bits(self) -> u32;
}

impl Bits for u32 {
    fn of(bits: u32) -> Self {
        bits
    }

    fn bits(self) -> u32 {
        self
    }
}

impl Bits for i32 {
    fn of(bits: u32) -> Self {
        bits as Self
    }

    fn bits(self) -> u32 {
        self as u32
    }
}

impl Twins {
    /// Takes the runtime's own status.
    #[inline]
    pub fn check(&self, status: u32) -> Outcome {
        if self.runtime.is_hip() { Failure::check_hip(status) } else { Failure::check_cuda(status) }
    }

    /// The runtime's number for one of CUDA 13's.
    pub fn to_native<N: Bits>(&self, pairs: Pairs, number: impl Bits) -> Outcome<N> {
        partner(pairs, Runtime::Cuda13, self.runtime, number.bits()).map(N::of).ok_or(NO_PARTNER)
    }

    /// CUDA 13's number for one that the runtime wrote.
    pub fn to_cuda<N: Bits>(&self, pairs: Pairs, number: impl Bits) -> Outcome<N> {
        partner(pairs, self.runtime, Runtime::Cuda13, number.bits()).map(N::of).ok_or(NO_PARTNER)
    }

    /// Translates each bit that is set.
    pub fn flags<N: Copy + Into<u64> + From<u32>>(&self, pairs: Pairs, flags: N) -> Outcome<N> {
        if self.runtime == Runtime::Cuda13 {
            return Ok(flags);
        }
        let flags = u32::try_from(flags.into()).map_err(|_| NO_PARTNER)?;
        let mut native = 0;
        for bit in (0..u32::BITS).map(|place| 1 << place).filter(|bit| flags & bit != 0) {
            native |= self.to_native::<u32>(pairs, bit)?;
        }
        Ok(native.into())
    }
}
