//! cuBLAS and hipBLAS, each with its Lt.

use super::{
    Binding, CUDA_13, CUDA_DRIVER, FileNames, Headers, Library, ON_HIP, Packing, Places, TOOLKIT,
    VersionCall, VersionMacros,
};

const PACKING: Packing = Packing(10_000, 100);

pub const CUBLAS: Binding = Binding {
    key: "CUBLAS",
    vendor: "CUBLAS",
    module: "cublas",
    library: Library {
        title: "cuBLAS 12 or 13",
        variable: "GPU_INFER_SYS_CUBLAS_LIB",
        oldest: (12, 0),
        newest_major: 13,
        files: &[
            FileNames { stem: "cublas", soname: "libcublas.so.13", dll: "cublas64_13.dll" },
            FileNames { stem: "cublas", soname: "libcublas.so.12", dll: "cublas64_12.dll" },
        ],
        marker: "cublasCreate_v2",
        version_call: VersionCall::AfterNoHandle("cublasGetVersion_v2", PACKING),
        runtime: Some(&CUDA_13.library),
        driver: Some(&CUDA_DRIVER.library),
        places: Places {
            wheels: &["nvidia/cu13", "nvidia/cublas"],
            nested_roots: &["math_libs", "math_libs/1*"],
            ..TOOLKIT
        },
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_CUBLAS_INCLUDE",
        files: &["cublas_v2.h", "cublas_api.h"],
        version: ("cublas_api.h", VersionMacros::Parts("CUBLAS_VER_")),
        builds_on: Some("CUDA"),
        // The half-precision functions are declared only for it.
        language: "c++",
    },
};

pub const CUBLAS_LT: Binding = Binding {
    key: "CUBLAS_LT",
    vendor: "CUBLAS_LT",
    module: "cublas_lt",
    library: Library {
        title: "cuBLASLt 12 or 13",
        variable: "GPU_INFER_SYS_CUBLAS_LT_LIB",
        files: &[
            FileNames { stem: "cublasLt", soname: "libcublasLt.so.13", dll: "cublasLt64_13.dll" },
            FileNames { stem: "cublasLt", soname: "libcublasLt.so.12", dll: "cublasLt64_12.dll" },
        ],
        marker: "cublasLtCreate",
        version_call: VersionCall::Returned("cublasLtGetVersion", PACKING),
        ..CUBLAS.library
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_CUBLAS_LT_INCLUDE",
        files: &["cublasLt.h", "cublas_api.h"],
        language: "c",
        ..CUBLAS.headers
    },
};

pub const HIPBLAS: Binding = Binding {
    key: "HIPBLAS",
    vendor: "HIPBLAS",
    module: "hipblas",
    library: Library {
        title: "hipBLAS 3, of ROCm 7",
        variable: "GPU_INFER_SYS_HIPBLAS_LIB",
        // ROCm 6 has hipBLAS 2, whose `Ex` functions take other enums under the same symbols.
        oldest: (3, 0),
        newest_major: 3,
        files: &[
            FileNames { stem: "hipblas", soname: "libhipblas.so.3", dll: "hipblas.dll" },
            FileNames { stem: "hipblas", soname: "libhipblas.so.3", dll: "libhipblas.dll" },
        ],
        marker: "hipblasCreate",
        ..ON_HIP
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_HIPBLAS_INCLUDE",
        files: &[
            "hipblas/hipblas.h",
            "hipblas/hipblas-version.h",
            "hipblas-common/hipblas-common.h",
        ],
        version: ("hipblas/hipblas-version.h", VersionMacros::Parts("hipblasVersion")),
        builds_on: Some("HIP"),
        language: "c",
    },
};

pub const HIPBLAS_LT: Binding = Binding {
    key: "HIPBLAS_LT",
    vendor: "HIPBLAS_LT",
    module: "hipblas_lt",
    library: Library {
        title: "hipBLASLt 1, of ROCm 7",
        variable: "GPU_INFER_SYS_HIPBLAS_LT_LIB",
        oldest: (1, 0),
        newest_major: 1,
        files: &[
            FileNames { stem: "hipblaslt", soname: "libhipblaslt.so.1", dll: "hipblaslt.dll" },
            FileNames { stem: "hipblaslt", soname: "libhipblaslt.so.1", dll: "libhipblaslt.dll" },
        ],
        marker: "hipblasLtCreate",
        ..ON_HIP
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_HIPBLAS_LT_INCLUDE",
        files: &[
            "hipblaslt/hipblaslt.h",
            "hipblaslt/hipblaslt-version.h",
            "hipblas-common/hipblas-common.h",
        ],
        version: ("hipblaslt/hipblaslt-version.h", VersionMacros::Parts("HIPBLASLT_VERSION_")),
        builds_on: Some("HIP"),
        language: "c++",
    },
};
