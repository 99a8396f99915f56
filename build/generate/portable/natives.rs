//! The functions and types of CUDA 12 and of HIP that `portable`'s adapters use.

use super::compare::{Comparison, Values};
use super::{Runtime, reachable, types_of};
use crate::Result;
use crate::build::generate::enums::look_up;
use crate::build::generate::model::{Api, Record, Type};
use crate::build::generate::render::Prose;
use crate::catalogue::portable::*;

pub fn modules(runtimes: &[Runtime]) -> Result<String> {
    let [cuda_12, cuda_13, hip_6, hip_7] = runtimes else {
        return Err("four runtimes are needed".into());
    };
    let hip: Vec<&str> = ADAPTED.iter().flat_map(|adapter| adapter.2.split_whitespace()).collect();
    let old: Vec<&str> = ADAPTED.iter().flat_map(|adapter| adapter.1.split_whitespace()).collect();
    // One module serves both majors of HIP.
    let comparison = Comparison { ours: hip_7, theirs: hip_6 };
    for name in &hip {
        let is_alike = hip_7.function(name).zip(hip_6.function(name)).is_some_and(|(new, old)| {
            new.symbol == old.symbol
                && comparison.same_signature(&new.signature, &old.signature, Values::Translated)
        });
        if !is_alike {
            return Err(format!(
                "an adapter calls {name}, which differs between the majors of HIP"
            ));
        }
    }
    Ok(module("cuda_12", cuda_12, &old, &cuda_13.api)? + &module("hip", hip_7, &hip, &cuda_13.api)?)
}

fn module(name: &str, runtime: &Runtime, natives: &[&str], cuda: &Api) -> Result<String> {
    let (renderer, mut roots, mut list) =
        (runtime.renderer().with(Prose::None), Vec::new(), String::new());
    for native in natives {
        let function = runtime.function(native).ok_or(format!("{name} has no {native}"))?;
        roots.extend(types_of(function));
        list += &format!(
            "    fn {native}{} = {};\n",
            renderer.signature(&function.signature),
            function.symbol
        );
    }
    let mut api = reachable(&runtime.api, roots);
    let constants = runtime.api.constants.iter().filter(|c| NATIVE_CONSTANTS.contains(&&*c.name));
    api.constants = constants.cloned().collect();

    let mut body =
        format!("use core::ffi::*;\n{}\nnatives! {{\n{list}}}\n", renderer.types(&api, &[]));
    for record in &api.records {
        if let Some(target) = look_up(COPIED, &record.name).and_then(|name| cuda.record(name)) {
            body += &common_fields(record, &api, target, cuda);
        }
    }
    let indent =
        |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") };
    Ok(format!(
        "\n#[allow(dead_code)]\nmod {name} {{\n{}}}\n",
        body.lines().map(indent).collect::<String>()
    ))
}

/// The fields that have the same name and the same plain type in both.
fn common_fields(from: &Record, from_api: &Api, to: &Record, to_api: &Api) -> String {
    fn plain(api: &Api, ty: &Type) -> Option<String> {
        match api.resolve(ty) {
            Type::Named(name) if name.starts_with("c_") || api.integer(ty).is_some() => {
                Some(name.clone())
            }
            Type::Array(element, length) => Some(format!("[{}; {length}]", plain(api, element)?)),
            Type::Pointer { to, .. } => Some(format!("*{}", plain(api, to)?)),
            _ => None,
        }
    }
    let mut out = format!("\ncommon_fields! {{\n    {} => {};\n", from.name, to.name);
    for field in to.fields.iter().filter(|field| field.name != "reserved") {
        let source = from.fields.iter().find(|source| source.name == field.name);
        let source_type = source.and_then(|source| plain(from_api, &source.ty));
        if source_type.is_some() && source_type == plain(to_api, &field.ty) {
            out += &format!("    {}\n", field.name);
        }
    }
    out + "}\n"
}
