//! Reads bindgen's Rust into the model.

use super::model::{
    Api, BitField, Constant, Enum, Enumerator, Function, Opaque, Record, Signature, Type, Typed,
    Value,
};
use crate::Result;
use std::collections::HashMap;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Expr, Fields, ForeignItem, ImplItem, Item, Lit, Meta, ReturnType};

pub fn read(rust: &str) -> Result<Api> {
    let file =
        syn::parse_file(rust).map_err(|error| format!("bindgen wrote invalid Rust: {error}"))?;
    let mut reader = Reader::default();
    for item in &file.items {
        reader.item(item)?;
    }
    Ok(reader.finish())
}

/// bindgen writes members and typedef names apart from their type, before or after it.
#[derive(Default)]
struct Reader {
    api: Api,
    enumerators: HashMap<String, Vec<Enumerator>>,
    bit_fields: HashMap<String, Vec<BitField>>,
    /// Each typedef of an enum, and the name that it stands for.
    enum_typedefs: Vec<(String, String)>,
}

impl Reader {
    fn item(&mut self, item: &Item) -> Result<()> {
        match item {
            // bindgen's own helpers are generic, as no C type is.
            Item::Struct(item) if !item.generics.params.is_empty() => {}
            Item::Struct(item) => match &item.fields {
                Fields::Named(fields) => self.record(&item.ident, &item.attrs, fields, false)?,
                fields => self.enumeration(item, fields)?,
            },
            Item::Union(item) => self.record(&item.ident, &item.attrs, &item.fields, true)?,
            Item::Impl(item) if item.generics.params.is_empty() => self.members(item)?,
            Item::Use(item) => self.enum_typedefs.extend(renaming(&item.tree)),
            Item::Type(item) => self.api.aliases.push(typed(&item.ident, &item.attrs, &item.ty)?),
            Item::Const(item) => {
                let Typed { name, comment, ty } = typed(&item.ident, &item.attrs, &item.ty)?;
                match value(&item.expr) {
                    Some(value) => self.api.constants.push(Constant { name, comment, ty, value }),
                    None => self.api.unbindable.push((name, "is neither a number nor a string")),
                }
            }
            Item::ForeignMod(block) => {
                let is_c = block.abi.name.as_ref().is_some_and(|name| name.value() == "C");
                block.items.iter().try_for_each(|item| self.foreign(item, is_c))?
            }
            _ => {}
        }
        Ok(())
    }

    fn enumeration(&mut self, item: &syn::ItemStruct, fields: &Fields) -> Result<()> {
        let name = item.ident.to_string();
        let inner = fields.iter().next().map(|field| ty(&field.ty)).transpose()?;
        let integer = inner.and_then(|inner| self.api.integer(&inner));
        let bits = integer.ok_or_else(|| format!("the enum {name} is not an integer"))?.bits;
        let aliases = Vec::new();
        let enumerators = Vec::new();
        self.api.enums.push(Enum {
            name,
            aliases,
            comment: comment(&item.attrs),
            bits,
            enumerators,
        });
        Ok(())
    }

    fn record(
        &mut self,
        name: &syn::Ident,
        attrs: &[Attribute],
        fields: &syn::FieldsNamed,
        is_union: bool,
    ) -> Result<()> {
        let name = name.to_string();
        let comment = comment(attrs);
        let fields =
            fields.named.iter().filter_map(|f| Some(typed(f.ident.as_ref()?, &f.attrs, &f.ty)));
        let fields: Vec<Typed> = fields.collect::<Result<_>>()?;
        if fields.first().is_some_and(|field| field.name == "_unused") {
            self.api.opaque.push(Opaque { name, comment });
            return Ok(());
        }
        if is_union && fields.iter().any(|field| field.name.starts_with("_bitfield")) {
            return Err(format!("the union {name} has a bit-field"));
        }
        let mut layout = arguments(attrs, "repr");
        layout.retain(|argument| argument != "C");
        self.api.records.push(Record {
            name,
            comment,
            is_union,
            layout,
            fields,
            bit_fields: Vec::new(),
            initial_values: Vec::new(),
        });
        Ok(())
    }

