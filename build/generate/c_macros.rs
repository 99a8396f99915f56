//! The object-like macros that bindgen drops or mistypes: casts, aliases and unsigned numbers.

use super::model::{Api, Constant, Function, Type, Typed, Value};
use crate::Result;
use crate::rules::Rules;
use bindgen::callbacks::{Token, TokenKind};
use std::collections::{HashMap, HashSet};

#[derive(Debug)]
pub enum Macro {
    /// `((int)-1)`, with the C type. bindgen is given the number alone, and evaluates that.
    Cast(String),
    /// `(~0u)`, with its width in bits; bindgen makes -1 of it.
    Unsigned(u32),
    /// Another name for a function, a type or an enumerator.
    Alias(String),
    /// `(A | B)`, which bindgen drops if one of them is defined later.
    Union(Vec<String>),
    /// `NVML_STRUCT_VERSION(Memory, 2)`, with those arguments.
    StructVersion(String, String),
    /// `{ sizeof(T), … }`, with the tokens of each value.
    Initialiser(Vec<Vec<String>>),
}

/// `tokens` start with the macro's name.
pub fn recognise(tokens: &mut Vec<Token>) -> Option<Macro> {
    // A token at the start of a continued line has the break before it.
    let text = |token: &Token| {
        String::from_utf8_lossy(&token.raw).trim_start_matches(['\\', '\r', '\n']).to_owned()
    };
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let words: Vec<String> = tokens.iter().skip(1).map(text).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_identifier = |index: usize| tokens[index + 1].kind == TokenKind::Identifier;
    match words[..] {
        [target] if is_identifier(0) => return Some(Macro::Alias(target.to_owned())),
        // The vendor's helper that adds a per-thread suffix.
        [helper, "(", target, ")"] if helper.starts_with("__") && is_identifier(2) => {
            return Some(Macro::Alias(target.to_owned()));
        }
        ["NVML_STRUCT_VERSION", "(", name, ",", number, ")"] => {
            return Some(Macro::StructVersion(name.to_owned(), number.to_owned()));
        }
        ["(", ref parts @ .., ")"]
            if parts.contains(&"|")
                && (1..=parts.len()).all(|at| words[at] == "|" || is_identifier(at)) =>
        {
            return Some(Macro::Union(
                parts.iter().step_by(2).map(|&part| part.to_owned()).collect(),
            ));
        }
        // C makes a number unsigned if no signed type holds it.
        [number] if number.eq_ignore_ascii_case("0xffffffffffffffff") => {
            return Some(Macro::Unsigned(64));
        }
        ["{", ref values @ .., "}"] => {
            let mut depth = 0;
            let values = values.split(|&word| {
                depth += i32::from(word == "(") - i32::from(word == ")");
                word == "," && depth == 0
            });
            let owned = |value: &[&str]| value.iter().map(|&word| word.to_owned()).collect();
            return Some(Macro::Initialiser(
                values.filter(|value| !value.is_empty()).map(owned).collect(),
            ));
        }
        _ => {}
    }

    let start = words.iter().take_while(|&&word| word == "(").count();
    let end = words.iter().position(|&word| word == ")").unwrap_or(0);
    let is_type_word = |index: usize| {
        tokens[index + 1].kind == TokenKind::Keyword
            || words[index] == "*"
            || words[index].ends_with("_t")
            // One name in mixed case with an operand after it, as in `(CUdevice)-1`.
            || (end == start + 1
                && is_identifier(index)
                && words[index].contains(char::is_lowercase)
                && words.get(end + 1).is_some_and(|&next| starts_operand(next)))
    };
    if 0 < start && start < end && (start..end).all(is_type_word) {
        tokens.drain(start..end + 2);
        return Some(Macro::Cast(words[start..end].join(" ")));
    }

    let mut numbers = words.iter().filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let unsigned = numbers.find(|number| number.contains(['u', 'U']))?;
    Some(Macro::Unsigned(if unsigned.contains(['l', 'L']) { 64 } else { 32 }))
}

fn starts_operand(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphanumeric() || "_(-~".contains(c))
}

/// Gives constants the type and the value that their macro has in C.
pub fn type_constants(api: &mut Api, macros: &[&(String, Macro)]) -> Result<()> {
    let by_name: HashMap<&str, &Macro> =
        macros.iter().map(|(name, m)| (name.as_str(), m)).collect();
    for mut constant in std::mem::take(&mut api.constants) {
        match (by_name.get(constant.name.as_str()), &mut constant.value) {
            (Some(Macro::Cast(c_type)), value) => {
                let unknown = || {
                    format!(
                        "{} is a cast to {c_type}, which the generator does not know",
                        constant.name
                    )
                };
                let ty = cast_type(c_type).ok_or_else(unknown)?;
                let is_enum = api.enumeration(c_type).is_some();
                match (value, api.integer(&ty), api.resolve(&ty)) {
                    (Value::Integer(value), Some(integer), _) => *value = integer.wrap(*value),
                    (Value::Integer(_), _, Type::Pointer { .. }) => {}
                    (Value::Integer(0..), ..) if is_enum => {}
                    _ => return Err(unknown()),
                }
                constant.ty = ty;
            }
            (Some(Macro::Alias(target)), _) => {
                constant.ty = from_libc(target).map_or(constant.ty, |(ty, _)| ty);
            }
            (Some(Macro::Unsigned(bits)), Value::Integer(value)) if *value < 0 => {
                *value += 1 << bits;
                constant.ty = Type::Named(format!("u{bits}"));
            }
            _ => {}
        }
        api.constants.push(constant);
    }
    Ok(())
}

