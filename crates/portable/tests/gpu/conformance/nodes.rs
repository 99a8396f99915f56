//! Adding, reading and changing the nodes of a graph.

use super::*;

cases! {
    one_device a_kernel_node;
    one_device a_captured_kernel_is_updated_between_launches;
    one_device a_memset_node;
    one_device every_setter_takes_every_memcpy_node;
    one_device a_memcpy_node_is_read_back, refused by Hip6;
    only_pretend the_node_of_a_drivers_copy_is_not_set, refused by Hip6 Hip7;
    one_device a_host_node;
    one_device a_child_graph;
    one_device event_nodes;
}

unsafe fn run(executable: cudaGraphExec_t) -> Outcome {
    gpu().cudaGraphLaunch(executable, NULL)?;
    Ok(gpu().cudaDeviceSynchronize()?)
}

unsafe fn type_of(node: cudaGraphNode_t) -> Outcome<cudaGraphNodeType> {
    let mut kind = Default::default();
    gpu().cudaGraphNodeGetType(node, &mut kind)?;
    Ok(kind.try_into()?)
}

unsafe fn a_kernel_node() -> Outcome {
    let (append, mut page, graph) = (kernel(c"append")?, page()?, get!(cudaGraphCreate(0))?);
    let mut digits = [1, 2, 3, FAST];
    let [mut first, mut second, mut third] = [0, 1, 2].map(|index| {
        [(&raw mut page).cast(), (&raw mut digits[index]).cast(), (&raw mut digits[3]).cast()]
    });
    let with = |arguments: &mut [Pointer; 3]| cudaKernelNodeParams {
        func: append.0,
        kernelParams: arguments.as_mut_ptr(),
        ..Default::default()
    };
    let node = get!(cudaGraphAddKernelNode(graph, null(), 0, &with(&mut first)))?;
    assert_eq!(type_of(node)?, cudaGraphNodeType::cudaGraphNodeTypeKernel);
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    gpu().cudaGraphKernelNodeSetParams(node, &with(&mut second))?;
    run(executable)?;
    replay(graph, 1, NULL)?;
    gpu().cudaGraphExecKernelNodeSetParams(executable, node, &with(&mut third))?;
    run(executable)?;
    gpu().cudaGraphNodeSetEnabled(executable, node, 0)?;
    run(executable)?;
    let mut is_enabled = 9;
    gpu().cudaGraphNodeGetEnabled(executable, node, &mut is_enabled)?;
    assert_eq!((number(page)?, is_enabled), (123, 0));

    let empty = get!(cudaGraphAddEmptyNode(graph, null(), 0))?;
    gpu().cudaGraphKernelNodeCopyAttributes(
        get!(cudaGraphAddKernelNode(graph, null(), 0, &with(&mut first)))?,
        node,
    )?;
    assert!(gpu().cudaGraphKernelNodeCopyAttributes(empty, node).is_err());
    Ok(())
}

/// An engine's way: read the node, change one argument, and set it while launches are queued.
unsafe fn a_captured_kernel_is_updated_between_launches() -> Outcome {
    let (append, page, stream) = (kernel(c"append")?, page()?, stream()?);
    let graph = capture(stream, || Ok(append.append(page, 0, SLOW, stream)?))?;
    let (node, executable) = (nodes_of(graph)?[0], get!(cudaGraphInstantiate(graph, 0))?);
    let mut launch = cudaKernelNodeParams::default();
    gpu().cudaGraphKernelNodeGetParams(node, &mut launch)?;
    let mut arguments = launch.kernelParams.cast::<[Pointer; 3]>().read();
    assert_eq!((*arguments[0].cast::<Pointer>(), launch.gridDim.x), (page, 1));
    for mut digit in 1..=3 {
        arguments[1] = (&raw mut digit).cast();
        let launch = cudaKernelNodeParams { kernelParams: arguments.as_mut_ptr(), ..launch };
        gpu().cudaGraphExecKernelNodeSetParams(executable, node, &launch)?;
        gpu().cudaGraphLaunch(executable, stream)?;
    }
    assert_eq!(number(page)?, 123);
    Ok(())
}

