//! Which runtime, driver and compiler are taken on hosts that have several, or have them in odd
//! places. The cards are a mock's.

use crate::support::*;
use gpu_infer_portable::{Api, Runtime};
use gpu_infer_sys::cuda::driver;
use gpu_infer_sys::{LoadError, LoadErrorKind, hip, hiprtc, nvrtc};
use std::path::PathBuf;
use std::sync::Barrier;
use std::{env, fs, thread};

/// A root that the vendors' variables name.
struct Host(Scratch);

impl Host {
    fn with_cards(cards: &str) -> Self {
        let tree = Scratch::new();
        set_variable("CARDS", cards);
        set_variable("CUDA_PATH", tree.root());
        set_variable("ROCM_PATH", tree.root());
        Self(tree)
    }

    fn library(&self, soname: &str, kind: &str, version: u32) -> PathBuf {
        let flags =
            [format!("-D{kind}"), format!("-DVERSION={version}"), format!("-Wl,-soname,{soname}")];
        self.0.mock(&format!("lib/{soname}"), "host.c", &flags.each_ref().map(String::as_str))
    }

    fn driver(self, version: u32) -> Self {
        self.library("libcuda.so.1", "DRIVER", version);
        self
    }

    fn cuda(self, major: u32) -> Self {
        self.library(&format!("libcudart.so.{major}"), "CUDA", major * 1000);
        self
    }

    fn hip(self, major: u32) -> Self {
        self.library(&format!("libamdhip64.so.{major}"), "HIP", major * 10_000_000);
        self
    }

    fn everything(self) -> Self {
        self.cuda(12).cuda(13).hip(6).hip(7)
    }
}

fn load() -> Result<&'static Api, LoadError> {
    // SAFETY: it finds only mocks and the vendors' libraries.
    unsafe { Api::load() }
}

/// That runtime is taken, and no other is loaded.
#[track_caller]
fn assert_takes_only(runtime: Runtime) {
    let gpu = load().unwrap();
    assert_eq!(gpu.runtime(), runtime);
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    let is_runtime = |line: &&str| line.contains("libcudart") || line.contains("libamdhip64");
    assert!(
        maps.lines().filter(is_runtime).all(|line| line.ends_with(gpu.path().to_str().unwrap()))
    );
}

macro_rules! hosts {
    ($($name:ident: $host:expr => $runtime:ident;)*) => {$(
        #[test]
        fn $name() {
            isolated(60, || {
                let _host = $host;
                assert_takes_only(Runtime::$runtime);
            });
        }
    )*};
}

fn wishing(runtimes: &str) -> Host {
    set_variable("GPU_INFER_SYS_RUNTIME", runtimes);
    Host::with_cards("70").driver(13000)
}

hosts! {
    a_new_card_gets_cuda_13: Host::with_cards("75 90").driver(13000).everything() => Cuda13;
    a_volta_card_gets_cuda_12: Host::with_cards("90 70").driver(13000).everything() => Cuda12;
    cuda_13_alone_serves_the_cards_that_it_can: Host::with_cards("70 90").driver(13000).cuda(13).hip(7) => Cuda13;
    an_older_driver_gets_cuda_12: Host::with_cards("90").driver(12090).everything() => Cuda12;
    no_card_gets_the_newest_hip: Host::with_cards("").driver(13000).everything() => Hip7;
    no_driver_gets_hip: Host::with_cards("90").cuda(12).cuda(13).hip(6) => Hip6;
    no_cuda_that_fits_gets_hip: Host::with_cards("61").driver(13000).cuda(13).hip(6) => Hip6;
    a_vendor_can_be_named: wishing(" HIP ").everything() => Hip7;
    cuda_by_its_vendor_still_fits_the_card: wishing("cuda").everything() => Cuda12;
    a_list_is_tried_in_its_order: wishing("hip-7, hip_6,cuda,").cuda(12).hip(6) => Hip6;
}

#[test]
fn the_runtime_that_the_host_loaded_first_is_taken() {
    isolated(60, || {
        let host = Host::with_cards("90").driver(13000).everything();
        // SAFETY: they are mocks.
        unsafe {
            hip::v7::Api::open(host.0.path("lib/libamdhip64.so.7")).unwrap();
            Api::load_runtime(Runtime::Cuda13).unwrap();
        }
        let gpu = load().unwrap();
        assert_eq!(gpu.runtime(), Runtime::Hip7);
        assert_mentions(gpu.why_chosen().unwrap(), &["in the process"]);
    });
}

