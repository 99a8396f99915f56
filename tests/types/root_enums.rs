//! The five enums at the crate root, and the special kinds of raw type.

#![cfg(all(feature = "triton", feature = "cuda-13", feature = "cutensor-mg", feature = "hip-7"))]

use gpu_infer_sys::num_enum::{TryFromPrimitive, TryFromPrimitiveError};
use gpu_infer_sys::*;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

fn check<E, Raw, N>(expected: &[(E, N, &str)], all: &[E], unknown: N)
where
    E: Copy + Debug + Display + Ord + Hash + Send + Sync + Into<N> + Into<Raw>,
    E: FromStr<Err = ParseEnumError> + TryFromPrimitive<Primitive = N>,
    E: TryFrom<N, Error = TryFromPrimitiveError<E>>
        + TryFrom<Raw, Error = TryFromPrimitiveError<E>>,
    N: Copy + Debug + Ord,
{
    assert_eq!(all, expected.iter().map(|row| row.0).collect::<Vec<_>>());
    assert_eq!((size_of::<E>(), size_of::<Raw>()), (4, 4));
    for &(variant, number, name) in expected {
        assert_eq!(Into::<N>::into(variant), number);
        assert_eq!(E::try_from(number), Ok(variant));
        assert_eq!(E::try_from(Into::<Raw>::into(variant)), Ok(variant));
        assert_eq!(variant.to_string(), name);
        assert_eq!(name.parse(), Ok(variant));
        assert_eq!(variant.cmp(&expected[0].0), number.cmp(&expected[0].1));
    }
    assert_eq!(E::try_from(unknown).unwrap_err().number, unknown);
}

#[test]
fn triton_memory_type() {
    use MemoryType::*;
    let rows = [(Cpu, 0, "CPU"), (Pinned, 1, "CPU_PINNED"), (Gpu, 2, "GPU")];
    check::<_, triton::raw::TRITONSERVER_MemoryType, u32>(&rows, MemoryType::ALL, 3);
    assert_eq!(format!("{Pinned:?}"), "Pinned");
    const NAME: &str = Gpu.as_str();
    assert_eq!(NAME, "GPU");
}

#[test]
fn cuda_memory_type() {
    use cudaMemoryType::*;
    let rows = [
        (cudaMemoryTypeUnregistered, 0, "cudaMemoryTypeUnregistered"),
        (cudaMemoryTypeHost, 1, "cudaMemoryTypeHost"),
        (cudaMemoryTypeDevice, 2, "cudaMemoryTypeDevice"),
        (cudaMemoryTypeManaged, 3, "cudaMemoryTypeManaged"),
    ];
    check::<_, cuda::raw::cudaMemoryType, u32>(&rows, cudaMemoryType::ALL, 4);
}

#[test]
fn cutensor_host_device() {
    use cutensorMgHostDevice_t::*;
    let rows = [
        (CUTENSOR_MG_DEVICE_HOST, -1, "CUTENSOR_MG_DEVICE_HOST"),
        (CUTENSOR_MG_DEVICE_HOST_PINNED, -2, "CUTENSOR_MG_DEVICE_HOST_PINNED"),
    ];
    check::<_, cutensor_mg::raw::cutensorMgHostDevice_t, i32>(
        &rows,
        cutensorMgHostDevice_t::ALL,
        0,
    );
}

#[test]
fn hip_graph_memory_attribute() {
    use hipGraphMemAttributeType::*;
    let rows = [
        (hipGraphMemAttrUsedMemCurrent, 0, "hipGraphMemAttrUsedMemCurrent"),
        (hipGraphMemAttrUsedMemHigh, 1, "hipGraphMemAttrUsedMemHigh"),
        (hipGraphMemAttrReservedMemCurrent, 2, "hipGraphMemAttrReservedMemCurrent"),
        (hipGraphMemAttrReservedMemHigh, 3, "hipGraphMemAttrReservedMemHigh"),
    ];
    check::<_, hip::raw::hipGraphMemAttributeType, u32>(&rows, hipGraphMemAttributeType::ALL, 4);
}

#[test]
fn hip_range_attribute() {
    use hipMemRangeAttribute::*;
    let rows = [
        (hipMemRangeAttributeReadMostly, 1, "hipMemRangeAttributeReadMostly"),
        (hipMemRangeAttributePreferredLocation, 2, "hipMemRangeAttributePreferredLocation"),
        (hipMemRangeAttributeAccessedBy, 3, "hipMemRangeAttributeAccessedBy"),
        (hipMemRangeAttributeLastPrefetchLocation, 4, "hipMemRangeAttributeLastPrefetchLocation"),
        (hipMemRangeAttributeCoherencyMode, 100, "hipMemRangeAttributeCoherencyMode"),
    ];
    check::<_, hip::raw::hipMemRangeAttribute, u32>(&rows, hipMemRangeAttribute::ALL, 0);
}

