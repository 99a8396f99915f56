//! What a device is. A value that describes the hardware is HIP's, and one that describes the API is CUDA's.

use super::devices::check_device;
use super::{Hip, asked, is_before};
use crate::arguments::{give, needed, written};
use crate::failure::{INVALID, Outcome};
use crate::generated::common_fields::CommonFields;
use crate::generated::{Properties, pairs};
use crate::raw::CUdevice_attribute as DriverAttribute;
use crate::raw::cudaDeviceAttr as Attribute;
use crate::{CUdevice, CUuuid, cudaDeviceProp, refusals};
use gpu_infer_sys::hip::v7 as native;
use native::raw::hipDeviceAttribute_t as NativeAttribute;
use std::ffi::{c_char, c_int, c_uint};

fn native_properties(hip: &Hip, device: c_int) -> Outcome<native::hipDeviceProp_tR0600> {
    // SAFETY: the result is a C struct, and the runtime checks the ordinal.
    unsafe { written(|out| hip.natives.hipGetDeviceProperties(out, device)) }
}

fn native_attribute(hip: &Hip, which: NativeAttribute, device: c_int) -> Outcome<c_int> {
    // SAFETY: the result is an integer, and the runtime checks the rest.
    asked(hip, || unsafe { written(|out| hip.natives.hipDeviceGetAttribute(out, which, device)) })
}

pub fn gfx_name(hip: &Hip, device: c_int) -> Outcome<String> {
    let name = native_properties(hip, device)?.gcnArchName;
    let letters = name.iter().take_while(|&&letter| letter != 0);
    Ok(letters.map(|letter| char::from(letter.to_ne_bytes()[0])).collect())
}

fn properties(hip: &Hip, device: c_int) -> Outcome<cudaDeviceProp> {
    let native = native_properties(hip, device)?;
    let mut ours = native.common_fields();
    ours.uuid.bytes = native.uuid.bytes;
    // All versions: HIP's tells whether the host can read the device's memory.
    ours.unifiedAddressing = 1;
    // Before 6.2 it is zero.
    ours.sharedMemPerBlockOptin = ours.sharedMemPerBlockOptin.max(ours.sharedMemPerBlock);
    if is_before(hip, 7, 0) {
        // HIP 6 counts the largest blocks, and CUDA the smallest.
        ours.maxBlocksPerMultiProcessor = ours.maxThreadsPerMultiProcessor / ours.warpSize.max(1);
    }
    // Kernels see warps of 32 lanes, also where a wave has 64.
    ours.warpSize = 32;
    // All versions: of these two, only the attribute is right.
    let attribute = |which| native_attribute(hip, which, device).ok();
    let shared = attribute(NativeAttribute::hipDeviceAttributeMaxSharedMemoryPerMultiprocessor);
    ours.sharedMemPerMultiprocessor =
        shared.map_or(ours.sharedMemPerMultiprocessor, |bytes| bytes as usize);
    let handles = attribute(NativeAttribute::hipDeviceAttributeMemoryPoolSupportedHandleTypes);
    ours.memoryPoolSupportedHandleTypes = handles.map_or(0, |types| types as c_uint);
    Ok(ours)
}

fn attribute(hip: &Hip, which: Attribute, device: c_int) -> Outcome<c_int> {
    if let Some(read) = mended_property(which) {
        return properties(hip, device).map(|properties| read(&properties));
    }
    let native = hip.twins.to_native(pairs::cudaDeviceAttr, which.0);
    match native.and_then(|number| native_attribute(hip, NativeAttribute(number), device)) {
        Ok(value) => Ok(value),
        // Each version declares attributes that it does not answer.
        Err(_) => {
            check_device(hip, device)?;
            match plain_property(which) {
                Some(read) => properties(hip, device).map(|properties| read(&properties)),
                // HIP does not support what it has no attribute for. Of anything else nothing can be said.
                None if pairs::support_attributes.contains(&which.0) => Ok(0),
                None => Err(refusals::NO_SUCH_ATTRIBUTE),
            }
        }
    }
}

macro_rules! readers {
    ($which:ident: $($attribute:ident $field:ident)*) => {
        match $which {
            $(Attribute::$attribute => Some(|properties| properties.$field as c_int),)*
            _ => None,
        }
    };
}

