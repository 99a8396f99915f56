// The modules that hold nothing but a binding. `lib.rs` includes this file.

macro_rules! bindings {
    ($($(#[$doc:meta])* $module:ident = $feature:literal;)*) => {$(
        $(#[$doc])*
        #[cfg(feature = $feature)]
        // C's names and parameter lists; rustdoc alone gets the generated items' documentation.
        #[allow(nonstandard_style, missing_docs, unused_parens, clashing_extern_declarations)]
        #[allow(clippy::missing_safety_doc, clippy::too_many_arguments)]
        pub mod $module {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($module), ".rs"));
        }
    )*};
}

bindings! {
    /// cuBLAS 12 and 13 (feature `cublas`).
    ///
    /// `load()` takes the major of the CUDA runtime or the driver in use, and never a newer one. Functions have
    /// the manual's names, so `cublasCreate` calls `cublasCreate_v2`. A `__half` holds its bits.
    ///
    /// ```
    /// use gpu_infer_sys::cublas::{__half, raw::cublasStatus_t};
    ///
    /// let one = __half { bits: 0x3c00 };
    /// assert_eq!(cublasStatus_t(7).to_string(), "CUBLAS_STATUS_INVALID_VALUE");
    /// ```
    cublas = "cublas";

    /// cuBLASLt 12 and 13 (feature `cublas-lt`). Its status and cuBLAS's enums are the same types as in `cublas`.
    ///
    /// The header's inline `…Init` functions have no symbol. Call `…Init_internal` with the struct's size, or `…Create`.
    cublas_lt = "cublas-lt";

    /// cuTENSORMg 2, and the cuTENSOR under it (feature `cutensor-mg`).
    ///
    /// NVIDIA has deprecated cuTENSORMg in favour of cuTENSORMp, and still ships it. One `Api` covers
    /// both `libcutensorMg` and `libcutensor`; exported data, such as `CUTENSOR_COMPUTE_DESC_32F`, is
    /// read with a method of its name. Streams and data types are those of [`crate::cuda`].
    ///
    /// ```
    /// use gpu_infer_sys::cutensor_mg::cutensorMgHostDevice_t::CUTENSOR_MG_DEVICE_HOST_PINNED;
    ///
    /// // A device list mixes the ordinals of GPUs with the two codes for the host.
    /// let devices: [i32; 2] = [0, CUTENSOR_MG_DEVICE_HOST_PINNED.into()];
    /// assert_eq!(devices, [0, -2]);
    /// ```
    cutensor_mg = "cutensor-mg";

    /// cuTENSORMp 2, and the cuTENSOR under it (feature `cutensor-mp`).
    ///
    /// One `Api` covers both `libcutensorMp` and `libcutensor`, whose types are the same as in
    /// `cutensor_mg`. It takes `nccl`'s communicator.
    ///
    /// ```
    /// use gpu_infer_sys::cutensor_mp::raw::cutensorStatus_t;
    ///
    /// assert_eq!(cutensorStatus_t::CUTENSOR_STATUS_SUCCESS.result(), Ok(()));
    /// ```
    cutensor_mp = "cutensor-mp";

    /// hipBLAS 3, of ROCm 7 (feature `hipblas`).
    ///
    /// `load()` takes only a library that is built for the HIP in use. It has no version call, so
    /// `Api::version` reads the file's name.
    hipblas = "hipblas";

    /// hipBLASLt 1, of ROCm 7 (feature `hipblas-lt`). Its status and hipBLAS's enums are the same types as in `hipblas`.
    ///
    /// `load()` takes only a library that is built for the HIP in use.
    hipblas_lt = "hipblas-lt";

    /// hipRTC of HIP 6 and 7, which compiles HIP kernels at run time (feature `hiprtc`). It needs no GPU.
    ///
    /// `load()` takes the major of a HIP runtime that is already in the process, if it can, and else
    /// the first that it finds. `hiprtcVersion` does not tell HIP's version, so `Api::version` reads
    /// it from the file's name; where that has only the major, the rest is zero.
    ///
    /// ```
    /// use gpu_infer_sys::hiprtc::raw::hiprtcResult;
    ///
    /// assert_eq!(hiprtcResult(6).to_string(), "HIPRTC_ERROR_COMPILATION");
    /// ```
    hiprtc = "hiprtc";

    /// NCCL 2 (feature `nccl`). RCCL exports the same names, and never passes for it.
    ///
    /// A configuration's `Default` is its `…_INITIALIZER`.
    ///
    /// ```
    /// use gpu_infer_sys::nccl::{NCCL_CONFIG_INITIALIZER, ncclConfig_t};
    ///
    /// let config = ncclConfig_t { blocking: 0, ..Default::default() };
    /// assert_eq!((config.size, config.magic), (size_of::<ncclConfig_t>(), NCCL_CONFIG_INITIALIZER.magic));
    /// ```
    nccl = "nccl";

    /// NVML, the driver's library for watching and managing cards (feature `nvml`).
    ///
    /// Functions have the manual's names, so `nvmlInit` calls `nvmlInit_v2`. `load()` never takes the SDK's stub.
    /// A struct's `Default` has its version.
    ///
    /// ```
    /// use gpu_infer_sys::nvml::{nvmlMemory_v2, nvmlMemory_v2_t};
    ///
    /// assert_eq!(nvmlMemory_v2_t::default().version, nvmlMemory_v2);
    /// ```
    nvml = "nvml";

    /// NVRTC 12 and 13, which compile CUDA kernels at run time (feature `nvrtc`). They need no GPU.
    ///
    /// `load()` takes the major of the CUDA runtime or the driver in use, and never a newer one.
    ///
    /// ```no_run
    /// # #[cfg(feature = "load")] {
    /// let nvrtc = unsafe { gpu_infer_sys::nvrtc::Api::load() }?;
    /// let mut count = 0;
    /// unsafe { nvrtc.nvrtcGetNumSupportedArchs(&mut count) }?;
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    nvrtc = "nvrtc";

    /// RCCL, of ROCm 6 and 7 (feature `rccl`).
    ///
    /// `load()` takes only a library that is built for the HIP in use. Its symbols are NCCL's, so a program
    /// can load both, and link only one.
    rccl = "rccl";
}