#[test]
fn parsing_takes_every_spelling_and_names_what_it_refuses() {
    for text in ["CPU_PINNED", "cpu_pinned", "Pinned", "tritonserver_memory_cpu_pinned"] {
        assert_eq!(text.parse(), Ok(MemoryType::Pinned));
    }
    let error = "TPU".parse::<MemoryType>().unwrap_err();
    assert_eq!((error.enum_name(), error.input()), ("MemoryType", "TPU"));
    assert_eq!(
        error.to_string(),
        "\"TPU\" is not a MemoryType; MemoryType::ALL lists the variants"
    );

    let long = "字".repeat(100);
    let error = long.parse::<MemoryType>().unwrap_err();
    assert!(long.starts_with(error.input()) && error.input().len() > 90);
    assert!(error.to_string().contains("\"... is not"));
}

#[test]
fn a_status_is_an_error() {
    use cuda::raw::cudaError_t;
    assert_eq!(cudaError_t::cudaSuccess.result(), Ok(()));
    assert_eq!(hip::raw::hipError_t(100).result(), Err(hip::raw::hipError_t::hipErrorNoDevice));
    assert!(cutensor_mg::raw::cutensorStatus_t(7).result().is_err());
    let error: Box<dyn std::error::Error> = cudaError_t(2).result().unwrap_err().into();
    assert_eq!(error.to_string(), "cudaErrorMemoryAllocation");
}

#[test]
fn masks_have_bit_operators() {
    use triton::raw::TRITONSERVER_InferenceTraceLevel as Level;
    let (times, tensors) =
        (Level::TRITONSERVER_TRACE_LEVEL_TIMESTAMPS, Level::TRITONSERVER_TRACE_LEVEL_TENSORS);
    let mut both = times | tensors;
    assert_eq!((both, both & !times, both ^ tensors), (Level(12), tensors, times));
    assert!(both.contains(times) && !times.contains(both));
    both &= tensors;
    assert_eq!(both, tensors);
}

#[test]
fn bit_fields_keep_their_neighbours() {
    let mut arch = hip::v7::hipDeviceArch_t::default();
    arch.set_hasDoubles(1);
    arch.set_hasWarpVote(3);
    assert_eq!((arch.hasDoubles(), arch.hasWarpVote(), arch.hasWarpBallot()), (1, 1, 0));
    arch.set_hasDoubles(0);
    assert_eq!((arch.hasDoubles(), arch.hasWarpVote()), (0, 1));
}

#[test]
fn a_sentinel_prints_as_a_number_and_is_no_variant() {
    assert!(hip::hipError_t::try_from(hip::raw::hipError_t::hipErrorTbd).is_err());
    let last = cuda::v13::raw::cudaDeviceAttr::cudaDevAttrMax;
    assert_eq!(last.to_string(), last.0.to_string());
    assert_eq!(hip::raw::hipError_t::hipErrorTbd.to_string(), "1054");
    assert_eq!(format!("{:?}", cuda::raw::cudaError::cudaErrorApiFailureBase), "10000");
    assert_eq!(cutensor_mg::raw::cutensorMgContractionFindAttribute_t(65535).to_string(), "65535");
}

#[test]
fn raw_values_and_masks_can_be_made_in_constants() {
    use cuda::v13::{cudaGraphicsMapFlags as Choice, raw::cudaGraphInstantiateFlags as Mask};
    const GPU: triton::raw::TRITONSERVER_MemoryType = MemoryType::Gpu.to_raw();
    const BOTH: Mask =
        Mask::cudaGraphInstantiateFlagUpload.union(Mask::cudaGraphInstantiateFlagDeviceLaunch);
    assert_eq!((GPU.0, u32::from(BOTH)), (2, 6));

    let read_only = Choice::cudaGraphicsMapFlagsReadOnly;
    assert_eq!(Choice::try_from(read_only.to_raw()), Ok(read_only));
    assert!(Choice::try_from(3).is_err());
    assert_eq!(triton::TRITONSERVER_REQUEST_FLAG_SEQUENCE_END, 2_u32);
}

#[test]
fn every_extent_of_a_dim3_starts_as_one() {
    let extents = |dim: cuda::v13::dim3| [dim.x, dim.y, dim.z];
    assert_eq!(extents(cuda::v13::dim3 { x: 8, ..Default::default() }), [8, 1, 1]);
    let launch = cuda::v13::cudaLaunchConfig_t::default();
    assert_eq!([launch.gridDim, launch.blockDim].map(extents), [[1; 3]; 2]);
    assert_eq!(hip::v7::hipKernelNodeParams::default().gridDim.z, 1);
    assert_eq!(cuda::v13::uint3::default().z, 0);
}
