//! Writes the three steps of a call: `Api`'s method, its topic's plain call, and the runtime's twin.

use super::functions::{Portable, Translation, Twin};
use super::rules::{REPORT_THE_LAST_ERROR, driver_needs};
use super::topics::{TOPICS, Topic};
use crate::build::generate::model::{Signature, Type};
use crate::build::generate::render::Renderer;

macro_rules! refusals {
    ($($name:ident: $functions:literal => $why:literal;)*) => {
        const REFUSALS: &[(&str, &str)] = &[$(($functions, $why)),*];
    };
}
include!("../../../crates/portable/src/refusals.rs");

/// A function's parts, as Rust writes them.
pub struct Text {
    pub parameters: String,
    pub arguments: String,
    /// What it returns in C.
    pub returns: String,
}

impl Text {
    pub fn of(signature: &Signature, renderer: &Renderer) -> Self {
        let each = |text: &dyn Fn(&str, &Type) -> String| {
            let texts = signature.parameters.iter().map(|(name, ty)| text(name, ty));
            texts.collect::<Vec<_>>().join(", ")
        };
        Self {
            parameters: each(&|name, ty| format!("{name}: {}", renderer.ty(ty))),
            arguments: each(&|name, _| name.to_owned()),
            returns: signature.returns.as_ref().map_or("()".to_owned(), |ty| renderer.ty(ty)),
        }
    }

    /// What a success holds.
    fn value(&self) -> &str {
        if self.returns.starts_with("raw::") { "()" } else { &self.returns }
    }

    /// A method's first line.
    fn head(&self, name: &str, error: &str) -> String {
        let receiver = if self.parameters.is_empty() { "&self" } else { "&self, " };
        format!(
            "unsafe fn {name}({receiver}{}) -> Result<{}, {error}>",
            self.parameters,
            self.value()
        )
    }

    /// A field of a table of addresses.
    pub fn field(&self, name: &str) -> String {
        let Self { parameters, returns, .. } = self;
        format!("    pub {name}: Option<unsafe extern \"C\" fn({parameters}) -> {returns}>,\n")
    }

    /// The method that calls that field. `check` makes a `Result` of a status.
    pub fn forwarder(&self, name: &str, check: &str) -> String {
        let call = format!("self.{name}.ok_or(MISSING)?({})", self.arguments);
        let body = match self.value() {
            "()" => format!("{check}({call}.0)"),
            _ => format!("Ok({call})"),
        };
        format!(
            "\n    #[inline]\n    pub {} {{\n        {body}\n    }}\n",
            self.head(name, "Failure")
        )
    }
}

impl Portable<'_> {
    fn text(&self) -> Text {
        Text::of(&self.signature, &self.library.renderer)
    }

    fn method(&self) -> String {
        let (name, text) = (self.name, self.text());
        let link = match self.library.renderer.address(name) {
            address if address.is_empty() => format!("`{name}`"),
            address => format!("[`{name}`]({address}{name})"),
        };
        let argument = |(parameter, ty): &(String, Type)| match ty {
            Type::Named(ty) if ty == "cudaStream_t" => format!("self.backend.stream({parameter})"),
            _ => parameter.clone(),
        };
        let arguments: Vec<String> = self.signature.parameters.iter().map(argument).collect();
        let refusals: String = REFUSALS
            .iter()
            .filter(|(functions, _)| functions.split(' ').any(|function| function == name))
            .map(|(_, why)| format!("    ///\n    /// It can be refused: {why}.\n"))
            .collect();
        let kind = match &self.twins {
            _ if REPORT_THE_LAST_ERROR.contains(&name) => "report",
            Some(_) => "runtime_call",
            None => "driver_call",
        };
        format!(
            "    /// {link} in NVIDIA's manual.\n{refusals}    #[inline]\n    pub {} {{\n        \
             self.{kind}({name:?}, || self.backend.{name}({}))\n    }}\n",
            text.head(name, "Error"),
            arguments.join(", ")
        )
    }

    fn plain_call(&self) -> String {
        let (name, text) = (self.name, self.text());
        let mut lines = format!("    {} {{\n", text.head(name, "Failure"));
        for Translation { parameter, table, is_flags } in &self.translations {
            let translated = match is_flags {
                true => format!("self.twins().flags(pairs::{table}, {parameter})?"),
                false => {
                    format!("raw::{table}(self.twins().to_native(pairs::{table}, {parameter}.0)?)")
                }
            };
            lines += &format!("        let {parameter} = {translated};\n");
        }
        let call = format!("{name}({})", text.arguments);
        let call = match self.twins {
            Some(_) => format!("self.twins().{call}"),
            None => format!("Ok(self.driver(Needs::{})?.{call}?)", driver_needs(name)),
        };
        format!("{lines}        {call}\n    }}\n")
    }
}

