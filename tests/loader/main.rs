//! Finding, judging and loading libraries, and calling them.

#![cfg(target_os = "linux")]

#[cfg(feature = "load")]
#[path = "../../src/binary/mod.rs"]
mod binary;
#[cfg(all(feature = "hiprtc", feature = "nvrtc", feature = "load"))]
#[path = "../support/compilers.rs"]
#[allow(dead_code)]
mod compile;
#[path = "../../src/search/mod.rs"]
mod search;
#[path = "../support/mod.rs"]
mod support;

mod binary_readers;
mod call_errors;
mod harmless_search;
mod hip_7;
mod kernel_libraries;
mod load_faults;
mod places;
mod real_libraries;
mod runtime_and_driver;
mod static_program;
mod vendor_libraries;

use support::{catalogue, version};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
