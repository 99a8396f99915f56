//! HIP on the AMD platform.

use super::{Home, Manual, Rules};

pub const HIP_7: Rules = Rules { mended: &["hipDeviceGetAttribute"], ..BOTH_MAJORS };

pub const HIP_6: Rules = Rules {
    manual: Manual::Lookup("https://rocm.docs.amd.com/projects/HIP/en/docs-6.2.4/search.html?q="),
    ..BOTH_MAJORS
};

pub const HIP_TYPES: Home = Home {
    module: "hip",
    types: &[
        "ihipStream_t",
        "hipStream_t",
        "ihipEvent_t",
        "hipEvent_t",
        "hipError_t",
        "hipDataType",
        "hipMemoryType",
        "hipMemRangeAttribute",
        "hipGraphMemAttributeType",
        "hipMemcpyKind",
    ],
    suppliers: &["HIP_7", "HIP_6"],
};

const BOTH_MAJORS: Rules = Rules {
    manual: Manual::Lookup("https://rocm.docs.amd.com/projects/HIP/en/latest/search.html?q="),
    prefixes: &["hip", "HIP"],
    type_files: r"(hip_runtime_api|amd_hip_vector_types|(driver|library|linker|surface|texture)_types)\.h",
    private_macros: &["HIP_DEPRECATED_MSG"],
    homes: &[HIP_TYPES],
    status: Some("hipError_t"),
    unavailable: &["hipErrorOutOfMemory", "hipErrorInsufficientDriver", "hipErrorNoDevice"],
    unsupported: &["hipErrorNotSupported"],
    totally_converted: &[("hipGraphMemAttributeType", 4)],
    masks: &["hipFlushGPUDirectRDMAWritesOptions", "hipMemAllocationHandleType"],
    choices: &["hipMemAllocationGranularity_flags", "hipStreamUpdateCaptureDependenciesFlags"],
    sentinels: &[
        "HIP_FUNC_ATTRIBUTE_MAX",
        "hipDeviceAttributeAmdSpecificBegin",
        "hipDeviceAttributeAmdSpecificEnd",
        "hipDeviceAttributeCudaCompatibleBegin",
        "hipDeviceAttributeCudaCompatibleEnd",
        "hipDeviceAttributeVendorSpecificBegin",
        "hipErrorTbd",
        "hipFuncAttributeMax",
        "hipGraphNodeTypeCount",
        "hipJitNumInputTypes",
        "hipJitNumLegacyInputTypes",
        "hipJitOptionNumOptions",
        "hipLaunchAttributeMax",
        "hipLimitRange",
    ],
    moved_members: &[("hipMemAllocationProp", "requestedHandleType")],
    notes: &[
        (
            &["hipDeviceAttributePciChipId"],
            "HIP 7.1 renumbered this. A loaded `hipDeviceGetAttribute` asks by the library's own number, and a linked one does not.",
        ),
        (
            &["hipGraphMemAttributeType"],
            "A counter of the memory that graph allocations take on one device, for `hipDeviceGetGraphMemAttribute`. Each is a `u64` of bytes.",
        ),
        (&["hipGraphMemAttrUsedMemCurrent"], "What graphs are using now."),
        (
            &["hipGraphMemAttrUsedMemHigh"],
            "The peak of what graphs have used; setting it to zero starts a new peak.",
        ),
        (
            &["hipGraphMemAttrReservedMemCurrent"],
            "What the graph allocator holds now, in use or not.",
        ),
        (
            &["hipGraphMemAttrReservedMemHigh"],
            "The peak of what the graph allocator has held; setting it to zero starts a new peak.",
        ),
        (
            &["hipMemRangeAttribute"],
            "What `hipMemRangeGetAttribute` can tell about a range of managed memory.",
        ),
        (
            &["hipMemRangeAttributeReadMostly"],
            "Whether the whole range has been advised as seldom written.",
        ),
        (
            &["hipMemRangeAttributePreferredLocation"],
            "The device on which the range has been advised to stay.",
        ),
        (
            &["hipMemRangeAttributeAccessedBy"],
            "The devices that have been advised to keep the range mapped.",
        ),
        (
            &["hipMemRangeAttributeLastPrefetchLocation"],
            "The device that the latest prefetch of the range named.",
        ),
        (
            &["hipMemRangeAttributeCoherencyMode"],
            "Whether the range is fine- or coarse-grained, as a `hipMemRangeCoherencyMode`. CUDA has no counterpart.",
        ),
    ],
    ..Rules::NONE
};
