//! Capturing streams.

use super::*;

cases! {
    one_device capture_replays_in_order;
    one_device capture_rows_and_boxes;
    one_device capture_cooperative_launch, refused by Hip6;
    two_devices capture_peer_copy;
    one_device capture_fork_and_join;
    one_device capture_malloc_async;
    one_device capture_recovers_when_invalidated;
    one_device capture_leaves_other_threads_alone;
    one_device forked_streams_wait_for_each_other;
    one_device streams_recover_from_a_fork_that_is_unjoined_or_invalidated;
    one_device an_earlier_event_is_asked_while_its_stream_captures;
    one_device copies_in_another_thread_never_meet_a_capture;
    one_device a_thread_that_is_relaxed_may_allocate;
    one_device two_captures_end_one_by_one;
    one_device a_pending_event_is_awaited_while_its_stream_captures;
    one_device waiting_for_a_device_that_captures_is_an_error;
    one_device a_synchronous_copy_beside_a_blocking_stream_that_captures_is_an_error;
    one_device a_graph_launch_is_captured_or_fails;
    one_device a_node_is_added_in_the_middle_of_a_capture;
    one_device external_events_order_a_graph_against_other_work;
    one_device a_stream_that_is_destroyed_ends_its_capture;
}

unsafe fn capture_replays_in_order() -> Outcome {
    let (append, page, stream, shared) =
        (kernel(c"append")?, page()?, stream()?, get!(cudaMallocHost(4))?);
    *shared.cast::<i32>() = 0;
    let graph = capture(stream, || {
        gpu().cudaMemsetAsync(page, 0, 4, stream)?;
        append.append(page, 1, SLOW, stream)?;
        gpu().cudaMemcpyAsync(shared, page, 4, cudaMemcpyDeviceToHost.into(), stream)?;
        may(gpu().cudaLaunchHostFunc(stream, Some(append_2_on_host), shared))?;
        gpu().cudaMemcpyAsync(page, shared, 4, cudaMemcpyHostToDevice.into(), stream)?;
        Ok(append.append(page, 3, FAST, stream)?)
    })?;
    assert_eq!([number(page)?, *shared.cast::<i32>()], [0, 0], "after the capture");
    replay(graph, 2, stream)?;
    assert_eq!(number(page)?, 123, "after the graph");
    Ok(())
}

unsafe fn capture_rows_and_boxes() -> Outcome {
    let (full, stream, pages) = (page()?, stream()?, [page()?, page()?, page()?, page()?]);
    gpu().cudaMemset(full, 7, BYTES)?;
    gpu().cudaDeviceSynchronize()?;
    let graph = capture(stream, || {
        may(gpu().cudaMemset2DAsync(pages[0].byte_add(64), 128, 0x107, 16, 2, stream))?;
        may(gpu().cudaMemcpy2DAsync(
            pages[1].byte_add(64),
            128,
            full,
            64,
            16,
            2,
            ANY_KIND,
            stream,
        ))?;
        may(gpu().cudaMemcpy3DAsync(&box_copy(pages[2], full), stream))?;
        may(gpu().cudaMemset3DAsync(pitched(pages[3]), 7, BOX, stream))
    })?;
    for page in pages {
        assert_eq!(rows_with(7, page)?, [0; 0], "rows written by the capture");
    }
    replay(graph, 1, stream)?;
    for (index, what) in ["2D memset", "2D copy", "3D copy", "3D memset"].iter().enumerate() {
        assert_eq!(
            rows_with(7, pages[index])?,
            [&[1, 3][..], &[0, 1, 4, 5]][index / 2],
            "rows of the {what}"
        );
    }
    Ok(())
}

/// See cudaStreamBeginCapture: nothing that is pushed into a capturing stream is run.
unsafe fn capture_cooperative_launch() -> Outcome {
    let (append, page, stream) = (kernel(c"append")?, page()?, stream()?);
    let graph = capture(stream, || may(append.append_together(page, 1, 1, stream)))?;
    let early = number(page)?;
    replay(graph, 2, stream)?;
    assert_eq!(
        [early, number(page)?],
        [0, 11],
        "after the capture, and after two launches of the graph"
    );
    Ok(())
}

unsafe fn capture_peer_copy() -> Outcome {
    gpu().cudaSetDevice(1)?;
    let from = page()?;
    gpu().cudaMemset(from, 7, 1)?;
    gpu().cudaDeviceSynchronize()?;
    gpu().cudaSetDevice(0)?;
    let to = page()?;
    is_captured_or_fails(to, 7, |stream| gpu().cudaMemcpyPeerAsync(to, 0, from, 1, 4, stream))?;
    Ok(())
}

