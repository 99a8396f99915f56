//! The manual. Start with [`linking`] for one vendor's whole API, or with [`triton_plugins`] for a
//! Triton plugin.
//!
//! Paths such as `examples/embed` are those of the crate's repository.

// A page links to other files. Here its links are defined once more, and the first definition counts.

/// [how-it-is-checked]: https://docs.rs/gpu-infer-portable/latest/gpu_infer_portable/index.html#how-it-is-checked
/// [struct-members]: crate::manual::linking#struct-members
///
#[doc = include_str!("../docs/abi.md")]
pub mod abi {}

/// [changelog]: crate::manual::changelog
/// [performance]: crate::manual::performance
/// [the-gpu-suite]: crate::manual::abi#the-gpu-suite
///
#[doc = include_str!("../docs/architecture.md")]
pub mod architecture {}

/// [compiling-kernels]: https://docs.rs/gpu-infer-portable/latest/gpu_infer_portable/index.html#compiling-kernels
/// [how-it-chooses]: https://docs.rs/gpu-infer-portable/latest/gpu_infer_portable/index.html#how-it-chooses
/// [linking-it-yourself]: crate::manual::linking#linking-it-yourself
/// [shared-types]: crate::manual::enums#shared-types
///
#[doc = include_str!("../docs/configuration.md")]
pub mod configuration {}

#[doc = include_str!("../docs/embedding-triton.md")]
pub mod embedding_triton {}

/// [errors]: crate::manual::linking#errors
///
#[doc = include_str!("../docs/enums.md")]
pub mod enums {}

/// [errors]: crate::manual::embedding_triton#errors
/// [the-search]: crate::manual::configuration#the-search
///
#[doc = include_str!("../docs/linking.md")]
pub mod linking {}

/// [compiling-kernels]: https://docs.rs/gpu-infer-portable/latest/gpu_infer_portable/index.html#compiling-kernels
/// [entry-points]: crate::manual::triton_plugins#entry-points
/// [enums]: crate::manual::enums
/// [errors]: crate::manual::embedding_triton#errors
/// [linking]: crate::manual::linking
/// [names-and-symbols]: crate::manual::linking#names-and-symbols
/// [struct-members]: crate::manual::linking#struct-members
///
#[doc = include_str!("../docs/migration.md")]
pub mod migration {}

/// [how-it-is-checked]: https://docs.rs/gpu-infer-portable/latest/gpu_infer_portable/index.html#how-it-is-checked
///
#[doc = include_str!("../docs/performance.md")]
pub mod performance {}

/// [inferring]: crate::manual::embedding_triton#inferring
/// [triton]: https://docs.rs/gpu-infer-triton/latest/gpu_infer_triton/index.html
///
#[doc = include_str!("../docs/triton-plugins.md")]
pub mod triton_plugins {}

/// [finding-the-library-at-run-time]: crate::manual::linking#finding-the-library-at-run-time
/// [linking-it-yourself]: crate::manual::linking#linking-it-yourself
/// [names-and-symbols]: crate::manual::linking#names-and-symbols
/// [starting]: crate::manual::embedding_triton#starting
/// [what-is-refused-or-out-of-reach]: https://docs.rs/gpu-infer-portable/latest/gpu_infer_portable/index.html#what-is-refused-or-out-of-reach
///
#[doc = include_str!("../docs/troubleshooting.md")]
pub mod troubleshooting {}

/// [what-is-refused-or-out-of-reach]: https://docs.rs/gpu-infer-portable/latest/gpu_infer_portable/index.html#what-is-refused-or-out-of-reach
///
#[doc = include_str!("../CHANGELOG.md")]
pub mod changelog {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
