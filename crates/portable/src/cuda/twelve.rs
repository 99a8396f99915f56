//! The calls whose structs or parameters changed from CUDA 12 to 13.

use super::{Cuda, InRuntime, Twelve, set_cache_config};
use crate::arguments::{
    advised_ordinal, give, given, given_list, location, offer, offer_plain_edges, ordinal,
    refuse_edge_data, written,
};
use crate::failure::Outcome;
use crate::generated::common_fields::CommonFields;
use crate::generated::twins::Twins;
use crate::generated::{Capture, Kernels, Memory, Pools, Properties, Streams, pairs};
use crate::plain::{Needs, Plain};
use crate::{
    cudaDeviceProp, cudaFuncAttributes, cudaGraph_t, cudaGraphEdgeData, cudaGraphNode_t,
    cudaKernel_t, cudaMemAccessDesc, cudaMemLocation, cudaMemPool_t, cudaMemPoolProps,
    cudaPointerAttributes, cudaStream_t, raw,
};
use gpu_infer_sys::cuda::v12;
use std::ffi::{c_int, c_uint, c_ulonglong, c_void};

impl<Images> Properties for Cuda<Twelve<Images>> {
    unsafe fn cudaGetDeviceProperties(&self, out: *mut cudaDeviceProp, device: c_int) -> Outcome {
        let native = written(|to| Ok(self.major.binding.cudaGetDeviceProperties(to, device)?))?;
        let mut properties = native.common_fields();
        properties.uuid.bytes = native.uuid.bytes;
        give(out, properties)
    }
}

impl<Images> Memory for Cuda<Twelve<Images>> {
    unsafe fn cudaPointerGetAttributes(
        &self,
        out: *mut cudaPointerAttributes,
        pointer: *const c_void,
    ) -> Outcome {
        let native = written(|to| Ok(self.major.binding.cudaPointerGetAttributes(to, pointer)?))?;
        let type_ = raw::cudaMemoryType(self.twins.to_cuda(pairs::cudaMemoryType, native.type_.0)?);
        give(out, cudaPointerAttributes { type_, ..native.common_fields() })
    }

    unsafe fn cudaMemAdvise(
        &self,
        pointer: *const c_void,
        size: usize,
        advice: raw::cudaMemoryAdvise,
        location: cudaMemLocation,
    ) -> Outcome {
        let device = advised_ordinal(advice, &location, v12::cudaCpuDeviceId);
        let advice =
            v12::raw::cudaMemoryAdvise(self.twins.to_native(pairs::cudaMemoryAdvise, advice.0)?);
        if let Some(device) = device {
            return Ok(self.major.binding.cudaMemAdvise(pointer, size, advice, device)?);
        }
        let location = old_location(&self.twins, &location)?;
        Ok(self.major.binding.cudaMemAdvise_v2(pointer, size, advice, location)?)
    }

    unsafe fn cudaMemPrefetchAsync(
        &self,
        pointer: *const c_void,
        size: usize,
        location: cudaMemLocation,
        flags: c_uint,
        stream: cudaStream_t,
    ) -> Outcome {
        let flags = self.twins.flags(pairs::reserved_flags, flags)?;
        if let Some(device) = ordinal(&location, v12::cudaCpuDeviceId) {
            return Ok(self.major.binding.cudaMemPrefetchAsync(
                pointer,
                size,
                device,
                stream.cast(),
            )?);
        }
        let location = old_location(&self.twins, &location)?;
        Ok(self.major.binding.cudaMemPrefetchAsync_v2(
            pointer,
            size,
            location,
            flags,
            stream.cast(),
        )?)
    }
}

impl Kernels for Cuda<Twelve<InRuntime>> {
    unsafe fn cudaFuncGetAttributes(
        &self,
        out: *mut cudaFuncAttributes,
        kernel: cudaKernel_t,
    ) -> Outcome {
        let native =
            written(|to| Ok(self.major.binding.cudaFuncGetAttributes(to, kernel.cast())?))?;
        give(out, native.common_fields())
    }

    unsafe fn cudaFuncSetCacheConfig(
        &self,
        kernel: cudaKernel_t,
        config: raw::cudaFuncCache,
    ) -> Outcome {
        set_cache_config(self, kernel, config)
    }
}

impl<Images> Streams for Cuda<Twelve<Images>> {
    /// A status has one number in every major.
    unsafe fn cudaStreamAddCallback(
        &self,
        stream: cudaStream_t,
        function: crate::cudaStreamCallback_t,
        data: *mut c_void,
        flags: c_uint,
    ) -> Outcome {
        Ok(self.major.binding.cudaStreamAddCallback(stream, function, data, flags)?)
    }

