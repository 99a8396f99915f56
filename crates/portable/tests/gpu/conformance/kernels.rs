//! Images and launches.

use super::*;

cases! {
    one_device library_names_and_globals;
    one_device library_global_size_alone;
    two_devices one_kernel_on_two_devices;
    two_devices kernel_named_on_another_device;
    two_devices a_kernel_outlives_another_image;
    one_device kernel_attributes;
    one_device launch_shapes;
    one_device launch_refuses_bad_shapes;
    two_devices a_launch_goes_to_its_streams_device_and_each_has_its_own_globals;
    one_device an_image_comes_from_a_file_and_a_bad_one_is_an_error;
    one_device an_image_takes_options, refused by Hip6 Hip7;
    one_device queued_kernels_outlive_their_unloaded_image;
    one_device a_kernel_asks_for_its_shared_memory;
    one_device occupancy_follows_the_block;
    one_device a_launch_with_a_configuration;
    one_device a_launch_of_2_to_the_32_threads, refused by Hip6 Hip7;
}

unsafe fn library_names_and_globals() -> Outcome {
    let mut image = image()?;
    let (library, mut size) = (library_of(&image)?, 0);
    // The runtime has its own copy, unless an option says that the caller keeps this one.
    image.fill(0);
    let counter = get!(cudaLibraryGetGlobal(&mut size, library, c"counter".as_ptr()))?;
    assert_eq!((number(counter)?, size), (41, 4), "a global and its size");
    let again = get!(cudaLibraryGetGlobal(&mut size, library, c"counter".as_ptr()))?;
    assert_eq!(again, counter, "a global that is asked for twice");
    Kernel(get!(cudaLibraryGetKernel(library, c"append".as_ptr()))?)
        .append(counter, 2, FAST, NULL)?;
    assert_eq!(number(counter)?, 412, "after a kernel");
    assert_eq!(
        code(get!(cudaLibraryGetKernel(library, c"absent".as_ptr())).map(drop)),
        Code::cudaErrorSymbolNotFound,
        "no such kernel"
    );
    gpu().cudaLibraryUnload(library)?;
    Ok(())
}

/// The manual lets the address be null. What `size` holds before the call is of no account.
unsafe fn library_global_size_alone() -> Outcome {
    let (library, mut size) = (library_of(image()?.leak())?, 999);
    may(gpu().cudaLibraryGetGlobal(null_mut(), &mut size, library, c"counter".as_ptr()))?;
    assert_eq!(size, 4, "its size");
    assert_eq!(
        code(gpu().cudaLibraryGetGlobal(null_mut(), &mut size, library, c"absent".as_ptr())),
        Code::cudaErrorSymbolNotFound,
        "no such global"
    );
    Ok(())
}

unsafe fn one_kernel_on_two_devices() -> Outcome {
    let append = kernel(c"append")?;
    for id in [0, 0, 1, 1, 0] {
        gpu().cudaSetDevice(id)?;
        let page = page()?;
        may(append.append(page, 7, FAST, NULL))?;
        assert_eq!(number(page)?, 7, "on device {id}");
    }
    Ok(())
}

unsafe fn kernel_named_on_another_device() -> Outcome {
    let library = library_of(image()?.leak())?;
    gpu().cudaSetDevice(1)?;
    let (append, page) = (may(get!(cudaLibraryGetKernel(library, c"append".as_ptr())))?, page()?);
    may(Kernel(append).append(page, 7, FAST, NULL))?;
    assert_eq!(number(page)?, 7, "on device 1");
    Ok(())
}

unsafe fn a_kernel_outlives_another_image() -> Outcome {
    let append = kernel(c"append")?;
    gpu().cudaLibraryUnload(library_of(&image()?)?)?;
    gpu().cudaSetDevice(1)?;
    let page = page()?;
    append.append(page, 7, FAST, NULL)?;
    assert_eq!(number(page)?, 7);
    Ok(())
}

