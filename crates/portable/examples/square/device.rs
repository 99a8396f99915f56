//! What one instance has on its GPU.

use crate::kernel::{self, Images};
use crate::owned::Owned;
use gpu_infer_portable::*;
use gpu_infer_sys::triton;
use std::ffi::c_void;
use std::ptr::null_mut;

const BLOCK: usize = 256;

pub struct Device {
    gpu: &'static Api,
    pub ordinal: i32,
    stream: Owned<CUstream_st>,
    kernel: cudaKernel_t,
    _library: Owned<CUlib_st>,
    /// It grows to the largest batch so far.
    memory: Option<(Owned<c_void>, usize)>,
}

/// The stream with a batch's memory. Dropping it waits, so that no copy outlives Triton's buffers.
pub struct Work<'a> {
    device: &'a Device,
    values: *mut c_void,
}

impl Device {
    pub fn new(images: &Images, ordinal: i32) -> Result<Self, triton::Error> {
        let gpu = images.gpu;
        let image = images.of(ordinal)?.as_ptr().cast();
        let mut kernel = null_mut();
        // SAFETY: each handle is made by the function that goes with its release, and the image is whole.
        unsafe {
            gpu.cudaSetDevice(ordinal)?;
            let stream = Owned::new(gpu, Api::cudaStreamDestroy, |out| {
                gpu.cudaStreamCreateWithFlags(out, cudaStreamNonBlocking)
            })?;
            let library = Owned::new(gpu, Api::cudaLibraryUnload, |out| {
                gpu.cudaLibraryLoadData(
                    out,
                    image,
                    null_mut(),
                    null_mut(),
                    0,
                    null_mut(),
                    null_mut(),
                    0,
                )
            })?;
            gpu.cudaLibraryGetKernel(&mut kernel, library.raw(), kernel::NAME.as_ptr())?;
            Ok(Self { gpu, ordinal, stream, kernel, _library: library, memory: None })
        }
    }

    pub fn start(&mut self, bytes: usize) -> Result<Work<'_>, Error> {
        let gpu = self.gpu;
        // SAFETY: the runtime checks the ordinal, and `cudaFree` goes with `cudaMalloc`.
        unsafe {
            gpu.cudaSetDevice(self.ordinal)?;
            if self.memory.as_ref().is_none_or(|(_, size)| *size < bytes) {
                self.memory = None;
                self.memory = Some((
                    Owned::new(gpu, Api::cudaFree, |out| gpu.cudaMalloc(out, bytes))?,
                    bytes,
                ));
            }
        }
        let values = self.memory.as_ref().map_or(null_mut(), |(memory, _)| memory.raw());
        Ok(Work { device: self, values })
    }
}

impl Work<'_> {
    /// The address of a byte of the batch.
    pub fn at(&self, offset: usize) -> *mut c_void {
        self.values.wrapping_byte_add(offset)
    }

    /// Either side may be in any memory.
    ///
    /// # Safety
    /// Both must have `size` bytes until this has been waited for.
    pub unsafe fn copy(
        &self,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
    ) -> Result<(), Error> {
        let gpu = self.device.gpu;
        let stream = self.device.stream.raw();
        // SAFETY: passed on to the caller.
        unsafe {
            gpu.cudaMemcpyAsync(to, from, size, cudaMemcpyKind::cudaMemcpyDefault.into(), stream)
        }
    }

    /// # Safety
    /// The batch must have that many numbers.
    pub unsafe fn square(&self, count: usize) -> Result<(), Error> {
        let Device { gpu, kernel, stream, .. } = self.device;
        let grid = dim3 { x: count.div_ceil(BLOCK).max(1) as u32, ..Default::default() };
        let block = dim3 { x: BLOCK as u32, ..Default::default() };
        let mut values = self.values;
        let mut count = count as u64;
        let mut arguments = [(&raw mut values).cast(), (&raw mut count).cast()];
        // SAFETY: those are the kernel's arguments.
        unsafe {
            gpu.cudaLaunchKernel(*kernel, grid, block, arguments.as_mut_ptr(), 0, stream.raw())
        }
    }

    pub fn wait(&self) -> Result<(), Error> {
        // SAFETY: the stream is live.
        unsafe { self.device.gpu.cudaStreamSynchronize(self.device.stream.raw()) }
    }
}

impl Drop for Work<'_> {
    fn drop(&mut self) {
        // It has been waited for already, unless the batch has failed with an error of its own.
        self.wait().ok();
    }
}
