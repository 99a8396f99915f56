//! Memory that outlives the launch of the graph that allocated it.

use super::*;

cases! {
    one_device a_graph_allocates_again_what_was_freed_outside_it, refused by Hip7;
    one_device a_graph_frees_its_own_memory_once_the_others_is_freed;
    one_device a_graph_frees_no_memory_but_its_own, refused by Hip6 Hip7;
    one_device a_graph_with_no_memory_frees_none;
}

const AUTO_FREE: u64 =
    raw::cudaGraphInstantiateFlags::cudaGraphInstantiateFlagAutoFreeOnLaunch.0 as u64;

/// An executable that allocates a number and sets it to `value`, and that number's address.
unsafe fn allocating(value: i32, flags: u64) -> Outcome<(cudaGraphExec_t, Pointer)> {
    let stream = stream()?;
    let mut memory = null_mut();
    let graph = capture(stream, || {
        gpu().cudaMallocAsync(&mut memory, BYTES, stream)?;
        gpu().cudaMemsetAsync(memory, 0, 4, stream)?;
        Ok(gpu().cudaMemsetAsync(memory, value, 1, stream)?)
    })?;
    Ok((get!(cudaGraphInstantiate(graph, flags))?, memory))
}

unsafe fn a_graph_allocates_again_what_was_freed_outside_it() -> Outcome {
    let (executable, memory) = allocating(4, 0)?;
    for _ in 0..2 {
        may(gpu().cudaGraphLaunch(executable, NULL))?;
        assert_eq!(number(memory)?, 4);
        gpu().cudaFree(memory)?;
    }
    Ok(())
}

unsafe fn a_graph_frees_its_own_memory_once_the_others_is_freed() -> Outcome {
    let stream = stream()?;
    let frees: [&dyn Fn(Pointer) -> Outcome; 3] = [
        &|memory| Ok(gpu().cudaFree(memory)?),
        &|memory| Ok(gpu().cudaFreeAsync(memory, stream)?),
        &|memory| replay(capture(stream, || Ok(gpu().cudaFreeAsync(memory, stream)?))?, 1, stream),
    ];
    let (freeing, own) = allocating(5, AUTO_FREE)?;
    for free in frees {
        let (other, others) = allocating(4, 0)?;
        gpu().cudaGraphLaunch(other, stream)?;
        assert_eq!(number(others)?, 4);
        free(others)?;
        gpu().cudaGraphLaunch(freeing, stream)?;
        assert_eq!(number(own)?, 5);
    }
    Ok(())
}

unsafe fn a_graph_frees_no_memory_but_its_own() -> Outcome {
    let (other, others) = allocating(4, 0)?;
    gpu().cudaGraphLaunch(other, NULL)?;
    gpu().cudaDeviceSynchronize()?;
    gpu().cudaGraphExecDestroy(other)?;
    let (freeing, own) = allocating(5, AUTO_FREE)?;
    let launched = (0..2).try_for_each(|_| gpu().cudaGraphLaunch(freeing, NULL));
    assert_eq!(number(others)?, 4);
    may(launched)?;
    assert_eq!(number(own)?, 5);
    Ok(())
}

unsafe fn a_graph_with_no_memory_frees_none() -> Outcome {
    let (page, stream) = (page()?, stream()?);
    let (other, others) = allocating(4, 0)?;
    let setting = capture(stream, || Ok(gpu().cudaMemsetAsync(page, 7, 1, stream)?))?;
    let executable = get!(cudaGraphInstantiate(setting, AUTO_FREE))?;
    for executable in [other, executable, executable] {
        gpu().cudaGraphLaunch(executable, stream)?;
    }
    assert_eq!([number(others)?, number(page)?], [4, 7]);
    Ok(())
}
