//! cuBLAS's enumerators as hipBLAS numbers them, and its statuses the other way.

use super::error::Cause;
use gpu_infer_sys::CallError;
use gpu_infer_sys::cublas::raw::{self, cublasStatus_t as Status};
use gpu_infer_sys::cuda::cudaDataType;
use gpu_infer_sys::hip::hipDataType;
use gpu_infer_sys::hipblas::raw as hip;

type Outcome<T> = Result<T, Cause<Status>>;

const UNSUPPORTED: Status = Status::CUBLAS_STATUS_NOT_SUPPORTED;
const NO_PARTNER: Cause<Status> =
    Cause::Refused(UNSUPPORTED, "hipBLAS has no such value of an enum");

pub fn operation(ours: raw::cublasOperation_t) -> Outcome<hip::hipblasOperation_t> {
    use {hip::hipblasOperation_t as Theirs, raw::cublasOperation_t as Ours};
    match ours {
        Ours::CUBLAS_OP_N => Ok(Theirs::HIPBLAS_OP_N),
        Ours::CUBLAS_OP_T => Ok(Theirs::HIPBLAS_OP_T),
        Ours::CUBLAS_OP_C => Ok(Theirs::HIPBLAS_OP_C),
        _ => Err(NO_PARTNER),
    }
}

pub fn pointer_mode(ours: raw::cublasPointerMode_t) -> Outcome<hip::hipblasPointerMode_t> {
    use {hip::hipblasPointerMode_t as Theirs, raw::cublasPointerMode_t as Ours};
    match ours {
        Ours::CUBLAS_POINTER_MODE_HOST => Ok(Theirs::HIPBLAS_POINTER_MODE_HOST),
        Ours::CUBLAS_POINTER_MODE_DEVICE => Ok(Theirs::HIPBLAS_POINTER_MODE_DEVICE),
        _ => Err(NO_PARTNER),
    }
}

pub fn side_mode(ours: raw::cublasSideMode_t) -> Outcome<hip::hipblasSideMode_t> {
    use {hip::hipblasSideMode_t as Theirs, raw::cublasSideMode_t as Ours};
    match ours {
        Ours::CUBLAS_SIDE_LEFT => Ok(Theirs::HIPBLAS_SIDE_LEFT),
        Ours::CUBLAS_SIDE_RIGHT => Ok(Theirs::HIPBLAS_SIDE_RIGHT),
        _ => Err(NO_PARTNER),
    }
}

pub fn fill_mode(ours: raw::cublasFillMode_t) -> Outcome<hip::hipblasFillMode_t> {
    use {hip::hipblasFillMode_t as Theirs, raw::cublasFillMode_t as Ours};
    match ours {
        Ours::CUBLAS_FILL_MODE_LOWER => Ok(Theirs::HIPBLAS_FILL_MODE_LOWER),
        Ours::CUBLAS_FILL_MODE_UPPER => Ok(Theirs::HIPBLAS_FILL_MODE_UPPER),
        Ours::CUBLAS_FILL_MODE_FULL => Ok(Theirs::HIPBLAS_FILL_MODE_FULL),
        _ => Err(NO_PARTNER),
    }
}

pub fn diagonal(ours: raw::cublasDiagType_t) -> Outcome<hip::hipblasDiagType_t> {
    use {hip::hipblasDiagType_t as Theirs, raw::cublasDiagType_t as Ours};
    match ours {
        Ours::CUBLAS_DIAG_NON_UNIT => Ok(Theirs::HIPBLAS_DIAG_NON_UNIT),
        Ours::CUBLAS_DIAG_UNIT => Ok(Theirs::HIPBLAS_DIAG_UNIT),
        _ => Err(NO_PARTNER),
    }
}

