//! Runs a launch's blocks, on as many threads as pay.

use crate::Fault;
use crate::block::Block;
use crate::code::Code;
use crate::kernel::Kernel;
use std::collections::VecDeque;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{env, thread};

/// After this many instructions a block makes way, since it may be waiting for another.
const SLICE: u32 = 50_000;
/// As many as the device says that it holds at once, so a cooperative launch always fits.
const MOST_RESIDENT_WAVES: usize = 104 * 32;
/// Starting a thread costs about as much as this many instructions.
const WORTH_A_THREAD: u64 = 2_000;

static SEED: LazyLock<Result<u64, Fault>> = LazyLock::new(|| match env::var("PRETEND_GPU_SEED") {
    Ok(text) if !text.is_empty() => {
        text.trim().parse().map_err(|_| format!("PRETEND_GPU_SEED is {text:?}; set it to a number"))
    }
    _ => Ok(0),
});
static LAUNCHES: AtomicU64 = AtomicU64::new(0);
static CORES: LazyLock<u64> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, |cores| cores.get() as u64));

struct Launch<'a> {
    kernel: &'a Kernel<'a>,
    code: &'a Code,
    seed: u64,
    next_block: AtomicU64,
    /// A fault must end the launch at once: another thread's block may wait for the faulty one.
    on_fault: &'a (dyn Fn(Fault) + Sync),
}

pub fn run(kernel: &Kernel, code: &Code, on_fault: &(dyn Fn(Fault) + Sync)) {
    let seed = match &*SEED {
        Ok(seed) => seed.rotate_left(32) ^ LAUNCHES.fetch_add(1, Ordering::Relaxed),
        Err(fault) => return on_fault(fault.clone()),
    };
    let seed = fastrand::Rng::with_seed(seed).u64(..);
    let launch = &Launch { kernel, code, seed, next_block: AtomicU64::new(0), on_fault };
    thread::scope(|threads| {
        let (mut instructions, mut helpers) = (0, 0);
        launch.work(&mut |count| {
            instructions += u64::from(count);
            let is_worth =
                instructions > WORTH_A_THREAD * (helpers + 1) && launch.has_blocks_left();
            if is_worth && helpers + 1 < *CORES {
                helpers += 1;
                threads.spawn(|| launch.work(&mut drop));
            }
        });
    });
}

impl Launch<'_> {
    fn has_blocks_left(&self) -> bool {
        self.next_block.load(Ordering::Relaxed) < self.kernel.blocks()
    }

    fn start_block(&self) -> Option<Block> {
        let number = self.next_block.fetch_add(1, Ordering::Relaxed);
        (number < self.kernel.blocks()).then(|| Block::start(self.kernel, number, self.seed))
    }

    /// A new block goes before those that have had a slice, as long as there is room.
    fn work(&self, after_a_slice: &mut dyn FnMut(u32)) {
        let mut resident: VecDeque<Block> = VecDeque::new();
        let (mut waves, mut sleepers) = (0, 0);
        loop {
            let new = if waves < MOST_RESIDENT_WAVES { self.start_block() } else { None };
            waves += new.as_ref().map_or(0, Block::waves);
            let Some(mut block) = new.or_else(|| resident.pop_front()) else { return };
            let count = match block.run(self.code, SLICE) {
                Ok(count) => count,
                Err(fault) => return (self.on_fault)(fault),
            };
            after_a_slice(count);
            if block.has_ended() {
                waves -= block.waves();
                continue;
            }
            resident.push_back(block);
            // When all wait, it is for the host or for another device, which need the core.
            sleepers = if count < SLICE { sleepers + 1 } else { 0 };
            if sleepers > resident.len() {
                sleepers = 0;
                thread::sleep(Duration::from_micros(20));
            }
        }
    }
}
