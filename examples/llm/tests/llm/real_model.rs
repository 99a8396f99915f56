//! SmolLM2 against the tokens of `transformers`. CI leaves out those named `at_length`.

use crate::served::{ask, serve};
use crate::support::{isolated_with, pretend, sdk};
use serde_json::{Value, json};
use triton_llm::{Model, Vocabulary};

fn cases() -> Vec<Value> {
    serde_json::from_str::<Value>(include_str!("reference.json")).unwrap()["cases"]
        .as_array()
        .unwrap()
        .clone()
}

fn tokens(list: &Value) -> Vec<u32> {
    serde_json::from_value(list.clone()).unwrap()
}

fn assert_gives_the_reference(devices: usize, count: usize) {
    // SAFETY: it is the vendor's library.
    let gpu = unsafe { gpu_infer_portable::Api::load() }.unwrap();
    let (mut model, vocabulary) = (
        Model::load(gpu, &sdk("smollm2"), devices).unwrap(),
        Vocabulary::read(&sdk("smollm2")).unwrap(),
    );
    for case in cases() {
        let (mut sequence, mut unread) = (
            model.sequence().unwrap(),
            vocabulary.encode(case["prompt"].as_str().unwrap()).unwrap(),
        );
        assert_eq!(unread, tokens(&case["prompt_ids"]));
        for (place, &expected) in tokens(&case["ids"])[..count].iter().enumerate() {
            unread = vec![model.advance(&mut sequence, &unread).unwrap()];
            assert_eq!(unread, [expected], "token {place} after {}", case["prompt"]);
        }
    }
}

#[test]
#[ignore = "needs the pinned SDKs and the model, and conda for HIP"]
fn the_server_continues_a_prompt_on_the_hip_library() {
    let mut server = serve(|folder| {
        for file in ["config.json", "model.safetensors", "tokenizer.json"] {
            std::os::unix::fs::symlink(sdk("smollm2").join(file), folder.join(file)).unwrap();
        }
    });
    assert_eq!(
        ask(&server, json!({"text_input": cases()[0]["prompt"], "max_tokens": 4})).unwrap(),
        " Paris. Paris is"
    );
    assert!(server.stop(), "{}", server.log());
}

#[test]
#[ignore = "needs the model, and conda for HIP; takes minutes"]
fn all_tokens_match_at_length_on_the_hip_library() {
    isolated_with(pretend::with_hip_6, 1800, || assert_gives_the_reference(1, 24));
}

#[test]
#[ignore = "needs the model, and what scripts/test-hip-7 fetches; takes minutes"]
fn the_first_tokens_match_at_length_with_debians_hip_7() {
    isolated_with(pretend::with_hip_7, 1800, || assert_gives_the_reference(1, 8));
}

#[test]
#[ignore = "needs the model, and what scripts/test-hip-7 fetches; takes minutes"]
fn the_first_tokens_match_on_two_devices_at_length_with_debians_hip_7() {
    isolated_with(pretend::with_hip_7, 1800, || assert_gives_the_reference(2, 8));
}
