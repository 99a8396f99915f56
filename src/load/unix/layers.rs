//! Hook layers, such as a profiler or a memory quota, which are preloaded to wrap some functions of a library.

use super::Module;
use crate::load::{Entry, residents};
use std::ffi::{CString, c_void};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};

pub struct Layers {
    library: PathBuf,
    /// The files in the global scope that are no layers: each copy of the library, and this code's
    /// own, so that a layer which is written with this crate does not call itself.
    others: Vec<usize>,
}

impl Layers {
    pub fn before(entry: Entry, library: &Path) -> Self {
        let copies = residents(entry.marker).into_iter().filter(|copy| copy.is_named_as(entry));
        let addresses = copies.map(|copy| copy.address).chain([file_of as *const c_void]);
        Self { library: library.to_owned(), others: addresses.filter_map(file_of).collect() }
    }

    /// The layer's function that a linked call would reach.
    pub fn address(&self, symbol: &str) -> Option<*const c_void> {
        let symbol = CString::new(symbol).ok()?;
        // SAFETY: the name is a C string.
        let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()) }.cast_const();
        if address.is_null() || self.others.contains(&file_of(address)?) {
            return None;
        }
        // A layer looks for the function that it wraps in the global scope.
        Module::make_global(&self.library);
        Some(address)
    }
}

/// Where the file that holds this address is mapped.
fn file_of(address: *const c_void) -> Option<usize> {
    let mut info = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` takes any address, and has filled `info` unless it returns zero.
    unsafe {
        let is_known = libc::dladdr(address, info.as_mut_ptr()) != 0;
        is_known.then(|| info.assume_init().dli_fbase.addr())
    }
}
