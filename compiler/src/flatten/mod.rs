//! Applies each layer's declarations and changes by name, leaving one set of items.

mod assumptions;
mod members;
mod origins;
mod placings;
mod spreadsheets;

pub use assumptions::Assumption;

use enfilade_grammar::tree::{About, Action, Body, Chart, Declaration, Header, Member, Name};
use enfilade_grammar::{Diagnostic, FileId, Files, Span};
use indexmap::IndexMap;

use crate::load::Layer;
use crate::suggest::did_you_mean;

pub(crate) type ItemId = usize;

/// A declaration as it stands after every variant.
#[derive(Clone, Debug)]
pub struct Item {
    pub keyword: String,
    pub name: Name,
    pub about: About,
    pub body: Body,
    /// The declaration, and then each amendment to it.
    pub texts: Vec<Span>,
    /// For an enum, record or unit, the members as they stood before each layer that changed them.
    pub(crate) earlier_members: Vec<(usize, Vec<Member>)>,
    /// The definition that this one replaced.
    pub(crate) previous: Option<ItemId>,
    /// A table's amendments wait for the checker, since rows are matched by their values.
    pub(crate) amendments: Vec<Chart>,
}

impl Item {
    /// The words that declare it: `rule volley`, `side union`, `clock`.
    pub fn heading(&self) -> String {
        match self.name.text.strip_prefix("the ") {
            Some(_) => self.keyword.clone(),
            None if self.name.text.contains(' ') => self.name.text.clone(),
            None => format!("{} {}", self.keyword, self.name.text),
        }
    }
}

/// A rule set with its variants applied, not yet checked.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub files: Files,
    pub diagnostics: Vec<Diagnostic>,
    pub assumptions: IndexMap<Span, Assumption>,
    /// Whether every file was found.
    pub(crate) complete: bool,
    pub(crate) items: Vec<Item>,
    pub(crate) layers: Vec<Layer>,
    /// A name has several items where the library overloads it.
    pub(crate) library: IndexMap<String, Vec<ItemId>>,
    /// A name has several items where a variant hides one marked `@since`.
    pub(crate) names: IndexMap<String, Vec<ItemId>>,
    /// Declarations and enum cases that a variant took out, with the place where it did.
    pub(crate) removed: IndexMap<String, Span>,
    /// Scales, rescales, and the examples of the top layer, which have no names to go by.
    pub(crate) unnamed: Vec<Declaration>,
}

impl Rules {
    /// The header of the file that was asked for.
    pub fn header(&self) -> Option<&Header> {
        self.layers.last()?.header.as_ref()
    }

    /// The header of the rule set, and then of each variant or scenario on top of it.
    pub fn headers(&self) -> impl Iterator<Item = &Header> {
        self.layers.iter().filter_map(|layer| layer.header.as_ref())
    }

    /// The program's own declarations, in the order that they were first made.
    pub fn declarations(&self) -> impl Iterator<Item = &Item> {
        self.names.values().filter_map(|items| Some(&self.items[*items.last()?]))
    }

    /// The declaration called `name`, or an error that guesses what was meant.
    pub fn declaration(&self, name: &str) -> Result<&Item, Diagnostic> {
        self.declarations()
            .find(|item| item.name.text == name || item.heading() == name)
            .ok_or_else(|| {
                Diagnostic::error(
                    "unknown-name",
                    format!("These rules have nothing called `{name}`"),
                )
                .maybe_help(did_you_mean(name, self.names.keys().map(String::as_str)))
            })
    }

    /// Where lengths are rescaled, if they are.
    pub fn rescale(&self) -> Option<Span> {
        self.unnamed
            .iter()
            .find(|other| matches!(other.body, Body::Rescale(..)))
            .map(|rescale| rescale.name.span)
    }

    /// Whether `item` may lean on the definition that it replaced. A comment can mislead this.
    pub fn uses_original(&self, item: &Item) -> bool {
        let mut words = item.texts.iter().flat_map(|&text| {
            self.files.slice(text).split(|c: char| !c.is_alphanumeric() && c != '_')
        });
        item.previous.is_some() && words.any(|word| word == "original")
    }

