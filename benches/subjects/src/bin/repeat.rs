//! Usage: repeat [OPERATION COUNT]..., for callgrind to count.

use gpu_infer_portable as portable;
use gpu_infer_sys::{MemoryType, cuda::v13, triton};
use std::env;
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use subjects::repeat;

include!(concat!(env!("OUT_DIR"), "/twins.rs"));

unsafe extern "C" {
    fn cudaRuntimeGetVersion(version: *mut i32) -> u32;
}

macro_rules! repeat_enum {
    ($count:expr, $method:expr, $name:ty, $numbers:literal) => {
        if $method == "try_from" {
            repeat($count, |index| <$name>::try_from(index % $numbers).ok())
        } else {
            let all: Vec<$name> = (0..$numbers).filter_map(|n: u32| n.try_into().ok()).collect();
            repeat($count, |index| all[index as usize % all.len()].as_str())
        }
    };
}

/// Keeps a table's lookup inside the loop. `black_box` would too, but takes a register that the loop
/// then lacks.
fn afresh<T: Copy>(value: &T) -> T {
    // SAFETY: it is a reference.
    unsafe { ptr::read_volatile(value) }
}

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let version = &mut 0;
    // SAFETY: the libraries are the vendors', and each pointer is to a live integer.
    unsafe {
        let api = v13::Api::load().unwrap();
        let pointer: unsafe extern "C" fn(*mut i32) -> u32 = cudaRuntimeGetVersion;
        for step in arguments[1..].chunks(2) {
            let count: u32 = step[1].parse().unwrap();
            match step[0].split_once(' ').unwrap() {
                ("call", "indirect") => {
                    let table = &pointer;
                    repeat(count, |_| assert!(afresh(&table)(version) == 0))
                }
                ("call", "loaded") => {
                    repeat(count, |_| afresh(&api).cudaRuntimeGetVersion(version).unwrap())
                }
                ("call", "portable") => {
                    let gpu = portable::Api::load_runtime(portable::Runtime::Cuda13).unwrap();
                    repeat(count, |_| afresh(&gpu).cudaRuntimeGetVersion(version).unwrap())
                }
                ("triton", way) => {
                    let api = triton::Api::load().unwrap();
                    let major = &mut 0;
                    let minor = &mut 0;
                    let pointer = api.symbol(c"TRITONSERVER_ApiVersion").unwrap();
                    let pointer = std::mem::transmute::<
                        NonNull<c_void>,
                        unsafe extern "C" fn(*mut u32, *mut u32) -> *mut c_void,
                    >(pointer);
                    if way == "loaded" {
                        repeat(count, move |_| {
                            afresh(&api).TRITONSERVER_ApiVersion(major, minor).unwrap()
                        })
                    } else {
                        let table = &pointer;
                        repeat(count, move |_| assert!(afresh(&table)(major, minor).is_null()))
                    }
                }
                ("call", "cudarc") => repeat(count, |_| {
                    cudarc::runtime::sys::cudaRuntimeGetVersion(version).result().unwrap()
                }),
                ("call", "extern") => repeat(count, |_| cudaRuntimeGetVersion(version)),
                ("call", "linked") => repeat(count, |_| v13::cudaRuntimeGetVersion(version)),
                (method, "cudaError") => repeat_enum!(count, method, v13::cudaError, 1024),
                (method, "derived cudaError") => repeat_enum!(count, method, DerivedError, 1024),
                (method, "MemoryType") => repeat_enum!(count, method, MemoryType, 4),
                (method, "derived MemoryType") => repeat_enum!(count, method, DerivedMemory, 4),
                other => panic!("{other:?} is no operation"),
            }
        }
    }
}
