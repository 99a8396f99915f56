//! The dynamic loader of Windows, where a handle reaches only its own file's exports.

use super::{Entry, Resident};
use crate::binary::{self, Format, Identity};
use crate::catalogue::{FileNames, Places};
use crate::search::{Goal, Search, expand};
use libloading::os::windows::{
    LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, Library,
};
use std::error::Error;
use std::ffi::{OsString, c_void};
use std::mem::ManuallyDrop;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::{env, io};

pub const IS_SUPPORTED: bool = cfg!(target_pointer_width = "64");
pub const FORMAT: Format = Format::Pe;

const LONGEST_PATH: usize = 32_768;
/// From a wheel's DLL up to `site-packages`, at the most.
const WHEEL_DEPTH: usize = 6;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn GetCurrentProcess() -> isize;
    fn K32EnumProcessModules(
        process: isize,
        modules: *mut isize,
        bytes: u32,
        needed: *mut u32,
    ) -> i32;
    fn GetModuleFileNameW(module: isize, name: *mut u16, capacity: u32) -> u32;
    fn AddDllDirectory(folder: *const u16) -> *mut c_void;
    fn RemoveDllDirectory(cookie: *mut c_void) -> i32;
}

/// Every program here can load a DLL.
pub fn is_statically_linked() -> bool {
    false
}

/// A handle that is never closed.
pub struct Module(ManuallyDrop<Library>);

impl Module {
    /// Dependencies come from beside the file, the program's folder and the system; failing that,
    /// from the other wheels, and then from `PATH`. They never come from the working folder.
    ///
    /// # Safety
    /// The file and those dependencies must be safe to load.
    pub unsafe fn open(file: &Path, entry: Entry, search: &Search) -> Result<Self, String> {
        // SAFETY: passed on to the caller.
        let open = |folders: &[PathBuf]| unsafe { open_with(file, folders) };
        let mut opened = open(&[]);
        if opened.is_err() && file.is_absolute() {
            let mut folders = dependency_wheels(file, &entry.places, search);
            opened = open(&folders).or_else(|_| {
                folders.extend(search.absolute_paths("PATH"));
                open(&folders)
            });
        }
        match opened {
            Ok(library) => Ok(Self(ManuallyDrop::new(library))),
            Err(error) => Err(error.source().unwrap_or(&error).to_string()),
        }
    }

    /// # Safety
    /// None is needed here, where taking a handle runs nothing.
    pub unsafe fn of(resident: &Resident) -> Option<Self> {
        Self::already_loaded(&resident.name)
    }

    /// It came in as a dependency of the library.
    pub fn companion(names: &FileNames) -> Option<Self> {
        Self::already_loaded(names.dll.as_ref())
    }

    fn already_loaded(name: &Path) -> Option<Self> {
        Library::open_already_loaded(name).ok().map(|library| Self(ManuallyDrop::new(library)))
    }

    /// # Safety
    /// As for `of`.
    pub unsafe fn is_loaded(name: &str) -> bool {
        Self::already_loaded(name.as_ref()).is_some()
    }

    /// The files that the system's loader may pick when this library opens `name`.
    pub fn loader_files(&self, name: &str) -> Vec<PathBuf> {
        loader_files(name)
    }

    /// Windows has no global scope: a plugin imports from its host's library by name.
    pub fn make_global(_: &Path) {}

    pub fn guard_exit(&self, _: &str) {}

    pub fn address(&self, symbol: &str) -> Option<*const c_void> {
        address(&self.0, symbol)
    }
}

/// Windows preloads nothing: a layer there patches the library or takes its name.
pub struct Layers;

impl Layers {
    pub fn before(_: Entry, _: &Path) -> Self {
        Self
    }

    pub fn address(&self, _: &str) -> Option<*const c_void> {
        None
    }
}

/// The folders are searched only during this call.
///
/// # Safety
/// As for `Module::open`.
unsafe fn open_with(file: &Path, folders: &[PathBuf]) -> Result<Library, libloading::Error> {
    let add = |folder: &PathBuf| {
        let wide: Vec<u16> = folder.as_os_str().encode_wide().chain([0]).collect();
        // SAFETY: the name ends in a zero.
        unsafe { AddDllDirectory(wide.as_ptr()) }
    };
    let cookies: Vec<*mut c_void> = folders.iter().map(add).collect();
    let beside = if file.is_absolute() { LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR } else { 0 };
    // SAFETY: passed on to the caller.
    let library =
        unsafe { Library::load_with_flags(file, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | beside) };
    for cookie in cookies.into_iter().filter(|cookie| !cookie.is_null()) {
        // SAFETY: each cookie is from above, and is used once.
        unsafe { RemoveDllDirectory(cookie) };
    }
    library
}

fn dependency_wheels(file: &Path, places: &Places, search: &Search) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for above in file.ancestors().take(WHEEL_DEPTH) {
        if places.wheels.iter().any(|wheel| file.starts_with(above.join(wheel))) {
            for root in places.dependency_wheels.iter().flat_map(|wheel| expand(above, wheel)) {
                search.add_folders(&root, places, Goal::Load, &mut folders);
            }
        }
    }
    folders
}

/// The files that the system's loader may pick for a name, so that they can be judged first.
pub fn loader_files(name: &str) -> Vec<PathBuf> {
    let beside = env::current_exe().ok().map(|program| program.with_file_name(name));
    let system = env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32").join(name));
    [beside, system].into_iter().flatten().filter(|file| file.exists()).collect()
}

/// Handles to the files are closed again, so that their owners can still unload them.
pub fn residents(function: &str) -> Result<Vec<Resident>, String> {
    let defining = |(rank, handle): (usize, isize)| {
        let path = file_of(handle)?;
        let address = address(&Library::open_already_loaded(&path).ok()?, function)?;
        let untold =
            Identity { name: None, defines_marker: true, is_stub: false, needs: Vec::new() };
        let identity =
            binary::identify(&path, FORMAT, env::consts::ARCH, function).unwrap_or(untold);
        Some(Resident { name: path.clone(), path, identity, address, rank })
    };
    let handles =
        loaded_handles().map_err(|error| format!("cannot list its libraries: {error}"))?;
    Ok(handles.into_iter().enumerate().filter_map(defining).collect())
}

fn address(library: &Library, symbol: &str) -> Option<*const c_void> {
    // SAFETY: only the address is read.
    unsafe { library.get::<*const c_void>(symbol.as_bytes()) }.ok().map(|address| *address)
}

fn file_of(handle: isize) -> Option<PathBuf> {
    let mut name = vec![0; LONGEST_PATH];
    // SAFETY: the buffer has that capacity, and a stale handle only makes the call fail.
    let length = unsafe { GetModuleFileNameW(handle, name.as_mut_ptr(), LONGEST_PATH as u32) };
    (length != 0).then(|| OsString::from_wide(&name[..length as usize]).into())
}

fn loaded_handles() -> io::Result<Vec<isize>> {
    // The call fails now and then while another thread loads a library.
    let mut handles = vec![0_isize; 256];
    let mut retries = 3;
    loop {
        let bytes = size_of_val(&handles[..]) as u32;
        let mut needed = 0;
        // SAFETY: the buffer has that many bytes.
        let listed = unsafe {
            K32EnumProcessModules(GetCurrentProcess(), handles.as_mut_ptr(), bytes, &mut needed)
        };
        match (listed, retries) {
            (0, 0) => return Err(io::Error::last_os_error()),
            (0, _) => retries -= 1,
            _ => handles.resize(needed as usize / size_of::<isize>(), 0),
        }
        if listed != 0 && needed <= bytes {
            return Ok(handles);
        }
    }
}
