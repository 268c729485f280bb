//! Operands and operators, nested by precedence.

use std::cell::RefCell;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::{Builder, Pair, Parts, Rule};
use crate::tree::*;
use crate::words::instead_of_reserved;
use crate::{Diagnostic, ambiguity};

/// Loosest first.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    use Rule::*;
    let leading = Op::prefix;
    let trailing = Op::postfix;
    let between = |op| Op::infix(op, Assoc::Left);
    let one_ended = leading(up_to) | leading(at_least) | leading(under) | leading(over);
    let access = trailing(call) | trailing(index) | trailing(member_access);
    PrattParser::new()
        .op(between(or))
        .op(between(and))
        .op(leading(not))
        .op(between(comparison) | between(is) | between(is_not) | between(is_about))
        .op(between(otherwise))
        .op(between(range) | one_ended | leading(exactly) | trailing(or_more))
        .op(trailing(convert))
        .op(between(add) | between(subtract))
        .op(between(multiply) | between(divide))
        .op(leading(minus) | leading(plus))
        .op(access | trailing(dice) | trailing(unit))
});

impl<'a> Builder<'a> {
    pub(super) fn expr(&mut self, pair: Pair<'a>) -> Expr {
        let span = self.span(&pair);
        let pairs = pair.into_inner();
        // Operands and operators alternate, so this counts each operator about once.
        let levels = pairs.clone().filter(|pair| !is_operand(pair.as_rule())).count();
        self.deeper(levels + 1, span, |builder| {
            let builder = RefCell::new(builder);
            let mut parser = PRECEDENCE
                .map_primary(|pair| builder.borrow_mut().primary(pair))
                .map_prefix(|op, operand| builder.borrow_mut().prefix(&op, operand))
                .map_postfix(|operand, op| builder.borrow_mut().postfix(operand, op))
                .map_infix(|left, op, right| builder.borrow_mut().infix(left, &op, right));
            parser.parse(pairs)
        })
    }

    /// The expression inside a pair that holds nothing else.
    pub(super) fn inner_expr(&mut self, pair: Pair<'a>) -> Expr {
        self.expr(Parts::of(pair).required())
    }

    pub(super) fn exprs(&mut self, parts: &mut Parts<'a>) -> Vec<Expr> {
        parts.repeated(Rule::expr).map(|pair| self.expr(pair)).collect()
    }

    fn primary(&mut self, pair: Pair<'a>) -> Expr {
        let span = self.span(&pair);
        let kind = match (pair.as_rule(), pair.as_str()) {
            (Rule::number, _) => return self.number(&pair),
            (Rule::text, _) => return self.text(pair),
            (Rule::block, _) => return self.block(pair),
            (Rule::if_, _) => return self.if_chain(pair),
            (Rule::time_of_day, _) => self.time_of_day(&pair),
            (Rule::die, _) => ExprKind::Dice { count: None, die: self.die(pair) },
            (Rule::list, _) => ExprKind::List(self.exprs(&mut Parts::of(pair))),
            (Rule::brackets, _) => <[Expr; 1]>::try_from(self.exprs(&mut Parts::of(pair)))
                .map_or_else(ExprKind::Tuple, |[only]| ExprKind::Bracketed(Box::new(only))),
            (Rule::match_, _) => {
                let mut parts = Parts::of(pair);
                let subject = Box::new(self.expr(parts.required()));
                ExprKind::Match(subject, parts.map(|arm| self.arm(arm)).collect())
            }
            (Rule::return_, _) => {
                ExprKind::Return(self.exprs(&mut Parts::of(pair)).pop().map(Box::new))
            }
            (_, "true") => ExprKind::Bool(true),
            (_, "false") => ExprKind::Bool(false),
            (_, "none") => ExprKind::None,
            (_, "break") => ExprKind::Break,
            (_, "continue") => ExprKind::Continue,
            (_, name) => ExprKind::Name(name.to_owned()),
        };
        Expr { kind, span }
    }

    fn die(&mut self, pair: Pair<'a>) -> Die {
        let inner = Parts::of(pair).required();
        match inner.as_rule() {
            Rule::sides => Die::Sides(inner.as_str()[1..].to_owned()),
            _ => Die::Faces(Box::new(self.expr(inner))),
        }
    }

    fn prefix(&mut self, op: &Pair<'a>, operand: Expr) -> Expr {
        let operator = match op.as_rule() {
            Rule::minus => Unary::Minus,
            Rule::plus => Unary::Plus,
            Rule::not => Unary::Not,
            Rule::up_to => Unary::UpTo,
            Rule::under => Unary::Under,
            Rule::over => Unary::Over,
            Rule::at_least => Unary::AtLeast,
            _ => Unary::Exactly,
        };
        let span = self.span(op).to(operand.span);
        Expr { kind: ExprKind::Unary(operator, Box::new(operand)), span }
    }