#[test]
fn threads_that_race_get_what_one_thread_gets() {
    isolated(60, || {
        let _host = Host::with_cards("70").driver(13000).everything();
        let start = Barrier::new(16);
        let race = || (start.wait(), assert_takes_only(Runtime::Cuda12));
        thread::scope(|threads| (0..16).for_each(|_| drop(threads.spawn(race))));
    });
}

#[test]
fn the_kind_of_an_error_is_that_of_the_furthest_attempt() {
    isolated(60, || {
        let kind = || load().unwrap_err().kind();
        let host = Host::with_cards("90").driver(12090);
        assert_eq!(kind(), LoadErrorKind::NotFound);
        let host = host.cuda(13);
        assert_eq!(kind(), LoadErrorKind::WrongVersion);
        host.0.write("lib/libamdhip64.so.6", "");
        assert_eq!(kind(), LoadErrorKind::Broken);
        let _host = host.cuda(12);
        set_variable("CARDS", "");
        assert_eq!(kind(), LoadErrorKind::NoDevice);
        set_variable("GPU_INFER_SYS_HIP_7_LIB", "/absent");
        assert_eq!(kind(), LoadErrorKind::BadOverride);
    });
}

#[test]
fn ten_thousand_candidates_give_an_error_of_one_screen() {
    isolated(60, || {
        let host = Host::with_cards("");
        (0..10_000)
            .for_each(|patch| drop(host.0.write(&format!("lib/libamdhip64.so.7.0.{patch}"), "")));
        // SAFETY: none of them loads.
        let error = unsafe { hip::v7::Api::load() }.unwrap_err();
        assert!(error.attempts().len() > 10_000 && error.to_string().lines().count() <= 24);
        assert_mentions(error, &["is empty", "more"]);
    });
}

#[test]
fn a_preloaded_layer_wraps_its_functions_and_the_rest_reach_the_driver() {
    let tree = Scratch::new();
    let layer = tree.mock("libquota.so", "host.c", &["-DLAYER"]);
    // The variable is a list, which a space would split.
    let plain = tempfile::NamedTempFile::new().unwrap();
    fs::copy(layer, &plain).unwrap();
    isolated_under(&["env", &format!("LD_PRELOAD={}", plain.path().display())], 60, || {
        let _host = Host::with_cards("90").driver(13000);
        let (mut free, mut total, mut cards) = (0, 0, 0);
        // SAFETY: they are mocks, and the pointers are to live integers.
        unsafe {
            let driver = driver::Api::load().unwrap();
            assert!(driver.path().ends_with("libcuda.so.1"));
            driver.cuMemGetInfo(&mut free, &mut total).unwrap();
            driver.cuDeviceGetCount(&mut cards).unwrap();
        }
        assert_eq!((free, total, cards), (80, 40, 1));
    });
}

fn nvrtc_roots(majors: &[u32]) {
    let root = |major: &u32| {
        sdk(["nvrtc-12/nvidia/cuda_nvrtc", "nvrtc-13/nvidia/cu13"][*major as usize - 12])
    };
    set_variable("CUDA_HOME", env::join_paths(majors.iter().map(root)).unwrap());
}

