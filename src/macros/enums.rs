//! Each C enum twice: a raw newtype that holds any value, and a Rust enum of the known ones.

/// A declaration's kind is `open`, `exhaustive`, `status`, `mask`, which has bit operators and no
/// Rust enum, or `bare`, which has neither.
macro_rules! enums {
    ({ $($import:item)* } $(
        [$($attribute:tt)*] $kind:ident $name:ident [$repr:ident] [$($alias:ident)*] [$($rust:tt)*] $body:tt
    )*) => {
        /// The C enums as the ABI has them: newtypes that hold any integer.
        ///
        /// Only these appear in signatures, fields and callbacks. `Debug` and `Display` print the
        /// enumerator's name. A value that has none prints as a number, and so does a sentinel,
        /// since a later library may give its number a meaning.
        pub mod raw {
            $($import)*
            $(
                raw_enum! {
                    [
                        #[cfg_attr(doc, doc = concat!("**Raw** `", stringify!($repr), "` of any value."))]
                        $($attribute)*
                    ]
                    $kind $name($repr) $body
                }
                $(pub use self::$name as $alias;)*
            )*
        }
        $(rust_enum! {
            [#[cfg_attr(doc, doc = "**Rust enum** of the known values.")] $($attribute)*]
            $kind $name($repr) [$($alias)*] $($rust)* $body
        })*
    };
}

macro_rules! raw_enum {
    ([$($attribute:tt)*] status $name:ident $repr:tt $body:tt) => {
        raw_enum! { [$($attribute)* #[must_use]] open $name $repr $body }

        impl $name {
            /// `Ok` for success, and else this status as the error.
            #[inline]
            pub const fn result(self) -> Result<(), Self> {
                if self.0 == 0 { Ok(()) } else { Err(self) }
            }
        }

        impl core::error::Error for $name {}
    };

    ($attributes:tt mask $name:ident($repr:ident) $body:tt) => {
        raw_enum! { $attributes open $name($repr) $body }
        bit_operator!($name, BitOr, bitor, BitOrAssign, bitor_assign);
        bit_operator!($name, BitAnd, bitand, BitAndAssign, bitand_assign);
        bit_operator!($name, BitXor, bitxor, BitXorAssign, bitxor_assign);

        impl core::ops::Not for $name {
            type Output = Self;
            #[inline]
            fn not(self) -> Self {
                Self(!self.0)
            }
        }

        impl $name {
            /// Whether every bit of `other` is set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// As `|`, for constants.
            #[inline]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl From<$name> for $repr {
            #[inline]
            fn from(mask: $name) -> Self {
                mask.0
            }
        }
    };

    ([$($attribute:tt)*] $kind:ident $name:ident($repr:ident) {
        $($(#[doc = $doc:literal])* $enumerator:ident = $value:literal $(=> $variant:ident $text:literal)?,)*
        $(@repeats $($(#[doc = $repeat_doc:literal])* $repeat:ident = $same:literal => $first:ident,)*)?
        $(@sentinels $($(#[doc = $sentinel_doc:literal])* $sentinel:ident = $end:literal,)*)?
    }) => {
        $($attribute)*
        #[repr(transparent)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
        pub struct $name(pub $repr);

        impl $name {
            $($(#[doc = $doc])* pub const $enumerator: Self = Self($value);)*
            $($($(#[doc = $repeat_doc])* pub const $repeat: Self = Self($same);)*)?
            $($($(#[doc = $sentinel_doc])* pub const $sentinel: Self = Self($end);)*)?
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                const NAMES: &[($repr, &str)] = &[$(($value, stringify!($enumerator))),*];
                $crate::enum_names::print(self.0, NAMES, f)
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                core::fmt::Debug::fmt(self, f)
            }
        }
    };
}

macro_rules! bit_operator {
    ($name:ident, $operator:ident, $method:ident, $assigning:ident, $assigning_method:ident) => {
        impl core::ops::$operator for $name {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(core::ops::$operator::$method(self.0, other.0))
            }
        }

        impl core::ops::$assigning for $name {
            #[inline]
            fn $assigning_method(&mut self, other: Self) {
                core::ops::$assigning::$assigning_method(&mut self.0, other.0);
            }
        }
    };
}

macro_rules! rust_enum {
    ($attributes:tt mask $($rest:tt)*) => {};
    ($attributes:tt bare $($rest:tt)*) => {};
    ($attributes:tt exhaustive $($rest:tt)*) => { rust_enum! { @names $attributes $($rest)* } };
    ([$($attribute:tt)*] $kind:ident $($rest:tt)*) => {
        rust_enum! { @names [$($attribute)* #[non_exhaustive]] $($rest)* }
    };

    // With the names of C.
    (@names $attributes:tt $name:ident($repr:ident) [$($alias:ident)*] {
        $($(#[doc = $doc:literal])* $enumerator:ident = $value:literal,)* $(@$($others:tt)*)?
    }) => {
        rust_enum! {
            @define $attributes $name $name($repr)
            { $([$(#[doc = $doc])*] $enumerator $enumerator $value stringify!($enumerator),)* }
            $(@$($others)*)?
        }
        $(pub use self::$name as $alias;)*
    };

    // With names in Rust's style.
    (@names [$($attribute:tt)*] $raw:ident($repr:ident) $aliases:tt => $name:ident $c_name:literal {
        $($(#[doc = $doc:literal])* $enumerator:ident = $value:literal => $variant:ident $text:literal,)*
        $(@$($others:tt)*)?
    }) => {
        rust_enum! {
            @define [$($attribute)* #[doc(alias = $c_name)]] $name $raw($repr)
            {$(
                [$(#[doc = $doc])* #[doc = concat!("\n\n`", stringify!($enumerator), "` in C.")]]
                $variant $enumerator $value $text,
            )*}
            $(@$($others)*)?
        }
    };

    (@define [$($attribute:tt)*] $name:ident $raw:ident($repr:ident)
        { $([$($doc:tt)*] $variant:ident $enumerator:ident $value:literal $text:expr,)* }
        $(@repeats $($(#[doc = $repeat_doc:literal])* $repeat:ident = $same:literal => $first:ident,)*)?
        $(@sentinels $($sentinel:tt)*)?
    ) => {
        $($attribute)*
        #[repr($repr)]
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($($doc)* $variant = $value,)* }

        impl $name {
            /// Every variant, in the header's order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            $($($(#[doc = $repeat_doc])* pub const $repeat: Self = Self::$first;)*)?

            /// As `into()`, for constants and patterns.
            #[inline]
            pub const fn to_raw(self) -> raw::$raw {
                raw::$raw(self as $repr)
            }

            /// The enumerator's name in C, or Triton's own string for it. Calls no library.
            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }

        impl num_enum::TryFromPrimitive for $name {
            type Primitive = $repr;
            type Error = num_enum::TryFromPrimitiveError<Self>;
            const NAME: &'static str = stringify!($name);

            #[inline]
            fn try_from_primitive(number: $repr) -> Result<Self, num_enum::TryFromPrimitiveError<Self>> {
                Ok(match number {
                    $($value => Self::$variant,)*
                    _ => return Err(num_enum::TryFromPrimitiveError { number }),
                })
            }
        }

        impl TryFrom<$repr> for $name {
            type Error = num_enum::TryFromPrimitiveError<Self>;
            #[inline]
            fn try_from(number: $repr) -> Result<Self, num_enum::TryFromPrimitiveError<Self>> {
                num_enum::TryFromPrimitive::try_from_primitive(number)
            }
        }

        impl TryFrom<raw::$raw> for $name {
            type Error = num_enum::TryFromPrimitiveError<Self>;
            #[inline]
            fn try_from(value: raw::$raw) -> Result<Self, num_enum::TryFromPrimitiveError<Self>> {
                num_enum::TryFromPrimitive::try_from_primitive(value.0)
            }
        }

        impl From<$name> for $repr {
            #[inline]
            fn from(value: $name) -> Self {
                value as $repr
            }
        }

        impl From<$name> for raw::$raw {
            #[inline]
            fn from(value: $name) -> Self {
                Self(value as $repr)
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl core::str::FromStr for $name {
            type Err = $crate::ParseEnumError;
            fn from_str(text: &str) -> Result<Self, $crate::ParseEnumError> {
                const SPELLINGS: &[(&[&str], $name)] = &[
                    $((&[$text, stringify!($enumerator), stringify!($variant)], $name::$variant),)*
                    $($((&[stringify!($repeat)], $name::$first),)*)?
                ];
                $crate::enum_names::parse(text, stringify!($name), SPELLINGS)
            }
        }
    };
}

/// The statuses that report each kind of failure.
macro_rules! failures {
    (of $status:ident; $($kind:ident: $($name:ident)*;)*) => {
        impl $crate::Status for raw::$status {
            fn failure_kind(self) -> $crate::FailureKind {
                match self {
                    $($(Self::$name => $crate::FailureKind::$kind,)*)*
                    _ => $crate::FailureKind::Other,
                }
            }
        }
    };
}
