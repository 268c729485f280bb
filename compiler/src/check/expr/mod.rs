//! Expressions: the dispatch, and the literals.

mod arguments;
mod branch;
mod call;
mod dice;
mod expect;
mod field;
mod looping;
mod mixed_dice;
mod modified_range;
mod name;
mod operator;
mod statement;

pub use arguments::{Argument, Value, places};
pub use modified_range::Needed;
pub use operator::negative;

use enfilade_geometry::hex::Hex;
use enfilade_grammar::tree::{self, ExprKind, Numeral, TextPart};
use enfilade_grammar::{Diagnostic, Span, with_stack_room};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::{Integer, NONE, Natural, Rational, RuntimeError, Type};

use super::{Checker, Want};
use crate::limits;
use crate::program::{Expr, Kind, Note};

impl Checker<'_> {
    pub(super) fn infer(&mut self, written: &tree::Expr) -> Expr {
        self.expr(written, &Want::Anything)
    }

    pub(super) fn check(&mut self, written: &tree::Expr, ty: &Type) -> Expr {
        self.expr(written, &Want::Exactly(ty.clone()))
    }

    /// As [`Checker::check`]; `what` is the thing being given a value, should it break a bound.
    pub(super) fn check_for(&mut self, written: &tree::Expr, ty: &Type, what: &str) -> Expr {
        let value = self.check(written, &ty.unbounded());
        self.convert_for(value, ty, what)
    }

    pub(super) fn expr(&mut self, written: &tree::Expr, want: &Want) -> Expr {
        if !self.has_room(written.span) || self.check_for_modifier(written, want) {
            return Expr::error(written.span);
        }
        let first_local = self.scope.locals.len();
        let checked = with_stack_room(|| match &written.kind {
            // These hand `want` on to their branches, so that an error points inside them.
            ExprKind::Block(statements) => self.block(statements, want, written.span),
            ExprKind::If(..) => self.if_else(written, want),
            ExprKind::Match(subject, arms) => self.match_arms(subject, arms, want, written.span),
            _ => {
                let value = self.operand(written, want);
                self.deliver(value, written, want)
            }
        });
        self.note_meaning(written, &checked);
        self.note_expression(written, &checked, first_local);
        checked
    }

    /// Whether one more expression is within the limits. Going past them is reported once.
    fn has_room(&mut self, span: Span) -> bool {
        let scope = &mut self.scope;
        scope.size += 1;
        if scope.is_too_large || self.has_given_up {
            return false;
        }
        let (limit, things) = match scope.in_sight.len() + scope.unfinished {
            _ if scope.size > limits::RULE_SIZE => (limits::RULE_SIZE, "expressions"),
            held if held > limits::VALUES_HELD => (limits::VALUES_HELD, "values in use at once"),
            _ => return true,
        };
        scope.is_too_large = true;
        let message = format!("This is too long: the limit is {limit} {things}");
        self.report(
            Diagnostic::error("rule-too-long", message)
                .at(span)
                .help("Split it into several rules."),
        );
        false
    }

    pub(super) fn deliver(&mut self, value: Expr, written: &tree::Expr, want: &Want) -> Expr {
        match want {
            Want::Exactly(ty) => self.convert(value, ty),
            Want::Effect => self.discard(value, written),
            Want::Anything | Want::Like(_) => value,
        }
    }

    fn operand(&mut self, written: &tree::Expr, want: &Want) -> Expr {
        self.object_to_mixed_dice(written);
        let span = written.span;
        match &written.kind {
            ExprKind::Number(numeral) => self.numeral(numeral, want, span),
            ExprKind::Bool(truth) => Expr::truth(*truth, span),
            ExprKind::None => Expr::constant(NONE, Type::Never.optional(), span),
            ExprKind::Text(parts) => {
                self.titled_place(parts, want, span).unwrap_or_else(|| self.text(parts, span))
            }
            ExprKind::Name(name) => self.name(name, want, span),
            ExprKind::Bracketed(inner) => {
                let want = if let Want::Effect = want { &Want::Anything } else { want };
                self.expr(inner, want)
            }
            ExprKind::Tuple(parts) => self.tuple(parts, want, span),
            ExprKind::List(items) => self.list(items, want, span),
            ExprKind::Measure(amount, unit) => self.measure(amount, unit, span),
            ExprKind::Dice { count, die } => self.dice(count.as_deref(), die, want, span),
            ExprKind::Unary(op, operand) => self.unary(*op, operand, want, span),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, want, span),
            ExprKind::As(value, target) => self.as_kind(value, target, span),
            ExprKind::Field(receiver, name) => self.field(receiver, name, want, span),
            ExprKind::Index(list, place) => self.index(list, place, span),
            ExprKind::Call { receiver, name, arguments } => {
                self.written_call(receiver.as_deref(), name, arguments, want, span)
            }
            ExprKind::Lambda(..) => self.reject(
                Diagnostic::error("misplaced-function", "`x => ...` cannot be used here")
                    .at(span)
                    .help(
                        "It is for functions of lists, such as `where` or `map`. A pool's \
                         functions take a range, such as `4+`.",
                    ),
            ),
            ExprKind::Let { mutable, binder, binding } => {
                self.let_binding(*mutable, binder, binding).at(span)
            }
            ExprKind::Assign(target, op, value) => self.assign(target, *op, value, span),
            ExprKind::For(binder, items, body) => self.for_loop(binder, items, body),
            ExprKind::While(condition, body) => self.while_loop(condition, body, span),
            ExprKind::Break => self.leave_lap(Kind::Break, span),
            ExprKind::Continue => self.leave_lap(Kind::Continue, span),
            ExprKind::Return(value) => self.return_value(value.as_deref(), span),
            ExprKind::Log(text) => {
                Expr::statement(Kind::Note(Note::Log), [self.check(text, &Type::Text)], span)
            }
            ExprKind::Expect(claim) => self.expect(claim),
            ExprKind::Block(_) | ExprKind::If(..) | ExprKind::Match(..) => self.expr(written, want),
            ExprKind::Unwrap(..) | ExprKind::Error => Expr::error(span),
        }
    }

    fn numeral(&mut self, numeral: &Numeral, want: &Want, span: Span) -> Expr {
        if numeral.whole && want.value_hint() == Some(&Type::Hex) {
            let hex = Hex::parse(&numeral.top).map(Hex::number).map_err(Into::into);
            return self.stored(hex, Type::Hex, span);
        }
        let Some(number) = numeral_value(numeral) else {
            return self.fault(*RuntimeError::division_by_zero(), span);
        };
        match i64::try_from(number.numerator()) {
            Ok(whole) if numeral.whole => Expr::constant(whole, Type::Int, span),
            Err(_) if numeral.whole && want.hint() != Some(&Type::Number) => {
                self.fault(*RuntimeError::overflow(), span)
            }
            _ => self.number(&number, Type::Number, span),
        }
    }

    fn text(&mut self, parts: &[TextPart], span: Span) -> Expr {
        let parts = parts.iter().map(|part| match part {
            TextPart::Plain(text) => {
                let word = self.heap.store_text(text);
                self.stored(word, Type::Text, span)
            }
            TextPart::Value(value) => {
                let value = self.value(value, &Want::Anything);
                self.summed(value)
            }
        });
        Expr::text(parts.collect::<Vec<_>>(), span)
    }

    /// An expression that must give something.
    pub(super) fn value(&mut self, written: &tree::Expr, want: &Want) -> Expr {
        let value = self.expr(written, want);
        if value.ty != Type::Nothing {
            return value;
        }
        let help = match written.kind {
            ExprKind::If(..) => "Give the `if` an `else`.",
            ExprKind::Call { .. } => {
                "A rule that gives a value says so in its first line, with `-> Int` or the like."
            }
            _ => "End with the value to give.",
        };
        self.reject(
            Diagnostic::error("no-value", "This does not give a value").at(written.span).help(help),
        )
    }

    fn tuple(&mut self, parts: &[tree::Expr], want: &Want, span: Span) -> Expr {
        let hints =
            want.hint().filter(|hint| matches!(hint, Type::Tuple(_))).map_or(&[][..], Type::parts);
        let is_exact = matches!(want, Want::Exactly(_)) && hints.len() == parts.len();
        let parts = parts.iter().enumerate().map(|(index, part)| match hints.get(index) {
            Some(hint) if is_exact => self.check(part, &hint.unbounded()),
            hint => self.value(part, &Want::like(hint)),
        });
        let parts: Vec<Expr> = parts.collect();
        let ty =
            self.within_size(Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect()), span);
        Expr::op(Op::Build, parts, ty, span)
    }

    fn list(&mut self, items: &[tree::Expr], want: &Want, span: Span) -> Expr {
        let hint =
            if let Some(Type::List(item)) = want.hint() { Some(item.unbounded()) } else { None };
        let mut want = match (want, hint) {
            (Want::Exactly(_), Some(item)) => Want::Exactly(item),
            (_, hint) => Want::like(hint.as_ref()),
        };
        let (mut values, unfinished) = (Vec::new(), self.scope.unfinished);
        for item in items {
            let value = self.value(item, &want);
            self.scope.unfinished += usize::from(!value.is_plain());
            if matches!(want, Want::Anything) && *value.ty.present() != Type::Never {
                want = Want::like(Some(&value.ty));
            }
            values.push(value);
        }
        self.scope.unfinished = unfinished;
        let (values, item) = self.unify(values, "item");
        Expr::op(Op::Build, values, self.within_size(item.list(), span), span)
    }

    /// Converts `values` to one type. Each is a `thing`: an item, a branch.
    pub(super) fn unify(&mut self, values: Vec<Expr>, thing: &str) -> (Vec<Expr>, Type) {
        let mut ty = Type::Never;
        let mut first = None;
        for value in &values {
            let Some(joined) = self.join(&ty, &value.ty) else {
                let message = format!(
                    "This {thing} is {}, but an earlier one is {}",
                    self.a(&value.ty),
                    self.a(&ty)
                );
                let error = Diagnostic::error("mixed-types", message).at(value.span);
                let error =
                    first.into_iter().fold(error, |error, at| error.label(at, "the earlier one"));
                self.report(error.maybe_help(self.remedy(value, &ty)));
                return (Vec::new(), Type::Error);
            };
            first = first.or((value.ty != Type::Never).then_some(value.span));
            ty = joined;
        }
        (values.into_iter().map(|value| self.convert(value, &ty)).collect(), ty)
    }

    fn index(&mut self, list: &tree::Expr, place: &tree::Expr, span: Span) -> Expr {
        let (list, place) = (self.infer(list), self.check(place, &Type::Int));
        let help = match &list.ty {
            Type::List(item) => {
                let item = (**item).clone();
                return Expr::op(Op::List(ListOp::Item), [list, place], item, span);
            }
            Type::Error => return list,
            Type::Tuple(_) => Some("Take a tuple apart with `let (a, b) = ...`.".to_owned()),
            Type::Pool(_) => Some(
                "The dice in a pool have no order. Use `sorted`, `highest` or `lowest`.".to_owned(),
            ),
            other => self.remedy(&list, other.present()),
        };
        let message = format!("Only a list has numbered items, and this is {}", self.a(&list.ty));
        self.reject(Diagnostic::error("not-a-list", message).at(list.span).maybe_help(help))
    }
}

fn numeral_value(Numeral { top, bottom, .. }: &Numeral) -> Option<Rational> {
    let bottom = bottom.parse::<Natural>().ok().filter(|bottom| !bottom.is_zero())?;
    Some(Rational::from_parts(top.parse::<Integer>().ok()?, bottom))
}

/// The value of a number written out with no sign.
pub fn literal_number(written: &tree::Expr) -> Option<Rational> {
    if let ExprKind::Number(numeral) = &written.unbracketed().kind {
        numeral_value(numeral)
    } else {
        None
    }
}
