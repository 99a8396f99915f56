//! How to find, judge and load each vendor's library and headers, as data. The build script and the
//! tests compile this module too.

// The loader and the build script each read only their own fields.
#![allow(dead_code)]

mod blas;
mod collectives;
mod compilers;
mod cuda;
mod cuda_driver;
mod cutensor;
mod hip;
mod library;
mod nvml;
mod triton;

use super::version::Version;
pub use {
    blas::*, collectives::*, compilers::*, cuda::*, cuda_driver::*, cutensor::*, hip::*,
    library::*, nvml::*, triton::*,
};

/// The majors of one vendor stand together, newest first. A program that loads them all does so in
/// this order: conda's HIP needs a newer libstdc++ than the others would bring in.
pub const BINDINGS: &[Binding] = &[
    HIP_7,
    HIP_6,
    HIPRTC,
    HIPBLAS,
    HIPBLAS_LT,
    RCCL,
    CUDA_13,
    CUDA_12,
    CUDA_DRIVER,
    NVRTC,
    CUBLAS,
    CUBLAS_LT,
    NCCL,
    NVML,
    CUTENSOR_MG,
    CUTENSOR_MP,
    TRITON,
];

pub type Names = &'static [&'static str];

/// One library at one ABI.
pub struct Binding {
    /// The `<BINDING>` of variable names; in lower case, the generated file and the feature.
    pub key: &'static str,
    /// Common to the majors of one library, as in `BIND_<VENDOR>` and `link-<vendor>`.
    pub vendor: &'static str,
    /// Its path below the crate's root.
    pub module: &'static str,
    pub library: Library,
    pub headers: Headers,
}

pub struct Headers {
    /// The variable that overrides the search.
    pub variable: &'static str,
    /// A complete set. The search looks for the first.
    pub files: Names,
    /// The header that defines the version, and how.
    pub version: (&'static str, VersionMacros),
    /// The vendor whose headers these include.
    pub builds_on: Option<&'static str>,
    pub language: &'static str,
}

pub enum VersionMacros {
    Packed(&'static str, Packing),
    /// The prefix of `MAJOR`, `MINOR` and, if there is one, `PATCH`, in any letter case.
    Parts(&'static str),
}

/// The feature of a key or a vendor: `CUDA_13` is `cuda-13`.
pub fn feature_name(key: &str) -> String {
    key.to_ascii_lowercase().replace('_', "-")
}
