//! The build script: where a binding comes from, and what it says when something is wrong.

#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod choices;
mod generator;
mod link;
mod package;
mod script;
mod upgrades;
mod with_cargo;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
