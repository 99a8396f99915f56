//! Capturing streams, and knowing which do.

use super::events::{HAZARDS, note_complete_events};
use super::legacy_stream::excuse_other_devices;
use super::streams::{device_of_stream, stream_key};
use super::{Hip, Key, handle, key, locked};
use crate::arguments::{give, given_list, offer, offer_plain_edges, refuse_edge_data, written};
use crate::failure::{Failure, Outcome};
use crate::generated::{Capture, pairs};
use crate::raw::cudaError as Status;
use crate::raw::cudaStreamCaptureMode as Mode;
use crate::raw::cudaStreamCaptureStatus as State;
use crate::{
    cudaGraph_t, cudaGraphEdgeData, cudaGraphNode_t, cudaStream_t, cudaStreamNonBlocking,
    cudaStreamPerThread, raw,
};
use gpu_infer_sys::hip::v7 as native;
use std::ffi::{c_int, c_uint, c_ulonglong};
use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{ptr, thread};

/// What a capture adds to `Hip::capture_gate`.
const ONE_CAPTURE: u64 = 1 << 32;

static CAPTURING: Mutex<Vec<Member>> = Mutex::new(Vec::new());

/// A stream in a capture.
#[derive(Clone, Copy)]
struct Member {
    stream: Key,
    /// The handle, unless that means another stream to each thread.
    handle: Option<Key>,
    capture: c_ulonglong,
    is_origin: bool,
    device: c_int,
    /// Whether the legacy stream waits for it.
    is_blocking: bool,
}

pub fn is_any_capture_open(hip: &Hip) -> bool {
    hip.capture_gate.load(Ordering::SeqCst) >= ONE_CAPTURE
}

/// Returns once the calls that no capture may meet have ended.
fn count_an_open_capture(hip: &Hip) {
    HAZARDS.fetch_add(1, Ordering::SeqCst);
    hip.capture_gate.fetch_add(ONE_CAPTURE, Ordering::SeqCst);
    while hip.capture_gate.load(Ordering::SeqCst) % ONE_CAPTURE != 0 {
        thread::sleep(Duration::from_micros(50));
    }
}

fn count_a_closed_capture(hip: &Hip) {
    hip.capture_gate.fetch_sub(ONE_CAPTURE, Ordering::SeqCst);
    HAZARDS.fetch_sub(1, Ordering::SeqCst);
}

pub fn is_in_a_capture(stream: Key) -> bool {
    locked(&CAPTURING).iter().any(|member| member.stream == stream)
}

pub fn is_capturing_on(device: c_int) -> bool {
    locked(&CAPTURING).iter().any(|member| member.device == device)
}

/// Then CUDA, too, refuses work in the device's legacy stream.
pub fn is_blocking_stream_capturing_on(device: c_int) -> bool {
    locked(&CAPTURING).iter().any(|member| member.device == device && member.is_blocking)
}

/// Tells whether there were any.
pub fn invalidate_blocking_captures_on(hip: &Hip, device: c_int) -> bool {
    invalidate_members(hip, &|member| member.device == device && member.is_blocking)
}

pub fn is_open(capture: c_ulonglong) -> bool {
    locked(&CAPTURING).iter().any(|member| member.capture == capture)
}

/// As CUDA does with the captures whose rules a call would break.
pub fn invalidate_captures(hip: &Hip, captures: &[c_ulonglong]) {
    invalidate_members(hip, &|member| captures.contains(&member.capture));
}

/// Another thread's own stream is out of reach. The lock keeps the others from being destroyed.
fn invalidate_members(hip: &Hip, is_meant: &dyn Fn(&Member) -> bool) -> bool {
    let capturing = locked(&CAPTURING);
    for member in capturing.iter().filter(|member| is_meant(member)) {
        let stream = member.handle.map_or(cudaStreamPerThread, handle);
        if stream_key(stream) == member.stream {
            // SAFETY: a member is a live stream.
            unsafe { invalidate(hip, stream) };
        }
    }
    capturing.iter().any(is_meant)
}

