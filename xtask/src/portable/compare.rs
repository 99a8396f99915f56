//! Whether a type of CUDA 13 has the same layout and the same meaning in another runtime.

use super::library::Library;
use crate::build::generate::model::{Api, Enum, Integer, Signature, Type, Typed};
use crate::build::generate::{enums, members};

/// What is asked of the enumerators and flags in a type.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    /// Each of ours has a partner with the same number.
    Alike,
    /// Nothing: an adapter sees to them, so only the layout matters.
    Translated,
}

pub struct Comparison<'a> {
    pub ours: &'a Library,
    pub theirs: &'a Library,
}

impl Comparison<'_> {
    pub fn same(&self, ours: &Type, theirs: &Type, values: Values) -> bool {
        let (our_api, their_api) = (&self.ours.api, &self.theirs.api);
        match (our_api.resolve(ours), their_api.resolve(theirs)) {
            (Type::Pointer { to: ours, .. }, Type::Pointer { to: theirs, .. }) => {
                (is_handle(our_api, ours) && is_handle(their_api, theirs))
                    || self.same(ours, theirs, values)
            }
            (Type::Array(ours, our_length), Type::Array(theirs, their_length)) => {
                our_length == their_length && self.same(ours, theirs, values)
            }
            (Type::Callback(ours), Type::Callback(theirs)) => {
                self.same_signature(ours, theirs, values)
            }
            (Type::Named(ours), Type::Named(theirs)) => self.same_named(ours, theirs, values),
            _ => false,
        }
    }

    pub fn same_signature(&self, ours: &Signature, theirs: &Signature, values: Values) -> bool {
        let mut pairs = ours.parameters.iter().zip(&theirs.parameters);
        ours.parameters.len() == theirs.parameters.len()
            && pairs.all(|((_, ours), (_, theirs))| self.same(ours, theirs, values))
            && match (&ours.returns, &theirs.returns) {
                (Some(ours), Some(theirs)) => self.same(ours, theirs, Values::Translated),
                (ours, theirs) => ours.is_none() && theirs.is_none(),
            }
    }

    fn same_named(&self, ours: &str, theirs: &str, values: Values) -> bool {
        let (our_api, their_api) = (&self.ours.api, &self.theirs.api);
        if let (Some(ours), Some(theirs)) =
            (our_api.enumeration(ours), their_api.enumeration(theirs))
        {
            return ours.bits == theirs.bits
                && (values == Values::Translated || self.same_values(ours, theirs));
        }
        if let (Some(ours), Some(theirs)) = (our_api.record(ours), their_api.record(theirs)) {
            let mut pairs = ours.fields.iter().zip(&theirs.fields);
            return (ours.is_union, &ours.layout, ours.fields.len())
                == (theirs.is_union, &theirs.layout, theirs.fields.len())
                && pairs.all(|(ours, theirs)| {
                    let (ours, theirs) = match values {
                        Values::Translated => {
                            (sole_member(our_api, ours), sole_member(their_api, theirs))
                        }
                        Values::Alike => (ours, theirs),
                    };
                    // Flags and kernels in a field would go untranslated.
                    let needs_adapter =
                        ours.name == "func" || is_flags(our_api, &ours.name, &ours.ty);
                    ours.name.eq_ignore_ascii_case(&theirs.name)
                        && (values == Values::Translated || !needs_adapter)
                        && self.same(&ours.ty, &theirs.ty, values)
                });
        }
        // A `long` is not the same as any other integer on every target.
        let fixed =
            |name: &str| Integer::named(name).filter(|_| !["c_long", "c_ulong"].contains(&name));
        match (fixed(ours), fixed(theirs)) {
            (Some(ours), Some(theirs)) => ours.name() == theirs.name(),
            _ => {
                ours == theirs
                    && our_api.record(ours).is_none()
                    && our_api.enumeration(ours).is_none()
            }
        }
    }

    fn same_values(&self, ours: &Enum, theirs: &Enum) -> bool {
        enums::members(ours, self.ours.binding.rules()).variants.iter().all(|enumerator| {
            let partner = self.theirs.name_of(&enumerator.name);
            theirs.enumerators.iter().any(|e| e.name == partner && e.value == enumerator.value)
        })
    }
}

fn is_handle(api: &Api, pointee: &Type) -> bool {
    matches!(api.resolve(pointee), Type::Named(name) if name == "c_void" || api.opaque.iter().any(|item| item.name == *name))
}

pub fn is_flags(api: &Api, name: &str, ty: &Type) -> bool {
    name.to_ascii_lowercase().ends_with("flags") && api.integer(ty).is_some()
}

/// An unnamed union that only gives a field a second name stands for that field.
fn sole_member<'a>(api: &'a Api, field: &'a Typed) -> &'a Typed {
    let type_name = |member: &'a Typed| match &member.ty {
        Type::Named(name) => Some(name),
        _ => None,
    };
    match members::unnamed(field, api).filter(|inner| inner.is_union).map(|inner| &inner.fields[..])
    {
        Some([first, second])
            if type_name(first).is_some() && type_name(first) == type_name(second) =>
        {
            first
        }
        _ => field,
    }
}
