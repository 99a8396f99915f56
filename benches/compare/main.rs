//! Measures the crate beside its peers, and prints the table of docs/performance.md.
//! `scripts/bench` sets it up; arguments name the groups to run.

#[path = "../../tests/triton/repository.rs"]
#[allow(dead_code)]
mod repository;
#[path = "../../tests/build_script/script.rs"]
#[allow(dead_code)]
mod script;
#[path = "../../tests/triton/stock.rs"]
#[allow(dead_code)]
mod stock;
#[path = "../../tests/support/mod.rs"]
mod support;

mod build_time;
mod endurance;
mod instructions;
mod pairs;
mod run_time;
mod tokens;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

const GROUPS: &[(&str, fn())] = &[
    ("builds", build_time::clean_builds),
    ("generation", build_time::generation),
    ("scaling", build_time::scaling),
    ("instructions", instructions::calls),
    ("tokens", tokens::tokens),
    ("load", run_time::load),
    ("choosing", run_time::choosing),
    ("triton", run_time::triton),
    ("backend", run_time::backend),
    ("memory", endurance::memory),
    ("starts", endurance::failing_starts),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let names: Vec<&str> = GROUPS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("error: {unknown} is no group; choose from {}", names.join(", "));
        std::process::exit(2);
    }
    println!("| What | Ours | Beside | Result | Target |\n|---|---|---|---|---|");
    for (name, measure) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            measure();
        }
    }
}
