//! `portable`, on fake runtimes with the vendors' own layouts and on the real libraries.

#![cfg(all(target_os = "linux", feature = "portable"))]

#[path = "../support/mod.rs"]
mod support;

mod adapters;
mod amd_table;
mod choosing;
mod examples;
mod harness;
mod properties;
mod real;
