//! cuBLAS's API, served by cuBLAS or hipBLAS.

use super::blas_numbers::*;
use super::error::LibraryError;
use super::{Vendor, hip_stream, with_advice};
use crate::{Runtime, cudaStream_t};
use gpu_infer_sys::cublas::{self, __half, cublasHandle_t, raw};
use gpu_infer_sys::{LoadError, hipblas};
use std::ffi::{CString, c_char, c_int, c_longlong, c_void};
use std::sync::LazyLock;

/// The failure of a call to [`Blas`].
pub type BlasError = LibraryError<raw::cublasStatus_t>;

/// The matrix products of [`Api::blas`](crate::Api::blas), with cuBLAS's names, types and numbers.
#[derive(Debug)]
pub struct Blas {
    library: Vendor<cublas::Api, hipblas::Api>,
}

impl Blas {
    /// # Safety
    /// As for `Api::blas`.
    pub(crate) unsafe fn load(runtime: Runtime) -> Result<Self, LoadError> {
        let major = runtime.major();
        // SAFETY: passed on to the caller.
        let library = unsafe {
            match runtime.is_hip() {
                true => hipblas::Api::load_for_runtime(major).map(|api| Vendor::Amd(api.into())),
                false => cublas::Api::load_for_runtime(major).map(|api| Vendor::Nvidia(api.into())),
            }
        };
        let packages = match runtime {
            Runtime::Cuda12 => "the CUDA 12 toolkit or the wheel nvidia-cublas-cu12",
            Runtime::Cuda13 => "the CUDA 13 toolkit or the wheel nvidia-cublas",
            Runtime::Hip6 => "ROCm 7 with its package hipblas, since ROCm 6's has another ABI",
            Runtime::Hip7 => "ROCm's package hipblas or Debian's libhipblas3",
        };
        Ok(Self { library: library.map_err(|error| with_advice(error, packages))? })
    }

    common_methods!();

