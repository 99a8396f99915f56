//! Frees in the order of a stream.

use super::capture::is_capturing;
use super::chores::postpone;
use super::devices::current_device;
use super::events::{is_complete, new_event_in};
use super::waits::wait_outside_a_capture;
use super::{Hip, Key, asked, handle, key, locked};
use crate::arguments::written;
use crate::failure::Outcome;
use crate::{cudaStream_t, cudaStreamNonBlocking};
use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::mem;

/// All versions hand freed memory at once to the stream that allocated it, and to others that need not
/// be behind the free. So an event marks each free, and whoever gets the memory next waits for it.
#[derive(Default)]
pub struct Frees {
    by_address: BTreeMap<Key, Key>,
    /// When there are this many, those that are complete go.
    limit: usize,
    /// Empty pools that the program has destroyed, and HIP has not yet.
    pub pools: Vec<Key>,
    /// A stream for each device's postponed frees. Destroying it could crash another thread.
    pub idle_streams: BTreeMap<c_int, Key>,
}

pub unsafe fn mark_free(hip: &Hip, memory: *mut c_void, stream: cudaStream_t) -> Outcome {
    let event = key(new_event_in(hip, stream)?);
    let mut frees = locked(&hip.frees);
    let mut spent = Vec::from_iter(frees.by_address.insert(key(memory), event));
    if frees.by_address.len() > frees.limit {
        let is_pending = |&(_, event): &(Key, Key)| is_complete(hip, handle(event)) == Some(false);
        let (pending, complete): (BTreeMap<Key, Key>, _) =
            mem::take(&mut frees.by_address).into_iter().partition(is_pending);
        spent.extend(complete.into_values());
        frees.by_address = pending;
        frees.limit = 16 + 2 * frees.by_address.len();
    }
    drop(frees);
    spent.into_iter().try_for_each(|event| hip.twins.cudaEventDestroy(handle(event)))
}

pub unsafe fn await_free(hip: &Hip, memory: *mut c_void, stream: cudaStream_t) -> Outcome {
    let Some(event) = locked(&hip.frees).by_address.remove(&key(memory)) else { return Ok(()) };
    let is_needed = !is_capturing(hip, stream)?;
    let awaited =
        if is_needed { wait_outside_a_capture(hip, stream, handle(event)) } else { Ok(()) };
    awaited.and(hip.twins.cudaEventDestroy(handle(event)))
}

unsafe fn idle_stream(hip: &Hip) -> Outcome<cudaStream_t> {
    let device = current_device(hip)?;
    if let Some(&stream) = locked(&hip.frees).idle_streams.get(&device) {
        return Ok(handle(stream));
    }
    let new = written(|out| hip.twins.cudaStreamCreateWithFlags(out, cudaStreamNonBlocking))?;
    Ok(handle(*locked(&hip.frees).idle_streams.entry(device).or_insert(key(new))))
}

/// It is freed once the stream has passed this point, and HIP takes it.
pub unsafe fn postpone_free(hip: &Hip, memory: *mut c_void, stream: cudaStream_t) -> Outcome {
    let (memory, event) = (key(memory), key(new_event_in(hip, stream)?));
    let free = move |hip: &Hip| {
        hip.twins.cudaFreeAsync(handle(memory), idle_stream(hip)?)?;
        hip.twins.cudaEventDestroy(handle(event))
    };
    postpone(hip, move |hip, _| {
        is_complete(hip, handle(event)) != Some(false) && asked(hip, || free(hip)).is_ok()
    });
    Ok(())
}
