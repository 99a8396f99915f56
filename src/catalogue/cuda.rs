//! The CUDA runtime.

use super::{
    Binding, CUDA_DRIVER, FileNames, Headers, Library, Packing, Places, VersionCall, VersionMacros,
};

pub const CUDA_13: Binding = Binding {
    key: "CUDA_13",
    vendor: "CUDA",
    module: "cuda::v13",
    library: Library {
        title: "CUDA runtime 13",
        variable: "GPU_INFER_SYS_CUDA_13_LIB",
        oldest: (13, 0),
        newest_major: 13,
        files: &[FileNames { stem: "cudart", soname: "libcudart.so.13", dll: "cudart64_13.dll" }],
        marker: "cudaRuntimeGetVersion",
        archive_marker: Some("cudaLogsRegisterCallback"),
        version_call: VersionCall::Written("cudaRuntimeGetVersion", CUDA_PACKING),
        versions_symbols: true,
        opens: Some(&CUDA_DRIVER.library),
        places: TOOLKIT,
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_CUDA_13_INCLUDE",
        files: &["cuda_runtime_api.h", "library_types.h", "driver_types.h", "crt/host_defines.h"],
        version: ("cuda_runtime_api.h", VersionMacros::Packed("CUDART_VERSION", CUDA_PACKING)),
        builds_on: None,
        language: "c",
    },
};

pub const CUDA_12: Binding = Binding {
    key: "CUDA_12",
    module: "cuda::v12",
    library: Library {
        title: "CUDA runtime 12",
        variable: "GPU_INFER_SYS_CUDA_12_LIB",
        oldest: (12, 0),
        newest_major: 12,
        files: &[FileNames { stem: "cudart", soname: "libcudart.so.12", dll: "cudart64_12.dll" }],
        archive_marker: Some("cudaGetDeviceProperties_v2"),
        places: Places { wheels: &["nvidia/cuda_runtime", "nvidia/cuda_nvcc"], ..TOOLKIT },
        ..CUDA_13.library
    },
    headers: Headers { variable: "GPU_INFER_SYS_CUDA_12_INCLUDE", ..CUDA_13.headers },
    ..CUDA_13
};

pub(super) const CUDA_PACKING: Packing = Packing(1000, 10);

pub(super) const TOOLKIT: Places = Places {
    variables: &["CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDA_TOOLKIT_PATH", "NVHPC_ROOT"],
    wheels: &["nvidia/cu13"],
    unix_roots: &["usr/local/cuda*", "opt/cuda"],
    windows_roots: &["NVIDIA GPU Computing Toolkit/CUDA/v*"],
    // The HPC SDK's, then that of some Fedora packages.
    nested_roots: &["cuda", "cuda/1*", "include/cuda"],
    ..Places::NONE
};
