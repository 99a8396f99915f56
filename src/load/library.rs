//! One loaded library, whose major is known.

use super::system::Module;
use super::{Entry, MissingSymbol};
use crate::Version;
use crate::catalogue::VersionCall;
use crate::search::names::version_part;
use std::ffi::{CStr, c_int, c_void};
use std::fmt;
use std::mem::transmute;
use std::path::PathBuf;
use std::ptr::NonNull;

pub struct Library {
    entry: Entry,
    module: Module,
    /// The companion, where that needs a handle of its own.
    companion: Option<Module>,
    /// All that is known without a further call: only the major, unless `is_exact`.
    known: Version,
    is_exact: bool,
    pub path: PathBuf,
    pub missing: Vec<&'static str>,
}

impl Library {
    /// The library is asked for its version only if its file did not tell the major, because
    /// HIP's version call starts the runtime.
    ///
    /// # Safety
    /// What `module` exports under the library's names must be the vendor's API.
    pub unsafe fn new(
        entry: Entry,
        module: Module,
        path: PathBuf,
        major: Option<u32>,
    ) -> Result<Self, String> {
        let companion = entry.companion.as_ref().and_then(Module::companion);
        let (known, is_exact) = (Version::new(major.unwrap_or(0), 0, 0), major.is_none());
        let mut library =
            Self { entry, module, companion, known, is_exact, path, missing: Vec::new() };
        if is_exact {
            library.known = library.ask_version()?;
            if !entry.supports(library.known) {
                return Err(format!("is of another version, {}", library.known));
            }
        }
        Ok(library)
    }

    pub fn can_be_asked(entry: Entry) -> bool {
        !matches!(entry.version_call, VersionCall::None)
    }

    /// Plugins written in C look in the global scope. A library goes there only once it has been
    /// accepted, so that they never bind to one that was refused.
    pub fn offered_to_plugins(self) -> Self {
        if self.entry.hosts_plugins {
            Module::make_global(&self.path);
        }
        self
    }

    pub fn version(&self) -> Version {
        if self.is_exact { self.known } else { self.ask_version().unwrap_or(self.known) }
    }

    /// Writes the address of each of `names`, which white space separates, or else null.
    pub fn resolve(
        &mut self,
        names: &'static str,
        renamed: &[(&str, &str)],
        addresses: &mut [*const c_void],
    ) {
        for (index, name) in names.split_ascii_whitespace().enumerate() {
            let symbol = renamed.iter().find(|pair| pair.0 == name).map_or(name, |pair| pair.1);
            match self.address(symbol) {
                Some(found) => addresses[index] = found,
                None => self.missing.push(name),
            }
        }
    }

    pub fn address(&self, symbol: &str) -> Option<*const c_void> {
        self.module.address(symbol).or_else(|| self.companion.as_ref()?.address(symbol))
    }

    #[inline]
    pub fn symbol(&self, name: &CStr) -> Option<NonNull<c_void>> {
        NonNull::new(self.address(name.to_str().ok()?)?.cast_mut())
    }

    /// Inlined, so that callers see it never gives `Ok`'s bit pattern and need not test for that.
    #[cold]
    #[inline]
    pub fn lacks(&self, name: &'static str) -> MissingSymbol {
        MissingSymbol::new(name, self.entry.title, self.version())
    }

    fn ask_version(&self) -> Result<Version, String> {
        use VersionCall::*;
        type Address = *const c_void;
        type One = unsafe extern "C" fn(*mut u32) -> c_int;
        type Two<Returned> = unsafe extern "C" fn(*mut u32, *mut u32) -> Returned;

        let call = self.entry.version_call;
        let (Written(name, _) | Returned(name, _) | MajorMinor(name) | MajorMinorOrError(name)) =
            call
        else {
            return Ok(self.version_in_file_name().unwrap_or(self.known));
        };
        let failure = |what: &str| format!("cannot tell its version: {name} {what}");
        let address = self.address(name).ok_or_else(|| failure("is missing"))?;
        let (mut first, mut second) = (0, 0);
        // SAFETY: by the condition of `new` the function has the signature that `call` describes.
        // The pointers are to live integers.
        let status = unsafe {
            match call {
                Written(..) => transmute::<Address, One>(address)(&mut first),
                MajorMinor(_) => transmute::<Address, Two<c_int>>(address)(&mut first, &mut second),
                MajorMinorOrError(_) => {
                    let function = transmute::<Address, Two<*mut c_void>>(address);
                    if !function(&mut first, &mut second).is_null() {
                        return Err(failure("returned an error"));
                    }
                    0
                }
                _ => {
                    first = transmute::<Address, unsafe extern "C" fn() -> usize>(address)() as u32;
                    0
                }
            }
        };
        match (status, call) {
            (0, Written(_, packing) | Returned(_, packing)) => Ok(packing.unpack(first)),
            (0, _) => Ok(Version::new(first, second, 0)),
            _ => Err(failure(&format!("returned status {status}"))),
        }
    }

    fn version_in_file_name(&self) -> Option<Version> {
        let real = self.path.canonicalize().ok()?;
        let name = real.file_name()?.to_str()?;
        let (major, minor) = (version_part(name, 0)?, version_part(name, 1)?);
        let version = Version::new(major, minor, version_part(name, 2).unwrap_or(0));
        (major == self.known.major).then_some(version)
    }
}

/// Calls nothing, so it has only the major.
impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api")
            .field("path", &self.path)
            .field("major", &self.known.major)
            .field("missing", &self.missing)
            .finish()
    }
}
