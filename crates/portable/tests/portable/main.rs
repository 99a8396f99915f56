//! The crate on fakes of CUDA and on the real libraries. tests/gpu has its conformance suite.

#![cfg(target_os = "linux")]

#[cfg(feature = "triton")]
#[path = "../../../../tests/triton/repository.rs"]
#[allow(dead_code)]
mod repository;
#[cfg(feature = "triton")]
#[path = "../../../../examples/embed/server/mod.rs"]
#[allow(dead_code)]
mod server;
#[cfg(feature = "triton")]
#[path = "../../../../tests/triton/stock.rs"]
#[allow(dead_code)]
mod stock;
#[path = "../../../../tests/support/mod.rs"]
mod support;

mod adapters;
mod choosing;
mod compiler;
mod examples;
#[cfg(feature = "triton")]
mod gpu_backend;
mod harness;
mod mixed_hosts;
mod old_cuda;
mod properties;
mod public_api;
mod real;
#[cfg(feature = "triton")]
mod triton_errors;

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
