//! Changing an executable graph as a whole, or the nodes of it that reach outside the device.

use super::devices::on_any_device;
use super::events::note_a_record_node;
use super::executables::{Executable, change, known};
use super::nodes::check_type;
use super::shape::{Node, Shape};
use super::{Hip, Key, handle, is_before, key};
use crate::arguments::{offer, written};
use crate::failure::{Failure, INVALID, Outcome};
use crate::generated::{Events, Nodes, Updates, pairs};
use crate::raw::{
    cudaError as Status, cudaGraphExecUpdateResult as Reason, cudaGraphNodeType as NodeType,
};
use crate::{
    cudaEvent_t, cudaGraph_t, cudaGraphExec_t, cudaGraphExecUpdateResultInfo, cudaGraphNode_t,
    cudaHostNodeParams, raw,
};
use gpu_infer_sys::hip::v7 as native;
use std::ptr::null_mut;
use std::sync::Arc;

pub unsafe fn host_calls(hip: &Hip, shape: &Shape) -> Outcome<Arc<[[Key; 2]]>> {
    let call = |node| written(|out| hip.twins.cudaGraphHostNodeGetParams(node, out));
    let words = |host: cudaHostNodeParams| {
        [host.fn_.map_or(0, |function| function as Key), key(host.userData)]
    };
    shape
        .all(NodeType::cudaGraphNodeTypeHost)
        .into_iter()
        .map(|node| call(node).map(words))
        .collect()
}

/// In all versions a queued launch reads a host node's function and argument only when it gets there.
/// So it must end before they change.
unsafe fn change_host_calls(
    hip: &Hip,
    executable: cudaGraphExec_t,
    new: Option<Arc<[[Key; 2]]>>,
) -> Outcome {
    let Some(known) = known(hip, executable) else { return Ok(()) };
    if let Some((event, _)) = known.last_launch.filter(|_| new.is_none() || new != known.host_calls)
    {
        hip.cudaEventSynchronize(handle(event))?;
    }
    change(hip, executable, |known| known.host_calls = new);
    Ok(())
}

pub unsafe fn note_record_nodes(hip: &Hip, shape: &Shape) -> Outcome {
    for node in shape.all(NodeType::cudaGraphNodeTypeEventRecord) {
        note_a_record_node(
            hip,
            written(|out| hip.twins.cudaGraphEventRecordNodeGetEvent(node, out))?,
        );
    }
    Ok(())
}

/// What HIP would get wrong, or find only after it has changed the nodes before.
unsafe fn obstacle(hip: &Hip, known: &Executable, new: &Shape) -> Outcome<Option<(Reason, Key)>> {
    if let Some(difference) = known.shape.difference(new) {
        return Ok(Some(difference));
    }
    if known.device.is_some() && new.device(hip).ok() != Some(known.device) {
        return Ok(Some((Reason::cudaGraphExecUpdateErrorUnsupportedFunctionChange, 0)));
    }
    // A child graph must be set by its node, which HIP knows only in the graph that was instantiated.
    let is_out_of_reach = |(old, new): &(&Node, &Node)| {
        new.child.as_ref().is_some_and(|child| {
            old.handle != new.handle || !child.all(NodeType::cudaGraphNodeTypeGraph).is_empty()
        })
    };
    let mut stuck: Vec<cudaGraphNode_t> = known
        .shape
        .nodes
        .iter()
        .zip(&new.nodes)
        .filter(is_out_of_reach)
        .map(|(_, new)| handle(new.handle))
        .collect();
    // 6.3 cannot update a memset of several rows.
    for node in
        new.all(NodeType::cudaGraphNodeTypeMemset).into_iter().filter(|_| is_before(hip, 6, 4))
    {
        stuck.extend(
            (written(|out| hip.cudaGraphMemsetNodeGetParams(node, out))?.height > 1)
                .then_some(node),
        );
    }
    Ok(stuck.first().map(|&node| (Reason::cudaGraphExecUpdateErrorNotSupported, key(node))))
}

