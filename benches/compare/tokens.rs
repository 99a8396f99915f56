//! The host's work for a token of examples/llm, as callgrind counts it on the calling thread.

use crate::instructions::{annotated, sum_of_rows};
use crate::pairs::{Pairs, Target};
use crate::run_time::{on_pretend_devices, subject};
use crate::support::{Scratch, run};
use std::fs;
use std::process::Command;

/// What the same program would call if it were written for HIP.
const STRAIGHT: [&str; 4] =
    ["hipSetDevice", "hipMemcpyAsync", "hipModuleLaunchKernel", "hipGraphLaunch"];

/// The layer below HIP has no other way to take memory.
const ALLOCATING: [&str; 2] = ["hsa_amd_memory_pool_allocate", "hsa_amd_vmem_handle_create"];

pub fn tokens() {
    let on_pretend_devices = on_pretend_devices();
    for (host, visible) in [("one device", "0"), ("two", "0,1")] {
        let mut valgrind = on_pretend_devices();
        valgrind.env("HIP_VISIBLE_DEVICES", visible);
        count(valgrind, host);
    }
}

fn count(mut valgrind: Command, host: &str) {
    let folder = Scratch::new();
    valgrind.args([
        "valgrind",
        "--fair-sched=yes",
        "--tool=callgrind",
        "--compress-strings=no",
        "--compress-pos=no",
    ]);
    valgrind.args(["--toggle-collect=*::repeat", "--dump-after=*::repeat"]);
    valgrind.args(["--collect-atstart=no", "--separate-threads=yes"]);
    run(valgrind
        .arg(format!("--callgrind-out-file={}", folder.path("count").display()))
        .arg(subject("token")))
    .success();

    for (way, file) in [("with a graph", "count.1-01"), ("with no graph", "count.2-01")] {
        let [whole, own] = ["--inclusive=yes", "--inclusive=no"]
            .map(|option| annotated(&folder.path(file), option));
        let of = |table: &str, text: &str| sum_of_rows(table, text) / 2.0;
        // Waiting is the device's time, and no work.
        let ours = of(&whole, "PROGRAM TOTALS") - of(&whole, ":hipStreamSynchronize ");
        let in_hip: f64 = STRAIGHT.iter().map(|name| of(&whole, &format!(":{name} "))).sum();
        Pairs::measure(1, || ours, || in_hip + of(&own, ":triton_llm::")).report(
            &format!("A token of `examples/llm` {way}, on a host with {host}, instructions"),
            "straight to HIP",
            Target::RatioAtMost(1.05),
        );
        let calls = allocations(&fs::read_to_string(folder.path(file)).unwrap());
        println!("| Its allocations on a device | {calls} | | | 0 |");
    }
}

/// In callgrind's file, the line after a callee's name has the number of calls.
fn allocations(profile: &str) -> u64 {
    let lines: Vec<&str> = profile.lines().collect();
    let is_one =
        |line: &str| line.strip_prefix("cfn=").is_some_and(|name| ALLOCATING.contains(&name));
    let counts = lines.windows(2).filter(|pair| is_one(pair[0]));
    counts.map(|pair| pair[1].split(['=', ' ']).nth(1).unwrap().parse::<u64>().unwrap()).sum()
}
