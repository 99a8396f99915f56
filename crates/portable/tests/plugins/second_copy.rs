//! A plugin with its own copy of the crate, as another Triton backend has. Its C functions give a status.

// Each function is one C program, whose arguments are as the manual asks.
#![allow(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

use gpu_infer_portable::raw::{cudaError_t, cudaMemcpyKind, cudaStreamCaptureMode as Mode};
use gpu_infer_portable::{Api, Error, cudaStream_t, cudaStreamNonBlocking};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;

unsafe fn status(work: impl FnOnce(&Api) -> Result<(), Error>) -> cudaError_t {
    work(Api::load().unwrap()).map_or_else(|error| error.code(), |()| cudaError_t::cudaSuccess)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn copy() -> cudaError_t {
    status(|gpu| {
        let mut memory = null_mut();
        gpu.cudaMalloc(&mut memory, 4)?;
        gpu.cudaMemcpy(memory, [7].as_ptr().cast(), 4, cudaMemcpyKind::cudaMemcpyHostToDevice)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn wait_for_device_1() -> cudaError_t {
    status(|gpu| gpu.cudaSetDevice(1).and_then(|()| gpu.cudaDeviceSynchronize()))
}

/// Captures, replays, records and copies, on handles of its own.
#[unsafe(no_mangle)]
unsafe extern "C" fn one_round() -> cudaError_t {
    // The stream stays: HIP can crash if one is destroyed while another thread uses the legacy stream.
    thread_local!(static OWN: Cell<(*mut c_void, cudaStream_t)> = const { Cell::new((null_mut(), null_mut())) });
    status(|gpu| {
        let (mut event, mut graph, mut executable) = (null_mut(), null_mut(), null_mut());
        let ((mut memory, mut stream), mut seen) = (OWN.get(), 0_u8);
        gpu.cudaThreadExchangeStreamCaptureMode(&mut { Mode::cudaStreamCaptureModeRelaxed })?;
        if memory.is_null() {
            gpu.cudaMalloc(&mut memory, 1)?;
            gpu.cudaStreamCreateWithFlags(&mut stream, cudaStreamNonBlocking)?;
            OWN.set((memory, stream));
        }
        gpu.cudaEventCreate(&mut event)?;
        gpu.cudaMemsetAsync(memory, 0, 1, stream)?;
        gpu.cudaStreamBeginCapture(stream, Mode::cudaStreamCaptureModeThreadLocal)?;
        gpu.cudaMemsetAsync(memory, 7, 1, stream)?;
        std::thread::sleep(std::time::Duration::from_millis(20));
        gpu.cudaStreamEndCapture(stream, &mut graph)?;
        gpu.cudaGraphInstantiate(&mut executable, graph, 0)?;
        gpu.cudaGraphLaunch(executable, stream)?;
        gpu.cudaMemcpyAsync(
            (&raw mut seen).cast(),
            memory,
            1,
            cudaMemcpyKind::cudaMemcpyDeviceToHost,
            stream,
        )?;
        gpu.cudaEventRecord(event, stream)?;
        gpu.cudaEventSynchronize(event)?;
        assert_eq!(seen, 7);
        gpu.cudaGraphExecDestroy(executable)?;
        gpu.cudaGraphDestroy(graph)?;
        gpu.cudaEventDestroy(event)
    })
}
