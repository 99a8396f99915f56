use super::*;

#[test]
fn values_move_between_the_right_lanes() {
    family(crate::instructions::lanes::add, |bench| {
        for _ in 0..ROUNDS {
            to_and_from_scalars(bench);
            permutations(bench);
        }
    });
}

fn to_and_from_scalars(bench: &mut Bench) {
    let (values, active) = (bench.fill(2, Type::named("u32")), bench.choose_lanes());
    let (lane, mask) = (bench.random.usize(..LANES), bench.random.u64(..));
    bench.run("v_readfirstlane_b32 s0, v2");
    assert_eq!(bench.wave.s[0], values[active.trailing_zeros() as usize] as u32);
    bench.run(&format!("v_readlane_b32 s0, v2, {lane}"));
    bench.wave.v[0] = [0; LANES];
    bench.run(&format!("v_writelane_b32 v0, s0, {}", 63 - lane));
    assert_eq!(
        bench.wave.v[0],
        std::array::from_fn(|at| if at == 63 - lane { values[lane] as u32 } else { 0 })
    );

    bench.wave.set_pair(0, mask);
    bench.run("v_mbcnt_lo_u32_b32 v0, s0, 7");
    bench.run("v_mbcnt_hi_u32_b32 v0, s1, v0");
    for lane in lanes_of(active) {
        assert_eq!(
            bench.wave.v[0][lane],
            7 + lanes_of(mask).filter(|&below| below < lane).count() as u32
        );
    }
}

fn permutations(bench: &mut Bench) {
    let mut order: [usize; LANES] = std::array::from_fn(|lane| lane);
    bench.random.shuffle(&mut order);
    bench.wave.v[4] = order.map(|lane| 4 * lane as u32);
    let (values, active) = (bench.fill(2, Type::named("u32")), bench.choose_lanes());
    let mut check = |line: &str, source: &dyn Fn(usize) -> usize| {
        bench.run(line);
        for lane in lanes_of(active) {
            let wanted = values[source(lane)] as u32 * (active >> source(lane) & 1) as u32;
            assert_eq!(bench.wave.v[0][lane], wanted, "{line}");
        }
    };
    check("ds_bpermute_b32 v0, v4, v2 offset:8", &|lane| (order[lane] + 2) % 64);
    check("ds_permute_b32 v0, v4, v2", &|lane| order.iter().position(|&to| to == lane).unwrap());
    check("ds_swizzle_b32 v0, v2 offset:swizzle(SWAP,16)", &|lane| {
        lane / 32 * 32 + (lane + 16) % 32
    });
    check("ds_swizzle_b32 v0, v2 offset:swizzle(REVERSE,8)", &|lane| lane / 8 * 8 + 7 - lane % 8);
    check("ds_swizzle_b32 v0, v2 offset:swizzle(BROADCAST,8,3)", &|lane| lane / 8 * 8 + 3);
    check("ds_swizzle_b32 v0, v2 offset:swizzle(QUAD_PERM,3,0,0,1)", &|lane| {
        lane / 4 * 4 + [3, 0, 0, 1][lane % 4]
    });
    check("ds_swizzle_b32 v0, v2 offset:swizzle(BITMASK_PERM,\"01pip\")", &|lane| {
        (lane & 0b100111 | 0b1000) ^ 0b10
    });
}
