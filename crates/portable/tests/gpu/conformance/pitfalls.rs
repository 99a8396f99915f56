//! Programs of the kinds that public reports and outside suites found HIP to get wrong.

use super::*;

/// Keeps a stream busy for a second or so. The pinned number that it returns is 1 afterwards.
unsafe fn busy(stream: cudaStream_t) -> Outcome<*mut i32> {
    let done = cell()?;
    kernel(c"append")?.append(done, 1, 3 * SLOW, stream)?;
    Ok(done.cast())
}

unsafe fn interprocess_event() -> Outcome<cudaEvent_t> {
    may(get!(cudaEventCreateWithFlags(cudaEventDisableTiming | cudaEventInterprocess)))
}

unsafe extern "C" fn nothing(_: Pointer) {}

cases! {
    one_device an_interprocess_event_is_pending, refused by Hip6;
    one_device an_interprocess_event_is_destroyed_at_once, refused by Hip6;
    one_device events_time_a_graph;
    one_device a_pool_gives_back_for_a_larger_request;
    one_device pool_memory_is_freed_in_another_stream;
    one_device each_thread_has_its_own_pool;
    one_device rows_go_into_the_middle_of_managed_memory;
    one_device rows_are_set_in_any_memory;
    one_device mappings_have_uneven_sizes;
    one_device a_kernel_is_in_older_cpp;
    two_devices a_stream_is_of_another_device_than_the_current;
    two_devices the_legacy_stream_orders_every_call;
    one_device a_queued_copy_between_pinned_buffers_is_done_at_its_return;
    two_devices a_graph_is_cloned_while_another_device_is_current;
    two_devices a_graph_of_copies_is_made_while_another_device_is_current;
    one_device an_allocation_in_a_fork_keeps_its_place;
    two_devices a_graph_copies_to_another_device_after_a_kernel;
    two_devices a_host_node_waits_for_a_captured_copy_from_another_device;
    two_devices a_host_node_waits_for_rows_from_another_device, refused by Hip7;
    one_device a_busy_executable_with_a_branch_is_destroyed;
    one_device two_child_graphs_are_empty;
    one_device a_grid_has_the_reported_size;
    one_device an_impossible_update_has_its_status;
}

unsafe fn an_interprocess_event_is_pending() -> Outcome {
    let (stream, event) = (stream()?, interprocess_event()?);
    let done = busy(stream)?;
    gpu().cudaEventRecord(event, stream)?;
    let query = code(gpu().cudaEventQuery(event));
    gpu().cudaEventSynchronize(event)?;
    assert_eq!(
        (query, done.read_volatile()),
        (Code::cudaErrorNotReady, 1),
        "the query, and the work after waiting for the event"
    );
    Ok(())
}

/// The manual: the call does not block, even on the event's own completion.
unsafe fn an_interprocess_event_is_destroyed_at_once() -> Outcome {
    never_straight();
    let (first, other, event) = (stream()?, stream()?, interprocess_event()?);
    gpu().cudaEventRecord(event, first)?;
    gpu().cudaEventSynchronize(event)?;
    let done = busy(other)?;
    gpu().cudaEventDestroy(event)?;
    assert_eq!(done.read_volatile(), 0, "unrelated work that had ended when the call returned");
    Ok(())
}

unsafe fn events_time_a_graph() -> Outcome {
    let (stream, append, page, start, end) = (
        stream()?,
        kernel(c"append")?,
        page()?,
        get!(cudaEventCreate())?,
        get!(cudaEventCreate())?,
    );
    let graph = capture(stream, || {
        may(gpu().cudaEventRecordWithFlags(start, stream, cudaEventRecordExternal))?;
        append.append(page, 1, SLOW, stream)?;
        may(gpu().cudaEventRecordWithFlags(end, stream, cudaEventRecordExternal))
    })?;
    replay(graph, 2, stream)?;
    assert!(get!(cudaEventElapsedTime(start, end))? > 100.0, "that the kernel's time is counted");
    Ok(())
}

