//! Lists of modifiers, whose lines can be given new values, added, taken out and put back.

use enfilade_compiler::Item;
use enfilade_compiler::muster::quoted;
use enfilade_grammar::tree::{Action, Body, Member, MemberBody, all_members};
use enfilade_grammar::{Files, Span, is_name, parse_file};
use enfilade_values::in_words;
use serde::Serialize;

use super::{Charts, Entry, Outcome};
use crate::revision::{Revision, refusal};
use crate::syntax::written;

/// One line of a list of modifiers.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Modifier {
    pub name: String,
    pub title: String,
    pub value: Entry,
    /// Whether it multiplies the total.
    pub times: bool,
    /// As it is written.
    pub condition: Option<String>,
    /// Whether only the base game has it.
    pub is_removed: bool,
}

/// From its name to its end.
fn extent(member: &Member) -> Span {
    let end = match &member.body {
        MemberBody::Line { value, condition, .. } => condition.as_ref().unwrap_or(value).span,
        _ => member.name.span,
    };
    member.name.span.to(member.place.as_ref().map_or(end, |it| end.max(it.neighbour.span)))
}

impl Charts {
    fn lines_of(&self, name: &str) -> Vec<Modifier> {
        let Ok(item) = self.rules.declaration(name) else { return Vec::new() };
        let files = &self.rules.files;
        let line = |member: &Member| {
            let MemberBody::Line { times, value, condition } = &member.body else { return None };
            let is_assumed = item.about.assumed.is_some() || member.about.assumed.is_some();
            Some(Modifier {
                name: member.name.text.clone(),
                title: member.about.title.clone().unwrap_or_else(|| in_words(&member.name.text)),
                value: Entry { text: written(files, value.span), is_assumed, ..Entry::default() },
                times: *times,
                condition: condition.as_ref().map(|it| written(files, it.span)),
                is_removed: false,
            })
        };
        item.body.members().into_iter().flat_map(|all| all_members(all)).filter_map(line).collect()
    }

    pub(super) fn modifiers(&self, name: &str) -> Vec<Modifier> {
        let mut lines = self.lines_of(name);
        let Some(earlier) = self.base.as_ref().map(|base| base.lines_of(name)) else {
            return lines;
        };
        for line in &mut lines {
            let old = earlier.iter().find(|old| old.name == line.name);
            let was = old.map(|old| old.value.text.clone()).unwrap_or_default();
            line.value.was = Some(was).filter(|was| *was != line.value.text);
        }
        for (at, old) in earlier.into_iter().enumerate() {
            if lines.iter().all(|line| line.name != old.name) {
                lines.insert(at.min(lines.len()), Modifier { is_removed: true, ..old });
            }
        }
        lines
    }

    /// Each input that is yes or no, each case of one that has cases, and the condition of each line that has one.
    pub(super) fn conditions(&self, item: &Item) -> Vec<(String, String)> {
        let Body::Modifiers { signature: Some(signature), .. } = &item.body else {
            return Vec::new();
        };
        let inputs = signature.parameters.iter().flat_map(|input| {
            let (name, ty) = (&input.name.text, self.rules.files.slice(input.ty.span));
            let title = input.about.title.clone().unwrap_or_else(|| in_words(name));
            let listed =
                self.digest.types.enums.iter().rfind(|it| it.name == ty && !it.has_fields());
            let cases = listed.into_iter().flat_map(|it| &it.cases).map(|case| {
                (
                    format!("{title} is {}", case.name.replace('_', " ")),
                    format!("{name} is {}", case.name),
                )
            });
            Vec::from_iter(cases.chain((ty == "Bool").then(|| (title.clone(), name.clone()))))
        });
        let mut all = Vec::from_iter(inputs);
        for line in self.lines_of(&item.name.text) {
            let new = line.condition.filter(|new| all.iter().all(|(_, known)| known != new));
            all.extend(new.map(|condition| (format!("As for: {}", line.title), condition)));
        }
        all
    }

