//! Types that several modules re-export, and that have no public home of their own.

// Which of them are used depends on the features.
#![allow(dead_code, unused_imports)]
// C's names; rustdoc alone gets the generated items' documentation.
#![allow(nonstandard_style, missing_docs, clippy::missing_safety_doc)]

include!(concat!(env!("OUT_DIR"), "/shared.rs"));
