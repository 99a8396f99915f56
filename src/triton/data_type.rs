//! What Triton knows about its data types, without asking the library.

use super::DataType;

impl DataType {
    /// The bytes in one element, as `TRITONSERVER_DataTypeByteSize` gives them. `None` for
    /// `Bytes`, whose elements vary, for `Invalid`, and for a type that is newer than this crate.
    ///
    /// ```
    /// assert_eq!(gpu_infer_sys::triton::DataType::Bf16.byte_size(), Some(2));
    /// ```
    pub const fn byte_size(self) -> Option<usize> {
        match self {
            Self::Bool | Self::Int8 | Self::Uint8 => Some(1),
            Self::Int16 | Self::Uint16 | Self::Fp16 | Self::Bf16 => Some(2),
            Self::Int32 | Self::Uint32 | Self::Fp32 => Some(4),
            Self::Int64 | Self::Uint64 | Self::Fp64 => Some(8),
            _ => None,
        }
    }
}
