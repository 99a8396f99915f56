//! Matrix products against the CPU's. The numbers are small integers, which every type holds exactly.

use super::*;
use half::{bf16, f16};
use raw::cublasComputeType_t as Compute;
use raw::{cublasGemmAlgo_t as Algorithm, cublasOperation_t as Operation, cudaDataType as Kind};

cases_without_hip_6! {
    one_device products_in_each_type_plain_and_transposed;
    one_device typed_products_on_every_kind_of_stream;
    one_device a_product_is_replayed_from_a_graph;
    one_device triangles_are_solved_with_a_factor_on_the_device;
    one_device a_failure_has_cublas_status;
}

const N: Operation = Operation::CUBLAS_OP_N;
const T: Operation = Operation::CUBLAS_OP_T;
const ROWS: i32 = 5;
const COLUMNS: i32 = 3;
const INNER: i32 = 8;
const BATCH: i32 = 2;
/// From one matrix of a batch to the next, with a gap.
const STRIDE: i64 = 48;
const LENGTH: usize = STRIDE as usize * BATCH as usize;

/// C = 2 op(A) op(B) + C.
struct Product {
    kind: Kind,
    operations: [Operation; 2],
    numbers: [Vec<f32>; 3],
    memory: [Pointer; 3],
}

fn bytes(kind: Kind, numbers: &[f32]) -> Vec<u8> {
    let one = |&number: &f32| match kind {
        Kind::CUDA_R_16F => f16::from_f32(number).to_le_bytes().to_vec(),
        Kind::CUDA_R_16BF => bf16::from_f32(number).to_le_bytes().to_vec(),
        Kind::CUDA_R_64F => f64::from(number).to_le_bytes().to_vec(),
        _ => number.to_le_bytes().to_vec(),
    };
    numbers.iter().flat_map(one).collect()
}

impl Product {
    unsafe fn new(kind: Kind, operations: [Operation; 2]) -> Outcome<Self> {
        let mut random = fastrand::Rng::with_seed(kind.0.into());
        let numbers =
            [(); 3].map(|()| (0..LENGTH).map(|_| f32::from(random.i8(-2..=2))).collect::<Vec<_>>());
        let [a, b, c] = numbers.each_ref().map(|numbers| upload(&bytes(kind, numbers)));
        Ok(Self { kind, operations, numbers, memory: [a?, b?, c?] })
    }

    fn leading(&self) -> [i32; 2] {
        [
            if self.operations[0] == N { ROWS } else { INNER },
            if self.operations[1] == N { INNER } else { COLUMNS },
        ]
    }

    /// Each operand as a list, on the device, of its batch's matrices.
    unsafe fn lists(&self) -> Outcome<[Pointer; 3]> {
        let step = bytes(self.kind, &[0.0; STRIDE as usize]).len();
        let [a, b, c] = self.memory.map(|first| upload(&[first, first.byte_add(step)]));
        Ok([a?, b?, c?])
    }

    /// Does the product on the CPU too, for this many of the batch, and compares.
    unsafe fn check(&mut self, batch: i32) -> Outcome {
        let (leading, [a, b, c]) = (self.leading(), &mut self.numbers);
        let place = |operand: usize, row: i32, column: i32| match self.operations[operand] {
            N => (row + column * leading[operand]) as usize,
            _ => (column + row * leading[operand]) as usize,
        };
        for start in (0..batch as usize).map(|matrix| matrix * STRIDE as usize) {
            for (row, column) in (0..ROWS * COLUMNS).map(|at| (at % ROWS, at / ROWS)) {
                let term = |k| a[start + place(0, row, k)] * b[start + place(1, k, column)];
                c[start + (row + column * ROWS) as usize] +=
                    2.0 * (0..INNER).map(term).sum::<f32>();
            }
        }
        gpu().cudaDeviceSynchronize()?;
        let expected = bytes(self.kind, c);
        assert_eq!(
            download::<u8>(self.memory[2], expected.len())?,
            expected,
            "{} {:?}",
            self.kind,
            self.operations
        );
        Ok(())
    }

    unsafe fn plain(&self, handle: cublasHandle_t) -> Result<(), BlasError> {
        let (Self { kind, operations: [x, y], memory: [a, b, c], .. }, [lda, ldb]) =
            (self, self.leading());
        blas().cublasGemmEx(
            handle,
            *x,
            *y,
            ROWS,
            COLUMNS,
            INNER,
            TWO,
            *a,
            *kind,
            lda,
            *b,
            *kind,
            ldb,
            UNIT,
            *c,
            *kind,
            ROWS,
            Compute::CUBLAS_COMPUTE_32F,
            Algorithm::CUBLAS_GEMM_DEFAULT,
        )
    }
}

const TWO: *const c_void = (&2.0_f32 as *const f32).cast();
const UNIT: *const c_void = (&1.0_f32 as *const f32).cast();

unsafe fn blas() -> &'static Blas {
    crate::gpu().blas().unwrap()
}

unsafe fn handle_on(stream: cudaStream_t) -> Outcome<cublasHandle_t> {
    let mut handle = null_mut();
    blas().cublasCreate(&mut handle)?;
    Ok(blas().cublasSetStream(handle, stream).map(|()| handle)?)
}

