//! The program, on folders that are not as they should be.

use crate::served::write_tiny;
use crate::support::{Scratch, assert_mentions, clean, edit, pretend, run};
use std::fs;
use std::path::Path;

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn each_fault_is_named_with_its_file_on_the_hip_library() {
    let outcome = |damage: &dyn Fn(&Path), devices: &str, prompt: &str| {
        let folder = Scratch::new();
        write_tiny(folder.root());
        damage(folder.root());
        let mut program = clean("timeout");
        program.arg("120").args(pretend::with_hip_6()).arg(env!("CARGO_BIN_EXE_llm"));
        run(program.arg(folder.root()).args([devices, "2", prompt]))
    };
    for file in ["config.json", "model.safetensors", "tokenizer.json"] {
        assert_mentions(
            outcome(&|folder| fs::remove_file(folder.join(file)).unwrap(), "1", "a").failure(),
            &[file, "No such file"],
        );
        let cut = |folder: &Path| {
            let bytes = fs::read(folder.join(file)).unwrap();
            fs::write(folder.join(file), &bytes[..bytes.len() / 2]).unwrap();
        };
        assert_mentions(outcome(&cut, "1", "a").failure(), &[file]);
    }
    for (old, new, cause) in [
        ("llama", "gpt2", "config.json: model_type is \"gpt2\""),
        ("\"hidden_size\":48", "\"hidden_size\":-1", "config.json: hidden_size must be"),
        (
            "\"intermediate_size\":80",
            "\"intermediate_size\":160",
            "model.safetensors: model.layers.0.mlp.gate_proj is",
        ),
    ] {
        assert_mentions(
            outcome(&|folder| edit(&folder.join("config.json"), old, new), "1", "a").failure(),
            &[cause],
        );
    }
    for (devices, prompt, cause) in [
        ("1", &*"a".repeat(129), "context of 128 tokens"),
        ("1", "", "empty"),
        ("3", "a", "has 2 devices"),
        ("2", "a", "Install"),
    ] {
        assert_mentions(outcome(&|_| {}, devices, prompt).failure(), &[cause]);
    }
    let with_a_mark = outcome(
        &|folder| edit(&folder.join("config.json"), "{", "\u{feff}{\r\n"),
        "1",
        &"a".repeat(128),
    );
    assert_mentions(&with_a_mark.stderr, &["1 tokens, "]);
}
