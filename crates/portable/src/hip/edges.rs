//! A graph's edges, which carry no data on HIP.

use super::Hip;
use crate::arguments::{clear_edge_data, refuse_edge_data};
use crate::failure::Outcome;
use crate::generated::Edges;
use crate::{cudaGraph_t, cudaGraphEdgeData, cudaGraphNode_t};

impl Edges for Hip {
    unsafe fn cudaGraphAddDependencies(
        &self,
        graph: cudaGraph_t,
        from: *const cudaGraphNode_t,
        to: *const cudaGraphNode_t,
        data: *const cudaGraphEdgeData,
        count: usize,
    ) -> Outcome {
        refuse_edge_data(data, count)?;
        self.natives.hipGraphAddDependencies(graph.cast(), from.cast(), to.cast(), count)
    }

    unsafe fn cudaGraphRemoveDependencies(
        &self,
        graph: cudaGraph_t,
        from: *const cudaGraphNode_t,
        to: *const cudaGraphNode_t,
        data: *const cudaGraphEdgeData,
        count: usize,
    ) -> Outcome {
        refuse_edge_data(data, count)?;
        self.natives.hipGraphRemoveDependencies(graph.cast(), from.cast(), to.cast(), count)
    }

    unsafe fn cudaGraphGetEdges(
        &self,
        graph: cudaGraph_t,
        from: *mut cudaGraphNode_t,
        to: *mut cudaGraphNode_t,
        data: *mut cudaGraphEdgeData,
        count: *mut usize,
    ) -> Outcome {
        self.natives.hipGraphGetEdges(graph.cast(), from.cast(), to.cast(), count)?;
        clear_edge_data(data, *count)
    }

    unsafe fn cudaGraphNodeGetDependencies(
        &self,
        node: cudaGraphNode_t,
        found: *mut cudaGraphNode_t,
        data: *mut cudaGraphEdgeData,
        count: *mut usize,
    ) -> Outcome {
        self.natives.hipGraphNodeGetDependencies(node.cast(), found.cast(), count)?;
        clear_edge_data(data, *count)
    }

    unsafe fn cudaGraphNodeGetDependentNodes(
        &self,
        node: cudaGraphNode_t,
        found: *mut cudaGraphNode_t,
        data: *mut cudaGraphEdgeData,
        count: *mut usize,
    ) -> Outcome {
        self.natives.hipGraphNodeGetDependentNodes(node.cast(), found.cast(), count)?;
        clear_edge_data(data, *count)
    }
}
