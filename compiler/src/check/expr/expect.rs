//! `expect`.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{self, Binary, ExprKind};
use enfilade_stdlib::Op;
use enfilade_values::number::Rounding;
use enfilade_values::{Rational, Type};

use crate::check::{Checker, Want};
use crate::program::{Expr, Failure, Kind};

impl Checker<'_> {
    pub(super) fn expect(&mut self, claim: &tree::Expr) -> Expr {
        let span = claim.span;
        if !self.scope.in_example {
            let error = Diagnostic::error("misplaced-statement", "`expect` belongs in an example");
            return self
                .reject(error.at(span).help("Write `example \"What it shows\" { expect ... }`."));
        }
        let mut steps = Vec::new();
        let (holds, shown) = match &claim.kind {
            ExprKind::Binary(Binary::IsAbout, left, right) => {
                self.is_about(left, right, &mut steps)
            }
            ExprKind::Binary(op @ (Binary::Is | Binary::IsNot), subject, pattern) => {
                let subject = self.subject(subject, pattern);
                let subject = self.hold(subject, &mut steps);
                let test = self.nested(|checker| checker.matches(subject.clone(), pattern));
                (if *op == Binary::Is { test } else { test.negated() }, vec![subject])
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                let [left, right] = self.operands(left, right, &Want::Anything);
                let is_plain = right.is_plain();
                let Some(sides) = self.comparable(left, right, span) else {
                    return Expr::nothing(span);
                };
                let [left, right] = sides.map(|side| self.hold(side, &mut steps));
                let shown =
                    [left.clone(), right.clone()].into_iter().take(if is_plain { 1 } else { 2 });
                (self.compare(*op, left, right, span), shown.collect())
            }
            _ => (self.check(claim, &Type::Bool), Vec::new()),
        };
        let pieces = [
            &["This does not hold"][..],
            &["This does not hold: the value is ", ""],
            &["This does not hold: the values are ", " and ", ""],
        ];
        let message = pieces[shown.len()].iter().map(|&piece| piece.to_owned()).collect();
        let failure = Expr::statement(
            Kind::Fail(Failure {
                code: "failed-expectation",
                message,
                help: None,
                in_decimals: matches!(claim.kind, ExprKind::Binary(Binary::IsAbout, ..)),
            }),
            shown,
            span,
        );
        holds.negated().then(failure).after(steps)
    }

    /// Whether `left` rounds to the digits that `right` shows; and the value to show if not.
    fn is_about(
        &mut self,
        left: &tree::Expr,
        right: &tree::Expr,
        steps: &mut Vec<Expr>,
    ) -> (Expr, Vec<Expr>) {
        let span = right.span;
        let text = self.files.slice(span).to_owned();
        let failed = (Expr::error(span), Vec::new());
        if !(right.is_literal_number() || right.is_literal_measure()) || text.contains('/') {
            let error =
                Diagnostic::error("wrong-operands", "`is about` needs a decimal number after it");
            self.report(error.at(span).help("Write it like `is about 9.5996`."));
            return failed;
        }
        let sides = self.operands(left, right, &Want::Anything).map(|side| self.summed(side));
        let [value, target] =
            sides.map(
                |side| if side.ty == Type::Int { self.convert(side, &Type::Number) } else { side },
            );
        let Some([value, target]) = self.comparable(value, target, span) else { return failed };
        let ty = target.ty.clone();
        if !ty.is_fraction() {
            self.report(self.mismatch(&value, ty.present()));
            return failed;
        }
        let decimals = text
            .split_once('.')
            .map_or(0, |(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
        let digit = self.number(
            &(Rational::ONE / Rational::from(enfilade_values::Natural::from(10u8).pow(decimals))),
            Type::Number,
            span,
        );
        // A measure is its amount times a unit, so the same product gives one in the last digit.
        let unit = target.walk().find(|part| {
            part.parts.len() == 2 && part.parts[1].ty == Type::Number && part.ty != Type::Number
        });
        let step = match unit {
            Some(unit) => self.arithmetic(Binary::Multiply, digit, unit.parts[1].clone(), span),
            None => digit,
        };
        let accept_cuts = |accept| Expr::statement(Kind::AcceptCuts(accept), [], span);
        steps.push(accept_cuts(true));
        let rounded =
            self.hold(Expr::op(Op::RoundToStep(Rounding::Nearest), [value, step], ty, span), steps);
        steps.push(accept_cuts(false));
        (Expr::test(Op::Equal, rounded.clone(), target), vec![rounded])
    }
}
