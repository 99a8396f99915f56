//! 64-bit little-endian ELF libraries, in a file or in memory. Only the tables that the dynamic loader
//! uses are read, since a library in memory has no section headers.

use super::{CUT_SHORT, Identity, check_machine};
use object::elf::{self, Dyn64, FileHeader64, Sym64};
use object::read::elf::{FileHeader, GnuHashTable, HashTable, Sym};
use object::{FileKind, LittleEndian as LE, Pod, ReadRef};

pub const MACHINES: &[(u16, &str)] = &[(elf::EM_X86_64, "x86_64"), (elf::EM_AARCH64, "aarch64")];

pub type Header = FileHeader64<LE>;

/// A part of a library that is mapped at `address`, and is read from `offset`.
pub struct Segment {
    pub address: u64,
    pub offset: u64,
    pub size: u64,
}

/// Gives the bytes at an offset, and of a length, that lie within one segment.
pub type Bytes<'a> = &'a dyn Fn(u64, u64) -> Option<&'a [u8]>;

pub fn identify<'a>(file: impl ReadRef<'a>, arch: &str, marker: &str) -> Result<Identity, String> {
    let header = match (Header::parse(file), FileKind::parse(file)) {
        (Ok(header), _) if header.is_little_endian() => header,
        (_, Ok(FileKind::Elf32)) => return Err(format!("is 32-bit, not for {arch}")),
        (Err(_), _) if file.read_bytes_at(0, 4) == Ok(&elf::ELFMAG) => return Err(CUT_SHORT.into()),
        _ => return Err(format!("is not an ELF library for {arch}")),
    };
    check_machine(header.e_machine(LE), MACHINES, arch)?;
    if header.e_type(LE) != elf::ET_DYN {
        return Err("is not a shared library".to_owned());
    }

    let headers = header.program_headers(LE, file).map_err(|_| CUT_SHORT)?;
    let of_type = |wanted: u32| {
        headers.iter().filter(move |part| part.p_type.get(LE) == wanted).map(|part| Segment {
            address: part.p_vaddr.get(LE),
            offset: part.p_offset.get(LE),
            size: part.p_filesz.get(LE),
        })
    };
    let segments: Vec<Segment> = of_type(elf::PT_LOAD).collect();
    // Mapping past a file's end raises SIGBUS.
    if segments.iter().any(|part| part.offset.saturating_add(part.size) > file.len().unwrap_or(0)) {
        return Err(CUT_SHORT.to_owned());
    }
    let bytes = |offset: u64, length: u64| file.read_bytes_at(offset, length).ok();
    let dynamic = of_type(elf::PT_DYNAMIC).next();
    let dynamic = dynamic.and_then(|table| Dynamic::read(&bytes, &segments, &table, 0));
    let dynamic = dynamic.ok_or("is damaged; install it again")?;
    Ok(dynamic.identity(dynamic.symbol(marker).is_some()))
}

/// A library's dynamic table.
pub struct Dynamic<'a> {
    bytes: Bytes<'a>,
    segments: &'a [Segment],
    entries: &'a [Dyn64<LE>],
    /// Where the library is mapped, from which its addresses count.
    base: u64,
}

impl<'a> Dynamic<'a> {
    pub fn read(
        bytes: Bytes<'a>,
        segments: &'a [Segment],
        table: &Segment,
        base: u64,
    ) -> Option<Self> {
        let dynamic = Self { bytes, segments, entries: &[], base };
        let all: &[Dyn64<LE>] =
            dynamic.table(table.address, table.size / size_of::<Dyn64<LE>>() as u64)?;
        let end = all.iter().position(|entry| entry.d_tag.get(LE) == elf::DT_NULL.into())?;
        Some(Self { entries: &all[..end], ..dynamic })
    }

    pub fn identity(&self, defines_marker: bool) -> Identity {
        let text = |offset: u64| {
            let rest = self.strings()?.get(offset as usize..)?;
            Some(std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_string_lossy().into_owned())
        };
        let needs: Vec<String> = self.values(elf::DT_NEEDED).filter_map(text).collect();
        let is_drivers_stub = self.value(elf::DT_SYMBOLIC).is_some() && needs.is_empty();
        // NVML's runs a command for its warning, and has no way to reach the kernel.
        let mentions = |name: &str| self.named(name).next().is_some();
        let is_stub =
            is_drivers_stub || (defines_marker && mentions("popen") && !mentions("ioctl"));
        Identity { name: self.value(elf::DT_SONAME).and_then(text), defines_marker, is_stub, needs }
    }

    /// The address of a symbol that this library itself defines.
    pub fn symbol(&self, name: &str) -> Option<u64> {
        Some(self.named(name).find(|symbol| !symbol.is_undefined(LE))?.st_value(LE))
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &'a Sym64<LE>> {
        let (strings, wanted) =
            (self.strings().unwrap_or_default(), [name.as_bytes(), b"\0"].concat());
        let symbols =
            || self.table::<Sym64<LE>>(self.address(elf::DT_SYMTAB)?, self.symbol_count()?.into());
        symbols().unwrap_or_default().iter().filter(move |symbol| {
            strings.get(symbol.st_name(LE) as usize..).is_some_and(|name| name.starts_with(&wanted))
        })
    }

    /// Only a hash table tells it.
    fn symbol_count(&self) -> Option<u32> {
        match self.up_to_the_next_table(elf::DT_GNU_HASH) {
            Some(table) => GnuHashTable::<Header>::parse(LE, table).ok()?.symbol_table_length(LE),
            None => {
                let table = self.up_to_the_next_table(elf::DT_HASH)?;
                Some(HashTable::<Header>::parse(LE, table).ok()?.symbol_table_length())
            }
        }
    }

    /// For a table whose size is not given. Its segment may also hold all of the library's code.
    fn up_to_the_next_table(&self, tag: u32) -> Option<&'a [u8]> {
        let start = self.address(tag)?;
        let segment = self.segment_at(start)?;
        let others = [elf::DT_SYMTAB, elf::DT_STRTAB, elf::DT_VERSYM, elf::DT_RELA];
        let sizes = others.into_iter().filter_map(|tag| self.address(tag)?.checked_sub(start));
        self.table(start, sizes.fold(segment.size - (start - segment.address), u64::min))
    }

    fn strings(&self) -> Option<&'a [u8]> {
        self.table(self.address(elf::DT_STRTAB)?, self.value(elf::DT_STRSZ)?)
    }

    fn table<T: Pod>(&self, address: u64, count: u64) -> Option<&'a [T]> {
        let segment = self.segment_at(address)?;
        let within = address - segment.address;
        let length = count.checked_mul(size_of::<T>() as u64)?;
        if length > segment.size - within {
            return None;
        }
        object::slice_from_all_bytes((self.bytes)(segment.offset + within, length)?).ok()
    }

    fn segment_at(&self, address: u64) -> Option<&Segment> {
        let holds = |segment: &&Segment| {
            address.checked_sub(segment.address).is_some_and(|within| within < segment.size)
        };
        self.segments.iter().find(holds)
    }

    fn value(&self, tag: u32) -> Option<u64> {
        self.values(tag).next()
    }

    fn values(&self, tag: u32) -> impl Iterator<Item = u64> {
        let entries = self.entries.iter().filter(move |entry| entry.d_tag.get(LE) == tag.into());
        entries.map(|entry| entry.d_val.get(LE))
    }

    /// glibc adds the base to the addresses in a table that it has mapped, and musl does not.
    fn address(&self, tag: u32) -> Option<u64> {
        let value = self.value(tag)?;
        Some(value.checked_sub(self.base).unwrap_or(value))
    }
}
