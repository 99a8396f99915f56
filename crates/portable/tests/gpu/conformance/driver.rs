//! The driver's basics: devices, contexts and errors' names.

use super::*;

cases! {
    one_device the_drivers_devices_are_the_runtimes;
    one_device the_drivers_names_of_statuses;
    one_device a_thread_that_touches_no_context_has_the_current_devices;
    two_devices contexts_are_set_pushed_and_popped;
}

unsafe fn the_drivers_devices_are_the_runtimes() -> Outcome {
    gpu().cuInit(0)?;
    let (device, properties, mut name) =
        (get!(cuDeviceGet(0))?, get!(cudaGetDeviceProperties(0))?, [1; 4]);
    gpu().cuDeviceGetName(name.as_mut_ptr(), 4, device)?;
    assert_eq!(name[..3], properties.name[..3]);
    assert_eq!(get!(cuDeviceGetCount())?, get!(cudaGetDeviceCount())?);
    assert_eq!(get!(cuDriverGetVersion())?, get!(cudaDriverGetVersion())?);
    assert_eq!(get!(cuDeviceTotalMem(device))?, properties.totalGlobalMem);
    assert_eq!(get!(cuDeviceGetUuid(device))?.bytes, properties.uuid.bytes);
    let attribute = |which: CUdevice_attribute| get!(cuDeviceGetAttribute(which.into(), device));
    assert_eq!(attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_WARP_SIZE)?, properties.warpSize);
    assert_eq!(
        attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)?,
        1
    );
    assert_eq!(code(get!(cuDeviceGet(99)).map(drop)), Code::cudaErrorInvalidDevice);
    Ok(())
}

unsafe fn the_drivers_names_of_statuses() -> Outcome {
    let mut text = null();
    gpu().cuGetErrorName(raw::CUresult::CUDA_ERROR_OUT_OF_MEMORY, &mut text)?;
    assert_eq!(CStr::from_ptr(text), c"CUDA_ERROR_OUT_OF_MEMORY");
    gpu().cuGetErrorString(raw::CUresult::CUDA_ERROR_OUT_OF_MEMORY, &mut text)?;
    assert_eq!(CStr::from_ptr(text), c"out of memory");
    assert_eq!(
        (code(gpu().cuGetErrorName(raw::CUresult(123456), &mut text)), text),
        (Code::cudaErrorInvalidValue, null())
    );
    Ok(())
}

unsafe fn a_thread_that_touches_no_context_has_the_current_devices() -> Outcome {
    let ask = || {
        let mut total = 0;
        gpu().cuCtxSynchronize()?;
        Ok::<_, Error>((get!(cuCtxGetDevice())?, get!(cuMemGetInfo(&mut total))? <= total))
    };
    assert_eq!(thread::spawn(ask).join().unwrap()?, (0, true));
    Ok(())
}

unsafe fn contexts_are_set_pushed_and_popped() -> Outcome {
    let [first, second] = [get!(cuDevicePrimaryCtxRetain(0))?, get!(cuDevicePrimaryCtxRetain(1))?];
    let current = || Ok::<_, Error>((get!(cuCtxGetCurrent())?, get!(cudaGetDevice())?));
    gpu().cuCtxSetCurrent(second)?;
    assert_eq!(current()?, (second, 1));
    gpu().cuCtxPushCurrent(first)?;
    assert_eq!(current()?, (first, 0));
    assert_eq!((get!(cuCtxPopCurrent())?, current()?), (first, (second, 1)));
    gpu().cuCtxSetCurrent(null_mut())?;
    assert_eq!(get!(cuCtxGetCurrent())?, null_mut());
    gpu().cudaSetDevice(1)?;
    assert_eq!(current()?, (second, 1));
    let mut is_active = 0;
    gpu().cuDevicePrimaryCtxGetState(1, &mut 0, &mut is_active)?;
    assert_eq!(is_active, 1);
    Ok(gpu().cuDevicePrimaryCtxRelease(1)?)
}
