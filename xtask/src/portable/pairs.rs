//! The numbers that the runtimes have for one enumerator or flag.

use super::functions::{Portable, RESERVED};
use super::library::{Libraries, Library};
use super::rules::{FLAGS, TRANSLATED};
use crate::Result;
use crate::build::generate::enums;
use std::collections::{BTreeMap, BTreeSet};

/// CUDA 13's name, and the bits in each runtime that has it.
pub type Row<'a> = (&'a str, [Option<u32>; 4]);

/// A table has a row for each name that another runtime has too.
pub fn tables<'a>(
    libraries: &'a Libraries,
    functions: &[Portable<'a>],
) -> Result<BTreeMap<&'a str, Vec<Row<'a>>>> {
    let of_calls = functions.iter().flat_map(|function| &function.translations);
    let mut wanted: BTreeSet<&str> = of_calls.map(|translation| translation.table).collect();
    wanted.extend(TRANSLATED);

    let mut tables = BTreeMap::new();
    for table in wanted {
        let names = match FLAGS.iter().find(|flags| flags.table == table) {
            _ if table == RESERVED => &[],
            Some(flags) => flags.names,
            None => std::slice::from_ref(&table),
        };
        let mut rows = Vec::new();
        for name in names.iter().flat_map(|name| members(&libraries.cuda_13, name)) {
            libraries.cuda_13.value_of(name).ok_or(format!("{name} is not one of CUDA 13's"))?;
            let values = libraries.runtimes().map(|runtime| Some(runtime.value_of(name)? as u32));
            if values.iter().flatten().count() > 1 {
                rows.push((name, values));
            }
        }
        tables.insert(table, rows);
    }
    Ok(tables)
}

/// An enum stands for its variants.
fn members<'a>(cuda: &'a Library, name: &'a str) -> Vec<&'a str> {
    let Some(item) = cuda.api.enumeration(name) else { return vec![name] };
    enums::members(item, cuda.binding.rules()).variants.iter().map(|e| e.name.as_str()).collect()
}

pub fn render(libraries: &Libraries, functions: &[Portable]) -> Result<String> {
    let mut out = "use crate::translate::Pairs;\n".to_owned();
    for (table, rows) in tables(libraries, functions)? {
        let rows = rows.iter().map(|(name, values)| format!("    {values:?}, // {name}\n"));
        out += &format!("\npub const {table}: Pairs = &[\n{}];\n", rows.collect::<String>());
    }
    Ok(out + &support_flags(libraries))
}

/// The attributes that say whether a device has a feature. The driver's have the runtime's numbers.
fn support_flags(libraries: &Libraries) -> String {
    let mut flags = BTreeMap::new();
    for (library, name) in
        [(&libraries.driver, "CUdevice_attribute"), (&libraries.cuda_13, "cudaDeviceAttr")]
    {
        let all = library.api.enumeration(name).into_iter().flat_map(|item| &item.enumerators);
        let asking = all.filter(|e| e.name.to_ascii_lowercase().contains("support"));
        flags.extend(asking.map(|e| (e.value, &e.name)));
    }
    let rows: String =
        flags.iter().map(|(value, name)| format!("    {value}, // {name}\n")).collect();
    format!(
        "\n/// The attributes that say whether a device has a feature.\n\
         pub const support_attributes: &[u32] = &[\n{rows}];\n"
    )
}
