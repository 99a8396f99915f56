use super::*;

/// What becomes of the condition code.
#[derive(Clone, Copy)]
enum Code {
    Kept,
    NotZero,
    /// The exact answer does not fit the result's type.
    Overflow,
    Is(fn(i128, i128) -> bool),
}
use Code::*;

impl Bench {
    /// `answer` gets the sources, of which a missing one is the old result, and the condition code.
    #[track_caller]
    fn scalars(
        &mut self,
        name: &str,
        types: &str,
        code: Code,
        answer: impl Fn(i128, i128, i128) -> i128,
    ) {
        let types = Type::list(types);
        let line = format!("{name} {}", ["s0", "s2", "s4"][..types.len()].join(", "));
        for _ in 0..20 * ROUNDS {
            let given: Vec<i128> =
                (0..).zip(&types).map(|(slot, &ty)| self.pick_scalar(2 * slot, ty)).collect();
            let (a, b, old_code) =
                (given[1], *given.get(2).unwrap_or(&given[0]), self.random.bool());
            self.wave.scc = old_code;
            self.run(&line);
            let exact = answer(a, b, old_code.into());
            let wrapped = types[0].integer(exact as u64);
            let new_code = match code {
                Kept => old_code,
                NotZero => wrapped != 0,
                Overflow => wrapped != exact,
                Is(holds) => holds(a, b),
            };
            assert_eq!(
                (types[0].integer(self.wave.pair(0)), self.wave.scc),
                (wrapped, new_code),
                "{name} of {a}, {b}"
            );
        }
    }

    fn pick_scalar(&mut self, first: usize, ty: Type) -> i128 {
        self.wave.set_pair(first, ty.pick(&mut self.random));
        ty.integer(self.wave.pair(first))
    }

    fn condition(&mut self, name: &str, types: &str, holds: impl Fn(i128, i128) -> bool) {
        let types = Type::list(types);
        for _ in 0..20 * ROUNDS {
            let (a, b) = (self.pick_scalar(2, types[0]), self.pick_scalar(4, types[1]));
            self.run(&format!("{name} s2, s4"));
            assert_eq!(self.wave.scc, holds(a, b), "{name} of {a}, {b}");
        }
    }
}

const UNSIGNED: &str = "u32 u32 u32";
const SIGNED: &str = "i32 i32 i32";

#[test]
fn scalar_instructions_agree_with_exact_arithmetic() {
    family(crate::instructions::scalar::add, |bench| {
        arithmetic(bench);
        logic(bench);
        for n in [32, 64] {
            in_both_widths(bench, n);
        }
        conditions(bench);
    });
}

fn arithmetic(bench: &mut Bench) {
    for (name, types) in
        [("s_movk_i32", "i32 i16"), ("s_sext_i32_i16", "i32 i16"), ("s_sext_i32_i8", "i32 i8")]
    {
        bench.scalars(name, types, Kept, |a, _, _| a);
    }
    for (halves, low, high) in [("ll", 0, 0), ("lh", 0, 16), ("hh", 16, 16)] {
        bench.scalars(&format!("s_pack_{halves}_b32_b16"), UNSIGNED, Kept, |a, b, _| {
            (a >> low) % 65536 + (b >> high) * 65536
        });
    }
    for (ty, types) in [("u32", UNSIGNED), ("i32", SIGNED)] {
        bench.scalars(&format!("s_add_{ty}"), types, Overflow, |a, b, _| a + b);
        bench.scalars(&format!("s_sub_{ty}"), types, Overflow, |a, b, _| a - b);
        bench.scalars(&format!("s_mul_hi_{ty}"), types, Kept, |a, b, _| (a * b) >> 32);
        bench.scalars(&format!("s_min_{ty}"), types, Is(|a, b| a < b), |a, b, _| a.min(b));
        bench.scalars(&format!("s_max_{ty}"), types, Is(|a, b| a > b), |a, b, _| a.max(b));
    }
    bench.scalars("s_addk_i32", "i32 i16", Overflow, |a, old, _| old + a);
    bench.scalars("s_addc_u32", UNSIGNED, Overflow, |a, b, carry| a + b + carry);
    bench.scalars("s_subb_u32", UNSIGNED, Overflow, |a, b, borrow| a - b - borrow);
    for (by, factor) in [(1, 2), (2, 4), (3, 8), (4, 16)] {
        bench.scalars(&format!("s_lshl{by}_add_u32"), UNSIGNED, Overflow, |a, b, _| a * factor + b);
    }
    bench.scalars("s_mul_i32", SIGNED, Kept, |a, b, _| a * b);
    bench.scalars("s_mulk_i32", "i32 i16", Kept, |a, old, _| old * a);
    bench.scalars("s_abs_i32", "i32 i32", NotZero, |a, _, _| a.abs());
    bench.scalars("s_bfm_b32", "u32 u5 u5", Kept, |width, start, _| ((1 << width) - 1) << start);
    bench.scalars("s_flbit_i32", "i32 u32", Kept, |a, _, _| {
        first(32, |at| bit(a, 31 - at) != bit(a, 31))
    });
    for new in [0, 1] {
        bench.scalars(&format!("s_bitset{new}_b32"), "u32 u5", Kept, |at, old, _| {
            old + ((new - bit(old, at)) << at)
        });
    }
}

