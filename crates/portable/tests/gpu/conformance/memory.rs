//! Allocating, copying and asking about memory.

use super::*;

cases! {
    two_devices pointer_attributes;
    one_device pointer_has_no_locality_domain;
    one_device host_register;
    one_device rows_and_boxes;
    one_device zero_and_null_arguments;
    two_devices managed_advice;
    one_device null_is_unregistered_memory;
    one_device pinned_memory_keeps_its_flags_until_it_is_freed;
    one_device pitched_memory_holds_its_rows;
    two_devices a_peer_copy_waits_for_the_other_device;
    one_device only_device_memory_of_another_process_is_opened;
}

unsafe fn pointer_attributes() -> Outcome {
    use raw::cudaMemoryType as Type;
    gpu().cudaSetDevice(1)?;
    let plain: Pointer = vec![0_u8; BYTES].leak().as_mut_ptr().cast();
    let kinds = [
        (Type::cudaMemoryTypeDevice, page()?, 1, true, false),
        (Type::cudaMemoryTypeHost, get!(cudaMallocHost(BYTES))?, 1, true, true),
        (
            Type::cudaMemoryTypeManaged,
            get!(cudaMallocManaged(BYTES, cudaMemAttachGlobal))?,
            1,
            true,
            true,
        ),
    ];
    for (kind, start, owner, on_device, on_host) in kinds {
        let (inside, got) =
            (start.byte_add(100), get!(cudaPointerGetAttributes(start.byte_add(100)))?);
        let alias = |has| if has { inside } else { null_mut() };
        assert_eq!(
            (got.type_, got.device, got.devicePointer, got.hostPointer),
            (kind, owner, alias(on_device), alias(on_host)),
            "attributes"
        );
    }
    assert_eq!(
        get!(cudaPointerGetAttributes(plain))?.type_,
        Type::cudaMemoryTypeUnregistered,
        "plain memory"
    );
    Ok(())
}

unsafe fn pointer_has_no_locality_domain() -> Outcome {
    assert_eq!(
        get!(cudaPointerGetAttributes(page()?))?.localityDomainOrdinal(),
        -1,
        "the domain of memory that is in none"
    );
    Ok(())
}

unsafe fn host_register() -> Outcome {
    let memory: Pointer =
        std::alloc::alloc_zeroed(std::alloc::Layout::from_size_align(BYTES, BYTES).unwrap()).cast();
    let (flags, mut seen) = (cudaHostAllocPortable | cudaHostAllocMapped, 0);
    gpu().cudaHostGetFlags(&mut seen, get!(cudaHostAlloc(BYTES, flags))?)?;
    assert_eq!(seen, flags, "an allocation's flags");
    assert_eq!(
        code(gpu().cudaHostUnregister(memory)),
        Code::cudaErrorHostMemoryNotRegistered,
        "unregistering first"
    );
    may(gpu().cudaHostRegister(memory, BYTES, cudaHostRegisterPortable | cudaHostRegisterMapped))?;
    kernel(c"append")?.append(get!(cudaHostGetDevicePointer(memory, 0))?, 7, FAST, NULL)?;
    gpu().cudaDeviceSynchronize()?;
    assert_eq!(*memory.cast::<i32>(), 7, "what a kernel wrote");
    assert_eq!(
        code(gpu().cudaHostRegister(memory, BYTES, 0)),
        Code::cudaErrorHostMemoryAlreadyRegistered,
        "registering again"
    );
    Ok(())
}

unsafe fn rows_and_boxes() -> Outcome {
    let (full, pages) = (
        vec![7_u8; BYTES].leak().as_mut_ptr().cast(),
        [page()?, page()?, page()?, page()?, page()?],
    );
    gpu().cudaMemset2D(pages[0].byte_add(64), 128, 0x107, 16, 2)?;
    gpu().cudaMemcpy2D(
        pages[1].byte_add(64),
        128,
        full,
        64,
        16,
        2,
        cudaMemcpyHostToDevice.into(),
    )?;
    gpu().cudaMemcpy3D(&box_copy(pages[2], full))?;
    gpu().cudaMemcpy3D(&box_copy(pages[3], pages[2]))?;
    gpu().cudaMemset3D(pitched(pages[4]), 7, BOX)?;
    for (index, what) in
        ["2D memset", "2D copy", "3D upload", "3D copy", "3D memset"].iter().enumerate()
    {
        assert_eq!(
            rows_with(7, pages[index])?,
            [&[1, 3][..], &[0, 1, 4, 5]][usize::from(index > 1)],
            "rows of the {what}"
        );
    }
    Ok(())
}

unsafe fn zero_and_null_arguments() -> Outcome {
    let page = page()?;
    gpu().cudaFree(null_mut())?;
    gpu().cudaFree(get!(cudaMalloc(0))?)?;
    gpu().cudaMemcpy(page, page.byte_add(8), 0, ANY_KIND)?;
    gpu().cudaMemset(page, 1, 0)?;
    gpu().cudaDeviceGetStreamPriorityRange(null_mut(), null_mut())?;
    assert_eq!(
        code(gpu().cudaRuntimeGetVersion(null_mut())),
        Code::cudaErrorInvalidValue,
        "a version to null"
    );
    assert_eq!(
        code(get!(cudaMalloc(1 << 50)).map(drop)),
        Code::cudaErrorMemoryAllocation,
        "a petabyte"
    );
    assert_eq!(number(page)?, 0, "the page");
    Ok(())
}