pub fn topic(topic: &Topic, functions: &[Portable]) -> String {
    let own = || functions.iter().filter(|function| topic.functions.contains(&function.name));
    format!(
        "use super::{{pairs, types::*}};\nuse crate::failure::Failure;\n\
         use crate::plain::{{Needs, Plain}};\nuse crate::{{Api, Error}};\nuse std::ffi::*;\n\n\
         /// {about} Each method is as unsafe as its function: NVIDIA's manual says what the arguments must be.\n\
         impl Api {{\n{}}}\n\n\
         /// {about} A default is the plain call, and a runtime overrides those that need an adapter.\n\
         pub trait {}: Plain {{\n{}}}\n",
        own().map(Portable::method).collect::<Vec<_>>().join("\n"),
        topic.name(),
        own().map(Portable::plain_call).collect::<Vec<_>>().join("\n"),
        about = topic.about,
    )
}

pub fn backend() -> String {
    let import = |topic: &Topic| format!("pub use {}::{};\n", topic.module, topic.name());
    let all = TOPICS.iter().map(Topic::name).collect::<Vec<_>>().join(" + ");
    format!(
        "\n{}\n/// A runtime that serves every topic.\npub trait Backend: {all} {{}}\n\n\
         impl<T: {all}> Backend for T {{}}\n",
        TOPICS.iter().map(import).collect::<String>()
    )
}

pub fn twins(functions: &[Portable]) -> String {
    let (mut fields, mut addresses, mut methods) = (String::new(), String::new(), String::new());
    for function in functions {
        let Portable { name, twins: Some(twins), .. } = function else { continue };
        let column = |twin: &Twin| match (twin.symbol, twin.has_adapter) {
            (Some(symbol), false) => format!("Straight(c{symbol:?})"),
            (Some(symbol), true) => format!("Adapted(c{symbol:?})"),
            (None, true) => "OnlyAdapted".to_owned(),
            (None, false) => "Absent".to_owned(),
        };
        let columns = twins.each_ref().map(column).join(", ");
        fields += &function.text().field(name);
        addresses += &format!("            {name}: symbols.find({name:?}, [{columns}]),\n");
        methods += &function.text().forwarder(name, "self.check");
    }
    format!(
        "use super::types::*;\nuse crate::Runtime;\nuse crate::failure::{{Failure, MISSING}};\n\
         use crate::symbols::{{Symbols, Twin::*}};\nuse std::ffi::*;\n\n\
         /// The runtime's functions that have CUDA 13's ABI, whatever their meaning. Nothing is translated.\n\
         pub struct Twins {{\n    pub runtime: Runtime,\n{fields}}}\n\n\
         impl Twins {{\n    /// The columns are CUDA 12, CUDA 13, HIP 6 and HIP 7.\n    \
         pub unsafe fn find(symbols: &mut Symbols) -> Self {{\n        Self {{\n            \
         runtime: symbols.runtime,\n{addresses}        }}\n    }}\n{methods}}}\n"
    )
}

/// What the conformance suite calls through. A method that no case calls is dead code, and an error.
pub fn for_the_suite(functions: &[Portable]) -> String {
    let method = |function: &Portable| {
        let (name, text) = (function.name, function.text());
        format!("    pub {} {{ self.0.{name}({}) }}\n", text.head(name, "Error"), text.arguments)
    };
    format!(
        "#![allow(non_snake_case, clippy::too_many_arguments)]\n\nuse gpu_infer_portable::*;\nuse std::ffi::*;\n\n\
         #[derive(Clone, Copy)]\npub struct EveryFunction(pub &'static Api);\n\n\
         impl std::ops::Deref for EveryFunction {{\n    type Target = Api;\n    \
         fn deref(&self) -> &Api {{ self.0 }}\n}}\n\n\
         /// A function that no case calls is an error.\n#[deny(dead_code)]\nimpl EveryFunction {{\n{}}}\n",
        functions.iter().map(method).collect::<String>()
    )
}
