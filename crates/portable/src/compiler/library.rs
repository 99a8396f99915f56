//! The calls that NVRTC and hipRTC have in common. Each is as unsafe as its C function.

#![allow(unsafe_op_in_unsafe_fn)]

use crate::{Runtime, nvrtcProgram};
use gpu_infer_sys::{CallError, LoadError, Version, hiprtc, nvrtc};
use std::ffi::{c_char, c_int};
use std::path::Path;

/// The error is the library's own status, or `None` if it lacks the function.
pub type Verdict = Result<(), Option<u32>>;

pub enum Library {
    Nvrtc(Box<nvrtc::Api>),
    Hiprtc(Box<hiprtc::Api>),
}

impl Library {
    pub unsafe fn load(runtime: Runtime) -> Result<Self, LoadError> {
        Ok(match runtime.is_hip() {
            true => Self::Hiprtc(hiprtc::Api::load_for_runtime(runtime.major())?.into()),
            false => Self::Nvrtc(nvrtc::Api::load_for_runtime(runtime.major())?.into()),
        })
    }

    pub fn version(&self) -> Version {
        match self {
            Self::Nvrtc(api) => api.version(),
            Self::Hiprtc(api) => api.version(),
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Nvrtc(api) => api.path(),
            Self::Hiprtc(api) => api.path(),
        }
    }

    pub unsafe fn create(
        &self,
        program: *mut nvrtcProgram,
        source: *const c_char,
        name: *const c_char,
        count: c_int,
        texts: *const *const c_char,
        names: *const *const c_char,
    ) -> Verdict {
        match self {
            Self::Nvrtc(api) => {
                of_nvrtc(api.nvrtcCreateProgram(program, source, name, count, texts, names))
            }
            Self::Hiprtc(api) => of_hiprtc(api.hiprtcCreateProgram(
                program.cast(),
                source,
                name,
                count,
                texts.cast_mut(),
                names.cast_mut(),
            )),
        }
    }

    pub unsafe fn destroy(&self, program: *mut nvrtcProgram) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcDestroyProgram(program)),
            Self::Hiprtc(api) => of_hiprtc(api.hiprtcDestroyProgram(program.cast())),
        }
    }

    pub unsafe fn add_name(&self, program: nvrtcProgram, expression: *const c_char) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcAddNameExpression(program, expression)),
            Self::Hiprtc(api) => of_hiprtc(api.hiprtcAddNameExpression(program.cast(), expression)),
        }
    }

    pub unsafe fn compile(
        &self,
        program: nvrtcProgram,
        count: c_int,
        options: *const *const c_char,
    ) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcCompileProgram(program, count, options)),
            Self::Hiprtc(api) => {
                of_hiprtc(api.hiprtcCompileProgram(program.cast(), count, options.cast_mut()))
            }
        }
    }

    pub unsafe fn lowered_name(
        &self,
        program: nvrtcProgram,
        expression: *const c_char,
        name: *mut *const c_char,
    ) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcGetLoweredName(program, expression, name)),
            Self::Hiprtc(api) => {
                of_hiprtc(api.hiprtcGetLoweredName(program.cast(), expression, name))
            }
        }
    }

    pub unsafe fn image_size(&self, program: nvrtcProgram, size: *mut usize) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcGetCUBINSize(program, size)),
            Self::Hiprtc(api) => of_hiprtc(api.hiprtcGetCodeSize(program.cast(), size)),
        }
    }

    pub unsafe fn image(&self, program: nvrtcProgram, image: *mut c_char) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcGetCUBIN(program, image)),
            Self::Hiprtc(api) => of_hiprtc(api.hiprtcGetCode(program.cast(), image)),
        }
    }

    /// hipRTC has one kind of image.
    pub unsafe fn ptx_size(&self, program: nvrtcProgram, size: *mut usize) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcGetPTXSize(program, size)),
            Self::Hiprtc(_) => self.image_size(program, size),
        }
    }

    pub unsafe fn ptx(&self, program: nvrtcProgram, image: *mut c_char) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcGetPTX(program, image)),
            Self::Hiprtc(_) => self.image(program, image),
        }
    }

    pub unsafe fn log_size(&self, program: nvrtcProgram, size: *mut usize) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcGetProgramLogSize(program, size)),
            Self::Hiprtc(api) => of_hiprtc(api.hiprtcGetProgramLogSize(program.cast(), size)),
        }
    }

    pub unsafe fn log(&self, program: nvrtcProgram, log: *mut c_char) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcGetProgramLog(program, log)),
            Self::Hiprtc(api) => of_hiprtc(api.hiprtcGetProgramLog(program.cast(), log)),
        }
    }

    pub unsafe fn api_version(&self, major: *mut c_int, minor: *mut c_int) -> Verdict {
        match self {
            Self::Nvrtc(api) => of_nvrtc(api.nvrtcVersion(major, minor)),
            Self::Hiprtc(api) => of_hiprtc(api.hiprtcVersion(major, minor)),
        }
    }
}

fn of_nvrtc(result: Result<(), CallError<nvrtc::raw::nvrtcResult>>) -> Verdict {
    result.map_err(|error| error.status().map(|status| status.0))
}

fn of_hiprtc(result: Result<(), CallError<hiprtc::raw::hiprtcResult>>) -> Verdict {
    result.map_err(|error| error.status().map(|status| status.0))
}
