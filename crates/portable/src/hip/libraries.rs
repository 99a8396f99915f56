//! Images. In all versions a module belongs to one device, and a CUDA library serves them all. So a
//! library keeps its image, and loads a module for each device that comes to need one. Its handle is
//! its first module.

use super::capture::{Uncaptured, relaxed};
use super::devices::{current_device, device_count, on_device};
use super::kernels::{forget_kernels_of, forget_targets_on};
use super::{Hip, Key, handle, image, key, locked};
use crate::arguments::{give, given_list, needed, offer, written};
use crate::failure::{Failure, Outcome, UNSUPPORTED};
use crate::generated::Libraries;
use crate::raw::cudaError as Status;
use crate::{cudaLibrary_t, raw};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::Mutex;
use std::{fs, mem, slice};

static LIBRARIES: Mutex<BTreeMap<Key, Library>> = Mutex::new(BTreeMap::new());
/// Libraries that the program has unloaded, and that kernels may still run from.
static UNLOADED: Mutex<Vec<Library>> = Mutex::new(Vec::new());

struct Library {
    image: Vec<u8>,
    modules: Vec<Module>,
}

#[derive(Clone, Copy)]
struct Module {
    device: c_int,
    handle: Key,
    /// Its device has been reset. It stays because the program's handles are its own.
    is_retired: bool,
}

/// HIP would ignore them, and the caller might then read a log that was never written. That the
/// caller keeps the image changes nothing.
fn refuse_options(jit_count: c_uint, options: &[raw::cudaLibraryOption]) -> Outcome {
    let is_harmless = |option: &raw::cudaLibraryOption| {
        *option == raw::cudaLibraryOption::cudaLibraryBinaryIsPreserved
    };
    if jit_count == 0 && options.iter().all(is_harmless) { Ok(()) } else { Err(UNSUPPORTED) }
}

/// The first module is for the current device, or else for the first one that the image fits.
unsafe fn load(hip: &Hip, out: *mut cudaLibrary_t, image: Vec<u8>) -> Outcome {
    needed(out)?;
    let mut library = Library { image, modules: Vec::new() };
    let current = current_device(hip)?;
    let first = library.module_on(hip, current).or_else(|error| {
        let mut others = (0..device_count(hip)?).filter(|&device| device != current);
        others.find_map(|device| library.module_on(hip, device).ok()).ok_or(error)
    })?;
    locked(&LIBRARIES).insert(first, library);
    give(out, handle(first))
}

impl Library {
    fn module_on(&mut self, hip: &Hip, device: c_int) -> Outcome<Key> {
        if let Some(module) =
            self.modules.iter().find(|module| module.device == device && !module.is_retired)
        {
            return Ok(module.handle);
        }
        // SAFETY: the image is whole, and outlives the module.
        let load = || unsafe {
            written(|out| hip.natives.hipModuleLoadData(out, self.image.as_ptr().cast()))
        };
        let handle = key(on_device(hip, device, || relaxed(hip, load))?);
        self.modules.push(Module { device, handle, is_retired: false });
        Ok(handle)
    }
}

/// A handle that is none of ours is a module that other code loaded, and serves as it is.
pub fn module_on(hip: &Hip, library: Key, device: c_int) -> Outcome<Key> {
    locked(&LIBRARIES)
        .get_mut(&library)
        .map_or(Ok(library), |library| library.module_on(hip, device))
}

/// The device of the library's first module.
pub fn home_device(library: Key) -> Option<c_int> {
    Some(locked(&LIBRARIES).get(&library)?.modules.first()?.device)
}

pub fn constant_bytes(library: Key) -> Option<u64> {
    image::constant_bytes(&locked(&LIBRARIES).get(&library)?.image)
}

pub fn retire_modules_on(device: c_int) {
    for module in locked(&LIBRARIES).values_mut().flat_map(|library| &mut library.modules) {
        module.is_retired |= module.device == device;
    }
    forget_targets_on(device);
}

/// A file's name as a C API takes it.
fn path_of(name: &CStr) -> std::path::PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name.to_bytes()).into();
    #[cfg(not(unix))]
    return name.to_string_lossy().into_owned().into();
}

impl Libraries for Hip {
    unsafe fn cudaLibraryLoadData(
        &self,
        out: *mut cudaLibrary_t,
        image: *const c_void,
        _: *mut raw::cudaJitOption,
        _: *mut *mut c_void,
        jit_count: c_uint,
        options: *mut raw::cudaLibraryOption,
        _: *mut *mut c_void,
        count: c_uint,
    ) -> Outcome {
        refuse_options(jit_count, given_list(options, count as usize)?)?;
        needed(image)?;
        let length = image::length_at(image.cast())
            .ok_or(Failure::Adapter(Status::cudaErrorInvalidKernelImage))?;
        load(self, out, slice::from_raw_parts(image.cast::<u8>(), length).to_vec())
    }

    unsafe fn cudaLibraryLoadFromFile(
        &self,
        out: *mut cudaLibrary_t,
        file: *const c_char,
        _: *mut raw::cudaJitOption,
        _: *mut *mut c_void,
        jit_count: c_uint,
        options: *mut raw::cudaLibraryOption,
        _: *mut *mut c_void,
        count: c_uint,
    ) -> Outcome {
        refuse_options(jit_count, given_list(options, count as usize)?)?;
        needed(file)?;
        let image = fs::read(path_of(CStr::from_ptr(file)))
            .map_err(|_| Failure::Adapter(Status::cudaErrorFileNotFound))?;
        let is_whole = image::length(&*image).is_some_and(|length| length <= image.len());
        if is_whole {
            load(self, out, image)
        } else {
            Err(Failure::Adapter(Status::cudaErrorInvalidKernelImage))
        }
    }

    /// All versions fail for a null address, or take what `size` holds for an offset.
    unsafe fn cudaLibraryGetGlobal(
        &self,
        address: *mut *mut c_void,
        size: *mut usize,
        library: cudaLibrary_t,
        name: *const c_char,
    ) -> Outcome {
        if address.is_null() {
            needed(size)?;
        }
        let module = handle(module_on(self, key(library), current_device(self)?)?);
        let mut bytes = 0;
        offer(
            address,
            written(|out| self.natives.hipModuleGetGlobal(out, &mut bytes, module, name))?,
        );
        offer(size, bytes);
        Ok(())
    }

    /// All versions unload code that queued kernels still need. Waiting for them would invalidate a
    /// capture, so during one the modules are left to the next unload.
    unsafe fn cudaLibraryUnload(&self, library: cudaLibrary_t) -> Outcome {
        forget_kernels_of(key(library));
        let Some(library) = locked(&LIBRARIES).remove(&key(library)) else {
            return self.natives.hipModuleUnload(library.cast());
        };
        locked(&UNLOADED).push(library);
        let Some(_no_capture) = Uncaptured::enter(self) else { return Ok(()) };
        let libraries = mem::take(&mut *locked(&UNLOADED));
        let mut outcome = Ok(());
        for module in libraries.iter().flat_map(|library| &library.modules) {
            outcome = outcome.and(on_device(self, module.device, || {
                let waited = self.twins.cudaDeviceSynchronize();
                waited.and(self.natives.hipModuleUnload(handle(module.handle)))
            }));
        }
        outcome
    }
}
