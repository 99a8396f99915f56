//! Memory, streams and graphs for the cases.

use super::*;

pub fn code<T>(result: Result<T, Error>) -> Code {
    result.map_or_else(|error| error.code(), |_| Code::cudaSuccess)
}

#[track_caller]
pub fn assert_no_complaint(complaints: impl Iterator<Item = String>) {
    assert_eq!(complaints.collect::<Vec<_>>(), [""; 0]);
}

/// A page on the current device whose first number is `value`.
pub unsafe fn page_with(value: i32) -> Outcome<Pointer> {
    let page = page()?;
    gpu().cudaMemcpy(page, (&raw const value).cast(), 4, cudaMemcpyHostToDevice.into())?;
    Ok(page)
}

pub unsafe fn nodes_of(graph: cudaGraph_t) -> Outcome<Vec<cudaGraphNode_t>> {
    let mut count = 0;
    gpu().cudaGraphGetNodes(graph, null_mut(), &mut count)?;
    let mut nodes = vec![null_mut(); count];
    gpu().cudaGraphGetNodes(graph, nodes.as_mut_ptr(), &mut count)?;
    Ok(nodes)
}

pub unsafe fn capture_state(stream: cudaStream_t) -> Outcome<cudaStreamCaptureStatus> {
    let mut state = Default::default();
    gpu().cudaStreamIsCapturing(stream, &mut state)?;
    Ok(state.try_into()?)
}

/// A call that is given its stream.
pub type Work<'a> = &'a dyn Fn(cudaStream_t) -> Result<(), Error>;

pub const BYTES: usize = 4096;
pub const ANY_KIND: raw::cudaMemcpyKind = raw::cudaMemcpyKind::cudaMemcpyDefault;

/// A page of zeros on the current device.
pub unsafe fn page() -> Outcome<Pointer> {
    let page = get!(cudaMalloc(BYTES))?;
    gpu().cudaMemset(page, 0, BYTES)?;
    gpu().cudaDeviceSynchronize()?;
    Ok(page)
}

/// Waits for the current device first.
pub unsafe fn read<T>(from: Pointer) -> Outcome<T> {
    let mut value = std::mem::zeroed::<T>();
    gpu().cudaDeviceSynchronize()?;
    gpu().cudaMemcpy((&raw mut value).cast(), from, size_of::<T>(), ANY_KIND)?;
    Ok(value)
}

pub unsafe fn number(at: Pointer) -> Outcome<i32> {
    read(at)
}

pub unsafe fn stream() -> Result<cudaStream_t, Error> {
    get!(cudaStreamCreateWithFlags(cudaStreamNonBlocking))
}

pub unsafe fn attribute(attribute: cudaDeviceAttr) -> Result<i32, Error> {
    get!(cudaDeviceGetAttribute(attribute.into(), 0))
}

pub fn device(id: i32) -> cudaMemLocation {
    let mut location = cudaMemLocation {
        type_: raw::cudaMemLocationType::cudaMemLocationTypeDevice,
        ..Default::default()
    };
    location.set_id(id);
    location
}

/// A copy of 16 bytes by 2 rows by 2 slices, between pages that have 4 rows of 64 bytes a slice.
pub fn box_copy(to: Pointer, from: Pointer) -> cudaMemcpy3DParms {
    cudaMemcpy3DParms {
        srcPtr: pitched(from),
        dstPtr: pitched(to),
        extent: BOX,
        kind: ANY_KIND,
        ..Default::default()
    }
}

pub const BOX: cudaExtent = cudaExtent { width: 16, height: 2, depth: 2 };

pub fn pitched(ptr: Pointer) -> cudaPitchedPtr {
    cudaPitchedPtr { ptr, pitch: 64, xsize: 64, ysize: 4 }
}

/// The rows of 64 bytes that start with 16 of `byte` and go on with zeros. Any other must be all zeros.
pub unsafe fn rows_with(byte: u8, page: Pointer) -> Outcome<Vec<usize>> {
    let rows = read::<[[u8; 64]; 64]>(page)?;
    let is_marked = |row: usize| rows[row][..16] == [byte; 16] && rows[row][16..] == [0; 48];
    assert_eq!(
        (0..64).find(|&row| !is_marked(row) && rows[row] != [0; 64]),
        None,
        "a row with stray bytes"
    );
    Ok((0..64).filter(|&row| is_marked(row)).collect())
}

pub const GLOBAL: raw::cudaStreamCaptureMode =
    raw::cudaStreamCaptureMode::cudaStreamCaptureModeGlobal;
pub const LOCAL: raw::cudaStreamCaptureMode =
    raw::cudaStreamCaptureMode::cudaStreamCaptureModeThreadLocal;
pub const RELAXED: raw::cudaStreamCaptureMode =
    raw::cudaStreamCaptureMode::cudaStreamCaptureModeRelaxed;

pub unsafe fn end_capture(stream: cudaStream_t) -> Result<cudaGraph_t, Error> {
    let mut graph = null_mut();
    gpu().cudaStreamEndCapture(stream, &mut graph).map(|()| graph)
}

pub unsafe fn capture(
    stream: cudaStream_t,
    work: impl FnOnce() -> Outcome,
) -> Outcome<cudaGraph_t> {
    gpu().cudaStreamBeginCapture(stream, GLOBAL)?;
    work()?;
    Ok(end_capture(stream)?)
}

pub unsafe fn replay(graph: cudaGraph_t, times: usize, stream: cudaStream_t) -> Outcome {
    let executable = get!(cudaGraphInstantiate(graph, 0))?;
    (0..times).try_for_each(|_| gpu().cudaGraphLaunch(executable, stream))?;
    Ok(gpu().cudaStreamSynchronize(stream)?)
}

/// The manual does not say that `work` can be captured, so it may fail. It must not run early or be lost.
pub unsafe fn is_captured_or_fails(
    result: Pointer,
    wanted: i32,
    work: impl FnOnce(cudaStream_t) -> Result<(), Error>,
) -> Outcome {
    let stream = stream()?;
    gpu().cudaStreamBeginCapture(stream, GLOBAL)?;
    let (called, graph) = (work(stream), end_capture(stream));
    let early = number(result)?;
    let (Ok(()), Ok(graph)) = (called, graph) else {
        assert_eq!(early, 0, "after a failed capture");
        return Ok(());
    };
    gpu().cudaMemset(result, 0, 4)?;
    gpu().cudaDeviceSynchronize()?;
    replay(graph, 1, stream)?;
    assert_eq!([early, number(result)?], [0, wanted], "after the capture, and after the graph");
    Ok(())
}

pub unsafe extern "C" fn append_2_on_host(number: Pointer) {
    *number.cast::<i32>() = *number.cast::<i32>() * 10 + 2;
}

/// A copy in the current device's memory.
pub unsafe fn upload<T>(values: &[T]) -> Outcome<Pointer> {
    let memory = get!(cudaMalloc(size_of_val(values)))?;
    gpu().cudaMemcpy(memory, values.as_ptr().cast(), size_of_val(values), ANY_KIND)?;
    Ok(gpu().cudaDeviceSynchronize().map(|()| memory)?)
}

pub unsafe fn download<T: Copy + Default>(memory: Pointer, count: usize) -> Outcome<Vec<T>> {
    let mut values = vec![T::default(); count];
    gpu().cudaMemcpy(values.as_mut_ptr().cast(), memory, size_of_val(&values[..]), ANY_KIND)?;
    Ok(values)
}
