//! Tells which runtime `Api::load` takes on this host, and why. Paste this into bug reports.

use gpu_infer_portable::Api;

fn main() {
    // SAFETY: what the search finds under a vendor's name is that vendor's library.
    match unsafe { Api::load() } {
        Ok(gpu) => {
            let (file, why) = (gpu.path().display(), gpu.why_chosen().unwrap_or_default());
            println!("Takes {} {}, from {file}: {why}", gpu.runtime(), gpu.version());
            gpu.missing().for_each(|function| println!("It cannot serve {function}"));
        }
        Err(error) => println!("{error}"),
    }
}
