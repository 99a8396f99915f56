//! The faults that the manual lists as out of reach, in HIP's own calls. When one of these fails, HIP has
//! been mended, and its row can go.

use super::*;
use std::sync::atomic::AtomicBool;

cases! {
    only_pretend destroying_a_busy_stream_waits;
    only_pretend the_legacy_stream_reads_streams_that_another_thread_has_destroyed;
    only_pretend launches_of_one_executable_are_not_ordered;
    only_pretend queueing_waits_while_another_thread_waits;
    only_pretend an_untimed_event_of_other_code_ends_its_streams_capture;
    only_pretend a_thread_that_exits_in_a_capture_leaves_it_open;
    only_pretend pinned_memory_does_not_say_that_it_is_mapped;
    only_pretend a_captured_event_is_lost_when_an_earlier_capture_of_it_ends;
}

cases_without_hip_6! {
    only_pretend a_wait_node_reads_the_destroyed_stream_of_its_event;
    only_pretend a_graph_that_allocates_deadlocks_with_another_threads_wait;
}

unsafe fn destroying_a_busy_stream_waits() -> Outcome {
    let (number, gate, stream) = (cell()?, cell()?, stream()?);
    appender()?.append_after(gate, number, 1, stream)?;
    open_soon(gate);
    assert_eq!((hip!(hipStreamDestroy(stream)), value(number)), (0, 1));
    Ok(())
}

static HAS_CRASHED: AtomicBool = AtomicBool::new(false);

/// A thread that crashes stops there, and the rest go on.
unsafe fn outlive_a_crash() {
    extern "C" fn stop_this_thread(_: i32) {
        HAS_CRASHED.store(true, SeqCst);
        loop {
            unsafe { libc::pause() };
        }
    }
    for signal in [libc::SIGSEGV, libc::SIGBUS] {
        libc::signal(signal, stop_this_thread as *const () as usize);
    }
}

unsafe fn a_wait_node_reads_the_destroyed_stream_of_its_event() -> Outcome {
    let ([gone, own], event, graph) = ([stream()?, stream()?], event()?, get!(cudaGraphCreate(0))?);
    get!(cudaGraphAddEventWaitNode(graph, null(), 0, event))?;
    let (executable, has_returned) = (get!(cudaGraphInstantiate(graph, 0))?, cell()?);
    assert_eq!([hip!(hipEventRecord(event, gone)), hip!(hipStreamDestroy(gone))], [0; 2]);
    outlive_a_crash();
    drop(spawn(move || Ok((hip!(hipGraphLaunch(executable, own)), open(has_returned)))));
    while value(has_returned) == 0 && !HAS_CRASHED.load(SeqCst) {
        pause(10);
    }
    assert!(HAS_CRASHED.load(SeqCst));
    Ok(())
}

unsafe fn the_legacy_stream_reads_streams_that_another_thread_has_destroyed() -> Outcome {
    alone();
    let (append, memory) = (appender()?, get!(cudaMalloc(4))?);
    gpu().cudaMemset(memory, 0, 4)?;
    outlive_a_crash();
    // With this in its flags, a freed stream passes for a blocking one.
    libc::mallopt(libc::M_PERTURB, 0xa4);
    // The list's order is that of a hash table, and about every other round is unlucky.
    for _ in 0..40 {
        destroy_streams_that_a_call_has_listed(append, memory)?;
        if HAS_CRASHED.load(SeqCst) {
            return Ok(());
        }
    }
    panic!("it never crashed");
}

/// The call is held up at one of the busy streams while the others go.
unsafe fn destroy_streams_that_a_call_has_listed(append: Appender, memory: Pointer) -> Outcome {
    let (number, gate, has_returned) = (cell()?, cell()?, cell()?);
    let mut streams = (0..13).map(|_| get!(cudaStreamCreate())).collect::<Result<Vec<_>, _>>()?;
    streams.iter().try_for_each(|&stream| append.append(number, 0, stream))?;
    // A copy to pageable memory keeps its stream locked.
    let held = streams.remove(6);
    append.append_after(gate, number, 0, held)?;
    let copy =
        spawn(move || Ok(hip!(hipMemcpyAsync([0_u8; 4].as_mut_ptr(), memory, 4_usize, 2, held))));
    pause(200);
    drop(spawn(move || {
        Ok((hip!(hipMemsetAsync(memory, 0, 4_usize, null_mut::<c_void>())), open(has_returned)))
    }));
    pause(200);
    streams.into_iter().for_each(|stream| assert_eq!(hip!(hipStreamDestroy(stream)), 0));
    open(gate);
    assert_eq!(copy()?, 0);
    while value(has_returned) == 0 && !HAS_CRASHED.load(SeqCst) {
        pause(10);
    }
    Ok(())
}

