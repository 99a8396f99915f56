//! Decides where each binding's plain functions come from.
//!
//! A call through one major's module must never reach another major's library, so each binding
//! gets a suffix for its symbols: the ELF symbol version where there is one; or, when its library
//! is not linked, a sentence that the linker shows if the program calls one of them.

#[cfg(feature = "_link")]
mod archive;
#[cfg(feature = "_link")]
mod files;
#[cfg(feature = "_link")]
mod majors;

use super::cargo::{self, Target};
use crate::Result;
use crate::catalogue::{BINDINGS, Binding, feature_name};

const PROVIDED: &str = "GPU_INFER_SYS_PROVIDED";

#[derive(Default)]
pub struct Imports {
    pub symbol_suffix: String,
    /// Windows reaches exported data only through an import that names its library.
    pub data_library: Option<&'static str>,
}

impl Imports {
    fn versioned(binding: &Binding, target: &Target) -> Self {
        let mut imports = Self::default();
        if binding.library.versions_symbols && target.os == "linux" {
            imports.symbol_suffix = format!("@{}", binding.library.files[0].soname);
        }
        imports
    }

    /// As a symbol version, because a shared library may leave any other symbol undefined.
    fn refused(binding: &Binding, target: &Target, reason: &str) -> Self {
        let version = if target.os == "linux" { "@" } else { "" };
        let symbol_suffix = format!("{version} needs {}, {reason}", binding.library.title);
        Self { symbol_suffix, data_library: None }
    }
}

/// Links what the `link-*` features ask for. The result has an entry for each enabled binding.
pub fn link(enabled: &[&Binding], target: &Target) -> Result<Vec<Imports>> {
    let (provided, mut all) = (provided(target)?, Vec::new());
    for majors in enabled.chunk_by(|a, b| a.vendor == b.vendor) {
        let vendor = majors[0].vendor;
        let own = provided.iter().filter(|binding| binding.vendor == vendor).count();
        #[cfg(feature = "_link")]
        if own == 0 && cargo::has_feature(&format!("LINK_{vendor}")) && !cargo::on_docs_rs() {
            all.extend(majors::link(majors, target)?);
            continue;
        }
        for binding in majors {
            let majors_in_program = if own == 0 { majors.len() } else { own };
            all.push(if cargo::on_docs_rs() {
                Imports::default()
            } else if own > 0 && !provided.iter().any(|other| other.key == binding.key) {
                Imports::refused(binding, target, &format!("which {PROVIDED} does not name"))
            } else if majors_in_program == 1 {
                // Plain names also work with a static library, and in a plugin whose host has them.
                Imports::default()
            } else {
                Imports::versioned(binding, target)
            });
        }
    }
    Ok(all)
}

/// The bindings whose library the program says that it links itself.
fn provided(target: &Target) -> Result<Vec<&'static Binding>> {
    let (value, mut provided) = (target.search().get(PROVIDED).unwrap_or_default(), Vec::new());
    let value = feature_name(&value.to_string_lossy());
    for word in value.replace(',', " ").split_whitespace() {
        let Some(binding) = BINDINGS.iter().find(|binding| feature_name(binding.key) == word)
        else {
            let names: Vec<String> = BINDINGS.iter().map(|b| feature_name(b.key)).collect();
            return Err(format!("{PROVIDED} names {word:?}. Choose from {}.", names.join(", ")));
        };
        if !provided.iter().any(|known: &&Binding| known.key == binding.key) {
            provided.push(binding);
        }
    }
    Ok(provided)
}
