use super::*;
use crate::allocations::{self, Range};
use crate::wave::{SCRATCH_APERTURE, SHARED_APERTURE};

/// Each lane has this many bytes to itself.
pub const STRIDE: usize = 1024;
const BYTES: usize = LANES * STRIDE;
/// The instructions' own offset.
pub const OFFSET: usize = 16;

impl Bench {
    /// One random buffer is the shared memory, a live allocation, and a descriptor's records. v10 has
    /// each lane's offset, v[12:13] its address, s[0:1] the base and s[4:7] the descriptor.
    pub fn with_memory(&mut self) -> Vec<u8> {
        if self.wave.shared.is_empty() {
            self.wave.shared = vec![0; BYTES];
            // SAFETY: only this bench's wave uses the range, and it has the buffer.
            unsafe {
                allocations::add(
                    Range { start: self.wave.shared.as_ptr() as u64, size: BYTES as u64 },
                    false,
                )
            };
        }
        self.random.fill(&mut self.wave.shared);
        let start = self.wave.shared.as_ptr() as u64;
        self.set(10, std::array::from_fn(|lane| (lane * STRIDE) as u64));
        self.set(12, self.get(10).map(|offset| start + offset));
        self.wave.set_pair(0, start);
        self.wave.set_pair(4, start);
        self.wave.s[6..8].copy_from_slice(&[BYTES as u32, 0]);
        self.wave.shared.clone()
    }

    /// From v0 on, four bytes to a register.
    fn bytes_of(&self, lane: usize) -> Vec<u8> {
        (0..8).flat_map(|register| self.wave.v[register][lane].to_le_bytes()).collect()
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        allocations::remove(Range { start: self.wave.shared.as_ptr() as u64, size: BYTES as u64 });
    }
}

/// The size of what a mnemonic moves, whether it has a sign, and its offsets.
fn shape(name: &str) -> (usize, bool, Vec<usize>) {
    let ty = name.split('_').nth(2).unwrap();
    let size = match ty {
        "byte" | "ubyte" | "sbyte" => 1,
        "short" | "ushort" | "sshort" => 2,
        "dword" => 4,
        _ => ty.strip_prefix("dwordx").map_or_else(
            || ty[1..].parse::<usize>().unwrap() / 8,
            |n| 4 * n.parse::<usize>().unwrap(),
        ),
    };
    let offsets = match name {
        _ if name.contains("2st64") => vec![64 * size, 0],
        _ if name.contains("2_b") => vec![size, 0],
        _ => vec![OFFSET],
    };
    (size, ["sbyte", "sshort", "i8", "i16"].contains(&ty), offsets)
}

fn lines(name: &str, size: usize, is_load: bool) -> Vec<String> {
    let operands: &[&str] = match (name.split('_').next().unwrap(), is_load) {
        ("ds", true) if name.contains("read2") => &["v0, v10 offset0:1"],
        ("ds", false) if name.contains("write2") => {
            &[if size == 4 { "v10, v0, v1 offset0:1" } else { "v10, v[0:1], v[2:3] offset0:1" }]
        }
        ("ds", true) => &["v0, v10 offset:16"],
        ("ds", false) => &["v10, v0 offset:16"],
        ("global", true) => &["v0, v[12:13], off offset:16 glc", "v0, v10, s[0:1] offset:16"],
        ("global", false) => &["v[12:13], v0, off offset:16 slc", "v10, v0, s[0:1] offset:16"],
        ("flat", true) => &["v0, v[12:13] offset:16"],
        ("flat", false) => &["v[12:13], v0 offset:16"],
        _ => &["v0, v10, s[4:7], 4 offen offset:12"],
    };
    operands.iter().map(|operands| format!("{name} {operands}")).collect()
}

