//! Every adapter and each kind of translated argument, on the fakes of both CUDA majors. NVIDIA's own runtime
//! answers none of these without a GPU.

use crate::harness::{assert_refused, guarded, last_call, on_each_fake, written};
use crate::support::{assert_mentions, isolated};
use gpu_infer_portable::raw::{cudaError_t as Status, cudaMemLocationType as Where};
use gpu_infer_portable::*;
use std::ffi::c_void;
use std::ptr::{self, null, null_mut};

/// The body runs on each fake, in a process of its own.
macro_rules! on_fakes {
    ($(fn $name:ident($gpu:ident) $body:block)*) => {$(
        #[test]
        #[ignore = "needs the pinned SDKs"]
        fn $name() {
            // SAFETY: the fakes follow no handle that the tests make up, and all else is live.
            isolated(60, || on_each_fake(|$gpu| unsafe { $body }));
        }
    )*};
}

fn handle<T>(address: usize) -> *mut T {
    ptr::without_provenance_mut(address)
}

fn location(type_: Where, id: i32) -> cudaMemLocation {
    let mut location = cudaMemLocation { type_, ..Default::default() };
    location.set_id(id);
    location
}

fn device(id: i32) -> cudaMemLocation {
    location(Where::cudaMemLocationTypeDevice, id)
}

/// An ELF header for NVIDIA's machine, with the name `add` after it.
pub fn image() -> [u8; 128] {
    let mut image = [0; 128];
    image[..4].copy_from_slice(b"\x7fELF");
    (image[18], image[40]) = (190, 128);
    image[64..67].copy_from_slice(b"add");
    image
}

