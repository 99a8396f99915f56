//! Looks through the libraries in this process by reading their memory. Opening them instead would
//! run the initialisers that are still due, when the caller is itself an initialiser.

use crate::binary::elf::{Dynamic, Segment};
use crate::load::Resident;
use libc::{
    Elf64_Phdr, PF_R, PT_DYNAMIC, PT_INTERP, PT_LOAD, PT_TLS, dl_iterate_phdr, dl_phdr_info,
};
use std::ffi::{CStr, OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::{env, slice};

/// A file that stays mapped while this lives.
struct Mapped<'a> {
    base: u64,
    headers: &'a [Elf64_Phdr],
    /// Empty for the program.
    name: &'a CStr,
    /// The calling thread's, or null if it has none.
    thread_locals: *mut u8,
}

/// Such a program has its own copy of the C library, which the vendors' libraries cannot share.
pub fn is_statically_linked() -> bool {
    let mut names_a_loader = Vec::new();
    each_file(&mut |file| names_a_loader.push(file.segment(PT_INTERP).is_some()));
    // The program comes first.
    names_a_loader.first() != Some(&true)
}

pub fn residents(function: &str) -> Result<Vec<Resident>, String> {
    let mut files = Vec::new();
    each_file(&mut |file| files.push(file.defining(function, files.len())));
    Ok(files.into_iter().flatten().collect())
}

/// Gives the calling thread's variables, of the library that has this address, their first values.
///
/// # Safety
/// Nothing may use them as they are.
pub unsafe fn reset_thread_locals(address: usize) {
    each_file(&mut |file| {
        let holds = |part: &Elf64_Phdr| {
            (address as u64).wrapping_sub(file.in_memory(part).offset) < part.p_memsz
        };
        let first = file.headers.iter().find(|part| part.p_type == PT_TLS);
        if let Some(first) =
            first.filter(|_| file.headers.iter().any(holds) && !file.thread_locals.is_null())
        {
            // SAFETY: the thread's block has the segment's size, and starts as a copy of its bytes.
            unsafe {
                file.thread_locals.write_bytes(0, first.p_memsz as usize);
                file.thread_locals
                    .copy_from(file.in_memory(first).offset as *const u8, first.p_filesz as usize);
            }
        }
    });
}

fn each_file(mut visit: &mut dyn FnMut(Mapped)) {
    unsafe extern "C" fn each(info: *mut dl_phdr_info, _: usize, visit: *mut c_void) -> c_int {
        // SAFETY: `visit` is the closure below. `info` describes a file, with its program headers
        // and its name, which the loader does not unmap until this returns.
        unsafe {
            let info = &*info;
            (*visit.cast::<&mut dyn FnMut(Mapped)>())(Mapped {
                base: info.dlpi_addr,
                headers: slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()),
                name: CStr::from_ptr(info.dlpi_name),
                thread_locals: info.dlpi_tls_data.cast(),
            });
        }
        0
    }
    // SAFETY: `each` takes its last argument as this closure, which outlives the call.
    unsafe { dl_iterate_phdr(Some(each), (&raw mut visit).cast()) };
}

impl Mapped<'_> {
    fn defining(&self, function: &str, rank: usize) -> Option<Resident> {
        let is_readable = |part: &&Elf64_Phdr| part.p_type == PT_LOAD && part.p_flags & PF_R != 0;
        let readable = self.headers.iter().filter(is_readable).map(|part| self.in_memory(part));
        let readable: Vec<Segment> = readable.collect();
        // SAFETY: it is asked only for bytes in a readable segment, of tables that nothing writes any more.
        let bytes = |start: u64, length: u64| unsafe {
            Some(slice::from_raw_parts(start as *const u8, length as usize))
        };
        let dynamic = Dynamic::read(&bytes, &readable, &self.segment(PT_DYNAMIC)?, self.base)?;
        let address = self.base.wrapping_add(dynamic.symbol(function)?) as *const c_void;
        let name = PathBuf::from(OsStr::from_bytes(self.name.to_bytes()));
        let program = if self.name.is_empty() { env::current_exe().ok() } else { None };
        let path = program.unwrap_or_else(|| name.clone());
        Some(Resident { path, identity: dynamic.identity(true), address, rank, name })
    }

    fn segment(&self, kind: u32) -> Option<Segment> {
        self.headers.iter().find(|part| part.p_type == kind).map(|part| self.in_memory(part))
    }

    fn in_memory(&self, part: &Elf64_Phdr) -> Segment {
        let offset = self.base.wrapping_add(part.p_vaddr);
        Segment { address: part.p_vaddr, offset, size: part.p_memsz }
    }
}
