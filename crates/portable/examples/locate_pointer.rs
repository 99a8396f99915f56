//! Asks whichever GPU runtime is present where some pointers live, and prints each answer as
//! Triton's memory type and id and as a cuTENSORMg device code.

use gpu_infer_portable::{Api, cudaMemoryType, cudaPointerAttributes};
use gpu_infer_sys::MemoryType;
use gpu_infer_sys::convert::to_mg_device;
use std::error::Error;
use std::ffi::c_void;
use std::ptr;

fn main() -> Result<(), Box<dyn Error>> {
    // SAFETY: what the search finds under a vendor's name is that vendor's library.
    let gpu = match unsafe { Api::load() } {
        Ok(gpu) => gpu,
        Err(error) => {
            println!("{error}\nWith no GPU, every pointer is to host memory.");
            return report("a Vec", MemoryType::Cpu, 0);
        }
    };
    let bytes = vec![0_u8; 256];
    let mut pinned = ptr::null_mut();
    let mut on_device = ptr::null_mut();
    // SAFETY: each allocation is freed once, after its last use.
    unsafe {
        gpu.cudaMallocHost(&mut pinned, 256)?;
        gpu.cudaMalloc(&mut on_device, 256)?;
        locate(gpu, "a Vec", bytes.as_ptr().cast())?;
        locate(gpu, "cudaMallocHost", pinned)?;
        locate(gpu, "cudaMalloc", on_device)?;
        gpu.cudaFreeHost(pinned)?;
        Ok(gpu.cudaFree(on_device)?)
    }
}

fn locate(gpu: &Api, name: &str, pointer: *const c_void) -> Result<(), Box<dyn Error>> {
    let mut found = cudaPointerAttributes::default();
    // SAFETY: the query only compares addresses, and writes to a live struct.
    unsafe { gpu.cudaPointerGetAttributes(&mut found, pointer) }?;
    let memory = MemoryType::try_from(cudaMemoryType::try_from(found.type_)?)?;
    report(name, memory, if memory == MemoryType::Gpu { found.device.into() } else { 0 })
}

fn report(name: &str, memory: MemoryType, id: i64) -> Result<(), Box<dyn Error>> {
    let device = to_mg_device(memory, id)?;
    println!("{name}: Triton memory type {memory}, id {id}; cuTENSORMg device {device}");
    Ok(())
}
