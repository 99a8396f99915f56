//! A response that is being filled.

use crate::element::{bytes_of, check_shape};
use crate::host::{api, invalid, written};
use crate::name::Name;
use crate::{Buffer, Element, Request, Tensor};
use gpu_infer_sys::triton::*;
use smallvec::SmallVec;
use std::ptr::null_mut;

/// What [`Request::answer`] and [`Request::send`] fill. An output must be in the model's configuration,
/// with that type. One that the client did not ask for is left out.
pub struct Response<'a> {
    raw: *mut TRITONBACKEND_Response,
    request: &'a Request,
    /// By their places in the configuration.
    outputs: SmallVec<[usize; 4]>,
    /// An output that was added and not filled. The response is not sent, even if the backend goes on.
    pub(crate) fault: Result<(), Error>,
}

impl<'a> Response<'a> {
    /// # Safety
    /// The response must be of this request, and both must outlive this value.
    pub(crate) unsafe fn new(raw: *mut TRITONBACKEND_Response, request: &'a Request) -> Self {
        Self { raw, request, outputs: SmallVec::new(), fault: Ok(()) }
    }

    /// Adds an output of numbers.
    pub fn output<T: Element>(
        &mut self,
        name: &str,
        shape: &[i64],
        values: &[T],
    ) -> Result<(), Error> {
        self.write(name, T::DATA_TYPE, shape, bytes_of(values))
    }

    /// Adds a BYTES output.
    pub fn output_strings(
        &mut self,
        name: &str,
        shape: &[i64],
        strings: &[impl AsRef<[u8]>],
    ) -> Result<(), Error> {
        self.output_tensor(name, &Tensor::of_strings(name, shape, strings)?)
    }

    /// Adds an output of any type, under this name.
    pub fn output_tensor(&mut self, name: &str, tensor: &Tensor) -> Result<(), Error> {
        self.write(name, tensor.data_type(), tensor.shape(), tensor.bytes())
    }

    /// Adds an output of `size` bytes for you to fill, if possible on this device. Triton may give host
    /// memory instead, or an empty buffer for an output that the client does not want.
    ///
    /// # Safety
    ///
    /// Every byte must have been written, as that type lays it out, before the closure that got this
    /// response returns `Ok`. No write may come after it returns.
    pub unsafe fn output_buffer(
        &mut self,
        name: &str,
        data_type: DataType,
        shape: &[i64],
        size: usize,
        device: Option<i32>,
    ) -> Result<Buffer, Error> {
        check_shape(name, shape, data_type, size)?;
        let place = self.request.fate.instance.model().place_of_output(name, data_type, shape)?;
        if self.outputs.contains(&place) {
            return Err(invalid(format!("the response has the output {name:?} already")));
        }
        self.outputs.push(place);
        let mut memory = device.map_or(MemoryType::Cpu, |_| MemoryType::Gpu).into();
        let (mut start, mut id) = (null_mut(), device.unwrap_or(0).into());
        if self.request.wants(name)? {
            let (name, rank) = (Name::new(name)?, shape.len() as u32);
            // SAFETY: the response is live, and the shape has that many extents.
            unsafe {
                let output = written(null_mut(), |out| {
                    api().TRITONBACKEND_ResponseOutput(
                        self.raw,
                        out,
                        name.as_ptr(),
                        data_type.into(),
                        shape.as_ptr(),
                        rank,
                    )
                })?;
                api()
                    .TRITONBACKEND_OutputBuffer(
                        output,
                        &mut start,
                        size as u64,
                        &mut memory,
                        &mut id,
                    )
                    .inspect_err(|error| self.spoil(error))?;
            }
        }
        Ok(Buffer::new(start, size as u64, memory, id))
    }

    fn write(
        &mut self,
        name: &str,
        data_type: DataType,
        shape: &[i64],
        bytes: &[u8],
    ) -> Result<(), Error> {
        // SAFETY: the buffer is filled here, or else the response is never sent.
        unsafe {
            let buffer = self.output_buffer(name, data_type, shape, bytes.len(), None)?;
            buffer.require_host(name).inspect_err(|error| self.spoil(error))?;
            if buffer.size > 0 {
                buffer.start.copy_from_nonoverlapping(bytes.as_ptr().cast(), buffer.size);
            }
        }
        Ok(())
    }

    fn spoil(&mut self, error: &Error) {
        self.fault = Err(error.clone());
    }

    /// The response, which is live as long as this value. Neither send nor delete it yourself.
    pub fn raw(&self) -> *mut TRITONBACKEND_Response {
        self.raw
    }
}