/// One event forks two captures: the first after some work, and the second before any.
unsafe fn capture_fork_and_join() -> Outcome {
    never_straight();
    let (append, main, side) = (kernel(c"append")?, stream()?, stream()?);
    let (fork, join) = (get!(cudaEventCreate())?, get!(cudaEventCreate())?);
    for (has_first, wanted) in [(true, 123), (false, 23)] {
        let page = page()?;
        let graph = capture(main, || {
            if has_first {
                append.append(page, 1, SLOW, main)?;
            }
            gpu().cudaEventRecord(fork, main)?;
            gpu().cudaStreamWaitEvent(side, fork, 0)?;
            append.append(page, 2, SLOW, side)?;
            gpu().cudaEventRecord(join, side)?;
            gpu().cudaStreamWaitEvent(main, join, 0)?;
            Ok(append.append(page, 3, FAST, main)?)
        });
        let graph = graph.map_err(|stop| match stop {
            Stop::Wrong(why) => Stop::Wrong(format!("capturing {wanted}: {why}")),
            refused => refused,
        })?;
        replay(graph, 1, main)?;
        assert_eq!(number(page)?, wanted, "the order");
    }
    Ok(())
}

unsafe fn capture_malloc_async() -> Outcome {
    let (append, page, stream) = (kernel(c"append")?, page()?, stream()?);
    let graph = capture(stream, || {
        let scratch = may(get!(cudaMallocAsync(BYTES, stream)))?;
        gpu().cudaMemcpyAsync(scratch, page, 4, cudaMemcpyDeviceToDevice.into(), stream)?;
        append.append(scratch, 1, FAST, stream)?;
        gpu().cudaMemcpyAsync(page, scratch, 4, cudaMemcpyDeviceToDevice.into(), stream)?;
        may(gpu().cudaFreeAsync(scratch, stream))
    })?;
    replay(graph, 3, stream)?;
    assert_eq!(number(page)?, 111, "after three launches");
    Ok(())
}

/// See cudaStreamIsCapturing: ending an invalidated capture makes the stream usable again.
unsafe fn capture_recovers_when_invalidated() -> Outcome {
    never_straight();
    let (page, stream) = (page()?, stream()?);
    gpu().cudaStreamBeginCapture(stream, GLOBAL)?;
    assert_eq!(
        code(gpu().cudaStreamSynchronize(stream)),
        Code::cudaErrorStreamCaptureUnsupported,
        "waiting in a capture"
    );
    assert_eq!(
        code(end_capture(stream).map(drop)),
        Code::cudaErrorStreamCaptureInvalidated,
        "its end"
    );
    gpu().cudaMemsetAsync(page, 7, 1, stream)?;
    assert_eq!(number(page)?, 7, "work after it");
    Ok(())
}

/// A stream that does not block has no tie to the legacy stream, and this mode forbids nothing.
unsafe fn capture_leaves_other_threads_alone() -> Outcome {
    let (page, other, stream) = (page()?, page()? as usize, stream()?);
    gpu().cudaStreamBeginCapture(stream, RELAXED)?;
    gpu().cudaMemsetAsync(page, 7, 1, stream)?;
    gpu().cudaFree(get!(cudaMalloc(BYTES))?)?;
    let copy = move || {
        gpu().cudaMemcpy(other as Pointer, [5].as_ptr().cast(), 4, cudaMemcpyHostToDevice.into())
    };
    let copied = std::thread::spawn(copy).join().unwrap();
    let ended = end_capture(stream);
    assert_eq!(
        code(ended.map(drop)),
        Code::cudaSuccess,
        "another thread's cudaMemcpy gave {}, and the capture's end",
        code(copied)
    );
    may(copied)?;
    replay(ended?, 1, stream)?;
    assert_eq!([number(page)?, number(other as Pointer)?], [7, 5], "the results");
    Ok(())
}

unsafe fn forked_streams_wait_for_each_other() -> Outcome {
    never_straight();
    let (append, page, event) = (kernel(c"append")?, page()?, get!(cudaEventCreate())?);
    let [main, left, right] = [stream()?, stream()?, stream()?];
    let graph = capture(main, || {
        for (digit, pair) in (1..).zip([main, left, right, left, main].windows(2)) {
            append.append(page, digit, digit % 2, pair[0])?;
            gpu().cudaEventRecord(event, pair[0])?;
            gpu().cudaStreamWaitEvent(pair[1], event, 0)?;
        }
        Ok(())
    })?;
    replay(graph, 1, main)?;
    assert_eq!(number(page)?, 1234);
    Ok(())
}

