//! The macros that expand the generator's lists of declarations.

// Which of them are used depends on the features.
#![allow(unused_macros)]

#[macro_use]
mod api;
#[macro_use]
mod enums;
#[macro_use]
mod functions;
#[macro_use]
mod items;
#[macro_use]
mod list;
