//! Where each lane of a memory instruction reads or writes, and whether it may.

use crate::Fault;
use crate::text::{Place, Scalar, Text};
use crate::value::Value;
use crate::wave::{FIRST_SPARE, LANES, SCRATCH_APERTURE, SHARED_APERTURE, Wave, join, lanes_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Global,
    /// Global, or shared or scratch if the address lies in their apertures.
    Flat,
    Shared,
    /// Through a descriptor of four scalar registers.
    Buffer,
}

#[derive(Clone, Copy)]
pub struct Address {
    space: Space,
    /// The register, or the first of two, that has each lane's own part of the address.
    vector: Option<usize>,
    /// The first register of a base, or of a descriptor.
    base: Option<usize>,
    scalar_offset: Scalar,
    offset: i64,
}

/// Each lane's address on the host. It is 0 for a lane that is beyond its buffer's records.
pub type Places = [u64; LANES];

impl Address {
    /// The lanes' part is operand `index`. A base or a descriptor is among the last operands.
    pub fn parse(text: &mut Text, space: Space, index: usize) -> Result<Self, Fault> {
        let offset = text.take_number("offset")?.unwrap_or(0);
        // These only say how caches treat the access.
        for name in ["glc", "slc", "scc"] {
            text.take(name);
        }
        let mut address =
            Self { space, vector: None, base: None, scalar_offset: Scalar::Constant(0), offset };
        if space != Space::Buffer || text.take_flag("offen") {
            address.vector = Some(text.vector(index)?);
        }
        if space == Space::Buffer {
            address.base = Some(text.scalar_register(2)?);
            address.scalar_offset = text.scalar(3, u32::FORMAT)?;
        } else if let (Space::Global, Place::Scalar(base)) =
            (space, text.place(text.operands.len() - 1)?)
        {
            address.base = Some(base);
        }
        Ok(address)
    }

    pub fn moved_by(self, bytes: i64) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }

    /// A load in several parts may overwrite its own address, so it works from a copy.
    pub fn saved(self, wave: &mut Wave) -> Self {
        let Some(vector) = self.vector else { return self };
        wave.v[FIRST_SPARE] = wave.v[vector];
        Self { vector: Some(FIRST_SPARE), ..self }
    }

    /// Only the active lanes' places mean anything. Each is valid for `size` bytes, or is 0.
    pub fn find(&self, wave: &mut Wave, size: u64, places: &mut Places) -> Result<(), Fault> {
        self.as_given(wave, places);
        let exec = wave.exec();
        match self.space {
            Space::Global | Space::Flat if is_in_one_allocation(wave, places, size) => {}
            Space::Global => {
                lanes_of(exec).try_for_each(|lane| wave.reach.check(places[lane], size))?
            }
            Space::Shared if last_offset(places) + size <= wave.shared.len() as u64 => {
                let start = wave.shared.as_mut_ptr() as u64;
                places.iter_mut().for_each(|place| *place = start + u64::from(*place as u32));
            }
            Space::Shared => {
                for lane in lanes_of(exec) {
                    places[lane] = in_shared(wave, places[lane] as u32, size)?;
                }
            }
            Space::Flat => {
                for lane in lanes_of(exec) {
                    places[lane] = match places[lane] >> 32 {
                        SHARED_APERTURE => in_shared(wave, places[lane] as u32, size)?,
                        SCRATCH_APERTURE => in_scratch(wave, lane, places[lane] as u32, size)?,
                        _ => wave.reach.check(places[lane], size).map(|()| places[lane])?,
                    };
                }
            }
            Space::Buffer => {
                for lane in lanes_of(exec) {
                    places[lane] = self.in_buffer(wave, lane, places[lane], size)?;
                }
            }
        }
        Ok(())
    }

    fn as_given(&self, wave: &Wave, places: &mut Places) {
        let base = self.base.filter(|_| self.space == Space::Global).map(|base| wave.pair(base));
        let start = base.unwrap_or(0).wrapping_add_signed(self.offset);
        let Some(vector) = self.vector else { return places.fill(start) };
        let is_wide = base.is_none() && matches!(self.space, Space::Global | Space::Flat);
        let (low, high) =
            (&wave.v[vector], if is_wide { &wave.v[vector + 1] } else { &[0; LANES] });
        for (lane, place) in places.iter_mut().enumerate() {
            *place = start.wrapping_add(join(low[lane], high[lane]));
        }
    }

    /// Beyond a buffer's records a load gives zero and a store is dropped. Kernels rely on that.
    fn in_buffer(
        &self,
        wave: &mut Wave,
        lane: usize,
        offset: u64,
        size: u64,
    ) -> Result<u64, Fault> {
        let first = self.base.unwrap_or_default();
        let (start, records) = (wave.pair(first) & 0xffff_ffff_ffff, wave.s[first + 2]);
        let scalar_offset = self.scalar_offset.read(wave) as u32;
        if wave.s[first + 3] >> 23 & 1 == 1 {
            // Scratch, where a scalar offset counts the bytes of all lanes.
            let frame = (start as u32).wrapping_add(scalar_offset) / LANES as u32;
            return in_scratch(wave, lane, frame.wrapping_add(offset as u32), size);
        }
        // It does not wrap round: a lane that is to do nothing has the offset -1.
        let offset = offset + u64::from(scalar_offset);
        if offset + size > records.into() {
            return Ok(0);
        }
        wave.reach.check(start + offset, size).map(|()| start + offset)
    }
}

/// The usual case, which needs one look-up for all lanes.
fn is_in_one_allocation(wave: &mut Wave, places: &Places, size: u64) -> bool {
    let exec = wave.exec();
    let Some(first) = lanes_of(exec).next().map(|lane| places[lane]) else { return true };
    if first >> 32 >= SHARED_APERTURE {
        return false;
    }
    let Some(range) = wave.reach.range_at(first) else { return false };
    match exec {
        u64::MAX => places.iter().fold(true, |all, &place| all & range.holds(place, size)),
        _ => lanes_of(exec).all(|lane| range.holds(places[lane], size)),
    }
}

fn last_offset(places: &Places) -> u64 {
    places.iter().fold(0, |last: u32, &place| last.max(place as u32)).into()
}

fn in_shared(wave: &mut Wave, offset: u32, size: u64) -> Result<u64, Fault> {
    // rocBLAS reads from here on purpose, since the hardware gives zeroes beyond shared memory.
    if offset == 0xf0_0000 {
        return Ok(0);
    }
    let room = wave.shared.len() as u64;
    if u64::from(offset) + size > room {
        return Err(format!(
            "the {size} bytes at {offset:#x} are outside the block's {room} bytes of shared memory"
        ));
    }
    Ok(wave.shared.as_mut_ptr() as u64 + u64::from(offset))
}

fn in_scratch(wave: &mut Wave, lane: usize, offset: u32, size: u64) -> Result<u64, Fault> {
    let room = (wave.scratch.len() / LANES) as u64;
    if u64::from(offset) + size > room {
        return Err(format!(
            "the {size} bytes at {offset:#x} are outside the thread's {room} bytes of scratch"
        ));
    }
    Ok(wave.scratch.as_mut_ptr() as u64 + lane as u64 * room + u64::from(offset))
}
