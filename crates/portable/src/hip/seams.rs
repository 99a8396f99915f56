//! Copies and memsets that go on from one mapping of virtual memory into the next. HIP 6 calls most
//! of them invalid, and crashes on a node that has one.

use super::copies::is_empty;
use super::{Hip, asked, is_before, is_mendable, key};
use crate::arguments::written;
use crate::failure::Outcome;
use crate::generated::Copies;
use crate::raw::cudaError as Status;
use crate::{cudaExtent, cudaMemcpy3DParms, cudaPitchedPtr, cudaPos, cudaStream_t};
use std::ffi::c_void;
use std::ops::Range;

/// The allocation or the mapping that has this address.
pub fn allocation_at(hip: &Hip, address: *const c_void) -> Option<Range<usize>> {
    let mut size = 0;
    // SAFETY: HIP looks the address up, and the results are a pointer and an integer.
    let ask = || unsafe {
        written(|out| hip.natives.hipMemGetAddressRange(out, &mut size, address.cast_mut()))
    };
    let start = key(asked(hip, ask).ok()?);
    Some(start..start + size).filter(|range| range.contains(&address.addr()))
}

/// The offsets in a range at which another mapping begins, if all of the range is mapped.
pub fn seams_within(hip: &Hip, start: *const c_void, size: usize) -> Vec<usize> {
    let mut seams = Vec::new();
    while let Some(mapping) =
        allocation_at(hip, start.wrapping_byte_add(*seams.last().unwrap_or(&0)))
    {
        match mapping.end - start.addr() {
            end if end >= size => return seams,
            end => seams.push(end),
        }
    }
    Vec::new()
}

/// For a linear range, with which HIP has done nothing if it fails. `work` takes an offset and a size.
pub fn across_mappings(
    hip: &Hip,
    starts: [*const c_void; 2],
    size: usize,
    work: impl Fn(usize, usize) -> Outcome,
) -> Outcome {
    work(0, size).or_else(|error| {
        let mut seams: Vec<usize> =
            starts.iter().flat_map(|&start| seams_within(hip, start, size)).collect();
        if seams.is_empty() || !is_mendable(hip, error, Status::cudaErrorInvalidValue) {
            return Err(error);
        }
        seams.extend([0, size]);
        seams.sort();
        seams.dedup();
        seams.windows(2).try_for_each(|piece| work(piece[0], piece[1] - piece[0]))
    })
}

pub fn crosses_a_seam(hip: &Hip, copy: &cudaMemcpy3DParms) -> bool {
    has_seam(hip, copy.dstPtr, copy.dstPos, copy.extent)
        || has_seam(hip, copy.srcPtr, copy.srcPos, copy.extent)
}

/// A single row needs no pitch.
pub fn rows_cross_a_seam(
    hip: &Hip,
    start: *mut c_void,
    pitch: usize,
    width: usize,
    height: usize,
) -> bool {
    let pitch = if height == 1 { width } else { pitch };
    let rows = cudaPitchedPtr { ptr: start, pitch, xsize: width, ysize: height };
    has_seam(hip, rows, cudaPos::default(), cudaExtent { width, height, depth: 1 })
}

/// A box whose rows are wider than their pitch is left for HIP to refuse.
fn has_seam(hip: &Hip, memory: cudaPitchedPtr, corner: cudaPos, extent: cudaExtent) -> bool {
    if !is_before(hip, 7, 0) || is_empty(extent) || extent.width > memory.pitch {
        return false;
    }
    let (start, last) =
        (row(memory, corner, 0, 0), row(memory, corner, extent.height - 1, extent.depth - 1));
    !seams_within(hip, start, last.addr().wrapping_sub(start.addr()).wrapping_add(extent.width))
        .is_empty()
}

pub fn row(memory: cudaPitchedPtr, corner: cudaPos, y: usize, z: usize) -> *mut c_void {
    let slices = corner.z.wrapping_add(z).wrapping_mul(memory.ysize);
    let rows = slices.wrapping_add(corner.y).wrapping_add(y);
    memory.ptr.wrapping_byte_add(rows.wrapping_mul(memory.pitch)).wrapping_byte_add(corner.x)
}

/// Queues each row as a linear copy.
pub unsafe fn copy_rows(hip: &Hip, copy: &cudaMemcpy3DParms, stream: cudaStream_t) -> Outcome {
    for (z, y) in (0..copy.extent.depth).flat_map(|z| (0..copy.extent.height).map(move |y| (z, y)))
    {
        let (to, from) = (row(copy.dstPtr, copy.dstPos, y, z), row(copy.srcPtr, copy.srcPos, y, z));
        hip.cudaMemcpyAsync(to, from, copy.extent.width, copy.kind, stream)?;
    }
    Ok(())
}
