//! Makes the [`Digest`], by checking the printable declarations again and noting what it finds.

use enfilade_grammar::Span;
use enfilade_grammar::tree::{self, Body, ExprKind, Numeral};
use enfilade_values::{Dimension, Type, Value, Word};

use super::function::Key;
use super::measures::Scale;
use super::scope::Scope;
use super::{Checker, Inputs};
use crate::digest::{Digest, Meaning};
use crate::limits;
use crate::program::{Expr, Kind};
use crate::rules::{ItemId, Rules};

/// `rules` must already be known to be sound with these `inputs`.
pub fn digest(rules: &Rules, inputs: &Inputs) -> Digest {
    let mut checker = Checker::new(rules, inputs, None);
    let mut digest = Digest { length: checker.length_measure(), ..Digest::default() };
    digest.scales = checker.scales_in_force();
    if let Some(rescale) = &checker.measures.rescale {
        digest.rescale = Some(rescale.factor.clone());
        digest.new_units = rescale.new_units.clone();
    }
    let items =
        || rules.names.values().filter_map(|items| items.last()).map(|&item| read(rules, item));
    for item in items() {
        let name = &rules.items[item].name;
        match rules.items[item].body {
            Body::Setting(_) => {
                let value = checker.value_of(item, name.span);
                let meaning = checker.meaning(&value.at(name.span));
                digest.settings.insert(name.text.clone(), meaning);
            }
            Body::Table { .. } => {
                let table = checker.merged_table(item);
                digest.tables.extend(table.map(|table| (name.text.clone(), table)));
            }
            _ => {}
        }
    }
    // These come last, since the work allowed for constants may run out on them.
    checker.meanings = Some(Default::default());
    items().for_each(|item| checker.note_meanings_in(item));
    Digest { meanings: checker.meanings.unwrap_or_default(), types: checker.types, ..digest }
}

/// The version of `item` that a reader is shown.
fn read(rules: &Rules, item: ItemId) -> ItemId {
    let shown = rules.chart_behind(&rules.items[item]).name.span;
    let mut versions = std::iter::successors(Some(item), |&item| rules.items[item].previous);
    versions.find(|&version| rules.items[version].name.span == shown).unwrap_or(item)
}

impl Checker<'_> {
    /// For each declaration of a scale, its two sides. One that is not in force has none.
    pub(super) fn scales_by_value(&self) -> Vec<String> {
        let in_force = self.scales_in_force();
        let written = self
            .rules
            .scales()
            .map(|scale| in_force.iter().find(|(span, _)| *span == scale.name.span));
        written
            .map(|found| {
                found.map(|(_, [left, right])| format!("{left} = {right}")).unwrap_or_default()
            })
            .collect()
    }

    fn scales_in_force(&self) -> Vec<(Span, [Value; 2])> {
        let side = |scale: &Scale, side: usize| {
            let amount = scale.amounts[side].clone();
            let dimension = Dimension::of(scale.kinds[side]);
            let mut value = Value::Measure { amount, unit: String::new(), dimension };
            self.types.choose_units([&mut value]);
            self.types.put_one_in_the_singular(&mut value);
            value
        };
        let scales = self.measures.scales.iter();
        scales.map(|scale| (scale.span, [side(scale, 0), side(scale, 1)])).collect()
    }

    fn note_meanings_in(&mut self, item: ItemId) {
        if let Body::Table { .. } | Body::Modifiers { .. } | Body::Sequence(_) =
            self.rules.items[item].body
        {
            self.apart(Scope::default(), |checker| checker.function(Key::Item(item)));
        }
    }

    /// Does nothing unless a digest is being made.
    pub(super) fn note_meaning(&mut self, written: &tree::Expr, checked: &Expr) {
        if self.meanings.is_none() {
            return;
        }
        if let ExprKind::Measure(_, unit) = &written.kind {
            let one = Numeral { top: "1".to_owned(), bottom: "1".to_owned(), whole: true };
            let one = tree::Expr { kind: ExprKind::Number(one), span: unit.span };
            let one = self.measure(&one, unit, unit.span);
            self.note_meaning_at(unit.span, &one);
        }
        self.note_meaning_at(written.span, checked);
    }

    fn note_meaning_at(&mut self, span: Span, checked: &Expr) {
        let meaning = self.meaning(checked);
        self.meanings.get_or_insert_default().insert(span, meaning);
    }

    pub(super) fn meaning(&mut self, checked: &Expr) -> Meaning {
        let constant = self.evaluate(checked).ok();
        Meaning {
            ty: checked.ty.clone(),
            value: constant.and_then(|constant| self.read_value(&checked.ty, constant.word)),
            is_assumed: checked.walk().any(|part| self.is_assumption(part)),
        }
    }

    /// The use of a scale is marked in the same way, but is no guess.
    pub(super) fn is_assumption(&self, mark: &Expr) -> bool {
        matches!(mark.kind, Kind::Assumed(index) if index < self.rules.assumptions.len())
    }

    pub(super) fn read_value(&mut self, ty: &Type, word: Word) -> Option<Value> {
        // Every cell of a large table might name one enormous list.
        self.constant_steps += self.heap.take_work();
        let has_time = self.constant_steps <= limits::CONSTANT_STEPS;
        has_time.then(|| self.types.read(&mut self.heap, ty, word).ok())?
    }
}
