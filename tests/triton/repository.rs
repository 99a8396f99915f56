//! A folder with the example plugins and the models that use them.

use crate::support::{PROJECT, Scratch, examples, pretend};
use std::fs;

pub const AUDITED: &str = r#"model_repository_agents {
    agents [{ name: "audit" parameters { key: "require" value: "NOTICE" } }] }"#;

/// It holds the models `add` and `words`.
pub fn repository() -> Scratch {
    let (root, built) = (Scratch::new(), examples());
    for (folder, file) in [
        ("backends/add", "libtriton_add.so"),
        ("backends/words", "libtriton_words.so"),
        ("backends/square", "libtriton_square.so"),
        ("backends/mirror", "libtriton_mirror.so"),
        ("backends/unruly", "libtriton_unruly.so"),
        ("repoagents/audit", "libtritonrepoagent_audit.so"),
        ("caches/memory", "libtritoncache_memory.so"),
    ] {
        root.copy(&format!("{folder}/{file}"), &built.join(file));
    }
    add_model(&root, "add", "");
    model(&root, "words", &configuration("words"));
    root
}

pub fn add_model(root: &Scratch, name: &str, more_configuration: &str) {
    model(root, name, &(configuration("add") + more_configuration));
}

pub fn words_model(root: &Scratch, name: &str, step_microseconds: &str) {
    model(
        root,
        name,
        &configuration("words").replace("\"1000\"", &format!("{step_microseconds:?}")),
    );
}

pub fn configuration(backend: &str) -> String {
    fs::read_to_string(format!("{PROJECT}/crates/triton/examples/{backend}.pbtxt")).unwrap()
}

pub fn model(root: &Scratch, name: &str, configuration: &str) {
    root.write(&format!("models/{name}/config.pbtxt"), configuration);
    fs::create_dir(root.path(&format!("models/{name}/1"))).unwrap();
}

pub fn bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Two vectors and their sum, all exact in FP32.
pub fn operands(length: usize) -> [Vec<f32>; 3] {
    [1.0, 0.5, 1.5].map(|factor| (1..=length).map(|index| index as f32 * factor).collect())
}

/// The words before a server whose GPUs are the pretend ones, and which is left to find that out.
pub fn with_pretend_gpus() -> Vec<String> {
    [pretend::with_hip_6(), ["env", "-u", "GPU_INFER_SYS_RUNTIME"].map(String::from).into()]
        .concat()
}
