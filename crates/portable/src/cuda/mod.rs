//! NVIDIA's runtimes. Most calls are plain, and the modules below have the adapters.

// An adapter has the parameters and the safety conditions of the function that it overrides, and does
// nothing else that is unsafe. So that one reason stands here, and not in every body.
#![allow(unsafe_op_in_unsafe_fn)]

mod driver_context;
mod edges;
mod images_in_driver;
mod thirteen;
mod twelve;

use crate::arguments::written;
use crate::failure::Outcome;
use crate::generated::twins::Twins;
use crate::generated::{
    Backend, Capture, Contexts, Copies, CopyNodes, Devices, Edges, Events, Executables, Graphs,
    KernelNodes, Launches, Libraries, Memsets, Names, Nodes, Pools, Properties, Streams, Updates,
    VirtualMemory,
};
use crate::library::Library;
use crate::plain::{Needs, Plain};
use crate::{cudaKernel_t, raw};
use gpu_infer_sys::cuda::{driver, v12};
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};

pub struct Cuda<Major> {
    twins: Twins,
    driver: Option<&'static driver::Api>,
    major: Major,
}

pub trait Release: Send + Sync + RefUnwindSafe + UnwindSafe {}
impl Release for Thirteen {}
impl<Images> Release for Twelve<Images> {}

pub struct Thirteen {
    library: Library,
}

/// `Images` says who loads images and launches their kernels.
pub struct Twelve<Images> {
    binding: &'static v12::Api,
    images: PhantomData<fn() -> Images>,
}

/// From CUDA 12.8.
pub enum InRuntime {}
/// Before CUDA 12.8.
pub enum InDriver {}

/// # Safety
/// As for `Api::load`, for the driver's name.
pub unsafe fn backend(library: Library, mut twins: Twins) -> Box<dyn Backend> {
    let driver = driver::Api::load().ok();
    let Library::Cuda12(binding) = library else {
        return Box::new(Cuda { twins, driver, major: Thirteen { library } });
    };
    // A runtime works on any driver of its major, but for the functions that the driver lacks.
    if driver.is_some_and(|driver| driver.symbol(c"cuStreamGetCaptureInfo_v3").is_none()) {
        twins.cudaGraphAddDependencies = None;
        twins.cudaGraphRemoveDependencies = None;
        twins.cudaGraphGetEdges = None;
        twins.cudaGraphNodeGetDependencies = None;
        twins.cudaGraphNodeGetDependentNodes = None;
        twins.cudaStreamGetCaptureInfo = None;
        twins.cudaStreamUpdateCaptureDependencies = None;
    }
    if twins.cudaLibraryLoadData.is_some() {
        Box::new(Cuda {
            twins,
            driver,
            major: Twelve::<InRuntime> { binding, images: PhantomData },
        })
    } else {
        Box::new(Cuda { twins, driver, major: Twelve::<InDriver> { binding, images: PhantomData } })
    }
}

// The topics that are plain in every release.
impl<Major: Release> Contexts for Cuda<Major> {}
impl<Major: Release> Copies for Cuda<Major> {}
impl<Major: Release> CopyNodes for Cuda<Major> {}
impl<Major: Release> Devices for Cuda<Major> {}
impl<Major: Release> Events for Cuda<Major> {}
impl<Major: Release> Executables for Cuda<Major> {}
impl<Major: Release> Graphs for Cuda<Major> {}
impl<Major: Release> Memsets for Cuda<Major> {}
impl<Major: Release> Names for Cuda<Major> {}
impl<Major: Release> Nodes for Cuda<Major> {}
impl<Major: Release> Updates for Cuda<Major> {}
impl<Major: Release> VirtualMemory for Cuda<Major> {}

// Those that are plain from 12.8.
impl KernelNodes for Cuda<Twelve<InRuntime>> {}
impl Launches for Cuda<Twelve<InRuntime>> {}
impl Libraries for Cuda<Twelve<InRuntime>> {}

// Those that are plain in CUDA 13.
impl Capture for Cuda<Thirteen> {}
impl Edges for Cuda<Thirteen> {}
impl KernelNodes for Cuda<Thirteen> {}
impl Launches for Cuda<Thirteen> {}
impl Libraries for Cuda<Thirteen> {}
impl Pools for Cuda<Thirteen> {}
impl Properties for Cuda<Thirteen> {}
impl Streams for Cuda<Thirteen> {}

/// The runtime's own function takes only what nvcc registered.
unsafe fn set_cache_config(
    cuda: &impl Plain,
    kernel: cudaKernel_t,
    config: raw::cudaFuncCache,
) -> Outcome {
    let device = written(|out| cuda.twins().cudaGetDevice(out))?;
    let config = driver::raw::CUfunc_cache(config.0);
    Ok(cuda.driver(Needs::Context)?.cuKernelSetCacheConfig(kernel.cast(), config, device)?)
}
