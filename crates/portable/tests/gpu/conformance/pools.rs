//! Memory in the order of a stream.

use super::*;

cases! {
    one_device freeing_null_in_a_stream;
    two_devices pool_access_is_revoked, refused by Hip6 Hip7;
    one_device a_pool_keeps_its_memory_until_it_is_trimmed;
    one_device a_pool_without_a_handle_type_is_not_shared;
}

unsafe fn freeing_null_in_a_stream() -> Outcome {
    gpu().cudaFreeAsync(null_mut(), stream()?)?;
    Ok(())
}

/// cudaMemAccessFlagsProtNone makes a range not accessible.
unsafe fn pool_access_is_revoked() -> Outcome {
    use raw::cudaMemAccessFlags as Access;
    let pool = get!(cudaDeviceGetDefaultMemPool(0))?;
    for flags in [Access::cudaMemAccessFlagsProtReadWrite, Access::cudaMemAccessFlagsProtNone] {
        may(gpu().cudaMemPoolSetAccess(
            pool,
            &cudaMemAccessDesc { location: device(1), flags },
            1,
        ))?;
        assert_eq!(get!(cudaMemPoolGetAccess(pool, &mut device(1)))?, flags, "a peer's access");
    }
    Ok(())
}

fn pool_properties() -> cudaMemPoolProps {
    cudaMemPoolProps {
        allocType: cudaMemAllocationType::cudaMemAllocationTypePinned.into(),
        location: device(0),
        ..Default::default()
    }
}

unsafe fn a_pool_keeps_its_memory_until_it_is_trimmed() -> Outcome {
    use raw::cudaMemPoolAttr as Which;
    let (pool, stream) = (get!(cudaMemPoolCreate(&pool_properties()))?, stream()?);
    let bytes = |which, mut bytes: u64| {
        gpu().cudaMemPoolGetAttribute(pool, which, (&raw mut bytes).cast()).map(|()| bytes)
    };
    gpu().cudaMemPoolSetAttribute(
        pool,
        Which::cudaMemPoolAttrReleaseThreshold,
        [u64::MAX].as_mut_ptr().cast(),
    )?;
    gpu().cudaDeviceSetMemPool(0, pool)?;
    assert_eq!(get!(cudaDeviceGetMemPool(0))?, pool);
    let memory = get!(cudaMallocAsync(BYTES, stream))?;
    assert_eq!(bytes(Which::cudaMemPoolAttrUsedMemCurrent, 9)?, BYTES as u64);
    gpu().cudaFreeAsync(memory, stream)?;
    gpu().cudaStreamSynchronize(stream)?;
    assert!(bytes(Which::cudaMemPoolAttrReservedMemCurrent, 0)? >= BYTES as u64);
    gpu().cudaMemPoolTrimTo(pool, 0)?;
    assert_eq!(bytes(Which::cudaMemPoolAttrReservedMemCurrent, 9)?, 0);
    gpu().cudaMemPoolDestroy(pool)?;
    assert_eq!(get!(cudaDeviceGetMemPool(0))?, get!(cudaDeviceGetDefaultMemPool(0))?);
    Ok(())
}

/// The pretend devices share no memory between processes, so only the refusals are common.
unsafe fn a_pool_without_a_handle_type_is_not_shared() -> Outcome {
    let (pool, mut file) = (get!(cudaMemPoolCreate(&pool_properties()))?, -1);
    let none = raw::cudaMemAllocationHandleType::cudaMemHandleTypeNone;
    assert!(
        gpu().cudaMemPoolExportToShareableHandle((&raw mut file).cast(), pool, none, 0).is_err()
    );
    assert!(get!(cudaMemPoolImportFromShareableHandle(null_mut(), none, 0)).is_err());
    assert!(get!(cudaMemPoolExportPointer(null_mut())).is_err());
    assert!(get!(cudaMemPoolImportPointer(pool, null_mut())).is_err());
    Ok(())
}