unsafe fn a_pool_gives_back_for_a_larger_request() -> Outcome {
    let (stream, mut free) = (stream()?, 0);
    gpu().cudaMemGetInfo(&mut free, &mut 0)?;
    for tenths in [3, 4, 5, 6, 7] {
        let memory = get!(cudaMallocAsync(free / 10 * tenths, stream))
            .map_err(|error| Stop::Wrong(format!("{tenths} tenths: {error}")))?;
        gpu().cudaDeviceSynchronize()?;
        gpu().cudaFreeAsync(memory, stream)?;
        gpu().cudaDeviceSynchronize()?;
    }
    Ok(())
}

/// Until the freeing stream gets to the free, no other stream may be given the memory unordered.
unsafe fn pool_memory_is_freed_in_another_stream() -> Outcome {
    let (first, second, event, append, result) =
        (stream()?, stream()?, get!(cudaEventCreate())?, kernel(c"append")?, page()?);
    let memory = get!(cudaMallocAsync(BYTES, first))?;
    gpu().cudaMemsetAsync(memory, 0, 4, first)?;
    gpu().cudaEventRecord(event, first)?;
    gpu().cudaStreamWaitEvent(second, event, 0)?;
    append.append(memory, 7, 3 * SLOW, second)?;
    gpu().cudaMemcpyAsync(result, memory, 4, ANY_KIND, second)?;
    gpu().cudaFreeAsync(memory, second)?;
    gpu().cudaStreamSynchronize(first)?;
    gpu().cudaMemsetAsync(get!(cudaMallocAsync(BYTES, first))?, 1, 4, first)?;
    assert_eq!(number(result)?, 7, "what the second stream computed");
    Ok(())
}

/// A race, which takes a while to show.
unsafe fn each_thread_has_its_own_pool() -> Outcome {
    let work = || -> Outcome {
        let kind = raw::cudaMemAllocationType::cudaMemAllocationTypePinned;
        let (stream, properties) = (
            stream()?,
            cudaMemPoolProps { allocType: kind, location: device(0), ..Default::default() },
        );
        let mut keep_all = u64::MAX;
        for _ in 0..500 {
            let pool = get!(cudaMemPoolCreate(&properties))?;
            gpu().cudaMemPoolSetAttribute(
                pool,
                raw::cudaMemPoolAttr::cudaMemPoolAttrReleaseThreshold,
                (&raw mut keep_all).cast(),
            )?;
            for memory in [(); 3].map(|()| get!(cudaMallocFromPoolAsync(BYTES, pool, stream))) {
                gpu().cudaFreeAsync(memory?, stream)?;
            }
            gpu().cudaStreamSynchronize(stream)?;
            gpu().cudaMemPoolDestroy(pool)?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        [(); 6]
            .map(|()| scope.spawn(work))
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap())
    })?;
    Ok(())
}

unsafe fn rows_go_into_the_middle_of_managed_memory() -> Outcome {
    let (from, to) =
        (page()?, get!(cudaMallocManaged(2 * BYTES, cudaMemAttachGlobal))?.byte_add(BYTES));
    gpu().cudaMemset(from, 5, BYTES)?;
    gpu().cudaMemcpy2D(to, 64, from, 64, 64, 64, ANY_KIND)?;
    assert!(read::<[u8; BYTES]>(to)? == [5; BYTES], "that all arrived");
    Ok(())
}

