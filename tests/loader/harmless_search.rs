//! Looking for a library runs nothing that is not taken, and survives whatever lies about.

#![cfg(all(
    target_os = "linux",
    feature = "cuda-13",
    feature = "hip-6",
    feature = "hip-7",
    feature = "load"
))]

use crate::support::{
    Scratch, assert_mentions, isolated, isolated_under, run, set_variable as set,
};
use gpu_infer_sys::Version;
use gpu_infer_sys::cuda::v13;
use gpu_infer_sys::hip::{v6, v7};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// `has_run(name)` tells whether its initialiser has.
fn noisy(tree: &Scratch, file: &str, name: &str, flags: &[&str]) -> PathBuf {
    tree.mock(file, "noisy.c", &[&[&*format!("-DNAME=\"{name}\"")], flags].concat())
}

fn has_run(name: &str) -> bool {
    env::var_os(format!("RAN_{name}")).is_some()
}

fn cudart(tree: &Scratch, file: &str, name: &str, major: u32) -> PathBuf {
    noisy(
        tree,
        file,
        name,
        &["-DMARKER=cudaRuntimeGetVersion", &format!("-Wl,-soname,libcudart.so.{major}")],
    )
}

/// As in the real ones, each major needs its own HSA library under one soname.
fn rocm(tree: &Scratch, folder: &str, file: &str, major: u32) -> PathBuf {
    let (hsa, symbol) = ("libhsa-runtime64.so.1", format!("hsa_{major}"));
    let flags = [format!("-DDEFINES={symbol}"), format!("-Wl,-soname,{hsa}")];
    let hsa = noisy(tree, &format!("{folder}/{hsa}"), &symbol, &[&flags[0], &flags[1]]);
    let (needs, soname) =
        (format!("-DNEEDS={symbol}"), format!("-Wl,-soname,libamdhip64.so.{major}"));
    let flags = ["-DMARKER=hipRuntimeGetVersion", &needs, &soname, hsa.to_str().unwrap()];
    noisy(tree, &format!("{folder}/{file}"), &format!("hip_{major}"), &flags)
}

fn load_cuda() -> Result<&'static v13::Api, gpu_infer_sys::LoadError> {
    // SAFETY: it finds only the mocks, or a real CUDA.
    unsafe { v13::Api::load() }
}

#[test]
fn trying_one_major_of_hip_leaves_the_next_unharmed() {
    isolated(60, || {
        let tree = Scratch::new();
        rocm(&tree, "old/lib", "libamdhip64.so.5", 5);
        rocm(&tree, "venv/lib/python3.12/site-packages/torch/lib", "libamdhip64.so", 8);
        let right = rocm(&tree, "conda/lib", "libamdhip64.so.6", 6);
        set("GPU_INFER_SYS_HIP_7_LIB", tree.path("old"));
        set("ROCM_PATH", tree.path("old"));
        set("VIRTUAL_ENV", tree.path("venv"));
        set("CONDA_PREFIX", tree.path("conda"));
        // SAFETY: they find only the mocks.
        let (seven, six) = unsafe { (v7::Api::load().unwrap_err(), v6::Api::load().unwrap()) };
        assert_mentions(seven, &["it is libamdhip64.so.5, not libamdhip64.so.7"]);
        assert_eq!(six.path(), right);
        assert_eq!(
            ["hip_5", "hsa_5", "hip_8", "hsa_8", "hip_6"].map(has_run),
            [false, false, false, false, true]
        );
    });
}

#[test]
fn a_library_that_fails_to_load_leaves_no_dependency_behind() {
    isolated(60, || {
        let tree = Scratch::new();
        let broken = rocm(&tree, "seven", "libamdhip64.so.7", 7);
        noisy(
            &tree,
            "seven/libhsa-runtime64.so.1",
            "unfit",
            &["-Wl,-soname,libhsa-runtime64.so.1"],
        );
        let right = rocm(&tree, "six", "libamdhip64.so.6", 6);
        // SAFETY: they are mocks.
        unsafe {
            assert_mentions(v7::Api::open(broken).unwrap_err(), &["undefined symbol: hsa_7"]);
            v6::Api::open(right).unwrap();
        }
    });
}

