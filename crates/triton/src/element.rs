//! A tensor's elements, and the bytes that hold them.

use crate::host::invalid;
use crate::{DataType, Error};
use std::slice;

/// A type of which Triton has tensors. FP16 and BF16 need the feature `half`.
pub trait Element: Copy + sealed::Plain {
    /// Triton's name for it.
    const DATA_TYPE: DataType;
}

mod sealed {
    /// It has no padding, and any bytes are one, but for `bool`.
    pub trait Plain {}
}

macro_rules! elements {
    ($($ty:ty = $name:ident),*) => {$(
        impl sealed::Plain for $ty {}
        impl Element for $ty {
            const DATA_TYPE: DataType = DataType::$name;
        }
    )*};
}
elements!(
    bool = Bool,
    u8 = Uint8,
    u16 = Uint16,
    u32 = Uint32,
    u64 = Uint64,
    f32 = Fp32,
    f64 = Fp64
);
elements!(i8 = Int8, i16 = Int16, i32 = Int32, i64 = Int64);
#[cfg(feature = "half")]
elements!(half::f16 = Fp16, half::bf16 = Bf16);

pub fn bytes_of<T: Element>(values: &[T]) -> &[u8] {
    // SAFETY: an element has no padding.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// The parts may lie at any address, and be cut in the middle of an element.
pub fn gather<'a, T: Element>(parts: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<T> {
    let size: usize = parts.clone().map(<[u8]>::len).sum();
    let mut values = Vec::<T>::with_capacity(size.div_ceil(size_of::<T>()));
    let (start, mut filled) = (values.as_mut_ptr().cast::<u8>(), 0);
    // SAFETY: there is room for all the bytes, and each `bool` becomes 0 or 1 before it is one.
    unsafe {
        for part in parts {
            start.add(filled).copy_from_nonoverlapping(part.as_ptr(), part.len());
            filled += part.len();
        }
        if T::DATA_TYPE == DataType::Bool {
            slice::from_raw_parts_mut(start, size)
                .iter_mut()
                .for_each(|byte| *byte = u8::from(*byte != 0));
        }
        values.set_len(size / size_of::<T>());
    }
    values
}

/// The number of elements. The server lets through a shape whose byte count wraps round, and API 1.29
/// any shape at all.
pub fn check_shape(
    name: &str,
    shape: &[i64],
    data_type: DataType,
    size: usize,
) -> Result<usize, Error> {
    let count =
        shape.iter().try_fold(1_usize, |count, &extent| count.checked_mul(extent.try_into().ok()?));
    let fits = |&count: &usize| match data_type.byte_size() {
        Some(each) => count.checked_mul(each) == Some(size),
        // Each string has at least its length.
        None => data_type == DataType::Bytes && count <= size / size_of::<u32>(),
    };
    count.filter(fits).ok_or_else(|| {
        invalid(format!("{name:?} has {size} bytes, which do not fit its shape {shape:?}"))
    })
}

pub fn check_type(name: &str, found: DataType, wanted: DataType) -> Result<(), Error> {
    if found == wanted {
        Ok(())
    } else {
        Err(invalid(format!("{name:?} is {found}; it must be {wanted}")))
    }
}

/// Each element of a BYTES tensor is its length, as a little-endian `u32`, and then its bytes.
pub fn join_strings(strings: &[impl AsRef<[u8]>]) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    for string in strings.iter().map(AsRef::as_ref) {
        let length = u32::try_from(string.len())
            .map_err(|_| invalid("a string must be shorter than 4 GiB"))?;
        bytes.extend(length.to_le_bytes().iter().chain(string));
    }
    Ok(bytes)
}

/// Gives `each` of the `count` strings in turn.
pub fn split_strings<T>(
    name: &str,
    mut bytes: &[u8],
    count: usize,
    each: impl Fn(&[u8]) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let mut next = || {
        let (length, rest) = bytes.split_first_chunk()?;
        let string;
        (string, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(string)
    };
    let strings =
        (0..count).map(|_| each(next().ok_or_else(|| invalid(format!("{name} is cut short")))?));
    let strings = strings.collect::<Result<_, _>>()?;
    if bytes.is_empty() {
        Ok(strings)
    } else {
        Err(invalid(format!("{name} has more strings than its shape")))
    }
}
