//! The dynamic loader of Linux.

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod exit;
mod layers;
mod loader_path;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod mapped;

/// Where `IS_SUPPORTED` is false, nothing asks these.
#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
mod mapped {
    pub fn is_statically_linked() -> bool {
        false
    }

    pub fn residents(_: &str) -> Result<Vec<super::Resident>, String> {
        Ok(Vec::new())
    }
}

pub use layers::Layers;
pub use mapped::{is_statically_linked, residents};

use super::{Entry, Resident};
use crate::binary::{self, Format};
use crate::catalogue::FileNames;
use crate::search::Search;
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};
use std::ffi::{CString, c_int, c_void};
use std::path::{Path, PathBuf};

/// No vendor ships for other systems, where the crate only needs to compile.
pub const IS_SUPPORTED: bool = cfg!(all(target_os = "linux", target_pointer_width = "64"));
pub const FORMAT: Format = Format::Elf;

/// A handle that is never closed.
pub struct Module(*mut c_void);

impl Module {
    /// # Safety
    /// The file and the dependencies beside it must be safe to load.
    pub unsafe fn open(file: &Path, _: Entry, search: &Search) -> Result<Self, String> {
        // SAFETY: passed on to the caller.
        let library =
            unsafe { open_with_neighbours(file, search.arch, &mut Vec::new(), &mut Vec::new()) }?;
        Ok(Self(library.into_raw()))
    }

    /// # Safety
    /// If the library's initialisers have not run yet, they run now.
    pub unsafe fn of(resident: &Resident) -> Option<Self> {
        // SAFETY: passed on to the caller.
        Some(Self(unsafe { reopen(&resident.name, RTLD_LOCAL) }?.into_raw()))
    }

    /// A handle already reaches the symbols of its file's dependencies.
    pub fn companion(_: &FileNames) -> Option<Self> {
        None
    }

    /// `file` is that of an open module.
    pub fn make_global(file: &Path) {
        // SAFETY: opening it has run its initialisers.
        unsafe { reopen(file, RTLD_GLOBAL) };
    }

    /// # Safety
    /// As for `of`.
    pub unsafe fn is_loaded(name: &str) -> bool {
        // SAFETY: passed on to the caller. The handle stays open, and with it the library.
        unsafe { reopen(name.as_ref(), RTLD_LOCAL) }.map(Library::into_raw).is_some()
    }

    /// For a library that crashes at exit if a worker has loaded it.
    pub fn guard_exit(&self, marker: &str) {
        self.address(marker).inspect(|&_address| {
            #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
            exit::guard(_address);
        });
    }

    /// The files that the system's loader may pick when this library opens `name`.
    pub fn loader_files(&self, name: &str) -> Vec<PathBuf> {
        loader_path::files(self, name)
    }

    /// Not through libloading, which has a message formatted for each symbol that is missing.
    pub fn address(&self, symbol: &str) -> Option<*const c_void> {
        let symbol = CString::new(symbol).ok()?;
        // SAFETY: the handle is open, and the name is a C string.
        let address = unsafe { libc::dlsym(self.0, symbol.as_ptr()) };
        if address.is_null() { None } else { Some(address) }
    }
}

/// The files that the system's loader may pick for a name, so that they can be judged first.
pub fn loader_files(name: &str) -> Vec<PathBuf> {
    Module(Library::this().into_raw()).loader_files(name)
}

/// The empty name is the program itself.
///
/// # Safety
/// Nothing is loaded, but called from an initialiser this runs the library's own, if they are due.
unsafe fn reopen(name: &Path, scope: c_int) -> Option<Library> {
    if name.as_os_str().is_empty() {
        return Some(Library::this());
    }
    // SAFETY: passed on to the caller.
    unsafe { Library::open(Some(name), RTLD_LAZY | libc::RTLD_NOLOAD | scope) }.ok()
}

/// A wheel's run path may not reach the dependencies of its dependencies, though they lie beside
/// it. The loader names the one that it misses, and later finds that one if it is loaded first.
/// Dropping `neighbours` unloads those that nothing has come to need, so a failure leaves none.
///
/// # Safety
/// The file and the dependencies beside it must be safe to load.
unsafe fn open_with_neighbours(
    file: &Path,
    arch: &str,
    tried: &mut Vec<PathBuf>,
    neighbours: &mut Vec<Library>,
) -> Result<Library, String> {
    tried.push(file.to_owned());
    loop {
        // Bound now, because a lazy binding that fails ends the process. Local, because the
        // majors of one library use the same names.
        // SAFETY: passed on to the caller.
        let message = match unsafe { Library::open(Some(file), RTLD_NOW | RTLD_LOCAL) } {
            Ok(library) => return Ok(library),
            Err(error) => error.to_string(),
        };
        let Some(missed) = missed_neighbour(file, &message, tried) else { return Err(message) };
        binary::identify(&missed, FORMAT, arch, "")
            .map_err(|reason| format!("needs {}, which {reason}", missed.display()))?;
        // SAFETY: passed on to the caller.
        let neighbour = unsafe { open_with_neighbours(&missed, arch, tried, neighbours) }?;
        neighbours.push(neighbour);
    }
}

fn missed_neighbour(file: &Path, message: &str, tried: &[PathBuf]) -> Option<PathBuf> {
    let real = if file.is_absolute() { file.canonicalize().ok()? } else { return None };
    for word in message.split([' ', ':']) {
        let path = real.with_file_name(word);
        if word.contains(".so") && !word.contains('/') && path.is_file() && !tried.contains(&path) {
            return Some(path);
        }
    }
    None
}
