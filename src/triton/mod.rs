//! Triton Inference Server, API 1.29 or later (feature `triton`): the server, backend, repository
//! agent and cache APIs.
//!
//! The Rust enums have Rust names, such as [`MemoryType::Gpu`] and [`DataType::Fp32`]; everything
//! else, the types in [`raw`] included, keeps its C name. Functions that a plugin implements are
//! types in [`plugin`]. A function that can fail returns an error pointer, null for success.
//! Its method on `Api` returns a `Result` in place of that. Each function says who owns what.
//!
//! ```no_run
//! # #[cfg(feature = "load")] {
//! use gpu_infer_sys::triton::Api;
//!
//! let triton = unsafe { Api::load() }?;
//! let mut options = std::ptr::null_mut();
//! unsafe {
//!     triton.TRITONSERVER_ServerOptionsNew(&mut options)?;
//!     triton.TRITONSERVER_ServerOptionsSetModelRepositoryPath(options, c"/models".as_ptr())?;
//!     triton.TRITONSERVER_ServerOptionsDelete(options)?;
//! }
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// C's names and parameter lists; rustdoc alone gets the generated items' documentation.
#![allow(nonstandard_style, missing_docs, unused_parens)]
#![allow(clippy::missing_safety_doc, clippy::too_many_arguments)]

#[cfg(feature = "load")]
mod conversions;
mod data_type;
#[cfg(any(feature = "load", feature = "link-triton"))]
mod error;
#[cfg(feature = "load")]
mod guard;
pub mod plugin;
#[cfg(feature = "load")]
mod server_options;

#[cfg(feature = "load")]
use server_options as mended;

#[cfg(any(feature = "load", feature = "link-triton"))]
pub use error::Error;

include!(concat!(env!("OUT_DIR"), "/triton.rs"));
