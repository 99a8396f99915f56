//! A backend that does at random whatever safe code can do.

use crate::SERVERS;
use crate::repository::{model, repository};
use crate::stock::{OPTIONS, StockServer, parse};
use crate::support::assert_mentions;
use serde_json::{Value, json};
use std::thread;

const CLIENTS: i64 = 8;
const REQUESTS: i64 = 2000;
const MODELS: [(&str, &str); 2] = [("plain", "generate"), ("streaming", "generate_stream")];

fn start(sdk: &str) -> StockServer {
    let root = repository();
    let configuration = r#"backend: "unruly" max_batch_size: 4 instance_group [{ kind: KIND_CPU count: 2 }]
        input [{ name: "SEED" data_type: TYPE_INT64 dims: [1] }] output [{ name: "ECHO" data_type: TYPE_INT64 dims: [1] }]"#;
    model(
        &root,
        "plain",
        &format!("{configuration} dynamic_batching {{ max_queue_delay_microseconds: 200 }}"),
    );
    model(
        &root,
        "streaming",
        &format!("{configuration} model_transaction_policy {{ decoupled: true }}"),
    );
    let options =
        [OPTIONS, &["--model-control-mode=explicit", "--load-model=*", "--http-thread-count=16"]]
            .concat();
    StockServer::spawn(root, sdk, &options).listening()
}

/// The responses, which must all have come within the client's time limit.
fn ask(server: &StockServer, (model, action): (&str, &str), seed: i64) -> Vec<Value> {
    let (_, body) = server.fetch(&server.url(model, action), Some(json!({"SEED": seed})));
    body.lines()
        .filter(|line| !line.is_empty())
        .map(|line| parse(line.trim_start_matches("data: ").as_bytes()))
        .collect()
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn each_request_gets_one_end_and_the_server_lives() {
    for sdk in SERVERS {
        let mut server = start(sdk);
        for model in MODELS {
            let client = |first: i64| {
                let replies = (first..REQUESTS)
                    .step_by(CLIENTS as usize)
                    .map(|seed| (seed, ask(&server, model, seed)));
                let has_failed = |(seed, responses): &(i64, Vec<Value>)| {
                    let errors =
                        responses.iter().filter(|response| response["error"].is_string()).count();
                    assert!(
                        model.0 == "streaming" || responses.len() == 1,
                        "{seed}: {responses:?}"
                    );
                    assert!(
                        errors == 0
                            || (errors == 1 && responses.last().unwrap()["error"].is_string()),
                        "{seed}: {responses:?}"
                    );
                    assert!(responses.iter().all(|response| response["ECHO"].is_null() || response["ECHO"] == *seed), "{seed}: {responses:?}");
                    errors == 1
                };
                replies.filter(has_failed).count() as u64
            };
            let failed: u64 = thread::scope(|scope| {
                let clients: Vec<_> =
                    (0..CLIENTS).map(|first| scope.spawn(move || client(first))).collect();
                clients.into_iter().map(|client| client.join().unwrap()).sum()
            });
            assert!((400..1800).contains(&failed), "{failed}");
            // Statistics are reported once, with the release.
            server.await_count(model.0, "fail", failed);
            server.await_count(model.0, "success", REQUESTS as u64 - failed);
        }
        // A request or a response that was lost would keep its model from unloading.
        assert!(server.stop(), "{}", server.log());
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_request_that_is_held_when_its_model_unloads_gets_an_error() {
    let held_at_the_end = |sdk| {
        let mut server = start(sdk);
        thread::scope(|scope| {
            for (model, seed) in
                MODELS.into_iter().flat_map(|model| (-4..0).map(move |seed| (model, seed)))
            {
                let server = &server;
                scope.spawn(move || {
                    assert_mentions(&ask(server, model, seed)[0]["error"], &["has been unloaded"])
                });
            }
            for (model, _) in MODELS {
                while executed(&server, model) < 4 {
                    thread::sleep(std::time::Duration::from_millis(50));
                }
                let url = format!("http://{}/v2/repository/models/{model}/unload", server.address);
                assert_eq!(server.fetch(&url, Some(json!({}))).0, 200);
            }
        });
        while server.log().matches("late use is refused").count() < 2 {
            assert!(server.process.try_wait().unwrap().is_none(), "{}", server.log());
            thread::sleep(std::time::Duration::from_millis(50));
        }
        assert!(!server.log().contains("refused: false") && server.stop(), "{}", server.log());
    };
    thread::scope(|scope| {
        SERVERS.into_iter().for_each(|sdk| drop(scope.spawn(move || held_at_the_end(sdk))))
    });
}

/// The requests that the model has been given.
fn executed(server: &StockServer, model: &str) -> u64 {
    let all = parse(server.fetch(&server.url(model, "stats"), None).1.as_bytes());
    let batches = all["model_stats"][0]["batch_stats"].as_array().unwrap().iter();
    batches
        .map(|batch| {
            batch["batch_size"].as_u64().unwrap()
                * batch["compute_infer"]["count"].as_u64().unwrap()
        })
        .sum()
}
