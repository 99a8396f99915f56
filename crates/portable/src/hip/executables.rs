//! Executable graphs.

use super::branches::Form;
use super::capture::is_capturing;
use super::chores::postpone;
use super::devices::{on_any_device, on_device};
use super::events::{is_complete, new_event_in};
use super::seams::allocation_at;
use super::shape::Shape;
use super::streams::device_of_stream;
use super::updates::{host_calls, note_record_nodes};
use super::waits::wait_outside_a_capture;
use super::{Hip, Key, handle, is_before, key, locked, restated};
use crate::arguments::{give, written};
use crate::failure::Outcome;
use crate::generated::Executables;
use crate::raw::{
    cudaError as Status, cudaGraphInstantiateFlags as Flags, cudaGraphNodeType as NodeType,
};
use crate::{cudaGraph_t, cudaGraphExec_t, cudaStream_t, raw, refusals};
use std::collections::BTreeMap;
use std::ffi::{c_int, c_ulonglong};
use std::sync::Arc;

const AUTO_FREE: c_ulonglong = Flags::cudaGraphInstantiateFlagAutoFreeOnLaunch.0 as c_ulonglong;

/// HIP tells nothing of an executable. Its handles here are only compared, and its event is our own.
#[derive(Clone)]
pub struct Executable {
    flags: c_ulonglong,
    /// That of its work, which it must be launched on.
    pub device: Option<c_int>,
    pub shape: Arc<Shape>,
    pub form: Form,
    /// The bytes that it allocates and does not free, if it allocates at all.
    keeps: Option<usize>,
    /// The functions and arguments of its host nodes, unless one has been set since.
    pub host_calls: Option<Arc<[[Key; 2]]>>,
    /// An event behind it, and that event's device.
    pub last_launch: Option<(Key, c_int)>,
    /// HIP gave up an update after it had changed some of the nodes.
    pub is_half_updated: bool,
}

/// One that other code made is not known.
pub fn known(hip: &Hip, executable: cudaGraphExec_t) -> Option<Executable> {
    locked(&hip.executables).get(&key(executable)).cloned()
}

pub fn change(hip: &Hip, executable: cudaGraphExec_t, how: impl FnOnce(&mut Executable)) {
    locked(&hip.executables).get_mut(&key(executable)).map(how);
}

unsafe fn bytes_kept(hip: &Hip, shape: &Shape) -> Outcome<Option<usize>> {
    let mut sizes = BTreeMap::new();
    for node in shape.all(NodeType::cudaGraphNodeTypeMemAlloc) {
        let its = written(|out| hip.natives.hipGraphMemAllocNodeGetParams(node.cast(), out))?;
        sizes.insert(
            key(its.dptr),
            allocation_at(hip, its.dptr).map_or(its.bytesize, |range| range.len()),
        );
    }
    for node in shape.all(NodeType::cudaGraphNodeTypeMemFree) {
        let freed =
            written(|out: *mut Key| hip.twins.cudaGraphMemFreeNodeGetParams(node, out.cast()))?;
        sizes.entry(freed).and_modify(|size| *size = 0);
    }
    Ok(sizes.into_values().reduce(|sum, size| sum + size))
}

/// In all versions an executable that frees its own memory at each launch frees every graph's.
unsafe fn others_hold_memory(hip: &Hip, known: &Executable, device: c_int) -> Outcome<bool> {
    let used = raw::cudaGraphMemAttributeType::cudaGraphMemAttrUsedMemCurrent;
    let used =
        written(|out: *mut usize| hip.cudaDeviceGetGraphMemAttribute(device, used, out.cast()))?;
    Ok(used > known.last_launch.and(known.keeps).unwrap_or(0))
}

unsafe fn mark_launch(
    hip: &Hip,
    executable: cudaGraphExec_t,
    stream: cudaStream_t,
    device: c_int,
) -> Outcome {
    let mut last = None;
    change(hip, executable, |known| last = known.last_launch);
    if let Some((event, _)) = last.filter(|&(_, its)| its == device) {
        return hip.twins.cudaEventRecord(handle(event), stream);
    }
    let new = (key(new_event_in(hip, stream)?), device);
    change(hip, executable, |known| last = known.last_launch.replace(new));
    last.map_or(Ok(()), |(event, _)| hip.twins.cudaEventDestroy(handle(event)))
}

