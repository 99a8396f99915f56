//! Events. All versions judge an event by the present state of the stream in which it was last
//! recorded, and keep the nodes of an earlier capture. So each event's last record is kept here.

use super::capture::{
    Dependencies, Position, depend_on, invalidate_captures, is_in_a_capture, is_open, joined,
    position, relaxed,
};
use super::streams::{hold_stream, release_stream, stream_key};
use super::{Hip, Key, handle, key, locked};
use crate::failure::{Failure, INVALID, Outcome, UNSUPPORTED};
use crate::generated::Events;
use crate::raw::cudaError as Status;
use crate::{
    cudaEvent_t, cudaEventRecordDefault, cudaEventRecordExternal, cudaEventWaitExternal,
    cudaStream_t, cudaStreamPerThread,
};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ffi::{c_uint, c_ulonglong};
use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

static RECORDS: Mutex<BTreeMap<Key, Record>> = Mutex::new(BTreeMap::new());
/// The records that are `Finished`, and the open captures. With none, HIP can be asked about any event.
pub static HAZARDS: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone)]
enum Record {
    /// `was_complete` tells of the moment when the stream began to capture.
    InStream {
        stream: Key,
        was_complete: bool,
    },
    Captured {
        capture: c_ulonglong,
        nodes: Vec<Key>,
    },
    /// Its stream is gone, and HIP must not be asked about it.
    Finished,
}

/// What to do when the thread ends, at which point HIP destroys the thread's own stream.
/// It is a closure, so that its code is generated only for a program that records events.
struct AtThreadExit(OnceCell<Box<dyn Fn()>>);

thread_local!(static AT_THREAD_EXIT: AtThreadExit = const { AtThreadExit(OnceCell::new()) });

impl Drop for AtThreadExit {
    /// It was made after HIP's own, and so runs before that.
    fn drop(&mut self) {
        self.0.get().inspect(|finish| finish());
    }
}

fn finish_events_at_thread_exit(runtime: *const Hip) {
    let finish = move || {
        // SAFETY: a runtime that was loaded is never dropped.
        finish_events_in(unsafe { &*runtime }, stream_key(cudaStreamPerThread));
    };
    // This fails only in a thread that is ending already.
    let _ = AT_THREAD_EXIT.try_with(|exit| _ = exit.0.get_or_init(|| Box::new(finish)));
}

fn replace_record(hip: &Hip, event: Key, record: Option<Record>) {
    match &record {
        Some(Record::InStream { stream, .. }) => hold_stream(*stream),
        Some(Record::Finished) => drop(HAZARDS.fetch_add(1, Ordering::SeqCst)),
        _ => {}
    }
    let previous = match record {
        Some(record) => locked(&RECORDS).insert(event, record),
        None => locked(&RECORDS).remove(&event),
    };
    release(hip, previous);
}

fn release(hip: &Hip, record: Option<Record>) {
    match record {
        Some(Record::InStream { stream, .. }) => release_stream(hip, stream),
        Some(Record::Finished) => drop(HAZARDS.fetch_sub(1, Ordering::SeqCst)),
        _ => {}
    }
}

/// Visits the events that were last recorded in a stream. None can be destroyed meanwhile.
fn each_event_in(stream: Key, mut visit: impl FnMut(cudaEvent_t, &mut Record)) {
    for (&event, record) in locked(&RECORDS).iter_mut() {
        if matches!(record, Record::InStream { stream: its, .. } if *its == stream) {
            visit(handle(event), record);
        }
    }
}

/// Before a stream goes that cannot be kept: the thread's own, or one that a reset finds idle.
pub fn finish_events_in(hip: &Hip, stream: Key) {
    if stream == stream_key(cudaStreamPerThread) {
        // SAFETY: it takes no pointer. A failure leaves nothing to wait for.
        let _ = relaxed(hip, || unsafe { hip.twins.cudaStreamSynchronize(cudaStreamPerThread) });
    }
    let mut released = Vec::new();
    each_event_in(stream, |_, record| {
        HAZARDS.fetch_add(1, Ordering::SeqCst);
        released.push(mem::replace(record, Record::Finished));
    });
    released.into_iter().for_each(|record| release(hip, Some(record)));
}

/// Before a stream captures, when HIP can still be asked.
pub fn note_complete_events(hip: &Hip, stream: Key) {
    each_event_in(stream, |event, record| {
        // SAFETY: the event is live while it has a record.
        let was_complete = relaxed(hip, || unsafe { hip.twins.cudaEventQuery(event) }).is_ok();
        *record = Record::InStream { stream, was_complete };
    });
}

/// Before a graph records these events in the stream, after which only HIP knows if they are complete.
pub unsafe fn hand_events_to_hip(hip: &Hip, events: &[Key], stream: cudaStream_t) -> Outcome {
    for event in events.iter().copied().map(handle) {
        if needs_care() && is_known_complete(event) == Ok(true) {
            hip.cudaEventRecord(event, stream)?;
        }
    }
    Ok(())
}

fn needs_care() -> bool {
    HAZARDS.load(Ordering::SeqCst) != 0
}