/// While this lives no capture is open, and none can begin.
pub struct Uncaptured<'a>(&'a AtomicU64);

impl<'a> Uncaptured<'a> {
    pub fn enter(hip: &'a Hip) -> Option<Self> {
        let entered = Self(&hip.capture_gate);
        (entered.0.fetch_add(1, Ordering::SeqCst) < ONE_CAPTURE).then_some(entered)
    }
}

impl Drop for Uncaptured<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Does work of the adapters' own, which another thread's capture must neither forbid nor suffer from.
pub fn relaxed<T>(hip: &Hip, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let mut mode = Mode::cudaStreamCaptureModeRelaxed;
    // SAFETY: the pointer is to a live value.
    let mut exchange = || unsafe { hip.twins.cudaThreadExchangeStreamCaptureMode(&mut mode) };
    if !is_any_capture_open(hip) {
        return work();
    }
    exchange()?;
    let outcome = work();
    exchange().and(outcome)
}

/// Where a capturing stream stands.
pub struct Position {
    stream: cudaStream_t,
    graph: cudaGraph_t,
    pub capture: c_ulonglong,
    /// What the next node will depend on.
    pub nodes: Vec<Key>,
}

impl Position {
    /// Captures the node that `add` makes of a graph and its dependencies.
    pub unsafe fn append(
        self,
        hip: &Hip,
        add: impl FnOnce(*mut cudaGraphNode_t, cudaGraph_t, *const cudaGraphNode_t, usize) -> Outcome,
    ) -> Outcome {
        let after: Vec<cudaGraphNode_t> = self.nodes.into_iter().map(handle).collect();
        let node = written(|node| add(node, self.graph, after.as_ptr(), after.len()))?;
        depend_on(hip, self.stream, &[key(node)], Dependencies::Set)
    }
}

pub unsafe fn position(hip: &Hip, stream: cudaStream_t) -> Outcome<Option<Position>> {
    if stream.is_null() || !is_any_capture_open(hip) {
        return Ok(None);
    }
    let mut capture = 0;
    let mut graph = null_mut();
    let mut first = ptr::null();
    let mut count = 0;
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
    let nodes = given_list(first, count)?.iter().copied().map(key).collect();
    Ok((state == State::cudaStreamCaptureStatusActive).then_some(Position {
        stream,
        graph,
        capture,
        nodes,
    }))
}

/// Also true of a capture that other code began, or that has been invalidated.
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
    nodes: &[Key],
    how: Dependencies,
) -> Outcome {
    let mut nodes: Vec<cudaGraphNode_t> = nodes.iter().copied().map(handle).collect();
    hip.cudaStreamUpdateCaptureDependencies(
        stream,
        nodes.as_mut_ptr(),
        ptr::null(),
        nodes.len(),
        how as c_uint,
    )
}

/// After a stream has waited for an event that was recorded in `capture`, behind `nodes`.
pub unsafe fn joined(
    hip: &Hip,
    stream: cudaStream_t,
    capture: c_ulonglong,
    nodes: &[Key],
) -> Outcome {
    let Some(position) = position(hip, stream)?.filter(|now| now.capture == capture) else {
        return Ok(());
    };
    enrol(hip, stream, capture, false)?;
    // An event that was recorded behind no node has kept those of an earlier capture.
    if position.nodes == nodes { Ok(()) } else { depend_on(hip, stream, nodes, Dependencies::Set) }
}

unsafe fn enrol(hip: &Hip, stream: cudaStream_t, capture: c_ulonglong, is_origin: bool) -> Outcome {
    let flags = written(|out| hip.twins.cudaStreamGetFlags(stream, out))?;
    let member = Member {
        stream: stream_key(stream),
        handle: (stream != cudaStreamPerThread).then_some(key(stream)),
        capture,
        is_origin,
        device: device_of_stream(hip, stream)?,
        is_blocking: flags & cudaStreamNonBlocking == 0,
    };
    locked(&CAPTURING).push(member);
    Ok(())
}

