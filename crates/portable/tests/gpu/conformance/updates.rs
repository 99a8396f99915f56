//! Changing an executable graph: only later launches see a change, and none sees a failed one.

use super::*;
use raw::cudaGraphExecUpdateResult as Reason;

cases! {
    one_device a_queued_launch_keeps_its_host_node;
    one_device an_update_to_another_shape_changes_nothing;
    one_device an_update_to_a_3d_copy_is_whole_or_nothing;
    one_device an_update_to_another_kind_of_memory_is_whole_or_nothing, refused by Hip6 Hip7;
    one_device an_update_reaches_into_a_child_graph;
    one_device a_child_graph_takes_another_of_its_own_shape;
    one_device a_graph_records_an_event_whose_stream_is_gone;
    one_device a_node_of_no_bytes_never_runs;
    one_device only_a_host_node_has_a_host_nodes_parameters;
}

unsafe fn update(executable: cudaGraphExec_t, graph: cudaGraph_t) -> Result<(), Error> {
    gpu().cudaGraphExecUpdate(executable, graph, &mut Default::default())
}

unsafe fn a_queued_launch_keeps_its_host_node() -> Outcome {
    let append = kernel(c"append")?;
    let (page, stream) = (page()?, stream()?);
    let mut numbers = [0_i32; 3];
    let first = numbers.as_mut_ptr();
    let [first, second, third] = [0, 1, 2].map(|index| first.add(index).cast());
    let calling = |number| {
        capture(stream, || {
            append.append(page, 1, SLOW, stream)?;
            Ok(gpu().cudaLaunchHostFunc(stream, Some(append_2_on_host), number)?)
        })
    };
    let graph = calling(first)?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    gpu().cudaGraphLaunch(executable, stream)?;
    update(executable, calling(second)?)?;
    gpu().cudaGraphLaunch(executable, stream)?;
    let host = cudaHostNodeParams { fn_: Some(append_2_on_host), userData: third };
    gpu().cudaGraphExecHostNodeSetParams(executable, nodes_of(graph)?[1], &host)?;
    gpu().cudaGraphLaunch(executable, stream)?;
    gpu().cudaStreamSynchronize(stream)?;
    assert_eq!(numbers, [2; 3]);
    Ok(())
}

unsafe fn an_update_to_another_shape_changes_nothing() -> Outcome {
    let page = page()?;
    // Four memsets of one byte each. Two are roots, and the others follow the given ones.
    let memsets = |value: u32, after: [usize; 2]| -> Outcome<cudaGraph_t> {
        let graph = get!(cudaGraphCreate(0))?;
        let mut nodes = Vec::new();
        for (byte, after) in [None, None, Some(after[0]), Some(after[1])].into_iter().enumerate() {
            let dst = page.byte_add(byte);
            let set =
                cudaMemsetParams { dst, pitch: 1, value, elementSize: 1, width: 1, height: 1 };
            let after = after.map(|place| nodes[place]);
            let after = after.as_slice();
            nodes.push(get!(cudaGraphAddMemsetNode(graph, after.as_ptr(), after.len(), &set))?);
        }
        Ok(graph)
    };
    let executable = get!(cudaGraphInstantiate(memsets(1, [0, 1])?, 0))?;
    let other_edges = memsets(2, [0, 0])?;
    let other_type = memsets(3, [0, 1])?;
    let nodes = nodes_of(other_type)?;
    gpu().cudaGraphDestroyNode(nodes[3])?;
    get!(cudaGraphAddEmptyNode(other_type, &nodes[1], 1))?;
    for (graph, reason) in [
        (other_edges, Reason::cudaGraphExecUpdateErrorTopologyChanged),
        (other_type, Reason::cudaGraphExecUpdateErrorNodeTypeChanged),
    ] {
        let mut info = Default::default();
        let updated = code(gpu().cudaGraphExecUpdate(executable, graph, &mut info));
        assert_eq!((updated, info.result), (Code::cudaErrorGraphExecUpdateFailure, reason));
        assert!(nodes_of(graph)?.contains(&info.errorNode));
        gpu().cudaGraphLaunch(executable, NULL)?;
        assert_eq!(read::<[u8; 4]>(page)?, [1; 4]);
    }
    Ok(())
}

unsafe fn an_update_to_a_3d_copy_is_whole_or_nothing() -> Outcome {
    let to = page()?;
    is_whole_or_nothing(&|from, stream| gpu().cudaMemcpy3DAsync(&box_copy(to, from), stream))
}

unsafe fn an_update_to_another_kind_of_memory_is_whole_or_nothing() -> Outcome {
    let to = get!(cudaMallocHost(4))?;
    let kind = cudaMemcpyDeviceToHost.into();
    is_whole_or_nothing(&|from, stream| gpu().cudaMemcpyAsync(to, from, 4, kind, stream))
}

/// Updates a kernel and a plain copy, to another kernel and `copy`. If that fails, it was not performed.
unsafe fn is_whole_or_nothing(
    copy: &dyn Fn(Pointer, cudaStream_t) -> Result<(), Error>,
) -> Outcome {
    let append = kernel(c"append")?;
    let [page, other] = [page()?, page()?];
    let stream = stream()?;
    let plain = capture(stream, || {
        append.append(page, 1, FAST, stream)?;
        Ok(gpu().cudaMemcpyAsync(other, page, 4, cudaMemcpyDeviceToDevice.into(), stream)?)
    })?;
    let changed = capture(stream, || {
        append.append(page, 2, FAST, stream)?;
        Ok(copy(page, stream)?)
    })?;
    let executable = get!(cudaGraphInstantiate(plain, 0))?;
    let wanted = if update(executable, changed).is_ok() { 2 } else { 1 };
    let launched = gpu().cudaGraphLaunch(executable, stream);
    assert_eq!(number(page)?, if launched.is_ok() { wanted } else { 0 });

    update(executable, plain)?;
    gpu().cudaMemsetAsync(page, 0, 4, stream)?;
    gpu().cudaGraphLaunch(executable, stream)?;
    assert_eq!(number(other)?, 1, "after an update that succeeds");
    may(launched)
}

