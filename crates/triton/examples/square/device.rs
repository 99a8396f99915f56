//! What one instance has on its GPU.

use gpu_infer_portable::*;
use gpu_infer_triton::{self as triton, Instance, LogLevel};
use std::ffi::c_void;
use std::ptr::null_mut;

const BLOCK: usize = 256;
const SOURCE: &str = r#"
extern "C" __global__ void square(float *values, unsigned long long count) {
    unsigned long long index = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) values[index] *= values[index];
}"#;

/// A handle is null until it has been made.
pub struct Device {
    gpu: &'static Api,
    ordinal: i32,
    stream: cudaStream_t,
    library: cudaLibrary_t,
    kernel: cudaKernel_t,
    /// It grows to the largest batch so far.
    memory: *mut c_void,
    capacity: usize,
}

// SAFETY: the runtime ties no handle to a thread.
unsafe impl Send for Device {}

/// The stream with a batch's memory. Dropping it waits, so that no copy outlives Triton's buffers.
pub struct Work<'a> {
    device: &'a Device,
    size: usize,
}

impl Device {
    /// # Safety
    /// What the search finds under a vendor's name must be that vendor's library.
    pub unsafe fn new(instance: &Instance) -> Result<Self, triton::Error> {
        // SAFETY: passed on to the caller. The pointers are to live values, and the image is whole.
        unsafe {
            let (gpu, mut count) = (Api::load()?, 0);
            gpu.cudaGetDeviceCount(&mut count)?;
            let ordinal = instance.device().unwrap_or(instance.index() as i32 % count);
            let image = gpu.compiler()?.compile(SOURCE, &gpu.architecture(ordinal)?, &[])?;
            let mut own = Self {
                gpu,
                ordinal,
                stream: null_mut(),
                library: null_mut(),
                kernel: null_mut(),
                memory: null_mut(),
                capacity: 0,
            };
            gpu.cudaSetDevice(ordinal)?;
            gpu.cudaStreamCreateWithFlags(&mut own.stream, cudaStreamNonBlocking)?;
            gpu.cudaLibraryLoadData(
                &mut own.library,
                image.as_ptr().cast(),
                null_mut(),
                null_mut(),
                0,
                null_mut(),
                null_mut(),
                0,
            )?;
            gpu.cudaLibraryGetKernel(&mut own.kernel, own.library, c"square".as_ptr())?;
            Ok(own)
        }
    }

    pub fn start(&mut self, size: usize) -> Result<Work<'_>, Error> {
        // SAFETY: the memory is ours, and no work uses it.
        unsafe {
            self.gpu.cudaSetDevice(self.ordinal)?;
            if self.capacity < size {
                self.capacity = 0;
                self.gpu.cudaFree(std::mem::replace(&mut self.memory, null_mut()))?;
                self.gpu.cudaMalloc(&mut self.memory, size)?;
                self.capacity = size;
            }
        }
        Ok(Work { device: self, size })
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the handles are ours, and no work uses them.
        let released = unsafe {
            [
                self.gpu.cudaFree(self.memory),
                if self.library.is_null() {
                    Ok(())
                } else {
                    self.gpu.cudaLibraryUnload(self.library)
                },
                if self.stream.is_null() {
                    Ok(())
                } else {
                    self.gpu.cudaStreamDestroy(self.stream)
                },
            ]
        };
        released
            .into_iter()
            .filter_map(Result::err)
            .for_each(|error| triton::log(LogLevel::Error, error));
    }
}

impl Work<'_> {
    pub fn ordinal(&self) -> i32 {
        self.device.ordinal
    }

    /// The address of a byte of the batch.
    pub fn at(&self, offset: usize) -> *mut c_void {
        self.device.memory.wrapping_byte_add(offset)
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
        let Device { gpu, stream, .. } = *self.device;
        // SAFETY: passed on to the caller.
        unsafe {
            gpu.cudaMemcpyAsync(to, from, size, cudaMemcpyKind::cudaMemcpyDefault.into(), stream)
        }
    }

    /// Squares all of the batch, and waits.
    pub fn square(&self) -> Result<(), Error> {
        let Device { gpu, kernel, stream, mut memory, .. } = *self.device;
        let mut count = self.size / size_of::<f32>();
        let grid = dim3 { x: count.div_ceil(BLOCK).max(1) as u32, ..Default::default() };
        let block = dim3 { x: BLOCK as u32, ..Default::default() };
        let mut arguments = [(&raw mut memory).cast(), (&raw mut count).cast()];
        // SAFETY: those are the kernel's arguments, and the memory has that many numbers.
        unsafe { gpu.cudaLaunchKernel(kernel, grid, block, arguments.as_mut_ptr(), 0, stream) }?;
        self.wait()
    }

    pub fn wait(&self) -> Result<(), Error> {
        // SAFETY: the stream is live.
        unsafe { self.device.gpu.cudaStreamSynchronize(self.device.stream) }
    }
}

impl Drop for Work<'_> {
    fn drop(&mut self) {
        // It has been waited for already, unless the batch has failed with an error of its own.
        self.wait().ok();
    }
}
