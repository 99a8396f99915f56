//! One list of functions gives both the imports and the table that is filled at run time.

macro_rules! functions {
    (library $library:ident;
        $(@manual $manual:tt $(
            $(#[doc = $doc:literal])* $(#[must_use = $must_use:literal])?
            fn $name:ident $parameters:tt $(-> $returns:ty)? $(= $symbol:literal)?;
        )*)*
        @data $(@manual $data_manual:tt $(
            $(#[doc = $data_doc:literal])* static $data:ident: $data_ty:ty;
        )*)*
    ) => {
        unsafe extern "C" {$($(
            $(#[doc = $doc])*
            #[cfg_attr(doc, doc = manual_link!($manual, $name))]
            $(#[must_use = $must_use])?
            #[link_name = link_name!($($symbol)? $name)]
            pub fn $name $parameters $(-> $returns)?;
        )*)*}

        import_data! {$($(
            $(#[doc = $data_doc])*
            #[cfg_attr(doc, doc = manual_link!($data_manual, $data))]
            #[link_name = link_name!($data)]
            pub static $data: $data_ty;
        )*)*}

        /// One address for each name, in the order of the names.
        #[cfg(feature = "load")]
        #[repr(C)]
        struct Table {
            $($($name: Option<unsafe extern "C" fn $parameters $(-> $returns)?>,)*)*
            $($($data: Option<&'static $data_ty>,)*)*
        }

        #[cfg(feature = "load")]
        api! {
            $library,
            stringify!($($($name)*)* $($($data)*)*),
            &[$($($((stringify!($name), $symbol),)?)*)*]
        }

        /// The C API. Each method is as unsafe as its function: the vendor's manual says what the
        /// arguments must be. It fails with `MissingSymbol` if the library lacks that function.
        #[cfg(feature = "load")]
        impl Api {
            $($(method! { $manual $($doc)* fn $name $parameters -> ($($returns)?) })*)*
            $($(
                $(#[doc = $data_doc])*
                #[cfg_attr(doc, doc = manual_link!($data_manual, $data))]
                #[inline]
                pub fn $data(&self) -> Result<$data_ty, $crate::MissingSymbol> {
                    self.table.$data.copied().ok_or_else(|| self.library.lacks(stringify!($data)))
                }
            )*)*
        }
    };
}

macro_rules! method {
    ($manual:tt $($doc:literal)* fn $name:ident($($parameter:ident: $ty:ty),*) -> $returns:tt) => {
        $(#[doc = $doc])*
        #[cfg_attr(doc, doc = manual_link!($manual, $name))]
        #[inline]
        pub unsafe fn $name(&self, $($parameter: $ty),*) -> Result<$returns, $crate::MissingSymbol> {
            match self.table.$name {
                // SAFETY: the library is of this major, and the caller vouches for the rest.
                Some(function) => Ok(unsafe { function($($parameter),*) }),
                None => Err(self.library.lacks(stringify!($name))),
            }
        }
    };
}

/// The build script defines `symbol_suffix!` and `import_data!`; `build/link` says why.
macro_rules! link_name {
    ($symbol:literal $name:ident) => {
        concat!($symbol, symbol_suffix!())
    };
    ($name:ident) => {
        concat!(stringify!($name), symbol_suffix!())
    };
}

/// The types of the functions that plugins implement. The binding's module gives them their place.
macro_rules! entry_points {
    ($(@manual $manual:tt $(
        $(#[doc = $doc:literal])* fn $name:ident($($parameter:ident: $ty:ty),*) $(-> $returns:ty)?;
    )*)*) => {
        mod entry_points {
            use super::*;
            $($(
                $(#[doc = $doc])*
                #[cfg_attr(doc, doc = manual_link!($manual, $name))]
                pub type $name = unsafe extern "C" fn($($parameter: $ty),*) $(-> $returns)?;
            )*)*
        }
    };
}
