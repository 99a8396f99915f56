//! The last error, the names of statuses, and versions.

use super::*;

cases! {
    one_device last_error_resets;
    one_device last_error_outlives_a_success;
    one_device last_error_has_every_failure;
    one_device error_names;
    one_device version_format;
    one_device the_last_error_is_each_threads_own_and_not_ready_is_none;
}

unsafe fn last_error_resets() -> Outcome {
    assert_eq!(
        code(gpu().cudaSetDevice(99)),
        Code::cudaErrorInvalidDevice,
        "a device that is not there"
    );
    let seen = [
        code(gpu().cudaPeekAtLastError()),
        code(gpu().cudaGetLastError()),
        code(gpu().cudaGetLastError()),
    ];
    assert_eq!(
        seen,
        [Code::cudaErrorInvalidDevice, Code::cudaErrorInvalidDevice, Code::cudaSuccess],
        "peek, get, get"
    );
    Ok(())
}

unsafe fn last_error_outlives_a_success() -> Outcome {
    assert_eq!(
        code(gpu().cudaSetDevice(99)),
        Code::cudaErrorInvalidDevice,
        "a device that is not there"
    );
    get!(cudaGetDevice())?;
    assert_eq!(code(gpu().cudaGetLastError()), Code::cudaErrorInvalidDevice, "the last error");
    Ok(())
}

unsafe fn last_error_has_every_failure() -> Outcome {
    type Failure<'a> = &'a dyn Fn() -> Result<(), Error>;
    let failures: [(&str, Failure); 3] = [
        ("an attribute that does not exist", &|| {
            gpu().cudaDeviceGetAttribute(&mut 0, raw::cudaDeviceAttr(9999), 0)
        }),
        ("a flag that does not exist", &|| get!(cudaStreamCreateWithFlags(1 << 20)).map(drop)),
        ("cudaEventCreate(null)", &|| gpu().cudaEventCreate(null_mut())),
    ];
    assert_no_complaint(failures.iter().filter_map(|(what, fail)| {
        let (returned, last) = (code(fail()), code(gpu().cudaGetLastError()));
        (returned == Code::cudaSuccess || returned != last)
            .then(|| format!("{what} gave {returned}, and left {last}"))
    }));
    Ok(())
}

unsafe fn error_names() -> Outcome {
    let name = CStr::from_ptr(may(gpu().cudaGetErrorName(Code::cudaErrorMemoryAllocation))?);
    assert_eq!(name, c"cudaErrorMemoryAllocation", "the name");
    assert_eq!(
        CStr::from_ptr(may(gpu().cudaGetErrorString(raw::cudaError(123456)))?),
        c"unrecognized error code",
        "the text of no error"
    );
    Ok(())
}

unsafe fn version_format() -> Outcome {
    for (what, version) in [
        ("runtime", may(get!(cudaRuntimeGetVersion()))?),
        ("driver", may(get!(cudaDriverGetVersion()))?),
    ] {
        assert!(
            (1..100).contains(&(version / 1000)) && version % 10 == 0,
            "{what} {version} is 1000 major + 10 minor"
        );
    }
    Ok(())
}

unsafe fn the_last_error_is_each_threads_own_and_not_ready_is_none() -> Outcome {
    let (append, page, stream) = (kernel(c"append")?, page()?, stream()?);
    append.append(page, 1, SLOW, stream)?;
    assert_eq!(code(gpu().cudaStreamQuery(stream)), Code::cudaErrorNotReady);
    thread::spawn(|| gpu().cudaSetDevice(99)).join().unwrap().unwrap_err();
    Ok(gpu().cudaGetLastError()?)
}

#[cfg(all(feature = "blas", feature = "collectives"))]
#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn an_absent_library_says_what_to_install_and_harms_nothing_on_the_hip_library() {
    isolated_with(on_hip_6, SECONDS, || unsafe {
        assert_mentions(
            crate::gpu().blas().unwrap_err(),
            &["Install ROCm 7", "GPU_INFER_SYS_HIPBLAS_LIB"],
        );
        assert_mentions(
            crate::gpu().collectives().unwrap_err(),
            &["rccl of ROCm 6", "GPU_INFER_SYS_RCCL_LIB"],
        );
        assert_eq!(number(page_with(7).unwrap()).unwrap(), 7);
    });
}
