//! cuTENSORMg and cuTENSORMp, and the cuTENSOR under both.

use super::collectives::COMMUNICATOR;
use super::cuda::CUDA_TYPES;
use super::{Home, Manual, Rules};

pub const CUTENSOR_MG: Rules = Rules {
    manual: Manual::Lookup("https://docs.nvidia.com/cuda/cutensor/latest/search.html?q="),
    prefixes: &["cutensor", "CUTENSOR"],
    type_files: r"cutensor(Mg)?\.h",
    homes: &[CUDA_TYPES, CUTENSOR_TYPES],
    status: Some("cutensorStatus_t"),
    unavailable: &["CUTENSOR_STATUS_ALLOC_FAILED", "CUTENSOR_STATUS_INSUFFICIENT_DRIVER"],
    unsupported: &["CUTENSOR_STATUS_NOT_SUPPORTED"],
    exhaustive: &["cutensorMgHostDevice_t"],
    sentinels: &["CUTENSORMG_CONTRACTION_FIND_ATTRIBUTE_MAX"],
    former_enums: &[("cutensorDataType_t", "cudaDataType_t")],
    notes: &[
        (
            &["cutensorMgHostDevice_t"],
            "The two codes for the host in cuTENSORMg's device lists, which are `i32` arrays where any other entry is a GPU's ordinal.",
        ),
        (&["CUTENSOR_MG_DEVICE_HOST"], "The block lies in ordinary pageable host memory."),
        (&["CUTENSOR_MG_DEVICE_HOST_PINNED"], "The block lies in page-locked host memory."),
    ],
    ..Rules::NONE
};

pub const CUTENSOR_MP: Rules = Rules {
    type_files: r"cutensor(Mp)?\.h",
    homes: &[CUDA_TYPES, CUTENSOR_TYPES, COMMUNICATOR],
    ..CUTENSOR_MG
};

const CUTENSOR_TYPES: Home = Home {
    module: "shared::cutensor",
    types: &[
        "cutensorAlgo_t",
        "cutensorAutotuneMode_t",
        "cutensorBlockSparseTensorDescriptor",
        "cutensorBlockSparseTensorDescriptor_t",
        "cutensorCacheMode_t",
        "cutensorComputeDescriptor",
        "cutensorComputeDescriptor_t",
        "cutensorHandle",
        "cutensorHandle_t",
        "cutensorJitMode_t",
        "cutensorLoggerCallback_t",
        "cutensorOperationDescriptor",
        "cutensorOperationDescriptorAttribute_t",
        "cutensorOperationDescriptor_t",
        "cutensorOperator_t",
        "cutensorPlan",
        "cutensorPlanAttribute_t",
        "cutensorPlanPreference",
        "cutensorPlanPreferenceAttribute_t",
        "cutensorPlanPreference_t",
        "cutensorPlan_t",
        "cutensorStatus_t",
        "cutensorTensorDescriptor",
        "cutensorTensorDescriptor_t",
        "cutensorWorksizePreference_t",
    ],
    suppliers: &["CUTENSOR_MG", "CUTENSOR_MP"],
};
