//! Threads that share the devices.

use super::*;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc;
use std::time::Instant;

cases! {
    two_devices a_capture_begins_while_another_device_is_awaited;
    one_device an_event_is_awaited_as_its_stream_begins_to_capture;
    two_devices a_thread_exits_with_work_on_another_device;
    two_devices a_device_is_reset_while_another_captures;
    two_devices a_device_is_awaited_while_another_captures;
    one_device the_process_exits_though_a_worker_loaded_first;
    one_device an_event_completes_during_a_capture;
    one_device an_event_that_two_capturing_streams_recorded_is_destroyed;
    two_devices many_threads_capture_launch_copy_and_destroy;
    two_devices many_threads_use_host_functions_libraries_and_pools;
}

/// Beginning a capture waits for nothing, and devices are independent. Here rank 1 waits for rank 0's graph.
unsafe fn a_capture_begins_while_another_device_is_awaited() -> Outcome {
    let (append, number, arrived, own) = (appender()?, cell()?, cell()?, stream()?);
    let (tell, told) = mpsc::channel();
    let rank_1 = spawn(move || {
        gpu().cudaSetDevice(1)?;
        append.append_after(arrived, number, 1, stream()?)?;
        tell.send(()).unwrap();
        may(gpu().cudaDeviceSynchronize())
    });
    told.recv().unwrap();
    pause(300);
    gpu().cudaGraphLaunch(executable(own, || append.append(arrived, 1, own))?, own)?;
    rank_1()?;
    assert_eq!(value(number), 1, "9 is a deadlock that the kernel gave up on");
    Ok(())
}

/// An event that was recorded before a capture began is no captured event: waiting for it joins nothing.
unsafe fn an_event_is_awaited_as_its_stream_begins_to_capture() -> Outcome {
    never_straight();
    static STOP: AtomicBool = AtomicBool::new(false);
    let (append, number, theirs, ours, ready) =
        (appender()?, cell()?, stream()?, stream()?, event()?);
    gpu().cudaEventRecord(ready, theirs)?;
    gpu().cudaEventSynchronize(ready)?;
    let capturer = spawn(move || {
        let (mut failed, mut strays, mut captures) = (0, 0, 0);
        while !STOP.load(SeqCst) {
            captures += 1;
            let Ok(graph) = capture_here(theirs, || Ok(())) else {
                failed += 1;
                continue;
            };
            let mut nodes = 0;
            gpu().cudaGraphGetNodes(graph, null_mut(), &mut nodes)?;
            strays += nodes;
            gpu().cudaGraphDestroy(graph)?;
        }
        Ok((captures, failed, strays))
    });
    let (start, mut waited, mut waits) = (Instant::now(), Code::cudaSuccess, 0);
    while start.elapsed().as_secs() < 2 && waited == Code::cudaSuccess {
        (waited, waits) = (code(gpu().cudaStreamWaitEvent(ours, ready, 0)), waits + 1);
    }
    STOP.store(true, SeqCst);
    let (captures, failed, strays) = capturer()?;
    append.append(number, 1, ours).and(gpu().cudaStreamSynchronize(ours))?;
    assert_eq!(
        (waited, failed, strays, value(number)),
        (Code::cudaSuccess, 0, 0, 1),
        "in {waits} waits and {captures} captures: the last wait, failed captures, stray nodes, the number"
    );
    Ok(())
}

/// An event is complete only when its work is. A thread has a cudaStreamPerThread on each device.
unsafe fn a_thread_exits_with_work_on_another_device() -> Outcome {
    let (append, number, gate) = (appender()?, cell()?, cell()?);
    let (tell, told) = mpsc::channel();
    let worker = spawn(move || {
        append
            .append(number, 0, cudaStreamPerThread)
            .and(gpu().cudaStreamSynchronize(cudaStreamPerThread))?;
        gpu().cudaSetDevice(1)?;
        let done = event()?;
        append.append_after(gate, number, 1, cudaStreamPerThread)?;
        gpu().cudaEventRecord(done, cudaStreamPerThread)?;
        tell.send(Sent(done)).ok();
        Ok(gpu().cudaSetDevice(0)?)
    });
    let done = told.recv().unwrap().0;
    pause(300);
    open_soon(gate);
    may(gpu().cudaEventSynchronize(done))?;
    let seen = value(number);
    worker()?;
    assert_eq!(seen, 1, "after the event");
    Ok(())
}

/// cudaDeviceReset destroys the current device's resources, and no other's.
unsafe fn a_device_is_reset_while_another_captures() -> Outcome {
    alone();
    beside_a_capture(|| code(gpu().cudaSetDevice(1).and_then(|()| gpu().cudaDeviceReset())))?;
    Ok(())
}

/// Each rank of a server waits for its own device while another captures.
unsafe fn a_device_is_awaited_while_another_captures() -> Outcome {
    let (append, number, gate, own) = (appender()?, cell()?, cell()?, stream()?);
    let (tell, told) = mpsc::channel::<()>();
    let rank_1 = spawn(move || {
        gpu().cudaSetDevice(1)?;
        append.append_after(gate, number, 1, stream()?)?;
        told.recv().unwrap();
        open_soon(gate);
        gpu().cudaDeviceSynchronize()?;
        Ok(value(number))
    });
    pause(300);
    gpu().cudaStreamBeginCapture(own, LOCAL)?;
    tell.send(()).unwrap();
    assert_eq!(rank_1()?, 1, "the digit");
    end_capture(own)?;
    Ok(())
}

