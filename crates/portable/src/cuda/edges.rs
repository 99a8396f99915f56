//! A graph's edges on CUDA 12, where they carry data only from 12.3.

use super::{Cuda, Twelve};
use crate::arguments::{clear_edge_data, refuse_edge_data};
use crate::failure::Outcome;
use crate::generated::Edges;
use crate::{cudaGraph_t, cudaGraphEdgeData, cudaGraphNode_t};

impl<Images> Edges for Cuda<Twelve<Images>> {
    unsafe fn cudaGraphAddDependencies(
        &self,
        graph: cudaGraph_t,
        from: *const cudaGraphNode_t,
        to: *const cudaGraphNode_t,
        data: *const cudaGraphEdgeData,
        count: usize,
    ) -> Outcome {
        if self.twins.cudaGraphAddDependencies.is_some() {
            return self.twins.cudaGraphAddDependencies(graph, from, to, data, count);
        }
        refuse_edge_data(data, count)?;
        Ok(self.major.binding.cudaGraphAddDependencies(graph, from, to, count)?)
    }

    unsafe fn cudaGraphRemoveDependencies(
        &self,
        graph: cudaGraph_t,
        from: *const cudaGraphNode_t,
        to: *const cudaGraphNode_t,
        data: *const cudaGraphEdgeData,
        count: usize,
    ) -> Outcome {
        if self.twins.cudaGraphRemoveDependencies.is_some() {
            return self.twins.cudaGraphRemoveDependencies(graph, from, to, data, count);
        }
        refuse_edge_data(data, count)?;
        Ok(self.major.binding.cudaGraphRemoveDependencies(graph, from, to, count)?)
    }

    unsafe fn cudaGraphGetEdges(
        &self,
        graph: cudaGraph_t,
        from: *mut cudaGraphNode_t,
        to: *mut cudaGraphNode_t,
        data: *mut cudaGraphEdgeData,
        count: *mut usize,
    ) -> Outcome {
        if self.twins.cudaGraphGetEdges.is_some() {
            return self.twins.cudaGraphGetEdges(graph, from, to, data, count);
        }
        self.major.binding.cudaGraphGetEdges(graph, from, to, count)?;
        clear_edge_data(data, *count)
    }

    unsafe fn cudaGraphNodeGetDependencies(
        &self,
        node: cudaGraphNode_t,
        found: *mut cudaGraphNode_t,
        data: *mut cudaGraphEdgeData,
        count: *mut usize,
    ) -> Outcome {
        if self.twins.cudaGraphNodeGetDependencies.is_some() {
            return self.twins.cudaGraphNodeGetDependencies(node, found, data, count);
        }
        self.major.binding.cudaGraphNodeGetDependencies(node, found, count)?;
        clear_edge_data(data, *count)
    }

    unsafe fn cudaGraphNodeGetDependentNodes(
        &self,
        node: cudaGraphNode_t,
        found: *mut cudaGraphNode_t,
        data: *mut cudaGraphEdgeData,
        count: *mut usize,
    ) -> Outcome {
        if self.twins.cudaGraphNodeGetDependentNodes.is_some() {
            return self.twins.cudaGraphNodeGetDependentNodes(node, found, data, count);
        }
        self.major.binding.cudaGraphNodeGetDependentNodes(node, found, count)?;
        clear_edge_data(data, *count)
    }
}
