//! The faults that the manual lists as out of reach, in HIP's own calls. When one of these fails, HIP has
//! been mended, and its row can go.

use super::*;

cases! {
    only_pretend destroying_a_busy_stream_waits;
    only_pretend an_untimed_event_of_other_code_ends_its_streams_capture;
    only_pretend a_thread_that_exits_in_a_capture_leaves_it_open;
    only_pretend pinned_memory_does_not_say_that_it_is_mapped;
    only_pretend a_captured_event_is_lost_when_an_earlier_capture_of_it_ends;
}

unsafe fn destroying_a_busy_stream_waits() -> Outcome {
    let (number, gate, stream) = (cell()?, cell()?, stream()?);
    appender()?.append_after(gate, number, 1, stream)?;
    open_soon(gate);
    assert_eq!((hip!(hipStreamDestroy(stream)), value(number)), (0, 1));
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
