//! What a backend can learn and do, as the backend `mirror` shows it.

use crate::SERVERS;
use crate::repository::{model, repository};
use crate::stock::{OPTIONS, StockServer, parse};
use crate::support::{Scratch, assert_mentions};
use gpu_infer_triton::DataType;
use serde_json::{Value, json};

fn mirror(root: &Scratch, name: &str, data_type: &str, more: &str) {
    let data_type = data_type.replace("BYTES", "STRING");
    let configuration = format!(
        r#"backend: "mirror" instance_group [{{ kind: KIND_CPU count: 2 }}] {more}
           input [{{ name: "X" data_type: TYPE_{data_type} dims: [-1] }}]
           output [{{ name: "Y" data_type: TYPE_{data_type} dims: [-1] }}, {{ name: "FACTS" data_type: TYPE_STRING dims: [1] }}]"#
    );
    model(root, name, &configuration);
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn every_data_type_comes_back_as_it_went() {
    let types = || DataType::ALL.iter().filter(|&&data_type| data_type != DataType::Invalid);
    for sdk in SERVERS {
        let root = repository();
        types().for_each(|data_type| mirror(&root, data_type.as_str(), data_type.as_str(), ""));
        let mut server = StockServer::spawn(root, sdk, OPTIONS).listening();
        let post = |name: &str, count: usize, bytes: &[u8]| {
            let input = json!({"name": "X", "datatype": name, "shape": [count], "parameters": {"binary_data_size": bytes.len()}});
            server.post(name, json!({"inputs": [input], "outputs": [{"name": "Y", "parameters": {"binary_data": true}}]}), bytes)
        };
        for (name, size) in
            types().filter_map(|data_type| Some((data_type.as_str(), data_type.byte_size()?)))
        {
            let sent: Vec<u8> = (0..3 * size as u8).collect();
            assert_eq!(
                post(name, 3, &sent).binary,
                if name == "BOOL" { &[0, 1, 1] } else { &sent[..] },
                "{name}"
            );
        }
        let strings = b"\x02\0\0\0\xff\0\0\0\0\0";
        assert_eq!(post("BYTES", 2, strings).binary, strings);
        for (count, bytes) in [(1, &strings[..]), (1 << 40, strings), (1, &strings[..5])] {
            assert_eq!(post("BYTES", count, bytes).status, 400);
        }
        assert!(server.stop(), "{}", server.log());
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_backend_knows_its_model_and_its_request_and_calls_another_model() {
    for sdk in SERVERS {
        let root = repository();
        mirror(&root, "near", "INT64", "");
        mirror(&root, "far", "INT64", "");
        mirror(&root, "floats", "FP32", "");
        mirror(&root, "steps", "INT64", "sequence_batching {}");
        root.write("models/near/note", "a note");
        let mut server = StockServer::spawn(root, sdk, OPTIONS).listening();
        let post = |model, parameters: Value| {
            let input = json!({"name": "X", "datatype": "INT64", "shape": [1], "data": [7]});
            server.post(model, json!({"id": "me", "inputs": [input], "outputs": [{"name": "FACTS"}], "parameters": parameters}), &[]).json
        };
        let facts = |model, parameters| {
            let reply = post(model, parameters);
            assert_eq!(reply["outputs"].as_array().map(Vec::len), Some(1), "{reply}");
            parse(reply["outputs"][0]["data"][0].as_str().unwrap().as_bytes())
        };
        assert_eq!(
            facts("near", json!({"a": "text", "b": -5, "c": true})),
            json!({"model": "near", "file": "a note", "instances": 2, "id": "me", "parameters": ["text", -5, true], "wants": false, "sequence": null})
        );
        assert_eq!(
            facts("steps", json!({"sequence_id": 9, "sequence_start": true}))["sequence"],
            json!([9, true, false])
        );
        assert_eq!(
            facts("steps", json!({"sequence_id": 9, "sequence_end": true}))["sequence"],
            json!([9, false, true])
        );

        assert_eq!(facts("near", json!({"via": "far"}))["model"], "far");
        for (other, cause) in
            [("near", "wait for itself"), ("absent", "absent"), ("floats", "FP32")]
        {
            assert_mentions(&post("near", json!({"via": other}))["error"], &[cause]);
        }
        server.await_count("near", "success", 2);
        server.await_count("near", "fail", 3);
        let (_, metrics) =
            server.fetch(&format!("http://127.0.0.1:{}/metrics", server.metrics_port), None);
        assert_mentions(metrics, &["mirror_instances{model=\"far\"} 2"]);
        assert_mentions(server.log(), &["is on None"]);
        assert!(server.stop(), "{}", server.log());
    }
}
