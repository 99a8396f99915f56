//! One binding's headers before a C or C++ compiler. It knows nothing of wrapper.h or bindgen.

use crate::support::catalogue::Binding;
use crate::support::{Scratch, binding, run};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone)]
pub struct Compiler {
    pub key: &'static str,
    pub language: &'static str,
    /// The binding's own headers are in the first.
    pub folders: Vec<PathBuf>,
    /// A target for clang, or `None` for gcc and this machine.
    pub target: Option<&'static str>,
    pub flags: Vec<&'static str>,
}

impl Compiler {
    pub fn owns(&self, file: &Path) -> bool {
        let headers = &binding(self.key).headers;
        let own = if headers.builds_on.is_some() { &self.folders[..1] } else { &self.folders };
        // Debian has HIP's headers in the same folder as its libraries'.
        let is_hips = headers.builds_on.is_some() && file.starts_with(own[0].join("hip"));
        own.iter().any(|folder| file.starts_with(folder)) && !is_hips
    }

    fn includes(&self) -> String {
        let Binding { vendor, headers, .. } = binding(self.key);
        let (version_file, mut files) = (headers.version.0, headers.files.to_vec());
        files.retain(|file| *file != version_file);
        // Where another library's header gives the version, it is no part of this API.
        if headers.files[0] == version_file || vendor.starts_with("CUTENSOR") {
            files.insert(0, version_file);
        }
        // wrapper.h restates these, since users may not have them.
        files.extend((*vendor == "CUDA").then_some("cuda_profiler_api.h"));
        files.iter().map(|file| format!("#include <{file}>\n")).collect()
    }

    /// What the compiler writes for the headers followed by `source`.
    pub fn output(&self, source: &str, flags: &[&str]) -> Vec<u8> {
        let folder = Scratch::new();
        let mut command = Command::new(if self.target.is_some() { "clang" } else { "gcc" });
        if let Some(target) = self.target {
            // ELF with Windows' layout rules, so that one reader serves all targets.
            command.arg(format!("--target={}", target.replace("msvc", "msvc-elf")));
            command.args(["-glldb", "-ffreestanding", "-nostdlibinc", "-Ddllimport="]);
            // The headers include these, and take nothing from them but this.
            for file in ["stdio.h", "stdlib.h", "string.h", "crtdefs.h", "math.h"] {
                folder.write(file, "#include <stddef.h>\ntypedef struct file FILE;\nfloat fabsf(float), sqrtf(float);\ndouble fabs(double), sqrt(double);");
            }
            command.arg("-isystem").arg(folder.root());
        }
        // The real ones need further packages, and the libraries take only pointers to their types.
        for file in ["cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h"] {
            folder.write(&format!("empty/{file}"), "struct __half;\nstruct __nv_bfloat16;");
        }
        command.arg("-I").arg(folder.path("empty"));
        for include in &self.folders {
            command.arg("-I").arg(include);
        }
        command.args(["-w", "-D__HIP_PLATFORM_AMD__"]).args(&self.flags).args(flags);
        command.arg(match self.language {
            "c++" => {
                folder.write("probe.cpp", format!("{}extern \"C\" {{\n{source}}}", self.includes()))
            }
            _ => folder.write("probe.c", self.includes() + source),
        });
        run(command.arg("-o").arg(folder.path("output"))).success();
        fs::read(folder.path("output")).unwrap()
    }
}
