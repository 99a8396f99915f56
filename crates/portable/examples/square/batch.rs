//! One dynamic batch: gather it, launch once, and scatter the results.

use crate::common::report::{self, Slot};
use crate::common::tensor::{self, Input};
use crate::device::Device;
use gpu_infer_sys::triton::*;
use std::ptr::NonNull;

/// Of one request. A batch has at most `max_batch_size` of them.
const MOST_BYTES: usize = 16 << 20;

/// A request that is fit to run, and where it lies in the batch.
struct Part<'a> {
    slot: &'a mut Slot,
    request: *mut TRITONBACKEND_Request,
    input: Input,
    offset: usize,
}

/// A bad request fails alone. A GPU's error is returned, and so fails what is left of this batch.
///
/// # Safety
/// The slots must be a batch of this instance.
pub unsafe fn run(
    triton: &Api,
    instance: *mut TRITONBACKEND_ModelInstance,
    device: &mut Device,
    slots: &mut [Slot],
    is_batched: bool,
) -> Result<(), Error> {
    let start = report::now();
    let wish = (MemoryType::Gpu, device.ordinal.into());
    let mut parts = Vec::new();
    let mut bytes = 0;
    let mut rows = 0;
    // SAFETY: a request and its buffers live while it is in its slot, and the stream is waited for
    // before a response is sent or deleted. Each part lies within the batch's memory.
    unsafe {
        for slot in slots {
            let Some(request) = slot.map(NonNull::as_ptr) else { continue };
            match tensor::input(triton, request, c"INPUT0", DataType::Fp32, MOST_BYTES, wish) {
                Ok(input) => {
                    let offset = bytes;
                    bytes += input.size;
                    parts.push(Part { slot, request, input, offset });
                }
                Err(error) => {
                    report::answer(triton, request, |_| Err(error))?;
                    report::release(triton, instance, slot, false, start)?;
                }
            }
        }

        let work = device.start(bytes)?;
        for Part { input, offset, .. } in &parts {
            let mut next = *offset;
            for buffer in &input.buffers {
                work.copy(work.at(next), buffer.start, buffer.size)?;
                next += buffer.size;
            }
        }
        work.square(bytes / size_of::<f32>())?;
        work.wait()?;

        for Part { slot, request, input, offset } in parts {
            let success = report::answer(triton, request, |response| {
                let output = tensor::output(
                    triton,
                    response,
                    c"OUTPUT0",
                    DataType::Fp32,
                    &input.shape,
                    input.size,
                    wish,
                )?;
                Ok(work.copy(output.start, work.at(offset), output.size).and(work.wait())?)
            })?;
            rows += u64::from(success) * if is_batched { input.shape[0] as u64 } else { 1 };
            report::release(triton, instance, slot, success, start)?;
        }
        report::batch(triton, instance, rows, start);
    }
    Ok(())
}
