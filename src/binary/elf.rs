//! 64-bit little-endian ELF libraries, in a file or in memory. It reads only what the dynamic
//! loader does, so it needs no section headers.

use super::{CUT_SHORT, Identity, Segment, Source, c_string, check_machine, locate, number};

pub const PT_LOAD: u32 = 1;
pub const PT_DYNAMIC: u32 = 2;
const ET_DYN: u64 = 3;
pub const MACHINES: &[(u64, &str)] = &[(62, "x86_64"), (183, "aarch64")];

const PROGRAM_HEADER_SIZE: u64 = 56;
const SYMBOL_SIZE: u64 = 24;
/// Far more entries than any real table or hash chain has, so that a damaged one ends.
const LONGEST_WALK: u64 = 4096;

pub fn identify(file: Source, size: u64, arch: &str, marker: &str) -> Result<Identity, String> {
    let mut magic = [0; 6];
    match file(0, &mut magic).map(|()| magic) {
        Some([0x7f, b'E', b'L', b'F', 2, 1]) => {}
        Some([0x7f, b'E', b'L', b'F', 1, _]) => return Err(format!("is 32-bit, not for {arch}")),
        None if size == 0 => return Err("is empty".to_owned()),
        _ => return Err(format!("is not an ELF library for {arch}")),
    }
    check_machine(number(file, 0, 18, 2).ok_or(CUT_SHORT)?, MACHINES, arch)?;
    if number(file, 0, 16, 2) != Some(ET_DYN) {
        return Err("is not a shared library".to_owned());
    }
    let (segments, address) = layout(file, size).ok_or(CUT_SHORT)?;
    let memory =
        |address: u64, into: &mut [u8]| file(locate(&segments, address, into.len())?, into);
    let dynamic = Dynamic::read(&memory, address, 0).ok_or("is damaged; install it again")?;
    Ok(dynamic.identity(dynamic.symbol(marker).is_some()))
}

/// The segments to map, and the dynamic table's address. Mapping past the end raises SIGBUS.
fn layout(file: Source, file_size: u64) -> Option<(Vec<Segment>, u64)> {
    let (table, count) = (number(file, 0, 32, 8)?, number(file, 0, 56, 2)?);
    let (mut segments, mut dynamic) = (Vec::new(), 0);
    for index in 0..count {
        let header = table.checked_add(index * PROGRAM_HEADER_SIZE)?;
        let field = |offset: u64| number(file, header, offset, 8);
        match number(file, header, 0, 4)? as u32 {
            PT_LOAD => {
                let (offset, address, size) = (field(8)?, field(16)?, field(32)?);
                if offset.checked_add(size)? > file_size {
                    return None;
                }
                segments.push(Segment { address, offset, size });
            }
            PT_DYNAMIC => dynamic = field(16)?,
            _ => {}
        }
    }
    Some((segments, dynamic))
}

/// A library's dynamic table. Addresses count from its base, and zero means that there is none.
pub struct Dynamic<'a> {
    memory: Source<'a>,
    strings: u64,
    symbols: u64,
    gnu_hash: u64,
    old_hash: u64,
    soname: Option<u64>,
    needs_others: bool,
    binds_to_itself: bool,
}

impl<'a> Dynamic<'a> {
    /// `base` is where the library is mapped, since glibc adds that to the table's addresses.
    pub fn read(memory: Source<'a>, address: u64, base: u64) -> Option<Self> {
        let mut table = Self {
            memory,
            strings: 0,
            symbols: 0,
            gnu_hash: 0,
            old_hash: 0,
            soname: None,
            needs_others: false,
            binds_to_itself: false,
        };
        for index in 0..LONGEST_WALK {
            let value = number(memory, address, index * 16 + 8, 8)?;
            let relative = if value >= base { value - base } else { value };
            match number(memory, address, index * 16, 8)? {
                0 => return Some(table),                  // DT_NULL
                1 => table.needs_others = true,           // DT_NEEDED
                4 => table.old_hash = relative,           // DT_HASH
                5 => table.strings = relative,            // DT_STRTAB
                6 => table.symbols = relative,            // DT_SYMTAB
                14 => table.soname = Some(value),         // DT_SONAME
                16 => table.binds_to_itself = true,       // DT_SYMBOLIC
                0x6fff_fef5 => table.gnu_hash = relative, // DT_GNU_HASH
                _ => {}
            }
        }
        None
    }

    pub fn identity(&self, defines_marker: bool) -> Identity {
        let name = self.soname.and_then(|offset| self.string(offset));
        Identity { name, defines_marker, is_stub: self.binds_to_itself && !self.needs_others }
    }

    /// The address of a symbol that this library itself defines.
    pub fn symbol(&self, name: &str) -> Option<u64> {
        match (self.gnu_hash, self.old_hash) {
            (0, 0) => None,
            (0, _) => self.in_old_table(name),
            _ => self.in_gnu_table(name),
        }
    }

    fn in_gnu_table(&self, name: &str) -> Option<u64> {
        let mut hash: u32 = 5381;
        for byte in name.bytes() {
            hash = hash.wrapping_mul(33).wrapping_add(byte.into());
        }
        let word = |index: u64| number(self.memory, self.gnu_hash, index * 4, 4);
        let (bucket_count, first_symbol, buckets) = (word(0)?, word(1)?, 4 + 2 * word(2)?);
        let start = word(buckets + u64::from(hash).checked_rem(bucket_count)?)?;
        for index in start..start + LONGEST_WALK {
            let link = word(buckets + bucket_count + index.checked_sub(first_symbol)?)?;
            let found =
                if link | 1 == u64::from(hash | 1) { self.defined(index, name) } else { None };
            if found.is_some() || link & 1 == 1 {
                return found;
            }
        }
        None
    }

    fn in_old_table(&self, name: &str) -> Option<u64> {
        let mut hash: u32 = 0;
        for byte in name.bytes() {
            hash = (hash << 4).wrapping_add(byte.into());
            hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fff_ffff;
        }
        let word = |index: u64| number(self.memory, self.old_hash, index * 4, 4);
        let bucket_count = word(0)?;
        let mut index = word(2 + u64::from(hash).checked_rem(bucket_count)?)?;
        for _ in 0..LONGEST_WALK {
            let found = self.defined(index, name);
            if found.is_some() || index == 0 {
                return found;
            }
            index = word(2 + bucket_count + index)?;
        }
        None
    }

    fn defined(&self, index: u64, name: &str) -> Option<u64> {
        let field = |offset: u64, size: usize| {
            number(self.memory, self.symbols, index * SYMBOL_SIZE + offset, size)
        };
        let is_defined = field(6, 2)? != 0;
        if is_defined && self.string(field(0, 4)?)? == name { field(8, 8) } else { None }
    }

    fn string(&self, offset: u64) -> Option<String> {
        c_string(self.memory, self.strings.checked_add(offset)?)
    }
}
