use super::numbers::{fused, greatest, least};
use super::*;

impl Bench {
    /// With random choices of halves, and of signs for floats. `answer` works on one value's bits.
    fn pairs(&mut self, name: &str, count: usize, ending: &str, answer: impl Fn([u64; 3]) -> u64) {
        let suffix = name.rsplit('_').next().unwrap();
        let ty = Type::named(&suffix.replace('b', "u"));
        for _ in 0..ROUNDS {
            let mut line = format!("{name} {}", ["v0", "v2", "v4", "v6"][..=count].join(", "));
            let modifiers =
                [("op_sel", "neg_lo"), ("op_sel_hi", "neg_hi")].map(|(halves, signs)| {
                    let most = u64::from(suffix.starts_with('f'));
                    let lists = [1, most].map(|most| [0; 3].map(|_| self.random.u64(..=most)));
                    line += &format!(
                        " {halves}:{:?} {signs}:{:?}",
                        &lists[0][..count],
                        &lists[1][..count]
                    );
                    lists
                });
            let sources = [2, 4, 6].map(|first| {
                let [low, high] = [0; 2].map(|_| self.fill(first, ty));
                self.set(
                    first,
                    std::array::from_fn(|lane| low[lane] & ty.mask() | high[lane] << ty.bits),
                );
                self.get(first)
            });
            let active = self.choose_lanes();
            self.run(&(line.clone() + ending));
            for (lane, half) in lanes_of(active).flat_map(|lane| [(lane, 0), (lane, 1)]) {
                let [halves, signs] = modifiers[half];
                let given = [0, 1, 2].map(|at| {
                    sources[at][lane] >> (halves[at] as u32 * ty.bits) ^ signs[at] << (ty.bits - 1)
                });
                assert!(
                    ty.same(self.get(0)[lane] >> (half as u32 * ty.bits), answer(given)),
                    "{line} of {given:x?}"
                );
            }
        }
    }

    fn real_pairs(
        &mut self,
        name: &str,
        ty: &str,
        count: usize,
        ending: &str,
        answer: impl Fn([f64; 3]) -> f64,
    ) {
        let (name, ty) = (format!("v_pk_{name}_{ty}"), Type::named(ty));
        self.pairs(&name, count, ending, |bits| ty.round(answer(bits.map(|bits| ty.real(bits)))));
    }

    fn integer_pairs(
        &mut self,
        name: &str,
        count: usize,
        ending: &str,
        answer: impl Fn([i128; 3]) -> i128,
    ) {
        let ty = Type::named(if name.ends_with("i16") { "i16" } else { "u16" });
        self.pairs(name, count, ending, |bits| answer(bits.map(|bits| ty.integer(bits))) as u64);
    }
}

#[test]
fn packed_instructions_work_on_each_half() {
    family(crate::instructions::packed::add, |bench| {
        floats(bench);
        integers(bench);
        mixed(bench);
        dot_products(bench);
        for (low, high) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let line = format!("v_pk_mov_b32 v[0:1], v[2:3], v[4:5] op_sel:[{low},{high}]");
            bench.integers(&line, "u64 u64 u64", |a, b, _| {
                (a >> (32 * low)) % (1 << 32) + (b >> (32 * high) << 32)
            });
        }
    });
}

fn floats(bench: &mut Bench) {
    for (ty, ending) in [("f16", ""), ("f32", ""), ("f16", " clamp"), ("f32", " clamp")] {
        let finish = |x: f64| if ending.is_empty() { x } else { least(greatest(x, 0.0), 1.0) };
        bench.real_pairs("add", ty, 2, ending, |[a, b, _]| finish(a + b));
        bench.real_pairs("mul", ty, 2, ending, |[a, b, _]| finish(a * b));
        bench.real_pairs("fma", ty, 3, ending, |[a, b, c]| finish(fused(ty, a, b, c)));
    }
    bench.real_pairs("min", "f16", 2, "", |[a, b, _]| least(a, b));
    bench.real_pairs("max", "f16", 2, "", |[a, b, _]| greatest(a, b));
}

fn integers(bench: &mut Bench) {
    for ty in ["u16", "i16"] {
        for (name, sign) in [("add", 1), ("sub", -1)] {
            let name = format!("v_pk_{name}_{ty}");
            bench.integer_pairs(&name, 2, "", |[a, b, _]| a + sign * b);
            bench.integer_pairs(&name, 2, " clamp", |[a, b, _]| {
                Type::named(ty).saturate(a + sign * b)
            });
        }
        bench.integer_pairs(&format!("v_pk_min_{ty}"), 2, "", |[a, b, _]| a.min(b));
        bench.integer_pairs(&format!("v_pk_max_{ty}"), 2, "", |[a, b, _]| a.max(b));
    }
    bench.integer_pairs("v_pk_mul_lo_u16", 2, "", |[a, b, _]| a * b);
    bench.integer_pairs("v_pk_mad_u16", 3, "", |[a, b, c]| a * b + c);
    bench.integer_pairs("v_pk_lshlrev_b16", 2, "", |[by, a, _]| a << (by & 15));
    bench.integer_pairs("v_pk_lshrrev_b16", 2, "", |[by, a, _]| a >> (by & 15));
    bench.integer_pairs("v_pk_ashrrev_i16", 2, "", |[by, a, _]| a >> (by & 15));
}

fn mixed(bench: &mut Bench) {
    let (half, single) = (Type::named("f16"), Type::named("f32"));
    let sum =
        |[a, b, c]: [u64; 3]| fused("f32", -half.real(a), single.real(b).abs(), half.real(c >> 16));
    let operands = "v0, -v2, |v4|, v6 op_sel:[0,0,1] op_sel_hi:[1,0,1]";
    bench.lanewise(&format!("v_fma_mix_f32 {operands}"), "f32 f16 f32 f32", |bits| {
        single.round(sum(bits))
    });
    bench.lanewise(&format!("v_fma_mixlo_f16 {operands}"), "f16 f16 f32 f32", |bits| {
        half.round(sum(bits))
    });
    let low = bench.get(0);
    bench.run(&format!("v_fma_mixhi_f16 {operands}"));
    let both = bench.get(0);
    assert!(
        lanes_of(bench.wave.exec())
            .all(|lane| half.same(both[lane] >> 16, low[lane]) && half.same(both[lane], low[lane]))
    );
}

fn dot_products(bench: &mut Bench) {
    let (half, single) = (Type::named("f16"), Type::named("f32"));
    for (name, types) in [("v_dot2_f32_f16", "f32 f16 f16 f32"), ("v_dot2c_f32_f16", "f32 f16 f16")]
    {
        bench.lanewise(name, types, |[a, b, c]| {
            single.round(
                half.real(a) * half.real(b)
                    + half.real(a >> 16) * half.real(b >> 16)
                    + single.real(c),
            )
        });
    }
    for name in [
        "v_dot4_u32_u8",
        "v_dot4_i32_i8",
        "v_dot4c_i32_i8",
        "v_dot2_u32_u16",
        "v_dot2_i32_i16",
        "v_dot2c_i32_i16",
    ] {
        let part = Type::named(name.rsplit('_').next().unwrap());
        bench.lanewise(
            name,
            if name.contains('c') { "u32 u32 u32" } else { "u32 u32 u32 u32" },
            |[a, b, c]| {
                let products = (0..32)
                    .step_by(part.bits as usize)
                    .map(|at| part.integer(a >> at) * part.integer(b >> at));
                (i128::from(c) + products.sum::<i128>()) as u64
            },
        );
    }
}
