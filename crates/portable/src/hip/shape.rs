//! What a graph consists of.

use super::copy_nodes::{class_of, device_of_copy};
use super::kernel_nodes::device_of_node;
use super::{Hip, Key, handle, key};
use crate::arguments::written;
use crate::failure::Outcome;
use crate::generated::Nodes;
use crate::raw::{cudaGraphExecUpdateResult as Reason, cudaGraphNodeType as NodeType};
use crate::{cudaGraph_t, cudaGraphNode_t, refusals};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_int;
use std::ptr::null_mut;

pub struct Shape {
    pub graph: Key,
    pub nodes: Vec<Node>,
    /// As places in `nodes`. HIP pairs the nodes of two graphs by the order of both lists.
    pub edges: Vec<[usize; 2]>,
}

pub struct Node {
    pub handle: Key,
    pub kind: NodeType,
    /// HIP would update a copy of one class from another as if both were the same.
    copy_class: usize,
    pub child: Option<Shape>,
}

impl Shape {
    pub unsafe fn of(hip: &Hip, graph: cudaGraph_t) -> Outcome<Self> {
        let count = written(|count| hip.twins.cudaGraphGetNodes(graph, null_mut(), count))?;
        let mut handles = vec![null_mut(); count];
        if count > 0 {
            hip.twins.cudaGraphGetNodes(graph, handles.as_mut_ptr(), &mut { count })?;
        }
        let count = written(|count| {
            hip.natives.hipGraphGetEdges(graph.cast(), null_mut(), null_mut(), count)
        })?;
        let [mut from, mut to] = [vec![null_mut(); count], vec![null_mut(); count]];
        if count > 0 {
            hip.natives.hipGraphGetEdges(
                graph.cast(),
                from.as_mut_ptr(),
                to.as_mut_ptr(),
                &mut { count },
            )?;
        }
        let places: BTreeMap<Key, usize> = handles.iter().copied().map(key).zip(0..).collect();
        let edge = |(from, to)| Some([*places.get(&key(from))?, *places.get(&key(to))?]);
        let edges = from.into_iter().zip(to).filter_map(edge).collect();
        let nodes = handles.into_iter().map(|node| Node::of(hip, node)).collect::<Outcome<_>>()?;
        Ok(Self { graph: key(graph), nodes, edges })
    }

    /// Its nodes of one kind, in its child graphs too.
    pub fn all(&self, kind: NodeType) -> Vec<cudaGraphNode_t> {
        let own =
            self.nodes.iter().filter(|node| node.kind == kind).map(|node| handle(node.handle));
        let children = self.nodes.iter().filter_map(|node| node.child.as_ref());
        own.chain(children.flat_map(|child| child.all(kind))).collect()
    }

    /// Whether it has no branch and no child.
    pub fn is_one_line(&self) -> bool {
        let ends =
            |end: usize| self.edges.iter().map(|edge| edge[end]).collect::<BTreeSet<_>>().len();
        let links = self.nodes.len().saturating_sub(1);
        [self.edges.len(), ends(0), ends(1)] == [links; 3]
            && self.nodes.iter().all(|node| node.child.is_none())
    }

    /// The device of those of its kernels that were loaded here, and of the copies that need one.
    pub unsafe fn device(&self, hip: &Hip) -> Outcome<Option<c_int>> {
        let mut devices = BTreeSet::new();
        for node in self.all(NodeType::cudaGraphNodeTypeKernel) {
            devices.extend(device_of_node(hip, node)?);
        }
        for node in self.all(NodeType::cudaGraphNodeTypeMemcpy) {
            devices.extend(device_of_copy(hip, node));
        }
        if devices.len() > 1 {
            Err(refusals::KERNELS_ON_SEVERAL_DEVICES)
        } else {
            Ok(devices.pop_first())
        }
    }

    /// Why `new` cannot update an executable of this shape, and at which of its nodes.
    pub fn difference(&self, new: &Self) -> Option<(Reason, Key)> {
        if (self.nodes.len(), self.edges.len()) != (new.nodes.len(), new.edges.len()) {
            return Some((Reason::cudaGraphExecUpdateErrorTopologyChanged, 0));
        }
        if let Some((_, &[_, to])) = self.edges.iter().zip(&new.edges).find(|(old, new)| old != new)
        {
            return Some((Reason::cudaGraphExecUpdateErrorTopologyChanged, new.nodes[to].handle));
        }
        self.nodes.iter().zip(&new.nodes).find_map(|(old, new)| {
            let reason = if old.kind != new.kind {
                Reason::cudaGraphExecUpdateErrorNodeTypeChanged
            } else if old.copy_class != new.copy_class {
                Reason::cudaGraphExecUpdateErrorParametersChanged
            } else {
                old.child.as_ref()?.difference(new.child.as_ref()?)?.0
            };
            Some((reason, new.handle))
        })
    }
}

impl Node {
    unsafe fn of(hip: &Hip, node: cudaGraphNode_t) -> Outcome<Self> {
        // A kind that CUDA lacks is none of the adapters' concern.
        let kind = written(|out| hip.cudaGraphNodeGetType(node, out))
            .unwrap_or(NodeType::cudaGraphNodeTypeEmpty);
        let copy_class = if kind == NodeType::cudaGraphNodeTypeMemcpy { class_of(node) } else { 0 };
        let child =
            || Shape::of(hip, written(|out| hip.twins.cudaGraphChildGraphNodeGetGraph(node, out))?);
        let child = (kind == NodeType::cudaGraphNodeTypeGraph).then(child).transpose()?;
        Ok(Self { handle: key(node), kind, copy_class, child })
    }
}
