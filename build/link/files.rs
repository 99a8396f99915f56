//! Finds the files that link one library, and checks them without loading them.

use super::archive;
use crate::Result;
use crate::binary::{self, Format, STUB_FOLDER};
use crate::build::cargo;
use crate::catalogue::{FileNames, Library};
use crate::search::names::{self, Major};
use crate::search::{Goal, Place, Search, obstacle};
use std::path::{Path, PathBuf};

/// Where Windows keeps import libraries, below the root of the folder with the DLLs.
const IMPORT_FOLDERS: &[&str] = &["", "lib/{windows}", "lib"];

pub struct Finder<'a> {
    pub search: Search<'a>,
    pub library: &'a Library,
    pub is_static: bool,
}

/// A way to find the files for the linker in some folders. It adds the reasons for each refusal.
type Way<'a> = fn(&Finder<'a>, &[PathBuf], &mut Vec<String>) -> Option<Vec<PathBuf>>;

impl<'a> Finder<'a> {
    const WAYS: [Way<'a>; 2] = [Self::by_shared_library, Self::by_archive_alone];

    /// The files to give to the linker. Fails only when an override is set and wrong.
    pub fn find(&self, looked_in: &mut Vec<String>) -> Result<Option<Vec<PathBuf>>> {
        if let Some(named) = self.search.get(self.library.variable) {
            return self.find_named(Path::new(&named)).map(Some);
        }
        Ok(Self::WAYS.iter().find_map(|way| {
            let mut found = None;
            self.search.find(&self.library.places, Goal::Link, &mut |place| {
                let Place::Folders { origin, roots, folders } = place else { return false };
                let origin = obstacle(&roots, &folders).unwrap_or(origin);
                if !looked_in.contains(&origin) {
                    looked_in.push(origin);
                }
                found = way(self, &folders, looked_in);
                found.is_some()
            });
            found
        }))
    }

    fn find_named(&self, named: &Path) -> Result<Vec<PathBuf>> {
        let Library { title, variable, places, files, .. } = self.library;
        let named = cargo::existing_override(variable, named)?;
        let mut reasons = Vec::new();
        let is_archive = named.extension().is_some_and(|ending| ending == "a" || ending == "lib");
        let found = if !named.is_dir() && !is_archive {
            self.first_usable(std::slice::from_ref(&named), &mut reasons)
        } else {
            let folder = named.parent().filter(|_| is_archive).unwrap_or(&named);
            let mut folders = self.search.override_folders(folder, places, Goal::Link);
            let lib = folder.ancestors().take(2).find(|path| path.ends_with("lib"));
            if let Some(root) = lib.and_then(Path::parent).filter(|_| self.search.windows) {
                folders.extend(self.search.override_folders(root, places, Goal::Link));
            }
            reasons.extend(obstacle(&[], &folders));
            Self::WAYS.iter().find_map(|way| way(self, &folders, &mut reasons))
        };
        found.ok_or_else(|| {
            let shared = files[0].versioned(self.search.windows);
            let reason = reasons.pop().unwrap_or(format!("no {shared} is at {}", named.display()));
            format!(
                "{variable}: {reason}. Set it to the library of {title} or its folder, or unset it."
            )
        })
    }

    fn by_shared_library(
        &self,
        folders: &[PathBuf],
        reasons: &mut Vec<String>,
    ) -> Option<Vec<PathBuf>> {
        let stubs = folders.iter().filter(|_| self.library.has_stub).map(|f| f.join(STUB_FOLDER));
        let folders = folders.iter().cloned().chain(stubs);
        let mut candidates: Vec<PathBuf> =
            folders.flat_map(|folder| self.search.library_files(&folder, self.library)).collect();
        let fits_runtime = |file: &PathBuf| {
            let major = names::major(self.library, &file_name(file), self.search.windows);
            matches!(major, Major::Ours(major) if Some(major) == self.search.runtime_major)
        };
        candidates.sort_by_key(|file| !fits_runtime(file));
        self.first_usable(&candidates, reasons)
    }

    /// A static library may be all there is, and so may the import library of a Windows stub.
    fn by_archive_alone(
        &self,
        folders: &[PathBuf],
        reasons: &mut Vec<String>,
    ) -> Option<Vec<PathBuf>> {
        let is_enough = self.is_static || (self.search.windows && self.library.has_stub);
        let name = self.archive_name(&self.library.files[0]).filter(|_| is_enough)?;
        let mut archives = folders.iter().filter_map(|folder| self.near(folder, &name));
        archives.find_map(|file| {
            let verdict = archive::check(&file, self.library, self.search.arch);
            verdict.map_err(|reason| reasons.push(format!("{} {reason}", file.display()))).ok()?;
            Some(vec![file])
        })
    }

    fn first_usable(
        &self,
        candidates: &[PathBuf],
        reasons: &mut Vec<String>,
    ) -> Option<Vec<PathBuf>> {
        candidates.iter().find_map(|shared| {
            let files = self.check(shared).and_then(|()| self.files(shared));
            files.map_err(|reason| reasons.push(format!("{} {reason}", shared.display()))).ok()
        })
    }

    /// Nothing can be asked here, so a file without a soname must tell its major by its name.
    fn check(&self, shared: &Path) -> Result<()> {
        let library = self.library;
        let windows = self.search.windows;
        let real = shared.canonicalize().map_err(|error| format!("cannot be read: {error}"))?;
        cargo::watch(shared)?;
        let format = if windows { Format::Pe } else { Format::Elf };
        let identity = binary::identify(shared, format, self.search.arch, library.marker)?;
        let told = identity.judge(library, windows).map_err(|unfit| unfit.to_string())?;
        let name = identity.name.filter(|_| !windows).unwrap_or_else(|| file_name(&real));
        let is_named_rightly = match names::major(library, &name, windows) {
            Major::Ours(_) => true,
            Major::Other(_) => false,
            Major::Untold => {
                names::is_of(library, &name, windows) && (windows || !library.soname_tells_major)
            }
        };
        if told.is_some() || is_named_rightly {
            Ok(())
        } else {
            Err(format!("is {name}, not {}", library.files[0].versioned(windows)))
        }
    }

    /// What the linker needs for the shared library that was found.
    fn files(&self, shared: &Path) -> Result<Vec<PathBuf>> {
        let folder = shared.parent().unwrap_or(shared);
        let mut files = Vec::new();
        for names in self.library.files[..1].iter().chain(&self.library.companion) {
            let name = self.archive_name(names).unwrap_or_else(|| match files.is_empty() {
                true => file_name(shared),
                false => names.soname.to_owned(),
            });
            files.push(self.near(folder, &name).ok_or(format!("has no {name} beside it"))?);
        }
        Ok(files)
    }

    /// `None` where the linker takes the shared library itself.
    fn archive_name(&self, FileNames { stem, .. }: &FileNames) -> Option<String> {
        match (self.search.windows, self.is_static) {
            (true, true) => Some(format!("{stem}_static.lib")),
            (true, false) => Some(format!("{stem}.lib")),
            (false, true) => Some(format!("lib{stem}_static.a")),
            (false, false) => None,
        }
    }

    fn near(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let patterns = [IMPORT_FOLDERS, self.library.places.windows_folders].concat();
        let (depth, patterns) =
            if self.search.windows { (3, &patterns[..]) } else { (1, &[""][..]) };
        let folders = folder.ancestors().take(depth).flat_map(|root| {
            patterns.iter().flat_map(|pattern| self.search.matching_folders(root, pattern))
        });
        folders.map(|folder| folder.join(name)).find(|file| file.is_file())
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
