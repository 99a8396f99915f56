//! What both example backends need. Copy this folder along with either.

// Each backend uses a part.
#![allow(dead_code)]

pub mod model;
pub mod report;
pub mod tensor;
