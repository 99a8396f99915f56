//! Tries places for one library, and remembers why each one failed.

use super::system::{self, Module};
use super::{Attempt, Entry, Library, LoadError, LoadErrorKind, Reason, Remedy, Resident};
use super::{absolute, helper, in_use};
use crate::binary::{self, Identity};
use crate::search::names::{self, Major};
use crate::search::{Goal, Place, Search, obstacle};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Each way of trying returns whether the library has been found.
pub struct Attempts {
    entry: Entry,
    search: Search<'static>,
    /// The newest major that may be taken.
    ceiling: Option<u32>,
    loads_helper: bool,
    found: Option<Library>,
    failures: Vec<Attempt>,
    /// The real paths of the files met so far.
    seen: HashSet<PathBuf>,
    /// Files to try when nothing better is found.
    put_off: Vec<PathBuf>,
}

impl Attempts {
    /// # Safety
    /// Whatever passes for the library in the places that it is given must be safe to load and to
    /// ask for a version.
    pub unsafe fn new(entry: Entry, search: Search<'static>) -> Result<Self, LoadError> {
        if !system::IS_SUPPORTED {
            let reason = Reason::not_found("libraries load only on 64-bit Linux and Windows");
            let failures = vec![("this system".to_owned(), reason)];
            let remedy = Remedy::Text("No vendor ships a library for this one.");
            return Err(LoadError::of(entry, failures, remedy));
        }
        if system::is_statically_linked() {
            let text = "is linked statically, and so cannot load a shared library";
            let reason = Reason::new(LoadErrorKind::StaticProgram, text);
            let failures = vec![("this program".to_owned(), reason)];
            let remedy = Remedy::Text(
                "Link it dynamically: build for a `-gnu` target, without `target-feature=+crt-static`.",
            );
            return Err(LoadError::of(entry, failures, remedy));
        }
        Ok(Self {
            entry,
            search,
            ceiling: search.runtime_major.filter(|_| entry.follows_its_runtime()),
            loads_helper: true,
            found: None,
            failures: Vec::new(),
            seen: HashSet::new(),
            put_off: Vec::new(),
        })
    }

    pub fn loading_nothing(self) -> Self {
        Self { loads_helper: false, ..self }
    }

    /// What the user has named is taken even if it is newer than the runtime.
    pub fn named(&mut self, named: &Path) -> bool {
        self.ceiling = None;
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
        let mut residents = match system::residents(self.entry.marker) {
            Ok(residents) => residents,
            Err(cause) => return self.note("this process".to_owned(), Err(Reason::broken(cause))),
        };
        residents.retain(|resident| !self.entry.has_layers || resident.is_named_as(self.entry));
        if residents.is_empty() {
            return self.note("this process".to_owned(), Err(Reason::not_found("not loaded")));
        }
        in_use::put_taken_first(&mut residents);
        residents.into_iter().any(|resident| {
            let place = format!("this process's {}", resident.path.display());
            !self.puts_off(&resident.path, resident.identity.name.as_deref().unwrap_or(""))
                && self.note(place, self.take(resident, None))
        })
    }

    /// The loader runs whatever has the name, so it is asked only if all that it may pick is sound.
    fn system_loader(&mut self, name: &str) -> bool {
        let files = system::loader_files(name);
        let mut sound = Vec::new();
        for file in &files {
            match self.judge_file(file) {
                Ok(_) => sound.push(file),
                Err(reason) => self.failures.push((file.display().to_string(), reason)),
            }
        }
        if sound.len() < files.len() {
            return sound.iter().any(|file| self.file(&absolute(file)));
        }
        let refusal = if files.is_empty() { Reason::not_found } else { Reason::broken };
        let result = self.open(Path::new(name), refusal);
        self.note(format!("the system's loader, as {name}"), result)
    }

