//! Decides, for each function of CUDA 13, which symbol of each runtime it goes straight to.

use super::compare::{Comparison, Values, is_flags};
use super::{Runtime, types_of};
use crate::Result;
use crate::build::generate::enums::look_up;
use crate::build::generate::model::{Function, Signature, Type};
use crate::catalogue::portable::*;
use std::collections::BTreeSet;

/// The table of a parameter that takes no flag yet.
pub const RESERVED: &str = "reserved_flags";

#[derive(Default)]
pub struct List {
    pub text: String,
    /// Those of the signatures.
    pub types: Vec<Type>,
    /// The tables of pairs that parameters are translated by.
    pub tables: BTreeSet<String>,
}

/// Fails unless each function that has a twin in HIP is served, adapted or left out with a reason.
pub fn list(runtimes: &[Runtime]) -> Result<List> {
    let (cuda, renderer, mut list) = (&runtimes[1], runtimes[1].renderer(), List::default());
    let (mut straight, mut adapted, mut undecided) = (Vec::new(), Vec::new(), Vec::new());
    for function in &cuda.api.functions {
        let name = function.name.as_str();
        let adapter = ADAPTED.iter().find(|adapter| adapter.0 == name);
        let has_twin = runtimes[2..].iter().any(|hip| hip.function(&hip.name_of(name)).is_some());
        let is_wanted = has_twin || adapter.is_some() || look_up(HIP_NAMES, name).is_some();
        if !is_wanted || look_up(LEFT_OUT, name).is_some() {
            continue;
        }
        let mut symbols = Vec::new();
        for runtime in runtimes {
            let is_adapted = adapter.is_some_and(|(_, old, _)| runtime.is_hip() || !old.is_empty());
            match route(function, cuda, runtime) {
                // HIP's twin of an adapted function may look the same and mean something else.
                _ if is_adapted && runtime.is_hip() => symbols.push("_"),
                Route::Straight(symbol) => symbols.push(symbol),
                Route::Differs if !is_adapted => {
                    undecided.push(format!("{name} in {}", runtime.binding.key))
                }
                _ => symbols.push("_"),
            }
        }

        let returns = function.signature.returns.clone().filter(|ty| enum_name(cuda, ty).is_none());
        let signature = renderer.signature(&Signature { returns, ..function.signature.clone() });
        let mut line = format!("    fn {name}{signature} = {}", symbols.join(" "));
        for (how, parameter, table) in translations(function, runtimes) {
            line += &format!(", {how} {parameter} by {table}");
            list.tables.insert(table);
        }
        list.types.extend(types_of(function));
        match adapter {
            None => straight.push((name, line + ";\n")),
            Some((_, old, hip)) => {
                let needed = |runtime: &Runtime, names: &str| {
                    let native = names.split(' ').next().and_then(|name| runtime.function(name));
                    native.map_or("_".to_owned(), |native| native.symbol.clone())
                };
                let (old, hip) = (needed(&runtimes[0], old), needed(&runtimes[3], hip));
                adapted.push((name, format!("{line} => {old} {hip};\n")));
            }
        }
    }
    if !undecided.is_empty() {
        return Err(format!(
            "adapt these, or leave them out, as they differ: {}",
            undecided.join(", ")
        ));
    }
    let (straight, adapted) =
        (renderer.linked(straight.into_iter()), renderer.linked(adapted.into_iter()));
    list.text = format!("\nportable_functions! {{\n{straight}    @adapted\n{adapted}}}\n");
    Ok(list)
}

enum Route<'a> {
    Straight(&'a str),
    Differs,
    Absent,
}

fn route<'a>(function: &'a Function, cuda: &Runtime, runtime: &'a Runtime) -> Route<'a> {
    if runtime.binding.key == cuda.binding.key {
        return Route::Straight(&function.symbol);
    }
    let (name, comparison) =
        (runtime.name_of(&function.name), Comparison { ours: cuda, theirs: runtime });
    let suffixes = if runtime.is_hip() { &[""] } else { CUDA_12_SUFFIXES };
    let mut route = Route::Absent;
    for twin in suffixes.iter().filter_map(|suffix| runtime.function(&format!("{name}{suffix}"))) {
        let (ours, theirs) = (&function.signature, &twin.signature);
        // An enum that is passed by value is translated, if it must be.
        let means_the_same =
            ours.parameters.iter().zip(&theirs.parameters).all(|((name, ours), (_, theirs))| {
                // A HIP function that takes a kernel as `void *` wants its host stub.
                let wants_stub =
                    runtime.is_hip() && name == "func" && matches!(theirs, Type::Pointer { .. });
                !wants_stub
                    && (enum_name(cuda, ours).is_some()
                        || comparison.same(ours, theirs, Values::Alike))
            });
        if means_the_same && comparison.same_signature(ours, theirs, Values::Translated) {
            return Route::Straight(&twin.symbol);
        }
        route = Route::Differs;
    }
    route
}

/// The parameters that are translated on the way: how, which, and by what table.
fn translations<'a>(
    function: &'a Function,
    runtimes: &[Runtime],
) -> Vec<(&'static str, &'a str, String)> {
    let (cuda, mut found) = (&runtimes[1], Vec::new());
    for (name, ty) in &function.signature.parameters {
        if is_flags(&cuda.api, name, ty) {
            let flags = FLAGS.iter().find(|flags| flags.0.split(' ').any(|f| f == function.name));
            found.push(("flags", &**name, flags.map_or(RESERVED, |flags| flags.1).to_owned()));
        } else if let Some(item) = enum_name(cuda, ty).and_then(|name| cuda.api.enumeration(name)) {
            let is_alike = |runtime: &Runtime| {
                item.enumerators.iter().all(|e| runtime.value_of(&e.name) == Some(e.value))
            };
            if !runtimes.iter().all(is_alike) {
                found.push(("value", name, item.name.clone()));
            }
        }
    }
    found
}

fn enum_name<'a>(runtime: &'a Runtime, ty: &'a Type) -> Option<&'a str> {
    let Type::Named(name) = runtime.api.resolve(ty) else { return None };
    runtime.api.enumeration(name).map(|_| name.as_str())
}
