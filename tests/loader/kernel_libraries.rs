//! The real compilers, the real CUDA driver and cuTENSORMp, which answer all of this without a GPU.

#![cfg(all(
    target_os = "linux",
    feature = "load",
    feature = "cuda-12",
    feature = "cuda-13",
    feature = "cuda-driver",
    feature = "cutensor-mg",
    feature = "cutensor-mp",
    feature = "hiprtc",
    feature = "nvrtc"
))]

use crate::compile;

use crate::support::*;
use gpu_infer_sys::cuda::{driver, v12, v13};
use gpu_infer_sys::{Version, cutensor_mg, cutensor_mp, hiprtc, nvrtc};
use object::{Object, ObjectSymbol};
use std::ffi::CStr;
use std::path::PathBuf;
use std::ptr;

const MISTAKEN: &CStr = c"__global__ void add() { undeclared_name = 1; }";
const EM_CUDA: u8 = 190;
const EM_AMDGPU: u8 = 224;

fn nvrtc_12() -> PathBuf {
    sdk("nvrtc-12/nvidia/cuda_nvrtc/lib/libnvrtc.so.12")
}

fn stub() -> PathBuf {
    sdk("driver/targets/x86_64-linux/lib/stubs/libcuda.so")
}

#[track_caller]
fn assert_is_the_kernel(image: &[u8], machine: u8) {
    assert_eq!(image[18..20], [machine, 0]);
    let file = object::File::parse(image).unwrap();
    assert!(file.symbols().any(|symbol| symbol.name() == Ok("add") && symbol.size() > 0));
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn both_majors_of_nvrtc_compile_a_kernel_and_report_a_mistake() {
    let old_header = pinned("NVRTC", "oldest")[0].join("nvrtc.h");
    let all = nvrtc::nvrtcResult::ALL.len();
    for (file, version, statuses) in
        [(library("NVRTC"), &*pinned_version("NVRTC"), all), (nvrtc_12(), "12.9.0", 17)]
    {
        // SAFETY: it is the vendor's library.
        let api = unsafe { nvrtc::Api::open(file) }.unwrap();
        assert_eq!(api.version().to_string(), version);
        assert_eq!(api.missing().len() == 0, api.version().major == 13);
        assert_eq!(declared_in(&old_header, api.missing()), [""; 0]);
        assert_is_the_kernel(&compile::with_nvrtc(&api, compile::ADD, "sm_90").unwrap(), EM_CUDA);
        let error = compile::with_nvrtc(&api, MISTAKEN, "sm_90").unwrap_err();
        assert_mentions(error, &["NVRTC_ERROR_COMPILATION", "undeclared_name"]);
        let name = |status: nvrtc::nvrtcResult| {
            // SAFETY: it takes any status.
            text(unsafe { api.nvrtcGetErrorString(status.into()) }.unwrap())
        };
        assert_eq!(disagreeing(&nvrtc::nvrtcResult::ALL[..statuses], name), [""; 0]);
        assert_eq!(api.symbol(c"nvrtcGetNVVM").is_some(), api.version().major == 12);
    }
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn the_hip_librarys_compiler_compiles_a_kernel_and_reports_a_mistake() {
    isolated(120, || {
        set_variable("ROCM_PATH", sdk("hip-6"));
        // SAFETY: it is the vendor's library.
        let api = unsafe { hiprtc::Api::load() }.unwrap();
        assert_eq!((api.version(), api.missing().len()), (Version::new(6, 3, 42134), 0));
        assert_is_the_kernel(
            &compile::with_hiprtc(api, compile::ADD, "gfx90a").unwrap(),
            EM_AMDGPU,
        );
        let error = compile::with_hiprtc(api, MISTAKEN, "gfx90a").unwrap_err();
        assert_mentions(error, &["HIPRTC_ERROR_COMPILATION", "undeclared_name"]);
        let name = |status: hiprtc::hiprtcResult| {
            // SAFETY: it takes any status.
            text(unsafe { api.hiprtcGetErrorString(status.into()) }.unwrap())
        };
        assert_eq!(disagreeing(hiprtc::hiprtcResult::ALL, name), [""; 0]);
    });
}

#[test]
fn a_hiprtc_that_cannot_tell_its_major_or_has_another_is_refused() {
    let tree = Scratch::new();
    for (soname, reason) in
        [("libhiprtc.so", "cannot tell its version"), ("libhiprtc.so.5", "is of another version")]
    {
        let flags = ["-DNAME=\"rtc\"", "-DMARKER=hiprtcVersion", &format!("-Wl,-soname,{soname}")];
        // SAFETY: it is a mock.
        assert_mentions(
            unsafe { hiprtc::Api::open(tree.mock(soname, "noisy.c", &flags)) }.unwrap_err(),
            &[reason],
        );
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_compiler_takes_the_major_of_the_runtime_in_the_process() {
    isolated(60, || {
        set_variable("CUDA_PATH", sdk("nvrtc-13/nvidia/cu13"));
        set_variable("CUDA_HOME", sdk("nvrtc-12/nvidia/cuda_nvrtc"));
        // SAFETY: they are the vendor's libraries.
        let (_, compiler) =
            unsafe { (v12::Api::open(library("CUDA_12")).unwrap(), nvrtc::Api::load().unwrap()) };
        assert_eq!(compiler.path(), nvrtc_12());
    });
}

/// Builds a program that links a compiler, and has it write the kernel's image.
fn linked_image(key: &str, file: PathBuf, calls: &str) -> Vec<u8> {
    let module = key.to_lowercase();
    let main = format!(
        r#"fn main() {{ unsafe {{
            use gpu_infer_sys::{module}::*;
            let (source, mut program, mut size, none) = (c{:?}, std::ptr::null_mut(), 0, std::ptr::null_mut());
            {module}CreateProgram(&mut program, source.as_ptr(), c"k".as_ptr(), 0, none, none).result().unwrap();
            let mut image = Vec::<u8>::new();
            {calls}
            std::fs::write("image", image).unwrap();
        }} }}"#,
        compile::ADD.to_str().unwrap()
    );
    let consumer = Consumer::new(&format!("link-{module}"), &main).with_run_path(key);
    let consumer = consumer.env(&format!("GPU_INFER_SYS_{key}_LIB"), file);
    consumer.cargo("build").success();
    run(consumer.program().current_dir(consumer.folder.root())).success();
    std::fs::read(consumer.folder.path("image")).unwrap()
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn both_majors_of_nvrtc_compile_when_linked() {
    let calls = r#"nvrtcCompileProgram(program, 1, &c"-arch=sm_90".as_ptr()).result().unwrap();
        nvrtcGetCUBINSize(program, &mut size).result().unwrap();
        image.resize(size, 0);
        nvrtcGetCUBIN(program, image.as_mut_ptr().cast()).result().unwrap();"#;
    for file in [library("NVRTC"), nvrtc_12()] {
        assert_is_the_kernel(&linked_image("NVRTC", file, calls), EM_CUDA);
    }
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn the_hip_librarys_compiler_compiles_when_linked() {
    let calls = r#"hiprtcCompileProgram(program, 1, &mut c"--offload-arch=gfx90a".as_ptr()).result().unwrap();
        hiprtcGetCodeSize(program, &mut size).result().unwrap();
        image.resize(size, 0);
        hiprtcGetCode(program, image.as_mut_ptr().cast()).result().unwrap();"#;
    assert_is_the_kernel(&linked_image("HIPRTC", library("HIPRTC"), calls), EM_AMDGPU);
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for the driver"]
fn the_driver_library_tells_its_version_its_statuses_and_that_there_is_no_device() {
    isolated(60, || {
        set_variable("CUDA_VISIBLE_DEVICES", "-1");
        // SAFETY: it is the vendor's library, and the pointer is live.
        unsafe {
            let api = driver::Api::open(library("CUDA_DRIVER")).unwrap();
            assert_eq!(api.version(), Version::new(13, 2, 0));
            assert_eq!(
                api.cuInit(0).unwrap_err().status(),
                Some(driver::raw::CUresult::CUDA_ERROR_NO_DEVICE)
            );
            let name = |status: driver::CUresult| {
                let mut name = ptr::null();
                api.cuGetErrorName(status.into(), &mut name).map(|()| text(name))
            };
            let (known, newer): (Vec<_>, Vec<_>) =
                driver::CUresult::ALL.iter().partition(|&&status| name(status).is_ok());
            assert_eq!(disagreeing(&known, |status| name(status).unwrap()), [""; 0]);
            assert!(newer.len() * 4 < known.len(), "{newer:?}");

            // It lacks only what came after it.
            let older_header = pinned("CUDA_13", "oldest")[0].join("cuda.h");
            assert_eq!(declared_in(&older_header, api.missing()), [""; 0]);
        }
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for the driver"]
fn an_older_driver_library_lacks_only_what_is_newer() {
    isolated(60, || {
        // SAFETY: it is the vendor's library.
        let api =
            unsafe { driver::Api::open(sdk("driver-12.9/cuda-compat/libcuda.so.1")) }.unwrap();
        let lacks = |name| api.missing().any(|missing| missing == name);
        assert_eq!(api.version(), Version::new(12, 9, 0));
        let names = [
            "cuMemcpyBatchAsync",
            "cuMemcpyBatchAsync_ptsz",
            "cuCtxCreate",
            "cuCtxCreate_v2",
            "cuMemAlloc",
        ];
        assert_eq!(names.map(lacks), [true, false, false, false, false]);
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for the driver"]
fn the_driver_librarys_stub_is_linked_and_never_loaded() {
    isolated(300, || {
        let tree = Scratch::new();
        let mock = ["-DNAME=\"stub\"", "-DMARKER=cuDriverGetVersion"];
        let known_by_its_folder = tree.mock("stubs/libcuda.so", "noisy.c", &mock);
        for file in [stub(), tree.copy("lib64/libcuda.so.1", &stub()), known_by_its_folder] {
            // SAFETY: none is loaded.
            assert_mentions(
                unsafe { driver::Api::open(file) }.unwrap_err(),
                &["stub, which is only for linking"],
            );
        }
        assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains("libcuda.so"));

        let main = r#"fn main() {
            let mut version = 0;
            unsafe { gpu_infer_sys::cuda::driver::cuDriverGetVersion(&mut version) }.result().unwrap();
            print!("{version}");
        }"#;
        let consumer = Consumer::new("link-cuda-driver", main).env("CUDA_PATH", sdk("driver"));
        consumer.cargo("build").success();
        let real = library("CUDA_DRIVER").with_file_name("");
        assert_eq!(run(consumer.program().env("LD_LIBRARY_PATH", real)).success(), "13020");
    });
}

#[test]
#[ignore = "needs the pinned SDKs and libclang"]
fn a_drivers_name_means_the_same_from_cuda_12s_header() {
    let main = "use gpu_infer_sys::cuda::driver::*;
        fn main() {
            let _: unsafe fn(_, _, *mut CUctxCreateParams, _, _) -> _ = Api::cuCtxCreate;
            let _: unsafe fn(_, _, u32, _) -> _ = Api::cuCtxCreate_v2;
            let _: unsafe fn(_, _, _, _, CUmemLocation) -> _ = Api::cuMemAdvise;
            CUmemLocation::default().set_id(1);
            print!(\"{HEADER_VERSION}\");
        }";
    let consumer = Consumer::new("cuda-driver bindgen load", main);
    assert_eq!(
        consumer.env("CUDA_PATH", sdk("cuda-12/nvidia/cuda_runtime")).cargo("run").success(),
        "12.9.0"
    );
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn cutensor_mp_loads_links_and_answers() {
    // SAFETY: it is the vendor's library, and null provokes an error.
    unsafe {
        let api = cutensor_mp::Api::open(library("CUTENSOR_MP")).unwrap();
        assert_eq!((api.version(), api.missing().len()), (Version::new(2, 9, 0), 0));
        let status = api
            .cutensorMpCreate(ptr::null_mut(), ptr::null_mut(), 0, ptr::null_mut())
            .unwrap_err()
            .status()
            .unwrap();
        let in_the_other_module: cutensor_mg::raw::cutensorStatus_t = status;
        assert!(!api.CUTENSOR_COMPUTE_DESC_32F().unwrap().is_null());
        assert_eq!(
            text(api.cutensorGetErrorString(status).unwrap()),
            in_the_other_module.to_string()
        );
    }
    let main = r#"fn main() {
        use gpu_infer_sys::cutensor_mp::*;
        let status = unsafe { cutensorMpCreate(0 as _, 0 as _, 0, 0 as _) };
        print!("{} {}", unsafe { cutensorGetVersion() }, status.result().is_err());
    }"#;
    let consumer = Consumer::new("link-cutensor-mp", main).with_run_path("CUTENSOR_MP");
    assert_eq!(consumer.cargo("run").success(), "20900 true");
}

// The driver's handles are the runtime's.
const _: fn(driver::CUstream) -> v12::cudaStream_t = |stream| stream;
const _: fn(driver::CUevent) -> v13::cudaEvent_t = |event| event;
const _: fn(driver::CUgraph) -> v13::cudaGraph_t = |graph| graph;
const _: fn(driver::CUkernel) -> v13::cudaKernel_t = |kernel| kernel;
