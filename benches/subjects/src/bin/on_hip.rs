//! Usage: on_hip ["WAY OPERATION" COUNT]..., where the way is `portable` or HIP's `own`. The operation
//! `cycles` prints the megabytes by which memory grows, and callgrind counts the others. All load the
//! image that `portable compile` has left in the working folder, since hipRTC is slow under callgrind.

// Each operation is one C program, whose arguments are as the manuals ask.
#![allow(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

#[path = "../../../../crates/portable/examples/vector_add/compile.rs"]
mod compile;

use gpu_infer_portable::{Api, cudaEventDisableTiming, cudaStreamCaptureMode, dim3};
use gpu_infer_sys::hip::v6;
use std::ffi::c_void;
use std::hint::black_box;
use std::ptr::null_mut;
use subjects::{repeat, resident_mb};

const THREADS: u32 = 4;

/// Repeats an indirect call whose status is tested.
macro_rules! own {
    ($count:ident, $gpu:ident.$symbol:ident($($argument:expr),*)) => {{
        let name = std::ffi::CString::new(stringify!($symbol)).unwrap();
        let function: unsafe extern "C" fn($(inferred!($argument)),*) -> u32 = std::mem::transmute($gpu.symbol(&name).unwrap());
        repeat($count, move |_| assert!(black_box(&function)($($argument),*) == 0))
    }};
}

macro_rules! inferred {
    ($argument:expr) => {
        _
    };
}

#[allow(clippy::missing_transmute_annotations)]
fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    unsafe {
        let gpu = Api::load().unwrap();
        if arguments[1] == "portable compile" {
            let image = compile::image(gpu.compiler().unwrap(), &gpu.architecture(0).unwrap());
            return std::fs::write("image", image.unwrap()).unwrap();
        }
        let image = std::fs::read("image").unwrap();
        let mut library = null_mut();
        let mut kernel = null_mut();
        let mut stream = null_mut();
        let mut event = null_mut();
        gpu.cudaLibraryLoadData(
            &mut library,
            image.as_ptr().cast(),
            null_mut(),
            null_mut(),
            0,
            null_mut(),
            null_mut(),
            0,
        )
        .unwrap();
        gpu.cudaLibraryGetKernel(&mut kernel, library, c"add".as_ptr()).unwrap();
        gpu.cudaStreamCreate(&mut stream).and(gpu.cudaEventCreate(&mut event)).unwrap();
        // The kernel is told of no numbers, and so follows none of its pointers.
        let mut zero = 0_u64;
        let number = (&raw mut zero).cast::<i32>();
        let mut launch = [number.cast::<c_void>(); 4];
        let launch = launch.as_mut_ptr();
        let one = dim3::default();
        let none = null_mut::<c_void>();
        let size = black_box(4);
        let mut memory = null_mut();
        gpu.cudaMalloc(&mut memory, size).unwrap();

        for step in arguments[1..].chunks(2) {
            let count: u32 = step[1].parse().unwrap();
            match step[0].split_once(' ').unwrap() {
                ("portable", "cudaGetDevice") => {
                    repeat(count, move |_| black_box(gpu).cudaGetDevice(number).unwrap())
                }
                ("own", "cudaGetDevice") => own!(count, gpu.hipGetDevice(number)),
                ("portable", "cudaEventQuery") => {
                    repeat(count, move |_| black_box(gpu).cudaEventQuery(event).unwrap())
                }
                ("own", "cudaEventQuery") => own!(count, gpu.hipEventQuery(event)),
                ("portable", "cudaMemsetAsync") => repeat(count, move |_| {
                    black_box(gpu).cudaMemsetAsync(memory, 0, size, stream).unwrap()
                }),
                ("own", "cudaMemsetAsync") => {
                    own!(count, gpu.hipMemsetAsync(memory, 0, size, stream))
                }
                ("portable", "cudaLaunchKernel") => {
                    let one = black_box(one);
                    repeat(count, move |_| {
                        black_box(gpu)
                            .cudaLaunchKernel(kernel, one, one, launch, 0, stream)
                            .unwrap()
                    })
                }
                ("own", "cudaLaunchKernel") => own!(
                    count,
                    gpu.hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, launch, none)
                ),
                (crowd, "crowded") => {
                    let unrelated = make_unrelated_handles(&image, crowd.parse().unwrap());
                    repeat(count, |_| portable_cycle(&image));
                    unrelated();
                }
                (way, "cycles") => {
                    let cycle = if way == "own" { own_cycle } else { portable_cycle };
                    let round = |count: u32| {
                        let work = || (0..count / THREADS).for_each(|_| cycle(&image));
                        std::thread::scope(|threads| {
                            (0..THREADS).for_each(|_| drop(threads.spawn(work)))
                        });
                        resident_mb()
                    };
                    let settled = round(count / 10);
                    print!("{}", round(count) - settled);
                }
                other => panic!("{other:?} is no operation"),
            }
            gpu.cudaDeviceSynchronize().unwrap();
        }
    }
}

