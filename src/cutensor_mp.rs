//! cuTENSORMp 2, and the cuTENSOR under it (feature `cutensor-mp`).
//!
//! One `Api` covers both `libcutensorMp` and `libcutensor`, whose types are the same as in
//! `cutensor_mg`. NCCL is not bound: `.cast()` another crate's communicator to [`ncclComm_t`].
//!
//! ```
//! use gpu_infer_sys::cutensor_mp::raw::cutensorStatus_t;
//!
//! assert_eq!(cutensorStatus_t::CUTENSOR_STATUS_SUCCESS.result(), Ok(()));
//! ```

// C's names and parameter lists; rustdoc alone gets the generated items' documentation.
#![allow(nonstandard_style, missing_docs, unused_parens)]
#![allow(clippy::missing_safety_doc, clippy::too_many_arguments)]

include!(concat!(env!("OUT_DIR"), "/cutensor_mp.rs"));
