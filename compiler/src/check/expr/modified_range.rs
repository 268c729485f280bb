//! `4+ - 1`, which a wargamer means as "4+, with -1 to the roll", and which reads as the sum 3.
//!
//! Reporting it changes no code: the expression goes on meaning the sum.

use enfilade_grammar::tree::{self, Binary, ExprKind, Unary};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_values::Type;

use crate::check::{Checker, Want};

const CODE: &str = "modified-range";

/// What is called for where a range with a modifier is written, which decides the advice.
#[derive(Clone, Copy, PartialEq)]
pub enum Needed {
    Range,
    Number,
    Either,
}

/// A sum whose first `+` touches what is before it.
struct TouchingSum<'e> {
    target: &'e tree::Expr,
    /// Each later term: whether it is taken off, and where it is without its own sign.
    modifiers: Vec<(bool, Span)>,
    /// Whether a sign follows the `+`, as in `4+-1` and `4+(-1)`.
    has_sign: bool,
    /// Whether a space follows the `+`, as in `4+ 1`.
    has_space: bool,
}

impl TouchingSum<'_> {
    fn has_written_target(&self) -> bool {
        self.target.is_literal_number() || self.target.is_literal_measure()
    }
}

/// Whether the sign that `term` begins with is a minus, and what follows that sign.
fn leading_sign(mut term: &tree::Expr) -> Option<(bool, &tree::Expr)> {
    while let ExprKind::Binary(_, left, _) = &term.kind {
        term = left;
    }
    match &term.kind {
        ExprKind::Unary(op @ (Unary::Minus | Unary::Plus), rest) => {
            Some((*op == Unary::Minus, rest))
        }
        _ => None,
    }
}

impl Checker<'_> {
    /// In a pattern, a table's result, or anywhere else that `4+` itself is at home.
    pub(in crate::check) fn check_range_for_modifier(
        &mut self,
        written: &tree::Expr,
        needed: Needed,
    ) -> bool {
        let sum = self.touching_sum(written).filter(|sum| match sum.has_written_target() {
            true => sum.has_sign || sum.has_space,
            false => sum.has_sign && needed == Needed::Range,
        });
        sum.map(|sum| self.report_modified_range(&sum, needed, written.span)).is_some()
    }

    /// Looks at any expression. Gives true if it is this slip, in a place that no sum could fit.
    pub(super) fn check_for_modifier(&mut self, written: &tree::Expr, want: &Want) -> bool {
        let needed = match (want.hint(), &written.kind) {
            (_, ExprKind::Let { binding, .. }) if binding.ty.is_none() => {
                self.check_number_for_modifier(&binding.value, Needed::Either);
                return false;
            }
            (_, ExprKind::Binary(op, left, right))
                if op.is_comparison() && !matches!(op, Binary::Is | Binary::IsNot) =>
            {
                self.check_number_for_modifier(left, Needed::Number);
                self.check_number_for_modifier(right, Needed::Number);
                return false;
            }
            (_, kind) if !matches!(kind, ExprKind::Binary(Binary::Add | Binary::Subtract, ..)) => {
                return false;
            }
            (Some(Type::Range(_)), _) => {
                return self.check_range_for_modifier(written, Needed::Range);
            }
            (Some(_), _) => Needed::Number,
            // A sum that is asked for by itself on the command line is nobody's target number.
            (None, _) if self.rules.layer_of(written.span.file) == self.rules.layers.len() => {
                return false;
            }
            (None, _) => Needed::Either,
        };
        self.check_number_for_modifier(written, needed);
        false
    }

    fn check_number_for_modifier(&mut self, written: &tree::Expr, needed: Needed) {
        let sum = self.touching_sum(written).filter(|sum| sum.has_written_target() && sum.has_sign);
        if let Some(sum) = sum {
            self.report_modified_range(&sum, needed, written.span);
        }
    }

    fn touching_sum<'e>(&self, written: &'e tree::Expr) -> Option<TouchingSum<'e>> {
        let mut target = written;
        let mut terms = Vec::new();
        while let ExprKind::Binary(op @ (Binary::Add | Binary::Subtract), left, right) =
            &target.kind
        {
            terms.push((*op == Binary::Subtract, &**right));
            target = left;
        }
        let (_, first) = *terms.last()?;
        let gap = Span { start: target.span.end, end: first.span.start, ..written.span };
        let has_space = !self.files.slice(gap).strip_prefix('+')?.is_empty();
        let terms = terms.iter().rev().map(|&(is_taken_off, term)| match term.unbracketed() {
            number if number.is_literal_number() => (is_taken_off, number),
            _ => (is_taken_off, term),
        });
        let modifiers = terms.map(|(is_taken_off, term)| match leading_sign(term) {
            Some((is_minus, rest)) => (is_taken_off != is_minus, rest.span.to(term.span)),
            None => (is_taken_off, term.span),
        });
        let has_sign = leading_sign(first.unbracketed()).is_some();
        Some(TouchingSum { target, modifiers: modifiers.collect(), has_sign, has_space })
    }

    fn report_modified_range(&mut self, sum: &TouchingSum, needed: Needed, span: Span) {
        // A pattern is checked as a value too, and a long sum as each of its beginnings.
        let is_the_same = |earlier: &Diagnostic| {
            let start = |span: Span| (span.file, span.start);
            earlier.code == CODE && earlier.span().map(start) == Some(start(span))
        };
        if self.diagnostics.iter().rev().take(2).any(is_the_same) {
            return;
        }
        let target = self.excerpt(sum.target.span);
        let terms = |signs: [&str; 2]| -> String {
            let each = sum.modifiers.iter().map(|&(is_taken_off, term)| {
                format!("{}{}", signs[usize::from(is_taken_off)], self.excerpt(term))
            });
            each.collect()
        };
        let modifier = terms([" +", " -"]);
        let total = target.clone() + &terms([" + ", " - "]);
        // A penalty to the roll raises the number that is needed.
        let (number, range) = match self.whole_number_needed(sum) {
            Some(number) => (number.to_string(), format!("{number}+")),
            None => {
                let number = target.clone() + &terms([" - ", " + "]);
                (number.clone(), format!("at least {number}"))
            }
        };
        let advice = match needed {
            Needed::Range => {
                format!("write `{range}`. For one number alone, write `exactly {total}`")
            }
            Needed::Number => {
                format!("the number needed is `{number}`. For the sum, write `({total})`")
            }
            Needed::Either => format!(
                "write `{range}`, or `{number}` for the number needed. For the sum, write `{total}`"
            ),
        };
        let message = format!("This could be `{target}+` with a modifier, or a sum");
        let help = format!("For {target}+ with{modifier} to the roll, {advice}.");
        self.report(Diagnostic::objection(CODE, message).at(span).help(help));
    }

    /// What the dice must show, if the target and its modifiers are all written as whole numbers.
    fn whole_number_needed(&self, sum: &TouchingSum) -> Option<i64> {
        let whole = |span| self.files.slice(span).parse::<i64>().ok();
        sum.modifiers.iter().try_fold(whole(sum.target.span)?, |needed, &(is_taken_off, term)| {
            needed.checked_add(if is_taken_off {
                whole(term)?
            } else {
                whole(term)?.checked_neg()?
            })
        })
    }
}
