// The pages link to other files. Here their links are defined once more, and the first definition counts.
//! [changelog]: https://docs.rs/gpu-infer-sys/latest/gpu_infer_sys/manual/changelog/index.html
//! [compiling-kernels]: #compiling-kernels
//! [how-it-is-checked]: #how-it-is-checked
//! [left-out]: #functions-that-are-left-out
//! [manual]: #manual
//! [readme]: https://docs.rs/crate/gpu-infer-sys
//! [the-search]: https://docs.rs/gpu-infer-sys/latest/gpu_infer_sys/manual/configuration/index.html#the-search
//! [what-is-refused-or-out-of-reach]: #what-is-refused-or-out-of-reach
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../docs/manual.md")]
#![doc = include_str!("../docs/kernels.md")]
#![doc = include_str!("../docs/left-out.md")]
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
#[cfg(any(feature = "blas", feature = "collectives"))]
mod libraries;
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
#[cfg(any(feature = "blas", feature = "collectives"))]
pub use libraries::error::LibraryError;
pub use runtime::{ParseRuntimeError, Runtime};
#[cfg(feature = "blas")]
pub use {
    gpu_infer_sys::cublas::{
        __half, cublasComputeType_t, cublasDiagType_t, cublasFillMode_t, cublasGemmAlgo_t,
        cublasHandle_t, cublasOperation_t, cublasPointerMode_t, cublasSideMode_t, cublasStatus_t,
        cudaDataType, cudaDataType_t,
    },
    libraries::blas::{Blas, BlasError},
};
#[cfg(feature = "collectives")]
pub use {
    gpu_infer_sys::nccl::{
        NCCL_CONFIG_INITIALIZER, NCCL_SPLIT_NOCOLOR, NCCL_WIN_COLL_SYMMETRIC, NCCL_WIN_DEFAULT,
        ncclComm_t, ncclConfig_t, ncclDataType_t, ncclRedOp_t, ncclResult_t, ncclUniqueId,
        ncclWindow_t,
    },
    libraries::collectives::{Collectives, CollectivesError},
};

/// The integers that cross the ABI, one for each enum.
pub mod raw {
    pub use crate::generated::types::raw::*;
    #[cfg(feature = "blas")]
    pub use gpu_infer_sys::cublas::raw::{
        cublasComputeType_t, cublasDiagType_t, cublasFillMode_t, cublasGemmAlgo_t, cublasMath_t,
        cublasOperation_t, cublasPointerMode_t, cublasSideMode_t, cublasStatus_t, cudaDataType,
        cudaDataType_t,
    };
    #[cfg(feature = "collectives")]
    pub use gpu_infer_sys::nccl::raw::{ncclDataType_t, ncclRedOp_t, ncclResult_t};
}
