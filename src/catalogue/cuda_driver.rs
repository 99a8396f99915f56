//! The CUDA driver.

use super::{
    Binding, CUDA_PACKING, FileNames, Headers, Library, Places, TOOLKIT, VersionCall, VersionMacros,
};

pub const CUDA_DRIVER: Binding = Binding {
    key: "CUDA_DRIVER",
    vendor: "CUDA_DRIVER",
    module: "cuda::driver",
    library: Library {
        title: "CUDA driver 12.0 or later",
        variable: "GPU_INFER_SYS_CUDA_DRIVER_LIB",
        oldest: (12, 0),
        // A symbol never changes its meaning: a new signature gets a new suffix.
        newest_major: u32::MAX,
        files: &[FileNames { stem: "cuda", soname: "libcuda.so.1", dll: "nvcuda.dll" }],
        soname_tells_major: false,
        marker: "cuDriverGetVersion",
        version_call: VersionCall::Written("cuDriverGetVersion", CUDA_PACKING),
        has_stub: true,
        has_one_abi: true,
        has_layers: true,
        places: Places {
            wheels: &["nvidia/cu13", "nvidia/cuda_runtime"],
            // WSL's, NixOS's and GKE's, and then the toolkit for its stub.
            unix_roots: &[
                "usr/lib/wsl",
                "run/opengl-driver",
                "usr/local/nvidia",
                "usr/local/cuda*",
                "opt/cuda",
            ],
            ..TOOLKIT
        },
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_CUDA_DRIVER_INCLUDE",
        files: &["cuda.h"],
        version: ("cuda.h", VersionMacros::Packed("CUDA_VERSION", CUDA_PACKING)),
        builds_on: None,
        language: "c",
    },
};
