//! The rustdoc of Triton's binding says who owns what.

use crate::build::generate::model::{Function, Type};
use crate::catalogue::TRITON;
use crate::portable::Library;
use std::sync::LazyLock;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library::read(&TRITON).unwrap());

fn notes_of(name: &str) -> usize {
    TRITON.rules().notes.iter().filter(|(names, _)| names.contains(&name)).count()
}

fn makes_lends_or_frees(function: &Function) -> bool {
    let is_pointer = |ty: &Type| matches!(ty, Type::Pointer { .. });
    let mut parameters = function.signature.parameters.iter().map(|(_, ty)| ty);
    let takes = ["Delete", "Release", "Free", "Send", "Async", "SetState", "Callback"];
    parameters.any(|ty| matches!(ty, Type::Pointer { mutable: true, to } if is_pointer(to)))
        || (function.signature.returns.iter().any(is_pointer)
            && LIBRARY.renderer.what_it_returns(function) == "value")
        || takes.iter().any(|verb| function.name.ends_with(verb))
}

#[test]
#[ignore = "needs the pinned headers"]
fn every_function_that_makes_lends_or_frees_something_has_one_note() {
    let concerned = LIBRARY.api.functions.iter().filter(|function| makes_lends_or_frees(function));
    let names: Vec<&str> = concerned.map(|function| function.name.as_str()).collect();
    assert!(names.len() > 120, "only {}", names.len());
    assert_eq!(names.into_iter().filter(|name| notes_of(name) != 1).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "needs the pinned headers"]
fn every_name_in_a_note_exists() {
    let api = &LIBRARY.api;
    let mut declared: Vec<&str> = api.plain_type_names().chain(api.enum_names()).collect();
    declared.extend(api.functions.iter().chain(&api.entry_points).map(|item| &*item.name));
    declared.extend(api.enums.iter().flat_map(|item| &item.enumerators).map(|item| &*item.name));
    for (names, note) in TRITON.rules().notes {
        let mentioned = crate::search::identifiers(note).filter(|word| word.starts_with("TRITON"));
        for name in mentioned.chain(names.iter().copied()) {
            assert!(declared.contains(&name) && notes_of(name) <= 1, "{name}");
        }
    }
}
