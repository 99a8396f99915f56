//! A Llama-style language model on any GPU; see README.md.

#[cfg(feature = "text")]
mod backend;
mod cache;
mod files;
mod model;
mod owned;
mod pass;
mod rank;
#[cfg(feature = "text")]
mod text;

pub use model::{Model, Sequence};
#[cfg(feature = "text")]
pub use text::{Generation, Vocabulary};

/// Each error is a message for the user.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