/// Any thread may be the first to use the runtime. The process must then exit cleanly.
unsafe fn the_process_exits_though_a_worker_loaded_first() -> Outcome {
    spawn(|| Ok(gpu().cudaDeviceSynchronize()?))()?;
    gpu().cudaDeviceSynchronize()?;
    Ok(())
}

/// An event is complete once its work is.
unsafe fn an_event_completes_during_a_capture() -> Outcome {
    let (append, number, gate, own, done) = (appender()?, cell()?, cell()?, stream()?, event()?);
    append.append_after(gate, number, 1, own)?;
    gpu().cudaEventRecord(done, own)?;
    gpu().cudaStreamBeginCapture(own, RELAXED)?;
    open(gate);
    while value(number) == 0 {
        pause(10)
    }
    pause(500);
    let queried = code(gpu().cudaEventQuery(done));
    end_capture(own)?;
    assert_eq!(queried, Code::cudaSuccess, "the query");
    Ok(())
}

/// An event may be destroyed once the waits for it are queued, also in a capture. Here one serves to fork and to join.
unsafe fn an_event_that_two_capturing_streams_recorded_is_destroyed() -> Outcome {
    never_straight();
    let (append, number, own, fork, event) = (appender()?, cell()?, stream()?, stream()?, event()?);
    let mut bystanders = Vec::new();
    capture_here(own, || {
        order(own, event, fork)?;
        append.append(number, 1, fork)?;
        order(fork, event, own)?;
        gpu().cudaEventDestroy(event)?;
        bystanders.extend((4..64).flat_map(|words| [(); 8].map(|()| vec![0xAA_u8; words * 8])));
        Ok(())
    })?;
    assert_eq!(
        bystanders.iter().flatten().filter(|&&byte| byte != 0xAA).count(),
        0,
        "bytes of the program's own heap that changed"
    );
    Ok(())
}

/// Threads that share no handle may capture, launch, copy and destroy at once.
unsafe fn many_threads_capture_launch_copy_and_destroy() -> Outcome {
    let append = appender()?;
    let workers: Vec<_> = (0..6)
        .map(|worker| {
            spawn(move || {
                gpu().cudaSetDevice(worker % 2)?;
                let (start, mut rounds) = (Instant::now(), 0);
                while start.elapsed().as_secs() < 2 {
                    let (own, fork, event, memory, mut seen) =
                        (stream()?, stream()?, event()?, get!(cudaMalloc(4))?, 0);
                    gpu().cudaMemcpy(
                        memory,
                        [7].as_ptr().cast(),
                        4,
                        cudaMemcpyHostToDevice.into(),
                    )?;
                    gpu().cudaStreamSynchronize(NULL)?;
                    let graph = capture_here(own, || {
                        append.append(memory, 1, own)?;
                        order(own, event, fork)?;
                        append.append(memory, 2, fork)?;
                        order(fork, event, own)
                    })?;
                    let ready = get!(cudaGraphInstantiate(graph, 0))?;
                    gpu().cudaGraphLaunch(ready, own)?;
                    gpu().cudaGraphLaunch(ready, fork)?;
                    gpu().cudaEventRecord(event, fork)?;
                    gpu().cudaStreamDestroy(fork)?;
                    gpu().cudaEventSynchronize(event)?;
                    gpu().cudaMemcpy(
                        (&raw mut seen).cast(),
                        memory,
                        4,
                        cudaMemcpyDeviceToHost.into(),
                    )?;
                    assert_eq!(seen, 71212, "round {rounds}");
                    gpu()
                        .cudaGraphDestroy(graph)
                        .and(gpu().cudaGraphExecDestroy(ready))
                        .and(gpu().cudaEventDestroy(event))
                        .and(gpu().cudaStreamDestroy(own))
                        .and(gpu().cudaFree(memory))?;
                    rounds += 1;
                }
                Ok(())
            })
        })
        .collect();
    workers.into_iter().map(|join| join()).collect::<Vec<_>>().into_iter().collect::<Outcome>()?;
    Ok(())
}

/// Host functions, libraries and pools may be used by many threads while others capture.
unsafe fn many_threads_use_host_functions_libraries_and_pools() -> Outcome {
    unsafe extern "C" fn two(number: Pointer) {
        *number.cast::<i32>() = value(number) * 10 + 2
    }
    image()?;
    let workers: Vec<_> = (0..6)
        .map(|worker| {
            spawn(move || {
                gpu().cudaSetDevice(worker % 2)?;
                let (start, mut rounds, number) = (Instant::now(), 0, cell()?);
                while start.elapsed().as_secs() < 2 {
                    let (own, library, event) = (stream()?, library_of(&image()?)?, event()?);
                    let append = Kernel(get!(cudaLibraryGetKernel(library, c"append".as_ptr()))?);
                    number.write_bytes(0, 4);
                    let work = || {
                        append.append(number, 1, FAST, own)?;
                        gpu().cudaLaunchHostFunc(own, Some(two), number)
                    };
                    let ready = executable(own, work)?;
                    gpu().cudaFreeAsync(get!(cudaMallocAsync(4096, own))?, own)?;
                    work()
                        .and(gpu().cudaGraphLaunch(ready, own))
                        .and(gpu().cudaGraphExecDestroy(ready))?;
                    gpu()
                        .cudaEventRecord(event, own)
                        .and(gpu().cudaStreamDestroy(own))
                        .and(gpu().cudaEventSynchronize(event))?;
                    assert_eq!(value(number), 1212, "round {rounds}");
                    gpu().cudaEventDestroy(event)?;
                    rounds += 1;
                }
                Ok(())
            })
        })
        .collect();
    workers.into_iter().map(|join| join()).collect::<Vec<_>>().into_iter().collect::<Outcome>()?;
    Ok(())
}
