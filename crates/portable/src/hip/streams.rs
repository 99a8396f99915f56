//! Making and destroying streams. In all versions an event reads the stream in which it was last
//! recorded, so a stream is only destroyed once no event remembers it.

use super::capture::abandon_capture;
use super::devices::current_device;
use super::events::finish_events_in;
use super::{Hip, Key, handle, key, locked};
use crate::arguments::give;
use crate::failure::{Failure, Outcome};
use crate::generated::{Streams, pairs};
use crate::raw::cudaError as Status;
use crate::{cudaStream_t, cudaStreamDefault, cudaStreamPerThread};
use std::collections::BTreeMap;
use std::ffi::{c_int, c_uint};
use std::ptr;
use std::sync::Mutex;

static STREAMS: Mutex<BTreeMap<Key, Stream>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
struct Stream {
    /// Known for a stream that was made here.
    device: Option<c_int>,
    events: usize,
    awaits_destruction: bool,
}

thread_local!(static ANCHOR: u8 = const { 0 });

/// Each thread's `cudaStreamPerThread` is another stream.
pub fn stream_key(stream: cudaStream_t) -> Key {
    if stream == cudaStreamPerThread {
        ANCHOR.with(|anchor| ptr::from_ref(anchor).addr())
    } else {
        key(stream)
    }
}

fn note_device(hip: &Hip, stream: cudaStream_t) -> Outcome {
    let device = Some(current_device(hip)?);
    locked(&STREAMS).entry(key(stream)).or_default().device = device;
    Ok(())
}

pub fn device_of_stream(hip: &Hip, stream: cudaStream_t) -> Outcome<c_int> {
    let Some(ask) = hip.natives.hipGetStreamDeviceId else { return current_device(hip) };
    // SAFETY: the runtime looks the handle up, and answers -1 for an unknown one.
    let device = unsafe { ask(stream.cast()) };
    if device < 0 {
        Err(Failure::Adapter(Status::cudaErrorInvalidResourceHandle))
    } else {
        Ok(device)
    }
}

/// An event has been recorded in the stream.
pub fn hold_stream(stream: Key) {
    locked(&STREAMS).entry(stream).or_default().events += 1;
}

pub fn release_stream(hip: &Hip, stream: Key) {
    let mut streams = locked(&STREAMS);
    let Some(held) = streams.get_mut(&stream) else { return };
    held.events = held.events.saturating_sub(1);
    let destroys = held.awaits_destruction;
    if held.events > 0 || (held.device.is_some() && !destroys) {
        return;
    }
    streams.remove(&stream);
    drop(streams);
    if destroys {
        // SAFETY: the program has given it up. It was told of success then, so none hears of a failure.
        let _ = unsafe { hip.twins.cudaStreamDestroy(handle(stream)) };
    }
}

/// Before a reset, which destroys them.
pub fn forget_streams_on(hip: &Hip, device: c_int) {
    let on_device =
        |(&stream, known): (&Key, &Stream)| (known.device == Some(device)).then_some(stream);
    let doomed: Vec<Key> = locked(&STREAMS).iter().filter_map(on_device).collect();
    for stream in doomed {
        finish_events_in(hip, stream);
        locked(&STREAMS).remove(&stream);
    }
}

impl Streams for Hip {
    unsafe fn cudaStreamCreate(&self, out: *mut cudaStream_t) -> Outcome {
        self.twins.cudaStreamCreate(out)?;
        note_device(self, *out)
    }

    unsafe fn cudaStreamCreateWithFlags(&self, out: *mut cudaStream_t, flags: c_uint) -> Outcome {
        let flags = self.twins.flags(pairs::stream_flags, flags)?;
        self.twins.cudaStreamCreateWithFlags(out, flags)?;
        note_device(self, *out)
    }

    unsafe fn cudaStreamCreateWithPriority(
        &self,
        out: *mut cudaStream_t,
        flags: c_uint,
        priority: c_int,
    ) -> Outcome {
        let flags = self.twins.flags(pairs::stream_flags, flags)?;
        self.twins.cudaStreamCreateWithPriority(out, flags, priority)?;
        note_device(self, *out)
    }

    unsafe fn cudaStreamDestroy(&self, stream: cudaStream_t) -> Outcome {
        if stream.is_null() || stream == cudaStreamPerThread {
            return Err(Failure::Adapter(Status::cudaErrorInvalidResourceHandle));
        }
        abandon_capture(self, stream);
        let mut streams = locked(&STREAMS);
        if let Some(remembered) = streams.get_mut(&key(stream)).filter(|stream| stream.events > 0) {
            remembered.awaits_destruction = true;
            return Ok(());
        }
        streams.remove(&key(stream));
        drop(streams);
        self.twins.cudaStreamDestroy(stream)
    }

    /// All versions refuse the null stream.
    unsafe fn cudaStreamGetFlags(&self, stream: cudaStream_t, out: *mut c_uint) -> Outcome {
        if stream.is_null() {
            give(out, cudaStreamDefault)
        } else {
            self.twins.cudaStreamGetFlags(stream, out)
        }
    }
}
