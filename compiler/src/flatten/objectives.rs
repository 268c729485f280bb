//! The library's `unit Objective`, which becomes part of the rules that use it.
//!
//! Rules that do not use it, or that declare their own, are given nothing of its file. So they pay
//! nothing for it, and cannot count points over a kind of unit that none of theirs is.

use enfilade_grammar::tree::{
    Action, Body, Declaration, Member, MemberBody, TypeKind, UnitField, all_members,
};
use enfilade_grammar::uses_any;
use enfilade_grammar::{Diagnostic, Files};
use enfilade_stdlib::library::OBJECTIVE;

use crate::rules::{ItemId, Rules};

/// Takes the library's file of objectives out of `layers`, unless the rules use it.
pub fn withhold_unless_used(rules: &Rules, layers: &mut [Vec<Declaration>]) {
    let Some(kind) = layers[0].iter().find(|it| it.name.text == OBJECTIVE) else { return };
    let file = kind.name.span.file;
    let own = (1..layers.len()).find(|&layer| layers[layer].iter().any(takes_the_name));
    let is_declared = |name: &str| {
        layers[1..].iter().flatten().any(|it| it.action == Action::Declare && it.name.text == name)
    };
    let offered = layers[0].iter().filter(|it| it.name.span.file == file);
    let names = offered.map(|it| it.name.text.as_str()).filter(|name| !name.starts_with('_'));
    // A variant that declares the kind which its base already uses is told to `replace` it.
    let names: Vec<&str> = match own {
        Some(_) => vec![OBJECTIVE],
        None => names.filter(|name| !is_declared(name)).collect(),
    };
    let mut files = rules.layers[1..own.unwrap_or(layers.len())].iter().flat_map(|it| &it.files);
    if !files.any(|&file| uses_any(rules.files.text(file), &names)) {
        layers[0].retain(|it| it.name.span.file != file);
    }
}

/// Whether it declares something else that a bare `Objective` would mean.
fn takes_the_name(declaration: &Declaration) -> bool {
    let is_namesake =
        |member: &Member| member.name.text == OBJECTIVE && !member.is_named_by_title();
    match &declaration.body {
        _ if declaration.name.text == OBJECTIVE => declaration.action == Action::Declare,
        Body::Enum(members) | Body::Forces { forces: members, .. } => {
            all_members(members).any(is_namesake)
        }
        _ => false,
    }
}

/// Makes the kind one of the rules' own declarations, so that they can change it. Gives its fields.
pub fn adopt(rules: &mut Rules) -> Vec<Member> {
    let Some(item) = rules.library_objective() else { return Vec::new() };
    rules.names.insert(OBJECTIVE.to_owned(), vec![item]);
    let members = rules.items[item].body.members().into_iter().flatten();
    members.filter(|member| field_of(member).is_some()).cloned().collect()
}

/// Once every change is made: the library's rules read its `fields`, so none may go or change type.
pub fn keep_fields(rules: &mut Rules, fields: Vec<Member>) {
    let Some(item) = rules.library_objective() else { return };
    // It is listed after the game's own kinds of unit.
    if let Some(at) = rules.names.get_index_of(OBJECTIVE) {
        rules.names.move_index(at, rules.names.len() - 1);
    }
    for original in fields {
        keep_field(rules, item, original);
    }
}

fn keep_field(rules: &mut Rules, item: ItemId, original: Member) {
    let Body::Unit(members) = &mut rules.items[item].body else { return };
    let Some(member) = members.iter_mut().find(|it| it.name.text == original.name.text) else {
        return members.push(original);
    };
    let Some(wanted) = field_of(&original) else { return };
    if field_of(member).is_some_and(|field| will_do(&rules.files, field, wanted)) {
        return;
    }
    let (name, ty) = (&original.name.text, rules.files.slice(wanted.field.ty.span));
    let var = if wanted.is_var { "var " } else { "" };
    let error =
        Diagnostic::error("wrong-change", format!("The library reads an objective's `{name}`"))
            .at(member.name.span)
            .help(format!("Keep it as `{var}{name}: {ty}`. Its default can be changed."));
    rules.diagnostics.push(error);
    *member = original;
}

fn field_of(member: &Member) -> Option<&UnitField> {
    if let MemberBody::UnitField(field) = &member.body { Some(field) } else { None }
}

fn will_do(files: &Files, field: &UnitField, wanted: &UnitField) -> bool {
    let ty = |it: &UnitField| match it.field.ty.kind {
        TypeKind::Bounded(..) => "Int".to_owned(),
        _ => files.slice(it.field.ty.span).replace(' ', ""),
    };
    ty(field) == ty(wanted) && !field.is_secret && (field.is_var || !wanted.is_var)
}
