//! The objects that a graph keeps alive.

use super::{Hip, is_before};
use crate::failure::{Outcome, UNSUPPORTED};
use crate::generated::{Graphs, pairs};
use crate::{cudaGraph_t, cudaUserObject_t};
use std::ffi::c_uint;

impl Graphs for Hip {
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
            Err(UNSUPPORTED)
        } else {
            self.twins.cudaGraphRetainUserObject(graph, object, count, flags)
        }
    }
}
