//! Programs for other machines, run under emulators by scripts/test-other-machines. An emulator
//! shows that our code is right for the target; it is not the machine, and has no GPU.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

#[path = "../support/mod.rs"]
mod support;

mod aarch64;
mod windows;

use support::{Consumer, sdk, work_folder};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

const PROBE: &str = include_str!("probe.rs");

/// Builds for a target with the oldest supported Rust, whose other standard libraries are pinned.
fn for_target(consumer: Consumer, target: &str) -> Consumer {
    consumer
        .env("RUSTC", sdk("rust/bin/rustc"))
        .env("CARGO_BUILD_TARGET", target)
        .env("CARGO_TARGET_DIR", work_folder("oldest rust"))
}
