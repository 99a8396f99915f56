//! The sources and the destination of a vector instruction, with the modifiers that they can have.

use crate::Fault;
use crate::text::{Place, Scalar, Text};
use crate::value::{Float, Format, Kind, Value, field, signed_field};
use crate::wave::{FIRST_SPARE, LANES, Lanes, Wave, each_lane, gather, join};
use half::f16;

const SINGLE: Format = f32::FORMAT;

/// Some bits of a register: the first one, and their number.
type Part = (u32, u32);

/// For each lane, the lane that its first source comes from, if there is one.
type Neighbours = [Option<u8>; LANES];

enum From {
    Vector(usize),
    Scalar(Scalar),
}

pub struct Source {
    from: From,
    format: Format,
    /// Which of the three sources it is.
    slot: usize,
    neighbours: Option<Neighbours>,
    part: Option<Part>,
    extends_sign: bool,
    /// The sign bit, if it is to be cleared, and if it is then to be flipped.
    clear: u32,
    flip: u32,
    is_unchanged: bool,
}

pub struct Destination {
    register: usize,
    format: Format,
    part: Option<Part>,
    keeps_the_rest: bool,
    /// With DPP: the lanes that may be written, and the neighbours that must be active for that.
    allowed: u64,
    needs: Option<Neighbours>,
    factor: f64,
    clamps: bool,
}

/// Takes the modifiers that concern operands. `sources` are each one's place in the text, and its format.
pub fn sources(text: &mut Text, sources: [(usize, Format); 3]) -> Result<[Source; 3], Fault> {
    let halves = text.take_bits("op_sel", false);
    let source = |slot: usize, text: &mut Text| {
        let (index, format) = sources[slot];
        let mut source = Source::plain(slot, format, From::Scalar(Scalar::Constant(0)));
        if format.bits == 0 {
            return Ok(source);
        }
        let operand = text.operand(index)?;
        source.from = match operand.place {
            Place::Vector(register) => From::Vector(register),
            place => From::Scalar(place.scalar(format)?),
        };
        source.part =
            take_part(text, &format!("src{slot}_sel"))?.or(halves[slot].then_some((16, 16)));
        source.extends_sign = operand.extends_sign;
        let sign = 1 << (format.bits.min(32) - 1);
        source.clear = if operand.is_absolute { sign } else { 0 };
        source.flip = if operand.is_negated { sign } else { 0 };
        source.is_unchanged = source.part.is_none() && source.clear | source.flip == 0;
        Ok::<_, Fault>(source)
    };
    let all = [source(0, text)?, source(1, text)?, source(2, text)?];
    // The bit after the sources' is the destination's.
    if halves[sources.iter().filter(|(_, format)| format.bits != 0).count()] {
        text.modifiers.push("dst_sel:WORD_1".to_owned());
    }
    Ok(all)
}

/// As `sources`, with the destination, which is the first operand.
pub fn with_destination(
    text: &mut Text,
    format: Format,
    wanted: [(usize, Format); 3],
) -> Result<(Destination, [Source; 3]), Fault> {
    let mut sources = sources(text, wanted)?;
    // Of the 16-bit instructions, those with three sources leave the register's other half alone.
    let is_half = format.bits == 16 && wanted[2].1.bits != 0 && !text.mnemonic.contains("legacy");
    let part = take_part(text, "dst_sel")?.or(is_half.then_some((0, 16)));
    let keeps_the_rest = match text.take("dst_unused").as_deref() {
        None | Some("UNUSED_PRESERVE") => true,
        Some("UNUSED_PAD") => false,
        Some(other) => return Err(format!("dst_unused:{other} is not modelled")),
    };
    let mut destination =
        Destination { part, keeps_the_rest, ..Destination::plain(text.vector(0)?, format) };
    if format.kind == Kind::Float {
        let (times, over) = (text.take_number("mul")?, text.take_number("div")?);
        destination.factor = times.unwrap_or(1) as f64 / over.unwrap_or(1) as f64;
        destination.clamps = text.take_flag("clamp");
    }
    if let Some(neighbours) = take_neighbours(text)? {
        let (rows, banks) = (text.take_number("row_mask")?, text.take_number("bank_mask")?);
        let is_allowed = |lane: usize| {
            rows.unwrap_or(15) >> (lane / 16) & banks.unwrap_or(15) >> (lane / 4 % 4) & 1
        };
        destination.allowed = gather(&each_lane(|lane| is_allowed(lane) as u32));
        destination.needs = (!text.take_flag("bound_ctrl")).then_some(neighbours);
        (sources[0].neighbours, sources[0].is_unchanged) = (Some(neighbours), false);
    }
    Ok((destination, sources))
}

