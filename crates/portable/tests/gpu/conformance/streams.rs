//! Streams and events.

use super::*;

cases! {
    one_device legacy_stream_in_every_call;
    one_device per_thread_stream_in_every_call;
    one_device default_streams_keep_order;
    one_device stream_priorities;
    one_device events_time_and_order;
    one_device event_outlives_its_stream;
    one_device an_event_outlives_the_thread_in_whose_stream_it_was_recorded;
    two_devices a_stream_tells_its_flags_and_its_device;
    one_device each_stream_has_its_own_id, refused by Hip6;
    one_device an_events_handle_is_for_another_process, refused by Hip6;
}

unsafe fn legacy_stream_in_every_call() -> Outcome {
    never_straight();
    every_call_takes(cudaStreamLegacy)?;
    Ok(())
}

unsafe fn per_thread_stream_in_every_call() -> Outcome {
    every_call_takes(cudaStreamPerThread)?;
    Ok(())
}

unsafe fn default_streams_keep_order() -> Outcome {
    let (append, page, blocking) = (kernel(c"append")?, page()?, get!(cudaStreamCreate())?);
    for (digit, stream) in
        [blocking, NULL, cudaStreamPerThread, cudaStreamLegacy, blocking].into_iter().enumerate()
    {
        append.append(page, digit as i32 + 1, (digit as i32 % 2) ^ SLOW, stream)?;
    }
    assert_eq!(number(page)?, 12345, "the order");
    Ok(())
}

unsafe fn stream_priorities() -> Outcome {
    let (mut least, mut greatest, mut priority) = (0, 0, 0);
    gpu().cudaDeviceGetStreamPriorityRange(&mut least, &mut greatest)?;
    assert!(greatest <= 0 && 0 <= least, "{greatest} to {least} has the default");
    for (asked, wanted) in [(-1000, greatest), (0, 0), (1000, least)] {
        gpu()
            .cudaStreamGetPriority(get!(cudaStreamCreateWithPriority(0, asked))?, &mut priority)?;
        assert_eq!(priority, wanted, "priority {asked}");
    }
    Ok(())
}

unsafe fn events_time_and_order() -> Outcome {
    let (append, page, first, second) = (kernel(c"append")?, page()?, stream()?, stream()?);
    let (start, end) =
        (get!(cudaEventCreate())?, get!(cudaEventCreateWithFlags(cudaEventBlockingSync))?);
    let untimed = get!(cudaEventCreateWithFlags(cudaEventDisableTiming))?;
    let between = |start, end| code(gpu().cudaEventElapsedTime(&mut 0.0, start, end));
    gpu().cudaEventQuery(end)?;
    assert_eq!(between(start, end), Code::cudaErrorInvalidResourceHandle, "events never recorded");
    gpu().cudaEventRecord(start, first)?;
    append.append(page, 1, SLOW, first)?;
    gpu().cudaEventRecord(end, first)?;
    gpu().cudaEventRecord(untimed, first)?;
    assert_eq!(
        [code(gpu().cudaEventQuery(end)), between(start, end)],
        [Code::cudaErrorNotReady; 2],
        "a pending event"
    );
    gpu().cudaStreamWaitEvent(second, untimed, 0)?;
    append.append(page, 2, FAST, second)?;
    assert_eq!(number(page)?, 12, "the order");
    assert_eq!(
        between(start, untimed),
        Code::cudaErrorInvalidResourceHandle,
        "an event without timing"
    );
    let milliseconds = get!(cudaEventElapsedTime(start, end))?;
    assert!((100.0..60000.0).contains(&milliseconds), "{milliseconds} ms is a slow kernel's time");
    Ok(())
}

/// Under MALLOC_PERTURB_, a read of the stream's freed memory shows.
unsafe fn event_outlives_its_stream() -> Outcome {
    never_straight();
    let (append, page) = (kernel(c"append")?, page()?);
    for _ in 0..20 {
        let (stream, event) = (stream()?, get!(cudaEventCreate())?);
        append.append(page, 0, FAST, stream)?;
        gpu().cudaEventRecord(event, stream)?;
        gpu().cudaStreamDestroy(stream)?;
        ask_beside_a_new_capture(event)?;
        gpu().cudaStreamWaitEvent(NULL, event, 0)?;
        gpu().cudaEventDestroy(event)?;
    }
    Ok(())
}

