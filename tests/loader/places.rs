//! The search, on fake trees of each layout. It takes its machine as data, so none is needed.

use crate::search;

use crate::search::names::{self, Major};
use crate::search::{Goal, Place, Search};
use crate::support::{Scratch, catalogue, version};
use catalogue::*;

#[derive(Clone, Copy)]
struct Machine<'a> {
    /// In a value, `@` stands for the root of the tree.
    variables: &'a [(&'a str, &'a str)],
    arch: &'a str,
    windows: bool,
    cross_from: Option<&'a str>,
    runtime_major: Option<u32>,
}

const LINUX: Machine = Machine {
    variables: &[],
    arch: "x86_64",
    windows: false,
    cross_from: None,
    runtime_major: None,
};
const WINDOWS: Machine = Machine { variables: &[("ProgramFiles", "@/PF")], windows: true, ..LINUX };

/// Makes the files, and lists in order those that the search would try.
fn found(machine: Machine, binding: &Binding, goal: Goal, files: &[&str]) -> Vec<String> {
    let tree = Scratch::new();
    files.iter().for_each(|file| drop(tree.write(file, "")));
    let variable = |name: &str| {
        let (_, value) = machine.variables.iter().find(|pair| pair.0 == name)?;
        Some(value.replace('@', tree.root().to_str().unwrap()).into())
    };
    let Machine { arch, windows, cross_from, runtime_major, .. } = machine;
    let search = Search {
        variable: &variable,
        file_system_root: tree.root(),
        arch,
        windows,
        cross_from,
        runtime_major,
    };

    let mut tried = Vec::new();
    search.find(&binding.library.places, goal, &mut |place| {
        match place {
            Place::Process => tried.push("process".to_owned()),
            Place::SystemLoader => tried.push("loader".to_owned()),
            Place::Folders { folders, .. } => {
                let files = folders.iter().flat_map(|folder| match goal {
                    Goal::Headers => {
                        binding.headers.files.iter().map(|name| folder.join(name)).collect()
                    }
                    _ => search.library_files(folder, &binding.library),
                });
                let files = files.filter(|file| file.exists());
                for file in files {
                    let file = file.strip_prefix(tree.root()).unwrap().display().to_string();
                    if !tried.contains(&file) {
                        tried.push(file);
                    }
                }
            }
        }
        false
    });
    tried
}

#[track_caller]
fn assert_finds_in_order(machine: Machine, binding: &Binding, goal: Goal, files: &[&str]) {
    assert_eq!(found(machine, binding, goal, files), files);
}

#[test]
fn loading_follows_the_documented_order() {
    let variables = &[
        ("CUDA_PATH", "@/a"),
        ("CUDA_HOME", "@/b/"),
        ("CUDA_ROOT", "@/c"),
        ("CUDA_TOOLKIT_PATH", "@/d"),
        ("VIRTUAL_ENV", "@/venv"),
        ("CONDA_PREFIX", "@/conda"),
        ("NVHPC_ROOT", "@/hpc"),
        ("HOME", "@/home"),
    ];
    let order = [
        "process",
        "a/lib64/libcudart.so.13",
        "b/lib/libcudart.so.13",
        "c/targets/x86_64-linux/lib/libcudart.so.13",
        "d/libcudart.so.13",
        "hpc/cuda/lib64/libcudart.so.13",
        "hpc/cuda/13.0/lib64/libcudart.so.13",
        "venv/lib/python3.12/site-packages/nvidia/cu13/lib/libcudart.so.13",
        "conda/lib/libcudart.so.13",
        "loader",
        "usr/local/cuda/lib64/libcudart.so.13",
        "usr/local/cuda-13.10/lib64/libcudart.so.13",
        "usr/local/cuda-13.9/lib64/libcudart.so.13",
        "opt/cuda/lib64/libcudart.so.13",
        "usr/lib/x86_64-linux-gnu/libcudart.so.13",
        "home/.local/lib/python3.12/site-packages/nvidia/cu13/lib/libcudart.so.13",
        "usr/local/lib/python3.12/dist-packages/nvidia/cu13/lib/libcudart.so.13",
        "usr/lib/python3/dist-packages/nvidia/cu13/lib/libcudart.so.13",
        "usr/lib64/python3.12/site-packages/nvidia/cu13/lib/libcudart.so.13",
    ];
    assert_finds_in_order(Machine { variables, ..LINUX }, &CUDA_13, Goal::Load, &order);
}

