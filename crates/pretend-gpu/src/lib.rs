//! An interpreter of gfx90a's machine code, behind the stand-in for AMD's HSA runtime in `hsa/`.
//!
//! The disassembler that HIP has loaded turns each instruction into text, once. The text becomes a
//! closure that works on all 64 lanes of a wave. README.md says what this can and cannot show.

#![cfg(target_os = "linux")]

mod allocations;
mod block;
mod code;
mod disassembler;
mod exports;
mod instructions;
mod kernel;
mod launch;
mod text;
mod value;
mod wave;

/// What a kernel did wrong, or what is not modelled, in words for people.
type Fault = String;
