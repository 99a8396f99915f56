//! Memsets. A synchronous or an empty one harms a capture as a copy does.

use super::capture::is_capturing;
use super::copies::{await_null_stream, is_empty};
use super::devices::on_device;
use super::memory::type_of;
use super::open_captures::abroad;
use super::seams::{across_mappings, allocation_at, row, rows_cross_a_seam};
use super::{Hip, is_before};
use crate::failure::Outcome;
use crate::generated::{Memsets, Nodes};
use crate::raw::cudaMemoryType as Type;
use crate::{cudaExtent, cudaMemsetParams, cudaPitchedPtr, cudaPos, cudaStream_t, refusals};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

/// As HIP's own does, it also waits unless it starts where an allocation starts.
unsafe fn await_memset(hip: &Hip, to: *mut c_void) -> Outcome {
    let is_at_the_start = allocation_at(hip, to).is_some_and(|range| range.start == to.addr());
    await_null_stream(hip, is_at_the_start.then_some(to.cast_const()).as_slice())
}

/// All versions set rows in the host's memory as if they lay back to back.
pub unsafe fn is_on_the_host(hip: &Hip, memory: *mut c_void) -> bool {
    matches!(type_of(hip, memory), Ok(Type::cudaMemoryTypeHost | Type::cudaMemoryTypeManaged))
}

/// Tells whether it has captured the memset.
unsafe fn capture_if_abroad(
    hip: &Hip,
    dst: *mut c_void,
    pitch: usize,
    value: c_int,
    [width, height]: [usize; 2],
    stream: cudaStream_t,
) -> Outcome<bool> {
    let Some((mut position, device)) = abroad(hip, stream)? else { return Ok(false) };
    let value = u32::from(value as u8);
    let rows = cudaMemsetParams { dst, pitch, value, elementSize: 1, width, height };
    on_device(hip, device, || {
        position.append(hip, |node, graph, after, count| {
            hip.cudaGraphAddMemsetNode(node, graph, after, count, &rows)
        })
    })?;
    Ok(true)
}

impl Memsets for Hip {
    unsafe fn cudaMemset(&self, to: *mut c_void, value: c_int, size: usize) -> Outcome {
        self.cudaMemsetAsync(to, value, size, null_mut()).and_then(|()| await_memset(self, to))
    }

    unsafe fn cudaMemset2D(
        &self,
        to: *mut c_void,
        pitch: usize,
        value: c_int,
        width: usize,
        height: usize,
    ) -> Outcome {
        self.cudaMemset2DAsync(to, pitch, value, width, height, null_mut())
            .and_then(|()| await_memset(self, to))
    }

    unsafe fn cudaMemset3D(&self, to: cudaPitchedPtr, value: c_int, extent: cudaExtent) -> Outcome {
        self.cudaMemset3DAsync(to, value, extent, null_mut())
            .and_then(|()| await_memset(self, to.ptr))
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
        if capture_if_abroad(self, to, size, value, [size, 1], stream)? {
            return Ok(());
        }
        across_mappings(self, [to; 2], size, |at, size| {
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
        let has_gaps = width < pitch && is_on_the_host(self, to);
        if width == 0
            || height == 0
            || has_gaps
            || rows_cross_a_seam(self, to, pitch, width, height)
        {
            return (0..height).try_for_each(|row| {
                self.cudaMemsetAsync(to.wrapping_byte_add(row * pitch), value, width, stream)
            });
        }
        if is_before(self, 6, 2) && is_capturing(self, stream)? {
            return Err(refusals::CAPTURED_ROWS);
        }
        if capture_if_abroad(self, to, pitch, value, [width, height], stream)? {
            return Ok(());
        }
        self.twins.cudaMemset2DAsync(to, pitch, value, width, height, stream)
    }

    /// HIP 6 captures the slices as if they lay back to back.
    unsafe fn cudaMemset3DAsync(
        &self,
        to: cudaPitchedPtr,
        value: c_int,
        extent: cudaExtent,
        stream: cudaStream_t,
    ) -> Outcome {
        if !(is_empty(extent)
            || is_on_the_host(self, to.ptr)
            || abroad(self, stream)?.is_some()
            || (is_before(self, 7, 0) && is_capturing(self, stream)?))
        {
            return self.twins.cudaMemset3DAsync(to, value, extent, stream);
        }
        let set = |slice| {
            self.cudaMemset2DAsync(
                row(to, cudaPos::default(), 0, slice),
                to.pitch,
                value,
                extent.width,
                extent.height,
                stream,
            )
        };
        (0..extent.depth).try_for_each(set)
    }
}
