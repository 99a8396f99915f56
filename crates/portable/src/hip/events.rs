//! Events. Before HIP 7.2 an event points to the stream in which it was last recorded. Querying it or
//! waiting for it reads that stream, which may be gone, and invalidates a capture that began there
//! later. Timing an event does neither. So every event that is made here can be timed, and is asked so.

use super::capture::{position, relaxed};
use super::chores::postpone;
use super::devices::on_device;
use super::open_captures::{destroy_event, note_capture};
use super::streams::device_of_stream;
use super::waits::{wait_in_a_capture, wait_outside_a_capture};
use super::{Hip, asked, handle, is_before, key, locked};
use crate::arguments::{needed, written};
use crate::failure::{Failure, INVALID, Outcome};
use crate::generated::{Events, pairs};
use crate::raw::cudaError as Status;
use crate::{
    cudaEvent_t, cudaEventDisableTiming, cudaEventInterprocess, cudaEventRecordExternal,
    cudaEventWaitExternal, cudaStream_t, refusals,
};
use std::ffi::c_uint;
use std::thread;
use std::time::{Duration, Instant};

/// A waiting thread spins for this long, as HIP's does. Then it naps for a hundredth of its wait so far.
const SPIN: Duration = Duration::from_millis(2);
const LONGEST_NAP: Duration = Duration::from_millis(1);

/// Most events have none.
#[derive(Clone, Copy, Default)]
pub struct Note {
    /// The program asked for no timing and HIP was not told, so timing it stays the error that it is in HIP.
    is_untimed: bool,
    is_interprocess: bool,
    pub is_recorded_by_a_graph: bool,
}

pub fn note_on(hip: &Hip, event: cudaEvent_t) -> Note {
    locked(&hip.events).get(&key(event)).copied().unwrap_or_default()
}

pub fn note_a_record_node(hip: &Hip, event: cudaEvent_t) {
    locked(&hip.events).entry(key(event)).or_default().is_recorded_by_a_graph = true;
}

/// Before 7.2, none if it has never been recorded, or other code made it with no timing.
pub unsafe fn is_complete(hip: &Hip, event: cudaEvent_t) -> Option<bool> {
    let ask = || match is_before(hip, 7, 2) {
        true => hip.twins.cudaEventElapsedTime(&mut 0.0, event, event),
        false => relaxed(hip, || hip.twins.cudaEventQuery(event)),
    };
    match asked(hip, ask) {
        Ok(()) => Some(true),
        Err(error) => (error.code() == Status::cudaErrorNotReady).then_some(false),
    }
}

/// An event of the adapters' own, behind what the stream has now.
pub unsafe fn new_event_in(hip: &Hip, stream: cudaStream_t) -> Outcome<cudaEvent_t> {
    let event =
        on_device(hip, device_of_stream(hip, stream)?, || written(|out| hip.cudaEventCreate(out)))?;
    hip.twins
        .cudaEventRecord(event, stream)
        .map(|()| event)
        .inspect_err(|_| _ = hip.twins.cudaEventDestroy(event))
}

impl Events for Hip {
    unsafe fn cudaEventCreate(&self, out: *mut cudaEvent_t) -> Outcome {
        self.cudaEventCreateWithFlags(out, 0)
    }

    unsafe fn cudaEventCreateWithFlags(&self, out: *mut cudaEvent_t, flags: c_uint) -> Outcome {
        let asked_for = flags;
        let is_interprocess = flags & cudaEventInterprocess != 0;
        if is_interprocess && is_before(self, 6, 4) {
            return Err(refusals::INTERPROCESS_EVENT);
        }
        let flags = if is_interprocess || !is_before(self, 7, 2) {
            flags
        } else {
            flags & !cudaEventDisableTiming
        };
        needed(out)?;
        self.twins.cudaEventCreateWithFlags(out, self.twins.flags(pairs::event_flags, flags)?)?;
        let is_untimed = flags != asked_for;
        match is_untimed || is_interprocess {
            true => locked(&self.events)
                .insert(key(*out), Note { is_untimed, is_interprocess, ..Note::default() }),
            false => locked(&self.events).remove(&key(*out)),
        };
        Ok(())
    }

