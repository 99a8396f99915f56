//! Which enumerator is whose partner.

// Which of them are used depends on the features.
#![allow(unused_macros)]

/// Both directions of one table. A side is `partial`, or `total("C name")` if all of its variants
/// are listed.
macro_rules! pairs {
    ($left_kind:ident $(($left_c:literal))? $left:ident, $right_kind:ident $(($right_c:literal))? $right:ident:
        $($a:ident = $b:ident,)*
    ) => {
        $left_kind!($($left_c)? $left => $right { $($a => $b,)* });
        $right_kind!($($right_c)? $right => $left { $($b => $a,)* });
    };
}

/// The build script sets `grown` when installed headers add a variant. `From` would then have no
/// answer for it, and the conversion becomes `TryFrom` so that the crate still builds.
macro_rules! total {
    ($c_name:literal $from:ident => $to:ident { $($a:ident => $b:ident,)* }) => {
        #[cfg(not(grown = $c_name))]
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                match value { $($from::$a => Self::$b,)* }
            }
        }

        #[cfg(grown = $c_name)]
        partial!($from => $to { $($a => $b,)* });
    };
}

macro_rules! partial {
    ($from:ident => $to:ident { $($a:ident => $b:ident,)* }) => {
        partial!($from => $to, |value| match value {
            $($from::$a => Some(Self::$b),)*
            #[allow(unreachable_patterns)]
            _ => None,
        });
    };
    ($from:ident => $to:ident, |$value:ident| $partner:expr) => {
        impl TryFrom<$from> for $to {
            type Error = $crate::convert::Unmapped;
            fn try_from($value: $from) -> Result<Self, Self::Error> {
                $partner.ok_or_else(|| $crate::convert::Unmapped {
                    from: stringify!($from),
                    value: $crate::convert::Value::Named($value.as_str()),
                    to: stringify!($to),
                })
            }
        }
    };
}

#[cfg(all(feature = "triton", feature = "cuda"))]
mod triton_and_cuda {
    use crate::cuda::{cudaDataType, cudaMemoryType};
    use crate::triton::{DataType, MemoryType};

    pairs! { total("TRITONSERVER_MemoryType") MemoryType, partial cudaMemoryType:
        Cpu = cudaMemoryTypeUnregistered,
        Pinned = cudaMemoryTypeHost,
        Gpu = cudaMemoryTypeDevice,
    }

    pairs! { partial DataType, partial cudaDataType:
        Uint8 = CUDA_R_8U, Uint16 = CUDA_R_16U, Uint32 = CUDA_R_32U, Uint64 = CUDA_R_64U,
        Int8 = CUDA_R_8I, Int16 = CUDA_R_16I, Int32 = CUDA_R_32I, Int64 = CUDA_R_64I,
        Fp16 = CUDA_R_16F, Fp32 = CUDA_R_32F, Fp64 = CUDA_R_64F, Bf16 = CUDA_R_16BF,
    }
}

#[cfg(all(feature = "triton", feature = "hip"))]
mod triton_and_hip {
    use crate::hip::{hipDataType, hipMemoryType};
    use crate::triton::{DataType, MemoryType};

    pairs! { total("TRITONSERVER_MemoryType") MemoryType, partial hipMemoryType:
        Cpu = hipMemoryTypeUnregistered,
        Pinned = hipMemoryTypeHost,
        Gpu = hipMemoryTypeDevice,
    }

    pairs! { partial DataType, partial hipDataType:
        Uint8 = HIP_R_8U, Uint16 = HIP_R_16U, Uint32 = HIP_R_32U, Uint64 = HIP_R_64U,
        Int8 = HIP_R_8I, Int16 = HIP_R_16I, Int32 = HIP_R_32I, Int64 = HIP_R_64I,
        Fp16 = HIP_R_16F, Fp32 = HIP_R_32F, Fp64 = HIP_R_64F, Bf16 = HIP_R_16BF,
    }
}

#[cfg(all(feature = "cuda", feature = "hip"))]
mod cuda_and_hip {
    use crate::cuda::*;
    use crate::hip::*;

    pairs! { total("cudaMemoryType") cudaMemoryType, partial hipMemoryType:
        cudaMemoryTypeUnregistered = hipMemoryTypeUnregistered,
        cudaMemoryTypeHost = hipMemoryTypeHost,
        cudaMemoryTypeDevice = hipMemoryTypeDevice,
        cudaMemoryTypeManaged = hipMemoryTypeManaged,
    }

    pairs! { partial cudaMemRangeAttribute, partial hipMemRangeAttribute:
        cudaMemRangeAttributeReadMostly = hipMemRangeAttributeReadMostly,
        cudaMemRangeAttributePreferredLocation = hipMemRangeAttributePreferredLocation,
        cudaMemRangeAttributeAccessedBy = hipMemRangeAttributeAccessedBy,
        cudaMemRangeAttributeLastPrefetchLocation = hipMemRangeAttributeLastPrefetchLocation,
    }

    pairs! {
        total("cudaGraphMemAttributeType") cudaGraphMemAttributeType,
        total("hipGraphMemAttributeType") hipGraphMemAttributeType:
        cudaGraphMemAttrUsedMemCurrent = hipGraphMemAttrUsedMemCurrent,
        cudaGraphMemAttrUsedMemHigh = hipGraphMemAttrUsedMemHigh,
        cudaGraphMemAttrReservedMemCurrent = hipGraphMemAttrReservedMemCurrent,
        cudaGraphMemAttrReservedMemHigh = hipGraphMemAttrReservedMemHigh,
    }

    pairs! { total("cudaMemcpyKind") cudaMemcpyKind, partial hipMemcpyKind:
        cudaMemcpyHostToHost = hipMemcpyHostToHost,
        cudaMemcpyHostToDevice = hipMemcpyHostToDevice,
        cudaMemcpyDeviceToHost = hipMemcpyDeviceToHost,
        cudaMemcpyDeviceToDevice = hipMemcpyDeviceToDevice,
        cudaMemcpyDefault = hipMemcpyDefault,
    }

    // By name, because which of the small floats exist depends on the version of each header.
    fn same_data_type(cuda: cudaDataType, hip: hipDataType) -> bool {
        cuda.as_str().trim_start_matches("CUDA_") == hip.as_str().trim_start_matches("HIP_")
    }

    partial!(cudaDataType => hipDataType, |cuda| {
        Self::ALL.iter().copied().find(|&hip| same_data_type(cuda, hip))
    });
    partial!(hipDataType => cudaDataType, |hip| {
        Self::ALL.iter().copied().find(|&cuda| same_data_type(cuda, hip))
    });
}
