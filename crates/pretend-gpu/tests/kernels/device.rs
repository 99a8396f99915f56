//! Compiles and launches. Any kernel is safe to run here, since a stray access is a fault.

use gpu_infer_portable::{Api, cudaKernel_t, cudaMemcpyKind::cudaMemcpyDefault, dim3};
use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};

pub fn gpu() -> &'static Api {
    // SAFETY: the library is AMD's.
    unsafe { Api::load() }.unwrap()
}

pub struct Kernel(cudaKernel_t);

impl Kernel {
    /// The source's kernel is `test`, and takes two pointers.
    pub fn new(source: &str, is_optimised: bool) -> Self {
        let source =
            CString::new(source.replace("KERNEL", "extern \"C\" __global__ void test")).unwrap();
        let (mut program, mut size, mut library, mut kernel) =
            (null_mut(), 0, null_mut(), null_mut());
        // SAFETY: the arguments are as the manuals ask.
        unsafe {
            let compiler = gpu().compiler().unwrap();
            let mut options = compiler.options(&gpu().architecture(0).unwrap());
            options.push(c"--fmad=false".into());
            options.extend((!is_optimised).then(|| c"-G".into()));
            let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
            compiler
                .nvrtcCreateProgram(&mut program, source.as_ptr(), null(), 0, null(), null())
                .unwrap();
            compiler.nvrtcCompileProgram(program, options.len() as i32, options.as_ptr()).unwrap();
            compiler.nvrtcGetCUBINSize(program, &mut size).unwrap();
            let image = vec![0; size].leak().as_mut_ptr();
            compiler.nvrtcGetCUBIN(program, image).unwrap();
            gpu()
                .cudaLibraryLoadData(
                    &mut library,
                    image.cast(),
                    null_mut(),
                    null_mut(),
                    0,
                    null_mut(),
                    null_mut(),
                    0,
                )
                .unwrap();
            gpu().cudaLibraryGetKernel(&mut kernel, library, c"test".as_ptr()).unwrap();
        }
        Self(kernel)
    }

    /// It gets that many zeroed results, and the input.
    pub fn run<R: Copy + Default, T: Copy>(
        &self,
        shape: [u32; 2],
        count: usize,
        input: &[T],
    ) -> Vec<R> {
        let mut results = vec![R::default(); count];
        let (out, given) = (upload(&results), upload(input));
        self.launch(shape, out, given);
        // SAFETY: the arguments are as the manual asks.
        unsafe {
            gpu()
                .cudaMemcpy(
                    results.as_mut_ptr().cast(),
                    out,
                    size_of_val(&results[..]),
                    cudaMemcpyDefault.into(),
                )
                .unwrap();
            gpu().cudaFree(out).and(gpu().cudaFree(given)).unwrap();
        }
        results
    }

    pub fn launch(
        &self,
        blocks_and_threads: [u32; 2],
        mut out: *mut c_void,
        mut given: *mut c_void,
    ) {
        let [grid, block] = blocks_and_threads.map(|x| dim3 { x, y: 1, z: 1 });
        let mut arguments = [(&raw mut out).cast(), (&raw mut given).cast()];
        // SAFETY: the arguments are as the manual asks.
        unsafe {
            gpu().cudaLaunchKernel(self.0, grid, block, arguments.as_mut_ptr(), 0, null_mut())
        }
        .unwrap();
    }
}

pub fn upload<T>(values: &[T]) -> *mut c_void {
    let mut address = null_mut();
    // SAFETY: both sides have the size that is copied.
    unsafe {
        gpu().cudaMalloc(&mut address, size_of_val(values)).unwrap();
        gpu()
            .cudaMemcpy(
                address,
                values.as_ptr().cast(),
                size_of_val(values),
                cudaMemcpyDefault.into(),
            )
            .unwrap();
    }
    address
}
