//! What the adapters use of HIP and of CUDA 12 in those runtimes' own terms.

use super::calls::Text;
use super::compare::{Comparison, Values};
use super::library::{Libraries, Library};
use super::rules::{ABSENT_IS_MINUS_ONE, COPIED_FROM_CUDA_12, COPIED_FROM_HIP, HIP_NATIVES};
use crate::Result;
use crate::build::generate::members;
use crate::build::generate::model::{Api, Record, Type};

/// One table, with HIP 7's types, serves both majors.
pub fn hip(Libraries { hip_6, hip_7, .. }: &Libraries) -> Result<String> {
    let comparison = Comparison { ours: hip_7, theirs: hip_6 };
    let (mut fields, mut addresses, mut methods) = (String::new(), String::new(), String::new());
    for name in HIP_NATIVES {
        let (new, old) = (hip_7.function(name)?, hip_6.function(name)?);
        if new.symbol != old.symbol
            || !comparison.same_signature(&new.signature, &old.signature, Values::Translated)
        {
            return Err(format!("an adapter calls {name}, which differs between HIP's majors"));
        }
        let text = Text::of(&new.signature, &hip_7.renderer);
        fields += &text.field(name);
        addresses += &format!("            {name}: symbols.address(c{:?}),\n", new.symbol);
        methods += &text.forwarder(name, "Failure::check_hip");
    }
    Ok(format!(
        "use crate::failure::{{Failure, MISSING}};\nuse crate::symbols::Symbols;\n\
         use gpu_infer_sys::hip::v7::*;\nuse std::ffi::*;\n\n\
         /// HIP's functions under their own names. Each has the same ABI in HIP 6 and 7.\n\
         pub struct Natives {{\n{fields}}}\n\n\
         impl Natives {{\n    pub unsafe fn find(symbols: &Symbols) -> Self {{\n        Self {{\n\
         {addresses}        }}\n    }}\n{methods}}}\n"
    ))
}

pub fn common_fields(libraries: &Libraries) -> Result<String> {
    let mut out = "use super::types::*;\n\n\
                   /// Another runtime's struct.\npub trait CommonFields<Ours> {\n    \
                   /// CUDA 13's struct, with the plain fields that both have. The others say \"none\".\n    \
                   fn common_fields(&self) -> Ours;\n}\n"
        .to_owned();
    let cuda = &libraries.cuda_13;
    for (library, structs) in
        [(&libraries.cuda_12, COPIED_FROM_CUDA_12), (&libraries.hip_7, COPIED_FROM_HIP)]
    {
        for (theirs, ours) in structs {
            let records = library.api.record(theirs).zip(cuda.api.record(ours));
            let (from, to) = records.ok_or(format!("{theirs} or {ours} is no struct"))?;
            out += &format!(
                "\nimpl CommonFields<{ours}> for gpu_infer_sys::{}::{theirs} {{\n    \
                 fn common_fields(&self) -> {ours} {{\n        let mut ours = {ours}::default();\n\
                 {}        ours\n    }}\n}}\n",
                library.binding.module,
                assignments(from, &library.api, to, cuda)
            );
        }
    }
    Ok(out)
}

/// The fields that have the same name and the same plain type in both, and then those that are -1.
fn assignments(from: &Record, from_api: &Api, to: &Record, cuda: &Library) -> String {
    let source = |name: &str| from.fields.iter().find(|source| source.name == name);
    let mut out = String::new();
    for field in to.fields.iter().filter(|field| field.name != "reserved") {
        let name = &field.name;
        let source_type = source(name).and_then(|source| plain(from_api, &source.ty));
        if source_type.is_some() && source_type == plain(&cuda.api, &field.ty) {
            out += &format!("        ours.{name} = self.{name};\n");
        }
    }
    let unnamed = members::members(to, &cuda.api, cuda.binding.rules());
    for name in ABSENT_IS_MINUS_ONE.iter().filter(|name| source(name).is_none()) {
        if to.fields.iter().any(|field| field.name == *name) {
            out += &format!("        ours.{name} = -1;\n");
        } else if unnamed.iter().any(|member| member.field.name == *name) {
            out += &format!("        ours.set_{name}(-1);\n");
        }
    }
    out
}

/// A type that has only numbers and pointers to them, as text to compare.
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
