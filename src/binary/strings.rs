//! The libraries that a file opens by itself, which no table of it lists.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const LONGEST_NAME: usize = 64;

/// The libraries' names that start with `start` and stand in the file as C strings.
pub fn names_inside(file: &Path, start: &str) -> Vec<String> {
    let mut names = Vec::new();
    if file.is_file() {
        // The scan ends with an error, at the end of the file.
        let _ = scan(file, start, &mut names);
    }
    names.retain(|name| (name.contains(".so") || name.ends_with(".dll")) && !name.contains(' '));
    names
}

fn scan(file: &Path, start: &str, found: &mut Vec<String>) -> io::Result<()> {
    let mut reader = BufReader::new(File::open(file)?);
    let mut text = [start.as_bytes()[0]; LONGEST_NAME];
    loop {
        reader.skip_until(text[0])?;
        reader.read_exact(&mut text[1..])?;
        reader.seek_relative(1 - LONGEST_NAME as i64)?;
        if text.starts_with(start.as_bytes()) {
            let name = CStr::from_bytes_until_nul(&text).unwrap_or_default();
            found.push(name.to_string_lossy().into_owned());
        }
    }
}
