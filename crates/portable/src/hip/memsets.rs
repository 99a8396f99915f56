//! Memsets that HIP runs at the wrong time, or that harm a capture.

use super::capture::{is_any_capture_open, is_capturing};
use super::copies::{is_empty, synchronous};
use super::seams::{across_mappings, rows_cross_a_seam};
use super::{Hip, is_before};
use crate::failure::{Outcome, UNSUPPORTED};
use crate::generated::Memsets;
use crate::{cudaExtent, cudaPitchedPtr, cudaStream_t};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

/// 6.0 and 6.1 fail to capture a 2D memset.
unsafe fn refuse_captured_rows(hip: &Hip, stream: cudaStream_t) -> Outcome {
    if is_before(hip, 6, 2) && is_capturing(hip, stream)? { Err(UNSUPPORTED) } else { Ok(()) }
}

impl Memsets for Hip {
    unsafe fn cudaMemset2D(
        &self,
        to: *mut c_void,
        pitch: usize,
        value: c_int,
        width: usize,
        height: usize,
    ) -> Outcome {
        synchronous(self, &|| self.twins.cudaMemset2D(to, pitch, value, width, height), &|| {
            self.twins.cudaMemset2DAsync(to, pitch, value, width, height, null_mut())
        })
    }

    unsafe fn cudaMemset3D(&self, to: cudaPitchedPtr, value: c_int, extent: cudaExtent) -> Outcome {
        synchronous(self, &|| self.twins.cudaMemset3D(to, value, extent), &|| {
            self.twins.cudaMemset3DAsync(to, value, extent, null_mut())
        })
    }

    unsafe fn cudaMemset(&self, to: *mut c_void, value: c_int, size: usize) -> Outcome {
        across_mappings(to, to, size, move |at, size| {
            synchronous(
                self,
                &|| self.twins.cudaMemset(to.wrapping_byte_add(at), value, size),
                &|| self.twins.cudaMemsetAsync(to.wrapping_byte_add(at), value, size, null_mut()),
            )
        })
    }

    unsafe fn cudaMemsetAsync(
        &self,
        to: *mut c_void,
        value: c_int,
        size: usize,
        stream: cudaStream_t,
    ) -> Outcome {
        if size == 0 {
            return Ok(());
        }
        across_mappings(to, to, size, move |at, size| {
            self.twins.cudaMemsetAsync(to.wrapping_byte_add(at), value, size, stream)
        })
    }

    unsafe fn cudaMemset2DAsync(
        &self,
        to: *mut c_void,
        pitch: usize,
        value: c_int,
        width: usize,
        height: usize,
        stream: cudaStream_t,
    ) -> Outcome {
        if is_any_capture_open(self) {
            if width == 0 || height == 0 {
                return Ok(());
            }
            if rows_cross_a_seam(to, pitch, width, height) {
                let set = |row| {
                    self.cudaMemsetAsync(to.wrapping_byte_add(row * pitch), value, width, stream)
                };
                return (0..height).try_for_each(set);
            }
            refuse_captured_rows(self, stream)?;
        }
        self.twins.cudaMemset2DAsync(to, pitch, value, width, height, stream)
    }

    /// HIP 6 captures the slices as if they lay back to back, and 6.0 and 6.1 drop them.
    unsafe fn cudaMemset3DAsync(
        &self,
        to: cudaPitchedPtr,
        value: c_int,
        extent: cudaExtent,
        stream: cudaStream_t,
    ) -> Outcome {
        if is_empty(extent) {
            return Ok(());
        }
        if !is_before(self, 7, 0) || !is_capturing(self, stream)? {
            return self.twins.cudaMemset3DAsync(to, value, extent, stream);
        }
        (0..extent.depth).try_for_each(|slice| {
            let first = to.ptr.wrapping_byte_add(slice * to.pitch * to.ysize);
            self.cudaMemset2DAsync(first, to.pitch, value, extent.width, extent.height, stream)
        })
    }
}
