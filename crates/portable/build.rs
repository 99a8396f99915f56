//! This crate is written against the root's bundled bindings, which its feature `bundled` asks for.
//! `GPU_INFER_SYS_BINDINGS` overrides that, and older headers then lack items. Say so before rustc does.

use std::env;

/// The versions that the root bundles.
const OLDEST: [(&str, [u32; 2]); 7] = [
    ("CUDA_12", [12, 9]),
    ("CUDA_13", [13, 5]),
    ("CUDA_DRIVER", [13, 5]),
    ("NVRTC", [13, 5]),
    ("HIP_6", [6, 2]),
    ("HIP_7", [7, 1]),
    ("HIPRTC", [6, 2]),
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    for (binding, [major, minor]) in OLDEST {
        let version = env::var(format!("DEP_GPU_INFER_SYS_{binding}_VERSION")).unwrap_or_default();
        if version.split('.').flat_map(str::parse::<u32>).lt([major, minor]) {
            println!(
                "cargo::error=GPU_INFER_SYS_BINDINGS had {binding} generated from headers of {version}, \
                 and this crate needs {major}.{minor} or later. Unset that variable: the bundled \
                 binding also loads older libraries."
            );
        }
    }
}
