//! Applies each layer's declarations and changes by name, leaving one set of items.

mod members;
mod objectives;
mod places;
mod placings;
mod spreadsheets;

use enfilade_grammar::suggest::did_you_mean;
use enfilade_grammar::tree::{Action, Body, Declaration, Name};
use enfilade_grammar::{Diagnostic, Span};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::rules::{Item, ItemId, Rules, assumptions};

/// `rules` has its files and layers, and as yet no items.
pub fn flatten(mut rules: Rules) -> Rules {
    let mut declarations: Vec<_> =
        rules.layers.iter_mut().map(|l| std::mem::take(&mut l.declarations)).collect();
    objectives::withhold_unless_used(&rules, &mut declarations);
    let top = rules.layers.len() - 1;
    let mut flattener = Flattener { rules, changes: IndexMap::new() };
    // A spreadsheet is mustered by the rules as they finally stand, so the forces wait for those.
    let (mut forces, others): (Vec<_>, Vec<_>) = (declarations.into_iter().enumerate())
        .flat_map(|(layer, all)| declared_first(all).map(move |declaration| (layer, declaration)))
        .filter(|(layer, it)| *layer == top || !matches!(it.body, Body::Example { .. }))
        .partition(|(_, it)| ["side", "neutral"].contains(&it.keyword.as_str()));
    let (library, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|it| it.0 == 0);
    flattener.apply_all(library);
    let fields = objectives::adopt(&mut flattener.rules);
    flattener.apply_all(others);
    objectives::keep_fields(&mut flattener.rules, fields);
    places::declare_places(&mut flattener.rules);
    spreadsheets::draw_forces(&mut flattener.rules, &mut forces);
    flattener.apply_all(forces);
    flattener.rules.assumptions = assumptions::collect(&flattener.rules);
    flattener.rules
}

/// One layer's declarations, with each amendment to one of its decisions after that decision. So a
/// game's tactics can stand in a module, wherever that is used.
fn declared_first(all: Vec<Declaration>) -> impl Iterator<Item = Declaration> {
    let places: FxHashMap<String, usize> = (all.iter().enumerate())
        .filter(|(_, it)| it.action == Action::Declare && it.keyword == "decision")
        .map(|(place, it)| (it.name.text.clone(), place))
        .collect();
    let mut all = Vec::from_iter(all.into_iter().enumerate());
    all.sort_by_cached_key(|(place, it)| {
        let declared = places.get(&it.name.text).filter(|_| it.action == Action::Amend);
        (declared.map_or(*place, |declared| *place.max(declared)), it.action == Action::Amend)
    });
    all.into_iter().map(|(_, declaration)| declaration)
}

type Outcome<T = ()> = Result<T, Box<Diagnostic>>;

struct Flattener {
    rules: Rules,
    /// For each declaration, the changes made to it so far: to a member, or to the whole.
    changes: IndexMap<String, Vec<(Option<String>, Span)>>,
}

impl Flattener {
    fn apply_all(&mut self, declarations: Vec<(usize, Declaration)>) {
        for (layer, declaration) in declarations {
            let outcome = self.apply(declaration, layer);
            self.rules.diagnostics.extend(outcome.err().map(|error| *error));
        }
    }

    fn apply(&mut self, declaration: Declaration, layer: usize) -> Outcome {
        let Declaration { action, name, keyword, body, .. } = &declaration;
        let is_scale = matches!(body, Body::Scale(..));
        let is_unnamed = is_scale || matches!(body, Body::Example { .. } | Body::Rescale(..));
        let help = match action {
            Action::Add => "`add` is only for members, inside `amend`. Leave it out.".to_owned(),
            Action::Amend if matches!(body, Body::Notes) => return self.change_notes(declaration),
            Action::Amend if !has_members(body) => {
                "It has no members to amend. Write `replace`.".to_owned()
            }
            Action::Replace if is_unnamed && !is_scale => format!("Write just `{keyword} ...`."),
            _ if is_unnamed => {
                self.rules.unnamed.push(declaration);
                return Ok(());
            }
            Action::Declare => return self.declare(declaration, layer),
            Action::Replace => return self.replace(declaration),
            Action::Amend => return self.amend(declaration),
            Action::Remove => return self.remove(&declaration),
        };
        let error =
            Diagnostic::error("wrong-change", format!("That is not how to change this {keyword}"));
        Err(error.at(name.span).help(help).into())
    }