    fn folders(&mut self, origin: String, roots: &[PathBuf], folders: &[PathBuf]) -> bool {
        let mut is_empty = true;
        for folder in folders {
            for file in self.search.library_files(folder, self.entry) {
                is_empty = false;
                let real = file.canonicalize().unwrap_or_else(|_| file.clone());
                let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
                if self.seen.insert(real) && !self.puts_off(&file, &name) && self.file(&file) {
                    return true;
                }
            }
        }
        if is_empty {
            let reason = obstacle(roots, folders).unwrap_or_else(|| match folders {
                [] => "no such folder".to_owned(),
                _ => format!("no {}", self.entry.files[0].versioned(self.search.windows)),
            });
            self.failures.push((origin, Reason::not_found(reason)));
        }
        false
    }

    /// A file waits if it is named for a major that is not accepted, since one without a soname
    /// has to be loaded and asked; or for another major than that of the runtime in use.
    fn puts_off(&mut self, file: &Path, name: &str) -> bool {
        let waits = match names::major(self.entry, name, self.search.windows) {
            Major::Other(_) => true,
            Major::Ours(major) if self.entry.follows_its_runtime() => {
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
        let result = self.judge_file(file).and_then(|_| self.open(file, Reason::broken));
        self.note(file.display().to_string(), result)
    }

    fn judge_file(&self, file: &Path) -> Result<Option<u32>, Reason> {
        match binary::identify(file, system::FORMAT, self.search.arch, self.entry.marker) {
            Ok(identity) => self.judge(&identity, file),
            Err(fault) if file.symlink_metadata().is_err() => Err(Reason::not_found(fault)),
            Err(fault) => Err(Reason::broken(fault)),
        }
    }

    fn judge(&self, identity: &Identity, file: &Path) -> Result<Option<u32>, Reason> {
        let major = identity.judge(self.entry, self.search.windows)?;
        if self.entry.has_stub && identity.is_stub_at(file) {
            return Err(Reason::not_found("is the SDK's stub, which is only for linking"));
        }
        let built_for = identity.runtime_major(self.entry, self.search.windows);
        if let Some((own, in_use)) =
            built_for.zip(self.search.runtime_major).filter(|(a, b)| a != b)
        {
            return Err(Reason::wrong_version(format!(
                "is built for major {own} of its runtime, and the runtime in use is of {in_use}"
            )));
        }
        match major {
            Some(major) => self.check_ceiling(major)?,
            None if self.entry.version_call.name().is_none() => {
                return Err(Reason::untold_version("its soname has no major".to_owned()));
            }
            None => {}
        }
        Ok(major)
    }

    fn check_ceiling(&self, major: u32) -> Result<(), Reason> {
        match self.ceiling {
            Some(ceiling) if major > ceiling => Err(Reason::wrong_version(format!(
                "is of major {major}, and the runtime or the driver in use is of {ceiling}"
            ))),
            _ => Ok(()),
        }
    }

    /// `file` is absolute and has been judged, or is a bare name for the system's loader.
    /// `refusal` makes a reason of the loader's message.
    fn open(&self, file: &Path, refusal: fn(String) -> Reason) -> Result<Library, Reason> {
        // SAFETY: the condition of `new`.
        let module = unsafe { Module::open(file, self.entry, &self.search) }.map_err(refusal)?;
        let address = module.address(self.entry.marker);
        let residents = system::residents(self.entry.marker).map_err(Reason::broken)?;
        match residents.into_iter().find(|resident| Some(resident.address) == address) {
            Some(resident) => self.take(resident, Some(module)),
            None => Err(binary::Unfit::AnotherLibrary { lacks: self.entry.marker }.into()),
        }
    }

    fn take(&self, resident: Resident, module: Option<Module>) -> Result<Library, Reason> {
        let major = self.judge(&resident.identity, &resident.path)?;
        // SAFETY: the condition of `new`.
        let module = module.or_else(|| unsafe { Module::of(&resident) });
        let module = module.ok_or_else(|| Reason::not_found("has been unloaded"))?;
        // SAFETY: the condition of `new`.
        let library = unsafe { Library::new(self.entry, module, resident.path, major) }?;
        self.check_ceiling(library.major())?;
        if self.loads_helper {
            // SAFETY: the condition of `new`.
            unsafe { helper::load(&library, &self.search) }?;
        }
        Ok(library)
    }

    fn note(&mut self, place: String, result: Result<Library, Reason>) -> bool {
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
        found.ok_or_else(|| LoadError::of(entry, failures, remedy))
    }
}