unsafe fn rows_are_set_in_any_memory() -> Outcome {
    let registered =
        std::alloc::alloc(std::alloc::Layout::from_size_align(BYTES, BYTES).unwrap()).cast();
    gpu().cudaHostRegister(registered, BYTES, 0)?;
    let (stream, mut complaints) = (stream()?, Vec::new());
    let managed = get!(cudaMallocManaged(BYTES, cudaMemAttachGlobal))?;
    for (kind, memory) in [
        ("device", page()?),
        ("pinned", get!(cudaMallocHost(BYTES))?),
        ("registered", registered),
        ("managed", managed),
    ] {
        let calls: [(&str, Work, &[usize]); 3] = [
            ("2D", &|_| gpu().cudaMemset2D(memory, 64, 7, 16, 3), &[0, 1, 2]),
            (
                "queued 2D",
                &|stream| gpu().cudaMemset2DAsync(memory, 64, 7, 16, 3, stream),
                &[0, 1, 2],
            ),
            ("3D", &|_| gpu().cudaMemset3D(pitched(memory), 7, BOX), &[0, 1, 4, 5]),
        ];
        for (what, call, wanted) in calls {
            gpu().cudaMemset(memory, 0, BYTES)?;
            gpu().cudaDeviceSynchronize()?;
            may(call(stream))?;
            let bytes = read::<[u8; BYTES]>(memory)?;
            let set: Vec<_> = (0..BYTES).filter(|&at| bytes[at] == 7).collect();
            if !set.iter().copied().eq(wanted.iter().flat_map(|row| row * 64..row * 64 + 16)) {
                complaints.push(format!(
                    "{what} in {kind} memory set {} bytes, up to {:?}",
                    set.len(),
                    set.last()
                ));
            }
        }
    }
    assert_no_complaint(complaints.into_iter());
    Ok(())
}

unsafe fn mappings_have_uneven_sizes() -> Outcome {
    let location = std::mem::transmute::<[i32; 2], CUmemLocation>([1, 0]);
    let kind = CUmemAllocationProp {
        type_: raw::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
        location,
        ..Default::default()
    };
    let unit = get!(cuMemGetAllocationGranularity(
        &kind,
        raw::CUmemAllocationGranularity_flags::CU_MEM_ALLOC_GRANULARITY_RECOMMENDED
    ))?;
    let mut end = get!(cuMemAddressReserve(1 << 35, 0, 0, 0))?;
    for size in [5, 2, 9, 1, 3, 16, 4].map(|units| units * unit) {
        let handle = get!(cuMemCreate(size, &kind, 0))?;
        gpu().cuMemMap(end, size, 0, handle, 0)?;
        gpu().cuMemRelease(handle)?;
        gpu().cuMemSetAccess(
            end,
            size,
            &CUmemAccessDesc {
                location,
                flags: raw::CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
            },
            1,
        )?;
        gpu().cudaMemset(end as _, 1, size)?;
        end += size as u64;
    }
    Ok(())
}

/// The manual: only the devices in the list are visible, so an empty list hides all.
#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn an_empty_list_hides_the_devices_on_the_hip_library() {
    isolated_with(on_hip_6, SECONDS, || {
        crate::support::set_variable("CUDA_VISIBLE_DEVICES", "");
        assert_mentions(unsafe { Api::load() }.unwrap_err(), &["NoDevice"]);
    });
}

unsafe fn a_kernel_is_in_older_cpp() -> Outcome {
    [c"--std=c++11", c"--std=c++14"]
        .into_iter()
        .try_for_each(|dialect| compile(SOURCE, &[dialect]).map(drop))
}

unsafe fn a_stream_is_of_another_device_than_the_current() -> Outcome {
    let (stream, page, event) = (stream()?, page()?, get!(cudaEventCreate())?);
    let pooled = get!(cudaMallocAsync(BYTES, stream))?;
    gpu().cudaSetDevice(1)?;
    let other = get!(cudaMallocAsync(BYTES, stream))?;
    assert_eq!(
        get!(cudaPointerGetAttributes(other))?.device,
        0,
        "the device of memory from the stream's pool"
    );
    gpu().cudaMemsetAsync(page, 1, 1, stream)?;
    gpu().cudaFreeAsync(pooled, stream)?;
    gpu().cudaEventRecord(event, stream)?;
    gpu().cudaEventSynchronize(event)?;
    gpu().cudaStreamDestroy(stream)?;
    assert_eq!(number(page)?, 1, "the page");
    Ok(())
}

