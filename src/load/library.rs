//! One loaded library, whose major is known.

use super::system::{Layers, Module};
use super::version::VersionSource;
use super::{Entry, Exports, MissingSymbol, Reason};
use crate::Version;
use std::ffi::{CStr, c_void};
use std::fmt;
use std::path::PathBuf;
use std::ptr::{self, NonNull};

pub struct Library {
    pub(super) entry: Entry,
    pub(super) module: Module,
    /// The companion, where that needs a handle of its own.
    companion: Option<Module>,
    layers: Option<Layers>,
    version: VersionSource,
    pub path: PathBuf,
    pub missing: Vec<&'static str>,
}

impl Library {
    /// The library is asked for its version only if its file did not tell the major.
    ///
    /// # Safety
    /// What `module` exports under the library's names must be the vendor's API.
    pub(super) unsafe fn new(
        entry: Entry,
        module: Module,
        path: PathBuf,
        major: Option<u32>,
    ) -> Result<Self, Reason> {
        let companion = entry.companion.as_ref().and_then(Module::companion);
        let call = entry.version_call.name().and_then(|name| exported(&module, &companion, name));
        // SAFETY: passed on to the caller.
        let version = unsafe {
            match major {
                Some(major) => VersionSource::of_major(call, &path, major),
                None => VersionSource::asked(entry, call).map_err(Reason::untold_version)?,
            }
        };
        if let Some(other) = version.known().filter(|known| !entry.supports(*known)) {
            return Err(Reason::wrong_version(format!("is of another version, {other}")));
        }
        Ok(Self { entry, module, companion, layers: None, version, path, missing: Vec::new() })
    }

    /// Plugins written in C look in the global scope. A library goes there only once it has been
    /// accepted, so that they never bind to one that was refused.
    pub(super) fn accepted(self) -> Self {
        if self.entry.expects_the_main_thread {
            self.module.guard_exit(self.entry.marker);
        }
        if self.entry.hosts_plugins {
            Module::make_global(&self.path);
        }
        self
    }

    /// Has each function that a hook layer wraps go through that layer, as a linked call would.
    pub(super) fn behind_its_layers(self) -> Self {
        let layers = self.entry.has_layers.then(|| Layers::before(self.entry, &self.path));
        Self { layers, ..self }
    }

    pub fn version(&self) -> Version {
        self.version.get(self.entry)
    }

    pub fn major(&self) -> u32 {
        self.version.major()
    }

    /// The address of the first of `symbols` that exists. If none does, it is null and `name` is missing.
    pub fn resolve(&mut self, name: &'static str, symbols: &[&str]) -> *const c_void {
        symbols.iter().find_map(|symbol| self.address(symbol)).unwrap_or_else(|| {
            self.missing.push(name);
            ptr::null()
        })
    }

    pub fn address(&self, symbol: &str) -> Option<*const c_void> {
        let own = exported(&self.module, &self.companion, symbol)?;
        Some(self.layers.as_ref().and_then(|layers| layers.address(symbol)).unwrap_or(own))
    }

    pub fn symbol(&self, name: &CStr) -> Option<NonNull<c_void>> {
        NonNull::new(self.address(name.to_str().ok()?)?.cast_mut())
    }

    pub fn lacks(&self, exports: &'static Exports, name: &'static str) -> MissingSymbol {
        MissingSymbol { exports, name, version: self.version }
    }
}

/// Calls nothing, so it has only the major.
impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api")
            .field("path", &self.path)
            .field("major", &self.major())
            .field("missing", &self.missing)
            .finish()
    }
}

fn exported(module: &Module, companion: &Option<Module>, symbol: &str) -> Option<*const c_void> {
    module.address(symbol).or_else(|| companion.as_ref()?.address(symbol))
}
