//! NVRTC's API, served by NVRTC or hipRTC.

mod ahead_of_time;
mod error;
mod headers;
mod hip_options;
mod library;

pub use error::CompileError;

use crate::raw::nvrtcResult as Status;
use crate::{Api, Runtime, nvrtcProgram, nvrtcResult};
use gpu_infer_sys::{LoadError, Version};
use library::Library;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_int};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{fmt, ptr, slice};

type Outcome<T = ()> = Result<T, CompileError>;

/// The compiler of [`Api::compiler`](super::Api::compiler), which turns CUDA C++ into an image.
///
/// ```no_run
/// use gpu_infer_portable::Api;
///
/// let gpu = unsafe { Api::load() }?;
/// let source = "extern \"C\" __global__ void twice(float *x) { x[threadIdx.x] *= 2; }";
/// let image = unsafe { gpu.compiler() }?.compile(source, &gpu.architecture(0)?, &[])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Compiler {
    library: Library,
    runtime: Runtime,
    include_folders: Vec<PathBuf>,
    /// The logs of the programs whose options never reached hipRTC, by their addresses.
    refusals: Mutex<BTreeMap<usize, String>>,
}

impl Compiler {
    /// # Safety
    /// As for `Api::compiler`.
    pub(crate) unsafe fn load(api: &Api) -> Result<Self, LoadError> {
        let runtime = api.runtime();
        // SAFETY: passed on to the caller.
        let library = unsafe { Library::load(runtime) }?;
        let include_folders = runtime.finder().include_folders(&[api.path(), library.path()]);
        Ok(Self { library, runtime, include_folders, refusals: Mutex::default() })
    }

    /// The options that name the target and the include folders of the runtime in use.
    /// `architecture` is what [`Api::architecture`](super::Api::architecture) gives, or a variant
    /// such as `sm_90a`.
    pub fn options(&self, architecture: &str) -> Vec<CString> {
        // C would cut the option at a NUL, and then compile for something else.
        let target = format!("--gpu-architecture={}", architecture.trim().replace('\0', "\\0"));
        let folders = self
            .include_folders
            .iter()
            .map(|folder| [b"-I", folder.as_os_str().as_encoded_bytes()].concat());
        [target.into_bytes()].into_iter().chain(folders).flat_map(CString::new).collect()
    }

    /// The compiler's own version.
    pub fn version(&self) -> Version {
        self.library.version()
    }

    /// The compiler's file.
    pub fn path(&self) -> &Path {
        self.library.path()
    }

