//! The example plugins in NVIDIA's `tritonserver` binary, over HTTP.

use crate::repository::{AUDITED, add_model, bytes, configuration, model, operands, repository};
use crate::stock::{OPTIONS, StockServer, parse};
use crate::support::{assert_mentions, clean, run, sdk};
use serde_json::{Value, json};

#[test]
#[ignore = "needs the pinned SDKs"]
fn json_and_binary_requests_of_every_size_give_the_sum() {
    let mut server = StockServer::start(repository());
    for length in [1, 2, 3, 100, 4097, 100_000] {
        let [left, right, sum] = operands(length);
        assert!(server.add_as_json("add", &left, &right).values() == sum, "{length} as JSON");
        // The data follow the header, so each length of id gives them another alignment.
        for id in ["a", "ab", "abc", "abcd"] {
            assert!(server.add_as_binary(&left, &right, id).binary == bytes(&sum), "{length}");
        }
    }
    server.await_count("add", "success", 30);
    assert!(server.stop(), "{}", server.log());
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn tensors_of_different_sizes_get_our_message_and_the_server_goes_on() {
    let server = StockServer::start(repository());
    let refused = server.add_as_json("add", &[1.0, 2.0], &[1.0, 2.0, 3.0]);
    assert_eq!(refused.status, 400);
    assert_mentions(&refused.json["error"], &["shape [2]", "shape [3]", "they must be equal"]);
    assert_eq!(server.add_as_json("add", &[1.0], &[2.0]).values(), [3.0]);
    server.await_count("add", "fail", 1);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn the_cache_misses_and_then_hits() {
    let root = repository();
    add_model(&root, "cached", "response_cache { enable: true }");
    let mut server = StockServer::start(root);
    let [left, right, sum] = operands(1000);
    for (misses, hits) in [(1, 0), (1, 1), (1, 2)] {
        assert_eq!(server.add_as_json("cached", &left, &right).values(), sum);
        server.await_count("cached", "cache_miss", misses);
        server.await_count("cached", "cache_hit", hits);
    }
    assert_eq!(server.add_as_json("cached", &[1.0], &[2.0]).values(), [3.0]);
    server.await_count("cached", "cache_miss", 2);
    for _ in 0..2 {
        assert_eq!(server.add_as_json("cached", &[1.0], &[2.0, 3.0]).status, 400);
    }
    assert!(server.stop(), "{}", server.log());
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn the_agent_sees_a_model_load_and_unload() {
    let root = repository();
    add_model(&root, "audited", AUDITED);
    root.write("models/audited/NOTICE", "");
    let mut server = StockServer::start(root);
    assert_eq!(server.add_as_json("audited", &[1.0], &[2.0]).values(), [3.0]);
    assert!(server.stop(), "{}", server.log());
    let actions = ["LOAD", "LOAD_COMPLETE", "UNLOAD", "UNLOAD_COMPLETE"];
    for action in actions {
        assert_mentions(server.log(), &[&format!("TRITONREPOAGENT_ACTION_{action} ")]);
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_model_that_the_agent_refuses_ends_the_server_with_the_reason() {
    let root = repository();
    add_model(&root, "audited", AUDITED);
    let mut server = StockServer::spawn(root, "triton", OPTIONS);
    assert_eq!(server.process.wait().unwrap().code(), Some(1), "{}", server.log());
    assert_mentions(server.log(), &["the model requires", "NOTICE"]);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn nvidias_client_gets_the_sum() {
    const CLIENT: &str = "
import sys, numpy, tritonclient.http as http
client = http.InferenceServerClient(sys.argv[1])
for binary in (True, False):
    inputs = [http.InferInput(name, [4], 'FP32') for name in ('INPUT0', 'INPUT1')]
    for tensor, factor in zip(inputs, (1, 10)):
        tensor.set_data_from_numpy(numpy.arange(1, 5, dtype='float32') * factor, binary)
    print(client.infer('add', inputs).as_numpy('OUTPUT0').tolist())
";
    let server = StockServer::start(repository());
    let mut python = clean("timeout");
    python.args(["60", "python3", "-c", CLIENT, &server.address]);
    let printed = run(python.env("PYTHONPATH", sdk("tritonclient"))).success();
    assert_eq!(printed, "[11.0, 22.0, 33.0, 44.0]\n".repeat(2));
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn four_requests_of_two_rows_are_one_execution_of_eight() {
    let root = repository();
    let batching = "dynamic_batching { max_queue_delay_microseconds: 50000000 }";
    model(&root, "batched", &(configuration("add").replace("size: 0", "size: 8") + batching));
    let server = StockServer::start(root);
    let input = |name| json!({"name": name, "datatype": "FP32", "shape": [2, 1], "data": [1, 2]});
    let request =
        || server.post("batched", json!({"inputs": [input("INPUT0"), input("INPUT1")]}), &[]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(request().values(), [2.0, 4.0]));
        }
    });
    server.await_count("batched", "inference_count", 8);
    server.await_count("batched", "execution_count", 1);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn words_come_as_a_stream_of_events_and_are_counted() {
    let mut server = StockServer::start(repository());
    let request = json!({"TEXT": ["größe zwei", "drei"]});
    let (status, events) = server.fetch(&server.url("words", "generate_stream"), Some(request));
    let events = events.lines().filter_map(|line| line.strip_prefix("data: "));
    let words: Vec<Value> = events.map(|event| parse(event.as_bytes())["WORD"].clone()).collect();
    assert_eq!((status, words), (200, ["größe", "zwei", "drei"].map(Value::from).into()));
    let (_, metrics) =
        server.fetch(&format!("http://127.0.0.1:{}/metrics", server.metrics_port), None);
    assert_mentions(metrics, &["words_sent_total{model=\"words\"} 3"]);
    assert!(server.stop(), "{}", server.log());
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn every_word_of_the_longest_text_reaches_an_http_client() {
    let server = StockServer::start(repository());
    let request = json!({"TEXT": "word ".repeat(4096)});
    let (_, events) = server.fetch(&server.url("words", "generate_stream"), Some(request));
    assert_eq!(events.matches("data: ").count(), 4096);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_server_before_api_1_29_is_refused_in_its_reply_and_lives() {
    let root = repository();
    add_model(&root, "audited", AUDITED);
    let options = ["--model-control-mode=explicit"];
    let mut server = StockServer::spawn(root, "triton-1.28", &options).listening();
    let load = |model: &str| {
        let url = format!("http://{}/v2/repository/models/{model}/load", server.address);
        let (status, reply) = server.fetch(&url, Some(json!({})));
        assert!(status >= 400, "{reply}");
        reply
    };
    // The server puts an agent's reason in its log, and not in its reply.
    for refusal in [load("audited") + &server.log(), load("add"), load("words")] {
        assert_mentions(refusal, &["API 1.29 or later", "another version, 1.28.0"]);
    }
    assert_eq!(server.fetch(&format!("http://{}/v2/health/live", server.address), None).0, 200);
    assert!(server.stop(), "{}", server.log());
}
