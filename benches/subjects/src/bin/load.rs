//! Usage: load BINDING | load FILE. Prints the milliseconds that `load()` or `dlopen` takes,
//! or for PORTABLE_MB the memory afterwards. NO_HIP_6 is a search that must fail.

use gpu_infer_portable as portable;
use gpu_infer_sys::{cuda, cutensor_mg, hip, triton};
use libloading::os::unix::{Library, RTLD_NOW};
use std::time::Instant;

fn main() {
    let wanted = std::env::args().nth(1).unwrap();
    let start = Instant::now();
    // SAFETY: the libraries are the vendors'.
    let loaded = unsafe {
        match wanted.as_str() {
            "TRITON" => triton::Api::load().is_ok(),
            "CUDA_13" => cuda::v13::Api::load().is_ok(),
            "CUTENSOR_MG" => cutensor_mg::Api::load().is_ok(),
            "HIP_6" => hip::v6::Api::load().is_ok(),
            "NO_HIP_6" => hip::v6::Api::load().is_err(),
            "PORTABLE" | "PORTABLE_MB" => portable::Api::load().is_ok(),
            file => Library::open(Some(file), RTLD_NOW).map(std::mem::forget).is_ok(),
        }
    };
    let elapsed = start.elapsed();
    assert!(loaded, "{wanted} did not load");
    print!(
        "{}",
        if wanted.ends_with("_MB") {
            subjects::resident_mb()
        } else {
            elapsed.as_secs_f64() * 1000.0
        }
    );
}
