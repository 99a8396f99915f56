//! Triton Inference Server.

use super::*;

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
    rules: Rules {
        manual: Manual::Headers(
            "https://github.com/triton-inference-server/core/blob/r24.08/include/triton/core/",
        ),
        prefixes: &["TRITON"],
        type_files: r"triton(server|backend|repoagent|cache)\.h",
        exhaustive: &["TRITONSERVER_MemoryType"],
        totally_converted: &[("TRITONSERVER_MemoryType", 3)],
        masks: &["TRITONSERVER_InferenceTraceLevel"],
        integer_flags: &[
            "TRITONSERVER_ModelBatchFlag",
            "TRITONSERVER_ModelIndexFlag",
            "TRITONSERVER_ModelTxnPropertyFlag",
            "TRITONSERVER_RequestFlag",
            "TRITONSERVER_RequestReleaseFlag",
            "TRITONSERVER_ResponseCompleteFlag",
        ],
        rust_prefixes: &[
            ("TRITONSERVER_", ""),
            ("TRITONBACKEND_", "Backend"),
            ("TRITONREPOAGENT_", "RepoAgent"),
            ("TRITONCACHE_", "Cache"),
        ],
        rust_variants: &[("TRITONSERVER_MEMORY_CPU_PINNED", "Pinned")],
        strings: STRINGS,
        entry_point_marker: Some("_ISPEC"),
        exported_despite_marker: &["TRITONBACKEND_InferenceResponseOutputByName"],
        error_object: Some(("TRITONSERVER_Error", "TRITONSERVER_ErrorNew")),
        notes: NOTES,
        ..Rules::NONE
    },
};

const STRINGS: Pairs = &[
    ("TRITONSERVER_MEMORY_CPU", "CPU"),
    ("TRITONSERVER_MEMORY_CPU_PINNED", "CPU_PINNED"),
    ("TRITONSERVER_MEMORY_GPU", "GPU"),
    ("TRITONSERVER_TYPE_BOOL", "BOOL"),
    ("TRITONSERVER_TYPE_UINT8", "UINT8"),
    ("TRITONSERVER_TYPE_UINT16", "UINT16"),
    ("TRITONSERVER_TYPE_UINT32", "UINT32"),
    ("TRITONSERVER_TYPE_UINT64", "UINT64"),
    ("TRITONSERVER_TYPE_INT8", "INT8"),
    ("TRITONSERVER_TYPE_INT16", "INT16"),
    ("TRITONSERVER_TYPE_INT32", "INT32"),
    ("TRITONSERVER_TYPE_INT64", "INT64"),
    ("TRITONSERVER_TYPE_FP16", "FP16"),
    ("TRITONSERVER_TYPE_FP32", "FP32"),
    ("TRITONSERVER_TYPE_FP64", "FP64"),
    ("TRITONSERVER_TYPE_BYTES", "BYTES"),
    ("TRITONSERVER_TYPE_BF16", "BF16"),
    ("TRITONSERVER_PARAMETER_STRING", "STRING"),
    ("TRITONSERVER_PARAMETER_INT", "INT"),
    ("TRITONSERVER_PARAMETER_BOOL", "BOOL"),
    ("TRITONSERVER_PARAMETER_DOUBLE", "DOUBLE"),
    ("TRITONSERVER_PARAMETER_BYTES", "BYTES"),
    ("TRITONSERVER_INSTANCEGROUPKIND_AUTO", "AUTO"),
    ("TRITONSERVER_INSTANCEGROUPKIND_CPU", "CPU"),
    ("TRITONSERVER_INSTANCEGROUPKIND_GPU", "GPU"),
    ("TRITONSERVER_INSTANCEGROUPKIND_MODEL", "MODEL"),
    ("TRITONSERVER_TRACE_REQUEST_START", "REQUEST_START"),
    ("TRITONSERVER_TRACE_QUEUE_START", "QUEUE_START"),
    ("TRITONSERVER_TRACE_COMPUTE_START", "COMPUTE_START"),
    ("TRITONSERVER_TRACE_COMPUTE_INPUT_END", "COMPUTE_INPUT_END"),
    ("TRITONSERVER_TRACE_COMPUTE_OUTPUT_START", "COMPUTE_OUTPUT_START"),
    ("TRITONSERVER_TRACE_COMPUTE_END", "COMPUTE_END"),
    ("TRITONSERVER_TRACE_REQUEST_END", "REQUEST_END"),
    ("TRITONSERVER_TRACE_TENSOR_QUEUE_INPUT", "TENSOR_QUEUE_INPUT"),
    ("TRITONSERVER_TRACE_TENSOR_BACKEND_INPUT", "TENSOR_BACKEND_INPUT"),
    ("TRITONSERVER_TRACE_TENSOR_BACKEND_OUTPUT", "TENSOR_BACKEND_OUTPUT"),
    ("TRITONSERVER_TRACE_CUSTOM_ACTIVITY", "CUSTOM_ACTIVITY"),
    ("TRITONSERVER_ERROR_UNKNOWN", "Unknown"),
    ("TRITONSERVER_ERROR_INTERNAL", "Internal"),
    ("TRITONSERVER_ERROR_NOT_FOUND", "Not found"),
    ("TRITONSERVER_ERROR_INVALID_ARG", "Invalid argument"),
    ("TRITONSERVER_ERROR_UNAVAILABLE", "Unavailable"),
    ("TRITONSERVER_ERROR_UNSUPPORTED", "Unsupported"),
    ("TRITONSERVER_ERROR_ALREADY_EXISTS", "Already exists"),
];