impl Updates for Hip {
    unsafe fn cudaGraphExecUpdate(
        &self,
        executable: cudaGraphExec_t,
        graph: cudaGraph_t,
        out: *mut cudaGraphExecUpdateResultInfo,
    ) -> Outcome {
        let report = |result: Reason, node: Key| {
            offer(
                out,
                cudaGraphExecUpdateResultInfo {
                    result,
                    errorNode: handle(node),
                    errorFromNode: null_mut(),
                },
            );
        };
        let update = || {
            let (mut node, mut reason) =
                (null_mut(), native::raw::hipGraphExecUpdateResult::hipGraphExecUpdateError);
            let outcome = self.natives.hipGraphExecUpdate(
                executable.cast(),
                graph.cast(),
                &mut node,
                &mut reason,
            );
            let reason = self.twins.to_cuda(pairs::cudaGraphExecUpdateResult, reason.0);
            report(
                reason.map_or(Reason::cudaGraphExecUpdateError, raw::cudaGraphExecUpdateResult),
                key(node),
            );
            outcome
        };
        report(Reason::cudaGraphExecUpdateError, 0);
        let Some(known) = known(self, executable) else { return update() };
        let shape = Shape::of(self, graph)?;
        if let Some((reason, node)) = obstacle(self, &known, &shape)? {
            report(reason, node);
            return Err(Failure::Adapter(Status::cudaErrorGraphExecUpdateFailure));
        }
        change_host_calls(self, executable, Some(host_calls(self, &shape)?))?;
        note_record_nodes(self, &shape)?;
        // HIP's update reports success, and goes on running the old children.
        let set_child = |node: &Node| match &node.child {
            Some(child) => self.twins.cudaGraphExecChildGraphNodeSetParams(
                executable,
                handle(node.handle),
                handle(child.graph),
            ),
            None => Ok(()),
        };
        let update = || update().and_then(|()| shape.nodes.iter().try_for_each(set_child));
        let outcome = on_any_device(self, known.device, || known.form.during(self, &shape, update));
        change(self, executable, |known| known.is_half_updated = outcome.is_err());
        outcome
    }

    unsafe fn cudaGraphExecHostNodeSetParams(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        host: *const cudaHostNodeParams,
    ) -> Outcome {
        check_type(self, node, NodeType::cudaGraphNodeTypeHost)?;
        change_host_calls(self, executable, None)?;
        self.twins.cudaGraphExecHostNodeSetParams(executable, node, host)
    }

    /// HIP compares the new graph with the node's own, so both take the executable's form.
    unsafe fn cudaGraphExecChildGraphNodeSetParams(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        graph: cudaGraph_t,
    ) -> Outcome {
        let set = || self.twins.cudaGraphExecChildGraphNodeSetParams(executable, node, graph);
        let present = written(|out| self.twins.cudaGraphChildGraphNodeGetGraph(node, out))?;
        let Some(known) = known(self, executable) else { return set() };
        let (old, new) = (Shape::of(self, present)?, Shape::of(self, graph)?);
        if old.difference(&new).is_some() {
            return Err(INVALID);
        }
        if !new.all(NodeType::cudaGraphNodeTypeHost).is_empty() {
            change_host_calls(self, executable, None)?;
        }
        note_record_nodes(self, &new)?;
        let set = || if graph == present { set() } else { known.form.during(self, &old, set) };
        on_any_device(self, known.device, || known.form.during(self, &new, set))
    }

    unsafe fn cudaGraphExecEventRecordNodeSetEvent(
        &self,
        executable: cudaGraphExec_t,
        node: cudaGraphNode_t,
        event: cudaEvent_t,
    ) -> Outcome {
        self.twins
            .cudaGraphExecEventRecordNodeSetEvent(executable, node, event)
            .map(|()| note_a_record_node(self, event))
    }
}
