//! The idioms of CUDA's kernels. Each is an expression in C++, with its answer worked out on the host.

mod narrow;
mod scalars;
mod warps;

use super::*;
use crate::support::{isolated, library, sdk, set_variable};

cases! {
    one_device warps_have_32_lanes;
    one_device packed_and_scalar_intrinsics_agree_with_the_host;
    one_device narrow_floats_round_and_saturate_as_cudas;
}

/// Three warps, so that a wave of 64 is both full and half empty.
const BLOCK: usize = 96;

/// Thread `t` has the words `x` and `y`, which are also the floats `f` and `g`.
#[derive(Clone, Copy)]
struct Thread<'a> {
    t: usize,
    x: u32,
    y: u32,
    all: &'a [[u32; 2]],
}

type Idiom = (String, Box<dyn Fn(Thread) -> u32>);

struct Family {
    preamble: &'static str,
    inputs: Vec<[u32; 2]>,
    idioms: Vec<Idiom>,
}

fn idiom(expression: impl Into<String>, answer: impl Fn(Thread) -> u32 + 'static) -> Idiom {
    (expression.into(), Box::new(answer))
}

/// Each pair of the special words, and then random ones up to whole blocks.
fn inputs(special: &[u32], random: impl Fn(&mut fastrand::Rng) -> u32) -> Vec<[u32; 2]> {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut all: Vec<_> =
        special.iter().flat_map(|&x| special.iter().map(move |&y| [x, y])).collect();
    all.resize_with(all.len().next_multiple_of(BLOCK) + 4 * BLOCK, || {
        [random(&mut dice), random(&mut dice)]
    });
    all
}

impl Family {
    fn source(&self) -> String {
        let mut source = format!(
            "{}\nextern \"C\" __global__ void test(unsigned *words) {{
                 unsigned t = blockIdx.x * blockDim.x + threadIdx.x, x = words[2 * t], y = words[2 * t + 1];
                 float f = __uint_as_float(x), g = __uint_as_float(y);\n",
            self.preamble
        );
        for (index, (expression, _)) in self.idioms.iter().enumerate() {
            source += &format!("words[{} + t] = {expression};\n", (2 + index) * self.inputs.len());
        }
        source + "}"
    }

    unsafe fn check(self) -> Outcome {
        let image = gpu().compiler()?.compile(&self.source(), &gpu().architecture(0)?, &[])?;
        let kernel = Kernel(get!(cudaLibraryGetKernel(library_of(&image)?, c"test".as_ptr()))?);
        let (count, mut words) = (self.inputs.len(), self.inputs.concat());
        words.resize((2 + self.idioms.len()) * count, 0);
        let memory = upload(&words)?;
        kernel.on(memory, [(count / BLOCK) as u32, 1, 1], [BLOCK as u32, 1, 1], 0)?;
        let found = download::<u32>(memory, words.len())?;
        let rows = self.idioms.iter().zip(found.chunks(count).skip(2));
        assert_no_complaint(rows.filter_map(|((expression, answer), found)| {
            self.inputs.iter().enumerate().find_map(|(t, &[x, y])| {
                let (found, expected) = (found[t], answer(Thread { t, x, y, all: &self.inputs }));
                (found != expected).then(|| format!("{expression}: thread {t} with {x:#x}, {y:#x} has {found:#x}, not {expected:#x}"))
            })
        }));
        Ok(())
    }
}

unsafe fn warps_have_32_lanes() -> Outcome {
    assert_eq!(
        (attribute(cudaDevAttrWarpSize)?, get!(cudaGetDeviceProperties(0))?.warpSize),
        (32, 32)
    );
    warps::family().check()
}

unsafe fn packed_and_scalar_intrinsics_agree_with_the_host() -> Outcome {
    scalars::family().check()
}

unsafe fn narrow_floats_round_and_saturate_as_cudas() -> Outcome {
    narrow::family().check()
}

fn compile_all_for(architecture: &str, start: &[u8]) {
    let compiler = unsafe { Compiler::for_architecture(architecture) }.unwrap();
    for family in [warps::family(), scalars::family(), narrow::family()] {
        let folder = format!("-I{}", sdk("cccl/nvidia/cu13/include").display());
        let image =
            compiler.compile(&family.source(), architecture, &[&folder, &format!("{folder}/cccl")]);
        assert!(image.unwrap().starts_with(start));
    }
}

#[test]
#[ignore = "needs the pinned SDKs"]
fn they_compile_with_the_real_nvrtc() {
    isolated(SECONDS, || {
        set_variable("GPU_INFER_SYS_NVRTC_LIB", library("NVRTC"));
        set_variable("GPU_INFER_SYS_CUDA_13_INCLUDE", sdk("cuda-13/nvidia/cu13/include"));
        compile_all_for("compute_80", b"//");
    });
}

#[test]
#[ignore = "needs the pinned SDKs, and conda for HIP"]
fn they_compile_for_waves_of_32_with_the_hip_library() {
    isolated_with(on_hip_6, SECONDS, || compile_all_for("gfx1100", b"\x7fELF"));
}