    fn declare(&mut self, declaration: Declaration, layer: usize) -> Outcome {
        let name = &declaration.name;
        if let Some(earlier) = self.rules.declared(&name.text, name.span.file) {
            let earlier = &self.rules.items[earlier];
            let same_layer = self.rules.layer_of(earlier.name.span.file) == layer;
            if same_layer || !earlier.about.private {
                let what = format!("`{}`", name.text);
                let conflict = self.rules.conflict(&what, earlier.name.span, name.span);
                let help = match same_layer {
                    true => "Give one of them another name.".to_owned(),
                    false => {
                        format!("To change it, write `replace {}`.", earlier.heading())
                    }
                };
                let error = conflict
                    .filter(|_| !same_layer)
                    .unwrap_or_else(|| already_declared(name, earlier.name.span).help(help));
                return Err(error.into());
            }
        }
        let (text, item) = (name.text.clone(), self.item(declaration));
        let names = if layer == 0 { &mut self.rules.library } else { &mut self.rules.names };
        names.entry(text).or_default().push(self.rules.items.len());
        self.rules.items.push(item);
        Ok(())
    }

    fn item(
        &mut self,
        Declaration { keyword, name, about, mut body, span, .. }: Declaration,
    ) -> Item {
        self.check_new_members(&name, &mut body);
        Item {
            keyword,
            name,
            about,
            body,
            texts: vec![span],
            earlier_members: Vec::new(),
            previous: None,
            amendments: Vec::new(),
        }
    }

    fn replace(&mut self, declaration: Declaration) -> Outcome {
        let target = self.target(&declaration)?;
        self.record_change(&declaration.name.text, None, declaration.name.span)?;
        self.remember_members(target, declaration.name.span);
        let mut item = self.item(declaration);
        let old = &self.rules.items[target];
        item.earlier_members = old.earlier_members.clone();
        item.about.title = item.about.title.or(old.about.title.clone());
        item.about.docs = item.about.docs.or(old.about.docs.clone());
        item.about.unprinted = item.about.unprinted.or(old.about.unprinted.clone());
        item.about.terrain = item.about.terrain.or(old.about.terrain.clone());
        item.about.private |= old.about.private;
        item.about.secret = item.about.secret.or(old.about.secret.clone());
        item.previous = Some(self.rules.items.len());
        let old = std::mem::replace(&mut self.rules.items[target], item);
        self.rules.items.push(old);
        Ok(())
    }

    /// A source with no `@assumed` beside it says that what was a guess is one no longer.
    fn change_notes(&mut self, declaration: Declaration) -> Outcome {
        let target = self.target(&declaration)?;
        let (old, new) = (&mut self.rules.items[target].about, declaration.about);
        old.assumed = new.assumed.or(old.assumed.take().filter(|_| new.source.is_none()));
        old.source = new.source.or(old.source.take());
        old.unprinted = new.unprinted.or(old.unprinted.take());
        old.terrain = new.terrain.or(old.terrain.take());
        old.private |= new.private;
        Ok(())
    }

    fn remove(&mut self, declaration: &Declaration) -> Outcome {
        let name = &declaration.name;
        let target = self.target(declaration)?;
        if Some(target) == self.rules.library_objective() {
            let error =
                Diagnostic::error("wrong-change", "The library's `Objective` cannot be removed")
                    .help("Change it with `amend` or `replace`, or leave objectives off the map.");
            return Err(error.at(name.span).into());
        }
        self.record_change(&name.text, None, name.span)?;
        self.rules.names[&name.text].retain(|&item| item != target);
        if self.rules.names[&name.text].is_empty() {
            self.rules.names.shift_remove(&name.text);
        }
        self.rules.removed.insert(name.text.clone(), name.span);
        Ok(())
    }

