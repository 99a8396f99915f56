//! The one search for headers, for libraries to link and for libraries to load. The build script
//! compiles this module too. It lists places; the caller judges what lies there.

// Headers and link-time libraries are only ever wanted by the build script.
#![allow(dead_code, unused_imports)]

mod folders;
mod header_text;
pub mod names;

pub use folders::{expand, obstacle};
pub use header_text::{header_version, identifiers};

use crate::catalogue::{Names, Places};
use folders::expand_all;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Headers,
    Link,
    Load,
}

const ENVIRONMENTS: Names = &["VIRTUAL_ENV", "CONDA_PREFIX"];
const UNIX_SYSTEM_ROOTS: Names = &["usr/local", "usr"];
const SITE_PACKAGES: Names = &["lib/python*/site-packages", "Lib/site-packages"];
/// Below `~/.local` and the system's roots.
const UNIX_PYTHONS: Names =
    &["lib/python*/site-packages", "lib/python*/dist-packages", "lib64/python*/site-packages"];
/// Each below the folder that its variable names.
const WINDOWS_PYTHONS: &[(&str, &str)] = &[
    ("PYTHONUSERBASE", "Python*/site-packages"),
    ("APPDATA", "Python/Python*/site-packages"),
    ("LOCALAPPDATA", "Programs/Python/Python*/Lib/site-packages"),
    ("ProgramFiles", "Python*/Lib/site-packages"),
];

pub enum Place {
    /// A copy that the process has already loaded.
    Process,
    /// Wherever the system's loader finds the library's versioned name.
    SystemLoader,
    /// One installation, and the folders below its roots that exist, which may be none.
    Folders { origin: String, roots: Vec<PathBuf>, folders: Vec<PathBuf> },
}

/// The machine to search, and the target to search for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub variable: &'a dyn Fn(&str) -> Option<OsString>,
    pub file_system_root: &'a Path,
    pub arch: &'a str,
    pub windows: bool,
    /// The architecture of the building machine, when its target is another one.
    pub cross_from: Option<&'a str>,
    /// The major of the runtime that is in use, for a library that goes with one.
    pub runtime_major: Option<u32>,
}

impl Search<'_> {
    /// A variable's value; empty counts as unset.
    pub fn get(&self, name: &str) -> Option<OsString> {
        let value = (self.variable)(name)?;
        if value.is_empty() { None } else { Some(value) }
    }

    /// Visits the places in order, until `visit` returns true. It starts when no override is set.
    pub fn find(&self, places: &Places, goal: Goal, visit: &mut dyn FnMut(Place) -> bool) {
        Walk { search: self, places, goal, visit }.all();
    }

    /// Relative entries are dropped, so that the working folder is never searched.
    pub fn absolute_paths(&self, name: &str) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for path in env::split_paths(&self.get(name).unwrap_or_default()) {
            if path.is_absolute() {
                paths.push(path);
            }
        }
        paths
    }
}

/// One search under way. Each step returns `None` once the visitor has what it wants.
struct Walk<'a> {
    search: &'a Search<'a>,
    places: &'a Places,
    goal: Goal,
    visit: &'a mut dyn FnMut(Place) -> bool,
}

