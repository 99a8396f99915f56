//! How a call through a loaded API fails. Making either error allocates nothing and calls no library.

use super::Entry;
use super::version::VersionSource;
use crate::Version;
use std::error::Error;
use std::{fmt, ptr, slice};

/// The names under which a library exports a binding's functions.
pub struct Exports {
    pub library: Entry,
    /// The functions whose symbols differ from their names, with the best symbol first.
    pub renamed: &'static [(&'static str, &'static [&'static str])],
}

impl Exports {
    pub fn symbols<'a>(&self, name: &'a &'static str) -> &'a [&'static str] {
        let renamed = self.renamed.iter().find(|(function, _)| function == name);
        renamed.map_or(slice::from_ref(name), |(_, symbols)| symbols)
    }

    fn say_missing(&self, name: &'static str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbols = self.symbols(&name);
        write!(f, "does not export {}", symbols.join(" or "))?;
        if symbols != [name] {
            write!(f, ", which {name} calls")?;
        }
        f.write_str("; use a release that does")
    }
}

impl PartialEq for Exports {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Exports {}

/// A call failed: the library returned this status, or it lacks the function.
///
/// ```no_run
/// # #[cfg(feature = "cuda-13")] {
/// use gpu_infer_sys::cuda::v13::{Api, raw::cudaError};
///
/// let cuda = unsafe { Api::load() }?;
/// match unsafe { cuda.cudaStreamQuery(std::ptr::null_mut()) } {
///     Ok(()) => println!("idle"),
///     Err(error) if error.status() == Some(cudaError::cudaErrorNotReady) => println!("busy"),
///     Err(error) => return Err(error.into()),
/// }
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CallError<Status> {
    exports: &'static Exports,
    function: &'static str,
    status: Option<Status>,
}

impl<Status: Copy> CallError<Status> {
    pub(crate) fn new(
        exports: &'static Exports,
        function: &'static str,
        status: Option<Status>,
    ) -> Self {
        Self { exports, function, status }
    }

    /// The function that was called, under its name in the vendor's manual.
    pub fn function(&self) -> &'static str {
        self.function
    }

    /// What the library returned, or `None` if it lacks the function.
    pub fn status(&self) -> Option<Status> {
        self.status
    }
}

impl<Status> From<MissingSymbol> for CallError<Status> {
    fn from(missing: MissingSymbol) -> Self {
        Self { exports: missing.exports, function: missing.name, status: None }
    }
}

impl<Status: fmt::Display> fmt::Display for CallError<Status> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.status {
            Some(status) => write!(f, "{} failed: {status}", self.function),
            None => {
                write!(f, "{} ", self.exports.library.title)?;
                self.exports.say_missing(self.function, f)
            }
        }
    }
}

/// The same text, because this is what `unwrap` and a failing `main` show.
impl<Status: fmt::Display> fmt::Debug for CallError<Status> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<Status: fmt::Display> Error for CallError<Status> {}

/// The loaded library lacks the function that was called, most often because it is older than the
/// binding. Every other function still works.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct MissingSymbol {
    pub(super) exports: &'static Exports,
    pub(super) name: &'static str,
    pub(super) version: VersionSource,
}

impl MissingSymbol {
    /// The function, under its name in the vendor's manual.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The library, such as `CUDA runtime 13`.
    pub fn library(&self) -> &'static str {
        self.exports.library.title
    }

    /// The version that the library reports. As `Api::version` does, this asks the library.
    pub fn version(&self) -> Version {
        self.version.get(self.exports.library)
    }
}

impl fmt::Display for MissingSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.version.known() {
            Some(version) => write!(f, "{}, version {version}, ", self.library())?,
            None => write!(f, "{} ", self.library())?,
        }
        self.exports.say_missing(self.name, f)
    }
}

/// The same text, because this is what `unwrap` and a failing `main` show.
impl fmt::Debug for MissingSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for MissingSymbol {}
