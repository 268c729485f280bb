//! The code that tests a value against a pattern.

use enfilade_grammar::tree;
use enfilade_stdlib::Op;
use enfilade_values::{Edge, Type, Word};

use super::{Basis, Pattern};
use crate::check::{Checker, Want};
use crate::program::{Expr, Kind};

impl Checker<'_> {
    /// `subject is pattern`.
    pub(in crate::check) fn is(&mut self, subject: &tree::Expr, pattern: &tree::Expr) -> Expr {
        let mut steps = Vec::new();
        let value = self.subject(subject, pattern);
        let held = self.hold(value, &mut steps);
        self.matches(held, pattern).after(steps).at(subject.span.to(pattern.span))
    }

    /// The left of `is`. An Int is widened to meet a fraction, as it is for `==`.
    pub(in crate::check) fn subject(&mut self, subject: &tree::Expr, pattern: &tree::Expr) -> Expr {
        let value = self.value(subject, &Want::Anything);
        let mut ty = self.summed_type(&value.ty);
        let text = self.files.slice(pattern.span);
        // The pattern is checked again for real, so one that could hold another `is` is left alone.
        if ty == Type::Int && !text.contains(['(', '[', '{', '"']) {
            let seen = self.quietly(|checker| checker.infer(pattern).ty);
            ty = if seen.is_some_and(|ty| ty.mentions(&|ty| *ty == Type::Number)) {
                Type::Number
            } else {
                ty
            };
        }
        self.convert(value, &ty)
    }

    pub(in crate::check) fn matches(&mut self, subject: Expr, written: &tree::Expr) -> Expr {
        if let (Type::Unit(_), Some(Some(kind))) = (subject.ty.present(), self.named_kind(written))
        {
            return self.narrowed(subject, kind).is_none().negated();
        }
        let pattern = self.alternatives(std::slice::from_ref(written), &subject.ty);
        self.test_on_basis(&pattern, &subject)
    }

    pub(in crate::check) fn test_on_basis(
        &mut self,
        (pattern, basis): &(Pattern, Basis),
        subject: &Expr,
    ) -> Expr {
        self.test(pattern, subject).after(basis.assumptions.clone())
    }

    /// `subject` is read several times, so it must have no effects.
    pub(in crate::check) fn test(&mut self, pattern: &Pattern, subject: &Expr) -> Expr {
        let span = subject.span;
        let ty = subject.ty.present().clone();
        let present = subject.clone().typed(ty.clone());
        let constant = |word: Word| Expr::constant(word, ty.clone(), span);
        let mut steps = Vec::new();
        let test = match pattern {
            Pattern::Any => return Expr::truth(true, span),
            Pattern::Bind(local) => {
                return Expr::truth(true, span).after([Expr::set(*local, subject.clone())]);
            }
            Pattern::Value(word) => return Expr::test(Op::Equal, subject.clone(), constant(*word)),
            Pattern::Either(alternatives) => {
                return Expr::any(alternatives.iter().map(|one| self.test(one, subject)), span);
            }
            Pattern::Computed(value) if value.ty == subject.ty || value.ty == Type::Error => {
                return Expr::test(Op::Equal, subject.clone(), value.clone());
            }
            Pattern::Computed(range) => match range.kind {
                Kind::Op(Op::Range(low, high)) => {
                    let ends: Vec<Expr> =
                        range.parts.iter().map(|end| self.hold(end.clone(), &mut steps)).collect();
                    between(&present, (low, ends[0].clone()), (high, ends[ends.len() - 1].clone()))
                }
                _ => Expr::test(Op::Within(ty), present, self.hold(range.clone(), &mut steps)),
            },
            Pattern::Range(range) => between(
                &present,
                (range.low.0, constant(range.low.1)),
                (range.high.0, constant(range.high.1)),
            ),
            Pattern::Tuple(parts) => {
                let parts = parts.iter().zip(ty.parts()).enumerate();
                Expr::all(
                    parts.map(|(at, (part, ty))| {
                        self.test(part, &present.clone().part(at, ty.clone()))
                    }),
                    span,
                )
            }
            Pattern::Case(at, parts) => {
                let fields = if let Type::Enum(id) = ty {
                    self.types.enums[id].cases[*at].fields.clone()
                } else {
                    Vec::new()
                };
                let position = Expr::op(Op::CasePosition, [present.clone()], Type::Int, span);
                let is_case =
                    Expr::test(Op::Equal, position, Expr::constant(*at as Word, Type::Int, span));
                let parts = parts.iter().zip(fields).enumerate().map(|(at, (part, field))| {
                    self.test(part, &present.clone().part(at + 1, field.ty.unbounded()))
                });
                Expr::all(std::iter::once(is_case).chain(parts), span)
            }
        };
        let is_optional = matches!(subject.ty, Type::Optional(_));
        if is_optional { subject.clone().is_none().negated().and(test) } else { test }.after(steps)
    }
}

fn between(subject: &Expr, low: (Edge, Expr), high: (Edge, Expr)) -> Expr {
    let ordered = |edge: Edge, smaller: Expr, larger: Expr| match edge {
        Edge::Endless => None,
        Edge::Included => Some(Expr::test(Op::LessOrEqual(subject.ty.clone()), smaller, larger)),
        Edge::Excluded => Some(Expr::test(Op::Less(subject.ty.clone()), smaller, larger)),
    };
    let tests = ordered(low.0, low.1, subject.clone()).into_iter().chain(ordered(
        high.0,
        subject.clone(),
        high.1,
    ));
    tests.reduce(Expr::and).unwrap_or(Expr::truth(true, subject.span))
}
