//! The last error.

use super::Hip;
use crate::failure::Outcome;
use crate::generated::LastError;

impl LastError for Hip {
    unsafe fn cudaGetLastError(&self) -> Outcome {
        // HIP's own has the adapters' questions.
        let _ = self.twins.cudaGetLastError();
        crate::last_error::LAST.take().map_or(Ok(()), Err)
    }

    unsafe fn cudaPeekAtLastError(&self) -> Outcome {
        crate::last_error::LAST.get().map_or(Ok(()), Err)
    }
}
