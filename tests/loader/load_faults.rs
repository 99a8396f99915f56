//! Loading, with mocks for what the real libraries cannot be made to do.

#![cfg(all(
    feature = "triton",
    feature = "cuda-13",
    feature = "hip-6",
    feature = "hip-7",
    feature = "load"
))]

use crate::support::{Scratch, assert_mentions, isolated, set_variable as set};
use gpu_infer_sys::cuda::v13::Api;
use gpu_infer_sys::{LoadError, Version, hip, triton};
use std::path::{Path, PathBuf};
use std::sync::Barrier;
use std::{env, ptr, thread};

const OVERRIDE: &str = "GPU_INFER_SYS_CUDA_13_LIB";

fn cudart(tree: &Scratch, name: &str, version: u32) -> PathBuf {
    tree.mock(name, "cudart.c", &[&format!("-DVERSION={version}")])
}

fn load() -> Result<&'static Api, LoadError> {
    // SAFETY: it finds only the mocks, or a real CUDA.
    unsafe { Api::load() }
}

fn open(file: &Path) -> Result<Api, LoadError> {
    // SAFETY: the mocks are safe to load.
    unsafe { Api::open(file) }
}

#[test]
fn a_future_minor_works_and_a_missing_symbol_fails_only_its_call() {
    let tree = Scratch::new();
    let file = cudart(&tree, "anything.bin", 13990);
    let api = open(&file).unwrap();
    assert_eq!((api.version(), api.path()), (Version::new(13, 99, 0), &*file));
    assert!(api.missing().any(|name| name == "cudaFree"));
    assert!(api.missing().all(|name| name != "cudaDeviceSynchronize"));

    // SAFETY: neither call reads memory.
    let (missing, present) =
        unsafe { (api.cudaFree(ptr::null_mut()), api.cudaDeviceSynchronize()) };
    assert_mentions(missing.unwrap_err(), &["cudaFree", "CUDA runtime 13"]);
    assert!(present.unwrap_err().status().is_some());
}

#[test]
fn open_says_why_it_refuses_a_file() {
    let tree = Scratch::new();
    let cases = [
        (cudart(&tree, "old/libcudart.so.13", 12040), "another version, 12.4.0"),
        (cudart(&tree, "new/libcudart.so.13", 14000), "another version, 14.0.0"),
        (
            tree.mock("mute.so", "cudart.c", &["-DVERSION=13000", "-DVERSION_STATUS=3"]),
            "returned status 3",
        ),
        (tree.mock("other.so", "cudart.c", &[]), "does not define cudaRuntimeGetVersion"),
        (
            tree.mock("broken.so", "cudart.c", &["-DVERSION=13000", "-DNEEDS=absent"]),
            "undefined symbol: absent",
        ),
        (tree.write("text.so", "not a library"), "is not an ELF library"),
        (tree.link("dangling.so", "gone"), "No such file"),
        (tree.path("nul\0.so"), "NUL byte"),
    ];
    for (file, reason) in cases {
        assert_mentions(open(&file).unwrap_err(), &[&file.display().to_string(), reason, OVERRIDE]);
    }
}

#[test]
fn a_file_that_only_depends_on_the_library_is_not_the_library() {
    let tree = Scratch::new();
    let real = tree.mock("libreal.so", "cudart.c", &["-DVERSION=13000", "-DDEFINES=x"]);
    let user = tree.mock("libuser.so", "cudart.c", &["-DNEEDS=x", real.to_str().unwrap()]);
    assert_mentions(open(&user).unwrap_err(), &["is another library"]);
}

#[test]
fn triton_before_api_1_29_is_refused() {
    let tree = Scratch::new();
    // SAFETY: the mock is safe to load.
    let error =
        unsafe { triton::Api::open(tree.mock("libtritonserver.so", "triton.c", &["-DMINOR=28"])) };
    assert_mentions(error.unwrap_err(), &["1.29 or later", "another version, 1.28.0"]);
}