fn take_part(text: &mut Text, name: &str) -> Result<Option<Part>, Fault> {
    Ok(match text.take(name).as_deref() {
        None | Some("DWORD") => None,
        Some("BYTE_0") => Some((0, 8)),
        Some("BYTE_1") => Some((8, 8)),
        Some("BYTE_2") => Some((16, 8)),
        Some("BYTE_3") => Some((24, 8)),
        Some("WORD_0") => Some((0, 16)),
        Some("WORD_1") => Some((16, 16)),
        Some(other) => return Err(format!("{name}:{other} is not modelled")),
    })
}

/// DPP's patterns. A row has 16 lanes.
fn take_neighbours(text: &mut Text) -> Result<Option<Neighbours>, Fault> {
    type Pattern = fn(i64, i64) -> Option<i64>;
    const PATTERNS: &[(&str, Pattern)] = &[
        ("row_shl", |lane, by| (lane % 16 + by < 16).then_some(lane + by)),
        ("row_shr", |lane, by| (lane % 16 >= by).then_some(lane - by)),
        ("row_ror", |lane, by| Some(lane & !15 | (lane - by) & 15)),
        ("wave_shl", |lane, by| (lane + by < 64).then_some(lane + by)),
        ("wave_shr", |lane, by| (lane >= by).then_some(lane - by)),
        ("row_bcast", |lane, last| (lane > last).then_some((lane & !last) - 1)),
    ];
    let each = |from: &dyn Fn(i64) -> Option<i64>| {
        Ok(Some(std::array::from_fn(|lane| from(lane as i64).map(|from| from as u8))))
    };
    if let Some(quad) = text.take_list("quad_perm") {
        return each(&|lane| Some(lane & !3 | *quad.get(lane as usize % 4)? as i64));
    }
    for (name, flipped) in [("row_mirror", 15), ("row_half_mirror", 7)] {
        if text.take_flag(name) {
            return each(&|lane| Some(lane ^ flipped));
        }
    }
    for (name, pattern) in PATTERNS {
        if let Some(number) = text.take_number(name)? {
            return each(&|lane| pattern(lane, number));
        }
    }
    Ok(None)
}

impl Source {
    fn plain(slot: usize, format: Format, from: From) -> Self {
        let (neighbours, part) = (None, None);
        Self {
            from,
            format,
            slot,
            neighbours,
            part,
            extends_sign: false,
            clear: 0,
            flip: 0,
            is_unchanged: true,
        }
    }

    /// The number of a register, or of the first of two, that holds its value in each lane.
    #[inline]
    pub fn stage(&self, wave: &mut Wave) -> usize {
        match self.from {
            _ if self.format.bits == 0 => 0,
            From::Vector(register) if self.is_unchanged && !wave.flushes => {
                register + wave.indexing[self.slot]
            }
            _ => self.stage_in_a_spare(wave),
        }
    }

