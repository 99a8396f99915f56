//! CUDA programs whose results CUDA's manual fixes, run through `portable`, each in a process of its
//! own. One body runs on the pinned HIP 6, on Debian's HIP 7, and on a GPU.

// Every case is one C program, whose arguments are as the manual asks.
#![allow(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks, non_upper_case_globals)]

/// What a call writes through its first parameter.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = std::mem::zeroed();
        gpu().$function(&mut out, $($argument),*).map(|()| out)
    }};
}

/// Makes the tests of each case. A runtime that is named after it must refuse one of its calls.
macro_rules! cases {
    ($($devices:ident $name:ident $(, refused by $($runtime:ident)+)?;)*) => {$(
        mod $name {
            use super::*;

            fn run() {
                judge(unsafe { $name() }, &[$($(Runtime::$runtime),+)?]);
            }

            #[test]
            #[ignore = "needs the pinned SDKs, and conda for HIP"]
            fn on_the_hip_library() {
                isolated_with(on_hip_6, SECONDS, || run());
            }

            #[test]
            #[ignore = "needs the pinned SDKs, and conda for HIP"]
            fn in_company_on_the_hip_library() {
                isolated_with(on_hip_6, SECONDS, || in_company(run));
            }

            #[test]
            #[ignore = "needs what scripts/test-hip-7 fetches"]
            fn with_debians_hip_7() {
                isolated_with(on_hip_7, SECONDS, || run());
            }

            #[test]
            #[ignore = "needs what scripts/test-hip-7 fetches"]
            fn in_company_with_debians_hip_7() {
                isolated_with(on_hip_7, SECONDS, || in_company(run));
            }

            $devices!();
        }
    )*};
}

/// For a fault of HIP 7's, or a case that needs a vendor's library, of which HIP 6 has none here.
macro_rules! cases_without_hip_6 {
    ($($devices:ident $name:ident;)*) => {$(
        mod $name {
            use super::*;

            fn run() {
                judge(unsafe { $name() }, &[]);
            }

            #[test]
            #[ignore = "needs what scripts/test-hip-7 fetches"]
            fn with_debians_hip_7() {
                isolated_with(on_hip_7, 3 * SECONDS, || run());
            }

            $devices!();
        }
    )*};
}

macro_rules! one_device {
    () => {
        #[test]
        #[ignore = "needs a GPU"]
        fn on_a_gpu() {
            isolated_with(with_this_environment, SECONDS, || run());
        }
    };
}

macro_rules! two_devices {
    () => {
        #[test]
        #[ignore = "needs two GPUs that reach each other"]
        fn on_a_gpu_with_a_peer() {
            isolated_with(with_this_environment, SECONDS, || run());
        }
    };
}

/// For a case that calls HIP itself, or needs the second copy.
macro_rules! only_pretend {
    () => {};
}

#[macro_use]
mod company;

#[cfg(feature = "blas")]
mod blas;
mod branches;
mod capture;
mod capture_borders;
#[cfg(feature = "collectives")]
mod collectives;
mod compiler;
mod devices;
mod driver;
mod edges;
mod endurance;
mod errors;
#[rustfmt::skip]
mod every_function;
mod graph_memory;
mod graphs;
mod helpers;
mod hips_own_faults;
mod idioms;
mod kernels;
mod language_model;
mod memory;
mod neighbours;
mod nodes;
mod other_code;
mod pitfalls;
mod pools;
mod random;
mod sharing;
mod streams;
mod test_kernels;
mod threads;
mod updates;
mod virtual_memory;

use crate::support::{assert_mentions, isolated_with, pretend};
use company::*;
use every_function::EveryFunction;
use gpu_infer_portable::raw::cudaError_t as Code;
use gpu_infer_portable::{cudaDeviceAttr::*, cudaMemcpyKind::*, *};
use helpers::*;
use std::ffi::{CStr, CString, c_void};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::thread;
use std::time::Duration;
use test_kernels::*;
use threads::*;

const SECONDS: u32 = 120;

type Pointer = *mut c_void;
type Outcome<T = ()> = Result<T, Stop>;

fn gpu() -> Mixed {
    Mixed(EveryFunction(crate::gpu()))
}

/// With a queue for each stream, so that a right order is not luck.
fn on_pretend_devices(words: Vec<String>) -> Vec<String> {
    with_the_plugin([vec!["GPU_MAX_HW_QUEUES=16".to_owned()], words].concat())
}

fn on_hip_6() -> Vec<String> {
    on_pretend_devices(pretend::with_hip_6())
}

fn on_hip_7() -> Vec<String> {
    on_pretend_devices(pretend::with_hip_7())
}

#[derive(Debug)]
enum Stop {
    Refused(Error),
    Wrong(String),
}

impl<E: std::error::Error> From<E> for Stop {
    fn from(error: E) -> Self {
        Stop::Wrong(error.to_string())
    }
}

/// Marks a call that a runtime may be unable to serve.
fn may<T>(result: Result<T, Error>) -> Outcome<T> {
    result.map_err(|error| match error.code() {
        Code::cudaErrorNotSupported => Stop::Refused(error),
        _ => error.into(),
    })
}

fn judge(outcome: Outcome, refusing: &[Runtime]) {
    match (outcome, refusing.contains(&gpu().runtime())) {
        (Ok(()), false) | (Err(Stop::Refused(_)), true) => {}
        (Ok(()), true) => panic!("it is served now; take it out of refusals.rs"),
        (Err(Stop::Refused(error)), false) => panic!("refused: {error}"),
        (Err(Stop::Wrong(why)), _) => panic!("{why}"),
    }
}

/// On a real host, the variables that steer the search are wanted.
fn with_this_environment() -> Vec<String> {
    let variables = std::env::vars().map(|(name, value)| format!("{name}={value}"));
    ["env".to_owned(), "NCCL_SOCKET_IFNAME=lo".to_owned()].into_iter().chain(variables).collect()
}
