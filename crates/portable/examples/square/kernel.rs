//! The kernel, compiled for each of the host's devices when the model loads.

use gpu_infer_portable::{Api, CompileError, Compiler};
use gpu_infer_sys::triton::{Error, ErrorCode};
use std::collections::HashMap;
use std::ffi::CStr;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering};

pub const NAME: &CStr = c"square";
const SOURCE: &CStr = cr#"
extern "C" __global__ void square(float *values, unsigned long long count) {
    unsigned long long index = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) values[index] *= values[index];
}"#;

pub struct Images {
    pub gpu: &'static Api,
    /// Of each device.
    architectures: Vec<String>,
    by_architecture: HashMap<String, Vec<u8>>,
    instances: AtomicUsize,
}

impl Images {
    /// # Safety
    /// What the search finds under a vendor's name must be that vendor's library.
    pub unsafe fn compile() -> Result<Self, Error> {
        let mut count = 0;
        // SAFETY: passed on to the caller, and the pointer is to a live integer.
        let (gpu, compiler) = unsafe {
            let gpu = Api::load()?;
            gpu.cudaGetDeviceCount(&mut count)?;
            (gpu, gpu.compiler()?)
        };
        let architectures =
            (0..count).map(|device| gpu.architecture(device)).collect::<Result<Vec<_>, _>>()?;
        let mut by_architecture = HashMap::new();
        for architecture in &architectures {
            if !by_architecture.contains_key(architecture) {
                by_architecture.insert(architecture.clone(), image(compiler, architecture)?);
            }
        }
        Ok(Self { gpu, architectures, by_architecture, instances: AtomicUsize::new(0) })
    }

    /// The devices take turns.
    pub fn next_device(&self) -> i32 {
        (self.instances.fetch_add(1, Ordering::Relaxed) % self.architectures.len()) as i32
    }

    pub fn of(&self, device: i32) -> Result<&[u8], Error> {
        let architecture =
            usize::try_from(device).ok().and_then(|device| self.architectures.get(device));
        let absent = || {
            Error::new(
                ErrorCode::InvalidArg,
                format!("{} has no device {device}", self.gpu.runtime()),
            )
        };
        Ok(&self.by_architecture[architecture.ok_or_else(absent)?])
    }
}

fn image(compiler: &Compiler, architecture: &str) -> Result<Vec<u8>, CompileError> {
    let options = compiler.options(architecture);
    let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
    let (mut program, mut size) = (null_mut(), 0);
    // SAFETY: the program lives until it is destroyed here, and the buffer has the size that it gave.
    unsafe {
        compiler.nvrtcCreateProgram(
            &mut program,
            SOURCE.as_ptr(),
            NAME.as_ptr(),
            0,
            null(),
            null(),
        )?;
        let compiled = (|| {
            compiler.nvrtcCompileProgram(program, options.len() as i32, options.as_ptr())?;
            compiler.nvrtcGetCUBINSize(program, &mut size)?;
            let mut image = vec![0_u8; size];
            compiler.nvrtcGetCUBIN(program, image.as_mut_ptr().cast()).map(|()| image)
        })();
        compiler.nvrtcDestroyProgram(&mut program)?;
        compiled
    }
}
