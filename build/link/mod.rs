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
    fn versioned(binding: &Binding) -> Self {
        Self { symbol_suffix: format!("@{}", binding.library.files[0].soname), data_library: None }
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
    let provided = provided(target)?;
    let mut all = Vec::new();
    for majors in enabled.chunk_by(|a, b| a.vendor == b.vendor) {
        let is_linked = |vendor: &&str| {
            provided.iter().any(|binding| binding.vendor == *vendor)
                || cargo::has_feature(&format!("LINK_{vendor}"))
        };
        if let Some(rival) =
            majors[0].library.has_the_symbols_of.filter(is_linked).filter(|_| !cargo::on_docs_rs())
        {
            let reason =
                format!("but {rival} is linked and has the same symbols; load one of them");
            all.push(Imports::refused(majors[0], target, &reason));
            continue;
        }
        #[cfg(feature = "_link")]
        if provided.iter().all(|binding| binding.vendor != majors[0].vendor)
            && cargo::has_feature(&format!("LINK_{}", majors[0].vendor))
            && !cargo::on_docs_rs()
        {
            all.extend(majors::link(majors, target)?);
            continue;
        }
        for binding in majors {
            all.push(unlinked(binding, &provided, target));
        }
    }
    Ok(all)
}

/// The imports of a binding that no `link-*` feature links.
fn unlinked(binding: &Binding, provided: &[&Binding], target: &Target) -> Imports {
    let provided_majors = provided.iter().filter(|other| other.vendor == binding.vendor).count();
    let is_provided = provided.iter().any(|other| other.key == binding.key);
    let is_versioned = binding.library.versions_symbols && target.os == "linux";
    // Plain names also work with a static library, and in a plugin whose host has them.
    if cargo::on_docs_rs() || binding.library.has_one_abi || (is_provided && provided_majors == 1) {
        Imports::default()
    } else if provided_majors > 0 && !is_provided {
        Imports::refused(binding, target, &format!("which {PROVIDED} does not name"))
    } else if is_versioned {
        Imports::versioned(binding)
    } else if is_provided {
        let reason =
            format!("but {PROVIDED} names two majors, whose symbols are the same; name one");
        Imports::refused(binding, target, &reason)
    } else {
        let feature = feature_name(binding.vendor);
        let name = feature_name(binding.key);
        let reason =
            format!("so turn on link-{feature}, or link it yourself and add {name} to {PROVIDED}");
        Imports::refused(binding, target, &reason)
    }
}

/// The bindings whose library the program says that it links itself.
fn provided(target: &Target) -> Result<Vec<&'static Binding>> {
    let value = target.search().get(PROVIDED).unwrap_or_default();
    let mut provided = Vec::new();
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
