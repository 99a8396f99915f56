//! Runs the kernel `add` through `portable`.

use gpu_infer_portable::{Api, Error, cudaMemcpyKind::*, dim3};
use std::ffi::c_void;
use std::ptr::null_mut;

const BLOCK: u32 = 256;

/// Frees its memory on every path.
struct Allocation<'a>(&'a Api, *mut c_void);

impl Drop for Allocation<'_> {
    fn drop(&mut self) {
        // SAFETY: the memory is ours.
        unsafe { self.0.cudaFree(self.1) }.ok();
    }
}

/// # Safety
/// The image must be `compile::ADD`, compiled for the current device.
pub unsafe fn add<const N: usize>(
    gpu: &Api,
    image: &[u8],
    a: &[f32; N],
    b: &[f32; N],
) -> Result<[f32; N], Error> {
    const { assert!(N > 0 && N <= u32::MAX as usize) };
    let mut sum = [0.0; N];
    let mut count = N as u32;
    let size = size_of_val(a);
    let grid = dim3 { x: count.div_ceil(BLOCK), ..Default::default() };
    let block = dim3 { x: BLOCK, ..Default::default() };
    let (mut library, mut kernel) = (null_mut(), null_mut());
    // SAFETY: every buffer has `size` bytes, and the arguments are those of the kernel. The last
    // copy waits for it.
    unsafe {
        let upload = |values: &[f32; N]| {
            let mut memory = Allocation(gpu, null_mut());
            gpu.cudaMalloc(&mut memory.1, size)?;
            gpu.cudaMemcpy(memory.1, values.as_ptr().cast(), size, cudaMemcpyHostToDevice.into())?;
            Ok(memory)
        };
        let [mut a, mut b, mut out] = [upload(a)?, upload(b)?, upload(&sum)?];
        let mut arguments: [*mut c_void; 4] = [
            (&raw mut a.1).cast(),
            (&raw mut b.1).cast(),
            (&raw mut out.1).cast(),
            (&raw mut count).cast(),
        ];

        let code = image.as_ptr().cast();
        gpu.cudaLibraryLoadData(
            &mut library,
            code,
            null_mut(),
            null_mut(),
            0,
            null_mut(),
            null_mut(),
            0,
        )?;
        let launched = (|| {
            gpu.cudaLibraryGetKernel(&mut kernel, library, c"add".as_ptr())?;
            gpu.cudaLaunchKernel(kernel, grid, block, arguments.as_mut_ptr(), 0, null_mut())?;
            gpu.cudaMemcpy(sum.as_mut_ptr().cast(), out.1, size, cudaMemcpyDeviceToHost.into())
        })();
        launched.and(gpu.cudaLibraryUnload(library))?;
    }
    Ok(sum)
}
