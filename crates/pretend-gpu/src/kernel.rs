//! A launch's packet and its kernel's descriptor, as LLVM's manual for AMDGPU lays them out, and the
//! registers that a wave starts with.

use crate::value::field;
use crate::wave::{EXEC, LANES, State, Wave, each_lane};

/// `hsa_kernel_dispatch_packet_t`.
#[repr(C)]
pub struct Packet {
    _header: [u16; 2],
    block: [u16; 3],
    _reserved: u16,
    /// In threads, so the last block along an axis may be smaller.
    grid: [u32; 3],
    scratch_bytes: u32,
    pub shared_bytes: u32,
    descriptor: u64,
    arguments: u64,
    _rest: [u64; 2],
}

#[repr(C)]
struct Descriptor {
    _sizes: [u32; 4],
    /// From the descriptor itself.
    entry_offset: i64,
    _reserved: [u32; 6],
    resources_1: u32,
    resources_2: u32,
    /// A bit for each value that it wants in its first scalar registers.
    wanted: u16,
    /// The number of its arguments' words that follow those, and the first one.
    preload: u16,
}

/// The descriptor of a buffer in which each lane has a part of its own.
const SCRATCH_DESCRIPTOR: [u32; 4] = [0, 0, u32::MAX, 1 << 23];
/// A kernel with preloaded arguments starts with this many bytes for firmware that cannot preload.
const PRELOAD_HEADER: u64 = 256;

pub struct Kernel<'a> {
    pub packet: &'a Packet,
    descriptor: &'a Descriptor,
    /// The scalar registers that are the same in every wave.
    common: Vec<u32>,
}

impl<'a> Kernel<'a> {
    /// # Safety
    /// The packet must name a loaded kernel, and arguments that fit it.
    pub unsafe fn new(packet: &'a Packet, queue: u64) -> Self {
        // SAFETY: passed on to the caller.
        let descriptor = unsafe { &*(packet.descriptor as *const Descriptor) };
        let words = |bits: u64| [bits as u32, (bits >> 32) as u32];
        let offered: [&[u32]; 7] = [
            &SCRATCH_DESCRIPTOR,
            &words(std::ptr::from_ref(packet) as u64),
            &words(queue),
            &words(packet.arguments),
            // The dispatch's id, and the base of flat scratch.
            &[0, 0],
            &[0, 0],
            &[packet.scratch_bytes],
        ];
        let wanted = (0..).zip(offered).filter(|(bit, _)| descriptor.wanted >> bit & 1 == 1);
        let mut common: Vec<u32> = wanted.flat_map(|(_, words)| words).copied().collect();
        let (count, first) =
            (usize::from(descriptor.preload & 127), usize::from(descriptor.preload >> 7));
        // SAFETY: passed on to the caller.
        let argument = |index: usize| unsafe { (packet.arguments as *const u32).add(index).read() };
        common.extend((first..first + count).map(argument));
        common.resize(field(descriptor.resources_2.into(), 1, 5) as usize, 0);
        Self { packet, descriptor, common }
    }

    fn blocks_along(&self, axis: usize) -> u64 {
        self.packet.grid[axis].div_ceil(self.packet.block[axis].max(1).into()).into()
    }

    pub fn blocks(&self) -> u64 {
        (0..3).map(|axis| self.blocks_along(axis)).fold(1, u64::saturating_mul)
    }

    /// Where the block of this number lies.
    pub fn place(&self, number: u64) -> Place {
        let [x, y] = [0, 1].map(|axis| self.blocks_along(axis));
        let id = [number % x, number / x % y, number / x / y].map(|id| id as u32);
        let extent = |axis: usize| {
            let full = u32::from(self.packet.block[axis]);
            full.min(self.packet.grid[axis] - id[axis] * full)
        };
        Place { id, size: [0, 1, 2].map(extent) }
    }

    /// Readies the block's wave of this index.
    pub fn start(&self, wave: &mut Wave, place: &Place, index: u32) {
        let Descriptor { entry_offset, resources_1, resources_2, preload, .. } = *self.descriptor;
        let header = if preload & 127 == 0 { 0 } else { PRELOAD_HEADER };
        wave.pc = self.packet.descriptor.wrapping_add_signed(entry_offset) + header;
        wave.state = State::Runs;
        wave.flushes = field(resources_1.into(), 16, 2) == 0;
        wave.indexing = [0; 4];
        wave.reach = Default::default();
        wave.scratch.resize(self.packet.scratch_bytes as usize * LANES, 0);

        let [x, y, z] = place.id;
        let offered = [x, y, z, u32::from(index == 0) << 31 | place.waves()];
        let wanted = (7..).zip(offered).filter(|(bit, _)| resources_2 >> bit & 1 == 1);
        // Last comes the wave's offset in scratch.
        let values = self.common.iter().copied().chain(wanted.map(|(_, value)| value)).chain([0]);
        wave.s.iter_mut().zip(values).for_each(|(register, value)| *register = value);

        let first = index * LANES as u32;
        wave.set_pair(EXEC, field(u64::MAX, 0, place.threads() - first));
        let [width, height, _] = place.size;
        wave.v[0] = match place.size {
            [_, 1, 1] => each_lane(|lane| first + lane as u32),
            _ => each_lane(|lane| {
                let (thread, row) = (first + lane as u32, (first + lane as u32) / width);
                (thread % width) | (row % height) << 10 | (row / height) << 20
            }),
        };
    }
}

/// A block's coordinates, and its threads along each axis.
pub struct Place {
    pub id: [u32; 3],
    size: [u32; 3],
}

impl Place {
    fn threads(&self) -> u32 {
        self.size.iter().product()
    }

    pub fn waves(&self) -> u32 {
        self.threads().div_ceil(LANES as u32)
    }
}
