//! The C variables that make the compiler tell values, types and symbols.

use crate::names::Names;
use crate::object_file::Entry;
use crate::types::{Named, Types};
use crate::unbound;
use gimli::DW_TAG_enumeration_type;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Probes {
    pub functions: Vec<String>,
    pub data: Vec<String>,
    pub constants: Vec<String>,
    /// A macro, and the type that it names.
    pub type_macros: Vec<(String, String)>,
    /// The type of each macro that names an enumerator, or that is an initialiser.
    pub type_of: BTreeMap<String, String>,
}

impl Probes {
    pub fn new(names: &Names, types: &Types, keeps_symbol_names: bool) -> Self {
        let list = |names: &BTreeSet<String>| names.iter().cloned().collect();
        let mut probes = Self {
            functions: list(&names.functions),
            data: list(&names.data),
            constants: list(&names.const_variables),
            ..Self::default()
        };
        let entries = || types.object.top_level();
        for (name, expansion) in &names.macros {
            let named = |entry: &&Entry| entry.name.as_ref() == Some(expansion);
            let parent = entries().find(|entry| {
                entry.tag == DW_TAG_enumeration_type
                    && types.object.children(entry).any(|child| named(&child))
            });
            if unbound::reason(name, Some(expansion)).is_some() {
                continue;
            } else if let Some(values) = expansion.strip_prefix("{ sizeof(") {
                probes.constants.push(name.clone());
                probes.type_of.insert(name.clone(), values.split(')').next().unwrap().to_owned());
            } else if names.functions.contains(expansion) {
                // Where a macro picks a version, such as `_v2`, the manual's name is bound.
                let picks_a_version =
                    expansion.starts_with(name) || expansion.replace("_v2", "") == *name;
                probes.functions.retain(|other| {
                    other != name && (keeps_symbol_names || other != expansion || !picks_a_version)
                });
                probes.functions.push(name.clone());
            } else if let Some(entry) = entries().find(named) {
                let spelling = types.named.get(&entry.id).and_then(|named| named.c.clone());
                probes.type_macros.push((name.clone(), spelling.unwrap_or(expansion.clone())));
            } else {
                probes.constants.push(name.clone());
                // C gives an enumerator the type `int`.
                let spelling = parent.and_then(|parent| types.named.get(&parent.id)?.c.clone());
                probes.type_of.extend(spelling.map(|spelling| (name.clone(), spelling)));
            }
        }
        probes
    }

    pub fn source(&self, types: &Types) -> String {
        let mut source = String::new();
        for name in self.functions.iter().chain(&self.data) {
            source += &format!("__typeof__({name}) *probe_{name} = &{name};\n");
        }
        for name in &self.constants {
            let c_type = self.type_of.get(name).unwrap_or(name);
            source += &format!("extern __typeof__({c_type}) probe_{name} = {name};\n");
        }
        for (name, c_type) in &self.type_macros {
            source += &format!("{c_type} *probe_{name};\n");
        }
        for Named { rust, c, .. } in types.named.values().filter(|named| named.is_bound_record()) {
            source.extend(
                c.iter().map(|c| format!("char alignment_of_{rust} = __alignof__({c});\n")),
            );
        }
        source
    }
}
