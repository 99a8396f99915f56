//! What HIP does not tell of an image: how long it is, and how much constant memory it has.

use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{LittleEndian as LE, ReadRef, SectionIndex, U16, U32, U64};
use std::ops::Range;

const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_BUNDLE: &[u8] = b"CCOB";

/// An image whose end is not known yet.
#[derive(Clone, Copy)]
struct Unbounded(*const u8);

impl<'a> ReadRef<'a> for Unbounded {
    fn len(self) -> Result<u64, ()> {
        Ok(u64::MAX)
    }

    fn read_bytes_at(self, offset: u64, size: u64) -> Result<&'a [u8], ()> {
        // SAFETY: only `length_at` makes one, and `length` reads only what the image says that it has.
        Ok(unsafe { std::slice::from_raw_parts(self.0.add(offset as usize), size as usize) })
    }

    fn read_bytes_at_until(self, _: Range<u64>, _: u8) -> Result<&'a [u8], ()> {
        Err(())
    }
}

/// # Safety
/// `start` must be that of a whole image, or of a C string.
pub unsafe fn length_at(start: *const u8) -> Option<usize> {
    length(Unbounded(start))
}

/// `None` for what is no image of AMD's. It reads nothing beyond the first byte that does not fit.
pub fn length<'a>(image: impl ReadRef<'a>) -> Option<usize> {
    let starts_with =
        |magic: &[u8]| (0..).zip(magic).all(|(at, byte)| image.read_at(at) == Ok(byte));
    let length = if starts_with(&elf::ELFMAG) {
        elf_length(image)?
    } else if starts_with(BUNDLE) {
        bundle_length(image)?
    } else if starts_with(COMPRESSED_BUNDLE) {
        match image.read_at::<U16<LE>>(4).ok()?.get(LE) {
            2 => image.read_at::<U32<LE>>(8).ok()?.get(LE).into(),
            3 => number(image, 8)?,
            _ => return None,
        }
    } else {
        return None;
    };
    length.try_into().ok()
}

fn elf_length<'a>(image: impl ReadRef<'a>) -> Option<u64> {
    let header = FileHeader64::<LE>::parse(image).ok()?;
    let sections = header.section_headers(LE, image).ok()?;
    let mut end = header.e_shoff(LE).checked_add(size_of_val(sections) as u64)?;
    for (offset, size) in sections.iter().filter_map(|section| section.file_range(LE)) {
        end = end.max(offset.checked_add(size)?);
    }
    (end > 0).then_some(end)
}

/// Each entry has its offset, its size, and its target's name after that name's length.
fn bundle_length<'a>(image: impl ReadRef<'a>) -> Option<u64> {
    let mut entry = BUNDLE.len() as u64 + 8;
    let mut end = entry;
    for _ in 0..number(image, entry - 8)? {
        end = end.max(number(image, entry)?.checked_add(number(image, entry + 8)?)?);
        entry = (entry + 24).checked_add(number(image, entry + 16)?)?;
    }
    Some(end.max(entry))
}

fn number<'a>(image: impl ReadRef<'a>, at: u64) -> Option<u64> {
    Some(image.read_at::<U64<LE>>(at).ok()?.get(LE))
}

/// The read-only objects of an ELF image, but for the compiler's own.
pub fn constant_bytes(image: &[u8]) -> Option<u64> {
    let sections = FileHeader64::<LE>::parse(image).ok()?.sections(LE, image).ok()?;
    let symbols = sections.symbols(LE, image, elf::SHT_SYMTAB).ok()?;
    let constant_size = |symbol: &elf::Sym64<LE>| {
        let section = sections.section(SectionIndex(symbol.st_shndx(LE).into())).ok()?;
        let is_constant = symbol.st_type() == elf::STT_OBJECT
            && section.sh_flags(LE) & u64::from(elf::SHF_WRITE) == 0;
        let name = symbols.symbol_name(LE, symbol).ok()?;
        let is_the_programs = !name.ends_with(b".kd") && !name.starts_with(b"__");
        (is_constant && is_the_programs).then_some(symbol.st_size(LE))
    };
    Some(symbols.iter().filter_map(constant_size).fold(0, u64::saturating_add))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    fn compiled(source: &str) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("image.c"), source).unwrap();
        let status = Command::new("cc").args(["-c", "image.c"]).current_dir(&folder).status();
        assert!(status.unwrap().success());
        std::fs::read(folder.path().join("image.o")).unwrap()
    }

    #[test]
    fn an_images_length_is_read_from_each_of_its_formats() {
        let words =
            |words: &[u64]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
        let bundle =
            [super::BUNDLE, &words(&[2, 200, 0, 4]), b"host", &words(&[4096, 77, 3]), b"gpu"];
        let elf = compiled("int counter = 41;");
        for (start, length) in [
            (elf.clone(), Some(elf.len())),
            (bundle.concat(), Some(4173)),
            ([b"CCOB\x02\0\x01\0", &*words(&[1 << 32 | 500])].concat(), Some(500)),
            ([b"CCOB\x03\0\x01\0", &*words(&[1 << 32 | 500])].concat(), Some(1 << 32 | 500)),
            (b"// PTX".to_vec(), None),
        ] {
            assert_eq!(super::length(&*start), length);
        }
    }

    #[test]
    fn an_images_constants_are_its_own_read_only_objects() {
        let source =
            "const int table[16] = {1}, __private = 1; int counter = 41; void kernel(void) {}";
        assert_eq!(super::constant_bytes(&compiled(source)), Some(64));
    }
}
