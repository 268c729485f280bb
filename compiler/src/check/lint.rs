//! What can be seen from a checked expression at a glance: some warnings, and bounds.

use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::{ListOp, Op, PoolOp};
use enfilade_values::dice::Die;
use enfilade_values::number::Arithmetic;
use enfilade_values::{Edge, Type};

use super::calls::Calls;
use super::{Checker, Global};
use crate::program::{DiceOp, Expr, Kind, Statistic, Variable};

fn rolls(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        Kind::Dice(DiceOp::One | DiceOp::Roll | DiceOp::Reroll | DiceOp::Explode, _)
    )
}

impl Checker<'_> {
    pub(super) fn warn_of_rolling_again(&mut self, conditions: &[Expr]) {
        let dice: Vec<_> =
            conditions.iter().filter_map(|test| test.walk().find(|part| rolls(part))).collect();
        for pair in dice.windows(2) {
            let die = self.excerpt(pair[1].span);
            if die.eq_ignore_ascii_case(&self.excerpt(pair[0].span)) {
                let warning =
                    Diagnostic::warning("rolls-again", format!("This rolls a fresh {die}"))
                        .at(pair[1].span)
                        .label(pair[0].span, "it is not the one rolled here")
                        .help(format!(
                            "To test one roll twice, name it first: `let roll = {die}`."
                        ));
                self.report(warning);
            }
        }
    }

    pub(super) fn warn_if_backwards(&mut self, ends: &[Expr; 2], span: Span) {
        let [Ok(first), Ok(last)] = ends.each_ref().map(|end| self.evaluate(end)) else { return };
        if self.types.compare(&self.heap, &first.ty, first.word, last.word).is_gt() {
            let warning = Diagnostic::warning("empty-bounds", "Nothing is in this range");
            self.report(warning.at(span).help("The lowest end comes first."));
        }
    }

    pub(super) fn warn_of_chance_without_dice(&mut self, calls: &Calls) {
        let mut may_roll = vec![false; self.functions.len()];
        for group in calls.groups.iter() {
            let any = group.iter().flat_map(|&function| &calls.steps[function]).any(|part| {
                rolls(part)
                    || part.ty == Type::Error
                    || part.callee().is_some_and(|callee| may_roll[callee])
            });
            group.iter().for_each(|&function| may_roll[function] = any);
        }
        for part in calls.steps.iter().flatten() {
            if matches!(part.kind, Kind::Odds(Statistic::Chance, inside) if !may_roll[inside]) {
                let warning = Diagnostic::warning(
                    "chance-without-dice",
                    "No dice are rolled in this `chance`, so it is 0 or 1",
                )
                .help(
                    "Dice that were rolled earlier stay as they fell. Roll them inside the \
                     brackets.",
                );
                self.diagnostics.push(warning.at(part.span));
            }
        }
    }

    /// The lowest and highest that an Int, or an item of a range of them, can be. This spares
    /// `match d6 { ... }` from needing an arm for 7.
    pub(super) fn extent(&self, expr: &Expr) -> Option<(i64, i64)> {
        enfilade_grammar::with_stack_room(|| self.extent_of(expr))
    }

    fn extent_of(&self, expr: &Expr) -> Option<(i64, i64)> {
        let part = |index: usize| self.extent(expr.parts.get(index)?);
        let bounds = |ty: &Type| {
            if let Type::Bounded(low, high) = *ty {
                Some((low, high.unwrap_or(i64::MAX)))
            } else {
                None
            }
        };
        match &expr.kind {
            Kind::Const(word) if expr.ty == Type::Int => Some((*word, *word)),
            Kind::Get(Variable::Local(local)) => {
                let local = &self.scope.locals[*local];
                local.extent.or_else(|| bounds(&local.declared))
            }
            Kind::Get(Variable::Global(global)) => {
                let Global::Var(item) = self.globals.get_index(*global)?.0 else { return None };
                bounds(&self.constants.get(item)?.as_ref()?.ty)
            }
            Kind::Call(function) => match self.keys[*function] {
                super::Key::Item(item) => bounds(&self.signatures.get(&item)?.result),
                _ => None,
            },
            Kind::Block => self.extent(expr.parts.last()?),
            Kind::Op(Op::CheckBounds(ty, _)) => bounds(ty),
            Kind::Op(Op::Part(field)) => match expr.parts[0].ty {
                Type::Record(id) => bounds(&self.types.records[id].fields[*field].ty),
                _ => None,
            },
            Kind::Op(Op::Range(Edge::Included, Edge::Included)) => {
                Some((part(0)?.0, part(expr.parts.len() - 1)?.1))
            }
            Kind::Op(Op::Die(..) | Op::List(ListOp::FromRange(_))) => part(0),
            Kind::Op(Op::Build) if expr.ty == Type::Int.list() => {
                let items: Option<Vec<_>> = (0..expr.parts.len()).map(part).collect();
                items?.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            }
            Kind::Op(Op::Whole(op)) => {
                let (a, b) = (part(0)?, part(1)?);
                match op {
                    Arithmetic::Add => Some((a.0.saturating_add(b.0), a.1.saturating_add(b.1))),
                    Arithmetic::Subtract => {
                        Some((a.0.saturating_sub(b.1), a.1.saturating_sub(b.0)))
                    }
                    _ => None,
                }
            }
            Kind::Op(Op::Clamp(Type::Int)) => Some((part(1)?.0, part(2)?.1)),
            Kind::Dice(DiceOp::One, Type::Int) => self.faces_extent(&expr.parts[0]),
            Kind::Dice(DiceOp::Roll, Type::Int) => {
                let count = part(0)?;
                let faces = self.faces_extent(&expr.parts[1])?;
                (count.0 == count.1)
                    .then(|| (faces.0.saturating_mul(count.0), faces.1.saturating_mul(count.0)))
            }
            Kind::Dice(DiceOp::Read(PoolOp::Sum), Type::Int) => part(0),
            Kind::Dice(DiceOp::Read(PoolOp::Count), _) => {
                let pool = &expr.parts[0];
                let rolled = matches!(pool.kind, Kind::Dice(DiceOp::Roll, _))
                    .then(|| self.extent(&pool.parts[0]));
                Some((0, rolled.flatten().map_or(i64::MAX, |count| count.1)))
            }
            _ => None,
        }
    }

    fn faces_extent(&self, die: &Expr) -> Option<(i64, i64)> {
        let Kind::Const(word) = die.kind else { return self.extent(die) };
        let faces = (die.ty != Type::Error).then(|| Die::load(&self.heap, word).faces)?;
        Some((*faces.first()?, *faces.last()?))
    }
}