unsafe fn launches_of_one_executable_are_not_ordered() -> Outcome {
    let (append, number, gate, [first, second]) =
        (appender()?, cell()?, cell()?, [stream()?, stream()?]);
    let executable = executable(first, || append.append(number, 2, first))?;
    append.append_after(gate, number, 1, first)?;
    assert_eq!([first, second].map(|stream| hip!(hipGraphLaunch(executable, stream))), [0; 2]);
    assert_eq!((hip!(hipStreamSynchronize(second)), value(number)), (0, 2));
    open(gate);
    Ok(gpu().cudaStreamSynchronize(first)?)
}

unsafe fn queueing_waits_while_another_thread_waits() -> Outcome {
    let (append, number, gate, [waited, other], event) =
        (appender()?, cell()?, cell()?, [stream()?, stream()?], event()?);
    append.append_after(gate, number, 1, waited)?;
    append.append_after(gate, cell()?, 1, other)?;
    assert_eq!(hip!(hipEventRecord(event, other)), 0);
    let waiter = spawn(move || Ok(hip!(hipStreamSynchronize(waited))));
    pause(500);
    open_soon(gate);
    assert_eq!(hip!(hipStreamWaitEvent(waited, event, 0)), 0);
    assert_eq!(value(gate) == 1, gpu().runtime() == Runtime::Hip7);
    assert_eq!(waiter()?, 0);
    Ok(())
}

unsafe fn a_graph_that_allocates_deadlocks_with_another_threads_wait() -> Outcome {
    const ROUNDS: i32 = 2000;
    static DONE: AtomicI32 = AtomicI32::new(0);
    alone();
    let scratch = |stream: cudaStream_t| {
        let mut memory = null_mut::<c_void>();
        assert_eq!(hip!(hipMallocAsync(&raw mut memory, BYTES, stream)), 0);
        assert_eq!(hip!(hipFreeAsync(memory, stream)), 0);
    };
    let (own, event) = (stream()?, event()?);
    let graph = executable(own, || {
        scratch(own);
        Ok(())
    })?;
    assert_eq!(hip!(hipEventRecord(event, own)), 0);
    for launches in [false, true] {
        drop(spawn(move || {
            while DONE.load(SeqCst) < ROUNDS {
                if launches {
                    scratch(NULL);
                    assert_eq!(
                        [hip!(hipGraphLaunch(graph, NULL)), hip!(hipStreamSynchronize(NULL))],
                        [0; 2]
                    );
                    DONE.fetch_add(1, SeqCst);
                } else {
                    assert_eq!(hip!(hipEventSynchronize(event)), 0);
                }
            }
            Ok(())
        }));
    }
    let mut before = -1;
    while std::mem::replace(&mut before, DONE.load(SeqCst)) != before {
        pause(3000);
    }
    assert!(before < ROUNDS);
    Ok(())
}

unsafe fn an_untimed_event_of_other_code_ends_its_streams_capture() -> Outcome {
    let (stream, mut event, mut graph) = (stream()?, null_mut::<c_void>(), null_mut::<c_void>());
    assert_eq!(hip!(hipEventCreateWithFlags(&raw mut event, cudaEventDisableTiming)), 0);
    assert_eq!(
        [hip!(hipEventRecord(event, stream)), hip!(hipStreamBeginCapture(stream, RELAXED))],
        [0; 2]
    );
    hip!(hipEventQuery(event));
    assert_eq!(
        hip!(hipStreamEndCapture(stream, &raw mut graph)) != 0,
        gpu().runtime() == Runtime::Hip6
    );
    Ok(())
}

unsafe fn a_thread_that_exits_in_a_capture_leaves_it_open() -> Outcome {
    alone();
    gpu();
    assert_eq!(spawn(|| Ok(hip!(hipStreamBeginCapture(cudaStreamPerThread, LOCAL))))()?, 0);
    assert_ne!(hip!(hipDeviceSynchronize()), 0);
    Ok(())
}

unsafe fn pinned_memory_does_not_say_that_it_is_mapped() -> Outcome {
    let (mut memory, mut flags) = (null_mut::<c_void>(), 9_u32);
    assert_eq!(hip!(hipHostMalloc(&raw mut memory, BYTES, 0)), 0);
    assert_eq!((hip!(hipHostGetFlags(&raw mut flags, memory)), flags), (0, 0));
    Ok(())
}

unsafe fn a_captured_event_is_lost_when_an_earlier_capture_of_it_ends() -> Outcome {
    let ([first, second, fork], event, mut graph) =
        ([stream()?, stream()?, stream()?], event()?, null_mut::<c_void>());
    for stream in [first, second] {
        assert_eq!(
            [hip!(hipStreamBeginCapture(stream, RELAXED)), hip!(hipEventRecord(event, stream))],
            [0; 2]
        );
    }
    assert_eq!(
        [
            hip!(hipStreamEndCapture(first, &raw mut graph)),
            hip!(hipStreamWaitEvent(fork, event, 0))
        ],
        [0; 2]
    );
    assert_eq!(capture_state(fork)?, cudaStreamCaptureStatus::cudaStreamCaptureStatusNone);
    Ok(())
}