on_fakes! {
    fn device_and_peer_attributes_go_by_meaning(gpu) {
        use cudaDeviceAttr::*;
        let get = |attribute: cudaDeviceAttr| written(|out| gpu.cudaDeviceGetAttribute(out, attribute.into(), 0));
        let attributes = [cudaDevAttrWarpSize, cudaDevAttrMultiProcessorCount, cudaDevAttrMaxSharedMemoryPerBlockOptin];
        assert_eq!(attributes.map(get), [32, 7, 65536]);
        assert_eq!(gpu.architecture(0).unwrap(), "sm_90");

        let rank = cudaDeviceP2PAttr::cudaDevP2PAttrPerformanceRank.into();
        written(|out| gpu.cudaDeviceGetP2PAttribute(out, rank, 0, 1));
        assert_eq!(last_call(gpu), "P2P rank 0 1");
        if gpu.runtime() != Runtime::Cuda13 {
            assert_refused(gpu, || gpu.cudaDeviceGetAttribute(&mut 0, raw::cudaDeviceAttr(9999), 0));
        }
    }

    fn a_status_goes_by_meaning_and_keeps_its_own_number_and_name(gpu) {
        let runtime = gpu.runtime();
        let error = gpu.cudaMalloc(&mut null_mut(), usize::MAX).unwrap_err();
        let name = "cudaErrorMemoryAllocation";
        assert_eq!((error.code(), error.native()), (Status::cudaErrorMemoryAllocation, Some(2)));
        assert_eq!(error.to_string(), format!("cudaMalloc failed on {runtime}: {name}"));

        let foreign = gpu.cudaDeviceDisablePeerAccess(0).unwrap_err();
        assert_eq!(foreign.code(), raw::cudaError(123_456));
        assert_mentions(foreign, &["123456"]);
        let null_result = gpu.cudaGetDeviceProperties(null_mut(), 0).unwrap_err();
        assert_eq!(null_result.code(), Status::cudaErrorInvalidValue);
        assert!(gpu.missing().all(|name| name != "cudaGetDeviceProperties" && name != "cudaMallocHost"));
    }

    fn a_flag_that_the_runtime_lacks_is_refused(gpu) {
        written(|out| gpu.cudaHostAlloc(out, 8, cudaHostAllocMapped));
        assert_eq!(last_call(gpu), "HostAlloc mapped");
        let wait = |flags| gpu.cudaStreamWaitEvent(null_mut(), null_mut(), flags);
        assert_eq!((wait(cudaEventWaitExternal), &*last_call(gpu)), (Ok(()), "WaitEvent 1"));
        if gpu.runtime() != Runtime::Cuda13 {
            assert_refused(gpu, || gpu.cudaHostAlloc(&mut null_mut(), 8, 0x4000_0000));
        }
    }

    fn pointers_report_their_type_and_nothing_else(gpu) {
        let pinned = written(|out| gpu.cudaMallocHost(out, 64));
        assert_eq!(last_call(gpu), "HostAlloc plain");
        let on_device = written(|out| gpu.cudaMalloc(out, 64));
        let managed = written(|out| gpu.cudaMallocManaged(out, 64, cudaMemAttachGlobal));
        let ask = |pointer: *mut c_void| written(|out| gpu.cudaPointerGetAttributes(out, pointer));
        let found = [handle(8), pinned, on_device, managed.byte_add(1)].map(ask);
        assert_eq!(found.map(|found| cudaMemoryType::try_from(found.type_).unwrap()), cudaMemoryType::ALL);
        assert_eq!((found[0].device, found[2].devicePointer, found[2].hostPointer), (cudaInvalidDeviceId, on_device, null_mut()));
        assert!(found.iter().all(|found| found.reserved.iter().all(|&word| word == 0)));
        gpu.cudaFreeHost(pinned).unwrap();
    }

    fn advice_and_prefetches_reach_the_same_place(gpu) {
        use cudaMemoryAdvise::*;
        let managed = written(|out| gpu.cudaMallocManaged(out, 64, cudaMemAttachGlobal));
        let advise = |advice: cudaMemoryAdvise, location| gpu.cudaMemAdvise(managed, 64, advice.into(), location);
        let prefetch = |location| gpu.cudaMemPrefetchAsync(managed, 32, location, 0, handle(0x10));
        let (host, numa) = (location(Where::cudaMemLocationTypeHost, 5), location(Where::cudaMemLocationTypeHostNuma, 3));
        for (place, name) in [(device(1), "device 1"), (host, "host"), (numa, "numa 3")] {
            advise(cudaMemAdviseSetPreferredLocation, place).unwrap();
            assert_eq!(last_call(gpu), format!("Advise 64 prefer {name}"));
            prefetch(place).unwrap();
            assert_eq!(last_call(gpu), format!("Prefetch 32 {name} 0x10"));
        }
        advise(cudaMemAdviseSetReadMostly, Default::default()).unwrap();
        assert_eq!(last_call(gpu), "Advise 64 read-mostly");
    }

    fn a_pool_is_made_and_shared(gpu) {
        use raw::cudaMemAccessFlags as Access;
        let properties = cudaMemPoolProps {
            allocType: cudaMemAllocationType::cudaMemAllocationTypePinned.into(),
            handleTypes: raw::cudaMemAllocationHandleType::cudaMemHandleTypePosixFileDescriptor,
            location: device(1),
            win32SecurityAttributes: handle(0x70),
            maxSize: 4096,
            ..Default::default()
        };
        let pool = written(|out| gpu.cudaMemPoolCreate(out, &properties));
        assert_eq!(last_call(gpu), "PoolCreate pinned descriptor device 1 0x70 4096");

        let list = [(0, Access::cudaMemAccessFlagsProtRead), (2, Access::cudaMemAccessFlagsProtReadWrite)];
        let list = list.map(|(id, flags)| cudaMemAccessDesc { location: device(id), flags });
        gpu.cudaMemPoolSetAccess(pool, list.as_ptr(), 2).unwrap();
        assert_eq!(last_call(gpu), "PoolSetAccess 2 device 2 read-write");
        assert_eq!(written(|out| gpu.cudaMemPoolGetAccess(out, pool, &mut device(2))), list[1].flags);
        assert_eq!(last_call(gpu), "PoolGetAccess device 2");

        let create = |properties| gpu.cudaMemPoolCreate(&mut null_mut(), &properties);
        if gpu.runtime() != Runtime::Cuda13 {
            let location = location(Where::cudaMemLocationTypeDeviceLocalityDomain, 0);
            assert_refused(gpu, || create(cudaMemPoolProps { location, ..properties }));
        }
    }

    fn a_capture_is_read_and_changed(gpu) {
        let (stream, mut id, mut graph, mut nodes, mut count) = (handle(0x10), 0, null_mut(), null(), 0);
        let status = written(|out| gpu.cudaStreamGetCaptureInfo(stream, out, &mut id, &mut graph, &mut nodes, null_mut(), &mut count));
        assert_eq!(status, cudaStreamCaptureStatus::cudaStreamCaptureStatusActive.into());
        assert_eq!((id, graph, count, *nodes.add(1)), (77, handle(0x20), 2, handle(0x32)));

        let set = cudaStreamUpdateCaptureDependenciesFlags::cudaStreamSetCaptureDependencies.into();
        let update = |edges| gpu.cudaStreamUpdateCaptureDependencies(stream, nodes.cast_mut(), edges, 1, set);
        for plain in [null(), &cudaGraphEdgeData::default()] {
            update(plain).unwrap();
            assert_eq!(last_call(gpu), "UpdateCapture 0x10 0x31 1 set");
        }
        if gpu.runtime() != Runtime::Cuda13 {
            assert_refused(gpu, || update(&cudaGraphEdgeData { to_port: 1, ..Default::default() }));
        }
    }

    fn a_graph_is_instantiated_and_a_failed_update_says_why(gpu) {
        let flags = u32::from(raw::cudaGraphInstantiateFlags::cudaGraphInstantiateFlagAutoFreeOnLaunch);
        let executable = written(|out| gpu.cudaGraphInstantiate(out, handle(0x20), flags.into()));
        assert_eq!(last_call(gpu), "Instantiate 0x20 auto-free");
        let (info, outcome) = guarded(|out| gpu.cudaGraphExecUpdate(executable, handle(0x21), out));
        assert_eq!(last_call(gpu), "ExecUpdate 0x40 0x21");
        assert_eq!(outcome.unwrap_err().code(), Status::cudaErrorGraphExecUpdateFailure);
        assert_eq!(info.result, cudaGraphExecUpdateResult::cudaGraphExecUpdateErrorTopologyChanged.into());
        assert_eq!((info.errorNode, info.errorFromNode), (handle(0x32), null_mut()));
    }

    fn an_image_is_loaded_and_its_kernel_asked_and_launched(gpu) {
        let (image, none) = (image(), null_mut::<*mut c_void>());
        let load = |out, options| gpu.cudaLibraryLoadData(out, image.as_ptr().cast(), none.cast(), none, options, none.cast(), none, 0);
        let library = written(|out| load(out, 0));
        let absent = gpu.cudaLibraryGetKernel(&mut null_mut(), library, c"sub".as_ptr());
        assert_eq!(absent.unwrap_err().code(), Status::cudaErrorSymbolNotFound);
        let kernel = written(|out| gpu.cudaLibraryGetKernel(out, library, c"add".as_ptr()));

        let a = written(|out| gpu.cudaFuncGetAttributes(out, kernel));
        assert_eq!([a.sharedSizeBytes, a.constSizeBytes, a.localSizeBytes], [1, 2, 3]);
        let rest = [a.maxThreadsPerBlock, a.numRegs, a.ptxVersion, a.binaryVersion, a.cacheModeCA, a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout];
        assert_eq!(rest, [4, 5, 6, 7, 8, 9, 10]);
        assert_eq!(a.nonPortableClusterSizeAllowed, 11);
        assert_eq!((a.deviceNodeUpdateStatus, a.sharedMemoryMode.0), (0, 0));
        assert!(a.reserved.iter().all(|&word| word == 0));
        assert_eq!(written(|out| gpu.cudaOccupancyMaxActiveBlocksPerMultiprocessor(out, kernel, 256, 0)), 8);

        let (mut nothing, mut count) = (null::<f32>(), 0_u32);
        let (nothing, count) = ((&raw mut nothing).cast(), (&raw mut count).cast());
        let mut arguments: [*mut c_void; 4] = [nothing, nothing, nothing, count];
        let arguments = arguments.as_mut_ptr();
        let (grid, block) = (dim3 { x: 1, y: 2, z: 3 }, dim3 { x: 4, y: 5, z: 6 });
        gpu.cudaLaunchKernel(kernel, grid, block, arguments, 7, handle(0x10)).unwrap();
        assert_eq!(last_call(gpu), "Launch 1 2 3 by 4 5 6, 7, 0x10");
        gpu.cudaLaunchCooperativeKernel(kernel, grid, block, arguments, 7, handle(0x10)).unwrap();
        assert_eq!(last_call(gpu), "Cooperate 1 2 3 by 4 5 6, 7, 0x10");
        written(|out| gpu.cudaLibraryLoadFromFile(out, c"k.bin".as_ptr(), none.cast(), none, 0, none.cast(), none, 0));
        assert_eq!(last_call(gpu), "LoadFromFile k.bin");
    }
}
