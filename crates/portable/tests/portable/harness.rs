//! What the tests on fakes share.

use crate::support::{Fake, RUNTIME_KEYS, Scratch, set_variable, text};
use gpu_infer_portable::{Api, Error, Runtime, raw};
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// Only for an isolated test, since a runtime that is loaded stays.
pub fn load(fake: &Fake, tree: &Scratch) -> &'static Api {
    let (variable, file) = fake.build(tree);
    set_variable(variable, file);
    let index = RUNTIME_KEYS.iter().position(|key| *key == fake.key).unwrap();
    // SAFETY: it is the fake.
    unsafe { Api::load_runtime(Runtime::ALL[index]) }.unwrap()
}

pub fn on_each_fake(check: impl Fn(&'static Api)) {
    for key in RUNTIME_KEYS {
        println!("on {key}");
        check(load(&Fake::new(key), &Scratch::new()));
    }
}

/// What the fake understood of this thread's last call.
pub fn last_call(gpu: &Api) -> String {
    let symbol = gpu.symbol(c"fake_last_call").unwrap();
    // SAFETY: that is its signature in the fake.
    text(unsafe {
        std::mem::transmute::<NonNull<c_void>, extern "C" fn() -> *const c_char>(symbol)
    }())
}

#[track_caller]
pub fn assert_refused(gpu: &Api, call: impl FnOnce() -> Result<(), Error>) {
    let (before, error) = (last_call(gpu), call().unwrap_err());
    assert_eq!((error.code(), error.native()), (raw::cudaError_t::cudaErrorNotSupported, None));
    assert_eq!(last_call(gpu), before, "the library was called");
}

/// What a call writes, with its outcome. The value starts as guard bytes, and lies between more.
#[track_caller]
pub fn guarded<T: Copy>(call: impl FnOnce(*mut T) -> Result<(), Error>) -> (T, Result<(), Error>) {
    const GUARD: u8 = 0xA5;
    #[repr(C)]
    struct Guarded<T>([u8; 2048], T, [u8; 2048]);

    let mut place = MaybeUninit::<Guarded<T>>::uninit();
    // SAFETY: every byte is written, and the C types that the tests use take any bytes.
    let mut place = unsafe {
        place.as_mut_ptr().write_bytes(GUARD, 1);
        place.assume_init()
    };
    let outcome = call(&raw mut place.1);
    assert!(place.0 == [GUARD; 2048] && place.2 == [GUARD; 2048], "it wrote outside its result");
    (place.1, outcome)
}

#[track_caller]
pub fn written<T: Copy>(call: impl FnOnce(*mut T) -> Result<(), Error>) -> T {
    let (value, outcome) = guarded(call);
    outcome.unwrap();
    value
}
