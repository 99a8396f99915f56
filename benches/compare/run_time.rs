//! What a running program pays. The programs are in benches/subjects.

use crate::pairs::{Pairs, Target};
use crate::support::{
    PROJECT, Scratch, cargo, clean, headers, library, pretend, run, sdk, work_folder,
};
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn subject(name: &str) -> PathBuf {
    let mut build = cargo();
    build.current_dir(format!("{PROJECT}/benches/subjects")).env("CARGO_NET_OFFLINE", "false");
    build.env("GPU_INFER_SYS_CUDA_13_LIB", library("CUDA_13"));
    run(build.args(["build", "--release", "--locked"])).success();
    work_folder("consumers/release").join(name)
}

/// It finds the pinned library of that binding, by override and by the system's loader.
pub fn with_library(key: &str, program: impl AsRef<Path>) -> Command {
    let mut command = clean("timeout");
    command.arg("300").arg(program.as_ref()).env(format!("GPU_INFER_SYS_{key}_LIB"), library(key));
    command.env("LD_LIBRARY_PATH", library(key).parent().unwrap());
    command
}

fn printed_number(command: &mut Command) -> f64 {
    run(command).success().parse().unwrap()
}

/// Gives commands that run their arguments on the real HIP, with an image for `on_hip` to load.
pub fn on_pretend_devices() -> impl Fn() -> Command {
    let folder = Scratch::new();
    let command = move || {
        let mut command = clean("timeout");
        command.env("PRETEND_GPU_CPU", "x86-64").arg("1200").args(pretend::with_hip_6()).args([
            "env",
            "-u",
            "MALLOC_PERTURB_",
        ]);
        command.current_dir(folder.root());
        command
    };
    run(command().arg(subject("on_hip")).args(["portable compile", "1"])).success();
    command
}

pub fn load() {
    let program = subject("load");
    for key in ["CUDA_13", "CUTENSOR_MG", "HIP_6", "TRITON"] {
        let ours = || printed_number(with_library(key, &program).arg(key));
        let dlopen = || printed_number(with_library(key, &program).arg(library(key)));
        let what = format!("`load()` of `{key}`, ms");
        Pairs::measure(301, ours, dlopen).report(&what, "`dlopen`", Target::Adds);
    }

    let [many, few] = [10_000, 1000].map(|count| {
        let root = Scratch::new();
        for patch in 0..count {
            root.write(&format!("lib/libamdhip64.so.6.0.{patch}"), "");
        }
        root
    });
    let search = |root: &Scratch| {
        printed_number(clean(&program).arg("NO_HIP_6").env("ROCM_PATH", root.root()))
    };
    Pairs::measure(21, || search(&many), || search(&few)).report(
        "A search past 10,000 unusable files, ms",
        "past 1,000",
        Target::RatioAtMost(12.0),
    );
}

/// On a host with a card, which is a mock's.
pub fn choosing() {
    let program = subject("load");
    let host = Scratch::new();
    host.mock(
        "lib/libcuda.so.1",
        "host.c",
        &["-DDRIVER", "-DVERSION=13000", "-Wl,-soname,libcuda.so.1"],
    );
    host.mock("lib/libcudart.so.13", "host.c", &["-DVERSION=13000", "-Wl,-soname,libcudart.so.13"]);
    for (figure, unit) in [("PORTABLE", "ms"), ("PORTABLE_MB", "MB")] {
        let measure = |rocm: &Path| {
            let mut command = clean(&program);
            printed_number(
                command
                    .arg(figure)
                    .env("CARDS", "90")
                    .env("CUDA_PATH", host.root())
                    .env("ROCM_PATH", rocm),
            )
        };
        let what =
            format!("`gpu_infer_portable::Api::load()` with an unused HIP installed, {unit}");
        Pairs::measure(301, || measure(&sdk("hip-6")), || measure("".as_ref())).report(
            &what,
            "with none",
            Target::Adds,
        );
    }
}

/// A repository whose model `add` is served by this example of this package.
fn serving(manifest: &str, example: &str) -> Scratch {
    let (root, mut build) = (Scratch::new(), cargo());
    build.current_dir(PROJECT).args([
        "build",
        "--release",
        "--manifest-path",
        manifest,
        "--example",
        example,
    ]);
    run(&mut build).success();
    root.copy(
        "backends/add/libtriton_add.so",
        &work_folder(&format!("consumers/release/examples/lib{example}.so")),
    );
    crate::repository::add_model(&root, "add", "");
    root
}

pub fn backend() {
    let safe = serving("crates/triton/Cargo.toml", "triton_add");
    let (raw, driver) = (serving("benches/subjects/Cargo.toml", "triton_raw"), subject("drive"));
    for in_flight in ["1", "64"] {
        let rate = |root: &Scratch| {
            printed_number(
                with_library("TRITON", &driver).args([in_flight, "20000"]).current_dir(root.root()),
            )
        };
        Pairs::measure(41, || rate(&safe), || rate(&raw)).report(
            &format!("`add` on `gpu-infer-triton`, {in_flight} in flight, requests/s"),
            "on the raw binding",
            Target::RatioAtLeast(0.97),
        );
    }
}

pub fn triton() {
    let root = serving("crates/triton/Cargo.toml", "triton_add");
    let in_rust = subject("drive");
    let in_c = root.path("drive");
    let mut compiler = with_library("TRITON", "g++");
    compiler
        .args(["-O2", &format!("{PROJECT}/benches/subjects/drive.c"), "-I"])
        .args(headers("TRITON"));
    run(compiler.arg(library("TRITON")).arg("-o").arg(&in_c)).success();

    for in_flight in ["1", "64"] {
        let rate = |driver: &Path| {
            let mut driver = with_library("TRITON", driver);
            printed_number(driver.args([in_flight, "50000"]).current_dir(root.root()))
        };
        Pairs::measure(101, || rate(&in_rust), || rate(&in_c)).report(
            &format!("Triton in-process, {in_flight} in flight, requests/s"),
            "C",
            Target::RatioAtLeast(0.95),
        );
    }
}
