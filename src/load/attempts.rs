//! Tries places for one library, and remembers why each one failed.

use super::system::{self, Module};
use super::{Entry, Library, LoadError, Remedy, Resident, absolute};
use crate::binary::{self, Identity};
use crate::search::names::{self, Major};
use crate::search::{Goal, Place, Search, obstacle};
use std::path::{Path, PathBuf};

/// Each way of trying returns whether the library has been found.
pub struct Attempts {
    entry: Entry,
    search: Search<'static>,
    found: Option<Library>,
    failures: Vec<(String, String)>,
    /// The real paths of the files met so far.
    seen: Vec<PathBuf>,
    /// Files to try when nothing better is found.
    put_off: Vec<PathBuf>,
}

impl Attempts {
    /// # Safety
    /// Whatever passes for the library in the places that it is given must be safe to load and to
    /// ask for a version.
    pub unsafe fn new(entry: Entry, search: Search<'static>) -> Result<Self, LoadError> {
        if !system::IS_SUPPORTED {
            let reason = "libraries load only on 64-bit Linux and Windows".to_owned();
            let failures = vec![("this system".to_owned(), reason)];
            return Err(LoadError::new(entry.title, entry.variable, failures, Remedy::None));
        }
        let (failures, seen, put_off) = (Vec::new(), Vec::new(), Vec::new());
        Ok(Self { entry, search, found: None, failures, seen, put_off })
    }

    pub fn named(&mut self, named: &Path) -> bool {
        let named = absolute(named);
        if !named.is_dir() {
            return self.file(&named);
        }
        let folders = self.search.override_folders(&named, &self.entry.places, Goal::Load);
        self.folders(named.display().to_string(), &[], &folders)
    }

    pub fn place(&mut self, place: Place) -> bool {
        match place {
            Place::Process => self.process(),
            Place::SystemLoader => self.entry.files.iter().any(|names| {
                let name = names.versioned(self.search.windows);
                !name.contains('*')
                    && !self.puts_off(Path::new(name), name)
                    && self.system_loader(name)
            }),
            Place::Folders { origin, roots, folders } => self.folders(origin, &roots, &folders),
        }
    }

    pub fn process(&mut self) -> bool {
        let residents = match system::residents(self.entry.marker) {
            Ok(residents) if !residents.is_empty() => residents,
            other => {
                let reason = other.err().unwrap_or("not loaded".to_owned());
                return self.note("this process".to_owned(), Err(reason));
            }
        };
        #[cfg(feature = "portable")]
        let residents = crate::portable::put_taken_first(residents);
        for resident in residents {
            if self.puts_off(&resident.path, resident.identity.name.as_deref().unwrap_or("")) {
                continue;
            }
            let place = format!("this process's {}", resident.path.display());
            if self.note(place, self.take(resident, None)) {
                return true;
            }
        }
        false
    }

    /// The loader runs whatever has the name, so it is asked only if all that it may pick is sound.
    fn system_loader(&mut self, name: &str) -> bool {
        let (files, failures) = (system::loader_files(name), self.failures.len());
        let mut sound = Vec::new();
        for file in &files {
            match self.judge_file(file) {
                Ok(_) => sound.push(file),
                Err(reason) => self.failures.push((file.display().to_string(), reason)),
            }
        }
        if self.failures.len() == failures {
            let place = format!("the system's loader, as {name}");
            return self.note(place, self.open(Path::new(name)));
        }
        sound.iter().any(|file| self.file(&absolute(file)))
    }

    fn folders(&mut self, origin: String, roots: &[PathBuf], folders: &[PathBuf]) -> bool {
        let mut is_empty = true;
        for folder in folders {
            for file in self.search.library_files(folder, self.entry) {
                is_empty = false;
                let real = file.canonicalize().unwrap_or_else(|_| file.clone());
                if self.seen.contains(&real) {
                    continue;
                }
                let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
                self.seen.push(real);
                if !self.puts_off(&file, &name) && self.file(&file) {
                    return true;
                }
            }
        }
        if is_empty {
            let reason = obstacle(roots, folders).unwrap_or_else(|| match folders {
                [] => "no such folder".to_owned(),
                _ => format!("no {}", self.entry.files[0].versioned(self.search.windows)),
            });
            self.failures.push((origin, reason));
        }
        false
    }

    /// A file waits if it is named for a major that is not accepted, since one without a soname
    /// has to be loaded and asked; or for another major than that of the runtime in the process.
    fn puts_off(&mut self, file: &Path, name: &str) -> bool {
        let waits = match names::major(self.entry, name, self.search.windows) {
            Major::Other(_) => true,
            Major::Ours(major) if self.entry.files.len() > 1 => {
                self.search.runtime_major.is_some_and(|wanted| wanted != major)
            }
            _ => false,
        };
        if waits {
            self.put_off.push(file.to_owned());
        }
        waits
    }

    pub fn file(&mut self, file: &Path) -> bool {
        let result = self.judge_file(file).and_then(|_| self.open(file));
        self.note(file.display().to_string(), result)
    }

    fn judge_file(&self, file: &Path) -> Result<Option<u32>, String> {
        let identity = binary::identify(file, system::FORMAT, self.search.arch, self.entry.marker)?;
        self.judge(&identity, file)
    }

    fn judge(&self, identity: &Identity, file: &Path) -> Result<Option<u32>, String> {
        let major = identity.judge(self.entry, self.search.windows)?;
        if self.entry.has_stub && (identity.is_stub || is_among_stubs(file)) {
            return Err("is the SDK's stub, which is only for linking".to_owned());
        }
        if major.is_none() && !Library::can_be_asked(self.entry) {
            return Err("cannot tell its version: its soname has no major".to_owned());
        }
        Ok(major)
    }

    /// `file` is absolute and has been judged, or is a bare name for the system's loader.
    fn open(&self, file: &Path) -> Result<Library, String> {
        // SAFETY: the condition of `new`.
        let module = unsafe { Module::open(file, self.entry, &self.search) }?;
        let address = module.address(self.entry.marker);
        for resident in system::residents(self.entry.marker)? {
            if Some(resident.address) == address {
                return self.take(resident, Some(module));
            }
        }
        Err(format!("is another library: it does not define {}", self.entry.marker))
    }

    fn take(&self, resident: Resident, module: Option<Module>) -> Result<Library, String> {
        let major = self.judge(&resident.identity, &resident.path)?;
        // SAFETY: the condition of `new`.
        unsafe {
            let module = module.or_else(|| Module::of(&resident)).ok_or("has been unloaded")?;
            Library::new(self.entry, module, resident.path, major)
        }
    }

    fn note(&mut self, place: String, result: Result<Library, String>) -> bool {
        match result {
            Ok(library) => self.found = Some(library),
            Err(reason) => self.failures.push((place, reason)),
        }
        self.found.is_some()
    }

    pub fn finish(mut self, remedy: Remedy) -> Result<Library, LoadError> {
        for file in std::mem::take(&mut self.put_off) {
            if self.found.is_some() {
                break;
            } else if file.parent() == Some(Path::new("")) {
                self.system_loader(&file.to_string_lossy());
            } else {
                self.file(&file);
            }
        }
        let Self { entry, found, failures, .. } = self;
        found.ok_or_else(|| LoadError::new(entry.title, entry.variable, failures, remedy))
    }
}

fn is_among_stubs(file: &Path) -> bool {
    let real = file.canonicalize().unwrap_or_default();
    real.parent().is_some_and(|folder| folder.ends_with(binary::STUB_FOLDER))
}
