// The pages link to other files. Here their links are defined once more, and the first definition counts.
//! [manual]: #manual
//! [readme]: https://docs.rs/crate/gpu-infer-sys
//! [tritons-traps]: https://docs.rs/gpu-infer-sys/latest/gpu_infer_sys/manual/triton_plugins/index.html#tritons-traps
//!
#![doc = include_str!("../README.md")]
#![doc = include_str!("../docs/manual.md")]

mod backend;
mod call;
mod element;
mod fate;
mod host;
mod input;
mod instance;
mod lease;
mod metric;
mod model;
mod name;
mod request;
mod response;
mod tensor;
mod unloading;

pub use backend::Backend;
#[doc(hidden)]
pub use backend::entry_points;
pub use call::Responses;
pub use element::Element;
/// The binding that this crate stands on, for the calls that it does not wrap.
pub use gpu_infer_sys;
pub use gpu_infer_sys::triton::{DataType, Error, ErrorCode, LogLevel, MemoryType};
pub use host::{api, log};
pub use input::{Buffer, Input};
pub use instance::Instance;
pub use metric::Metric;
pub use model::Model;
pub use request::{Request, Sequence};
pub use response::Response;
pub use serde_json::Value;
pub use tensor::Tensor;
