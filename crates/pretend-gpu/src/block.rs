//! A block, whose waves take turns in a seeded order.

use crate::Fault;
use crate::code::Code;
use crate::kernel::{Kernel, Place};
use crate::wave::{State, Wave};
use fastrand::Rng;
use std::mem;
use std::sync::Mutex;

/// Unwritten shared memory reads as NaN, or as -1.
const UNWRITTEN: u8 = 0xff;
/// A wave's turn is a power of two of instructions, up to this one.
const LONGEST_TURN_BITS: u32 = 12;

/// A wave has 130 kB of registers, so ended ones are used again.
#[allow(clippy::vec_box)]
static SPARE: Mutex<Vec<Box<Wave>>> = Mutex::new(Vec::new());
const MOST_SPARES: usize = 64;

pub struct Block {
    place: Place,
    #[allow(clippy::vec_box)]
    waves: Vec<Box<Wave>>,
    shared: Vec<u8>,
    random: Rng,
}

impl Block {
    pub fn start(kernel: &Kernel, number: u64, seed: u64) -> Self {
        let place = kernel.place(number);
        let wave = |index: u32| {
            let spare = SPARE.lock().unwrap().pop();
            let mut wave = spare.unwrap_or_else(Wave::new);
            kernel.start(&mut wave, &place, index);
            wave
        };
        let waves = (0..place.waves()).map(wave).collect();
        let shared = vec![UNWRITTEN; kernel.packet.shared_bytes as usize];
        Self { place, waves, shared, random: Rng::with_seed(seed ^ number) }
    }

    pub fn waves(&self) -> usize {
        self.waves.len()
    }

    pub fn has_ended(&self) -> bool {
        self.waves.iter().all(|wave| wave.state == State::Ended)
    }

    /// Runs until it has ended, all its waves wait, or it has run about `most` instructions. Tells how
    /// many it ran.
    pub fn run(&mut self, code: &Code, most: u32) -> Result<u32, Fault> {
        self.wake(State::Sleeps);
        let mut count = 0;
        while count < most {
            let Some(index) = self.next_wave() else { break };
            let wave = &mut self.waves[index];
            mem::swap(&mut wave.shared, &mut self.shared);
            let turn = code.run(wave, 1 << self.random.u32(4..=LONGEST_TURN_BITS));
            mem::swap(&mut wave.shared, &mut self.shared);
            count +=
                turn.map_err(|fault| format!("block {:?}, wave {index}: {fault}", self.place.id))?;
        }
        Ok(count)
    }

    fn next_wave(&mut self) -> Option<usize> {
        if self.waves.iter().all(|wave| matches!(wave.state, State::AtBarrier | State::Ended)) {
            self.wake(State::AtBarrier);
        }
        let running =
            || (0..self.waves.len()).filter(|&index| self.waves[index].state == State::Runs);
        running().nth(self.random.usize(..running().count().max(1)))
    }

    fn wake(&mut self, from: State) {
        for wave in self.waves.iter_mut().filter(|wave| wave.state == from) {
            wave.state = State::Runs;
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let mut spare = SPARE.lock().unwrap();
        spare.append(&mut self.waves);
        spare.truncate(MOST_SPARES);
    }
}
