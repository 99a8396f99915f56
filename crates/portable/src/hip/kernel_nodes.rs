//! A graph's kernel nodes. In all versions their fields stand in another order.

use super::devices::{current_device, on_any_device};
use super::kernels::target_on;
use super::launches::check_shape;
use super::nodes::check_type;
use super::{Hip, handle, key, locked};
use crate::arguments::{give, given, written};
use crate::failure::Outcome;
use crate::generated::KernelNodes;
use crate::raw::cudaGraphNodeType as NodeType;
use crate::{cudaGraph_t, cudaGraphExec_t, cudaGraphNode_t, cudaKernelNodeParams, dim3, refusals};
use gpu_infer_sys::hip::v7 as native;
use std::ffi::c_int;
use std::ptr::null_mut;

/// None if other code loaded its kernel.
pub unsafe fn device_of_node(hip: &Hip, node: cudaGraphNode_t) -> Outcome<Option<c_int>> {
    let function = key(written(|out| hip.cudaGraphKernelNodeGetParams(node, out))?.func);
    Ok(locked(&hip.images).kernels.get(&function).map(|kernel| kernel.target.device))
}

unsafe fn native_launch(
    hip: &Hip,
    ours: &cudaKernelNodeParams,
    device: Option<c_int>,
) -> Outcome<native::hipKernelNodeParams> {
    let target = target_on(hip, ours.func, device.map_or_else(|| current_device(hip), Ok)?)?;
    check_shape(target, ours.gridDim, ours.blockDim, ours.sharedMemBytes as usize)?;
    if !ours.extra.is_null() {
        return Err(refusals::KERNEL_NODE_EXTRA);
    }
    let extents = |dim3 { x, y, z }| native::dim3 { x, y, z };
    Ok(native::hipKernelNodeParams {
        func: handle(target.function),
        gridDim: extents(ours.gridDim),
        blockDim: extents(ours.blockDim),
        sharedMemBytes: ours.sharedMemBytes,
        kernelParams: ours.kernelParams,
        extra: null_mut(),
    })
}

impl KernelNodes for Hip {
    unsafe fn cudaGraphAddKernelNode(
        &self,
        node: *mut cudaGraphNode_t,
        graph: cudaGraph_t,
        after: *const cudaGraphNode_t,
        count: usize,
        launch: *const cudaKernelNodeParams,
    ) -> Outcome {
        let launch = native_launch(self, given(launch)?, None)?;
        self.natives.hipGraphAddKernelNode(node.cast(), graph.cast(), after.cast(), count, &launch)
    }

    unsafe fn cudaGraphKernelNodeGetParams(
        &self,
        node: cudaGraphNode_t,
        out: *mut cudaKernelNodeParams,
    ) -> Outcome {
        check_type(self, node, NodeType::cudaGraphNodeTypeKernel)?;
        let native = written(|to| self.natives.hipGraphKernelNodeGetParams(node.cast(), to))?;
        let extents = |native::dim3 { x, y, z }| dim3 { x, y, z };
        let launch = cudaKernelNodeParams {
            func: native.func.cast(),
            gridDim: extents(native.gridDim),
            blockDim: extents(native.blockDim),
            sharedMemBytes: native.sharedMemBytes,
            kernelParams: native.kernelParams,
            extra: native.extra,
        };
        give(out, launch)
    }

    unsafe fn cudaGraphKernelNodeSetParams(
        &self,
        node: cudaGraphNode_t,
        launch: *const cudaKernelNodeParams,
    ) -> Outcome {
        let device = device_of_node(self, node)?;
        let launch = native_launch(self, given(launch)?, device)?;
        on_any_device(self, device, || {
            self.natives.hipGraphKernelNodeSetParams(node.cast(), &launch)
        })
    }

    unsafe fn cudaGraphExecKernelNodeSetParams(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        launch: *const cudaKernelNodeParams,
    ) -> Outcome {
        let device = device_of_node(self, node)?;
        let launch = native_launch(self, given(launch)?, device)?;
        on_any_device(self, device, || {
            self.natives.hipGraphExecKernelNodeSetParams(executable.cast(), node.cast(), &launch)
        })
    }

    /// All versions take the source first.
    unsafe fn cudaGraphKernelNodeCopyAttributes(
        &self,
        to: cudaGraphNode_t,
        from: cudaGraphNode_t,
    ) -> Outcome {
        for node in [to, from] {
            check_type(self, node, NodeType::cudaGraphNodeTypeKernel)?;
        }
        self.twins.cudaGraphKernelNodeCopyAttributes(from, to)
    }
}
