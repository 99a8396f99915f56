//! What every binding's `Api` has besides its C functions.

macro_rules! api {
    () => {
        /// This module's functions, in a library that is loaded at run time (feature `load`).
        ///
        /// A library of another major is refused, a missing symbol fails only the call that needs
        /// it, and the library is never unloaded. Nothing here panics, aborts or prints.
        ///
        /// A method returns the library's own verdict: `Ok` means that the call succeeded.
        #[cfg(feature = "load")] // Again, since rustdoc does not see the one on the macro call.
        pub struct Api {
            table: Table,
            library: $crate::load::Library,
        }

        #[cfg(feature = "load")]
        impl Api {
            /// Tells where the library and its headers are, without loading it.
            pub const FINDER: $crate::Finder = $crate::Finder(BINDING);

            /// Searches for the library, and keeps a success for the life of the process.
            ///
            /// Prefer this in a program or a library that must also start where the SDK is absent.
            ///
            #[doc = concat!("If `", library_variable!(), "` is set, it names the only file or folder to try.")]
            /// Otherwise the order is: a copy in this process, the vendor's variables, the active
            /// virtualenv or conda environment, the system's loader, the standard roots, and last
            /// the wheels outside an environment.
            ///
            /// A file is judged before it is loaded, so a failed try changes nothing for the next.
            ///
            /// # Safety
            ///
            /// Loading runs a library's initialisers. Whatever lies under the library's name in
            /// those places must be the vendor's, of any version. A CUDA runtime also loads the driver.
            pub unsafe fn load() -> Result<&'static Self, $crate::LoadError> {
                static KEPT: std::sync::OnceLock<Api> = std::sync::OnceLock::new();
                $crate::load::keep(&KEPT, || {
                    // SAFETY: passed on to the caller.
                    unsafe { $crate::load::search(EXPORTS.library) }.map(Self::new)
                })
            }

            /// As [`Api::load`], for a library that goes with a runtime, such as a compiler. It fits the
            /// runtime of this major, whichever is in use. It searches anew on each call.
            ///
            /// # Safety
            ///
            /// As for [`Api::load`].
            pub unsafe fn load_for_runtime(major: u32) -> Result<Self, $crate::LoadError> {
                // SAFETY: passed on to the caller.
                unsafe { $crate::load::search_for_runtime(EXPORTS.library, Some(major)) }.map(Self::new)
            }

            /// Loads that file and no other copy. A relative path starts at the working folder.
            ///
            /// Dependencies that the system cannot find are taken from beside the file.
            ///
            /// # Safety
            ///
            /// If the file passes for the library, its initialisers run. It must be safe to load,
            /// and what it exports must be the vendor's API.
            pub unsafe fn open(
                path: impl AsRef<std::path::Path>,
            ) -> Result<Self, $crate::LoadError> {
                // SAFETY: passed on to the caller.
                unsafe { $crate::load::open(EXPORTS.library, path.as_ref()) }.map(Self::new)
            }

            /// Takes the copy that this process already holds, whatever its file is called, and
            /// keeps a success. Loads nothing.
            ///
            /// Prefer this in a plugin, which must use its host's library and no second one.
            ///
            /// # Safety
            ///
            /// Whatever in the process defines the library's functions must be the vendor's API.
            pub unsafe fn from_process() -> Result<&'static Self, $crate::LoadError> {
                static KEPT: std::sync::OnceLock<Api> = std::sync::OnceLock::new();
                $crate::load::keep(&KEPT, || {
                    // SAFETY: passed on to the caller.
                    unsafe { $crate::load::in_process(EXPORTS.library) }.map(Self::new)
                })
            }

            /// The version that the library reports, which may differ from [`HEADER_VERSION`].
            ///
            /// This calls the library. For HIP that starts the runtime, after which the process
            /// must not fork. Where the library will not say, as CUDA 13 on Windows with no driver,
            /// it is the file's major and zeroes.
            pub fn version(&self) -> $crate::Version {
                self.library.version()
            }

            /// The library's file.
            pub fn path(&self) -> &std::path::Path {
                &self.library.path
            }

            /// The functions and data of this module that the library lacks.
            pub fn missing(&self) -> impl ExactSizeIterator<Item = &'static str> + '_ {
                self.library.missing.iter().copied()
            }

            /// The address of anything that the library exports, for what this module does not
            /// bind. It stays valid for the life of the process.
            pub fn symbol(
                &self,
                name: &core::ffi::CStr,
            ) -> Option<core::ptr::NonNull<core::ffi::c_void>> {
                self.library.symbol(name)
            }

            fn new(mut library: $crate::load::Library) -> Self {
                // SAFETY: the library, which is never unloaded, is of the major that has these types.
                let table = unsafe { Table::of(&mut |name| library.resolve(name, EXPORTS.symbols(&name))) };
                Self { table, library }
            }
        }

        // SAFETY: the table is never written again, and points only to code and constant data.
        unsafe impl Send for Api {}
        // SAFETY: as for `Send`.
        unsafe impl Sync for Api {}

        impl core::fmt::Debug for Api {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.library.fmt(f)
            }
        }
    };
}
