//! One list of functions gives both the imports and the table that is filled at run time.

/// A function's kind says what it returns: a `status`, Triton's `error` pointer, or any other `value`.
/// With `mended_` before that, its method goes through the module's `mended`. After `=` come its
/// symbols, the best first.
macro_rules! functions {
    (($library:ident) $(
        [$($attribute:tt)*] [$($must_use:literal)?]
        $kind:ident $name:ident $parameters:tt [$($returns:ty)?] [$($symbols:tt)?]
    )* @data $([$($data_attribute:tt)*] $data:ident $data_ty:ty;)*) => {
        unsafe extern "C" {$(
            $($attribute)*
            $(#[must_use = $must_use])?
            #[link_name = link_name!($name $($symbols)?)]
            pub fn $name $parameters $(-> $returns)?;
        )*}

        import_data! {$(
            $($data_attribute)*
            #[link_name = link_name!($data)]
            pub static $data: $data_ty;
        )*}

        #[cfg(feature = "load")]
        table! {
            struct Table {
                $($name: unsafe extern "C" fn $parameters $(-> $returns)?,)*
                $($data: &'static $data_ty,)*
            }
        }

        #[cfg(feature = "load")]
        const BINDING: &$crate::catalogue::Binding = &$crate::catalogue::$library;

        #[cfg(feature = "load")]
        static EXPORTS: $crate::load::Exports = $crate::load::Exports {
            library: &BINDING.library,
            renamed: &[$($((stringify!($name), &$symbols),)?)*],
        };

        #[cfg(feature = "load")]
        api!();

        /// The C API. Each method is as unsafe as its function: the vendor's manual says what the
        /// arguments must be.
        #[cfg(feature = "load")]
        impl Api {
            $(method! { $kind [$($attribute)*] $name $parameters $($returns)? })*
            $(
                $($data_attribute)*
                #[inline]
                pub fn $data(&self) -> Result<$data_ty, $crate::MissingSymbol> {
                    let missing = || self.library.lacks(&EXPORTS, stringify!($data));
                    self.table.$data.copied().ok_or_else(missing)
                }
            )*
        }
    };
}

/// A struct with a field for each export of a library, which is `None` where the library lacks it.
macro_rules! table {
    (struct $table:ident { $($name:ident: $ty:ty,)* }) => {
        struct $table {
            $($name: Option<$ty>,)*
        }

        impl $table {
            /// # Safety
            /// For each field's name, `address` must give null, or what has that field's type for
            /// the life of the process.
            #[allow(clippy::missing_transmute_annotations)]
            unsafe fn of(
                address: &mut dyn FnMut(&'static str) -> *const core::ffi::c_void,
            ) -> Self {
                // SAFETY: passed on to the caller, and null is `None`.
                unsafe { Self { $($name: core::mem::transmute(address(stringify!($name))),)* } }
            }
        }
    };
}

macro_rules! method {
    (status [$($attribute:tt)*] $name:ident($($parameter:ident: $ty:ty),*) $status:ty) => {
        $($attribute)*
        #[inline]
        pub unsafe fn $name(&self, $($parameter: $ty),*) -> Result<(), $crate::CallError<$status>> {
            let Some(function) = self.table.$name else {
                return Err($crate::CallError::new(&EXPORTS, stringify!($name), None));
            };
            // SAFETY: the library is of this major, and the caller vouches for the rest.
            match unsafe { function($($parameter),*) } {
                status if status.0 == 0 => Ok(()),
                status => Err($crate::CallError::new(&EXPORTS, stringify!($name), Some(status))),
            }
        }
    };
    (error [$($attribute:tt)*] $name:ident($($parameter:ident: $ty:ty),*) $pointer:ty) => {
        $($attribute)*
        #[inline]
        pub unsafe fn $name(&self, $($parameter: $ty),*) -> Result<(), Error> {
            match self.table.$name {
                // SAFETY: the caller vouches for the arguments, and a returned error is ours.
                Some(function) => unsafe { Error::check(self, function($($parameter),*)) },
                None => Err(Error::missing(self, stringify!($name))),
            }
        }
    };
    (value [$($attribute:tt)*] $name:ident($($parameter:ident: $ty:ty),*) $($value:ty)?) => {
        $($attribute)*
        #[inline]
        pub unsafe fn $name(&self, $($parameter: $ty),*) -> Result<($($value)?), $crate::MissingSymbol> {
            match self.table.$name {
                // SAFETY: the library is of this major, and the caller vouches for the rest.
                Some(function) => Ok(unsafe { function($($parameter),*) }),
                None => Err(self.library.lacks(&EXPORTS, stringify!($name))),
            }
        }
    };
    (mended_status $attributes:tt $name:ident $parameters:tt $status:ty) => {
        method! { @mended $attributes $name $parameters $crate::CallError<$status> }
    };
    (mended_error $attributes:tt $name:ident $parameters:tt $pointer:ty) => {
        method! { @mended $attributes $name $parameters Error }
    };
    (@mended [$($attribute:tt)*] $name:ident($($parameter:ident: $ty:ty),*) $error:ty) => {
        $($attribute)*
        #[inline]
        pub unsafe fn $name(&self, $($parameter: $ty),*) -> Result<(), $error> {
            // SAFETY: it asks what its function asks.
            unsafe { mended::$name(self, $($parameter),*) }
        }
    };
}

/// The build script defines `symbol_suffix!` and `import_data!`; `build/link` says why.
macro_rules! link_name {
    ($name:ident [$symbol:literal $(, $older:literal)*]) => {
        concat!($symbol, symbol_suffix!())
    };
    ($name:ident) => {
        concat!(stringify!($name), symbol_suffix!())
    };
}

/// The types of the functions that plugins implement. The binding's module gives them their place.
macro_rules! entry_points {
    (() $([$($attribute:tt)*] [] entry $name:ident $parameters:tt [$($returns:ty)?] [])*) => {
        mod entry_points {
            use super::*;
            $(
                $($attribute)*
                pub type $name = unsafe extern "C" fn $parameters $(-> $returns)?;
            )*
        }
    };
}
