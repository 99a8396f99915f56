//! Images and kernels on CUDA before 12.8, whose runtime knows only what nvcc registered. The driver
//! has them from 12.0, with the same handles, and with the same numbers for options and attributes.

use super::{Cuda, InDriver, Twelve, set_cache_config};
use crate::arguments::{give, given, written};
use crate::failure::{INVALID, Outcome};
use crate::generated::{KernelNodes, Kernels, Launches, Libraries, pairs};
use crate::plain::{Needs, Plain};
use crate::{
    cudaFuncAttributes, cudaGraph_t, cudaGraphExec_t, cudaGraphNode_t, cudaKernel_t,
    cudaKernelNodeParams, cudaLaunchAttribute, cudaLaunchConfig_t, cudaLibrary_t, cudaStream_t,
    dim3, raw,
};
use driver::raw::CUfunction_attribute as FunctionAttribute;
use driver::{CUDA_KERNEL_NODE_PARAMS, CUfunction, CUlaunchConfig};
use gpu_infer_sys::cuda::driver;
use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;

impl Libraries for Cuda<Twelve<InDriver>> {
    unsafe fn cudaLibraryLoadData(
        &self,
        library: *mut cudaLibrary_t,
        image: *const c_void,
        jit: *mut raw::cudaJitOption,
        jit_values: *mut *mut c_void,
        jit_count: c_uint,
        options: *mut raw::cudaLibraryOption,
        values: *mut *mut c_void,
        count: c_uint,
    ) -> Outcome {
        let (out, jit, options) = (library.cast(), jit.cast(), options.cast());
        Ok(self
            .driver(Needs::Context)?
            .cuLibraryLoadData(out, image, jit, jit_values, jit_count, options, values, count)?)
    }

    unsafe fn cudaLibraryLoadFromFile(
        &self,
        library: *mut cudaLibrary_t,
        file: *const c_char,
        jit: *mut raw::cudaJitOption,
        jit_values: *mut *mut c_void,
        jit_count: c_uint,
        options: *mut raw::cudaLibraryOption,
        values: *mut *mut c_void,
        count: c_uint,
    ) -> Outcome {
        let (out, jit, options) = (library.cast(), jit.cast(), options.cast());
        Ok(self
            .driver(Needs::Context)?
            .cuLibraryLoadFromFile(out, file, jit, jit_values, jit_count, options, values, count)?)
    }

    unsafe fn cudaLibraryUnload(&self, library: cudaLibrary_t) -> Outcome {
        Ok(self.driver(Needs::Context)?.cuLibraryUnload(library.cast())?)
    }

    unsafe fn cudaLibraryGetGlobal(
        &self,
        address: *mut *mut c_void,
        size: *mut usize,
        library: cudaLibrary_t,
        name: *const c_char,
    ) -> Outcome {
        Ok(self.driver(Needs::Context)?.cuLibraryGetGlobal(
            address.cast(),
            size,
            library.cast(),
            name,
        )?)
    }
}

impl Kernels for Cuda<Twelve<InDriver>> {
    unsafe fn cudaLibraryGetKernel(
        &self,
        out: *mut cudaKernel_t,
        library: cudaLibrary_t,
        name: *const c_char,
    ) -> Outcome {
        Ok(self.driver(Needs::Context)?.cuLibraryGetKernel(out.cast(), library.cast(), name)?)
    }