#[test]
fn a_file_that_is_no_whole_library_of_ours_is_refused_without_being_run() {
    isolated(60, || {
        let tree = Scratch::new();
        let good = fs::read(cudart(&tree, "good.so", "patched", 13)).unwrap();
        let patched = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
        run(Command::new("mkfifo").arg(tree.path("fifo"))).success();
        for (file, reason) in [
            (tree.write("cut", &good[..4200]), "is cut short"),
            (tree.write("empty", ""), "is empty"),
            (tree.write("narrow", patched(4, 1)), "is 32-bit"),
            (tree.write("foreign", patched(18, 243)), "is for another architecture"),
            (tree.path("fifo"), "is not a regular file"),
            (cudart(&tree, "libcudart.so.13", "twelve", 12), "it is libcudart.so.12"),
            (noisy(&tree, "other", "other", &[]), "is another library"),
        ] {
            // SAFETY: none of them is loaded.
            assert_mentions(unsafe { v13::Api::open(file) }.unwrap_err(), &[reason]);
        }
        assert_eq!(["patched", "twelve", "other"].map(has_run), [false; 3]);
    });
}

#[test]
fn a_file_that_tells_its_major_is_taken_although_its_version_call_fails() {
    let tree = Scratch::new();
    for style in ["gnu", "sysv"] {
        let flags = [
            "-DVERSION=0",
            "-DVERSION_STATUS=35",
            "-Wl,-soname,libcudart.so.13",
            &format!("-Wl,--hash-style={style}"),
        ];
        // SAFETY: it is a mock.
        let api = unsafe { v13::Api::open(tree.mock(style, "cudart.c", &flags)) }.unwrap();
        assert_eq!(api.version(), Version::new(13, 0, 0));
        assert!(
            api.symbol(c"cudaDeviceSynchronize").is_some() && api.symbol(c"cudaFree").is_none()
        );
    }
}

#[test]
fn the_systems_loader_is_not_let_loose_on_a_bad_file() {
    // It reads its path once, when the process starts.
    let parent = Scratch::new();
    let tree = env::var_os("LOADER_TREE").map_or(parent.root().to_owned(), PathBuf::from);
    cudart(&parent, "twelve/libcudart.so.13", "twelve", 12);
    let good = fs::read(cudart(&parent, "good/libcudart.so.13", "good", 13)).unwrap();
    parent.write("cut/libcudart.so.13", &good[..4200]);
    let path = env::join_paths(["cut", "twelve", "good"].map(|folder| tree.join(folder))).unwrap();
    let variables = [("LOADER_TREE", tree.as_os_str()), ("LD_LIBRARY_PATH", &path)];
    let [first, second] =
        variables.map(|(name, value)| format!("{name}={}", value.to_str().unwrap()));
    isolated_under(&["env", &first, &second], 60, || {
        assert_eq!(load_cuda().unwrap().path(), tree.join("good/libcudart.so.13"));
        assert!(!has_run("twelve"));
    });
}

#[test]
fn looking_through_the_process_from_an_initialiser_runs_no_other() {
    extern "C" fn look() {
        // SAFETY: no CUDA is in the process.
        unsafe { v13::Api::from_process() }.unwrap_err();
        set("RAN_EARLY", has_run("later").to_string());
    }
    isolated(60, || {
        let tree = Scratch::new();
        let first = noisy(&tree, "libfirst.so", "first", &["-DDEFINES=x", "-DCALLS_BACK=\"LOOK\""]);
        let later = noisy(
            &tree,
            "liblater.so",
            "later",
            &["-DNEEDS=x", "-DDEFINES=y", first.to_str().unwrap()],
        );
        let top = noisy(&tree, "libtop.so", "top", &["-DNEEDS=y", later.to_str().unwrap()]);
        set("LOOK", (look as extern "C" fn() as usize).to_string());
        // SAFETY: they are mocks.
        let _top = unsafe { libloading::Library::new(top) }.unwrap();
        assert_eq!((&*env::var("RAN_EARLY").unwrap(), has_run("later")), ("false", true));
    });
}

#[test]
fn a_folder_that_cannot_be_listed_says_so() {
    isolated(60, || {
        let tree = Scratch::new();
        let file = cudart(&tree, "lib/libcudart.so.13", "hidden", 13);
        let allow = |folder: &Path, mode| {
            fs::set_permissions(folder, fs::Permissions::from_mode(mode)).unwrap()
        };
        let load_with_mode = |mode| {
            allow(&tree.path("lib"), mode);
            // SAFETY: the calls take no pointers. They have an effect only for root, who may list anything.
            let loaded =
                unsafe { (libc::seteuid(65534), load_cuda(), libc::seteuid(libc::getuid())).1 };
            allow(&tree.path("lib"), 0o755);
            loaded
        };
        allow(tree.root(), 0o755);
        set("GPU_INFER_SYS_CUDA_13_LIB", tree.root());
        assert_mentions(load_with_mode(0).unwrap_err(), &["cannot list", "lib: Permission denied"]);
        assert_eq!(load_with_mode(0o111).unwrap().path(), file);
    });
}
