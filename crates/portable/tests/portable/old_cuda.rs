//! CUDA before 12.8, whose images and kernels go through the driver. Both are fakes here.

use crate::harness::{load, written};
use crate::support::{Fake, Scratch, isolated, set_variable};
use gpu_infer_portable::*;
use std::ptr::null_mut;

#[path = "../../examples/vector_add/launch.rs"]
mod launch;

fn old_cuda(tree: &Scratch) -> &'static Api {
    let (variable, driver) = Fake::new("CUDA_DRIVER").build(tree);
    set_variable(variable, driver);
    load(&Fake { flags: &["-DBEFORE_12_8"], ..Fake::new("CUDA_12") }, tree)
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_kernel_is_loaded_launched_and_asked() {
    isolated(60, || {
        let gpu = old_cuda(&Scratch::new());
        assert!(gpu.symbol(c"cudaLibraryLoadData").is_none());
        let kernel = std::ptr::without_provenance_mut(1);
        let (grid, block) = (dim3 { x: 1, y: 2, z: 3 }, dim3 { x: 4, y: 5, z: 6 });
        let launch = cudaKernelNodeParams {
            func: kernel,
            gridDim: grid,
            blockDim: block,
            sharedMemBytes: 7,
            ..Default::default()
        };
        // SAFETY: the fakes know that image and that kernel.
        unsafe {
            assert_eq!(
                launch::add(gpu, &crate::adapters::image(), &[1.0, 2.0], &[3.0, 4.0]),
                Ok([4.0, 6.0])
            );
            let found = written(|out| gpu.cudaFuncGetAttributes(out, kernel));
            assert_eq!(
                (found.maxThreadsPerBlock, found.sharedSizeBytes, found.maxDynamicSharedSizeBytes),
                (0, 1, 8)
            );
            gpu.cudaGraphKernelNodeSetParams(null_mut(), &launch).unwrap();
            let read = written(|out| gpu.cudaGraphKernelNodeGetParams(null_mut(), out));
            assert_eq!(format!("{read:?}"), format!("{launch:?}"));
        }
    });
}

/// The adapters pass these numbers from the one API to the other as they are.
#[test]
fn the_driver_numbers_its_options_and_attributes_as_the_runtime_does() {
    use gpu_infer_sys::cuda::{driver, v12};
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    macro_rules! compare {
        ($($ours:ident $our_start:literal $theirs:ident $their_start:literal,)*) => {$(
            let mut pairs = 0;
            for &ours in v12::$ours::ALL {
                let stem = letters(ours.as_str().strip_prefix($our_start).unwrap_or("?"));
                let is_namesake = |theirs: &&driver::$theirs| letters(theirs.as_str()) == letters($their_start) + &stem;
                if let Some(&theirs) = driver::$theirs::ALL.iter().find(is_namesake) {
                    assert_eq!(ours as u32, theirs as u32, "{ours}");
                    pairs += 1;
                }
            }
            assert!(pairs > 1, stringify!($ours));
        )*};
    }
    compare! {
        cudaDeviceAttr "cudaDevAttr" CUdevice_attribute "CU_DEVICE_ATTRIBUTE",
        cudaError "cudaError" CUresult "CUDA_ERROR",
        cudaFuncAttribute "cudaFuncAttribute" CUfunction_attribute "CU_FUNC_ATTRIBUTE",
        cudaFuncCache "cudaFuncCache" CUfunc_cache "CU_FUNC_CACHE",
        cudaJitOption "cudaJit" CUjit_option "CU_JIT",
        cudaLaunchAttributeID "cudaLaunchAttribute" CUlaunchAttributeID "CU_LAUNCH_ATTRIBUTE",
        cudaLibraryOption "cudaLibrary" CUlibraryOption "CU_LIBRARY",
    }
}