/// A new stream tends to get the memory of one that is gone. Its capture is no concern of the event's.
unsafe fn ask_beside_a_new_capture(event: cudaEvent_t) -> Outcome {
    let successor = stream()?;
    gpu().cudaStreamBeginCapture(successor, RELAXED)?;
    gpu().cudaEventSynchronize(event)?;
    gpu().cudaEventQuery(event)?;
    end_capture(successor)?;
    Ok(gpu().cudaStreamDestroy(successor)?)
}

unsafe fn an_event_outlives_the_thread_in_whose_stream_it_was_recorded() -> Outcome {
    never_straight();
    let (append, page, event) =
        (kernel(c"append")?.0 as usize, page()? as usize, get!(cudaEventCreate())? as usize);
    let work = move || {
        Kernel(append as _).append(page as _, 1, SLOW, cudaStreamPerThread)?;
        gpu().cudaEventRecord(event as _, cudaStreamPerThread)
    };
    thread::spawn(work).join().unwrap()?;
    thread::spawn(move || ask_beside_a_new_capture(event as _)).join().unwrap()?;
    gpu().cudaStreamWaitEvent(stream()?, event as _, 0)?;
    assert_eq!(number(page as _)?, 1);
    Ok(gpu().cudaEventDestroy(event as _)?)
}

/// None before CUDA 12.8, whose driver or runtime lacks the function.
unsafe fn device_of(stream: cudaStream_t) -> Outcome<Option<i32>> {
    let versions = [get!(cudaDriverGetVersion())?, get!(cudaRuntimeGetVersion())?];
    let mut device = 9;
    let has_it = versions.into_iter().all(|version: i32| version >= 12080);
    Ok(has_it
        .then(|| gpu().cudaStreamGetDevice(stream, &mut device).map(|()| device))
        .transpose()?)
}

unsafe fn a_stream_tells_its_flags_and_its_device() -> Outcome {
    gpu().cudaSetDevice(1)?;
    let streams = [
        (stream()?, cudaStreamNonBlocking, 1),
        (get!(cudaStreamCreate())?, 0, 1),
        (cudaStreamLegacy, 0, 0),
    ];
    gpu().cudaSetDevice(0)?;
    for (stream, wanted_flags, wanted_device) in streams {
        let mut flags = 9;
        gpu().cudaStreamGetFlags(stream, &mut flags)?;
        assert_eq!(
            (flags, device_of(stream)?.unwrap_or(wanted_device)),
            (wanted_flags, wanted_device)
        );
    }
    Ok(())
}

unsafe fn each_stream_has_its_own_id() -> Outcome {
    let mut ids = [0; 3];
    for (stream, id) in [stream()?, stream()?, cudaStreamLegacy].into_iter().zip(&mut ids) {
        may(gpu().cudaStreamGetId(stream, id))?;
    }
    assert!(ids[0] != ids[1] && ids[1] != ids[2] && ids[2] != ids[0], "{ids:?}");
    Ok(())
}

/// The manual lets only another process open it.
unsafe fn an_events_handle_is_for_another_process() -> Outcome {
    assert!(get!(cudaIpcGetEventHandle(get!(cudaEventCreate())?)).is_err());
    let shared =
        may(get!(cudaEventCreateWithFlags(cudaEventInterprocess | cudaEventDisableTiming)))?;
    let handle = get!(cudaIpcGetEventHandle(shared))?;
    assert!(handle.reserved != [0; 64] && get!(cudaIpcOpenEventHandle(handle)).is_err());
    Ok(gpu().cudaEventDestroy(shared)?)
}

type StreamCall = unsafe fn(cudaStream_t) -> Outcome;

fn served<T>(result: Result<T, Error>) -> Outcome<T> {
    Ok(result?)
}

