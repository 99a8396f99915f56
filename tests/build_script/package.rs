//! The crates as people get them: packaged, from git, and beside cudarc.

#![cfg(target_os = "linux")]

use crate::support::*;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// A crate that is published: its name, its folder in the repository, and what its README's example prints.
struct Published(&'static str, &'static str, &'static str);

const PUBLISHED: &[Published] = &[
    Published("gpu-infer-sys", ".", "GPU\nCUDA 13000\n"),
    Published("gpu-infer-portable", "crates/portable", "cuda-13 13.0.0 gave 0x"),
    Published("gpu-infer-triton", "crates/triton", ""),
];

/// The archives' folder.
static PACKAGES: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut package = cargo();
    package.args(["package", "--allow-dirty", "--no-default-features", "--no-verify"]);
    package.args(PUBLISHED.iter().map(|published| format!("--package={}", published.0)));
    run(package.current_dir(PROJECT)).success();
    work_folder("consumers/package")
});

fn archive(name: &str) -> PathBuf {
    PACKAGES.join(format!("{name}-{}.crate", env!("CARGO_PKG_VERSION")))
}

fn first_block<'a>(readme: &'a str, language: &str) -> &'a str {
    let (_, rest) = readme.split_once(&format!("```{language}")).unwrap();
    rest.split_once('\n').unwrap().1.split_once("```").unwrap().0
}

/// A program that is the README's dependency and its example, with `patch` as the crates' source.
fn from_the_readme(readme: &str, patch: &str) -> Consumer {
    let manifest = format!(
        "[package]\nname = 'consumer'\nedition = '2024'\n[dependencies]\n{}[patch.crates-io]\n{patch}",
        first_block(readme, "toml")
    );
    let source = first_block(readme, "rust");
    // A backend has no `main`.
    let main = if source.contains("fn main") { "" } else { "fn main() {}" };
    Consumer::new("", &format!("{source}{main}")).file("Cargo.toml", &manifest)
}

/// The runtime is a fake, so that it has a device.
fn assert_prints(consumer: Consumer, start: &str) {
    let tree = Scratch::new();
    let (variable, file) = Fake::new("CUDA_13").build(&tree);
    let version = pinned_version("CUDA_13");
    let start = start.replace("13000", &pinned_number("CUDA_13")).replace("13.0.0", &version);
    let printed = consumer.env(variable, file).cargo("run").success();
    assert!(printed.starts_with(&start), "{printed}");
}

#[test]
#[ignore = "needs the dependencies of every target, which scripts/test fetches"]
fn each_package_holds_only_our_files() {
    let ours = [".rs", ".md", ".toml", ".orig", ".lock", ".json", "-MIT", "-APACHE"];
    let headers = ["/wrapper.h", "/build/include/", "/src/compiler/include/", "/debian.sha256"];
    for Published(name, ..) in PUBLISHED {
        let files = run(Command::new("tar").arg("-tzf").arg(archive(name))).success();
        assert_mentions(&files, &["/LICENSE-MIT", "/LICENSE-APACHE", "/README.md", "/src/lib.rs"]);
        for file in files.lines() {
            let is_ours = ours.iter().any(|ending| file.ends_with(ending))
                || headers.iter().any(|part| file.contains(part));
            assert!(is_ours && !file.contains("/crates/"), "{file} is packaged");
        }
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn each_readmes_example_runs_on_the_packages() {
    let (folder, mut patch) = (Scratch::new(), String::new());
    for Published(name, ..) in PUBLISHED {
        let unpacked = folder.path(&format!("{name}/README.md")).with_file_name("");
        let mut tar = Command::new("tar");
        run(tar.args(["--strip-components=1", "-xzf"]).arg(archive(name)).current_dir(&unpacked))
            .success();
        patch += &format!("{name}.path = {unpacked:?}\n");
    }
    for Published(name, _, start) in PUBLISHED {
        let readme = fs::read_to_string(folder.path(&format!("{name}/README.md"))).unwrap();
        assert_prints(from_the_readme(&readme, &patch), start);
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn each_readmes_example_runs_on_a_git_url() {
    // A repository of the working tree, so that uncommitted changes are tested too.
    let repository = work_folder("repository.git");
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.env("GIT_DIR", &repository).env("GIT_WORK_TREE", PROJECT).current_dir(PROJECT);
        run(git.args(["-c", "user.name=test", "-c", "user.email=test@localhost"]).args(arguments))
            .success()
    };
    git(&["init"]);
    git(&["add", "."]);
    git(&["commit", "--no-gpg-sign", "--allow-empty", "--message=snapshot"]);

    for Published(name, folder, start) in PUBLISHED {
        let readme = fs::read_to_string(format!("{PROJECT}/{folder}/README.md")).unwrap();
        let patch = format!("{name}.git = 'file://{}'", repository.display());
        let consumer = from_the_readme(&readme, &patch);
        // Offline, cargo refuses even a local repository. This flag only keeps it from the registry.
        let mut fetch = consumer.command("-Zno-index-update fetch");
        run(fetch.env("CARGO_NET_OFFLINE", "false").env("RUSTC_BOOTSTRAP", "1")).success();
        assert_prints(consumer, start);
    }
}

#[test]
#[ignore = "needs the pinned SDKs, and cudarc, which scripts/test fetches"]
fn a_stream_handle_passes_to_and_from_cudarc() {
    let mut consumer = cargo();
    consumer.current_dir(format!("{PROJECT}/tests/with_cudarc")).args(["run", "--locked"]);
    consumer.env("LD_LIBRARY_PATH", library("CUDA_13").parent().unwrap());
    assert_eq!(
        run(&mut consumer).success(),
        format!("one runtime, {}\n", pinned_version("CUDA_13"))
    );
}
