//! Runs bindgen on `wrapper.h`, and turns each way in which that fails into advice.

use super::c_macros::{self, Macro};
use crate::Result;
use crate::build::cargo;
use crate::build::headers::HeaderSet;
use crate::catalogue::Binding;
use bindgen::callbacks::{ParseCallbacks, Token};
use bindgen::{Builder, EnumVariation, Formatter, RustTarget};
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::rc::Rc;

const INSTALL_LIBCLANG: &str = "install libclang-dev (Debian, Ubuntu), clang-devel (Fedora) or \
                                LLVM (Windows), or set LIBCLANG_PATH to its folder";

#[derive(Debug, Default)]
pub struct Output {
    pub rust: String,
    /// Every header that was read.
    pub files: Vec<PathBuf>,
    pub macros: Vec<(String, Macro)>,
}

#[derive(Debug)]
struct Recorder(Rc<RefCell<Output>>);

impl ParseCallbacks for Recorder {
    fn include_file(&self, file: &str) {
        self.0.borrow_mut().files.push(file.into());
    }

    fn read_env_var(&self, name: &str) {
        cargo::variable(name);
    }

    fn modify_macro(&self, name: &str, tokens: &mut Vec<Token>) {
        if let Some(found) = c_macros::recognise(tokens) {
            self.0.borrow_mut().macros.push((name.to_owned(), found));
        }
    }
}

pub fn run(binding: &Binding, headers: &HeaderSet) -> Result<Output> {
    cargo::variable("LIBCLANG_PATH");
    without_panic(bindgen::clang_version).map_err(|cause| explain_libclang(&cause))?;

    let output =
        Rc::new(RefCell::new(Output { files: vec!["wrapper.h".into()], ..Output::default() }));
    let builder = builder(binding, headers)?.parse_callbacks(Box::new(Recorder(output.clone())));
    let generated = without_panic(|| builder.generate().map(|bindings| bindings.to_string()));

    // Also after a failure, so that mending the header is noticed.
    let mut output = output.take();
    output.files.retain(|file| file.is_file());
    output.files.sort();
    output.files.dedup();
    output.files.iter().try_for_each(|file| cargo::watch(file))?;

    output.rust = generated?.map_err(|error| explain(&error.to_string()))?;
    Ok(output)
}

fn builder(binding: &Binding, headers: &HeaderSet) -> Result<Builder> {
    let rules = binding.rules();
    Ok(Builder::default()
        .header("wrapper.h")
        .clang_args(["-x", binding.headers.language, "-w", &format!("-DBIND_{}", binding.vendor)])
        // Our stand-ins for headers of which the vendor's need only a line.
        .clang_arg(format!("-Ibuild/include/{}", binding.vendor.to_ascii_lowercase()))
        .clang_args(
            binding
                .headers
                .builds_on
                .map(|runtime| format!("-Ibuild/include/on_{}", runtime.to_ascii_lowercase())),
        )
        .clang_args(headers.folders.iter().map(|folder| format!("-I{}", folder.display())))
        .allowlist_item(format!("({}).*", rules.prefixes.join("|")))
        .allowlist_file(format!(r".*[/\\]{}", rules.type_files))
        .opaque_type("FILE")
        .blocklist_type("FILE")
        .default_enum_style(EnumVariation::NewType { is_bitfield: false, is_global: false })
        .anon_fields_prefix("anon")
        .rust_target(RustTarget::stable(85, 0).map_err(|error| error.to_string())?)
        .use_core()
        .generate_cstr(true)
        .layout_tests(false)
        .formatter(Formatter::None))
}

/// One message says both that there is no file, and which files were refused.
fn explain_libclang(cause: &str) -> String {
    let refused = cause.split_once("(invalid: [").map_or(cause, |(_, list)| list);
    match refused.trim_end_matches([']', ')', '"']) {
        "" => format!("libclang was not found; {INSTALL_LIBCLANG}"),
        cause => format!(
            "libclang cannot be used: {}; {INSTALL_LIBCLANG}",
            cause.trim_start_matches('(')
        ),
    }
}

fn explain(diagnostics: &str) -> String {
    let lacks = |header: &str| diagnostics.contains(&format!("'{header}' file not found"));
    if ["stddef.h", "stdarg.h", "stdbool.h", "limits.h"].into_iter().any(lacks) {
        let cause = diagnostics.lines().next().and_then(|line| line.rsplit(": ").next());
        format!(
            "clang's own headers are missing ({}); {INSTALL_LIBCLANG}",
            cause.unwrap_or_default()
        )
    } else {
        diagnostics.trim_end().to_owned()
    }
}

/// bindgen reports a missing libclang, and some headers that it cannot read, by panicking.
fn without_panic<T>(call: impl FnOnce() -> T) -> Result<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    panic::set_hook(hook);
    result.map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        format!(
            "bindgen failed: {}",
            message.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no reason given")
        )
    })
}
