//! Launches, which check their shape and find the kernel's function for the stream's device.

use super::capture::is_capturing;
use super::devices::{device_count, on_device};
use super::kernels::{Target, target_on};
use super::streams::device_of_stream;
use super::{Hip, handle, is_before};
use crate::arguments::{given, given_list};
use crate::failure::{Failure, INVALID, Outcome};
use crate::generated::Launches;
use crate::plain::Plain;
use crate::raw::cudaError as Status;
use crate::{
    cudaKernel_t, cudaLaunchAttribute, cudaLaunchConfig_t, cudaStream_t, dim3, raw, refusals,
};
use std::ffi::{c_uint, c_void};
use std::ptr::null_mut;

/// All versions let products wrap, forget the static shared memory, and call a block past the launch
/// bounds a failure of the kernel. They cannot count 2³² threads along an axis.
pub fn check_shape(target: Target, grid: dim3, block: dim3, shared: usize) -> Outcome {
    let threads = (u64::from(block.x) * u64::from(block.y)).saturating_mul(block.z.into());
    let fits = |blocks: u32, threads: u32| blocks.checked_mul(threads).is_some();
    if threads > target.most_threads.into() || [grid.x, grid.y, grid.z].contains(&0) || threads == 0
    {
        Err(Failure::Adapter(Status::cudaErrorInvalidConfiguration))
    } else if shared > target.most_shared as usize {
        Err(INVALID)
    } else if !(fits(grid.x, block.x) && fits(grid.y, block.y) && fits(grid.z, block.z)) {
        Err(refusals::TOO_MANY_THREADS)
    } else {
        Ok(())
    }
}

/// All versions check a launch against the current device.
unsafe fn on_the_streams_device(
    hip: &Hip,
    kernel: cudaKernel_t,
    stream: cudaStream_t,
    launch: impl Fn(Target) -> Outcome,
) -> Outcome {
    if device_count(hip)? == 1 {
        return launch(target_on(hip, kernel, 0)?);
    }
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
        on_the_streams_device(self, kernel, stream, launch)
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
        if is_before(self, 7, 2) && is_capturing(self, stream)? {
            return Err(refusals::CAPTURED_COOPERATIVE_LAUNCH);
        }
        on_the_streams_device(self, kernel, stream, |target| {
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
                _ => return Err(refusals::LAUNCH_ATTRIBUTE),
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
            self.stream(config.stream),
        )
    }
}
