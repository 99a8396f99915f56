//! What a device is, and its settings.

use super::*;

cases! {
    one_device properties_match_attributes;
    one_device every_attribute_answers;
    two_devices peer_access;
    one_device values_that_describe_the_api_are_cudas;
    two_devices a_peers_attributes;
    one_device a_device_is_found_by_each_form_of_its_pci_id;
    one_device settings_are_read_back;
    one_device the_limit_of_printf, refused by Hip6 Hip7;
    two_devices the_first_valid_device_is_taken, refused by Hip6;
    one_device a_library_outlives_a_reset;
}

unsafe fn properties_match_attributes() -> Outcome {
    let properties = get!(cudaGetDeviceProperties(0))?;
    macro_rules! pairs {
            ($($field:ident $attribute:ident)*) => { [$((stringify!($field), properties.$field as i64, $attribute)),*] };
        }
    assert_no_complaint(pairs!(
            unifiedAddressing cudaDevAttrUnifiedAddressing sharedMemPerMultiprocessor cudaDevAttrMaxSharedMemoryPerMultiprocessor
            asyncEngineCount cudaDevAttrAsyncEngineCount memoryPoolsSupported cudaDevAttrMemoryPoolsSupported
            memoryPoolSupportedHandleTypes cudaDevAttrMemoryPoolSupportedHandleTypes managedMemory cudaDevAttrManagedMemory
            concurrentManagedAccess cudaDevAttrConcurrentManagedAccess pageableMemoryAccess cudaDevAttrPageableMemoryAccess
            hostRegisterSupported cudaDevAttrHostRegisterSupported canMapHostMemory cudaDevAttrCanMapHostMemory
            cooperativeLaunch cudaDevAttrCooperativeLaunch streamPrioritiesSupported cudaDevAttrStreamPrioritiesSupported
            sharedMemPerBlock cudaDevAttrMaxSharedMemoryPerBlock sharedMemPerBlockOptin cudaDevAttrMaxSharedMemoryPerBlockOptin
            regsPerMultiprocessor cudaDevAttrMaxRegistersPerMultiprocessor totalConstMem cudaDevAttrTotalConstantMemory
            multiProcessorCount cudaDevAttrMultiProcessorCount warpSize cudaDevAttrWarpSize l2CacheSize cudaDevAttrL2CacheSize
            pciBusID cudaDevAttrPciBusId pciDomainID cudaDevAttrPciDomainId major cudaDevAttrComputeCapabilityMajor
        ).into_iter().filter_map(|(name, field, which)| {
            let value = attribute(which).ok()?;
            (i64::from(value) != field).then(|| format!("{name} is {field}, and its attribute {value}"))
        }));
    assert_eq!(
        attribute(cudaDevAttrComputeMode)?,
        cudaComputeMode::cudaComputeModeDefault as i32,
        "the compute mode"
    );
    Ok(())
}

unsafe fn every_attribute_answers() -> Outcome {
    // A driver rejects the attributes that came after it. These are all of CUDA 12.0's.
    let last = if gpu().runtime().is_hip() { 200 } else { 121 };
    assert_no_complaint(
        (1..=last)
            .filter_map(|number| cudaDeviceAttr::try_from(raw::cudaDeviceAttr(number)).ok())
            .filter_map(|which| match may(attribute(which)) {
                Err(Stop::Wrong(why)) if !format!("{which:?}").contains("Reserved") => {
                    Some(format!("{which:?}: {why}"))
                }
                _ => None,
            }),
    );
    Ok(())
}

unsafe fn peer_access() -> Outcome {
    assert_eq!(
        [get!(cudaDeviceCanAccessPeer(0, 1))?, get!(cudaDeviceCanAccessPeer(0, 0))?],
        [1, 0],
        "access to a peer, and to itself"
    );
    assert_eq!(
        code(gpu().cudaDeviceDisablePeerAccess(1)),
        Code::cudaErrorPeerAccessNotEnabled,
        "disabling first"
    );
    gpu().cudaDeviceEnablePeerAccess(1, 0)?;
    assert_eq!(
        code(gpu().cudaDeviceEnablePeerAccess(1, 0)),
        Code::cudaErrorPeerAccessAlreadyEnabled,
        "enabling again"
    );
    gpu().cudaDeviceDisablePeerAccess(1)?;
    Ok(())
}

