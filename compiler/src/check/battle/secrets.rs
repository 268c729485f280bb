//! What the checker tells the pass that follows secrets.

use enfilade_grammar::tree::Body;
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Type;
use indexmap::IndexSet;

use super::Hook;
use super::lines::Line;
use crate::check::calls::Calls;
use crate::check::function::Key;
use crate::check::{Checker, Global};
use crate::flatten::ItemId;
use crate::program::{Expr, Kind, Note, Secrecy, Variable};
use crate::secrecy::{Holder, Plan};

pub fn mark(note: Secrecy, parts: impl Into<Vec<Expr>>, span: Span) -> Expr {
    Expr::statement(Kind::Note(Note::Secrecy(note)), parts, span)
}

impl Checker<'_> {
    /// The kind and the place of every secret field.
    fn secret_fields(&self) -> impl Iterator<Item = (usize, usize)> {
        self.battle.kinds.iter().enumerate().flat_map(|(kind, unit)| {
            let secret = unit.fields.iter().enumerate().filter(|(_, field)| field.is_secret);
            secret.map(move |(field, _)| (kind, field))
        })
    }

    pub(in crate::check) fn has_secrets(&self) -> bool {
        self.secret_fields().next().is_some()
    }

    /// The marks for a `unit` that has just been made.
    pub(super) fn first_secrets(&self, kind: usize, unit: &Expr) -> Vec<Expr> {
        let own = self.secret_fields().filter(|(owner, _)| *owner == kind);
        own.map(|(_, field)| mark(Secrecy::Begin(field), [unit.clone()], unit.span)).collect()
    }

    /// The mark that goes before the inputs of a call of `item`, if it needs one.
    pub(in crate::check) fn asking(&self, item: ItemId, span: Span) -> Option<Expr> {
        let is_a_decision = matches!(self.rules.items[item].body, Body::Decision { .. });
        (is_a_decision && self.has_secrets()).then(|| mark(Secrecy::Asking, [], span))
    }

    /// A unit is made in the open, so its other fields cannot begin as copies of its secrets.
    pub(in crate::check) fn check_default_of_field(
        &mut self,
        item: ItemId,
        place: usize,
        earlier: &[(String, Expr)],
        default: &Expr,
    ) {
        let Some(unit) = self.battle.kinds.iter().find(|kind| kind.item == item) else { return };
        let secret = |part: &Expr| {
            let Kind::Get(read @ Variable::Local(_)) = part.kind else { return None };
            let is_read =
                |(_, it): &(String, Expr)| matches!(it.kind, Kind::Get(own) if own == read);
            let field = unit.fields[earlier.iter().position(is_read)?];
            field.is_secret.then_some((&field.field.name.text, part.span))
        };
        let own = unit.fields[place];
        if let Some((secret, at)) = default.walk().find_map(secret).filter(|_| !own.is_secret) {
            let name = &own.field.name.text;
            let message = format!(
                "Both sides can see `{name}`, so its default cannot use the secret `{secret}`"
            );
            let help =
                format!("Make `{name}` secret too, or give it its value in `sequence setup`.");
            self.report(Diagnostic::objection("bad-secret", message).at(at).help(help));
        }
    }

    /// Asks for the functions that [`Checker::plan_for_secrets`] looks at.
    pub(in crate::check) fn prepare_for_secrets(&mut self) {
        if self.has_secrets() {
            self.request_unit_lines();
            self.library_value("_viewer", Span::default());
        }
    }

    pub(in crate::check) fn plan_for_secrets(&mut self, calls: &Calls) -> Option<Plan> {
        let fields: Vec<_> = self.secret_fields().collect();
        let viewer = self.globals.get_index_of(&Global::Var(self.library("_viewer")))?;
        fields.first()?;
        let secret_types: Vec<Type> = fields
            .iter()
            .map(|&(kind, field)| self.field_type(kind, field).present().unbounded())
            .collect();
        let on_the_table = self.shown_on_the_table(calls);
        let guards = self.value_of(self.library("_decisions_are_guarded"), Span::default());
        let is_whole = |key: &Key| match *key {
            Key::Item(item) => self.rules.items[item].keyword == "question",
            _ => *key == Key::Hook(Hook::Deploy),
        };
        let mut plan = Plan {
            holders: Default::default(),
            secrets: IndexSet::new(),
            viewer,
            sides: self.library_enum("Side"),
            guards_decisions: guards.word != 0,
            whole: (0..self.keys.len()).filter(|&id| is_whole(&self.keys[id])).collect(),
        };
        let globals: Vec<Global> = self.globals.keys().copied().collect();
        for (index, global) in globals.into_iter().enumerate() {
            let holder = match global {
                Global::Column(kind, field) | Global::Revealed(kind, field)
                    if fields.contains(&(kind, field)) =>
                {
                    plan.secrets.insert(index);
                    continue;
                }
                _ if on_the_table.contains(&global) => continue,
                Global::Var(item) if !self.is_in_library(self.rules.items[item].name.span) => {
                    Holder { kind: None, can_repeat_a_secret: true }
                }
                Global::Column(kind, field) => {
                    let repeats =
                        |ty: &Type| *ty == Type::Text || secret_types.contains(&ty.unbounded());
                    let can_repeat_a_secret = self.field_type(kind, field).mentions(&repeats);
                    Holder { kind: Some(kind), can_repeat_a_secret }
                }
                _ => continue,
            };
            plan.holders.insert(index, holder);
        }
        Some(plan)
    }

    /// The fields and `var`s that a footprint or a strength is worked out from.
    fn shown_on_the_table(&self, calls: &Calls) -> IndexSet<Global> {
        let is_shown =
            |key: &Key| matches!(key, Key::Hook(Hook::Line(_, Line::Size | Line::Strength)));
        let lines = (0..self.keys.len()).filter(|&id| is_shown(&self.keys[id]));
        lines
            .flat_map(|line| self.reach(calls, line))
            .filter_map(|it| self.global_read(it))
            .collect()
    }
}