#[test]
fn each_vendor_has_its_variables_and_roots() {
    let variables = &[
        ("ROCM_PATH", "@/r"),
        ("HIP_PATH", "@/h"),
        ("ROCM_HOME", "@/home"),
        ("CUTENSOR_ROOT", "@/t"),
        ("VIRTUAL_ENV", "@/v"),
    ];
    let machine = Machine { variables, ..LINUX };
    let hip = [
        "r/lib/libamdhip64.so.7",
        "r/core-7.14/lib/libamdhip64.so.7",
        "h/lib/libamdhip64.so",
        "home/lib/libamdhip64.so.7",
        "opt/rocm/lib/libamdhip64.so.7",
        "opt/rocm/core-7.15/lib/libamdhip64.so.7",
        "opt/rocm/core-7.14/lib/libamdhip64.so.7",
        "opt/rocm-7.1.0/lib/libamdhip64.so.7.1.70100",
    ];
    assert_finds_in_order(machine, &HIP_7, Goal::Link, &hip);
    let cutensor = [
        "t/lib/13/libcutensorMg.so.2",
        "t/lib/12/libcutensorMg.so.2",
        "v/lib/python3.9/site-packages/cutensor/lib/libcutensorMg.so.2",
        "usr/lib/x86_64-linux-gnu/libcutensor/13/libcutensorMg.so.2",
    ];
    assert_finds_in_order(machine, &CUTENSOR_MG, Goal::Link, &cutensor);
    let for_12 =
        found(Machine { runtime_major: Some(12), ..machine }, &CUTENSOR_MG, Goal::Link, &cutensor);
    assert_eq!(for_12[..2], [cutensor[1], cutensor[0]]);
    let driver = [
        "usr/lib/wsl/lib/libcuda.so.1",
        "run/opengl-driver/lib/libcuda.so.1",
        "usr/local/nvidia/lib64/libcuda.so.1",
    ];
    assert_finds_in_order(machine, &catalogue::CUDA_DRIVER, Goal::Link, &driver);
    let triton = [
        "v/lib/python3.9/site-packages/nvidia_pytriton.libs/libtritonserver-717102f0.so",
        "opt/tritonserver/lib/libtritonserver.so",
    ];
    assert_finds_in_order(machine, &TRITON, Goal::Link, &triton);
}

#[test]
fn headers_are_found_in_toolkits_and_across_two_wheels() {
    let machine =
        Machine { variables: &[("VIRTUAL_ENV", "@/v"), ("CONDA_PREFIX", "@/c")], ..LINUX };
    let files = [
        "v/lib/python3.12/site-packages/nvidia/cuda_runtime/include/cuda_runtime_api.h",
        "v/lib/python3.12/site-packages/nvidia/cuda_nvcc/include/crt/host_defines.h",
        "c/targets/x86_64-linux/include/cuda_runtime_api.h",
        "usr/local/cuda-12.4/include/cuda_runtime_api.h",
        "usr/include/cuda_runtime_api.h",
        "usr/include/cuda/cuda_runtime_api.h",
    ];
    assert_finds_in_order(machine, &CUDA_12, Goal::Headers, &files);

    let inactive = "usr/lib/python3/dist-packages/nvidia/cu13/include/cuda_runtime_api.h";
    assert_eq!(found(LINUX, &CUDA_13, Goal::Headers, &[inactive]), [""; 0]);
}

#[test]
fn only_the_librarys_own_names_count_and_the_versioned_one_comes_first() {
    let names = ["libcudart.so.12", "libcudart.so", "libcudart-09529672.so.12.6.77"];
    let others =
        ["libcudart_static.a", "libcudartx.so", "libcudart.so.12.txt", "stubs/libcudart.so"];
    let path = |name: &&str| format!("opt/cuda/lib/{name}");
    let files: Vec<String> = names.iter().chain(&others).map(path).collect();
    let files: Vec<&str> = files.iter().map(String::as_str).collect();
    assert_eq!(found(LINUX, &CUDA_12, Goal::Link, &files), files[..3]);
}

#[test]
fn empty_and_relative_variables_never_lead_to_the_working_folder() {
    let search = Search {
        variable: &|name| Some(if name.starts_with("CUDA") { "" } else { ":.:src" }.into()),
        file_system_root: "/nowhere".as_ref(),
        arch: "x86_64",
        windows: false,
        cross_from: None,
        runtime_major: None,
    };
    for goal in [Goal::Headers, Goal::Link, Goal::Load] {
        search.find(&CUDA_13.library.places, goal, &mut |place| {
            assert!(!matches!(place, Place::Folders { folders, .. } if !folders.is_empty()));
            false
        });
    }
}

#[test]
fn a_cross_build_takes_the_targets_folders_and_then_the_rest_of_its_sysroot() {
    let files = [
        "usr/local/cuda/targets/aarch64-linux/lib/libcudart.so.13",
        "usr/local/cuda/targets/sbsa-linux/lib/libcudart.so.13",
        "usr/lib/aarch64-linux-gnu/libcudart.so.13",
        "usr/local/cuda/lib64/libcudart.so.13",
        "host/lib64/libcudart.so.13",
        "usr/local/cuda/targets/x86_64-linux/lib/libcudart.so.13",
        "usr/lib/x86_64-linux-gnu/libcudart.so.13",
        "path/libcudart.so.13",
    ];
    let cross = Machine {
        variables: &[("LD_LIBRARY_PATH", "@/path"), ("CUDA_PATH", "@/host")],
        cross_from: Some("x86_64"),
        ..LINUX
    };
    assert_eq!(
        found(Machine { arch: "aarch64", ..cross }, &CUDA_13, Goal::Link, &files),
        files[..4]
    );
    assert_eq!(found(cross, &CUDA_13, Goal::Link, &files), [files[3], files[5], files[6]]);
}

