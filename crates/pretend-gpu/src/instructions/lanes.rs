//! Moving values between lanes, and between a lane and the scalar registers.

use super::{Table, always, lanewise};
use crate::Fault;
use crate::text::{Text, integer, within};
use crate::value::{Value, field};
use crate::wave::{LANES, Wave, each_lane, lanes_of};

pub fn add(table: &mut Table) {
    table.add("v_readfirstlane_b32", |text| {
        let (to, from) = (text.scalar_register(0)?, text.vector(1)?);
        always(move |wave| wave.s[to] = wave.v[from][lanes_of(wave.exec()).next().unwrap_or(0)])
    });
    table.add("v_readlane_b32", |text| {
        let (to, from, lane) =
            (text.scalar_register(0)?, text.vector(1)?, text.scalar(2, u32::FORMAT)?);
        always(move |wave| wave.s[to] = wave.v[from][lane.read(wave) as usize % LANES])
    });
    table.add("v_writelane_b32", |text| {
        let (to, from, lane) =
            (text.vector(0)?, text.scalar(1, u32::FORMAT)?, text.scalar(2, u32::FORMAT)?);
        always(move |wave| wave.v[to][lane.read(wave) as usize % LANES] = from.read(wave) as u32)
    });
    // These count the bits of a mask's half that belong to the lanes below.
    for (name, first) in [("v_mbcnt_lo_u32_b32", 0), ("v_mbcnt_hi_u32_b32", 32)] {
        table.add(name, move |text| {
            lanewise::build(text, [1, 2, 0], move |lane, mask: u32, sum: u32, ()| {
                sum.wrapping_add(field(u64::from(mask) << first, 0, lane as u32).count_ones())
            })
        });
    }

    table.add("ds_bpermute_b32", |text| {
        let (to, from, named_lane) = (text.vector(0)?, text.vector(2)?, addressed_lane(text)?);
        always(move |wave| pull(wave, to, from, &named_lane))
    });
    table.add("ds_permute_b32", |text| {
        let (to, from, named_lane) = (text.vector(0)?, text.vector(2)?, addressed_lane(text)?);
        always(move |wave| {
            let mut pushed = [0; LANES];
            lanes_of(wave.exec())
                .for_each(|lane| pushed[named_lane(wave, lane)] = wave.v[from][lane]);
            wave.blend(to, &pushed, wave.exec());
        })
    });
    table.add("ds_swizzle_b32", |text| {
        let (to, from, pattern) =
            (text.vector(0)?, text.vector(1)?, text.take("offset").unwrap_or_default());
        let lanes: Option<Vec<usize>> = (0..LANES).map(|lane| swizzled(&pattern, lane)).collect();
        let lanes = lanes.ok_or(format!("the pattern {pattern} is not modelled"))?;
        always(move |wave| pull(wave, to, from, &|_, lane| lanes[lane]))
    });
}

/// A lane is named by an address, as if each held four bytes.
fn addressed_lane(text: &mut Text) -> Result<impl Fn(&Wave, usize) -> usize + use<>, Fault> {
    let (address, offset) = (text.vector(1)?, text.take_number("offset")?.unwrap_or(0) as usize);
    Ok(move |wave: &Wave, lane: usize| (wave.v[address][lane] as usize + offset) / 4 % LANES)
}

/// A lane that is not active gives zero.
fn pull(wave: &mut Wave, to: usize, from: usize, source: &impl Fn(&Wave, usize) -> usize) {
    let exec = wave.exec();
    let pulled = each_lane(|lane| match source(wave, lane) {
        source if exec >> source & 1 == 1 => wave.v[from][source],
        _ => 0,
    });
    wave.blend(to, &pulled, exec);
}

/// The lane that a lane reads, by a pattern such as `swizzle(SWAP,16)`.
fn swizzled(pattern: &str, lane: usize) -> Option<usize> {
    let words: Vec<&str> = within(pattern, "swizzle(", ")")?.split(',').collect();
    let number = |index: usize| Some(integer(words.get(index)?)? as usize);
    Some(match words[0] {
        "QUAD_PERM" => lane & !3 | number(1 + lane % 4)?,
        "SWAP" => lane ^ number(1)?,
        "REVERSE" => lane ^ (number(1)? - 1),
        "BROADCAST" => lane & !(number(1)? - 1) | number(2)?,
        // Each of a lane's five low bits is cleared, set, preserved or inverted.
        "BITMASK_PERM" => {
            let rules = within(words.get(1)?, "\"", "\"")?.chars().rev().enumerate();
            rules.fold(lane, |lane, (bit, rule)| match rule {
                '0' => lane & !(1 << bit),
                '1' => lane | 1 << bit,
                'i' => lane ^ 1 << bit,
                _ => lane,
            })
        }
        _ => return None,
    })
}
