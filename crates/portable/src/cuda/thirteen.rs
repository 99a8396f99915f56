//! The few calls that CUDA 13 does not take as they are.

use super::{Cuda, Thirteen, set_cache_config};
use crate::failure::Outcome;
use crate::generated::{Kernels, Memory};
use crate::{cudaKernel_t, cudaPointerAttributes, raw};
use std::ffi::c_void;

impl Kernels for Cuda<Thirteen> {
    unsafe fn cudaFuncSetCacheConfig(
        &self,
        kernel: cudaKernel_t,
        config: raw::cudaFuncCache,
    ) -> Outcome {
        set_cache_config(self, kernel, config)
    }
}

impl Memory for Cuda<Thirteen> {
    /// In 13.0 the locality domain is a reserved field, and reads 0.
    unsafe fn cudaPointerGetAttributes(
        &self,
        out: *mut cudaPointerAttributes,
        pointer: *const c_void,
    ) -> Outcome {
        self.twins.cudaPointerGetAttributes(out, pointer)?;
        if self.major.library.version().minor == 0 {
            (*out).set_localityDomainOrdinal(-1);
        }
        Ok(())
    }
}
