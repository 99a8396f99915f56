//! The list of a library whose functions fail by returning an error object.

/// Those before `@unchecked` also become methods of the module's `Checked`.
macro_rules! checked_functions {
    (library $library:ident;
        $(@manual $manual:tt $(
            $(#[doc = $doc:literal])*
            fn $name:ident $parameters:tt -> $error:ty $(= $symbol:literal)?;
        )*)*
        @unchecked $($rest:tt)*
    ) => {
        functions! {
            library $library;
            $(@manual $manual $(
                $(#[doc = $doc])*
                #[must_use = "this is an error unless it is null, and it must be deleted"]
                fn $name $parameters -> $error $(= $symbol)?;
            )*)*
            $($rest)*
        }

        /// Each method is as unsafe as its function. A failure, the library's or a missing
        /// symbol, is the one `Err`.
        #[cfg(feature = "load")]
        impl Checked<'_> {
            $($(checked_method! { $manual $($doc)* fn $name $parameters })*)*
        }
    };
}

macro_rules! checked_method {
    ($manual:tt $($doc:literal)* fn $name:ident($($parameter:ident: $ty:ty),*)) => {
        $(#[doc = $doc])*
        #[cfg_attr(doc, doc = manual_link!($manual, $name))]
        #[inline]
        pub unsafe fn $name(self, $($parameter: $ty),*) -> Result<(), Error> {
            // SAFETY: the caller vouches for the arguments, and a returned error is ours.
            unsafe { self.settle(self.api().$name($($parameter),*)) }
        }
    };
}
