//! Makes the calls of each step.

use super::super::*;
use super::model::{Model, Node};
use super::steps::{Work, *};
use std::sync::atomic::AtomicU32;

const SOURCE: &CStr = cr#"
struct Mix { unsigned *to, *from, *log; unsigned tag, slow; };
extern "C" __global__ void mix(Mix m) {
    for (volatile int round = 0; m.slow && round < 3000; round = round + 1) {}
    unsigned sum = 1;
    for (int i = 0; i < 16; i++) sum = sum * 33 + (m.to[i] = m.to[i] * 31 + m.from[i] + m.tag);
    atomicAdd_system(m.log + m.tag, sum);
}"#;

#[repr(C)]
#[derive(Clone, Copy)]
struct Mix {
    to: Pointer,
    from: Pointer,
    log: Pointer,
    tag: u32,
    slow: u32,
}

unsafe extern "C" fn mix_on_host(arguments: Pointer) {
    let Mix { to, from, log, tag, slow } = *arguments.cast();
    if slow != 0 {
        std::thread::sleep(Duration::from_millis(5))
    }
    (*log.cast::<AtomicU32>().add(tag as usize))
        .fetch_add(mix(&mut *to.cast(), *from.cast(), tag), SeqCst);
}

pub unsafe fn mixer() -> Outcome<cudaKernel_t> {
    for device in [1, 0] {
        gpu().cudaSetDevice(device).and(gpu().cudaDeviceEnablePeerAccess(1 - device, 0))?;
    }
    Ok(get!(cudaLibraryGetKernel(library_of(&compile(SOURCE, &[])?)?, c"mix".as_ptr()))?)
}

pub struct Machine {
    pub kernel: cudaKernel_t,
    pub buffers: [Pointer; BUFFERS],
    pub log: Pointer,
    pub streams: [cudaStream_t; STREAMS],
    /// The last two are for joining.
    pub events: [cudaEvent_t; EVENTS + 2],
    pub graphs: [cudaGraph_t; GRAPHS],
    pub nodes: [Vec<cudaGraphNode_t>; GRAPHS],
    pub executables: [cudaGraphExec_t; GRAPHS],
    pub complaint: Option<String>,
}

const BYTES: usize = WORDS * 4;

impl Machine {
    pub unsafe fn new(kernel: cudaKernel_t) -> Result<Self, Error> {
        let mut new = Self {
            kernel,
            buffers: [null_mut(); BUFFERS],
            log: get!(cudaMallocHost(LOGS * 4))?,
            streams: std::array::from_fn(
                |s| if s / 2 == 1 { cudaStreamPerThread } else { null_mut() },
            ),
            events: [null_mut(); EVENTS + 2],
            graphs: [null_mut(); GRAPHS],
            nodes: Default::default(),
            executables: [null_mut(); GRAPHS],
            complaint: None,
        };
        new.log.write_bytes(0, LOGS * 4);
        for (b, words) in Model::new().memory.iter().enumerate() {
            gpu().cudaSetDevice(b as i32 / 4 % 2)?;
            new.buffers[b] =
                if b < 8 { get!(cudaMalloc(BYTES)) } else { get!(cudaMallocHost(BYTES)) }?;
            gpu()
                .cudaMemcpy(new.buffers[b], words.as_ptr().cast(), BYTES, ANY_KIND)
                .and(gpu().cudaDeviceSynchronize())?;
        }
        for e in (0..EVENTS + 2).rev() {
            new.events[e] = gpu()
                .cudaSetDevice(e as i32 % 2)
                .and(get!(cudaEventCreateWithFlags(cudaEventDisableTiming)))?
        }
        Ok(new)
    }

    fn arguments(&self, work: Work) -> Pointer {
        Box::into_raw(Box::new(Mix {
            to: self.buffers[work.to],
            from: self.buffers[work.from],
            log: self.log,
            tag: work.tag,
            slow: work.slow.into(),
        }))
        .cast()
    }

    fn node(&self, work: Work) -> cudaKernelNodeParams {
        cudaKernelNodeParams {
            func: self.kernel,
            gridDim: ONE,
            blockDim: ONE,
            sharedMemBytes: 0,
            kernelParams: Box::leak(Box::new(self.arguments(work))),
            extra: null_mut(),
        }
    }

