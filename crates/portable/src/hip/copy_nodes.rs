//! Memcpy nodes. CUDA has one kind. HIP has a linear and a 3D one, and all versions take each
//! for the other. So the nodes that are added here are 3D, and only a captured copy is linear.

use super::copies::{is_empty, one_slice};
use super::nodes::check_type;
use super::seams::crosses_a_seam;
use super::{Hip, is_before};
use crate::arguments::{given, written};
use crate::failure::{INVALID, Outcome, UNSUPPORTED};
use crate::generated::{CopyNodes, Memory};
use crate::raw::cudaMemcpyKind as Kind;
use crate::{cudaGraph_t, cudaGraphExec_t, cudaGraphNode_t, cudaMemcpy3DParms, raw};
use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;

fn one_row(to: *mut c_void, from: *const c_void, size: usize, kind: Kind) -> cudaMemcpy3DParms {
    one_slice(to, size, from, size, size, 1, kind)
}

/// The target, the source and the size of a copy that a linear node can do.
fn as_linear(copy: &cudaMemcpy3DParms) -> Outcome<(*mut c_void, *const c_void, usize)> {
    let beyond_a_row = [copy.extent.height, copy.extent.depth] != [1, 1]
        || [copy.srcPos.y, copy.srcPos.z, copy.dstPos.y, copy.dstPos.z] != [0; 4];
    if beyond_a_row {
        return Err(UNSUPPORTED);
    }
    let to = copy.dstPtr.ptr.wrapping_byte_add(copy.dstPos.x);
    Ok((to, copy.srcPtr.ptr.wrapping_byte_add(copy.srcPos.x), copy.extent.width))
}

/// HIP has no call that tells. But a node is a C++ object, whose first word is that of its class.
pub unsafe fn is_linear(hip: &Hip, node: cudaGraphNode_t) -> Outcome<bool> {
    static LINEAR: [OnceLock<usize>; 4] = [const { OnceLock::new() }; 4];
    check_type(hip, node, raw::cudaGraphNodeType::cudaGraphNodeTypeMemcpy)?;
    let kept = &LINEAR[hip.twins.runtime as usize];
    let linear = kept.get().copied().map_or_else(|| class_of_a_linear_node(hip), Ok)?;
    Ok(node.cast::<usize>().read() == *kept.get_or_init(|| linear))
}

unsafe fn class_of_a_linear_node(hip: &Hip) -> Outcome<usize> {
    let graph = written(|out| hip.twins.cudaGraphCreate(out, 0))?;
    let mut to = 0_u8;
    let from = 0_u8;
    let (to, from) = ((&raw mut to).cast(), (&raw const from).cast());
    let node = written(|out| {
        hip.twins.cudaGraphAddMemcpyNode1D(
            out,
            graph,
            ptr::null(),
            0,
            to,
            from,
            1,
            Kind::cudaMemcpyHostToHost,
        )
    });
    let class = node.map(|node| node.cast::<usize>().read());
    hip.twins.cudaGraphDestroy(graph).and(class)
}

/// CUDA has no empty node. All versions take one, and crash when its graph runs.
unsafe fn given_copy<'a>(copy: *const cudaMemcpy3DParms) -> Outcome<&'a cudaMemcpy3DParms> {
    let copy = given(copy)?;
    if is_empty(copy.extent) {
        Err(INVALID)
    } else if crosses_a_seam(copy) {
        Err(UNSUPPORTED)
    } else {
        Ok(copy)
    }
}

unsafe fn kind_between(hip: &Hip, to: *const c_void, from: *const c_void) -> Outcome<Kind> {
    let is_on_a_device = |memory| {
        let attributes = written(|out| hip.cudaPointerGetAttributes(out, memory))?;
        Outcome::Ok(attributes.type_ == raw::cudaMemoryType::cudaMemoryTypeDevice)
    };
    Ok(match (is_on_a_device(from)?, is_on_a_device(to)?) {
        (false, false) => Kind::cudaMemcpyHostToHost,
        (false, true) => Kind::cudaMemcpyHostToDevice,
        (true, false) => Kind::cudaMemcpyDeviceToHost,
        (true, true) => Kind::cudaMemcpyDeviceToDevice,
    })
}

impl CopyNodes for Hip {
    unsafe fn cudaGraphAddMemcpyNode(
        &self,
        node: *mut cudaGraphNode_t,
        graph: cudaGraph_t,
        after: *const cudaGraphNode_t,
        count: usize,
        copy: *const cudaMemcpy3DParms,
    ) -> Outcome {
        let copy = given_copy(copy)?;
        self.twins.cudaGraphAddMemcpyNode(node, graph, after, count, copy)
    }

    unsafe fn cudaGraphAddMemcpyNode1D(
        &self,
        node: *mut cudaGraphNode_t,
        graph: cudaGraph_t,
        after: *const cudaGraphNode_t,
        count: usize,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
        kind: Kind,
    ) -> Outcome {
        self.cudaGraphAddMemcpyNode(node, graph, after, count, &one_row(to, from, size, kind))
    }

    unsafe fn cudaGraphMemcpyNodeGetParams(
        &self,
        node: cudaGraphNode_t,
        out: *mut cudaMemcpy3DParms,
    ) -> Outcome {
        // HIP 6 would give bytes that it never wrote.
        if is_linear(self, node)? && is_before(self, 7, 0) {
            return Err(UNSUPPORTED);
        }
        self.twins.cudaGraphMemcpyNodeGetParams(node, out)
    }

    unsafe fn cudaGraphMemcpyNodeSetParams(
        &self,
        node: cudaGraphNode_t,
        copy: *const cudaMemcpy3DParms,
    ) -> Outcome {
        let copy = given_copy(copy)?;
        if !is_linear(self, node)? {
            return self.twins.cudaGraphMemcpyNodeSetParams(node, copy);
        }
        let (to, from, size) = as_linear(copy)?;
        self.twins.cudaGraphMemcpyNodeSetParams1D(node, to, from, size, copy.kind)
    }

    unsafe fn cudaGraphMemcpyNodeSetParams1D(
        &self,
        node: cudaGraphNode_t,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
        kind: Kind,
    ) -> Outcome {
        self.cudaGraphMemcpyNodeSetParams(node, &one_row(to, from, size, kind))
    }

    unsafe fn cudaGraphExecMemcpyNodeSetParams(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        copy: *const cudaMemcpy3DParms,
    ) -> Outcome {
        let copy = given_copy(copy)?;
        let is_linear = is_linear(self, node)?;
        let set = |kind: Kind| {
            if !is_linear {
                return self.twins.cudaGraphExecMemcpyNodeSetParams(
                    executable,
                    node,
                    &cudaMemcpy3DParms { kind, ..*copy },
                );
            }
            let (to, from, size) = as_linear(copy)?;
            self.twins.cudaGraphExecMemcpyNodeSetParams1D(executable, node, to, from, size, kind)
        };
        // All versions want the very kind that the node has, where CUDA takes any that fits the memory.
        set(copy.kind).or_else(|error| {
            let fitting = kind_between(self, copy.dstPtr.ptr, copy.srcPtr.ptr)?;
            set(if copy.kind == fitting { Kind::cudaMemcpyDefault } else { fitting })
                .map_err(|_| error)
        })
    }

    unsafe fn cudaGraphExecMemcpyNodeSetParams1D(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        to: *mut c_void,
        from: *const c_void,
        size: usize,
        kind: Kind,
    ) -> Outcome {
        self.cudaGraphExecMemcpyNodeSetParams(executable, node, &one_row(to, from, size, kind))
    }
}
