//! What the C files call. `hsa/pretend.h` declares the same.

use crate::allocations::{self, Range};
use crate::code::Code;
use crate::kernel::{Kernel, Packet};
use crate::launch;
use std::ffi::{CStr, c_char};

/// # Safety
/// The range must be readable and writable until it is removed.
#[unsafe(no_mangle)]
unsafe extern "C" fn allocation_add(start: u64, size: u64, is_managed: bool) {
    // SAFETY: passed on to the caller.
    unsafe { allocations::add(Range { start, size }, is_managed) };
}

#[unsafe(no_mangle)]
extern "C" fn allocation_remove(start: u64, size: u64) {
    allocations::remove(Range { start, size });
}

#[unsafe(no_mangle)]
extern "C" fn allocation_remove_within(start: u64, size: u64) {
    allocations::remove_within(Range { start, size });
}

/// # Safety
/// The image must stay until `code_free`.
#[unsafe(no_mangle)]
unsafe extern "C" fn code_new(image: *const u8, size: usize) -> Box<Code> {
    // SAFETY: passed on to the caller.
    Box::new(Code::new(unsafe { std::slice::from_raw_parts(image, size) }))
}

#[unsafe(no_mangle)]
extern "C" fn code_free(_: Option<Box<Code>>) {}

/// Returns when the kernel has ended. A fault ends the process, as it does with a real runtime.
///
/// # Safety
/// The packet must name a kernel of `code`, whose name is the C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn code_run(code: &Code, name: *const c_char, packet: &Packet, queue: u64) {
    // SAFETY: passed on to the caller.
    let (name, kernel) = unsafe { (CStr::from_ptr(name), Kernel::new(packet, queue)) };
    launch::run(&kernel, code, &|fault| {
        eprintln!("pretend GPU: fault in kernel {}, {fault}", name.to_string_lossy());
        std::process::abort();
    });
}
