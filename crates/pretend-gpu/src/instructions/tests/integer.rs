use super::*;

const TWO: &str = "u32 u32 u32";
const THREE: &str = "u32 u32 u32 u32";

#[test]
fn integer_instructions_agree_with_exact_arithmetic() {
    family(crate::instructions::integer::add, |bench| {
        sums(bench);
        carries(bench);
        products(bench);
        shifts(bench);
        bits(bench);
    });
}

fn sums(bench: &mut Bench) {
    for ty in ["u16", "i16", "u32", "i32"] {
        let (two, three) = ([ty; 3].join(" "), [ty; 4].join(" "));
        let signs = [("add", 1, 1), ("sub", 1, -1), ("subrev", -1, 1)];
        for (name, x, y) in signs.into_iter().take(if ty.starts_with('u') { 3 } else { 2 }) {
            bench.integers(&format!("v_{name}_{ty}"), &two, |a, b, _| x * a + y * b);
            let clamped = format!("v_{name}_{ty}_e64 v0, v2, v4 clamp");
            bench.integers(&clamped, &two, |a, b, _| Type::named(ty).saturate(x * a + y * b));
        }
        bench.integers(&format!("v_min_{ty}"), &two, |a, b, _| if a < b { a } else { b });
        bench.integers(&format!("v_max_{ty}"), &two, |a, b, _| if a < b { b } else { a });
        for (rank, name) in ["min3", "med3", "max3"].into_iter().enumerate() {
            bench.integers(&format!("v_{name}_{ty}"), &three, |a, b, c| {
                *[a, b, c].select_nth_unstable(rank).1
            });
        }
    }
    bench.integers("v_add3_u32", THREE, |a, b, c| a + b + c);
    bench.integers("v_xad_u32", THREE, |a, b, c| (a ^ b) + c);
    bench.integers("v_sad_u32", THREE, |a, b, c| (a - b).abs() + c);
    bench.integers("v_sad_u8", THREE, |a, b, c| {
        c + [0, 8, 16, 24].map(|at| ((a >> at) % 256 - (b >> at) % 256).abs()).iter().sum::<i128>()
    });
}

fn carries(bench: &mut Bench) {
    let (word, all) = (
        Type::named("u32"),
        [
            ("add", 1, 1, 0),
            ("addc", 1, 1, 1),
            ("sub", 1, -1, 0),
            ("subb", 1, -1, -1),
            ("subrev", -1, 1, 0),
            ("subbrev", -1, 1, -1),
        ],
    );
    for (name, x, y, z) in all.repeat(ROUNDS) {
        let (a, b, active, given) =
            (bench.fill(2, word), bench.fill(4, word), bench.choose_lanes(), bench.random.u64(..));
        bench.wave.set_pair(VCC, given);
        bench.run(&format!(
            "v_{name}_co_u32_e32 v0, vcc, v2, v4{}",
            if z == 0 { "" } else { ", vcc" }
        ));
        assert_eq!(bench.wave.pair(VCC) & !active, 0);
        for lane in lanes_of(active) {
            let exact = x * word.integer(a[lane])
                + y * word.integer(b[lane])
                + z * i128::from(given >> lane & 1);
            let got = (bench.wave.v[0][lane], bench.wave.pair(VCC) >> lane & 1 == 1);
            assert_eq!(got, (exact as u32, u32::try_from(exact).is_err()), "{name}");
        }
    }
}

fn products(bench: &mut Bench) {
    for (name, types, shift) in [
        ("v_mul_lo_u16", "u16 u16 u16", 0),
        ("v_mul_lo_u32", TWO, 0),
        ("v_mul_hi_u32", TWO, 32),
        ("v_mul_hi_i32", "i32 i32 i32", 32),
        ("v_mul_u32_u24", "u32 u24 u24", 0),
        ("v_mul_i32_i24", "i32 i24 i24", 0),
        ("v_mul_hi_u32_u24", "u32 u24 u24", 32),
        ("v_mul_hi_i32_i24", "i32 i24 i24", 32),
    ] {
        bench.integers(name, types, |a, b, _| (a * b) >> shift);
    }
    for (line, types) in [
        ("v_mad_u32_u24", "u32 u24 u24 u32"),
        ("v_mad_i32_i24", "i32 i24 i24 i32"),
        ("v_mad_u16", "u16 u16 u16 u16"),
        ("v_mad_legacy_u16", "u16 u16 u16 u16"),
        ("v_mad_u32_u16", "u32 u16 u16 u32"),
        ("v_mad_i32_i16", "i32 i16 i16 i32"),
        ("v_mad_u64_u32 v[0:1], s[0:1], v2, v4, v[6:7]", "u64 u32 u32 u64"),
        ("v_mad_i64_i32 v[0:1], s[0:1], v2, v4, v[6:7]", "i64 i32 i32 i64"),
    ] {
        bench.integers(line, types, |a, b, c| a * b + c);
    }
}

