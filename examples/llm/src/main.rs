//! Prints a model's greedy continuation of a prompt as it comes. With no arguments it only says whether
//! there is a device.

use gpu_infer_portable::{Api, cudaDeviceProp};
use std::ffi::CStr;
use std::io::{Write, stdout};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;
use triton_llm::{Model, Result, Vocabulary};

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    // SAFETY: what is installed under a vendor's name is that vendor's library.
    let gpu = unsafe { Api::load() }?;
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [folder, devices, most, prompt] = &arguments[..] else {
        return if arguments.is_empty() {
            Ok(())
        } else {
            Err("usage: llm FOLDER DEVICES TOKENS PROMPT".into())
        };
    };
    let [devices, most] = [devices, most]
        .map(|text| text.to_string_lossy().parse().map_err(|_| format!("{text:?} is no count")));
    let vocabulary = Vocabulary::read(Path::new(folder))?;
    let prompt = vocabulary.encode(prompt.to_str().ok_or("the prompt is not UTF-8")?)?;
    let (devices, most) = (devices?, most?);
    let mut model = Model::load(gpu, Path::new(folder), devices)?;

    let mut properties = cudaDeviceProp::default();
    // SAFETY: the pointer is to a live struct, whose name is a C string.
    let name = unsafe {
        gpu.cudaGetDeviceProperties(&mut properties, 0)?;
        CStr::from_ptr(properties.name.as_ptr()).to_string_lossy()
    };
    let products = if model.has_blas() { "BLAS" } else { "its own kernel" };
    eprintln!(
        "{} {} on {devices} × {name}; the prompt goes through {products}",
        gpu.runtime(),
        gpu.version()
    );

    let (mut generation, start) = (vocabulary.generation(&model, prompt, most)?, Instant::now());
    while let Some(text) = generation.step(&mut model)? {
        stdout().write_all(text.as_bytes()).and(stdout().flush())?;
    }
    let rate = generation.made as f64 / start.elapsed().as_secs_f64();
    eprintln!("\n{} tokens, {rate:.2} tokens a second with the prompt", generation.made);
    Ok(())
}
