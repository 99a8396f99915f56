//! The crate on fakes of CUDA and on the real libraries. tests/gpu has its conformance suite.

#![cfg(target_os = "linux")]

#[path = "../../../../tests/support/mod.rs"]
mod support;

mod adapters;
mod choosing;
mod compiler;
mod examples;
mod harness;
mod mixed_hosts;
mod old_cuda;
mod properties;
mod public_api;
mod real;
#[cfg(feature = "triton")]
mod triton_errors;

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
