//! Every pair of functions, enumerators and flags against AMD's own table, which is in hipify-perl.

use super::adapters::Adapters;
use super::functions::{self, Portable};
use super::rules::FLAGS;
use super::{Libraries, pairs};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// Where we knowingly choose another partner than the table's. `rules.rs` has the reasons.
const DEPARTURES: &[&str] = &[
    "cudaGraphInstantiate",
    "cudaHostAlloc",
    "cudaLibraryGetKernel",
    "cudaLibraryUnload",
    "cudaMallocHost",
    "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
    "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
    // These differ from the table's only in letter case.
    "cudaDevAttrPciDomainId",
    "cudaDevAttrMaxBlocksPerMultiprocessor",
];

static LIBRARIES: LazyLock<Libraries> = LazyLock::new(|| Libraries::read().unwrap());

fn functions() -> Vec<Portable<'static>> {
    functions::list(&LIBRARIES, &Adapters::read().unwrap()).unwrap()
}

/// CUDA's name and HIP's of all that is paired.
fn our_pairs() -> Vec<(&'static str, String)> {
    let functions = functions();
    let twin = |function: &Portable<'static>| {
        let [.., hip_7] = function.twins.as_ref()?;
        Some((function.name, hip_7.symbol?.to_owned()))
    };
    let rows = pairs::tables(&LIBRARIES, &functions).unwrap().into_values().flatten();
    let in_hip = rows.filter(|(_, [.., hip_6, hip_7])| hip_6.or(*hip_7).is_some());
    let names = in_hip.map(|(name, _)| (name, LIBRARIES.hip_7.name_of(name)));
    functions.iter().filter_map(twin).chain(names).collect()
}

/// Fails on a disagreement, and returns our pairs that the table does not have. The variable names
/// a folder in which Debian's package is unpacked.
fn unconfirmed(variable: &str, script: &str) -> BTreeSet<&'static str> {
    let root = std::env::var(variable).expect("run this through its script");
    let script = std::fs::read_to_string(format!("{root}/{script}")).unwrap();
    let table: BTreeMap<&str, &str> = script
        .lines()
        .filter_map(|line| line.trim().strip_prefix("subst(\"")?.split_once("\", \""))
        .map(|(cuda, rest)| (cuda, rest.split('"').next().unwrap()))
        .collect();
    let ours = our_pairs();
    assert!(ours.len() > 400, "only {} pairs", ours.len());
    let disagreeing = ours.iter().filter(|(cuda, hip)| {
        table.get(cuda).is_some_and(|theirs| theirs != hip) && !DEPARTURES.contains(cuda)
    });
    assert_eq!(disagreeing.map(|pair| pair.0).collect::<Vec<_>>(), [""; 0]);
    ours.iter().map(|pair| pair.0).filter(|cuda| !table.contains_key(cuda)).collect()
}

#[test]
#[ignore = "needs the pinned headers, and hipify-perl, which comes from Debian"]
fn every_pair_agrees_with_amds_table_of_6_0() {
    let newer = unconfirmed("SDKS", "hipify/usr/bin/hipify-perl");
    assert!(newer.len() < 40, "{newer:?}");
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn every_pair_agrees_with_the_table_that_comes_with_debians_hip_7() {
    // These have the same name in both vendors' headers, or are a module's.
    let unlisted = [
        "cudaDevAttrMemoryPoolSupportedHandleTypes",
        "cudaEventWaitExternal",
        "cudaLibraryGetGlobal",
        "cudaMemoryTypeUnregistered",
        "cudaStreamGetDevice",
    ];
    let unconfirmed = unconfirmed("UNPACKED_HIP_7", "usr/bin/hipify-perl");
    assert!(unconfirmed.is_subset(&unlisted.into()), "{unconfirmed:?}");
}

/// Functions such as `cudaStreamGetFlags` hand flags back untranslated.
#[test]
#[ignore = "needs the pinned headers"]
fn a_flag_has_one_number_wherever_it_exists() {
    let tables = pairs::tables(&LIBRARIES, &functions()).unwrap();
    let rows: Vec<_> = FLAGS.iter().flat_map(|flags| &tables[flags.table]).collect();
    assert!(rows.len() > 30);
    for (name, numbers) in rows {
        assert!(numbers.iter().all(|number| number.is_none() || *number == numbers[1]), "{name}");
    }
}

#[test]
#[ignore = "needs the pinned headers"]
fn every_function_that_is_left_out_has_its_reason_in_the_docs() {
    let page = include_str!("../../../crates/portable/docs/left-out.md");
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split(" | ").next());
    let patterns: Vec<&str> = rows.flat_map(|names| names.split('`').step_by(2)).collect();
    let fits = |pattern: &str, name: &str| match pattern.strip_suffix('*') {
        Some(rest) => {
            rest.strip_prefix('*').map_or(name.starts_with(rest), |part| name.contains(part))
        }
        None => pattern == name,
    };
    let served: Vec<&str> = functions().iter().map(|function| function.name).collect();
    for name in LIBRARIES.cuda_13.api.functions.iter().map(|function| function.name.as_str()) {
        let is_listed = patterns.iter().any(|pattern| fits(pattern, name));
        assert!(is_listed != served.contains(&name), "{name} must be either served or listed");
    }
}
