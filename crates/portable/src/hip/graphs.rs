//! Copying a graph, and the objects that it keeps alive.

use super::devices::on_any_device;
use super::shape::Shape;
use super::{Hip, is_before};
use crate::failure::Outcome;
use crate::generated::{Graphs, pairs};
use crate::{cudaGraph_t, cudaUserObject_t, refusals};
use std::ffi::c_uint;

impl Graphs for Hip {
    unsafe fn cudaGraphClone(&self, out: *mut cudaGraph_t, graph: cudaGraph_t) -> Outcome {
        on_any_device(self, Shape::of(self, graph)?.device(self)?, || {
            self.twins.cudaGraphClone(out, graph)
        })
    }

    /// In 6.0 and 6.1 the object dies with the graph, while an executable still needs it.
    unsafe fn cudaGraphRetainUserObject(
        &self,
        graph: cudaGraph_t,
        object: cudaUserObject_t,
        count: c_uint,
        flags: c_uint,
    ) -> Outcome {
        let flags = self.twins.flags(pairs::retain_flags, flags)?;
        if is_before(self, 6, 2) {
            Err(refusals::EARLY_USER_OBJECTS)
        } else {
            self.twins.cudaGraphRetainUserObject(graph, object, count, flags)
        }
    }
}
