//! A safe buffer, stream and event, written once for CUDA 12, CUDA 13, HIP 6 and HIP 7.

use gpu_infer_portable::{Api, Error, cudaEvent_t, cudaMemcpyKind::*, cudaStream_t};
use std::{ffi::c_void, ptr::null_mut};

struct Stream(&'static Api, cudaStream_t);
struct Event(&'static Api, cudaEvent_t);
struct Buffer(&'static Api, *mut c_void, usize);

impl Stream {
    fn new(gpu: &'static Api) -> Result<Self, Error> {
        let mut raw = null_mut();
        // SAFETY: the pointer is to a live handle.
        unsafe { gpu.cudaStreamCreate(&mut raw) }.map(|()| Self(gpu, raw))
    }

    fn record(&self) -> Result<Event, Error> {
        let mut raw = null_mut();
        // SAFETY: the pointer is to a live handle.
        let event = unsafe { self.0.cudaEventCreate(&mut raw) }.map(|()| Event(self.0, raw))?;
        // SAFETY: the event and the stream are live, and of one runtime.
        unsafe { self.0.cudaEventRecord(raw, self.1) }.map(|()| event)
    }
}

impl Event {
    fn wait(&self) -> Result<(), Error> {
        // SAFETY: the event is live.
        unsafe { self.0.cudaEventSynchronize(self.1) }
    }
}

/// The copies are synchronous, so that no host memory is borrowed beyond the call.
impl Buffer {
    fn new(gpu: &'static Api, bytes: &[u8]) -> Result<Self, Error> {
        let mut raw = null_mut();
        let size = bytes.len();
        let up = cudaMemcpyHostToDevice.into();
        // SAFETY: the pointer is to a live pointer.
        let buffer = unsafe { gpu.cudaMalloc(&mut raw, size) }.map(|()| Self(gpu, raw, size))?;
        // SAFETY: both sides have `size` bytes.
        unsafe { gpu.cudaMemcpy(raw, bytes.as_ptr().cast(), size, up) }.map(|()| buffer)
    }

    fn read(&self) -> Result<Vec<u8>, Error> {
        let mut host = vec![0; self.2];
        let down = cudaMemcpyDeviceToHost.into();
        // SAFETY: both sides have that many bytes.
        unsafe { self.0.cudaMemcpy(host.as_mut_ptr().cast(), self.1, self.2, down) }.map(|()| host)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the stream is ours.
        unsafe { self.0.cudaStreamDestroy(self.1) }.ok();
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event is ours.
        unsafe { self.0.cudaEventDestroy(self.1) }.ok();
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the memory is ours.
        unsafe { self.0.cudaFree(self.1) }.ok();
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // SAFETY: what the search finds under a vendor's name is that vendor's library.
    let gpu = unsafe { Api::load() }?;
    let buffer = Buffer::new(gpu, &[7; 4096])?;
    Stream::new(gpu)?.record()?.wait()?;
    println!("{}: {} bytes came back", gpu.runtime(), buffer.read()?.len());
    Ok(())
}
