//! `triton::Error` and `plugin::guard`.

use crate::in_process::triton;
use crate::support::{Scratch, assert_mentions, isolated};
use gpu_infer_sys::triton::{Api, DataType, Error, ErrorCode, plugin, raw};
use std::ptr;

/// The mock of API 1.34, and a way to read its count of live errors.
fn counting_triton() -> (&'static Api, impl Fn() -> u32) {
    let folder = Scratch::new();
    let mock = folder.mock("libtritonserver.so", "triton.c", &["-DMINOR=34"]);
    // SAFETY: the mock is ours, and its functions take any value.
    unsafe {
        let api = Api::open(mock).and_then(|_| Api::from_process()).unwrap();
        (api, || api.TRITONSERVER_DataTypeByteSize(DataType::Bool.into()).unwrap())
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn every_code_and_message_survives_a_trip_through_triton() {
    isolated(60, || {
        let api = triton();
        for &code in ErrorCode::ALL {
            let error = Error::new(code, "größe 字");
            // SAFETY: the error is new, and ours.
            let back = unsafe { Error::check(api, error.clone().into_raw(api).unwrap()) };
            assert_eq!(back, Err(error));
        }
    });
}

#[test]
fn check_frees_an_error_once_and_peek_never() {
    isolated(60, || {
        let (api, live_errors) = counting_triton();
        let error = Error::new(raw::TRITONSERVER_Error_Code(99), "cut\0off").into_raw(api).unwrap();
        // SAFETY: the error is live until `check` takes it.
        unsafe {
            assert_eq!(Error::check(api, ptr::null_mut()), Ok(()));
            let peeked = Error::peek(api, error).unwrap_err();
            assert_eq!(peeked.to_string(), "Error code 99: cut\\0off");
            assert_eq!(live_errors(), 1);
            assert_eq!(Error::check(api, error), Err(peeked));
        }
        assert_eq!(live_errors(), 0);
    });
}

#[test]
fn a_method_gives_tritons_error_deleted_and_a_missing_symbol_alike() {
    isolated(60, || {
        let (triton, live_errors) = counting_triton();
        // SAFETY: the mock reads no server.
        let (failed, missing) = unsafe {
            (
                triton.TRITONSERVER_ServerStop(ptr::null_mut()),
                triton.TRITONSERVER_ServerDelete(ptr::null_mut()),
            )
        };
        assert_eq!((failed, live_errors()), (Err(Error::new(ErrorCode::NotFound, "no server")), 0));
        assert_mentions(missing.unwrap_err(), &["Unsupported", "TRITONSERVER_ServerDelete"]);
    });
}

#[test]
fn the_guard_makes_an_error_of_a_failure_and_of_any_panic() {
    struct PanicsAgain;
    impl Drop for PanicsAgain {
        fn drop(&mut self) {
            panic!("again");
        }
    }
    isolated(60, || {
        let (api, _) = counting_triton();
        // SAFETY: the mock is in the process, and `guard` hands its error over.
        let guarded = |body: fn() -> Result<(), Error>| unsafe {
            Error::check(api, plugin::guard(|_| body()))
        };
        let panicked =
            |text| Err(Error::new(ErrorCode::Internal, format!("the plugin panicked: {text}")));
        assert_eq!(guarded(|| Ok(())), Ok(()));
        assert_eq!(
            guarded(|| Err(Error::new(ErrorCode::NotFound, "x"))),
            Err(Error::new(ErrorCode::NotFound, "x"))
        );
        assert_eq!(guarded(|| panic!("on purpose")), panicked("on purpose"));
        assert_eq!(guarded(|| panic!("number {}", std::hint::black_box(7))), panicked("number 7"));
        assert_eq!(guarded(|| std::panic::panic_any(PanicsAgain)), panicked("it gave no text"));
    });
}

#[test]
fn with_no_host_the_guard_neither_runs_its_body_nor_reports_success() {
    // SAFETY: the result is not used.
    isolated(60, || assert!(!unsafe { plugin::guard(|_| std::process::abort()) }.is_null()));
}

#[test]
fn new_options_have_the_stock_servers_values_where_the_library_leaves_them_unset() {
    isolated(60, || {
        let (triton, mut options) = (counting_triton().0, ptr::null_mut());
        // SAFETY: the mock's options are two integers.
        unsafe {
            triton.TRITONSERVER_ServerOptionsNew(&mut options).unwrap();
            assert_eq!(options.cast::<[i32; 2]>().read(), [0, 1]);
        }
    });
}
