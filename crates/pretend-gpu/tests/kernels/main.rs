//! Kernels from AMD's compiler, optimised and not, against answers from the host.

#![cfg(target_os = "linux")]

/// Makes a test on each HIP of functions that take whether to optimise.
macro_rules! cases {
    ($($name:ident)*) => {$(
        mod $name {
            use crate::support::{isolated_with, pretend};

            #[test]
            #[ignore = "needs the pinned SDKs, and conda for HIP"]
            fn on_the_hip_library() {
                isolated_with(pretend::with_hip_6, 300, || [true, false].into_iter().for_each(super::$name));
            }

            #[test]
            #[ignore = "needs what scripts/test-hip-7 fetches"]
            fn with_debians_hip_7() {
                isolated_with(pretend::with_hip_7, 300, || [true, false].into_iter().for_each(super::$name));
            }
        }
    )*};
}

#[path = "../../../../tests/support/mod.rs"]
mod support;

mod arithmetic;
mod cooperation;
mod device;
mod faults;
mod script;

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
