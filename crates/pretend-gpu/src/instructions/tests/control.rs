use super::*;
use crate::wave::State;
use std::thread::sleep;
use std::time::Duration;

#[test]
fn control_instructions_steer_the_wave() {
    family(crate::instructions::control::add, |bench| {
        branches(bench);
        for (line, state) in [
            ("s_endpgm", State::Ended),
            ("s_barrier", State::AtBarrier),
            ("s_sleep 1", State::Sleeps),
        ] {
            bench.run(line);
            assert_eq!(bench.wave.state, state);
        }
        assert_eq!(bench.attempt("s_trap 2"), Err("the kernel trapped".into()));
        idle(bench);
        for (name, ticks_in_a_millisecond) in [("s_memtime", 1_700_000), ("s_memrealtime", 25_000)]
        {
            bench.run(&format!("{name} s[0:1]"));
            sleep(Duration::from_millis(2));
            bench.run(&format!("{name} s[2:3]"));
            assert!(bench.wave.pair(2) - bench.wave.pair(0) > ticks_in_a_millisecond);
        }
        modes(bench);
    });
}

fn branches(bench: &mut Bench) {
    for flags in 0..8 {
        let [scc, vcc, exec] = [1, 2, 4].map(|bit| flags & bit != 0);
        bench.wave.scc = scc;
        bench.wave.set_pair(VCC, u64::from(vcc) << 40);
        bench.wave.set_pair(EXEC, u64::from(exec) << 63);
        for (name, is_taken) in [
            ("branch", true),
            ("cbranch_scc0", !scc),
            ("cbranch_scc1", scc),
            ("cbranch_vccz", !vcc),
            ("cbranch_vccnz", vcc),
            ("cbranch_execz", !exec),
            ("cbranch_execnz", exec),
        ] {
            for (words, target) in [(5, 1020), (65534, 992)] {
                bench.wave.pc = 1000;
                bench.run(&format!("s_{name} {words}"));
                assert_eq!(bench.wave.pc, if is_taken { target } else { 1000 }, "{name}");
            }
        }
    }
    bench.wave.pc = 1 << 40;
    bench.run("s_getpc_b64 s[0:1]");
    bench.wave.pc = 8;
    bench.run("s_swappc_b64 s[0:1], s[0:1]");
    assert_eq!(bench.wave.pc, 1 << 40);
    bench.run("s_setpc_b64 s[0:1]");
    assert_eq!(bench.wave.pc, 8);
}

fn idle(bench: &mut Bench) {
    let before = (bench.wave.s, bench.wave.pc, bench.wave.state);
    for line in [
        "s_waitcnt vmcnt(0) expcnt(1) lgkmcnt(2)",
        "s_nop 1",
        "s_setprio 3",
        "s_wakeup",
        "s_dcache_wb",
        "s_dcache_inv",
        "buffer_wbl2",
        "buffer_invl2",
        "buffer_wbinvl1",
        "buffer_wbinvl1_vol",
        "ds_gws_init v0 gds",
    ] {
        bench.run(line);
        assert_eq!((bench.wave.s, bench.wave.pc, bench.wave.state), before, "{line}");
    }
}

fn modes(bench: &mut Bench) {
    bench.run("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0");
    assert!(bench.wave.flushes);
    bench.wave.s[0] = 3;
    bench.run("s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s0");
    assert!(!bench.wave.flushes);
    assert!(
        bench
            .attempt("s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s0")
            .unwrap_err()
            .contains("rounding")
    );
    bench.run("s_set_gpr_idx_on s0, gpr_idx(SRC0,DST)");
    assert_eq!(bench.wave.indexing, [3, 0, 0, 3]);
    bench.run("s_set_gpr_idx_off");
    assert_eq!(bench.wave.indexing, [0; 4]);
    bench.run("s_getreg_b32 s0, hwreg(HW_REG_HW_ID, 8, 4)");
    assert_eq!(bench.wave.s[0], 0);
    assert!(
        bench
            .attempt("s_getreg_b32 s0, hwreg(HW_REG_STATUS)")
            .unwrap_err()
            .contains("HW_REG_STATUS")
    );
}
