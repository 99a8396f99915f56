//! What needs no library: the types, the conversions, and the links of the manual.

mod convert;
mod docs;
mod every_type;
mod public_api;
mod root_enums;

/// The lists that `every_type` includes import their shared types from the crate's root.
#[cfg(all(feature = "cuda-13", feature = "cutensor-mg", feature = "hip"))]
#[allow(unused_imports)]
mod root {
    pub use gpu_infer_sys::{cuda, hip};

    pub mod shared {
        pub use gpu_infer_sys::{cuda::v13 as cuda_handles, cutensor_mg as cutensor};
    }
}
#[cfg(all(feature = "cuda-13", feature = "cutensor-mg", feature = "hip"))]
#[allow(unused_imports)]
use root::{cuda, hip, shared};
