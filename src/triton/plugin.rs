//! What a backend, a repository agent or a cache needs: a type for each function that it may
//! implement, and `guard` for their bodies. For a backend in safe Rust, see `gpu-infer-triton`.
//!
//! Triton finds these functions by name and cannot check their signatures. Assign yours to a
//! constant of the type of the same name, and the compiler does:
//!
//! ```
//! use gpu_infer_sys::triton::{TRITONBACKEND_Backend, TRITONSERVER_Error, plugin};
//!
//! #[unsafe(no_mangle)]
//! extern "C" fn TRITONBACKEND_Finalize(_: *mut TRITONBACKEND_Backend) -> *mut TRITONSERVER_Error {
//!     std::ptr::null_mut()
//! }
//! const _: plugin::TRITONBACKEND_Finalize = TRITONBACKEND_Finalize;
//! ```

pub use super::entry_points::*;
#[cfg(feature = "load")]
pub use super::guard::guard;
