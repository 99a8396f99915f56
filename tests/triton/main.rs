//! The example plugins and the example host, against the real server.

#![cfg(all(target_os = "linux", feature = "triton", feature = "load"))]

#[path = "../../examples/embed/server/mod.rs"]
mod server;
#[path = "../support/mod.rs"]
mod support;

mod bad_requests;
mod errors;
mod hosts;
mod in_process;
#[allow(dead_code)]
mod repository;
#[allow(dead_code)]
mod stock;
mod stock_server;
mod streaming;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
