//! cuTENSORMg and cuTENSORMp, and the cuTENSOR under both.

use super::{
    Binding, CUDA_13, FileNames, Headers, Library, Packing, Places, TOOLKIT, VersionCall,
    VersionMacros,
};

pub const CUTENSOR_MG: Binding = Binding {
    key: "CUTENSOR_MG",
    vendor: "CUTENSOR_MG",
    module: "cutensor_mg",
    library: Library {
        title: "cuTENSORMg 2",
        variable: "GPU_INFER_SYS_CUTENSOR_MG_LIB",
        oldest: (2, 0),
        newest_major: 2,
        files: &[FileNames {
            stem: "cutensorMg",
            soname: "libcutensorMg.so.2",
            dll: "cutensorMg.dll",
        }],
        companion: Some(FileNames {
            stem: "cutensor",
            soname: "libcutensor.so.2",
            dll: "cutensor.dll",
        }),
        marker: "cutensorMgCreate",
        version_call: VersionCall::Returned("cutensorGetVersion", Packing(10_000, 100)),
        runtime: Some(&CUDA_13.library),
        places: Places {
            // It is often unpacked over a CUDA toolkit.
            variables: &[
                "CUTENSOR_ROOT",
                "CUDA_PATH",
                "CUDA_HOME",
                "CUDA_ROOT",
                "CUDA_TOOLKIT_PATH",
                "NVHPC_ROOT",
            ],
            wheels: &["cutensor"],
            dependency_wheels: &["nvidia/cu13", "nvidia/cublas"],
            windows_roots: &["NVIDIA cuTENSOR/v*"],
            nested_roots: &["math_libs", "math_libs/1*"],
            include_folders: &["include/libcutensor/*"],
            unix_folders: &["lib/1*", "lib/{arch}-linux-gnu/libcutensor/*"],
            windows_folders: &["bin/1*", "lib/1*"],
            ..TOOLKIT
        },
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_CUTENSOR_MG_INCLUDE",
        files: &["cutensor.h", "cutensorMg.h", "cutensor/types.h"],
        version: ("cutensor.h", VersionMacros::Parts("CUTENSOR_")),
        builds_on: Some("CUDA"),
        language: "c",
    },
};

pub const CUTENSOR_MP: Binding = Binding {
    key: "CUTENSOR_MP",
    vendor: "CUTENSOR_MP",
    module: "cutensor_mp",
    library: Library {
        title: "cuTENSORMp 2",
        variable: "GPU_INFER_SYS_CUTENSOR_MP_LIB",
        files: &[FileNames {
            stem: "cutensorMp",
            soname: "libcutensorMp.so.2",
            dll: "cutensorMp.dll",
        }],
        marker: "cutensorMpCreate",
        ..CUTENSOR_MG.library
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_CUTENSOR_MP_INCLUDE",
        files: &["cutensorMp.h", "cutensor.h", "cutensorMp/types.h"],
        ..CUTENSOR_MG.headers
    },
};
