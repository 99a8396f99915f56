//! The model's files, its server, and the real model against `transformers`. The tiny model's tokens are
//! checked in the GPU suite.

#![cfg(all(target_os = "linux", feature = "text"))]

#[path = "../../../../tests/triton/repository.rs"]
#[allow(dead_code)]
mod repository;
#[path = "../../../../tests/triton/stock.rs"]
#[allow(dead_code)]
mod stock;
#[path = "../../../../tests/support/mod.rs"]
mod support;

mod files;
mod real_model;
mod served;
mod tiny;

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
