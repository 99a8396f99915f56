//! The one struct that is not the binding's: C gives its kernel the type `void *`.

use crate::{cudaKernel_t, dim3};
use gpu_infer_sys::cuda::v13;
use std::ffi::{c_uint, c_void};

/// A kernel node's launch. It is the binding's struct, but that `func` is a kernel, as it is in every
/// function here. `From` converts both ways.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct cudaKernelNodeParams {
    /// The kernel.
    pub func: cudaKernel_t,
    /// The number of blocks along each axis.
    pub gridDim: dim3,
    /// The number of threads in a block along each axis.
    pub blockDim: dim3,
    /// A block's dynamic shared memory.
    pub sharedMemBytes: c_uint,
    /// A pointer to each argument.
    pub kernelParams: *mut *mut c_void,
    /// The arguments in one buffer, in place of `kernelParams`.
    pub extra: *mut *mut c_void,
}

impl Default for cudaKernelNodeParams {
    fn default() -> Self {
        v13::cudaKernelNodeParams::default().into()
    }
}

impl From<v13::cudaKernelNodeParams> for cudaKernelNodeParams {
    fn from(theirs: v13::cudaKernelNodeParams) -> Self {
        let v13::cudaKernelNodeParams {
            func,
            gridDim,
            blockDim,
            sharedMemBytes,
            kernelParams,
            extra,
        } = theirs;
        Self { func: func.cast(), gridDim, blockDim, sharedMemBytes, kernelParams, extra }
    }
}

impl From<cudaKernelNodeParams> for v13::cudaKernelNodeParams {
    fn from(ours: cudaKernelNodeParams) -> Self {
        let cudaKernelNodeParams { func, gridDim, blockDim, sharedMemBytes, kernelParams, extra } =
            ours;
        Self { func: func.cast(), gridDim, blockDim, sharedMemBytes, kernelParams, extra }
    }
}

/// The runtime is given ours as its own.
macro_rules! assert_same_offsets {
    ($($field:ident)*) => {$(
        const _: () = assert!(
            std::mem::offset_of!(cudaKernelNodeParams, $field)
                == std::mem::offset_of!(v13::cudaKernelNodeParams, $field)
        );
    )*};
}
assert_same_offsets!(func gridDim blockDim sharedMemBytes kernelParams extra);
