//! The documented items that are not generated, and that the types are the bindings' own.

#![allow(clippy::type_complexity)]

use gpu_infer_portable::{self as portable, Api, Error, ParseRuntimeError, Runtime};
use gpu_infer_sys::cuda::{driver, v13};
use gpu_infer_sys::{LoadError, Version, nvrtc};
use std::fmt::{Debug, Display};
use std::path::Path;

const fn error<T: std::error::Error + Clone + Send + Sync + 'static>() {}
const fn plain<T: Copy + Eq + Debug + Display + Send + Sync>() {}
const fn shared<T: Debug + Send + Sync + std::panic::RefUnwindSafe>() {}

const _: () = {
    shared::<portable::Compiler>();
    let _: fn(portable::cudaDeviceProp) -> v13::cudaDeviceProp = |same| same;
    let _: fn(portable::raw::cudaDeviceAttr) -> v13::raw::cudaDeviceAttr = |same| same;
    let _: fn(portable::CUmemAllocationProp) -> driver::CUmemAllocationProp = |same| same;
    let _: fn(portable::nvrtcResult) -> nvrtc::nvrtcResult = |same| same;
    let _: fn(portable::cudaKernelNodeParams) -> v13::cudaKernelNodeParams = Into::into;

    error::<Error>();
    error::<ParseRuntimeError>();
    plain::<Error>();
    plain::<Runtime>();
    shared::<Api>();
    let _: (&[Runtime], bool) = (Runtime::ALL, Runtime::Hip6.is_hip());
    let _ = [Runtime::Cuda12, Runtime::Cuda13, Runtime::Hip6, Runtime::Hip7];
    let _: fn(&str) -> Result<Runtime, ParseRuntimeError> = str::parse;
    let _: unsafe fn() -> Result<&'static Api, LoadError> = Api::load;
    let _: unsafe fn(Runtime) -> Result<&'static Api, LoadError> = Api::load_runtime;
    let _: fn(&Api) -> (Runtime, Version, &Path, usize, bool) = |gpu| {
        (gpu.runtime(), gpu.version(), gpu.path(), gpu.missing().len(), gpu.symbol(c"").is_some())
    };
    let _: fn(&Api, i32) -> Result<String, Error> = Api::architecture;
    let _: fn(&Error) -> (portable::raw::cudaError_t, Option<u32>, &'static str) =
        |error| (error.code(), error.native(), error.function());
};
