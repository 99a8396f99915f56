//! Triton Inference Server.

use super::{Binding, FileNames, Headers, Library, Places, VersionCall, VersionMacros};

pub const TRITON: Binding = Binding {
    key: "TRITON",
    vendor: "TRITON",
    module: "triton",
    library: Library {
        title: "Triton (API 1.29 or later)",
        variable: "GPU_INFER_SYS_TRITON_LIB",
        // `TRITONSERVER_PARAMETER_BYTES` changed its value within 1.28.
        oldest: (1, 29),
        newest_major: 1,
        files: &[FileNames {
            stem: "tritonserver",
            soname: "libtritonserver.so",
            dll: "tritonserver.dll",
        }],
        soname_tells_major: false,
        marker: "TRITONSERVER_ApiVersion",
        version_call: VersionCall::MajorMinorOrError("TRITONSERVER_ApiVersion"),
        hosts_plugins: true,
        has_one_abi: true,
        places: Places {
            wheels: &["nvidia_pytriton.libs", "pytriton/tritonserver"],
            unix_roots: &["opt/tritonserver"],
            ..Places::NONE
        },
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_TRITON_INCLUDE",
        files: &[
            "triton/core/tritonserver.h",
            "triton/core/tritonbackend.h",
            "triton/core/tritonrepoagent.h",
            "triton/core/tritoncache.h",
        ],
        version: ("triton/core/tritonserver.h", VersionMacros::Parts("TRITONSERVER_API_VERSION_")),
        builds_on: None,
        // They use struct tags as type names, which C does not allow.
        language: "c++",
    },
};
