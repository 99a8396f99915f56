//! Turns what bindgen saw into the API that the vendor's manual describes.

use super::c_macros::{self, Macro};
use super::header_text::HeaderText;
use super::initial_values;
use super::model::{Api, BitField, Constant, Enumerator, Function, Integer, Type, Typed, Value};
use crate::Result;
use crate::rules::{Home, Rules};
use std::collections::{HashMap, HashSet};
use std::mem;

const UNNAMED: &str = "_bindgen_ty_";

pub fn reshape(
    api: &mut Api,
    macros: &[(String, Macro)],
    text: &HeaderText,
    rules: &Rules,
) -> Result<()> {
    let is_public = |name: &str| {
        rules.prefixes.iter().any(|prefix| name.starts_with(prefix))
            && !rules.private_macros.contains(&name)
    };
    api.functions.retain(|function| is_public(&function.name));
    api.constants.retain(|constant| is_public(&constant.name));
    api.data.retain(|data| is_public(&data.name));
    api.unbindable.retain(|(name, _)| is_public(name));
    let macros: Vec<_> = macros.iter().filter(|(name, _)| is_public(name)).collect();

    add_default_stream_twins(api, rules);
    c_macros::type_constants(api, &macros)?;
    c_macros::declare_aliases(api, &macros, rules);
    initial_values::declare(api, &macros)?;
    fix_symbols(api, rules);
    turn_initialised_data_into_constants(api, text);
    dissolve_enums(api, rules);
    name_nested_records(api, rules);
    prefer_typedef_names(api, rules);
    add_integer_flags(api, rules);
    type_bit_fields(api)?;
    api.entry_points =
        take(&mut api.functions, |function| text.entry_points.contains(&function.name));
    Ok(())
}

/// Takes the types that live in `home` out of `api`.
pub fn move_out(api: &mut Api, home: &Home) -> Api {
    let is_shared = |name: &str| home.types.contains(&name);
    Api {
        enums: take(&mut api.enums, |item| item.is_one_of(home.types)),
        opaque: take(&mut api.opaque, |item| is_shared(&item.name)),
        records: take(&mut api.records, |item| is_shared(&item.name)),
        aliases: take(&mut api.aliases, |item| is_shared(&item.name)),
        ..Api::default()
    }
}

fn take<T>(items: &mut Vec<T>, wanted: impl FnMut(&T) -> bool) -> Vec<T> {
    let (taken, left) = mem::take(items).into_iter().partition(wanted);
    *items = left;
    taken
}

/// C picks one of two symbols with a macro; here each has its own name.
fn add_default_stream_twins(api: &mut Api, rules: &Rules) {
    for mut function in mem::take(&mut api.functions) {
        if let Some(plain) =
            rules.per_thread_suffixes.iter().find_map(|s| function.name.strip_suffix(s))
        {
            let name = plain.to_owned();
            let symbol = plain.to_owned();
            api.functions.push(Function {
                name,
                symbol,
                comment: mem::take(&mut function.comment),
                signature: function.signature.clone(),
            });
        }
        api.functions.push(function);
    }
}

/// Each name gets the symbol that the rules give it, and is left out if these headers lack that.
/// Its first form, whose symbol has no suffix, becomes `name_v1`.
fn fix_symbols(api: &mut Api, rules: &Rules) {
    for &(name, symbol) in rules.fixed_symbols {
        let meant = api.functions.iter().find(|function| function.name == symbol).cloned();
        if meant.is_none() && rules.falls_back.contains(&name) {
            continue;
        }
        let first_name = format!("{name}_v1");
        let has_first_form = !rules.falls_back.contains(&name);
        for function in &mut api.functions {
            let is_first = function.symbol == name || function.name == first_name;
            if is_first && has_first_form {
                function.name.clone_from(&first_name);
                name.clone_into(&mut function.symbol);
            }
        }
        api.functions.retain(|function| function.name != name);
        api.functions.extend(meant.map(|function| Function { name: name.to_owned(), ..function }));
    }
}

fn turn_initialised_data_into_constants(api: &mut Api, text: &HeaderText) {
    for Typed { name, comment, ty } in
        take(&mut api.data, |data| text.initialisers.contains_key(&data.name))
    {
        match c_macros::enumerator(api, &text.initialisers[&name]) {
            Some((_, value)) => api.constants.push(Constant { name, comment, ty, value }),
            None => api.unbindable.push((name, "is a constant whose value is no enumerator")),
        }
    }
}

