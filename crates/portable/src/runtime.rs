//! The four runtimes.

use gpu_infer_sys::{Finder, cuda, hip};
use std::fmt;
use std::str::FromStr;

/// A runtime that can serve [`Api`](super::Api). It prints and parses as its binding's feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Runtime {
    /// `cuda-12`
    Cuda12,
    /// `cuda-13`
    Cuda13,
    /// `hip-6`
    Hip6,
    /// `hip-7`
    Hip7,
}

impl Runtime {
    /// Every runtime.
    pub const ALL: &'static [Self] = &[Self::Cuda12, Self::Cuda13, Self::Hip6, Self::Hip7];

    /// Whether it is one of AMD's, whose kernels hipRTC compiles. NVRTC compiles the others'.
    pub const fn is_hip(self) -> bool {
        matches!(self, Self::Hip6 | Self::Hip7)
    }

    pub(crate) fn major(self) -> u32 {
        match self {
            Self::Cuda12 => 12,
            Self::Cuda13 => 13,
            Self::Hip6 => 6,
            Self::Hip7 => 7,
        }
    }

    pub(crate) fn finder(self) -> Finder {
        match self {
            Self::Cuda12 => cuda::v12::Api::FINDER,
            Self::Cuda13 => cuda::v13::Api::FINDER,
            Self::Hip6 => hip::v6::Api::FINDER,
            Self::Hip7 => hip::v7::Api::FINDER,
        }
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let vendor = if self.is_hip() { "hip" } else { "cuda" };
        f.pad(&format!("{vendor}-{}", self.major()))
    }
}

impl FromStr for Runtime {
    type Err = ParseRuntimeError;

    /// Takes any ASCII case, `_` for `-`, and white space around the name.
    fn from_str(text: &str) -> Result<Self, ParseRuntimeError> {
        let name = text.trim().to_ascii_lowercase().replace('_', "-");
        let found = Self::ALL.iter().find(|runtime| runtime.to_string() == name);
        found.copied().ok_or_else(|| ParseRuntimeError(text.to_owned()))
    }
}

/// The text names no [`Runtime`]. It prints the names that there are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseRuntimeError(String);

impl fmt::Display for ParseRuntimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is none of {}", self.0, Runtime::ALL[0])?;
        Runtime::ALL[1..].iter().try_for_each(|runtime| write!(f, ", {runtime}"))
    }
}

impl std::error::Error for ParseRuntimeError {}
