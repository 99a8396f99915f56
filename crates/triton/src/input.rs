//! A request's input, where Triton has it.

use crate::element::{check_shape, check_type, gather};
use crate::host::{api, invalid};
use crate::name::Name;
use crate::{Element, Request, Tensor};
use gpu_infer_sys::triton::*;
use smallvec::SmallVec;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::slice;

/// An input whose bytes fit its shape.
pub struct Input<'a> {
    request: &'a Request,
    raw: *mut TRITONBACKEND_Input,
    name: Name,
    data_type: DataType,
    shape: SmallVec<[i64; 4]>,
    buffers: SmallVec<[Buffer; 1]>,
}

/// Memory of Triton's, on the host or on a device.
#[derive(Debug, Clone, Copy)]
pub struct Buffer {
    /// It may have any alignment.
    pub start: *mut c_void,
    /// In bytes.
    pub size: usize,
    /// The device that it is on, or `None` for the host.
    pub device: Option<i32>,
}

impl Buffer {
    pub(crate) fn new(
        start: *mut c_void,
        size: u64,
        memory: raw::TRITONSERVER_MemoryType,
        id: i64,
    ) -> Self {
        let is_on_the_host =
            matches!(MemoryType::try_from(memory), Ok(MemoryType::Cpu | MemoryType::Pinned));
        // An allocator may give no memory for an output that its client does not want.
        Self {
            start,
            size: if start.is_null() { 0 } else { size as usize },
            device: (!is_on_the_host).then_some(id as i32),
        }
    }

    pub(crate) fn require_host(&self, name: &str) -> Result<(), Error> {
        let refusal = || {
            Error::new(
                ErrorCode::Unsupported,
                format!("{name:?} is in GPU memory; this backend needs host memory"),
            )
        };
        if self.device.is_some() && self.size > 0 { Err(refusal()) } else { Ok(()) }
    }
}

fn size_of_all(buffers: &[Buffer]) -> usize {
    buffers.iter().map(|buffer| buffer.size).sum()
}

impl<'a> Input<'a> {
    /// # Safety
    /// The input must be of this request, which is live.
    pub(crate) unsafe fn new(
        request: &'a Request,
        raw: *mut TRITONBACKEND_Input,
        name: Name,
    ) -> Result<Self, Error> {
        let (mut data_type, mut extents, mut rank, mut count) = (Default::default(), null(), 0, 0);
        let mut buffers = SmallVec::new();
        // SAFETY: passed on to the caller, and Triton's pointers hold the counts that come with them.
        let shape = unsafe {
            api().TRITONBACKEND_InputProperties(
                raw,
                null_mut(),
                &mut data_type,
                &mut extents,
                &mut rank,
                null_mut(),
                &mut count,
            )?;
            for index in 0..count {
                let (mut start, mut size, mut memory, mut id) =
                    (null(), 0, MemoryType::Cpu.into(), 0);
                api().TRITONBACKEND_InputBuffer(
                    raw,
                    index,
                    &mut start,
                    &mut size,
                    &mut memory,
                    &mut id,
                )?;
                let buffer = Buffer::new(start.cast_mut(), size, memory, id);
                if buffer.size > 0 {
                    buffers.push(buffer);
                }
            }
            SmallVec::from_slice(if rank == 0 {
                &[]
            } else {
                slice::from_raw_parts(extents, rank as usize)
            })
        };
        let data_type = DataType::try_from(data_type).map_err(|_| {
            invalid(format!("{:?} has the unknown type {data_type}", name.as_str()))
        })?;
        check_shape(name.as_str(), &shape, data_type, size_of_all(&buffers))?;
        Ok(Self { request, raw, name, data_type, shape, buffers })
    }

    /// With the batch's dimension, if the model has one.
    pub fn shape(&self) -> &[i64] {
        &self.shape
    }

    /// The type of its elements.
    pub fn data_type(&self) -> DataType {
        self.data_type
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        size_of_all(&self.buffers)
    }

    /// Refuses an input of more bytes than this.
    pub fn at_most(self, bytes: usize) -> Result<Self, Error> {
        match self.size() {
            size if size > bytes => Err(invalid(format!(
                "{:?} has {size} bytes; send at most {bytes}",
                self.name.as_str()
            ))),
            _ => Ok(self),
        }
    }

    /// Copies its numbers, which must be of this type and in host memory.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>, Error> {
        check_type(self.name.as_str(), self.data_type, T::DATA_TYPE)?;
        self.copy()
    }

    /// Copies the elements of a BYTES input, which must be UTF-8.
    pub fn to_strings(&self) -> Result<Vec<String>, Error> {
        self.to_tensor()?.to_strings()
    }

    /// Copies an input of any type from host memory.
    pub fn to_tensor(&self) -> Result<Tensor, Error> {
        Tensor::of_bytes(self.name.as_str(), self.data_type, &self.shape, self.copy()?)
    }

    fn copy<T: Element>(&self) -> Result<Vec<T>, Error> {
        self.buffers.iter().try_for_each(|buffer| buffer.require_host(self.name.as_str()))?;
        // SAFETY: it is host memory of that size, which lives as long as the request.
        let bytes = |buffer: &Buffer| unsafe {
            slice::from_raw_parts(buffer.start.cast::<u8>(), buffer.size)
        };
        self.request.fate.with(|_| Ok(gather(self.buffers.iter().map(bytes))))
    }

    /// Its memory, with no copy, in order. A buffer may end in the middle of an element. They live as
    /// long as the [`Request`], and are not to be written.
    pub fn buffers(&self) -> Result<&[Buffer], Error> {
        self.request.fate.lend();
        self.request.fate.with(|_| Ok(&self.buffers[..]))
    }

    /// The input, which is live as long as the [`Request`], or null if its model has taken that back.
    pub fn raw(&self) -> *mut TRITONBACKEND_Input {
        if self.request.raw().is_null() { null_mut() } else { self.raw }
    }
}
