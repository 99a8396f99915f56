//! Which runtime `load()` takes.

use crate::support::*;
use gpu_infer_portable::{Api, Runtime};
use gpu_infer_sys::LoadError;

const NO_DEVICE: &[&str] = &["-DDEVICES=0"];

fn load() -> Result<&'static Api, LoadError> {
    // SAFETY: it finds only fakes and the vendors' libraries.
    unsafe { Api::load() }
}

/// One root with these fakes, of which the first `with_device` have one.
fn host(keys: &[&str], with_device: usize) -> Scratch {
    let tree = Scratch::new();
    for (index, key) in keys.iter().enumerate() {
        Fake { flags: if index < with_device { &[] } else { NO_DEVICE }, ..Fake::new(key) }
            .build(&tree);
    }
    set_variable("CUDA_PATH", tree.root());
    tree
}

#[test]
fn a_runtime_prints_and_parses_as_its_feature() {
    assert_eq!(
        Runtime::ALL.iter().map(Runtime::to_string).collect::<Vec<_>>(),
        ["cuda-12", "cuda-13", "hip-6", "hip-7"]
    );
    assert_eq!(" HIP_6\r".parse(), Ok(Runtime::Hip6));
}

#[test]
fn a_bad_name_is_an_error_that_lists_the_values() {
    isolated(60, || {
        set_variable("GPU_INFER_SYS_RUNTIME", "rocm");
        assert_mentions(
            load().unwrap_err(),
            &["GPU_INFER_SYS_RUNTIME", "\"rocm\"", "cuda-12, cuda-13, hip-6, hip-7"],
        );
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_runtime_that_sees_no_device_is_passed_over() {
    isolated(60, || {
        let _tree = host(&["CUDA_12", "CUDA_13"], 1);
        assert_eq!(load().unwrap().runtime(), Runtime::Cuda12);
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_wrong_override_is_an_error_and_no_fall_back() {
    isolated(60, || {
        let _tree = host(&["CUDA_12"], 1);
        set_variable("GPU_INFER_SYS_CUDA_13_LIB", "/absent");
        assert_mentions(
            load().unwrap_err(),
            &["cuda-13: /absent", "cuda-12: not tried", "GPU_INFER_SYS_CUDA_13_LIB overrides"],
        );
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn condas_hip_library_is_taken_on_an_amd_host_with_nvidias_files_lying_about() {
    isolated_with(pretend::with_hip_6, 60, || {
        set_variable("GPU_INFER_SYS_RUNTIME", "");
        set_variable("CUDA_VISIBLE_DEVICES", "-1");
        set_variable("CUDA_HOME", sdk("cuda-13/nvidia/cu13"));
        set_variable("HIP_VISIBLE_DEVICES", "0");
        set_variable("GPU_INFER_SYS_CUDA_DRIVER_LIB", library("CUDA_DRIVER"));
        assert_eq!(load().unwrap().runtime(), Runtime::Hip6);
        assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains("libcudart"));
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn with_no_gpu_each_runtime_has_a_line_and_condas_hip_library_was_asked() {
    isolated(60, || {
        for name in ["CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"] {
            set_variable(name, "-1");
        }
        set_variable("CUDA_HOME", sdk("cuda-13/nvidia/cu13"));
        set_variable("CONDA_PREFIX", sdk("hip-6"));
        let error = load().unwrap_err().to_string();
        assert_eq!(error.lines().count(), 6, "{error}");
        assert_mentions(
            error,
            &["on cuda-13: cudaError", "on hip-6: hipErrorNoDevice", "  cuda-12: ", "  hip-7: "],
        );
    });
}

mod with_a_host {
    use super::*;
    use gpu_infer_sys::{cuda::v12, triton};

    #[test]
    #[ignore = "needs the pinned SDKs"]
    fn a_runtime_in_the_process_comes_before_a_newer_one() {
        isolated(60, || {
            let (_tree, own) = (host(&["CUDA_13"], 1), Scratch::new());
            let (_, file) = Fake::new("CUDA_12").build(&own);
            // SAFETY: it is a fake.
            unsafe { v12::Api::open(&file) }.unwrap();
            assert_eq!(load().unwrap().path(), file);
        });
    }

    #[test]
    #[ignore = "needs the pinned SDKs"]
    fn tritons_own_runtime_is_tried_first() {
        isolated(60, || {
            set_variable("CUDA_VISIBLE_DEVICES", "-1");
            // SAFETY: it is the vendor's library.
            unsafe { triton::Api::open(library("TRITON")) }.unwrap();
            let error = load().unwrap_err();
            let (runtime, reason) = error.attempts().next().unwrap();
            assert_mentions(
                format!("{runtime} {reason}"),
                &["cuda-12 ", "nvidia_pytriton.libs/libcudart-"],
            );
        });
    }

    #[test]
    #[ignore = "needs the pinned SDKs"]
    fn the_full_binding_takes_the_same_one_of_two_copies() {
        isolated(60, || {
            // SAFETY: they are the vendor's library and a fake.
            unsafe {
                v12::Api::open(library("CUDA_12")).unwrap();
                let tree = Scratch::new();
                let gpu = crate::harness::load(&Fake::new("CUDA_12"), &tree);
                assert_eq!(v12::Api::from_process().unwrap().path(), gpu.path());
            }
        });
    }
}
