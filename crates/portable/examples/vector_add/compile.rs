//! One kernel's source to an image.

use gpu_infer_portable::{CompileError, Compiler};
use std::ffi::CStr;
use std::ptr::{null, null_mut};

pub const ADD: &CStr = cr#"
extern "C" __global__ void add(const float *a, const float *b, float *sum, unsigned count) {
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) sum[index] = a[index] + b[index];
}"#;

/// A failed compile's error has the log.
pub fn image(compiler: &Compiler, architecture: &str) -> Result<Vec<u8>, CompileError> {
    let options = compiler.options(architecture);
    let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
    let (mut program, mut size) = (null_mut(), 0);
    // SAFETY: the program lives until it is destroyed here, and the buffer has the size that it gave.
    unsafe {
        compiler.nvrtcCreateProgram(
            &mut program,
            ADD.as_ptr(),
            c"add.cu".as_ptr(),
            0,
            null(),
            null(),
        )?;
        let compiled = (|| {
            compiler.nvrtcCompileProgram(program, options.len() as i32, options.as_ptr())?;
            compiler.nvrtcGetCUBINSize(program, &mut size)?;
            let mut image = vec![0_u8; size];
            compiler.nvrtcGetCUBIN(program, image.as_mut_ptr().cast())?;
            Ok(image)
        })();
        compiler.nvrtcDestroyProgram(&mut program)?;
        compiled
    }
}
