//! Writes the few lines that tie each module in `src/` to its declarations, and tells dependants.

use super::cargo;
use super::choose::Choice;
use super::link::Imports;
use crate::Result;
use crate::catalogue::{BINDINGS, Binding, feature_name};
use crate::rules::Home;
use crate::search::identifiers;
use crate::version::Version;
use std::env;
use std::path::Path;

pub fn write_binding(binding: &Binding, choice: &Choice, imports: &Imports) -> Result<()> {
    let name = binding.key.to_ascii_lowercase();
    let (source, version) = match choice.generated_from() {
        Some(version) => ("Headers", version),
        None => ("Bundled", bundled_version(binding.key)?),
    };
    cargo::metadata(binding, "SOURCE", &source.to_ascii_lowercase());
    cargo::metadata(binding, "VERSION", &version.to_string());
    if let Some(list) = choice.headers.as_ref().and_then(|set| env::join_paths(&set.folders).ok()) {
        cargo::metadata(binding, "INCLUDE", cargo::path_text(Path::new(&list))?);
    }
    let Imports { symbol_suffix, data_library } = imports;
    let link = data_library.map_or(String::new(), |library| format!("#[link(name = {library:?})]"));
    let variable = binding.library.variable;
    let text = format!(
        "source!({source});\n\
         #[allow(unused_macros)] macro_rules! library_variable {{ () => {{ {variable:?} }} }}\n\
         macro_rules! symbol_suffix {{ () => {{ {symbol_suffix:?} }} }}\n\
         macro_rules! import_data {{ ($($item:tt)*) => {{ {link} unsafe extern \"C\" {{ $($item)* }} }} }}\n{}",
        include(&name, choice.generated.is_some())
    );
    cargo::write_output(&format!("{name}.rs"), &text)
}

/// Each home of shared types, and the `grown` flags of the enums that are in use.
pub fn write_homes(chosen: &[(&Binding, Choice)]) -> Result<()> {
    println!("cargo::rustc-check-cfg=cfg(grown, values(any()))");
    let mut grown: Vec<&str> = Vec::new();
    for (binding, choice) in chosen {
        for name in choice.grown() {
            if !binding.rules().homes.iter().any(|home| home.types.contains(name)) {
                grown.push(name);
            }
        }
    }
    let mut modules = String::new();
    for binding in BINDINGS {
        for home in binding.rules().homes.iter().filter(|home| home.suppliers[0] == binding.key) {
            let text = match generated_supplier(home, chosen)? {
                Some((supplier, choice)) => {
                    grown.extend(choice.grown().iter().filter(|name| home.types.contains(name)));
                    include(&generated_home_file(home, supplier), true)
                }
                None => include(&home_file(home), false),
            };
            cargo::write_output(&format!("{}.rs", home_file(home)), &text)?;
            let is_used = chosen.iter().any(|(binding, _)| uses(binding, home));
            if let Some(name) = home.module.strip_prefix("shared::").filter(|_| is_used) {
                modules += &format!("pub mod {name} {{\n{text}}}\n");
            }
        }
    }
    cargo::write_output("shared.rs", &modules)?;
    for name in grown {
        println!("cargo::rustc-cfg=grown={name:?}");
    }
    Ok(())
}

/// The newest enabled supplier, if it was generated. A feature may only add, so headers that are
/// older than the bundled ones supply the types only where nothing else uses them.
fn generated_supplier<'a>(
    home: &Home,
    chosen: &'a [(&'a Binding, Choice)],
) -> Result<Option<(&'a Binding, &'a Choice)>> {
    let is_alone = chosen.iter().filter(|(binding, _)| uses(binding, home)).count() == 1;
    let supplier = chosen.iter().find(|(binding, _)| home.suppliers.contains(&binding.key));
    let Some((binding, choice)) = supplier else { return Ok(None) };
    let Some(version) = choice.generated_from() else { return Ok(None) };
    let is_taken = is_alone || version >= bundled_version(home.suppliers[0])?;
    Ok(is_taken.then_some((*binding, choice)))
}

fn uses(binding: &Binding, home: &Home) -> bool {
    binding.rules().homes.iter().any(|own| own.module == home.module)
}

pub fn home_file(home: &Home) -> String {
    format!("{}_shared", home.module.rsplit(':').next().unwrap_or_default())
}

pub fn generated_home_file(home: &Home, supplier: &Binding) -> String {
    format!("{}_of_{}", home_file(home), supplier.key.to_ascii_lowercase())
}

/// A macro with which this package's tests and `doctor` go through the enabled bindings.
pub fn write_list(enabled: &[&Binding]) -> Result<()> {
    let mut calls = String::new();
    for Binding { key, module, .. } in enabled {
        let file = key.to_ascii_lowercase();
        let feature = feature_name(key);
        calls +=
            &format!("    $each! {{ {file}, {key:?}, {feature:?}, gpu_infer_sys::{module} }}\n");
    }
    let text = format!("macro_rules! each_binding {{ ($each:ident) => {{\n{calls}}} }}\n");
    cargo::write_output("each_binding.rs", &text)
}

fn include(name: &str, generated: bool) -> String {
    let (root, folder) =
        if generated { ("OUT_DIR", "generated") } else { ("CARGO_MANIFEST_DIR", "src/bundled") };
    format!("include!(concat!(env!(\"{root}\"), \"/{folder}/{name}.rs\"));\n")
}

fn bundled_version(key: &str) -> Result<Version> {
    let file = format!("src/bundled/{}.rs", key.to_ascii_lowercase());
    let text = cargo::read_text(Path::new(&file))?;
    let parts = text.lines().find_map(|line| line.strip_prefix("header_version!"));
    let parts = parts.ok_or_else(|| format!("{file} names no version; run scripts/regenerate"))?;
    let part =
        |index: usize| identifiers(parts).nth(index).and_then(|n| n.parse().ok()).unwrap_or(0);
    Ok(Version::new(part(0), part(1), part(2)))
}
