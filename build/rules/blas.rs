//! cuBLAS and hipBLAS, each with its Lt.

use super::cuda::CUDA_TYPES;
use super::hip::HIP_TYPES;
use super::{Home, Manual, Rules};

pub const CUBLAS: Rules = Rules {
    manual: Manual::Lookup("https://docs.nvidia.com/cuda/cublas/index.html#:~:text="),
    prefixes: &["cublas", "CUBLAS"],
    type_files: r"cublas_api\.h",
    homes: &[CUDA_TYPES, CUBLAS_TYPES],
    status: Some("cublasStatus_t"),
    unavailable: &["CUBLAS_STATUS_NOT_INITIALIZED", "CUBLAS_STATUS_ALLOC_FAILED"],
    unsupported: &["CUBLAS_STATUS_NOT_SUPPORTED", "CUBLAS_STATUS_ARCH_MISMATCH"],
    masks: &["cublasMath_t"],
    ..Rules::NONE
};

pub const CUBLAS_LT: Rules = Rules {
    prefixes: &["cublasLt", "CUBLAS"],
    type_files: r"cublas(Lt|_api)\.h",
    masks: &["cublasMath_t", "cublasLtPointerModeMask_t"],
    sentinels: &[
        "CUBLASLT_CLUSTER_SHAPE_END",
        "CUBLASLT_MATMUL_INNER_SHAPE_END",
        "CUBLASLT_MATMUL_MATRIX_SCALE_END",
        "CUBLASLT_MATMUL_STAGES_END",
        "CUBLASLT_MATMUL_TILE_END",
    ],
    ..CUBLAS
};

const CUBLAS_TYPES: Home = Home {
    module: "shared::cublas",
    types: &[
        "cublasAtomicsMode_t",
        "cublasComputeType_t",
        "cublasContext",
        "cublasDiagType_t",
        "cublasFillMode_t",
        "cublasGemmAlgo_t",
        "cublasHandle_t",
        "cublasMath_t",
        "cublasOperation_t",
        "cublasPointerMode_t",
        "cublasSideMode_t",
        "cublasStatus_t",
    ],
    suppliers: &["CUBLAS", "CUBLAS_LT"],
};

pub const HIPBLAS: Rules = Rules {
    manual: Manual::Lookup("https://rocm.docs.amd.com/projects/hipBLAS/en/latest/search.html?q="),
    prefixes: &["hipblas", "HIPBLAS"],
    type_files: r"hipblas(-common)?\.h",
    homes: &[HIP_TYPES, HIPBLAS_TYPES],
    status: Some("hipblasStatus_t"),
    unavailable: &["HIPBLAS_STATUS_NOT_INITIALIZED", "HIPBLAS_STATUS_ALLOC_FAILED"],
    unsupported: &["HIPBLAS_STATUS_NOT_SUPPORTED", "HIPBLAS_STATUS_ARCH_MISMATCH"],
    ..Rules::NONE
};

pub const HIPBLAS_LT: Rules = Rules {
    manual: Manual::Lookup("https://rocm.docs.amd.com/projects/hipBLASLt/en/latest/search.html?q="),
    prefixes: &["hipblasLt", "HIPBLASLT", "HIP_R_"],
    type_files: r"(hipblaslt(-types)?|hipblas-common)\.h",
    sentinels: &[
        "HIPBLASLT_MATMUL_DESC_MAX",
        "HIPBLASLT_MATMUL_MATRIX_SCALE_END",
        "HIPBLASLT_MATMUL_PREF_MAX",
    ],
    ..HIPBLAS
};

const HIPBLAS_TYPES: Home = Home {
    module: "shared::hipblas",
    types: &["hipblasComputeType_t", "hipblasOperation_t", "hipblasStatus_t"],
    suppliers: &["HIPBLAS", "HIPBLAS_LT"],
};
