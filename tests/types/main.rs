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
        #[cfg(feature = "cublas")]
        pub use gpu_infer_sys::cublas;
        #[cfg(all(feature = "cublas-lt", not(feature = "cublas")))]
        pub use gpu_infer_sys::cublas_lt as cublas;
        #[cfg(all(feature = "cutensor-mp", not(feature = "nccl")))]
        pub use gpu_infer_sys::cutensor_mp as communicator;
        #[cfg(feature = "hipblas")]
        pub use gpu_infer_sys::hipblas;
        #[cfg(all(feature = "hipblas-lt", not(feature = "hipblas")))]
        pub use gpu_infer_sys::hipblas_lt as hipblas;
        #[cfg(feature = "nccl")]
        pub use gpu_infer_sys::nccl as communicator;
        pub use gpu_infer_sys::{cuda::v13 as cuda_handles, cutensor_mg as cutensor};
    }
}
#[cfg(all(feature = "cuda-13", feature = "cutensor-mg", feature = "hip"))]
#[allow(unused_imports)]
use root::{cuda, hip, shared};
