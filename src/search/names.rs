//! What a library's name says about it, be that its file's name or the one that it gives itself.

use crate::catalogue::{FileNames, Library};

pub enum Major {
    Ours(u32),
    Other(u32),
    Untold,
}

impl Major {
    pub fn told(self) -> Option<u32> {
        match self {
            Self::Ours(major) | Self::Other(major) => Some(major),
            Self::Untold => None,
        }
    }
}

impl FileNames {
    /// The name under which the system's loader knows the library.
    pub fn versioned(&self, windows: bool) -> &'static str {
        if windows { self.dll } else { self.soname }
    }
}

/// Whether a file of this name may be the library: on Unix, of any major.
pub fn is_of(library: &Library, name: &str, windows: bool) -> bool {
    if windows {
        return dll_names(library, name).is_some();
    }
    let rest = name.strip_prefix("lib").and_then(|rest| rest.strip_prefix(library.files[0].stem));
    rest.is_some_and(|rest| is_ending(rest, ".so"))
}

pub fn major(library: &Library, name: &str, windows: bool) -> Major {
    let told = match windows {
        _ if !library.soname_tells_major => None,
        true => return major_of_dll(library, name),
        false if is_of(library, name, false) => version_part(name, 0),
        false => None,
    };
    match told {
        Some(major) if library.oldest.0 <= major && major <= library.newest_major => {
            Major::Ours(major)
        }
        Some(major) => Major::Other(major),
        None => Major::Untold,
    }
}

/// A number in an ELF library's name: 13, 5 and 76 are those of `libcudart.so.13.5.76`.
pub fn version_part(name: &str, index: usize) -> Option<u32> {
    name.split_once(".so.")?.1.split(|c: char| !c.is_ascii_digit()).nth(index)?.parse().ok()
}

fn major_of_dll(library: &Library, name: &str) -> Major {
    let own = library.files[0].dll.trim_end_matches(".dll");
    let family = own.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    if family == own {
        return Major::Untold;
    }
    if let Some(major) = dll_names(library, name).and_then(|names| version_part(names.soname, 0)) {
        return Major::Ours(major);
    }
    // Another major of the runtimes ends in `_12`; any other spelling only needs to be refused.
    let name = name.to_ascii_lowercase();
    match name.trim_end_matches(".dll").strip_prefix(family) {
        Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => {
            Major::Other(rest.split('_').nth(1).and_then(|major| major.parse().ok()).unwrap_or(0))
        }
        _ => Major::Untold,
    }
}

fn dll_names(library: &Library, name: &str) -> Option<&'static FileNames> {
    let name = name.to_ascii_lowercase();
    library.files.iter().find(|names| {
        let start = names.dll.trim_end_matches(".dll").to_ascii_lowercase();
        let rest = match start.strip_suffix('*') {
            Some(start) => {
                name.strip_prefix(start).map(|rest| rest.trim_start_matches(char::is_numeric))
            }
            None => name.strip_prefix(&start),
        };
        rest.is_some_and(|rest| is_ending(rest, ".dll"))
    })
}

/// Wheel repair tools put a hash after the stem: `libcudart-09529672.so.12.6.77`.
fn is_ending(rest: &str, extension: &str) -> bool {
    let Some((hash, version)) = rest.split_once(extension) else { return false };
    let is_numeric = |byte: u8| byte == b'.' || byte == b'-' || byte.is_ascii_hexdigit();
    (hash.is_empty() || hash.starts_with('-'))
        && hash.bytes().chain(version.bytes()).all(is_numeric)
}
