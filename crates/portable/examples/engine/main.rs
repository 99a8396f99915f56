//! A small inference engine with no line about the vendor: a cache that grows in place, kernels in
//! half precision that are compiled at run time, and a decode step that is captured once and updated.

mod cache;
mod compile;
mod decoder;
mod owned;

use cache::Cache;
use decoder::{Decoder, ROW_BYTES, Row};
use gpu_infer_portable::Api;
use std::error::Error;

/// The cache grows this many times.
const GROWTHS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    // SAFETY: what the search finds under a vendor's name is that vendor's library.
    check(unsafe { Api::load() }?)
}

/// Small whole numbers, which half precision holds exactly.
fn token(position: usize) -> Row {
    std::array::from_fn(|index| ((position * 7 + index) % 512) as f32)
}

/// Decodes until the cache is full, and compares every step with the host's own sums.
pub fn check(gpu: &'static Api) -> Result<(), Box<dyn Error>> {
    let architecture = gpu.architecture(0)?;
    println!("{} {}, device 0 is {architecture}", gpu.runtime(), gpu.version());
    // SAFETY: as in `main`.
    let compiler = unsafe { gpu.compiler() }?;
    let steps = GROWTHS * cache::granularity(gpu)?.div_ceil(ROW_BYTES);
    let mut decoder = Decoder::new(gpu, compiler, steps)?;

    for position in 0..steps {
        if position == steps / 2 {
            expect_failure(
                "A mistaken source",
                compile::build(compiler, c"mistake", &architecture),
            )?;
            expect_failure("More addresses than there are", Cache::new(gpu, 1 << 60))?;
            expect_failure(
                "More memory than there is",
                Cache::new(gpu, 1 << 42)?.grow_to(1 << 42),
            )?;
        }
        let new = token(position);
        let earlier = token(position / 2);
        let wanted: Row = std::array::from_fn(|index| new[index] + earlier[index]);
        if decoder.step(&new)? != wanted {
            return Err(format!("step {position} is wrong").into());
        }
    }
    expect_failure("A step beyond the cache", decoder.step(&token(steps)))?;
    println!("All {steps} steps are right.");
    Ok(())
}

/// Each of these leaves the engine usable.
fn expect_failure<T>(what: &str, outcome: Result<T, impl std::fmt::Display>) -> Result<(), String> {
    let error = outcome.err().ok_or(format!("{what} did not fail"))?;
    println!("{what}: {}", error.to_string().lines().next().unwrap_or_default());
    Ok(())
}
