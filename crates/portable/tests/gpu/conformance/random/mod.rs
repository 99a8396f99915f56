//! Random correct programs on two devices, against a sequential model. Every other batch runs in company.
//!
//! `SEEDS=0..10000` runs more of them, and `--nocapture` shows the counts. A program that fails is shrunk.

mod machine;
mod make;
mod model;
mod rules;
mod run;
mod steps;

use super::*;
use crate::support::{clean, run};
use std::collections::{BTreeMap, BTreeSet};
use std::env;

/// For a child: programs, each as its seed and the places of the steps that it keeps.
const PROGRAMS: &str = "TEST_PROGRAMS";
const IN_COMPANY: &str = "TEST_IN_COMPANY";
const BATCH: usize = 50;
const RIGHT: &str = "= right";

type Program = (u64, Vec<usize>);

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn programs_agree_with_the_model_on_the_hip_library() {
    check(on_hip_6);
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn programs_agree_with_the_model_with_debians_hip_7() {
    check(on_hip_7);
}

fn check(wrapper: fn() -> Vec<String>) {
    if let Ok(programs) = env::var(PROGRAMS) {
        let run_all = || unsafe { run_here(serde_json::from_str(&programs).unwrap()) };
        return if env::var(IN_COMPANY).unwrap() == "true" {
            in_company(run_all)
        } else {
            run_all()
        };
    }
    let seeds = env::var("SEEDS").unwrap_or("0..200".to_owned());
    let (first, end) = seeds.split_once("..").expect("SEEDS is a range, such as 0..10000");
    let [mut seed, end] = [first, end].map(|number| number.parse::<u64>().unwrap());
    let (all, mut counts) = ((end - seed) as usize, BTreeMap::<String, usize>::new());
    while seed < end {
        let has_company = seed / BATCH as u64 % 2 == 1;
        let whole = |seed| (seed, (0..make::program(seed).len()).collect());
        let batch: Vec<Program> =
            (seed..end).take(BATCH - seed as usize % BATCH).map(whole).collect();
        for (program, lines) in batch.iter().zip(in_a_child(wrapper, &batch, has_company)) {
            let verdict = lines.last().unwrap().clone();
            if verdict != RIGHT {
                println!(
                    "Seed {seed} {verdict}\n{}",
                    shrunk(wrapper, program.clone(), has_company, lines.clone()).join("\n")
                );
            }
            let refusals: BTreeSet<String> =
                lines.into_iter().filter(|line| line.starts_with("refused")).collect();
            let any = refusals.first().map(|_| "with a refusal".to_owned());
            refusals
                .into_iter()
                .chain(any)
                .chain([verdict])
                .for_each(|name| *counts.entry(name).or_default() += 1);
            seed += 1;
        }
    }
    println!("{counts:#?}");
    assert_eq!(counts[RIGHT], all);
    // Fewer seeds say too little of a rate.
    assert!(all < 1000 || counts["with a refusal"] * 100 <= all * 8);
}

unsafe fn run_here(programs: Vec<Program>) {
    let kernel = machine::mixer().unwrap();
    println!();
    for (seed, kept) in programs {
        let all = make::program(seed);
        let steps: Vec<_> = kept.into_iter().map(|place| all[place].clone()).collect();
        let outcome = run::run(kernel, &steps);
        println!("= {}", outcome.as_ref().map_or_else(|fault| fault.as_str(), |()| "right"));
        outcome.unwrap();
    }
}

/// The lines of each program up to the first that fails. Its last is its verdict.
fn in_a_child(
    wrapper: fn() -> Vec<String>,
    programs: &[Program],
    has_company: bool,
) -> Vec<Vec<String>> {
    let mut child = clean("timeout");
    child.arg((15 + programs.len()).to_string()).args(wrapper()).arg(env::current_exe().unwrap());
    child.args(["--exact", thread::current().name().unwrap(), "--include-ignored", "--nocapture"]);
    let outcome = run(child
        .env(PROGRAMS, serde_json::to_string(programs).unwrap())
        .env(IN_COMPANY, has_company.to_string()));
    let is_ours =
        |line: &&str| ["> ", "= ", "refused "].iter().any(|start| line.starts_with(start));
    let mut lines: Vec<String> = outcome.stdout.lines().filter(is_ours).map(String::from).collect();
    if !outcome.status.success()
        && lines.last().is_none_or(|last| !last.starts_with('=') || last == RIGHT)
    {
        lines.push(format!(
            "= {}",
            if outcome.status.code() == Some(124) { "hang" } else { "crash" }
        ));
    }
    let mut all: Vec<_> =
        lines.split_inclusive(|line| line.starts_with('=')).map(<[_]>::to_vec).collect();
    // A failure at the end is the last program's.
    if all.len() > programs.len() {
        all.swap_remove(programs.len() - 1);
    }
    all
}

/// The lines of the smallest part that still fails.
fn shrunk(
    wrapper: fn() -> Vec<String>,
    (seed, mut kept): Program,
    has_company: bool,
    mut best: Vec<String>,
) -> Vec<String> {
    loop {
        let without =
            |size: usize| (0..kept.len()).step_by(size).map(move |start| start..start + size);
        let part = |gap: std::ops::Range<usize>| {
            (seed, [&kept[..gap.start], &kept[gap.end.min(kept.len())..]].concat())
        };
        let parts: Vec<Program> =
            [32, 8, 2, 1].into_iter().flat_map(without).map(part).take(100).collect();
        let mut tried = in_a_child(wrapper, &parts, has_company);
        match tried.pop().filter(|lines| lines.last().unwrap() != RIGHT) {
            Some(lines) => (kept, best) = (parts[tried.len()].1.clone(), lines),
            None => return best,
        }
    }
}