/// The manual: the legacy stream waits for every blocking stream, and they for it. A thread's own is one.
unsafe fn the_legacy_stream_orders_every_call() -> Outcome {
    let (append, blocking, any) = (kernel(c"append")?, get!(cudaStreamCreate())?, ANY_KIND);
    gpu().cudaSetDevice(1)?;
    let far = page()?;
    gpu().cudaSetDevice(0)?;
    let (page, other, done, event) =
        (page()?, page()?, get!(cudaMallocHost(4))?.cast::<i32>(), get!(cudaEventCreate())?);
    let executable = get!(cudaGraphInstantiate(
        capture(blocking, || Ok(gpu().cudaMemsetAsync(page, 0, 4, blocking)?))?,
        0
    ))?;
    let calls: [(&str, Work); 11] = [
        ("a kernel", &|stream| append.append(page, 0, FAST, stream)),
        ("a copy", &|stream| gpu().cudaMemcpyAsync(page, other, 64, any, stream)),
        ("a 2D copy", &|stream| gpu().cudaMemcpy2DAsync(page, 64, other, 64, 16, 2, any, stream)),
        ("a 2D copy to a peer", &|stream| {
            gpu().cudaMemcpy2DAsync(far, 64, other, 64, 16, 2, any, stream)
        }),
        ("a 3D copy", &|stream| gpu().cudaMemcpy3DAsync(&box_copy(page, other), stream)),
        ("a copy to a peer", &|stream| gpu().cudaMemcpyPeerAsync(far, 1, other, 0, 64, stream)),
        ("a memset", &|stream| gpu().cudaMemsetAsync(page, 0, 64, stream)),
        ("a 2D memset", &|stream| gpu().cudaMemset2DAsync(page, 64, 0, 16, 2, stream)),
        ("an event", &|stream| gpu().cudaEventRecord(event, stream)),
        ("a host function", &|stream| gpu().cudaLaunchHostFunc(stream, Some(nothing), null_mut())),
        ("a graph", &|stream| gpu().cudaGraphLaunch(executable, stream)),
    ];
    let streams = [("legacy", NULL), ("blocking", blocking), ("the thread's", cudaStreamPerThread)];
    let held = kernel(c"append_after")?;
    let mut complaints = Vec::new();
    for ((before, first), (after, second)) in
        [(0, 1), (1, 0), (0, 2), (2, 0)].map(|(a, b)| (streams[a], streams[b]))
    {
        for (what, call) in calls {
            *done = 0;
            let gate = cell()?;
            held.append_after(gate, done.cast(), 1, first)?;
            let gate = Sent(gate);
            thread::spawn(move || (pause(60), open({ gate }.0)));
            call(second)?;
            gpu().cudaStreamSynchronize(second)?;
            if done.read_volatile() == 0 {
                complaints.push(format!("{what} in {after} passed {before}"))
            }
            gpu().cudaDeviceSynchronize()?;
        }
    }
    assert_no_complaint(complaints.into_iter());
    Ok(())
}

/// The manual: a copy from any host memory to any host memory is fully synchronous, also in the Async form.
unsafe fn a_queued_copy_between_pinned_buffers_is_done_at_its_return() -> Outcome {
    let (stream, from, to) = (stream()?, get!(cudaMallocHost(4))?, get!(cudaMallocHost(4))?);
    (*from.cast::<i32>(), *to.cast::<i32>()) = (7, 0);
    busy(stream)?;
    gpu().cudaMemcpyAsync(to, from, 4, cudaMemcpyHostToHost.into(), stream)?;
    assert_eq!(to.cast::<i32>().read_volatile(), 7, "the copy, when the call returned");
    Ok(())
}

