//! `portable`'s list. Each row has a column for CUDA 12, CUDA 13, HIP 6 and HIP 7, in that order.

/// After a function come its symbols, with `_` where a runtime has none that it can go straight to,
/// and the parameters that are translated. An adapted one ends in the symbols that its adapter needs
/// of CUDA 12 and of HIP.
macro_rules! portable_functions {
    (
        $(@manual $manual:tt $(
            fn $name:ident($($parameter:ident: $ty:ty),*) $(-> $returns:ty)? = $a:tt $b:tt $c:tt $d:tt
            $(, $how:ident $translated:ident by $pairs:ident)*;
        )*)*
        @adapted $(@manual $adapted_manual:tt $(
            fn $adapted:ident($($argument:ident: $argument_ty:ty),*) = $e:tt $f:tt $g:tt $h:tt
            $(, $adapted_how:ident $adapted_translated:ident by $adapted_pairs:ident)* => $old:tt $hip:tt;
        )*)*
    ) => {
        /// One address for each of `ROWS`.
        #[repr(C)]
        struct Table {
            $($($name: Option<unsafe extern "C" fn($($ty),*) -> returned!($($returns)?)>,)*)*
            $($($adapted: Option<unsafe extern "C" fn($($argument_ty),*) -> returned!()>,)*)*
        }

        /// Seven words for each function, each with a comma: its name, its four symbols, and the two of its adapter.
        const ROWS: &str =
            stringify!($($($name, $a, $b, $c, $d, _, _,)*)* $($($adapted, $e, $f, $g, $h, $old, $hip,)*)*);

        /// The CUDA 13 runtime's API. Each method is as unsafe as its function: NVIDIA's manual says
        /// what the arguments must be.
        impl Api {
            $($(
                #[cfg_attr(doc, doc = manual_link!($manual, $name))]
                #[inline]
                pub unsafe fn $name(&self, $($parameter: $ty),*) -> Result<($($returns)?), Error> {
                    let call = Call::new(self, &stringify!($name));
                    let Some(function) = self.table.$name else { return Err(call.unsupported()) };
                    $(let $translated = call.$how(pairs::$pairs, $translated)?;)*
                    // SAFETY: the generator found this symbol to have this signature and meaning
                    // in this runtime, and the caller vouches for the rest.
                    unsafe { function($($parameter),*) }.settle(call)
                }
            )*)*
            $($(
                #[cfg_attr(doc, doc = manual_link!($adapted_manual, $adapted))]
                #[inline]
                pub unsafe fn $adapted(&self, $($argument: $argument_ty),*) -> Result<(), Error> {
                    let call = Call::new(self, &stringify!($adapted));
                    let Some(function) = self.table.$adapted else {
                        // SAFETY: an adapter asks what its function asks.
                        return unsafe { adapters::$adapted(call, $($argument),*) };
                    };
                    $(let $adapted_translated = call.$adapted_how(pairs::$adapted_pairs, $adapted_translated)?;)*
                    // SAFETY: as for the functions without an adapter.
                    unsafe { function($($argument),*) }.settle(call)
                }
            )*)*
        }
    };
}

/// The list names a function's return type only if it is not the status.
macro_rules! returned {
    () => {
        raw::cudaError_t
    };
    ($ty:ty) => {
        $ty
    };
}

/// The numbers of enumerators and flags of one meaning, after their names in CUDA and in HIP.
macro_rules! pairs {
    ($($table:ident { $($cuda:ident $hip:tt $row:tt)* })*) => {
        #[allow(dead_code)]
        mod pairs {
            $(pub const $table: super::call::Pairs = &[$($row),*];)*
        }
    };
}

/// The functions of one other runtime that the adapters call.
macro_rules! natives {
    ($(fn $name:ident($($parameter:ident: $ty:ty),*) -> $returns:ty = $symbol:ident;)*) => {
        #[derive(Default)]
        pub struct Natives {
            $(pub $name: Option<unsafe extern "C" fn($($ty),*) -> $returns>,)*
        }

        impl Natives {
            /// # Safety
            /// The library must be the runtime that this module was generated from.
            pub unsafe fn of(library: &$crate::load::Library) -> Self {
                let address = |symbol: &str| library.address(symbol).unwrap_or(core::ptr::null());
                // SAFETY: each symbol has its field's signature, and null is `None`.
                #[allow(clippy::missing_transmute_annotations)]
                unsafe { Self { $($name: core::mem::transmute(address(stringify!($symbol))),)* } }
            }
        }
    };
}

macro_rules! common_fields {
    ($from:ident => $to:ident; $($field:ident)*) => {
        impl $from {
            /// CUDA 13's struct, with the plain fields that both have. The others are zero.
            pub fn common_fields(&self) -> super::$to {
                let mut to = super::$to::default();
                $(to.$field = self.$field;)*
                to
            }
        }
    };
}
