//! Times a 768 × 3072 matrix-vector product: `scripts/pretend-gpu cargo bench -p pretend-gpu`.

#[path = "../tests/kernels/device.rs"]
#[allow(dead_code)]
mod device;

use device::{Kernel, gpu, upload};
use std::time::{Duration, Instant};

/// Before the input is its width. Then come the vector and the matrix, of which 32 lanes take a row.
const SOURCE: &str = "KERNEL(float *y, const float *x) {
    int in = x[-1], row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    float sum = 0;
    for (int i = threadIdx.x % 32; i < in; i += 32) sum = fmaf(x[in + row * in + i], x[i], sum);
    for (int step = 16; step; step /= 2) sum += __shfl_xor(sum, step, 32);
    if (threadIdx.x % 32 == 0) y[row] = sum;
}";
const COLUMNS: usize = 768;
const ROWS: usize = 3072;

fn main() {
    let kernel = Kernel::new(SOURCE, true);
    let mut input = vec![1_f32; 1 + COLUMNS + ROWS * COLUMNS];
    input[0] = COLUMNS as f32;
    let (y, x) = (upload(&[0_f32; ROWS]), upload(&input).wrapping_byte_add(4));
    let time = |_| {
        let start = Instant::now();
        kernel.launch([ROWS as u32 / 8, 256], y, x);
        // SAFETY: it has no conditions.
        unsafe { gpu().cudaDeviceSynchronize() }.unwrap();
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..41).map(time).collect();
    times.sort();
    println!("{:.1?}, the median of {}", times[times.len() / 2], times.len());
}