    unsafe fn cudaEventDestroy(&self, event: cudaEvent_t) -> Outcome {
        let note = locked(&self.events).remove(&key(event));
        // HIP's call then waits for all devices.
        if note.is_some_and(|note| note.is_interprocess) {
            let event = key(event);
            postpone(self, move |hip, may_wait| {
                may_wait.then(|| hip.twins.cudaEventDestroy(handle(event))).is_some()
            });
            return Ok(());
        }
        destroy_event(self, event)
    }

    unsafe fn cudaEventElapsedTime(
        &self,
        out: *mut f32,
        start: cudaEvent_t,
        end: cudaEvent_t,
    ) -> Outcome {
        if note_on(self, start).is_untimed || note_on(self, end).is_untimed {
            return Err(Failure::Adapter(Status::cudaErrorInvalidResourceHandle));
        }
        self.twins.cudaEventElapsedTime(out, start, end)
    }

    unsafe fn cudaEventRecord(&self, event: cudaEvent_t, stream: cudaStream_t) -> Outcome {
        if let Some(mut position) = position(self, stream)? {
            // Behind no node, the event would keep the nodes of an earlier capture.
            if position.nodes.is_empty() {
                position.append_nothing(self)?;
            }
            note_capture(self, &position, Some(event))?;
        }
        self.twins.cudaEventRecord(event, stream)
    }

    /// HIP 6 lacks the function.
    unsafe fn cudaEventRecordWithFlags(
        &self,
        event: cudaEvent_t,
        stream: cudaStream_t,
        flags: c_uint,
    ) -> Outcome {
        if flags & !cudaEventRecordExternal != 0 {
            return Err(INVALID);
        }
        let capturing = if flags == 0 { None } else { position(self, stream)? };
        let Some(mut position) = capturing else { return self.cudaEventRecord(event, stream) };
        position.append(self, |node, graph, after, count| {
            self.twins.cudaGraphAddEventRecordNode(node, graph, after, count, event)
        })
    }

    unsafe fn cudaEventQuery(&self, event: cudaEvent_t) -> Outcome {
        if !is_before(self, 7, 2) {
            return self.twins.cudaEventQuery(event);
        }
        match asked(self, || self.twins.cudaEventElapsedTime(&mut 0.0, event, event)) {
            Err(error) if error.code() != Status::cudaErrorNotReady => {
                self.twins.cudaEventQuery(event)
            }
            answer => answer,
        }
    }

    unsafe fn cudaEventSynchronize(&self, event: cudaEvent_t) -> Outcome {
        if !is_before(self, 7, 2) {
            return self.twins.cudaEventSynchronize(event);
        }
        let start = Instant::now();
        loop {
            match (is_complete(self, event), start.elapsed()) {
                (None, _) => return self.twins.cudaEventSynchronize(event),
                (Some(true), _) => return trim_pools(self),
                (_, waited) if waited < SPIN => thread::yield_now(),
                (_, waited) => thread::sleep(LONGEST_NAP.min(waited / 100)),
            }
        }
    }

    unsafe fn cudaStreamWaitEvent(
        &self,
        stream: cudaStream_t,
        event: cudaEvent_t,
        flags: c_uint,
    ) -> Outcome {
        match (flags, position(self, stream)?) {
            (0 | cudaEventWaitExternal, None) => wait_outside_a_capture(self, stream, event),
            (0, Some(position)) => wait_in_a_capture(self, &position, event),
            // HIP 6 lacks the flag.
            (cudaEventWaitExternal, Some(mut position)) => {
                position.append(self, |node, graph, after, count| {
                    self.twins.cudaGraphAddEventWaitNode(node, graph, after, count, event)
                })
            }
            _ => Err(INVALID),
        }
    }
}

/// HIP's wait for any event does so, as CUDA's does.
unsafe fn trim_pools(hip: &Hip) -> Outcome {
    let unused = written(|out| hip.twins.cudaEventCreate(out))?;
    hip.twins.cudaEventSynchronize(unused).and(hip.twins.cudaEventDestroy(unused))
}
