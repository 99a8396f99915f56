//! The decode step: a graph that is captured once, and given its position before each launch.

use super::cache::Cache;
use super::compile;
use super::owned::Owned;
use gpu_infer_portable::{cudaMemcpyKind::*, *};
use std::error::Error as AnyError;
use std::ffi::c_void;
use std::ptr::null_mut;

const WIDTH: usize = 4096;
const BLOCK: u32 = 256;
/// Of a row in the cache, whose numbers have two bytes each.
pub const ROW_BYTES: usize = 2 * WIDTH;

pub type Row = [f32; WIDTH];

/// Fields are dropped in this order, so each goes before what it uses.
pub struct Decoder {
    gpu: &'static Api,
    executable: Owned<CUgraphExec_st>,
    /// The graph's kernel nodes, which mean something only while it lives.
    nodes: Vec<(cudaGraphNode_t, cudaKernel_t)>,
    _graph: Owned<CUgraph_st>,
    buffers: Buffers,
    _library: Owned<CUlib_st>,
    position: u32,
}

struct Buffers {
    stream: Owned<CUstream_st>,
    cache: Cache,
    on_host: Owned<c_void>,
    on_device: Owned<c_void>,
}

impl Decoder {
    /// On device 0, for at least that many steps.
    pub fn new(
        gpu: &'static Api,
        compiler: &Compiler,
        steps: usize,
    ) -> Result<Self, Box<dyn AnyError>> {
        let built = compile::build(compiler, compile::SOURCE, &gpu.architecture(0)?)?;
        // SAFETY: each handle is made by the function that goes with its release, and the image is whole.
        unsafe {
            gpu.cudaSetDevice(0)?;
            let library = Owned::new(gpu, Api::cudaLibraryUnload, |out| {
                gpu.cudaLibraryLoadData(
                    out,
                    built.image.as_ptr().cast(),
                    null_mut(),
                    null_mut(),
                    0,
                    null_mut(),
                    null_mut(),
                    0,
                )
            })?;
            let mut kernels = [null_mut(); 2];
            for (kernel, name) in kernels.iter_mut().zip(&built.names) {
                gpu.cudaLibraryGetKernel(kernel, library.raw(), name.as_ptr())?;
            }
            let buffers = Buffers {
                stream: Owned::new(gpu, finish, |out| {
                    gpu.cudaStreamCreateWithFlags(out, cudaStreamNonBlocking)
                })?,
                cache: Cache::new(gpu, steps.saturating_mul(ROW_BYTES))?,
                on_host: Owned::new(gpu, Api::cudaFreeHost, |out| {
                    gpu.cudaMallocHost(out, size_of::<Row>())
                })?,
                on_device: Owned::new(gpu, Api::cudaFree, |out| {
                    gpu.cudaMalloc(out, size_of::<Row>())
                })?,
            };

            let stream = buffers.stream.raw();
            gpu.cudaStreamBeginCapture(
                stream,
                cudaStreamCaptureMode::cudaStreamCaptureModeThreadLocal.into(),
            )?;
            let nodes = buffers.queue_step(gpu, kernels);
            // The capture ends also after a failure.
            let graph =
                Owned::new(gpu, Api::cudaGraphDestroy, |out| gpu.cudaStreamEndCapture(stream, out));
            let nodes = nodes?;
            let graph = graph?;
            let executable = Owned::new(gpu, Api::cudaGraphExecDestroy, |out| {
                gpu.cudaGraphInstantiate(out, graph.raw(), 0)
            })?;
            Ok(Self {
                gpu,
                executable,
                nodes,
                _graph: graph,
                buffers,
                _library: library,
                position: 0,
            })
        }
    }

    /// Stores the token, and gives its sum with the one at half its position.
    pub fn step(&mut self, token: &Row) -> Result<Row, Box<dyn AnyError>> {
        let gpu = self.gpu;
        let stream = self.buffers.stream.raw();
        let length = self.position.checked_add(1).ok_or("there are no more positions")?;
        self.buffers.cache.grow_to(length as usize * ROW_BYTES)?;
        let on_host = self.buffers.on_host.raw().cast::<Row>();
        // SAFETY: the cache has a row at this position, and the stream is idle when the host's row is used.
        let sums = unsafe {
            for &(node, kernel) in &self.nodes {
                let update = |launch: &_| {
                    gpu.cudaGraphExecKernelNodeSetParams(self.executable.raw(), node, launch)
                };
                self.buffers.with_launch(kernel, self.position, update)?;
            }
            gpu.cudaStreamSynchronize(stream)?;
            on_host.write(*token);
            gpu.cudaGraphLaunch(self.executable.raw(), stream)?;
            gpu.cudaStreamSynchronize(stream)?;
            on_host.read()
        };
        self.position = length;
        Ok(sums)
    }
}

impl Buffers {
    /// Gives each kernel's node.
    ///
    /// # Safety
    /// The stream must be capturing, and the kernels must be those of `compile::SOURCE`.
    unsafe fn queue_step(
        &self,
        gpu: &Api,
        kernels: [cudaKernel_t; 2],
    ) -> Result<Vec<(cudaGraphNode_t, cudaKernel_t)>, Error> {
        let stream = self.stream.raw();
        let on_host = self.on_host.raw();
        let on_device = self.on_device.raw();
        let mut nodes = Vec::new();
        // SAFETY: both rows have that size. After a captured launch, its node is the one dependency.
        unsafe {
            gpu.cudaMemcpyAsync(
                on_device,
                on_host,
                size_of::<Row>(),
                cudaMemcpyHostToDevice.into(),
                stream,
            )?;
            for kernel in kernels {
                self.with_launch(kernel, 0, |launch| {
                    gpu.cudaLaunchKernel(
                        kernel,
                        launch.gridDim,
                        launch.blockDim,
                        launch.kernelParams,
                        0,
                        stream,
                    )
                })?;
                let mut state = Default::default();
                let mut last = std::ptr::null();
                gpu.cudaStreamGetCaptureInfo(
                    stream,
                    &mut state,
                    null_mut(),
                    null_mut(),
                    &mut last,
                    null_mut(),
                    &mut 0,
                )?;
                nodes.push((*last, kernel));
            }
            gpu.cudaMemcpyAsync(
                on_host,
                on_device,
                size_of::<Row>(),
                cudaMemcpyDeviceToHost.into(),
                stream,
            )?;
        }
        Ok(nodes)
    }

    /// The arguments live only during `work`, which is as long as CUDA needs them.
    fn with_launch(
        &self,
        kernel: cudaKernel_t,
        mut position: u32,
        work: impl FnOnce(&cudaKernelNodeParams) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut cache = self.cache.address();
        let mut row = self.on_device.raw();
        let mut arguments =
            [(&raw mut cache).cast(), (&raw mut row).cast(), (&raw mut position).cast()];
        work(&cudaKernelNodeParams {
            func: kernel,
            gridDim: dim3 { x: WIDTH as u32 / BLOCK, ..Default::default() },
            blockDim: dim3 { x: BLOCK, ..Default::default() },
            kernelParams: arguments.as_mut_ptr(),
            ..Default::default()
        })
    }
}

/// Waits for a stream's work before it is destroyed, so that the memory can go next.
///
/// # Safety
/// The stream must be live, and not used again.
unsafe fn finish(gpu: &Api, stream: cudaStream_t) -> Result<(), Error> {
    // SAFETY: passed on to the caller.
    unsafe { gpu.cudaStreamSynchronize(stream).and(gpu.cudaStreamDestroy(stream)) }
}
