//! What threads, waves and blocks compute together.

use crate::device::Kernel;

cases!(atomics shuffles_and_votes blocks_that_wait_for_each_other a_missing_barrier_shows);

fn atomics(is_optimised: bool) {
    let source = "
        struct Totals { int sum, least, most, any; unsigned wrapped, counted; float single; unsigned long long wide; double real; };
        __device__ void add(Totals *to, int x) {
            atomicAdd(&to->sum, 2 * x), atomicSub(&to->sum, x), atomicMin(&to->least, x), atomicMax(&to->most, x);
            atomicOr(&to->any, x & 0xff), atomicXor(&to->any, x << 8), atomicInc(&to->wrapped, 76);
            atomicAdd(&to->single, float(x)), atomicAdd(&to->real, double(x)), atomicAdd(&to->wide, (unsigned long long)x << 32);
            for (unsigned old = 0, seen; (seen = atomicCAS(&to->counted, old, old + 1)) != old;) old = seen;
        }
        __device__ Totals global;
        __device__ unsigned ended;
        __device__ void report(double *out, volatile Totals *t) {
            double all[] = {1. * t->sum, 1. * t->least, 1. * t->most, 1. * t->any, 1. * t->wrapped, 1. * t->counted, t->single, t->real, 1. * int(t->wide >> 32)};
            for (double value : all) *out++ = value;
        }
        KERNEL(double *out, const int *in) {
            __shared__ Totals shared;
            if (!threadIdx.x) shared = {};
            __syncthreads();
            int x = in[blockIdx.x * blockDim.x + threadIdx.x];
            add(&shared, x), add(&global, x);
            __threadfence();
            __syncthreads();
            if (!threadIdx.x && !blockIdx.x) report(out, &shared);
            if (!threadIdx.x && atomicAdd(&ended, 1) == gridDim.x - 1) report(out + 9, &global);
        }";
    let input: Vec<i32> = (0..800).map(|index| index * 7919 % 1001 - 400).collect();
    let totals = |all: &[i32]| {
        let (sum, count) = (all.iter().sum::<i32>(), all.len() as i32);
        let any = all.iter().fold(0, |any, x| (any | x & 0xff) ^ x << 8);
        [
            sum,
            *all.iter().min().unwrap(),
            *all.iter().max().unwrap(),
            any,
            count % 77,
            count,
            sum,
            sum,
            sum,
        ]
        .map(f64::from)
    };
    let results: Vec<f64> = Kernel::new(source, is_optimised).run([8, 100], 18, &input);
    assert_eq!(results, [totals(&input[..100]), totals(&input)].concat());
}

fn shuffles_and_votes(is_optimised: bool) {
    let source = "KERNEL(long long *out, const int *in) {
        int x = in[threadIdx.x];
        out += 4 * threadIdx.x;
        out[0] = __shfl_xor(x, 5, 32), out[1] = __shfl_down(x, 3, 16), out[2] = __syncthreads_count(x % 3 == 0);
        if (x % 2) out[3] = __builtin_amdgcn_ballot_w64(x % 3 == 0);
    }";
    let input: Vec<i32> = (0..128).map(|index| index * 7919 % 1001).collect();
    let wanted = (0..128).flat_map(|thread: usize| {
        let wave = &input[thread / 64 * 64..][..64];
        let ballot = (0..64).fold(0, |bits, lane| bits | i64::from(wave[lane] % 6 == 3) << lane);
        let (below, count) = (
            if thread % 16 < 13 { thread + 3 } else { thread },
            input.iter().filter(|&x| x % 3 == 0).count(),
        );
        [
            input[thread ^ 5].into(),
            input[below].into(),
            count as i64,
            ballot * i64::from(input[thread] % 2),
        ]
    });
    assert_eq!(
        Kernel::new(source, is_optimised).run::<i64, _>([1, 128], 512, &input),
        wanted.collect::<Vec<_>>()
    );
}

/// The first block can only end after the last one has.
fn blocks_that_wait_for_each_other(is_optimised: bool) {
    let source = "KERNEL(volatile int *out, const int *) {
        int next = 0;
        while (blockIdx.x + 1 < gridDim.x && !(next = out[blockIdx.x + 1])) {}
        out[blockIdx.x] = next + 1;
    }";
    assert_eq!(
        Kernel::new(source, is_optimised).run::<i32, _>([12, 64], 12, &[0]),
        (1..=12).rev().collect::<Vec<_>>()
    );
}

/// The first wave writes, so waves that always ran in their order would hide it.
fn a_missing_barrier_shows(is_optimised: bool) {
    let readers_that_missed = |barrier: &str| {
        let source = format!(
            "KERNEL(int *out, const int *in) {{
                __shared__ volatile int shared;
                if (threadIdx.x == 0) shared = *in;
                {barrier}
                if (threadIdx.x == 64) out[blockIdx.x] = shared;
            }}"
        );
        Kernel::new(&source, is_optimised)
            .run::<i32, _>([40, 128], 40, &[7])
            .into_iter()
            .filter(|&read| read != 7)
            .count()
    };
    assert_eq!(readers_that_missed("__syncthreads();"), 0);
    assert!((1..40).contains(&readers_that_missed("")));
}
