//! The two ways in which a loaded API fails before the vendor's code has a say.

use crate::Version;
use std::error::Error;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Remedy {
    SetVariable,
    CorrectVariable,
    OpenAnother,
    LoadFirst,
    None,
    /// For `portable`, where each attempt is a runtime.
    FindDevice,
    CorrectOverride(&'static str),
}

/// No usable library was found. It prints each place that was tried, why that failed, and what to
/// do about it.
#[derive(Clone)]
pub struct LoadError {
    library: &'static str,
    variable: &'static str,
    attempts: Vec<(String, String)>,
    remedy: Remedy,
}

impl LoadError {
    pub(crate) fn new(
        library: &'static str,
        variable: &'static str,
        attempts: Vec<(String, String)>,
        remedy: Remedy,
    ) -> Self {
        Self { library, variable, attempts, remedy }
    }

    /// The library that was wanted, such as `CUDA runtime 13`.
    pub fn library(&self) -> &'static str {
        self.library
    }

    /// The variable that names the library's file or folder.
    pub fn variable(&self) -> &'static str {
        self.variable
    }

    /// Each place that was tried, with the reason that it failed, in words for people.
    pub fn attempts(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.attempts.iter().map(|(place, reason)| (place.as_str(), reason.as_str()))
    }
}

#[cfg(feature = "portable")]
impl LoadError {
    pub(crate) fn is_override_wrong(&self) -> bool {
        self.remedy == Remedy::CorrectVariable
    }

    /// One line: the first place that had more to say than that the library is not there.
    pub(crate) fn summary(&self) -> String {
        let is_absence = |place: &str, reason: &str| {
            let by_loader = place.strip_prefix("the system's loader, as ");
            reason.starts_with("no ")
                || reason == "not loaded"
                || reason.starts_with("is of another version")
                || by_loader.is_some_and(|name| reason.starts_with(name) || cfg!(windows))
        };
        let mut attempts = self.attempts();
        match attempts
            .find(|(place, reason)| self.is_override_wrong() || !is_absence(place, reason))
        {
            Some((place, reason)) => format!("{place}: {reason}"),
            None => format!("not found; {} can name it", self.variable),
        }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "cannot load {}. Tried:", self.library())?;
        for (place, reason) in self.attempts() {
            writeln!(f, "  {place}: {reason}")?;
        }
        let variable = self.variable();
        match self.remedy {
            Remedy::SetVariable => {
                write!(f, "Install it, or set {variable} to its file or folder.")
            }
            Remedy::CorrectVariable => {
                write!(f, "{variable} overrides the search: correct it, or unset it.")
            }
            Remedy::OpenAnother => write!(
                f,
                "Open the library's own file, or call Api::load(), which searches and reads {variable}."
            ),
            Remedy::LoadFirst => write!(
                f,
                "Outside a plugin, call Api::load(), which searches and reads {variable}."
            ),
            Remedy::FindDevice => write!(
                f,
                "Install a GPU's driver and runtime. {variable} can name the only runtime to try."
            ),
            Remedy::CorrectOverride(wrong) => {
                write!(f, "{wrong} overrides the search: correct it, or unset it.")
            }
            Remedy::None => f.write_str("No vendor ships a library for this one."),
        }
    }
}

/// The same text, because this is what `unwrap` and a failing `main` show.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for LoadError {}

/// The loaded library lacks the function that was called, most often because it is older than the
/// binding. Every other function still works.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MissingSymbol {
    name: &'static str,
    library: &'static str,
    version: Version,
}

impl MissingSymbol {
    #[inline]
    pub(super) fn new(name: &'static str, library: &'static str, version: Version) -> Self {
        Self { name, library, version }
    }

    /// The function, under its name in the vendor's manual.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The library, such as `CUDA runtime 13`.
    pub fn library(&self) -> &'static str {
        self.library
    }

    /// The version that the library reports.
    pub fn version(&self) -> Version {
        self.version
    }
}

impl fmt::Display for MissingSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, library, version } = self;
        write!(f, "{library}, version {version}, does not export {name}; use a release that does")
    }
}

impl Error for MissingSymbol {}
