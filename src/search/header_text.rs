//! What a header's text says of its version.

use crate::catalogue::VersionMacros;
use crate::version::Version;

/// The error is the macro that is missing.
pub fn header_version(text: &str, macros: &VersionMacros) -> Result<Version, String> {
    let required = |name: &str| number_defined_as(text, name).ok_or_else(|| name.to_owned());
    Ok(match macros {
        VersionMacros::Packed(name, packing) => packing.unpack(required(name)?),
        VersionMacros::Parts(prefix) => Version::new(
            required(&format!("{prefix}MAJOR"))?,
            required(&format!("{prefix}MINOR"))?,
            number_defined_as(text, &format!("{prefix}PATCH")).unwrap_or(0),
        ),
    })
}

fn number_defined_as(text: &str, name: &str) -> Option<u32> {
    text.lines().filter(|line| line.contains("define")).find_map(|line| {
        match identifiers(line).collect::<Vec<_>>()[..] {
            ["define", defined, value, ..] if defined.eq_ignore_ascii_case(name) => {
                value.parse().ok()
            }
            _ => None,
        }
    })
}

/// The identifiers and numbers in a piece of C.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