    /// The line of an amendment in reach that changes the line called `name`, with all that must go if it does.
    fn own_change(&self, item: &Item, name: &str) -> Option<(Action, Span)> {
        self.own_amendments(item).find_map(|amendment| {
            let text = self.rules.files.slice(amendment);
            let mut files = Files::default();
            let file = files.add("", &format!("module m\n{text}"));
            let lead = files.text(file).len() - text.len();
            let tree = parse_file(&files, file, &mut Vec::new());
            let members = tree.declarations.first()?.body.members()?;
            let change = members.iter().find(|member| member.name.text == name)?;
            if members.len() == 1 && !text.contains("//") && !text.contains("within") {
                return Some((change.action, amendment));
            }
            let Span { start, end, .. } = extent(change);
            let start = files.text(file)[..start].strip_suffix("remove ").map_or(start, str::len);
            let [start, end] = [start, end].map(|at| amendment.start + at - lead);
            Some((change.action, Span { start, end, ..amendment }))
        })
    }

    fn add_change(&self, revision: &mut Revision, item: &Item, change: String) {
        match self.own_amendments(item).next_back() {
            Some(amendment) => revision.add_lines(amendment, &[change]),
            None => {
                let name = &item.name.text;
                revision
                    .append(self.top_file(), &format!("amend modifiers {name} {{\n  {change}\n}}"));
            }
        }
    }

    pub(super) fn set_modifier(
        &self,
        revision: &mut Revision,
        item: &Item,
        name: &str,
        value: Option<&str>,
    ) -> Outcome {
        let gone = || refusal(format!("There is no line called `{name}`"));
        let line = self
            .modifiers(&item.name.text)
            .into_iter()
            .find(|it| it.name == name)
            .ok_or_else(gone)?;
        let change = self.own_change(item, name);
        if line.is_removed {
            revision.remove(change.ok_or_else(|| refusal("That must be put back in the text"))?.1);
            return Ok(());
        }
        let mut members = item.body.members().into_iter().flat_map(|all| all_members(all));
        let member = members.find(|it| it.name.text == name).ok_or_else(gone)?;
        let MemberBody::Line { value: old, .. } = &member.body else { return Err(gone()) };
        let is_as_it_was =
            self.base.iter().flat_map(|base| base.lines_of(&item.name.text)).any(|it| {
                (&it.name, &it.title, &it.condition) == (&line.name, &line.title, &line.condition)
                    && Some(&*it.value.text) == value
            });
        match (value, change) {
            (Some(_), Some((_, change))) if is_as_it_was => revision.remove(change),
            (Some(value), _) if self.is_in_reach(old.span) => revision.replace(old.span, value),
            (Some(value), _) => {
                let title = member
                    .about
                    .title
                    .as_deref()
                    .map(|it| format!(" {}", quoted(it)))
                    .unwrap_or_default();
                let times = if line.times { "times " } else { "" };
                let condition = line.condition.map(|it| format!(" if {it}")).unwrap_or_default();
                self.add_change(
                    revision,
                    item,
                    format!("replace {name}{title}: {times}{value}{condition}"),
                );
            }
            (None, Some((Action::Replace, _))) => {
                let whole = extent(member);
                let before = self.rules.files.text(whole.file)[..whole.start].trim_end();
                let start = before.strip_suffix("replace").map_or(whole.start, str::len);
                revision.replace(Span { start, ..whole }, format!("remove {name}"));
            }
            (None, Some((_, change))) => revision.remove(change),
            (None, None) if self.is_in_reach(old.span) => revision.remove(extent(member)),
            (None, None) => self.add_change(revision, item, format!("remove {name}")),
        }
        Ok(())
    }

    pub(super) fn add_modifier(
        &self,
        revision: &mut Revision,
        item: &Item,
        title: &str,
        value: &str,
        condition: &str,
    ) -> Outcome {
        let words = title.to_lowercase();
        let words =
            Vec::from_iter(words.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()));
        let stem = Some(words.join("_"))
            .filter(|it| is_name(it))
            .unwrap_or_else(|| "house_line".to_owned());
        let lines = self.modifiers(&item.name.text);
        let mut names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        let name =
            names.find(|name| lines.iter().all(|line| line.name != *name)).unwrap_or_default();
        let condition =
            if condition.is_empty() { String::new() } else { format!(" if {condition}") };
        let line = format!("{name} {}: {value}{condition}", quoted(title.trim()));
        match self.is_in_reach(item.texts[0]) {
            true => revision.add_lines(item.texts[0], &[line]),
            false => self.add_change(revision, item, format!("add {line}")),
        }
        Ok(())
    }
}
