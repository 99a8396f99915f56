//! Requests that once ended a server, or got another's answer.

use crate::in_process::{triton, within};
use crate::repository::{bytes, configuration, model, repository, words_model};
use crate::server::Server;
use crate::server::tensor::Tensor;
use crate::stock::{OPTIONS, StockServer};
use crate::support::assert_mentions;
use gpu_infer_sys::triton::ErrorCode;
use serde_json::json;

const BOTH: &[&str] = &["INPUT0", "INPUT1"];

#[test]
#[ignore = "needs the pinned SDKs"]
fn a_shape_that_does_not_fit_its_bytes_is_refused_by_every_server() {
    for sdk_name in ["triton", "triton-1.29"] {
        let mut server = StockServer::spawn(repository(), sdk_name, OPTIONS).listening();
        let wrapped = server.post_floats("add", BOTH, &[(1 << 62) + 1], &[1.0]);
        assert_mentions(&wrapped.json["error"], &["4 bytes, which do not fit its shape"]);
        for length in [0, 2, 1 << 40] {
            assert_eq!(server.post_floats("add", BOTH, &[length], &[1.0]).status, 400, "{length}");
        }
        assert_eq!(server.post_floats("add", BOTH, &[1], &[1.0]).binary, bytes(&[2.0]));
        assert!(server.stop(), "{}", server.log());
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn the_cache_gives_no_request_the_answer_of_another_shape() {
    let root = repository();
    model(
        &root,
        "matrix",
        &(configuration("add").replace("[-1]", "[-1, -1]") + "response_cache { enable: true }"),
    );
    let server = StockServer::start(root);
    for shape in [[2, 3], [3, 2]] {
        assert_eq!(
            server.post_floats("matrix", BOTH, &shape, &[1.0; 6]).json["outputs"][0]["shape"],
            json!(shape)
        );
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn the_cache_forgets_its_oldest_entries_beyond_its_size() {
    let root = repository();
    model(&root, "cached", &(configuration("add") + "response_cache { enable: true }"));
    let server = StockServer::start(root);
    // Each response takes more than a third of the cache.
    for (value, hits) in [(1.0, 0), (2.0, 0), (1.0, 1), (3.0, 1), (2.0, 2), (1.0, 2)] {
        let reply = server.post_floats("cached", BOTH, &[750_000], &vec![value; 750_000]);
        assert!(reply.binary == bytes(&vec![2.0 * value; 750_000]));
        server.await_count("cached", "cache_hit", hits);
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn words_refuses_at_once_beyond_its_limits_and_serves_again() {
    within(120, || {
        let root = repository();
        words_model(&root, "slow", "20000");
        let server = Server::start(triton(), root.root()).unwrap();
        let send = |word: &str, count: usize| {
            let text = Tensor::of_strings(c"TEXT", &[word.repeat(count)]).unwrap();
            server.infer(c"slow", vec![text]).unwrap()
        };
        let refusal = |word, count| send(word, count).next().unwrap().err().unwrap();
        assert_mentions(refusal("a ", 2 << 20), &["send at most 65536"]);
        assert_mentions(refusal("a ", 4097), &["4097 words; send at most 4096"]);
        let open: Vec<_> = (0..600).map(|_| send("a ", 4096)).collect();
        // Once those that waited have been opened, there is room to wait again.
        let mut more: Vec<_> = (0..300).map(|_| send("a ", 4096)).collect();
        assert_eq!(
            more.pop().unwrap().next().unwrap().err().unwrap().code(),
            ErrorCode::Unavailable.into()
        );
        open.iter().chain(&more).for_each(|responses| responses.cancel().unwrap());
        assert!(open.into_iter().chain(more).all(|responses| responses.last().unwrap().is_err()));
        assert_eq!(send("a ", 2).count(), 2);
    });
}