unsafe fn a_memset_node() -> Outcome {
    let (page, graph, mut read_back) =
        (page()?, get!(cudaGraphCreate(0))?, cudaMemsetParams::default());
    let of = |value| cudaMemsetParams {
        dst: page,
        pitch: 0,
        value,
        elementSize: 4,
        width: 2,
        height: 1,
    };
    let node = get!(cudaGraphAddMemsetNode(graph, null(), 0, &of(300)))?;
    gpu().cudaGraphMemsetNodeSetParams(node, &of(400))?;
    gpu().cudaGraphMemsetNodeGetParams(node, &mut read_back)?;
    assert_eq!(
        (read_back.dst, read_back.value, read_back.elementSize, read_back.width),
        (page, 400, 4, 2)
    );
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    run(executable)?;
    assert_eq!(read::<[i32; 3]>(page)?, [400, 400, 0]);
    gpu().cudaGraphExecMemsetNodeSetParams(executable, node, &of(500))?;
    run(executable)?;
    assert_eq!(read::<[i32; 3]>(page)?, [500, 500, 0]);
    assert_eq!(
        code(gpu().cudaGraphKernelNodeGetParams(node, &mut Default::default())),
        Code::cudaErrorInvalidValue
    );
    Ok(())
}

/// CUDA has one kind of memcpy node, however it was made.
unsafe fn every_setter_takes_every_memcpy_node() -> Outcome {
    let (kind, stream) = (cudaMemcpyDeviceToDevice.into(), stream()?);
    let row = |to, from| cudaMemcpy3DParms {
        extent: cudaExtent { width: 4, height: 1, depth: 1 },
        kind,
        ..box_copy(to, from)
    };
    for way in ["linear", "3D", "captured"] {
        let (to, mut graph) = (page()?, get!(cudaGraphCreate(0))?);
        let from = [page_with(1)?, page_with(2)?, page_with(3)?, page_with(4)?, page_with(5)?];
        match way {
            "linear" => gpu().cudaGraphAddMemcpyNode1D(
                &mut null_mut(),
                graph,
                null(),
                0,
                to,
                from[0],
                4,
                kind,
            )?,
            "3D" => gpu().cudaGraphAddMemcpyNode(
                &mut null_mut(),
                graph,
                null(),
                0,
                &row(to, from[0]),
            )?,
            _ => {
                graph =
                    capture(stream, || Ok(gpu().cudaMemcpyAsync(to, from[0], 4, kind, stream)?))?
            }
        }
        let (node, executable) = (nodes_of(graph)?[0], get!(cudaGraphInstantiate(graph, 0))?);
        let mut seen = Vec::new();
        let mut note =
            |outcome: Outcome| outcome.and_then(|()| number(to)).map(|number| seen.push(number));
        note(run(executable))?;
        gpu().cudaGraphExecMemcpyNodeSetParams1D(executable, node, to, from[1], 4, kind)?;
        note(run(executable))?;
        gpu().cudaGraphExecMemcpyNodeSetParams(executable, node, &row(to, from[2]))?;
        note(run(executable))?;
        gpu().cudaGraphMemcpyNodeSetParams1D(node, to, from[3], 4, kind)?;
        note(replay(graph, 1, stream))?;
        gpu().cudaGraphMemcpyNodeSetParams(node, &row(to, from[4]))?;
        note(replay(graph, 1, stream))?;
        assert_eq!(seen, [1, 2, 3, 4, 5], "{way}");
    }
    Ok(())
}

unsafe fn a_memcpy_node_is_read_back() -> Outcome {
    let (to, from, stream, kind) = (page()?, page()?, stream()?, cudaMemcpyDeviceToDevice.into());
    let added =
        get!(cudaGraphAddMemcpyNode1D(get!(cudaGraphCreate(0))?, null(), 0, to, from, 4, kind))?;
    let captured =
        nodes_of(capture(stream, || Ok(gpu().cudaMemcpyAsync(to, from, 4, kind, stream)?))?)?[0];
    let mut copy = cudaMemcpy3DParms::default();
    gpu().cudaGraphMemcpyNodeGetParams(added, &mut copy)?;
    assert_eq!((copy.dstPtr.ptr, copy.srcPtr.ptr, copy.extent.width), (to, from, 4));
    copy = Default::default();
    may(gpu().cudaGraphMemcpyNodeGetParams(captured, &mut copy))?;
    assert_eq!((copy.dstPtr.ptr, copy.srcPtr.ptr, copy.extent.width), (to, from, 4));
    Ok(())
}

