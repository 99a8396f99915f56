//! NCCL and RCCL.

use super::cuda::CUDA_TYPES;
use super::hip::HIP_TYPES;
use super::{Home, Manual, Rules};

pub const NCCL: Rules = Rules {
    manual: Manual::Lookup(
        "https://docs.nvidia.com/deeplearning/nccl/user-guide/docs/search.html?q=",
    ),
    prefixes: &["nccl", "NCCL", "pnccl"],
    type_files: r"nccl\.h",
    homes: &[CUDA_TYPES, COMMUNICATOR],
    status: Some("ncclResult_t"),
    sentinels: &["ncclMaxRedOp", "ncclNumOps", "ncclNumResults", "ncclNumTypes"],
    ..Rules::NONE
};

pub const RCCL: Rules = Rules {
    manual: Manual::Lookup("https://rocm.docs.amd.com/projects/rccl/en/latest/search.html?q="),
    // Its header declares the `pnccl` copies too, which the library lacks.
    prefixes: &["nccl", "NCCL", "rccl", "RCCL", "msccl"],
    type_files: r"rccl\.h",
    homes: &[HIP_TYPES],
    ..NCCL
};

pub const COMMUNICATOR: Home = Home {
    module: "shared::communicator",
    types: &["ncclComm", "ncclComm_t"],
    suppliers: &["NCCL", "CUTENSOR_MP"],
};
