//! Crates that depend on this one, built the way a user would.

use super::{Outcome, PROJECT, Scratch, all_features, clean, library, run};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Kept between runs, so that dependencies compile once.
pub fn work_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

pub fn cargo() -> Command {
    let mut cargo = clean(env!("CARGO"));
    cargo.env("CARGO_TARGET_DIR", work_folder("consumers")).env("CARGO_INCREMENTAL", "0");
    cargo.env("CARGO_NET_OFFLINE", "true").env("CARGO_TERM_COLOR", "never");
    cargo
}

/// Builds the examples of every crate, and gives their folder.
pub fn examples() -> PathBuf {
    let mut build = cargo();
    build.env("CARGO_TARGET_DIR", work_folder("examples")).current_dir(PROJECT);
    build.args(["build", "--examples", "--no-default-features"]);
    build.args([
        "--package=gpu-infer-sys",
        "--package=gpu-infer-portable",
        "--package=gpu-infer-triton",
        "--features",
    ]);
    run(build.arg(format!("{} load gpu-infer-portable/triton", all_features()))).success();
    work_folder("examples/debug/examples")
}

pub struct Consumer {
    pub folder: Scratch,
    variables: Vec<(String, PathBuf)>,
    /// Consumers share one target folder, and one name for their program.
    _turn: MutexGuard<'static, ()>,
}

impl Consumer {
    /// `features` are separated by spaces; the default ones are off.
    pub fn new(features: &str, main: &str) -> Self {
        Self::from_source(&format!("path = {PROJECT:?}"), features, main)
    }

    pub fn from_source(source: &str, features: &str, main: &str) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let features: Vec<&str> = features.split_whitespace().collect();
        let folder = Scratch::new();
        let manifest = format!(
            "[package]\nname = 'consumer'\nedition = '2024'\n[dependencies]\n\
             gpu-infer-sys = {{ {source}, default-features = false, features = {features:?} }}\n"
        );
        folder.write("Cargo.toml", manifest);
        folder.write("Cargo.lock", fs::read(format!("{PROJECT}/Cargo.lock")).unwrap());
        folder.write("src/main.rs", main);
        Self { folder, variables: Vec::new(), _turn: turn }
    }

    /// Adds to the manifest, which ends in its dependencies.
    pub fn manifest(self, lines: &str) -> Self {
        let manifest = fs::read_to_string(self.folder.path("Cargo.toml")).unwrap();
        self.folder.write("Cargo.toml", manifest + lines);
        self
    }

    pub fn file(self, name: &str, text: &str) -> Self {
        self.folder.write(name, text);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.to_owned(), value.as_ref().into()));
        self
    }

    /// Links the pinned library of a binding, with the build script from docs/linking.md.
    pub fn with_run_path(self, key: &str) -> Self {
        let script = format!(
            r#"fn main() {{
                let folder = std::env::var("DEP_GPU_INFER_SYS_{key}_LIB_DIR").unwrap();
                println!("cargo::rustc-link-arg=-Wl,--disable-new-dtags,-rpath,{{folder}}");
            }}"#
        );
        let folder = library(key).parent().unwrap().to_owned();
        self.file("build.rs", &script).env(&format!("GPU_INFER_SYS_{key}_LIB"), folder)
    }

    /// Names the oldest pinned headers of each binding that has several.
    pub fn with_oldest_headers(mut self) -> Self {
        for key in super::keys().filter(|key| !super::pinned(key, "oldest").is_empty()) {
            let folders = std::env::join_paths(super::pinned(key, "oldest")).unwrap();
            self = self.env(&format!("GPU_INFER_SYS_{key}_INCLUDE"), folders);
        }
        self
    }

    /// Builds, and tells whether that compiled the crate under test.
    pub fn rebuilds(&self) -> bool {
        let outcome = self.cargo("build");
        let compiled = outcome.stderr.contains("Compiling gpu-infer-sys");
        outcome.success();
        compiled
    }

    /// `arguments` are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut cargo = cargo();
        cargo.current_dir(self.folder.root()).envs(self.variables.iter().cloned());
        cargo.args(arguments.split_whitespace());
        cargo
    }

    pub fn cargo(&self, arguments: &str) -> Outcome {
        run(&mut self.command(arguments))
    }

    /// The program that was built last, to run without the library path that `cargo run` sets.
    pub fn program(&self) -> Command {
        let mut program = clean("timeout");
        program.arg("60").arg(work_folder("consumers/debug/consumer"));
        program
    }
}
