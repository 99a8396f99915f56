//! Raw bindings to the C APIs under an inference server: Triton Inference Server, CUDA, HIP and
//! their libraries. [The manual](manual) has a page for each task.
//!
//! | Library | Module | Feature |
//! |---|---|---|
//! | Triton, API 1.29 or later | `triton` | `triton` |
//! | CUDA runtime 12 and 13 | `cuda::v12`, `cuda::v13` | `cuda-12`, `cuda-13` |
//! | CUDA driver, 12.0 or later | `cuda::driver` | `cuda-driver` |
//! | NVRTC 12 and 13 | `nvrtc` | `nvrtc` |
//! | cuBLAS and cuBLASLt 12 and 13 | `cublas`, `cublas_lt` | `cublas`, `cublas-lt` |
//! | NCCL 2, and the driver's NVML | `nccl`, `nvml` | `nccl`, `nvml` |
//! | cuTENSORMp and cuTENSORMg 2 | `cutensor_mp`, `cutensor_mg` | `cutensor-mp`, `cutensor-mg` |
//! | HIP 6 and 7 | `hip::v6`, `hip::v7` | `hip-6`, `hip-7` |
//! | hipRTC 6 and 7 | `hiprtc` | `hiprtc` |
//! | hipBLAS, hipBLASLt and RCCL | `hipblas`, `hipblas_lt`, `rccl` | `hipblas`, `hipblas-lt`, `rccl` |
//!
//! For one binary that runs on any NVIDIA or AMD host, see the crate `gpu-infer-portable`.
//!
//! Each binding has the whole C API under the names of the vendor's manual. Its functions exist
//! twice: as methods of `Api`, which loads the library at run time (feature `load`), and as plain
//! imports, for a program that links the library (features `link-*`).
//!
//! ```
//! # #[cfg(all(feature = "cuda-13", feature = "load"))] {
//! use gpu_infer_sys::cuda::v13::Api;
//!
//! fn device_count() -> Result<i32, Box<dyn std::error::Error>> {
//!     let mut count = 0;
//!     let cuda = unsafe { Api::load() }?; // The library is absent, or of another major.
//!     unsafe { cuda.cudaGetDeviceCount(&mut count) }?; // CUDA fails, or lacks this function.
//!     Ok(count)
//! }
//!
//! println!("{} GPUs", device_count().unwrap_or(0));
//! # }
//! ```
//!
//! # Enums
//!
//! C can hand back any integer, and an unlisted value in a Rust enum is undefined behaviour. So
//! signatures, fields and callbacks only ever hold the integer newtypes in each module's `raw`.
//! Beside each stands a true Rust enum, which `TryFrom` makes from it.
//!
//! ```
//! # #[cfg(feature = "triton")] {
//! use gpu_infer_sys::{MemoryType, triton::raw::TRITONSERVER_MemoryType};
//!
//! assert_eq!(MemoryType::try_from(TRITONSERVER_MemoryType(2)), Ok(MemoryType::Gpu));
//! assert!(MemoryType::try_from(TRITONSERVER_MemoryType(7)).is_err());
//! assert_eq!(MemoryType::Pinned.as_str(), "CPU_PINNED");
//! # }
//! ```
//!
//! No SDK is needed to build. With the `bindgen` feature, installed headers are used where they
//! are found; each module's `SOURCE` and `HEADER_VERSION` tell what it was made from. A library
//! turns on `bundled`, to have the same API everywhere. Without `load` the crate is `no_std`.

#![cfg_attr(not(feature = "load"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(all(feature = "triton", any(feature = "load", feature = "link-triton")))]
extern crate alloc;

#[macro_use]
mod macros;

#[cfg(feature = "load")]
mod binary;
#[cfg(feature = "load")]
mod catalogue;
mod enum_names;
#[cfg(feature = "load")]
mod load;
#[cfg(feature = "load")]
mod search;
mod shared;
mod source;
mod status;
mod version;

pub mod convert;
#[cfg(feature = "cuda")]
pub mod cuda;
#[cfg(feature = "hip")]
pub mod hip;
// As doctests, its examples need these features.
#[cfg(any(
    all(doc, not(doctest)),
    all(doctest, feature = "triton", feature = "cuda-13", feature = "hip-7", feature = "load")
))]
#[cfg_attr(docsrs, doc(auto_cfg = false))]
pub mod manual;
#[cfg(feature = "triton")]
pub mod triton;
include!("bindings.rs");

pub use enum_names::ParseEnumError;
#[cfg(feature = "load")]
pub use load::{CallError, Finder, LoadError, LoadErrorKind, MissingSymbol};
pub use num_enum;
pub use source::Source;
pub use status::{FailureKind, Status};
pub use version::Version;

#[cfg(feature = "cuda")]
#[doc(inline)]
pub use cuda::cudaMemoryType;
#[cfg(feature = "cutensor-mg")]
#[doc(inline)]
pub use cutensor_mg::cutensorMgHostDevice_t;
#[cfg(feature = "hip")]
#[doc(inline)]
pub use hip::{hipGraphMemAttributeType, hipMemRangeAttribute};
#[cfg(feature = "triton")]
#[doc(inline)]
pub use triton::MemoryType;
