//! The vendors' own libraries, which answer all of this without a GPU.

#![cfg(all(
    feature = "triton",
    feature = "cuda-12",
    feature = "cuda-13",
    feature = "cutensor-mg",
    feature = "hip-6",
    feature = "load"
))]

use crate::support::*;
use gpu_infer_sys::cuda::{v12, v13};
use gpu_infer_sys::hip::v6;
use gpu_infer_sys::{Version, cutensor_mg, triton};
use std::ptr;

macro_rules! open {
    ($module:ident, $key:literal) => {
        // SAFETY: it is the vendor's library.
        unsafe { $module::Api::open(library($key)) }.unwrap()
    };
}

fn header(key: &str, file: &str) -> String {
    String::from_utf8_lossy(&std::fs::read(headers(key)[0].join(file)).unwrap()).into_owned()
}

fn cutensor_number() -> usize {
    let Version { major, minor, patch } = cutensor_mg::HEADER_VERSION;
    (major * 10_000 + minor * 100 + patch) as usize
}

macro_rules! cuda_answers {
    ($major:ident, $key:literal) => {{
        let api = open!($major, $key);
        assert_eq!((api.version(), api.missing().len()), ($major::HEADER_VERSION, 0));
        let mut number = 0;
        // SAFETY: the pointers are live, or null to provoke an error.
        unsafe {
            assert_eq!(api.cudaRuntimeGetVersion(&mut number), Ok(()));
            let status = api.cudaRuntimeGetVersion(ptr::null_mut()).unwrap_err().status().unwrap();
            assert_eq!(
                (number.to_string(), text(api.cudaGetErrorString(status).unwrap())),
                (pinned_number($key), "invalid argument".to_owned())
            );
            // With a driver this succeeds; the point is that the per-thread symbol is callable.
            let queried = api.cudaStreamQuery_ptsz(ptr::null_mut());
            assert!(queried.err().is_none_or(|error| error.status().is_some()));
        }
        disagreeing($major::cudaError::ALL, |status| {
            // SAFETY: it takes any status.
            text(unsafe { api.cudaGetErrorName(status.into()) }.unwrap())
        })
    }};
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cuda_13_agrees() {
    assert_eq!(cuda_answers!(v13, "CUDA_13"), [""; 0]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cuda_12_agrees() {
    // The status type is CUDA 13's, which has more codes.
    let declared = header("CUDA_12", "driver_types.h");
    let mut differences = cuda_answers!(v12, "CUDA_12");
    differences
        .retain(|line| declared.contains(&format!("  {} ", line.split(':').next().unwrap())));
    assert_eq!(differences, [""; 0]);
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn hip_library_agrees() {
    isolated(60, || {
        let api = open!(v6, "HIP_6");
        assert_eq!(api.version(), Version::new(6, 3, 42134));
        let mut missing: Vec<&str> = api.missing().collect();
        missing.sort();
        let declared_but_never_exported = [
            "hipExternalMemoryGetMappedMipmappedArray",
            "hipGraphAddExternalSemaphoresSignalNode",
            "hipGraphAddExternalSemaphoresWaitNode",
            "hipGraphExecExternalSemaphoresSignalNodeSetParams",
            "hipGraphExecExternalSemaphoresWaitNodeSetParams",
            "hipGraphExternalSemaphoresSignalNodeGetParams",
            "hipGraphExternalSemaphoresSignalNodeSetParams",
            "hipGraphExternalSemaphoresWaitNodeGetParams",
            "hipGraphExternalSemaphoresWaitNodeSetParams",
        ];
        assert_eq!(missing, declared_but_never_exported);

        let mut number = 0;
        // SAFETY: the pointers are live, or null to provoke an error.
        unsafe {
            assert_eq!(api.hipRuntimeGetVersion(&mut number), Ok(()));
            assert!(api.hipRuntimeGetVersion(ptr::null_mut()).is_err());
            let queried = api.hipStreamQuery_spt(ptr::null_mut());
            assert!(queried.err().is_none_or(|error| error.status().is_some()));
        }
        assert_eq!(number, 60_342_134);

        let declared = header("HIP_6", "hip/hip_runtime_api.h");
        let mut all = v6::hipError_t::ALL.to_vec();
        all.retain(|status| declared.contains(&format!("  {status} ")));
        let differences = disagreeing(&all, |status| {
            // SAFETY: it takes any status.
            text(unsafe { api.hipGetErrorName(status.into()) }.unwrap())
        });
        assert_eq!(differences, [""; 0]);
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cutensor_agrees() {
    use cutensor_mg::cutensorStatus_t as Status;
    let api = open!(cutensor_mg, "CUTENSOR_MG");
    assert_eq!((api.version(), api.missing().len()), (cutensor_mg::HEADER_VERSION, 0));
    assert!(!api.CUTENSOR_COMPUTE_DESC_32F().unwrap().is_null());
    assert_ne!(api.CUTENSOR_COMPUTE_DESC_32F(), api.CUTENSOR_COMPUTE_DESC_64F());
    // SAFETY: null provokes an error, and any status has a string.
    unsafe {
        assert_eq!(api.cutensorGetVersion(), Ok(cutensor_number()));
        let status = api.cutensorMgCreate(ptr::null_mut(), 0, ptr::null()).unwrap_err().status();
        assert!(Status::try_from(status.unwrap()).is_ok());
        assert_eq!(
            disagreeing(Status::ALL, |status| text(
                api.cutensorGetErrorString(status.into()).unwrap()
            )),
            [""; 0]
        );
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn triton_agrees() {
    use triton::*;
    let api = open!(triton, "TRITON");
    assert_eq!((api.version(), api.missing().len()), (Version::new(1, 34, 0), 0));
    macro_rules! compare {
        ($all:ident, $function:ident) => {
            // SAFETY: it takes any value.
            disagreeing($all::ALL, |value| text(unsafe { api.$function(value.into()) }.unwrap()))
        };
    }
    let code_string = |code: ErrorCode| {
        let error = Error::new(code, "").into_raw(&api).unwrap();
        // SAFETY: the error is live until it is checked.
        unsafe {
            (text(api.TRITONSERVER_ErrorCodeString(error).unwrap()), Error::check(&api, error)).0
        }
    };
    let differences = [
        compare!(DataType, TRITONSERVER_DataTypeString),
        compare!(MemoryType, TRITONSERVER_MemoryTypeString),
        compare!(ParameterType, TRITONSERVER_ParameterTypeString),
        compare!(InstanceGroupKind, TRITONSERVER_InstanceGroupKindString),
        compare!(InferenceTraceActivity, TRITONSERVER_InferenceTraceActivityString),
        disagreeing(ErrorCode::ALL, code_string),
    ];
    let without_a_real_string =
        ["TRITONSERVER_TYPE_INVALID: <invalid>", "TRITONSERVER_ERROR_CANCELLED: <invalid code>"];
    assert_eq!(differences.concat(), without_a_real_string);

    for &data_type in DataType::ALL {
        // SAFETY: it takes any value.
        let theirs = unsafe { api.TRITONSERVER_DataTypeByteSize(data_type.into()) }.unwrap();
        assert_eq!(data_type.byte_size().unwrap_or(0), theirs as usize, "{data_type}");
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn real_libraries_of_another_major_are_refused_under_any_name() {
    let tree = Scratch::new();
    let eleven =
        tree.copy("libcudart.so.12", &sdk("cuda-11/nvidia/cuda_runtime/lib/libcudart.so.11.0"));
    let twelve = tree.copy("libcudart.so.13", &library("CUDA_12"));
    // SAFETY: they are the vendor's libraries.
    unsafe {
        assert_mentions(v12::Api::open(eleven).unwrap_err(), &["it is libcudart.so.11.0, not"]);
        assert_mentions(v13::Api::open(twelve).unwrap_err(), &["it is libcudart.so.12, not"]);
        assert_mentions(v13::Api::open(library("TRITON")).unwrap_err(), &["is another library"]);
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn the_oldest_library_of_a_major_lacks_only_newer_functions() {
    // SAFETY: they are the vendor's libraries.
    let (twelve, thirteen) = unsafe {
        let twelve =
            v12::Api::open(sdk("cuda-12.0/nvidia/cuda_runtime/lib/libcudart.so.12")).unwrap();
        (twelve, v13::Api::open(sdk("cuda-13.0/nvidia/cu13/lib/libcudart.so.13")).unwrap())
    };
    assert_eq!(
        (twelve.version(), thirteen.version()),
        (Version::new(12, 0, 0), Version::new(13, 0, 0))
    );
    assert!(twelve.missing().len() > 0 && thirteen.missing().len() > 0);
    let header = |key| pinned(key, "oldest")[0].join("cuda_runtime_api.h");
    assert_eq!(declared_in(&header("CUDA_12"), twelve.missing()), [""; 0]);
    assert_eq!(declared_in(&header("CUDA_13"), thirteen.missing()), [""; 0]);
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn hip_library_and_all_the_others_share_one_process() {
    isolated(60, || {
        for key in ["HIP_6", "TRITON", "CUDA_12", "CUDA_13", "CUTENSOR_MG"] {
            set_variable(&format!("GPU_INFER_SYS_{key}_LIB"), library(key).parent().unwrap());
        }
        let (mut hip, mut twelve, mut thirteen, mut api) = (0, 0, 0, (0, 0));
        // SAFETY: they are the vendors' libraries, and the pointers are live.
        unsafe {
            v6::Api::load().unwrap().hipRuntimeGetVersion(&mut hip).unwrap();
            // This one puts its own CUDA 12.6 into the global scope.
            triton::Api::load().unwrap().TRITONSERVER_ApiVersion(&mut api.0, &mut api.1).unwrap();
            v12::Api::load().unwrap().cudaRuntimeGetVersion(&mut twelve).unwrap();
            v13::Api::load().unwrap().cudaRuntimeGetVersion(&mut thirteen).unwrap();
            let cutensor = cutensor_mg::Api::load().unwrap().cutensorGetVersion().unwrap();
            assert_eq!((hip, api, twelve), (60_342_134, (1, 34), 12090));
            assert_eq!(thirteen.to_string(), pinned_number("CUDA_13"));
            assert_eq!(cutensor, cutensor_number());
        }
    });
}

/// A virtualenv with the real wheels in it.
fn virtualenv() -> Scratch {
    let venv = Scratch::new();
    for wheel in [
        "cuda-12/nvidia/cuda_runtime",
        "cuda-13/nvidia/cu13",
        "cutensor/cutensor",
        "triton/nvidia_pytriton.libs",
    ] {
        venv.link(
            &format!("lib/python3.12/site-packages/{}", wheel.split_once('/').unwrap().1),
            sdk(wheel),
        );
    }
    venv.link("lib/python3.12/site-packages/unrelated", "gone");
    venv
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn doctor_finds_the_wheels_of_a_virtualenv() {
    let venv = virtualenv();
    let report = run(clean(examples().join("doctor")).env("VIRTUAL_ENV", venv.root())).success();
    let row = |name: &str| {
        let line = report.lines().find(|line| line.starts_with(name)).unwrap();
        assert!(line.contains("site-packages"), "{report}");
        line.split_whitespace().skip(3).take(2).collect::<Vec<_>>().join(" ")
    };
    let rows = ["cuda-12", "cuda-13", "cutensor-mg", "triton"].map(row);
    let keys = ["CUDA_12", "CUDA_13", "CUTENSOR_MG", "TRITON"];
    assert_eq!(rows, keys.map(|key| pinned_version(key) + " 0"));
}

#[test]
#[ignore = "builds the examples"]
fn doctor_says_where_it_looked() {
    let report =
        run(clean(examples().join("doctor")).env("GPU_INFER_SYS_HIP_7_LIB", "/no/such/file"))
            .success();
    assert_mentions(
        &report,
        &["BINDING", "hip-7: cannot load HIP 7", "/no/such/file", "GPU_INFER_SYS_HIP_7_LIB"],
    );
    for feature in keys().map(crate::catalogue::feature_name) {
        let is_its_row =
            |line: &str| line.starts_with(&format!("{feature} ")) && line.contains(" bundled ");
        assert!(report.lines().any(is_its_row), "{feature}");
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_failed_try_of_cuda_13_leaves_the_choice_of_cuda_12_alone() {
    isolated(60, || {
        set_variable("GPU_INFER_SYS_CUDA_13_LIB", sdk("cuda-12.0/nvidia/cuda_runtime"));
        set_variable("CUDA_PATH", sdk("cuda-12/nvidia/cuda_runtime"));
        // SAFETY: they are the vendor's libraries.
        let (_, twelve) = unsafe { (v13::Api::load().unwrap_err(), v12::Api::load().unwrap()) };
        assert_eq!((twelve.version(), twelve.missing().len()), (Version::new(12, 9, 0), 0));
    });
}

#[test]
#[ignore = "needs the pinned SDKs, strace, and conda for HIP"]
fn loading_the_hip_library_does_not_start_it() {
    let main = r#"fn main() {
        use gpu_infer_sys::hip::{v6, v7};
        let api = unsafe { v7::Api::load().unwrap_err(); v6::Api::load() }.unwrap();
        print!("{api:?}");
        if std::env::args().len() > 1 { api.version(); }
    }"#;
    let consumer = Consumer::new("hip-6 hip-7 load", main);
    consumer.cargo("build").success();
    let opens_the_device = |arguments: &[&str]| {
        let mut strace = clean("strace");
        strace.args(["-f", "-e", "trace=openat"]).arg(work_folder("consumers/debug/consumer"));
        let outcome = run(strace.args(arguments).env("ROCM_PATH", sdk("hip-6")));
        let opens = outcome.stderr.contains("/dev/kfd");
        outcome.success();
        opens
    };
    assert_eq!([opens_the_device(&[]), opens_the_device(&["version"])], [false, true]);
}