unsafe fn a_graph_is_cloned_while_another_device_is_current() -> Outcome {
    let (stream, append, page) = (stream()?, kernel(c"append")?, page()?);
    let graph = capture(stream, || Ok(append.append(page, 7, FAST, stream)?))?;
    gpu().cudaSetDevice(1)?;
    let clone = may(get!(cudaGraphClone(graph)))?;
    gpu().cudaSetDevice(0)?;
    replay(clone, 1, stream)?;
    assert_eq!(number(page)?, 7, "what the clone did");
    Ok(())
}

unsafe fn a_graph_of_copies_is_made_while_another_device_is_current() -> Outcome {
    let (stream, from, to, graph) = (stream()?, page()?, page()?, get!(cudaGraphCreate(0))?);
    gpu().cudaMemset(from, 7, 1)?;
    gpu().cudaDeviceSynchronize()?;
    gpu().cudaSetDevice(1)?;
    may(get!(cudaGraphAddMemcpyNode1D(
        graph,
        null_mut(),
        0,
        to,
        from,
        128,
        cudaMemcpyDeviceToDevice.into()
    )))?;
    may(gpu().cudaGraphLaunch(may(get!(cudaGraphInstantiate(graph, 0)))?, stream))?;
    gpu().cudaStreamSynchronize(stream)?;
    assert_eq!(number(to)?, 7, "the copy");
    Ok(())
}

/// A node runs after those that it depends on. Here a forked stream takes scratch memory first.
unsafe fn an_allocation_in_a_fork_keeps_its_place() -> Outcome {
    let (append, number, other, gate, own, fork) =
        (appender()?, cell()?, cell()?, cell()?, stream()?, stream()?);
    let (forked, joined) = (event()?, event()?);
    let graph = executable(own, || {
        append.append_after(gate, number, 1, own)?;
        order(own, forked, fork)?;
        append.append(other, 1, own)?;
        let scratch = get!(cudaMallocAsync(64, fork))?;
        append.append(number, 2, fork)?;
        gpu().cudaFreeAsync(scratch, fork)?;
        order(fork, joined, own)
    })?;
    open_soon(gate);
    may(gpu().cudaGraphLaunch(graph, own))?;
    gpu().cudaDeviceSynchronize()?;
    assert_eq!(value(number), 12, "the order");
    Ok(())
}

/// A node runs after those that it depends on. Here device 1's result goes through the host to device 0.
unsafe fn a_graph_copies_to_another_device_after_a_kernel() -> Outcome {
    let (append, staged, gate, far, fork, joined) =
        (appender()?, cell()?, cell()?, get!(cudaMalloc(4))?, stream()?, event()?);
    gpu().cudaSetDevice(1)?;
    let (own, forked, mut seen) = (stream()?, event()?, 0);
    let graph = executable(own, || {
        append.append_after(gate, staged, 7, own)?;
        order(own, forked, fork)?;
        gpu().cudaMemcpyAsync(far, staged, 4, cudaMemcpyHostToDevice.into(), fork)?;
        order(fork, joined, own)
    });
    may(gpu().cudaGraphLaunch(may(graph)?, own))?;
    pause(500);
    open(gate);
    gpu().cudaStreamSynchronize(own)?;
    gpu().cudaMemcpy((&raw mut seen).cast(), far, 4, cudaMemcpyDeviceToHost.into())?;
    assert_eq!(seen, 7, "what was copied");
    Ok(())
}

/// Each launch must find device 1's byte in `staged`, and count it.
unsafe fn assert_the_host_sees_each_copy(
    copy: impl FnOnce(Pointer, Pointer, cudaStream_t) -> Outcome,
) -> Outcome {
    unsafe extern "C" fn count(staged: Pointer) {
        let [byte, sum] = &mut *staged.cast::<[i32; 2]>();
        *sum += std::mem::take(byte);
    }
    gpu().cudaSetDevice(1)?;
    let far = page_with(1)?;
    gpu().cudaSetDevice(0).and(gpu().cudaDeviceEnablePeerAccess(1, 0))?;
    let (own, staged) = (stream()?, cell()?);
    let graph = capture(own, || {
        copy(staged, far, own)?;
        Ok(gpu().cudaLaunchHostFunc(own, Some(count), staged)?)
    })?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    (0..200).try_for_each(|_| may(gpu().cudaGraphLaunch(executable, own)))?;
    gpu().cudaStreamSynchronize(own)?;
    assert_eq!(value(staged.byte_add(4)), 200);
    Ok(())
}