unsafe fn managed_advice() -> Outcome {
    use raw::{cudaMemRangeAttribute as Range, cudaMemoryAdvise as Advice};
    let memory = get!(cudaMallocManaged(BYTES, cudaMemAttachGlobal))?;
    let host = cudaMemLocation {
        type_: raw::cudaMemLocationType::cudaMemLocationTypeHost,
        ..Default::default()
    };
    let range = |which, mut value: i32| {
        may(gpu().cudaMemRangeGetAttribute((&raw mut value).cast(), 4, which, memory, BYTES))
            .map(|()| value)
    };
    may(gpu().cudaMemAdvise(
        memory,
        BYTES,
        Advice::cudaMemAdviseSetReadMostly,
        Default::default(),
    ))?;
    assert_eq!(range(Range::cudaMemRangeAttributeReadMostly, 9)?, 1, "read mostly");
    for (location, id) in [(device(1), 1), (host, cudaCpuDeviceId)] {
        may(gpu().cudaMemAdvise(
            memory,
            BYTES,
            Advice::cudaMemAdviseSetPreferredLocation,
            location,
        ))?;
        may(gpu().cudaMemPrefetchAsync(memory, BYTES, location, 0, NULL))?;
        assert_eq!(
            range(Range::cudaMemRangeAttributePreferredLocation, 9)?,
            id,
            "the preferred place"
        );
        assert_eq!(
            range(Range::cudaMemRangeAttributeLastPrefetchLocation, 9)?,
            id,
            "the last prefetch"
        );
    }
    Ok(())
}

unsafe fn null_is_unregistered_memory() -> Outcome {
    assert_eq!(
        get!(cudaPointerGetAttributes(null()))?.type_,
        cudaMemoryType::cudaMemoryTypeUnregistered.into()
    );
    Ok(())
}

unsafe fn pinned_memory_keeps_its_flags_until_it_is_freed() -> Outcome {
    for flags in [
        cudaHostAllocPortable | cudaHostAllocMapped,
        cudaHostAllocWriteCombined | cudaHostAllocMapped,
    ] {
        let memory = get!(cudaHostAlloc(BYTES, flags))?;
        assert_eq!(get!(cudaHostGetFlags(memory))?, flags);
        gpu().cudaFreeHost(memory)?;
        assert!(get!(cudaHostGetFlags(memory)).is_err());
    }
    Ok(gpu().cudaFreeHost(null_mut())?)
}

unsafe fn pitched_memory_holds_its_rows() -> Outcome {
    let (mut pitch, mut free, mut total) = (0, 0, 0);
    let rows = get!(cudaMallocPitch(&mut pitch, 100, 3))?;
    gpu().cudaMemset2D(rows, pitch, 1, 100, 3)?;
    let boxes = get!(cudaMalloc3D(BOX))?;
    gpu().cudaMemset3D(boxes, 2, BOX)?;
    assert_eq!(
        [
            read::<u8>(rows.byte_add(2 * pitch + 99))?,
            read(boxes.ptr.byte_add(3 * boxes.pitch + 15))?
        ],
        [1, 2]
    );
    gpu().cudaMemGetInfo(&mut free, &mut total)?;
    assert!(pitch >= 100 && 0 < free && free <= total);
    Ok(())
}

/// The manual orders it against all work on both devices.
unsafe fn a_peer_copy_waits_for_the_other_device() -> Outcome {
    let (append, to) = (kernel(c"append")?, page()?);
    gpu().cudaSetDevice(1)?;
    let (from, stream) = (page()?, stream()?);
    let copy = cudaMemcpy3DPeerParms {
        dstPtr: pitched(to),
        srcPtr: pitched(from),
        srcDevice: 1,
        extent: BOX,
        ..Default::default()
    };
    gpu().cudaSetDevice(0)?;
    append.append(from, 1, SLOW, stream)?;
    gpu().cudaMemcpyPeer(to, 0, from, 1, 4)?;
    assert_eq!(number(to)?, 1);
    append.append(from, 2, SLOW, stream)?;
    gpu().cudaMemcpy3DPeer(&copy)?;
    assert_eq!(number(to)?, 12);
    gpu().cudaMemset(to, 0, 4)?;
    is_captured_or_fails(to, 12, |stream| gpu().cudaMemcpy3DPeerAsync(&copy, stream))
}

/// The pretend devices share no memory between processes, so only the refusals are common.
unsafe fn only_device_memory_of_another_process_is_opened() -> Outcome {
    assert!(get!(cudaIpcGetMemHandle([0_u8; 8].as_mut_ptr().cast())).is_err());
    assert!(
        get!(cudaIpcOpenMemHandle(Default::default(), cudaIpcMemLazyEnablePeerAccess)).is_err()
    );
    assert!(gpu().cudaIpcCloseMemHandle(null_mut()).is_err());
    Ok(())
}
