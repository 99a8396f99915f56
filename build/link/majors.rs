//! Chooses which of a vendor's majors its `link-*` feature links, and names them to cargo.

use super::Imports;
use super::files::{Finder, file_name};
use crate::Result;
use crate::binary::{self, Format};
use crate::build::cargo::{self, Target};
use crate::build::watch;
use crate::catalogue::{BINDINGS, Binding, Library, feature_name};
use crate::search::Search;
use std::path::{Path, PathBuf};

pub fn link(majors: &[&Binding], target: &Target) -> Result<Vec<Imports>> {
    let Binding { vendor, library, .. } = majors[0];
    let is_static = cargo::has_feature(&format!("LINK_{vendor}_STATIC"));
    let is_versioned = library.versions_symbols && target.os == "linux" && !is_static;
    let runtime_major = library.runtime.and_then(|runtime| major_in_use(runtime, target));
    let search = Search { runtime_major, ..target.search() };

    let mut looked_in = Vec::new();
    let mut found = Vec::new();
    for binding in majors {
        found.push(Finder { search, library: &binding.library, is_static }.find(&mut looked_in)?);
    }
    // Without symbol versions only one major fits in a program: the named one, or the newest.
    let is_named = |index: &usize| search.get(majors[*index].library.variable).is_some();
    let available = || (0..majors.len()).filter(|&index| found[index].is_some());
    let preferred = available().find(is_named).or_else(|| available().next());

    let feature = format!("link-{}", feature_name(vendor));
    if preferred.is_none() {
        cargo::warning(&format!(
            "{feature} found no library, so calls to it will not link. Set {}. Looked in: {}",
            majors.iter().map(|b| b.library.variable).collect::<Vec<_>>().join(" or "),
            looked_in.join("; ")
        ));
    }
    let imports = |(index, binding): (usize, &&Binding)| {
        let Library { variable, files: names, companion, .. } = &binding.library;
        let reason = match (&found[index], preferred) {
            (Some(files), _) if is_versioned || preferred == Some(index) => {
                emit(binding, files, is_static, target)?;
                let stem = companion.as_ref().unwrap_or(&names[0]).stem;
                let data_library = (search.windows && !is_static).then_some(stem);
                return Ok(match is_versioned {
                    true => Imports::versioned(binding),
                    false => Imports { data_library, ..Imports::default() },
                });
            }
            (Some(_), Some(other)) => format!(
                "but {feature} links one major and took {}; set only {variable}",
                majors[other].library.title
            ),
            _ => format!("which {feature} did not find; set {variable}"),
        };
        Ok(Imports::refused(binding, target, &reason))
    };
    majors.iter().enumerate().map(imports).collect()
}

/// The newest major of the runtime that is installed, and enabled if any is.
fn major_in_use(runtime: &Library, target: &Target) -> Option<u32> {
    let mut majors: Vec<&Binding> =
        BINDINGS.iter().filter(|binding| binding.library.marker == runtime.marker).collect();
    if majors.iter().any(|binding| cargo::has_feature(binding.key)) {
        majors.retain(|binding| cargo::has_feature(binding.key));
    }
    let is_installed = |binding: &&&Binding| {
        let finder =
            Finder { search: target.search(), library: &binding.library, is_static: false };
        matches!(finder.find(&mut Vec::new()), Ok(Some(_)))
    };
    majors.iter().find(is_installed).or(majors.first()).map(|binding| binding.library.newest_major)
}

fn emit(binding: &Binding, files: &[PathBuf], is_static: bool, target: &Target) -> Result<()> {
    let folder = files[0].parent().unwrap_or(&files[0]);
    let folder_text = cargo::path_text(folder)?;
    watch::installation(folder)?;
    println!("cargo::rustc-link-search=native={folder_text}");
    // Dependants make a run path of it, by which a stub would take the real library's place.
    if !is_stub(&binding.library, &files[0], target) {
        cargo::metadata(binding, "LIB_DIR", folder_text);
    }
    let kind = if is_static { "static" } else { "dylib" };
    for file in files {
        // By its exact name: wheels and runtime containers have no unversioned file.
        let name = file_name(file);
        println!("cargo::rustc-link-lib={kind}:+verbatim={}", cargo::path_text(name.as_ref())?);
    }
    if is_static && target.os == "linux" {
        for system_library in ["dl", "pthread", "rt"] {
            println!("cargo::rustc-link-lib=dylib={system_library}");
        }
    }
    Ok(())
}

fn is_stub(library: &Library, file: &Path, target: &Target) -> bool {
    let identity = binary::identify(file, Format::Elf, &target.arch, library.marker);
    library.has_stub && identity.is_ok_and(|identity| identity.is_stub_at(file))
}
