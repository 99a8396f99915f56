//! The calls that cannot go straight to CUDA 12 or HIP. Each has the parameters and the safety
//! conditions of the function that it is named for, and refuses what it cannot translate before it
//! calls the library. The catalogue lists the natives that each may use.

/// Calls a function of `hip` or `cuda_12`, and gives its status as a `Result`.
macro_rules! native {
    ($call:ident.$runtime:ident.$function:ident($($argument:expr),* $(,)?)) => {
        match $call.api.$runtime.$function {
            Some(function) => $call.check(function($($argument),*).0),
            None => Err($call.unsupported()),
        }
    };
}

mod device;
mod graph;
mod kernel;
mod memory;
mod pool;

pub use {device::*, graph::*, kernel::*, memory::*, pool::*};

use super::{Call, Error, cuda_12, cudaMemLocation, hip, pairs};

/// Has the runtime fill its own struct, and writes the translation to `out`. A null `out` is passed
/// on, so that the runtime answers for it.
///
/// # Safety
/// `out` must be null, or valid for a write.
unsafe fn fill<Native: Default, Out>(
    out: *mut Out,
    ask: impl FnOnce(*mut Native) -> Result<(), Error>,
    translate: impl FnOnce(&Native) -> Result<Out, Error>,
) -> Result<(), Error> {
    let mut native = Native::default();
    if out.is_null() {
        return ask(std::ptr::null_mut());
    }
    ask(&mut native)?;
    // SAFETY: passed on to the caller.
    unsafe { out.write(translate(&native)?) };
    Ok(())
}

/// A location's type in the runtime's numbers, and its id.
fn location(call: Call, location: &cudaMemLocation) -> Result<(u32, i32), Error> {
    let kind = call.to_native(pairs::cudaMemLocationType, location.type_.0)?;
    // SAFETY: every type that another runtime has is one with an `id`.
    Ok((kind, unsafe { location.id() }))
}

fn hip_location(call: Call, ours: &cudaMemLocation) -> Result<hip::hipMemLocation, Error> {
    let (kind, id) = location(call, ours)?;
    Ok(hip::hipMemLocation { type_: hip::raw::hipMemLocationType(kind), id })
}

fn cuda_12_location(call: Call, ours: &cudaMemLocation) -> Result<cuda_12::cudaMemLocation, Error> {
    let (kind, id) = location(call, ours)?;
    Ok(cuda_12::cudaMemLocation { type_: cuda_12::raw::cudaMemLocationType(kind), id })
}
