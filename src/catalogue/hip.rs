//! HIP on the AMD platform.

use super::{Binding, FileNames, Headers, Library, Packing, Places, VersionCall, VersionMacros};

pub const HIP_7: Binding = Binding {
    key: "HIP_7",
    vendor: "HIP",
    module: "hip::v7",
    library: Library {
        title: "HIP 7",
        variable: "GPU_INFER_SYS_HIP_7_LIB",
        oldest: (7, 0),
        newest_major: 7,
        files: &[FileNames { stem: "amdhip64", soname: "libamdhip64.so.7", dll: "amdhip64_7.dll" }],
        marker: "hipRuntimeGetVersion",
        version_call: VersionCall::Written("hipRuntimeGetVersion", Packing(10_000_000, 100_000)),
        places: Places {
            variables: &["ROCM_PATH", "HIP_PATH", "ROCM_HOME"],
            wheels: &["_rocm_sdk_core", "triton/backends/amd", "torch"],
            unix_roots: &["opt/rocm*"],
            windows_roots: &["AMD/ROCm/*"],
            nested_roots: &["core*"],
            ..Places::NONE
        },
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_HIP_7_INCLUDE",
        files: &["hip/hip_version.h", "hip/hip_runtime_api.h", "hip/library_types.h"],
        version: ("hip/hip_version.h", VersionMacros::Parts("HIP_VERSION_")),
        builds_on: None,
        language: "c",
    },
};

pub const HIP_6: Binding = Binding {
    key: "HIP_6",
    module: "hip::v6",
    library: Library {
        title: "HIP 6",
        variable: "GPU_INFER_SYS_HIP_6_LIB",
        oldest: (6, 0),
        newest_major: 6,
        files: &[FileNames { stem: "amdhip64", soname: "libamdhip64.so.6", dll: "amdhip64_6.dll" }],
        expects_the_main_thread: true,
        ..HIP_7.library
    },
    headers: Headers { variable: "GPU_INFER_SYS_HIP_6_INCLUDE", ..HIP_7.headers },
    ..HIP_7
};

/// What AMD's libraries have in common.
pub(super) const ON_HIP: Library = Library {
    runtime: Some(&HIP_7.library),
    links_its_runtime: true,
    places: Places { wheels: &["_rocm_sdk_libraries*", "torch"], ..HIP_7.library.places },
    ..Library::PLAIN
};
