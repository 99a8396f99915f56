//! A graph's edges, and a stream's callback.

use super::*;

cases! {
    one_device edges_are_added_listed_and_removed;
    one_device a_callback_gets_its_stream_and_success_in_the_streams_order;
}

unsafe fn edges_are_added_listed_and_removed() -> Outcome {
    let (graph, number, append) = (get!(cudaGraphCreate(0))?, page_with(0)?, kernel(c"append")?);
    let node = |digit, speed| {
        let stream = stream()?;
        let child = capture_here(stream, || append.append(number, digit, speed, stream))?;
        Outcome::Ok(get!(cudaGraphAddChildGraphNode(graph, null(), 0, child))?)
    };
    let (second, first) = (node(2, FAST)?, node(1, SLOW)?);
    gpu().cudaGraphAddDependencies(graph, &second, &first, null(), 1)?;
    gpu().cudaGraphRemoveDependencies(graph, &second, &first, null(), 1)?;
    gpu().cudaGraphAddDependencies(graph, &first, &second, null(), 1)?;

    let (mut from, mut to, mut count) = ([null_mut(); 2], [null_mut(); 2], 2);
    gpu().cudaGraphGetEdges(graph, from.as_mut_ptr(), to.as_mut_ptr(), null_mut(), &mut count)?;
    assert_eq!((from[0], to[0], count), (first, second, 1));
    let mut data = cudaGraphEdgeData { to_port: 9, ..Default::default() };
    gpu().cudaGraphNodeGetDependencies(second, &mut to[0], &mut data, &mut count)?;
    gpu().cudaGraphNodeGetDependentNodes(first, &mut from[0], null_mut(), &mut count)?;
    assert_eq!((to[0], from[0], data.to_port), (first, second, 0));
    replay(graph, 1, stream()?)?;
    assert_eq!(read::<i32>(number)?, 12);
    Ok(())
}

unsafe fn a_callback_gets_its_stream_and_success_in_the_streams_order() -> Outcome {
    unsafe extern "C" fn note(stream: cudaStream_t, status: Code, data: Pointer) {
        let (number, seen) = &mut *data.cast::<(Pointer, Option<(cudaStream_t, Code, i32)>)>();
        *seen = Some((stream, status, value(*number)));
    }
    let (stream, number) = (stream()?, cell()?);
    let mut data = (number, None::<(cudaStream_t, Code, i32)>);
    kernel(c"append")?.append(number, 4, SLOW, stream)?;
    gpu().cudaStreamAddCallback(stream, Some(note), (&raw mut data).cast(), 0)?;
    gpu().cudaStreamSynchronize(stream)?;
    assert_eq!(data.1, Some((stream, Code::cudaSuccess, 4)));
    Ok(())
}
