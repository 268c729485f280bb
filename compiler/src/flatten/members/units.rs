//! `amend` on one line of an order of battle, which changes only what it says.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{About, Action, Member, MemberBody};

use crate::flatten::Outcome;

/// If `change` amends a unit, makes it a replacement of that unit, and says so.
pub fn read_as_replacement(change: &mut Member) -> bool {
    let (Action::Amend, MemberBody::Force(force)) = (change.action, &mut change.body) else {
        return false;
    };
    change.action = Action::Replace;
    // In `amend major (rating: 2)`, what was taken for a kind of unit is a unit's name.
    if change.name.text.is_empty() {
        change.name = force.kind.clone();
        force.known_as = Some(std::mem::take(&mut force.kind));
    }
    true
}

/// Gives `change` all that it does not say, from the `original`.
pub fn keep_the_rest(change: &mut Member, original: &Member) -> Outcome {
    let (MemberBody::Force(said), MemberBody::Force(old)) = (&mut change.body, &original.body)
    else {
        return Ok(());
    };
    let wrong = |message: &str| Diagnostic::error("wrong-change", message);
    if let Some(bare) = said.arguments.iter().find(|it| it.label.is_none()) {
        let error = wrong("An amendment gives each field by name").at(bare.value.span);
        return Err(error.help("Write it like `(men: 300 men)`.").into());
    }
    if said.subordinates.is_some() || ![&old.kind.text[..], ""].contains(&&said.kind.text[..]) {
        let error = wrong("An amendment keeps a unit's kind and its subordinates").at(said.span);
        return Err(error
            .help("Amend each subordinate on a line of its own, or write `replace`.")
            .into());
    }
    let said = std::mem::replace(said, old.clone());
    let MemberBody::Force(force) = &mut change.body else { return Ok(()) };
    force.changes.extend(said.arguments);
    force.is_hidden |= said.is_hidden;
    force.at = said.at.or(force.at.take());
    force.facing = said.facing.or(force.facing.take());
    force.arrives = said.arrives.or(force.arrives.take());
    let assumed = change.about.assumed.take().or(original.about.assumed.clone());
    change.about = About { assumed, ..original.about.clone() };
    Ok(())
}
