//! Branches, calls, barriers, clocks, and a wave's modes.

use super::{Run, Table, always};
use crate::Fault;
use crate::text::{Scalar, Text, integer};
use crate::value::{Value, field};
use crate::wave::{State, VCC, Wave};
use std::sync::LazyLock;
use std::sync::atomic::{Ordering, fence};
use std::time::Instant;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

pub fn add(table: &mut Table) {
    branches(table);
    for (name, state) in
        [("s_endpgm", State::Ended), ("s_barrier", State::AtBarrier), ("s_sleep", State::Sleeps)]
    {
        table.add(name, move |_| always(move |wave| wave.state = state));
    }
    table.add("s_trap", |_| Ok(Box::new(|_| Err("the kernel trapped".to_owned()))));

    // Each access ends before the next begins, and there are no caches.
    table.add("s_waitcnt", |text| {
        for counter in ["vmcnt", "expcnt", "lgkmcnt"] {
            text.take(counter);
        }
        always(|_| {})
    });
    for name in ["s_nop", "s_setprio", "s_wakeup", "s_dcache_wb", "s_dcache_inv"] {
        table.add(name, |_| always(|_| {}));
    }
    for name in ["buffer_wbl2", "buffer_invl2", "buffer_wbinvl1", "buffer_wbinvl1_vol"] {
        table.add(name, |_| always(|_| fence(Ordering::SeqCst)));
    }
    // HIP readies the hardware's barrier for each cooperative launch. gfx90a's kernels never use it.
    table.add("ds_gws_init", |text| {
        text.take_flag("gds");
        always(|_| {})
    });

    // The frequencies are those that the device reports.
    for (name, megahertz) in [("s_memtime", 1700), ("s_memrealtime", 25)] {
        table.add(name, move |text| {
            let to = text.scalar_register(0)?;
            always(move |wave| {
                wave.set_pair(to, (START.elapsed().as_nanos() * megahertz / 1000) as u64)
            })
        });
    }
    modes(table);
}

fn branches(table: &mut Table) {
    type Condition = fn(&Wave) -> bool;
    let conditions: [(&str, Condition); 7] = [
        ("s_branch", |_| true),
        ("s_cbranch_scc0", |wave| !wave.scc),
        ("s_cbranch_scc1", |wave| wave.scc),
        ("s_cbranch_vccz", |wave| wave.pair(VCC) == 0),
        ("s_cbranch_vccnz", |wave| wave.pair(VCC) != 0),
        ("s_cbranch_execz", |wave| wave.exec() == 0),
        ("s_cbranch_execnz", |wave| wave.exec() != 0),
    ];
    for (name, is_taken) in conditions {
        table.add(name, move |text| {
            let words = text.scalar(0, i16::FORMAT)?;
            always(move |wave| {
                if is_taken(wave) {
                    wave.pc = wave.pc.wrapping_add_signed(4 * i64::from(i16::of(words.read(wave))));
                }
            })
        });
    }
    table.add("s_getpc_b64", |text| {
        let to = text.scalar_register(0)?;
        always(move |wave| wave.set_pair(to, wave.pc))
    });
    table.add("s_setpc_b64", |text| {
        let from = text.scalar_register(0)?;
        always(move |wave| wave.pc = wave.pair(from))
    });
    table.add("s_swappc_b64", |text| {
        let (to, from) = (text.scalar_register(0)?, text.scalar_register(1)?);
        always(move |wave| {
            let target = wave.pair(from);
            wave.set_pair(to, wave.pc);
            wave.pc = target;
        })
    });
}

fn modes(table: &mut Table) {
    table.add("s_setreg_imm32_b32", set_mode);
    table.add("s_setreg_b32", set_mode);
    // Every wave runs on the first compute unit.
    table.add("s_getreg_b32", |text| match (text.scalar_register(0)?, hardware_register(text)?) {
        (to, (name, ..)) if name == "HW_REG_HW_ID" => always(move |wave| wave.s[to] = 0),
        (_, (name, ..)) => Err(format!("reading {name} is not modelled")),
    });

    table.add("s_set_gpr_idx_on", |text| {
        let (index, named) =
            (text.scalar(0, u32::FORMAT)?, text.take("gpr_idx").unwrap_or_default());
        let is_indexed = ["SRC0", "SRC1", "SRC2", "DST"].map(|operand| named.contains(operand));
        always(move |wave| {
            let index = index.read(wave) as u8;
            wave.indexing = is_indexed.map(|is_indexed| if is_indexed { index.into() } else { 0 });
        })
    });
    table.add("s_set_gpr_idx_off", |_| always(|wave| wave.indexing = [0; 4]));
}

/// The mode's first four bits choose the rounding, and the next two keep single-precision denormals.
fn set_mode(text: &mut Text) -> Result<Run, Fault> {
    let ((name, start, width), value): (_, Scalar) =
        (hardware_register(text)?, text.scalar(0, u32::FORMAT)?);
    if name != "HW_REG_MODE" || start + width > 6 {
        return Err(format!("writing these bits of {name} is not modelled"));
    }
    Ok(Box::new(move |wave| {
        let mode = field(value.read(wave), 0, width) << start;
        if start + width > 4 {
            wave.flushes = field(mode, 4, 2) == 0;
        }
        if field(mode, 0, 4) == 0 {
            Ok(())
        } else {
            Err("only rounding to the nearest is modelled".into())
        }
    }))
}

/// Its name, the first bit and the number of bits.
fn hardware_register(text: &mut Text) -> Result<(String, u32, u32), Fault> {
    let words = text.take("hwreg").ok_or("a hardware register is expected")?;
    let words: Vec<&str> = words.split(',').map(str::trim).collect();
    let number = |index: usize| words.get(index).and_then(|word| integer(word));
    Ok((words[0].to_owned(), number(1).unwrap_or(0) as u32, number(2).unwrap_or(32) as u32))
}
