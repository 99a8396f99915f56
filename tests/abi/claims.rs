//! Turns what the compiler says of the headers into Rust that holds only if the binding agrees.

use crate::compiler::Compiler;
use crate::names::Names;
use crate::object_file::{Entry, ObjectFile};
use crate::probes::Probes;
use crate::support::{binding, bundled_list, headers, library, run};
use crate::types::{Named, Types};
use crate::unbound;
use gimli::*;
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

#[derive(Default)]
pub struct Claims {
    /// Items, which the Rust compiler checks for any target.
    pub compiled: String,
    /// Statements, which run against a library of `functions` and `data` that tell their names.
    pub executed: BTreeSet<String>,
    pub functions: BTreeSet<String>,
    pub data: BTreeSet<String>,
    pub counts: BTreeMap<&'static str, usize>,
}

fn is_unnamed(field: &str) -> bool {
    field.strip_prefix("anon").is_some_and(|number| number.parse::<u8>().is_ok())
}

/// What the method returns for a function that returns this.
fn result(compiler: &Compiler, function: &str, returns: &str) -> String {
    let rules = binding(compiler.key).rules();
    match rules.error_object {
        Some((error, maker)) if returns == format!("*mut {error}") && function != maker => {
            "Result<(), Error>".to_owned()
        }
        _ if rules.status.is_some() && returns.starts_with("raw::") => {
            format!("Result<(), CallError<{returns}>>")
        }
        _ => format!("Result<{returns}, MissingSymbol>"),
    }
}

fn exports(key: &str) -> BTreeSet<String> {
    let mut nm = Command::new("nm");
    nm.args(["-Dj", "--defined-only", "--without-symbol-versions"]).arg(library(key));
    run(&mut nm).success().lines().map(str::to_owned).collect()
}

fn per_thread(compiler: &Compiler) -> Compiler {
    Compiler { flags: vec!["-DCUDA_API_PER_THREAD_DEFAULT_STREAM"], ..compiler.clone() }
}

impl Claims {
    pub fn new(compiler: &Compiler) -> Self {
        let (mut claims, rules) = (Self::default(), binding(compiler.key).rules());
        let mut names = Names::read(compiler);
        names.functions.retain(|name| unbound::reason(name, None).is_none());
        // A header may declare the functions of a neighbouring library too.
        let exported = LazyCell::new(|| exports(compiler.key));
        let has_prefix = |name: &str| rules.prefixes.iter().any(|prefix| name.starts_with(prefix));
        names.functions.retain(|name| has_prefix(name) || exported.contains(name));
        let plain = ObjectFile::compile(compiler, "");
        let types = Types::new(&plain);
        let probes = Probes::new(&names, &types, rules.keeps_symbol_names);
        let probed = ObjectFile::compile(compiler, &probes.source(&types));
        let probed_types = Types::new(&probed);

        claims.types(&probed_types);
        claims.symbols(compiler, &probes, &probed_types, "");
        for name in names.opaque_structs {
            claims.claim("", format!("size_of::<{name}>();"));
        }
        claims.counts.insert("functions", names.functions.len());
        claims.functions.extend(names.functions.into_iter().chain(probes.functions));
        if !rules.per_thread_suffixes.is_empty() {
            claims.more_functions("per-thread twins", per_thread(compiler));
        }
        if compiler.language != binding(compiler.key).headers.language {
            claims.more_functions("functions", Compiler { language: "c++", ..compiler.clone() });
        }
        if rules.keeps_symbol_names {
            // wrapper.h restates the symbols that only the older major's header selects.
            let older = Compiler { folders: headers("CUDA_12"), ..compiler.clone() };
            claims.more_functions("functions", older.clone());
            claims.more_functions("per-thread twins", per_thread(&older));
            claims.first_forms(&older);
        }
        claims
    }

    /// Those that this compiler sees besides the ones that have been claimed.
    fn more_functions(&mut self, kind: &'static str, compiler: Compiler) {
        let declared = Names::read(&compiler).functions;
        let functions: Vec<String> = declared.difference(&self.functions).cloned().collect();
        *self.counts.entry(kind).or_default() += functions.len();
        self.functions.extend(functions.clone());
        self.probe(&compiler, functions, "");
    }

    /// Each `_v1` is what the older header declares under the name without it.
    fn first_forms(&mut self, older: &Compiler) {
        let list = bundled_list(older.key);
        let names = list.lines().filter_map(|line| line.split_once(" fn ")?.1.split_once("_v1("));
        self.probe(older, names.map(|(name, _)| name.to_owned()).collect(), "_v1");
    }