/// Declares what each alias stands for.
pub fn declare_aliases(api: &mut Api, macros: &[&(String, Macro)], rules: &Rules) {
    let functions: HashMap<String, usize> =
        api.functions.iter().enumerate().map(|(index, f)| (f.name.clone(), index)).collect();
    let mut declared: HashSet<String> =
        api.plain_type_names().chain(api.enum_names()).map(str::to_owned).collect();
    declared.extend(functions.keys().cloned());
    declared.extend(api.constants.iter().map(|constant| constant.name.clone()));
    for (name, found) in macros {
        if let Some((ty, value)) =
            of_constants(api, found).filter(|_| declared.insert(name.clone()))
        {
            api.constants.push(Constant { name: name.clone(), comment: String::new(), ty, value });
        }
        let Macro::Alias(target) = found else { continue };
        if !declared.insert(name.clone()) {
            continue;
        }
        if let Some(&index) = functions.get(target) {
            // Any other macro is a former name of the function.
            let picks_a_version = target.starts_with(name) || target.replace("_v2", "") == *name;
            if rules.keeps_symbol_names || !picks_a_version {
                api.functions.push(Function { name: name.clone(), ..api.functions[index].clone() });
            } else {
                api.functions[index].name.clone_from(name);
            }
        } else if let Some(item) = api.enums.iter_mut().find(|item| item.is_one_of(&[target])) {
            item.aliases.push(name.clone());
        } else if api.plain_type_names().any(|known| known == target) {
            let ty = Type::named(target);
            api.aliases.push(Typed { name: name.clone(), comment: String::new(), ty });
        } else if let Some((ty, value)) = enumerator(api, target).or_else(|| from_libc(target)) {
            api.constants.push(Constant { name: name.clone(), comment: String::new(), ty, value });
        }
    }
}

/// The type and the value of the enumerator of this name.
pub fn enumerator(api: &Api, name: &str) -> Option<(Type, Value)> {
    api.enums.iter().find_map(|item| {
        let found = item.enumerators.iter().find(|enumerator| enumerator.name == name)?;
        Some((Type::named(&item.name), Value::Integer(found.value)))
    })
}

/// The value of a macro that only names or unites other constants.
fn of_constants(api: &Api, found: &Macro) -> Option<(Type, Value)> {
    let parts = match found {
        Macro::Alias(target) => std::slice::from_ref(target),
        Macro::Union(parts) => parts,
        _ => return None,
    };
    let mut all: Option<(&Type, i128)> = None;
    for part in parts {
        let constant = api.constants.iter().find(|constant| constant.name == *part)?;
        let Value::Integer(bits) = constant.value else { return None };
        // The greatest part has the widest type.
        let (ty, so_far) = all.unwrap_or((&constant.ty, 0));
        all = Some((if bits > so_far { &constant.ty } else { ty }, so_far | bits));
    }
    all.map(|(ty, bits)| (ty.clone(), Value::Integer(bits)))
}

fn from_libc(name: &str) -> Option<(Type, Value)> {
    match name {
        "NULL" => Some((cast_type("void *")?, Value::Integer(0))),
        "INT_MIN" => Some((Type::named("c_int"), Value::Integer(i32::MIN.into()))),
        _ => None,
    }
}

fn cast_type(c_type: &str) -> Option<Type> {
    Some(Type::named(match c_type {
        "void *" => {
            return Some(Type::Pointer { mutable: true, to: Box::new(Type::named("c_void")) });
        }
        "int" => "c_int",
        "unsigned" | "unsigned int" => "c_uint",
        "short" => "c_short",
        "unsigned short" => "c_ushort",
        "signed char" => "c_schar",
        "unsigned char" => "c_uchar",
        "long" => "c_long",
        "unsigned long" => "c_ulong",
        "long long" => "c_longlong",
        "unsigned long long" => "c_ulonglong",
        "size_t" => "usize",
        "int32_t" => "i32",
        "uint32_t" => "u32",
        "int64_t" => "i64",
        "uint64_t" => "u64",
        "uintptr_t" => "usize",
        "int8_t" => "i8",
        "uint8_t" => "u8",
        "int16_t" => "i16",
        "uint16_t" => "u16",
        name if !name.contains(' ') => name,
        _ => return None,
    }))
}
