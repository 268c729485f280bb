//! A sum of dice that a reader could take for one pool.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{Binary, Expr, ExprKind};

use crate::check::Checker;

/// The functions that pick among the dice of a pool, or compare them.
const READERS: [&str; 7] =
    ["highest", "lowest", "drop_highest", "drop_lowest", "count", "largest_set", "longest_run"];

fn is_dice(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Dice { .. })
}

/// The left side of a dot, and the name on its right.
fn dotted(expr: &Expr) -> Option<(&Expr, &str)> {
    match &expr.kind {
        ExprKind::Field(receiver, name) | ExprKind::Call { receiver: Some(receiver), name, .. } => {
            Some((receiver, &name.text))
        }
        _ => None,
    }
}

/// The dice that a sum ends with, in order.
fn last_dice(mut sum: &Expr) -> Vec<&Expr> {
    let mut dice = Vec::new();
    while let ExprKind::Binary(Binary::Add, left, right) = &sum.kind
        && is_dice(right)
    {
        dice.push(&**right);
        sum = left;
    }
    dice.extend(is_dice(sum).then_some(sum));
    dice.reverse();
    dice
}

impl Checker<'_> {
    /// `1d6 + 1d8.highest(1)`
    pub(super) fn object_to_mixed_dice(&mut self, written: &Expr) {
        let ExprKind::Binary(Binary::Add, left, right) = &written.kind else { return };
        let innermost =
            std::iter::successors(dotted(right), |(receiver, _)| dotted(receiver)).last();
        let Some((dice, reader)) = innermost.filter(|it| is_dice(it.0) && READERS.contains(&it.1))
        else {
            return;
        };
        let before = last_dice(left);
        if before.is_empty() {
            return;
        }
        let all =
            Vec::from_iter(before.into_iter().chain([dice]).map(|dice| self.excerpt(dice.span)))
                .join(", ");
        let reading = self.excerpt(enfilade_grammar::Span { start: dice.span.end, ..right.span });
        let (dice, alone) = (self.excerpt(dice.span), self.excerpt(right.span));
        let message = format!(
            "It is not clear whether `{reader}` is of all these dice, or only of the {dice}"
        );
        let help = format!(
            "For all of them, write `pooled({all}){reading}`. For only those, write `({alone})`."
        );
        self.report(Diagnostic::objection("mixed-dice", message).at(written.span).help(help));
    }
}
