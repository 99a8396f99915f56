//! The macros that expand the generator's lists of declarations.
//!
//! Every user compiles their output some thousand times over, so bodies are one expression,
//! `#[inline]` keeps unused ones from code generation, and links are only built for rustdoc.

// Which of them are used depends on the features.
#![allow(unused_macros)]

#[macro_use]
mod api;
#[macro_use]
mod checked;
#[macro_use]
mod enums;
#[macro_use]
mod functions;
#[macro_use]
mod items;
#[cfg(feature = "portable")]
#[macro_use]
mod portable;

/// An item's C name, as a link to the vendor's manual.
macro_rules! manual_link {
    ("", $name:ident) => {
        concat!("\n\n`", stringify!($name), "` in the vendor's headers.")
    };
    ($manual:literal, $name:ident) => {
        concat!(
            "\n\n[`",
            stringify!($name),
            "`](",
            $manual,
            stringify!($name),
            ") in the vendor's documentation."
        )
    };
}
