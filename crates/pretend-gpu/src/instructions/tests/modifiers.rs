use super::numbers::{greatest, least};
use super::*;
use crate::instructions::{ALL, float, integer};

fn bench() -> Bench {
    Bench::of(Table::of(&[float::add, integer::add]))
}

#[test]
fn what_is_unknown_is_a_fault_by_name() {
    for (line, named) in [
        ("v_cubeid_f32 v0, v1, v2, v3", "v_cubeid_f32"),
        ("v_add_f32_e64 v0, v1, v2 wobble", "wobble"),
        ("v_mul_lo_u32 v0, v1, v2 clamp", "clamp"),
        ("v_mov_b32_dpp v0, v1 wave_rol:1", "wave_rol"),
        ("v_mov_b32_sdwa v0, v1 dst_unused:UNUSED_SEXT", "UNUSED_SEXT"),
        ("v_mfma_f32_32x32x1f32 a[0:31], v0, v1, 0 cbsz:1", "cbsz"),
        ("buffer_load_dword v0, v1, s[0:3], 0 idxen", "idxen"),
        ("ds_read_b32 v0, v1 gds", "gds"),
        ("s_mov_b32 s0, ttmp1", "ttmp1"),
    ] {
        let fault = ALL.build(line).err().expect(line);
        assert!(fault.contains(named), "{line}: {fault}");
    }
}

#[test]
fn floats_take_signs_bars_factors_and_clamps() {
    let mut bench = bench();
    for ty in ["f16", "f32", "f64"] {
        let types = [ty; 3].join(" ");
        bench.reals(&format!("v_add_{ty}_e64 v0, -|v2|, -v4"), &types, |a, b, _| -a.abs() - b);
        bench.reals(&format!("v_max_{ty}_e64 v0, v2, v4 mul:4"), &types, |a, b, _| {
            greatest(a, b) * 4.0
        });
        bench.reals(&format!("v_max_{ty}_e64 v0, v2, v4 clamp div:2"), &types, |a, b, _| {
            least(greatest(greatest(a, b) / 2.0, 0.0), 1.0)
        });
    }
}

#[test]
fn a_constant_is_read_in_its_operands_type() {
    let mut bench = bench();
    for (ty, three) in [("f16", "0x4200"), ("f32", "lit(0x40400000)"), ("f64", "0x40080000")] {
        for (constant, value) in [(three, 3.0), ("-0.5", -0.5), ("neg(2.0)", -2.0)] {
            bench.reals(
                &format!("v_mul_{ty} v0, {constant}, v2"),
                &[ty; 2].join(" "),
                |a, _, _| a * value,
            );
        }
    }
    bench.integers("v_mov_b32 v0, 1.0", "u32", |_, _, _| 0x3f80_0000);
    bench.integers("v_lshrrev_b64 v[0:1], 1, -2", "u64", |_, _, _| i64::MAX.into());
    bench.wave.set_pair(8, 5 << 32 | 3);
    bench.integers("v_lshlrev_b64 v[0:1], 1, s[8:9]", "u64", |_, _, _| 10 << 32 | 6);
}

#[test]
fn parts_of_registers_are_read_and_written() {
    let mut bench = bench();
    let signed = |value: i128| Type::named("i8").integer(value as u64);
    let line = "v_add_u32_sdwa v0, sext(v2), v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_2 src1_sel:WORD_1";
    bench.integers(line, "u32 u32 u32", |a, b, _| signed(a >> 16) + (b >> 16));
    for (unused, kept) in [("PAD", 0), ("PRESERVE", 0xffff_00ff)] {
        let line = format!(
            "v_mov_b32_sdwa v0, v2 dst_sel:BYTE_1 dst_unused:UNUSED_{unused} src0_sel:BYTE_3"
        );
        bench.integers(&line, "u32 u32", |a, old, _| old & kept | a >> 24 << 8);
    }
    bench.integers("v_add_u16 v0, v2, 0", "u32 u16", |a, _, _| a);
    bench.integers("v_mad_legacy_u16 v0, v2, 1, 0", "u32 u16", |a, _, _| a);
    bench.integers("v_mad_u16 v0, v2, 1, 0", "u32 u16", |a, old, _| old & 0xffff_0000 | a);
    bench.integers("v_mad_u16 v0, v2, 1, 0 op_sel:[1,0,0,1]", "u32 u32", |a, old, _| {
        old & 0xffff | a & 0xffff_0000
    });
}

#[test]
fn a_source_comes_from_a_neighbour_if_there_is_one() {
    type Source = fn(i64) -> Option<i64>;
    fn in_row(lane: i64, other: i64) -> Option<i64> {
        (other.div_euclid(16) == lane / 16).then_some(other)
    }
    let patterns: [(&str, Source); 10] = [
        ("quad_perm:[1,0,3,3]", |lane| Some(lane / 4 * 4 + [1, 0, 3, 3][lane as usize % 4])),
        ("row_shl:3", |lane| in_row(lane, lane + 3)),
        ("row_shr:3", |lane| in_row(lane, lane - 3)),
        ("row_ror:3", |lane| in_row(lane, lane - 3).or(Some(lane + 13))),
        ("wave_shl:1", |lane| (lane != 63).then_some(lane + 1)),
        ("wave_shr:1", |lane| (lane != 0).then_some(lane - 1)),
        ("row_mirror", |lane| Some(lane / 16 * 16 + 15 - lane % 16)),
        ("row_half_mirror", |lane| Some(lane / 8 * 8 + 7 - lane % 8)),
        ("row_bcast:15", |lane| [None, Some(15), Some(31), Some(47)][lane as usize / 16]),
        ("row_bcast:31", |lane| (lane >= 32).then_some(31)),
    ];
    let mut bench = bench();
    for (pattern, source) in patterns.repeat(ROUNDS) {
        let (old, values) = (bench.fill(0, Type::named("u32")), bench.fill(2, Type::named("u32")));
        let (rows, banks, zeroes, active) = (
            bench.random.u8(..16),
            bench.random.u8(..16),
            bench.random.bool(),
            bench.choose_lanes(),
        );
        let bound = if zeroes { " bound_ctrl:1" } else { "" };
        bench.run(&format!(
            "v_mov_b32_dpp v0, v2 {pattern} row_mask:{rows:#x} bank_mask:{banks:#x}{bound}"
        ));
        for (lane, old) in old.into_iter().enumerate() {
            let is_on = active >> lane & 1 == 1
                && rows >> (lane / 16) & 1 == 1
                && banks >> (lane % 16 / 4) & 1 == 1;
            let value = source(lane as i64)
                .filter(|from| active >> from & 1 == 1)
                .map(|from| values[from as usize]);
            let wanted = value.or(zeroes.then_some(0)).filter(|_| is_on).unwrap_or(old);
            assert_eq!(bench.wave.v[0][lane], wanted as u32, "{pattern}");
        }
    }
}

#[test]
fn denormals_are_flushed_and_registers_are_indexed_in_those_modes() {
    let mut bench = bench();
    let flushed = |x: f64| if (x as f32).is_subnormal() { x * 0.0 } else { x };
    bench.wave.flushes = true;
    bench.reals("v_mul_f32", "f32 f32 f32", |a, b, _| flushed(flushed(a) * flushed(b)));
    bench.wave.indexing = [2, 0, 0, 0];
    bench.integers("v_mov_b32 v0, v2", "u32 u32 u32", |_, b, _| b);
}
