//! Every conversion, over every variant of both sides.

#![cfg(all(feature = "triton", feature = "cuda-13", feature = "cutensor-mg", feature = "hip-7"))]

use gpu_infer_sys::convert::{from_mg_device, to_mg_device};
use gpu_infer_sys::cuda::*;
use gpu_infer_sys::hip::*;
use gpu_infer_sys::triton::{DataType, MemoryType};
use std::fmt::Display;

/// Exactly the listed names convert, and each to its partner.
fn one_way<A: Copy + Display, B: TryFrom<A, Error: Display> + Display>(
    all: &[A],
    pairs: &[(String, String)],
) {
    for &value in all {
        let expected = pairs.iter().find(|pair| pair.0 == value.to_string()).map(|pair| &pair.1);
        match B::try_from(value) {
            Ok(partner) => assert_eq!(Some(&partner.to_string()), expected, "{value}"),
            Err(error) => {
                assert_eq!(expected, None, "{value}");
                let target =
                    std::any::type_name::<B>().rsplit("::").next().unwrap().trim_end_matches("_t");
                assert!(
                    error
                        .to_string()
                        .ends_with(&format!(" {value} has no counterpart in {target}")),
                    "{error}"
                );
            }
        }
    }
}

/// `endings` holds `left=right` words, or one word where both sides end alike.
macro_rules! both_ways {
    ($a:ident $a_prefix:literal, $b:ident $b_prefix:literal, $endings:expr) => {{
        let endings =
            $endings.split_whitespace().map(|word| word.split_once('=').unwrap_or((word, word)));
        let pairs: Vec<_> = endings
            .map(|(a, b)| (format!("{}{a}", $a_prefix), format!("{}{b}", $b_prefix)))
            .collect();
        assert!(pairs.iter().all(|(a, b)| a.parse::<$a>().is_ok() && b.parse::<$b>().is_ok()));
        one_way::<$a, $b>($a::ALL, &pairs);
        one_way::<$b, $a>($b::ALL, &pairs.into_iter().map(|(a, b)| (b, a)).collect::<Vec<_>>());
    }};
}

#[test]
fn memory_types() {
    let triton = "CPU=Unregistered CPU_PINNED=Host GPU=Device";
    both_ways!(MemoryType "", cudaMemoryType "cudaMemoryType", triton);
    both_ways!(MemoryType "", hipMemoryType "hipMemoryType", triton);
    both_ways!(cudaMemoryType "cudaMemoryType", hipMemoryType "hipMemoryType", "Unregistered Host Device Managed");
}

#[test]
fn triton_data_types() {
    let triton = "UINT8=8U UINT16=16U UINT32=32U UINT64=64U INT8=8I INT16=16I INT32=32I INT64=64I \
                  FP16=16F FP32=32F FP64=64F BF16=16BF";
    both_ways!(DataType "", cudaDataType "CUDA_R_", triton);
    both_ways!(DataType "", hipDataType "HIP_R_", triton);
}

#[test]
fn cuda_and_hip_data_types() {
    let sizes = "16F 16BF 32F 64F 4I 4U 8I 8U 16I 16U 32I 32U 64I 64U".split(' ');
    let mut common: String = sizes.map(|size| format!("R_{size} C_{size} ")).collect();
    // Which of these exist depends on the installed headers.
    for small in ["R_8F_E4M3", "R_8F_E5M2", "R_8F_UE8M0", "R_6F_E2M3", "R_6F_E3M2", "R_4F_E2M1"] {
        if format!("CUDA_{small}").parse::<cudaDataType>().is_ok()
            && format!("HIP_{small}").parse::<hipDataType>().is_ok()
        {
            common += &format!("{small} ");
        }
    }
    both_ways!(cudaDataType "CUDA_", hipDataType "HIP_", common);
    assert!(cudaDataType::try_from(hipDataType::HIP_R_8F_E4M3_FNUZ).is_err());
}

#[test]
fn attributes_and_copy_kinds() {
    let range = "ReadMostly PreferredLocation AccessedBy LastPrefetchLocation";
    both_ways!(cudaMemRangeAttribute "cudaMemRangeAttribute", hipMemRangeAttribute "hipMemRangeAttribute", range);
    let graph = "UsedMemCurrent UsedMemHigh ReservedMemCurrent ReservedMemHigh";
    both_ways!(cudaGraphMemAttributeType "cudaGraphMemAttr", hipGraphMemAttributeType "hipGraphMemAttr", graph);
    let kinds = "HostToHost HostToDevice DeviceToHost DeviceToDevice Default";
    both_ways!(cudaMemcpyKind "cudaMemcpy", hipMemcpyKind "hipMemcpy", kinds);
}

#[test]
fn total_conversions_need_no_result() {
    assert_eq!(hipMemoryType::from(cudaMemoryType::from(MemoryType::Gpu)), MemoryType::Gpu.into());
    assert_eq!(
        hipMemcpyKind::from(cudaMemcpyKind::cudaMemcpyDefault),
        hipMemcpyKind::hipMemcpyDefault
    );
    let high = cudaGraphMemAttributeType::cudaGraphMemAttrUsedMemHigh;
    assert_eq!(cudaGraphMemAttributeType::from(hipGraphMemAttributeType::from(high)), high);
}

#[test]
fn device_codes() {
    use MemoryType::*;
    for (memory, id, code) in
        [(Cpu, 0, -1), (Pinned, 0, -2), (Gpu, 0, 0), (Gpu, 7, 7), (Gpu, i32::MAX.into(), i32::MAX)]
    {
        assert_eq!(to_mg_device(memory, id), Ok(code));
        assert_eq!(from_mg_device(code), Ok((memory, id)));
    }
    for id in [-1, -2, i64::from(i32::MAX) + 1, 1 << 32, i64::MIN, i64::MAX] {
        let expected = format!("GPU ordinal {id} has no counterpart in cuTENSORMg's device codes");
        assert_eq!(to_mg_device(Gpu, id).unwrap_err().to_string(), expected);
        assert_eq!((to_mg_device(Cpu, id), to_mg_device(Pinned, id)), (Ok(-1), Ok(-2)));
    }
    for code in [-3, i32::MIN] {
        let expected = format!("cuTENSORMg device code {code} has no counterpart in MemoryType");
        assert_eq!(from_mg_device(code).unwrap_err().to_string(), expected);
    }
}
