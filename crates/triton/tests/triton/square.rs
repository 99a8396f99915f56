//! The backend `square`, which also stands on `gpu-infer-portable`.

use crate::repository::{bytes, configuration, model, repository, with_pretend_gpus};
use crate::server::Server;
use crate::server::tensor::Tensor;
use crate::stock::{OPTIONS, StockServer};
use crate::support::{Scratch, assert_mentions, examples, isolated_with, library};
use gpu_infer_portable as portable;
use gpu_infer_sys::triton::{self, ErrorCode};
use std::{fs, thread};

fn with_the_model() -> Scratch {
    let root = repository();
    model(&root, "square", &configuration("square"));
    root
}

/// Eight clients at once, of whose requests every fifth is a bad one.
fn assert_serves(wrapper: &[String]) {
    let mut server =
        StockServer::spawn_under(wrapper, with_the_model(), "triton", OPTIONS).listening();
    let client = |client: usize| {
        for turn in 0..50 {
            let (rows, width) = (1 + turn % 3, (client * 131 + turn * 17) % 3000);
            let values: Vec<f32> =
                (0..rows * width).map(|index| ((index + client) % 1000) as f32).collect();
            let shape = [rows as i64, width as i64 + if turn % 5 == 4 { 1 << 62 } else { 0 }];
            let reply = server.post_floats("square", &["INPUT0"], &shape, &values);
            let squares: Vec<f32> = values.iter().map(|value| value * value).collect();
            assert_eq!(reply.status, if turn % 5 == 4 { 400 } else { 200 }, "{}", reply.json);
            assert!(
                reply.status == 400 || reply.binary == bytes(&squares),
                "client {client}, turn {turn}"
            );
        }
    };
    thread::scope(|scope| (0..8).for_each(|index| drop(scope.spawn(move || client(index)))));
    server.await_count("square", "success", 320);
    assert!(server.count("square", "execution_count") < 320, "no requests were batched");
    assert!(server.stop(), "{}", server.log());
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn two_instances_serve_eight_clients_on_the_hip_library() {
    let log = tempfile::NamedTempFile::new().unwrap();
    assert_serves(
        &[with_pretend_gpus(), vec![format!("PRETEND_HSA_LOG={}", log.path().display())]].concat(),
    );
    let launches = fs::read_to_string(log).unwrap();
    for device in ["device=0", "device=1"] {
        assert!(
            launches.lines().any(|line| line.contains("square") && line.contains(device)),
            "{device}"
        );
    }
}

#[test]
#[ignore = "needs the pinned SDKs, a GPU and its vendor's compiler"]
fn two_instances_serve_eight_clients_on_a_gpu() {
    let variables = std::env::vars().map(|(name, value)| format!("{name}={value}"));
    assert_serves(&["env".to_owned()].into_iter().chain(variables).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn with_no_gpu_the_model_fails_to_load_with_the_cause_and_the_server_lives() {
    let hidden = ["env", "CUDA_VISIBLE_DEVICES=-1", "HIP_VISIBLE_DEVICES=-1"].map(String::from);
    let options = [OPTIONS, &["--exit-on-error=false"]].concat();
    let server =
        StockServer::spawn_under(&hidden, with_the_model(), "triton", &options).listening();
    assert_mentions(server.log(), &["cannot load a GPU runtime", "cuda-12: "]);
    assert_eq!(server.add_as_json("add", &[1.0], &[2.0]).values(), [3.0]);
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn an_error_of_the_hip_library_fails_only_its_batch() {
    let wrapper = || (examples(), with_pretend_gpus()).1;
    isolated_with(wrapper, 120, || {
        let root = repository();
        let alone = configuration("square").replace("size: 16", "size: 0");
        model(&root, "square", alone.split("dynamic_batching").next().unwrap());
        // SAFETY: it is the vendor's library.
        let triton = Box::leak(Box::new(unsafe { triton::Api::open(library("TRITON")) }.unwrap()));
        let server = Server::start(triton, root.root()).unwrap();
        let square = || {
            let mut responses = server
                .infer(c"square", vec![Tensor::of_floats(c"INPUT0", &vec![3.0; 1 << 20])])
                .unwrap();
            responses.next().unwrap().map(|outputs| outputs[0].floats().unwrap()[7])
        };
        // SAFETY: it is the vendor's library, and each allocation is freed once.
        unsafe {
            let (gpu, mut taken) = (portable::Api::load().unwrap(), Vec::new());
            for size in (20..34).rev().map(|bits| 1_usize << bits) {
                let mut memory = std::ptr::null_mut();
                while gpu.cudaMalloc(&mut memory, size).is_ok() {
                    taken.push(memory);
                }
            }
            let error = square().unwrap_err();
            assert_eq!(error.code(), ErrorCode::Unavailable.into());
            assert_mentions(error, &["cudaMalloc failed"]);
            taken.into_iter().for_each(|memory| gpu.cudaFree(memory).unwrap());
        }
        assert_eq!(square(), Ok(9.0));
        server.stop().unwrap();
    });
}
