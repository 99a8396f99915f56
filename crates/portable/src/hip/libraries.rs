//! Images. In all versions a module belongs to one device, and a CUDA library serves them all. So a
//! library keeps its image, and loads a module for each device that comes to need one. Its handle is
//! its first module.

use super::capture::relaxed;
use super::devices::{await_device, current_device, device_count, on_device};
use super::kernels::Kernel;
use super::{Hip, Key, asked, handle, image, key, locked};
use crate::arguments::{give, given_list, needed, offer, written};
use crate::failure::{Failure, INVALID, Outcome};
use crate::generated::Libraries;
use crate::raw::cudaError as Status;
use crate::{cudaLibrary_t, raw, refusals};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::Arc;
use std::{fs, slice};

/// With more than this many modules waiting to be unloaded, an unload waits for their devices.
const MOST_UNLOADED: usize = 32;

#[derive(Default)]
pub struct Images {
    libraries: BTreeMap<Key, Library>,
    pub kernels: BTreeMap<Key, Kernel>,
    /// All versions unload code that queued kernels still need. So these stay until their device has
    /// been waited for.
    unloaded: Vec<Module>,
}

struct Library {
    image: Arc<[u8]>,
    modules: Vec<Module>,
    functions: Vec<Key>,
}

pub struct Module {
    device: c_int,
    handle: Key,
    /// Its device has been reset. It stays because the program's handles are its own.
    is_retired: bool,
    /// HIP reads it for as long as it has the module.
    _image: Arc<[u8]>,
}

impl Images {
    pub fn add_kernel(&mut self, function: Key, kernel: Kernel) {
        if let (Some(library), false) =
            (self.libraries.get_mut(&kernel.library), self.kernels.contains_key(&function))
        {
            library.functions.push(function);
            self.kernels.insert(function, kernel);
        }
    }

    /// The device of the library's first module, if it was loaded here.
    pub fn home_device(&self, library: Key) -> Option<c_int> {
        Some(self.libraries.get(&library)?.modules.first()?.device)
    }

    pub fn constant_bytes(&self, library: Key) -> Option<u64> {
        image::constant_bytes(&self.libraries.get(&library)?.image)
    }

    pub fn retire_on(&mut self, device: c_int) {
        for module in self.libraries.values_mut().flat_map(|library| &mut library.modules) {
            module.is_retired |= module.device == device;
        }
        self.kernels
            .values_mut()
            .for_each(|kernel| kernel.is_retired |= kernel.target.device == device);
    }

    /// Before a wait for the device, after which the caller unloads them.
    pub fn take_unloaded_on(&mut self, device: c_int) -> Vec<Module> {
        let (taken, others) = self.unloaded.drain(..).partition(|module| module.device == device);
        self.unloaded = others;
        taken
    }

    /// The module, or else the image to load.
    fn module_on(&self, library: Key, device: c_int) -> Result<Key, Arc<[u8]>> {
        // A handle that is none of ours is a module that other code loaded.
        let Some(Library { image, modules, .. }) = self.libraries.get(&library) else {
            return Ok(library);
        };
        let found = modules.iter().find(|module| module.device == device && !module.is_retired);
        found.map(|module| module.handle).ok_or_else(|| image.clone())
    }
}

impl Module {
    fn load(hip: &Hip, image: &Arc<[u8]>, device: c_int) -> Outcome<Self> {
        // SAFETY: the image is whole, and outlives the module.
        let load =
            || unsafe { written(|out| hip.natives.hipModuleLoadData(out, image.as_ptr().cast())) };
        let handle = key(asked(hip, || on_device(hip, device, || relaxed(hip, load)))?);
        Ok(Self { device, handle, is_retired: false, _image: image.clone() })
    }

    pub unsafe fn unload(self, hip: &Hip) -> Outcome {
        relaxed(hip, || hip.natives.hipModuleUnload(handle(self.handle)))
    }
}

pub fn module_on(hip: &Hip, library: Key, device: c_int) -> Outcome<Key> {
    let found = locked(&hip.images).module_on(library, device);
    found.or_else(|image| {
        let module = Module::load(hip, &image, device)?;
        let mut images = locked(&hip.images);
        images.libraries.get_mut(&library).ok_or(INVALID)?.modules.push(module);
        // Of threads that raced, all take the first one's.
        images.module_on(library, device).map_err(|_| INVALID)
    })
}

/// HIP would ignore them, and the caller might then read a log that was never written. That the
/// caller keeps the image changes nothing.
fn refuse_options(jit_count: c_uint, options: &[raw::cudaLibraryOption]) -> Outcome {
    let is_harmless = |option: &raw::cudaLibraryOption| {
        *option == raw::cudaLibraryOption::cudaLibraryBinaryIsPreserved
    };
    if jit_count == 0 && options.iter().all(is_harmless) {
        Ok(())
    } else {
        Err(refusals::IMAGE_OPTIONS)
    }
}

/// The first module is for the current device, or else for the first one that the image fits.
unsafe fn load(hip: &Hip, out: *mut cudaLibrary_t, image: Arc<[u8]>) -> Outcome {
    needed(out)?;
    let current = current_device(hip)?;
    let first = Module::load(hip, &image, current).or_else(|error| {
        let mut others = (0..device_count(hip)?).filter(|&device| device != current);
        others.find_map(|device| Module::load(hip, &image, device).ok()).ok_or(error)
    })?;
    let library = first.handle;
    locked(&hip.images)
        .libraries
        .insert(library, Library { image, modules: vec![first], functions: Vec::new() });
    give(out, handle(library))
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
        load(self, out, slice::from_raw_parts(image.cast::<u8>(), length).into())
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
            load(self, out, image.into())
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

    unsafe fn cudaLibraryUnload(&self, library: cudaLibrary_t) -> Outcome {
        let mut images = locked(&self.images);
        let Some(Library { modules, functions, .. }) = images.libraries.remove(&key(library))
        else {
            drop(images);
            return self.natives.hipModuleUnload(library.cast());
        };
        functions.iter().for_each(|function| drop(images.kernels.remove(function)));
        images.unloaded.extend(modules);
        let is_full = images.unloaded.len() > MOST_UNLOADED;
        let devices: BTreeSet<c_int> =
            images.unloaded.iter().filter(|_| is_full).map(|module| module.device).collect();
        drop(images);
        devices.into_iter().try_for_each(|device| on_device(self, device, || await_device(self)))
    }
}
