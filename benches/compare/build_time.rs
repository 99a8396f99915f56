//! What a build costs.

use crate::pairs::{Pairs, Target};
use crate::script::Script;
use crate::support::{PROJECT, Scratch, cargo, pinned_includes, run};
use std::process::Command;

fn this_crate(features: &[&str]) -> String {
    format!(
        "gpu-infer-sys = {{ path = {PROJECT:?}, default-features = false, features = {features:?} }}"
    )
}

fn cudarc(apis: &[&str]) -> String {
    format!(
        "cudarc = {{ version = '=0.19.10', default-features = false, \
         features = {:?} }}",
        [&["std", "dynamic-loading", "cuda-13040"], apis].concat()
    )
}

/// Of all the child processes that have ended.
fn usage() -> libc::rusage {
    // SAFETY: all zeroes are a valid `rusage`, and the pointer is to a live one.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    }
}

fn cpu_seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let total = || -> f64 {
        let times = [usage().ru_utime, usage().ru_stime];
        times.iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
    };
    let before = total();
    work();
    total() - before
}

/// Of the largest process that `command` runs. `usage` would count earlier commands too.
fn peak_mebibytes(command: &mut Command) -> i64 {
    let id = command.spawn().unwrap().id() as libc::pid_t;
    let mut status = 0;
    let mut usage = usage();
    // SAFETY: both pointers are to live values, and nothing else waits for this child.
    let ended = unsafe { libc::wait4(id, &mut status, 0, &mut usage) };
    assert_eq!((ended, status), (id, 0), "{command:?} failed");
    usage.ru_maxrss / 1024
}

/// An empty library with one dependency.
struct Dependant(Scratch);

impl Dependant {
    fn new(dependency: &str) -> Self {
        let dependant = Self(Scratch::new());
        let package = "[package]\nname = 'dependant'\nedition = '2024'\n[dependencies]";
        dependant.0.write("Cargo.toml", format!("{package}\n{dependency}"));
        dependant.0.write("src/lib.rs", "");
        run(dependant.cargo("fetch").env("CARGO_NET_OFFLINE", "false")).success();
        dependant
    }

    fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = cargo();
        cargo.current_dir(self.0.root()).env_remove("CARGO_TARGET_DIR").args(arguments.split(' '));
        cargo
    }

    fn clean_build(&self) -> f64 {
        run(&mut self.cargo("clean")).success();
        cpu_seconds(|| run(&mut self.cargo("build")).success())
    }
}

fn compare(what: &str, ours: &str, name: &str, theirs: &str, target: Target) {
    let (ours, theirs) = (Dependant::new(ours), Dependant::new(theirs));
    let pairs = Pairs::measure(5, || ours.clean_build(), || theirs.clean_build());
    pairs.report(&format!("Clean debug build, {what}, CPU s"), name, target);
}

pub fn clean_builds() {
    compare(
        "`cuda-13` + `load`",
        &this_crate(&["cuda-13", "load"]),
        "cudarc's `runtime`",
        &cudarc(&["runtime"]),
        Target::RatioAtMost(1.25),
    );
    compare(
        "`gpu-infer-portable`",
        &format!("gpu-infer-portable.path = '{PROJECT}/crates/portable'"),
        "cudarc's `runtime`, `driver` and `nvrtc`",
        &cudarc(&["runtime", "driver", "nvrtc"]),
        Target::RatioAtMost(2.0),
    );
}

pub fn generation() {
    let dependant = Dependant::new(&format!("gpu-infer-sys = {{ path = {PROJECT:?} }}"));
    let build = |mode: &str| {
        let mut build = dependant.cargo("build --quiet");
        build.envs(pinned_includes()).env("GPU_INFER_SYS_BINDINGS", mode);
        build
    };
    let mut peak = 0;
    let whole = cpu_seconds(|| peak = peak_mebibytes(&mut build("headers")));
    // The dependencies cost the same either way, and would only add noise to the difference.
    let rebuild = |mode: &str| {
        run(&mut dependant.cargo("clean -p gpu-infer-sys")).success();
        cpu_seconds(|| run(&mut build(mode)).success())
    };
    Pairs::measure(5, || rebuild("headers"), || rebuild("bundled")).report(
        "This crate, default features, bindgen on all six, CPU s",
        "bundled",
        Target::Adds,
    );
    println!(
        "| That build with its dependencies ({whole:.0} CPU s), largest process, MiB | {peak} | | | |"
    );
}

/// With `scale` times as many enums and functions as CUDA 13 has, and nothing else.
fn synthetic_headers(scale: usize) -> Scratch {
    let comment =
        format!("/**\n{} */\n", " * Does what \\p size and ::cudaError say.\n".repeat(30));
    let mut text = "#define CUDART_VERSION 13000\nenum cudaError { cudaSuccess };\n".to_owned();
    for number in 0..88 * scale {
        let values: String =
            (0..9).map(|n| format!("cudaKind{number}Is{n}, /**< One. */\n")).collect();
        text += &format!("{comment}enum cudaKind{number} {{\n{values}}};\n");
    }
    for number in 0..338 * scale {
        let parameters = format!("void *data, int size, enum cudaKind{} kind", number / 4);
        text += &format!("{comment}enum cudaError cudaDo{number}({parameters});\n");
    }
    let folder = Scratch::new();
    folder.write("cuda_runtime_api.h", text);
    for empty in ["library_types.h", "driver_types.h", "crt/host_defines.h"] {
        folder.write(empty, "");
    }
    folder
}

pub fn scaling() {
    let generate = |headers: &Scratch| {
        let script = Script::new("CUDA_13").env("GPU_INFER_SYS_CUDA_13_INCLUDE", headers.root());
        cpu_seconds(|| assert_eq!(script.run().origin("CUDA_13"), "headers 13.0.0"))
    };
    let large = synthetic_headers(10);
    let usual = synthetic_headers(1);
    Pairs::measure(5, || generate(&large), || generate(&usual)).report(
        "Generating from ten times the enums and functions, CPU s",
        "the usual size",
        Target::RatioAtMost(12.0),
    );
}
