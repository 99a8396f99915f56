// What each kind of fact in baseline/ means: code that compiles only while the fact holds.

trait Same<T: ?Sized> {}
impl<T: ?Sized> Same<T> for T {}
const fn same<A: Same<B>, B>() {}

const fn plain_data<T: Copy + Default + core::fmt::Debug>() {}
const fn value_type<T>()
where
    T: Copy + Eq + core::hash::Hash + core::fmt::Debug + core::fmt::Display + Send + Sync,
{
}
const fn error<T: core::error::Error>() {}

const fn bit_operators<T>()
where
    T: core::ops::BitOr<Output = T> + core::ops::BitAnd<Output = T> + core::ops::BitXor<Output = T>,
    T: core::ops::BitOrAssign + core::ops::BitAndAssign + core::ops::BitXorAssign,
    T: core::ops::Not<Output = T>,
{
}

const fn converts<E, Raw, N>()
where
    E: Ord + Into<N> + Into<Raw> + core::str::FromStr<Err = gpu_infer_sys::ParseEnumError>,
    E: gpu_infer_sys::num_enum::TryFromPrimitive<Primitive = N>,
    E: TryFrom<N, Error = gpu_infer_sys::num_enum::TryFromPrimitiveError<E>>,
    E: TryFrom<Raw, Error = gpu_infer_sys::num_enum::TryFromPrimitiveError<E>>,
{
}

const fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a == *b && same_bytes(left, right),
        _ => left.len() == right.len(),
    }
}

macro_rules! opaque {
    ($name:ident) => {
        const _: Option<&$name> = None;
    };
}

macro_rules! alias {
    ($name:ty = $target:ty) => {
        const _: () = same::<$name, $target>();
    };
}

/// A new field breaks a struct literal, so the fields are one fact.
macro_rules! record {
    ($name:ident { $($field:ident: $ty:ty),* }) => {
        const _: fn($name) -> ($($ty,)*) = |$name { $($field),* }| ($($field,)*);
        const _: () = plain_data::<$name>();
    };
}

macro_rules! member {
    ($name:ident.$member:ident: $ty:ty) => {
        const _: fn($ty) -> $name = |$member| $name { $member };
        const _: () = plain_data::<$name>();
    };
}

macro_rules! accessors {
    ($name:ident, $get:ident, $set:ident: $ty:ty) => {
        const _: (unsafe fn(&$name) -> $ty, fn(&mut $name, $ty)) = ($name::$get, $name::$set);
    };
}

macro_rules! raw {
    ($name:ident($integer:ty)) => {
        const _: fn($integer) -> raw::$name = raw::$name;
        const _: ((), ()) = (plain_data::<raw::$name>(), value_type::<raw::$name>());
    };
}

macro_rules! mask {
    ($name:ident) => {
        const _: () = bit_operators::<raw::$name>();
        const _: bool = raw::$name(0).contains(raw::$name(0));
    };
}

macro_rules! status {
    ($name:ident) => {
        const _: (Result<(), raw::$name>, ()) = (raw::$name(0).result(), error::<raw::$name>());
    };
}

macro_rules! rust_enum {
    ($name:ident for $raw:ident($integer:ty)) => {
        const _: ((), ()) = (value_type::<$name>(), converts::<$name, raw::$raw, $integer>());
        const _: &str = $name::ALL[0].as_str();
    };
}

macro_rules! exhaustive {
    ($name:ident: $($variant:ident),*) => {
        const _: fn($name) = |($($name::$variant)|*)| ();
    };
}

macro_rules! sentinel {
    ($name:ident::$enumerator:ident) => {
        const _: raw::$name = raw::$name::$enumerator;
    };
}

macro_rules! value {
    ($name:ident::$enumerator:ident = $value:literal) => {
        const _: () = assert!(raw::$name::$enumerator.0 == $value);
    };
}

macro_rules! variant {
    ($name:ident::$enumerator:ident = $value:literal) => {
        const _: () =
            assert!(raw::$name::$enumerator.0 == $value && $name::$enumerator as i128 == $value);
    };
    ($name:ident::$enumerator:ident = $value:literal => $rust:ident::$variant:ident $text:literal) => {
        value!($name::$enumerator = $value);
        const _: () = assert!($rust::$variant as i128 == $value);
        const _: () = assert!(same_bytes($rust::$variant.as_str().as_bytes(), $text.as_bytes()));
    };
}

macro_rules! constant {
    ($name:ident: $ty:ty) => {
        const _: $ty = $name;
    };
    ($name:ident: $ty:ty = $value:expr) => {
        const _: () = {
            let pair: [$ty; 2] = [$name, $value];
            let [now, then]: [[u8; size_of::<$ty>()]; 2] = unsafe { core::mem::transmute(pair) };
            assert!(same_bytes(&now, &then), concat!(stringify!($name), " has another value"));
        };
    };
}

macro_rules! function {
    ($name:ident($($ty:ty),*) $(-> $returns:ty)?) => {
        const _: unsafe extern "C" fn($($ty),*) $(-> $returns)? = $name;
        const _: unsafe fn(&Api, $($ty),*) -> Result<($($returns)?), gpu_infer_sys::MissingSymbol> =
            Api::$name;
    };
}

macro_rules! checked_function {
    ($name:ident($($ty:ty),*) -> $returns:ty) => {
        const _: unsafe fn(Checked<'static>, $($ty),*) -> Result<(), Error> = Checked::$name;
    };
}

macro_rules! portable_function {
    ($name:ident($($ty:ty),*) $(-> $returns:ty)?) => {
        const _: unsafe fn(&Api, $($ty),*) -> Result<($($returns)?), Error> = Api::$name;
    };
}

macro_rules! entry_point {
    ($name:ident($($ty:ty),*) $(-> $returns:ty)?) => {
        const _: () = same::<plugin::$name, unsafe extern "C" fn($($ty),*) $(-> $returns)?>();
    };
}

macro_rules! data {
    ($name:ident: $ty:ty) => {
        const _: fn() -> $ty = || unsafe { $name };
        const _: fn(&Api) -> Result<$ty, gpu_infer_sys::MissingSymbol> = Api::$name;
    };
}