/// The attributes whose answer from HIP would differ from the property.
fn mended_property(which: Attribute) -> Option<fn(&cudaDeviceProp) -> c_int> {
    readers! { which:
        cudaDevAttrMaxBlocksPerMultiprocessor maxBlocksPerMultiProcessor
        cudaDevAttrMaxSharedMemoryPerBlockOptin sharedMemPerBlockOptin
        cudaDevAttrUnifiedAddressing unifiedAddressing
        cudaDevAttrWarpSize warpSize
    }
}

fn plain_property(which: Attribute) -> Option<fn(&cudaDeviceProp) -> c_int> {
    readers! { which:
        cudaDevAttrAsyncEngineCount asyncEngineCount
        cudaDevAttrCanUseHostPointerForRegisteredMem canUseHostPointerForRegisteredMem
        cudaDevAttrClusterLaunch clusterLaunch
        cudaDevAttrComputePreemptionSupported computePreemptionSupported
        cudaDevAttrGPUDirectRDMASupported gpuDirectRDMASupported
        cudaDevAttrGlobalL1CacheSupported globalL1CacheSupported
        cudaDevAttrHostNativeAtomicSupported hostNativeAtomicSupported
        cudaDevAttrHostNumaId hostNumaId
        cudaDevAttrHostRegisterReadOnlySupported hostRegisterReadOnlySupported
        cudaDevAttrHostRegisterSupported hostRegisterSupported
        cudaDevAttrIpcEventSupport ipcEventSupported
        cudaDevAttrLocalL1CacheSupported localL1CacheSupported
        cudaDevAttrMaxAccessPolicyWindowSize accessPolicyMaxWindowSize
        cudaDevAttrMaxPersistingL2CacheSize persistingL2CacheMaxSize
        cudaDevAttrMaxRegistersPerMultiprocessor regsPerMultiprocessor
        cudaDevAttrMpsEnabled mpsEnabled
        cudaDevAttrMultiGpuBoardGroupID multiGpuBoardGroupID
        cudaDevAttrNumaConfig deviceNumaConfig
        cudaDevAttrNumaId deviceNumaId
        cudaDevAttrReservedSharedMemoryPerBlock reservedSharedMemPerBlock
        cudaDevAttrStreamPrioritiesSupported streamPrioritiesSupported
        cudaDevAttrSurfaceAlignment surfaceAlignment
        cudaDevAttrTccDriver tccDriver
    }
}

impl Properties for Hip {
    unsafe fn cudaGetDeviceProperties(&self, out: *mut cudaDeviceProp, device: c_int) -> Outcome {
        give(out, properties(self, device)?)
    }

    unsafe fn cudaDeviceGetAttribute(
        &self,
        out: *mut c_int,
        which: Attribute,
        device: c_int,
    ) -> Outcome {
        give(out, attribute(self, which, device)?)
    }

    /// The driver's attributes have the runtime's numbers, and there are more of them.
    unsafe fn cuDeviceGetAttribute(
        &self,
        out: *mut c_int,
        which: DriverAttribute,
        device: CUdevice,
    ) -> Outcome {
        let value = match which {
            DriverAttribute::CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED => {
                native_attribute(
                    self,
                    NativeAttribute::hipDeviceAttributeVirtualMemoryManagementSupported,
                    device,
                )
            }
            _ => attribute(self, Attribute(which.0), device),
        };
        give(out, value?)
    }

    unsafe fn cuDeviceGetName(
        &self,
        out: *mut c_char,
        capacity: c_int,
        device: CUdevice,
    ) -> Outcome {
        needed(out)?;
        let room =
            usize::try_from(capacity).ok().and_then(|bytes| bytes.checked_sub(1)).ok_or(INVALID)?;
        let name = native_properties(self, device)?.name;
        let length = name.iter().take_while(|&&letter| letter != 0).count().min(room);
        out.copy_from(name.as_ptr(), length);
        give(out.add(length), 0)
    }

    unsafe fn cuDeviceGetUuid(&self, out: *mut CUuuid, device: CUdevice) -> Outcome {
        give(out, CUuuid { bytes: native_properties(self, device)?.uuid.bytes })
    }

    unsafe fn cuDeviceTotalMem(&self, out: *mut usize, device: CUdevice) -> Outcome {
        give(out, native_properties(self, device)?.totalGlobalMem)
    }
}
