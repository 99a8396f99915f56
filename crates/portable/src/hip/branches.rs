//! HIP runs a graph's branches in several streams, and loses the order between some kinds of node. So
//! while HIP reads a graph, the graph has a form that HIP runs right. It is put back afterwards.

use super::capture::first_of;
use super::shape::Shape;
use super::{Hip, handle, is_before};
use crate::arguments::written;
use crate::failure::Outcome;
use crate::raw::cudaGraphNodeType as NodeType;
use crate::{cudaGraph_t, cudaGraphNode_t};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    AsItIs,
    /// HIP 7.2 orders only the first root behind the stream's work, and may not wait for all leaves.
    SingleEnds,
    /// All in one line.
    Chain,
}

/// The forms that are safe, from the one that leaves most to run side by side.
impl Form {
    pub unsafe fn for_graph(hip: &Hip, shape: &Shape) -> Outcome<Self> {
        let has = |kind: NodeType| shape.nodes.iter().any(|node| node.kind == kind);
        let loses_order = [
            NodeType::cudaGraphNodeTypeGraph,
            NodeType::cudaGraphNodeTypeMemAlloc,
            NodeType::cudaGraphNodeTypeMemFree,
        ];
        Ok(if loses_order.into_iter().any(has) {
            Self::Chain
        } else if is_before(hip, 7, 0) {
            Self::AsItIs
        } else {
            Self::SingleEnds
        })
    }

    pub unsafe fn during(
        self,
        hip: &Hip,
        shape: &Shape,
        work: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let mut undo = Undo::default();
        let outcome = self.give(hip, shape, &mut undo).and_then(|()| work());
        for (graph, chain, edges) in undo.chains {
            replace_edges(hip, graph, &chain, &edges)?;
        }
        undo.nodes
            .into_iter()
            .try_for_each(|node| hip.twins.cudaGraphDestroyNode(node))
            .and(outcome)
    }

    unsafe fn give(self, hip: &Hip, shape: &Shape, undo: &mut Undo) -> Outcome {
        let (graph, node) = (handle(shape.graph), |place: usize| handle(shape.nodes[place].handle));
        let mut add = |after: &[cudaGraphNode_t]| {
            written(|out| hip.twins.cudaGraphAddEmptyNode(out, graph, first_of(after), after.len()))
                .inspect(|&node| undo.nodes.push(node))
        };
        match self {
            Self::AsItIs => {}
            Self::SingleEnds => {
                let [leaves, roots] = [0, 1].map(|end| {
                    let joined: BTreeSet<usize> =
                        shape.edges.iter().map(|edge| edge[end]).collect();
                    (0..shape.nodes.len())
                        .filter(|place| !joined.contains(place))
                        .map(node)
                        .collect::<Vec<_>>()
                });
                if leaves.len() > 1 {
                    add(&leaves)?;
                }
                if roots.len() > 1 {
                    let start = add(&[])?;
                    replace_edges(
                        hip,
                        graph,
                        &[],
                        &roots.iter().map(|&root| [start, root]).collect::<Vec<_>>(),
                    )?;
                }
            }
            // HIP crashes on two empty children.
            Self::Chain if shape.nodes.is_empty() => drop(add(&[])?),
            Self::Chain => {
                let edges: Vec<Edge> = shape.edges.iter().map(|edge| edge.map(node)).collect();
                let chain: Vec<Edge> =
                    in_order(shape).windows(2).map(|pair| [node(pair[0]), node(pair[1])]).collect();
                if chain != edges {
                    replace_edges(hip, graph, &edges, &chain)?;
                    undo.chains.push((graph, chain, edges));
                }
            }
        }
        shape
            .nodes
            .iter()
            .filter_map(|node| node.child.as_ref())
            .try_for_each(|child| self.give(hip, child, undo))
    }
}

type Edge = [cudaGraphNode_t; 2];

#[derive(Default)]
struct Undo {
    nodes: Vec<cudaGraphNode_t>,
    /// A graph, its edges now, and its own.
    chains: Vec<(cudaGraph_t, Vec<Edge>, Vec<Edge>)>,
}

unsafe fn replace_edges(hip: &Hip, graph: cudaGraph_t, old: &[Edge], new: &[Edge]) -> Outcome {
    for [from, to] in old {
        hip.natives.hipGraphRemoveDependencies(graph.cast(), &from.cast(), &to.cast(), 1)?;
    }
    new.iter().try_for_each(|[from, to]| {
        hip.natives.hipGraphAddDependencies(graph.cast(), &from.cast(), &to.cast(), 1)
    })
}

/// Each node after those that it depends on, and otherwise as they were added. A cycle is left out.
fn in_order(shape: &Shape) -> Vec<usize> {
    let (mut awaited, mut next) = (vec![0; shape.nodes.len()], vec![Vec::new(); shape.nodes.len()]);
    for &[from, to] in &shape.edges {
        awaited[to] += 1;
        next[from].push(to);
    }
    let mut ready: BTreeSet<usize> =
        (0..awaited.len()).filter(|&place| awaited[place] == 0).collect();
    let mut order = Vec::new();
    while let Some(place) = ready.pop_first() {
        order.push(place);
        for &later in &next[place] {
            awaited[later] -= 1;
            ready.extend((awaited[later] == 0).then_some(later));
        }
    }
    order
}
