//! NVRTC and hipRTC, which compile kernels at run time.

use super::{
    Binding, CUDA_13, CUDA_DRIVER, FileNames, HIP_7, Headers, Helper, Library, Places, TOOLKIT,
    VersionCall,
};

pub const NVRTC: Binding = Binding {
    key: "NVRTC",
    vendor: "NVRTC",
    module: "nvrtc",
    library: Library {
        title: "NVRTC 12 or 13",
        variable: "GPU_INFER_SYS_NVRTC_LIB",
        oldest: (12, 0),
        newest_major: 13,
        files: &[
            FileNames { stem: "nvrtc", soname: "libnvrtc.so.13", dll: "nvrtc64_130_0.dll" },
            FileNames { stem: "nvrtc", soname: "libnvrtc.so.12", dll: "nvrtc64_120_0.dll" },
        ],
        marker: "nvrtcVersion",
        version_call: VersionCall::MajorMinor("nvrtcVersion"),
        runtime: Some(&CUDA_13.library),
        driver: Some(&CUDA_DRIVER.library),
        helper: Some(Helper::Versioned {
            soname: "libnvrtc-builtins.so.{major}.{minor}",
            dll: "nvrtc-builtins64_{major}{minor}.dll",
        }),
        places: Places {
            wheels: &["nvidia/cu13", "nvidia/cuda_nvrtc", "nvidia/cuda_runtime"],
            ..TOOLKIT
        },
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_NVRTC_INCLUDE",
        // Its own header has no version.
        files: &["nvrtc.h", "cuda.h"],
        version: CUDA_DRIVER.headers.version,
        builds_on: None,
        language: "c",
    },
};

pub const HIPRTC: Binding = Binding {
    key: "HIPRTC",
    vendor: "HIPRTC",
    module: "hiprtc",
    library: Library {
        title: "hipRTC 6 or 7",
        variable: "GPU_INFER_SYS_HIPRTC_LIB",
        oldest: (6, 0),
        newest_major: 7,
        files: &[
            FileNames { stem: "hiprtc", soname: "libhiprtc.so.7", dll: "hiprtc07*.dll" },
            FileNames { stem: "hiprtc", soname: "libhiprtc.so.6", dll: "hiprtc06*.dll" },
        ],
        marker: "hiprtcVersion",
        // `hiprtcVersion` says 9.0 in both majors.
        version_call: VersionCall::None,
        runtime: Some(&HIP_7.library),
        helper: Some(Helper::NamedInside { soname: "libamd_comgr", dll: "amd_comgr" }),
        places: HIP_7.library.places,
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_HIPRTC_INCLUDE",
        files: &["hip/hiprtc.h", "hip/hip_version.h"],
        ..HIP_7.headers
    },
};
