//! What a graph consists of, as far as its executable needs to remember.

use super::copy_nodes::is_linear;
use super::kernels::device_of_function;
use super::{Hip, Key, handle, is_before, key};
use crate::arguments::written;
use crate::failure::{Outcome, UNSUPPORTED};
use crate::generated::KernelNodes;
use crate::{cudaGraph_t, cudaGraphNode_t, raw};
use gpu_infer_sys::hip::v7 as native;
use native::raw::hipGraphNodeType as NodeType;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::ptr;
use std::ptr::null_mut;

#[derive(Clone, Default)]
pub struct Shape {
    graph: Key,
    /// In the order in which HIP pairs the nodes of two graphs.
    nodes: Vec<Node>,
    /// The events that it records, in its child graphs too.
    pub events: Vec<Key>,
    /// The memory that it allocates and does not free.
    pub allocated: Vec<Key>,
    /// The memory of other graphs that it frees.
    pub freed: Vec<Key>,
}

#[derive(Clone)]
struct Node {
    handle: Key,
    kind: NodeType,
    /// HIP would update a linear copy from a 3D one as if both were linear.
    is_linear_copy: bool,
    /// The places in `nodes` of what it depends on.
    after: Vec<usize>,
    child: Option<Shape>,
}

/// Asks once for the number of nodes, and once for the nodes.
fn listed(
    ask: &dyn Fn(*mut cudaGraphNode_t, *mut usize) -> Outcome,
) -> Outcome<Vec<cudaGraphNode_t>> {
    let mut count = 0;
    ask(null_mut(), &mut count)?;
    let mut nodes = vec![null_mut(); count];
    if count > 0 {
        ask(nodes.as_mut_ptr(), &mut count)?;
    }
    Ok(nodes)
}

impl Shape {
    pub unsafe fn of(hip: &Hip, graph: cudaGraph_t) -> Outcome<Self> {
        let handles = listed(&|out, count| hip.twins.cudaGraphGetNodes(graph, out, count))?;
        let places: BTreeMap<_, _> = handles.iter().copied().zip(0..).collect();
        let mut shape = Self { graph: key(graph), ..Self::default() };
        for node in handles {
            let kind = written(|out| hip.natives.hipGraphNodeGetType(node.cast(), out))?;
            let earlier = listed(&|out, count| {
                hip.natives.hipGraphNodeGetDependencies(node.cast(), out.cast(), count)
            })?;
            let mut after: Vec<usize> =
                earlier.iter().filter_map(|node| places.get(node)).copied().collect();
            after.sort_unstable();
            let mut child = None;
            if kind == NodeType::hipGraphNodeTypeGraph {
                let graph = written(|out| hip.twins.cudaGraphChildGraphNodeGetGraph(node, out))?;
                shape.events.extend(&child.insert(Self::of(hip, graph)?).events);
            }
            shape.note_effect(hip, node, kind)?;
            let is_linear_copy = kind == NodeType::hipGraphNodeTypeMemcpy && is_linear(hip, node)?;
            shape.nodes.push(Node { handle: key(node), kind, is_linear_copy, after, child });
        }
        Ok(shape)
    }