#[test]
fn windows_has_its_own_names_and_folders() {
    let cuda = |file: &str| format!("PF/NVIDIA GPU Computing Toolkit/CUDA/{file}");
    let (new, old) = (cuda("v13.0/bin/x64/cudart64_13.dll"), cuda("v12.9/bin/CUDART64_12.DLL"));
    assert_eq!(found(WINDOWS, &CUDA_13, Goal::Link, &[&new, &old]), [&*new]);
    assert_eq!(found(WINDOWS, &CUDA_12, Goal::Link, &[&new, &old]), [&*old]);
    assert_finds_in_order(WINDOWS, &HIP_6, Goal::Link, &["PF/AMD/ROCm/6.2/bin/amdhip64_6.dll"]);

    let variables =
        &[("VIRTUAL_ENV", "@/v"), ("CONDA_PREFIX", "@/c"), ("PATH", "@/p"), ("APPDATA", "@/a")];
    let order = [
        "process",
        "v/Lib/site-packages/cutensor/bin/cutensorMg.dll",
        "c/Library/bin/cutensorMg.dll",
        "loader",
        "p/cutensorMg.dll",
        "a/Python/Python312/site-packages/cutensor/bin/cutensorMg.dll",
    ];
    assert_finds_in_order(Machine { variables, ..WINDOWS }, &CUTENSOR_MG, Goal::Load, &order);
}

#[test]
fn a_name_tells_its_major_only_if_it_is_the_librarys_own() {
    let told = |binding: &Binding, name: &str| match names::major(
        &binding.library,
        name,
        name.ends_with(".dll"),
    ) {
        Major::Ours(major) => format!("ours {major}"),
        Major::Other(major) => format!("other {major}"),
        Major::Untold => "untold".to_owned(),
    };
    for (binding, name, expected) in [
        (&CUDA_12, "libcudart.so.12", "ours 12"),
        (&CUDA_12, "libcudart-09529672.so.12.6.77", "ours 12"),
        (&CUDA_12, "libcudart.so.11.0", "other 11"),
        (&CUDA_12, "libcudart.so.13", "other 13"),
        (&CUDA_12, "libcudart.so", "untold"),
        (&CUDA_12, "libwrapper.so.12", "untold"),
        (&CUDA_DRIVER, "libcuda.so.1", "untold"),
        (&CUDA_12, "CUDART64_12.dll", "ours 12"),
        (&CUDA_12, "cudart64_13.dll", "other 13"),
        (&CUDA_12, "cudartwrapper.dll", "untold"),
        (&HIPRTC, "hiprtc0602.dll", "ours 6"),
        (&CUTENSOR_MG, "cutensorMg.dll", "untold"),
    ] {
        assert_eq!(told(binding, name), expected, "{name}");
    }
}

#[test]
fn a_headers_version_is_what_it_defines_and_not_what_it_mentions() {
    let text = "\u{feff}#if HIP_VERSION_MAJOR < 5\r\n#define HIP_VERSION_MAJOR_OLD 5\r\n\
                #  define\tHIP_VERSION_MAJOR (7) // 8\r\n#define HIP_VERSION_MINOR 2\r\n";
    let version = |binding: &Binding| search::header_version(text, &binding.headers.version.1);
    assert_eq!(version(&HIP_7), Ok(version::Version::new(7, 2, 0)));
    assert_eq!(version(&CUDA_13), Err("CUDART_VERSION".to_owned()));
}

#[test]
fn an_override_stands_for_itself_and_then_its_installation_also_in_a_cross_build() {
    let tree = Scratch::new();
    let folders = ["", "lib", "core-7.1/lib", "core-7.1"].map(|folder| tree.path(folder));
    folders.iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
    let search = Search {
        variable: &|_| None,
        file_system_root: tree.root(),
        arch: "aarch64",
        windows: false,
        cross_from: Some("x86_64"),
        runtime_major: None,
    };
    assert_eq!(search.override_folders(tree.root(), &HIP_7.library.places, Goal::Link), folders);
}

#[cfg(unix)]
#[test]
fn only_a_folder_that_is_there_and_cannot_be_listed_is_an_obstacle() {
    let tree = Scratch::new();
    let harmless =
        [tree.path(""), tree.path("absent"), tree.write("file", ""), tree.link("a*", "a*")];
    assert_eq!(search::obstacle(&harmless, &[]), None);
    let obstacle = search::obstacle(&harmless, &[tree.link("circle", "circle")]);
    crate::support::assert_mentions(obstacle.unwrap(), &["cannot list", "circle"]);
}

#[test]
fn linking_reads_the_linkers_variables_and_not_the_path() {
    let machine = Machine { variables: &[("PATH", "@/bin"), ("LIBRARY_PATH", "@/own")], ..LINUX };
    let files = ["bin/libcudart.so.13", "own/libcudart.so.13"];
    assert_eq!(found(machine, &CUDA_13, Goal::Link, &files), files[1..]);
}
