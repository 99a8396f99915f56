//! Makes tokens with examples/llm, first replayed and then queued, for callgrind to count. The model has
//! SmolLM2's 30 layers, and so its calls, but is tiny. Given a folder, it only writes a model of two layers there.

#[path = "../../../../examples/llm/tests/llm/tiny.rs"]
#[allow(dead_code)]
mod tiny;

use std::path::Path;

fn main() {
    if let Some(folder) = std::env::args_os().nth(1) {
        return tiny::Tiny::new(2).write(folder.as_ref(), safetensors::Dtype::BF16);
    }
    tiny::Tiny::new(30).write(Path::new("."), safetensors::Dtype::BF16);
    // SAFETY: it is the vendor's library.
    let gpu = unsafe { gpu_infer_portable::Api::load() }.unwrap();
    let mut model = triton_llm::Model::load(gpu, Path::new("."), 1).unwrap();
    let mut sequence = model.sequence().unwrap();
    for replays in [true, false] {
        model.replays = replays;
        model.advance(&mut sequence, &[1]).unwrap();
        subjects::repeat(2, |_| model.advance(&mut sequence, &[1]).unwrap());
    }
}
