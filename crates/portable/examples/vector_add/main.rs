//! One binary that takes whichever GPU the host has, compiles a kernel for it, launches it and
//! checks the sums. With no GPU it says why.

mod compile;
mod launch;

use gpu_infer_portable::Api;
use std::error::Error;

const COUNT: usize = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    // SAFETY: what the search finds under a vendor's name is that vendor's library.
    match unsafe { Api::load() } {
        Ok(gpu) => add_on(gpu),
        Err(no_gpu) => {
            println!("{no_gpu}");
            Ok(())
        }
    }
}

fn add_on(gpu: &Api) -> Result<(), Box<dyn Error>> {
    let architecture = gpu.architecture(0)?;
    println!("{} {}, device 0 is {architecture}", gpu.runtime(), gpu.version());
    // SAFETY: as in `main`.
    let compiler = unsafe { gpu.compiler() }?;
    let image = compile::image(compiler, &architecture)?;
    println!("Compiler {} made {} bytes", compiler.version(), image.len());

    let times =
        |factor: f32| -> [f32; COUNT] { std::array::from_fn(|index| index as f32 * factor) };
    // SAFETY: the image is that kernel, for device 0, which is the current one.
    if unsafe { launch::add(gpu, &image, &times(1.0), &times(0.5)) }? != times(1.5) {
        return Err("the sums are wrong".into());
    }
    println!("All {COUNT} sums are right.");
    Ok(())
}
