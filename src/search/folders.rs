//! The folders and files below one installation's root.

use super::{Goal, Search, names};
use crate::catalogue::{Library, Names, Places};
use std::cmp::Reverse;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

// Those with a `{placeholder}` belong to one architecture.
const INCLUDE_FOLDERS: Names =
    &["include", "targets/{arch}-linux/include", "targets/{server}-linux/include"];
const UNIX_LIBRARY_FOLDERS: Names = &[
    "lib64",
    "lib",
    "lib/{arch}-linux-gnu",
    "targets/{arch}-linux/lib",
    "targets/{server}-linux/lib",
];
const WINDOWS_LIBRARY_FOLDERS: Names = &["bin/{windows}", "bin/{arch}", "bin", "lib"];

impl Search<'_> {
    /// The folders that an override stands for: the one it names, then those of an installation.
    pub fn override_folders(&self, named: &Path, places: &Places, goal: Goal) -> Vec<PathBuf> {
        let as_named = Search { cross_from: None, ..*self };
        let mut folders = Vec::new();
        as_named.add_folders(named, places, goal, &mut folders);
        // The root itself is added last.
        if !folders.is_empty() {
            folders.rotate_right(1);
        }
        for nested in expand_all(named, places.nested_roots) {
            as_named.add_folders(&nested, places, goal, &mut folders);
        }
        folders
    }

    /// The usual folders, the vendor's own, and last the root itself.
    pub fn add_folders(&self, root: &Path, places: &Places, goal: Goal, to: &mut Vec<PathBuf>) {
        let (usual, own) = match goal {
            Goal::Headers => (INCLUDE_FOLDERS, places.include_folders),
            _ if self.windows => (WINDOWS_LIBRARY_FOLDERS, places.windows_folders),
            _ => (UNIX_LIBRARY_FOLDERS, places.unix_folders),
        };
        // Only a root's own folders can repeat each other, and it has few.
        let start = to.len();
        for pattern in [usual, own, &[""]].concat() {
            for folder in self.target_folders(root, pattern) {
                if !to[start..].contains(&folder) {
                    to.push(folder);
                }
            }
        }
    }

    /// A cross build takes only folders that are named for an architecture other than the host's.
    fn target_folders(&self, root: &Path, pattern: &str) -> Vec<PathBuf> {
        match self.cross_from {
            Some(host_arch) if host_arch == self.arch || !pattern.contains('{') => Vec::new(),
            _ => self.matching_folders(root, pattern),
        }
    }

    /// Of several, the one that is named for the major of the runtime in use comes first.
    pub fn matching_folders(&self, root: &Path, pattern: &str) -> Vec<PathBuf> {
        let (server, windows) = match self.arch {
            "aarch64" => ("sbsa", "arm64"),
            "x86_64" => ("x86_64", "x64"),
            other => (other, other),
        };
        let pattern = pattern.replace("{arch}", self.arch).replace("{server}", server);
        let mut folders = expand(root, &pattern.replace("{windows}", windows));
        if let Some(major) = self.runtime_major {
            put_first(&mut folders, &major.to_string());
        }
        folders
    }

    /// The files in `folder` that may be this library, of any version, the likeliest first.
    pub fn library_files(&self, folder: &Path, library: &Library) -> Vec<PathBuf> {
        let mut files = entries(folder, &|name| names::is_of(library, name, self.windows));
        for names in library.files.iter().rev() {
            let name = names.versioned(self.windows);
            // A folder that cannot be listed may still let its files be opened.
            if !put_first(&mut files, name) && files.is_empty() && folder.join(name).is_file() {
                files.push(folder.join(name));
            }
        }
        files
    }
}

/// Whether there is a path of that name.
fn put_first(paths: &mut [PathBuf], name: &str) -> bool {
    let index = paths.iter().position(|path| path.ends_with(name));
    index.inspect(|&index| paths[..=index].rotate_right(1)).is_some()
}

/// Why nothing was seen in these places, if one of them could not be looked into.
pub fn obstacle(roots: &[PathBuf], folders: &[PathBuf]) -> Option<String> {
    for paths in [roots, folders] {
        for path in paths {
            let Err(error) = fs::read_dir(path) else { continue };
            use ErrorKind::{NotADirectory, NotFound};
            // A root with a `*` is a pattern that matched nothing.
            let is_pattern = path.as_os_str().as_encoded_bytes().contains(&b'*');
            if !is_pattern && !matches!(error.kind(), NotFound | NotADirectory) {
                return Some(format!("cannot list {}: {error}", path.display()));
            }
        }
    }
    None
}

pub fn expand_all(base: &Path, patterns: &[&str]) -> Vec<PathBuf> {
    let mut matches = Vec::new();
    for pattern in patterns {
        matches.append(&mut expand(base, pattern));
    }
    matches
}

/// The folders below `base` that match; a component that ends in `*` matches any ending.
pub fn expand(base: &Path, pattern: &str) -> Vec<PathBuf> {
    if pattern.is_empty() {
        return if base.is_dir() { vec![base.to_owned()] } else { Vec::new() };
    }
    let (component, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    let Some(start) = component.strip_suffix('*') else {
        return expand(&base.join(component), rest);
    };
    let mut matches = Vec::new();
    for child in entries(base, &|name| name.starts_with(start)) {
        matches.append(&mut expand(&child, rest));
    }
    matches
}

/// A name without numbers comes first, being the user's default; then the highest version.
fn entries(folder: &Path, wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(folder) else { return Vec::new() };
    let names = listing.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut names: Vec<String> = names.filter(|name| wanted(name)).collect();
    names.sort_by_cached_key(|name| Reverse(version_key(name)));
    names.iter().map(|name| folder.join(name)).collect()
}

/// The name's numbers at one width, so that text order is version order, and then the name.
fn version_key(name: &str) -> String {
    let mut key = String::new();
    for number in name.split(|c: char| !c.is_ascii_digit()) {
        if !number.is_empty() {
            key += &format!("{number:0>20}");
        }
    }
    format!("{} {name}", if key.is_empty() { "~" } else { &key })
}