    /// A status in words. On AMD it is the status's name.
    ///
    /// # Safety
    ///
    /// It has no conditions, and is unsafe only as its siblings are.
    pub unsafe fn cublasGetStatusString(
        &self,
        status: raw::cublasStatus_t,
    ) -> Result<*const c_char, BlasError> {
        static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| {
            cublas::cublasStatus_t::ALL
                .iter()
                .flat_map(|status| CString::new(status.as_str()))
                .collect()
        });
        if let Vendor::Nvidia(api) = &self.library {
            // SAFETY: it takes any number.
            if let Ok(text) = unsafe { api.cublasGetStatusString(status) } {
                return Ok(text);
            }
        }
        let index = cublas::cublasStatus_t::ALL.iter().position(|known| known.to_raw() == status);
        Ok(index.map_or(c"an unknown status", |index| &NAMES[index]).as_ptr())
    }

    twins! {
        BlasError;

        fn cublasCreate(handle: *mut cublasHandle_t) => hipblasCreate(handle.cast());

        fn cublasDestroy(handle: cublasHandle_t) => hipblasDestroy(handle.cast());

        fn cublasSetStream(
            handle: cublasHandle_t, streamId: cudaStream_t
        ) => hipblasSetStream(
            handle.cast(), hip_stream(streamId)
        );

        fn cublasSetWorkspace(
            handle: cublasHandle_t, workspace: *mut c_void, workspaceSizeInBytes: usize
        ) => hipblasSetWorkspace(
            handle.cast(), workspace, workspaceSizeInBytes
        );

        fn cublasSetPointerMode(
            handle: cublasHandle_t, mode: raw::cublasPointerMode_t
        ) => hipblasSetPointerMode(
            handle.cast(), pointer_mode(mode)?
        );

        /// There every mode gives the default one, which is no less precise.
        fn cublasSetMathMode(
            handle: cublasHandle_t, mode: raw::cublasMath_t
        ) => hipblasSetMathMode(
            handle.cast(), math_mode(mode)
        );

        fn cublasSgemm(
            handle: cublasHandle_t, transa: raw::cublasOperation_t, transb: raw::cublasOperation_t, m: c_int,
            n: c_int, k: c_int, alpha: *const f32, A: *const f32, lda: c_int, B: *const f32, ldb: c_int,
            beta: *const f32, C: *mut f32, ldc: c_int
        ) => hipblasSgemm(
            handle.cast(), operation(transa)?, operation(transb)?, m, n, k, alpha, A, lda, B, ldb, beta, C, ldc
        );

        fn cublasHgemm(
            handle: cublasHandle_t, transa: raw::cublasOperation_t, transb: raw::cublasOperation_t, m: c_int,
            n: c_int, k: c_int, alpha: *const __half, A: *const __half, lda: c_int, B: *const __half,
            ldb: c_int, beta: *const __half, C: *mut __half, ldc: c_int
        ) => hipblasHgemm(
            handle.cast(), operation(transa)?, operation(transb)?, m, n, k, alpha.cast(), A.cast(), lda,
            B.cast(), ldb, beta.cast(), C.cast(), ldc
        );

        fn cublasSgemmBatched(
            handle: cublasHandle_t, transa: raw::cublasOperation_t, transb: raw::cublasOperation_t, m: c_int,
            n: c_int, k: c_int, alpha: *const f32, Aarray: *const *const f32, lda: c_int,
            Barray: *const *const f32, ldb: c_int, beta: *const f32, Carray: *const *mut f32, ldc: c_int,
            batchCount: c_int
        ) => hipblasSgemmBatched(
            handle.cast(), operation(transa)?, operation(transb)?, m, n, k, alpha, Aarray, lda, Barray, ldb,
            beta, Carray, ldc, batchCount
        );

        fn cublasSgemmStridedBatched(
            handle: cublasHandle_t, transa: raw::cublasOperation_t, transb: raw::cublasOperation_t, m: c_int,
            n: c_int, k: c_int, alpha: *const f32, A: *const f32, lda: c_int, strideA: c_longlong,
            B: *const f32, ldb: c_int, strideB: c_longlong, beta: *const f32, C: *mut f32, ldc: c_int,
            strideC: c_longlong, batchCount: c_int
        ) => hipblasSgemmStridedBatched(
            handle.cast(), operation(transa)?, operation(transb)?, m, n, k, alpha, A, lda, strideA, B, ldb,
            strideB, beta, C, ldc, strideC, batchCount
        );

        fn cublasDgemmStridedBatched(
            handle: cublasHandle_t, transa: raw::cublasOperation_t, transb: raw::cublasOperation_t, m: c_int,
            n: c_int, k: c_int, alpha: *const f64, A: *const f64, lda: c_int, strideA: c_longlong,
            B: *const f64, ldb: c_int, strideB: c_longlong, beta: *const f64, C: *mut f64, ldc: c_int,
            strideC: c_longlong, batchCount: c_int
        ) => hipblasDgemmStridedBatched(
            handle.cast(), operation(transa)?, operation(transb)?, m, n, k, alpha, A, lda, strideA, B, ldb,
            strideB, beta, C, ldc, strideC, batchCount
        );

        fn cublasGemmEx(
            handle: cublasHandle_t, transa: raw::cublasOperation_t, transb: raw::cublasOperation_t, m: c_int,
            n: c_int, k: c_int, alpha: *const c_void, A: *const c_void, Atype: raw::cudaDataType, lda: c_int,
            B: *const c_void, Btype: raw::cudaDataType, ldb: c_int, beta: *const c_void, C: *mut c_void,
            Ctype: raw::cudaDataType, ldc: c_int, computeType: raw::cublasComputeType_t,
            algo: raw::cublasGemmAlgo_t
        ) => hipblasGemmEx(
            handle.cast(), operation(transa)?, operation(transb)?, m, n, k, alpha, A, data_type(Atype)?, lda, B,
            data_type(Btype)?, ldb, beta, C, data_type(Ctype)?, ldc, compute_type(computeType)?, algorithm(algo)
        );

        fn cublasGemmBatchedEx(
            handle: cublasHandle_t, transa: raw::cublasOperation_t, transb: raw::cublasOperation_t, m: c_int,
            n: c_int, k: c_int, alpha: *const c_void, Aarray: *const *const c_void, Atype: raw::cudaDataType,
            lda: c_int, Barray: *const *const c_void, Btype: raw::cudaDataType, ldb: c_int, beta: *const c_void,
            Carray: *const *mut c_void, Ctype: raw::cudaDataType, ldc: c_int, batchCount: c_int,
            computeType: raw::cublasComputeType_t, algo: raw::cublasGemmAlgo_t
        ) => hipblasGemmBatchedEx(
            handle.cast(), operation(transa)?, operation(transb)?, m, n, k, alpha, Aarray.cast_mut(),
            data_type(Atype)?, lda, Barray.cast_mut(), data_type(Btype)?, ldb, beta, Carray.cast_mut(),
            data_type(Ctype)?, ldc, batchCount, compute_type(computeType)?, algorithm(algo)
        );

        fn cublasGemmStridedBatchedEx(
            handle: cublasHandle_t, transa: raw::cublasOperation_t, transb: raw::cublasOperation_t, m: c_int,
            n: c_int, k: c_int, alpha: *const c_void, A: *const c_void, Atype: raw::cudaDataType, lda: c_int,
            strideA: c_longlong, B: *const c_void, Btype: raw::cudaDataType, ldb: c_int, strideB: c_longlong,
            beta: *const c_void, C: *mut c_void, Ctype: raw::cudaDataType, ldc: c_int, strideC: c_longlong,
            batchCount: c_int, computeType: raw::cublasComputeType_t, algo: raw::cublasGemmAlgo_t
        ) => hipblasGemmStridedBatchedEx(
            handle.cast(), operation(transa)?, operation(transb)?, m, n, k, alpha, A, data_type(Atype)?, lda,
            strideA, B, data_type(Btype)?, ldb, strideB, beta, C, data_type(Ctype)?, ldc, strideC, batchCount,
            compute_type(computeType)?, algorithm(algo)
        );

        fn cublasStrsmBatched(
            handle: cublasHandle_t, side: raw::cublasSideMode_t, uplo: raw::cublasFillMode_t,
            trans: raw::cublasOperation_t, diag: raw::cublasDiagType_t, m: c_int, n: c_int, alpha: *const f32,
            A: *const *const f32, lda: c_int, B: *const *mut f32, ldb: c_int, batchCount: c_int
        ) => hipblasStrsmBatched(
            handle.cast(), side_mode(side)?, fill_mode(uplo)?, operation(trans)?, diagonal(diag)?, m, n, alpha, A,
            lda, B, ldb, batchCount
        );
    }
}
