//! examples/llm with a tiny model, against plain Rust on the CPU.

#[path = "../../../../../examples/llm/tests/llm/tiny.rs"]
#[allow(dead_code)]
mod tiny;

use super::*;
use safetensors::Dtype;
use tiny::Tiny;

cases! {
    one_device a_tiny_model_gives_the_cpus_tokens;
}

cases_without_hip_6! {
    two_devices a_tiny_model_on_two_devices_gives_the_cpus_tokens;
}

fn assert_gives_the_cpus_tokens(devices: usize, precision: Dtype) -> Outcome {
    let (folder, tiny) = (tempfile::tempdir()?, Tiny::new(2));
    tiny.write(folder.path(), precision);
    let mut model = triton_llm::Model::load(crate::gpu(), folder.path(), devices).unwrap();
    // The first takes two passes, and the second is a replay from its start.
    let prompts: [Vec<u32>; 2] = [(100..170).collect(), vec![7]];
    let mut sequences =
        prompts.clone().map(|prompt| (model.sequence().unwrap(), prompt, Vec::new()));
    for turn in 0..8 {
        model.replays = turn != 3;
        for (sequence, unread, made) in &mut sequences {
            *unread = vec![model.advance(sequence, unread).unwrap()];
            made.push(unread[0]);
        }
    }
    assert!(model.advance(&mut sequences[0].0, &[tiny::VOCABULARY as u32]).is_err());
    assert_eq!(
        sequences.map(|(.., made)| made),
        prompts.map(|prompt| tiny.continuation(&prompt, 8)),
        "{precision}"
    );
    Ok(())
}

unsafe fn a_tiny_model_gives_the_cpus_tokens() -> Outcome {
    [Dtype::BF16, Dtype::F16, Dtype::F32]
        .into_iter()
        .try_for_each(|precision| assert_gives_the_cpus_tokens(1, precision))
}

unsafe fn a_tiny_model_on_two_devices_gives_the_cpus_tokens() -> Outcome {
    assert_gives_the_cpus_tokens(2, Dtype::BF16)
}
