//! The tests that need a GPU. They build into one binary that needs no cargo; see docs/abi.md.

/// Calls a method of a binding's `Api`, which must be there and succeed.
macro_rules! ok {
    ($api:ident.$function:ident($($argument:expr),* $(,)?)) => {
        $api.$function($($argument),*).unwrap()
    };
}

/// As `ok!`, and gives what the call wrote through its first parameter.
macro_rules! get {
    ($api:ident.$function:ident($($argument:expr),* $(,)?)) => {{
        let mut result = Default::default();
        ok!($api.$function(&mut result, $($argument),*));
        result
    }};
}

#[path = "../../examples/vector_add/compile.rs"]
mod compile;
#[path = "../../../../tests/support/compilers.rs"]
#[allow(dead_code)]
mod compilers;
#[path = "../../examples/vector_add/launch.rs"]
mod launch;
#[cfg(target_os = "linux")]
#[path = "../../../../tests/support/mod.rs"]
mod support;

#[cfg(target_os = "linux")]
mod conformance;
mod cutensor_mg;
mod driver;
#[cfg(target_os = "linux")]
mod fakes;
mod hip;
mod runtime;

use gpu_infer_portable as portable;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: support::CountingAllocator = support::CountingAllocator;

#[cfg(target_os = "linux")]
const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const BYTES: usize = 4096;

fn gpu() -> &'static portable::Api {
    // SAFETY: what is installed under a vendor's name is that vendor's library.
    unsafe { portable::Api::load() }.unwrap()
}

/// Exact in FP32, as are their sums.
fn times(factor: f32) -> [f32; BYTES / 4] {
    std::array::from_fn(|index| index as f32 * factor)
}