unsafe fn release(hip: &Hip, known: Option<Executable>) -> Outcome {
    known
        .and_then(|known| known.last_launch)
        .map_or(Ok(()), |(event, _)| hip.twins.cudaEventDestroy(handle(event)))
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
            return Err(refusals::INSTANTIATION_FLAG);
        }
        let shape = Arc::new(Shape::of(self, graph)?);
        let executable = Executable {
            flags: flags & !c_ulonglong::from(Flags::cudaGraphInstantiateFlagUpload.0),
            device: shape.device(self)?,
            form: Form::for_graph(self, &shape)?,
            keeps: bytes_kept(self, &shape)?,
            host_calls: Some(host_calls(self, &shape)?),
            last_launch: None,
            is_half_updated: false,
            shape,
        };
        note_record_nodes(self, &executable.shape)?;
        let binding = if executable.keeps.unwrap_or(0) == 0 { 0 } else { flags & AUTO_FREE };
        let instantiate = || self.twins.cudaGraphInstantiateWithFlags(out, graph, binding);
        on_any_device(self, executable.device, || {
            executable.form.during(self, &executable.shape, instantiate)
        })?;
        // Other code may have destroyed an earlier one that had the handle.
        let earlier = locked(&self.executables).insert(key(*out), executable);
        release(self, earlier)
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
        match known(self, executable) {
            Some(known) => give(out, known.flags),
            None => self.twins.cudaGraphExecGetFlags(executable, out),
        }
    }

    /// CUDA orders a launch behind the executable's earlier ones, in any stream. No version does.
    unsafe fn cudaGraphLaunch(&self, executable: cudaGraphExec_t, stream: cudaStream_t) -> Outcome {
        if is_capturing(self, stream)? {
            return Err(refusals::CAPTURED_GRAPH_LAUNCH);
        }
        let Some(known) = known(self, executable) else {
            return self.twins.cudaGraphLaunch(executable, stream);
        };
        let (device, allocates) = (device_of_stream(self, stream)?, known.keeps.is_some());
        if known.is_half_updated {
            return Err(refusals::HALF_UPDATED);
        } else if known.device.is_some_and(|own| own != device) {
            return Err(refusals::LAUNCH_ON_ANOTHER_DEVICE);
        } else if known.keeps > Some(0)
            && known.flags & AUTO_FREE != 0
            && others_hold_memory(self, &known, device)?
        {
            return Err(refusals::OTHERS_GRAPH_MEMORY);
        }
        if let Some((event, _)) = known.last_launch {
            wait_outside_a_capture(self, stream, handle(event))?;
        }
        match on_device(self, device, || self.twins.cudaGraphLaunch(executable, stream)) {
            Err(error) if allocates && !is_before(self, 7, 0) => {
                Err(restated(error, Status::cudaErrorInvalidValue, refusals::FREED_OUTSIDE))
            }
            launched => launched.and_then(|()| mark_launch(self, executable, stream, device)),
        }
    }

    unsafe fn cudaGraphExecDestroy(&self, executable: cudaGraphExec_t) -> Outcome {
        let known = locked(&self.executables).remove(&key(executable));
        // HIP 6 would leave a busy one to the thread of host nodes, which waits for the executable's own
        // streams, and so for itself.
        let has_streams = |known: &&Executable| is_before(self, 7, 0) && !known.shape.is_one_line();
        let Some((last, _)) =
            known.as_ref().filter(has_streams).and_then(|known| known.last_launch)
        else {
            return release(self, known).and(self.twins.cudaGraphExecDestroy(executable));
        };
        let executable = key(executable);
        let destroy = move |hip: &Hip| {
            hip.twins
                .cudaEventDestroy(handle(last))
                .and(hip.twins.cudaGraphExecDestroy(handle(executable)))
        };
        postpone(self, move |hip, _| {
            (is_complete(hip, handle(last)) != Some(false)).then(|| destroy(hip)).is_some()
        });
        Ok(())
    }
}
