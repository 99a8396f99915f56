//! Loads what a compiler would open on its first compile. Without it NVRTC fails then, and hipRTC crashes.

use super::system::{self, Module};
use super::{Library, Reason};
use crate::binary::{self, strings::names_inside};
use crate::catalogue::Helper;
use crate::search::{Goal, Place, Search};
use std::path::{Path, PathBuf};

/// Once the helper is in the process, the library finds it there by its name.
///
/// # Safety
/// Whatever has the helper's name in the places of the search must be safe to load.
pub unsafe fn load(library: &Library, search: &Search) -> Result<(), Reason> {
    let names = match library.entry.helper {
        None => return Ok(()),
        Some(Helper::Versioned { soname, dll }) => {
            let version = library.version();
            let pattern = if search.windows { dll } else { soname };
            let name = pattern.replace("{major}", &version.major.to_string());
            vec![name.replace("{minor}", &version.minor.to_string())]
        }
        Some(Helper::NamedInside { soname, dll }) => {
            names_inside(&library.path, if search.windows { dll } else { soname })
        }
    };
    let mut fault = None;
    for name in &names {
        let mut loads = |file: &Path| {
            // SAFETY: passed on to the caller.
            let opened = file.exists().then(|| unsafe { open(file, library, search) });
            let note = |reason: String| fault = Some(format!(": {} {reason}", file.display()));
            opened.is_some_and(|opened| opened.map_err(note).is_ok())
        };
        // SAFETY: passed on to the caller.
        let is_loaded = unsafe { Module::is_loaded(name) };
        if is_loaded || nearby(library, name).iter().any(|file| loads(file)) {
            return Ok(());
        }
        let mut is_found = false;
        search.find(&library.entry.places, Goal::Load, &mut |place| {
            let Place::Folders { folders, .. } = place else { return false };
            is_found = folders.iter().any(|folder| loads(&folder.join(name)));
            is_found
        });
        if is_found {
            return Ok(());
        }
    }
    // A build that has its helper built in does not name it.
    match names.iter().find(|name| !names_inside(&library.path, name).is_empty()) {
        None => Ok(()),
        Some(name) => Err(Reason::broken(format!(
            "cannot compile without {name}{}",
            fault.unwrap_or(", which was not found; install that beside it".to_owned())
        ))),
    }
}

/// Where the library would look by itself, and then beside it.
fn nearby(library: &Library, name: &str) -> Vec<PathBuf> {
    let mut files = library.module.loader_files(name);
    files.push(library.path.with_file_name(name));
    files.extend(library.path.canonicalize().map(|real| real.with_file_name(name)));
    files
}

/// # Safety
/// The file must be safe to load.
unsafe fn open(file: &Path, library: &Library, search: &Search) -> Result<Module, String> {
    binary::identify(file, system::FORMAT, search.arch, "")?;
    // SAFETY: passed on to the caller.
    let opened = unsafe { Module::open(file, library.entry, search) };
    opened.map_err(|message| format!("does not load: {message}"))
}
