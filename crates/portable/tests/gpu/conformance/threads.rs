//! Threads, and kernels that wait for the host, for the cases.

use super::*;

/// Handles may go to any thread.
pub struct Sent<T>(pub T);
unsafe impl<T> Send for Sent<T> {}

/// Gives what joins the thread.
pub fn spawn<T: 'static>(
    work: impl FnOnce() -> Outcome<T> + 'static,
) -> impl FnOnce() -> Outcome<T> {
    let work = Sent(work);
    let thread = thread::spawn(move || Sent({ work }.0()));
    move || thread.join().unwrap().0
}

pub fn pause(milliseconds: u64) {
    thread::sleep(Duration::from_millis(milliseconds));
}

/// A zero in pinned memory, which the host and every device can reach.
pub unsafe fn cell() -> Result<Pointer, Error> {
    get!(cudaMallocHost(64)).inspect(|cell: &Pointer| cell.write_bytes(0, 64))
}

pub unsafe fn value(cell: Pointer) -> i32 {
    cell.cast::<i32>().read_volatile()
}

pub unsafe fn open(gate: Pointer) {
    gate.cast::<i32>().write_volatile(1)
}

pub unsafe fn open_soon(gate: Pointer) {
    let gate = Sent(gate);
    thread::spawn(move || (pause(500), open({ gate }.0)));
}

/// The two kernels that append a digit.
#[derive(Clone, Copy)]
pub struct Appender(Kernel, Kernel);

pub unsafe fn appender() -> Outcome<Appender> {
    Ok(Appender(kernel(c"append")?, kernel(c"append_after")?))
}

impl Appender {
    pub unsafe fn append(
        self,
        number: Pointer,
        digit: i32,
        stream: cudaStream_t,
    ) -> Result<(), Error> {
        self.0.append(number, digit, FAST, stream)
    }

    pub unsafe fn append_after(
        self,
        gate: Pointer,
        number: Pointer,
        digit: i32,
        stream: cudaStream_t,
    ) -> Result<(), Error> {
        self.1.append_after(gate, number, digit, stream)
    }
}

pub unsafe fn event() -> Result<cudaEvent_t, Error> {
    get!(cudaEventCreateWithFlags(cudaEventDisableTiming))
}

/// In the mode that forbids other threads nothing.
pub unsafe fn capture_here(
    stream: cudaStream_t,
    work: impl FnOnce() -> Result<(), Error>,
) -> Result<cudaGraph_t, Error> {
    gpu().cudaStreamBeginCapture(stream, LOCAL)?;
    work().and(end_capture(stream))
}

pub unsafe fn executable(
    stream: cudaStream_t,
    work: impl FnOnce() -> Result<(), Error>,
) -> Result<cudaGraphExec_t, Error> {
    get!(cudaGraphInstantiate(capture_here(stream, work)?, 0))
}

/// `later` waits for what `earlier` has now.
pub unsafe fn order(
    earlier: cudaStream_t,
    event: cudaEvent_t,
    later: cudaStream_t,
) -> Result<(), Error> {
    gpu().cudaEventRecord(event, earlier).and_then(|()| gpu().cudaStreamWaitEvent(later, event, 0))
}

/// Another thread makes a call while this one captures on device 0. Both must succeed.
pub unsafe fn beside_a_capture(call: impl FnOnce() -> Code + 'static) -> Outcome {
    let (append, number, stream) = (appender()?, cell()?, stream()?);
    gpu().cudaStreamBeginCapture(stream, LOCAL)?;
    append.append(number, 1, stream)?;
    let called = spawn(|| Ok(call()))()?;
    assert_eq!(
        [called, code(end_capture(stream))],
        [Code::cudaSuccess; 2],
        "the call, and the capture's end"
    );
    Ok(())
}
