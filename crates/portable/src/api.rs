//! What `Api` has besides its C functions.

use crate::failure::{Failure, Outcome};
use crate::generated::Backend;
use crate::generated::hip_natives::Natives;
use crate::generated::twins::Twins;
use crate::hip::Hip;
use crate::library::Library;
use crate::symbols::Symbols;
use crate::{Compiler, Error, Runtime, choose, cuda, last_error};
use gpu_infer_sys::{LoadError, Version};
use std::ffi::{CStr, c_int, c_void};
use std::fmt;
use std::path::Path;
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

/// The CUDA 13 runtime's functions, served by whichever runtime was loaded.
///
/// The library is never unloaded. Nothing here panics, aborts or prints.
pub struct Api {
    pub(crate) backend: Box<dyn Backend>,
    library: Library,
    missing: Vec<&'static str>,
    compiler: OnceLock<&'static Compiler>,
    #[cfg(feature = "blas")]
    blas: OnceLock<&'static crate::Blas>,
    #[cfg(feature = "collectives")]
    collectives: OnceLock<&'static crate::Collectives>,
}

impl Api {
    /// Takes the runtime that fits this host, starts it, and keeps a success.
    ///
    /// 1. A runtime that is already in the process comes first, so a plugin gets its host's.
    /// 2. Otherwise NVIDIA's driver is asked, and gets the newest CUDA that it and its cards support.
    /// 3. With no driver, no visible card or no CUDA that fits, HIP 7 and then HIP 6 are tried.
    ///
    /// `GPU_INFER_SYS_RUNTIME` names the runtimes to try instead, such as `hip` or `cuda-12,hip-6`.
    /// The error has a line for each runtime.
    ///
    /// # Safety
    ///
    /// Loading runs a library's initialisers. Whatever lies under a runtime's name, in the places
    /// that its binding's `load()` searches, must be the vendor's.
    pub unsafe fn load() -> Result<&'static Self, LoadError> {
        // SAFETY: passed on to the caller.
        unsafe { choose::first_with_a_device() }
    }

    /// Takes that runtime, as its binding's `load()` finds it, with or without a device. Does not
    /// start it.
    ///
    /// # Safety
    ///
    /// As for [`Api::load`].
    pub unsafe fn load_runtime(runtime: Runtime) -> Result<&'static Self, LoadError> {
        static LOADED: [OnceLock<Api>; 4] = [const { OnceLock::new() }; 4];
        // SAFETY: passed on to the caller.
        keep(&LOADED[runtime as usize], || unsafe { Ok(Self::new(Library::load(runtime)?)) })
    }

    /// Which runtime serves the calls. Its binding's `from_process()` takes the same library.
    pub fn runtime(&self) -> Runtime {
        self.library.runtime()
    }

    /// Why [`Api::load`] chose this runtime, in words for people, if it did.
    pub fn why_chosen(&self) -> Option<&'static str> {
        let choice = choose::CHOSEN.get().filter(|choice| ptr::eq(choice.api, self))?;
        Some(&choice.why)
    }

    /// The runtime's own version. This calls the library, and for HIP that starts it.
    pub fn version(&self) -> Version {
        self.library.version()
    }

    /// The library's file.
    pub fn path(&self) -> &Path {
        self.library.path()
    }

    /// The functions of this crate that this runtime cannot serve.
    pub fn missing(&self) -> impl ExactSizeIterator<Item = &'static str> + '_ {
        self.missing.iter().copied()
    }

    /// The address of anything that the library exports, by the runtime's own name for it.
    pub fn symbol(&self, name: &CStr) -> Option<NonNull<c_void>> {
        self.library.symbol(name)
    }

    /// A device's architecture, as [`Compiler::options`] takes it: `sm_90`, say, or
    /// `gfx90a:sramecc+:xnack-`. This starts the runtime.
    pub fn architecture(&self, device: c_int) -> Result<String, Error> {
        self.runtime_call("architecture", || self.backend.architecture(device))
    }

    /// The compiler that goes with this runtime: NVRTC or hipRTC, of no newer major. It needs no
    /// device, and a success is kept.
    ///
    /// # Safety
    ///
    /// As for [`Api::load`], for the compiler's name.
    pub unsafe fn compiler(&self) -> Result<&'static Compiler, LoadError> {
        keep(&self.compiler, || {
            // SAFETY: passed on to the caller.
            Ok(Box::leak(Box::new(unsafe { Compiler::load(self) }?)))
        })
        .copied()
    }

    /// cuBLAS or hipBLAS, whichever fits this runtime (feature `blas`). A success is kept. Its absence harms
    /// nothing else, and the error says what to install.
    ///
    /// # Safety
    ///
    /// As for [`Api::load`], for the library's name.
    #[cfg(feature = "blas")]
    pub unsafe fn blas(&self) -> Result<&'static crate::Blas, LoadError> {
        // SAFETY: passed on to the caller.
        let load = || unsafe { crate::Blas::load(self.runtime()) };
        keep(&self.blas, || Ok(Box::leak(Box::new(load()?)))).copied()
    }

    /// NCCL or RCCL, whichever fits this runtime (feature `collectives`). A success is kept. Its absence harms
    /// nothing else, and the error says what to install.
    ///
    /// # Safety
    ///
    /// As for [`Api::load`], for the library's name.
    #[cfg(feature = "collectives")]
    pub unsafe fn collectives(&self) -> Result<&'static crate::Collectives, LoadError> {
        // SAFETY: passed on to the caller.
        let load = || unsafe { crate::Collectives::load(self.runtime()) };
        keep(&self.collectives, || Ok(Box::leak(Box::new(load()?)))).copied()
    }

    /// # Safety
    /// As for [`Api::load`].
    unsafe fn new(library: Library) -> Self {
        let mut symbols = Symbols::of(library);
        // SAFETY: the library is that runtime, whose symbols the generator has compared. The rest is
        // passed on to the caller.
        let backend: Box<dyn Backend> = unsafe {
            let twins = Twins::find(&mut symbols);
            match library.runtime().is_hip() {
                true => Box::new(Hip::new(library, twins, Natives::find(&symbols))),
                false => cuda::backend(library, twins),
            }
        };
        Self {
            backend,
            library,
            missing: symbols.missing,
            compiler: OnceLock::new(),
            #[cfg(feature = "blas")]
            blas: OnceLock::new(),
            #[cfg(feature = "collectives")]
            collectives: OnceLock::new(),
        }
    }

    /// Makes one of the runtime's calls, whose failure becomes the thread's last error.
    #[inline]
    pub(crate) fn runtime_call<T>(
        &self,
        function: &'static str,
        call: impl FnOnce() -> Outcome<T>,
    ) -> Result<T, Error> {
        self.report(function, || {
            call().inspect_err(|&failure| last_error::record(self.backend.twins(), failure))
        })
    }

    /// Makes one of the driver's calls, which leave the last error alone. HIP serves them with its own.
    #[inline]
    pub(crate) fn driver_call(
        &self,
        function: &'static str,
        call: impl FnOnce() -> Outcome,
    ) -> Result<(), Error> {
        match self.runtime().is_hip() {
            true => self.report(function, || last_error::quietly(self.backend.twins(), call)),
            false => self.report(function, call),
        }
    }

    /// Makes a call, and only names its failure.
    #[inline]
    pub(crate) fn report<T>(
        &self,
        function: &'static str,
        call: impl FnOnce() -> Outcome<T>,
    ) -> Result<T, Error> {
        call().map_err(|failure: Failure| Error { function, runtime: self.runtime(), failure })
    }
}

/// Keeps a success. It takes no lock while `make` runs, since a library's initialiser may call back
/// into this crate. Threads that race each make a value, and all get the first.
pub(crate) fn keep<T>(
    kept: &OnceLock<T>,
    make: impl FnOnce() -> Result<T, LoadError>,
) -> Result<&T, LoadError> {
    match kept.get() {
        Some(value) => Ok(value),
        None => make().map(|value| kept.get_or_init(|| value)),
    }
}

impl fmt::Debug for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api")
            .field("path", &self.path())
            .field("runtime", &self.runtime())
            .field("missing", &self.missing)
            .finish()
    }
}
