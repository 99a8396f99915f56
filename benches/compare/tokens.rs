//! The host's work for a token of examples/llm, as callgrind counts it on the calling thread.

use crate::pairs::{Pairs, Target};
use crate::run_time::{on_pretend_devices, subject};
use crate::support::{Scratch, run};
use std::process::Command;

/// What the same program would call if it were written for HIP.
const STRAIGHT: [&str; 4] =
    ["hipSetDevice", "hipMemcpyAsync", "hipModuleLaunchKernel", "hipGraphLaunch"];

pub fn tokens() {
    let folder = Scratch::new();
    let on_pretend_devices = on_pretend_devices();
    let mut valgrind = on_pretend_devices();
    valgrind.args([
        "valgrind",
        "--fair-sched=yes",
        "--tool=callgrind",
        "--compress-strings=no",
        "--compress-pos=no",
    ]);
    // Waiting is the device's time, and no work.
    valgrind.args([
        "--toggle-collect=*::repeat",
        "--dump-after=*::repeat",
        "--toggle-collect=hipStreamSynchronize",
    ]);
    valgrind.args(["--collect-atstart=no", "--separate-threads=yes"]);
    run(valgrind
        .arg(format!("--callgrind-out-file={}", folder.path("count").display()))
        .arg(subject("token")))
    .success();

    for (way, file) in [("with a graph", "count.1-01"), ("without one", "count.2-01")] {
        let mut annotate = Command::new("callgrind_annotate");
        let table = run(annotate
            .args(["--inclusive=yes", "--threshold=100", "--auto=no"])
            .arg(folder.path(file)))
        .success();
        let of = |name: &str| -> f64 {
            let row = table
                .lines()
                .find(|row| row.contains(name))
                .and_then(|row| row.split_whitespace().next());
            row.map_or(0.0, |count| count.replace(',', "").parse().unwrap()) / 2.0
        };
        let straight: f64 = STRAIGHT.iter().map(|function| of(&format!(":{function} "))).sum();
        Pairs::measure(1, || of("PROGRAM TOTALS"), || straight).report(
            &format!("The host's work for a token of `examples/llm`, {way}, instructions"),
            "HIP's own calls",
            Target::RatioAtMost(1.05),
        );
    }
}
