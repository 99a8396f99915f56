//! The driver's virtual memory.

use super::*;

cases! {
    one_device memory_grows_in_place_and_one_call_takes_several_mappings;
    one_device a_fill_spans_four_mappings_and_nothing_beyond_them;
    one_device rows_and_boxes_span_two_mappings;
    one_device a_copy_node_spans_two_mappings, refused by Hip6;
    one_device a_memset_node_spans_two_mappings, refused by Hip6;
    one_device a_reservation_has_its_alignment;
    one_device memory_is_freed_with_its_last_reference;
    one_device a_wrong_range_or_too_much_is_an_error_that_harms_nothing;
}

pub fn on_device_0() -> CUmemAllocationProp {
    let mut properties = CUmemAllocationProp {
        type_: CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED.into(),
        ..Default::default()
    };
    properties.location.type_ = CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE.into();
    properties
}

pub unsafe fn granularity() -> Result<usize, Error> {
    get!(cuMemGetAllocationGranularity(
        &on_device_0(),
        CUmemAllocationGranularity_flags::CU_MEM_ALLOC_GRANULARITY_MINIMUM.into()
    ))
}

/// Maps new memory, which only the mapping then holds.
unsafe fn map(start: CUdeviceptr, size: usize) -> Outcome<CUmemGenericAllocationHandle> {
    let handle = get!(cuMemCreate(size, &on_device_0(), 0))?;
    gpu().cuMemMap(start, size, 0, handle, 0)?;
    gpu().cuMemRelease(handle)?;
    Ok(handle)
}

pub fn read_and_write() -> CUmemAccessDesc {
    CUmemAccessDesc {
        location: on_device_0().location,
        flags: raw::CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
    }
}

unsafe fn memory_grows_in_place_and_one_call_takes_several_mappings() -> Outcome {
    let unit = granularity()?;
    let start = get!(cuMemAddressReserve(4 * unit, 0, 0, 0))?;
    let (second, seam) = (start + unit as u64, (start as usize + unit - 2) as Pointer);
    for _ in 0..2 {
        map(start, unit)?;
        let handle = map(second, unit)?;
        gpu().cuMemSetAccess(start, 2 * unit, &read_and_write(), 1)?;
        assert_eq!(
            get!(cuMemGetAccess(&on_device_0().location, second))?,
            u64::from(read_and_write().flags.0)
        );
        gpu().cudaMemset(start as Pointer, 0, 2 * unit)?;
        gpu().cudaMemcpy(seam, [0x01020304].as_ptr().cast(), 4, cudaMemcpyHostToDevice.into())?;
        gpu().cudaMemcpyAsync(seam.byte_add(8), seam, 4, cudaMemcpyDeviceToDevice.into(), NULL)?;
        assert_eq!(number(seam.byte_add(8))?, 0x01020304);
        assert_eq!([number(seam)?, number(second as Pointer)?], [0x01020304, 0x0102]);

        assert_eq!(get!(cuMemRetainAllocationHandle(seam.byte_add(8)))?, handle);
        gpu().cuMemUnmap(start, 2 * unit)?;
        assert_eq!(
            get!(cuMemGetAllocationPropertiesFromHandle(handle))?.location.type_,
            on_device_0().location.type_
        );
        gpu().cuMemRelease(handle)?;
    }
    Ok(gpu().cuMemAddressFree(start, 4 * unit)?)
}

unsafe fn a_fill_spans_four_mappings_and_nothing_beyond_them() -> Outcome {
    let unit = granularity()?;
    let start = get!(cuMemAddressReserve(5 * unit, 0, 0, 0))?;
    let at = |offset: usize| start + offset as u64;
    (0..4).try_for_each(|index| map(at(index * unit), unit).map(drop))?;
    gpu().cuMemSetAccess(start, 4 * unit, &read_and_write(), 1)?;
    gpu().cudaMemset(start as Pointer, 3, 4 * unit)?;
    for index in 1..=4 {
        assert_eq!(number(at(index * unit - 4) as Pointer)?, 0x03030303, "in mapping {index}");
    }
    assert!(get!(cuMemRetainAllocationHandle(at(4 * unit) as Pointer)).is_err());
    Ok(())
}

unsafe fn a_reservation_has_its_alignment() -> Outcome {
    let unit = granularity()?;
    for alignment in [unit, 1 << 24, 1 << 30] {
        let start = get!(cuMemAddressReserve(3 * unit, alignment, 0, 0))?;
        assert_eq!(start % alignment as u64, 0);
        gpu().cuMemAddressFree(start, 3 * unit)?;
    }
    Ok(())
}

/// Together the allocations are twice as large as the device.
unsafe fn memory_is_freed_with_its_last_reference() -> Outcome {
    let unit = granularity()?;
    let size = get!(cuDeviceTotalMem(0))? / 8 / unit * unit;
    let start = get!(cuMemAddressReserve(size, 0, 0, 0))?;
    for _ in 0..16 {
        map(start, size)?;
        gpu().cuMemUnmap(start, size)?;
    }
    Ok(())
}

