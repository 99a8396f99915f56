//! Triton's memory type and id, to and from cuTENSORMg's device codes.

use super::{Unmapped, Value};
use crate::MemoryType;
use crate::cutensor_mg::raw::cutensorMgHostDevice_t as Host;

/// The entry in a cuTENSORMg device list for a Triton buffer: -1 for pageable memory, -2 for pinned
/// memory, or the GPU's ordinal. The id of host memory is ignored.
///
/// ```
/// use gpu_infer_sys::{MemoryType, convert::to_mg_device};
///
/// assert_eq!(to_mg_device(MemoryType::Pinned, 0), Ok(-2));
/// assert_eq!(to_mg_device(MemoryType::Gpu, 3), Ok(3));
/// assert!(to_mg_device(MemoryType::Gpu, -1).is_err());
/// ```
pub fn to_mg_device(memory_type: MemoryType, id: i64) -> Result<i32, Unmapped> {
    let unmapped = |from, value| Unmapped { from, value, to: "cuTENSORMg's device codes" };
    match memory_type {
        MemoryType::Cpu => Ok(Host::CUTENSOR_MG_DEVICE_HOST.0),
        MemoryType::Pinned => Ok(Host::CUTENSOR_MG_DEVICE_HOST_PINNED.0),
        MemoryType::Gpu => {
            let ordinal = i32::try_from(id).ok().filter(|&ordinal| ordinal >= 0);
            ordinal.ok_or(unmapped("GPU ordinal", Value::Number(id)))
        }
        #[cfg(grown = "TRITONSERVER_MemoryType")]
        other => Err(unmapped("MemoryType", Value::Named(other.as_str()))),
    }
}

/// Triton's memory type and id for an entry in a cuTENSORMg device list. The host's id is 0.
///
/// ```
/// use gpu_infer_sys::{MemoryType, convert::from_mg_device};
///
/// assert_eq!(from_mg_device(-1), Ok((MemoryType::Cpu, 0)));
/// assert!(from_mg_device(-3).is_err());
/// ```
pub fn from_mg_device(device: i32) -> Result<(MemoryType, i64), Unmapped> {
    match Host(device) {
        Host::CUTENSOR_MG_DEVICE_HOST => Ok((MemoryType::Cpu, 0)),
        Host::CUTENSOR_MG_DEVICE_HOST_PINNED => Ok((MemoryType::Pinned, 0)),
        Host(0..) => Ok((MemoryType::Gpu, device.into())),
        _ => Err(Unmapped {
            from: "cuTENSORMg device code",
            value: Value::Number(device.into()),
            to: "MemoryType",
        }),
    }
}
