//! NVIDIA's runtimes. CUDA 13 takes every plain call, and the modules below have CUDA 12's adapters.

// An adapter has the parameters and the safety conditions of the function that it overrides, and does
// nothing else that is unsafe. So that one reason stands here, and not in every body.
#![allow(unsafe_op_in_unsafe_fn)]

mod driver_context;
mod images_in_driver;
mod twelve;

use crate::failure::Outcome;
use crate::generated::twins::Twins;
use crate::generated::{
    Backend, Capture, Contexts, Copies, CopyNodes, Devices, Events, Executables, Graphs,
    KernelNodes, Kernels, LastError, Launches, Libraries, Memory, Memsets, Names, Nodes, Pools,
    Properties, Streams, Updates, VirtualMemory,
};
use crate::last_error::LAST;
use crate::library::Library;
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

pub struct Thirteen;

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
pub unsafe fn backend(library: Library, twins: Twins) -> Box<dyn Backend> {
    let driver = driver::Api::load().ok();
    let Library::Cuda12(binding) = library else {
        return Box::new(Cuda { twins, driver, major: Thirteen });
    };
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

impl<Major: Release> LastError for Cuda<Major> {
    unsafe fn cudaGetLastError(&self) -> Outcome {
        let native = self.twins.cudaGetLastError();
        LAST.take().map_or(native, Err)
    }

    unsafe fn cudaPeekAtLastError(&self) -> Outcome {
        LAST.get().map_or(self.twins.cudaPeekAtLastError(), Err)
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
impl<Major: Release> Streams for Cuda<Major> {}
impl<Major: Release> Updates for Cuda<Major> {}
impl<Major: Release> VirtualMemory for Cuda<Major> {}

// Those that are plain from 12.8.
impl KernelNodes for Cuda<Twelve<InRuntime>> {}
impl Launches for Cuda<Twelve<InRuntime>> {}
impl Libraries for Cuda<Twelve<InRuntime>> {}

// CUDA 13 has the rest plain too.
impl Capture for Cuda<Thirteen> {}
impl KernelNodes for Cuda<Thirteen> {}
impl Kernels for Cuda<Thirteen> {}
impl Launches for Cuda<Thirteen> {}
impl Libraries for Cuda<Thirteen> {}
impl Memory for Cuda<Thirteen> {}
impl Pools for Cuda<Thirteen> {}
impl Properties for Cuda<Thirteen> {}
