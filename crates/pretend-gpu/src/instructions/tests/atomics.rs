use super::memory::{OFFSET, STRIDE};
use super::numbers::{greatest, least};
use super::*;

/// `operation` and `ty` are as in the mnemonic.
fn changed(operation: &str, ty: Type, is_float: bool, [old, first, second]: [u64; 3]) -> u64 {
    if is_float {
        let (old, new) = (ty.real(old), ty.real(first));
        return ty.round(match operation {
            "add" => old + new,
            "min" => least(old, new),
            _ => greatest(old, new),
        });
    }
    let [old, first, second] = [old, first, second].map(|bits| ty.integer(bits));
    let new = match operation {
        "add" => old + first,
        "sub" => old - first,
        "min" | "umin" | "smin" => old.min(first),
        "max" | "umax" | "smax" => old.max(first),
        "and" => old & first,
        "or" => old | first,
        "xor" => old ^ first,
        "inc" => (old + 1) * i128::from(old < first),
        "dec" if (1..=first).contains(&old) => old - 1,
        "dec" | "swap" | "wrxchg" => first,
        "cmpswap" if old == second => first,
        "cmpst" if old == first => second,
        _ => old,
    };
    new as u64
}

#[test]
fn atomics_change_memory_and_return_what_was_there() {
    family(crate::instructions::atomics::add, |bench| {
        for name in bench.unrun.clone() {
            (0..8).for_each(|round| check(bench, &name, round % 2 == 0));
        }
        bench.with_memory();
        assert!(
            bench
                .attempt("flat_atomic_add v[12:13], v2 offset:2")
                .unwrap_err()
                .contains("not aligned")
        );
    });
}

fn check(bench: &mut Bench, name: &str, asks: bool) {
    let words: Vec<&str> =
        name.split('_').filter(|word| !["atomic", "rtn", "pk"].contains(word)).collect();
    let (space, operation, last) = (words[0], words[1], words[words.len() - 1]);
    let is_float = last.starts_with('f');
    let sign = if operation.starts_with("sm") { "i" } else { "u" };
    let ty = Type::named(&match last {
        _ if space == "ds" || is_float => last.to_owned(),
        "x2" => format!("{sign}64"),
        _ => format!("{sign}32"),
    });
    let size = (ty.bits as usize / 8).max(4);
    let returns = if space == "ds" { name.contains("rtn") } else { asks };
    let (to, glc) = if returns { ("v0, ", " glc") } else { ("", "") };
    let line = match space {
        "ds" => format!("{name} {to}v10, v2, v{} offset:16", 2 + size / 4),
        "global" => format!("{name} {to}v10, v2, s[0:1] offset:16{glc}"),
        "flat" => format!("{name} {to}v[12:13], v2 offset:16{glc}"),
        _ => format!("{name} v2, v10, s[4:7], 0 offen offset:16{glc}"),
    };

    bench.with_memory();
    let (old, active) = (bench.fill(0, ty), bench.choose_lanes());
    // A comparison often succeeds.
    let [first, second] = [2, 2 + size / 4].map(|register| {
        let other = bench.fill(register, ty);
        let values =
            std::array::from_fn(
                |lane| if bench.random.u8(..4) == 0 { old[lane] } else { other[lane] },
            );
        bench.set(register, values);
        values
    });
    let place = |lane: usize| lane * STRIDE + OFFSET..lane * STRIDE + OFFSET + 8;
    (0..LANES)
        .for_each(|lane| bench.wave.shared[place(lane)].copy_from_slice(&old[lane].to_le_bytes()));
    bench.set(0, [0; LANES]);
    bench.run(&line);

    let returned = bench.get(if space == "buffer" { 2 } else { 0 });
    for lane in 0..LANES {
        let new = u64::from_le_bytes(bench.wave.shared[place(lane)].try_into().unwrap());
        if active >> lane & 1 == 0 {
            assert_eq!(new, old[lane], "{line}");
            continue;
        }
        for shift in (0..8 * size).step_by(ty.bits as usize) {
            let given = [old, first, second].map(|all| all[lane] >> shift);
            assert!(
                ty.same(new >> shift, changed(operation, ty, is_float, given)),
                "{line} of {given:x?}"
            );
        }
        assert!(size == 8 || new >> 32 == old[lane] >> 32, "{line}");
        assert!(!returns || ty.same(returned[lane], old[lane]), "{line}");
    }
}
