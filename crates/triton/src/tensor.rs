//! A tensor that owns its bytes.

use crate::element::{bytes_of, check_shape, check_type, gather, join_strings, split_strings};
use crate::host::invalid;
use crate::{DataType, Element, Error};

/// A named tensor in host memory, whose bytes fit its shape.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tensor {
    name: String,
    data_type: DataType,
    shape: Vec<i64>,
    count: usize,
    bytes: Vec<u8>,
}

impl Tensor {
    /// A tensor of numbers.
    pub fn new<T: Element>(name: &str, shape: &[i64], values: &[T]) -> Result<Self, Error> {
        Self::of_bytes(name, T::DATA_TYPE, shape, bytes_of(values).to_vec())
    }

    /// A BYTES tensor.
    pub fn of_strings(
        name: &str,
        shape: &[i64],
        strings: &[impl AsRef<[u8]>],
    ) -> Result<Self, Error> {
        Self::of_bytes(name, DataType::Bytes, shape, join_strings(strings)?)
    }

    /// A tensor of any type, as Triton lays it out.
    pub fn of_bytes(
        name: &str,
        data_type: DataType,
        shape: &[i64],
        bytes: Vec<u8>,
    ) -> Result<Self, Error> {
        let count = check_shape(name, shape, data_type, bytes.len())?;
        if data_type == DataType::Bytes {
            split_strings(name, &bytes, count, |_| Ok(()))?;
        }
        Ok(Self { name: name.to_owned(), data_type, shape: shape.to_vec(), count, bytes })
    }

    /// Its name in a model's configuration.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type of its elements.
    pub fn data_type(&self) -> DataType {
        self.data_type
    }

    /// With the batch's dimension, if the model has one.
    pub fn shape(&self) -> &[i64] {
        &self.shape
    }

    /// As Triton lays it out.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its numbers, which must be of this type.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>, Error> {
        check_type(&self.name, self.data_type, T::DATA_TYPE)?;
        Ok(gather([&self.bytes[..]].into_iter()))
    }

    /// The elements of a BYTES tensor, which must be UTF-8.
    pub fn to_strings(&self) -> Result<Vec<String>, Error> {
        self.each_string(|bytes| {
            String::from_utf8(bytes.to_vec())
                .map_err(|_| invalid(format!("{} is not UTF-8", self.name)))
        })
    }

    /// The elements of a BYTES tensor.
    pub fn to_byte_strings(&self) -> Result<Vec<Vec<u8>>, Error> {
        self.each_string(|bytes| Ok(bytes.to_vec()))
    }

    fn each_string<T>(&self, each: impl Fn(&[u8]) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        check_type(&self.name, self.data_type, DataType::Bytes)?;
        split_strings(&self.name, &self.bytes, self.count, each)
    }
}
