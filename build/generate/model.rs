//! The declarations of one C API. A `comment` is the header's, still in Doxygen's markup.

#[derive(Default)]
pub struct Api {
    pub enums: Vec<Enum>,
    pub opaque: Vec<Opaque>,
    pub records: Vec<Record>,
    pub aliases: Vec<Typed>,
    pub constants: Vec<Constant>,
    pub data: Vec<Typed>,
    pub functions: Vec<Function>,
    /// Functions that plugins implement.
    pub entry_points: Vec<Function>,
    /// The name of each item that cannot be bound, and why. That matters only if it is public.
    pub unbindable: Vec<(String, &'static str)>,
}

#[derive(Clone)]
pub enum Type {
    Named(String),
    Pointer { mutable: bool, to: Box<Type> },
    Array(Box<Type>, i128),
    Callback(Box<Signature>),
}

#[derive(Clone)]
pub struct Signature {
    pub parameters: Vec<(String, Type)>,
    pub returns: Option<Type>,
}

#[derive(Clone)]
pub struct Enum {
    pub name: String,
    pub aliases: Vec<String>,
    pub comment: String,
    pub bits: u32,
    pub enumerators: Vec<Enumerator>,
}

#[derive(Clone)]
pub struct Enumerator {
    pub name: String,
    pub comment: String,
    pub value: i128,
}

#[derive(Clone)]
pub struct Opaque {
    pub name: String,
    pub comment: String,
}

/// A struct or a union.
#[derive(Clone)]
pub struct Record {
    pub name: String,
    pub comment: String,
    pub is_union: bool,
    /// What its `repr` has besides `C`, such as `align(16)`.
    pub layout: Vec<String>,
    pub fields: Vec<Typed>,
    pub bit_fields: Vec<BitField>,
    /// The fields that the library needs to be set, each with its value in Rust.
    pub initial_values: Vec<(String, String)>,
}

#[derive(Clone)]
pub struct BitField {
    pub name: String,
    /// The byte array that holds it.
    pub storage: String,
    pub offset: i128,
    pub width: i128,
    /// As declared, until `reshape` makes it the integer of the accessors.
    pub ty: Type,
}

/// A field, a typedef or an exported variable.
#[derive(Clone)]
pub struct Typed {
    pub name: String,
    pub comment: String,
    pub ty: Type,
}

#[derive(Clone)]
pub struct Constant {
    pub name: String,
    pub comment: String,
    pub ty: Type,
    pub value: Value,
}

#[derive(Clone)]
pub enum Value {
    Integer(i128),
    /// A string or a float, as Rust writes it.
    Literal(String),
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub symbol: String,
    pub comment: String,
    pub signature: Signature,
}

impl Enum {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub fn is_one_of(&self, names: &[&str]) -> bool {
        self.names().any(|name| names.contains(&name))
    }

    /// The sign is decided by the values, so that it is the same on every target.
    pub fn repr(&self) -> String {
        let is_signed = self.enumerators.iter().any(|e| e.value < 0);
        Integer { bits: self.bits, is_signed }.name()
    }
}

#[derive(Clone, Copy)]
pub struct Integer {
    pub bits: u32,
    pub is_signed: bool,
}

impl Integer {
    /// By its name in Rust, for the target of this build.
    pub fn named(name: &str) -> Option<Self> {
        let is_windows = std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "windows");
        let unsigned = name.strip_prefix("c_u").or_else(|| name.strip_prefix('u'));
        let signed = ["c_", "i"].iter().find_map(|start| name.strip_prefix(start));
        let bits = match unsigned.or(signed)? {
            // A plain `char` is signed on some targets only.
            _ if name == "c_char" => return None,
            "8" | "char" | "schar" => 8,
            "16" | "short" => 16,
            "32" | "int" => 32,
            "long" if is_windows => 32,
            "64" | "size" | "long" | "longlong" => 64,
            _ => return None,
        };
        Some(Self { bits, is_signed: unsigned.is_none() })
    }

    pub fn name(self) -> String {
        format!("{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }

    /// What a cast to it makes of a value.
    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.bits;
        if self.is_signed { value << spare >> spare } else { value & ((1 << self.bits) - 1) }
    }
}

impl Type {
    pub fn named(name: &str) -> Self {
        Self::Named(name.to_owned())
    }

    pub fn visit_names(&mut self, visit: &mut dyn FnMut(&mut String)) {
        match self {
            Self::Named(name) => visit(name),
            Self::Pointer { to: inner, .. } | Self::Array(inner, _) => inner.visit_names(visit),
            Self::Callback(signature) => signature.types().for_each(|ty| ty.visit_names(visit)),
        }
    }
}

impl Signature {
    fn types(&mut self) -> impl Iterator<Item = &mut Type> {
        self.parameters.iter_mut().map(|(_, ty)| ty).chain(&mut self.returns)
    }
}

impl Api {
    /// Visits every use of a type's name.
    pub fn visit_type_names(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let fields = self.records.iter_mut().flat_map(|record| &mut record.fields);
        let typed = fields.chain(&mut self.aliases).chain(&mut self.data).map(|item| &mut item.ty);
        let functions = self.functions.iter_mut().chain(&mut self.entry_points);
        typed
            .chain(self.constants.iter_mut().map(|constant| &mut constant.ty))
            .chain(functions.flat_map(|function| function.signature.types()))
            .for_each(|ty| ty.visit_names(visit));
    }

    /// The names of the types that are not enums.
    pub fn plain_type_names(&self) -> impl Iterator<Item = &str> {
        let opaque = self.opaque.iter().map(|item| item.name.as_str());
        let records = self.records.iter().map(|item| item.name.as_str());
        opaque.chain(records).chain(self.aliases.iter().map(|item| item.name.as_str()))
    }

    pub fn enum_names(&self) -> impl Iterator<Item = &str> {
        self.enums.iter().flat_map(Enum::names)
    }

    pub fn enumeration(&self, name: &str) -> Option<&Enum> {
        self.enums.iter().find(|item| item.is_one_of(&[name]))
    }

    pub fn record(&self, name: &str) -> Option<&Record> {
        self.records.iter().find(|record| record.name == name)
    }

    /// Without typedefs.
    pub fn resolve<'a>(&'a self, ty: &'a Type) -> &'a Type {
        let Type::Named(name) = ty else { return ty };
        self.aliases
            .iter()
            .find(|alias| alias.name == *name)
            .map_or(ty, |alias| self.resolve(&alias.ty))
    }

    pub fn integer(&self, ty: &Type) -> Option<Integer> {
        match self.resolve(ty) {
            Type::Named(name) => Integer::named(name),
            _ => None,
        }
    }
}
