//! `amend`: adding, replacing and removing the members of a declaration.

mod titles;
mod units;

use enfilade_grammar::tree::{
    Action, Body, Declaration, Member, MemberBody, Name, all_members, clause_name,
};
use enfilade_grammar::{Diagnostic, Span, is_name};
use indexmap::IndexMap;

use super::{Flattener, Outcome, already_declared};
use crate::limits;
use crate::rules::ItemId;

impl Flattener {
    pub(super) fn amend(&mut self, declaration: Declaration) -> Outcome {
        let target = self.target(&declaration)?;
        let Declaration { name, about, mut body, span, .. } = declaration;
        if let Body::Table { signature: Some(_), .. }
        | Body::Modifiers { signature: Some(_), .. }
        | Body::Decision { signature: Some(_), .. } = body
        {
            let error =
                Diagnostic::error("wrong-change", "An amendment keeps the inputs and the result")
                    .help(
                        "Leave out the brackets and the `->`, or write `replace` to start afresh.",
                    );
            return Err(error.at(name.span).into());
        }
        self.remember_members(target, name.span);
        let item = &mut self.rules.items[target];
        item.texts.push(span);
        item.about.title = about.title.or(item.about.title.take());
        if let Body::Table { mut chart, .. } = body {
            for row in chart.rows.iter_mut().skip(1) {
                row.about.assumed = row.about.assumed.take().or(about.assumed.clone());
            }
            item.amendments.push(chart);
            // Rows are compared by the checker; here the change clashes only with a `replace`.
            return self.record_change(&name.text, Some(""), name.span);
        }
        if let (Body::Modifiers { within: cap @ Some(_), .. }, Body::Modifiers { within, .. }) =
            (&mut body, &mut item.body)
        {
            *within = cap.take();
            self.record_change(&name.text, Some("within"), name.span)?;
        }
        if let (Body::Map { size: new @ Some(_), .. }, Body::Map { size, .. }) =
            (&mut body, &mut self.rules.items[target].body)
        {
            *size = new.take();
            self.record_change(&name.text, Some("table"), name.span)?;
        }
        for mut change in body.members_mut().map(std::mem::take).unwrap_or_default() {
            change.about.assumed = change.about.assumed.or(about.assumed.clone());
            let outcome = self.change_member(target, change);
            self.rules.diagnostics.extend(outcome.err().map(|error| *error));
        }
        Ok(())
    }

    /// Code goes on meaning the fields and names that it was written for.
    pub(super) fn remember_members(&mut self, target: ItemId, change: Span) {
        let layer = self.rules.layer_of(change.file);
        let item = &mut self.rules.items[target];
        if let Some(members) = item.body.members()
            && ["enum", "record", "unit", "decision"].contains(&item.keyword.as_str())
            && item.earlier_members.last().is_none_or(|(last, _)| *last != layer)
        {
            item.earlier_members.push((layer, members.clone()));
        }
    }

    fn change_member(&mut self, target: ItemId, mut change: Member) -> Outcome {
        let owner = self.rules.items[target].name.clone();
        let Some(members) = self.rules.items[target].body.members() else { return Ok(()) };
        let is_by_title = change.is_named_by_title();
        let amends_a_unit = units::read_as_replacement(&mut change);
        titles::resolve(&mut change, &self.rules.items[target], &self.rules.files)?;
        if amends_a_unit
            && let Some(original) = every(members).find(|it| it.name.text == change.name.text)
        {
            units::keep_the_rest(&mut change, original)?;
        }
        let called = |name: &str| every(members).filter(|member| member.name.text == name).count();
        if called(&change.name.text) == 0
            && called(&clause_name(&change.name.text)) > 0
            && change.action == Action::Remove
        {
            change.name.text = clause_name(&change.name.text);
        }
        let name = change.name.clone();
        let changed = Some(&name).filter(|_| change.action != Action::Add);
        let mut named =
            changed.into_iter().chain(change.place.as_ref().map(|place| &place.neighbour));
        if let Some(shared) = named.find(|name| called(&name.text) > 1) {
            let message =
                format!("More than one thing in `{}` is called `{}`", owner.text, shared.text);
            let help =
                "Replace what it is under, or give it a name there, as in `major = Officer`.";
            return Err(Diagnostic::error("ambiguous-name", message)
                .at(shared.span)
                .help(help)
                .into());
        }
        let existing: Vec<&Member> = every(members).collect();
        let find = |name: &Name| {
            existing.iter().find(|known| known.name.text == name.text).map(|known| known.name.span)
        };
        let missing = |flattener: &Self, name: &Name| {
            let place = format!("`{}`", owner.text);
            let error = flattener.nothing_to_change(name, &place, &owner.text, Some(&name.text));
            let help = titles::guess(name, &existing, &flattener.rules.files);
            let help = help.filter(|_| error.help.is_none());
            Box::new(error.label(owner.span, format!("{place} is declared here")).maybe_help(help))
        };
        let found = find(&name);
        let most = most_members(&self.rules.items[target].body);
        let is_library = self.rules.layer_of(owner.span.file) == 0
            && Some(target) != self.rules.library_objective();
        let named = changed.into_iter().chain(change.place.as_ref().map(|place| &place.neighbour));
        self.rules.changed.extend(named.filter_map(|name| Some((name.span, find(name)?))));
        match (change.action, found) {
            (Action::Declare | Action::Amend, _) => {
                let action = if found.is_some() { "replace" } else { "add" };
                let error = Diagnostic::error(
                    "wrong-change",
                    "This does not say what kind of change it is",
                );
                let help = match is_by_title || !is_name(&name.text) {
                    true => format!("Begin the line with `{action}`."),
                    false => format!("Write `{action} {}`.", name.text),
                };
                return Err(error.at(name.span).help(help).into());
            }
            (Action::Replace | Action::Remove, _) if is_library => {
                let error =
                    Diagnostic::error("wrong-change", "The library's units can only be added to");
                return Err(error.at(name.span).into());
            }
            (Action::Replace | Action::Remove, None) => return Err(missing(self, &name)),
            _ if existing.len() >= most => return Err(too_many_members(&owner, most).into()),
            _ => {}
        }
        let may_share = change.action == Action::Add && change.is_named_by_title();
        if let Some(place) = &change.place
            && (find(&place.neighbour).is_none()
                || (place.neighbour.text == name.text && !may_share))
        {
            return Err(missing(self, &place.neighbour));
        }
        self.record_change(&owner.text, Some(if may_share { "" } else { &name.text }), name.span)?;
        if let (Action::Add, Some(earlier), false) = (change.action, found, may_share) {
            let help = format!("To change it, write `replace {}`.", name.text);
            return Err(already_declared(&name, earlier).help(help).into());
        }
        let assumed = change.about.assumed.clone();
        for line in change.inner_mut().into_iter().flatten() {
            line.about.assumed = line.about.assumed.take().or(assumed.clone());
        }
        self.rules.diagnostics.extend(misplaced_changes(&owner, change.inner()));
        let item = &mut self.rules.items[target];
        if change.action == Action::Remove {
            item.about.assumed = item.about.assumed.take().or(change.about.assumed.clone());
            if item.keyword == "enum" {
                self.rules.removed.insert(name.text, name.span);
            }
        }
        item.body.members_mut().into_iter().for_each(|members| put(members, change.clone()));
        let duplicate = item.body.members().and_then(|members| first_duplicate(members));
        duplicate.map_or(Ok(()), |error| Err(error.into()))
    }

