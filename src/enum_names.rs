//! Enumerators to and from text.

// Unused when no binding is enabled.
#![allow(dead_code)]

use core::fmt;

/// Longer than any enumerator's name.
const KEPT_BYTES: usize = 94;

/// The error of every enum's `FromStr`: the text names none of its variants.
#[derive(Clone, PartialEq, Eq)]
pub struct ParseEnumError {
    enum_name: &'static str,
    // Inline, because the crate also works without an allocator.
    input: [u8; KEPT_BYTES],
    length: u8,
    is_cut: bool,
}

impl ParseEnumError {
    fn new(enum_name: &'static str, text: &str) -> Self {
        let length = (0..=KEPT_BYTES).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        let mut input = [0; KEPT_BYTES];
        input[..length].copy_from_slice(&text.as_bytes()[..length]);
        Self { enum_name, input, length: length as u8, is_cut: length < text.len() }
    }

    /// The enum that was asked for.
    pub fn enum_name(&self) -> &'static str {
        self.enum_name
    }

    /// The text, or the start of one that is longer than any name.
    pub fn input(&self) -> &str {
        core::str::from_utf8(&self.input[..self.length.into()]).unwrap_or_default()
    }
}

impl fmt::Display for ParseEnumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.enum_name;
        let ellipsis = if self.is_cut { "..." } else { "" };
        write!(f, "{:?}{ellipsis} is not a {name}; {name}::ALL lists the variants", self.input())
    }
}

impl fmt::Debug for ParseEnumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ParseEnumError({self})")
    }
}

impl core::error::Error for ParseEnumError {}

/// The variant that has this spelling, in any letter case.
pub fn parse<E: Copy>(
    text: &str,
    enum_name: &'static str,
    spellings: &[(&[&str], E)],
) -> Result<E, ParseEnumError> {
    let is_it = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(text));
    let found = spellings.iter().find(|(names, _)| is_it(names));
    found.map(|&(_, variant)| variant).ok_or_else(|| ParseEnumError::new(enum_name, text))
}

/// Prints the name that has this value, or else the number.
pub fn print<T: PartialEq + fmt::Display>(
    value: T,
    names: &[(T, &str)],
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    match names.iter().find(|(known, _)| *known == value) {
        Some((_, name)) => f.pad(name),
        None => value.fmt(f),
    }
}
