//! The tests for every runtime, written once on `portable`. They take the one that it chooses.

use crate::{BYTES, compile, gpu, launch, times};
use gpu_infer_portable::*;
use std::ffi::{CStr, c_void};

/// What a call writes through a pointer.
#[track_caller]
pub fn written<T: Default>(call: impl FnOnce(*mut T) -> Result<(), Error>) -> T {
    let mut value = T::default();
    call(&mut value).unwrap();
    value
}

pub fn attribute(attribute: cudaDeviceAttr) -> i32 {
    // SAFETY: the pointer is to a live integer.
    written(|out| unsafe { gpu().cudaDeviceGetAttribute(out, attribute.into(), 0) })
}

/// Pinned, device and managed memory, which the end of the process frees.
pub fn allocations() -> [*mut c_void; 3] {
    let gpu = gpu();
    // SAFETY: each pointer is to a live pointer.
    unsafe {
        [
            written(|out| gpu.cudaMallocHost(out, BYTES)),
            written(|out| gpu.cudaMalloc(out, BYTES)),
            written(|out| gpu.cudaMallocManaged(out, BYTES, cudaMemAttachGlobal)),
        ]
    }
}

#[test]
#[ignore = "needs a GPU"]
fn properties_from_both_ends_agree_with_the_attributes_on_a_gpu() {
    use cudaDeviceAttr::*;
    // SAFETY: the pointer is to a live struct.
    let properties = written(|out| unsafe { gpu().cudaGetDeviceProperties(out, 0) });
    let name = properties.name.map(|letter| letter.to_ne_bytes()[0]);
    let name = CStr::from_bytes_until_nul(&name).unwrap().to_str().unwrap();
    println!("{name}, through {} {}", gpu().runtime(), gpu().version());
    assert!(name.len() > 2 && properties.totalGlobalMem > 1 << 28);
    assert!(properties.warpSize == 32 && properties.maxThreadsPerBlock == 1024);
    for (field, same) in [
        (properties.warpSize, cudaDevAttrWarpSize),
        (properties.major, cudaDevAttrComputeCapabilityMajor),
        (properties.multiProcessorCount, cudaDevAttrMultiProcessorCount),
        // These lie in the last tenth of what every runtime fills.
        (properties.sharedMemPerBlockOptin as i32, cudaDevAttrMaxSharedMemoryPerBlockOptin),
        (properties.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported),
    ] {
        assert_eq!(field, attribute(same), "{same}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn pointers_report_the_four_memory_types_on_a_gpu() {
    let ([pinned, device, managed], mut pageable) = (allocations(), [0_u8; 64]);
    let types = [pageable.as_mut_ptr().cast(), pinned, device, managed].map(|pointer| {
        // SAFETY: the query only compares addresses.
        let found = written(|out| unsafe { gpu().cudaPointerGetAttributes(out, pointer) });
        cudaMemoryType::try_from(found.type_).unwrap()
    });
    assert_eq!(types, cudaMemoryType::ALL);
}

#[test]
#[ignore = "needs a GPU"]
fn a_copy_round_trips_between_two_events_on_a_gpu() {
    use cudaMemcpyKind::*;
    let sent: Vec<u8> = (0..BYTES).map(|index| (index % 251) as u8).collect();
    let (gpu, mut received) = (gpu(), vec![0_u8; BYTES]);
    // SAFETY: all three buffers have `BYTES`, and outlive the stream's work.
    unsafe {
        let device = written(|out| gpu.cudaMalloc(out, BYTES));
        let stream = written(|out| gpu.cudaStreamCreate(out));
        let [start, end] = [(); 2].map(|()| written(|out| gpu.cudaEventCreate(out)));
        gpu.cudaEventRecord(start, stream).unwrap();
        gpu.cudaMemcpyAsync(
            device,
            sent.as_ptr().cast(),
            BYTES,
            cudaMemcpyHostToDevice.into(),
            stream,
        )
        .unwrap();
        gpu.cudaMemcpyAsync(
            received.as_mut_ptr().cast(),
            device,
            BYTES,
            cudaMemcpyDeviceToHost.into(),
            stream,
        )
        .unwrap();
        gpu.cudaEventRecord(end, stream).unwrap();
        gpu.cudaEventSynchronize(end).unwrap();
        assert!(written(|out| gpu.cudaEventElapsedTime(out, start, end)) > 0.0 && received == sent);
        gpu.cudaEventDestroy(start).and(gpu.cudaEventDestroy(end)).unwrap();
        // The stream stays: HIP can crash if one is destroyed while another test uses the legacy stream.
        gpu.cudaFree(device).unwrap();
    }
}

#[test]
#[ignore = "needs a GPU"]
fn managed_memory_takes_advice_where_the_host_supports_that_on_a_gpu() {
    let (gpu, [_, _, managed]) = (gpu(), allocations());
    let query = cudaMemRangeAttribute::cudaMemRangeAttributeReadMostly.into();
    let advice = cudaMemoryAdvise::cudaMemAdviseSetReadMostly.into();
    let device = cudaMemLocation {
        type_: cudaMemLocationType::cudaMemLocationTypeDevice.into(),
        ..Default::default()
    };
    // SAFETY: the host may use managed memory, and the query's result is an `i32`.
    unsafe {
        managed.cast::<u8>().write_volatile(7);
        assert_eq!(managed.cast::<u8>().read_volatile(), 7);
        // Without HMM, HIP gives host memory in its place, and has no ranges to ask about.
        if attribute(cudaDeviceAttr::cudaDevAttrManagedMemory) != 0 {
            let read_mostly = || {
                written::<i32>(|out| {
                    gpu.cudaMemRangeGetAttribute(out.cast(), 4, query, managed, BYTES)
                })
            };
            assert_eq!(read_mostly(), 0);
            gpu.cudaMemAdvise(managed, BYTES, advice, device).unwrap();
            assert_eq!(read_mostly(), 1);
        }
    }
}

#[test]
#[ignore = "needs a GPU"]
fn graph_memory_counters_start_at_zero_on_a_gpu() {
    for &counter in cudaGraphMemAttributeType::ALL {
        let mut bytes = u64::MAX;
        // SAFETY: each counter is a `u64`.
        unsafe { gpu().cudaDeviceGetGraphMemAttribute(0, counter.into(), (&raw mut bytes).cast()) }
            .unwrap();
        assert_eq!(bytes, 0, "{counter}");
    }
}

#[test]
#[ignore = "needs a GPU and its vendor's compiler"]
fn a_compiled_kernel_adds_on_a_gpu() {
    let (gpu, architecture) = (gpu(), gpu().architecture(0).unwrap());
    // SAFETY: the compilers are the vendors', and the image is that kernel for device 0.
    unsafe {
        let image = compile::image(gpu.compiler().unwrap(), &architecture);
        assert_eq!(launch::add(gpu, &image.unwrap(), &times(1.0), &times(0.5)), Ok(times(1.5)));
    }
}
