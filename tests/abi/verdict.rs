//! Puts claims before the Rust compiler, in a crate that depends on this one.

use crate::claims::Claims;
use crate::support::catalogue::{Packing, VersionCall};
use crate::support::{Consumer, Outcome, Scratch, binding, run};
use std::process::Command;

const HELPERS: &str = r#"
#![allow(warnings)]
use core::ffi::*;
use core::mem::{offset_of, transmute, zeroed};
use gpu_infer_sys::{CallError, MissingSymbol};

trait Same<T> {}
impl<T> Same<T> for T {}
const fn same<A: Same<B>, B>() {}
const fn plain<T: Copy + Default>() {}

unsafe extern "C" { static mut last_call: *const c_char; }
unsafe fn text(name: *const c_char) -> &'static str { CStr::from_ptr(name).to_str().unwrap() }
#[track_caller]
unsafe fn reached(symbol: &str) {
    assert_eq!(text(last_call), symbol, "the call reached another symbol");
    last_call = c"".as_ptr();
}
unsafe fn ones<T>() -> T { let mut value = zeroed(); core::ptr::write_bytes(&raw mut value, 1, 1); value }
unsafe fn first_one<T>(value: &T) -> usize { (0..).find(|&at| *(value as *const T).cast::<u8>().add(at) == 1).unwrap() }
unsafe fn bits<T>(value: T) -> u32 { core::mem::transmute_copy(&value) }
"#;

fn module(key: &str, claims: &Claims) -> String {
    let path = binding(key).module;
    let statements: Vec<&str> = claims.executed.iter().map(String::as_str).collect();
    format!(
        "mod {key} {{ use super::*; use gpu_infer_sys::{path}::*;\n{}\
         pub unsafe fn run() {{ let api = Api::from_process().unwrap();\n{}\n}} }}\n",
        claims.compiled,
        statements.join("\n")
    )
}

/// It has the features of these bindings only.
pub fn consumer(bindings: &[(&str, Claims)], main: &str) -> Consumer {
    let features: String = bindings.iter().map(|(key, _)| format!("{key} ")).collect();
    let modules: String = bindings.iter().map(|(key, claims)| module(key, claims)).collect();
    let source = format!("{HELPERS}{modules}fn main() {{ unsafe {{ {main} }} }}");
    Consumer::new(&(features.to_lowercase().replace('_', "-") + "load"), &source)
        .manifest("libc = { version = '0.2', default-features = false }\n")
        .env("GPU_INFER_SYS_BINDINGS", "bundled")
}

/// Compiles the claims, and then calls every function both ways.
pub fn compile_and_run(key: &str, claims: Claims) -> Outcome {
    let folder = Scratch::new();
    let soname = binding(key).library.files[0].soname;
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", &format!("-Wl,-soname,{soname}"), "-o"]).arg(folder.path(soname));
    run(cc.arg(folder.write("names.c", library_that_tells_names(key, &claims)))).success();
    let script = format!(
        "fn main() {{ println!(\"cargo::rustc-link-arg={}\") }}",
        folder.path(soname).display()
    );
    let consumer = consumer(&[(key, claims)], &format!("{key}::run()")).file("build.rs", &script);
    consumer.env("GPU_INFER_SYS_PROVIDED", key).env("LD_LIBRARY_PATH", folder.root()).cargo("run")
}

fn library_that_tells_names(key: &str, claims: &Claims) -> String {
    let library = &binding(key).library;
    let (major, minor) = library.oldest;
    let mut source = "const char *last_call = \"\";\n".to_owned();
    for name in &claims.functions {
        // The loader asks for the version where the soname does not tell it.
        let answer = match library.version_call {
            VersionCall::Written(call, Packing(weight, less)) if call == name => {
                format!("if (a) *a = {major} * {weight} + {minor} * {less};")
            }
            VersionCall::Text(call) if call == name => {
                format!("if (a) __builtin_strcpy((char *)a, \"{major}\");")
            }
            VersionCall::MajorMinorOrError(call) if call == name => {
                format!("if (a) *a = {major}, *b = {minor};")
            }
            _ => String::new(),
        };
        source += &format!(
            "long {name}(int *a, int *b) {{ last_call = {name:?}; {answer} return 0; }}\n"
        );
    }
    source.extend(claims.data.iter().map(|name| format!("const char *{name} = {name:?};\n")));
    source
}
