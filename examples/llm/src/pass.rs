//! One pass through the model on one device, for a token or for a part of a prompt.

use crate::Result;
use crate::owned::Owned;
use crate::rank::{Matrix, Rank, Step};
use gpu_infer_portable::*;
use std::ffi::c_void;
use std::mem::offset_of;

const BLOCK: usize = 256;

/// Queues a kernel with at least this many threads for each of so many tokens.
macro_rules! launch {
    ($rank:expr, $kernel:expr, $threads:expr, $rows:expr, $($argument:expr),*) => {
        $rank.gpu.cudaLaunchKernel(
            $kernel,
            dim3 { x: usize::div_ceil($threads, BLOCK) as u32, y: $rows as u32, z: 1 },
            dim3 { x: BLOCK as u32, y: 1, z: 1 },
            [$(std::ptr::from_ref(&$argument).cast_mut().cast::<c_void>()),*].as_mut_ptr(),
            0,
            $rank.stream.raw(),
        )
    };
}

impl Rank {
    /// Gives the next token, on the first device.
    ///
    /// # Safety
    /// The step must have from 1 to `ROWS` tokens of the vocabulary, and a cache on this device with room
    /// for them. Every other device must make the same pass meanwhile.
    pub unsafe fn pass(&mut self, step: Step, rows: usize, replays: bool) -> Result<u32> {
        let (gpu, stream, on_host) =
            (self.gpu, self.stream.raw(), self.step_on_host.raw().cast::<Step>());
        // SAFETY: passed on to the caller. Nothing uses the step between two passes, since each is waited for.
        unsafe {
            gpu.cudaSetDevice(self.device)?;
            on_host.write(step);
            let queued = if rows == 1 && replays { self.replay() } else { self.queue(rows) };
            gpu.cudaStreamSynchronize(stream)?;
            queued.map(|()| (*on_host).choice)
        }
    }

    /// # Safety
    /// As for `pass`, with one token.
    unsafe fn replay(&mut self) -> Result<()> {
        let (gpu, stream) = (self.gpu, self.stream.raw());
        // SAFETY: passed on to the caller. The graph uses only what this rank owns, and the step's cache.
        unsafe {
            if let Some(graph) = &self.graph {
                return Ok(gpu.cudaGraphLaunch(graph.raw(), stream)?);
            }
            gpu.cudaStreamBeginCapture(
                stream,
                cudaStreamCaptureMode::cudaStreamCaptureModeThreadLocal.into(),
            )?;
            let queued = self.queue(1);
            let graph = Owned::new(
                |out| gpu.cudaStreamEndCapture(stream, out),
                move |raw| gpu.cudaGraphDestroy(raw),
            );
            let graph = queued.and(graph)?;
            self.graph = Some(Owned::new(
                |out| gpu.cudaGraphInstantiate(out, graph.raw(), 0),
                move |raw| gpu.cudaGraphExecDestroy(raw),
            )?);
            self.replay()
        }
    }

    /// # Safety
    /// As for `pass`.
    #[rustfmt::skip]
    unsafe fn queue(&self, rows: usize) -> Result<()> {
        let Self { gpu, config, .. } = self;
        let [embed, normalize, _, _, rotate, attend, activate, choose] = self.kernels;
        let [x, normal, wide, ..] = self.scratch.each_ref().map(Owned::raw);
        let (stream, step, on_host) = (self.stream.raw(), self.step.raw(), self.step_on_host.raw());
        // SAFETY: passed on to the caller. The arguments are those of kernels.cu, and each weight's shape
        // has been checked against the sizes that the kernels were compiled for.
        unsafe {
            gpu.cudaMemcpyAsync(step, on_host, size_of::<Step>(), cudaMemcpyKind::cudaMemcpyHostToDevice.into(), stream)?;
            launch!(self, embed, config.width, rows, x, self.embedding.memory.raw(), step)?;
            for (layer, index) in self.layers.iter().zip(0_i32..) {
                launch!(self, normalize, 1, rows, normal, x, layer.gains[0].raw())?;
                self.multiply(wide, &layer.project, normal, rows, 0.0)?;
                launch!(self, rotate, layer.project.outputs / 2, rows, wide, step, index)?;
                launch!(self, attend, 32 * config.heads, rows, normal, wide, step, index)?;
                self.multiply(x, &layer.merge, normal, rows, 1.0)?;

                launch!(self, normalize, 1, rows, normal, x, layer.gains[1].raw())?;
                self.multiply(wide, &layer.widen, normal, rows, 0.0)?;
                launch!(self, activate, layer.narrow.inputs, rows, normal, wide, (layer.narrow.inputs as i32))?;
                // The sum over the devices must have the old x only once.
                self.multiply(x, &layer.narrow, normal, rows, if self.device == 0 { 1.0 } else { 0.0 })?;
                if let Some((collectives, group)) = &self.group {
                    let (float, sum) = (ncclDataType_t::ncclFloat32.into(), ncclRedOp_t::ncclSum.into());
                    collectives.ncclAllReduce(x, x, rows * config.width, float, sum, group.raw(), stream)?;
                }
            }
            if self.device == 0 {
                let last = x.cast::<f32>().wrapping_add((rows - 1) * config.width);
                launch!(self, normalize, 1, 1, normal, last, self.last_gain.raw())?;
                self.multiply(wide, self.output.as_ref().unwrap_or(&self.embedding), normal, 1, 0.0)?;
                launch!(self, choose, 1, 1, step, wide)?;
                let [to, from] = [on_host, step].map(|step| step.wrapping_byte_add(offset_of!(Step, choice)));
                gpu.cudaMemcpyAsync(to, from, size_of::<u32>(), cudaMemcpyKind::cudaMemcpyDeviceToHost.into(), stream)?;
            }
        }
        Ok(())
    }

    /// y = matrix x + keep y, for each token.
    ///
    /// # Safety
    /// `x` and `y` must be two of the first three parts of the scratch, and `rows` at most `ROWS`.
    #[rustfmt::skip]
    unsafe fn multiply(&self, y: *mut c_void, matrix: &Matrix, x: *mut c_void, rows: usize, keep: f32) -> Result<()> {
        let ([_, _, multiply, split, ..], [.., high, low]) = (self.kernels, self.scratch.each_ref().map(Owned::raw));
        let (weights, inputs, outputs) = (matrix.memory.raw(), matrix.inputs as i32, matrix.outputs as i32);
        // SAFETY: passed on to the caller.
        unsafe {
            let Some((blas, handle, data_type)) = self.blas.as_ref().filter(|_| rows > 1) else {
                return Ok(launch!(self, multiply, 8 * matrix.outputs, rows, y, weights, x, inputs, outputs, keep)?);
            };
            launch!(self, split, rows * matrix.inputs, 1, high, low, x, (rows as i32 * inputs))?;
            for (part, keep) in [(high, keep), (low, 1.0)] {
                let [one, keep] = [&1.0_f32, &keep].map(|factor| std::ptr::from_ref(factor).cast());
                blas.cublasGemmEx(
                    handle.raw(), cublasOperation_t::CUBLAS_OP_T.into(), cublasOperation_t::CUBLAS_OP_N.into(),
                    outputs, rows as i32, inputs,
                    one, weights, (*data_type).into(), inputs, part, (*data_type).into(), inputs,
                    keep, y, cudaDataType::CUDA_R_32F.into(), outputs,
                    cublasComputeType_t::CUBLAS_COMPUTE_32F.into(), cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT.into(),
                )?;
            }
        }
        Ok(())
    }
}