    fn postfix(&mut self, operand: Expr, op: Pair<'a>) -> Expr {
        let op_span = self.span(&op);
        let operand = Box::new(operand);
        let span = operand.span.to(op_span);
        let kind = match op.as_rule() {
            Rule::call => return self.call(*operand, op),
            Rule::or_more => ExprKind::Unary(Unary::AtLeast, operand),
            Rule::index => ExprKind::Index(operand, Box::new(self.inner_expr(op))),
            Rule::member_access => ExprKind::Field(operand, self.name(Parts::of(op).required())),
            Rule::convert => ExprKind::As(operand, self.name(Parts::of(op).required())),
            Rule::dice if matches!(operand.kind, ExprKind::Error) => return *operand,
            Rule::dice => {
                if let Some(error) = ambiguity::count_and_die(self.files, &operand, op_span) {
                    return self.reject(error);
                }
                ExprKind::Dice { count: Some(operand), die: self.die(Parts::of(op).required()) }
            }
            _ => {
                let unit = match op.as_str() {
                    "\"" | "″" => "in",
                    "°" => "deg",
                    word => word,
                };
                if let Some(lower) = Some(unit.to_lowercase())
                    .filter(|lower| lower != unit && instead_of_reserved(lower).is_some())
                {
                    let error =
                        Diagnostic::error("syntax", format!("I do not know the word `{unit}`"))
                            .at(op_span);
                    return self.reject(error.help(format!("Write `{lower}` in small letters.")));
                }
                self.units.push(unit.to_owned());
                ExprKind::Measure(operand, Name { text: unit.to_owned(), span: op_span })
            }
        };
        Expr { kind, span }
    }

    fn call(&mut self, callee: Expr, call: Pair<'a>) -> Expr {
        let span = callee.span.to(self.span(&call));
        let (receiver, name) = match callee.kind {
            ExprKind::Name(text) => (None, Name { text, span: callee.span }),
            ExprKind::Field(receiver, name) => (Some(receiver), name),
            ExprKind::Error => return callee,
            _ => {
                let callee_text = self.files.excerpt(callee.span);
                let message = format!("`{callee_text}` is not a rule, so it cannot take brackets");
                let help = format!("To multiply, write `{callee_text} * (...)`.");
                return self.reject(Diagnostic::error("not-callable", message).at(span).help(help));
            }
        };
        let arguments = self.arguments(call);
        Expr { kind: ExprKind::Call { receiver, name, arguments }, span }
    }

    pub(super) fn arguments(&mut self, call: Pair<'a>) -> Vec<Argument> {
        let arguments: Vec<Argument> =
            Parts::of(call).map(|argument| self.argument(argument)).collect();
        // `f(1,300)` is two inputs, but `men: 1,300 men` is not.
        let pairs =
            arguments.windows(2).filter(|pair| pair[0].label.is_some() && pair[1].label.is_none());
        self.diagnostics.extend(
            pairs.filter_map(|pair| {
                ambiguity::thousands(self.files, &pair[0].value, &pair[1].value)
            }),
        );
        arguments
    }

    fn argument(&mut self, pair: Pair<'a>) -> Argument {
        let mut parts = Parts::of(pair);
        let label = parts.optional(Rule::label).map(|label| self.label(label));
        let lambda = parts.optional(Rule::lambda).map(|lambda| self.lambda(lambda));
        Argument { label, value: lambda.unwrap_or_else(|| self.expr(parts.required())) }
    }

    pub(super) fn lambda(&mut self, pair: Pair<'a>) -> Expr {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let binder = self.binder(parts.required());
        let body = self.expr(parts.required());
        Expr { kind: ExprKind::Lambda(binder, Box::new(body)), span }
    }

    fn infix(&mut self, mut left: Expr, op: &Pair<'a>, right: Expr) -> Expr {
        let operator = binary(op);
        if [&left, &right].iter().any(|side| matches!(side.kind, ExprKind::Error)) {
            return Expr { kind: ExprKind::Error, span: left.span.to(right.span) };
        }
        if let Some(error) = ambiguity::around_operator(self.files, &left, operator, &right) {
            return self.reject(error);
        }
        let span = left.span.to(right.span);
        if operator == Binary::Range && left.is_literal_number() && right.is_literal_measure() {
            left = with_unit_of(&right, left);
        }
        Expr { kind: ExprKind::Binary(operator, Box::new(left), Box::new(right)), span }
    }
}

/// In `6..12in` the unit covers both ends.
fn with_unit_of(measure: &Expr, amount: Expr) -> Expr {
    match &measure.kind {
        ExprKind::Measure(_, unit) => {
            Expr { span: amount.span, kind: ExprKind::Measure(Box::new(amount), unit.clone()) }
        }
        ExprKind::Unary(_, inner) => with_unit_of(inner, amount),
        _ => amount,
    }
}

fn is_operand(rule: Rule) -> bool {
    matches!(rule, Rule::number | Rule::variable | Rule::die | Rule::brackets)
}

fn binary(op: &Pair) -> Binary {
    match (op.as_rule(), op.as_str()) {
        (Rule::add, _) => Binary::Add,
        (Rule::subtract, _) => Binary::Subtract,
        (Rule::multiply, _) => Binary::Multiply,
        (Rule::divide, _) => Binary::Divide,
        (Rule::range, _) => Binary::Range,
        (Rule::otherwise, _) => Binary::Otherwise,
        (Rule::is, _) => Binary::Is,
        (Rule::is_not, _) => Binary::IsNot,
        (Rule::is_about, _) => Binary::IsAbout,
        (Rule::and, _) => Binary::And,
        (Rule::or, _) => Binary::Or,
        (_, "==") => Binary::Equal,
        (_, "!=") => Binary::NotEqual,
        (_, "<") => Binary::Less,
        (_, "<=") => Binary::LessOrEqual,
        (_, ">") => Binary::Greater,
        _ => Binary::GreaterOrEqual,
    }
}
