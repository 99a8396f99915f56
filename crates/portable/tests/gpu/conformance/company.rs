//! A case in company: a second copy of the crate is at work, and some calls go straight to HIP.

use super::*;
use std::cell::Cell;
use std::ffi::c_uint;
use std::sync::atomic::AtomicBool;
use std::sync::{LazyLock, Mutex, RwLock};

const SECOND_COPY: &str = "TEST_SECOND_COPY";
/// One in this many calls goes straight.
const SHARE: u32 = 3;

static IS_BUSY: AtomicBool = AtomicBool::new(false);
static SECOND: Mutex<Option<thread::JoinHandle<()>>> = Mutex::new(None);
/// Read during each of the second copy's rounds.
static ROUND: RwLock<()> = RwLock::new(());
thread_local!(static STRAIGHT: Cell<&'static [&'static str]> = const { Cell::new(&[]) });

/// Adds the second copy's file to the words before a program.
pub fn with_the_plugin(words: Vec<String>) -> Vec<String> {
    static FILE: LazyLock<String> = LazyLock::new(|| {
        format!("{SECOND_COPY}={}/libsecond_copy.so", crate::support::examples().display())
    });
    [vec!["env".to_owned(), FILE.clone()], words].concat()
}

/// A function of tests/plugins/second_copy.rs.
pub fn in_the_second_copy(name: &CStr) -> impl Fn() -> Code + use<> {
    let file = CString::new(std::env::var(SECOND_COPY).unwrap()).unwrap();
    let function =
        unsafe { libc::dlsym(libc::dlopen(file.as_ptr(), libc::RTLD_NOW), name.as_ptr()) };
    let function =
        unsafe { std::mem::transmute::<Pointer, Option<extern "C" fn() -> Code>>(function) }
            .unwrap();
    move || function()
}

pub fn in_company(case: impl FnOnce()) {
    gpu();
    fastrand::seed(1);
    let round = in_the_second_copy(c"one_round");
    IS_BUSY.store(true, SeqCst);
    *SECOND.lock().unwrap() = Some(thread::spawn(move || {
        while IS_BUSY.load(SeqCst) {
            let _round = ROUND.read();
            assert_eq!(round(), Code::cudaSuccess, "in the second copy");
        }
    }));
    only_straight(ALL);
    case();
    alone();
}

/// For a case that another's work would rightly upset, such as a reset.
pub fn alone() {
    IS_BUSY.store(false, SeqCst);
    SECOND.lock().unwrap().take().into_iter().for_each(|second| second.join().unwrap());
}

/// The second copy rests until this is dropped.
pub fn between_rounds() -> impl Drop {
    ROUND.write().unwrap()
}

/// For a case about a mend, which HIP's own calls lack.
pub fn never_straight() {
    only_straight(&[]);
}

/// Of this thread's calls, only these may go straight.
pub fn only_straight(functions: &'static [&'static str]) {
    STRAIGHT.set(if IS_BUSY.load(SeqCst) { functions } else { &[] });
}

/// Calls HIP's own function, and gives its status.
macro_rules! hip {
    ($function:ident($($argument:expr),*)) => {{
        let name = std::ffi::CString::new(stringify!($function)).unwrap();
        #[allow(clippy::missing_transmute_annotations)]
        let function: unsafe extern "C" fn($(hip!(@any $argument)),*) -> u32 = std::mem::transmute(crate::gpu().symbol(&name).unwrap());
        function($($argument),*)
    }};
    (@any $argument:expr) => { _ };
}

#[derive(Clone, Copy)]
pub struct Mixed(pub EveryFunction);

impl std::ops::Deref for Mixed {
    type Target = EveryFunction;

    fn deref(&self) -> &EveryFunction {
        &self.0
    }
}

macro_rules! mixed {
    ($($ours:ident $theirs:ident($($name:ident: $ty:ty),*);)*) => {
        const ALL: &[&str] = &[$(stringify!($ours)),*];

        #[allow(non_snake_case)]
        impl Mixed {$(
            pub unsafe fn $ours(&self, $($name: $ty),*) -> Result<(), Error> {
                if !STRAIGHT.get().contains(&stringify!($ours)) || fastrand::u32(..SHARE) != 0 {
                    return self.0.$ours($($name),*);
                }
                match hip!($theirs($($name),*)) {
                    0 => Ok(()),
                    _ => Err(self.cudaPeekAtLastError().expect_err("HIP's failure is the last error")),
                }
            }
        )*}
    };
}

mixed! {
    cudaStreamCreateWithFlags hipStreamCreateWithFlags(out: *mut cudaStream_t, flags: c_uint);
    cudaStreamDestroy hipStreamDestroy(stream: cudaStream_t);
    cudaStreamSynchronize hipStreamSynchronize(stream: cudaStream_t);
    cudaStreamWaitEvent hipStreamWaitEvent(stream: cudaStream_t, event: cudaEvent_t, flags: c_uint);
    cudaEventCreate hipEventCreate(out: *mut cudaEvent_t);
    cudaEventDestroy hipEventDestroy(event: cudaEvent_t);
    cudaEventRecord hipEventRecord(event: cudaEvent_t, stream: cudaStream_t);
    cudaEventSynchronize hipEventSynchronize(event: cudaEvent_t);
    cudaStreamBeginCapture hipStreamBeginCapture(stream: cudaStream_t, mode: raw::cudaStreamCaptureMode);
    cudaStreamEndCapture hipStreamEndCapture(stream: cudaStream_t, out: *mut cudaGraph_t);
}