unsafe fn kernel_attributes() -> Outcome {
    let got = get!(cudaFuncGetAttributes(kernel(c"tiled")?.0))?;
    assert_eq!((got.sharedSizeBytes, got.maxThreadsPerBlock), (1024, 64));
    assert_eq!(got.preferredShmemCarveout, -1, "no preference");
    // An image of HIP 6's does not tell a constant from a global.
    assert_eq!(got.constSizeBytes, if gpu().runtime() == Runtime::Hip6 { 0 } else { 64 });
    Ok(())
}

unsafe fn launch_shapes() -> Outcome {
    let (shape, page) = (kernel(c"shape")?, page()?);
    for dims in [
        [[2, 3, 4], [5, 6, 7]],
        [[1, 65535, 1], [1, 2, 1]],
        [[1 << 17, 1, 1], [1, 1, 1]],
        [[1; 3], [1, 1024, 1]],
    ] {
        shape.on(page, dims[0], dims[1], 1024)?;
        assert_eq!(read::<[[u32; 3]; 2]>(page)?, dims, "the grid and the block");
    }
    Ok(())
}

/// The manual leaves the status open among these, and keeps cudaErrorLaunchFailure for a kernel that ran.
unsafe fn launch_refuses_bad_shapes() -> Outcome {
    let fitting = [
        Code::cudaErrorInvalidConfiguration,
        Code::cudaErrorInvalidValue,
        Code::cudaErrorLaunchOutOfResources,
        Code::cudaErrorNotSupported,
    ];
    let (shape, tiled, page, all) = (
        kernel(c"shape")?,
        kernel(c"tiled")?,
        page()?,
        attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)?,
    );
    assert_no_complaint(
        [
            ("an empty grid", shape, [0, 1, 1], [1, 1, 1], 0),
            ("an empty block", shape, [1, 1, 1], [1, 0, 1], 0),
            ("a block of 1025", shape, [1, 1, 1], [1025, 1, 1], 0),
            ("2^32 + 1024 threads along y", shape, [1, (1 << 22) + 1, 1], [1, 1024, 1], 0),
            ("a block of 2^32", shape, [1, 1, 1], [1 << 16, 1 << 16, 1], 0),
            ("a block past the launch bounds", tiled, [1, 1, 1], [65, 1, 1], 0),
            ("too much shared memory, with the static", tiled, [1, 1, 1], [64, 1, 1], all as usize),
        ]
        .into_iter()
        .filter_map(|(what, kernel, grid, block, shared)| {
            let status = code(kernel.on(page, grid, block, shared));
            (!fitting.contains(&status)).then(|| format!("{what} gave {status}"))
        }),
    );
    assert_eq!(read::<[u32; 6]>(page)?, [0; 6], "what ran");
    Ok(())
}

unsafe fn a_launch_goes_to_its_streams_device_and_each_has_its_own_globals() -> Outcome {
    let library = library_of(&image()?)?;
    let append = Kernel(get!(cudaLibraryGetKernel(library, c"append".as_ptr()))?);
    let counter = || get!(cudaLibraryGetGlobal(null_mut(), library, c"counter".as_ptr()));
    gpu().cudaSetDevice(1)?;
    let (far, far_stream) = (counter()?, stream()?);
    append.append(far, 3, FAST, far_stream)?;
    gpu().cudaSetDevice(0)?;
    append.append(far, 1, FAST, far_stream)?;
    replay(capture(far_stream, || Ok(append.append(far, 2, FAST, far_stream)?))?, 1, far_stream)?;
    assert_eq!([number(counter()?)?, number(far)?], [41, 41312]);
    Ok(())
}

unsafe fn an_image_comes_from_a_file_and_a_bad_one_is_an_error() -> Outcome {
    let (image, folder) = (image()?, crate::support::Scratch::new());
    let load = |file: std::path::PathBuf| {
        let name = CString::new(file.into_os_string().into_encoded_bytes()).unwrap();
        get!(cudaLibraryLoadFromFile(
            name.as_ptr(),
            null_mut(),
            null_mut(),
            0,
            null_mut(),
            null_mut(),
            0
        ))
    };
    let library = load(folder.write("whole", &image))?;
    assert_eq!(number(get!(cudaLibraryGetGlobal(null_mut(), library, c"counter".as_ptr()))?)?, 41);
    assert_eq!(code(load(folder.path("absent")).map(drop)), Code::cudaErrorFileNotFound);
    let has_append = |library| get!(cudaLibraryGetKernel(library, c"append".as_ptr()));
    assert!(library_of(b"no image\0").and_then(has_append).is_err());
    Ok(())
}

