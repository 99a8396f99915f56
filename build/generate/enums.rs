//! Decides what kind of Rust type a C enum becomes, and what its variants are called.

use super::model::{Enum, Enumerator};
use crate::rules::{Pairs, Rules};
use std::collections::{HashMap, HashSet};

/// The arm of `enums!` that declares it.
pub fn kind(item: &Enum, rules: &Rules) -> &'static str {
    let has_flags = item.name.to_ascii_lowercase().contains("flag");
    if item.is_one_of(rules.masks) || (has_flags && !item.is_one_of(rules.choices)) {
        "mask"
    } else if members(item, rules).variants.is_empty() {
        // Rust has no `repr` for an enum without variants.
        "bare"
    } else if item.is_one_of(rules.status.as_slice()) {
        "status"
    } else if item.is_one_of(rules.exhaustive) {
        "exhaustive"
    } else {
        "open"
    }
}

#[derive(Default)]
pub struct Members<'a> {
    pub variants: Vec<&'a Enumerator>,
    /// Enumerators that repeat a value, each with the variant that has it.
    pub repeats: Vec<(&'a Enumerator, &'a Enumerator)>,
    pub sentinels: Vec<&'a Enumerator>,
}

pub fn members<'a>(item: &'a Enum, rules: &Rules) -> Members<'a> {
    let last = item.enumerators.last().map(|last| &last.name);
    let end =
        last.filter(|name| rules.sentinel_endings.iter().any(|ending| name.ends_with(ending)));
    let is_sentinel = |e: &Enumerator| {
        e.value == i32::MAX.into()
            || rules.sentinels.contains(&e.name.as_str())
            || end == Some(&e.name)
    };
    let mut members = Members::default();
    let mut first_with: HashMap<i128, &Enumerator> = HashMap::new();
    for enumerator in &item.enumerators {
        if is_sentinel(enumerator) {
            members.sentinels.push(enumerator);
        } else if let Some(first) = first_with.get(&enumerator.value) {
            members.repeats.push((enumerator, first));
        } else {
            first_with.insert(enumerator.value, enumerator);
            members.variants.push(enumerator);
        }
    }
    members
}

/// The names of a vendor whose enums get Rust's spelling.
pub struct RustNames<'a> {
    pub name: String,
    pub variants: HashMap<&'a str, String>,
}

pub fn rust_names<'a>(item: &'a Enum, rules: &Rules) -> Option<RustNames<'a>> {
    let (prefix, replacement) =
        rules.rust_prefixes.iter().find(|(p, _)| item.name.starts_with(p))?;
    let name = format!("{replacement}{}", camel_case(item.name[prefix.len()..].split('_'), false));
    let mut taken = HashSet::new();
    let mut variants = HashMap::new();
    for Enumerator { name: c_name, .. } in &item.enumerators {
        let short = look_up(rules.rust_variants, c_name)
            .map_or_else(|| variant_name(c_name, &item.name), str::to_owned);
        let is_usable = short != "Self" && taken.insert(short.clone());
        variants.insert(
            c_name.as_str(),
            if is_usable { short } else { camel_case(c_name.split('_'), true) },
        );
    }
    Some(RustNames { name, variants })
}

/// Drops the leading words that the enum's name has too. Unlike dropping the prefix that all
/// enumerators share, this gives the same name when a later header adds one.
fn variant_name(enumerator: &str, enum_name: &str) -> String {
    let enum_name = enum_name.to_ascii_uppercase();
    let words: Vec<&str> = enumerator.split('_').collect();
    let can_drop = |pair: &&[&str]| {
        enum_name.contains(pair[0]) && pair[1].starts_with(|c: char| c.is_ascii_alphabetic())
    };
    let dropped = words.windows(2).take_while(can_drop).count();
    camel_case(words.into_iter().skip(dropped), true)
}

fn camel_case<'a>(words: impl Iterator<Item = &'a str>, lower_the_rest: bool) -> String {
    let capitalise = |(first, rest): (&str, &str)| match lower_the_rest {
        true => first.to_ascii_uppercase() + &rest.to_ascii_lowercase(),
        false => first.to_ascii_uppercase() + rest,
    };
    words.filter_map(|word| word.split_at_checked(1)).map(capitalise).collect()
}

pub fn look_up(pairs: Pairs, name: &str) -> Option<&'static str> {
    pairs.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
}
