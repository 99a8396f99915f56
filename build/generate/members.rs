//! The members that C reaches through unnamed unions, for which a struct gets accessors.

use super::model::{Api, Record, Type, Typed};
use crate::rules::Rules;

pub struct Member<'a> {
    pub field: &'a Typed,
    /// The unnamed fields that lead to it, such as `anon1`.
    pub path: Vec<&'a str>,
    /// Whether the last of them is a union, so that it shares its bytes with all its siblings.
    pub fills_union: bool,
}

pub fn members<'a>(record: &'a Record, api: &'a Api, rules: &Rules) -> Vec<Member<'a>> {
    let mut found = Vec::new();
    for field in &record.fields {
        if let Some(inner) = unnamed(field, api) {
            collect(inner, api, vec![&field.name], &mut found);
        } else if rules.moved_members.contains(&(&record.name, &field.name)) {
            found.push(Member { field, path: Vec::new(), fills_union: false });
        }
    }
    found
}

fn collect<'a>(record: &'a Record, api: &'a Api, path: Vec<&'a str>, found: &mut Vec<Member<'a>>) {
    for field in record.fields.iter().filter(|field| !is_padding(&field.name)) {
        match unnamed(field, api) {
            Some(inner) => collect(inner, api, [&path[..], &[&field.name]].concat(), found),
            None => found.push(Member { field, path: path.clone(), fills_union: record.is_union }),
        }
    }
}

pub fn unnamed<'a>(field: &Typed, api: &'a Api) -> Option<&'a Record> {
    field.name.strip_prefix("anon")?.parse::<u32>().ok()?;
    let Type::Named(name) = &field.ty else { return None };
    api.record(name)
}

/// Whether it is the type of an unnamed member.
pub fn is_unnamed(record: &Record, api: &Api) -> bool {
    record.name.rsplit_once("_anon").is_some_and(|(parent, _)| {
        let fields = api.record(parent).into_iter().flat_map(|parent| &parent.fields);
        fields.filter_map(|field| unnamed(field, api)).any(|inner| inner.name == record.name)
    })
}

/// What `Default` gives a field, where that is not zero.
pub fn initial_value<'a>(
    record: &'a Record,
    field: &Typed,
    api: &Api,
    rules: &Rules,
) -> Option<&'a str> {
    if record.is_union {
        return None;
    }
    if let Some((_, value)) = record.initial_values.iter().find(|(name, _)| *name == field.name) {
        return Some(value);
    }
    if rules.extents.contains(&record.name.as_str()) {
        return Some("1");
    }
    let Type::Named(name) = api.resolve(&field.ty) else { return None };
    let inner = api.record(name)?;
    let has_values = inner.fields.iter().any(|f| initial_value(inner, f, api, rules).is_some());
    has_values.then_some("Default::default()")
}

/// A field that bindgen adds, to lay a struct out or to hold its bit-fields.
pub fn is_padding(name: &str) -> bool {
    ["_bindgen_", "__bindgen_", "_bitfield_"].iter().any(|start| name.starts_with(start))
}
