//! The files that the system's loader may pick for a name.

use super::Module;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// As the loader searches when `caller` opens the name.
pub fn files(caller: &Module, name: &str) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = folders(caller).iter().map(|folder| folder.join(name)).collect();
    // Every format of the cache holds its paths as C strings.
    for string in fs::read("/etc/ld.so.cache").unwrap_or_default().split(|&byte| byte == 0) {
        if string.starts_with(b"/") && string.ends_with(name.as_bytes()) {
            files.push(Path::new(OsStr::from_bytes(string)).to_owned());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| file.ends_with(name) && file.exists() && seen.insert(file.clone()));
    files
}

/// The caller's run path, `LD_LIBRARY_PATH` as it was at the start, and the system's folders.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn folders(caller: &Module) -> Vec<PathBuf> {
    use libc::{RTLD_DI_SERINFO, RTLD_DI_SERINFOSIZE, dlinfo};
    use std::ffi::{CStr, c_char, c_uint};
    use std::slice;

    /// `Dl_serinfo`, which the `libc` crate lacks. Its folders and their names follow it.
    #[repr(C)]
    #[derive(Clone, Copy, Default)]
    struct SearchPath {
        bytes: usize,
        count: c_uint,
        folders: [Folder; 0],
    }

    /// `Dl_serpath`.
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Folder {
        name: *const c_char,
        flags: c_uint,
    }

    let mut head = SearchPath::default();
    // SAFETY: the handle is open, and this request writes only the two numbers.
    if unsafe { dlinfo(caller.0, RTLD_DI_SERINFOSIZE, (&raw mut head).cast()) } != 0 {
        return Vec::new();
    }
    let mut buffer = vec![head; head.bytes / size_of::<SearchPath>() + 1];
    let path = buffer.as_mut_ptr();
    // SAFETY: the buffer starts with the head and has the size that the head gives. The loader
    // fills it with that many folders, whose names are C strings within it.
    unsafe {
        if dlinfo(caller.0, RTLD_DI_SERINFO, path.cast()) != 0 {
            return Vec::new();
        }
        let first = (&raw const (*path).folders).cast::<Folder>();
        let folders = slice::from_raw_parts(first, head.count as usize);
        let names = folders.iter().map(|folder| CStr::from_ptr(folder.name).to_bytes());
        names.map(|name| OsStr::from_bytes(name).into()).collect()
    }
}

/// Only glibc tells its path.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn folders(_: &Module) -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default()).collect()
}