unsafe fn portable_cycle(image: &[u8]) {
    let gpu = Api::load().unwrap();
    let mut library = null_mut();
    let mut stream = null_mut();
    let mut event = null_mut();
    let mut graph = null_mut();
    let mut executable = null_mut();
    gpu.cudaLibraryLoadData(
        &mut library,
        image.as_ptr().cast(),
        null_mut(),
        null_mut(),
        0,
        null_mut(),
        null_mut(),
        0,
    )
    .unwrap();
    gpu.cudaLibraryGetKernel(&mut null_mut(), library, c"add".as_ptr()).unwrap();
    gpu.cudaStreamCreate(&mut stream).and(gpu.cudaEventCreate(&mut event)).unwrap();
    gpu.cudaStreamBeginCapture(stream, cudaStreamCaptureMode::cudaStreamCaptureModeRelaxed.into())
        .unwrap();
    gpu.cudaStreamEndCapture(stream, &mut graph).unwrap();
    gpu.cudaGraphInstantiate(&mut executable, graph, 0).unwrap();
    gpu.cudaEventRecord(event, stream)
        .and(gpu.cudaStreamDestroy(stream))
        .and(gpu.cudaEventDestroy(event))
        .unwrap();
    gpu.cudaGraphExecDestroy(executable)
        .and(gpu.cudaGraphDestroy(graph))
        .and(gpu.cudaLibraryUnload(library))
        .unwrap();
}

/// Recorded events, executable graphs and allocations. The result destroys them.
unsafe fn make_unrelated_handles(image: &[u8], count: usize) -> impl FnOnce() {
    let gpu = Api::load().unwrap();
    portable_cycle(image);
    let mut graph = null_mut();
    gpu.cudaGraphCreate(&mut graph, 0).unwrap();
    let mut handles = vec![(null_mut(), null_mut(), null_mut()); count];
    for (event, executable, memory) in &mut handles {
        gpu.cudaEventCreateWithFlags(event, cudaEventDisableTiming).unwrap();
        gpu.cudaEventRecord(*event, null_mut()).unwrap();
        gpu.cudaGraphInstantiate(executable, graph, 0).and(gpu.cudaMalloc(memory, 4)).unwrap();
    }
    gpu.cudaDeviceSynchronize().unwrap();
    move || {
        for (event, executable, memory) in handles {
            gpu.cudaEventDestroy(event).and(gpu.cudaGraphExecDestroy(executable)).unwrap();
            gpu.cudaFree(memory).unwrap();
        }
    }
}

unsafe fn own_cycle(image: &[u8]) {
    let hip = v6::Api::load().unwrap();
    let mut module = null_mut();
    let mut stream = null_mut();
    let mut event = null_mut();
    let mut graph = null_mut();
    let mut executable = null_mut();
    hip.hipModuleLoadData(&mut module, image.as_ptr().cast()).unwrap();
    hip.hipModuleGetFunction(&mut null_mut(), module, c"add".as_ptr()).unwrap();
    hip.hipStreamCreate(&mut stream).and(hip.hipEventCreate(&mut event)).unwrap();
    hip.hipStreamBeginCapture(stream, v6::hipStreamCaptureMode::hipStreamCaptureModeRelaxed.into())
        .unwrap();
    hip.hipStreamEndCapture(stream, &mut graph).unwrap();
    hip.hipGraphInstantiateWithFlags(&mut executable, graph, 0).unwrap();
    hip.hipEventRecord(event, stream)
        .and(hip.hipEventDestroy(event))
        .and(hip.hipStreamDestroy(stream))
        .unwrap();
    hip.hipGraphExecDestroy(executable)
        .and(hip.hipGraphDestroy(graph))
        .and(hip.hipModuleUnload(module))
        .unwrap();
}
