//! The tables of names against the library's text, in both directions.

use std::collections::BTreeSet;

use enfilade_grammar::tree::{Body, Declaration, Signature, TypeKind};
use enfilade_grammar::{Files, parse_file};

use super::builtins::BUILTINS;
use super::{
    Builtin, LIBRARY, LibraryName, LibraryRule, LibrarySignature, LibraryType, LibraryValue,
    UnitFunction, UnitLine,
};

fn declarations() -> Vec<Declaration> {
    let mut files = Files::default();
    let mut errors = Vec::new();
    let parsed = LIBRARY.map(|(name, text)| {
        let file = files.add(name, text);
        parse_file(&files, file, &mut errors).declarations
    });
    assert_eq!(errors, []);
    parsed.concat()
}

/// What tells apart the bindings of one name.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Takes {
    Pool,
    FunctionOfAnItem,
    Other,
}

fn declared_to_take(signature: &Signature) -> Takes {
    let types: Vec<&TypeKind> = signature.parameters.iter().map(|it| &it.ty.kind).collect();
    match types[..] {
        [TypeKind::Named(name, _), ..] if name.text == "Pool" => Takes::Pool,
        [TypeKind::List(_), TypeKind::Function(..)] => Takes::FunctionOfAnItem,
        _ => Takes::Other,
    }
}

#[test]
fn the_rules_with_no_body_are_those_in_the_table() {
    let all = declarations();
    let declared: BTreeSet<_> = (all.iter())
        .filter(|it| LibrarySignature::named(&it.name.text).is_none())
        .filter_map(|it| match &it.body {
            Body::Rule { signature, body: None } => {
                Some((it.name.text.as_str(), declared_to_take(signature)))
            }
            _ => None,
        })
        .collect();
    let bound: BTreeSet<_> = (BUILTINS.iter())
        .map(|(name, builtin)| match builtin {
            Builtin::Pool(_) => (*name, Takes::Pool),
            Builtin::Fold(_) | Builtin::Units(UnitFunction::ContestObjectives) => {
                (*name, Takes::FunctionOfAnItem)
            }
            _ => (*name, Takes::Other),
        })
        .collect();
    let unmatched = Vec::from_iter(declared.symmetric_difference(&bound));
    assert!(unmatched.is_empty(), "declared or bound, and not both: {unmatched:?}");
    assert_eq!(bound.len(), BUILTINS.len(), "something is bound twice");
}

#[test]
fn each_name_that_the_compiler_uses_is_declared_once_as_what_it_is_taken_for() {
    let all = declarations();
    let check = |names: &[&str], is_right: fn(&Body) -> bool| {
        for name in names {
            let found = Vec::from_iter(all.iter().filter(|it| it.name.text == *name));
            assert!(matches!(found[..], [only] if is_right(&only.body)), "{name}");
        }
    };
    check(LibraryRule::NAMES, |body| matches!(body, Body::Rule { body: Some(_), .. }));
    check(LibraryValue::NAMES, |body| matches!(body, Body::Var(_) | Body::Setting(_)));
    check(LibraryType::NAMES, |body| {
        matches!(body, Body::Measure(_) | Body::Enum(_) | Body::Record(_))
    });
    check(LibrarySignature::NAMES, |body| matches!(body, Body::Rule { body: None, .. }));
    check(&UnitLine::ALL.map(UnitLine::name), |body| matches!(body, Body::Rule { body: None, .. }));
}
