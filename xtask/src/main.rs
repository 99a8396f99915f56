//! Usage: xtask FOLDER. Compares the four runtimes' pinned headers, and writes the plain calls of
//! gpu-infer-portable into the folder. `scripts/regenerate` runs it.

// The root's generator reads the headers. Its other parts are not used here.
#[path = "../../build"]
#[allow(dead_code)]
mod build {
    pub mod cargo;
    pub mod choose;
    pub mod generate;
    pub mod headers;
    pub mod link;
    pub mod modules;
    pub mod watch;
}
#[path = "../../src/catalogue/mod.rs"]
mod catalogue;
#[path = "../../build/rules/mod.rs"]
mod rules;
#[path = "../../src/search/mod.rs"]
mod search;
#[path = "../../src/version.rs"]
#[allow(dead_code)]
mod version;

mod portable;
#[cfg(test)]
mod triton_notes;

use std::path::Path;
use std::{env, fs};

/// The error is a message for the user: the cause, then the remedy.
type Result<T> = std::result::Result<T, String>;

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let folder = env::args_os().nth(1).ok_or("name the folder to write to")?;
    for (name, text) in portable::files(&portable::Libraries::read()?)? {
        let file = Path::new(&folder).join(name);
        fs::create_dir_all(file.with_file_name(""))?;
        fs::write(file, text)?;
    }
    Ok(())
}
