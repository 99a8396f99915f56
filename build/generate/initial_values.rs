//! Structs that must carry their size or version: the macros for that, and what `Default` gives.

use super::c_macros::{Macro, enumerator};
use super::model::{Api, Constant, Record, Type, Value};
use crate::Result;

pub fn declare(api: &mut Api, macros: &[&(String, Macro)]) -> Result<()> {
    for (name, found) in macros {
        let (ty, value) = match found {
            Macro::StructVersion(stem, number) => {
                let of = format!("nvml{stem}_v{number}_t");
                if let Some(record) = record_named(api, &of) {
                    record.initial_values.push(("version".to_owned(), name.clone()));
                }
                ("c_uint".to_owned(), format!("size_of::<{of}>() as c_uint | {number} << 24"))
            }
            Macro::Initialiser(values) => initialiser(api, name, values).ok_or_else(|| {
                format!("{name} is an initialiser that the generator cannot read")
            })?,
            _ => continue,
        };
        let (ty, value) = (Type::Named(ty), Value::Literal(value));
        api.constants.push(Constant { name: name.clone(), comment: String::new(), ty, value });
    }
    Ok(())
}

/// Its struct, which its first value names, and its expression.
fn initialiser(api: &mut Api, name: &str, values: &[Vec<String>]) -> Option<(String, String)> {
    let of = values.first()?.get(2)?;
    let values: Vec<String> =
        values.iter().map(|value| expression(api, value)).collect::<Option<_>>()?;
    let record = record_named(api, of).filter(|record| record.fields.len() == values.len())?;
    let mut literal = format!("{of} {{ ");
    for (field, value) in record.fields.iter().zip(values) {
        literal += &format!("{}: {value}, ", field.name);
        record.initial_values.push((field.name.clone(), format!("{name}.{}", field.name)));
    }
    Some((of.clone(), literal + "}"))
}

fn expression(api: &Api, tokens: &[String]) -> Option<String> {
    Some(match &tokens.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["sizeof", "(", name, ")"] => format!("size_of::<{name}>()"),
        ["NCCL_VERSION", "(", ..] => "NCCL_VERSION_CODE".to_owned(),
        [word] => match enumerator(api, word) {
            Some((_, Value::Integer(number))) => format!("{number}_i64 as _"),
            _ if word.starts_with(char::is_numeric) => format!("{word}_i64 as _"),
            _ if api.constants.iter().any(|constant| constant.name == *word) => {
                format!("{word} as _")
            }
            _ => return None,
        },
        _ => return None,
    })
}

fn record_named<'a>(api: &'a mut Api, name: &str) -> Option<&'a mut Record> {
    let Type::Named(name) = api.resolve(&Type::named(name)).clone() else { return None };
    api.records.iter_mut().find(|record| record.name == name)
}