fn load_nvrtc() -> Result<&'static nvrtc::Api, LoadError> {
    // SAFETY: it is the vendor's library.
    unsafe { nvrtc::Api::load() }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn nvrtc_follows_the_runtime_that_was_chosen_and_not_the_first_one() {
    isolated(60, || {
        let _host = wishing("cuda-12").everything();
        nvrtc_roots(&[13, 12]);
        // SAFETY: it is a mock.
        unsafe { Api::load_runtime(Runtime::Cuda13) }.unwrap();
        load().unwrap();
        assert_eq!(load_nvrtc().unwrap().version().major, 12);
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn an_older_nvrtc_waits_for_one_of_the_runtimes_major() {
    isolated(60, || {
        let _host = wishing("cuda-13").everything();
        nvrtc_roots(&[12, 13]);
        load().unwrap();
        assert_eq!(load_nvrtc().unwrap().version().major, 13);
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn nvrtc_is_never_newer_than_the_driver() {
    isolated(60, || {
        let _host = Host::with_cards("90").driver(12090);
        // SAFETY: it is a mock.
        unsafe { driver::Api::load() }.unwrap();
        nvrtc_roots(&[13]);
        assert_eq!(load_nvrtc().unwrap_err().kind(), LoadErrorKind::WrongVersion);
        nvrtc_roots(&[13, 12]);
        assert_eq!(load_nvrtc().unwrap().version().major, 12);
    });
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn nvrtc_without_its_builtins_is_refused_and_they_are_found_in_the_search() {
    isolated(60, || {
        let host = Host::with_cards("");
        let folder = sdk("nvrtc-12/nvidia/cuda_nvrtc");
        host.0.copy("lib/libnvrtc.so.12", &folder.join("lib/libnvrtc.so.12"));
        let error = load_nvrtc().unwrap_err();
        assert_eq!(error.kind(), LoadErrorKind::Broken);
        assert_mentions(error, &["cannot compile without libnvrtc-builtins.so.12"]);
        set_variable("CUDA_HOME", folder);
        assert!(load_nvrtc().unwrap().path().starts_with(host.0.root()));
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn the_hip_librarys_compiler_without_comgr_is_refused() {
    isolated(60, || {
        let host = Host::with_cards("");
        for file in ["libhiprtc.so.6", "libstdc++.so.6"] {
            host.0
                .copy(&format!("lib/{file}"), &sdk("hip-6/lib").join(file).canonicalize().unwrap());
        }
        // SAFETY: it is the vendor's library.
        let error = unsafe { hiprtc::Api::load() }.unwrap_err();
        assert_mentions(error, &["cannot compile without libamd_comgr.so.2"]);
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for the driver"]
fn the_real_runtime_reaches_the_driver_library_that_the_search_found_past_the_stub() {
    let stubs = tempfile::tempdir().unwrap();
    let stub = sdk("driver/targets/x86_64-linux/lib/stubs/libcuda.so");
    fs::copy(stub, stubs.path().join("libcuda.so.1")).unwrap();
    isolated_under(&["env", &format!("LD_LIBRARY_PATH={}", stubs.path().display())], 60, || {
        let host = Host::with_cards("");
        host.0.link("lib/libcuda.so.1", library("CUDA_DRIVER"));
        set_variable("CUDA_HOME", sdk("cuda-13/nvidia/cu13"));
        set_variable("CUDA_VISIBLE_DEVICES", "-1");
        assert_mentions(load().unwrap_err(), &["on cuda-13: cudaErrorNoDevice"]);
    });
}

#[test]
fn each_runtimes_line_names_its_file_or_else_its_variable() {
    isolated(60, || {
        let host = Host::with_cards("");
        host.0.write("lib/libamdhip64.so.7", "");
        let error = load().unwrap_err();
        assert_eq!(format!("{error:?}"), error.to_string());
        let lines =
            ["libamdhip64.so.7: is empty", "not found; GPU_INFER_SYS_CUDA_12_LIB can name it"];
        assert_mentions(error, &lines);
    });
}

#[test]
fn of_two_copies_in_the_process_the_one_that_a_search_took_is_used() {
    isolated(60, || {
        let [first, second] = [(); 2].map(|()| Host::with_cards("").hip(7));
        set_variable("GPU_INFER_SYS_HIP_7_LIB", second.0.root());
        // SAFETY: both are mocks.
        unsafe {
            hip::v7::Api::open(first.0.path("lib/libamdhip64.so.7")).unwrap();
            hip::v7::Api::load().unwrap();
            assert!(hip::v7::Api::from_process().unwrap().path().starts_with(second.0.root()));
        }
    });
}

#[test]
fn a_file_that_is_absent_is_not_found_and_one_that_is_empty_is_broken() {
    let tree = Scratch::new();
    // SAFETY: neither loads.
    let kind = |file| unsafe { hip::v7::Api::open(file) }.unwrap_err().kind();
    let kinds = [tree.path("absent"), tree.write("empty", "")].map(kind);
    assert_eq!(kinds, [LoadErrorKind::NotFound, LoadErrorKind::Broken]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn nvrtc_finds_its_builtins_beside_it_and_a_process_with_both_majors_gives_the_runtimes() {
    isolated(60, || {
        let _host = wishing("cuda-12").everything();
        load().unwrap();
        let twelve = sdk("nvrtc-12/nvidia/cuda_nvrtc/lib/libnvrtc.so.12");
        for file in [library("NVRTC"), twelve] {
            // SAFETY: it is the vendor's library.
            unsafe { nvrtc::Api::open(file) }.unwrap();
        }
        assert_eq!(load_nvrtc().unwrap().version().major, 12);
    });
}
