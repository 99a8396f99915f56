//! For each enabled binding: find the library to link, choose between the installed headers and
//! the bundled declarations, and write the module that `src/` includes.

#[cfg(feature = "_link")]
#[path = "src/binary/mod.rs"]
mod binary;
#[path = "src/catalogue/mod.rs"]
mod catalogue;
#[path = "build/rules/mod.rs"]
mod rules;
#[path = "src/search/mod.rs"]
mod search;
#[path = "src/version.rs"]
mod version;

mod build {
    pub mod cargo;
    pub mod choose;
    #[cfg(feature = "bindgen")]
    pub mod generate;
    pub mod headers;
    pub mod link;
    pub mod modules;
    pub mod watch;
}

use build::choose::Chooser;
use build::{cargo, link, modules};
use catalogue::{BINDINGS, Binding};
use std::process::ExitCode;

/// The error is a message for the user: the cause, then the remedy.
type Result<T> = std::result::Result<T, String>;

fn main() -> ExitCode {
    let Err(message) = run() else { return ExitCode::SUCCESS };
    cargo::error(&message);
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let target = cargo::Target::from_environment();
    let search = target.search();
    let enabled: Vec<&Binding> = BINDINGS.iter().filter(|b| cargo::has_feature(b.key)).collect();

    let mut chooser = Chooser::new(&enabled, &search)?;
    let mut chosen = Vec::new();
    for (binding, imports) in enabled.iter().zip(link::link(&enabled, &target)?) {
        let choice = chooser.choose(binding)?;
        modules::write_binding(binding, &choice, &imports)?;
        chosen.push((*binding, choice));
    }
    chooser.warn();
    modules::write_homes(&chosen)?;
    modules::write_list(&enabled)
}
