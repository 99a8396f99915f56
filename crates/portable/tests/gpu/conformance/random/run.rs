//! Runs programs in this process, and prints what happens for the parent to read.

use super::super::*;
use super::machine::Machine;
use super::model::{Model, Node};
use super::steps::*;

/// Prints `>` before each step, and `refused` for a refusal. The error is what went wrong.
pub unsafe fn run(kernel: cudaKernel_t, steps: &[Step]) -> Result<(), String> {
    let (mut model, mut machine) = (Model::new(), Machine::new(kernel).unwrap());
    let mut has_stale_events = false;
    for step in steps.iter().chain(&ending()) {
        // A refused step is skipped too, and must have had no effect.
        let Some(next) = model.after(step) else { continue };
        if has_stale_events && launches_a_wait_on_hip_7(step, &model) {
            continue;
        }
        println!("> {step:?}");
        has_stale_events |= matches!(step, Step::DropStream(_));
        only_straight(sound_in_hip(step, model.captures.is_empty(), has_stale_events));
        match machine.step(step, &model) {
            Ok(()) => model = next,
            Err(error)
                if [Code::cudaErrorNotSupported, Code::cudaErrorGraphExecUpdateFailure]
                    .contains(&error.code()) =>
            {
                println!("refused {}", error.function())
            }
            Err(error) => return Err(format!("error {} {}", error.function(), error.code())),
        }
        if let Some(complaint) = &machine.complaint {
            return Err(format!("wrong: {complaint}"));
        }
    }
    if let Some(tag) = (0..LOGS).find(|&tag| *machine.log.cast::<u32>().add(tag) != model.log[tag])
    {
        return Err(format!("wrong: the work with tag {tag} saw other data"));
    }
    machine.events.into_iter().try_for_each(|event| gpu().cudaEventDestroy(event)).unwrap();
    let (on_devices, pinned) = machine.buffers.split_at(8);
    on_devices.iter().try_for_each(|&buffer| gpu().cudaFree(buffer)).unwrap();
    pinned.iter().chain([&machine.log]).try_for_each(|&buffer| gpu().cudaFreeHost(buffer)).unwrap();
    Ok(())
}

/// That crashes if the event's stream is gone; see hips_own_faults.rs.
fn launches_a_wait_on_hip_7(step: &Step, model: &Model) -> bool {
    let &Step::Launch { x, .. } = step else { return false };
    let (graph, _) = model.executables[x].as_ref().unwrap();
    gpu().runtime() == Runtime::Hip7 && graph.has(&|node| matches!(node, Node::Wait(_)))
}

/// Ends every capture, checks every buffer, and destroys the rest.
fn ending() -> Vec<Step> {
    let mut ending = Vec::new();
    (0..STREAMS).for_each(|s| {
        ending.extend([Step::Device(s % 2), Step::DropGraph(0), Step::End { s, g: 0 }])
    });
    ending.extend([Step::Device(0), Step::SyncDevice, Step::Device(1), Step::SyncDevice]);
    (0..BUFFERS).for_each(|b| ending.extend([Step::Device(b / 4 % 2), Step::Check(b)]));
    ending.extend((0..GRAPHS).flat_map(|g| [Step::DropExecutable(g), Step::DropGraph(g)]));
    ending.extend((4..STREAMS).map(Step::DropStream));
    ending
}

/// The calls of a step that may go straight to HIP, since it needs no mend for them then.
fn sound_in_hip(
    step: &Step,
    has_no_capture: bool,
    has_stale_events: bool,
) -> &'static [&'static str] {
    match step {
        Step::NewStream { .. } | Step::DropStream(_) | Step::SyncStream(_) => {
            &["cudaStreamCreateWithFlags", "cudaStreamDestroy", "cudaStreamSynchronize"]
        }
        Step::Begin { .. } | Step::End { .. } => {
            &["cudaStreamBeginCapture", "cudaStreamEndCapture"]
        }
        Step::RenewEvent(_) | Step::Record { .. } if has_no_capture => {
            &["cudaEventCreate", "cudaEventDestroy", "cudaEventRecord"]
        }
        Step::Wait { .. } | Step::SyncEvent(_) if has_no_capture && !has_stale_events => {
            &["cudaStreamWaitEvent", "cudaEventSynchronize"]
        }
        _ => &[],
    }
}
