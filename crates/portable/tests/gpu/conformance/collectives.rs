//! Collectives over two devices, against the CPU's results.

use super::*;

cases_without_hip_6! {
    two_devices one_thread_drives_both_ranks;
    two_devices each_rank_has_a_thread;
}

const COUNT: usize = 300;
const FLOAT: raw::ncclDataType_t = raw::ncclDataType_t::ncclFloat32;
const SUM: raw::ncclRedOp_t = raw::ncclRedOp_t::ncclSum;

#[derive(Clone, Copy)]
struct Rank {
    number: i32,
    group: ncclComm_t,
    stream: cudaStream_t,
    from: Pointer,
    to: Pointer,
}

type Call = unsafe fn(Rank) -> Result<(), CollectivesError>;
/// What a rank's buffer starts with afterwards.
type Expected = fn(i32) -> Vec<f32>;

const ALL_REDUCE: (Call, Expected) = (
    |it| unsafe { nccl().ncclAllReduce(it.from, it.to, COUNT, FLOAT, SUM, it.group, it.stream) },
    |_| sums(),
);

#[rustfmt::skip]
const OPERATIONS: [(Call, Expected); 6] = [
    ALL_REDUCE,
    (|it| unsafe { nccl().ncclAllGather(it.from, it.to, COUNT, FLOAT, it.group, it.stream) },
     |_| [numbers(0), numbers(1)].concat()),
    (|it| unsafe { nccl().ncclBroadcast(it.from, it.to, COUNT, FLOAT, 1, it.group, it.stream) },
     |_| numbers(1)),
    (|it| unsafe { nccl().ncclReduce(it.from, it.to, COUNT, FLOAT, SUM, 0, it.group, it.stream) },
     |rank| if rank == 0 { sums() } else { Vec::new() }),
    (|it| unsafe { nccl().ncclReduceScatter(it.from, it.to, COUNT / 2, FLOAT, SUM, it.group, it.stream) },
     |rank| sums()[rank as usize * COUNT / 2..][..COUNT / 2].to_vec()),
    (|it| unsafe {
        nccl().ncclSend(it.from, COUNT, FLOAT, 1 - it.number, it.group, it.stream)?;
        nccl().ncclRecv(it.to, COUNT, FLOAT, 1 - it.number, it.group, it.stream)
     },
     |rank| numbers(1 - rank)),
];

fn numbers(rank: i32) -> Vec<f32> {
    (1..=COUNT as i32).map(|index| (index * (1 + 9 * rank)) as f32).collect()
}

fn sums() -> Vec<f32> {
    numbers(0).iter().zip(numbers(1)).map(|(a, b)| a + b).collect()
}

unsafe fn nccl() -> &'static Collectives {
    crate::gpu().collectives().unwrap()
}

unsafe fn rank(number: i32, group: ncclComm_t) -> Outcome<Rank> {
    let (mut count, mut own) = (0, -1);
    nccl().ncclCommCount(group, &mut count).and(nccl().ncclCommUserRank(group, &mut own))?;
    assert_eq!((count, own), (2, number));
    gpu().cudaSetDevice(number)?;
    Ok(Rank {
        number,
        group,
        stream: stream()?,
        from: upload(&numbers(number))?,
        to: upload(&[0.0_f32; 2 * COUNT])?,
    })
}

unsafe fn together(ranks: &[Rank], call: Call) -> Outcome {
    nccl().ncclGroupStart()?;
    ranks.iter().try_for_each(|&rank| call(rank))?;
    Ok(nccl().ncclGroupEnd()?)
}

/// Leaves the buffers cleared.
unsafe fn check(ranks: &[Rank], expected: Expected) -> Outcome {
    for rank in ranks {
        gpu().cudaSetDevice(rank.number).and(gpu().cudaStreamSynchronize(rank.stream))?;
        let expected = expected(rank.number);
        assert_eq!(download::<f32>(rank.to, expected.len())?, expected);
        gpu().cudaMemsetAsync(rank.to, 0, 8 * COUNT, rank.stream)?;
        gpu().cudaStreamSynchronize(rank.stream)?;
    }
    Ok(())
}

unsafe fn one_thread_drives_both_ranks() -> Outcome {
    let mut groups = [null_mut(); 2];
    nccl().ncclCommInitAll(groups.as_mut_ptr(), 2, null())?;
    let ranks = [rank(0, groups[0])?, rank(1, groups[1])?];
    for (call, expected) in OPERATIONS {
        together(&ranks, call)?;
        check(&ranks, expected)?;
    }
    let error = nccl().ncclBroadcast(null(), null_mut(), 1, FLOAT, 5, groups[0], NULL).unwrap_err();
    assert_eq!((error.code(), error.native()), (raw::ncclResult_t::ncclInvalidArgument, Some(4)));
    assert_mentions(
        CStr::from_ptr(nccl().ncclGetErrorString(error.code())?).to_str()?,
        &["invalid argument"],
    );
    groups.into_iter().try_for_each(|group| Ok(nccl().ncclCommAbort(group)?))
}

unsafe fn each_rank_has_a_thread() -> Outcome {
    let mut id = ncclUniqueId::default();
    nccl().ncclGetUniqueId(&mut id)?;
    let threads = [0, 1].map(|number| spawn(move || be_a_rank(number, id)));
    threads.into_iter().try_for_each(|join| join())
}

unsafe fn be_a_rank(number: i32, id: ncclUniqueId) -> Outcome {
    let mut group = null_mut();
    gpu().cudaSetDevice(number)?;
    nccl().ncclCommInitRankConfig(&mut group, 2, id, number, &mut ncclConfig_t::default())?;
    let own = rank(number, group)?;
    for (call, expected) in OPERATIONS {
        together(&[own], call)?;
        check(&[own], expected)?;
    }
    let (all_reduce, expected) = ALL_REDUCE;
    for stream in [NULL, cudaStreamLegacy, cudaStreamPerThread] {
        all_reduce(Rank { stream, ..own })?;
        check(&[Rank { stream, ..own }], expected)?;
    }
    gpu().cudaStreamBeginCapture(own.stream, LOCAL)?;
    all_reduce(own)?;
    let graph = end_capture(own.stream)?;
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    for _ in 0..2 {
        gpu().cudaGraphLaunch(executable, own.stream)?;
        check(&[own], expected)?;
    }
    gpu().cudaGraphExecDestroy(executable).and(gpu().cudaGraphDestroy(graph))?;
    let mut status = raw::ncclResult_t::ncclInProgress;
    nccl().ncclCommGetAsyncError(group, &mut status)?;
    assert_eq!(status, raw::ncclResult_t::ncclSuccess);
    Ok(nccl().ncclCommFinalize(group).and(nccl().ncclCommDestroy(group))?)
}