impl Walk<'_> {
    /// The order of the search: what the user named comes before what the system has.
    fn all(&mut self) -> Option<()> {
        if self.goal == Goal::Load {
            self.offer(Place::Process)?;
        }
        self.variables(self.places.variables)?;
        self.environments()?;
        self.system_loader()?;
        self.standard_roots()?;
        self.inactive_wheels()?;
        self.sysroot()
    }

    fn variables(&mut self, names: Names) -> Option<()> {
        for name in names {
            for root in self.search.absolute_paths(name) {
                self.root(format!("{name}={}", root.display()), root)?;
            }
        }
        Some(())
    }

    fn environments(&mut self) -> Option<()> {
        for name in ENVIRONMENTS {
            for prefix in self.search.absolute_paths(name) {
                let origin = format!("{name}={}", prefix.display());
                self.wheels(&origin, &prefix, SITE_PACKAGES)?;
                // conda on Windows keeps C libraries in `Library`.
                self.installation(origin, vec![prefix.join("Library"), prefix.clone()])?;
                self.nested_roots(&prefix)?;
            }
        }
        Some(())
    }

    /// The loader itself where it can be asked, and else the variables that it or the linker reads.
    fn system_loader(&mut self) -> Option<()> {
        let variables: Names = match self.goal {
            _ if self.search.cross_from.is_some() => &[],
            Goal::Headers => &[],
            // Windows' own search of PATH would take in the working folder.
            Goal::Load | Goal::Link if self.search.windows => &["PATH"],
            Goal::Load => &[],
            Goal::Link => &["LIBRARY_PATH", "LD_LIBRARY_PATH"],
        };
        if self.goal == Goal::Load {
            self.offer(Place::SystemLoader)?;
        }
        for &name in variables {
            let folders = self.search.absolute_paths(name);
            if !folders.is_empty() {
                self.offer(Place::Folders { origin: name.to_owned(), roots: Vec::new(), folders })?;
            }
        }
        Some(())
    }

    fn standard_roots(&mut self) -> Option<()> {
        if self.search.windows {
            for base in self.search.absolute_paths("ProgramFiles") {
                self.roots_below(&base, self.places.windows_roots)?;
            }
            return Some(());
        }
        self.roots_below(self.search.file_system_root, self.places.unix_roots)?;
        self.roots_below(self.search.file_system_root, UNIX_SYSTEM_ROOTS)
    }

    /// Libraries only: nobody chose these wheels, so their headers must not change a build.
    fn inactive_wheels(&mut self) -> Option<()> {
        let search = self.search;
        if self.goal == Goal::Headers {
            return Some(());
        }
        if search.windows {
            for &(name, python) in WINDOWS_PYTHONS {
                for base in search.absolute_paths(name) {
                    self.wheels(name, &base, &[python])?;
                }
            }
            return Some(());
        }
        let mut bases = search.absolute_paths("PYTHONUSERBASE");
        if bases.is_empty() {
            for home in search.absolute_paths("HOME") {
                bases.push(home.join(".local"));
            }
        }
        bases.append(&mut expand_all(search.file_system_root, UNIX_SYSTEM_ROOTS));
        for base in bases {
            self.wheels(&base.display().to_string(), &base, UNIX_PYTHONS)?;
        }
        Some(())
    }

    /// All that a sysroot holds is for the target, so it is searched as that machine would be.
    fn sysroot(&mut self) -> Option<()> {
        if self.search.cross_from.is_none() || self.search.file_system_root == Path::new("/") {
            return Some(());
        }
        let search = &Search { variable: &|_| None, cross_from: None, ..*self.search };
        Walk { search, visit: self.visit, ..*self }.all()
    }

    fn roots_below(&mut self, base: &Path, patterns: Names) -> Option<()> {
        for pattern in patterns {
            let mut roots = expand(base, pattern);
            if roots.is_empty() {
                // So that an error can say that it is not there.
                roots.push(base.join(pattern));
            }
            for root in roots {
                self.root(root.display().to_string(), root)?;
            }
        }
        Some(())
    }

    /// One installation, and then those that lie within it.
    fn root(&mut self, origin: String, root: PathBuf) -> Option<()> {
        self.installation(origin, vec![root.clone()])?;
        self.nested_roots(&root)
    }

    fn nested_roots(&mut self, outer: &Path) -> Option<()> {
        for root in expand_all(outer, self.places.nested_roots) {
            self.installation(root.display().to_string(), vec![root])?;
        }
        Some(())
    }

    fn wheels(&mut self, origin: &str, base: &Path, site_packages: &[&str]) -> Option<()> {
        let mut roots = Vec::new();
        for folder in expand_all(base, site_packages) {
            roots.append(&mut expand_all(&folder, self.places.wheels));
        }
        if roots.is_empty() {
            return Some(());
        }
        self.installation(format!("the wheels in {origin}"), roots)
    }

    fn installation(&mut self, origin: String, roots: Vec<PathBuf>) -> Option<()> {
        let mut folders = Vec::new();
        for root in &roots {
            self.search.add_folders(root, self.places, self.goal, &mut folders);
        }
        self.offer(Place::Folders { origin, roots, folders })
    }

    fn offer(&mut self, place: Place) -> Option<()> {
        if (self.visit)(place) { None } else { Some(()) }
    }
}
