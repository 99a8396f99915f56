//! The files that the system's loader may pick for a name, so that they can be judged first.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub fn loader_files(name: &str) -> Vec<PathBuf> {
    let mut candidates = folders();
    for folder in &mut candidates {
        folder.push(name);
    }
    // Every format of the cache holds its paths as C strings.
    for string in fs::read("/etc/ld.so.cache").unwrap_or_default().split(|&byte| byte == 0) {
        if string.starts_with(b"/") && string.ends_with(name.as_bytes()) {
            candidates.push(Path::new(OsStr::from_bytes(string)).to_owned());
        }
    }
    let mut files = Vec::new();
    for file in candidates {
        if file.ends_with(name) && file.exists() && !files.contains(&file) {
            files.push(file);
        }
    }
    files
}

/// The program's run path, `LD_LIBRARY_PATH` as it was at the start, and the system's folders.
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
fn folders() -> Vec<PathBuf> {
    use super::dlfcn::{RTLD_DI_SERINFO, RTLD_DI_SERINFOSIZE, dlinfo};
    use std::ffi::{CStr, c_char};

    // `Dl_serinfo` in words: its size in bytes and its count, then a name and flags for each folder.
    let (program, mut head) = (libloading::os::unix::Library::this().into_raw(), [0_usize; 4]);
    let mut folders = Vec::new();
    // SAFETY: the first call writes the head. The second fills the size that the head gives, with
    // that many entries, whose names are C strings within it.
    unsafe {
        if dlinfo(program, RTLD_DI_SERINFOSIZE, head.as_mut_ptr().cast()) != 0 {
            return folders;
        }
        let mut words = vec![0_usize; head[0] / size_of::<usize>() + 2];
        (words[0], words[1]) = (head[0], head[1]);
        if dlinfo(program, RTLD_DI_SERINFO, words.as_mut_ptr().cast()) != 0 {
            return folders;
        }
        for index in 0..words[1] {
            let name = CStr::from_ptr(words[2 + 2 * index] as *const c_char);
            folders.push(Path::new(OsStr::from_bytes(name.to_bytes())).to_owned());
        }
    }
    folders
}

/// Only glibc tells its path.
#[cfg(not(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64")))]
fn folders() -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default()).collect()
}
