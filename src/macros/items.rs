//! Types and constants.

macro_rules! source {
    ($source:ident) => {
        /// Whether this module was made from installed headers or ships with the crate.
        pub const SOURCE: $crate::Source = $crate::Source::$source;
    };
}

macro_rules! header_version {
    ($major:literal, $minor:literal, $patch:literal) => {
        /// The version of the headers that this module was made from.
        pub const HEADER_VERSION: $crate::Version = $crate::Version::new($major, $minor, $patch);
    };
}

macro_rules! opaque {
    (() $([$($attribute:tt)*] $name:ident [] [])*) => {$(
        $($attribute)*
        #[repr(C)]
        pub struct $name {
            _bytes: [u8; 0],
            _not_ours: core::marker::PhantomData<(*mut u8, core::marker::PhantomPinned)>,
        }
    )*};
}

macro_rules! records {
    (() $($attributes:tt $keyword:ident $name:ident [] [] [] $fields:tt)*) => {$(
        printed_record! { $attributes $keyword $name $fields }
    )*};
}

macro_rules! printed_record {
    ($attributes:tt union $($rest:tt)*) => { printed_record! { @by_name $attributes union $($rest)* } };
    ($attributes:tt unnamed_union $($rest:tt)*) => {
        printed_record! { @by_name $attributes unnamed_union $($rest)* }
    };
    (@by_name $attributes:tt $keyword:ident $name:ident $fields:tt) => {
        record! { $attributes $keyword $name $fields }

        impl core::fmt::Debug for $name {
            /// The name only: which member is in use is not known here.
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(concat!(stringify!($name), " { .. }"))
            }
        }
    };
    ([$($attribute:tt)*] $($rest:tt)*) => { record! { [$($attribute)* #[derive(Debug)]] $($rest)* } };
}

/// C's unnamed members have private fields. A literal of such a union would leave bytes unset that
/// the library requires to be zero, so only the accessors of `members!` reach them.
macro_rules! record {
    ($attributes:tt struct $($rest:tt)*) => { record! { @define_struct pub, $attributes $($rest)* } };
    ($attributes:tt union $($rest:tt)*) => { record! { @define_union pub, $attributes $($rest)* } };
    ($attributes:tt unnamed_struct $($rest:tt)*) => { record! { @define_struct , $attributes $($rest)* } };
    ($attributes:tt unnamed_union $($rest:tt)*) => { record! { @define_union , $attributes $($rest)* } };

    (@define_struct $visibility:vis, [$($attribute:tt)*] $name:ident {
        $($(#[$doc:meta])* $field:ident: $ty:ty $(= $initial:expr)?,)*
    }) => {
        $($attribute)*
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub struct $name { $($(#[$doc])* $visibility $field: $ty,)* }

        impl Default for $name {
            /// All bytes zero, but for what the vendor starts otherwise: a size, a version, a `dim3`'s extents.
            fn default() -> Self {
                // SAFETY: fields are numbers, raw enums, raw pointers and optional callbacks.
                #[allow(unused_mut)]
                let mut value: Self = unsafe { core::mem::zeroed() };
                $($(value.$field = $initial;)?)*
                value
            }
        }
    };
    (@define_union $visibility:vis, [$($attribute:tt)*] $name:ident {
        $($(#[$doc:meta])* $field:ident: $ty:ty,)*
    }) => {
        $($attribute)*
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub union $name { $($(#[$doc])* $visibility $field: $ty,)* }

        impl Default for $name {
            /// All bytes zero.
            fn default() -> Self {
                // SAFETY: members are numbers, raw enums, raw pointers and optional callbacks.
                unsafe { core::mem::zeroed() }
            }
        }
    };
}

/// Bit-fields lie from the lowest bit up on every supported target.
macro_rules! bit_fields {
    (of $name:ident; $(
        $get:ident, $set:ident: $storage:ident[$start:literal..$end:literal] as $ty:ident;
    )*) => {
        impl $name {$(
            /// Reads this bit-field.
            #[inline]
            pub fn $get(&self) -> $ty {
                let bit = |index: usize| $ty::from(self.$storage[index / 8] >> (index % 8) & 1);
                let bits = ($start..$end).rev().fold(0, |value, index| value << 1 | bit(index));
                // Up and down again, which extends the sign of a signed type.
                let spare = $ty::BITS - ($start..$end).len() as u32;
                (bits << spare) >> spare
            }

            /// Writes this bit-field; as in C, bits that do not fit are dropped.
            #[inline]
            pub fn $set(&mut self, value: $ty) {
                for (place, index) in ($start..$end).enumerate() {
                    self.$storage[index / 8] &= !(1 << (index % 8));
                    self.$storage[index / 8] |= u8::from(value >> place & 1 == 1) << (index % 8);
                }
            }
        )*}
    };
}

/// Members that lie in an unnamed union, in this or another version of the headers.
macro_rules! members {
    (of $name:ident; $(
        $get:ident, $set:ident: $ty:ty = $($path:ident).+ $(clears $($union:ident).+)?;
    )*) => {
        impl $name {$(
            /// Reads this member, whether or not these headers have it in an unnamed union.
            ///
            /// # Safety
            ///
            /// Its bytes must have been written: by `Default`, by its setter or by the library.
            #[inline]
            #[allow(unused_unsafe)]
            pub unsafe fn $get(&self) -> $ty {
                // SAFETY: passed on to the caller.
                unsafe { self.$($path).+ }
            }

            /// Writes this member. If it lies in an unnamed union, the rest of that becomes zero.
            #[inline]
            pub fn $set(&mut self, value: $ty) {
                $(self.$($union).+ = Default::default();)?
                self.$($path).+ = value;
            }
        )*}
    };
}

macro_rules! aliases {
    (() $([$($attribute:tt)*] $name:ident [$ty:ty] [])*) => {$(
        $($attribute)*
        pub type $name = $ty;
    )*};
}

macro_rules! constants {
    (() $([$($attribute:tt)*] $name:ident [$ty:ty] [$value:expr])*) => {$(
        $($attribute)*
        pub const $name: $ty = $value;
    )*};
}