    fn members(&mut self, block: &syn::ItemImpl) -> Result<()> {
        let Type::Named(owner) = ty(&block.self_ty)? else { return Ok(()) };
        for member in &block.items {
            match member {
                ImplItem::Const(constant) => {
                    let name = constant.ident.to_string();
                    let value = integer(&constant.expr)
                        .ok_or_else(|| format!("{name} has no integer value"))?;
                    let enumerator = Enumerator { name, comment: comment(&constant.attrs), value };
                    self.enumerators.entry(owner.clone()).or_default().push(enumerator);
                }
                ImplItem::Fn(method) => {
                    self.bit_fields.entry(owner.clone()).or_default().extend(bit_field(method));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn foreign(&mut self, item: &ForeignItem, is_c: bool) -> Result<()> {
        let mut refuse =
            |name: &syn::Ident, reason| self.api.unbindable.push((name.to_string(), reason));
        match item {
            ForeignItem::Fn(function) if function.sig.variadic.is_some() => {
                refuse(
                    &function.sig.ident,
                    "takes variable arguments, which a method cannot pass on",
                );
            }
            ForeignItem::Fn(function) if !is_c => {
                refuse(&function.sig.ident, "has another calling convention than C's");
            }
            ForeignItem::Static(data)
                if matches!(data.mutability, syn::StaticMutability::Mut(_)) =>
            {
                refuse(&data.ident, "is a mutable variable");
            }
            ForeignItem::Static(data) if symbol(&data.attrs).is_some() => {
                refuse(&data.ident, "is a variable with another symbol than its name");
            }
            ForeignItem::Fn(function) => {
                let parameters = function.sig.inputs.iter().filter_map(|input| {
                    let syn::FnArg::Typed(input) = input else { return None };
                    let syn::Pat::Ident(pattern) = &*input.pat else { return None };
                    Some((pattern.ident.to_string(), &*input.ty))
                });
                let name = function.sig.ident.to_string();
                let signature = signature(parameters, &function.sig.output)
                    .map_err(|reason| format!("{name} has {reason}"))?;
                self.api.functions.push(Function {
                    symbol: symbol(&function.attrs).unwrap_or_else(|| name.clone()),
                    name,
                    comment: comment(&function.attrs),
                    signature,
                });
            }
            ForeignItem::Static(data) => {
                self.api.data.push(typed(&data.ident, &data.attrs, &data.ty)?)
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self) -> Api {
        let mut index_of: HashMap<String, usize> = HashMap::new();
        for (index, item) in self.api.enums.iter_mut().enumerate() {
            item.enumerators = self.enumerators.remove(&item.name).unwrap_or_default();
            index_of.insert(item.name.clone(), index);
        }
        for (alias, target) in self.enum_typedefs {
            if let Some(&index) = index_of.get(&target) {
                self.api.enums[index].aliases.push(alias.clone());
                index_of.insert(alias, index);
            }
        }
        for record in &mut self.api.records {
            record.bit_fields = self.bit_fields.remove(&record.name).unwrap_or_default();
        }
        self.api
    }
}

/// `self::tag as typedef`
fn renaming(tree: &syn::UseTree) -> Option<(String, String)> {
    match tree {
        syn::UseTree::Path(path) => renaming(&path.tree),
        syn::UseTree::Rename(rename) => Some((rename.rename.to_string(), rename.ident.to_string())),
        _ => None,
    }
}

/// A bit-field's getter names its storage, then its offset and its width.
fn bit_field(method: &syn::ImplItemFn) -> Option<BitField> {
    #[derive(Default)]
    struct Getter {
        storage: Option<String>,
        numbers: Vec<i128>,
    }
    impl VisitMut for Getter {
        fn visit_member_mut(&mut self, member: &mut syn::Member) {
            if let syn::Member::Named(name) = member {
                self.storage = Some(name.to_string());
            }
        }
        fn visit_lit_int_mut(&mut self, number: &mut syn::LitInt) {
            self.numbers.extend(number.base10_parse::<i128>());
        }
    }
    method.sig.receiver().filter(|_| method.sig.inputs.len() == 1)?;
    let mut getter = Getter::default();
    getter.visit_block_mut(&mut method.block.clone());
    let [offset, width] = getter.numbers[..] else { return None };
    let ReturnType::Type(_, returns) = &method.sig.output else { return None };
    let name = method.sig.ident.to_string();
    let ty = ty(returns).ok()?;
    Some(BitField { name, storage: getter.storage?, offset, width, ty })
}

fn typed(name: &syn::Ident, attrs: &[Attribute], rust: &syn::Type) -> Result<Typed> {
    let ty = ty(rust).map_err(|reason| format!("{name} has {reason}"))?;
    Ok(Typed { name: name.to_string(), comment: comment(attrs), ty })
}

fn ty(rust: &syn::Type) -> Result<Type> {
    let unsupported = || "a type that the generator does not know".to_owned();
    Ok(match rust {
        syn::Type::Ptr(pointer) => Type::Pointer {
            mutable: matches!(pointer.mutability, syn::PointerMutability::Mut(_)),
            to: Box::new(ty(&pointer.elem)?),
        },
        syn::Type::Array(array) => {
            Type::Array(Box::new(ty(&array.elem)?), integer(&array.len).ok_or_else(unsupported)?)
        }
        syn::Type::FnPtr(callback) if callback.variadic.is_none() => {
            let parameters = callback.inputs.iter().map(|input| {
                (
                    input.name.as_ref().map_or("_".to_owned(), |(name, _)| name.to_string()),
                    &input.ty,
                )
            });
            Type::Callback(Box::new(signature(parameters, &callback.output)?))
        }
        // Only string constants are references.
        syn::Type::Reference(_) => Type::named("&CStr"),
        syn::Type::Path(path) => {
            let last = path.path.segments.last().ok_or_else(unsupported)?;
            let syn::PathArguments::AngleBracketed(generics) = &last.arguments else {
                return Ok(Type::Named(last.ident.to_string()));
            };
            let Some(syn::GenericArgument::Type(inner)) = generics.args.first() else {
                return Err(unsupported());
            };
            match last.ident.to_string().as_str() {
                "Option" | "__BindgenBitfieldUnit" => ty(inner)?,
                "__IncompleteArrayField" => Type::Array(Box::new(ty(inner)?), 0),
                _ => return Err(unsupported()),
            }
        }
        _ => return Err(unsupported()),
    })
}

fn signature<'a>(
    parameters: impl Iterator<Item = (String, &'a syn::Type)>,
    output: &ReturnType,
) -> Result<Signature> {
    Ok(Signature {
        parameters: parameters.map(|(name, rust)| Ok((name, ty(rust)?))).collect::<Result<_>>()?,
        returns: match output {
            ReturnType::Default => None,
            ReturnType::Type(_, rust) => Some(ty(rust)?),
        },
    })
}

fn value(expr: &Expr) -> Option<Value> {
    match expr {
        Expr::Lit(syn::ExprLit { lit: Lit::CStr(text), .. }) => {
            Some(Value::Literal(text.token().to_string()))
        }
        Expr::Lit(syn::ExprLit { lit: Lit::Float(number), .. }) => {
            Some(Value::Literal(number.to_string()))
        }
        Expr::Unary(negation) => Some(match value(&negation.expr)? {
            Value::Integer(number) => Value::Integer(-number),
            Value::Literal(number) => Value::Literal(format!("-{number}")),
        }),
        _ => integer(expr).map(Value::Integer),
    }
}

/// `5`, `-5` or `Newtype(5)`
fn integer(expr: &Expr) -> Option<i128> {
    match expr {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Unary(negation) => integer(&negation.expr).map(|number| -number),
        Expr::Call(call) => integer(call.args.first()?),
        _ => None,
    }
}

fn comment(attrs: &[Attribute]) -> String {
    strings(attrs, "doc").collect()
}

/// What an `__asm__` label makes of a name. bindgen starts it with a byte that is meant for LLVM.
fn symbol(attrs: &[Attribute]) -> Option<String> {
    strings(attrs, "link_name").next().map(|name| name.trim_start_matches('\u{1}').to_owned())
}

/// The text of every `#[name = ".."]`.
fn strings(attrs: &[Attribute], name: &str) -> impl Iterator<Item = String> {
    let text = move |attr: &Attribute| match &attr.meta {
        Meta::NameValue(syn::MetaNameValue {
            path,
            value: Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }),
            ..
        }) if path.is_ident(name) => Some(text.value()),
        _ => None,
    };
    attrs.iter().filter_map(text)
}

/// The arguments of every `#[name(..)]`.
fn arguments(attrs: &[Attribute], name: &str) -> Vec<String> {
    let lists = attrs.iter().filter_map(|attr| attr.meta.require_list().ok());
    let lists = lists.filter(|list| list.path.is_ident(name)).map(|list| list.tokens.to_string());
    lists
        .flat_map(|list| {
            list.split(',').map(|word| word.split_whitespace().collect()).collect::<Vec<String>>()
        })
        .collect()
}
