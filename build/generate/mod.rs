//! Headers to declarations, one way: run bindgen, read its output into a model, reshape and check
//! that, and render it as input for the macros in `src/macros`.

pub mod c_macros;
mod check;
mod comments;
pub mod enums;
pub mod header_text;
mod initial_values;
pub mod members;
pub mod model;
mod read;
pub mod render;
mod reshape;
mod run_bindgen;

use super::headers::HeaderSet;
use super::{cargo, modules};
use crate::Result;
use crate::catalogue::Binding;
use crate::rules::Rules;
use header_text::HeaderText;
use model::Api;
use render::{Prose, Renderer};

/// Writes `generated/`, for this build, and `bundled/`, which `scripts/regenerate` copies. Returns
/// the enums that `src/convert` cannot map totally, because they have a variant that it does not know.
pub fn generate(binding: &Binding, headers: &HeaderSet) -> Result<Vec<&'static str>> {
    let (mut api, text) = model_of(binding, headers)?;
    let grown = grown_enums(&api, binding.rules());
    let renderer = Renderer::new(binding, &api, text.pages);
    let homes = binding.rules().homes.iter().map(|home| (home, reshape::move_out(&mut api, home)));
    let homes: Vec<_> = homes.collect();

    let write = |folder: &str, name: &str, text: String| {
        cargo::write_output(&format!("{folder}/{name}.rs"), &text)
    };
    let name = binding.key.to_ascii_lowercase();
    let bundler = renderer.with(Prose::Ours);
    write("generated", &name, renderer.binding(&api, &homes, headers.version))?;
    write("bundled", &name, bundler.binding(&api, &homes, headers.version))?;
    for (home, types) in &homes {
        if home.suppliers.contains(&binding.key) {
            write("generated", &modules::generated_home_file(home, binding), renderer.home(types))?;
        }
        if home.suppliers[0] == binding.key {
            write("bundled", &modules::home_file(home), bundler.home(types))?;
        }
    }
    Ok(grown)
}

/// A binding's declarations, and what the text of its headers adds.
pub fn model_of(binding: &Binding, headers: &HeaderSet) -> Result<(Api, HeaderText)> {
    let output = run_bindgen::run(binding, headers)?;
    let mut api = read::read(&output.rust)?;
    let text = HeaderText::read(&output.files, binding)?;
    reshape::reshape(&mut api, &output.macros, &text, binding.rules())?;
    check::check(&mut api)?;
    Ok((api, text))
}

fn grown_enums(api: &Api, rules: &Rules) -> Vec<&'static str> {
    let has_grown = |&&(name, known): &&(&str, usize)| {
        let item = api.enums.iter().find(|item| item.name == name);
        item.is_some_and(|item| enums::members(item, rules).variants.len() > known)
    };
    rules.totally_converted.iter().filter(has_grown).map(|(name, _)| *name).collect()
}
