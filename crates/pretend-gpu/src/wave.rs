//! The state of 64 lanes that run in step.

use crate::allocations::Reach;

pub const LANES: usize = 64;

/// One vector register.
pub type Lanes = [u32; LANES];

// Scalar registers that have names.
pub const FLAT_SCRATCH: usize = 102;
pub const VCC: usize = 106;
pub const M0: usize = 124;
pub const EXEC: usize = 126;

/// The accumulation registers follow the ordinary vector registers.
pub const FIRST_ACCUMULATOR: usize = 256;
/// After those come pairs of our own, which hold a source that had to be changed or spread.
pub const FIRST_SPARE: usize = 512;
const REGISTERS: usize = FIRST_SPARE + 8;

/// The high words of flat addresses that mean a block's shared memory, and a lane's scratch.
pub const SHARED_APERTURE: u64 = 0xffff_0001;
pub const SCRATCH_APERTURE: u64 = 0xffff_0002;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum State {
    Runs,
    /// It waits for something, so others should have a turn.
    Sleeps,
    AtBarrier,
    Ended,
}

#[repr(align(64))]
pub struct Wave {
    pub v: [Lanes; REGISTERS],
    pub s: [u32; 128],
    pub scc: bool,
    /// The address of the next instruction.
    pub pc: u64,
    pub state: State,
    /// Whether single-precision denormals count as zero.
    pub flushes: bool,
    /// What is added to the number of a vector register: each of three sources', and the destination's.
    pub indexing: [usize; 4],
    /// The block's, while this wave has its turn.
    pub shared: Vec<u8>,
    /// Each lane's part, one after the other.
    pub scratch: Vec<u8>,
    pub reach: Reach,
}

impl Wave {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            v: [[0; LANES]; REGISTERS],
            s: [0; 128],
            scc: false,
            pc: 0,
            state: State::Runs,
            flushes: false,
            indexing: [0; 4],
            shared: Vec::new(),
            scratch: Vec::new(),
            reach: Reach::default(),
        })
    }

    pub fn pair(&self, first: usize) -> u64 {
        join(self.s[first], self.s[first + 1])
    }

    pub fn set_pair(&mut self, first: usize, bits: u64) {
        (self.s[first], self.s[first + 1]) = (bits as u32, (bits >> 32) as u32);
    }

    /// A bit for each lane that is active.
    pub fn exec(&self) -> u64 {
        self.pair(EXEC)
    }

    /// Writes the lanes of `mask`.
    pub fn blend(&mut self, register: usize, new: &Lanes, mask: u64) {
        let old = &mut self.v[register];
        if mask == u64::MAX {
            *old = *new;
            return;
        }
        for (lane, &is_set) in spread(mask).iter().enumerate() {
            old[lane] = if is_set == 1 { new[lane] } else { old[lane] };
        }
    }
}

pub fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[inline(always)]
pub fn each_lane(value: impl Fn(usize) -> u32) -> Lanes {
    let mut lanes = [0; LANES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = value(lane);
    }
    lanes
}

/// Each lane's bit of a mask, as 0 or 1.
#[inline(always)]
pub fn spread(mask: u64) -> Lanes {
    each_lane(|lane| (if lane < 32 { mask as u32 } else { (mask >> 32) as u32 }) >> (lane % 32) & 1)
}

/// The reverse of `spread`.
#[inline(always)]
pub fn gather(lanes: &Lanes) -> u64 {
    let word = |first: usize| (0..32).fold(0, |bits, place| bits | lanes[first + place] << place);
    join(word(0), word(32))
}

/// The lanes whose bits are set.
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}
