//! Changing an executable graph as a whole, or the nodes of it that reach outside the device.

use super::capture::relaxed;
use super::executables::{change, known, on_its_device};
use super::nodes::check_type;
use super::shape::Shape;
use super::{Hip, Key, handle, is_before, key};
use crate::arguments::{offer, written};
use crate::failure::{Failure, INVALID, Outcome, UNSUPPORTED};
use crate::generated::{Events, Nodes, Updates, pairs};
use crate::raw::cudaError as Status;
use crate::raw::cudaGraphExecUpdateResult as Reason;
use crate::raw::cudaGraphNodeType as NodeType;
use crate::{
    cudaEvent_t, cudaGraph_t, cudaGraphExec_t, cudaGraphExecUpdateResultInfo, cudaGraphNode_t,
    cudaHostNodeParams, raw,
};
use gpu_infer_sys::hip::v7 as native;
use std::ptr::null_mut;
use std::sync::Arc;

unsafe fn update(
    hip: &Hip,
    executable: cudaGraphExec_t,
    graph: cudaGraph_t,
    out: *mut cudaGraphExecUpdateResultInfo,
) -> Outcome {
    let mut node = null_mut();
    let mut reason = native::raw::hipGraphExecUpdateResult::hipGraphExecUpdateError;
    let outcome =
        hip.natives.hipGraphExecUpdate(executable.cast(), graph.cast(), &mut node, &mut reason);
    let reason = hip
        .twins
        .to_cuda(pairs::cudaGraphExecUpdateResult, reason.0)
        .map_or(Reason::cudaGraphExecUpdateError, raw::cudaGraphExecUpdateResult);
    report(out, reason, key(node));
    // 6.3 cannot update any memset of several rows.
    let sets_rows = || {
        written(|to| hip.cudaGraphMemsetNodeGetParams(node.cast(), to))
            .is_ok_and(|set| set.height > 1)
    };
    if outcome.is_err() && is_before(hip, 6, 4) && sets_rows() { Err(UNSUPPORTED) } else { outcome }
}

unsafe fn report(out: *mut cudaGraphExecUpdateResultInfo, result: Reason, node: Key) {
    let info = cudaGraphExecUpdateResultInfo {
        result,
        errorNode: handle(node),
        errorFromNode: null_mut(),
    };
    offer(out, info);
}

/// In all versions a queued launch reads a host node's function and argument only when it gets there.
unsafe fn await_host_nodes(hip: &Hip, executable: cudaGraphExec_t) -> Outcome {
    let calling = known(executable).filter(|known| known.shape.calls_the_host());
    let Some(last) = calling.and_then(|known| known.last_launch) else { return Ok(()) };
    relaxed(hip, || hip.cudaEventSynchronize(handle(last.event)))
}

fn note_event(executable: cudaGraphExec_t, event: Key) {
    change(executable, |known| {
        if !known.shape.events.contains(&event) {
            Arc::make_mut(&mut known.shape).events.push(event);
        }
    });
}

impl Updates for Hip {
    /// All versions compare only the number of a node's dependencies, and change each node as they go.
    /// So the shapes are compared first.
    unsafe fn cudaGraphExecUpdate(
        &self,
        executable: cudaGraphExec_t,
        graph: cudaGraph_t,
        out: *mut cudaGraphExecUpdateResultInfo,
    ) -> Outcome {
        report(out, Reason::cudaGraphExecUpdateError, 0);
        let Some(known) = known(executable) else { return update(self, executable, graph, out) };
        let shape = Shape::of(self, graph)?;
        if let Some((reason, node)) = known.shape.difference(&shape) {
            report(out, reason, node);
            return Err(Failure::Adapter(Status::cudaErrorGraphExecUpdateFailure));
        }
        if known.device.is_some()
            && shape.device(self)?.is_some_and(|new| Some(new) != known.device)
        {
            return Err(UNSUPPORTED);
        }
        // 6.3 and 7.2 report success, and go on running the old one.
        if let Some(node) = shape.first_child_graph() {
            report(out, Reason::cudaGraphExecUpdateErrorNotSupported, node);
            return Err(UNSUPPORTED);
        }
        await_host_nodes(self, executable)?;
        let outcome = shape.with_single_ends(self, || {
            on_its_device(self, known.device, || update(self, executable, graph, out))
        });
        change(executable, |known| {
            known.is_half_updated = outcome.is_err();
            known.shape = Arc::new(shape);
        });
        outcome
    }

    unsafe fn cudaGraphExecHostNodeSetParams(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        host: *const cudaHostNodeParams,
    ) -> Outcome {
        check_type(self, node, NodeType::cudaGraphNodeTypeHost)?;
        await_host_nodes(self, executable)?;
        self.twins.cudaGraphExecHostNodeSetParams(executable, node, host)
    }

    unsafe fn cudaGraphExecChildGraphNodeSetParams(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        graph: cudaGraph_t,
    ) -> Outcome {
        let present = written(|out| self.twins.cudaGraphChildGraphNodeGetGraph(node, out))?;
        let old = Shape::of(self, present)?;
        let new = Shape::of(self, graph)?;
        if old.difference(&new).is_some() {
            return Err(INVALID);
        }
        await_host_nodes(self, executable)?;
        new.events.iter().for_each(|&event| note_event(executable, event));
        // HIP compares the two graphs too.
        let set = || self.twins.cudaGraphExecChildGraphNodeSetParams(executable, node, graph);
        new.with_single_ends(self, || {
            if graph == present { set() } else { old.with_single_ends(self, set) }
        })
    }

    unsafe fn cudaGraphExecEventRecordNodeSetEvent(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        event: cudaEvent_t,
    ) -> Outcome {
        self.twins.cudaGraphExecEventRecordNodeSetEvent(executable, node, event)?;
        note_event(executable, key(event));
        Ok(())
    }
}
