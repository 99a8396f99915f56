//! Tells what each binding was made from and which library it finds. Paste this into bug reports.

// Which helpers are used depends on the features.
#![allow(dead_code, unused_macros, unused_imports, unused_mut, clippy::vec_init_then_push)]

use gpu_infer_sys::*;
use std::env::consts::{ARCH, OS};
use std::error::Error;

const HEADINGS: [&str; 7] = ["BINDING", "SOURCE", "HEADERS", "LIBRARY", "LACKS", "DEVICES", "FILE"];

struct Row {
    cells: Vec<String>,
    /// Where the search looked, or which symbols are missing.
    details: String,
}

macro_rules! row {
    ($feature:literal, $($module:ident)::+) => {{
        use $($module)::+::{Api, HEADER_VERSION, SOURCE};
        let mut cells = vec![$feature.to_owned(), SOURCE.to_string(), HEADER_VERSION.to_string()];
        // SAFETY: what the search finds under a vendor's name is that vendor's library.
        let details = match unsafe { Api::load() } {
            Ok(api) => {
                let missing: Vec<&str> = api.missing().collect();
                cells.extend([api.version().to_string(), missing.len().to_string()]);
                cells.push(devices($feature).unwrap_or_else(|error| format!("none: {error}")));
                cells.push(api.path().display().to_string());
                if missing.is_empty() { String::new() } else { format!("lacks {}", missing.join(", ")) }
            }
            Err(error) => {
                cells.extend(["not found", "-", "-", "-"].map(String::from));
                error.to_string()
            }
        };
        Row { cells, details }
    }};
}

/// What a library that has loaded says of the devices, if it can tell.
#[allow(unused_unsafe, unused_variables, unreachable_code, clippy::match_single_binding)]
fn devices(feature: &str) -> Result<String, Box<dyn Error>> {
    let count: &mut i32 = &mut 0;
    // SAFETY: the libraries are the vendors', and each pointer is to a live value.
    unsafe {
        match feature {
            #[cfg(feature = "hip-6")]
            "hip-6" => hip::v6::Api::load()?.hipGetDeviceCount(count)?,
            #[cfg(feature = "hip-7")]
            "hip-7" => hip::v7::Api::load()?.hipGetDeviceCount(count)?,
            #[cfg(feature = "cuda-12")]
            "cuda-12" => cuda::v12::Api::load()?.cudaGetDeviceCount(count)?,
            #[cfg(feature = "cuda-13")]
            "cuda-13" => cuda::v13::Api::load()?.cudaGetDeviceCount(count)?,
            #[cfg(feature = "cuda-driver")]
            "cuda-driver" => {
                cuda::driver::Api::load()?.cuInit(0)?;
                cuda::driver::Api::load()?.cuDeviceGetCount(count)?;
            }
            #[cfg(feature = "cutensor-mg")]
            "cutensor-mg" => {
                let api = cutensor_mg::Api::load()?;
                let mut handle = std::ptr::null_mut();
                api.cutensorCreate(&mut handle)?;
                api.cutensorDestroy(handle)?;
                return Ok("usable".to_owned());
            }
            _ => return Ok("-".to_owned()),
        }
    }
    Ok(count.to_string())
}

include!(concat!(env!("OUT_DIR"), "/each_binding.rs"));

fn main() {
    let mut rows: Vec<Row> = Vec::new();
    macro_rules! add_row {
        ($file:ident, $key:literal, $feature:literal, $($module:ident)::+) => {
            rows.push(row!($feature, $($module)::+));
        };
    }
    each_binding!(add_row);

    println!("gpu-infer-sys {} on {ARCH} {OS}\n", env!("CARGO_PKG_VERSION"));
    let headings = HEADINGS.map(String::from);
    let table: Vec<&[String]> =
        [&headings[..]].into_iter().chain(rows.iter().map(|row| &row.cells[..])).collect();
    let width =
        |column: usize| table.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    for cells in &table {
        let padded =
            cells.iter().enumerate().map(|(column, cell)| format!("{cell:0$}  ", width(column)));
        println!("{}", padded.collect::<String>().trim_end());
    }
    for row in rows.iter().filter(|row| !row.details.is_empty()) {
        println!("\n{}: {}", row.cells[0], row.details);
    }
}
