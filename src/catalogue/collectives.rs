//! NCCL and RCCL. They export the same names, so each is known by one that the other lacks.

use super::{
    Binding, FileNames, Headers, Library, ON_HIP, Packing, Places, TOOLKIT, VersionCall,
    VersionMacros,
};

const VERSION: VersionCall = VersionCall::Written("ncclGetVersion", Packing(10_000, 100));

pub const NCCL: Binding = Binding {
    key: "NCCL",
    vendor: "NCCL",
    module: "nccl",
    library: Library {
        title: "NCCL 2",
        variable: "GPU_INFER_SYS_NCCL_LIB",
        oldest: (2, 0),
        newest_major: 2,
        files: &[FileNames { stem: "nccl", soname: "libnccl.so.2", dll: "nccl.dll" }],
        marker: "pncclGetVersion",
        version_call: VERSION,
        places: Places {
            variables: &["NCCL_ROOT", "NCCL_HOME", "CUDA_PATH", "CUDA_HOME", "NVHPC_ROOT"],
            wheels: &["nvidia/nccl"],
            nested_roots: &["comm_libs/nccl"],
            ..TOOLKIT
        },
        ..Library::PLAIN
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_NCCL_INCLUDE",
        files: &["nccl.h"],
        version: ("nccl.h", VersionMacros::Parts("NCCL_")),
        builds_on: Some("CUDA"),
        language: "c",
    },
};

pub const RCCL: Binding = Binding {
    key: "RCCL",
    vendor: "RCCL",
    module: "rccl",
    library: Library {
        title: "RCCL 2",
        variable: "GPU_INFER_SYS_RCCL_LIB",
        oldest: (2, 18),
        newest_major: 2,
        files: &[FileNames { stem: "rccl", soname: "librccl.so.1", dll: "rccl.dll" }],
        soname_tells_major: false,
        marker: "ncclAllToAllv",
        version_call: VERSION,
        has_the_symbols_of: Some("NCCL"),
        ..ON_HIP
    },
    headers: Headers {
        variable: "GPU_INFER_SYS_RCCL_INCLUDE",
        files: &["rccl/rccl.h"],
        version: ("rccl/rccl.h", VersionMacros::Parts("NCCL_")),
        builds_on: Some("HIP"),
        language: "c",
    },
};
