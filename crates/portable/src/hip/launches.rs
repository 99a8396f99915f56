//! Launches, which check their shape and find the kernel's function for the stream's device.

use super::capture::is_capturing;
use super::devices::on_device;
use super::kernels::{Target, target_on};
use super::streams::device_of_stream;
use super::{Hip, handle};
use crate::arguments::{given, given_list};
use crate::failure::{Failure, INVALID, Outcome, UNSUPPORTED};
use crate::generated::Launches;
use crate::plain::Plain;
use crate::raw::cudaError as Status;
use crate::{cudaKernel_t, cudaLaunchAttribute, cudaLaunchConfig_t, cudaStream_t, dim3, raw};
use std::ffi::{c_uint, c_void};
use std::ptr::null_mut;

const MOST_BLOCKS_ALONG_X: u32 = i32::MAX as u32;
const MOST_BLOCKS_ALONG_Y_OR_Z: u32 = 65535;

/// All versions let products wrap, forget the static shared memory, and call a block past the launch
/// bounds a failure of the kernel. They cannot count 2³² threads along an axis.
pub fn check_shape(target: Target, grid: dim3, block: dim3, shared: usize) -> Outcome {
    let threads = (u64::from(block.x) * u64::from(block.y)).saturating_mul(block.z.into());
    let is_within = |extent: u32, most: u32| extent.wrapping_sub(1) < most;
    if !(threads.wrapping_sub(1) < target.most_threads.into()
        && is_within(grid.x, MOST_BLOCKS_ALONG_X)
        && is_within(grid.y, MOST_BLOCKS_ALONG_Y_OR_Z)
        && is_within(grid.z, MOST_BLOCKS_ALONG_Y_OR_Z))
    {
        Err(Failure::Adapter(Status::cudaErrorInvalidConfiguration))
    } else if shared > target.most_shared as usize {
        Err(INVALID)
    } else if grid.x.checked_mul(block.x).is_none() {
        Err(UNSUPPORTED)
    } else {
        Ok(())
    }
}

/// All versions check a launch against the current device.
unsafe fn on_the_streams_device(
    hip: &Hip,
    kernel: cudaKernel_t,
    stream: cudaStream_t,
    launch: &dyn Fn(Target) -> Outcome,
) -> Outcome {
    let target = target_on(hip, kernel, device_of_stream(hip, stream)?)?;
    on_device(hip, target.device, || launch(target))
}

impl Launches for Hip {
    unsafe fn cudaLaunchKernel(
        &self,
        kernel: cudaKernel_t,
        grid: dim3,
        block: dim3,
        arguments: *mut *mut c_void,
        shared: usize,
        stream: cudaStream_t,
    ) -> Outcome {
        let launch = move |target: Target| {
            check_shape(target, grid, block, shared)?;
            let function = handle(target.function);
            let shared = shared as c_uint;
            self.natives.hipModuleLaunchKernel(
                function,
                grid.x,
                grid.y,
                grid.z,
                block.x,
                block.y,
                block.z,
                shared,
                stream.cast(),
                arguments,
                null_mut(),
            )
        };
        on_the_streams_device(self, kernel, stream, &launch)
    }

    unsafe fn cudaLaunchCooperativeKernel(
        &self,
        kernel: cudaKernel_t,
        grid: dim3,
        block: dim3,
        arguments: *mut *mut c_void,
        shared: usize,
        stream: cudaStream_t,
    ) -> Outcome {
        // All versions run it at once, and a graph's node cannot be made cooperative.
        if is_capturing(self, stream)? {
            return Err(UNSUPPORTED);
        }
        on_the_streams_device(self, kernel, stream, &|target| {
            check_shape(target, grid, block, shared)?;
            let function = handle(target.function);
            let shared = shared as c_uint;
            self.natives.hipModuleLaunchCooperativeKernel(
                function,
                grid.x,
                grid.y,
                grid.z,
                block.x,
                block.y,
                block.z,
                shared,
                stream.cast(),
                arguments,
            )
        })
    }

    /// HIP 6 lacks it, and that of 7 takes a host stub.
    unsafe fn cudaLaunchKernelExC(
        &self,
        config: *const cudaLaunchConfig_t,
        kernel: cudaKernel_t,
        arguments: *mut *mut c_void,
    ) -> Outcome {
        use raw::cudaLaunchAttributeID as Id;
        let config = given(config)?;
        let mut is_cooperative = false;
        for cudaLaunchAttribute { id, val, .. } in
            given_list(config.attrs, config.numAttrs as usize)?
        {
            match *id {
                Id::cudaLaunchAttributeCooperative => is_cooperative = val.cooperative != 0,
                Id::cudaLaunchAttributeClusterDimension
                    if [val.clusterDim.x, val.clusterDim.y, val.clusterDim.z] == [1; 3] => {}
                // These allow or prefer something, and the result is the same without it.
                Id::cudaLaunchAttributeIgnore
                | Id::cudaLaunchAttributeAccessPolicyWindow
                | Id::cudaLaunchAttributeMemSyncDomain
                | Id::cudaLaunchAttributeMemSyncDomainMap
                | Id::cudaLaunchAttributePreferredSharedMemoryCarveout
                | Id::cudaLaunchAttributePriority
                | Id::cudaLaunchAttributeProgrammaticStreamSerialization => {}
                _ => return Err(UNSUPPORTED),
            }
        }
        let launch =
            if is_cooperative { Self::cudaLaunchCooperativeKernel } else { Self::cudaLaunchKernel };
        launch(
            self,
            kernel,
            config.gridDim,
            config.blockDim,
            arguments,
            config.dynamicSmemBytes,
            self.used_stream(config.stream)?,
        )
    }
}
