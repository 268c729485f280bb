//! Operators.

use enfilade_grammar::tree::{self, Binary, ExprKind, Unary};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::number::Arithmetic;
use enfilade_values::{Dimension, Edge, Type};

use crate::check::{Checker, Want};
use crate::limits;
use crate::program::Expr;

impl Checker<'_> {
    pub(super) fn unary(
        &mut self,
        op: Unary,
        operand: &tree::Expr,
        want: &Want,
        span: Span,
    ) -> Expr {
        let (low, high) = match op {
            Unary::Not => return Expr { span, ..self.check(operand, &Type::Bool).negated() },
            Unary::Minus | Unary::Plus => {
                let operand = self.value(operand, &Want::like(want.hint()));
                let value = self.amount_operand(operand, "put a sign before");
                return if op == Unary::Minus { negative(value, span) } else { value };
            }
            Unary::UpTo => (Edge::Endless, Edge::Included),
            Unary::Under => (Edge::Endless, Edge::Excluded),
            Unary::Over => (Edge::Excluded, Edge::Endless),
            Unary::AtLeast => (Edge::Included, Edge::Endless),
            Unary::Exactly => (Edge::Included, Edge::Included),
        };
        let end = self.value(operand, &Want::like(want.value_hint()));
        let end = self.summed(end);
        self.range(low, high, vec![end], span)
    }

    /// A range with the given `ends`, which are of one type. One end may serve for both edges.
    pub(in crate::check) fn range(
        &mut self,
        low: Edge,
        high: Edge,
        ends: Vec<Expr>,
        span: Span,
    ) -> Expr {
        let ty = ends[0].ty.clone();
        let is_single = ends.len() == 1 && low == high;
        if ty == Type::Error {
            return Expr::error(span);
        }
        if !is_single && !ty.is_numeric() && !self.is_countable(&ty) {
            let error =
                Diagnostic::error("not-ordered", format!("A range cannot end at {}", self.a(&ty)));
            return self.reject(error.at(span).maybe_help(self.remedy(&ends[0], ty.present())));
        }
        Expr::op(Op::Range(low, high), ends, ty.range(), span)
    }

    fn amount_operand(&mut self, value: Expr, action: &str) -> Expr {
        let value = self.summed(value);
        if value.ty.is_numeric() || matches!(value.ty, Type::Error | Type::Never) {
            return value;
        }
        let help = match value.ty {
            Type::Text if action == "add" => {
                Some("To put a value in a text, write it in braces: `\"Hits: {hits}\"`.".to_owned())
            }
            Type::Range(_) => Some(
                "Keep the score as a number, modify that, and then write `at least score`."
                    .to_owned(),
            ),
            Type::Enum(_) => Some("To move along an enum, use `shift`.".to_owned()),
            _ => self.remedy(
                &value,
                if value.ty.present().is_numeric() { value.ty.present() } else { &Type::Int },
            ),
        };
        let message = match value.ty {
            Type::Optional(_) => format!("This may be `none`, so I cannot {action} it"),
            _ => format!("I cannot {action} {}", self.a(&value.ty)),
        };
        self.reject(Diagnostic::error("wrong-operands", message).at(value.span).maybe_help(help))
    }

    pub(super) fn binary(
        &mut self,
        op: Binary,
        left: &tree::Expr,
        right: &tree::Expr,
        want: &Want,
        span: Span,
    ) -> Expr {
        match op {
            Binary::And => {
                self.nested(|checker| checker.condition(left).and(checker.condition(right)))
            }
            Binary::Or => self.either(left, right),
            Binary::Is => self.nested(|checker| checker.is(left, right)),
            Binary::IsNot => self.nested(|checker| checker.is(left, right)).negated(),
            Binary::IsAbout => self.reject(
                Diagnostic::error(
                    "misplaced-statement",
                    "`is about` belongs straight after `expect`",
                )
                .at(span)
                .help("In a rule, test against a range."),
            ),
            Binary::Otherwise => self.otherwise(left, right, want, span),
            Binary::Range => {
                let is_written_out = [left, right]
                    .iter()
                    .all(|end| end.is_literal_number() || end.is_literal_measure());
                let [left, right] = self.operands(left, right, &Want::like(want.value_hint()));
                match self.comparable(left, right, span) {
                    Some(ends) => {
                        if is_written_out {
                            self.warn_if_backwards(&ends, span);
                        }
                        self.range(Edge::Included, Edge::Included, ends.into(), span)
                    }
                    None => Expr::error(span),
                }
            }
            _ if op.is_arithmetic() => {
                let [left, right] = self.operands(left, right, &Want::like(want.hint()));
                self.arithmetic(op, left, right, span)
            }
            _ => {
                let [left, right] = self.operands(left, right, &Want::Anything);
                self.compare(op, left, right, span)
            }
        }
        .at(span)
    }

    /// `left or right`, which in English need not have a test on each side.
    fn either(&mut self, left: &tree::Expr, right: &tree::Expr) -> Expr {
        let mut last = left;
        while let ExprKind::Binary(Binary::Or | Binary::And, _, later) = &last.kind {
            last = later;
        }
        let tested =
            if let ExprKind::Binary(Binary::Is | Binary::IsNot | Binary::Equal, subject, value) =
                &last.kind
            {
                Some((subject, value))
            } else {
                None
            };
        let amount = self.excerpt(tested.map_or(last.span, |(_, value)| value.span));
        let range = match right
            .as_name()
            .filter(|name| self.scope.find(name).is_none() && !self.rules.names.contains_key(*name))
        {
            Some("more" | "higher" | "greater" | "above") => Some(format!("{amount}+")),
            Some("less" | "fewer" | "lower" | "below") => Some(format!("up to {amount}")),
            _ => None,
        };
        if let Some(range) = range {
            let error = Diagnostic::error(
                "wrong-operands",
                "`or` goes between two tests, and does not make a range",
            );
            return self.reject(error.at(right.span).help(format!("Write `{range}`.")));
        }
        let first = self.check(left, &Type::Bool);
        let second = self.infer(right);
        match tested.filter(|_| !self.converts(&second.ty, &Type::Bool)) {
            Some((subject, _)) => {
                let [subject, other] = [subject.span, right.span].map(|span| self.excerpt(span));
                let both = match last.kind {
                    ExprKind::Binary(Binary::IsNot, ..) => {
                        format!("{subject} is not {amount} and {subject} is not {other}")
                    }
                    _ => format!("{subject} is {amount} or {subject} is {other}"),
                };
                let help =
                    format!("Repeat the test, as in `{both}`; name a roll with `let` first.");
                self.reject(self.mismatch(&second, &Type::Bool).help(help))
            }
            None => first.or(self.convert(second, &Type::Bool)),
        }
    }

    /// Checks both sides, letting the one that is plainer say what the other's bare cases mean.
    pub(super) fn operands(
        &mut self,
        left: &tree::Expr,
        right: &tree::Expr,
        want: &Want,
    ) -> [Expr; 2] {
        let is_swapped =
            self.needs_a_hint(left) && !self.needs_a_hint(right) && want.hint().is_none();
        let (first, second) = if is_swapped { (right, left) } else { (left, right) };
        let first = self.value(first, want);
        let is_vague = first.ty.mentions(&|ty| *ty == Type::Never) || first.ty == Type::Int;
        let second =
            self.value(second, &if is_vague { want.clone() } else { Want::Like(first.ty.clone()) });
        if is_swapped { [second, first] } else { [first, second] }
    }

    /// Both sides in one type.
    pub(in crate::check) fn comparable(
        &mut self,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Option<[Expr; 2]> {
        let joined = self.join(&self.summed_type(&left.ty), &self.summed_type(&right.ty));
        let Some(ty) = joined else {
            let message =
                format!("I cannot compare {} with {}", self.a(&left.ty), self.a(&right.ty));
            self.unlike_operands(message, &left, &right, span);
            return None;
        };
        (ty != Type::Error).then(|| [left, right].map(|side| self.convert(side, &ty)))
    }

    fn unlike_operands(&mut self, message: String, left: &Expr, right: &Expr, span: Span) -> Expr {
        let (odd, usual) = match (&left.ty, &right.ty) {
            (Type::Optional(_), _)
            | (Type::Int | Type::Number | Type::Pool(_), Type::Measure(_)) => (left, right),
            _ => (right, left),
        };
        let error = Diagnostic::error("wrong-operands", message).at(span);
        self.reject(error.maybe_help(self.remedy(odd, &self.summed_type(usual.ty.present()))))
    }

    pub(in crate::check) fn is_ordered(&self, ty: &Type) -> bool {
        match ty {
            Type::Tuple(_) | Type::List(_) => {
                ty.parts().iter().all(|part| self.is_ordered(part) || *part == Type::Bool)
            }
            _ => {
                ty.is_numeric()
                    || matches!(
                        ty,
                        Type::Enum(_) | Type::Text | Type::Hex | Type::Error | Type::Never
                    )
            }
        }
    }

    pub(in crate::check) fn compare(
        &mut self,
        op: Binary,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Expr {
        let optional =
            [&left, &right].into_iter().find(|side| matches!(side.ty, Type::Optional(_)));
        let help = optional.and_then(|side| self.remedy(side, side.ty.present()));
        let Some([left, right]) = self.comparable(left, right, span) else {
            return Expr::error(span);
        };
        // Pools of cases are equal if they show the same faces, whichever dice they were rolled on.
        let (ty, [left, right]) = (left.ty.clone(), [left, right].map(|side| self.faces_of(side)));
        match op {
            Binary::Equal => Expr::test(Op::Equal, left, right),
            Binary::NotEqual => Expr::test(Op::Equal, left, right).negated(),
            _ if !self.is_ordered(&ty) => {
                let error = Diagnostic::error(
                    "not-ordered",
                    format!("There is no order for {}", self.a(&ty)),
                );
                self.reject(error.at(span).maybe_help(help))
            }
            Binary::Less => Expr::test(Op::Less(ty), left, right),
            Binary::LessOrEqual => Expr::test(Op::LessOrEqual(ty), left, right),
            Binary::Greater => Expr::test(Op::LessOrEqual(ty), left, right).negated(),
            _ => Expr::test(Op::Less(ty), left, right).negated(),
        }
    }

    pub(in crate::check) fn arithmetic(
        &mut self,
        op: Binary,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Expr {
        let (how, verb) = match op {
            Binary::Add => (Arithmetic::Add, "add"),
            Binary::Subtract => (Arithmetic::Subtract, "subtract"),
            Binary::Multiply => (Arithmetic::Multiply, "multiply"),
            _ => (Arithmetic::Divide, "divide"),
        };
        match (how, &left.ty, &right.ty) {
            (_, Type::Error, _) | (_, _, Type::Error) => return Expr::error(span),
            (Arithmetic::Add, Type::Text, Type::Text) => {
                return Expr::op(Op::Text(vec![Type::Text; 2]), [left, right], Type::Text, span);
            }
            (Arithmetic::Multiply, Type::List(_), _) => {
                return self.repeat(left, right, false, span);
            }
            (Arithmetic::Multiply, _, Type::List(_)) => {
                return self.repeat(right, left, true, span);
            }
            (Arithmetic::Add | Arithmetic::Subtract, Type::List(_), _) => {
                let Some(ty) =
                    self.join(&left.ty, &right.ty).filter(|ty| matches!(ty, Type::List(_)))
                else {
                    return self.reject(self.mismatch(&right, &left.ty));
                };
                let (op, ty) = match how {
                    Arithmetic::Add => (ListOp::Join, ty),
                    _ => (ListOp::Without, self.summed_type(&ty)),
                };
                return Expr::op(
                    Op::List(op),
                    [left, right].map(|side| self.convert(side, &ty)),
                    ty,
                    span,
                );
            }
            _ => {}
        }
        let [left, right] = [left, right].map(|side| self.amount_operand(side, verb));
        let ty = match (how, &left.ty, &right.ty) {
            (_, Type::Error, _) | (_, _, Type::Error) => return Expr::error(span),
            (Arithmetic::Divide, Type::Int, Type::Int) => {
                return Expr::op(Op::Whole(how), [left, right], Type::Number, span);
            }
            (_, Type::Int | Type::Never, Type::Int | Type::Never) if how != Arithmetic::Divide => {
                return Expr::op(Op::Whole(how), [left, right], Type::Int, span);
            }
            (Arithmetic::Multiply, a, b) => Dimension::product(a, b, 1),
            (Arithmetic::Divide, a, b) => Dimension::product(a, b, -1),
            (_, a, b) => match self.join(a, b) {
                Some(ty) => ty,
                None => {
                    let message = format!("I cannot {verb} {} and {}", self.a(a), self.a(b));
                    return self.unlike_operands(message, &left, &right, span);
                }
            },
        };
        if let Type::Measure(dimension) = &ty
            && dimension.powers().iter().any(|(_, power)| power.abs() > limits::MEASURE_POWER)
        {
            let message = format!(
                "This multiplies a measure by itself too often: the limit is {}",
                limits::MEASURE_POWER
            );
            return self.reject(Diagnostic::error("type-too-large", message).at(span));
        }
        let as_fraction = |side: Expr| {
            if side.ty == Type::Int { self.convert(side, &Type::Number) } else { side }
        };
        Expr::op(Op::Fraction(how), [left, right].map(as_fraction), ty, span)
    }

    fn repeat(&mut self, list: Expr, times: Expr, times_first: bool, span: Span) -> Expr {
        let mut steps = Vec::new();
        let ty = list.ty.clone();
        let mut times = self.convert(times, &Type::Int);
        if times_first {
            times = self.hold(times, &mut steps);
        }
        Expr::op(Op::List(ListOp::Repeat), [list, times], ty, span).after(steps)
    }

    fn otherwise(
        &mut self,
        left: &tree::Expr,
        right: &tree::Expr,
        want: &Want,
        span: Span,
    ) -> Expr {
        let value = self.value(left, &Want::like(want.hint()));
        let present = value.ty.present().clone();
        let fallback =
            self.value(right, &Want::like(Some(&present).filter(|ty| **ty != Type::Never)));
        if !matches!(value.ty, Type::Optional(_) | Type::Error) {
            let message = format!(
                "This is never `none`, so `otherwise` does nothing: it is {}",
                self.a(&present)
            );
            let needs_brackets = matches!(left.kind, ExprKind::Binary(..));
            let help = needs_brackets
                .then(|| "Put brackets around the part that `otherwise` is for.".to_owned());
            self.report(
                Diagnostic::warning("needless-otherwise", message).at(left.span).maybe_help(help),
            );
            return value;
        }
        let mut steps = Vec::new();
        let held = self.hold(value, &mut steps);
        let (branches, ty) = self.unify(vec![held.clone().typed(present), fallback], "value");
        match <[Expr; 2]>::try_from(branches) {
            Ok([present, fallback]) => {
                held.is_none().choose(fallback, present).typed(ty).after(steps)
            }
            Err(_) => Expr::error(span),
        }
    }
}

pub fn negative(value: Expr, span: Span) -> Expr {
    let ty = value.ty.clone();
    let op = if ty.is_fraction() { Op::Fraction } else { Op::Whole };
    Expr::op(op(Arithmetic::Subtract), [Expr::constant(0, ty.clone(), span), value], ty, span)
}