    unsafe fn cudaFuncGetAttributes(
        &self,
        out: *mut cudaFuncAttributes,
        kernel: cudaKernel_t,
    ) -> Outcome {
        let function = function_of(self, kernel)?;
        let driver = self.driver(Needs::Context)?;
        let get = |which| written(|value| Ok(driver.cuFuncGetAttribute(value, which, function)?));
        let attributes = cudaFuncAttributes {
            sharedSizeBytes: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)? as usize,
            constSizeBytes: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES)? as usize,
            localSizeBytes: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)? as usize,
            maxThreadsPerBlock: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
            numRegs: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_NUM_REGS)?,
            ptxVersion: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_PTX_VERSION)?,
            binaryVersion: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_BINARY_VERSION)?,
            cacheModeCA: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_CACHE_MODE_CA)?,
            maxDynamicSharedSizeBytes: get(
                FunctionAttribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            )?,
            preferredShmemCarveout: get(
                FunctionAttribute::CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
            )?,
            clusterDimMustBeSet: get(
                FunctionAttribute::CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET,
            )?,
            requiredClusterWidth: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH)?,
            requiredClusterHeight: get(
                FunctionAttribute::CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
            )?,
            requiredClusterDepth: get(FunctionAttribute::CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)?,
            clusterSchedulingPolicyPreference: get(
                FunctionAttribute::CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
            )?,
            nonPortableClusterSizeAllowed: get(
                FunctionAttribute::CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
            )?,
            ..Default::default()
        };
        give(out, attributes)
    }

    unsafe fn cudaFuncSetAttribute(
        &self,
        kernel: cudaKernel_t,
        which: raw::cudaFuncAttribute,
        value: c_int,
    ) -> Outcome {
        let which = FunctionAttribute(self.twins.to_native(pairs::cudaFuncAttribute, which.0)?);
        let device = written(|out| self.twins.cudaGetDevice(out))?;
        Ok(self.driver(Needs::Context)?.cuKernelSetAttribute(
            which,
            value,
            kernel.cast(),
            device,
        )?)
    }

    unsafe fn cudaFuncSetCacheConfig(
        &self,
        kernel: cudaKernel_t,
        config: raw::cudaFuncCache,
    ) -> Outcome {
        set_cache_config(self, kernel, config)
    }

    unsafe fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &self,
        blocks: *mut c_int,
        kernel: cudaKernel_t,
        threads: c_int,
        shared: usize,
    ) -> Outcome {
        self.cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            blocks, kernel, threads, shared, 0,
        )
    }

    unsafe fn cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &self,
        blocks: *mut c_int,
        kernel: cudaKernel_t,
        threads: c_int,
        shared: usize,
        flags: c_uint,
    ) -> Outcome {
        let function = function_of(self, kernel)?;
        Ok(self.driver(Needs::Context)?.cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            blocks, function, threads, shared, flags,
        )?)
    }
}

impl Launches for Cuda<Twelve<InDriver>> {
    unsafe fn cudaLaunchKernel(
        &self,
        kernel: cudaKernel_t,
        grid: dim3,
        block: dim3,
        arguments: *mut *mut c_void,
        shared: usize,
        stream: cudaStream_t,
    ) -> Outcome {
        let shared = c_uint::try_from(shared).map_err(|_| INVALID)?;
        Ok(self.driver(Needs::Context)?.cuLaunchKernel(
            kernel.cast(),
            grid.x,
            grid.y,
            grid.z,
            block.x,
            block.y,
            block.z,
            shared,
            stream.cast(),
            arguments,
            null_mut(),
        )?)
    }

    unsafe fn cudaLaunchCooperativeKernel(
        &self,
        kernel: cudaKernel_t,
        grid: dim3,
        block: dim3,
        arguments: *mut *mut c_void,
        shared: usize,
        stream: cudaStream_t,
    ) -> Outcome {
        let shared = c_uint::try_from(shared).map_err(|_| INVALID)?;
        Ok(self.driver(Needs::Context)?.cuLaunchCooperativeKernel(
            kernel.cast(),
            grid.x,
            grid.y,
            grid.z,
            block.x,
            block.y,
            block.z,
            shared,
            stream.cast(),
            arguments,
        )?)
    }

    unsafe fn cudaLaunchKernelExC(
        &self,
        config: *const cudaLaunchConfig_t,
        kernel: cudaKernel_t,
        arguments: *mut *mut c_void,
    ) -> Outcome {
        const { assert!(size_of::<cudaLaunchAttribute>() == size_of::<driver::CUlaunchAttribute>()) };
        let ours = given(config)?;
        let config = CUlaunchConfig {
            gridDimX: ours.gridDim.x,
            gridDimY: ours.gridDim.y,
            gridDimZ: ours.gridDim.z,
            blockDimX: ours.blockDim.x,
            blockDimY: ours.blockDim.y,
            blockDimZ: ours.blockDim.z,
            sharedMemBytes: ours.dynamicSmemBytes.try_into().map_err(|_| INVALID)?,
            hStream: ours.stream.cast(),
            attrs: ours.attrs.cast(),
            numAttrs: ours.numAttrs,
        };
        Ok(self.driver(Needs::Context)?.cuLaunchKernelEx(
            &config,
            kernel.cast(),
            arguments,
            null_mut(),
        )?)
    }
}

