//! What several test binaries share. Each uses only a part.

#![allow(dead_code, unused_imports)]

mod allocator;
#[path = "../../src/catalogue/mod.rs"]
pub mod catalogue;
mod consumer;
mod fakes;
mod pins;
pub mod pretend;
mod process;
#[path = "../../build/rules/mod.rs"]
pub mod rules;
#[path = "../../src/version.rs"]
pub mod version;

pub use allocator::{CountingAllocator, allocations, live_bytes};
pub use consumer::{Consumer, cargo, examples, work_folder};
pub use fakes::{Fake, RUNTIME_KEYS};
pub use pins::*;
pub use process::{Outcome, clean, isolated, isolated_under, isolated_with, run, set_variable};

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The workspace's folder, which each test binary names from its own package's.
pub const PROJECT: &str = crate::PROJECT;

/// A temporary folder, whose name has a space and letters beyond ASCII.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("größe 字 ").tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// Its parent folders exist.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.root().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) -> PathBuf {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
        self.path(name)
    }

    pub fn copy(&self, name: &str, from: &Path) -> PathBuf {
        run(Command::new("cp").arg("-rT").arg(from).arg(self.path(name))).success();
        self.path(name)
    }

    /// Builds `tests/mocks/<source>` as the shared library `name`.
    pub fn mock(&self, name: &str, source: &str, flags: &[&str]) -> PathBuf {
        let mut cc = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
        cc.args(["-shared", "-fPIC", "-o"]).arg(self.path(name));
        run(cc.arg(format!("{PROJECT}/tests/mocks/{source}")).args(flags)).success();
        self.path(name)
    }
}

/// Replaces the first `old`, which must be there.
pub fn edit(file: &Path, old: &str, new: &str) {
    let text = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
    assert!(text.contains(old), "{} lacks {old:?}", file.display());
    fs::write(file, text.replacen(old, new, 1)).unwrap();
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

pub fn text(c_string: *const std::ffi::c_char) -> String {
    assert!(!c_string.is_null());
    // SAFETY: the tests pass only strings that the libraries return.
    unsafe { std::ffi::CStr::from_ptr(c_string) }.to_string_lossy().into_owned()
}

/// The variants for which the library has another string than we do.
pub fn disagreeing<E: Copy + std::fmt::Display>(
    all: &[E],
    theirs: impl Fn(E) -> String,
) -> Vec<String> {
    all.iter()
        .filter(|&&ours| theirs(ours) != ours.to_string())
        .map(|&ours| format!("{ours}: {}", theirs(ours)))
        .collect()
}