#[test]
fn the_search_goes_on_past_what_it_cannot_use() {
    isolated(30, || {
        let tree = Scratch::new();
        cudart(&tree, "a/lib64/libcudart.so.13", 12090);
        tree.link("b/lib/libcudart.so.13", "gone");
        let other_major = cudart(&tree, "b/lib/libcudart.so.12", 12090);
        let right = cudart(&tree, "c/lib/libcudart.so.13", 13010);
        set(OVERRIDE, "");
        set("CUDA_PATH", tree.path("a"));
        set("CUDA_HOME", tree.path("b"));
        set("CUDA_ROOT", tree.path("c/"));
        assert_eq!(load().unwrap().path(), right);
        let mapped = std::fs::read_to_string("/proc/self/maps").unwrap();
        assert!(!mapped.contains(other_major.to_str().unwrap()));
    });
}

#[test]
fn a_file_named_for_another_major_is_still_asked() {
    isolated(30, || {
        let tree = Scratch::new();
        cudart(&tree, "libcudart.so.12", 13020);
        set(OVERRIDE, tree.root());
        assert_eq!(load().unwrap().version(), Version::new(13, 2, 0));
    });
}

#[test]
fn a_wrong_override_is_an_error_and_only_a_success_is_kept() {
    isolated(30, || {
        let tree = Scratch::new();
        let right = cudart(&tree, "toolkit/lib64/libcudart.so.13", 13000);
        set("CUDA_PATH", tree.path("toolkit"));
        set(OVERRIDE, tree.path("typo"));
        assert_mentions(load().unwrap_err(), &["typo", "No such file", "correct it, or unset it"]);
        set(OVERRIDE, cudart(&tree, "old/libcudart.so.12", 12090).parent().unwrap());
        assert_mentions(load().unwrap_err(), &["libcudart.so.12: is of another version, 12.9.0"]);

        set(OVERRIDE, tree.path("toolkit/"));
        assert_eq!(load().unwrap().path(), right);
        set(OVERRIDE, tree.path("typo"));
        assert_eq!(load().unwrap().path(), right);
    });
}

#[test]
fn the_copy_in_the_process_comes_first_whatever_its_name() {
    isolated(30, || {
        let tree = Scratch::new();
        cudart(&tree, "toolkit/lib64/libcudart.so.13", 13000);
        set("CUDA_PATH", tree.path("toolkit"));
        open(&cudart(&tree, "libold.so", 12000)).unwrap_err();
        // SAFETY: only mocks are in the process.
        assert_mentions(unsafe { Api::from_process() }.unwrap_err(), &["libold.so", "12.0.0"]);

        let present = cudart(&tree, "librenamed-1a2b.so", 13030);
        open(&present).unwrap();
        // SAFETY: as above.
        assert_eq!(unsafe { Api::from_process() }.unwrap().path(), present);
        assert_eq!(load().unwrap().path(), present);
    });
}

#[test]
fn an_absent_library_lists_every_place_and_the_working_folder_is_none() {
    isolated(30, || {
        let tree = Scratch::new();
        for name in ["libamdhip64.so.6", "libamdhip64.so.7"] {
            tree.write(name, "a decoy");
        }
        env::set_current_dir(tree.root()).unwrap();
        set("ROCM_PATH", tree.path("rocm"));
        set("HIP_PATH", ".");
        // SAFETY: it finds nothing, or a real HIP. No machine is expected to have both majors.
        let error =
            unsafe { hip::v7::Api::load().err().or_else(|| hip::v6::Api::load().err()) }.unwrap();
        let places = ["this process", "ROCM_PATH=", "the system's loader", "/opt/rocm", "/usr"];
        assert_mentions(&error, &places);
        assert_mentions(
            &error,
            &["cannot open shared object file", &format!("set {}", error.variable())],
        );
        assert!(error.attempts().all(|(_, reason)| !reason.contains("ELF")), "{error}");
    });
}

#[test]
fn sixty_four_threads_get_one_table() {
    isolated(60, || {
        let tree = Scratch::new();
        cudart(&tree, "lib/libcudart.so.13", 13000);
        set("CUDA_PATH", tree.root());
        let start = Barrier::new(64);
        let tables: Vec<&Api> = thread::scope(|scope| {
            let race = || (start.wait(), load().unwrap()).1;
            let threads: Vec<_> = (0..64).map(|_| scope.spawn(race)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        assert!(tables.iter().all(|&table| ptr::eq(table, tables[0])));
    });
}