fn members_with_origin(stream: cudaStream_t) -> Vec<Member> {
    let capturing = locked(&CAPTURING);
    let origin =
        capturing.iter().find(|member| member.is_origin && member.stream == stream_key(stream));
    let shares = |member: &&Member| origin.is_some_and(|origin| origin.capture == member.capture);
    capturing.iter().filter(shares).copied().collect()
}

/// Waiting for a capturing stream does nothing else.
unsafe fn invalidate(hip: &Hip, stream: cudaStream_t) {
    let _ = hip.twins.cudaStreamSynchronize(stream);
}

/// After a failed end, all versions may leave the streams capturing for good. An empty capture that
/// ends well frees them. `graph` is the failed one, if HIP has not destroyed it.
unsafe fn leave_capture(hip: &Hip, stream: cudaStream_t, graph: Option<cudaGraph_t>) {
    if is_capturing(hip, stream) != Ok(true) {
        return;
    }
    invalidate(hip, stream);
    let emptied = hip
        .twins
        .cudaStreamBeginCapture(stream, Mode::cudaStreamCaptureModeRelaxed)
        .and_then(|()| depend_on(hip, stream, &[], Dependencies::Set))
        .and_then(|()| written(|graph| hip.twins.cudaStreamEndCapture(stream, graph)));
    for graph in emptied.into_iter().chain(graph) {
        // The caller hears of the failed end.
        let _ = hip.twins.cudaGraphDestroy(graph);
    }
}

/// Before a stream is destroyed.
pub unsafe fn abandon_capture(hip: &Hip, stream: cudaStream_t) {
    if !members_with_origin(stream).is_empty() {
        // Its graph is lost with the stream, as in CUDA.
        let _ = hip.cudaStreamEndCapture(stream, null_mut());
    }
    let mut capturing = locked(&CAPTURING);
    if capturing.iter().any(|member| member.is_origin && member.stream == key(stream)) {
        count_a_closed_capture(hip);
    }
    capturing.retain(|member| member.stream != key(stream));
}

impl Capture for Hip {
    unsafe fn cudaStreamBeginCapture(&self, stream: cudaStream_t, mode: Mode) -> Outcome {
        // HIP 6 would begin anew in an invalidated capture.
        if is_capturing(self, stream)? {
            return Err(Failure::Adapter(Status::cudaErrorIllegalState));
        }
        count_an_open_capture(self);
        note_complete_events(self, stream_key(stream));
        let begun = self.twins.cudaStreamBeginCapture(stream, mode).and_then(|()| {
            let capture = position(self, stream)?.map_or(0, |position| position.capture);
            enrol(self, stream, capture, true)
        });
        if begun.is_err() {
            count_a_closed_capture(self);
        }
        begun
    }

    unsafe fn cudaStreamEndCapture(&self, stream: cudaStream_t, out: *mut cudaGraph_t) -> Outcome {
        let members = members_with_origin(stream);
        // All versions overlook that a forked stream was invalidated, and would drop its work.
        let is_invalidated = |member: Key| {
            state(self, handle(member)) == Ok(State::cudaStreamCaptureStatusInvalidated)
        };
        let graph = position(self, stream)?.map(|position| position.graph);
        if graph.is_some() && members.iter().filter_map(|member| member.handle).any(is_invalidated)
        {
            invalidate(self, stream);
        }
        let ended = written(|graph| self.twins.cudaStreamEndCapture(stream, graph));
        match ended.map_err(|error| error.code()) {
            Ok(_) => {}
            Err(Status::cudaErrorStreamCaptureInvalidated) => leave_capture(self, stream, None),
            Err(Status::cudaErrorStreamCaptureUnjoined) => leave_capture(self, stream, graph),
            Err(_) => return ended.map(drop),
        }
        if let Some(origin) = members.first() {
            locked(&CAPTURING).retain(|member| member.capture != origin.capture);
            count_a_closed_capture(self);
        }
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
        let stream = stream.cast();
        let graph = graph.cast();
        let nodes = nodes.cast();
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
