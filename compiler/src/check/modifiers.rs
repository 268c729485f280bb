//! A list of modifiers, as a running total.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{self, Binary, Member, MemberBody, Name};
use enfilade_stdlib::Op;
use enfilade_values::{Edge, Range, Type};

use super::{Checker, Want};
use crate::program::{Expr, Kind, LineEffect, LocalId, Note};

impl Checker<'_> {
    pub(super) fn modifiers(
        &mut self,
        name: &Name,
        lines: &[Member],
        within: Option<&tree::Expr>,
        result: &Type,
    ) -> Expr {
        let ty = result.unbounded();
        if !ty.is_numeric() && ty != Type::Error {
            let message = format!("Modifiers add up, so they cannot give {}", self.a(&ty));
            let help = "Their result is an Int, a Number or a measure.";
            return self
                .reject(Diagnostic::error("bad-modifiers", message).at(name.span).help(help));
        }
        let total = self.scope.unnamed(ty.clone());
        let mut steps = vec![Expr::set(total, Expr::constant(0, ty, name.span))];
        for line in lines {
            let group = if let MemberBody::FirstOf(group) = &line.body {
                group
            } else {
                std::slice::from_ref(line)
            };
            steps.push(self.first_of(group, line, total));
        }
        steps.extend(within.and_then(|within| self.cap(within, total)));
        self.convert_for(self.scope.get(total, name.span), result, "The total").after(steps)
    }

    /// Applies the first of `lines` whose condition holds.
    fn first_of(&mut self, lines: &[Member], group: &Member, total: LocalId) -> Expr {
        let mut parts = Vec::new();
        let mut always = None;
        for line in lines {
            let MemberBody::Line { times, value, condition } = &line.body else {
                let error =
                    Diagnostic::error("bad-modifiers", "One `first of` cannot go inside another");
                self.report(error.at(line.name.span).help("List its lines in the outer one."));
                continue;
            };
            if let Some(earlier) = always {
                let warning = Diagnostic::warning(
                    "unreachable",
                    format!("`{}` can never apply", line.name.text),
                )
                .at(line.name.span)
                .label(earlier, "this line has no `if`, so it always comes first");
                self.report(warning.help("Put the line with no `if` last."));
            }
            always = always.or(condition.is_none().then_some(line.name.span));
            self.nested(|checker| {
                parts.push(
                    condition
                        .as_ref()
                        .map_or(Expr::truth(true, value.span), |test| checker.condition(test)),
                );
                let effect = match (times, condition) {
                    (true, _) => LineEffect::Times,
                    (false, Some(_)) => LineEffect::Adds,
                    (false, None) => LineEffect::AlwaysAdds,
                };
                let marks = [line, group]
                    .into_iter()
                    .filter_map(|member| checker.assumed(member.name.span));
                let marks: Vec<Expr> = marks.collect();
                parts.push(checker.apply_line(line, value, effect, total).after(marks));
            });
        }
        parts.push(Expr::nothing(group.name.span));
        Expr::statement(Kind::If, parts, group.name.span)
    }

    fn apply_line(
        &mut self,
        line: &Member,
        value: &tree::Expr,
        effect: LineEffect,
        total: LocalId,
    ) -> Expr {
        let so_far = self.scope.get(total, value.span);
        let ty = so_far.ty.clone();
        let (op, value) = if effect == LineEffect::Times {
            let factor = self.value(value, &Want::Anything);
            if ty == Type::Int && factor.ty == Type::Number {
                let error = Diagnostic::error(
                    "bad-modifiers",
                    "This can leave a fraction, but the total is an Int",
                )
                .help("Make the result `-> Number`, and round it where it is used.");
                return self.reject(error.at(value.span));
            }
            (
                Binary::Multiply,
                self.convert(factor, if ty == Type::Int { &Type::Int } else { &Type::Number }),
            )
        } else {
            (Binary::Add, self.check(value, &ty))
        };
        let mut steps = Vec::new();
        let span = value.span;
        let value = self.hold(value, &mut steps);
        let title = line.about.title.clone().unwrap_or_else(|| line.name.text.clone());
        steps.push(Expr::statement(Kind::Note(Note::Line(title, effect)), [value.clone()], span));
        Expr::set(total, self.arithmetic(op, so_far, value, span)).after(steps)
    }

    fn cap(&mut self, within: &tree::Expr, total: LocalId) -> Option<Expr> {
        let span = within.span;
        let so_far = self.scope.get(total, span);
        let ty = so_far.ty.clone();
        let cap =
            self.constant(within, &Want::Exactly(ty.clone().range()), "The cap on a total")?;
        let Range { low, high } = Range::load(&self.heap, cap.word);
        let is_empty =
            low.0 == high.0 && self.types.compare(&self.heap, &ty, low.1, high.1).is_gt();
        if is_empty || low.0 == Edge::Excluded || high.0 == Edge::Excluded {
            let error =
                Diagnostic::error("bad-modifiers", "A total cannot be held inside this range");
            self.report(error.at(span).help("Write it like `-3..3`, `up to 3` or `at least 0`."));
            return None;
        }
        let mut capped = so_far.clone();
        for ((edge, end), op) in [(low, Op::Max(ty.clone())), (high, Op::Min(ty.clone()))] {
            if edge == Edge::Included {
                capped =
                    Expr::op(op, [capped, Expr::constant(end, ty.clone(), span)], ty.clone(), span);
            }
        }
        let mut steps = cap.assumptions;
        let capped = self.hold(capped, &mut steps);
        let title = self.types.show(&mut self.heap, &cap.ty, cap.word);
        let note = Expr::statement(
            Kind::Note(Note::Line(title, LineEffect::Caps)),
            [capped.clone()],
            span,
        );
        steps.push(Expr::test(Op::Equal, capped.clone(), so_far).negated().then(note));
        Some(Expr::set(total, capped).after(steps))
    }
}