    unsafe fn queue(&self, stream: cudaStream_t, work: Work) -> Result<(), Error> {
        let (gpu, to, from, any, byte) = (
            gpu(),
            self.buffers[work.to],
            self.buffers[work.from],
            ANY_KIND,
            work.tag as i32 % 256,
        );
        let mut arguments = self.arguments(work);
        match work.kind {
            Kind::Kernel => gpu.cudaLaunchKernel(self.kernel, ONE, ONE, &mut arguments, 0, stream),
            Kind::Host => gpu.cudaLaunchHostFunc(stream, Some(mix_on_host), arguments),
            Kind::Copy => gpu.cudaMemcpyAsync(to, from, BYTES, any, stream),
            Kind::Peer => gpu.cudaMemcpyPeerAsync(
                to,
                work.to as i32 / 4,
                from,
                work.from as i32 / 4,
                BYTES,
                stream,
            ),
            Kind::CopyRows => gpu.cudaMemcpy2DAsync(to, 16, from, 16, 8, 4, any, stream),
            Kind::Set => gpu.cudaMemsetAsync(to, byte, BYTES, stream),
            Kind::SetRows => gpu.cudaMemset2DAsync(to, 16, byte, 8, 4, stream),
            Kind::Scratch => {
                let scratch = get!(cudaMallocAsync(BYTES, stream))?;
                (*arguments.cast::<Mix>()).from = scratch;
                gpu.cudaMemcpyAsync(scratch, from, BYTES, any, stream)?;
                gpu.cudaLaunchKernel(self.kernel, ONE, ONE, &mut arguments, 0, stream)?;
                gpu.cudaFreeAsync(scratch, stream)
            }
        }
    }