/// Each is a truth table, whose row has the first source's bit lowest.
fn logic(bench: &mut Bench) {
    let tables = [
        ("and", 0b1000),
        ("or", 0b1110),
        ("xor", 0b0110),
        ("andn2", 0b0010),
        ("orn2", 0b1011),
        ("nand", 0b0111),
        ("nor", 0b0001),
        ("xnor", 0b1001),
    ];
    for (name, rows) in tables {
        let answer = |a, b, _| of_bits(64, |at| bit(rows, bit(a, at) + 2 * bit(b, at)));
        bench.scalars(&format!("s_{name}_b32"), UNSIGNED, NotZero, answer);
        bench.scalars(&format!("s_{name}_b64"), "u64 u64 u64", NotZero, answer);
        for _ in 0..ROUNDS {
            let (a, old) = (bench.pick_scalar(2, Type::named("u64")), bench.choose_lanes());
            bench.run(&format!("s_{name}_saveexec_b64 s[0:1], s[2:3]"));
            let new = answer(a, old.into(), 0) as u64;
            assert_eq!(
                (bench.wave.pair(0), bench.wave.exec(), bench.wave.scc),
                (old, new, new != 0),
                "{name}"
            );
        }
    }
}

fn in_both_widths(bench: &mut Bench, n: i128) {
    let (one, two, count) = (format!("u{n} u{n}"), format!("u{n} u{n} u{n}"), format!("i32 u{n}"));
    let (unsigned, signed) = (format!("u{n} u{n} u32"), format!("i{n} i{n} u32"));
    bench.scalars(&format!("s_mov_b{n}"), &one, Kept, |a, _, _| a);
    bench.scalars(&format!("s_cmov_b{n}"), &one, Kept, |a, old, code| [old, a][code as usize]);
    bench.scalars(&format!("s_cselect_b{n}"), &two, Kept, |a, b, code| [b, a][code as usize]);
    bench.scalars(&format!("s_not_b{n}"), &one, NotZero, |a, _, _| -a - 1);
    bench.scalars(&format!("s_lshl_b{n}"), &unsigned, NotZero, |a, by, _| a * (1 << (by % n)));
    bench.scalars(&format!("s_lshr_b{n}"), &unsigned, NotZero, |a, by, _| a / (1 << (by % n)));
    bench
        .scalars(&format!("s_ashr_i{n}"), &signed, NotZero, |a, by, _| a.div_euclid(1 << (by % n)));
    let extent = |b: i128| (b % n, (b / 65536 % 128).min(64));
    bench.scalars(&format!("s_bfe_u{n}"), &unsigned, NotZero, |a, b, _| {
        (a >> extent(b).0) % (1 << extent(b).1)
    });
    bench.scalars(&format!("s_bfe_i{n}"), &signed, NotZero, |a, b, _| match extent(b) {
        (_, 0) => 0,
        (start, width) => of_bits(n, |at| bit(a, start + at.min(width - 1))),
    });
    bench.scalars(&format!("s_brev_b{n}"), &one, Kept, |a, _, _| {
        of_bits(n, |at| bit(a, n - 1 - at))
    });
    bench.scalars(&format!("s_bcnt1_i32_b{n}"), &count, NotZero, |a, _, _| {
        (0..n).map(|at| bit(a, at)).sum()
    });
    bench.scalars(&format!("s_ff1_i32_b{n}"), &count, Kept, |a, _, _| {
        first(n, |at| bit(a, at) == 1)
    });
    bench.scalars(&format!("s_flbit_i32_b{n}"), &count, Kept, |a, _, _| {
        first(n, |at| bit(a, n - 1 - at) == 1)
    });
    for wanted in [0, 1] {
        bench.condition(&format!("s_bitcmp{wanted}_b{n}"), &format!("u{n} u32"), |a, at| {
            bit(a, at % n) == wanted
        });
    }
}

/// Each holds for these signs of the difference.
fn conditions(bench: &mut Bench) {
    let relations: [(&str, &[i128]); 6] = [
        ("eq", &[0]),
        ("lg", &[-1, 1]),
        ("lt", &[-1]),
        ("le", &[-1, 0]),
        ("gt", &[1]),
        ("ge", &[0, 1]),
    ];
    for (name, signs) in relations {
        let holds = |a: i128, b: i128| signs.contains(&(a - b).signum());
        for kind in ["u", "i"] {
            bench.condition(
                &format!("s_cmp_{name}_{kind}32"),
                &format!("{kind}32 {kind}32"),
                holds,
            );
            bench.condition(
                &format!("s_cmpk_{name}_{kind}32"),
                &format!("{kind}32 {kind}16"),
                holds,
            );
        }
        if name == "eq" || name == "lg" {
            bench.condition(&format!("s_cmp_{name}_u64"), "u64 u64", holds);
        }
    }
}
