//! 64-bit Windows DLLs.

use super::{CUT_SHORT, Identity, check_machine};
use object::pe::{self, ImageDosHeader, ImageFileHeader};
use object::read::pe::{ExportTable, PeFile64};
use object::{LittleEndian as LE, ReadRef};

const MACHINES: &[(u16, &str)] = &[
    (pe::IMAGE_FILE_MACHINE_AMD64, "x86_64"),
    (pe::IMAGE_FILE_MACHINE_ARM64, "aarch64"),
    (pe::IMAGE_FILE_MACHINE_I386, "x86"),
];

pub fn identify<'a>(file: impl ReadRef<'a>, arch: &str, marker: &str) -> Result<Identity, String> {
    let start = ImageDosHeader::parse(file).map_err(|_| "is not a DLL")?;
    // It follows the signature, in a 32-bit file too.
    let header = file.read_at::<ImageFileHeader>(u64::from(start.nt_headers_offset()) + 4);
    check_machine(header.map_err(|()| CUT_SHORT)?.machine.get(LE), MACHINES, arch)?;

    let dll = PeFile64::parse(file).map_err(|_| CUT_SHORT)?;
    if dll.section_table().max_section_file_offset() > file.len().unwrap_or(0) {
        return Err(CUT_SHORT.to_owned());
    }
    let (name, defines_marker) = exports(&dll).map_or((None, false), |exports| {
        let text = |pointer: u32| exports.name_from_pointer(pointer).ok();
        let name = text(exports.directory().name.get(LE)).map(String::from_utf8_lossy);
        let mut names = exports.name_iter().map(|(pointer, _)| text(pointer));
        (name.map(Into::into), names.any(|name| name == Some(marker.as_bytes())))
    });
    Ok(Identity { name, defines_marker, is_stub: false, needs: imports(&dll).unwrap_or_default() })
}

fn imports<'a, R: ReadRef<'a>>(dll: &PeFile64<'a, R>) -> Option<Vec<String>> {
    let directory = dll.data_directory(pe::IMAGE_DIRECTORY_ENTRY_IMPORT)?;
    let (sections, file) = (dll.section_table(), dll.data());
    let (offset, size) = directory.file_range(&sections).ok()?;
    let count = size as usize / size_of::<pe::ImageImportDescriptor>();
    let name = |import: &pe::ImageImportDescriptor| {
        let (start, most) = sections.pe_file_range_at(import.name.get(LE))?;
        let name = file.read_bytes_at_until(start.into()..u64::from(start) + u64::from(most), 0);
        Some(String::from_utf8_lossy(name.ok()?).into_owned())
    };
    Some(file.read_slice_at(offset.into(), count).ok()?.iter().filter_map(name).collect())
}

/// `PeFile::export_table` would read the rest of the table's section too.
fn exports<'a, R: ReadRef<'a>>(dll: &PeFile64<'a, R>) -> Option<ExportTable<'a>> {
    let directory = dll.data_directory(pe::IMAGE_DIRECTORY_ENTRY_EXPORT)?;
    let (offset, size) = directory.file_range(&dll.section_table()).ok()?;
    let bytes = dll.data().read_bytes_at(offset.into(), size.into()).ok()?;
    ExportTable::parse(bytes, directory.virtual_address.get(LE)).ok()
}
