//! Calling another model in the same server.

use crate::host::{api, copied, invalid, locked, log_failure, written};
use crate::lease::Handle;
use crate::name::Name;
use crate::{Model, Tensor};
use gpu_infer_sys::triton::*;
use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};
use std::slice;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};

type Outputs = Result<Vec<Tensor>, Error>;

/// The responses of [`Model::call`], each with its outputs: one, or from a decoupled model any number.
/// `next` waits for the next.
pub struct Responses(Receiver<Outputs>);

impl Iterator for Responses {
    type Item = Outputs;

    fn next(&mut self) -> Option<Outputs> {
        self.0.recv().ok()
    }
}

impl Model {
    /// Sends a request to the newest version of another model in this server. Models must not wait for
    /// each other in a circle, so a model cannot call itself.
    pub fn call(&self, model: &str, inputs: Vec<Tensor>) -> Result<Responses, Error> {
        if model == self.name() {
            return Err(invalid(format!("{model:?} would wait for itself; call another model")));
        }
        let (name, (sender, receiver)) = (Name::new(model)?, mpsc::channel::<Outputs>());
        // SAFETY: the callbacks free the request and the two boxes, unless the request is rejected.
        self.with_server(|server| unsafe {
            let request = written(null_mut(), |out| {
                api().TRITONSERVER_InferenceRequestNew(out, server, name.as_ptr(), -1)
            })?;
            let (inputs, sender) =
                (Box::into_raw(Box::new(inputs)), Box::into_raw(Box::new(sender)));
            let start = || {
                (*inputs).iter().try_for_each(|input| add_input(request, input))?;
                api().TRITONSERVER_InferenceRequestSetReleaseCallback(
                    request,
                    Some(released),
                    inputs.cast(),
                )?;
                api().TRITONSERVER_InferenceRequestSetResponseCallback(
                    request,
                    allocator()?,
                    null_mut(),
                    Some(responded),
                    sender.cast(),
                )?;
                api().TRITONSERVER_ServerInferAsync(server, request, null_mut())
            };
            start().inspect_err(|_| {
                released(request, TRITONSERVER_REQUEST_RELEASE_ALL, inputs.cast());
                drop(Box::from_raw(sender));
            })
        })?;
        Ok(Responses(receiver))
    }
}

/// # Safety
/// The request must be live, and the input must outlive it.
unsafe fn add_input(
    request: *mut TRITONSERVER_InferenceRequest,
    input: &Tensor,
) -> Result<(), Error> {
    let (name, shape, bytes) = (Name::new(input.name())?, input.shape(), input.bytes());
    // SAFETY: passed on to the caller.
    unsafe {
        api().TRITONSERVER_InferenceRequestAddInput(
            request,
            name.as_ptr(),
            input.data_type().into(),
            shape.as_ptr(),
            shape.len() as u64,
        )?;
        api().TRITONSERVER_InferenceRequestAppendInputData(
            request,
            name.as_ptr(),
            bytes.as_ptr().cast(),
            bytes.len(),
            MemoryType::Cpu.into(),
            0,
        )
    }
}

unsafe extern "C" fn released(
    request: *mut TRITONSERVER_InferenceRequest,
    flags: u32,
    inputs: *mut c_void,
) {
    if flags & TRITONSERVER_REQUEST_RELEASE_ALL != 0 {
        // SAFETY: both are ours again.
        unsafe {
            log_failure(api().TRITONSERVER_InferenceRequestDelete(request));
            drop(Box::from_raw(inputs.cast::<Vec<Tensor>>()));
        }
    }
}

unsafe extern "C" fn responded(
    response: *mut TRITONSERVER_InferenceResponse,
    flags: u32,
    sender: *mut c_void,
) {
    let sender = sender.cast::<Sender<Outputs>>();
    // SAFETY: the response is ours, and the sender lives until the final one.
    unsafe {
        if !response.is_null() {
            let outputs = outputs_of(response);
            log_failure(api().TRITONSERVER_InferenceResponseDelete(response));
            // The caller may have stopped listening.
            (*sender).send(outputs).ok();
        }
        if flags & TRITONSERVER_RESPONSE_COMPLETE_FINAL != 0 {
            drop(Box::from_raw(sender));
        }
    }
}

/// # Safety
/// The response must be live, with its outputs from `allocate`.
unsafe fn outputs_of(response: *mut TRITONSERVER_InferenceResponse) -> Outputs {
    // SAFETY: passed on to the caller, and Triton's pointers hold the counts that come with them.
    let output = |index| unsafe {
        let (mut name, mut kind, mut extents, mut rank, mut start, mut size) =
            (null(), Default::default(), null(), 0, null(), 0);
        api().TRITONSERVER_InferenceResponseOutput(
            response,
            index,
            &mut name,
            &mut kind,
            &mut extents,
            &mut rank,
            &mut start,
            &mut size,
            &mut Default::default(),
            &mut 0,
            &mut null_mut(),
        )?;
        let shape: Vec<i64> = (0..rank as usize).map(|axis| *extents.add(axis)).collect();
        let bytes = if size == 0 { &[] } else { slice::from_raw_parts(start.cast::<u8>(), size) };
        Tensor::of_bytes(
            &copied(name),
            DataType::try_from(kind).unwrap_or(DataType::Invalid),
            &shape,
            bytes.to_vec(),
        )
    };
    // SAFETY: passed on to the caller.
    let count = unsafe {
        api().TRITONSERVER_InferenceResponseError(response)?;
        written(0, |out| api().TRITONSERVER_InferenceResponseOutputCount(response, out))?
    };
    (0..count).map(output).collect()
}

/// It gives host memory, and is kept as long as the process.
fn allocator() -> Result<*mut TRITONSERVER_ResponseAllocator, Error> {
    static KEPT: Mutex<Handle<TRITONSERVER_ResponseAllocator>> = Mutex::new(Handle(null_mut()));
    let mut kept = locked(&KEPT);
    if kept.0.is_null() {
        // SAFETY: the functions stay loaded.
        unsafe {
            api().TRITONSERVER_ResponseAllocatorNew(&mut kept.0, Some(allocate), Some(free), None)
        }?;
    }
    Ok(kept.0)
}

#[allow(clippy::too_many_arguments)]
unsafe extern "C" fn allocate(
    _: *mut TRITONSERVER_ResponseAllocator,
    _: *const c_char,
    size: usize,
    _: raw::TRITONSERVER_MemoryType,
    _: i64,
    _: *mut c_void,
    buffer: *mut *mut c_void,
    note: *mut *mut c_void,
    memory: *mut raw::TRITONSERVER_MemoryType,
    id: *mut i64,
) -> *mut TRITONSERVER_Error {
    // SAFETY: Triton calls this, with pointers to its own variables.
    unsafe {
        plugin::guard(|_| {
            (*buffer, *note, *memory, *id) =
                (libc::calloc(size.max(1), 1), null_mut(), MemoryType::Cpu.into(), 0);
            if (*buffer).is_null() {
                Err(Error::new(
                    ErrorCode::Unavailable,
                    format!("there is no memory for {size} bytes"),
                ))
            } else {
                Ok(())
            }
        })
    }
}

unsafe extern "C" fn free(
    _: *mut TRITONSERVER_ResponseAllocator,
    buffer: *mut c_void,
    _: *mut c_void,
    _: usize,
    _: raw::TRITONSERVER_MemoryType,
    _: i64,
) -> *mut TRITONSERVER_Error {
    // SAFETY: it came from `allocate`.
    unsafe { libc::free(buffer) };
    null_mut()
}