impl KernelNodes for Cuda<Twelve<InDriver>> {
    unsafe fn cudaGraphAddKernelNode(
        &self,
        node: *mut cudaGraphNode_t,
        graph: cudaGraph_t,
        after: *const cudaGraphNode_t,
        count: usize,
        parameters: *const cudaKernelNodeParams,
    ) -> Outcome {
        let parameters = node_parameters(self, given(parameters)?)?;
        Ok(self.driver(Needs::Context)?.cuGraphAddKernelNode(
            node.cast(),
            graph.cast(),
            after.cast(),
            count,
            &parameters,
        )?)
    }

    unsafe fn cudaGraphKernelNodeSetParams(
        &self,
        node: cudaGraphNode_t,
        parameters: *const cudaKernelNodeParams,
    ) -> Outcome {
        let parameters = node_parameters(self, given(parameters)?)?;
        Ok(self.driver(Needs::Context)?.cuGraphKernelNodeSetParams(node.cast(), &parameters)?)
    }

    unsafe fn cudaGraphExecKernelNodeSetParams(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        parameters: *const cudaKernelNodeParams,
    ) -> Outcome {
        let parameters = node_parameters(self, given(parameters)?)?;
        Ok(self.driver(Needs::Context)?.cuGraphExecKernelNodeSetParams(
            executable.cast(),
            node.cast(),
            &parameters,
        )?)
    }

    unsafe fn cudaGraphKernelNodeGetParams(
        &self,
        node: cudaGraphNode_t,
        out: *mut cudaKernelNodeParams,
    ) -> Outcome {
        let native = written(|to| {
            Ok(self.driver(Needs::Context)?.cuGraphKernelNodeGetParams(node.cast(), to)?)
        })?;
        let parameters = cudaKernelNodeParams {
            func: if native.kern.is_null() { native.func.cast() } else { native.kern.cast() },
            gridDim: dim3 { x: native.gridDimX, y: native.gridDimY, z: native.gridDimZ },
            blockDim: dim3 { x: native.blockDimX, y: native.blockDimY, z: native.blockDimZ },
            sharedMemBytes: native.sharedMemBytes,
            kernelParams: native.kernelParams,
            extra: native.extra,
        };
        give(out, parameters)
    }
}

/// A kernel serves any device. A handle that is no kernel is a function which was read back from a node.
unsafe fn node_parameters(
    cuda: &Cuda<Twelve<InDriver>>,
    ours: &cudaKernelNodeParams,
) -> Outcome<CUDA_KERNEL_NODE_PARAMS> {
    let (kern, func) = match function_of(cuda, ours.func) {
        Ok(_) => (ours.func.cast(), null_mut()),
        Err(error) if error.code() == raw::cudaError::cudaErrorInvalidResourceHandle => {
            (null_mut(), ours.func.cast())
        }
        Err(error) => return Err(error),
    };
    Ok(CUDA_KERNEL_NODE_PARAMS {
        kern,
        func,
        gridDimX: ours.gridDim.x,
        gridDimY: ours.gridDim.y,
        gridDimZ: ours.gridDim.z,
        blockDimX: ours.blockDim.x,
        blockDimY: ours.blockDim.y,
        blockDimZ: ours.blockDim.z,
        sharedMemBytes: ours.sharedMemBytes,
        kernelParams: ours.kernelParams,
        extra: ours.extra,
        ..Default::default()
    })
}

/// The kernel in the current context.
unsafe fn function_of(cuda: &Cuda<Twelve<InDriver>>, kernel: cudaKernel_t) -> Outcome<CUfunction> {
    written(|out| Ok(cuda.driver(Needs::Context)?.cuKernelGetFunction(out, kernel.cast())?))
}