    /// The runtime's own function needs both a runtime and a driver of 12.8.
    unsafe fn cudaStreamGetDevice(&self, stream: cudaStream_t, out: *mut c_int) -> Outcome {
        let driver = self.driver(Needs::Context)?;
        driver.cuCtxPushCurrent(written(|to| Ok(driver.cuStreamGetCtx(stream, to)?))?)?;
        let found = driver.cuCtxGetDevice(out);
        Ok(driver.cuCtxPopCurrent(&mut std::ptr::null_mut()).and(found)?)
    }
}

impl<Images> Pools for Cuda<Twelve<Images>> {
    unsafe fn cudaMemPoolCreate(
        &self,
        pool: *mut cudaMemPool_t,
        properties: *const cudaMemPoolProps,
    ) -> Outcome {
        let ours = given(properties)?;
        let kind = self.twins.to_native(pairs::cudaMemAllocationType, ours.allocType.0)?;
        let handles = self.twins.flags(pairs::cudaMemAllocationHandleType, ours.handleTypes.0)?;
        let native = v12::cudaMemPoolProps {
            allocType: v12::raw::cudaMemAllocationType(kind),
            handleTypes: v12::raw::cudaMemAllocationHandleType(handles),
            location: old_location(&self.twins, &ours.location)?,
            win32SecurityAttributes: ours.win32SecurityAttributes,
            maxSize: ours.maxSize,
            usage: ours.usage,
            ..Default::default()
        };
        Ok(self.major.binding.cudaMemPoolCreate(pool.cast(), &native)?)
    }

    unsafe fn cudaMemPoolSetAccess(
        &self,
        pool: cudaMemPool_t,
        list: *const cudaMemAccessDesc,
        count: usize,
    ) -> Outcome {
        let mut native = Vec::new();
        for ours in given_list(list, count)? {
            let flags = self.twins.to_native(pairs::cudaMemAccessFlags, ours.flags.0)?;
            let location = old_location(&self.twins, &ours.location)?;
            native.push(v12::cudaMemAccessDesc {
                location,
                flags: v12::raw::cudaMemAccessFlags(flags),
            });
        }
        Ok(self.major.binding.cudaMemPoolSetAccess(pool.cast(), native.as_ptr(), count)?)
    }

    unsafe fn cudaMemPoolGetAccess(
        &self,
        out: *mut raw::cudaMemAccessFlags,
        pool: cudaMemPool_t,
        location: *mut cudaMemLocation,
    ) -> Outcome {
        let mut location = old_location(&self.twins, given(location)?)?;
        let flags = written(|to| {
            Ok(self.major.binding.cudaMemPoolGetAccess(to, pool.cast(), &mut location)?)
        })?;
        give(out, raw::cudaMemAccessFlags(self.twins.to_cuda(pairs::cudaMemAccessFlags, flags.0)?))
    }
}

impl<Images> Capture for Cuda<Twelve<Images>> {
    unsafe fn cudaStreamGetCaptureInfo(
        &self,
        stream: cudaStream_t,
        status: *mut raw::cudaStreamCaptureStatus,
        id: *mut c_ulonglong,
        graph: *mut cudaGraph_t,
        nodes: *mut *const cudaGraphNode_t,
        edges: *mut *const cudaGraphEdgeData,
        count: *mut usize,
    ) -> Outcome {
        // From 12.3, in the runtime and the driver, it has CUDA 13's parameters.
        if self.twins.cudaStreamGetCaptureInfo.is_some() {
            return self
                .twins
                .cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, edges, count);
        }
        let length = written(|length| {
            Ok(self.major.binding.cudaStreamGetCaptureInfo(
                stream,
                status.cast(),
                id,
                graph,
                nodes,
                length,
            )?)
        })?;
        offer(count, length);
        offer_plain_edges(edges, length)
    }

    unsafe fn cudaStreamUpdateCaptureDependencies(
        &self,
        stream: cudaStream_t,
        nodes: *mut cudaGraphNode_t,
        edges: *const cudaGraphEdgeData,
        count: usize,
        flags: c_uint,
    ) -> Outcome {
        let flags = self.twins.flags(pairs::capture_flags, flags)?;
        if self.twins.cudaStreamUpdateCaptureDependencies.is_some() {
            return self
                .twins
                .cudaStreamUpdateCaptureDependencies(stream, nodes, edges, count, flags);
        }
        refuse_edge_data(edges, count)?;
        Ok(self.major.binding.cudaStreamUpdateCaptureDependencies(
            stream.cast(),
            nodes.cast(),
            count,
            flags,
        )?)
    }
}

fn old_location(twins: &Twins, ours: &cudaMemLocation) -> Outcome<v12::cudaMemLocation> {
    let (kind, id) = location(twins, ours)?;
    Ok(v12::cudaMemLocation { type_: v12::raw::cudaMemLocationType(kind), id })
}