    /// `model` is the state before the step.
    pub unsafe fn step(&mut self, step: &Step, model: &Model) -> Result<(), Error> {
        let (gpu, streams, events) = (gpu(), self.streams, self.events);
        let picked = |nodes: &[cudaGraphNode_t], after: u32| -> Vec<_> {
            (0..nodes.len())
                .filter(|place| after >> place & 1 == 1)
                .map(|place| nodes[place])
                .collect()
        };
        let first =
            |nodes: &[cudaGraphNode_t]| if nodes.is_empty() { null() } else { nodes.as_ptr() };
        match *step {
            Step::Device(device) => gpu.cudaSetDevice(device as i32)?,
            Step::NewStream { s, blocking } => {
                self.streams[s] = get!(cudaStreamCreateWithFlags(if blocking {
                    0
                } else {
                    cudaStreamNonBlocking
                }))?
            }
            Step::DropStream(s) => gpu.cudaStreamDestroy(streams[s])?,
            Step::RenewEvent(e) => {
                self.events[e] = gpu.cudaEventDestroy(events[e]).and(get!(cudaEventCreate()))?
            }
            Step::Do(s, work) => self.queue(streams[s], work)?,
            Step::Record { e, s, external } => match external {
                true => {
                    gpu.cudaEventRecordWithFlags(events[e], streams[s], cudaEventRecordExternal)?
                }
                false => gpu.cudaEventRecord(events[e], streams[s])?,
            },
            Step::Wait { s, e, external } => {
                gpu.cudaStreamWaitEvent(streams[s], events[e], external.into())?
            }
            Step::SyncStream(s) => gpu.cudaStreamSynchronize(streams[s])?,
            Step::SyncEvent(e) => gpu.cudaEventSynchronize(events[e])?,
            Step::QueryEvent(e) => match gpu.cudaEventQuery(events[e]) {
                Err(error) if error.code() == Code::cudaErrorNotReady => {}
                Ok(()) => {
                    for b in (8..BUFFERS).filter(|&b| {
                        model.writer[b].is_some_and(|id| model.recorded(e).unwrap().contains(&id))
                    }) {
                        self.step(&Step::Check(b), model)?
                    }
                }
                failure => failure?,
            },
            Step::SyncDevice => gpu.cudaDeviceSynchronize()?,
            Step::Check(b) => {
                let mut words = [0_u32; WORDS];
                if b < 8 {
                    gpu.cudaMemcpy(
                        words.as_mut_ptr().cast(),
                        self.buffers[b],
                        BYTES,
                        cudaMemcpyDeviceToHost.into(),
                    )?
                } else {
                    words = *self.buffers[b].cast()
                }
                if words != model.memory[b] {
                    self.complaint.get_or_insert(format!(
                        "buffer {b} starts {:?}, not {:?}",
                        &words[..3],
                        &model.memory[b][..3]
                    ));
                }
            }
            Step::Begin { s, mode } => {
                gpu.cudaStreamBeginCapture(streams[s], raw::cudaStreamCaptureMode(mode))?
            }
            Step::End { s, g } => {
                for fork in model.forks(s) {
                    gpu.cudaEventRecord(events[EVENTS + fork % 2], streams[fork]).and_then(
                        |()| gpu.cudaStreamWaitEvent(streams[s], events[EVENTS + fork % 2], 0),
                    )?
                }
                gpu.cudaStreamEndCapture(streams[s], &mut self.graphs[g])?
            }
            Step::NewGraph(g) => {
                (self.graphs[g], self.nodes[g]) = (get!(cudaGraphCreate(0))?, vec![])
            }
            Step::AddWork { g, after, work } => {
                let (graph, after, to) =
                    (self.graphs[g], picked(&self.nodes[g], after), self.buffers[work.to]);
                let node = match work.kind {
                    Kind::Kernel => get!(cudaGraphAddKernelNode(
                        graph,
                        first(&after),
                        after.len(),
                        &self.node(work)
                    )),
                    Kind::Host => get!(cudaGraphAddHostNode(
                        graph,
                        first(&after),
                        after.len(),
                        &cudaHostNodeParams {
                            fn_: Some(mix_on_host),
                            userData: self.arguments(work)
                        }
                    )),
                    Kind::Copy => get!(cudaGraphAddMemcpyNode1D(
                        graph,
                        first(&after),
                        after.len(),
                        to,
                        self.buffers[work.from],
                        BYTES,
                        ANY_KIND
                    )),
                    _ => get!(cudaGraphAddMemsetNode(
                        graph,
                        first(&after),
                        after.len(),
                        &cudaMemsetParams {
                            dst: to,
                            pitch: BYTES,
                            value: work.tag % 256,
                            elementSize: 1,
                            width: BYTES,
                            height: 1
                        }
                    )),
                }?;
                self.nodes[g].push(node)
            }
            Step::AddChild { g, after, child } => {
                let after = picked(&self.nodes[g], after);
                self.nodes[g].push(get!(cudaGraphAddChildGraphNode(
                    self.graphs[g],
                    first(&after),
                    after.len(),
                    self.graphs[child]
                ))?)
            }
            Step::Clone { g, from } => self.graphs[g] = get!(cudaGraphClone(self.graphs[from]))?,
            Step::DropGraph(g) => gpu.cudaGraphDestroy(self.graphs[g])?,
            Step::Instantiate { x, g } => {
                self.executables[x] = get!(cudaGraphInstantiate(self.graphs[g], 0))?
            }
            Step::Update { x, tag, whole } => {
                let (g, place) = model.source(x).unwrap();
                let Node::Work(old) = model.graphs[g].as_ref().unwrap().nodes[place].0 else {
                    unreachable!()
                };
                let (node, new) = (self.nodes[g][place], self.node(Work { tag, ..old }));
                if !whole {
                    return gpu.cudaGraphExecKernelNodeSetParams(self.executables[x], node, &new);
                }
                gpu.cudaGraphKernelNodeSetParams(node, &new)?;
                gpu.cudaGraphExecUpdate(
                    self.executables[x],
                    self.graphs[g],
                    &mut std::mem::zeroed(),
                )
                .or_else(|error| {
                    gpu.cudaGraphKernelNodeSetParams(node, &self.node(old)).and(Err(error))
                })?
            }
            Step::Launch { x, s } => {
                // HIP 7 can deadlock if another thread waits meanwhile; see hips_own_faults.rs.
                let allocates = model.executables[x].as_ref().unwrap().0.allocates();
                let _rest = (allocates && gpu.runtime() == Runtime::Hip7).then(between_rounds);
                gpu.cudaGraphLaunch(self.executables[x], streams[s])?
            }
            Step::DropExecutable(x) => gpu.cudaGraphExecDestroy(self.executables[x])?,
        }
        Ok(())
    }
}
