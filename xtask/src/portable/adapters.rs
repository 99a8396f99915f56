//! Which functions have an adapter. An adapter is a method that overrides a topic's plain call.

use crate::Result;
use std::collections::HashSet;
use std::fs;

pub struct Adapters {
    pub cuda_12: HashSet<String>,
    pub hip: HashSet<String>,
}

impl Adapters {
    pub fn read() -> Result<Self> {
        Ok(Self {
            cuda_12: overridden_in("crates/portable/src/cuda")?,
            hip: overridden_in("crates/portable/src/hip")?,
        })
    }
}

fn overridden_in(folder: &str) -> Result<HashSet<String>> {
    let mut names = HashSet::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("{folder}: {error}"))?.flatten() {
        let failure =
            |error: &dyn std::error::Error| format!("{}: {error}", entry.path().display());
        let text = fs::read_to_string(entry.path()).map_err(|error| failure(&error))?;
        for item in syn::parse_file(&text).map_err(|error| failure(&error))?.items {
            let syn::Item::Impl(block @ syn::ItemImpl { trait_: Some(_), .. }) = item else {
                continue;
            };
            names.extend(block.items.iter().filter_map(|item| match item {
                syn::ImplItem::Fn(method) => Some(method.sig.ident.to_string()),
                _ => None,
            }));
        }
    }
    Ok(names)
}
