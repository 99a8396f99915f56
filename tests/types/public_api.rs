//! The documented items that are not generated, and idioms that rest on inference, which a new
//! trait impl could spoil.

#![cfg(all(
    feature = "triton",
    feature = "cuda-13",
    feature = "cutensor-mg",
    feature = "hip-7",
    feature = "load"
))]
#![allow(clippy::type_complexity)]

use gpu_infer_sys::convert::{Unmapped, from_mg_device, to_mg_device};
use gpu_infer_sys::cuda::{cudaDataType, cudaMemcpyKind, v13};
use gpu_infer_sys::hip::{hipDataType, hipMemcpyKind, hipMemoryType};
use gpu_infer_sys::triton::{self, DataType, Error, ErrorCode, TRITONSERVER_Error};
use gpu_infer_sys::*;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::{Path, PathBuf};

const fn error<T: std::error::Error + Clone + Send + Sync + 'static>() {}
const fn plain<T: Copy + Eq + Debug + Display + Send + Sync>() {}
const fn ordered<T: Ord + Hash>() {}
const fn shared<T: Debug + Send + Sync>() {}
const fn total<A, B: From<A>>() {}
const fn partial<A, B: TryFrom<A, Error = Unmapped>>() {}

const _: () = {
    error::<LoadError>();
    shared::<Finder>();
    error::<MissingSymbol>();
    error::<ParseEnumError>();
    error::<Unmapped>();
    error::<Error>();
    error::<CallError<v13::raw::cudaError>>();
    plain::<CallError<v13::raw::cudaError>>();
    total::<MissingSymbol, CallError<v13::raw::cudaError>>();
    plain::<MissingSymbol>();
    plain::<Unmapped>();
    plain::<Source>();
    plain::<Version>();
    ordered::<Version>();
    shared::<v13::Api>();

    total::<LoadError, Error>();
    total::<MissingSymbol, Error>();
    total::<MemoryType, cudaMemoryType>();
    total::<MemoryType, hipMemoryType>();
    total::<cudaMemoryType, hipMemoryType>();
    total::<cudaMemcpyKind, hipMemcpyKind>();
    total::<cuda::cudaGraphMemAttributeType, hipGraphMemAttributeType>();
    total::<hipGraphMemAttributeType, cuda::cudaGraphMemAttributeType>();
    partial::<cudaMemoryType, MemoryType>();
    partial::<hipMemoryType, MemoryType>();
    partial::<hipMemoryType, cudaMemoryType>();
    partial::<hipMemcpyKind, cudaMemcpyKind>();
    partial::<DataType, cudaDataType>();
    partial::<DataType, hipDataType>();
    partial::<cudaDataType, DataType>();
    partial::<hipDataType, DataType>();
    partial::<cudaDataType, hipDataType>();
    partial::<hipDataType, cudaDataType>();
    partial::<cuda::cudaMemRangeAttribute, hipMemRangeAttribute>();
    partial::<hipMemRangeAttribute, cuda::cudaMemRangeAttribute>();

    let Version { major: _, minor: _, patch: _ } = Version::new(1_u32, 2_u32, 3_u32);
    let (Source::Headers | Source::Bundled) = v13::SOURCE;
    let _: (Version, Option<usize>) = (v13::HEADER_VERSION, DataType::Fp32.byte_size());
    let _ = cutensorMgHostDevice_t::CUTENSOR_MG_DEVICE_HOST;

    let _: unsafe fn() -> Result<&'static v13::Api, LoadError> = v13::Api::load;
    let _: unsafe fn() -> Result<&'static v13::Api, LoadError> = v13::Api::from_process;
    let _: unsafe fn(PathBuf) -> Result<v13::Api, LoadError> = v13::Api::open;
    let _: fn(&v13::Api) -> (Version, &Path, usize) =
        |api| (api.version(), api.path(), api.missing().len());
    let _: fn(&v13::Api) -> Option<&'static str> = |api| api.missing().next();
    let _: fn(&LoadError) -> [&'static str; 2] = |error| [error.library(), error.variable()];
    let _: fn(&LoadError) -> (usize, Option<(&str, &str)>) =
        |error| (error.attempts().len(), error.attempts().next());
    let _: fn(&MissingSymbol) -> (&'static str, &'static str, Version) =
        |error| (error.name(), error.library(), error.version());
    let _: fn(&ParseEnumError) -> (&'static str, &str) = |error| (error.enum_name(), error.input());
    let _: fn(MemoryType, i64) -> Result<i32, Unmapped> = to_mg_device;
    let _: fn(i32) -> Result<(MemoryType, i64), Unmapped> = from_mg_device;

    let _: fn(ErrorCode, String) -> Error = Error::new;
    let _: fn(&Error) -> (triton::raw::TRITONSERVER_Error_Code, &str) =
        |error| (error.code(), error.message());
    let _: unsafe fn(&triton::Api, *mut TRITONSERVER_Error) -> Result<(), Error> = Error::check;
    let _: unsafe fn(&triton::Api, *mut TRITONSERVER_Error) -> Result<(), Error> = Error::peek;
    let _: fn(Error, &triton::Api) -> Result<*mut TRITONSERVER_Error, MissingSymbol> =
        Error::into_raw;
};

#[test]
fn idioms_that_rest_on_inference() {
    let from_c = triton::raw::TRITONSERVER_DataType(12);
    assert!(from_c != DataType::Fp32.into() && from_c != Default::default());
    assert!(DataType::Fp64 == from_c.try_into().unwrap());
    assert!(DataType::Fp64 == "fp64".parse().unwrap());
    assert_eq!(MemoryType::try_from(2), Ok(MemoryType::Gpu));
    assert_eq!(MemoryType::try_from(9).unwrap_err().number, 9);

    let mask = v13::raw::cudaGraphInstantiateFlags::cudaGraphInstantiateFlagUpload;
    assert_eq!((mask | Default::default()) & mask, mask);
    assert!(v13::raw::cudaError_t(0).result().is_ok());
    assert_eq!(Error::new(ErrorCode::Internal, "").code(), ErrorCode::Internal.into());
}

/// Programs that name the raw types through globs, beside the module's own items.
#[test]
fn a_glob_import_of_a_module_leaves_raw_reachable() {
    use gpu_infer_sys::triton::*;
    const FINAL: u32 =
        raw::TRITONSERVER_ResponseCompleteFlag::TRITONSERVER_RESPONSE_COMPLETE_FINAL.0;
    let _: Option<plugin::TRITONBACKEND_Initialize> = None;
    assert_eq!(FINAL, 1);
}

const _: () = {
    use std::ffi::{CStr, c_void};
    use std::ptr::NonNull;

    let _: fn(&v13::Api, &CStr) -> Option<NonNull<c_void>> = v13::Api::symbol;
    let _: unsafe fn(fn(&'static triton::Api) -> Result<(), Error>) -> *mut TRITONSERVER_Error =
        triton::plugin::guard;
    let _: triton::raw::TRITONSERVER_MemoryType = MemoryType::Gpu.to_raw();
    let _: v13::raw::cudaMemcpyFlags =
        v13::raw::cudaMemcpyFlags(1).union(v13::raw::cudaMemcpyFlags(2));
    total::<v13::raw::cudaMemcpyFlags, u32>();
};