#[rustfmt::skip]
unsafe fn products_in_each_type_plain_and_transposed() -> Outcome {
    let handle = handle_on(stream()?)?;
    blas().cublasSetMathMode(handle, raw::cublasMath_t::CUBLAS_TF32_TENSOR_OP_MATH)?;
    let (compute, algorithm) = (Compute::CUBLAS_COMPUTE_32F, Algorithm::CUBLAS_GEMM_DEFAULT_TENSOR_OP);
    for kind in [Kind::CUDA_R_32F, Kind::CUDA_R_16F, Kind::CUDA_R_16BF] {
        for [x, y] in [[N, N], [T, N], [N, T]] {
            let mut product = Product::new(kind, [x, y])?;
            let ([a, b, c], [lda, ldb]) = (product.memory, product.leading());
            product.plain(handle)?;
            product.check(1)?;
            blas().cublasGemmStridedBatchedEx(handle, x, y, ROWS, COLUMNS, INNER, TWO, a, kind, lda, STRIDE,
                b, kind, ldb, STRIDE, UNIT, c, kind, ROWS, STRIDE, BATCH, compute, algorithm)?;
            product.check(BATCH)?;
            let [a, b, c] = product.lists()?;
            blas().cublasGemmBatchedEx(handle, x, y, ROWS, COLUMNS, INNER, TWO, a.cast(), kind, lda,
                b.cast(), kind, ldb, UNIT, c.cast(), kind, ROWS, BATCH, compute, algorithm)?;
            product.check(BATCH)?;
        }
    }
    Ok(blas().cublasDestroy(handle)?)
}

#[rustfmt::skip]
unsafe fn typed_products_on_every_kind_of_stream() -> Outcome {
    for stream in [NULL, cudaStreamLegacy, cudaStreamPerThread, stream()?] {
        let handle = handle_on(stream)?;
        let mut single = Product::new(Kind::CUDA_R_32F, [T, N])?;
        let [a, b, c] = single.memory.map(|memory| memory.cast());
        blas().cublasSgemm(handle, T, N, ROWS, COLUMNS, INNER, &2.0, a, INNER, b, INNER, &1.0, c, ROWS)?;
        single.check(1)?;
        blas().cublasSgemmStridedBatched(handle, T, N, ROWS, COLUMNS, INNER, &2.0, a, INNER, STRIDE,
            b, INNER, STRIDE, &1.0, c, ROWS, STRIDE, BATCH)?;
        single.check(BATCH)?;
        let [a, b, c] = single.lists()?;
        blas().cublasSgemmBatched(handle, T, N, ROWS, COLUMNS, INNER, &2.0, a.cast(), INNER,
            b.cast(), INNER, &1.0, c.cast(), ROWS, BATCH)?;
        single.check(BATCH)?;

        let mut double = Product::new(Kind::CUDA_R_64F, [T, N])?;
        let [a, b, c] = double.memory.map(|memory| memory.cast());
        blas().cublasDgemmStridedBatched(handle, T, N, ROWS, COLUMNS, INNER, &2.0, a, INNER, STRIDE,
            b, INNER, STRIDE, &1.0, c, ROWS, STRIDE, BATCH)?;
        double.check(BATCH)?;

        let mut half = Product::new(Kind::CUDA_R_16F, [T, N])?;
        let [a, b, c] = half.memory.map(|memory| memory.cast());
        let [two, one] = [2.0, 1.0].map(|number| __half { bits: f16::from_f32(number).to_bits() });
        blas().cublasHgemm(handle, T, N, ROWS, COLUMNS, INNER, &two, a, INNER, b, INNER, &one, c, ROWS)?;
        half.check(1)?;
    }
    Ok(())
}

unsafe fn a_product_is_replayed_from_a_graph() -> Outcome {
    for kind in [Kind::CUDA_R_32F, Kind::CUDA_R_16F, Kind::CUDA_R_16BF] {
        let (stream, mut product) = (stream()?, Product::new(kind, [T, N])?);
        let handle = handle_on(stream)?;
        blas().cublasSetWorkspace(handle, get!(cudaMalloc(4 << 20))?, 4 << 20)?;
        gpu().cudaStreamBeginCapture(stream, GLOBAL)?;
        product.plain(handle)?;
        let graph = end_capture(stream)?;
        product.check(0)?;
        for _ in 0..2 {
            replay(graph, 1, stream)?;
            product.check(1)?;
        }
    }
    Ok(())
}

#[rustfmt::skip]
unsafe fn triangles_are_solved_with_a_factor_on_the_device() -> Outcome {
    let handle = handle_on(NULL)?;
    blas().cublasSetPointerMode(handle, cublasPointerMode_t::CUBLAS_POINTER_MODE_DEVICE.into())?;
    // By columns. The 9 is above the diagonal, and must not count.
    let (lower, sides) = (upload(&[2.0_f32, 1.0, 9.0, 4.0])?, upload(&[2.0_f32, 9.0])?);
    blas().cublasStrsmBatched(handle, cublasSideMode_t::CUBLAS_SIDE_LEFT.into(),
        cublasFillMode_t::CUBLAS_FILL_MODE_LOWER.into(), N, cublasDiagType_t::CUBLAS_DIAG_NON_UNIT.into(),
        2, 1, upload(&[3.0_f32])?.cast(), upload(&[lower])?.cast(), 2, upload(&[sides])?.cast(), 2, 1)?;
    assert_eq!(download::<f32>(sides, 2)?, [3.0, 6.0]);
    Ok(())
}

unsafe fn a_failure_has_cublas_status() -> Outcome {
    let (handle, any) = (handle_on(NULL)?, page()?.cast());
    let error =
        blas().cublasSgemm(handle, N, N, -1, 1, 1, &1.0, any, 1, any, 1, &0.0, any, 1).unwrap_err();
    assert_eq!(
        (error.code(), error.function()),
        (raw::cublasStatus_t::CUBLAS_STATUS_INVALID_VALUE, "cublasSgemm")
    );
    assert_eq!(error.native(), Some(if gpu().runtime() == Runtime::Hip7 { 3 } else { 7 }));
    assert!(!CStr::from_ptr(blas().cublasGetStatusString(error.code())?).is_empty());
    Ok(())
}
