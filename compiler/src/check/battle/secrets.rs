//! What the checker tells the pass that follows secrets.

use enfilade_grammar::tree::Body;
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{LibraryType, LibraryValue, UnitLine};
use enfilade_values::Type;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Hook;
use crate::check::calls::Calls;
use crate::check::function::Key;
use crate::check::{Checker, Global};
use crate::program::{Expr, Kind, Note, Secrecy, SecretField};
use crate::rules::ItemId;
use crate::secrecy::{Holder, Plan};

pub fn mark(note: Secrecy, parts: impl Into<Vec<Expr>>, span: Span) -> Expr {
    Expr::statement(Kind::Note(Note::Secrecy(note)), parts, span)
}

fn copied_into_the_open(read: Span) -> Diagnostic {
    let message = "Both sides can see how a unit begins, so this cannot use a secret";
    let help =
        "Make the field that it is for `secret` too, or give that its value in `sequence setup`.";
    Diagnostic::objection("bad-secret", message).at(read).help(help)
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
            || !self.battle.secret_vars.is_empty()
            || self.battle.may_hide
    }

    pub(in crate::check) fn declare_secrets(&mut self) {
        let items = self.rules.names.values().flatten().copied();
        self.battle.secret_vars =
            items.filter(|&item| self.rules.items[item].about.secret.is_some()).collect();
        self.look_for_hiding();
    }

    /// The marks for a `unit` that has just been made.
    pub(super) fn first_secrets(&self, kind: usize, unit: &Expr) -> Vec<Expr> {
        let own = self.secret_fields().filter(|(owner, _)| *owner == kind);
        own.map(|(_, field)| mark(Secrecy::Begin(field), [unit.clone()], unit.span)).collect()
    }

    /// The mark that goes before the inputs of a call of `item`, if it needs one.
    pub(in crate::check) fn asking(&self, item: ItemId, span: Span) -> Option<Expr> {
        (self.is_a_decision(item) && self.has_secrets()).then(|| mark(Secrecy::Asking, [], span))
    }

    fn is_a_decision(&self, item: ItemId) -> bool {
        matches!(self.rules.items[item].body, Body::Decision { .. })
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
        let secrets = earlier.iter().zip(&unit.fields).filter(|(_, field)| field.is_secret);
        let secrets: Vec<_> = secrets.filter_map(|((_, input), _)| input.local_read()).collect();
        let read =
            default.walk().find(|it| it.local_read().is_some_and(|it| secrets.contains(&it)));
        if let Some(read) = read.filter(|_| !unit.fields[place].is_secret) {
            self.report(copied_into_the_open(read.span));
        }
    }

    /// `steps` work out the `values` of a listed unit's fields. Marks those that are for its secrets.
    pub(super) fn mark_first_secrets(&self, kind: usize, steps: &mut [Expr], values: &[Expr]) {
        let own = self.secret_fields().filter(|(owner, _)| *owner == kind);
        let held: Vec<_> = own.filter_map(|(_, field)| values.get(field)?.local_read()).collect();
        for step in
            steps.iter_mut().filter(|it| it.local_set().is_some_and(|it| held.contains(&it)))
        {
            let note = mark(Secrecy::Settling, [], step.span);
            *step = std::mem::take(step).after([note]);
        }
    }

    /// Nor can an order of battle, or the default of an open field, use the secret of another unit.
    pub(super) fn check_deployment_for_secrets(&mut self, calls: &Calls) {
        if !self.has_secrets() {
            return;
        }
        let is_a_read =
            |part: &Expr| matches!(part.kind, Kind::Note(Note::Secrecy(Secrecy::Read(_))));
        let is_open_default = |key: &Key| {
            let Key::Default(item, place) = *key else { return false };
            self.battle.kinds.iter().any(|kind| kind.item == item && !kind.fields[place].is_secret)
        };
        let functions = self.functions.iter().zip(&self.keys);
        let lines =
            functions.clone().filter(|(it, _)| it.is_a_line).flat_map(|(it, _)| it.body.walk());
        let mut pending: Vec<&Expr> =
            lines.filter(|part| matches!(part.kind, Kind::Pure(_))).collect();
        pending.extend(functions.filter(|(_, key)| is_open_default(key)).map(|(it, _)| &it.body));
        let (mut reads_secrets, mut found) = (FxHashMap::default(), Vec::new());
        while let Some(part) = pending.pop() {
            let is_read_below = part
                .used()
                .filter(|&used| !is_open_default(&self.keys[used]))
                .is_some_and(|used| {
                    *reads_secrets
                        .entry(used)
                        .or_insert_with(|| self.reach(calls, used).any(is_a_read))
                });
            if is_a_read(part) || is_read_below {
                found.push(copied_into_the_open(part.span));
            } else if !matches!(part.marker(), Some((Secrecy::Settling, _))) {
                pending.extend(&part.parts);
            }
        }
        self.diagnostics.extend(found);
    }

    /// If a decision has been checked, so are the functions that [`Checker::plan_for_secrets`] looks at.
    pub(in crate::check) fn prepare_for_secrets(&mut self) {
        let is_a_decision = |key: &Key| matches!(*key, Key::Item(item) if self.is_a_decision(item));
        if self.has_secrets() && self.keys.iter().any(is_a_decision) {
            self.request_unit_lines();
            self.library_value(LibraryValue::Roster, Span::default());
            self.check_requested_functions();
        }
        if self.hidden_units().is_some() {
            for name in [LibraryValue::Viewer, LibraryValue::Roster, LibraryValue::Unseen] {
                self.library_value(name, Span::default());
            }
        }
    }

    pub(in crate::check) fn plan_for_secrets(&mut self, calls: &Calls) -> Option<Plan> {
        let fields: Vec<_> = self.secret_fields().collect();
        let viewer = self.globals.get_index_of(&Global::Var(self.library(LibraryValue::Viewer)))?;
        let roster = self.globals.get_index_of(&Global::Var(self.library(LibraryValue::Roster)))?;
        let vars = self.secret_vars();
        let hiding = self.plan_for_hiding();
        if fields.is_empty() && vars.is_empty() && hiding.is_none() {
            return None;
        }
        let mut secret_types: Vec<Type> = fields
            .iter()
            .map(|&(kind, field)| self.field_type(kind, field).present().unbounded())
            .collect();
        // One card of a hand gives as much away as a copy of the hand.
        secret_types.extend(vars.iter().map(|var| match var.ty.present() {
            Type::List(item) if !item.is_numeric() => item.present().unbounded(),
            whole => whole.unbounded(),
        }));
        let can_repeat = |ty: &Type| {
            ty.mentions(&|ty| *ty == Type::Text || secret_types.contains(&ty.unbounded()))
        };
        let makers = self.battle.kinds.iter().filter_map(|kind| {
            let maker = self.keys.get_index_of(&Key::Item(kind.item))?;
            let inputs = self.functions[maker].parameters.iter().enumerate();
            let open =
                inputs.filter(|(at, _)| kind.fields.get(*at).is_none_or(|field| !field.is_secret));
            Some((
                maker,
                open.filter(|(_, (_, it))| can_repeat(&it.ty)).map(|(at, _)| at).collect(),
            ))
        });
        let makers = makers.collect();
        let on_the_table = self.shown_on_the_table(calls);
        let guards =
            self.value_of(self.library(LibraryValue::DecisionsAreGuarded), Span::default());
        let is_whole = |key: &Key| match *key {
            Key::Item(item) => self.rules.items[item].keyword == "question",
            _ => *key == Key::Hook(Hook::Deploy),
        };
        let mut plan = Plan {
            holders: Default::default(),
            secrets: IndexSet::new(),
            fields: fields
                .iter()
                .filter_map(|&(kind, field)| self.secret_field(kind, field))
                .collect(),
            vars,
            hiding,
            viewer,
            roster,
            makers,
            sides: self.library_enum(LibraryType::Side),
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
                Global::SecretVar(_) | Global::RevealedVar(_) => {
                    plan.secrets.insert(index);
                    continue;
                }
                _ if on_the_table.contains(&global) => continue,
                Global::Var(item) if !self.is_in_library(self.rules.items[item].name.span) => {
                    let name = self.rules.items[item].name.text.clone();
                    Holder {
                        name,
                        kind: None,
                        can_repeat_a_secret: true,
                        can_give_a_unit_away: true,
                    }
                }
                Global::Column(kind, field) => {
                    let name = self.battle.kinds[kind].fields[field].field.name.text.clone();
                    let ty = self.field_type(kind, field);
                    let can_repeat_a_secret = can_repeat(&ty);
                    let can_give_a_unit_away = self.can_give_a_unit_away(&ty);
                    Holder { name, kind: Some(kind), can_repeat_a_secret, can_give_a_unit_away }
                }
                _ => continue,
            };
            plan.holders.insert(index, holder);
        }
        Some(plan)
    }

    /// `None` if no unit of the kind is ever made.
    fn secret_field(&mut self, kind: usize, field: usize) -> Option<SecretField> {
        Some(SecretField {
            kind,
            values: self.globals.get_index_of(&Global::Column(kind, field))?,
            revealed: self.globals.get_index_of(&Global::Revealed(kind, field))?,
            default: self.default_of_secret(kind, field)?.word,
        })
    }

    /// The fields and `var`s that a footprint or a strength is worked out from.
    fn shown_on_the_table(&self, calls: &Calls) -> IndexSet<Global> {
        let is_shown = |key: &Key| {
            matches!(key, Key::Hook(Hook::Line(_, UnitLine::Size | UnitLine::Strength)))
        };
        let lines = (0..self.keys.len()).filter(|&id| is_shown(&self.keys[id]));
        lines
            .flat_map(|line| self.reach(calls, line))
            .filter_map(|it| self.global_read(it))
            .collect()
    }
}
