//! What each function does besides give a value, for the lines that must do nothing else.

use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::{LibraryValue, UnitLine};
use enfilade_values::Type;
use indexmap::IndexSet;

use super::Hook;
use crate::check::calls::Calls;
use crate::check::function::Key;
use crate::check::{Checker, Global};
use crate::program::{DiceOp, Expr, FunctionId, Kind, Variable};

impl Checker<'_> {
    pub(super) fn check_effects(&mut self, calls: &Calls) {
        let mut errors = self.impurities(calls);
        let mut sized = IndexSet::new();
        for (function, key) in self.keys.iter().enumerate() {
            if let Key::Hook(Hook::Line(
                kind,
                line @ (UnitLine::Size | UnitLine::Strength | UnitLine::Status),
            )) = *key
            {
                errors.extend(self.forbidden_read(calls, function, kind, line));
                sized.extend(
                    self.reach(calls, function)
                        .filter(|_| line == UnitLine::Size)
                        .filter_map(|part| self.global_read(part)),
                );
            }
        }
        self.diagnostics.extend(errors);
        for (function, key) in self.functions.iter_mut().zip(&self.keys) {
            if matches!(*key, Key::Hook(Hook::Changed(kind, field)) if !sized.contains(&Global::Column(kind, field)))
            {
                function.body = Expr::nothing(function.body.span);
            }
        }
    }

    /// Every expression in `function`, and in whatever it calls or solves.
    pub(in crate::check) fn reach(
        &self,
        calls: &Calls,
        function: FunctionId,
    ) -> impl Iterator<Item = &Expr> + use<'_> {
        calls.reach(function).into_iter().flat_map(|function| self.functions[function].body.walk())
    }

    pub(super) fn global_read(&self, part: &Expr) -> Option<Global> {
        let Kind::Get(Variable::Global(global)) = part.kind else { return None };
        self.globals.get_index(global).map(|(global, _)| *global)
    }

    /// A footprint is worked out again only when one of the unit's own fields is assigned, and all
    /// of these lines are on the map for both sides to see.
    fn forbidden_read(
        &self,
        calls: &Calls,
        function: FunctionId,
        kind: usize,
        line: UnitLine,
    ) -> Option<Diagnostic> {
        let is_secret = |part: &&Expr| {
            matches!(self.global_read(part), Some(Global::Revealed(..) | Global::RevealedVar(_)))
        };
        let is_foreign = |part: &&Expr| match self.global_read(part) {
            Some(Global::Column(owner, _)) => owner != kind || self.may_hold_a_unit(&part.ty),
            Some(_) => true,
            None => {
                matches!(part.kind, Kind::Op(Op::Part(_)))
                    && part.ty.mentions(&|ty| matches!(ty, Type::Unit(_)))
            }
        };
        let keyword = ["footprint", "strength", "status"][line as usize];
        let unit = &self.battle.kinds[kind];
        let at = unit.clause(keyword).or(unit.clause("solid"))?.0.span;
        let (error, read) = match self.reach(calls, function).find(is_secret) {
            Some(read) => {
                let error = Diagnostic::error(
                    "bad-secret",
                    format!("Both sides can see a unit's `{keyword}`, so it cannot use a secret"),
                );
                (error.help("Leave it out: each side is shown its own secrets anyway."), read)
            }
            None => {
                let read = self
                    .reach(calls, function)
                    .find(is_foreign)
                    .filter(|_| line == UnitLine::Size)?;
                let error = Diagnostic::error(
                    "bad-footprint",
                    "`footprint` and `solid` can use only the unit's own fields, and settings",
                );
                (error.help("Keep what they need in a `var` field of the unit."), read)
            }
        };
        Some(self.label_if_own(error.at(at), read.span, "it is read here"))
    }

    fn label_if_own(&self, error: Diagnostic, span: Span, text: &str) -> Diagnostic {
        if self.is_in_library(span) || error.span() == Some(span) {
            error
        } else {
            error.label(span, text)
        }
    }

    fn own_effect(&self, part: &Expr) -> Option<&'static str> {
        match part.kind {
            Kind::Dice(DiceOp::One | DiceOp::Roll | DiceOp::Reroll | DiceOp::Explode, _) => {
                Some("roll dice")
            }
            Kind::Decide => Some("make a decision"),
            Kind::Set(Variable::Global(global)) => {
                let is_viewer = *self.globals.get_index(global)?.0
                    == Global::Var(self.library(LibraryValue::Viewer));
                (!is_viewer).then_some("change the game")
            }
            _ => None,
        }
    }

    fn impurities(&self, calls: &Calls) -> Vec<Diagnostic> {
        // For each function, one thing that it does, and the last place on the way that the user wrote.
        let mut effects: Vec<Option<(&str, Span)>> = vec![None; self.functions.len()];
        let effect = |part: &Expr, effects: &[Option<(&'static str, Span)>]| match part.kind {
            Kind::Call(callee) => effects[callee]
                .map(|(what, at)| (what, if self.is_in_library(at) { part.span } else { at })),
            _ => self.own_effect(part).map(|what| (what, part.span)),
        };
        for group in calls.groups.iter() {
            let mut steps = group.iter().flat_map(|&function| &calls.steps[function]);
            let found = steps.find_map(|step| effect(step, &effects));
            group.iter().for_each(|&function| effects[function] = found);
        }
        let bound = calls.promising_purity.iter().map(|&function| &self.functions[function].body);
        let errors = bound.flat_map(Expr::walk).filter_map(|whole| {
            let Kind::Pure(subject) = whole.kind else { return None };
            let (part, (what, at)) = whole.walk().find_map(|part| Some((part, effect(part, &effects)?)))?;
            let help = match (what, subject) {
                (_, "An order of battle" | "A map" | "The default of a field") => "Do that in `sequence setup`.",
                ("roll dice", _) => "Roll in a phase, or ask for the odds with `chance(...)` or `mean(...)`.",
                _ => "Do that in a phase. To try something out, do it inside `chance(...)` or `mean(...)`.",
            };
            let error = Diagnostic::error("not-pure", format!("{subject} cannot {what}")).at(part.span).help(help);
            Some(self.label_if_own(error, at, "it happens here"))
        });
        errors.collect()
    }
}
