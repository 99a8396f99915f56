//! Decides, for each function, which symbol of each runtime has the same ABI, and what is translated.

use super::adapters::Adapters;
use super::compare::{Comparison, Values, is_flags};
use super::library::{Libraries, Library};
use super::rules::{APPENDED_SINCE_CUDA_12, CUDA_12_SUFFIXES, FLAGS};
use super::topics::TOPICS;
use crate::Result;
use crate::build::generate::model::{Function, Signature, Type};

/// The table of a parameter that takes no flag yet.
pub const RESERVED: &str = "reserved_flags";

/// A function of `gpu_infer_portable::Api`.
pub struct Portable<'a> {
    pub name: &'a str,
    /// The one that declares it: CUDA 13's runtime, or the driver.
    pub library: &'a Library,
    pub signature: Signature,
    /// For each runtime. A function of the driver has none.
    pub twins: Option<[Twin<'a>; 4]>,
    pub translations: Vec<Translation<'a>>,
}

pub struct Twin<'a> {
    /// The symbol that has the function's ABI.
    pub symbol: Option<&'a str>,
    pub has_adapter: bool,
}

/// A parameter that the plain call translates, by a table of pairs.
pub struct Translation<'a> {
    pub parameter: &'a str,
    pub table: &'a str,
    pub is_flags: bool,
}

/// Fails if a function differs in a runtime for which it has no adapter.
pub fn list<'a>(libraries: &'a Libraries, adapters: &Adapters) -> Result<Vec<Portable<'a>>> {
    let mut list = Vec::new();
    for &name in TOPICS.iter().flat_map(|topic| topic.functions) {
        let unadapted = |key: &str| format!("{name} differs in {key}; adapt it, or leave it out");
        if let Ok(function) = libraries.driver.function(name) {
            if !adapters.hip.contains(name) {
                return Err(unadapted("HIP"));
            }
            let (library, signature) = (&libraries.driver, function.signature.clone());
            list.push(Portable { name, library, signature, twins: None, translations: Vec::new() });
            continue;
        }

        let library = &libraries.cuda_13;
        let function = library.function(name)?;
        let twin = |runtime: &'a Library| {
            let adapted = if runtime.is_hip() { &adapters.hip } else { &adapters.cuda_12 };
            let has_adapter = runtime.binding.key != library.binding.key && adapted.contains(name);
            match compare(function, library, runtime) {
                Verdict::Same(symbol) => Ok(Twin { symbol: Some(symbol), has_adapter }),
                Verdict::Differs if !has_adapter => Err(unadapted(runtime.binding.key)),
                Verdict::Differs | Verdict::Absent => Ok(Twin { symbol: None, has_adapter }),
            }
        };
        let [cuda_12, cuda_13, hip_6, hip_7] = libraries.runtimes().map(twin);
        list.push(Portable {
            name,
            library,
            signature: with_typed_kernel(&function.signature),
            twins: Some([cuda_12?, cuda_13?, hip_6?, hip_7?]),
            translations: translations(function, libraries),
        });
    }
    Ok(list)
}

/// C takes a kernel as `void *`, since it may also be nvcc's stub.
fn with_typed_kernel(signature: &Signature) -> Signature {
    let mut signature = signature.clone();
    for (_, ty) in signature.parameters.iter_mut().filter(|(name, _)| name == "func") {
        *ty = Type::named("cudaKernel_t");
    }
    signature
}

enum Verdict<'a> {
    Same(&'a str),
    Differs,
    Absent,
}

fn compare<'a>(function: &'a Function, cuda: &Library, runtime: &'a Library) -> Verdict<'a> {
    if runtime.binding.key == cuda.binding.key {
        return Verdict::Same(&function.symbol);
    }
    let name = runtime.name_of(&function.name);
    let comparison = Comparison { ours: cuda, theirs: runtime };
    let suffixes = if runtime.is_hip() { &[""] } else { CUDA_12_SUFFIXES };
    let mut verdict = Verdict::Absent;
    for twin in suffixes.iter().flat_map(|suffix| runtime.function(&format!("{name}{suffix}"))) {
        let (ours, theirs) = (&function.signature, &twin.signature);
        // An enum that is passed by value is translated, if it must be.
        let means_the_same =
            ours.parameters.iter().zip(&theirs.parameters).all(|((name, ours), (_, theirs))| {
                // A HIP function that takes a kernel as `void *` wants its host stub.
                let wants_stub =
                    runtime.is_hip() && name == "func" && matches!(theirs, Type::Pointer { .. });
                !wants_stub
                    && (enum_name(cuda, ours).is_some()
                        || comparison.same(ours, theirs, Values::Alike))
            });
        let has_only_grown = !runtime.is_hip() && APPENDED_SINCE_CUDA_12.contains(&&*function.name);
        if has_only_grown
            || (means_the_same && comparison.same_signature(ours, theirs, Values::Translated))
        {
            return Verdict::Same(&twin.symbol);
        }
        verdict = Verdict::Differs;
    }
    verdict
}

fn translations<'a>(function: &'a Function, libraries: &'a Libraries) -> Vec<Translation<'a>> {
    let cuda = &libraries.cuda_13;
    let mut found = Vec::new();
    for (parameter, ty) in &function.signature.parameters {
        if is_flags(&cuda.api, parameter, ty) {
            let flags = FLAGS.iter().find(|flags| flags.functions.contains(&&*function.name));
            let table = flags.map_or(RESERVED, |flags| flags.table);
            found.push(Translation { parameter, table, is_flags: true });
        } else if let Some(item) = enum_name(cuda, ty).and_then(|name| cuda.api.enumeration(name)) {
            let is_alike = |runtime: &Library| {
                item.enumerators.iter().all(|e| runtime.value_of(&e.name) == Some(e.value))
            };
            if !libraries.runtimes().into_iter().all(is_alike) {
                found.push(Translation { parameter, table: &item.name, is_flags: false });
            }
        }
    }
    found
}

fn enum_name<'a>(library: &'a Library, ty: &'a Type) -> Option<&'a str> {
    let Type::Named(name) = library.api.resolve(ty) else { return None };
    library.api.enumeration(name).map(|_| name.as_str())
}