/// A `FAST` type only allows less precision, and hipBLAS refuses most of those and of the pedantic ones.
pub fn compute_type(ours: raw::cublasComputeType_t) -> Outcome<hip::hipblasComputeType_t> {
    use {hip::hipblasComputeType_t as Theirs, raw::cublasComputeType_t as Ours};
    match ours {
        Ours::CUBLAS_COMPUTE_16F | Ours::CUBLAS_COMPUTE_16F_PEDANTIC => {
            Ok(Theirs::HIPBLAS_COMPUTE_16F)
        }
        Ours::CUBLAS_COMPUTE_32F
        | Ours::CUBLAS_COMPUTE_32F_PEDANTIC
        | Ours::CUBLAS_COMPUTE_32F_FAST_16F
        | Ours::CUBLAS_COMPUTE_32F_FAST_16BF
        | Ours::CUBLAS_COMPUTE_32F_FAST_TF32
        | Ours::CUBLAS_COMPUTE_32F_EMULATED_16BFX9 => Ok(Theirs::HIPBLAS_COMPUTE_32F),
        Ours::CUBLAS_COMPUTE_64F | Ours::CUBLAS_COMPUTE_64F_PEDANTIC => {
            Ok(Theirs::HIPBLAS_COMPUTE_64F)
        }
        Ours::CUBLAS_COMPUTE_32I | Ours::CUBLAS_COMPUTE_32I_PEDANTIC => {
            Ok(Theirs::HIPBLAS_COMPUTE_32I)
        }
        _ => Err(NO_PARTNER),
    }
}

pub fn data_type(ours: raw::cudaDataType) -> Outcome<hip::hipDataType> {
    let ours = cudaDataType::try_from(ours).map_err(|_| NO_PARTNER)?;
    hipDataType::try_from(ours).map(Into::into).map_err(|_| NO_PARTNER)
}

/// It only picks among ways to one result, and hipBLAS has one.
pub fn algorithm(_: raw::cublasGemmAlgo_t) -> hip::hipblasGemmAlgo_t {
    hip::hipblasGemmAlgo_t::HIPBLAS_GEMM_DEFAULT
}

pub fn math_mode(_: raw::cublasMath_t) -> hip::hipblasMath_t {
    hip::hipblasMath_t::HIPBLAS_DEFAULT_MATH
}

impl From<CallError<Status>> for Cause<Status> {
    fn from(error: CallError<Status>) -> Self {
        Self::of(error, UNSUPPORTED, |status| (status, status.0))
    }
}

impl From<CallError<hip::hipblasStatus_t>> for Cause<Status> {
    fn from(error: CallError<hip::hipblasStatus_t>) -> Self {
        Self::of(error, UNSUPPORTED, |theirs| (status(theirs), theirs.0))
    }
}

fn status(theirs: hip::hipblasStatus_t) -> Status {
    use hip::hipblasStatus_t as Theirs;
    match theirs {
        Theirs::HIPBLAS_STATUS_NOT_INITIALIZED | Theirs::HIPBLAS_STATUS_HANDLE_IS_NULLPTR => {
            Status::CUBLAS_STATUS_NOT_INITIALIZED
        }
        Theirs::HIPBLAS_STATUS_INVALID_VALUE | Theirs::HIPBLAS_STATUS_INVALID_ENUM => {
            Status::CUBLAS_STATUS_INVALID_VALUE
        }
        Theirs::HIPBLAS_STATUS_ALLOC_FAILED => Status::CUBLAS_STATUS_ALLOC_FAILED,
        Theirs::HIPBLAS_STATUS_MAPPING_ERROR => Status::CUBLAS_STATUS_MAPPING_ERROR,
        Theirs::HIPBLAS_STATUS_EXECUTION_FAILED => Status::CUBLAS_STATUS_EXECUTION_FAILED,
        Theirs::HIPBLAS_STATUS_NOT_SUPPORTED => Status::CUBLAS_STATUS_NOT_SUPPORTED,
        Theirs::HIPBLAS_STATUS_ARCH_MISMATCH => Status::CUBLAS_STATUS_ARCH_MISMATCH,
        _ => Status::CUBLAS_STATUS_INTERNAL_ERROR,
    }
}