    unsafe fn note_effect(&mut self, hip: &Hip, node: cudaGraphNode_t, kind: NodeType) -> Outcome {
        match kind {
            NodeType::hipGraphNodeTypeEventRecord => {
                let event = written(|out| hip.twins.cudaGraphEventRecordNodeGetEvent(node, out))?;
                self.events.push(key(event));
            }
            NodeType::hipGraphNodeTypeMemAlloc => {
                let allocation =
                    written(|out| hip.natives.hipGraphMemAllocNodeGetParams(node.cast(), out))?;
                self.allocated.push(key(allocation.dptr));
            }
            NodeType::hipGraphNodeTypeMemFree => {
                let memory: Key = written(|out: *mut Key| {
                    hip.twins.cudaGraphMemFreeNodeGetParams(node, out.cast())
                })?;
                match self.allocated.iter().rposition(|&own| own == memory) {
                    Some(place) => drop(self.allocated.swap_remove(place)),
                    None => self.freed.push(memory),
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn calls_the_host(&self) -> bool {
        self.nodes.iter().any(|node| {
            node.kind == NodeType::hipGraphNodeTypeHost
                || node.child.as_ref().is_some_and(Self::calls_the_host)
        })
    }

    pub fn first_child_graph(&self) -> Option<Key> {
        self.nodes.iter().find(|node| node.child.is_some()).map(|node| node.handle)
    }

    /// The device of its kernels. All versions would run them all on the device of the launch.
    pub unsafe fn device(&self, hip: &Hip) -> Outcome<Option<c_int>> {
        let mut found = None;
        for node in &self.nodes {
            let device = if let Some(child) = &node.child {
                child.device(hip)?
            } else if node.kind == NodeType::hipGraphNodeTypeKernel {
                let launch =
                    written(|out| hip.cudaGraphKernelNodeGetParams(handle(node.handle), out))?;
                device_of_function(key(launch.func))
            } else {
                None
            };
            if found.zip(device).is_some_and(|(one, other)| one != other) {
                return Err(UNSUPPORTED);
            }
            found = found.or(device);
        }
        Ok(found)
    }

    /// Why `new` cannot update an executable of this shape, and at which of its nodes.
    pub fn difference(&self, new: &Self) -> Option<(raw::cudaGraphExecUpdateResult, Key)> {
        use raw::cudaGraphExecUpdateResult as Reason;
        if self.nodes.len() != new.nodes.len() {
            return Some((Reason::cudaGraphExecUpdateErrorTopologyChanged, 0));
        }
        self.nodes.iter().zip(&new.nodes).find_map(|(old, new)| {
            let reason = if old.after != new.after {
                Reason::cudaGraphExecUpdateErrorTopologyChanged
            } else if old.kind != new.kind {
                Reason::cudaGraphExecUpdateErrorNodeTypeChanged
            } else if old.is_linear_copy != new.is_linear_copy {
                Reason::cudaGraphExecUpdateErrorParametersChanged
            } else {
                old.child.as_ref()?.difference(new.child.as_ref()?)?.0
            };
            Some((reason, new.handle))
        })
    }

    /// HIP 7.2 orders only a graph's first root behind the stream's work, and may not wait for all of
    /// its leaves. So while HIP reads the graph, empty nodes give it one root and one leaf.
    pub unsafe fn with_single_ends(&self, hip: &Hip, work: impl FnOnce() -> Outcome) -> Outcome {
        if is_before(hip, 7, 0) {
            return work();
        }
        let mut added = Vec::new();
        let outcome = self.add_ends(hip, &mut added).and_then(|()| work());
        outcome.and(added.into_iter().try_for_each(|node| hip.twins.cudaGraphDestroyNode(node)))
    }

    unsafe fn add_ends(&self, hip: &Hip, added: &mut Vec<cudaGraphNode_t>) -> Outcome {
        let graph: cudaGraph_t = handle(self.graph);
        let mut roots: Vec<cudaGraphNode_t> = Vec::new();
        let mut leaves: Vec<cudaGraphNode_t> =
            self.nodes.iter().map(|node| handle(node.handle)).collect();
        for node in &self.nodes {
            if node.after.is_empty() {
                roots.push(handle(node.handle));
            }
            node.after.iter().for_each(|&place| leaves[place] = null_mut());
            node.child.as_ref().map_or(Ok(()), |child| child.add_ends(hip, added))?;
        }
        leaves.retain(|leaf| !leaf.is_null());

        let mut add = |after: &[cudaGraphNode_t]| {
            let first = if after.is_empty() { ptr::null() } else { after.as_ptr() };
            written(|out| hip.twins.cudaGraphAddEmptyNode(out, graph, first, after.len()))
                .inspect(|&node| added.push(node))
        };
        if leaves.len() > 1 {
            add(&leaves)?;
        }
        if roots.len() > 1 {
            let starts = vec![add(&[])?; roots.len()];
            hip.natives.hipGraphAddDependencies(
                graph.cast(),
                starts.as_ptr().cast(),
                roots.as_ptr().cast(),
                roots.len(),
            )?;
        }
        Ok(())
    }
}