unsafe fn a_host_node_waits_for_a_captured_copy_from_another_device() -> Outcome {
    assert_the_host_sees_each_copy(|to, from, stream| {
        Ok(gpu().cudaMemcpyAsync(to, from, 4, ANY_KIND, stream)?)
    })
}

unsafe fn a_host_node_waits_for_rows_from_another_device() -> Outcome {
    assert_the_host_sees_each_copy(|to, from, stream| {
        Ok(gpu().cudaMemcpy2DAsync(to, 8, from, 8, 4, 2, ANY_KIND, stream)?)
    })
}

/// A graph may be empty, and so may a child.
unsafe fn two_child_graphs_are_empty() -> Outcome {
    let (graph, empty) = (get!(cudaGraphCreate(0))?, get!(cudaGraphCreate(0))?);
    let first = may(get!(cudaGraphAddChildGraphNode(graph, null(), 0, empty)))?;
    get!(cudaGraphAddChildGraphNode(graph, &first, 1, empty))?;
    may(get!(cudaGraphInstantiate(graph, 0)))?;
    Ok(())
}

/// A grid as large as the device reports can be launched.
unsafe fn a_grid_has_the_reported_size() -> Outcome {
    let (append, mut number, mut digit, mut pace) = (kernel(c"append")?, cell()?, 0, FAST);
    let grid = dim3 { x: 1, y: get!(cudaGetDeviceProperties(0))?.maxGridSize[1] as u32, z: 1 };
    let mut arguments: [Pointer; 3] =
        [(&raw mut number).cast(), (&raw mut digit).cast(), (&raw mut pace).cast()];
    gpu().cudaLaunchKernel(append.0, grid, ONE, arguments.as_mut_ptr(), 0, NULL)?;
    gpu().cudaDeviceSynchronize()?;
    Ok(())
}

/// An update that cannot be made has a status of its own, on which engines instantiate anew.
unsafe fn an_impossible_update_has_its_status() -> Outcome {
    let (memory, stream) = (get!(cudaMalloc(4096))?, stream()?);
    let rows = || gpu().cudaMemset2DAsync(memory, 64, 1, 16, 2, stream);
    let status = code(gpu().cudaGraphExecUpdate(
        executable(stream, rows)?,
        capture_here(stream, rows)?,
        &mut Default::default(),
    ));
    assert!(
        [Code::cudaSuccess, Code::cudaErrorGraphExecUpdateFailure].contains(&status),
        "{status}"
    );
    Ok(())
}

/// One that is in flight is freed when it has ended, and later work goes on.
unsafe fn a_busy_executable_with_a_branch_is_destroyed() -> Outcome {
    let (append, number, gate, own, fork, event) =
        (appender()?, cell()?, cell()?, stream()?, stream()?, event()?);
    let memory = page()?;
    for round in 0..200 {
        [gate, number].into_iter().for_each(|cell| cell.write_bytes(0, 4));
        let graph = executable(own, || {
            append.append_after(gate, number, 1, own)?;
            order(own, event, fork)?;
            append.append(number, 2, own)?;
            match round % 2 {
                0 => gpu().cudaLaunchHostFunc(fork, Some(nothing), null_mut())?,
                _ => gpu().cudaMemcpyAsync(memory, gate, 4, ANY_KIND, fork)?,
            }
            order(fork, event, own)
        })?;
        gpu().cudaGraphLaunch(graph, own)?;
        gpu().cudaGraphExecDestroy(graph)?;
        open(gate);
        gpu().cudaDeviceSynchronize()?;
        assert_eq!(value(number), 12);
    }
    Ok(())
}
