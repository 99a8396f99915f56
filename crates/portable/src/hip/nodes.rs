//! The nodes of a graph. In all versions a kernel's and a memset's fields stand in another order.

use super::devices::on_any_device;
use super::seams::rows_cross_a_seam;
use super::shape::Shape;
use super::{Hip, restated};
use crate::arguments::{give, given, written};
use crate::failure::{INVALID, Outcome};
use crate::generated::{Nodes, pairs};
use crate::raw::{cudaError as Status, cudaGraphNodeType as NodeType};
use crate::{
    cudaGraph_t, cudaGraphExec_t, cudaGraphNode_t, cudaHostNodeParams, cudaMemsetParams, raw,
    refusals,
};
use gpu_infer_sys::hip::v7 as native;
use std::ffi::c_void;

/// HIP 6 casts a node without looking at its type, and HIP 7 still does so for a host node.
pub unsafe fn check_type(hip: &Hip, node: cudaGraphNode_t, wanted: NodeType) -> Outcome {
    if written(|out| hip.cudaGraphNodeGetType(node, out))? == wanted {
        Ok(())
    } else {
        Err(INVALID)
    }
}

fn native_memset(hip: &Hip, ours: &cudaMemsetParams) -> Outcome<native::hipMemsetParams> {
    let &cudaMemsetParams { dst, pitch, value, elementSize, width, height } = ours;
    if rows_cross_a_seam(hip, dst, pitch, width.saturating_mul(elementSize as usize), height) {
        return Err(refusals::NODE_ACROSS_MAPPINGS);
    }
    Ok(native::hipMemsetParams { dst, pitch, value, elementSize, width, height })
}

impl Nodes for Hip {
    unsafe fn cudaGraphNodeGetType(&self, node: cudaGraphNode_t, out: *mut NodeType) -> Outcome {
        let native = written(|to| self.natives.hipGraphNodeGetType(node.cast(), to))?;
        give(out, raw::cudaGraphNodeType(self.twins.to_cuda(pairs::cudaGraphNodeType, native.0)?))
    }

    unsafe fn cudaGraphAddChildGraphNode(
        &self,
        node: *mut cudaGraphNode_t,
        graph: cudaGraph_t,
        after: *const cudaGraphNode_t,
        count: usize,
        child: cudaGraph_t,
    ) -> Outcome {
        let add = || self.twins.cudaGraphAddChildGraphNode(node, graph, after, count, child);
        on_any_device(self, Shape::of(self, child)?.device(self)?, add)
    }

    unsafe fn cudaGraphAddMemsetNode(
        &self,
        node: *mut cudaGraphNode_t,
        graph: cudaGraph_t,
        after: *const cudaGraphNode_t,
        count: usize,
        memset: *const cudaMemsetParams,
    ) -> Outcome {
        let memset = native_memset(self, given(memset)?)?;
        self.natives.hipGraphAddMemsetNode(node.cast(), graph.cast(), after.cast(), count, &memset)
    }

    unsafe fn cudaGraphMemsetNodeGetParams(
        &self,
        node: cudaGraphNode_t,
        out: *mut cudaMemsetParams,
    ) -> Outcome {
        check_type(self, node, NodeType::cudaGraphNodeTypeMemset)?;
        let native::hipMemsetParams { dst, pitch, value, elementSize, width, height } =
            written(|to| self.natives.hipGraphMemsetNodeGetParams(node.cast(), to))?;
        give(out, cudaMemsetParams { dst, pitch, value, elementSize, width, height })
    }

    unsafe fn cudaGraphMemsetNodeSetParams(
        &self,
        node: cudaGraphNode_t,
        memset: *const cudaMemsetParams,
    ) -> Outcome {
        check_type(self, node, NodeType::cudaGraphNodeTypeMemset)?;
        let memset = native_memset(self, given(memset)?)?;
        self.natives.hipGraphMemsetNodeSetParams(node.cast(), &memset)
    }

    unsafe fn cudaGraphExecMemsetNodeSetParams(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        memset: *const cudaMemsetParams,
    ) -> Outcome {
        check_type(self, node, NodeType::cudaGraphNodeTypeMemset)?;
        let memset = native_memset(self, given(memset)?)?;
        self.natives.hipGraphExecMemsetNodeSetParams(executable.cast(), node.cast(), &memset)
    }

    unsafe fn cudaGraphHostNodeGetParams(
        &self,
        node: cudaGraphNode_t,
        out: *mut cudaHostNodeParams,
    ) -> Outcome {
        check_type(self, node, NodeType::cudaGraphNodeTypeHost)?;
        self.twins.cudaGraphHostNodeGetParams(node, out)
    }

    unsafe fn cudaGraphHostNodeSetParams(
        &self,
        node: cudaGraphNode_t,
        host: *const cudaHostNodeParams,
    ) -> Outcome {
        check_type(self, node, NodeType::cudaGraphNodeTypeHost)?;
        self.twins.cudaGraphHostNodeSetParams(node, host)
    }

    unsafe fn cudaGraphAddMemFreeNode(
        &self,
        node: *mut cudaGraphNode_t,
        graph: cudaGraph_t,
        after: *const cudaGraphNode_t,
        count: usize,
        memory: *mut c_void,
    ) -> Outcome {
        let added = self.twins.cudaGraphAddMemFreeNode(node, graph, after, count, memory);
        added.map_err(|error| {
            restated(error, Status::cudaErrorInvalidValue, refusals::FREE_OF_A_CAPTURED_ALLOCATION)
        })
    }
}
