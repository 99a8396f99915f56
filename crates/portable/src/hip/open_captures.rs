//! The captures that these adapters have met. HIP cannot list its captures, but it confirms each one.

use super::capture::{Position, position};
use super::streams::device_of_stream;
use super::{Hip, Key, asked, handle, is_before, key, locked};
use crate::arguments::written;
use crate::failure::Outcome;
use crate::generated::Capture;
use crate::raw::cudaStreamCaptureStatus as State;
use crate::{cudaEvent_t, cudaStream_t, cudaStreamNonBlocking, cudaStreamPerThread};
use std::collections::BTreeSet;
use std::ffi::{c_int, c_ulonglong};
use std::ptr::null_mut;

pub struct Seen {
    id: c_ulonglong,
    stream: Key,
    device: c_int,
    is_blocking: bool,
    /// Those recorded in it. In all versions the end of a capture writes to them, even to one that has
    /// been destroyed if two streams recorded it.
    events: BTreeSet<Key>,
    /// So these wait for the end.
    destroyed: Vec<Key>,
}

/// `event` has been recorded there.
pub unsafe fn note_capture(hip: &Hip, position: &Position, event: Option<cudaEvent_t>) -> Outcome {
    let (id, stream) = (position.capture, position.stream);
    let flags = written(|out| hip.twins.cudaStreamGetFlags(stream, out))?;
    let (device, is_blocking) =
        (device_of_stream(hip, stream)?, flags & cudaStreamNonBlocking == 0);
    let mut captures = locked(&hip.captures);
    let place = captures.iter().position(|seen| seen.id == id).unwrap_or_else(|| {
        let (stream, events, destroyed) = (key(stream), BTreeSet::new(), Vec::new());
        captures.push(Seen { id, stream, device, is_blocking, events, destroyed });
        captures.len() - 1
    });
    captures[place].events.extend(event.map(key));
    Ok(())
}

/// Forgets the capture that has `ended`, and any that other code has ended.
pub unsafe fn forget_ended_captures(hip: &Hip, ended: Option<c_ulonglong>) {
    let mut captures = locked(&hip.captures);
    let is_open = |seen: &Seen| Some(seen.id) != ended && seen.is_open(hip) != Some(false);
    let (open, closed): (Vec<Seen>, Vec<Seen>) = captures.drain(..).partition(is_open);
    *captures = open;
    drop(captures);
    for event in closed.into_iter().flat_map(|seen| seen.destroyed) {
        // The program was told of success long ago.
        let _ = destroy_event(hip, handle(event));
    }
}

pub unsafe fn destroy_event(hip: &Hip, event: cudaEvent_t) -> Outcome {
    let holds =
        |seen: &&mut Seen| seen.events.contains(&key(event)) && seen.is_open(hip) != Some(false);
    if let Some(seen) = locked(&hip.captures).iter_mut().find(holds) {
        seen.destroyed.push(key(event));
        return Ok(());
    }
    hip.twins.cudaEventDestroy(event)
}

pub fn device_of_capture(hip: &Hip, id: c_ulonglong) -> Option<c_int> {
    locked(&hip.captures).iter().find(|seen| seen.id == id).map(|seen| seen.device)
}

/// The stream's position and its capture's device, if it has joined a capture of another device. HIP 7
/// prepares such a stream's memsets and copies for its own device, and runs them on the graph's.
pub unsafe fn abroad(hip: &Hip, stream: cudaStream_t) -> Outcome<Option<(Position, c_int)>> {
    if locked(&hip.captures).is_empty() || is_before(hip, 7, 0) {
        return Ok(None);
    }
    let Some(position) = position(hip, stream)? else { return Ok(None) };
    let own = device_of_stream(hip, stream)?;
    let device = device_of_capture(hip, position.capture).filter(|&device| device != own);
    Ok(device.map(|device| (position, device)))
}

/// Whether one is known to be open that fits, by its device and by whether its stream is blocking.
pub fn is_any_open(hip: &Hip, fits: impl Fn(c_int, bool) -> bool) -> bool {
    locked(&hip.captures)
        .iter()
        .any(|seen| fits(seen.device, seen.is_blocking) && seen.is_open(hip) == Some(true))
}

impl Seen {
    /// HIP cannot be asked about another thread's own stream.
    fn is_open(&self, hip: &Hip) -> Option<bool> {
        let stream = handle(self.stream);
        // SAFETY: HIP has just vouched for the stream.
        let ask = || device_of_stream(hip, stream).and_then(|_| unsafe { capture_of(hip, stream) });
        let is_open = match asked(hip, ask) {
            Ok((State::cudaStreamCaptureStatusInvalidated, _)) => true,
            now => now == Ok((State::cudaStreamCaptureStatusActive, self.id)),
        };
        (is_open || stream != cudaStreamPerThread).then_some(is_open)
    }
}

unsafe fn capture_of(hip: &Hip, stream: cudaStream_t) -> Outcome<(State, c_ulonglong)> {
    let mut id = 0;
    let state = written(|state| {
        hip.cudaStreamGetCaptureInfo(
            stream,
            state,
            &mut id,
            null_mut(),
            null_mut(),
            null_mut(),
            null_mut(),
        )
    })?;
    Ok((state, id))
}
