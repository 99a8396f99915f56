//! Loads and stores.

use super::address::{Address, Space};
use super::lanewise::Pure;
use super::{Run, Table};
use crate::Fault;
use crate::text::Text;
use crate::value::Value;
use crate::wave::{LANES, Wave, join, lanes_of};

pub fn add(table: &mut Table) {
    for (prefix, space) in
        [("global", Space::Global), ("flat", Space::Flat), ("buffer", Space::Buffer)]
    {
        let loads = [
            "ubyte",
            "sbyte",
            "ushort",
            "sshort",
            "ubyte_d16",
            "ubyte_d16_hi",
            "sbyte_d16",
            "sbyte_d16_hi",
            "short_d16",
            "short_d16_hi",
        ];
        narrow_loads(table, space, loads.map(|name| format!("{prefix}_load_{name}")));
        let stores = ["byte", "byte_d16_hi", "short", "short_d16_hi"];
        narrow_stores(table, space, stores.map(|name| format!("{prefix}_store_{name}")));
        for (words, name) in (1..).zip(["dword", "dwordx2", "dwordx3", "dwordx4"]) {
            table.add(format!("{prefix}_load_{name}"), move |text| load(text, space, words));
            table.add(format!("{prefix}_store_{name}"), move |text| store(text, space, words));
        }
    }
    let loads = [
        "u8",
        "i8",
        "u16",
        "i16",
        "u8_d16",
        "u8_d16_hi",
        "i8_d16",
        "i8_d16_hi",
        "u16_d16",
        "u16_d16_hi",
    ];
    narrow_loads(table, Space::Shared, loads.map(|name| format!("ds_read_{name}")));
    let stores = ["b8", "b8_d16_hi", "b16", "b16_d16_hi"];
    narrow_stores(table, Space::Shared, stores.map(|name| format!("ds_write_{name}")));
    for words in 1..=4 {
        table.add(format!("ds_read_b{}", 32 * words), move |text| load(text, Space::Shared, words));
        table.add(format!("ds_write_b{}", 32 * words), move |text| {
            store(text, Space::Shared, words)
        });
    }
    for words in 1..=2 {
        for (name, scale) in [("2", 1), ("2st64", 64)] {
            table.add(format!("ds_read{name}_b{}", 32 * words), move |text| {
                load_two(text, words, scale)
            });
            table.add(format!("ds_write{name}_b{}", 32 * words), move |text| {
                store_two(text, words, scale)
            });
        }
    }
    for (words, name) in [(1, ""), (2, "x2"), (4, "x4"), (8, "x8"), (16, "x16")] {
        table.add(format!("s_load_dword{name}"), move |text| scalar_load(text, words));
    }
}

/// With error-correcting memory, as here, a `d16` load clears its register's other half.
fn narrow_loads(table: &mut Table, space: Space, names: [String; 10]) {
    type Widen = fn(u16) -> u32;
    let forms: [(u64, Widen); 10] = [
        (1, |byte| byte.into()),
        (1, |byte| byte as i8 as u32),
        (2, |short| short.into()),
        (2, |short| short as i16 as u32),
        (1, |byte| byte.into()),
        (1, |byte| u32::from(byte) << 16),
        (1, |byte| byte as i8 as u32 & 0xffff),
        (1, |byte| (byte as i8 as u32) << 16),
        (2, |short| short.into()),
        (2, |short| u32::from(short) << 16),
    ];
    for (name, (size, widen)) in names.into_iter().zip(forms) {
        table.add(name, move |text| {
            let (to, address) = (text.vector(0)?, Address::parse(text, space, 1)?);
            Ok(Box::new(move |wave| {
                each_place(wave, &address, size, move |wave, lane, place| {
                    // SAFETY: a place that is not null is valid for `size` bytes.
                    wave.v[to][lane] = widen(unsafe {
                        match size {
                            _ if place.is_null() => 0,
                            1 => place.cast::<u8>().read().into(),
                            _ => place.cast::<u16>().read_unaligned(),
                        }
                    });
                })
            }))
        });
    }
}

fn narrow_stores(table: &mut Table, space: Space, names: [String; 4]) {
    for (name, (size, shift)) in names.into_iter().zip([(1, 0), (1, 16), (2, 0), (2, 16)]) {
        table.add(name, move |text| {
            let (from, address) = stored(text, space)?;
            Ok(Box::new(move |wave| {
                each_place(wave, &address, size, move |wave, lane, place| {
                    let value = wave.v[from][lane] >> shift;
                    // SAFETY: a place that is not null is valid for `size` bytes.
                    unsafe {
                        match size {
                            _ if place.is_null() => {}
                            1 => place.cast::<u8>().write(value as u8),
                            _ => place.cast::<u16>().write_unaligned(value as u16),
                        }
                    }
                })
            }))
        });
    }
}

/// The first register of what is stored, and its address.
fn stored(text: &mut Text, space: Space) -> Result<(usize, Address), Fault> {
    let (data, address) = if space == Space::Buffer { (0, 1) } else { (1, 0) };
    Ok((text.vector(data)?, Address::parse(text, space, address)?))
}