    /// The binding has the functions with this ending after their names.
    fn probe(&mut self, compiler: &Compiler, functions: Vec<String>, ending: &str) {
        let probes = Probes { functions, ..Probes::default() };
        let plain = ObjectFile::compile(compiler, "");
        let probed = ObjectFile::compile(compiler, &probes.source(&Types::new(&plain)));
        self.symbols(compiler, &probes, &Types::new(&probed), ending);
    }

    /// `kind` is what to count it as, if anything.
    fn claim(&mut self, kind: &'static str, statements: String) {
        self.compiled += &format!("const _: () = unsafe {{ {statements} }};\n");
        if !kind.is_empty() {
            *self.counts.entry(kind).or_default() += 1;
        }
    }

    fn types(&mut self, types: &Types) {
        for named in types.named.values().filter(|named| named.is_bound_record()) {
            self.record(named, types);
        }
        for entry in types.object.top_level().filter(|entry| entry.is_own) {
            match (entry.tag, &entry.name) {
                (_, Some(name)) if unbound::reason(name, None).is_some() => {}
                (DW_TAG_enumeration_type, _) => self.enumeration(entry, types),
                (DW_TAG_typedef, Some(name)) => self.alias("typedefs", name, entry, types),
                _ => {}
            }
        }
    }

    fn alias(&mut self, kind: &'static str, name: &str, target: &Entry, types: &Types) {
        let target = types.rust(Some(target));
        let module = if target.starts_with("raw::") { "raw::" } else { "" };
        self.claim(kind, format!("same::<{module}{name}, {target}>();"));
    }

    fn record(&mut self, Named { entry, rust, c }: &Named, types: &Types) {
        let size = entry.number(DW_AT_byte_size).unwrap();
        self.claim(
            "records",
            format!("assert!(size_of::<{rust}>() == {size}); plain::<{rust}>();"),
        );
        if c.is_some() {
            let alignment = types.object.contents(&format!("alignment_of_{rust}")).0[0];
            self.claim("", format!("assert!(align_of::<{rust}>() == {alignment});"));
        }
        // The members of an unnamed one are private, and are claimed through its parent's accessors.
        if is_unnamed(rust.rsplit('_').next().unwrap()) {
            return;
        }
        for (member, field) in types.fields(entry) {
            if let Some(width) = member.number(DW_AT_bit_size) {
                let (start, ones) =
                    (member.number(DW_AT_data_bit_offset).unwrap(), (1 << width) - 1);
                self.claim("fields", String::new());
                self.executed.insert(format!(
                    "let mut value = {rust}::default(); value.set_{field}(!0); \
                     assert_eq!((value.{field}(), bits(value)), ({ones}, {ones} << {start}), {field:?});"
                ));
                continue;
            }
            let offset = member.number(DW_AT_data_member_location).unwrap_or(0);
            let field_type = types.rust(types.object.type_of(member));
            self.claim("fields", format!(
                "assert!(offset_of!({rust}, {field}) == {offset}); let _ = |value: {rust}| -> {field_type} {{ value.{field} }};"
            ));
            if is_unnamed(&field) {
                self.accessors(rust, member, offset, types);
            }
        }
    }

    /// `unnamed` lies at `start` in `parent`.
    fn accessors(&mut self, parent: &str, unnamed: &Entry, start: i128, types: &Types) {
        let record = types.object.bare(types.object.type_of(unnamed).unwrap()).unwrap();
        for (member, field) in types.fields(record) {
            let offset = start + member.number(DW_AT_data_member_location).unwrap_or(0);
            if is_unnamed(&field) {
                self.accessors(parent, member, offset, types);
                continue;
            }
            let field_type = types.rust(types.object.type_of(member));
            self.claim(
                "fields",
                format!("let _: unsafe fn(&{parent}) -> {field_type} = {parent}::{field};"),
            );
            self.executed.insert(format!(
                "let mut value: {parent} = zeroed(); value.set_{field}(ones()); \
                 assert_eq!(first_one(&value), {offset}, \"{parent}.{field}\");"
            ));
        }
    }

