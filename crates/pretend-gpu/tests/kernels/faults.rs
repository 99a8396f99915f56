//! What a whole process prints. Each test starts itself again, with a kernel in its environment.

use crate::device::Kernel;
use crate::support::{Outcome, assert_mentions, clean, pretend, run};
use std::{env, thread};

const BODY: &str = "TEST_KERNEL_BODY";

/// The kernel's `out` has 1,024 bytes, and `*in` is 256.
fn outcome(wrapper: fn() -> Vec<String>, body: &str) -> Outcome {
    let mut child = clean("timeout");
    child.arg("120").args(wrapper()).arg(env::current_exe().unwrap()).env(BODY, body);
    run(child.args(["--exact", thread::current().name().unwrap(), "--include-ignored"]))
}

fn check(wrapper: fn() -> Vec<String>) {
    if let Ok(body) = env::var(BODY) {
        let source = format!("KERNEL(float *out, const int *in) {{ {body} }}");
        assert_eq!(Kernel::new(&source, true).run::<f32, _>([1, 1], 256, &[256])[255], 1.0);
        return;
    }
    let printed =
        outcome(wrapper, r#"out[*in - 1] = 1; printf("%d %.1f %s\n", *in, 2.5, "words");"#);
    assert_mentions(printed.success(), &["256 2.5 words\n"]);
    for (body, words) in [
        (
            "out[*in] = 1;",
            ["global_store_dword", "the 4 bytes at 0x", "400 are outside every live allocation"],
        ),
        ("*out = out[255 - *in];", ["_load_dword", "ffc are outside", "every live allocation"]),
        (
            "__shared__ volatile float near[256]; near[*in] = 1;",
            ["the 4 bytes at 0x400", "1024 bytes", "shared memory"],
        ),
        ("volatile float own[8]; own[*in] = 1;", ["_store_dword", "the 4 bytes at 0x4", "scratch"]),
        (
            "*out = __builtin_amdgcn_cubeid(*in, 1, 2);",
            ["instruction", "v_cubeid_f32", "not modelled"],
        ),
    ] {
        let printed = outcome(wrapper, body).failure();
        assert_mentions(&printed, &["fault in kernel test"]);
        assert_mentions(printed, &words);
    }
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn a_kernel_prints_and_a_stray_access_is_named_on_the_hip_library() {
    check(pretend::with_hip_6);
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn a_kernel_prints_and_a_stray_access_is_named_with_debians_hip_7() {
    check(pretend::with_hip_7);
}