/// Every function that takes a stream, with the least that makes a valid call.
const STREAM_CALLS: &[(&str, StreamCall)] = unsafe {
    &[
        ("GetFlags", |s| served(gpu().cudaStreamGetFlags(s, &mut 9))),
        ("GetPriority", |s| served(gpu().cudaStreamGetPriority(s, &mut 9))),
        ("GetDevice", |s| device_of(s).map(drop)),
        ("Synchronize", |s| served(gpu().cudaStreamSynchronize(s))),
        ("Query", |s| served(gpu().cudaStreamQuery(s))),
        ("IsCapturing", |s| served(gpu().cudaStreamIsCapturing(s, &mut std::mem::zeroed()))),
        ("GetCaptureInfo", |s| {
            served(gpu().cudaStreamGetCaptureInfo(
                s,
                &mut std::mem::zeroed(),
                null_mut(),
                null_mut(),
                null_mut(),
                null_mut(),
                null_mut(),
            ))
        }),
        ("WaitEvent", |s| {
            let event = get!(cudaEventCreate())?;
            gpu().cudaEventRecord(event, stream()?)?;
            served(gpu().cudaStreamWaitEvent(s, event, 0))
        }),
        ("EventRecord", |s| served(gpu().cudaEventRecord(get!(cudaEventCreate())?, s))),
        ("using an event recorded there", |s| {
            let event = get!(cudaEventCreate())?;
            served(gpu().cudaEventRecord(event, s))?;
            gpu().cudaStreamWaitEvent(stream()?, event, 0)?;
            gpu().cudaEventSynchronize(event)?;
            gpu().cudaEventQuery(event)?;
            Ok(gpu().cudaEventDestroy(event)?)
        }),
        ("EventRecordWithFlags", |s| {
            served(gpu().cudaEventRecordWithFlags(get!(cudaEventCreate())?, s, 0))
        }),
        ("AttachMem", |s| {
            served(gpu().cudaStreamAttachMemAsync(
                s,
                get!(cudaMallocManaged(BYTES, cudaMemAttachHost))?,
                0,
                cudaMemAttachGlobal,
            ))
        }),
        ("Prefetch", |s| {
            if attribute(cudaDevAttrConcurrentManagedAccess)? == 0 {
                return Ok(());
            }
            served(gpu().cudaMemPrefetchAsync(
                get!(cudaMallocManaged(BYTES, cudaMemAttachGlobal))?,
                BYTES,
                device(0),
                0,
                s,
            ))
        }),
        ("HostFunc", |s| {
            served(gpu().cudaLaunchHostFunc(
                s,
                Some(append_2_on_host),
                Box::into_raw(Box::new(0)).cast(),
            ))
        }),
        ("Memcpy", |s| served(gpu().cudaMemcpyAsync(page()?, page()?, 4, ANY_KIND, s))),
        ("Memcpy2D", |s| {
            served(gpu().cudaMemcpy2DAsync(page()?, 64, page()?, 64, 16, 2, ANY_KIND, s))
        }),
        ("Memcpy3D", |s| served(gpu().cudaMemcpy3DAsync(&box_copy(page()?, page()?), s))),
        ("MemcpyPeer", |s| served(gpu().cudaMemcpyPeerAsync(page()?, 0, page()?, 0, 4, s))),
        ("Memset", |s| served(gpu().cudaMemsetAsync(page()?, 1, 4, s))),
        ("Memset2D", |s| served(gpu().cudaMemset2DAsync(page()?, 64, 1, 16, 2, s))),
        ("Memset3D", |s| served(gpu().cudaMemset3DAsync(pitched(page()?), 1, BOX, s))),
        ("MallocAsync", |s| served(get!(cudaMallocAsync(BYTES, s))).map(drop)),
        ("MallocFromPool", |s| {
            served(get!(cudaMallocFromPoolAsync(BYTES, get!(cudaDeviceGetDefaultMemPool(0))?, s)))
                .map(drop)
        }),
        ("FreeAsync", |s| {
            let memory = get!(cudaMallocAsync(BYTES, NULL))?;
            gpu().cudaDeviceSynchronize()?;
            served(gpu().cudaFreeAsync(memory, s))
        }),
        ("Launch", |s| served(kernel(c"append")?.append(page()?, 1, FAST, s))),
        ("LaunchCooperative", |s| served(kernel(c"append")?.append_together(page()?, 1, 1, s))),
        ("Graph", |s| {
            let (page, other) = (page()?, stream()?);
            let graph = capture(other, || Ok(gpu().cudaMemsetAsync(page, 1, 1, other)?))?;
            let executable = get!(cudaGraphInstantiate(graph, 0))?;
            served(gpu().cudaGraphUpload(executable, s))?;
            served(gpu().cudaGraphLaunch(executable, s))?;
            assert_eq!(number(page)?, 1, "after the graph");
            Ok(())
        }),
    ]
};

unsafe fn every_call_takes(stream: cudaStream_t) -> Outcome {
    for (name, call) in STREAM_CALLS {
        // After a crash, this tells which call it was.
        eprintln!("{name}");
        call(stream)?;
        gpu().cudaDeviceSynchronize()?;
    }
    Ok(())
}