/// `access` gets the lane, and its place, which is null beyond a buffer's records.
#[inline(always)]
pub fn each_place(
    wave: &mut Wave,
    address: &Address,
    size: u64,
    access: impl Fn(&mut Wave, usize, *mut u32) + Pure,
) -> Result<(), Fault> {
    let places = &mut [0; LANES];
    address.find(wave, size, places)?;
    match wave.exec() {
        u64::MAX => (0..LANES).for_each(|lane| access(wave, lane, places[lane] as *mut u32)),
        exec => lanes_of(exec).for_each(|lane| access(wave, lane, places[lane] as *mut u32)),
    }
    Ok(())
}

/// Each word of a buffer's access is held against its records alone.
fn load(text: &mut Text, space: Space, words: usize) -> Result<Run, Fault> {
    let (to, address) = (text.vector(0)?, Address::parse(text, space, 1)?);
    Ok(Box::new(move |wave| {
        if space != Space::Buffer {
            return load_words(wave, &address, to, words);
        }
        let address = address.saved(wave);
        (0..words)
            .try_for_each(|word| load_words(wave, &address.moved_by(4 * word as i64), to + word, 1))
    }))
}

fn store(text: &mut Text, space: Space, words: usize) -> Result<Run, Fault> {
    let (from, address) = stored(text, space)?;
    Ok(Box::new(move |wave| {
        if space != Space::Buffer {
            return store_words(wave, &address, from, words);
        }
        (0..words).try_for_each(|word| {
            store_words(wave, &address.moved_by(4 * word as i64), from + word, 1)
        })
    }))
}

/// Two offsets, in units of the value's size times `scale`.
fn offsets(text: &mut Text, words: usize, scale: i64) -> Result<[i64; 2], Fault> {
    let units = [text.take_number("offset0")?, text.take_number("offset1")?];
    Ok(units.map(|units| units.unwrap_or(0) * 4 * words as i64 * scale))
}

fn load_two(text: &mut Text, words: usize, scale: i64) -> Result<Run, Fault> {
    let (to, [first, second]) = (text.vector(0)?, offsets(text, words, scale)?);
    let address = Address::parse(text, Space::Shared, 1)?;
    Ok(Box::new(move |wave| {
        let address = address.saved(wave);
        load_words(wave, &address.moved_by(first), to, words)?;
        load_words(wave, &address.moved_by(second), to + words, words)
    }))
}

fn store_two(text: &mut Text, words: usize, scale: i64) -> Result<Run, Fault> {
    let (from, [first, second]) =
        ([text.vector(1)?, text.vector(2)?], offsets(text, words, scale)?);
    let address = Address::parse(text, Space::Shared, 0)?;
    Ok(Box::new(move |wave| {
        store_words(wave, &address.moved_by(first), from[0], words)?;
        store_words(wave, &address.moved_by(second), from[1], words)
    }))
}

/// Eight aligned bytes go at once, since collectives send a flag beside its data.
fn load_words(wave: &mut Wave, address: &Address, to: usize, words: usize) -> Result<(), Fault> {
    if words == 1 {
        return each_place(wave, address, 4, move |wave, lane, place| {
            // SAFETY: a place that is not null is valid for the word.
            wave.v[to][lane] = if place.is_null() { 0 } else { unsafe { place.read_unaligned() } };
        });
    }
    each_place(wave, address, 4 * words as u64, move |wave, lane, place| {
        // SAFETY: the place is valid for all the words. Only a buffer's can be null, and has one word.
        unsafe {
            if words % 2 == 0 && place.cast::<u64>().is_aligned() {
                for word in (0..words).step_by(2) {
                    let pair = place.add(word).cast::<u64>().read_volatile();
                    (wave.v[to + word][lane], wave.v[to + word + 1][lane]) =
                        (pair as u32, (pair >> 32) as u32);
                }
            } else {
                (0..words)
                    .for_each(|word| wave.v[to + word][lane] = place.add(word).read_unaligned());
            }
        }
    })
}

fn store_words(wave: &mut Wave, address: &Address, from: usize, words: usize) -> Result<(), Fault> {
    each_place(wave, address, 4 * words as u64, move |wave, lane, place| {
        let value = |word: usize| wave.v[from + word][lane];
        // SAFETY: a place that is not null is valid for all the words.
        unsafe {
            if words % 2 == 0 && place.cast::<u64>().is_aligned() {
                for word in (0..words).step_by(2) {
                    place
                        .add(word)
                        .cast::<u64>()
                        .write_volatile(join(value(word), value(word + 1)));
                }
            } else if !place.is_null() {
                (0..words).for_each(|word| place.add(word).write_unaligned(value(word)));
            }
        }
    })
}

fn scalar_load(text: &mut Text, words: usize) -> Result<Run, Fault> {
    let (to, base, offset) =
        (text.scalar_register(0)?, text.scalar_register(1)?, text.scalar(2, u32::FORMAT)?);
    let more = text.take_number("offset")?.unwrap_or(0);
    text.take_flag("glc");
    Ok(Box::new(move |wave| {
        let address =
            wave.pair(base).wrapping_add(offset.read(wave)).wrapping_add_signed(more) & !3;
        // The compiler reads a lone byte as part of its word, so the last word need only start inside.
        wave.reach.check(address, 4 * words as u64 - 3)?;
        // SAFETY: each word starts in a live allocation, and is aligned, so it lies in that page.
        let loaded = unsafe { std::slice::from_raw_parts(address as *const u32, words) };
        wave.s[to..to + words].copy_from_slice(loaded);
        Ok(())
    }))
}
