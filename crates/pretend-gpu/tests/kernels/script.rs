//! scripts/pretend-gpu.

use crate::support::{PROJECT, Scratch, assert_mentions, clean, run};
use std::process::Command;

fn check(options: &[&str]) {
    let folder = Scratch::new();
    let script = || -> Command {
        let mut script = clean(format!("{PROJECT}/scripts/pretend-gpu"));
        script.args(options).current_dir(folder.root());
        script
    };
    folder.write("some words", "here");
    let outcome = run(script().args(["sh", "-c", r#"cat "$0"; exit 7"#, "some words"]));
    assert_eq!((outcome.status.code(), &*outcome.stdout), (Some(7), "here"), "{}", outcome.stderr);
    assert_mentions(run(&mut script()).failure(), &["usage: "]);
    assert_mentions(run(script().arg("absent-program")).failure(), &["absent-program"]);
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn a_program_keeps_its_folder_output_and_status_on_the_hip_library() {
    check(&[]);
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn a_program_keeps_its_folder_output_and_status_with_debians_hip_7() {
    check(&["--hip-7"]);
}
