//! Looks through the libraries in this process by reading their memory. Opening them instead would
//! run the initialisers that are still due, when the caller is itself an initialiser.

use crate::load::Resident;

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
pub fn residents(function: &str) -> Result<Vec<Resident>, String> {
    use super::dlfcn;
    use crate::binary::elf::{Dynamic, PT_DYNAMIC, PT_LOAD};
    use crate::binary::{Segment, locate};
    use std::ffi::{CStr, OsStr, c_int, c_void};
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;
    use std::{env, ptr, slice};

    struct Question<'a> {
        function: &'a str,
        found: Vec<Resident>,
    }

    /// # Safety
    /// `info` must describe a file that stays mapped during the call.
    unsafe fn examine(info: &dlfcn::FileInfo, function: &str) -> Option<Resident> {
        let (base, mut readable, mut table) = (info.base as u64, Vec::new(), None);
        // SAFETY: these are the file's program headers.
        for header in unsafe { slice::from_raw_parts(info.segments, info.segment_count.into()) } {
            let (address, size) = (header.address as u64, header.size as u64);
            match header.kind {
                PT_LOAD if header.flags & dlfcn::PF_R != 0 => {
                    readable.push(Segment { address, offset: base.wrapping_add(address), size });
                }
                PT_DYNAMIC => table = Some(address),
                _ => {}
            }
        }
        let memory = |address: u64, into: &mut [u8]| {
            let from = locate(&readable, address, into.len())? as *const u8;
            // SAFETY: the bytes lie in a readable segment, in tables that nothing writes any more.
            unsafe { ptr::copy_nonoverlapping(from, into.as_mut_ptr(), into.len()) };
            Some(())
        };
        let dynamic = Dynamic::read(&memory, table?, base)?;
        let address = base.wrapping_add(dynamic.symbol(function)?) as *const c_void;
        // SAFETY: the loader gives every file a name, which is empty for the program.
        let name = unsafe { CStr::from_ptr(info.name) }.to_bytes();
        let path = if name.is_empty() { env::current_exe().ok() } else { None };
        let name = PathBuf::from(OsStr::from_bytes(name));
        let path = path.unwrap_or_else(|| name.clone());
        Some(Resident { path, identity: dynamic.identity(true), address, name })
    }

    unsafe extern "C" fn visit(info: *const dlfcn::FileInfo, _: usize, data: *mut c_void) -> c_int {
        // SAFETY: `data` is the question below, and the loader unmaps nothing until this returns.
        unsafe {
            let question = &mut *data.cast::<Question>();
            if let Some(resident) = examine(&*info, question.function) {
                question.found.push(resident);
            }
        }
        0
    }

    let mut question = Question { function, found: Vec::new() };
    // SAFETY: `visit` takes its last argument as this question, which outlives the call.
    unsafe { dlfcn::dl_iterate_phdr(visit, (&raw mut question).cast()) };
    Ok(question.found)
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
pub fn residents(_: &str) -> Result<Vec<Resident>, String> {
    Ok(Vec::new())
}