/// False if HIP can be asked. It cannot while the event's stream captures, which it would invalidate.
fn is_known_complete(event: cudaEvent_t) -> Outcome<bool> {
    let record = locked(&RECORDS).get(&key(event)).cloned();
    match record {
        Some(Record::Finished) => Ok(true),
        Some(Record::InStream { stream, was_complete }) if is_in_a_capture(stream) => {
            if was_complete {
                Ok(true)
            } else {
                Err(UNSUPPORTED)
            }
        }
        _ => Ok(false),
    }
}

unsafe fn wait_with_care(
    hip: &Hip,
    stream: cudaStream_t,
    event: cudaEvent_t,
    flags: c_uint,
) -> Outcome {
    let wait = || hip.twins.cudaStreamWaitEvent(stream, event, 0);
    let record = locked(&RECORDS).get(&key(event)).cloned();
    match (flags, position(hip, stream)?, record) {
        // HIP 6 lacks the flag.
        (cudaEventWaitExternal, Some(position), _) => {
            position.append(hip, |node, graph, after, count| {
                hip.twins.cudaGraphAddEventWaitNode(node, graph, after, count, event)
            })
        }
        (cudaEventWaitExternal, None, _) => Err(Failure::Adapter(Status::cudaErrorIllegalState)),
        (1.., ..) => Err(INVALID),
        // HIP would make each of two streams that wait for each other the other's parent.
        (_, Some(position), Some(Record::Captured { capture, nodes }))
            if position.capture == capture =>
        {
            depend_on(hip, stream, &nodes, Dependencies::Add)
        }
        // All versions let these cross a capture's border. They drop the wait, or crash.
        (_, Some(position), Some(Record::Captured { capture, .. })) if is_open(capture) => {
            invalidate_captures(hip, &[position.capture, capture]);
            Err(Failure::Adapter(Status::cudaErrorStreamCaptureMerge))
        }
        (_, None, Some(Record::Captured { capture, .. }))
            if stream.is_null() && is_open(capture) =>
        {
            invalidate_captures(hip, &[capture]);
            Err(Failure::Adapter(Status::cudaErrorStreamCaptureImplicit))
        }
        (_, Some(position), Some(Record::InStream { .. })) => {
            if relaxed(hip, || hip.cudaEventQuery(event)).is_ok() {
                return Ok(());
            }
            invalidate_captures(hip, &[position.capture]);
            Err(Failure::Adapter(Status::cudaErrorStreamCaptureIsolation))
        }
        (_, None, Some(Record::Captured { capture, nodes })) => {
            note_complete_events(hip, stream_key(stream));
            wait()?;
            joined(hip, stream, capture, &nodes)
        }
        _ if is_known_complete(event)? => Ok(()),
        _ => wait(),
    }
}

impl Events for Hip {
    unsafe fn cudaEventRecord(&self, event: cudaEvent_t, stream: cudaStream_t) -> Outcome {
        self.twins.cudaEventRecord(event, stream)?;
        let record = match position(self, stream)? {
            Some(Position { capture, nodes, .. }) => Record::Captured { capture, nodes },
            None => Record::InStream { stream: stream_key(stream), was_complete: false },
        };
        if stream == cudaStreamPerThread {
            finish_events_at_thread_exit(self);
        }
        replace_record(self, key(event), Some(record));
        Ok(())
    }

    /// HIP 6 lacks the function.
    unsafe fn cudaEventRecordWithFlags(
        &self,
        event: cudaEvent_t,
        stream: cudaStream_t,
        flags: c_uint,
    ) -> Outcome {
        match (flags, position(self, stream)?) {
            (cudaEventRecordDefault, _) => self.cudaEventRecord(event, stream),
            (cudaEventRecordExternal, Some(position)) => {
                position.append(self, |node, graph, after, count| {
                    self.twins.cudaGraphAddEventRecordNode(node, graph, after, count, event)
                })
            }
            (cudaEventRecordExternal, None) => Err(Failure::Adapter(Status::cudaErrorIllegalState)),
            _ => Err(INVALID),
        }
    }

    unsafe fn cudaEventDestroy(&self, event: cudaEvent_t) -> Outcome {
        // The record goes first, since another thread may be given the same handle at once.
        let record = locked(&RECORDS).remove(&key(event));
        let outcome = self.twins.cudaEventDestroy(event);
        release(self, record);
        outcome
    }

    unsafe fn cudaEventQuery(&self, event: cudaEvent_t) -> Outcome {
        if needs_care() && is_known_complete(event)? {
            Ok(())
        } else {
            self.twins.cudaEventQuery(event)
        }
    }

    unsafe fn cudaEventSynchronize(&self, event: cudaEvent_t) -> Outcome {
        if needs_care() && is_known_complete(event)? {
            Ok(())
        } else {
            self.twins.cudaEventSynchronize(event)
        }
    }

    unsafe fn cudaStreamWaitEvent(
        &self,
        stream: cudaStream_t,
        event: cudaEvent_t,
        flags: c_uint,
    ) -> Outcome {
        if flags != 0 || needs_care() {
            wait_with_care(self, stream, event, flags)
        } else {
            self.twins.cudaStreamWaitEvent(stream, event, 0)
        }
    }
}
