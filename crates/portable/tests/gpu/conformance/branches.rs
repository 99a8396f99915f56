//! Graphs with several roots and leaves, which keep their place in the stream of their launch.

use super::*;

cases! {
    one_device every_branch_keeps_the_streams_order;
    one_device every_branch_of_a_child_graph_keeps_its_parents_order;
}

/// More than a runtime has streams for them.
const BRANCHES: usize = 9;

/// Each branch appends the digit to a number of its own.
unsafe fn branches(append: Kernel, page: Pointer, mut digit: i32) -> Outcome<cudaGraph_t> {
    let graph = get!(cudaGraphCreate(0))?;
    let mut slow = SLOW;
    for branch in 0..BRANCHES {
        let mut own = page.byte_add(4 * branch);
        let mut arguments =
            [(&raw mut own).cast(), (&raw mut digit).cast(), (&raw mut slow).cast()];
        let launch = cudaKernelNodeParams {
            func: append.0,
            kernelParams: arguments.as_mut_ptr(),
            ..Default::default()
        };
        get!(cudaGraphAddKernelNode(graph, null(), 0, &launch))?;
    }
    Ok(graph)
}

/// The numbers, after the stream has appended a 1 to each before the graph, and a 9 behind it.
unsafe fn run_between(
    append: Kernel,
    page: Pointer,
    executable: cudaGraphExec_t,
) -> Outcome<[i32; BRANCHES]> {
    let stream = stream()?;
    gpu().cudaMemsetAsync(page, 0, BYTES, stream)?;
    for branch in 0..BRANCHES {
        let pace = if branch < 3 { SLOW } else { FAST };
        append.append(page.byte_add(4 * branch), 1, pace, stream)?;
    }
    gpu().cudaGraphLaunch(executable, stream)?;
    for branch in (0..BRANCHES).rev() {
        append.append(page.byte_add(4 * branch), 9, FAST, stream)?;
    }
    read(page)
}

unsafe fn every_branch_keeps_the_streams_order() -> Outcome {
    let (append, page) = (kernel(c"append")?, page()?);
    let graph = branches(append, page, 2)?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    assert_eq!(run_between(append, page, executable)?, [129; BRANCHES]);

    let other = branches(append, page, 3)?;
    gpu().cudaGraphExecUpdate(executable, other, &mut Default::default())?;
    assert_eq!(run_between(append, page, executable)?, [139; BRANCHES], "after an update");
    for graph in [graph, other] {
        let mut roots = 0;
        gpu().cudaGraphGetRootNodes(graph, null_mut(), &mut roots)?;
        assert_eq!([nodes_of(graph)?.len(), roots], [BRANCHES; 2], "the graph is as it was made");
    }
    Ok(())
}

unsafe fn every_branch_of_a_child_graph_keeps_its_parents_order() -> Outcome {
    let (append, page) = (kernel(c"append")?, page()?);
    let parent = get!(cudaGraphCreate(0))?;
    let first = get!(cudaGraphAddChildGraphNode(parent, null(), 0, branches(append, page, 2)?))?;
    get!(cudaGraphAddChildGraphNode(parent, &first, 1, branches(append, page, 3)?))?;
    let executable = get!(cudaGraphInstantiate(parent, 0))?;
    assert_eq!(run_between(append, page, executable)?, [1239; BRANCHES]);
    gpu().cudaGraphExecChildGraphNodeSetParams(executable, first, branches(append, page, 4)?)?;
    assert_eq!(run_between(append, page, executable)?, [1439; BRANCHES], "with a new child");
    Ok(())
}
