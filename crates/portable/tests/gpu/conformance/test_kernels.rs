//! The cases' kernels. `append` adds a decimal digit to a number, which so tells what ran and in what order.

use super::*;

pub const SOURCE: &CStr = cr#"
__device__ int counter = 41;
__constant__ int table[16] = {1};
__device__ unsigned long long nanoseconds() {
#ifdef __HIP__
    // clock64 has only 20 bits on RDNA3. This clock runs at 25 MHz, or at 100.
    return wall_clock64() * 40;
#else
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
#endif
}
// As a collective waits for its peers. It gives up, so that a deadlock is a wrong result.
extern "C" __global__ void append_after(int *number, volatile int *gate, int digit) {
    for (auto start = nanoseconds(); !*gate && digit != 9;) if (nanoseconds() - start > 8000000000) digit = 9;
    *number = *number * 10 + digit;
}
extern "C" __global__ void append(int *number, int digit, int slow) {
    if (blockIdx.x || threadIdx.x) return;
    for (auto start = nanoseconds(); nanoseconds() - start < slow * 450000000ull;) {}
    *number = *number * 10 + digit;
}
extern "C" __global__ void shape(unsigned *out) {
    out[0] = gridDim.x, out[1] = gridDim.y, out[2] = gridDim.z;
    out[3] = blockDim.x, out[4] = blockDim.y, out[5] = blockDim.z;
}
extern "C" __global__ void __launch_bounds__(64) tiled(int *out) {
    __shared__ int tile[256];
    tile[threadIdx.x] = table[threadIdx.x % 16] + counter++;
    __syncthreads();
    out[0] = tile[out[1] % 64];
}"#;

/// Compiles for device 0.
pub unsafe fn compile(source: &CStr, more_options: &[&CStr]) -> Outcome<Vec<u8>> {
    let program = program(source, &[])?;
    build(program, more_options)?;
    image_of(program)
}

pub unsafe fn program(source: &CStr, headers: &[(&CStr, &CStr)]) -> Outcome<nvrtcProgram> {
    let (names, texts): (Vec<_>, Vec<_>) =
        headers.iter().map(|(name, text)| (name.as_ptr(), text.as_ptr())).unzip();
    let (mut program, count) = (null_mut(), headers.len() as i32);
    gpu().compiler()?.nvrtcCreateProgram(
        &mut program,
        source.as_ptr(),
        null(),
        count,
        texts.as_ptr(),
        names.as_ptr(),
    )?;
    Ok(program)
}

pub unsafe fn build(program: nvrtcProgram, more_options: &[&CStr]) -> Result<(), CompileError> {
    let compiler = gpu().compiler().unwrap();
    let usual = compiler.options(&gpu().architecture(0).unwrap());
    let options = usual.iter().map(CString::as_c_str).chain(more_options.iter().copied());
    let options: Vec<_> = options.map(CStr::as_ptr).collect();
    compiler.nvrtcCompileProgram(program, options.len() as i32, options.as_ptr())
}

/// Destroys the program.
pub unsafe fn image_of(mut program: nvrtcProgram) -> Outcome<Vec<u8>> {
    let (compiler, mut size) = (gpu().compiler()?, 0);
    compiler.nvrtcGetCUBINSize(program, &mut size)?;
    let mut image = vec![0_u8; size];
    compiler.nvrtcGetCUBIN(program, image.as_mut_ptr().cast())?;
    compiler.nvrtcDestroyProgram(&mut program)?;
    Ok(image)
}

pub unsafe fn image() -> Outcome<Vec<u8>> {
    static IMAGE: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new();
    Ok(IMAGE.get_or_init(|| compile(SOURCE, &[]).unwrap()).clone())
}

pub unsafe fn library_of(image: &[u8]) -> Result<cudaLibrary_t, Error> {
    get!(cudaLibraryLoadData(
        image.as_ptr().cast(),
        null_mut(),
        null_mut(),
        0,
        null_mut(),
        null_mut(),
        0
    ))
}

#[derive(Clone, Copy)]
pub struct Kernel(pub cudaKernel_t);

pub unsafe fn kernel(name: &CStr) -> Outcome<Kernel> {
    let library = library_of(image()?.leak())?;
    Ok(Kernel(get!(cudaLibraryGetKernel(library, name.as_ptr()))?))
}

pub const ONE: dim3 = dims([1, 1, 1]);
pub const NULL: cudaStream_t = null_mut();
pub const FAST: i32 = 0;
pub const SLOW: i32 = 1;

pub const fn dims([x, y, z]: [u32; 3]) -> dim3 {
    dim3 { x, y, z }
}

impl Kernel {
    pub unsafe fn append(
        self,
        mut number: Pointer,
        mut digit: i32,
        mut slow: i32,
        stream: cudaStream_t,
    ) -> Result<(), Error> {
        let mut arguments =
            [(&raw mut number).cast(), (&raw mut digit).cast(), (&raw mut slow).cast()];
        gpu().cudaLaunchKernel(self.0, ONE, ONE, arguments.as_mut_ptr(), 0, stream)
    }

    /// It must be `append_after`.
    pub unsafe fn append_after(
        self,
        mut gate: Pointer,
        mut number: Pointer,
        mut digit: i32,
        stream: cudaStream_t,
    ) -> Result<(), Error> {
        let mut arguments =
            [(&raw mut number).cast(), (&raw mut gate).cast(), (&raw mut digit).cast()];
        gpu().cudaLaunchKernel(self.0, ONE, ONE, arguments.as_mut_ptr(), 0, stream)
    }

    pub unsafe fn append_together(
        self,
        mut number: Pointer,
        mut digit: i32,
        blocks: u32,
        stream: cudaStream_t,
    ) -> Result<(), Error> {
        let mut slow = FAST;
        let mut arguments =
            [(&raw mut number).cast(), (&raw mut digit).cast(), (&raw mut slow).cast()];
        gpu().cudaLaunchCooperativeKernel(
            self.0,
            dims([blocks, 1, 1]),
            dims([256, 1, 1]),
            arguments.as_mut_ptr(),
            0,
            stream,
        )
    }

    pub unsafe fn on(
        self,
        mut out: Pointer,
        grid: [u32; 3],
        block: [u32; 3],
        shared: usize,
    ) -> Result<(), Error> {
        gpu().cudaLaunchKernel(
            self.0,
            dims(grid),
            dims(block),
            [(&raw mut out).cast()].as_mut_ptr(),
            shared,
            NULL,
        )
    }
}
