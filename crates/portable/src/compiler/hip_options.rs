//! NVRTC's options, as hipRTC takes them.

use std::ffi::{CStr, CString};

/// Unlike clang's `-ffast-math`, NVRTC's still honours infinities and NaNs.
const FAST_MATH: &[&str] = &[FLUSH, ROUGH_DIVISION, FUSE, "-fapprox-func"];
const FLUSH: &str = "-fgpu-flush-denormals-to-zero";
const ROUGH_DIVISION: &str = "-fno-hip-fp32-correctly-rounded-divide-sqrt";
const EXACT_DIVISION: &str = "-fhip-fp32-correctly-rounded-divide-sqrt";
const FUSE: &str = "-ffp-contract=fast";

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
    let mut twins = vec![b"-std=c++17".to_vec()];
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
        let (twin, value) = with_value(option).ok_or_else(refused)?;
        let value = if value.is_empty() { options.next().ok_or_else(refused)? } else { value };
        if twin == TARGET && !value.starts_with(b"gfx") {
            return Err(refused());
        }
        twins.push([twin.as_bytes(), value].concat());
    }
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