const NOTES: Pairs = &[
    (
        "TRITONSERVER_MemoryType",
        "Where a tensor's buffer lies. It goes with a memory type id: the GPU's ordinal, or 0 on the host.",
    ),
    ("TRITONSERVER_MEMORY_CPU", "Ordinary pageable host memory."),
    (
        "TRITONSERVER_MEMORY_CPU_PINNED",
        "Page-locked host memory, which a GPU can copy without staging.",
    ),
    ("TRITONSERVER_MEMORY_GPU", "Memory on the GPU that the memory type id names."),
    (
        "TRITONSERVER_ServerNew",
        "Can hang when a model fails to load, unless `TRITONSERVER_ServerOptionsSetModelLoadRetryCount` was called on the options.",
    ),
    (
        "TRITONSERVER_ServerOptionsSetModelLoadRetryCount",
        "Always call this, if only with 0: the library leaves the count uninitialised.",
    ),
    (
        "TRITONSERVER_ServerOptionsSetPinnedMemoryPoolByteSize",
        "Pass 0 on a host with no GPU driver.",
    ),
    (
        "TRITONSERVER_ServerOptionsSetEnablePeerAccess",
        "Call this wherever the library has it: the setting starts uninitialised.",
    ),
    ("TRITONSERVER_ServerOptionsSetGpuMetrics", "Pass `false` on a host with no GPU driver."),
    (
        "TRITONSERVER_ServerDelete",
        "Fails after the exit timeout while any request has not been deleted.",
    ),
    (
        "TRITONSERVER_InferenceResponseError",
        "Delete the returned error. The header says that the response owns it, but the library makes a new one on each call.",
    ),
    (
        "TRITONBACKEND_ApiVersion",
        "The server does not check a backend's API version; the backend must compare this with the version that it was built for.",
    ),
    (
        "TRITONBACKEND_InputBuffer",
        "An input may come in several buffers, and those that came over HTTP are misaligned: copy the bytes, and never cast one to a slice of wider elements.",
    ),
    ("TRITONBACKEND_ResponseSend", "The caller still owns `error` afterwards, and must delete it."),
    ("TRITONBACKEND_ModelInstanceReady", "Optional. Servers before r25.12 never call it."),
];
