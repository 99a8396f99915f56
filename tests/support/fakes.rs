//! Builds the fake CUDA libraries of tests/mocks/fake_gpu.

use super::{PROJECT, Scratch, binding, headers, run};
use std::path::PathBuf;
use std::process::Command;

pub const RUNTIME_KEYS: [&str; 2] = ["CUDA_12", "CUDA_13"];

pub struct Fake<'a> {
    pub key: &'a str,
    pub headers: Vec<PathBuf>,
    pub flags: &'a [&'a str],
    /// The text of fields.h.
    pub fields: String,
}

impl<'a> Fake<'a> {
    pub fn new(key: &'a str) -> Self {
        Self { key, headers: headers(key), flags: &[], fields: String::new() }
    }

    /// Gives the variable that names the library, and the library.
    pub fn build(&self, tree: &Scratch) -> (&'static str, PathBuf) {
        let library = &binding(self.key).library;
        let soname = library.files[0].soname;
        let (file, fields) =
            (tree.path(&format!("lib/{soname}")), tree.write("fields.h", &self.fields));
        let sources: &[&str] =
            if library.has_stub { &["driver"] } else { &["device", "kernel", "memory", "stream"] };
        let mut cc = Command::new("cc");
        cc.args([
            "-shared",
            "-fPIC",
            "-w",
            "-Wl,-Bsymbolic-functions",
            &format!("-Wl,-soname,{soname}"),
        ]);
        cc.args(self.flags);
        for folder in self.headers.iter().map(PathBuf::as_path).chain(fields.parent()) {
            cc.arg("-I").arg(folder);
        }
        cc.args(sources.iter().map(|name| format!("{PROJECT}/tests/mocks/fake_gpu/{name}.c")));
        run(cc.arg("-o").arg(&file)).success();
        (library.variable, file)
    }
}