    /// Frees a program, with its log and its lowered names.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcDestroyProgram(&self, program: *mut nvrtcProgram) -> Outcome {
        self.needed("nvrtcDestroyProgram", program)?;
        // SAFETY: passed on to the caller.
        unsafe {
            self.refusals().remove(&program.read().addr());
            self.check("nvrtcDestroyProgram", self.library.destroy(program))
        }
    }

    /// Before compiling, asks for a kernel or a global by its name in C++, such as `scale<__half>`.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcAddNameExpression(
        &self,
        program: nvrtcProgram,
        expression: *const c_char,
    ) -> Outcome {
        // SAFETY: passed on to the caller.
        unsafe { self.check("nvrtcAddNameExpression", self.library.add_name(program, expression)) }
    }

    /// After compiling, gives the name that such a kernel or global has in the image.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcGetLoweredName(
        &self,
        program: nvrtcProgram,
        expression: *const c_char,
        name: *mut *const c_char,
    ) -> Outcome {
        // SAFETY: passed on to the caller.
        unsafe {
            self.check("nvrtcGetLoweredName", self.library.lowered_name(program, expression, name))
        }
    }

    /// The size of the image, in bytes. A target such as `compute_80` has only PTX, and is an error.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcGetCUBINSize(&self, program: nvrtcProgram, size: *mut usize) -> Outcome {
        const FUNCTION: &str = "nvrtcGetCUBINSize";
        // SAFETY: passed on to the caller.
        if unsafe { self.check(FUNCTION, self.library.image_size(program, size)).map(|()| *size) }?
            == 0
        {
            let error =
                CompileError::ours(FUNCTION, self.runtime, Status::NVRTC_ERROR_INVALID_PROGRAM);
            return Err(error.because(
                "there is no image: compile first, and for `compute_…` use nvrtcGetPTX".into(),
            ));
        }
        Ok(())
    }

    /// The size of what [`Compiler::nvrtcGetPTX`] copies, in bytes.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcGetPTXSize(&self, program: nvrtcProgram, size: *mut usize) -> Outcome {
        // SAFETY: passed on to the caller.
        unsafe { self.check("nvrtcGetPTXSize", self.library.ptx_size(program, size)) }
    }

    /// Copies the PTX, which `cudaLibraryLoadData` takes too. AMD has none, so there it copies the
    /// image, which is no text: keep all of its bytes.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcGetPTX(&self, program: nvrtcProgram, image: *mut c_char) -> Outcome {
        // SAFETY: passed on to the caller.
        unsafe { self.check("nvrtcGetPTX", self.library.ptx(program, image)) }
    }

    /// Copies the image that `cudaLibraryLoadData` takes.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcGetCUBIN(&self, program: nvrtcProgram, image: *mut c_char) -> Outcome {
        // SAFETY: passed on to the caller.
        unsafe { self.check("nvrtcGetCUBIN", self.library.image(program, image)) }
    }

    /// Makes a program of a source and of headers that are in memory.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcCreateProgram(
        &self,
        program: *mut nvrtcProgram,
        source: *const c_char,
        name: *const c_char,
        count: c_int,
        texts: *const *const c_char,
        names: *const *const c_char,
    ) -> Outcome {
        const FUNCTION: &str = "nvrtcCreateProgram";
        // SAFETY: passed on to the caller, and both lists keep one length.
        unsafe {
            if !self.runtime.is_hip() {
                return self.check(
                    "nvrtcCreateProgram",
                    self.library.create(program, source, name, count, texts, names),
                );
            }
            self.needed(FUNCTION, source)?;
            // hipRTC refuses what is empty.
            let source = if *source == 0 { c"\n".as_ptr() } else { source };
            let mut texts = self.strings(FUNCTION, texts, count)?;
            texts.iter_mut().filter(|text| text.is_empty()).for_each(|text| *text = c"\n");
            let mut names = self.strings(FUNCTION, names, count)?;
            for (stand_in, text) in headers::FOR_HIP.iter() {
                if !names.contains(&stand_in.as_c_str()) {
                    names.push(stand_in);
                    texts.push(text);
                }
            }
            let name =
                if name.is_null() || *name == 0 { c"default_program".as_ptr() } else { name };
            let texts = pointers(&texts);
            let names = pointers(&names);
            self.check(
                "nvrtcCreateProgram",
                self.library.create(
                    program,
                    source,
                    name,
                    names.len() as c_int,
                    texts.as_ptr(),
                    names.as_ptr(),
                ),
            )
        }
    }

    /// Compiles a program. The options are NVRTC's. On HIP each is given its twin, and AMD's own
    /// are passed on. Any other is `NVRTC_ERROR_INVALID_OPTION`, with its name in the log.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcCompileProgram(
        &self,
        program: nvrtcProgram,
        count: c_int,
        options: *const *const c_char,
    ) -> Outcome {
        const FUNCTION: &str = "nvrtcCompileProgram";
        // SAFETY: passed on to the caller, and the translated options outlive the call.
        let outcome = unsafe {
            if self.runtime.is_hip() {
                let translated = hip_options::translate(&self.strings(FUNCTION, options, count)?)
                    .map_err(|option| {
                    let refusal = CompileError::ours(
                        FUNCTION,
                        self.runtime,
                        Status::NVRTC_ERROR_INVALID_OPTION,
                    );
                    let log = format!("hipRTC has no twin for the option {option:?}");
                    self.refusals().insert(program.addr(), log.clone());
                    refusal.because(log)
                })?;
                self.refusals().remove(&program.addr());
                let translated = pointers(&translated);
                self.check(
                    "nvrtcCompileProgram",
                    self.library.compile(program, translated.len() as c_int, translated.as_ptr()),
                )
            } else {
                self.check("nvrtcCompileProgram", self.library.compile(program, count, options))
            }
        };
        // SAFETY: passed on to the caller.
        outcome.map_err(|error| match unsafe { self.log(program) } {
            Ok(log) => error.because(String::from_utf8_lossy(&log).trim_end().to_owned()),
            Err(_) => error,
        })
    }

    /// The size of the log in bytes, with the NUL that ends it.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcGetProgramLogSize(
        &self,
        program: nvrtcProgram,
        size: *mut usize,
    ) -> Outcome {
        self.needed("nvrtcGetProgramLogSize", size)?;
        // SAFETY: passed on to the caller.
        unsafe { self.log(program).map(|log| size.write(log.len() + 1)) }
    }

    /// Copies the log as a C string. Where a header is missing, it says what to install.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcGetProgramLog(&self, program: nvrtcProgram, out: *mut c_char) -> Outcome {
        self.needed("nvrtcGetProgramLog", out)?;
        // SAFETY: passed on to the caller, whose buffer has the size that was given for this text.
        unsafe {
            let log = self.log(program)?;
            out.copy_from(log.as_ptr().cast(), log.len());
            out.add(log.len()).write(0);
        }
        Ok(())
    }

    /// The version of NVRTC's API. On HIP it is that of CUDA 13, as the runtime's version calls give.
    ///
    /// # Safety
    ///
    /// The arguments must be as NVRTC's manual says.
    pub unsafe fn nvrtcVersion(&self, major: *mut c_int, minor: *mut c_int) -> Outcome {
        // SAFETY: passed on to the caller.
        unsafe {
            self.check("nvrtcVersion", self.library.api_version(major, minor))?;
            if self.runtime.is_hip() {
                (*major, *minor) = (13, 0);
            }
        }
        Ok(())
    }

    /// A status's name in NVRTC.
    ///
    /// # Safety
    ///
    /// It has no conditions, and is unsafe only as its siblings are.
    pub unsafe fn nvrtcGetErrorString(&self, status: Status) -> Outcome<*const c_char> {
        static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| {
            nvrtcResult::ALL.iter().flat_map(|status| CString::new(status.as_str())).collect()
        });
        let index = nvrtcResult::ALL.iter().position(|known| known.to_raw() == status);
        Ok(index.map_or(c"NVRTC_ERROR unknown", |index| &NAMES[index]).as_ptr())
    }

    /// Without a NUL, which hipRTC neither counts nor writes.
    ///
    /// # Safety
    /// The program must be null or live.
    unsafe fn log(&self, program: nvrtcProgram) -> Outcome<Vec<u8>> {
        self.needed("nvrtcGetProgramLog", program)?;
        if let Some(refusal) = self.refusals().get(&program.addr()) {
            return Ok(refusal.clone().into_bytes());
        }
        let mut size = 0;
        // SAFETY: passed on to the caller, and the buffer has the size that the library gave.
        let mut log = unsafe {
            self.check("nvrtcGetProgramLogSize", self.library.log_size(program, &mut size))?;
            let mut log = vec![0_u8; size + 1];
            self.check("nvrtcGetProgramLog", self.library.log(program, log.as_mut_ptr().cast()))?;
            log
        };
        log.retain(|&byte| byte != 0);
        log.extend(
            headers::advice(self.runtime, &String::from_utf8_lossy(&log))
                .unwrap_or_default()
                .bytes(),
        );
        Ok(log)
    }

    fn refusals(&self) -> MutexGuard<'_, BTreeMap<usize, String>> {
        self.refusals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check(&self, function: &'static str, verdict: library::Verdict) -> Outcome {
        verdict.map_err(|status| CompileError::of_library(function, self.runtime, status))
    }

    fn needed<T>(&self, function: &'static str, pointer: *const T) -> Outcome {
        let invalid =
            || CompileError::ours(function, self.runtime, Status::NVRTC_ERROR_INVALID_INPUT);
        if pointer.is_null() { Err(invalid()) } else { Ok(()) }
    }

    /// # Safety
    /// `list` must be null, or to `count` pointers that are each null or a C string.
    unsafe fn strings<'a>(
        &self,
        function: &'static str,
        list: *const *const c_char,
        count: c_int,
    ) -> Outcome<Vec<&'a CStr>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        self.needed(function, if count < 0 { ptr::null() } else { list })?;
        // SAFETY: passed on to the caller.
        let list = unsafe { slice::from_raw_parts(list, count as usize) };
        // SAFETY: passed on to the caller.
        list.iter()
            .map(|&text| self.needed(function, text).map(|()| unsafe { CStr::from_ptr(text) }))
            .collect()
    }
}

fn pointers(strings: &[impl AsRef<CStr>]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ref().as_ptr()).collect()
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler")
            .field("path", &self.path())
            .field("include_folders", &self.include_folders)
            .finish()
    }
}
