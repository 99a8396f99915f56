//! Capturing streams.

use super::chores::do_chores;
use super::devices::current_device;
use super::open_captures::{forget_ended_captures, is_any_open, note_capture};
use super::{Hip, asked, is_mendable};
use crate::arguments::{give, given_list, offer, offer_plain_edges, refuse_edge_data, written};
use crate::failure::{Failure, Outcome};
use crate::generated::{Capture, pairs};
use crate::raw::{
    cudaError as Status, cudaStreamCaptureMode as Mode, cudaStreamCaptureStatus as State,
};
use crate::{cudaGraph_t, cudaGraphEdgeData, cudaGraphNode_t, cudaStream_t, raw};
use gpu_infer_sys::hip::v7 as native;
use std::ffi::{c_uint, c_ulonglong};
use std::ptr;
use std::ptr::null_mut;

/// Does work of the adapters' own, which no capture must forbid or suffer from.
pub fn relaxed<T>(hip: &Hip, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let mut mode = Mode::cudaStreamCaptureModeRelaxed;
    // SAFETY: the pointer is to a live value.
    let mut exchange = || unsafe { hip.twins.cudaThreadExchangeStreamCaptureMode(&mut mode) };
    exchange()?;
    let outcome = work();
    exchange().and(outcome)
}

/// Where a capturing stream stands.
pub struct Position {
    pub stream: cudaStream_t,
    graph: cudaGraph_t,
    pub capture: c_ulonglong,
    /// What the next node will depend on.
    pub nodes: Vec<cudaGraphNode_t>,
}

impl Position {
    /// Captures the node that `add` makes of a graph and its dependencies.
    pub unsafe fn append(
        &mut self,
        hip: &Hip,
        add: impl FnOnce(*mut cudaGraphNode_t, cudaGraph_t, *const cudaGraphNode_t, usize) -> Outcome,
    ) -> Outcome {
        let node = written(|node| add(node, self.graph, first_of(&self.nodes), self.nodes.len()))?;
        self.nodes = vec![node];
        depend_on(hip, self.stream, &self.nodes, Dependencies::Set)
    }

    pub unsafe fn append_nothing(&mut self, hip: &Hip) -> Outcome {
        self.append(hip, |node, graph, after, count| {
            hip.twins.cudaGraphAddEmptyNode(node, graph, after, count)
        })
    }
}

/// HIP wants null for a list that is empty.
pub fn first_of<T>(list: &[T]) -> *const T {
    list.first().map_or(ptr::null(), |_| list.as_ptr())
}

pub unsafe fn position(hip: &Hip, stream: cudaStream_t) -> Outcome<Option<Position>> {
    if stream.is_null() {
        return Ok(None);
    }
    let (mut capture, mut graph, mut first, mut count) = (0, null_mut(), ptr::null(), 0);
    let state = written(|state| {
        hip.cudaStreamGetCaptureInfo(
            stream,
            state,
            &mut capture,
            &mut graph,
            &mut first,
            null_mut(),
            &mut count,
        )
    })?;
    let nodes = given_list(first, count)?.to_vec();
    Ok((state == State::cudaStreamCaptureStatusActive).then_some(Position {
        stream,
        graph,
        capture,
        nodes,
    }))
}

/// Also true of a capture that has been invalidated.
pub unsafe fn is_capturing(hip: &Hip, stream: cudaStream_t) -> Outcome<bool> {
    Ok(!stream.is_null() && state(hip, stream)? != State::cudaStreamCaptureStatusNone)
}

unsafe fn state(hip: &Hip, stream: cudaStream_t) -> Outcome<State> {
    written(|out| hip.twins.cudaStreamIsCapturing(stream, out))
}

pub enum Dependencies {
    Add = 0,
    Set = 1,
}

pub unsafe fn depend_on(
    hip: &Hip,
    stream: cudaStream_t,
    nodes: &[cudaGraphNode_t],
    how: Dependencies,
) -> Outcome {
    hip.natives.hipStreamUpdateCaptureDependencies(
        stream.cast(),
        first_of(nodes).cast_mut().cast(),
        nodes.len(),
        how as c_uint,
    )
}

