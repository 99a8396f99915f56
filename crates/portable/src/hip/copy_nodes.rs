//! Memcpy nodes. CUDA has one kind. HIP has a linear and a 3D one, and all versions take each
//! for the other. So the nodes that are added here are 3D, and only a captured copy is linear.

use super::copies::{WITH_NO_KERNEL, has_pinned_memory, is_empty, is_far, one_slice};
use super::devices::current_device;
use super::memory::{device_of_memory, type_of};
use super::nodes::check_type;
use super::seams::crosses_a_seam;
use super::{Hip, asked, is_before};
use crate::arguments::{give, given, written};
use crate::failure::{INVALID, Outcome};
use crate::generated::CopyNodes;
use crate::raw::{cudaGraphNodeType as NodeType, cudaMemcpyKind as Kind, cudaMemoryType as Type};
use crate::{cudaGraph_t, cudaGraphExec_t, cudaGraphNode_t, cudaMemcpy3DParms, refusals};
use std::ffi::{c_int, c_void};
use std::ptr;

pub fn one_row(to: *mut c_void, from: *const c_void, size: usize, kind: Kind) -> cudaMemcpy3DParms {
    one_slice(to, size, from, size, size, 1, kind)
}

/// The target, the source and the size of a copy that a linear node can do.
fn as_linear(copy: &cudaMemcpy3DParms) -> Outcome<(*mut c_void, *const c_void, usize)> {
    let beyond_a_row = [copy.extent.height, copy.extent.depth] != [1, 1]
        || [copy.srcPos.y, copy.srcPos.z, copy.dstPos.y, copy.dstPos.z] != [0; 4];
    if beyond_a_row {
        return Err(refusals::LINEAR_NODE_STAYS_LINEAR);
    }
    let to = copy.dstPtr.ptr.wrapping_byte_add(copy.dstPos.x);
    Ok((to, copy.srcPtr.ptr.wrapping_byte_add(copy.srcPos.x), copy.extent.width))
}

/// Those of a linear and of a 3D copy.
pub type Classes = [usize; 2];

/// HIP has no call that tells. But a node is a C++ object, whose first word is that of its class.
pub unsafe fn class_of(node: cudaGraphNode_t) -> usize {
    node.cast::<usize>().read()
}

unsafe fn is_linear(hip: &Hip, node: cudaGraphNode_t) -> Outcome<bool> {
    check_type(hip, node, NodeType::cudaGraphNodeTypeMemcpy)?;
    let classes = hip.copy_classes.get().copied().map_or_else(|| classes_of_samples(hip), Ok)?;
    let place =
        hip.copy_classes.get_or_init(|| classes).iter().position(|&class| class == class_of(node));
    place.map(|place| place == 0).ok_or(refusals::FOREIGN_COPY_NODE)
}

unsafe fn classes_of_samples(hip: &Hip) -> Outcome<Classes> {
    let graph = written(|out| hip.twins.cudaGraphCreate(out, 0))?;
    let (mut to, from, kind) = (0_u8, 0_u8, Kind::cudaMemcpyHostToHost);
    let (to, from) = ((&raw mut to).cast(), (&raw const from).cast());
    let linear = written(|out| {
        hip.twins.cudaGraphAddMemcpyNode1D(out, graph, ptr::null(), 0, to, from, 1, kind)
    });
    let cubic = written(|out| {
        hip.twins.cudaGraphAddMemcpyNode(out, graph, ptr::null(), 0, &one_row(to, from, 1, kind))
    });
    let classes = linear.and_then(|linear| Ok([class_of(linear), class_of(cubic?)]));
    hip.twins.cudaGraphDestroy(graph).and(classes)
}

/// The device that the node's graph must run on, if any. HIP 7 leaves a copy between pinned memory and
/// another device to that device's legacy stream, and the graph goes on without it.
pub unsafe fn device_of_copy(hip: &Hip, node: cudaGraphNode_t) -> Option<c_int> {
    if is_before(hip, 7, 0) {
        return None;
    }
    // It fails for a node of any third class, which cannot be read.
    is_linear(hip, node).ok()?;
    let copy = written(|out| hip.twins.cudaGraphMemcpyNodeGetParams(node, out)).ok()?;
    if copy.kind == WITH_NO_KERNEL || !has_pinned_memory(hip, &copy) {
        return None;
    }
    [copy.dstPtr.ptr, copy.srcPtr.ptr].into_iter().find_map(|side| device_of_memory(hip, side))
}

/// CUDA has no empty node. All versions take one, and crash when its graph runs.
unsafe fn given_copy<'a>(
    hip: &Hip,
    copy: *const cudaMemcpy3DParms,
) -> Outcome<&'a cudaMemcpy3DParms> {
    let copy = given(copy)?;
    if is_empty(copy.extent) {
        Err(INVALID)
    } else if crosses_a_seam(hip, copy) {
        Err(refusals::NODE_ACROSS_MAPPINGS)
    } else {
        Ok(copy)
    }
}

unsafe fn kind_between(hip: &Hip, to: *const c_void, from: *const c_void) -> Outcome<Kind> {
    let is_on_a_device = |memory| type_of(hip, memory).map(|its| its == Type::cudaMemoryTypeDevice);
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
        let copy = given_copy(self, copy)?;
        // HIP 7 would prepare a copy between devices for the current one, and crash.
        let kind = if is_far(self, copy, current_device(self)?) {
            Kind::cudaMemcpyDefault
        } else {
            copy.kind
        };
        self.twins.cudaGraphAddMemcpyNode(
            node,
            graph,
            after,
            count,
            &cudaMemcpy3DParms { kind, ..*copy },
        )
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
            return Err(refusals::LINEAR_NODE_UNREADABLE);
        }
        let copy = written(|out| self.twins.cudaGraphMemcpyNodeGetParams(node, out))?;
        let kind = if copy.kind == WITH_NO_KERNEL { Kind::cudaMemcpyDefault } else { copy.kind };
        give(out, cudaMemcpy3DParms { kind, ..copy })
    }

    unsafe fn cudaGraphMemcpyNodeSetParams(
        &self,
        node: cudaGraphNode_t,
        copy: *const cudaMemcpy3DParms,
    ) -> Outcome {
        let copy = given_copy(self, copy)?;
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
        let copy = given_copy(self, copy)?;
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
        asked(self, || set(copy.kind)).or_else(|error| {
            let fitting = kind_between(self, copy.dstPtr.ptr, copy.srcPtr.ptr)?;
            asked(self, || {
                set(if copy.kind == fitting { Kind::cudaMemcpyDefault } else { fitting })
            })
            .or_else(|_| set(WITH_NO_KERNEL))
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