/// A graph that appends the digits.
unsafe fn appending(page: Pointer, digits: &[i32]) -> Outcome<cudaGraph_t> {
    let (append, stream) = (kernel(c"append")?, stream()?);
    capture(stream, || {
        digits.iter().try_for_each(|&digit| Ok(append.append(page, digit, FAST, stream)?))
    })
}

unsafe fn parent_of(child: cudaGraph_t) -> Outcome<cudaGraph_t> {
    let parent = get!(cudaGraphCreate(0))?;
    get!(cudaGraphAddChildGraphNode(parent, null(), 0, child))?;
    Ok(parent)
}

unsafe fn an_update_reaches_into_a_child_graph() -> Outcome {
    let page = page()?;
    let parent = parent_of(appending(page, &[1])?)?;
    let executable = get!(cudaGraphInstantiate(parent, 0))?;
    let mut child = null_mut();
    gpu().cudaGraphChildGraphNodeGetGraph(nodes_of(parent)?[0], &mut child)?;
    let mut other = Default::default();
    gpu().cudaGraphKernelNodeGetParams(nodes_of(appending(page, &[2])?)?[0], &mut other)?;
    gpu().cudaGraphKernelNodeSetParams(nodes_of(child)?[0], &other)?;
    update(executable, parent)?;
    gpu().cudaGraphLaunch(executable, NULL)?;
    assert_eq!(number(page)?, 2);

    let status = code(update(executable, parent_of(appending(page, &[3])?)?));
    gpu().cudaGraphLaunch(executable, NULL)?;
    let fitting = [(Code::cudaSuccess, 23), (Code::cudaErrorGraphExecUpdateFailure, 22)];
    assert!(fitting.contains(&(status, number(page)?)), "from another graph: {status}");
    Ok(())
}

unsafe fn a_child_graph_takes_another_of_its_own_shape() -> Outcome {
    let page = page()?;
    let parent = parent_of(appending(page, &[1, 2])?)?;
    let executable = get!(cudaGraphInstantiate(parent, 0))?;
    let node = nodes_of(parent)?[0];
    let set = |child| gpu().cudaGraphExecChildGraphNodeSetParams(executable, node, child);
    set(appending(page, &[3, 4])?)?;
    assert!(set(appending(page, &[5])?).is_err());
    gpu().cudaGraphLaunch(executable, NULL)?;
    assert_eq!(number(page)?, 34);
    Ok(())
}

unsafe fn a_graph_records_an_event_whose_stream_is_gone() -> Outcome {
    let append = kernel(c"append")?;
    let (shared, stream) = (get!(cudaMallocHost(4))?, stream()?);
    let events = [get!(cudaEventCreate())?, get!(cudaEventCreate())?];
    let graph = capture(stream, || {
        append.append(shared, 1, SLOW, stream)?;
        Ok(gpu().cudaEventRecordWithFlags(events[0], stream, cudaEventRecordExternal)?)
    })?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    for event in events {
        if event != events[0] {
            gpu().cudaGraphExecEventRecordNodeSetEvent(executable, nodes_of(graph)?[1], event)?;
        }
        let sent = event as usize;
        let record = move || gpu().cudaEventRecord(sent as _, cudaStreamPerThread);
        thread::spawn(record).join().unwrap()?;
        *shared.cast::<i32>() = 0;
        gpu().cudaGraphLaunch(executable, stream)?;
        gpu().cudaEventSynchronize(event)?;
        assert_eq!(*shared.cast::<i32>(), 1);
    }
    Ok(())
}

/// The manual refuses one in an executable graph, and leaves the others open.
unsafe fn a_node_of_no_bytes_never_runs() -> Outcome {
    let [to, from] = [page()?, page_with(7)?];
    let graph = get!(cudaGraphCreate(0))?;
    let _ = get!(cudaGraphAddMemcpyNode1D(graph, null(), 0, to, from, 0, ANY_KIND));
    replay(graph, 1, NULL)?;
    assert_eq!(number(to)?, 0);

    let node = get!(cudaGraphAddMemcpyNode(graph, null(), 0, &box_copy(to, from)))?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    let emptied = gpu().cudaGraphExecMemcpyNodeSetParams1D(executable, node, to, from, 0, ANY_KIND);
    assert_eq!(code(emptied), Code::cudaErrorInvalidValue);
    gpu().cudaGraphLaunch(executable, NULL)?;
    assert_eq!(number(to)?, 7);
    Ok(())
}

unsafe fn only_a_host_node_has_a_host_nodes_parameters() -> Outcome {
    let graph = get!(cudaGraphCreate(0))?;
    let node = get!(cudaGraphAddEmptyNode(graph, null(), 0))?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    let mut host = cudaHostNodeParams { fn_: Some(append_2_on_host), userData: null_mut() };
    let outcomes = [
        gpu().cudaGraphHostNodeSetParams(node, &host),
        gpu().cudaGraphExecHostNodeSetParams(executable, node, &host),
        gpu().cudaGraphHostNodeGetParams(node, &mut host),
        gpu().cudaGraphExecChildGraphNodeSetParams(executable, node, get!(cudaGraphCreate(0))?),
    ];
    assert_eq!(outcomes.map(code), [Code::cudaErrorInvalidValue; 4]);
    Ok(())
}
