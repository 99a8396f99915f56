//! What a call through a loaded API returns, on mocks of releases that cannot be had here.

#![cfg(all(
    target_os = "linux",
    feature = "cuda-13",
    feature = "cuda-driver",
    feature = "hip-7",
    feature = "load",
    feature = "triton"
))]

use crate::support::*;
use gpu_infer_sys::cuda::driver;
use gpu_infer_sys::hip::v7;
use gpu_infer_sys::{CallError, Version};
use std::ptr::null_mut;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn hip_7(minor: u32) -> v7::Api {
    let flags = [&*format!("-DMINOR={minor}"), "-Wl,-soname,libamdhip64.so.7"];
    // SAFETY: it is a mock.
    unsafe { v7::Api::open(Scratch::new().mock("hip.so", "versions.c", &flags)) }.unwrap()
}

#[test]
fn making_and_printing_an_error_calls_no_library_and_making_it_allocates_nothing() {
    let hip = hip_7(1);
    let before = allocations();
    // SAFETY: the mock lacks both functions.
    let (failed, missing) = unsafe {
        (hip.hipGetDeviceProperties(null_mut(), 0).unwrap_err(), hip.hipApiName(0).unwrap_err())
    };
    assert_eq!(allocations(), before);
    assert_eq!((failed.function(), failed.status()), ("hipGetDeviceProperties", None));
    assert_mentions(failed, &["HIP 7 does not export hipGetDevicePropertiesR0600"]);
    assert_mentions(missing, &["hipApiName"]);
    // SAFETY: the mock lacks it.
    assert_eq!(unsafe { hip.hipApiName(1) }, Err(missing));
    assert_eq!((missing.name(), missing.library()), ("hipApiName", "HIP 7"));
    // `unwrap` and a failing `main` show `Debug`.
    assert_eq!(format!("{failed:?} {missing:?}"), format!("{failed} {missing}"));
    assert_mentions(format!("{hip:?}"), &["hip.so"]);
    assert_eq!(CallError::<v7::raw::hipError_t>::from(missing).function(), "hipApiName");
    // SAFETY: it is the mock's counter.
    assert_eq!(unsafe { hip.symbol(c"calls").unwrap().cast::<i32>().read() }, 0);
    assert_eq!(missing.version(), Version::new(7, 1, 0));
}

#[test]
fn the_chip_id_is_asked_for_by_the_librarys_own_number() {
    use v7::raw::{hipDeviceAttribute_t as Attribute, hipError_t};
    let asked = |hip: &v7::Api, attribute: Attribute| {
        let mut number = 0;
        // SAFETY: the pointer is to a live integer.
        let outcome = unsafe { hip.hipDeviceGetAttribute(&mut number, attribute, 0) };
        outcome.map(|()| number).map_err(|error| error.status())
    };
    let attributes = [
        Attribute::hipDeviceAttributePciChipId,
        Attribute::hipDeviceAttributeMaxAvailableVgprsPerThread,
        Attribute::hipDeviceAttributeWarpSize,
    ];
    let (old, new) = (hip_7(0), hip_7(1));
    let invalid = Err(Some(hipError_t::hipErrorInvalidValue));
    assert_eq!(attributes.map(|which| asked(&old, which)), [Ok(10019), invalid, Ok(87)]);
    assert_eq!(attributes.map(|which| asked(&new, which)), [Ok(10020), Ok(10019), Ok(87)]);
}

#[test]
fn an_old_driver_serves_a_name_of_the_same_signature_and_else_its_first_form() {
    let file = Scratch::new();
    let mut milliseconds = 0.0;
    // SAFETY: it is a mock, and the pointer is to a live value.
    unsafe {
        let old =
            driver::Api::open(file.mock("libcuda.so.1", "versions.c", &["-DMINOR=0"])).unwrap();
        old.cuEventElapsedTime(&mut milliseconds, null_mut(), null_mut()).unwrap();
        let newer = old.cuMemAdvise(0, 0, Default::default(), Default::default()).unwrap_err();
        assert_mentions(newer, &["does not export cuMemAdvise_v2, which cuMemAdvise calls"]);
        let first = old.cuMemAdvise_v1(0, 0, Default::default(), 2).unwrap_err();
        assert_eq!(first.to_string(), "cuMemAdvise_v1 failed: CUDA_ERROR_OUT_OF_MEMORY");
    }
    assert_eq!(milliseconds, 1.5);
}

#[test]
fn code_that_would_check_less_or_leave_bytes_unset_does_not_compile() {
    let main = "use gpu_infer_sys::{cuda::v13::*, triton};
        unsafe fn old(cuda: &Api, triton: &triton::Api) -> Result<(), Box<dyn std::error::Error>> {
            cuda.cudaDeviceReset()?.result()?;
            triton::Error::check(triton, triton.TRITONSERVER_ServerStop(0 as _)?)?;
            Ok(())
        }
        fn main() {}";
    let errors = Consumer::new("cuda-13 triton load", main).cargo("check").failure();
    assert_mentions(errors, &["no method named `result`", "expected `*mut TRITONSERVER_Error`"]);
    let literal = "fn main() { gpu_infer_sys::cuda::v13::cudaMemLocation_anon1 { id: 0 }; }";
    let errors = Consumer::new("cuda-13", literal).cargo("check").failure();
    assert_mentions(errors, &["field `id` of union", "is private"]);
}
