//! The root's types and constants that the crate exports again.

use super::functions::Portable;
use super::library::{Libraries, Library};
use super::rules::{COMPILER_TYPES, FLAGS, MORE_TYPES, OWN_TYPES};
use crate::build::generate::enums;
use crate::build::generate::model::{Api, Type};
use std::collections::{BTreeMap, BTreeSet};

/// Each name, with the module that it comes from. Of two, the first one counts.
type Imports = BTreeMap<String, &'static str>;

pub fn render(libraries: &Libraries, functions: &[Portable]) -> String {
    let Libraries { cuda_13, driver, nvrtc, .. } = libraries;
    let flag_enums: Vec<&str> = FLAGS.iter().flat_map(|flags| flags.names).copied().collect();
    let (mut items, mut raw) = (Imports::new(), Imports::new());
    for (library, more) in
        [(cuda_13, &*[MORE_TYPES, &flag_enums].concat()), (driver, &[]), (nvrtc, COMPILER_TYPES)]
    {
        let own = functions.iter().filter(|function| std::ptr::eq(function.library, library));
        let signatures = own.flat_map(|Portable { signature, .. }| {
            signature.parameters.iter().map(|(_, ty)| ty).chain(&signature.returns).cloned()
        });
        let roots = signatures.chain(more.iter().map(|name| Type::named(name))).collect();
        add_types(library, &reachable(&library.api, roots), &mut items, &mut raw);
    }

    for constant in &cuda_13.api.constants {
        let is_of_another_enum = matches!(&constant.ty, Type::Named(name)
            if cuda_13.api.enumeration(name).is_some() && !raw.contains_key(name));
        if constant.name.starts_with("cuda") && !is_of_another_enum {
            items.insert(constant.name.clone(), cuda_13.binding.module);
        }
    }
    items.retain(|name, _| !OWN_TYPES.contains(&name.as_str()));

    let lines = |imports: &Imports, indent: &str, below: &str| -> String {
        let line =
            |(name, module)| format!("{indent}pub use gpu_infer_sys::{module}::{below}{name};\n");
        imports.iter().map(line).collect()
    };
    format!(
        "pub use crate::own_types::{{{}}};\n{}\n\
         /// The C enums as the ABI has them: newtypes that hold any integer.\npub mod raw {{\n{}}}\n",
        OWN_TYPES.join(", "),
        lines(&items, "", ""),
        lines(&raw, "    ", "raw::")
    )
}

fn add_types(library: &Library, used: &BTreeSet<String>, items: &mut Imports, raw: &mut Imports) {
    let module = library.binding.module;
    for name in library.api.plain_type_names().filter(|name| used.contains(*name)) {
        items.entry(name.to_owned()).or_insert(module);
    }
    for item in library.api.enums.iter().filter(|item| item.names().any(|name| used.contains(name)))
    {
        let has_rust_enum = !["mask", "bare"].contains(&enums::kind(item, library.binding.rules()));
        for name in item.names() {
            raw.entry(name.to_owned()).or_insert(module);
            if has_rust_enum {
                items.entry(name.to_owned()).or_insert(module);
            }
        }
    }
}

/// The names of the types that these use, at any depth.
fn reachable(api: &Api, mut waiting: Vec<Type>) -> BTreeSet<String> {
    let mut used = BTreeSet::new();
    while let Some(mut ty) = waiting.pop() {
        ty.visit_names(&mut |name| {
            if used.insert(name.clone()) {
                let fields = api.record(name).into_iter().flat_map(|record| &record.fields);
                let aliases = api.aliases.iter().filter(|alias| alias.name == *name);
                waiting.extend(fields.chain(aliases).map(|item| item.ty.clone()));
            }
        });
    }
    used
}
