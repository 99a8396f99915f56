//! One binary that takes whichever GPU the host has, compiles a kernel for it with the matching
//! compiler, launches it and checks the sums. With no GPU it says why, and only compiles.

mod compile;
mod launch;

use gpu_infer_sys::{hiprtc, nvrtc, portable};
use std::error::Error;
use std::process::ExitCode;

const COUNT: usize = 1000;

fn main() -> ExitCode {
    // SAFETY: what the search finds under a vendor's name is that vendor's library.
    let outcome = match unsafe { portable::Api::load() } {
        Ok(gpu) => add_on(gpu),
        Err(no_gpu) => {
            println!("{no_gpu}");
            for (is_hip, architecture) in [(true, "gfx90a"), (false, "sm_90")] {
                if let Err(error) = image_for(is_hip, architecture) {
                    println!("{error}");
                }
            }
            Ok(())
        }
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn add_on(gpu: &portable::Api) -> Result<(), Box<dyn Error>> {
    let architecture = gpu.architecture(0)?;
    println!("{} {}, device 0 is {architecture}", gpu.runtime(), gpu.version());
    let image = image_for(gpu.runtime().is_hip(), &architecture)?;

    let times =
        |factor: f32| -> [f32; COUNT] { std::array::from_fn(|index| index as f32 * factor) };
    // SAFETY: the image is that kernel, for device 0, which is the current one.
    if unsafe { launch::add(gpu, &image, &times(1.0), &times(0.5)) }? != times(1.5) {
        return Err("the sums are wrong".into());
    }
    println!("All {COUNT} sums are right.");
    Ok(())
}

/// Each compiler takes the major of the runtime that is already loaded, if it is installed.
fn image_for(is_hip: bool, architecture: &str) -> compile::Compiled {
    let (compiler, version, image) = if is_hip {
        // SAFETY: as in `main`.
        let api = unsafe { hiprtc::Api::load() }?;
        ("hipRTC", api.version(), compile::with_hiprtc(api, compile::ADD, architecture)?)
    } else {
        // SAFETY: as in `main`.
        let api = unsafe { nvrtc::Api::load() }?;
        ("NVRTC", api.version(), compile::with_nvrtc(api, compile::ADD, architecture)?)
    };
    println!("{compiler} {version} compiled {} bytes for {architecture}", image.len());
    Ok(image)
}