/// Anonymous enums become plain constants, and former enums what newer headers made of them.
fn dissolve_enums(api: &mut Api, rules: &Rules) {
    let mut integers: HashMap<String, String> = HashMap::new();
    for item in take(&mut api.enums, |item| item.name.contains(UNNAMED)) {
        // bindgen has already listed the constants, and left the enum empty.
        let is_negative = |c: &Constant| matches!((&c.ty, &c.value), (Type::Named(ty), Value::Integer(..0)) if *ty == item.name);
        let is_signed = api.constants.iter().any(is_negative);
        integers.insert(item.name, Integer { bits: item.bits, is_signed }.name());
    }
    api.visit_type_names(&mut |name| {
        if let Some(repr) = integers.get(name) {
            name.clone_from(repr);
        }
    });

    for (former, successor) in rules.former_enums {
        for item in take(&mut api.enums, |item| item.name == *former) {
            api.constants.extend(item.enumerators.into_iter().map(
                |Enumerator { name, comment, value }| Constant {
                    name,
                    comment,
                    ty: Type::named(former),
                    value: Value::Integer(value),
                },
            ));
            let successors = api.enums.iter_mut().filter(|other| other.is_one_of(&[successor]));
            successors.for_each(|other| other.aliases.push(item.name.clone()));
        }
    }
}

/// `Parent_field`, which stays the same when a later header adds a member before it. One with a
/// tag has file scope in C, and loses the `Parent_` that bindgen puts before it.
fn name_nested_records(api: &mut Api, rules: &Rules) {
    let mut renamed: HashMap<String, String> = HashMap::new();
    let mut taken: HashSet<String> =
        api.plain_type_names().chain(api.enum_names()).map(str::to_owned).collect();
    // bindgen writes a parent before the records within it.
    for record in &mut api.records {
        let scope = format!("{}_", record.name);
        if let Some(name) = renamed.get(&record.name) {
            record.name.clone_from(name);
        }
        for field in &mut record.fields {
            field.ty.visit_names(&mut |name| {
                let is_tag = |rest: &&str| rules.prefixes.iter().any(|p| rest.starts_with(p));
                if let Some(tag) = name.strip_prefix(&scope).filter(is_tag) {
                    renamed.insert(name.clone(), tag.to_owned());
                } else if name.contains(UNNAMED) && !renamed.contains_key(name) {
                    let mut new = format!("{}_{}", record.name, field.name.trim_end_matches('_'));
                    while !taken.insert(new.clone()) {
                        new.push('_');
                    }
                    renamed.insert(name.clone(), new);
                }
            });
        }
    }
    api.visit_type_names(&mut |name| {
        if let Some(new) = renamed.get(name) {
            name.clone_from(new);
        }
    });
}

/// No manual uses a tag such as `TRITONSERVER_datatype_enum`.
fn prefer_typedef_names(api: &mut Api, rules: &Rules) {
    for item in &mut api.enums {
        let is_mere_tag = rules.mere_tags.iter().any(|ending| item.name.ends_with(ending));
        if let Some(typedef) = item.aliases.first_mut().filter(|_| is_mere_tag) {
            mem::swap(&mut item.name, typedef);
        }
    }
}

fn add_integer_flags(api: &mut Api, rules: &Rules) {
    for item in api.enums.iter().filter(|item| item.is_one_of(rules.integer_flags)) {
        api.constants.extend(item.enumerators.iter().map(|flag| Constant {
            name: flag.name.clone(),
            comment: flag.comment.clone(),
            ty: Type::named("u32"),
            value: Value::Integer(flag.value),
        }));
    }
}

/// Accessors take 32 bits, or 64 for a wider field, with the sign of the field's type.
fn type_bit_fields(api: &mut Api) -> Result<()> {
    for index in 0..api.records.len() {
        let mut fields = mem::take(&mut api.records[index].bit_fields);
        for BitField { name, width, ty, .. } in &mut fields {
            let is_signed = match (api.integer(ty), api.resolve(ty)) {
                (Some(integer), _) => integer.is_signed,
                (None, Type::Named(name)) if name == "bool" => false,
                _ => {
                    let record = &api.records[index].name;
                    return Err(format!("the bit-field {name} of {record} has no fixed sign"));
                }
            };
            let bits = if *width > 32 { 64 } else { 32 };
            *ty = Type::Named(Integer { bits, is_signed }.name());
        }
        api.records[index].bit_fields = fields;
    }
    Ok(())
}
