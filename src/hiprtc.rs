//! hipRTC of HIP 6 and 7, which compiles HIP kernels at run time (feature `hiprtc`). It needs no GPU.
//!
//! `load()` takes the major of a HIP runtime that is already in the process, if it can, and else
//! the first that it finds. `hiprtcVersion` does not tell HIP's version, so `Api::version` reads
//! it from the file's name; where that has only the major, the rest is zero.
//!
//! ```
//! use gpu_infer_sys::hiprtc::raw::hiprtcResult;
//!
//! assert_eq!(hiprtcResult(6).to_string(), "HIPRTC_ERROR_COMPILATION");
//! ```

// C's names and parameter lists; rustdoc alone gets the generated items' documentation.
#![allow(nonstandard_style, missing_docs, unused_parens)]
#![allow(clippy::missing_safety_doc, clippy::too_many_arguments)]

include!(concat!(env!("OUT_DIR"), "/hiprtc.rs"));
