//! The bindings of the catalogue, and the SDKs that scripts/sdks.lock pins for them.

use super::catalogue::{BINDINGS, Binding, feature_name};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The `<BINDING>` names, but for AMD's libraries, whose headers cannot be pinned.
pub fn keys() -> impl Iterator<Item = &'static str> {
    let is_pinned = |key: &&str| !rows(key, "include").any(|path| path.starts_with("debian-hip-7"));
    BINDINGS.iter().map(|binding| binding.key).filter(is_pinned)
}

pub fn binding(key: &str) -> &'static Binding {
    BINDINGS.iter().find(|binding| binding.key == key).expect(key)
}

/// The features of all bindings, separated by spaces.
pub fn all_features() -> String {
    keys().map(feature_name).collect::<Vec<_>>().join(" ")
}

/// A path in the cache that `scripts/fetch` fills.
pub fn sdk(path: &str) -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = cache.unwrap_or_else(|| Path::new(&env::var_os("HOME").unwrap()).join(".cache"));
    let name = path.split('/').next().unwrap();
    let root = cache.join("gpu-infer-sys");
    assert!(root.join(name).join(".complete").exists(), "run: scripts/fetch {name}");
    root.join(path)
}

/// The paths that have this role for a binding.
pub fn pinned(key: &str, role: &str) -> Vec<PathBuf> {
    rows(key, role).map(sdk).collect()
}

fn rows(key: &str, role: &str) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("../../scripts/sdks.lock").lines().map(str::split_whitespace);
    let own = lines.filter(move |words| words.clone().take(2).eq([key, role]));
    own.flat_map(|words| words.skip(2))
}

pub fn library(key: &str) -> PathBuf {
    pinned(key, "library").pop().unwrap_or_else(|| panic!("no {key} library is pinned"))
}

pub fn headers(key: &str) -> Vec<PathBuf> {
    pinned(key, "include")
}

/// The `_INCLUDE` variables that give every binding its pinned headers.
pub fn pinned_includes() -> impl Iterator<Item = (String, OsString)> {
    keys()
        .map(|key| (format!("GPU_INFER_SYS_{key}_INCLUDE"), env::join_paths(headers(key)).unwrap()))
}

pub fn bundled_list(key: &str) -> String {
    let file = format!("{}/src/bundled/{}.rs", super::PROJECT, key.to_ascii_lowercase());
    fs::read_to_string(file).unwrap()
}

/// Such as `13.1.0`: the version of the pinned headers, which `scripts/regenerate` has bundled.
pub fn pinned_version(key: &str) -> String {
    let text = bundled_list(key);
    let (_, rest) = text.split_once("header_version!(").unwrap();
    rest.split_once(')').unwrap().0.replace(", ", ".")
}

/// The same as CUDA's version calls give it, such as `13010`.
pub fn pinned_number(key: &str) -> String {
    let parts: Vec<u32> = pinned_version(key).split('.').map(|n| n.parse().unwrap()).collect();
    (parts[0] * 1000 + parts[1] * 10).to_string()
}

/// Those of `functions` that this header declares.
pub fn declared_in<'a>(header: &Path, functions: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let text = fs::read(header).unwrap();
    let text = String::from_utf8_lossy(&text);
    functions.filter(|name| text.contains(&format!(" {name}("))).collect()
}
