//! What the adapters of both vendors do with a C function's arguments.

// Each function's conditions are in its own documentation.
#![allow(unsafe_op_in_unsafe_fn)]

use crate::failure::{INVALID, Outcome};
use crate::generated::pairs;
use crate::generated::twins::Twins;
use crate::{cudaGraphEdgeData, cudaMemLocation, raw, refusals};
use std::ffi::c_int;
use std::{mem, ptr, slice};

/// What a call writes through a pointer.
///
/// # Safety
/// All zeroes must be a `T`, as they are for every C type.
pub unsafe fn written<T>(ask: impl FnOnce(*mut T) -> Outcome) -> Outcome<T> {
    let mut value = mem::zeroed();
    ask(&mut value).map(|()| value)
}

/// Writes a result for the caller.
///
/// # Safety
/// `out` must be null, or valid for a write.
pub unsafe fn give<T>(out: *mut T, value: T) -> Outcome {
    needed(out).map(|()| out.write(value))
}

/// As `give`, for a result that the caller need not want.
///
/// # Safety
/// As for `give`.
pub unsafe fn offer<T>(out: *mut T, value: T) {
    if !out.is_null() {
        out.write(value);
    }
}

pub fn needed<T>(pointer: *const T) -> Outcome {
    if pointer.is_null() { Err(INVALID) } else { Ok(()) }
}

/// # Safety
/// `pointer` must be null, or to a live value.
pub unsafe fn given<'a, T>(pointer: *const T) -> Outcome<&'a T> {
    pointer.as_ref().ok_or(INVALID)
}

/// # Safety
/// `first` must be null, or to `count` live values.
pub unsafe fn given_list<'a, T>(first: *const T, count: usize) -> Outcome<&'a [T]> {
    if count == 0 { Ok(&[]) } else { needed(first).map(|()| slice::from_raw_parts(first, count)) }
}

/// A location's type in the runtime's numbers, and its id.
pub fn location(twins: &Twins, location: &cudaMemLocation) -> Outcome<(u32, c_int)> {
    let kind = twins.to_native(pairs::cudaMemLocationType, location.type_.0)?;
    // SAFETY: every type that another runtime has is one with an `id`.
    Ok((kind, unsafe { location.id() }))
}

/// A location as the calls have it that every release exports: a device, or the code for the host.
pub fn ordinal(location: &cudaMemLocation, host: c_int) -> Option<c_int> {
    match location.type_ {
        raw::cudaMemLocationType::cudaMemLocationTypeDevice => {
            // SAFETY: a device's location has an `id`.
            Some(unsafe { location.id() }).filter(|&id| id >= 0)
        }
        raw::cudaMemLocationType::cudaMemLocationTypeHost => Some(host),
        _ => None,
    }
}

/// As `ordinal`. Some advice ignores the location, which is then often left zero.
pub fn advised_ordinal(
    advice: raw::cudaMemoryAdvise,
    location: &cudaMemLocation,
    host: c_int,
) -> Option<c_int> {
    use raw::cudaMemoryAdvise as Advice;
    let is_ignored = matches!(
        advice,
        Advice::cudaMemAdviseSetReadMostly
            | Advice::cudaMemAdviseUnsetReadMostly
            | Advice::cudaMemAdviseUnsetPreferredLocation
    );
    ordinal(location, host).or(is_ignored.then_some(0))
}

/// The edges of HIP, and of CUDA before 12.3, carry no data.
///
/// # Safety
/// `edges` must be null, or to `count` live values.
pub unsafe fn refuse_edge_data(edges: *const cudaGraphEdgeData, count: usize) -> Outcome {
    let has_data = |edge: &cudaGraphEdgeData| [edge.from_port, edge.to_port, edge.type_] != [0; 3];
    let edges = if edges.is_null() { &[] } else { slice::from_raw_parts(edges, count) };
    if edges.iter().any(has_data) { Err(refusals::EDGE_DATA) } else { Ok(()) }
}

/// # Safety
/// `edges` must be null, or valid for `count` writes.
pub unsafe fn clear_edge_data(edges: *mut cudaGraphEdgeData, count: usize) -> Outcome {
    if !edges.is_null() {
        edges.write_bytes(0, count);
    }
    Ok(())
}

/// Where a runtime has no data for a capture's edges, each is the plain one.
///
/// # Safety
/// `out` must be null, or valid for a write.
pub unsafe fn offer_plain_edges(out: *mut *const cudaGraphEdgeData, count: usize) -> Outcome {
    const MOST: usize = 1024;
    static ZEROES: [u64; MOST] = [0; MOST];
    const { assert!(size_of::<cudaGraphEdgeData>() == size_of::<u64>()) };
    if !out.is_null() && count > MOST {
        return Err(refusals::MANY_EDGES);
    }
    offer(out, ptr::from_ref(&ZEROES).cast());
    Ok(())
}
