//! Changes that refer to a member by its title: `remove "Long range"`, `after "74th Ohio"`.

use enfilade_grammar::suggest::{closest, quoted_list};
use enfilade_grammar::tree::{Action, Member, MemberBody, Name};
use enfilade_grammar::{Diagnostic, Files, Remark};

use super::every;
use crate::flatten::Outcome;
use crate::rules::Item;

/// Whether `name` was written as a title, in quotation marks, with or without a kind before it.
fn is_title(name: &Name, files: &Files) -> bool {
    files.slice(name.span).ends_with(['"', '”', '“'])
}

fn quoted(title: &str) -> String {
    format!("\"{}\"", title.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Puts the member's own name in place of each title that `change` refers to one by. A title that
/// no member has is left as it is.
pub fn resolve(change: &mut Member, owner: &Item, files: &Files) -> Outcome {
    let members = owner.body.members().map_or(&[][..], Vec::as_slice);
    if let Some(place) = &mut change.place
        && is_title(&place.neighbour, files)
        && let Some(found) = titled(&place.neighbour, members, owner)?
    {
        place.neighbour.text = found.name.text.clone();
    }
    // In `replace major (rating: 2)`, what was taken for a kind of unit is a unit's name.
    if let (Action::Replace, MemberBody::Force(force)) = (change.action, &mut change.body)
        && change.name.text.is_empty()
        && let Some(original) = every(members).find(|it| it.name.text == force.kind.text)
    {
        force.kind.text.clear();
        take_the_place_of(change, original);
    }
    // Likewise in `replace mill area ...`, for what was taken for a kind of terrain.
    if let (Action::Replace, MemberBody::Feature(feature)) = (change.action, &mut change.body)
        && change.name.text.is_empty()
        && let Some(original) = every(members)
            .find(|it| it.name.text == feature.terrain.text && !it.is_named_by_title())
    {
        feature.terrain.text.clear();
        take_the_place_of(change, original);
    }
    if change.action == Action::Replace && change.is_named_by_title() && change.name.text.is_empty()
    {
        let error = Diagnostic::error("wrong-change", "This does not say which one it replaces");
        let help = "Give its title, in quotation marks, after its kind.";
        return Err(error.at(change.name.span).help(help).into());
    }
    if !is_title(&change.name, files) {
        return Ok(());
    }
    if change.action == Action::Add {
        return needs_more_than_a_title(change).map_or(Ok(()), |error| Err(error.into()));
    }
    // In these, a line is known by its name before any other is known by its title.
    let has_names_first = change.is_named_by_title()
        || (change.action == Action::Remove
            && ["unit", "sequence", "map", "side", "neutral"].contains(&owner.keyword.as_str()));
    let namesake = every(members).find(|member| member.name.text == change.name.text);
    let original = match namesake.filter(|_| has_names_first) {
        Some(namesake) if !namesake.is_named_by_title() => return Ok(()),
        Some(namesake) => Some(namesake),
        None => titled(&change.name, members, owner)?,
    };
    original.into_iter().for_each(|original| take_the_place_of(change, original));
    Ok(())
}

fn titled<'m>(title: &Name, members: &'m [Member], owner: &Item) -> Outcome<Option<&'m Member>> {
    let has_it = |member: &&Member| member.about.title.as_ref() == Some(&title.text);
    let found: Vec<&Member> = every(members).filter(has_it).collect();
    if found.len() < 2 {
        return Ok(found.first().copied());
    }
    let names = found.iter().filter(|member| !member.is_named_by_title());
    let help = match quoted_list(names.map(|member| member.name.text.as_str()), "or") {
        names if !names.is_empty() => format!("Use a name in place of the title: {names}."),
        _ if owner.keyword == "map" => "Give each a title of its own there.".to_owned(),
        _ => "Replace what it is under, or give it a name there, as in `major = Officer`.".into(),
    };
    let message =
        format!("More than one thing in `{}` has the title `{}`", owner.name.text, title.text);
    Err(Diagnostic::error("ambiguous-name", message).at(title.span).help(help).into())
}

/// Gives `change` the name of `original`, and its kind of unit or terrain if it says none.
fn take_the_place_of(change: &mut Member, original: &Member) {
    change.name.text = original.name.text.clone();
    match (&mut change.body, &original.body) {
        (MemberBody::Field(field), _) => field.name = change.name.clone(),
        (MemberBody::UnitField(new), _) => {
            new.field.name = change.name.clone();
            new.field.about.title = original.about.title.clone();
        }
        (MemberBody::Force(new), MemberBody::Force(old)) => {
            new.known_as = old.known_as.as_ref().map(|_| change.name.clone());
            if new.kind.text.is_empty() {
                new.kind.text = old.kind.text.clone();
            }
        }
        (MemberBody::Feature(new), MemberBody::Feature(old)) => {
            new.known_as = old.known_as.as_ref().map(|_| change.name.clone());
            if new.terrain.text.is_empty() {
                new.terrain.text = old.terrain.text.clone();
            }
        }
        _ => {}
    }
}

fn needs_more_than_a_title(added: &Member) -> Option<Diagnostic> {
    let (missing, example) = match &added.body {
        MemberBody::Force(force) if !force.kind.text.is_empty() => return None,
        MemberBody::Translation(_) => return None,
        MemberBody::Force(_) => ("its kind of unit", "Regiment"),
        MemberBody::Feature(_) => ("its kind of terrain", "woods"),
        _ => ("a name", "some_name"),
    };
    let error = Diagnostic::error("wrong-change", format!("What is added needs {missing}"));
    let help =
        format!("Put it before the title, as in `add {example} {}`.", quoted(&added.name.text));
    Some(error.at(added.name.span).help(help))
}

/// What may have been meant by `name`, which is no member's, as it would have to be written.
pub fn guess(name: &Name, members: &[&Member], files: &Files) -> Option<Remark> {
    let by_name = |member: &&Member| {
        let name = member.name.text.trim_end_matches(" ...");
        (!member.is_named_by_title()).then(|| (name.to_owned(), name.to_owned()))
    };
    let by_title =
        |member: &&Member| member.about.title.as_ref().map(|it| (it.clone(), quoted(it)));
    let is_title = is_title(name, files);
    let way = |member| match is_title {
        true => by_title(member).or_else(|| by_name(member)),
        false => by_name(member).or_else(|| by_title(member)),
    };
    let mut ways: Vec<(String, String)> = members.iter().filter_map(way).collect();
    ways.dedup();
    let texts = || ways.iter().map(|(text, _)| text.as_str());
    let meant = texts().find(|text| *text == name.text).or_else(|| closest(&name.text, texts()));
    match ways.iter().find(|(text, _)| Some(text.as_str()) == meant) {
        Some((_, written)) => Some(Remark::guess(written)),
        None if ways.is_empty() => None,
        None => {
            let choices = quoted_list(ways.iter().map(|(_, written)| written.as_str()), "or");
            Some(format!("It can be {choices}.").into())
        }
    }
}
