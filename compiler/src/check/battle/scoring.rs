//! `contest_objectives` and `leading_side`. Each makes a list of numbers from its `x => ...`, and
//! hands that to a rule of the library's.

use enfilade_grammar::tree::{ExprKind, Name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_stdlib::library::{Fold, LibraryRule, LibraryType};
use enfilade_values::{Type, Word};

use crate::check::expr::Argument;
use crate::check::{Checker, Want};
use crate::program::Expr;

impl Checker<'_> {
    pub(super) fn contest_objectives(
        &mut self,
        name: &Name,
        troops: Argument,
        weight: &Argument,
        span: Span,
    ) -> Expr {
        let mut steps = Vec::new();
        let any_units = Type::Unit(None).list();
        let troops = self.argument(troops, &Want::Anything);
        // The list keeps its own kind of unit, so that the weight can be one of its fields.
        let troops = match &troops.ty {
            Type::List(item) if matches!(**item, Type::Unit(_)) => troops,
            _ => self.convert(troops, &any_units),
        };
        let troops = self.hold(troops, &mut steps);
        let weights = self.scores(name, troops.clone(), weight, "unit => unit.stands");
        self.call_library(LibraryRule::ContestObjectives, [troops.typed(any_units), weights], span)
            .after(steps)
    }

    pub(super) fn leading_side(&mut self, name: &Name, score: &Argument, span: Span) -> Expr {
        let id = self.library_enum(LibraryType::Side);
        let sides = (0..self.types.enums[id].cases.len())
            .map(|side| Expr::constant(side as Word, Type::Enum(id), span));
        let sides = Expr::op(Op::Build, Vec::from_iter(sides), Type::Enum(id).list(), span);
        let scores = self.scores(name, sides, score, "side => points_held(side)");
        self.call_library(LibraryRule::LeadingSide, [scores], span)
    }

    /// What `function` gives for each of `items`. Measures are only compared, so they pass as numbers.
    fn scores(&mut self, name: &Name, items: Expr, function: &Argument, example: &str) -> Expr {
        let Some(ExprKind::Lambda(binder, body)) = function.written().map(|it| &it.kind) else {
            let message = format!("`{}` needs to be told what each one counts for", name.text);
            let error = Diagnostic::error("wrong-type", message).at(function.span);
            return self.reject(error.help(format!("Write it like `{example}`.")));
        };
        self.fold(items, Fold::Map, function.span, |checker, item| {
            checker.sealed(|checker| {
                let mut naming = Vec::new();
                let ty = item.ty.clone();
                checker.bind_names(binder, item, &ty, false, &mut naming);
                let score = checker.value(body, &Want::Anything);
                match score.ty {
                    Type::Measure(_) => score.typed(Type::Number),
                    _ => checker.convert(score, &Type::Number),
                }
                .after(naming)
            })
        })
    }
}
