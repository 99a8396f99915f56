//! AMD's own HIP, started on the two pretend devices.

use super::{PROJECT, run};
use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// The words before a program. The script has fetched and built by then, which would count against a
/// test's limit.
fn prepared(options: &[&str]) -> Vec<String> {
    let script = format!("{PROJECT}/scripts/pretend-gpu");
    run(Command::new(&script).args(options).arg("true")).success();
    // A read of freed memory then shows.
    let words = ["env", "MALLOC_PERTURB_=165", &script];
    words.iter().chain(options).map(|&word| word.to_owned()).collect()
}

pub fn with_hip_6() -> Vec<String> {
    static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| prepared(&[]));
    WORDS.clone()
}

pub fn with_hip_7() -> Vec<String> {
    static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| prepared(&["--hip-7"]));
    WORDS.clone()
}

pub fn unpacked_hip_7() -> PathBuf {
    env::var_os("UNPACKED_HIP_7").expect("run scripts/test-hip-7").into()
}
