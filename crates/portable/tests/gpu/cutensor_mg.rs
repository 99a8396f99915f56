//! cuTENSORMg on one GPU, with memory from CUDA 13. The end of the process frees everything.

use gpu_infer_sys::cuda::v13 as cuda;
use gpu_infer_sys::cutensor_mg::*;
use std::ffi::c_void;
use std::ptr::null;
use std::slice;

const SIDE: usize = 32;
const BYTES: usize = 4 * SIDE * SIDE;
const GPU: i32 = 0;

struct Gpu {
    cuda: &'static cuda::Api,
    mg: &'static Api,
    handle: cutensorMgHandle_t,
    stream: cudaStream_t,
}

/// Square, of FP32, in column-major order.
struct Matrix {
    descriptor: cutensorMgTensorDescriptor_t,
    data: *mut c_void,
}

fn matrix_of(element: impl Fn(usize, usize) -> f32) -> Vec<f32> {
    (0..SIDE * SIDE).map(|index| element(index % SIDE, index / SIDE)).collect()
}

impl Gpu {
    fn new() -> Self {
        // SAFETY: what is installed under the libraries' names is NVIDIA's; the list has one entry.
        unsafe {
            let cuda = cuda::Api::load().unwrap_or_else(|error| panic!("{error}"));
            let mg = Api::load().unwrap_or_else(|error| panic!("{error}"));
            let (handle, stream) =
                (get!(mg.cutensorMgCreate(1, &GPU)), get!(cuda.cudaStreamCreate()));
            Self { cuda, mg, handle, stream }
        }
    }

    fn matrix(&self, device: i32, values: &[f32]) -> Matrix {
        let (Self { cuda, mg, .. }, mut descriptor) = (self, Default::default());
        let (extents, any_way) = ([SIDE as i64; 2], cuda::cudaMemcpyKind::cudaMemcpyDefault.into());
        assert_eq!(size_of_val(values), BYTES);
        // SAFETY: both buffers have `BYTES`. Null strides and blocks ask for one dense block.
        unsafe {
            let data = if device == GPU {
                get!(cuda.cudaMalloc(BYTES))
            } else {
                get!(cuda.cudaMallocHost(BYTES))
            };
            ok!(cuda.cudaMemcpy(data, values.as_ptr().cast(), BYTES, any_way));
            ok!(cuda.cudaDeviceSynchronize());
            ok!(mg.cutensorMgCreateTensorDescriptor(
                self.handle,
                &mut descriptor,
                2,
                extents.as_ptr(),
                null(),
                null(),
                null(),
                null(),
                1,
                &device,
                CUTENSOR_R_32F
            ));
            Matrix { descriptor, data }
        }
    }

    /// On the GPU, and pinned on the host.
    fn workspaces(&self, sizes: [i64; 2]) -> [*mut c_void; 2] {
        let (cuda, [device, host]) = (self.cuda, sizes.map(|size| size.max(1) as usize));
        // SAFETY: each pointer is to a live value.
        unsafe { [get!(cuda.cudaMalloc(device)), get!(cuda.cudaMallocHost(host))] }
    }