unsafe fn values_that_describe_the_api_are_cudas() -> Outcome {
    let properties = get!(cudaGetDeviceProperties(0))?;
    assert_eq!((properties.unifiedAddressing, properties.deviceNumaId), (1, -1));
    assert!(properties.sharedMemPerBlockOptin >= properties.sharedMemPerBlock);
    assert!(attribute(cudaDevAttrMaxBlocksPerMultiprocessor)? >= 16);
    assert!(get!(cudaGetDeviceCount())? >= 1);
    assert_eq!(
        code(gpu().cudaDeviceGetAttribute(&mut 0, cudaDevAttrWarpSize.into(), 99)),
        Code::cudaErrorInvalidDevice
    );
    Ok(())
}

unsafe fn a_peers_attributes() -> Outcome {
    let access = cudaDeviceP2PAttr::cudaDevP2PAttrAccessSupported.into();
    assert_eq!(get!(cudaDeviceGetP2PAttribute(access, 0, 1))?, 1);
    Ok(())
}

unsafe fn a_device_is_found_by_each_form_of_its_pci_id() -> Outcome {
    let mut id = [0; 32];
    gpu().cudaDeviceGetPCIBusId(id.as_mut_ptr(), 32, 0)?;
    let whole = CStr::from_ptr(id.as_ptr()).to_str()?;
    // With no domain, it means domain 0.
    let (domain, rest) = whole.split_once(':').unwrap();
    let short = domain.trim_start_matches('0').is_empty().then_some(rest);
    for form in [whole, whole.split_once('.').unwrap().0].into_iter().chain(short) {
        assert_eq!(get!(cudaDeviceGetByPCIBusId(CString::new(form)?.as_ptr()))?, 0, "{form}");
    }
    Ok(())
}

unsafe fn settings_are_read_back() -> Outcome {
    gpu().cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync)?;
    assert_eq!(get!(cudaGetDeviceFlags())?, cudaDeviceScheduleBlockingSync | cudaDeviceMapHost);
    gpu().cudaDeviceSetLimit(cudaLimit::cudaLimitStackSize.into(), 2048)?;
    assert_eq!(get!(cudaDeviceGetLimit(cudaLimit::cudaLimitStackSize.into()))?, 2048);
    // Both are preferences, which a device without the choice answers with its only setting.
    gpu().cudaDeviceSetCacheConfig(cudaFuncCache::cudaFuncCachePreferNone.into())?;
    assert_eq!(get!(cudaDeviceGetCacheConfig())?, cudaFuncCache::cudaFuncCachePreferNone.into());
    let four_bytes = cudaSharedMemConfig::cudaSharedMemBankSizeFourByte.into();
    gpu().cudaDeviceSetSharedMemConfig(four_bytes)?;
    assert_eq!(get!(cudaDeviceGetSharedMemConfig())?, four_bytes);
    gpu().cudaProfilerStart()?;
    Ok(gpu().cudaProfilerStop()?)
}

unsafe fn the_limit_of_printf() -> Outcome {
    assert!(may(get!(cudaDeviceGetLimit(cudaLimit::cudaLimitPrintfFifoSize.into())))? > 0);
    Ok(())
}

unsafe fn the_first_valid_device_is_taken() -> Outcome {
    may(gpu().cudaSetValidDevices([1, 0].as_mut_ptr(), 2))?;
    assert_eq!(get!(cudaPointerGetAttributes(page()?))?.device, 1);
    Ok(())
}

unsafe fn a_library_outlives_a_reset() -> Outcome {
    alone();
    let library = library_of(&image()?)?;
    let append = Kernel(get!(cudaLibraryGetKernel(library, c"append".as_ptr()))?);
    for _ in 0..2 {
        let counter = get!(cudaLibraryGetGlobal(null_mut(), library, c"counter".as_ptr()))?;
        let stream = stream()?;
        append.append(counter, 2, FAST, stream)?;
        gpu().cudaEventRecord(get!(cudaEventCreate())?, stream)?;
        assert_eq!(number(counter)?, 412);
        // The null stream has the same handle after the reset.
        let page = page()?;
        append.append(page, 3, FAST, NULL)?;
        assert_eq!(number(page)?, 3);
        gpu().cudaDeviceReset()?;
    }
    Ok(gpu().cudaLibraryUnload(library)?)
}
