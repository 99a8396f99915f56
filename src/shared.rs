//! Types that several modules re-export, and that have no public home of their own.

// Which of them are used depends on the features.
#![allow(dead_code, unused_imports)]
// C's names; rustdoc alone gets the generated items' documentation.
#![allow(nonstandard_style, missing_docs, clippy::missing_safety_doc)]

#[cfg(any(feature = "cuda-12", feature = "cuda-13", feature = "cuda-driver"))]
pub mod cuda_handles {
    include!(concat!(env!("OUT_DIR"), "/cuda_handles_shared.rs"));
}

#[cfg(any(feature = "cutensor-mg", feature = "cutensor-mp"))]
pub mod cutensor {
    include!(concat!(env!("OUT_DIR"), "/cutensor_shared.rs"));
}