    fn stage_in_a_spare(&self, wave: &mut Wave) -> usize {
        let (spare, words) = (FIRST_SPARE + 2 * self.slot, self.format.bits.div_ceil(32) as usize);
        for word in 0..words {
            wave.v[spare + word] = match self.from {
                From::Vector(register) => wave.v[register + wave.indexing[self.slot] + word],
                From::Scalar(scalar) => [(scalar.read(wave) >> (32 * word)) as u32; LANES],
            };
            if let Some(neighbours) = &self.neighbours {
                let (own, exec) = (wave.v[spare + word], wave.exec());
                wave.v[spare + word] =
                    each_lane(|lane| active(neighbours[lane], exec).map_or(0, |from| own[from]));
            }
        }
        let top = &mut wave.v[spare + words - 1];
        if let Some((start, width)) = self.part {
            *top = match self.extends_sign {
                true => each_lane(|lane| signed_field(top[lane].into(), start, width) as u32),
                false => each_lane(|lane| field(top[lane].into(), start, width) as u32),
            };
        }
        if self.clear | self.flip != 0 {
            *top = each_lane(|lane| top[lane] & !self.clear ^ self.flip);
        }
        if wave.flushes && self.format == SINGLE {
            *top = each_lane(|lane| flushed(top[lane]));
        }
        spare
    }
}

/// A staged source's value in each lane.
#[inline(always)]
pub fn values<T: Value>(wave: &Wave, register: usize) -> impl Fn(usize) -> T {
    let (low, high) = (&wave.v[register], &wave.v[register + 1]);
    move |lane| T::of(join(low[lane], high[lane]))
}

impl Destination {
    pub fn plain(register: usize, format: Format) -> Self {
        let (part, needs) = (None, None);
        Self {
            register,
            format,
            part,
            keeps_the_rest: true,
            allowed: u64::MAX,
            needs,
            factor: 1.0,
            clamps: false,
        }
    }

    /// `high` is for a 64-bit result.
    pub fn write(&self, wave: &mut Wave, low: &mut Lanes, high: Option<&mut Lanes>) {
        let (register, mut mask) = (self.register + wave.indexing[3], wave.exec() & self.allowed);
        if let Some(neighbours) = &self.needs {
            let exec = wave.exec();
            mask &= gather(&each_lane(|lane| active(neighbours[lane], exec).is_some().into()));
        }
        let mut high = high;
        if self.clamps || self.factor != 1.0 {
            for lane in 0..LANES {
                let bits = self.scaled(join(low[lane], high.as_ref().map_or(0, |high| high[lane])));
                low[lane] = bits as u32;
                high.iter_mut().for_each(|high| high[lane] = (bits >> 32) as u32);
            }
        }
        if wave.flushes && self.format == SINGLE {
            *low = each_lane(|lane| flushed(low[lane]));
        }
        if let Some((start, width)) = self.part {
            let own = (field(u64::MAX, 0, width) << start) as u32;
            let (old, kept) = (&wave.v[register], if self.keeps_the_rest { !own } else { 0 });
            *low = each_lane(|lane| low[lane] << start & own | old[lane] & kept);
        }
        wave.blend(register, low, mask);
        if let Some(high) = high {
            wave.blend(register + 1, high, mask);
        }
    }

    /// Clamping makes a NaN zero.
    fn scaled(&self, bits: u64) -> u64 {
        fn scale<F: Float>(bits: u64, factor: f64, clamps: bool) -> u64 {
            let value = F::of(bits).wide() * factor;
            F::narrow(if clamps { value.larger(0.0).smaller(1.0) } else { value }).bits()
        }
        match self.format.bits {
            16 => scale::<f16>(bits, self.factor, self.clamps),
            32 => scale::<f32>(bits, self.factor, self.clamps),
            _ => scale::<f64>(bits, self.factor, self.clamps),
        }
    }
}

fn active(lane: Option<u8>, exec: u64) -> Option<usize> {
    lane.filter(|lane| exec >> lane & 1 == 1).map(usize::from)
}

pub fn flushed(single: u32) -> u32 {
    if single & 0x7f80_0000 == 0 { single & 0x8000_0000 } else { single }
}