unsafe fn an_image_takes_options() -> Outcome {
    let image = image()?.leak().as_ptr().cast();
    let mut kept = cudaLibraryOption::cudaLibraryBinaryIsPreserved.into();
    let mut level = cudaJitOption::cudaJitOptimizationLevel.into();
    let mut one = std::ptr::without_provenance_mut(1);
    let one = &raw mut one;
    get!(cudaLibraryLoadData(image, null_mut(), null_mut(), 0, &mut kept, one, 1))?;
    may(get!(cudaLibraryLoadData(image, &mut level, one, 1, null_mut(), null_mut(), 0)))?;
    Ok(())
}

unsafe fn queued_kernels_outlive_their_unloaded_image() -> Outcome {
    let (library, page, stream) = (library_of(&image()?)?, page()?, stream()?);
    let append = Kernel(get!(cudaLibraryGetKernel(library, c"append".as_ptr()))?);
    append.append(page, 1, SLOW, stream)?;
    append.append(page, 2, FAST, stream)?;
    gpu().cudaLibraryUnload(library)?;
    assert_eq!(number(page)?, 12);
    Ok(())
}

unsafe fn a_kernel_asks_for_its_shared_memory() -> Outcome {
    let (shape, page, all) =
        (kernel(c"shape")?, page()?, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)?);
    let ask = |bytes| {
        gpu().cudaFuncSetAttribute(
            shape.0,
            cudaFuncAttribute::cudaFuncAttributeMaxDynamicSharedMemorySize.into(),
            bytes,
        )
    };
    gpu().cudaFuncSetCacheConfig(shape.0, cudaFuncCache::cudaFuncCachePreferShared.into())?;
    assert_eq!(code(ask(all + 1)), Code::cudaErrorInvalidValue);
    for bytes in [all, 1024] {
        ask(bytes)?;
        assert_eq!(get!(cudaFuncGetAttributes(shape.0))?.maxDynamicSharedSizeBytes, bytes);
        shape.on(page, [1; 3], [1; 3], bytes as usize)?;
    }
    assert!(shape.on(page, [1; 3], [1; 3], all as usize + 1).is_err());
    Ok(())
}

unsafe fn occupancy_follows_the_block() -> Outcome {
    let shape = kernel(c"shape")?.0;
    let small = get!(cudaOccupancyMaxActiveBlocksPerMultiprocessor(shape, 128, 0))?;
    let large = get!(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(shape, 1024, 0, 0))?;
    assert!(small > large && large > 0, "{small} and {large}");
    Ok(())
}

unsafe fn a_launch_with_a_configuration() -> Outcome {
    let (shape, mut page) = (kernel(c"shape")?, page()?);
    let mut attributes = [cudaLaunchAttribute::default(); 2];
    attributes[0].id = cudaLaunchAttributeID::cudaLaunchAttributePriority.into();
    attributes[1].id = cudaLaunchAttributeID::cudaLaunchAttributeCooperative.into();
    attributes[1].val.cooperative = 1;
    for count in 0..=2 {
        let mut config = cudaLaunchConfig_t {
            stream: cudaStreamLegacy,
            attrs: attributes.as_mut_ptr(),
            numAttrs: count,
            ..Default::default()
        };
        (config.gridDim.x, config.blockDim.x) = (count + 1, 64);
        gpu().cudaLaunchKernelExC(&config, shape.0, [(&raw mut page).cast()].as_mut_ptr())?;
        assert_eq!(read::<[u32; 6]>(page)?, [count + 1, 1, 1, 64, 1, 1]);
    }
    Ok(())
}

unsafe fn a_launch_of_2_to_the_32_threads() -> Outcome {
    let page = page()?;
    may(kernel(c"shape")?.on(page, [1 << 22, 1, 1], [1024, 1, 1], 0))?;
    assert_eq!(number(page)?, 1 << 22);
    Ok(())
}