    /// The item that `change` is a change to.
    fn target(&mut self, change: &Declaration) -> Outcome<ItemId> {
        let Declaration { name, keyword, action, .. } = change;
        let rules = &self.rules;
        let in_library = rules.in_library(name).map(|items| items[0]);
        let gains_units = in_library.filter(|_| *action == Action::Amend && keyword == "measure");
        let Some(target) = rules.declared(&name.text, name.span.file).or(gains_units) else {
            let help = match in_library {
                Some(_) => Some(
                    "It is the library's. Declare your own, without `replace`, to hide it.".into(),
                ),
                None if rules.layer_of(name.span.file) == 1 => Some(
                    "Changes belong in a variant. Check a module of changes through the variant \
                     that uses it."
                        .into(),
                ),
                None => did_you_mean(&name.text, rules.names.keys().map(String::as_str)),
            };
            let error = self.nothing_to_change(name, "the rules", &name.text, None);
            return Err(Diagnostic { help: error.help.clone().or(help), ..error }.into());
        };
        let item = &rules.items[target];
        let is_called = |keyword: &str| ["rule", "table", "modifiers"].contains(&keyword);
        let interchangeable =
            *action == Action::Replace && is_called(keyword) && is_called(&item.keyword);
        if *keyword != item.keyword && !keyword.is_empty() && !interchangeable {
            let message =
                format!("`{}` is declared with `{}`, not `{keyword}`", name.text, item.keyword);
            let error = Diagnostic::error("wrong-change", message).at(name.span);
            return Err(error.label(item.name.span, "declared here").into());
        }
        let changed = (name.span, item.name.span);
        self.rules.changed.push(changed);
        Ok(target)
    }

    /// `name` is not among the declarations, or among the members of `owner`.
    fn nothing_to_change(
        &self,
        name: &Name,
        place: &str,
        owner: &str,
        member: Option<&str>,
    ) -> Diagnostic {
        let what = format!("`{}`", name.text);
        let changes = self.changes.get(owner).into_iter().flatten();
        let removal =
            changes.filter(|(changed, _)| changed.as_deref() == member).map(|c| c.1).next_back();
        removal.and_then(|at| self.rules.conflict(&what, at, name.span)).unwrap_or_else(|| {
            let error =
                Diagnostic::error("nothing-to-change", format!("There is no {what} in {place}"));
            removal
                .into_iter()
                .fold(error.at(name.span), |error, at| error.label(at, "it was removed here"))
        })
    }

    fn record_change(&mut self, owner: &str, member: Option<&str>, span: Span) -> Outcome {
        let changes = self.changes.entry(owner.to_owned()).or_default();
        let what = |earlier: &Option<String>| match member
            .filter(|member| earlier.is_some() && !member.is_empty())
        {
            Some(member) => format!("`{member}` in `{owner}`"),
            None => format!("`{owner}`"),
        };
        let clashes = |(earlier, at): &&(Option<String>, Span)| match (earlier.as_deref(), member) {
            (Some(earlier), Some(member)) => earlier == member && !member.is_empty(),
            _ => at.file != span.file || member.is_none(),
        };
        let conflict = changes
            .iter()
            .filter(clashes)
            .find_map(|c| self.rules.conflict(&what(&c.0), c.1, span));
        changes.push((member.map(str::to_owned), span));
        conflict.map_or(Ok(()), |error| Err(error.into()))
    }
}

fn has_members(body: &Body) -> bool {
    body.members().is_some() || matches!(body, Body::Table { .. })
}

pub(crate) fn already_declared(name: &Name, earlier: Span) -> Diagnostic {
    Diagnostic::error(
        "duplicate-name",
        format!("There is already something called `{}`", name.text),
    )
    .at(name.span)
    .label(earlier, "first declared here")
}
