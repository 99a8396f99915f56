//! NVML, which comes with NVIDIA's driver.

use super::{
    Binding, CUDA_DRIVER, FileNames, Headers, Library, Packing, Places, VersionCall, VersionMacros,
};

pub const NVML: Binding = Binding {
    key: "NVML",
    vendor: "NVML",
    module: "nvml",
    library: Library {
        title: "NVML",
        variable: "GPU_INFER_SYS_NVML_LIB",
        oldest: (11, 0),
        // A new signature gets a new suffix, and a struct carries its version.
        newest_major: u32::MAX,
        files: &[FileNames { stem: "nvidia-ml", soname: "libnvidia-ml.so.1", dll: "nvml.dll" }],
        soname_tells_major: false,
        marker: "nvmlInit_v2",
        version_call: VersionCall::Text("nvmlSystemGetNVMLVersion"),
        has_stub: true,
        has_one_abi: true,
        places: Places {
            wheels: &["nvidia/cu13", "nvidia/nvml_dev"],
            ..CUDA_DRIVER.library.places
        },
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_NVML_INCLUDE",
        files: &["nvml.h"],
        version: ("nvml.h", VersionMacros::Packed("NVML_API_VERSION", Packing(1, 1))),
        builds_on: None,
        language: "c",
    },
};
