//! Makes doctests of the examples in the manual.

#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding-triton.md")]
#[doc = include_str!("../docs/enums.md")]
#[doc = include_str!("../docs/portable.md")]
#[doc = include_str!("../docs/triton-plugins.md")]
struct Manual;
