//! The real HIP 7, which scripts/test-hip-7 unpacks. Its version moves, so CI does not run this.

#![cfg(all(
    target_os = "linux",
    feature = "hip-7",
    feature = "hiprtc",
    feature = "nvrtc",
    feature = "load"
))]

use crate::compile;

use crate::support::*;
use gpu_infer_sys::hip::v7;
use gpu_infer_sys::hiprtc;

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn symbols_and_status_names_agree_with_debians_hip_7() {
    isolated_with(pretend::with_hip_7, 120, || {
        // SAFETY: it is the vendor's library, and the name function takes any status.
        unsafe {
            let api = v7::Api::load().unwrap();
            assert_eq!(api.version().major, 7);
            let unexpected = api.missing().filter(|name| !name.contains("External"));
            assert_eq!(unexpected.collect::<Vec<_>>(), [""; 0]);
            let name = |status: v7::hipError_t| text(api.hipGetErrorName(status.into()).unwrap());
            assert_eq!(disagreeing(v7::hipError_t::ALL, name), [""; 0]);
        }
    });
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn a_kernel_compiles_with_debians_hip_7() {
    isolated_with(pretend::with_hip_7, 120, || {
        // SAFETY: it is the vendor's library.
        let api = unsafe { hiprtc::Api::load() }.unwrap();
        assert_eq!((api.version().major, api.missing().len()), (7, 0));
        assert!(compile::with_hiprtc(api, compile::ADD, "gfx90a").unwrap().starts_with(b"\x7fELF"));
    });
}

#[test]
#[ignore = "needs what scripts/test-hip-7 fetches"]
fn both_bindings_generate_from_the_headers_that_come_with_debians_hip_7() {
    let mut main = "use gpu_infer_sys::{hip::v7, hiprtc::*};\n".to_owned();
    // The bundled hipRTC is HIP 6's, whose numbers must hold here too.
    macro_rules! same_numbers {
        ($($name:ident)*) => {$(
            for value in hiprtc::$name::ALL {
                main += &format!("const _: () = assert!({value}.0 == {});\n", *value as u32);
            }
        )*};
    }
    same_numbers!(hiprtcJIT_option hiprtcJITInputType);
    main += r#"fn main() { print!("{} {SOURCE} {}", v7::SOURCE, v7::HEADER_VERSION) }"#;
    let outcome = Consumer::new("hip-7 hiprtc bindgen load", &main)
        .env("ROCM_PATH", pretend::unpacked_hip_7().join("usr"))
        .cargo("run");
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    let printed = outcome.success();
    println!("{printed}");
    assert!(printed.starts_with("headers headers 7."));
}
