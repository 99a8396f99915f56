//! Copies and memsets that go on from one mapping of virtual memory into the next. HIP 6 calls most
//! of them invalid, and crashes on a node that has one.

use super::copies::{is_empty, one_slice};
use super::virtual_memory::seams_within;
use super::{Hip, is_before};
use crate::failure::{Failure, Outcome};
use crate::generated::Copies;
use crate::raw::cudaError as Status;
use crate::{cudaExtent, cudaMemcpy3DParms, cudaPitchedPtr, cudaPos, cudaStream_t, raw};
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};

static MAY_MEET_SEAMS: AtomicBool = AtomicBool::new(false);

pub fn note_a_mapping(hip: &Hip) {
    MAY_MEET_SEAMS.store(is_before(hip, 7, 0), Ordering::SeqCst);
}

fn may_meet_seams() -> bool {
    MAY_MEET_SEAMS.load(Ordering::SeqCst)
}

/// For a linear range, with which HIP has done nothing if it fails. `work` takes an offset and a size.
pub fn across_mappings(
    to: *const c_void,
    from: *const c_void,
    size: usize,
    work: impl Fn(usize, usize) -> Outcome,
) -> Outcome {
    work(0, size).or_else(move |error| in_pieces([to, from], size, &work, error))
}

fn in_pieces(
    starts: [*const c_void; 2],
    size: usize,
    work: &dyn Fn(usize, usize) -> Outcome,
    error: Failure,
) -> Outcome {
    let mut seams: Vec<usize> =
        starts.iter().flat_map(|start| seams_within(start.addr(), size)).collect();
    if seams.is_empty() || error.code() != Status::cudaErrorInvalidValue {
        return Err(error);
    }
    seams.extend([0, size]);
    seams.sort();
    seams.dedup();
    seams.windows(2).try_for_each(|piece| work(piece[0], piece[1] - piece[0]))
}

pub fn crosses_a_seam(copy: &cudaMemcpy3DParms) -> bool {
    may_meet_seams()
        && (has_seam(copy.dstPtr, copy.dstPos, copy.extent)
            || has_seam(copy.srcPtr, copy.srcPos, copy.extent))
}

/// A 2D copy as a 3D one, if it crosses a seam.
pub fn slice_across_a_seam(
    to: *mut c_void,
    to_pitch: usize,
    from: *const c_void,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: raw::cudaMemcpyKind,
) -> Option<cudaMemcpy3DParms> {
    may_meet_seams()
        .then(|| one_slice(to, to_pitch, from, from_pitch, width, height, kind))
        .filter(crosses_a_seam)
}

/// A single row needs no pitch.
pub fn rows_cross_a_seam(start: *mut c_void, pitch: usize, width: usize, height: usize) -> bool {
    let pitch = if height == 1 { width } else { pitch };
    let rows = cudaPitchedPtr { ptr: start, pitch, xsize: width, ysize: height };
    may_meet_seams() && has_seam(rows, cudaPos::default(), cudaExtent { width, height, depth: 1 })
}

/// A box whose rows are wider than their pitch is left for HIP to refuse.
fn has_seam(memory: cudaPitchedPtr, corner: cudaPos, extent: cudaExtent) -> bool {
    if is_empty(extent) || extent.width > memory.pitch {
        return false;
    }
    let start = row(memory, corner, 0, 0).addr();
    let last = row(memory, corner, extent.height - 1, extent.depth - 1).addr();
    let size = last.wrapping_sub(start).wrapping_add(extent.width);
    !seams_within(start, size).is_empty()
}

fn row(memory: cudaPitchedPtr, corner: cudaPos, y: usize, z: usize) -> *mut c_void {
    let slices = corner.z.wrapping_add(z).wrapping_mul(memory.ysize);
    let rows = slices.wrapping_add(corner.y).wrapping_add(y);
    memory.ptr.wrapping_byte_add(rows.wrapping_mul(memory.pitch)).wrapping_byte_add(corner.x)
}

/// Queues each row as a linear copy.
pub unsafe fn copy_rows(hip: &Hip, copy: &cudaMemcpy3DParms, stream: cudaStream_t) -> Outcome {
    for z in 0..copy.extent.depth {
        for y in 0..copy.extent.height {
            let to = row(copy.dstPtr, copy.dstPos, y, z);
            let from = row(copy.srcPtr, copy.srcPos, y, z);
            hip.cudaMemcpyAsync(to, from, copy.extent.width, copy.kind, stream)?;
        }
    }
    Ok(())
}
