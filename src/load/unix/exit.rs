//! HIP 6 keeps an object for each thread, and frees it when the thread ends. At exit it frees that of the
//! exiting thread a second time, unless that is the thread which loaded it.

use super::mapped::reset_thread_locals;
use std::ffi::c_void;
use std::sync::OnceLock;

/// An address in the library.
static LIBRARY: OnceLock<usize> = OnceLock::new();

/// This runs after the thread's destructors, and before the library's.
extern "C" fn forget_this_thread() {
    // SAFETY: the thread's variables have been destroyed, so nothing uses them as they are.
    LIBRARY.get().inspect(|&&address| unsafe { reset_thread_locals(address) });
}

/// If a worker has loaded the library, has the exiting thread look as if it had never called it.
pub fn guard(address: *const c_void) {
    // SAFETY: these take no pointer but to live values, and to a name that the loader gave.
    unsafe {
        let is_a_worker = libc::syscall(libc::SYS_gettid) != i64::from(libc::getpid());
        if is_a_worker && LIBRARY.set(address.addr()).is_ok() {
            // If this is a plugin it stays loaded, or its handler would run when it is closed.
            let mut own: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(forget_this_thread as *const c_void, &mut own);
            libc::dlopen(own.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
            libc::atexit(forget_this_thread);
        }
    }
}
