//! The kernels, from their source to an image.

use gpu_infer_portable::{CompileError, Compiler, nvrtcProgram};
use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

/// One thread for each number of a row. `recall` stands for attention, which reads earlier rows.
pub const SOURCE: &CStr = cr#"
#include <cuda_fp16.h>

template <typename T> __device__ T &cell(T *cache, unsigned position) {
    return cache[(unsigned long long)position * gridDim.x * blockDim.x + blockIdx.x * blockDim.x + threadIdx.x];
}
template <typename T> __global__ void store(T *cache, float *row, unsigned position) {
    cell(cache, position) = T(cell(row, 0));
}
template <typename T> __global__ void recall(T *cache, float *row, unsigned position) {
    cell(row, 0) = float(cell(cache, position)) + float(cell(cache, position / 2));
}"#;

const KERNELS: [&CStr; 2] = [c"store<__half>", c"recall<__half>"];

pub struct Built {
    pub image: Vec<u8>,
    /// What `store` and `recall` are called in the image.
    pub names: [CString; 2],
}

pub fn build(
    compiler: &Compiler,
    source: &CStr,
    architecture: &str,
) -> Result<Built, CompileError> {
    let mut program = null_mut();
    // SAFETY: the program lives until it is destroyed here.
    unsafe {
        compiler.nvrtcCreateProgram(
            &mut program,
            source.as_ptr(),
            c"engine.cu".as_ptr(),
            0,
            null(),
            null(),
        )?;
        let built = compile(compiler, program, architecture);
        compiler.nvrtcDestroyProgram(&mut program)?;
        built
    }
}

/// # Safety
/// The program must be live, and not yet compiled.
unsafe fn compile(
    compiler: &Compiler,
    program: nvrtcProgram,
    architecture: &str,
) -> Result<Built, CompileError> {
    let mut options = compiler.options(architecture);
    options.push(c"--use_fast_math".to_owned());
    let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
    let (mut size, mut name) = (0, null());
    // SAFETY: the buffer has the size that the program gave, and a name is copied while that lives.
    unsafe {
        for kernel in KERNELS {
            compiler.nvrtcAddNameExpression(program, kernel.as_ptr())?;
        }
        compiler.nvrtcCompileProgram(program, options.len() as i32, options.as_ptr())?;
        compiler.nvrtcGetCUBINSize(program, &mut size)?;
        let mut image = vec![0_u8; size];
        compiler.nvrtcGetCUBIN(program, image.as_mut_ptr().cast())?;
        let [store, recall] = KERNELS.map(|kernel| {
            let found = compiler.nvrtcGetLoweredName(program, kernel.as_ptr(), &mut name);
            found.map(|()| CStr::from_ptr(name).to_owned())
        });
        Ok(Built { image, names: [store?, recall?] })
    }
}
