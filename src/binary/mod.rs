//! Judges a library by what its file says, without running any of it. The build script compiles
//! this module too.

// The loader uses one format, and only the build script links.
#![allow(dead_code)]

pub mod elf;
pub mod pe;
pub mod strings;

use crate::catalogue::Library;
use crate::search::names::{self, Major};
use object::ReadCache;
use std::fs::{self, File};
use std::path::Path;
use std::{fmt, io};

/// Where an SDK keeps its stubs, below its library folder.
pub const STUB_FOLDER: &str = "stubs";
const CUT_SHORT: &str = "is cut short; install it again";

/// What a shared library says of itself.
pub struct Identity {
    /// Its soname, or the name in a DLL's exports.
    pub name: Option<String>,
    pub defines_marker: bool,
    /// It is built as the vendors' stubs are.
    pub is_stub: bool,
    /// The names of the libraries that it is linked to.
    pub needs: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Format {
    Elf,
    Pe,
}

/// Fails with the reason unless the file is regular, whole and for this architecture.
pub fn identify(path: &Path, format: Format, arch: &str, marker: &str) -> Result<Identity, String> {
    let unreadable = |error: io::Error| format!("cannot be read: {error}");
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // Opening a FIFO would wait for a writer.
    if !metadata.is_file() {
        return Err("is not a regular file".to_owned());
    }
    let file = ReadCache::new(File::open(path).map_err(unreadable)?);
    match format {
        _ if metadata.len() == 0 => Err("is empty".to_owned()),
        Format::Elf => elf::identify(&file, arch, marker),
        Format::Pe => pe::identify(&file, arch, marker),
    }
}

/// Why a sound file is not the library that is wanted.
#[derive(Debug, PartialEq)]
pub enum Unfit {
    AnotherLibrary { lacks: &'static str },
    AnotherVersion { is: String, wanted: &'static str },
}

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AnotherLibrary { lacks } => {
                write!(f, "is another library: it does not define {lacks}")
            }
            Self::AnotherVersion { is, wanted } => {
                write!(f, "is of another version: it is {is}, not {wanted}")
            }
        }
    }
}

impl Identity {
    /// Whether it is this library, and its major if it tells that.
    pub fn judge(&self, library: &Library, windows: bool) -> Result<Option<u32>, Unfit> {
        if !self.defines_marker {
            return Err(Unfit::AnotherLibrary { lacks: library.marker });
        }
        let name = self.name.as_deref().unwrap_or("");
        match names::major(library, name, windows) {
            Major::Ours(major) => Ok(Some(major)),
            // A DLL of AMD's tells its major only by that of its runtime.
            Major::Untold if library.version_call.name().is_none() => {
                let newest = library.runtime.map(|runtime| runtime.newest_major);
                let built_for = self.runtime_major(library, windows);
                Ok(built_for.filter(|_| built_for == newest).map(|_| library.newest_major))
            }
            Major::Untold => Ok(None),
            Major::Other(_) => {
                let wanted = library.files[0].versioned(windows);
                Err(Unfit::AnotherVersion { is: name.to_owned(), wanted })
            }
        }
    }

    /// The major of the runtime that it is linked to, if that matters.
    pub fn runtime_major(&self, library: &Library, windows: bool) -> Option<u32> {
        let runtime = library.runtime.filter(|_| library.links_its_runtime)?;
        let linked = self.needs.iter().find_map(|name| names::major(runtime, name, windows).told());
        // hipBLAS reaches HIP only through rocBLAS. The one major that we accept is the newest HIP's.
        let own = names::major(library, self.name.as_deref().unwrap_or(""), windows);
        linked.or(matches!(own, Major::Ours(_)).then_some(runtime.newest_major))
    }

    /// Whether it is built as a stub, or lies where an SDK keeps those.
    pub fn is_stub_at(&self, file: &Path) -> bool {
        let real = file.canonicalize().unwrap_or_default();
        self.is_stub || real.parent().is_some_and(|folder| folder.ends_with(STUB_FOLDER))
    }
}

/// `known` pairs a format's machine numbers with Rust's names. Any other target takes any other.
pub fn check_machine(machine: u16, known: &[(u16, &str)], arch: &str) -> Result<(), String> {
    match known.iter().find(|(number, _)| *number == machine) {
        Some((_, name)) if *name != arch => Err(format!("is for {name}, not {arch}")),
        None if known.iter().any(|(_, name)| *name == arch) => {
            Err(format!("is for another architecture than {arch}"))
        }
        _ => Ok(()),
    }
}
