// The pages link to other files. Here their links are defined once more, and the first definition counts.
//! [changelog]: https://docs.rs/gpu-infer-sys/latest/gpu_infer_sys/manual/changelog/index.html
//! [how-it-is-checked]: #how-it-is-checked
//! [manual]: #manual
//! [readme]: https://docs.rs/crate/gpu-infer-sys
//! [the-search]: https://docs.rs/gpu-infer-sys/latest/gpu_infer_sys/manual/configuration/index.html#the-search
//! [what-is-refused-or-out-of-reach]: #what-is-refused-or-out-of-reach
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../docs/manual.md")]
// The functions have C's names and parameter lists.
#![allow(nonstandard_style, clippy::too_many_arguments)]

mod api;
mod arguments;
mod choose;
mod compiler;
mod cuda;
mod error;
mod failure;
#[rustfmt::skip]
#[allow(unsafe_op_in_unsafe_fn, unused_imports, dead_code, clippy::all)]
mod generated;
mod hip;
mod last_error;
mod library;
mod own_types;
mod plain;
mod refusals {
    use crate::failure::Failure;

    macro_rules! refusals {
        ($($name:ident: $functions:literal => $why:literal;)*) => {$(
            pub const $name: Failure = Failure::Refused($why);
        )*};
    }
    include!("refusals.rs");
}
mod runtime;
mod symbols;
mod translate;
#[cfg(feature = "triton")]
mod triton;

pub use api::Api;
pub use compiler::{CompileError, Compiler};
pub use error::Error;
pub use generated::types::*;
/// The bindings that this crate stands on, and whose types it uses.
pub use gpu_infer_sys;
pub use runtime::{ParseRuntimeError, Runtime};
