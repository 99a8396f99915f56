//! NVRTC's options, as hipRTC takes them.

use std::ffi::{CStr, CString};

/// Unlike clang's `-ffast-math`, NVRTC's still honours infinities and NaNs.
const FAST_MATH: &[&str] = &[FLUSH, ROUGH_DIVISION, FUSE, "-fapprox-func"];
const FLUSH: &str = "-fgpu-flush-denormals-to-zero";
const ROUGH_DIVISION: &str = "-fno-hip-fp32-correctly-rounded-divide-sqrt";
const EXACT_DIVISION: &str = "-fhip-fp32-correctly-rounded-divide-sqrt";
const FUSE: &str = "-ffp-contract=fast-honor-pragmas";

/// Whole options: their spellings, and their twins.
const SWITCHES: &[(&[&str], &[&str])] = &[
    (&["--use_fast_math", "-use_fast_math"], FAST_MATH),
    (&["--generate-line-info", "-lineinfo"], &["-gline-tables-only"]),
    (&["--device-debug", "-G"], &["-g", "-O0"]),
    (&["--disable-warnings", "-w"], &["-w"]),
    (&["--dopt=on", "-dopt=on"], &["-O3"]),
    (&["--ftz=true", "-ftz=true"], &[FLUSH]),
    (&["--ftz=false", "-ftz=false"], &["-fno-gpu-flush-denormals-to-zero"]),
    (&["--fmad=true", "-fmad=true"], &[FUSE]),
    (&["--fmad=false", "-fmad=false"], &["-ffp-contract=off"]),
    // One switch governs both, so only a wish for exactness can be kept for one alone.
    (
        &["--prec-div=true", "-prec-div=true", "--prec-sqrt=true", "-prec-sqrt=true"],
        &[EXACT_DIVISION],
    ),
];

/// NVRTC's options that only tune its code.
const HINTS: &[&str] =
    &["maxrregcount", "extra-device-vectorization", "restrict", "minimal", "m64"];

/// How clang's own options start.
const AMDS_OWN: &[&str] =
    &["-O", "-m", "-f", "-g", "-W", "--gpu-max-threads-per-block=", "-Xclang"];
const WITH_ANOTHER: &[&str] = &["-mllvm", "-Xclang"];

/// What sources test. Code behind `__CUDA_ARCH__` would otherwise vanish with no error.
const MACROS: &[(&str, u32)] = &[
    ("__CUDA_ARCH__", 800),
    ("__CUDA_ARCH_LIST__", 800),
    ("__CUDACC__", 1),
    ("__CUDACC_RTC__", 1),
    ("__CUDACC_VER_MAJOR__", 13),
    ("__CUDACC_VER_MINOR__", 0),
    ("__CUDACC_VER_BUILD__", 0),
];

/// Options with a value: their spellings, and what the value follows in the twin.
const WITH_VALUE: &[(&[&str], &str)] = &[
    (&["--define-macro", "-D"], "-D"),
    (&["--undefine-macro", "-U"], "-U"),
    (&["--include-path", "-I"], "-I"),
    (&["--pre-include", "-include"], "--include="),
    (&["--std", "-std"], "-std="),
    (&["--gpu-architecture", "-arch", "--offload-arch"], TARGET),
];
const TARGET: &str = "--offload-arch=";

/// The error is the first option that has no twin.
pub fn translate(options: &[&CStr]) -> Result<Vec<CString>, String> {
    // NVRTC's default, which a later option overrides.
    let mut twins = vec![b"-std=c++17".to_vec(), b"--include=portable/prelude.h".to_vec()];
    let mut macros = MACROS.to_vec();
    let mut options = options.iter().map(|option| option.to_bytes().trim_ascii_start());
    while let Some(option) = options.next() {
        let is_spelt = |spellings: &[&str]| {
            spellings.iter().any(|spelling| spelling.as_bytes() == option.trim_ascii_end())
        };
        if let Some((_, switches)) = SWITCHES.iter().find(|(spellings, _)| is_spelt(spellings)) {
            twins.extend(switches.iter().map(|switch| switch.as_bytes().to_vec()));
            continue;
        }
        let refused = || String::from_utf8_lossy(option).into_owned();
        if HINTS.contains(&refused().trim_start_matches('-').split('=').next().unwrap_or_default())
        {
            continue;
        }
        let Some((twin, value)) = with_value(option) else {
            if !AMDS_OWN.iter().any(|start| option.starts_with(start.as_bytes())) {
                return Err(refused());
            }
            twins.push(option.trim_ascii_end().to_vec());
            if is_spelt(WITH_ANOTHER) {
                twins.push(options.next().ok_or_else(refused)?.to_vec());
            }
            continue;
        };
        let value = if value.is_empty() { options.next().ok_or_else(refused)? } else { value };
        if twin == TARGET && !value.starts_with(b"gfx") {
            return Err(refused());
        }
        if twin == "-D" || twin == "-U" {
            macros.retain(|(name, _)| {
                value.split(|&byte| byte == b'=').next() != Some(name.as_bytes())
            });
        }
        twins.push([twin.as_bytes(), value].concat());
    }
    twins.extend(macros.iter().map(|(name, value)| format!("-D{name}={value}").into_bytes()));
    Ok(twins.into_iter().flat_map(CString::new).collect())
}

/// The value is empty if it is the next option. Only after a single letter may it follow directly.
fn with_value(option: &[u8]) -> Option<(&'static str, &[u8])> {
    let mut spellings = WITH_VALUE
        .iter()
        .flat_map(|(spellings, twin)| spellings.iter().map(move |spelling| (spelling, *twin)));
    spellings.find_map(|(spelling, twin)| match option.strip_prefix(spelling.as_bytes())? {
        [b'=' | b' ', value @ ..] => Some((twin, value.trim_ascii_start())),
        value if value.is_empty() || spelling.len() == "-D".len() => Some((twin, value)),
        _ => None,
    })
}