unsafe fn streams_recover_from_a_fork_that_is_unjoined_or_invalidated() -> Outcome {
    never_straight();
    let (append, event, main, side) =
        (kernel(c"append")?, get!(cudaEventCreate())?, stream()?, stream()?);
    for wanted in [Code::cudaErrorStreamCaptureUnjoined, Code::cudaErrorStreamCaptureInvalidated] {
        let page = page()?;
        gpu().cudaStreamBeginCapture(main, GLOBAL)?;
        gpu().cudaEventRecord(event, main)?;
        gpu().cudaStreamWaitEvent(side, event, 0)?;
        append.append(page, 1, FAST, main)?;
        if wanted == Code::cudaErrorStreamCaptureUnjoined {
            append.append(page, 2, FAST, side)?;
        } else {
            gpu().cudaStreamSynchronize(main).unwrap_err();
        }
        assert_eq!(code(end_capture(main).map(drop)), wanted);
        for stream in [main, side] {
            assert_eq!(
                capture_state(stream)?,
                cudaStreamCaptureStatus::cudaStreamCaptureStatusNone
            );
            replay(capture(stream, || Ok(append.append(page, 7, FAST, stream)?))?, 1, stream)?;
        }
        assert_eq!(number(page)?, 77);
    }
    Ok(())
}

unsafe fn an_earlier_event_is_asked_while_its_stream_captures() -> Outcome {
    never_straight();
    let (page, stream, other, event) = (page()?, stream()?, stream()?, get!(cudaEventCreate())?);
    gpu().cudaEventRecord(event, stream)?;
    gpu().cudaStreamSynchronize(stream)?;
    gpu().cudaStreamBeginCapture(stream, RELAXED)?;
    gpu().cudaEventQuery(event)?;
    gpu().cudaEventSynchronize(event)?;
    gpu().cudaStreamWaitEvent(other, event, 0)?;
    gpu().cudaMemsetAsync(page, 7, 1, stream)?;
    replay(end_capture(stream)?, 1, stream)?;
    assert_eq!(number(page)?, 7);
    Ok(())
}

unsafe fn copies_in_another_thread_never_meet_a_capture() -> Outcome {
    static STOP: AtomicI32 = AtomicI32::new(0);
    let (page, other, stream) = (page()?, page()? as usize, stream()?);
    let copying = thread::spawn(move || {
        while STOP.load(SeqCst) == 0 {
            gpu().cudaMemset(other as _, 1, 4)?;
            gpu().cudaMemcpy(
                [0].as_mut_ptr().cast(),
                other as _,
                4,
                cudaMemcpyDeviceToHost.into(),
            )?;
        }
        Ok::<(), Error>(())
    });
    for _ in 0..300 {
        gpu().cudaStreamBeginCapture(
            stream,
            cudaStreamCaptureMode::cudaStreamCaptureModeThreadLocal.into(),
        )?;
        gpu().cudaMemsetAsync(page, 7, 1, stream)?;
        gpu().cudaGraphDestroy(end_capture(stream)?)?;
    }
    STOP.store(1, SeqCst);
    Ok(copying.join().unwrap()?)
}

unsafe fn a_thread_that_is_relaxed_may_allocate() -> Outcome {
    let (stream, mut mode) = (stream()?, RELAXED);
    capture(stream, || {
        gpu().cudaThreadExchangeStreamCaptureMode(&mut mode)?;
        Ok(gpu().cudaFree(get!(cudaMalloc(BYTES))?)?)
    })?;
    assert_eq!(mode, GLOBAL);
    Ok(())
}

unsafe fn a_graph_launch_is_captured_or_fails() -> Outcome {
    let (page, stream) = (page()?, stream()?);
    let graph = capture(stream, || Ok(gpu().cudaMemsetAsync(page, 7, 1, stream)?))?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    is_captured_or_fails(page, 7, |stream| gpu().cudaGraphLaunch(executable, stream))
}

