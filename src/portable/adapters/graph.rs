//! Capturing a stream, and updating a graph. HIP's edges, and those of CUDA before 12.3, carry no data.

use super::fill;
use crate::portable::*;
use std::ffi::{c_uint, c_ulonglong};
use std::ptr;

pub unsafe fn cudaStreamGetCaptureInfo(
    call: Call,
    stream: cudaStream_t,
    status: *mut raw::cudaStreamCaptureStatus,
    id: *mut c_ulonglong,
    graph: *mut cudaGraph_t,
    nodes: *mut *const cudaGraphNode_t,
    edges: *mut *const cudaGraphEdgeData,
    count: *mut usize,
) -> Result<(), Error> {
    // The caller would read an array that the runtime must own.
    if !edges.is_null() {
        return Err(call.unsupported());
    }
    // SAFETY: the pointers are the caller's, and a raw enum is a `u32`.
    unsafe {
        let ask = |to: *mut u32| match call.is_hip() {
            true => native!(call.hip.hipStreamGetCaptureInfo_v2(
                stream.cast(),
                to.cast(),
                id,
                graph.cast(),
                nodes.cast(),
                count
            )),
            false => native!(call.cuda_12.cudaStreamGetCaptureInfo(
                stream.cast(),
                to.cast(),
                id,
                graph.cast(),
                nodes.cast(),
                count
            )),
        };
        fill(status, ask, |&native| {
            call.to_cuda(pairs::cudaStreamCaptureStatus, native).map(raw::cudaStreamCaptureStatus)
        })
    }
}

pub unsafe fn cudaStreamUpdateCaptureDependencies(
    call: Call,
    stream: cudaStream_t,
    nodes: *mut cudaGraphNode_t,
    edges: *const cudaGraphEdgeData,
    count: usize,
    flags: c_uint,
) -> Result<(), Error> {
    let is_plain = |edge: &cudaGraphEdgeData| [edge.from_port, edge.to_port, edge.type_] == [0; 3];
    // SAFETY: the caller's list of edges is null, or has `count` entries.
    if !edges.is_null() && !(0..count).all(|index| is_plain(unsafe { &*edges.add(index) })) {
        return Err(call.unsupported());
    }
    let flags = call.flags(pairs::capture_flags, flags)?;
    // SAFETY: passed on to the caller.
    unsafe {
        if call.is_hip() {
            native!(call.hip.hipStreamUpdateCaptureDependencies(
                stream.cast(),
                nodes.cast(),
                count,
                flags
            ))
        } else {
            native!(call.cuda_12.cudaStreamUpdateCaptureDependencies(
                stream.cast(),
                nodes.cast(),
                count,
                flags
            ))
        }
    }
}

pub unsafe fn cudaGraphExecUpdate(
    call: Call,
    executable: cudaGraphExec_t,
    graph: cudaGraph_t,
    out: *mut cudaGraphExecUpdateResultInfo,
) -> Result<(), Error> {
    const FAILED: raw::cudaGraphExecUpdateResult =
        raw::cudaGraphExecUpdateResult::cudaGraphExecUpdateError;
    let (mut node, mut native) =
        (ptr::null_mut(), hip::raw::hipGraphExecUpdateResult::hipGraphExecUpdateError);
    // SAFETY: the handles are the caller's, and the pointers are to live values.
    let outcome = unsafe {
        native!(call.hip.hipGraphExecUpdate(
            executable.cast(),
            graph.cast(),
            &mut node,
            &mut native
        ))
    };
    // It is after a failure that the caller reads this.
    if !out.is_null() {
        let result = call
            .to_cuda(pairs::cudaGraphExecUpdateResult, native.0)
            .map_or(FAILED, raw::cudaGraphExecUpdateResult);
        // SAFETY: passed on to the caller.
        unsafe {
            out.write(cudaGraphExecUpdateResultInfo {
                result,
                errorNode: node.cast(),
                errorFromNode: ptr::null_mut(),
            })
        };
    }
    outcome
}
