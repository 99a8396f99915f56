//! Executable graphs.

use super::capture::is_capturing;
use super::devices::{device_count, on_device};
use super::events::hand_events_to_hip;
use super::graph_memory::{note_graph_memory, orphan_graph_memory, others_have_graph_memory};
use super::shape::Shape;
use super::streams::{device_of_stream, stream_key};
use super::{Hip, Key, handle, is_before, key, locked, restated};
use crate::arguments::{give, written};
use crate::failure::{Outcome, UNSUPPORTED};
use crate::generated::{Events, Executables};
use crate::raw::cudaError as Status;
use crate::raw::cudaGraphInstantiateFlags as Flags;
use crate::{cudaEvent_t, cudaEventDisableTiming, cudaGraph_t, cudaGraphExec_t, cudaStream_t};
use std::collections::BTreeMap;
use std::ffi::{c_int, c_ulonglong};
use std::sync::{Arc, Mutex};

const AUTO_FREE: c_ulonglong = Flags::cudaGraphInstantiateFlagAutoFreeOnLaunch.0 as c_ulonglong;

static EXECUTABLES: Mutex<BTreeMap<Key, Executable>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
pub struct Executable {
    flags: c_ulonglong,
    /// That of its kernels, if it has any and the host has several.
    pub device: Option<c_int>,
    pub shape: Arc<Shape>,
    pub last_launch: Option<Launch>,
    /// HIP gave up an update after it had changed some of the nodes.
    pub is_half_updated: bool,
}

#[derive(Clone, Copy)]
pub struct Launch {
    stream: Key,
    device: c_int,
    /// Recorded behind it.
    pub event: Key,
}

/// One that other code made is not known.
pub fn known(executable: cudaGraphExec_t) -> Option<Executable> {
    locked(&EXECUTABLES).get(&key(executable)).cloned()
}

pub fn change(executable: cudaGraphExec_t, how: impl FnOnce(&mut Executable)) {
    locked(&EXECUTABLES).get_mut(&key(executable)).map(how);
}

/// All versions prepare a graph's kernels for the current device.
pub fn on_its_device(hip: &Hip, device: Option<c_int>, work: impl FnOnce() -> Outcome) -> Outcome {
    match device {
        Some(device) => on_device(hip, device, work),
        None => work(),
    }
}

/// An event can only be recorded on its own device.
unsafe fn event_on(hip: &Hip, device: c_int, last: Option<Launch>) -> Outcome<cudaEvent_t> {
    if let Some(last) = last.filter(|last| last.device == device) {
        return Ok(handle(last.event));
    }
    let make = || written(|out| hip.twins.cudaEventCreateWithFlags(out, cudaEventDisableTiming));
    let event = on_device(hip, device, make)?;
    last.map_or(Ok(()), |last| hip.cudaEventDestroy(handle(last.event))).map(|()| event)
}

impl Executables for Hip {
    /// HIP 6 takes only one flag at a time, and not the one to upload. Both others are hints.
    unsafe fn cudaGraphInstantiate(
        &self,
        out: *mut cudaGraphExec_t,
        graph: cudaGraph_t,
        flags: c_ulonglong,
    ) -> Outcome {
        let hints =
            Flags::cudaGraphInstantiateFlagUpload | Flags::cudaGraphInstantiateFlagUseNodePriority;
        if flags & !c_ulonglong::from(hints.0) & !AUTO_FREE != 0 {
            return Err(UNSUPPORTED);
        }
        let shape = Arc::new(Shape::of(self, graph)?);
        let device = if device_count(self)? > 1 { shape.device(self)? } else { None };
        // HIP would free other graphs' memory even for one that has none.
        let binding = if shape.allocated.is_empty() { 0 } else { flags & AUTO_FREE };
        let instantiate = || self.twins.cudaGraphInstantiateWithFlags(out, graph, binding);
        shape.with_single_ends(self, || on_its_device(self, device, instantiate))?;
        let flags = flags & !c_ulonglong::from(Flags::cudaGraphInstantiateFlagUpload.0);
        let executable =
            Executable { flags, device, shape, last_launch: None, is_half_updated: false };
        locked(&EXECUTABLES).insert(key(*out), executable);
        Ok(())
    }

    unsafe fn cudaGraphInstantiateWithFlags(
        &self,
        out: *mut cudaGraphExec_t,
        graph: cudaGraph_t,
        flags: c_ulonglong,
    ) -> Outcome {
        self.cudaGraphInstantiate(out, graph, flags)
    }

    /// HIP 6 lacks it.
    unsafe fn cudaGraphExecGetFlags(
        &self,
        executable: cudaGraphExec_t,
        out: *mut c_ulonglong,
    ) -> Outcome {
        match known(executable) {
            Some(known) => give(out, known.flags),
            None => self.twins.cudaGraphExecGetFlags(executable, out),
        }
    }

    /// CUDA orders a launch behind the executable's earlier ones, in any stream. No version does, and
    /// all would run it at once in a capturing stream.
    unsafe fn cudaGraphLaunch(&self, executable: cudaGraphExec_t, stream: cudaStream_t) -> Outcome {
        if is_capturing(self, stream)? {
            return Err(UNSUPPORTED);
        }
        let Some(known) = known(executable) else {
            return self.twins.cudaGraphLaunch(executable, stream);
        };
        let device = device_of_stream(self, stream)?;
        let allocates = !known.shape.allocated.is_empty();
        let frees = allocates && known.flags & AUTO_FREE != 0;
        if known.is_half_updated
            || (frees && others_have_graph_memory(executable))
            || known.device.is_some_and(|own| own != device)
        {
            return Err(UNSUPPORTED);
        }
        if let Some(last) = known
            .last_launch
            .filter(|last| (last.stream, last.device) != (stream_key(stream), device))
        {
            self.cudaStreamWaitEvent(stream, handle(last.event), 0)?;
        }
        hand_events_to_hip(self, &known.shape.events, stream)?;
        match on_device(self, device, || self.twins.cudaGraphLaunch(executable, stream)) {
            // HIP 7 does not notice that the last launch's memory has been freed outside the graph.
            Err(error) if allocates && !is_before(self, 7, 0) => {
                Err(restated(error, Status::cudaErrorInvalidValue, Status::cudaErrorNotSupported))
            }
            launched => launched,
        }?;
        note_graph_memory(executable, &known.shape);

        let event = event_on(self, device, known.last_launch)?;
        let last_launch = Some(Launch { stream: stream_key(stream), device, event: key(event) });
        change(executable, |known| known.last_launch = last_launch);
        self.cudaEventRecord(event, stream)
    }

    unsafe fn cudaGraphExecDestroy(&self, executable: cudaGraphExec_t) -> Outcome {
        let last =
            locked(&EXECUTABLES).remove(&key(executable)).and_then(|known| known.last_launch);
        orphan_graph_memory(executable);
        let destroyed = self.twins.cudaGraphExecDestroy(executable);
        destroyed.and(last.map_or(Ok(()), |last| self.cudaEventDestroy(handle(last.event))))
    }
}
