//! What the compiler's types must be called in Rust.

use crate::object_file::{Entry, Id, ObjectFile};
use crate::unbound;
use gimli::*;
use std::collections::BTreeMap;

pub struct Types<'a> {
    pub object: &'a ObjectFile,
    /// Every struct, union and enum that has a name in Rust.
    pub named: BTreeMap<Id, Named<'a>>,
}

#[derive(Clone)]
pub struct Named<'a> {
    pub entry: &'a Entry,
    pub rust: String,
    /// C cannot spell the type of an unnamed member.
    pub c: Option<String>,
}

impl Named<'_> {
    pub fn is_bound_record(&self) -> bool {
        let is_defined = is_record(self.entry) && self.entry.number(DW_AT_byte_size).is_some();
        is_defined && self.entry.is_own && unbound::reason(&self.rust, None).is_none()
    }
}

fn is_record(entry: &Entry) -> bool {
    [DW_TAG_structure_type, DW_TAG_union_type].contains(&entry.tag)
}

impl<'a> Types<'a> {
    pub fn new(object: &'a ObjectFile) -> Self {
        let mut types = Self { object, named: BTreeMap::new() };
        for entry in object.top_level() {
            let (entry, name, keyword) = match (entry.tag, &entry.name, object.type_of(entry)) {
                (DW_TAG_structure_type, Some(name), _) => (entry, name, "struct"),
                (DW_TAG_union_type, Some(name), _) => (entry, name, "union"),
                (DW_TAG_enumeration_type, Some(name), _) => (entry, name, "enum"),
                (DW_TAG_typedef, Some(name), Some(target))
                    if target.name.is_none()
                        && (is_record(target) || target.tag == DW_TAG_enumeration_type) =>
                {
                    (target, name, "")
                }
                _ => continue,
            };
            types.name(entry, name.clone(), Some(format!("{keyword} {name}")));
        }
        types
    }

    fn name(&mut self, entry: &'a Entry, rust: String, c: Option<String>) {
        if self.named.contains_key(&entry.id) {
            return;
        }
        self.named.insert(entry.id, Named { entry, rust: rust.clone(), c: c.clone() });
        for (member, field) in self.fields(entry) {
            let mut inner = self.object.type_of(member).unwrap();
            let mut access = member.name.clone();
            while inner.tag == DW_TAG_array_type {
                inner = self.object.type_of(inner).unwrap();
                access = access.map(|access| access + "[0]");
            }
            if is_record(inner) && inner.name.is_none() {
                let c = c.as_ref().zip(access);
                let c = c.map(|(outer, access)| format!("__typeof__((({outer} *)0)->{access})"));
                self.name(inner, format!("{rust}_{}", member.name.as_ref().unwrap_or(&field)), c);
            }
        }
    }

    /// Each member with its name in Rust.
    pub fn fields(&self, record: &'a Entry) -> Vec<(&'a Entry, String)> {
        let mut unnamed = (1..).map(|number| format!("anon{number}"));
        let members = self.object.children(record).filter(|child| child.tag == DW_TAG_member);
        let mut field = |member: &Entry| match member.name.as_deref() {
            None => unnamed.next().unwrap(),
            Some(keyword @ ("type" | "fn" | "str")) => format!("{keyword}_"),
            Some(name) => name.to_owned(),
        };
        members.map(|member| (member, field(member))).collect()
    }

    pub fn rust(&self, entry: Option<&Entry>) -> String {
        let Some(entry) = entry else { return "c_void".to_owned() };
        let (name, inner) = (entry.name.as_deref().unwrap_or(""), self.object.type_of(entry));
        match entry.tag {
            DW_TAG_base_type => primitive(name),
            DW_TAG_typedef => from_libc(name).unwrap_or_else(|| self.rust(inner)),
            DW_TAG_const_type | DW_TAG_volatile_type => self.rust(inner),
            DW_TAG_enumeration_type => format!("raw::{}", self.named[&entry.id].rust),
            DW_TAG_structure_type | DW_TAG_union_type => {
                self.named.get(&entry.id).map_or(name, |named| &named.rust).to_owned()
            }
            DW_TAG_array_type => {
                let ranges: Vec<&Entry> = self.object.children(entry).collect();
                ranges.iter().rev().fold(self.rust(inner), |element, range| {
                    let from_bound = range.number(DW_AT_upper_bound).map(|bound| bound + 1);
                    format!("[{element}; {}]", range.number(DW_AT_count).or(from_bound).unwrap())
                })
            }
            DW_TAG_pointer_type => match inner.and_then(|inner| self.object.bare(inner)) {
                Some(function) if function.tag == DW_TAG_subroutine_type => {
                    let (parameters, returns) = self.signature(function);
                    format!(
                        "Option<unsafe extern \"C\" fn({}) -> {returns}>",
                        parameters.join(", ")
                    )
                }
                _ if self.is_const(inner) => format!("*const {}", self.rust(inner)),
                _ => format!("*mut {}", self.rust(inner)),
            },
            other => panic!("{other} has no Rust type"),
        }
    }

    pub fn signature(&self, function: &Entry) -> (Vec<String>, String) {
        let parameters =
            self.object.children(function).filter(|c| c.tag == DW_TAG_formal_parameter);
        let parameters = parameters.map(|parameter| self.rust(self.object.type_of(parameter)));
        let returns = self.object.type_of(function).map(|returns| self.rust(Some(returns)));
        (parameters.collect(), returns.unwrap_or("()".to_owned()))
    }

    fn is_const(&self, entry: Option<&Entry>) -> bool {
        entry.is_some_and(|entry| match entry.tag {
            DW_TAG_const_type => true,
            DW_TAG_typedef | DW_TAG_volatile_type => self.is_const(self.object.type_of(entry)),
            _ => false,
        })
    }
}

fn primitive(name: &str) -> String {
    let sign = if name.contains("unsigned") { "u" } else { "" };
    match name {
        "_Bool" | "bool" => "bool".to_owned(),
        "float" => "f32".to_owned(),
        "double" => "f64".to_owned(),
        "signed char" => "c_schar".to_owned(),
        _ => {
            let sizes = ["char", "short", "long long", "long", "int"];
            let size = sizes.iter().find(|size| name.contains(**size)).expect(name);
            format!("c_{sign}{}", size.replace(' ', ""))
        }
    }
}

fn from_libc(typedef: &str) -> Option<String> {
    let bits = |start| typedef.strip_prefix(start)?.strip_suffix("_t")?.parse::<u8>().ok();
    match typedef {
        "size_t" | "uintptr_t" => Some("usize".to_owned()),
        "FILE" => Some("libc::FILE".to_owned()),
        _ => bits("uint").map(|n| format!("u{n}")).or(bits("int").map(|n| format!("i{n}"))),
    }
}
