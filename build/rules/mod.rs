//! For each binding of the catalogue, what the generator cannot learn from the declarations. The
//! tests compile this module too.

// Without `bindgen`, only the homes are read.
#![allow(dead_code)]

mod blas;
mod collectives;
mod compilers;
mod cuda;
mod cuda_driver;
mod cutensor;
mod hip;
mod nvml;
mod triton;
mod triton_notes;

use super::catalogue::{Binding, Names};

pub type Pairs = &'static [(&'static str, &'static str)];
pub type Notes = &'static [(Names, &'static str)];

impl Binding {
    pub fn rules(&self) -> &'static Rules {
        match self.key {
            "CUBLAS" => &blas::CUBLAS,
            "CUBLAS_LT" => &blas::CUBLAS_LT,
            "CUDA_12" => &cuda::CUDA_12,
            "CUDA_13" => &cuda::CUDA_13,
            "CUDA_DRIVER" => &cuda_driver::CUDA_DRIVER,
            "CUTENSOR_MG" => &cutensor::CUTENSOR_MG,
            "CUTENSOR_MP" => &cutensor::CUTENSOR_MP,
            "HIP_6" => &hip::HIP_6,
            "HIP_7" => &hip::HIP_7,
            "HIPBLAS" => &blas::HIPBLAS,
            "HIPBLAS_LT" => &blas::HIPBLAS_LT,
            "HIPRTC" => &compilers::HIPRTC,
            "NCCL" => &collectives::NCCL,
            "NVML" => &nvml::NVML,
            "NVRTC" => &compilers::NVRTC,
            "RCCL" => &collectives::RCCL,
            "TRITON" => &triton::TRITON,
            key => panic!("{key} needs its rules in build/rules"),
        }
    }
}

pub struct Rules {
    pub manual: Manual,
    /// What the names of public functions and macros start with.
    pub prefixes: Names,
    /// A pattern for the headers whose types are bound, whatever their names.
    pub type_files: &'static str,
    /// Macros that have a public prefix and are no part of the API.
    pub private_macros: Names,
    /// Where the types live that it has in common with other bindings.
    pub homes: &'static [Home],
    /// The status code, whose zero is success.
    pub status: Option<&'static str>,
    /// The statuses of `FailureKind::Unavailable`, and those of `FailureKind::Unsupported`.
    pub unavailable: Names,
    pub unsupported: Names,
    pub exhaustive: Names,
    /// Enums that `convert` maps totally, with the number of variants that it knows.
    pub totally_converted: &'static [(&'static str, usize)],
    /// Bit masks, besides the enums with "flag" in their name.
    pub masks: Names,
    /// Enums with "flag" in their name whose values exclude each other.
    pub choices: Names,
    /// Masks that functions take as `uint32_t`, whose enumerators are plain constants too.
    pub integer_flags: Names,
    /// Enumerators that count or delimit the others, besides those that equal `INT_MAX`.
    pub sentinels: Names,
    /// What the name of such an enumerator ends in, if it is its enum's last.
    pub sentinel_endings: Names,
    /// Enums of older headers that newer ones made a typedef of the second name.
    pub former_enums: Pairs,
    /// Endings of enum tags that no manual uses, where a typedef names the enum too.
    pub mere_tags: Names,
    /// Structs, each with a field that some minor has in an unnamed union.
    pub moved_members: Pairs,
    /// Endings of symbols that have a plain twin with the same signature.
    pub per_thread_suffixes: Names,
    /// Whether a function that a macro renames is bound under its symbol's name too.
    pub keeps_symbol_names: bool,
    /// Names that mean this symbol, whatever the headers of another major make of them.
    pub fixed_symbols: Pairs,
    /// Those of them whose first symbol has the same signature, and serves an older library.
    pub falls_back: Names,
    /// Functions whose method on `Api` goes through code that is written by hand.
    pub mended: Names,
    /// Structs whose every field starts as 1.
    pub extents: Names,
    /// Structs that are aligned to two `long`s, whose size depends on the target.
    pub long_pairs: Names,
    /// C prefixes, and what replaces each in the Rust names of enums. Empty keeps the C names.
    pub rust_prefixes: Pairs,
    /// Enumerators whose Rust name is not the derived one.
    pub rust_variants: Pairs,
    /// The library's own strings for enumerators.
    pub strings: Pairs,
    /// The ending of the macros that mark a function as implemented by plugins.
    pub entry_point_marker: Option<&'static str>,
    /// Functions that have the marker and that the library exports all the same.
    pub exported_despite_marker: Names,
    /// The type to which a failing function returns a pointer, and the function that makes one.
    pub error_object: Option<(&'static str, &'static str)>,
    /// Our own documentation, by C name. A note may be for several.
    pub notes: Notes,
}

/// How to link an item to the vendor's documentation.
pub enum Manual {
    /// The item's name is appended to this address.
    Lookup(&'static str),
    /// The folder of a Doxygen manual, which has a page for each of the headers' groups.
    Groups(&'static str),
    /// The folder in which the headers themselves can be read.
    Headers(&'static str),
}

/// Types that are defined once for several bindings.
pub struct Home {
    /// Its path below the crate's root. The last part names its files.
    pub module: &'static str,
    pub types: Names,
    /// The keys of the bindings whose headers define them all. The first one's are bundled.
    pub suppliers: Names,
}

impl Rules {
    const NONE: Self = Self {
        manual: Manual::Lookup(""),
        prefixes: &[],
        type_files: "",
        private_macros: &[],
        homes: &[],
        status: None,
        unavailable: &[],
        unsupported: &[],
        exhaustive: &[],
        totally_converted: &[],
        masks: &[],
        choices: &[],
        integer_flags: &[],
        sentinels: &[],
        sentinel_endings: &[],
        former_enums: &[],
        mere_tags: &["_enum", "_e"],
        moved_members: &[],
        per_thread_suffixes: &[],
        keeps_symbol_names: false,
        fixed_symbols: &[],
        falls_back: &[],
        mended: &[],
        extents: &["dim3"],
        long_pairs: &[],
        rust_prefixes: &[],
        rust_variants: &[],
        strings: &[],
        entry_point_marker: None,
        exported_despite_marker: &[],
        error_object: None,
        notes: &[],
    };
}
