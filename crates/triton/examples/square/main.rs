//! A backend for any GPU, which squares an FP32 tensor: `OUTPUT0 = INPUT0 * INPUT0`. Each instance has
//! its own device and stream, and a dynamic batch takes one launch. Inputs and outputs may be in
//! device memory. Install it as `<backends>/square/libtriton_square.so`.

mod device;

use device::{Device, Work};
use gpu_infer_triton::{Backend, DataType, Error, ErrorCode, Input, Instance, Request, Response};

/// Of one request. A batch has at most `max_batch_size` of them.
const MOST_BYTES: usize = 16 << 20;

struct Square(Device);

impl Backend for Square {
    /// With no GPU, or no compiler, the model fails to load with the cause.
    fn new(instance: &Instance) -> Result<Self, Error> {
        // SAFETY: what is installed under a vendor's name is that vendor's library.
        unsafe { Device::new(instance) }.map(Self)
    }

    /// A bad request fails alone. A GPU's error is returned, and so fails what is left of the batch.
    fn execute(&mut self, batch: &mut Vec<Request>) -> Result<(), Error> {
        let mut size = 0;
        for request in std::mem::take(batch) {
            match input_of(&request).map(|input| input.size()) {
                Ok(own) => {
                    size += own;
                    batch.push(request);
                }
                Err(error) => request.fail(error),
            }
        }
        let (work, mut offset) = (self.0.start(size)?, 0);
        for request in batch.iter() {
            for buffer in input_of(request)?.buffers()? {
                // SAFETY: the inputs add up to the work's size, and `work` waits before they are released.
                unsafe { work.copy(work.at(offset), buffer.start, buffer.size) }?;
                offset += buffer.size;
            }
        }
        work.square()?;
        while let Some(request) = batch.pop() {
            offset -= input_of(&request)?.size();
            // SAFETY: that is where its input was put.
            request
                .answer(|request, response| unsafe { scatter(&work, offset, request, response) });
        }
        Ok(())
    }
}

fn input_of(request: &Request) -> Result<Input<'_>, Error> {
    let input = request.input("INPUT0")?.at_most(MOST_BYTES)?;
    let is_fit = input.data_type() == DataType::Fp32;
    is_fit.then_some(input).ok_or_else(|| Error::new(ErrorCode::InvalidArg, "INPUT0 must be FP32"))
}

/// # Safety
/// The request's result must lie at `offset` in the work's memory.
unsafe fn scatter(
    work: &Work,
    offset: usize,
    request: &Request,
    response: &mut Response,
) -> Result<(), Error> {
    let input = input_of(request)?;
    // SAFETY: passed on to the caller, and the copy has ended when this returns.
    unsafe {
        let output = response.output_buffer(
            "OUTPUT0",
            DataType::Fp32,
            input.shape(),
            input.size(),
            Some(work.ordinal()),
        )?;
        Ok(work.copy(output.start, work.at(offset), output.size).and(work.wait())?)
    }
}

gpu_infer_triton::backend!(Square);