unsafe fn a_wrong_range_or_too_much_is_an_error_that_harms_nothing() -> Outcome {
    let unit = granularity()?;
    let start = get!(cuMemAddressReserve(2 * unit, 0, 0, 0))?;
    let (handle, beyond) =
        (get!(cuMemCreate(2 * unit, &on_device_0(), 0))?, start + 2 * unit as u64);
    gpu().cuMemMap(start, 2 * unit, 0, handle, 0)?;
    assert!(gpu().cuMemUnmap(start, unit).is_err() && gpu().cuMemUnmap(beyond, unit).is_err());
    assert_eq!(
        code(get!(cuMemCreate(unit + 1, &on_device_0(), 0)).map(drop)),
        Code::cudaErrorInvalidValue
    );
    assert_eq!(
        code(get!(cuMemCreate(1 << 50, &on_device_0(), 0)).map(drop)),
        Code::cudaErrorMemoryAllocation
    );
    assert_eq!(
        code(get!(cuMemAddressReserve(1 << 60, 0, 0, 0)).map(drop)),
        Code::cudaErrorMemoryAllocation
    );
    gpu().cuMemSetAccess(start, 2 * unit, &read_and_write(), 1)?;
    gpu().cudaMemset(start as Pointer, 1, 4)?;
    assert_eq!(number(start as Pointer)?, 0x01010101);
    Ok(())
}

/// A page of zeros whose second row of 64 bytes has 8 bytes in one mapping, and the rest in the next.
unsafe fn page_on_a_seam() -> Outcome<Pointer> {
    let unit = granularity()?;
    let start = get!(cuMemAddressReserve(2 * unit, 0, 0, 0))?;
    map(start, unit)?;
    map(start + unit as u64, unit)?;
    gpu().cuMemSetAccess(start, 2 * unit, &read_and_write(), 1)?;
    let page = (start as usize + unit - 72) as Pointer;
    gpu().cudaMemset(page, 0, BYTES)?;
    Ok(page)
}

unsafe fn page_of_sevens() -> Outcome<Pointer> {
    let page = page()?;
    gpu().cudaMemset(page, 7, BYTES)?;
    gpu().cudaDeviceSynchronize()?;
    Ok(page)
}

unsafe fn rows_and_boxes_span_two_mappings() -> Outcome {
    let [page, sevens] = [page_on_a_seam()?, page_of_sevens()?];
    let stream = get!(cudaStreamCreate())?;
    let check = |what: &str, rows: &[usize]| -> Outcome {
        assert_eq!(rows_with(7, page)?, rows, "{what}");
        Ok(gpu().cudaMemset(page, 0, BYTES)?)
    };
    gpu().cudaMemcpy2D(page, 64, sevens, 64, 16, 2, ANY_KIND)?;
    check("a synchronous 2D copy", &[0, 1])?;
    let shifted = cudaPos { x: 0, y: 1, z: 0 };
    gpu().cudaMemcpy3D(&cudaMemcpy3DParms { dstPos: shifted, ..box_copy(page, sevens) })?;
    let copy = self::page()?;
    gpu().cudaMemcpy2D(copy, 64, page, 64, 16, 3, ANY_KIND)?;
    assert_eq!(rows_with(7, copy)?, [1, 2], "a copy out of it");
    check("a synchronous 3D copy", &[1, 2, 5, 6])?;

    let queued: [(&str, &[usize], Work); 4] = [
        ("a 2D copy", &[0, 1], &|stream| {
            gpu().cudaMemcpy2DAsync(page, 64, sevens, 64, 16, 2, ANY_KIND, stream)
        }),
        ("a 3D copy", &[0, 1, 4, 5], &|stream| {
            gpu().cudaMemcpy3DAsync(&box_copy(page, sevens), stream)
        }),
        ("a 2D memset", &[0, 1], &|stream| gpu().cudaMemset2DAsync(page, 64, 7, 16, 2, stream)),
        ("a 3D memset", &[0, 1, 4, 5], &|stream| {
            gpu().cudaMemset3DAsync(pitched(page), 7, BOX, stream)
        }),
    ];
    for (what, rows, work) in queued {
        work(stream)?;
        check(what, rows)?;
        replay(capture(stream, || Ok(work(stream)?))?, 1, stream)?;
        check(&format!("{what}, captured"), rows)?;
    }
    Ok(())
}

unsafe fn a_copy_node_spans_two_mappings() -> Outcome {
    let [page, sevens] = [page_on_a_seam()?, page_of_sevens()?];
    let graph = get!(cudaGraphCreate(0))?;
    may(get!(cudaGraphAddMemcpyNode1D(graph, null(), 0, page.byte_add(64), sevens, 16, ANY_KIND)))?;
    replay(graph, 1, NULL)?;
    assert_eq!(rows_with(7, page)?, [1]);
    Ok(())
}

unsafe fn a_memset_node_spans_two_mappings() -> Outcome {
    let page = page_on_a_seam()?;
    let graph = get!(cudaGraphCreate(0))?;
    let dst = page.byte_add(64);
    let set =
        cudaMemsetParams { dst, pitch: 0, value: 0x0707, elementSize: 2, width: 8, height: 1 };
    may(get!(cudaGraphAddMemsetNode(graph, null(), 0, &set)))?;
    replay(graph, 1, NULL)?;
    assert_eq!(rows_with(7, page)?, [1]);
    Ok(())
}
