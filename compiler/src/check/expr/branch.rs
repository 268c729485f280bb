//! Blocks, `if` and `match`.

use enfilade_grammar::tree::{self, Arm, Binary, ExprKind};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_values::Type;

use crate::check::pattern::Pattern;
use crate::check::{Checker, Want};
use crate::program::{Expr, Failure, Kind};

impl Checker<'_> {
    pub(super) fn block(&mut self, statements: &[tree::Expr], want: &Want, span: Span) -> Expr {
        let Some((last, earlier)) = statements.split_last() else {
            return self.nothing_for(want, span);
        };
        self.nested(|checker| {
            let steps: Vec<Expr> =
                earlier.iter().map(|step| checker.expr(step, &Want::Effect)).collect();
            if steps.iter().any(|step| step.ty == Type::Never) {
                let want = if matches!(want, Want::Effect) {
                    Want::Effect
                } else {
                    Want::like(want.hint())
                };
                return checker.expr(last, &want).after(steps).typed(Type::Never);
            }
            checker.expr(last, want).after(steps)
        })
    }

    fn nothing_for(&mut self, want: &Want, span: Span) -> Expr {
        match want {
            Want::Exactly(ty) => self.convert(Expr::nothing(span), ty),
            _ => Expr::nothing(span),
        }
    }

    /// A test whose `if let` and patterns may name values for the branch that it guards.
    pub(in crate::check) fn condition(&mut self, written: &tree::Expr) -> Expr {
        enfilade_grammar::with_stack_room(|| match &written.kind {
            ExprKind::Binary(Binary::And, left, right) => {
                self.condition(left).and(self.condition(right))
            }
            ExprKind::Binary(Binary::Is, subject, pattern) => self.is(subject, pattern),
            ExprKind::Unwrap(binder, value) => {
                let mut value = self.value(value, &Want::Anything);
                if !matches!(value.ty, Type::Optional(_) | Type::Error) {
                    let message = format!("This is never `none`: it is {}", self.a(&value.ty));
                    self.report(
                        Diagnostic::warning("needless-otherwise", message)
                            .at(value.span)
                            .help("Use a plain `let`."),
                    );
                    value = self.convert(value.clone(), &value.ty.clone().optional());
                }
                let (mut steps, mut naming) = (Vec::new(), Vec::new());
                let held = self.hold(value, &mut steps);
                let present = held.ty.present().clone();
                self.bind_names(
                    binder,
                    held.clone().typed(present.clone()),
                    &present,
                    false,
                    &mut naming,
                );
                held.is_none()
                    .negated()
                    .and(Expr::truth(true, written.span).after(naming))
                    .after(steps)
            }
            _ => self.check(written, &Type::Bool),
        })
    }

    pub(super) fn if_else(&mut self, written: &tree::Expr, want: &Want) -> Expr {
        let mut tests = Vec::new();
        let mut last = Some(written);
        while let Some(ExprKind::If(test, then, otherwise)) = last.map(|link| &link.kind) {
            tests.push((&**test, &**then));
            last = otherwise.as_deref();
        }
        if last.is_none() && matches!(want, Want::Exactly(ty) if *ty != Type::Error) {
            let error =
                Diagnostic::error("no-value", "This `if` gives no value when its test fails");
            self.report(error.at(tests[tests.len() - 1].0.span).help("Give it an `else`."));
        }
        let reported = self.diagnostics.len();
        let is_asked_for = matches!(want, Want::Anything | Want::Like(_));
        // With no `else` it is a statement, unless it was meant to be a value and is already
        // reported.
        let mut want = if last.is_none() && !matches!(want, Want::Exactly(_)) {
            Want::Effect
        } else {
            want.clone()
        };
        let (mut conditions, mut branches) = (Vec::new(), Vec::new());
        for (test, then) in tests {
            self.nested(|checker| {
                conditions.push(checker.condition(test));
                branches.push(checker.branch(then, &mut want));
            });
        }
        // Whoever asked for its value will say that it has none, which is the better complaint.
        let complaints = self.diagnostics.split_off(reported).into_iter();
        self.diagnostics.extend(complaints.filter(|found| {
            !(is_asked_for && last.is_none() && found.code == "unused-value" && !found.is_error())
        }));
        self.warn_of_rolling_again(&conditions);
        branches.push(match (last, &want) {
            (Some(otherwise), _) => self.branch(otherwise, &mut want),
            (None, Want::Exactly(_)) => Expr::error(written.span),
            (None, _) => Expr::nothing(written.span),
        });
        self.merge(conditions, branches, &want, written.span)
    }

    /// Checks one of several branches. The first that gives a value is a hint for the rest.
    fn branch(&mut self, written: &tree::Expr, want: &mut Want) -> Expr {
        let value = self.expr(written, want);
        if matches!(want, Want::Anything)
            && !matches!(value.ty.present(), Type::Never | Type::Nothing)
        {
            *want = Want::Like(value.ty.clone());
        }
        value
    }

    /// `branches` has one more than `conditions`: the one for when none holds.
    fn merge(
        &mut self,
        conditions: Vec<Expr>,
        branches: Vec<Expr>,
        want: &Want,
        span: Span,
    ) -> Expr {
        let (branches, ty) = match want {
            _ if branches.iter().all(|branch| branch.ty == Type::Never) => (branches, Type::Never),
            Want::Effect => (branches, Type::Nothing),
            Want::Exactly(ty) => (branches, ty.unbounded()),
            Want::Anything | Want::Like(_) => self.unify(branches, "branch"),
        };
        let mut conditions = conditions.into_iter();
        let parts: Vec<Expr> = branches
            .into_iter()
            .flat_map(|branch| conditions.next().into_iter().chain([branch]))
            .collect();
        if ty == Type::Error { Expr::error(span) } else { Expr::new(Kind::If, parts, ty, span) }
    }

    pub(super) fn match_arms(
        &mut self,
        subject: &tree::Expr,
        arms: &[Arm],
        want: &Want,
        span: Span,
    ) -> Expr {
        let value = self.value(subject, &Want::Anything);
        let ty = self.summed_type(&value.ty);
        let value = self.convert(value, &ty);
        let extent = self.extent(&value);
        let mut steps = Vec::new();
        let held = self.hold(value, &mut steps);
        let mut want = want.clone();
        let (mut patterns, mut conditions, mut branches) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_sound = ty != Type::Error;
        for arm in arms {
            self.nested(|checker| {
                let before = checker.diagnostics.len();
                let pattern = checker.alternatives(&arm.patterns, &ty);
                is_sound &= checker.diagnostics.len() == before;
                let test = checker.test_on_basis(&pattern, &held);
                conditions.push(match &arm.guard {
                    Some(guard) => test.and(checker.condition(guard)),
                    None => test,
                });
                branches.push(checker.branch(&arm.value, &mut want));
                patterns.push(pattern);
            });
        }
        if is_sound {
            self.check_arms(arms, &patterns, &ty, extent, subject.span);
        }
        let only: Vec<&Pattern> = patterns.iter().map(|pattern| &pattern.0).collect();
        let failure = |checker: &Self| {
            let message = vec!["Nothing in this `match` is for ".to_owned(), String::new()];
            let help = checker.outside_domain_help(&ty);
            Expr::statement(
                Kind::Fail(Failure { code: "no-row", message, help, in_decimals: false }),
                [held.clone()],
                subject.span,
            )
        };
        steps.extend(self.outside_domain(&held, &only).map(|outside| outside.then(failure(self))));
        branches.push(failure(self));
        self.merge(conditions, branches, &want, span).after(steps)
    }
}