#[test]
fn loads_and_stores_move_their_bytes_and_no_others() {
    family(crate::instructions::memory::add, |bench| {
        for name in bench.unrun.clone() {
            let (size, is_signed, offsets) = shape(&name);
            if name.starts_with("s_") {
                let memory = bench.with_memory();
                bench.run(&format!("{name} s[16:31], s[0:1], 0x10"));
                assert!(
                    bench.wave.s[16..16 + size / 4]
                        .iter()
                        .flat_map(|word| word.to_le_bytes())
                        .eq(memory[16..16 + size].to_vec())
                );
                continue;
            }
            let is_load = name.contains("load") || name.contains("read");
            let (first, last) = if name.ends_with("_hi") {
                (2, 4)
            } else {
                (0, if name.ends_with("d16") { 2 } else { 4 })
            };
            for line in lines(&name, size, is_load).iter().cycle().take(4) {
                let (mut memory, active) = (bench.with_memory(), bench.choose_lanes());
                (0..4).for_each(|pair| _ = bench.fill(2 * pair, Type::named("u64")));
                let mut registers: Vec<Vec<u8>> =
                    (0..LANES).map(|lane| bench.bytes_of(lane)).collect();
                bench.run(line);
                for (lane, (part, offset)) in lanes_of(active)
                    .flat_map(|lane| offsets.iter().enumerate().map(move |part| (lane, part)))
                {
                    let (own, place) =
                        (&mut registers[lane], &mut memory[lane * STRIDE + offset..][..size]);
                    if is_load && size < 4 {
                        own[..4].fill(0);
                        own[first..last].fill(if is_signed && place[size - 1] > 127 {
                            255
                        } else {
                            0
                        });
                    }
                    let own = &mut own[first + part * size..][..size];
                    if is_load { own.copy_from_slice(place) } else { place.copy_from_slice(own) }
                }
                assert!(bench.wave.shared == memory, "{line}");
                assert!((0..LANES).all(|lane| bench.bytes_of(lane) == registers[lane]), "{line}");
            }
        }
    });
}

#[test]
fn a_buffer_gives_zero_beyond_its_records_and_drops_a_store_there() {
    let mut bench = Bench::of(Table::of(&[crate::instructions::memory::add]));
    let mut memory = bench.with_memory();
    bench.wave.s[6] = 4;
    bench.run("buffer_load_dwordx2 v[0:1], v10, s[4:7], 0 offen");
    let word = u32::from_le_bytes(memory[..4].try_into().unwrap());
    assert_eq!(bench.get(0), std::array::from_fn(|lane| if lane == 0 { word.into() } else { 0 }));
    bench.run("buffer_store_dwordx2 v[2:3], v10, s[4:7], 0 offen");
    memory[..4].fill(0);
    assert!(bench.wave.shared == memory);
}

#[test]
fn a_flat_address_reaches_shared_memory_and_the_lanes_own_scratch_and_no_further() {
    let mut bench = Bench::of(Table::of(&[crate::instructions::memory::add]));
    let memory = bench.with_memory();
    bench.set(12, bench.get(10).map(|offset| SHARED_APERTURE << 32 | offset));
    bench.run("flat_load_ubyte v0, v[12:13]");
    assert_eq!(bench.wave.v[0], std::array::from_fn(|lane| memory[lane * STRIDE].into()));
    assert!(
        bench
            .attempt("flat_load_ubyte v0, v[12:13] offset:1024")
            .unwrap_err()
            .contains("shared memory")
    );

    bench.wave.scratch = vec![0; 8 * LANES];
    bench.set(12, [SCRATCH_APERTURE << 32; LANES]);
    bench.run("flat_store_dword v[12:13], v10 offset:4");
    bench.wave.s[4..8].copy_from_slice(&[0, 0, u32::MAX, 1 << 23]);
    bench.run("buffer_load_dword v0, off, s[4:7], 0x100");
    assert_eq!(bench.wave.v[0], bench.wave.v[10]);
    assert!(
        bench.attempt("flat_store_dword v[12:13], v10 offset:5").unwrap_err().contains("scratch")
    );
}