unsafe fn the_node_of_a_drivers_copy_is_not_set() -> Outcome {
    use gpu_infer_sys::hip::v7::{HIP_MEMCPY3D, raw::hipMemoryType};
    let (to, from, graph, mut node) = (page()?, page()?, get!(cudaGraphCreate(0))?, null_mut());
    let (kind, context) = (hipMemoryType::hipMemoryTypeDevice, get!(cuCtxGetCurrent())?);
    let copy = HIP_MEMCPY3D {
        dstDevice: to,
        srcDevice: from,
        dstMemoryType: kind,
        srcMemoryType: kind,
        WidthInBytes: 4,
        Height: 1,
        Depth: 1,
        ..Default::default()
    };
    assert_eq!(
        hip!(hipDrvGraphAddMemcpyNode(
            &raw mut node,
            graph,
            NULL,
            0_usize,
            &raw const copy,
            context
        )),
        0
    );
    may(gpu().cudaGraphMemcpyNodeSetParams(node, &box_copy(to, from)))
}

unsafe fn a_host_node() -> Outcome {
    let (mut numbers, graph, mut read_back) =
        ([1; 3], get!(cudaGraphCreate(0))?, cudaHostNodeParams::default());
    let on = numbers.each_mut().map(|number| cudaHostNodeParams {
        fn_: Some(append_2_on_host),
        userData: std::ptr::from_mut(number).cast(),
    });
    let node = get!(cudaGraphAddHostNode(graph, null(), 0, &on[0]))?;
    gpu().cudaGraphHostNodeSetParams(node, &on[1])?;
    gpu().cudaGraphHostNodeGetParams(node, &mut read_back)?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    run(executable)?;
    gpu().cudaGraphExecHostNodeSetParams(executable, node, &on[2])?;
    run(executable)?;
    assert_eq!((read_back.userData, numbers), (on[1].userData, [1, 12, 12]));
    Ok(())
}

unsafe fn a_child_graph() -> Outcome {
    let (append, page, stream, graph) =
        (kernel(c"append")?, page()?, stream()?, get!(cudaGraphCreate(0))?);
    let child = |digit| capture(stream, || Ok(append.append(page, digit, FAST, stream)?));
    let (node, mut inner) =
        (get!(cudaGraphAddChildGraphNode(graph, null(), 0, child(1)?))?, null_mut());
    gpu().cudaGraphChildGraphNodeGetGraph(node, &mut inner)?;
    assert_eq!(
        (type_of(node)?, nodes_of(inner)?.len()),
        (cudaGraphNodeType::cudaGraphNodeTypeGraph, 1)
    );
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    run(executable)?;
    gpu().cudaGraphExecChildGraphNodeSetParams(executable, node, child(2)?)?;
    run(executable)?;
    assert_eq!(number(page)?, 12);
    Ok(())
}

unsafe fn event_nodes() -> Outcome {
    let (append, page, stream, other) = (kernel(c"append")?, page()?, stream()?, stream()?);
    let [first, second, before, after] = [(); 4].map(|()| get!(cudaEventCreate()).unwrap());
    let graph = get!(cudaGraphCreate(0))?;
    let wait = get!(cudaGraphAddEventWaitNode(graph, null(), 0, first))?;
    let record = get!(cudaGraphAddEventRecordNode(graph, &wait, 1, second))?;
    gpu().cudaGraphEventWaitNodeSetEvent(wait, second)?;
    gpu().cudaGraphEventRecordNodeSetEvent(record, first)?;
    let mut read_back = [null_mut(); 2];
    gpu().cudaGraphEventWaitNodeGetEvent(wait, &mut read_back[0])?;
    gpu().cudaGraphEventRecordNodeGetEvent(record, &mut read_back[1])?;
    assert_eq!(read_back, [second, first]);

    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    gpu().cudaGraphExecEventWaitNodeSetEvent(executable, wait, before)?;
    gpu().cudaGraphExecEventRecordNodeSetEvent(executable, record, after)?;
    append.append(page, 1, SLOW, other)?;
    gpu().cudaEventRecord(before, other)?;
    gpu().cudaGraphLaunch(executable, stream)?;
    assert_eq!(code(gpu().cudaEventQuery(after)), Code::cudaErrorNotReady);
    Ok(gpu().cudaEventSynchronize(after)?)
}
