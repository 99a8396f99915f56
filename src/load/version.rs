//! A loaded library's version, which is asked for only when it is wanted: HIP's call starts the runtime.

use super::Entry;
use crate::Version;
use crate::catalogue::VersionCall;
use crate::search::names::version_part;
use std::ffi::{c_int, c_void};
use std::mem::transmute;
use std::path::Path;
use std::ptr::null_mut;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct VersionSource {
    /// The address of the version call while that is still to be made, and else zero.
    call: usize,
    /// What is known without it: only the major, unless `is_exact`.
    known: Version,
    is_exact: bool,
}

impl VersionSource {
    /// For a library whose file told its major.
    ///
    /// # Safety
    /// `call` must be the address of the vendor's version call, if the library has one.
    pub unsafe fn of_major(call: Option<*const c_void>, file: &Path, major: u32) -> Self {
        let named = in_file_name(file).filter(|version| version.major == major && call.is_none());
        Self {
            call: call.map_or(0, |address| address.expose_provenance()),
            known: named.unwrap_or(Version::new(major, 0, 0)),
            is_exact: named.is_some(),
        }
    }

    /// Asks at once. The error is the reason why the library cannot tell.
    ///
    /// # Safety
    /// As for `of_major`.
    pub unsafe fn asked(entry: Entry, call: Option<*const c_void>) -> Result<Self, String> {
        let name = entry.version_call.name().ok_or("its soname has no major")?;
        let address = call.ok_or_else(|| format!("{name} is missing"))?;
        // SAFETY: passed on to the caller.
        let answer = unsafe { ask(entry.version_call, address) };
        let known = answer.map_err(|failure| format!("{name} {failure}"))?;
        Ok(Self { call: 0, known, is_exact: true })
    }

    pub fn get(self, entry: Entry) -> Version {
        if self.call == 0 {
            return self.known;
        }
        let address = std::ptr::with_exposed_provenance(self.call);
        // SAFETY: the condition of `of_major`, and the library is never unloaded.
        unsafe { ask(entry.version_call, address) }.unwrap_or(self.known)
    }

    /// The whole version, if that needs no call.
    pub fn known(self) -> Option<Version> {
        self.is_exact.then_some(self.known)
    }

    pub fn major(self) -> u32 {
        self.known.major
    }
}

/// # Safety
/// `address` must be that of a function which `call` describes.
unsafe fn ask(call: VersionCall, address: *const c_void) -> Result<Version, String> {
    type Address = *const c_void;
    type Plain = unsafe extern "C" fn() -> usize;
    type One = unsafe extern "C" fn(*mut u32) -> c_int;
    type Text = unsafe extern "C" fn(*mut u8, u32) -> c_int;
    type Two<Returned> = unsafe extern "C" fn(*mut u32, *mut u32) -> Returned;

    let succeeded = |status: c_int| match status {
        0 => Ok(()),
        _ => Err(format!("returned status {status}")),
    };
    let (mut first, mut second) = (0, 0);
    // SAFETY: the function has the signature of its arm, and the pointers are to live integers.
    unsafe {
        match call {
            VersionCall::Written(_, packing) => {
                succeeded(transmute::<Address, One>(address)(&mut first))?;
                Ok(packing.unpack(first))
            }
            VersionCall::AfterNoHandle(_, packing) => {
                succeeded(transmute::<Address, Two<c_int>>(address)(null_mut(), &mut first))?;
                Ok(packing.unpack(first))
            }
            VersionCall::Text(_) => {
                let mut text = [0; 80];
                succeeded(transmute::<Address, Text>(address)(text.as_mut_ptr(), 80))?;
                let text = String::from_utf8_lossy(&text);
                let mut numbers = text.split(['.', '\0']).map(|part| part.parse().unwrap_or(0));
                let mut next = || numbers.next().unwrap_or(0);
                Ok(Version::new(next(), next(), next()))
            }
            VersionCall::Returned(_, packing) => {
                Ok(packing.unpack(transmute::<Address, Plain>(address)() as u32))
            }
            VersionCall::MajorMinor(_) => {
                succeeded(transmute::<Address, Two<c_int>>(address)(&mut first, &mut second))?;
                Ok(Version::new(first, second, 0))
            }
            VersionCall::MajorMinorOrError(_) => {
                let error = transmute::<Address, Two<Address>>(address)(&mut first, &mut second);
                let version = Version::new(first, second, 0);
                error.is_null().then_some(version).ok_or("returned an error".to_owned())
            }
            VersionCall::None => Err("does not exist".to_owned()),
        }
    }
}

fn in_file_name(file: &Path) -> Option<Version> {
    let real = file.canonicalize().ok()?;
    let name = real.file_name()?.to_str()?;
    let (major, minor) = (version_part(name, 0)?, version_part(name, 1)?);
    Some(Version::new(major, minor, version_part(name, 2).unwrap_or(0)))
}