unsafe fn a_node_is_added_in_the_middle_of_a_capture() -> Outcome {
    let (append, stream, shared) = (kernel(c"append")?, stream()?, get!(cudaMallocHost(4))?);
    *shared.cast::<i32>() = 0;
    let graph = capture(stream, || {
        append.append(shared, 1, SLOW, stream)?;
        let (mut state, mut graph, mut last, mut edges, mut count) =
            (Default::default(), null_mut(), null(), null(), 0);
        gpu().cudaStreamGetCaptureInfo(
            stream,
            &mut state,
            null_mut(),
            &mut graph,
            &mut last,
            &mut edges,
            &mut count,
        )?;
        assert_eq!((count, (*edges).type_), (1, 0));
        let host = cudaHostNodeParams { fn_: Some(append_2_on_host), userData: shared };
        let mut node = get!(cudaGraphAddHostNode(graph, last, count, &host))?;
        let set = cudaStreamUpdateCaptureDependenciesFlags::cudaStreamSetCaptureDependencies.into();
        gpu().cudaStreamUpdateCaptureDependencies(stream, &mut node, null(), 1, set)?;
        Ok(append.append(shared, 3, FAST, stream)?)
    })?;
    replay(graph, 1, stream)?;
    assert_eq!(*shared.cast::<i32>(), 123);
    Ok(())
}

unsafe fn external_events_order_a_graph_against_other_work() -> Outcome {
    never_straight();
    let (append, page, stream, other) = (kernel(c"append")?, page()?, stream()?, stream()?);
    let (before, after) = (get!(cudaEventCreate())?, get!(cudaEventCreate())?);
    let graph = capture(stream, || {
        gpu().cudaStreamWaitEvent(stream, before, cudaEventWaitExternal)?;
        append.append(page, 2, SLOW, stream)?;
        Ok(gpu().cudaEventRecordWithFlags(after, stream, cudaEventRecordExternal)?)
    })?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    append.append(page, 1, SLOW, other)?;
    gpu().cudaEventRecord(before, other)?;
    gpu().cudaGraphLaunch(executable, stream)?;
    gpu().cudaStreamWaitEvent(other, after, 0)?;
    append.append(page, 3, FAST, other)?;
    assert_eq!(number(page)?, 123);
    Ok(())
}

unsafe fn a_stream_that_is_destroyed_ends_its_capture() -> Outcome {
    let (page, stream) = (page()?, stream()?);
    gpu().cudaStreamBeginCapture(stream, GLOBAL)?;
    gpu().cudaMemsetAsync(page, 7, 1, stream)?;
    gpu().cudaStreamDestroy(stream)?;
    assert_eq!(number(page)?, 0);
    Ok(())
}

unsafe fn two_captures_end_one_by_one() -> Outcome {
    let (page, streams) = (page()?, [stream()?, stream()?]);
    for stream in streams {
        gpu().cudaStreamBeginCapture(stream, RELAXED)?;
    }
    for (stream, (at, byte)) in streams.into_iter().zip([(0, 7), (1, 9)]) {
        gpu().cudaMemsetAsync(page.byte_add(at), byte, 1, stream)?;
        replay(end_capture(stream)?, 1, stream)?;
    }
    gpu().cudaDeviceSynchronize()?;
    assert_eq!(number(page)?, 0x0907);
    Ok(())
}

unsafe fn a_pending_event_is_awaited_while_its_stream_captures() -> Outcome {
    never_straight();
    let (page, stream, event) = (page()?, stream()?, get!(cudaEventCreate())?);
    kernel(c"append")?.append(page, 1, SLOW, stream)?;
    gpu().cudaEventRecord(event, stream)?;
    gpu().cudaStreamBeginCapture(stream, RELAXED)?;
    let awaited = gpu().cudaEventSynchronize(event);
    end_capture(stream)?;
    gpu().cudaEventSynchronize(event)?;
    may(awaited)
}

unsafe fn waiting_for_a_device_that_captures_is_an_error() -> Outcome {
    alone();
    gpu().cudaStreamBeginCapture(stream()?, RELAXED)?;
    assert_eq!(code(gpu().cudaDeviceSynchronize()), Code::cudaErrorStreamCaptureUnsupported);
    Ok(())
}

/// The copy is in the legacy stream, which would have to wait for the capture.
unsafe fn a_synchronous_copy_beside_a_blocking_stream_that_captures_is_an_error() -> Outcome {
    alone();
    let [to, from] = [page()?, page_with(7)?];
    let blocking = get!(cudaStreamCreate())?;
    gpu().cudaStreamBeginCapture(blocking, RELAXED)?;
    let copied = gpu().cudaMemcpy(to, from, 4, cudaMemcpyDeviceToDevice.into());
    let ended = end_capture(blocking).map(drop);
    assert_eq!(code(copied), Code::cudaErrorStreamCaptureImplicit);
    assert_eq!(code(ended), Code::cudaErrorStreamCaptureInvalidated);
    assert_eq!(number(to)?, 0);
    Ok(())
}
