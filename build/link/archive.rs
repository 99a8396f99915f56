//! Judges a static or import library that has no shared one beside it to tell its version.

use crate::Result;
use crate::binary::{check_machine, elf};
use crate::catalogue::Library;
use object::LittleEndian;
use object::read::archive::ArchiveFile;
use object::read::elf::FileHeader;
use std::fs;
use std::path::Path;

pub fn check(file: &Path, library: &Library, arch: &str) -> Result<()> {
    const NO_INDEX: &str = "is not an archive with an index";
    let bytes = fs::read(file).map_err(|error| format!("cannot be read: {error}"))?;
    let archive = ArchiveFile::parse(&*bytes).map_err(|_| NO_INDEX)?;
    let index = archive.symbols().ok().flatten().ok_or(NO_INDEX)?;
    let symbols: Vec<&[u8]> = index.flatten().map(|symbol| symbol.name()).collect();
    let defines = |symbol: &str| symbols.contains(&symbol.as_bytes());
    if !defines(library.marker) {
        return Err(format!("is another library: it does not define {}", library.marker));
    }
    if let Some(symbol) = library.archive_marker.filter(|symbol| !defines(symbol)) {
        return Err(format!("is of another version: it does not define {symbol}"));
    }
    let mut members = archive.members().flatten().flat_map(|member| member.data(&*bytes));
    match members.find_map(|member| elf::Header::parse(member).ok()) {
        Some(header) => check_machine(header.e_machine(LittleEndian), elf::MACHINES, arch),
        None => Ok(()),
    }
}
