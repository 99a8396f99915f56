//! What one call costs, as callgrind counts it. The programs are in benches/subjects.

use crate::pairs::{Pairs, Target};
use crate::run_time::{on_pretend_devices, subject, with_library};
use crate::support::{Scratch, library, run};
use std::fs;
use std::path::Path;
use std::process::Command;

/// A row of the table: its title, our operation, the other's title and operation, and the target.
type Row = (String, String, &'static str, String, Target);

pub fn calls() {
    let row = |what: &str, ours: &str, beside, theirs: &str, target| {
        (what.to_owned(), ours.to_owned(), beside, theirs.to_owned(), target)
    };
    let indirect = "an indirect call";
    let mut rows = vec![
        row("A linked call", "call linked", "an `extern` call", "call extern", Target::Adds),
        row("A loaded call", "call loaded", indirect, "call indirect", Target::Adds),
        row("A loaded call", "call loaded", "cudarc", "call cudarc", Target::AddsAtMost(0.0)),
        row("A loaded call to Triton", "triton loaded", indirect, "triton indirect", Target::Adds),
        row("A `portable` call on CUDA", "call portable", indirect, "call indirect", Target::Adds),
    ];
    for (method, beside) in [("try_from", "`num_enum`"), ("as_str", "a `match`")] {
        for name in ["cudaError", "MemoryType"] {
            let what = format!("`{name}::{method}`");
            let theirs = format!("{method} derived {name}");
            rows.push(row(&what, &format!("{method} {name}"), beside, &theirs, Target::Adds));
        }
    }
    let mut valgrind = with_library("CUDA_13", "valgrind");
    valgrind.env("GPU_INFER_SYS_TRITON_LIB", library("TRITON"));
    count(valgrind, "repeat", &rows, 102_400, everything);

    let on_hip = [
        ("is plain", "cudaGetDevice"),
        ("asks about an event", "cudaEventQuery"),
        ("sets memory", "cudaMemsetAsync"),
        ("launches", "cudaLaunchKernel"),
    ];
    let rows = on_hip.map(|(kind, function)| {
        let what = format!("A `portable` call on HIP that {kind} (`{function}`)");
        row(
            &what,
            &format!("portable {function}"),
            "HIP's own",
            &format!("own {function}"),
            Target::Adds,
        )
    });
    let on_pretend_devices = on_pretend_devices();
    let mut valgrind = on_pretend_devices();
    valgrind.args(["valgrind", "--fair-sched=yes"]);
    // Their own counts vary with what the device's threads do meanwhile, so they are left out.
    let varying = ["hipModuleLaunchKernel", "hipMemsetAsync"];
    valgrind.args(varying.map(|function| format!("--toggle-collect={function}")));
    count(valgrind, "on_hip", &rows, 200, everything);

    let what = "Our part of a cycle of a stream, an event, a library and a capture beside 3,000 other handles";
    let crowded = row(what, "1000 crowded", "beside 300", "100 crowded", Target::RatioAtMost(1.1));
    let mut valgrind = on_pretend_devices();
    valgrind.args(["valgrind", "--fair-sched=yes"]);
    // Libraries are unloaded 33 at a time.
    count(valgrind, "on_hip", &[crowded], 33, outside_hip);
}

fn everything(profile: &Path) -> f64 {
    let text = fs::read_to_string(profile).unwrap();
    text.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap().parse().unwrap()
}

fn outside_hip(profile: &Path) -> f64 {
    everything(profile) - sum_of_rows(&annotated(profile, "--inclusive=yes"), "???:hip")
}

pub fn annotated(profile: &Path, option: &str) -> String {
    let mut annotate = Command::new("callgrind_annotate");
    run(annotate.args([option, "--threshold=100", "--auto=no"]).arg(profile)).success()
}

/// Of those that have this text.
pub fn sum_of_rows(table: &str, text: &str) -> f64 {
    let rows = table.lines().filter(|row| row.contains(text));
    let counts = rows.filter_map(|row| row.split_whitespace().next());
    counts.filter_map(|count| count.replace(',', "").parse::<f64>().ok()).sum()
}

/// Only the program's function `repeat` is counted, and each call of it writes a file. An operation
/// runs once to warm up, and one round is the difference between `rounds` and twice as many.
fn count(mut valgrind: Command, program: &str, rows: &[Row], rounds: u32, total: fn(&Path) -> f64) {
    let folder = Scratch::new();
    valgrind.args(["--tool=callgrind", "--toggle-collect=*::repeat", "--dump-after=*::repeat"]);
    valgrind.arg(format!("--callgrind-out-file={}", folder.path("count").display()));
    valgrind.arg(subject(program));
    for operation in rows.iter().flat_map(|(_, ours, _, theirs, _)| [ours, theirs]) {
        for count in [1, rounds, 2 * rounds] {
            valgrind.args([operation, &count.to_string()]);
        }
    }
    run(&mut valgrind).success();

    let total = |call: usize| total(&folder.path(&format!("count.{call}")));
    let each = |operation: usize| {
        let difference = total(3 * operation + 3) - total(3 * operation + 2);
        (difference / f64::from(rounds) * 10.0).round() / 10.0
    };
    for (index, (what, _, beside, _, target)) in rows.iter().enumerate() {
        let pairs = Pairs::measure(1, || each(2 * index), || each(2 * index + 1));
        pairs.report(&format!("{what}, instructions"), beside, *target);
    }
}
