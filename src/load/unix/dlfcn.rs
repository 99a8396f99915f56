//! What libloading lacks of the dynamic loader, as 64-bit Linux has it. The `libc` crate is dear to
//! build for these few lines; a test compares them with it.

use std::ffi::{c_char, c_int, c_void};

pub const RTLD_NOLOAD: c_int = 4;
pub const RTLD_DI_SERINFO: c_int = 4;
pub const RTLD_DI_SERINFOSIZE: c_int = 5;
pub const PF_R: u32 = 4;

/// The start of `dl_phdr_info`, to which C libraries append.
#[repr(C)]
pub struct FileInfo {
    pub base: usize,
    pub name: *const c_char,
    pub segments: *const Segment,
    pub segment_count: u16,
}

/// `Elf64_Phdr`.
#[repr(C)]
pub struct Segment {
    pub kind: u32,
    pub flags: u32,
    file_offset: u64,
    pub address: usize,
    physical_address: usize,
    file_size: u64,
    pub size: usize,
    alignment: u64,
}

type Visit = unsafe extern "C" fn(*const FileInfo, usize, *mut c_void) -> c_int;

unsafe extern "C" {
    pub fn dlsym(handle: *mut c_void, symbol: *const c_char) -> *mut c_void;
    pub fn dlinfo(handle: *mut c_void, request: c_int, answer: *mut c_void) -> c_int;
    pub fn dl_iterate_phdr(visit: Visit, data: *mut c_void) -> c_int;
}

#[cfg(all(test, target_os = "linux", target_pointer_width = "64"))]
mod tests {
    use super::*;
    use libc::{Elf64_Phdr, dl_phdr_info};
    use std::mem::offset_of;

    #[test]
    fn agrees_with_the_libc_crate() {
        assert_eq!((RTLD_NOLOAD, PF_R), (libc::RTLD_NOLOAD, libc::PF_R));
        assert_eq!(RTLD_DI_SERINFO, libc::RTLD_DI_SERINFO);
        assert_eq!(RTLD_DI_SERINFOSIZE, libc::RTLD_DI_SERINFOSIZE);
        assert_eq!(offset_of!(Segment, flags), offset_of!(Elf64_Phdr, p_flags));
        assert_eq!(offset_of!(FileInfo, base), offset_of!(dl_phdr_info, dlpi_addr));
        assert_eq!(offset_of!(FileInfo, name), offset_of!(dl_phdr_info, dlpi_name));
        assert_eq!(offset_of!(FileInfo, segments), offset_of!(dl_phdr_info, dlpi_phdr));
        assert_eq!(offset_of!(FileInfo, segment_count), offset_of!(dl_phdr_info, dlpi_phnum));
        assert_eq!(offset_of!(Segment, kind), offset_of!(Elf64_Phdr, p_type));
        assert_eq!(offset_of!(Segment, address), offset_of!(Elf64_Phdr, p_vaddr));
        assert_eq!(offset_of!(Segment, size), offset_of!(Elf64_Phdr, p_memsz));
        assert_eq!(size_of::<Segment>(), size_of::<Elf64_Phdr>());
    }
}