    /// `item`, and then each older definition that `original` leads to.
    pub fn versions_in_use<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        let older =
            |item: &&Item| Some(&self.items[item.previous.filter(|_| self.uses_original(item))?]);
        std::iter::successors(Some(item), older).collect()
    }

    /// The declarations of scales, and the changes to them, in order.
    pub fn scales(&self) -> impl Iterator<Item = &Declaration> {
        self.unnamed.iter().filter(|other| matches!(other.body, Body::Scale(..)))
    }

    /// Whether `name` is a setting.
    pub fn has_setting(&self, name: &str) -> bool {
        self.own("setting", name).is_some()
    }

    /// A file that is in no layer is from the command line, and sees all of them.
    pub(crate) fn layer_of(&self, file: FileId) -> usize {
        self.layers
            .iter()
            .position(|layer| layer.files.contains(&file))
            .unwrap_or(self.layers.len())
    }

    /// The program's own item called `name`, as code in `file` sees it.
    pub(crate) fn declared(&self, name: &str, file: FileId) -> Option<ItemId> {
        let (items, layer) = (self.names.get(name)?, self.layer_of(file));
        let visible =
            |&&item: &&ItemId| self.layer_of(self.first_version(item).name.span.file) <= layer;
        let own = items.iter().rfind(visible);
        // A variant may take a name from the library, but its base goes on using the library's.
        let later = items.first().filter(|_| !self.library.contains_key(name));
        own.or(later).copied().filter(|_| layer > 0)
    }

    /// The library's items called `name`. Those that begin with `_` are for its own use.
    pub(crate) fn in_library(&self, name: &Name) -> Option<&[ItemId]> {
        let is_visible = !name.text.starts_with('_') || self.layer_of(name.span.file) == 0;
        self.library.get(&name.text).filter(|_| is_visible).map(Vec::as_slice)
    }

    /// The program's own item called `name`, as the command line sees it, if `keyword` declares it.
    pub(crate) fn own(&self, keyword: &str, name: &str) -> Option<ItemId> {
        self.names.get(name)?.last().copied().filter(|&item| self.items[item].keyword == keyword)
    }

    /// The members of `item` that code in `file` was written for, if a variant has since changed
    /// them.
    pub(crate) fn members_seen_from(&self, item: ItemId, file: FileId) -> Option<&[Member]> {
        let own = self.layer_of(file);
        let ancestors = &self.layers.get(own)?.ancestors;
        let history = &self.items[item].earlier_members;
        let last_known =
            history.iter().rposition(|(layer, _)| *layer == own || ancestors.contains(layer));
        history.get(last_known.map_or(0, |at| at + 1)).map(|(_, members)| &members[..])
    }

    pub(crate) fn first_version(&self, item: ItemId) -> &Item {
        let versions = std::iter::successors(Some(item), |&item| self.items[item].previous);
        &self.items[versions.last().unwrap_or(item)]
    }

    /// Every item that has a name today, the library's first.
    pub(crate) fn live_items(&self) -> impl Iterator<Item = ItemId> {
        self.library.values().chain(self.names.values()).flatten().copied()
    }

    /// An error if the changes at `earlier` and `later`, both to `what`, cannot stand together.
    pub(crate) fn conflict(&self, what: &str, earlier: Span, later: Span) -> Option<Diagnostic> {
        let (first, second) = (self.layer_of(earlier.file), self.layer_of(later.file));
        if earlier.file == later.file {
            let error =
                Diagnostic::error("changed-twice", format!("This file changes {what} twice"));
            return Some(
                error.at(later).label(earlier, "it is already changed here").help("Keep one."),
            );
        }
        if first == second || self.layers[second].ancestors.contains(&first) {
            return None;
        }
        let [a, b] =
            [first, second].map(|at| self.layers[at].header.as_ref().map_or("", |h| &h.name.text));
        let error = Diagnostic::error("conflict", format!("`{a}` and `{b}` both change {what}"))
            .label(later, format!("`{b}` changes it here"))
            .label(earlier, format!("and `{a}` changes it here"))
            .help(format!("To let `{b}` have the last word, make it a variant `of {a}`."));
        Some(error)
    }
}

pub fn flatten(
    files: Files,
    mut layers: Vec<Layer>,
    diagnostics: Vec<Diagnostic>,
    complete: bool,
) -> Rules {
    let declarations: Vec<_> =
        layers.iter_mut().map(|l| std::mem::take(&mut l.declarations)).collect();
    let top = layers.len() - 1;
    let rules = Rules { files, diagnostics, complete, layers, ..Rules::default() };
    let mut flattener = Flattener { rules, changes: IndexMap::new() };
    // A spreadsheet is mustered by the rules as they finally stand, so the forces wait for those.
    let (mut forces, others): (Vec<_>, Vec<_>) = (declarations.into_iter().enumerate())
        .flat_map(|(layer, all)| all.into_iter().map(move |declaration| (layer, declaration)))
        .filter(|(layer, it)| *layer == top || !matches!(it.body, Body::Example { .. }))
        .partition(|(_, it)| ["side", "neutral"].contains(&it.keyword.as_str()));
    flattener.apply_all(others);
    spreadsheets::draw_forces(&mut flattener.rules, &mut forces);
    flattener.apply_all(forces);
    flattener.rules.assumptions = assumptions::collect(&flattener.rules);
    flattener.rules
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
            if same_layer || earlier.about.since.is_none() {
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
        item.previous = Some(self.rules.items.len());
        let old = std::mem::replace(&mut self.rules.items[target], item);
        self.rules.items.push(old);
        Ok(())
    }

    fn remove(&mut self, declaration: &Declaration) -> Outcome {
        let name = &declaration.name;
        let target = self.target(declaration)?;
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
