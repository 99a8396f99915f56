//! The backend in the stock server, with the tiny model, whose tokens are bytes.

use crate::repository::with_pretend_gpus;
use crate::stock::{StockServer, parse};
use crate::support::{Scratch, assert_mentions, edit};
use crate::tiny::{Tiny, VOCABULARY};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::path::Path;
use std::thread;

const LAYERS: usize = 2;

pub fn write_tiny(folder: &Path) {
    Tiny::new(LAYERS).write(folder, safetensors::Dtype::BF16);
}

/// `fill` puts the model's files into its folder.
pub fn serve(fill: impl FnOnce(&Path)) -> StockServer {
    let root = Scratch::new();
    root.copy(
        "backends/llm/libtriton_llm.so",
        &Path::new(env!("CARGO_BIN_EXE_llm")).with_file_name("deps/libtriton_llm.so"),
    );
    crate::repository::model(&root, "llm", include_str!("../../config.pbtxt"));
    fill(&root.path("models/llm/1"));
    StockServer::spawn_under(&with_pretend_gpus(), root, "triton", &["--model-load-retry-count=0"])
        .listening()
}

/// The text, or the error.
pub fn ask(server: &StockServer, request: Value) -> Result<String, String> {
    let (_, body) = server.fetch(&server.url("llm", "generate_stream"), Some(request));
    let events = body
        .lines()
        .filter(|line| !line.is_empty())
        .map(|line| parse(line.trim_start_matches("data: ").as_bytes()));
    events
        .map(|event| event["text_output"].as_str().map(str::to_owned).ok_or(event.to_string()))
        .collect()
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn each_client_gets_its_own_text_in_whole_characters_on_the_hip_library() {
    let tiny = Tiny::new(LAYERS);
    // One more end token, which the first client is sure to meet.
    let end = tiny.continuation(&"größe 0 ".bytes().map(u32::from).collect::<Vec<_>>(), 20)[19];
    let mut server = serve(|folder| {
        write_tiny(folder);
        edit(
            &folder.join("config.json"),
            "\"eos_token_id\":256",
            &format!("\"eos_token_id\":[256,{end}]"),
        );
    });
    let cases: Vec<(String, Vec<u8>)> = (0..16)
        .map(|client| {
            let prompt = format!("größe {client} ").repeat(1 + client % 3 * 3);
            let tokens = tiny.continuation(&prompt.bytes().map(u32::from).collect::<Vec<_>>(), 40);
            (
                prompt,
                tokens
                    .into_iter()
                    .take_while(|&token| token != end && token as usize != VOCABULARY - 1)
                    .map(|token| token as u8)
                    .collect(),
            )
        })
        .collect();
    let has_wide = |bytes: &[u8]| bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    assert!(cases.iter().any(|(_, bytes)| has_wide(bytes)));
    thread::scope(|scope| {
        for (prompt, bytes) in &cases {
            let server = &server;
            scope.spawn(move || {
                let text = ask(server, json!({"text_input": prompt, "max_tokens": 40})).unwrap();
                // What may still become a character is held back.
                assert_eq!(
                    text,
                    String::from_utf8_lossy(bytes).trim_end_matches('\u{fffd}'),
                    "{prompt}"
                );
            });
        }
    });
    assert_eq!(
        ask(&server, json!({"text_input": "a", "parameters": {"max_tokens": 0}})),
        Ok(String::new())
    );
    assert_mentions(
        ask(&server, json!({"text_input": "a", "max_tokens": -1})).unwrap_err(),
        &["whole number"],
    );
    assert_mentions(
        ask(&server, json!({"text_input": "a".repeat(129)})).unwrap_err(),
        &["context of 128"],
    );
    assert!(server.stop(), "{}", server.log());
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn the_queue_is_bounded_and_a_client_that_leaves_is_cancelled_on_the_hip_library() {
    let mut server = serve(write_tiny);
    let body = json!({"text_input": "a", "max_tokens": 120}).to_string();
    let request = format!(
        "POST /v2/models/llm/generate_stream HTTP/1.1\r\nHost: test\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut clients: Vec<_> =
        (0..60).map(|_| std::net::TcpStream::connect(&server.address).unwrap()).collect();
    clients.iter_mut().for_each(|client| client.write_all(request.as_bytes()).unwrap());
    clients[0].read_exact(&mut [0]).unwrap();
    while server.count("llm", "execution_count") + server.count("llm", "fail") < 60 {
        thread::sleep(std::time::Duration::from_millis(20));
    }
    let refused = server.count("llm", "fail");
    assert!((10..=28).contains(&refused), "{refused}");
    drop(clients);
    while server.count("llm", "success") + server.count("llm", "fail") < 60 {
        thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(server.count("llm", "fail") > refused + 8, "none was cancelled");
    assert!(server.stop(), "{}", server.log());
}
