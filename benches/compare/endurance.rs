//! Long runs: whether memory levels off, and whether a failing start ever crashes.

use crate::pairs::{Pairs, Target};
use crate::repository::{configuration, model, repository, with_pretend_gpus, words_model};
use crate::run_time::{on_pretend_devices, subject};
use crate::stock::{OPTIONS, StockServer};
use crate::support::{PROJECT, Scratch, cargo, clean, examples, library, run};
use serde_json::json;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

const CLIENTS: usize = 8;
const USUAL_REQUESTS: usize = 400;
const STARTS: usize = 1000;

pub fn memory() {
    let program = subject("on_hip");
    let on_hip = on_pretend_devices();
    let grown = |way: &str| -> f64 {
        let mut command = on_hip();
        command.arg(&program);
        run(command.args([&format!("{way} cycles"), "10000"])).success().parse().unwrap()
    };
    Pairs::measure(1, || grown("portable"), || grown("own")).report(
        "Growth over 10,000 cycles of a stream, an event, a library and a graph, MB",
        "HIP's own calls",
        Target::AddsAtMost(2.0),
    );

    let floats = |turn: usize| vec![turn as f32; 16_384];
    levels_off("add", |server, turn| {
        server.post_floats("add", &["INPUT0", "INPUT1"], &[16_384], &floats(turn)).status
    });
    levels_off("square", |server, turn| {
        server.post_floats("square", &["INPUT0"], &[1, 16_384], &floats(turn)).status
    });
    let text = json!({"TEXT": format!("{} ", "w".repeat(3000)).repeat(20)});
    levels_off("words", |server, _| {
        server.fetch(&server.url("words", "generate_stream"), Some(text.clone())).0
    });
    levels_off("llm", |server, turn| {
        let request = json!({"text_input": turn.to_string(), "max_tokens": 2});
        server.fetch(&server.url("llm", "generate_stream"), Some(request)).0
    });

    let server = StockServer::start(repository());
    let before = server.resident_kib();
    let largest = json!({"TEXT": "abcdefghijklmn ".repeat(4096)});
    assert_eq!(server.fetch(&server.url("words", "generate_stream"), Some(largest)).0, 200);
    let [after, before] = [server.resident_kib(), before].map(|kib| kib as f64 * 1.024e-3);
    Pairs::measure(1, || after, || before).report(
        "The server after the largest request to `words`, MB",
        "before it",
        Target::Adds,
    );
}

fn add_the_language_model(root: &Scratch) {
    let mut build = cargo();
    run(build
        .current_dir(PROJECT)
        .args(["build", "--package=llm"])
        .env("CARGO_TARGET_DIR", format!("{PROJECT}/target")))
    .success();
    root.copy(
        "backends/llm/libtriton_llm.so",
        format!("{PROJECT}/target/debug/libtriton_llm.so").as_ref(),
    );
    model(root, "llm", include_str!("../../examples/llm/config.pbtxt"));
    run(clean(subject("token")).arg(root.path("models/llm/1"))).success();
}

/// The stock server's memory after the usual load, and after ten times as much. No two requests are alike.
fn levels_off(example: &str, request: impl Fn(&StockServer, usize) -> u16 + Sync) {
    let root = repository();
    model(&root, "square", &configuration("square"));
    if example == "llm" {
        add_the_language_model(&root);
    }
    let server =
        StockServer::spawn_under(&with_pretend_gpus(), root, "triton", OPTIONS).listening();
    let turns = AtomicUsize::new(0);
    let after = |requests: usize| {
        let client = || {
            for _ in 0..requests / CLIENTS {
                assert_eq!(request(&server, turns.fetch_add(1, Ordering::Relaxed)), 200);
            }
        };
        thread::scope(|scope| (0..CLIENTS).for_each(|_| drop(scope.spawn(client))));
        server.resident_kib() as f64 * 1.024e-3
    };
    let usual = after(USUAL_REQUESTS);
    let tenfold = after(10 * USUAL_REQUESTS);
    let what = format!("The server after ten times the usual load on `{example}`, MB");
    Pairs::measure(1, || tenfold, || usual).report(
        &what,
        "the usual load",
        Target::RatioAtMost(1.1),
    );
}

/// Four starts at once, while two threads keep the cores busy. The model that fails comes last, so that
/// Triton has others to unload.
pub fn failing_starts() {
    let root = repository();
    let program = examples().join("embed");
    words_model(&root, "wrong", "soon");
    let is_clean = || {
        let mut start = clean("timeout");
        start
            .arg("60")
            .arg(&program)
            .arg(root.root())
            .env("GPU_INFER_SYS_TRITON_LIB", library("TRITON"));
        let outcome = run(&mut start);
        outcome.status.code() == Some(1)
            && outcome.stderr.contains("error: Invalid argument: load failed")
    };
    let is_done = AtomicBool::new(false);
    let unclean: usize = thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let starters =
            [(); 4].map(|()| scope.spawn(|| (0..STARTS / 4).filter(|_| !is_clean()).count()));
        let counts = starters.map(|starter| starter.join());
        is_done.store(true, Ordering::Relaxed);
        counts.into_iter().map(Result::unwrap).sum()
    });
    println!(
        "| Crashes or hangs in {STARTS} starts of `embed` with a model that fails | {unclean} | | | 0 |"
    );
}