    fn read(&self, matrix: &Matrix) -> Vec<f32> {
        let (cuda, down) = (self.cuda, cuda::cudaMemcpyKind::cudaMemcpyDeviceToHost.into());
        // SAFETY: both buffers have `BYTES`, and the GPU has finished with the matrix.
        unsafe {
            ok!(cuda.cudaDeviceSynchronize());
            let host: *mut c_void = get!(cuda.cudaMallocHost(BYTES));
            ok!(cuda.cudaMemcpy(host, matrix.data, BYTES, down));
            slice::from_raw_parts(host.cast(), SIDE * SIDE).to_vec()
        }
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU, CUDA 13 and cuTENSOR"]
fn a_pinned_host_tensor_is_copied_and_transposed_on_a_gpu() {
    let gpu = Gpu::new();
    let Gpu { mg, handle, mut stream, .. } = gpu;
    let element = |row, column| (100 * row + column) as f32;
    let pinned = cutensorMgHostDevice_t::CUTENSOR_MG_DEVICE_HOST_PINNED.into();
    let source = gpu.matrix(pinned, &matrix_of(element));
    let mut target = gpu.matrix(GPU, &matrix_of(|_, _| 0.0));
    let (mut copy, mut plan, mut sizes) = (Default::default(), Default::default(), [0; 2]);
    // SAFETY: each list has one entry for the one GPU, or two for the two modes.
    unsafe {
        ok!(mg.cutensorMgCreateCopyDescriptor(
            handle,
            &mut copy,
            target.descriptor,
            [1, 0].as_ptr(),
            source.descriptor,
            [0, 1].as_ptr()
        ));
        ok!(mg.cutensorMgCopyGetWorkspace(handle, copy, &mut sizes[0], &mut sizes[1]));
        ok!(mg.cutensorMgCreateCopyPlan(handle, &mut plan, copy, &sizes[0], sizes[1]));
        let [mut on_gpu, on_host] = gpu.workspaces(sizes);
        ok!(mg.cutensorMgCopy(
            handle,
            plan,
            &mut target.data,
            &mut source.data.cast_const(),
            &mut on_gpu,
            on_host,
            &mut stream
        ));
    }
    assert_eq!(gpu.read(&target), matrix_of(|row, column| element(column, row)));
}

#[test]
#[ignore = "needs an NVIDIA GPU, CUDA 13 and cuTENSOR"]
fn a_contraction_equals_the_cpus_on_a_gpu() {
    let gpu = Gpu::new();
    let Gpu { mg, handle, mut stream, .. } = gpu;
    // Small integers, so that the order of the sums does not matter.
    let left = |row: usize, column: usize| ((row + 2 * column) % 7) as f32;
    let right = |row: usize, column: usize| ((3 * row + column) % 5) as f32;
    let [a, b, mut c] =
        [matrix_of(left), matrix_of(right), matrix_of(|_, _| 0.0)].map(|m| gpu.matrix(GPU, &m));
    let (ik, kj, ij, alpha, beta) = ([0, 2], [2, 1], [0, 1], 1.0_f32, 0.0_f32);
    let (mut contraction, mut find, mut plan) =
        (Default::default(), Default::default(), Default::default());
    let mut sizes = [0; 2];
    // SAFETY: each list has one entry for the one GPU, or two for the two modes.
    unsafe {
        ok!(mg.cutensorMgCreateContractionDescriptor(
            handle,
            &mut contraction,
            a.descriptor,
            ik.as_ptr(),
            b.descriptor,
            kj.as_ptr(),
            c.descriptor,
            ij.as_ptr(),
            c.descriptor,
            ij.as_ptr(),
            cutensorComputeType_t::CUTENSOR_COMPUTE_32F.into()
        ));
        ok!(mg.cutensorMgCreateContractionFind(
            handle,
            &mut find,
            cutensorMgAlgo_t::CUTENSORMG_ALGO_DEFAULT.into()
        ));
        let usual = cutensorWorksizePreference_t::CUTENSOR_WORKSPACE_DEFAULT.into();
        ok!(mg.cutensorMgContractionGetWorkspace(
            handle,
            contraction,
            find,
            usual,
            &mut sizes[0],
            &mut sizes[1]
        ));
        ok!(mg.cutensorMgCreateContractionPlan(
            handle,
            &mut plan,
            contraction,
            find,
            &sizes[0],
            sizes[1]
        ));
        let [mut on_gpu, on_host] = gpu.workspaces(sizes);
        ok!(mg.cutensorMgContraction(
            handle,
            plan,
            (&raw const alpha).cast(),
            &mut a.data.cast_const(),
            &mut b.data.cast_const(),
            (&raw const beta).cast(),
            &mut c.data.cast_const(),
            &mut c.data,
            &mut on_gpu,
            on_host,
            &mut stream
        ));
    }
    let product = matrix_of(|i, j| (0..SIDE).map(|k| left(i, k) * right(k, j)).sum());
    assert_eq!(gpu.read(&c), product);
}
