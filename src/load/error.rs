//! Why no library was loaded.

use super::Entry;
use crate::binary::Unfit;
use std::cmp::Reverse;
use std::error::Error;
use std::fmt;

/// With the first and the last line, this many fill a screen.
const MOST_ATTEMPTS_SHOWN: usize = 20;

/// What kept a library from loading. Of several attempts, it tells of the one that got furthest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LoadErrorKind {
    /// The library is not installed, or not where the search looks.
    NotFound,
    /// Only another major, or too old a release, is there.
    WrongVersion,
    /// A file has its name and cannot be used: it is damaged, or something that it needs is missing.
    Broken,
    /// One of this crate's variables is set, and names nothing usable.
    BadOverride,
    /// A driver or a runtime loaded, and has no device that it can use.
    NoDevice,
    /// The program is linked statically, so it can load no library at all.
    StaticProgram,
}

/// Why one attempt failed.
#[derive(Clone)]
pub struct Reason {
    pub kind: LoadErrorKind,
    /// For people; it follows the name of the place.
    pub text: String,
}

impl Reason {
    pub fn new(kind: LoadErrorKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }

    pub fn not_found(text: impl Into<String>) -> Self {
        Self::new(LoadErrorKind::NotFound, text)
    }

    pub fn wrong_version(text: impl Into<String>) -> Self {
        Self::new(LoadErrorKind::WrongVersion, text)
    }

    pub fn broken(text: impl Into<String>) -> Self {
        Self::new(LoadErrorKind::Broken, text)
    }

    pub fn untold_version(cause: String) -> Self {
        Self::broken(format!("cannot tell its version: {cause}"))
    }
}

impl From<Unfit> for Reason {
    fn from(unfit: Unfit) -> Self {
        match unfit {
            Unfit::AnotherLibrary { .. } => Self::broken(unfit.to_string()),
            Unfit::AnotherVersion { .. } => Self::wrong_version(unfit.to_string()),
        }
    }
}

/// A place that was tried, and why that failed.
pub type Attempt = (String, Reason);

#[derive(Clone, Copy)]
pub enum Remedy {
    SetVariable,
    CorrectOverride,
    OpenAnother,
    LoadFirst,
    Text(&'static str),
}

/// No usable library was found. It prints each place that was tried, why that failed, and what to
/// do about it.
#[derive(Clone)]
pub struct LoadError {
    library: &'static str,
    variable: &'static str,
    attempts: Vec<Attempt>,
    kind: LoadErrorKind,
    remedy: String,
}

impl LoadError {
    /// For a crate that chooses between libraries, when it could take none. `variable` is the one that
    /// steers its choice. Each attempt is a place, the kind of its failure, and the reason for people.
    pub fn new(
        library: &'static str,
        variable: &'static str,
        attempts: Vec<(String, LoadErrorKind, String)>,
        remedy: String,
    ) -> Self {
        let kinds = || attempts.iter().map(|(_, kind, _)| *kind);
        let wrong_override = kinds().find(|kind| *kind == LoadErrorKind::BadOverride);
        let kind = wrong_override.or(kinds().max()).unwrap_or(LoadErrorKind::NotFound);
        let attempts =
            attempts.into_iter().map(|(place, kind, text)| (place, Reason { kind, text }));
        Self { library, variable, attempts: attempts.collect(), kind, remedy }
    }

    pub(crate) fn of(entry: Entry, attempts: Vec<Attempt>, remedy: Remedy) -> Self {
        let variable = entry.variable;
        let kind = match remedy {
            Remedy::CorrectOverride => Some(LoadErrorKind::BadOverride),
            _ => attempts.iter().map(|(_, reason)| reason.kind).max(),
        };
        let searching = format!("call Api::load(), which searches and reads {variable}.");
        let remedy = match remedy {
            Remedy::SetVariable => format!("Install it, or set {variable} to its file or folder."),
            Remedy::CorrectOverride => {
                format!("{variable} overrides the search: correct it, or unset it.")
            }
            Remedy::OpenAnother => format!("Open the library's own file, or {searching}"),
            Remedy::LoadFirst => format!("Outside a plugin, {searching}"),
            Remedy::Text(advice) => advice.to_owned(),
        };
        let kind = kind.unwrap_or(LoadErrorKind::NotFound);
        Self { library: entry.title, variable, attempts, kind, remedy }
    }

    /// What went wrong, for a program that decides by it.
    pub fn kind(&self) -> LoadErrorKind {
        self.kind
    }

    /// What to do about it, in words for people. It is the last line that the error prints.
    pub fn remedy(&self) -> &str {
        &self.remedy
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
        self.attempts.iter().map(|(place, reason)| (place.as_str(), reason.text.as_str()))
    }

    /// The cause in one line: the attempt that got furthest.
    pub fn summary(&self) -> String {
        match self.furthest() {
            Some((place, reason)) if self.kind != LoadErrorKind::NotFound => {
                format!("{place}: {}", reason.text)
            }
            _ => format!("not found; {} can name it", self.variable),
        }
    }

    /// Of equals, the first.
    fn furthest(&self) -> Option<&Attempt> {
        self.attempts.iter().min_by_key(|(_, reason)| Reverse(reason.kind))
    }

    /// The attempts that got furthest, in the order in which they were made.
    fn shown(&self) -> impl Iterator<Item = &Attempt> {
        let mut indices: Vec<usize> = (0..self.attempts.len()).collect();
        indices.sort_by_key(|&index| Reverse(self.attempts[index].1.kind));
        indices.truncate(MOST_ATTEMPTS_SHOWN);
        indices.sort();
        indices.into_iter().map(|index| &self.attempts[index])
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "cannot load {}. Tried:", self.library())?;
        for (place, reason) in self.shown() {
            writeln!(f, "  {place}: {}", reason.text)?;
        }
        if self.attempts.len() > MOST_ATTEMPTS_SHOWN {
            writeln!(f, "  and {} more", self.attempts.len() - MOST_ATTEMPTS_SHOWN)?;
        }
        f.write_str(&self.remedy)
    }
}

/// The same text, because this is what `unwrap` and a failing `main` show.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for LoadError {}
