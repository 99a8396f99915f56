//! Graphs as a whole.

use super::*;
use raw::cudaGraphExecUpdateResult as Reason;

cases! {
    one_device graph_update;
    one_device graph_launches_keep_order;
    one_device graph_keeps_its_user_object;
    one_device a_busy_executable_gives_up_its_user_object_when_it_ends;
    one_device a_user_object_counts_its_references;
    one_device flags_are_combined_and_read_back;
    one_device a_clone_is_changed_by_itself;
    one_device a_graph_is_drawn;
    one_device graph_memory_is_counted;
    one_device captured_memory_is_freed_by_an_added_node, refused by Hip6 Hip7;
    two_devices a_graph_runs_where_its_kernels_are, refused by Hip6 Hip7;
}

unsafe fn graph_update() -> Outcome {
    let (append, stream, pages) = (kernel(c"append")?, stream()?, [page()?, page()?]);
    let graph = |page: Pointer, start: i32, digits: &[i32]| {
        capture(stream, || {
            gpu().cudaMemsetAsync(page, start, 1, stream)?;
            digits.iter().try_for_each(|&digit| append.append(page, digit, FAST, stream))?;
            Ok(gpu().cudaMemcpyAsync(
                page.byte_add(4),
                page,
                4,
                cudaMemcpyDeviceToDevice.into(),
                stream,
            )?)
        })
    };
    let (executable, mut info) =
        (get!(cudaGraphInstantiate(graph(pages[0], 1, &[2])?, 0))?, Default::default());
    gpu().cudaGraphLaunch(executable, stream)?;
    may(gpu().cudaGraphExecUpdate(executable, graph(pages[1], 3, &[4])?, &mut info))?;
    gpu().cudaGraphLaunch(executable, stream)?;
    assert_eq!(
        [read::<[i32; 2]>(pages[0])?, read(pages[1])?],
        [[12; 2], [34; 2]],
        "before and after the update"
    );
    let longer = graph(pages[1], 5, &[6, 7])?;
    assert_eq!(
        code(gpu().cudaGraphExecUpdate(executable, longer, &mut info)),
        Code::cudaErrorGraphExecUpdateFailure,
        "another shape"
    );
    // NVIDIA gives either.
    let reasons = [
        Reason::cudaGraphExecUpdateErrorTopologyChanged,
        Reason::cudaGraphExecUpdateErrorNotSupported,
    ];
    assert!(reasons.contains(&info.result), "{}", info.result);
    Ok(())
}

/// cudaGraphLaunch orders each launch behind the executable's earlier ones, in any stream.
unsafe fn graph_launches_keep_order() -> Outcome {
    let (append, page, first, second) = (kernel(c"append")?, page()?, stream()?, stream()?);
    let graph = capture(first, || {
        Ok([1, 2].into_iter().try_for_each(|digit| append.append(page, digit, digit - 1, first))?)
    })?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    gpu().cudaGraphLaunch(executable, first)?;
    may(gpu().cudaGraphLaunch(executable, second))?;
    assert_eq!(number(page)?, 1212, "the order");
    Ok(())
}

unsafe fn graph_keeps_its_user_object() -> Outcome {
    static DESTROYED: AtomicI32 = AtomicI32::new(0);
    unsafe extern "C" fn destroy(_: Pointer) {
        DESTROYED.fetch_add(1, SeqCst);
    }
    let settled = || (std::thread::sleep(Duration::from_millis(200)), DESTROYED.load(SeqCst)).1;
    let (page, stream) = (page()?, stream()?);
    let graph = capture(stream, || Ok(gpu().cudaMemsetAsync(page, 1, 1, stream)?))?;
    let object = may(get!(cudaUserObjectCreate(
        page,
        Some(destroy),
        1,
        raw::cudaUserObjectFlags::cudaUserObjectNoDestructorSync.0
    )))?;
    may(gpu().cudaGraphRetainUserObject(
        graph,
        object,
        1,
        raw::cudaUserObjectRetainFlags::cudaGraphUserObjectMove.0,
    ))?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    gpu().cudaGraphDestroy(graph)?;
    let while_held = settled();
    gpu().cudaGraphExecDestroy(executable)?;
    gpu().cudaDeviceSynchronize()?;
    assert_eq!(
        [while_held, settled()],
        [0, 1],
        "destructor calls with the executable, and without it"
    );
    Ok(())
}

unsafe fn a_busy_executable_gives_up_its_user_object_when_it_ends() -> Outcome {
    unsafe extern "C" fn destroy(is_destroyed: Pointer) {
        open(is_destroyed);
    }
    let (append, gate, is_destroyed, numbers) = (appender()?, cell()?, cell()?, [cell()?, cell()?]);
    let ([own, fork], event) = ([stream()?, stream()?], event()?);
    let graph = capture_here(own, || {
        order(own, event, fork)?;
        append.append_after(gate, numbers[0], 1, own)?;
        append.append(numbers[1], 1, fork)?;
        order(fork, event, own)
    })?;
    let flags = raw::cudaUserObjectFlags::cudaUserObjectNoDestructorSync.0;
    let object = get!(cudaUserObjectCreate(is_destroyed, Some(destroy), 1, flags))?;
    let moved = raw::cudaUserObjectRetainFlags::cudaGraphUserObjectMove.0;
    gpu().cudaGraphRetainUserObject(graph, object, 1, moved)?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    gpu().cudaGraphDestroy(graph).and(gpu().cudaGraphLaunch(executable, own))?;
    gpu().cudaGraphExecDestroy(executable)?;
    assert_eq!(value(is_destroyed), 0);
    open(gate);
    never_straight();
    gpu().cudaStreamSynchronize(own)?;
    while value(is_destroyed) == 0 {
        pause(10);
    }
    Ok(())
}

