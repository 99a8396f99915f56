//! Making a stream wait for an event.

use super::capture::{Dependencies, Position, depend_on, is_capturing, position, relaxed};
use super::chores::postpone;
use super::devices::on_device;
use super::events::{is_complete, note_on};
use super::streams::device_of_stream;
use super::{Hip, asked, handle, is_mendable, key};
use crate::arguments::written;
use crate::failure::{Failure, Outcome};
use crate::raw::cudaError as Status;
use crate::{cudaEvent_t, cudaStream_t, cudaStreamNonBlocking};
use std::ptr;

/// All versions refuse an event whose stream has begun to capture since. They drop the wait if that
/// stream is gone, though a graph may have recorded the event later.
pub unsafe fn wait_outside_a_capture(
    hip: &Hip,
    stream: cudaStream_t,
    event: cudaEvent_t,
) -> Outcome {
    let may_be_lost = match hip.twins.cudaStreamWaitEvent(stream, event, 0) {
        Ok(()) => note_on(hip, event).is_recorded_by_a_graph && !is_capturing(hip, stream)?,
        Err(error) if is_mendable(hip, error, Status::cudaErrorStreamCaptureIsolation) => true,
        Err(error) => return Err(error),
    };
    if !may_be_lost || is_complete(hip, event) == Some(true) {
        return Ok(());
    }
    on_device(hip, device_of_stream(hip, stream)?, || {
        relaxed(hip, || wait_by_a_node(hip, stream, event))
    })
}

/// A node does not look at the event's stream.
unsafe fn wait_by_a_node(hip: &Hip, stream: cudaStream_t, event: cudaEvent_t) -> Outcome {
    let graph = written(|out| hip.twins.cudaGraphCreate(out, 0))?;
    let executable =
        written(|out| hip.twins.cudaGraphAddEventWaitNode(out, graph, ptr::null(), 0, event))
            .and_then(|_| written(|out| hip.twins.cudaGraphInstantiateWithFlags(out, graph, 0)));
    hip.twins.cudaGraphDestroy(graph)?;
    hip.twins.cudaGraphLaunch(executable?, stream).and(hip.twins.cudaGraphExecDestroy(executable?))
}

/// All versions make the waiting stream a child of the event's, and crash at the capture's end if two
/// are each other's. So a new stream waits, and tells which nodes that gave it.
pub unsafe fn wait_in_a_capture(hip: &Hip, waiter: &Position, event: cudaEvent_t) -> Outcome {
    let scout = written(|out| hip.twins.cudaStreamCreateWithFlags(out, cudaStreamNonBlocking))?;
    match asked(hip, || hip.twins.cudaStreamWaitEvent(scout, event, 0))
        .and_then(|()| position(hip, scout))
    {
        Ok(Some(found)) => {
            hip.twins.cudaStreamDestroy(scout)?;
            if found.capture != waiter.capture {
                return Err(Failure::Adapter(Status::cudaErrorStreamCaptureMerge));
            }
            depend_on(hip, waiter.stream, &found.nodes, Dependencies::Add)
        }
        // The event is not a captured one, and HIP judges that.
        _ => {
            let scout = key(scout);
            let destroy = move |hip: &Hip| {
                hip.twins
                    .cudaStreamQuery(handle(scout))
                    .and_then(|()| hip.twins.cudaStreamDestroy(handle(scout)))
            };
            postpone(hip, move |hip, _| {
                destroy(hip).map_err(Failure::code) != Err(Status::cudaErrorNotReady)
            });
            hip.twins.cudaStreamWaitEvent(waiter.stream, event, 0)
        }
    }
}