    fn enumeration(&mut self, entry: &Entry, types: &Types) {
        let raw = types.named.contains_key(&entry.id).then(|| types.rust(Some(entry)));
        let mut repr = "u32";
        for enumerator in types.object.children(entry) {
            let (name, value) =
                (enumerator.name.as_ref().unwrap(), enumerator.number(DW_AT_const_value).unwrap());
            let ours = raw.as_ref().map_or(name.clone(), |raw| format!("{raw}::{name}.0"));
            self.claim("enumerators", format!("assert!({ours} as u32 == {});", value as u32));
            repr = if value < 0 { "i32" } else { repr };
        }
        if let Some(raw) = raw {
            let size = entry.number(DW_AT_byte_size).unwrap();
            // Windows makes every enum signed; the bits are the same.
            self.claim("enums", format!(
                "assert!(size_of::<{raw}>() == {size}); #[cfg(not(windows))] let _: fn({repr}) -> _ = {raw};"
            ));
        }
    }

    fn symbols(&mut self, compiler: &Compiler, probes: &Probes, types: &Types, ending: &str) {
        let object = types.object;
        let pointee =
            |name: &str| object.type_of(object.variable_type(&format!("probe_{name}"))).unwrap();
        let symbol = |name: &str| object.contents(&format!("probe_{name}")).1.unwrap();
        // What a host declares and does not export is for its plugins to implement.
        let exports = binding(compiler.key).library.hosts_plugins.then(|| exports(compiler.key));

        for name in &probes.functions {
            let (parameters, returns) = types.signature(object.bare(pointee(name)).unwrap());
            let (arguments, parameters) =
                ("zeroed(), ".repeat(parameters.len()), parameters.join(", "));
            let pointer = format!("unsafe extern \"C\" fn({parameters}) -> {returns}");
            if exports.as_ref().is_some_and(|exports| !exports.contains(name)) {
                self.claim("entry points", format!("same::<plugin::{name}, {pointer}>();"));
                continue;
            }
            let symbol = symbol(name);
            let name = &format!("{name}{ending}");
            let method =
                format!("unsafe fn(&Api, {parameters}) -> {}", result(compiler, name, &returns));
            self.claim("", format!("let _: {pointer} = {name}; let _: {method} = Api::{name};"));
            self.executed.insert(format!("{name}({arguments}); reached({symbol:?});"));
            // A mended method follows its arguments, and has its own test.
            if !binding(compiler.key).rules().mended.contains(&name.as_str()) {
                self.executed
                    .insert(format!("api.{name}({arguments}).unwrap(); reached({symbol:?});"));
            }
        }
        for name in &probes.data {
            let (data_type, symbol) = (types.rust(Some(pointee(name))), symbol(name));
            self.claim(
                "data",
                format!(
                    "let _ = |api: &Api| -> [{data_type}; 2] {{ [{name}, api.{name}().unwrap()] }};"
                ),
            );
            self.executed.insert(format!(
                "assert_eq!([{name}, api.{name}().unwrap()].map(|data| text(data.cast())), [{symbol:?}; 2]);"
            ));
            self.data.insert(symbol);
        }
        for name in &probes.constants {
            self.constant(name, types);
        }
        for (name, _) in &probes.type_macros {
            self.alias("typedefs", name, pointee(name), types);
        }
    }

    fn constant(&mut self, name: &str, types: &Types) {
        let probe = format!("probe_{name}");
        let (bytes, _) = types.object.contents(&probe);
        let entry = types.object.bare(types.object.variable_type(&probe)).unwrap();
        let is_signed = entry.number(DW_AT_encoding) == Some(DW_ATE_signed.0.into());
        let start = if is_signed && bytes.last() >= Some(&0x80) { -1 } else { 0 };
        let value =
            || bytes.iter().rev().fold(start, |value: i128, &byte| value << 8 | i128::from(byte));
        if entry.tag == DW_TAG_structure_type {
            // By its fields, since its padding has no value.
            let rust = types.rust(Some(entry));
            self.executed.insert(format!(
                "let in_c: {rust} = transmute::<[u8; {}], _>({bytes:?}); \
                 assert_eq!(format!(\"{{:?}}\", [{name}, {rust}::default()]), format!(\"{{:?}}\", [in_c; 2]));",
                bytes.len()
            ));
            return;
        }
        self.claim(
            "constants",
            match entry.tag {
                DW_TAG_base_type if entry.number(DW_AT_encoding) == Some(DW_ATE_float.0.into()) => {
                    format!("assert!(({name} as f32).to_bits() == {});", value())
                }
                DW_TAG_array_type => {
                    format!("assert!(matches!({name}.to_bytes_with_nul(), {bytes:?}));")
                }
                DW_TAG_base_type => format!("assert!({name} as i128 == {});", value()),
                _ => {
                    let (rust, size) = (types.rust(Some(entry)), bytes.len());
                    format!(
                        "assert!(matches!(transmute::<{rust}, [u8; {size}]>({name}), {bytes:?}));"
                    )
                }
            },
        );
    }
}
