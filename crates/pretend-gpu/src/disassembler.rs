//! AMD's comgr, which HIP has loaded already.

use crate::Fault;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::{LazyLock, Mutex};

type Read = unsafe extern "C" fn(u64, *mut u8, u64, *mut Job) -> u64;
type Print = unsafe extern "C" fn(*const c_char, *mut Job);
type Annotate = extern "C" fn(u64, *mut Job);
type Create = unsafe extern "C" fn(*const c_char, Read, Print, Annotate, *mut u64) -> c_int;
type Disassemble = unsafe extern "C" fn(u64, u64, *mut Job, *mut u64) -> c_int;

/// Its function, and the handle that this takes.
static COMGR: LazyLock<Result<Mutex<(Disassemble, u64)>, Fault>> = LazyLock::new(start);

/// comgr only passes it on.
struct Job {
    bytes: *const [u8],
    text: String,
}

/// The text and the length of the instruction that `bytes` start with.
pub fn disassemble(bytes: &[u8]) -> Result<(String, u64), Fault> {
    let comgr = COMGR.as_ref().map_err(Fault::clone)?.lock().unwrap();
    let (mut job, mut length) = (Job { bytes, text: String::new() }, 0);
    // SAFETY: the handle is comgr's, and the pointers are to live values.
    match unsafe { comgr.0(comgr.1, 0, &mut job, &mut length) } {
        0 => Ok((job.text, length)),
        _ => Err(format!("{:02x?} is no instruction", &bytes[..bytes.len().min(8)])),
    }
}

fn start() -> Result<Mutex<(Disassemble, u64)>, Fault> {
    let mut handle = 0;
    // SAFETY: the symbols have these types in comgr 2 and 3, and the pointers are to live values.
    unsafe {
        let create = symbol(c"amd_comgr_create_disassembly_info")?;
        let create = std::mem::transmute::<*mut c_void, Create>(create);
        let disassemble = symbol(c"amd_comgr_disassemble_instruction")?;
        match create(c"amdgcn-amd-amdhsa--gfx90a".as_ptr(), read, print, annotate, &mut handle) {
            0 => Ok(Mutex::new((
                std::mem::transmute::<*mut c_void, Disassemble>(disassemble),
                handle,
            ))),
            status => Err(format!("comgr has no disassembler for gfx90a: status {status}")),
        }
    }
}

fn symbol(name: &CStr) -> Result<*mut c_void, Fault> {
    // SAFETY: it loads nothing, and the names are C strings.
    let in_library = |soname: &CStr| unsafe {
        let library = libc::dlopen(soname.as_ptr(), libc::RTLD_NOW | libc::RTLD_NOLOAD);
        (!library.is_null()).then(|| libc::dlsym(library, name.as_ptr()))
    };
    let found = [c"libamd_comgr.so.3", c"libamd_comgr.so.2"].into_iter().find_map(in_library);
    found
        .filter(|address| !address.is_null())
        .ok_or(format!("no comgr in the process has {name:?}"))
}

unsafe extern "C" fn read(from: u64, to: *mut u8, size: u64, job: *mut Job) -> u64 {
    // SAFETY: the job is that of `disassemble`, and comgr's buffer has `size` bytes.
    unsafe {
        let rest = (&*(*job).bytes).get(from as usize..).unwrap_or_default();
        let count = rest.len().min(size as usize);
        to.copy_from(rest.as_ptr(), count);
        count as u64
    }
}

unsafe extern "C" fn print(text: *const c_char, job: *mut Job) {
    // SAFETY: the job is that of `disassemble`, and comgr gives a C string.
    unsafe { (*job).text = CStr::from_ptr(text).to_string_lossy().trim().to_owned() };
}

extern "C" fn annotate(_: u64, _: *mut Job) {}
