//! A decision's `anywhere` line, which makes an option of a point that a player names.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{ExprKind, Member};
use enfilade_stdlib::Op;
use enfilade_values::{NONE, Type};

use super::decision::Takes;
use super::kinds::clause;
use crate::check::Checker;
use crate::program::{Expr, Kind, LocalId, Stage, Weighing};

/// The checked `anywhere` line of a decision.
pub(super) struct Anywhere {
    /// The local that `found` reads the point from.
    point: LocalId,
    /// A list of the option that the point gives, which is empty if the point is refused.
    pub found: Expr,
    /// The local that the decision's labels are of: first the listed options, and then what is found.
    pub labelled: LocalId,
}

impl Checker<'_> {
    pub(super) fn anywhere(
        &mut self,
        lines: &[Member],
        options: &Expr,
        takes: Takes,
    ) -> Option<Anywhere> {
        let (keyword, values) = clause(lines, "anywhere")?;
        let ExprKind::Lambda(binder, body) = &values[0].kind else { return None };
        if takes == Takes::Several {
            let message = "`anywhere` is for a decision that gives one option";
            let error = Diagnostic::error("bad-decision", message).at(keyword.span);
            self.report(error.help("Ask once for each, with a result such as `-> Point?`."));
        }
        let (list, span) = (options.ty.clone(), values[0].span);
        let option = list.parts().first().cloned().unwrap_or(Type::Error);
        let point_type = self.point_type();
        let point = self.scope.unnamed(point_type.clone());
        let labelled = self.scope.unnamed(list.clone());
        let found = self.sealed(|checker| {
            let mut steps = Vec::new();
            let named = checker.scope.get(point, span);
            checker.bind_names(binder, named, &point_type, false, &mut steps);
            let given = checker.check(body, &option.clone().optional());
            let given = checker.hold(given, &mut steps);
            let [empty, single] = [vec![], vec![given.clone().typed(option)]]
                .map(|items| Expr::op(Op::Build, items, list.clone(), span));
            given.is_none().choose(empty, single).after(steps)
        });
        Some(Anywhere { point, found, labelled })
    }

    /// What `anywhere` finds if the `answer` to the decision is a point, and otherwise `none`.
    pub(super) fn found_at_a_point(
        &mut self,
        Anywhere { point, found, labelled }: Anywhere,
        answer: &Expr,
        side: Expr,
        labels: Expr,
    ) -> Expr {
        let (ty, span) = (found.ty.clone().optional(), found.span);
        let mut steps = vec![Expr::set(point, answer.clone().typed(self.point_type()))];
        let found = self.hold(self.weighed(Weighing::Anywhere, found), &mut steps);
        // Any impurity has been reported where the listed options are labelled.
        let labels = labels.after([Expr::set(labelled, found.clone())]);
        let labels = self.marked(Weighing::Advice, labels).quiet().advising();
        let parts = [found.clone(), self.scope.get(point, span), side, labels];
        steps.push(Expr::stage(Stage::PointJudged, parts, span));
        let is_a_point =
            Expr::test(Op::Equal, answer.clone().size(), Expr::constant(2, Type::Int, span));
        let none = Expr::constant(NONE, ty.clone(), span);
        let found = is_a_point.choose(found.typed(ty.clone()).after(steps), none);
        Expr::new(Kind::IfAsked, [found], ty, span)
    }
}