    /// Reports what is wrong with the members of a declaration that is not an amendment.
    pub(super) fn check_new_members(&mut self, owner: &Name, body: &mut Body) {
        let Some(members) = body.members() else { return };
        let diagnostics = &mut self.rules.diagnostics;
        if all_members(members).count() > most_members(body) {
            diagnostics.push(too_many_members(owner, most_members(body)));
            *body = Body::Broken;
            return;
        }
        diagnostics.extend(first_duplicate(members));
        diagnostics.extend(misplaced_changes(owner, members));
    }
}

fn misplaced_changes(owner: &Name, members: &[Member]) -> Vec<Diagnostic> {
    let changes = all_members(members).filter(|m| m.action != Action::Declare || m.place.is_some());
    let help = format!(
        "To change `{0}`, begin with `amend`. To declare it, just name each member.",
        owner.text
    );
    let error = Diagnostic::error("wrong-change", "This is a change, but it is not inside `amend`");
    changes.map(|member| error.clone().at(member.name.span).help(&help)).collect()
}

/// The members that have names, including those inside others.
fn every(members: &[Member]) -> impl Iterator<Item = &Member> {
    all_members(members).filter(|member| !member.name.text.is_empty())
}

/// The list that holds the member called `name`, and its place there.
fn locate<'a>(members: &'a mut Vec<Member>, name: &str) -> Option<(&'a mut Vec<Member>, usize)> {
    if let Some(at) = members.iter().position(|m| m.name.text == name && !name.is_empty()) {
        return Some((members, at));
    }
    members.iter_mut().find_map(|member| locate(member.inner_mut()?, name))
}

fn put(members: &mut Vec<Member>, mut change: Member) {
    let may_share = change.action == Action::Add && change.is_named_by_title();
    if let Some((list, at)) = locate(members, &change.name.text).filter(|_| !may_share) {
        let old = list.remove(at);
        if let (MemberBody::Force(new), MemberBody::Force(old)) = (&mut change.body, old.body) {
            new.subordinates = new.subordinates.take().or(old.subordinates);
        }
        change.about.title = change.about.title.or(old.about.title);
        if change.about.shapes.is_empty() {
            change.about.shapes = old.about.shapes;
        }
        match (change.action, &change.place) {
            (Action::Remove, _) => return,
            (_, None) => return list.insert(at, change),
            (_, Some(_)) => {}
        }
    }
    let place = change.place.take();
    match place.and_then(|place| Some((locate(members, &place.neighbour.text)?, place.after))) {
        Some(((list, at), after)) => list.insert(at + usize::from(after), change),
        None => members.push(change),
    }
}

fn first_duplicate(members: &[Member]) -> Option<Diagnostic> {
    let mut seen = IndexMap::new();
    every(members).filter(|member| !member.is_named_by_title()).find_map(
        |Member { name, .. }| {
            let earlier = seen.insert(name.text.as_str(), name.span)?;
            Some(already_declared(name, earlier).help("Give one of them another name."))
        },
    )
}

fn most_members(body: &Body) -> usize {
    if matches!(body, Body::Forces { .. }) { limits::UNITS } else { limits::MEMBERS }
}

fn too_many_members(owner: &Name, most: usize) -> Diagnostic {
    let message = format!("`{}` has too many members: the limit is {most}", owner.text);
    Diagnostic::error("too-many-members", message).at(owner.span)
}
