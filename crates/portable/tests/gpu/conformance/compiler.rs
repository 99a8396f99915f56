//! `Compiler`.

use super::*;

cases! {
    one_device an_image_is_picked_among_those_built_ahead_of_time;
    only_pretend amds_options_pass_and_nvidias_own_code_says_why_it_fails;
    one_device templates_of_half_precision_compile_and_are_found_by_their_lowered_names;
    one_device common_options_have_their_effect;
    one_device a_mistake_has_its_log_and_an_unknown_option_its_name;
}

const TEMPLATE: &CStr = cr#"
#include <cuda_fp16.h>
#include <cuda_bf16.h>
#include "twice.h"
template <typename T> __global__ void widen(const T *from, float *to) { *to = twice(float(*from)); }
__global__ void narrow(float x, __half *h, __nv_bfloat16 *b) { *h = __float2half(x), *b = __float2bfloat16(x); }"#;

unsafe fn templates_of_half_precision_compile_and_are_found_by_their_lowered_names() -> Outcome {
    let compiler = gpu().compiler()?;
    let program =
        program(TEMPLATE, &[(c"twice.h", c"__device__ float twice(float x) { return 2 * x; }")])?;
    let expressions = [c"widen<__half>", c"widen<__nv_bfloat16>"];
    for expression in expressions {
        compiler.nvrtcAddNameExpression(program, expression.as_ptr())?;
    }
    build(program, &[])?;
    let mut names = Vec::new();
    for expression in expressions {
        let mut name = null();
        compiler.nvrtcGetLoweredName(program, expression.as_ptr(), &mut name)?;
        names.push(CStr::from_ptr(name).to_owned());
    }
    let library = library_of(&image_of(program)?)?;
    let kernels = names.iter().map(|name| get!(cudaLibraryGetKernel(library, name.as_ptr())));
    let kernels = kernels.collect::<Result<Vec<_>, _>>()?;
    assert_ne!(kernels[0], kernels[1]);
    Ok(())
}

unsafe fn common_options_have_their_effect() -> Outcome {
    let folder = crate::support::Scratch::new();
    folder.write("seven.h", "#define SEVEN 7");
    let include = CString::new(format!("-I{}", folder.root().display()))?;
    let source = c"#include <seven.h>
        static_assert(__cplusplus == 202002L, \"the standard\");
        __device__ int counter = SEVEN * TENS + ONES;
        __global__ void divide(float *x) { x[0] = x[1] / x[2]; }";
    let options = [&*include, c"-DTENS=10", c"--define-macro=ONES=3", c"--std=c++20"];
    let plain = compile(source, &options)?;
    assert_eq!(
        number(get!(cudaLibraryGetGlobal(null_mut(), library_of(&plain)?, c"counter".as_ptr()))?)?,
        73
    );

    let has = |image: &[u8], part: &[u8]| image.windows(part.len()).any(|window| window == part);
    let with_lines = compile(source, &[&options[..], &[c"-lineinfo"]].concat())?;
    assert!(has(&with_lines, b".debug_line") && !has(&plain, b".debug_line"));
    let code_size = |image: &[u8]| {
        use object::{Object, ObjectSymbol};
        let file = object::File::parse(image).unwrap();
        file.symbols().find(|symbol| symbol.name() == Ok("_Z6dividePf")).unwrap().size()
    };
    assert!(
        code_size(&compile(source, &[&options[..], &[c"--use_fast_math"]].concat())?)
            < code_size(&plain)
    );
    Ok(())
}

unsafe fn a_mistake_has_its_log_and_an_unknown_option_its_name() -> Outcome {
    let (compiler, mut size) = (gpu().compiler()?, 0);
    let mistaken = program(c"__global__ void k() { undeclared_name = 1; }", &[])?;
    let error = build(mistaken, &[]).unwrap_err();
    assert_eq!(error.native(), Some(error.code().0));
    assert_eq!(
        (error.code(), error.function()),
        (raw::nvrtcResult::NVRTC_ERROR_COMPILATION, "nvrtcCompileProgram")
    );
    compiler.nvrtcGetProgramLogSize(mistaken, &mut size)?;
    let mut log = vec![1_u8; size];
    compiler.nvrtcGetProgramLog(mistaken, log.as_mut_ptr().cast())?;
    assert_mentions(CStr::from_bytes_with_nul(&log)?.to_str()?, &["undeclared_name"]);
    assert_eq!(
        CStr::from_ptr(compiler.nvrtcGetErrorString(error.code())?),
        c"NVRTC_ERROR_COMPILATION"
    );

    let refused = program(c"", &[])?;
    let error = build(refused, &[c"--no-such-option"]).unwrap_err();
    compiler.nvrtcGetProgramLogSize(refused, &mut size)?;
    assert!(size > "--no-such-option".len());
    assert_eq!(error.code(), raw::nvrtcResult::NVRTC_ERROR_INVALID_OPTION);
    assert_mentions(error, &["--no-such-option"]);
    let mut major = 0;
    compiler.nvrtcVersion(&mut major, &mut 0)?;
    assert_eq!(major, get!(cudaRuntimeGetVersion())? / 1000);
    Ok(())
}

unsafe fn an_image_is_picked_among_those_built_ahead_of_time() -> Outcome {
    let own = gpu().architecture(0)?;
    let built = ["gfx803", "compute_75", own.split(':').next().unwrap()];
    let picked = built[gpu().pick_architecture(0, &built)?.unwrap()];
    assert_eq!(picked, built[2]);
    let source = "extern \"C\" __global__ void k(int *x) { *x = 6; }";
    let library =
        library_of(Compiler::for_architecture(picked)?.compile(source, picked, &[])?.leak())?;
    let memory = page()?;
    Kernel(get!(cudaLibraryGetKernel(library, c"k".as_ptr()))?).on(memory, [1; 3], [1; 3], 0)?;
    assert_eq!(number(memory)?, 6);
    Ok(())
}

unsafe fn amds_options_pass_and_nvidias_own_code_says_why_it_fails() -> Outcome {
    let compile =
        |source, options: &[&str]| gpu().compiler().unwrap().compile(source, "gfx90a", options);
    let adds = "__global__ void k(float *x) { atomicAdd(x, 1.f); }";
    assert_ne!(
        compile(adds, &["-O3", "-munsafe-fp-atomics", "--maxrregcount=64"])?,
        compile(adds, &["-O0"])?
    );
    compile("static_assert(__CUDA_ARCH__ == 750);", &["-D__CUDA_ARCH__=750", "-Werror"])?;
    compile("#ifdef __CUDA_ARCH__\n#error\n#endif", &["-U", "__CUDA_ARCH__"])?;

    assert_mentions(compile(adds, &["-mno-such-feature"]).unwrap_err(), &["-mno-such-feature"]);
    assert_mentions(compile("#include <mma.h>", &[]).unwrap_err(), &["tensor cores"]);
    for body in [r#"asm("ex2.approx.f32 %0, %0;" : "+f"(*x));"#, r#"asm volatile("membar.gl;");"#] {
        let source = format!("__global__ void k(float *x) {{ {body} }}").leak();
        assert_mentions(compile(source, &[]).unwrap_err(), &["Inline PTX"]);
    }
    Ok(())
}
