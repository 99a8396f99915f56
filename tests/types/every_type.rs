//! Properties of every enum and struct. The lists that the crate was built from are included once
//! more, with macros that expand to checks. `tests/abi` judges their names and values.

#![cfg(all(
    feature = "triton",
    feature = "cuda-12",
    feature = "cuda-13",
    feature = "cutensor-mg",
    feature = "hip-6",
    feature = "hip-7"
))]
#![allow(unused_imports, unused_macros)]

#[macro_use]
#[path = "../../src/macros/list.rs"]
mod list;

use gpu_infer_sys::ParseEnumError;
use std::any::type_name;
use std::fmt::{Debug, Display};
use std::str::FromStr;

const SEED: u64 = 0x5EED;

fn check_enum<E, Raw, N>(all: &[E], raw: fn(N) -> Raw, to_raw: fn(E) -> Raw)
where
    E: Copy + Debug + Display + PartialEq + FromStr<Err = ParseEnumError>,
    E: TryFrom<N> + TryFrom<Raw> + Into<N> + Into<Raw>,
    Raw: Debug + PartialEq,
    N: Copy + Into<i64> + TryFrom<i64>,
{
    let mut random = fastrand::Rng::with_seed(SEED);
    let number_of = |variant: E| Into::<N>::into(variant).into();
    let neighbours = all.iter().flat_map(|&v| number_of(v) - 2..=number_of(v) + 2);
    let edges = [i32::MIN.into(), i32::MAX.into(), u32::MAX.into()];
    let anywhere: Vec<i64> = (0..2000)
        .map(|_| random.i64(i64::from(i32::MIN)..=i64::from(u32::MAX)) >> random.u8(..32))
        .collect();
    for wide in neighbours.chain(edges).chain(anywhere) {
        let Ok(number) = N::try_from(wide) else { continue };
        let expected = all.iter().copied().find(|&variant| number_of(variant) == wide);
        assert_eq!(E::try_from(number).ok(), expected);
        assert_eq!(E::try_from(raw(number)).ok(), expected);
        let printed = format!("{:?}", raw(number));
        let Some(variant) = expected else {
            assert_eq!(printed, wide.to_string());
            continue;
        };
        assert_eq!([variant.into(), to_raw(variant)], [raw(number), raw(number)]);
        for text in [printed, variant.to_string(), format!("{variant:?}")] {
            let mixed: String = text
                .chars()
                .map(
                    |c| if random.bool() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() },
                )
                .collect();
            assert_eq!([text.parse(), mixed.parse()], [Ok(variant), Ok(variant)], "{mixed}");
            assert!(format!("{text}?").parse::<E>().is_err());
        }
    }
}

/// Only a `dim3`, a size or a version starts with anything but zero.
fn check_record<T: Default + Copy + Debug>() {
    let value = T::default();
    // SAFETY: the first byte of a struct or a union is never padding.
    let first = unsafe { *std::ptr::from_ref(&value).cast::<u8>() };
    let starts_with_extent =
        format!("{value:?}").split(['{', ',']).take(2).any(|part| part.ends_with("dim3 "));
    let carries_size = first == size_of::<T>() as u8
        && ["nccl", "nvml"].iter().any(|name| type_name::<T>().contains(name));
    assert!(carries_size || first == u8::from(starts_with_extent), "{}", type_name::<T>());
}

/// Each list becomes a function that gives its checks, and shadows one of these.
#[allow(dead_code)]
mod defaults {
    pub fn records() -> Vec<fn()> {
        Vec::new()
    }
}

macro_rules! ignore {
    ($dollar:tt $($name:ident)*) => {$(
        macro_rules! $name { ($dollar($dollar ignored:tt)*) => {}; }
    )*};
}
ignore!($ source header_version failures opaque members bit_fields aliases constants entry_points functions);

macro_rules! enums {
    ($imports:tt $($attributes:tt $kind:ident $name:ident $repr:tt $aliases:tt $rust:tt $body:tt)*) => {
        pub fn enums() -> Vec<fn()> {
            let checks: &[Option<fn()>] = &[$(one_enum!($kind $name $rust)),*];
            checks.iter().flatten().copied().collect()
        }
    };
}

macro_rules! one_enum {
    (mask $($ignored:tt)*) => { None };
    (bare $($ignored:tt)*) => { None };
    ($kind:ident $raw:ident []) => { one_enum!($kind $raw [=> $raw ""]) };
    ($kind:ident $raw:ident [=> $rust:ident $c_name:literal]) => {
        Some(|| check_enum(module::$rust::ALL, module::raw::$raw, module::$rust::to_raw))
    };
}

macro_rules! records {
    (() $($attributes:tt $keyword:ident $name:ident [] [] [] $fields:tt)*) => {
        pub fn records() -> Vec<fn()> {
            vec![$(check_record::<module::$name>),*]
        }
    };
}

macro_rules! declarations {
    ($file:ident, $key:literal, $feature:literal, $module:path) => {
        mod $file {
            pub use super::defaults::*;
            use super::{check_enum, check_record};
            use $module as module;
            include!(concat!(env!("OUT_DIR"), "/", stringify!($file), ".rs"));
        }
    };
}

/// The bindings, and the homes of the enums that they share.
macro_rules! each_list {
    ($each:ident) => {
        each_binding!($each);
        $each! { cuda_shared, "", "", gpu_infer_sys::cuda }
        $each! { cutensor_shared, "", "", gpu_infer_sys::cutensor_mg }
        $each! { hip_shared, "", "", gpu_infer_sys::hip }
    };
}

include!(concat!(env!("OUT_DIR"), "/each_binding.rs"));
each_list!(declarations);

#[test]
fn every_enum_converts_exactly_its_variants_and_round_trips() {
    let mut checks = Vec::new();
    macro_rules! collect {
        ($file:ident, $($rest:tt)*) => {
            checks.extend($file::enums())
        };
    }
    each_list!(collect);
    assert!(checks.len() > 150, "only {} enums", checks.len());
    checks.iter().for_each(|check| check());
}

#[test]
fn every_struct_and_union_starts_as_in_c() {
    let mut checks = Vec::new();
    macro_rules! collect {
        ($file:ident, $($rest:tt)*) => {
            checks.extend($file::records())
        };
    }
    each_list!(collect);
    assert!(checks.len() > 400, "only {} records", checks.len());
    checks.iter().for_each(|check| check());
}