/// After a failed end, all versions may leave the streams capturing for good. An empty capture that
/// ends well frees them, but for 6.0 and 6.1. `graph` is the failed one, if HIP has not destroyed it.
unsafe fn leave_capture(hip: &Hip, stream: cudaStream_t, graph: Option<cudaGraph_t>) -> Outcome {
    if !is_capturing(hip, stream)? {
        return Ok(());
    }
    // This fails, and invalidates the capture, after which another can begin.
    let _ = asked(hip, || hip.twins.cudaStreamSynchronize(stream));
    hip.twins.cudaStreamBeginCapture(stream, Mode::cudaStreamCaptureModeRelaxed)?;
    depend_on(hip, stream, &[], Dependencies::Set)?;
    let empty = written(|out| hip.twins.cudaStreamEndCapture(stream, out))?;
    graph.into_iter().chain([empty]).try_for_each(|graph| hip.twins.cudaGraphDestroy(graph))
}

/// Takes the failure of a question about the legacy stream. All versions also fail for a blocking
/// stream that captures on another device.
fn excuse_other_devices(hip: &Hip, error: Failure) -> Outcome {
    let current = current_device(hip)?;
    let is_excused = is_any_open(hip, |device, is_blocking| is_blocking && device != current)
        && !is_any_open(hip, |device, is_blocking| is_blocking && device == current)
        && is_mendable(hip, error, Status::cudaErrorStreamCaptureImplicit);
    if is_excused { Ok(()) } else { Err(error) }
}

impl Capture for Hip {
    unsafe fn cudaStreamBeginCapture(&self, stream: cudaStream_t, mode: Mode) -> Outcome {
        forget_ended_captures(self, None);
        self.twins.cudaStreamBeginCapture(stream, mode)?;
        position(self, stream)?.map_or(Ok(()), |position| note_capture(self, &position, None))
    }

    unsafe fn cudaStreamEndCapture(&self, stream: cudaStream_t, out: *mut cudaGraph_t) -> Outcome {
        let (capture, graph) =
            position(self, stream)?.map(|position| (position.capture, position.graph)).unzip();
        let ended = written(|graph| self.twins.cudaStreamEndCapture(stream, graph));
        // The caller hears of the failed end.
        let _ = match ended.map_err(Failure::code) {
            Ok(_) => Ok(()),
            Err(Status::cudaErrorStreamCaptureInvalidated) => leave_capture(self, stream, None),
            Err(Status::cudaErrorStreamCaptureUnjoined) => leave_capture(self, stream, graph),
            Err(_) => return ended.map(drop),
        };
        forget_ended_captures(self, capture);
        do_chores(self, false);
        offer(out, ended.unwrap_or(null_mut()));
        match ended {
            Ok(graph) if out.is_null() => self.twins.cudaGraphDestroy(graph),
            _ => ended.map(drop),
        }
    }

    unsafe fn cudaStreamIsCapturing(&self, stream: cudaStream_t, out: *mut State) -> Outcome {
        self.twins.cudaStreamIsCapturing(stream, out).or_else(|error| {
            excuse_other_devices(self, error)?;
            give(out, State::cudaStreamCaptureStatusNone)
        })
    }

    unsafe fn cudaStreamGetCaptureInfo(
        &self,
        stream: cudaStream_t,
        state: *mut State,
        id: *mut c_ulonglong,
        graph: *mut cudaGraph_t,
        nodes: *mut *const cudaGraphNode_t,
        edges: *mut *const cudaGraphEdgeData,
        count: *mut usize,
    ) -> Outcome {
        let (stream, graph, nodes) = (stream.cast(), graph.cast(), nodes.cast());
        let mut length = 0;
        let mut native = native::raw::hipStreamCaptureStatus::hipStreamCaptureStatusNone;
        self.natives
            .hipStreamGetCaptureInfo_v2(stream, &mut native, id, graph, nodes, &mut length)
            .or_else(|error| excuse_other_devices(self, error))?;
        give(
            state,
            raw::cudaStreamCaptureStatus(
                self.twins.to_cuda(pairs::cudaStreamCaptureStatus, native.0)?,
            ),
        )?;
        offer(count, length);
        offer_plain_edges(edges, length)
    }

    unsafe fn cudaStreamUpdateCaptureDependencies(
        &self,
        stream: cudaStream_t,
        nodes: *mut cudaGraphNode_t,
        edges: *const cudaGraphEdgeData,
        count: usize,
        flags: c_uint,
    ) -> Outcome {
        refuse_edge_data(edges, count)?;
        let flags = self.twins.flags(pairs::capture_flags, flags)?;
        // HIP 6 would read the null stream, or an invalidated capture's graph.
        if stream.is_null() || state(self, stream)? != State::cudaStreamCaptureStatusActive {
            return Err(Failure::Adapter(Status::cudaErrorIllegalState));
        }
        self.natives.hipStreamUpdateCaptureDependencies(stream.cast(), nodes.cast(), count, flags)
    }
}