unsafe fn a_user_object_counts_its_references() -> Outcome {
    unsafe extern "C" fn destroy(count: Pointer) {
        (*count.cast::<AtomicI32>()).fetch_add(1, SeqCst);
    }
    let destroyed = AtomicI32::new(0);
    let settled = || (thread::sleep(Duration::from_millis(100)), destroyed.load(SeqCst)).1;
    let flags = raw::cudaUserObjectFlags::cudaUserObjectNoDestructorSync.0;
    let object = get!(cudaUserObjectCreate(destroyed.as_ptr().cast(), Some(destroy), 1, flags))?;
    let graph = get!(cudaGraphCreate(0))?;
    gpu().cudaUserObjectRetain(object, 1)?;
    gpu().cudaGraphRetainUserObject(graph, object, 1, 0)?;
    gpu().cudaUserObjectRelease(object, 2)?;
    assert_eq!(settled(), 0);
    gpu().cudaGraphReleaseUserObject(graph, object, 1)?;
    assert_eq!(settled(), 1);
    Ok(())
}

unsafe fn flags_are_combined_and_read_back() -> Outcome {
    use raw::cudaGraphInstantiateFlags as Flags;
    let (page, stream, mut seen) = (page()?, stream()?, 0);
    let graph = capture(stream, || Ok(gpu().cudaMemsetAsync(page, 7, 1, stream)?))?;
    let flags = Flags::cudaGraphInstantiateFlagAutoFreeOnLaunch
        | Flags::cudaGraphInstantiateFlagUseNodePriority;
    let executable = get!(cudaGraphInstantiateWithFlags(graph, flags.0.into()))?;
    gpu().cudaGraphExecGetFlags(executable, &mut seen)?;
    gpu().cudaGraphLaunch(executable, stream)?;
    assert_eq!((seen, number(page)?), (flags.0.into(), 7));
    Ok(())
}

unsafe fn a_clone_is_changed_by_itself() -> Outcome {
    let (append, page, stream) = (kernel(c"append")?, page()?, stream()?);
    let graph = capture(stream, || {
        Ok((1..=2).try_for_each(|digit| append.append(page, digit, FAST, stream))?)
    })?;
    let (mut root, mut count) = (null_mut(), 1);
    gpu().cudaGraphGetRootNodes(graph, &mut root, &mut count)?;
    let clone = get!(cudaGraphClone(graph))?;
    gpu().cudaGraphDestroyNode(get!(cudaGraphNodeFindInClone(root, clone))?)?;
    replay(graph, 1, stream)?;
    replay(clone, 1, stream)?;
    assert_eq!((number(page)?, nodes_of(clone)?.len()), (122, 1));
    Ok(())
}

unsafe fn a_graph_is_drawn() -> Outcome {
    let (graph, file) = (get!(cudaGraphCreate(0))?, tempfile::NamedTempFile::new()?);
    get!(cudaGraphAddEmptyNode(graph, null(), 0))?;
    gpu().cudaGraphDebugDotPrint(
        graph,
        CString::new(file.path().to_str().unwrap())?.as_ptr(),
        0,
    )?;
    assert_mentions(std::fs::read_to_string(file)?, &["digraph", "EMPTY"]);
    Ok(())
}

unsafe fn graph_memory_is_counted() -> Outcome {
    use raw::cudaGraphMemAttributeType as Counter;
    let counter = |which, mut bytes: u64| {
        gpu().cudaDeviceGetGraphMemAttribute(0, which, (&raw mut bytes).cast()).map(|()| bytes)
    };
    let (stream, mut memory, mut freed) = (stream()?, null_mut(), null_mut::<c_void>());
    let graph = capture(stream, || {
        gpu().cudaMallocAsync(&mut memory, BYTES, stream)?;
        Ok(gpu().cudaFreeAsync(memory, stream)?)
    })?;
    let node = nodes_of(graph)?[1];
    gpu().cudaGraphMemFreeNodeGetParams(node, (&raw mut freed).cast())?;
    replay(graph, 2, stream)?;
    assert!(
        freed == memory && counter(Counter::cudaGraphMemAttrReservedMemHigh, 0)? >= BYTES as u64
    );
    gpu().cudaDeviceGraphMemTrim(0)?;
    gpu().cudaDeviceSetGraphMemAttribute(
        0,
        Counter::cudaGraphMemAttrReservedMemHigh,
        [0_u64].as_mut_ptr().cast(),
    )?;
    assert_eq!(
        counter(Counter::cudaGraphMemAttrReservedMemHigh, 9)?,
        counter(Counter::cudaGraphMemAttrReservedMemCurrent, 9)?
    );
    Ok(())
}

unsafe fn captured_memory_is_freed_by_an_added_node() -> Outcome {
    let (stream, mut memory) = (stream()?, null_mut());
    let graph = capture(stream, || Ok(gpu().cudaMallocAsync(&mut memory, BYTES, stream)?))?;
    may(get!(cudaGraphAddMemFreeNode(graph, nodes_of(graph)?.as_ptr(), 1, memory)))?;
    // A second launch is valid only if the first has freed it.
    replay(graph, 2, stream)
}

unsafe fn a_graph_runs_where_its_kernels_are() -> Outcome {
    let (append, page, stream) = (kernel(c"append")?, page()?, stream()?);
    let graph = capture(stream, || Ok(append.append(page, 7, FAST, stream)?))?;
    gpu().cudaSetDevice(1)?;
    may(gpu().cudaGraphLaunch(get!(cudaGraphInstantiate(graph, 0))?, NULL))?;
    assert_eq!(number(page)?, 7);
    Ok(())
}
