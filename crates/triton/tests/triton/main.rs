//! Backends on this crate, in the real server. The root's tests/triton also serves `add` and `words`.

#![cfg(target_os = "linux")]

#[path = "../../../../tests/triton/repository.rs"]
#[allow(dead_code)]
mod repository;
#[path = "../../../../examples/embed/server/mod.rs"]
#[allow(dead_code)]
mod server;
#[path = "../../../../tests/triton/stock.rs"]
#[allow(dead_code)]
mod stock;
#[path = "../../../../tests/support/mod.rs"]
mod support;

mod features;
mod square;
mod unruly;

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
/// Of API 1.34 and 1.29.
const SERVERS: [&str; 2] = ["triton", "triton-1.29"];