fn shifts(bench: &mut Bench) {
    for n in [16, 32, 64] {
        let (unsigned, signed) = (format!("u{n} u16 u{n}"), format!("i{n} u16 i{n}"));
        bench.integers(&format!("v_lshlrev_b{n}"), &unsigned, |by, a, _| a * (1 << (by % n)));
        bench.integers(&format!("v_lshrrev_b{n}"), &unsigned, |by, a, _| a / (1 << (by % n)));
        bench.integers(&format!("v_ashrrev_i{n}"), &signed, |by, a, _| a.div_euclid(1 << (by % n)));
    }
    bench.integers("v_lshl_add_u32", THREE, |a, by, c| (a << (by % 32)) + c);
    bench.integers("v_add_lshl_u32", THREE, |a, b, by| (a + b) << (by % 32));
    bench.integers("v_lshl_or_b32", THREE, |a, by, c| a << (by % 32) | c);
    bench.integers("v_alignbit_b32", THREE, |a, b, by| ((a << 32) + b) >> (by % 32));
    bench.integers("v_alignbyte_b32", THREE, |a, b, by| ((a << 32) + b) >> (by % 4 * 8));
}

fn bits(bench: &mut Bench) {
    for name in ["v_mov_b32", "v_accvgpr_read_b32", "v_accvgpr_write_b32", "v_accvgpr_mov_b32"] {
        bench.integers(name, "u32 u32", |a, _, _| a);
    }
    // Each is a truth table, whose row has the first source's bit lowest.
    for (name, types, rows) in [
        ("v_not_b32", "u32 u32", 0b0101_0101),
        ("v_and_b32", TWO, 0b1000_1000),
        ("v_or_b32", TWO, 0b1110_1110),
        ("v_xor_b32", TWO, 0b0110_0110),
        ("v_xnor_b32", TWO, 0b1001_1001),
        ("v_or3_b32", THREE, 0b1111_1110),
        ("v_and_or_b32", THREE, 0b1111_1000),
        ("v_bfi_b32", THREE, 0b1101_1000),
    ] {
        bench.integers(name, types, |a, b, c| {
            of_bits(32, |at| bit(rows, bit(a, at) + 2 * bit(b, at) + 4 * bit(c, at)))
        });
    }
    bench.integers("v_bfe_u32", "u32 u32 u5 u5", |a, start, width| (a >> start) % (1 << width));
    bench.integers("v_bfe_i32", "i32 i32 u5 u5", |a, start, width| {
        if width == 0 { 0 } else { of_bits(32, |at| bit(a, start + at.min(width - 1))) }
    });
    bench.integers("v_bfm_b32", "u32 u5 u5", |width, start, _| ((1 << width) - 1) << start);
    bench.integers("v_bfrev_b32", "u32 u32", |a, _, _| of_bits(32, |at| bit(a, 31 - at)));
    bench.integers("v_bcnt_u32_b32", TWO, |a, b, _| b + (0..32).map(|at| bit(a, at)).sum::<i128>());
    bench.integers("v_ffbl_b32", "u32 u32", |a, _, _| first(32, |at| bit(a, at) == 1));
    bench.integers("v_ffbh_u32", "u32 u32", |a, _, _| first(32, |at| bit(a, 31 - at) == 1));
    bench
        .integers("v_ffbh_i32", "u32 u32", |a, _, _| first(32, |at| bit(a, 31 - at) != bit(a, 31)));
    bench.integers("v_perm_b32", THREE, |a, b, selectors| {
        let mut offered = ((a << 32) + b).to_le_bytes()[..8].to_vec();
        offered.extend([1, 3, 5, 7].map(|at| offered[at] / 128 * 255));
        offered.push(0);
        i128::from_le_bytes(
            selectors.to_le_bytes().map(|at| *offered.get(at as usize).unwrap_or(&255)),
        )
    });
}
