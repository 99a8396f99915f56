use super::*;
use std::num::FpCategory;

fn holds<T: PartialOrd>(relation: &str, a: T, b: T) -> bool {
    match relation {
        "f" => false,
        "t" | "tru" => true,
        "lt" => a < b,
        "le" => a <= b,
        "eq" => a == b,
        "ne" => a != b,
        "ge" => a >= b,
        "gt" => a > b,
        "lg" => a.partial_cmp(&b).is_some_and(|order| order.is_ne()),
        "o" => a.partial_cmp(&b).is_some(),
        "u" => a.partial_cmp(&b).is_none(),
        negated => !holds(&negated[1..], a, b),
    }
}

fn class(ty: Type, bits: u64) -> u64 {
    let (value, quiet_bit, least_normal) = match ty.bits {
        16 => (ty.real(bits), 9, 2_f64.powi(-14)),
        32 => (ty.real(bits), 22, f32::MIN_POSITIVE.into()),
        _ => (ty.real(bits), 51, f64::MIN_POSITIVE),
    };
    let by_sign = match value.classify() {
        FpCategory::Nan => return bits >> quiet_bit & 1,
        FpCategory::Infinite => [2, 9],
        FpCategory::Zero => [5, 6],
        _ if value.abs() < least_normal => [4, 7],
        _ => [3, 8],
    };
    by_sign[usize::from(value.is_sign_positive())]
}

#[test]
fn comparisons_give_a_bit_for_each_active_lane() {
    family(crate::instructions::compare::add, |bench| {
        for mnemonic in bench.unrun.clone().iter().filter(|name| name.starts_with("v_cmp")) {
            let [_, start, relation, name] = mnemonic.split('_').collect::<Vec<_>>()[..] else {
                panic!()
            };
            let ty = Type::named(name);
            let other = if relation == "class" { Type::named("u32") } else { ty };
            for _ in 0..ROUNDS {
                let (a, b, active) =
                    (bench.fill(2, ty), bench.fill(4, other), bench.choose_lanes());
                bench.run(&format!("{mnemonic}_e64 s[4:5], v2, v4"));
                let answer = |&lane: &usize| match (relation, a[lane], b[lane]) {
                    ("class", a, b) => b >> class(ty, a) & 1 == 1,
                    (_, a, b) if name.starts_with('f') => holds(relation, ty.real(a), ty.real(b)),
                    (_, a, b) => holds(relation, ty.integer(a), ty.integer(b)),
                };
                let wanted: u64 = lanes_of(active).filter(answer).map(|lane| 1 << lane).sum();
                assert_eq!(bench.wave.pair(4), wanted, "{mnemonic}");
                assert_eq!(
                    bench.wave.exec(),
                    if start == "cmpx" { wanted } else { active },
                    "{mnemonic}"
                );
            }
        }
        bench.wave.set_pair(EXEC, u64::MAX);
        let (a, b, mask) = (
            bench.fill(2, Type::named("u32")),
            bench.fill(4, Type::named("u32")),
            bench.random.u64(..),
        );
        bench.wave.set_pair(VCC, mask);
        bench.run("v_cndmask_b32_e32 v0, v2, v4, vcc");
        assert_eq!(
            bench.wave.v[0],
            std::array::from_fn(|lane| [a, b][(mask >> lane & 1) as usize][lane] as u32)
        );
    });
}
