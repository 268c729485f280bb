//! Text that parses, but that a wargamer could take two ways. Each error offers both readings.

use crate::tree::{Binary, Expr, ExprKind, Unary};
use crate::{Diagnostic, Files, Span};

pub fn count_and_die(files: &Files, count: &Expr, die: Span) -> Option<Diagnostic> {
    let number = files.excerpt(count.span);
    let sides = files.excerpt(die);
    let span = count.span.to(die);
    match &count.kind {
        ExprKind::Number(_) if !count.span.touches(die) => Some(
            Diagnostic::error("spaced-count", "A number of dice must touch its die").at(span).help(
                format!(
                    "Write `{number}{sides}` for that many dice, or `{number} * {sides}` to \
                     multiply one."
                ),
            ),
        ),
        _ => None,
    }
}

pub fn around_operator(files: &Files, left: &Expr, op: Binary, right: &Expr) -> Option<Diagnostic> {
    let span = left.span.to(right.span);
    let text = |start: usize, end: usize| files.excerpt(Span { start, end, ..span });
    let two_readings = |code, message: &str, first: String, second: String| {
        Some(
            Diagnostic::error(code, message)
                .at(span)
                .help(format!("Write `{first}` or `{second}`.")),
        )
    };
    if matches!(op, Binary::Is | Binary::IsNot)
        && matches!(right.kind, ExprKind::Binary(Binary::Subtract, ..))
        && let Some(error) = dash_or_slash(files, right)
    {
        return Some(error);
    }
    if let ExprKind::Binary(earlier, _, middle) = &left.kind
        && earlier.is_comparison()
        && op.is_comparison()
    {
        let first = files.excerpt(left.span);
        let second = text(middle.span.start, span.end);
        let is_between = ![op, *earlier].iter().any(|op| matches!(op, Binary::Is | Binary::IsNot));
        let help = if is_between {
            format!("Write `{first} and {second}`.")
        } else {
            format!("Put brackets around `{first}`.")
        };
        let error = Diagnostic::error("chained-comparison", "Comparisons cannot be chained");
        return Some(error.at(span).help(help));
    }
    if let ExprKind::Binary(inner, fallback, _) = &right.kind
        && op == Binary::Otherwise
        && inner.is_arithmetic()
        && !right.is_literal_number()
    {
        let mut first = fallback;
        while let ExprKind::Binary(_, earlier, _) = &first.kind {
            first = earlier;
        }
        return two_readings(
            "arithmetic-after-otherwise",
            "Arithmetic after `otherwise` needs brackets",
            format!(
                "({}) {}",
                text(span.start, first.span.end),
                text(first.span.end, span.end).trim()
            ),
            format!("{}({})", text(span.start, right.span.start), files.excerpt(right.span)),
        );
    }
    let (count, dice) = leading_dice(right).filter(|_| op.is_arithmetic())?;
    let die = text(count.span.end, dice.end);
    let counted = text(span.start, count.span.end);
    let before = text(span.start, count.span.start);
    if die.starts_with(char::is_whitespace) {
        return two_readings(
            "spaced-count",
            "It is not clear how many dice this rolls",
            format!("({counted}){die}"),
            format!("{before}({})", files.excerpt(dice)),
        );
    }
    if op == Binary::Divide && left.is_literal_number() && left.span.end + 1 == count.span.start {
        return two_readings(
            "fraction-of-a-die",
            "This could be part of one die, or a division by several",
            format!("{die} * {counted}"),
            format!("{before}({})", files.excerpt(dice)),
        );
    }
    None
}

/// The count and the extent of the dice that `expr` begins with.
fn leading_dice(mut expr: &Expr) -> Option<(&Expr, Span)> {
    loop {
        expr = match &expr.kind {
            ExprKind::Dice { count, .. } => return Some((count.as_ref()?, expr.span)),
            ExprKind::Binary(_, first, _)
            | ExprKind::Measure(first, _)
            | ExprKind::Field(first, _)
            | ExprKind::Index(first, _)
            | ExprKind::Call { receiver: Some(first), .. } => first,
            _ => return None,
        };
    }
}

/// Printed charts write `10-11` for a range, `16 / 2` for a pair of figures, and `1,000`.
pub fn in_cell(files: &Files, values: &[Expr]) -> Option<Diagnostic> {
    values
        .iter()
        .find_map(|value| dash_or_slash(files, value))
        .or_else(|| values.windows(2).find_map(|pair| thousands(files, &pair[0], &pair[1])))
}

pub fn dash_or_slash(files: &Files, value: &Expr) -> Option<Diagnostic> {
    let is_literal = |expr: &Expr| expr.is_literal_number() || expr.is_literal_measure();
    let ExprKind::Binary(op, left, right) = &value.kind else { return None };
    if !is_literal(left) || !is_literal(right) || value.is_literal_number() {
        return None;
    }
    let (first, second) = (files.excerpt(left.span), files.excerpt(right.span));
    let error = match op {
        Binary::Subtract => {
            Diagnostic::error("dash-in-cell", "This could be a range or a subtraction").help(
                format!(
                    "Write `{first}..{second}` for the range, `{first}/{second}` for a ratio, or \
                     `({first} - {second})` to subtract."
                ),
            )
        }
        Binary::Divide => Diagnostic::error(
            "slash-in-cell",
            "This could be two figures or a division",
        )
        .help(format!(
            "Give `{first}` and `{second}` a column each, or write `({first}/{second})` to divide."
        )),
        _ => return None,
    };
    Some(error.at(value.span))
}

pub fn thousands(files: &Files, left: &Expr, right: &Expr) -> Option<Diagnostic> {
    let (first, second) = (files.slice(left.span), files.slice(right.span));
    let digits =
        |text: &mut dyn Iterator<Item = char>| text.take_while(char::is_ascii_digit).count();
    let grouped = left.span.end + 1 == right.span.start
        && (1..=3).contains(&digits(&mut first.chars().rev()))
        && digits(&mut second.chars()) == 3;
    grouped.then(|| {
        Diagnostic::error("comma-in-number", "This could be one number or two")
            .at(left.span.to(right.span))
            .help(format!("Write `{first}{second}` for one, or `{first}, {second}` for two."))
    })
}

/// A line that begins `- 1` looks as if it goes on from the line above, and does not.
pub fn line_begins_with_sign(files: &Files, above: &Expr, statement: &Expr) -> Option<Diagnostic> {
    let mut first = statement;
    while let ExprKind::Binary(_, left, _) = &first.kind {
        first = left;
    }
    let ExprKind::Unary(op @ (Unary::Minus | Unary::Plus), operand) = &first.kind else {
        return None;
    };
    let gap = files.slice(Span { start: above.span.end, end: first.span.start, ..first.span });
    let sign = files.slice(Span { end: operand.span.start, ..first.span });
    let looks_binary = *op == Unary::Plus
        || sign.ends_with(char::is_whitespace)
        || matches!(above.kind, ExprKind::Call { .. } | ExprKind::Dice { .. } | ExprKind::Name(_));
    (looks_binary && !gap.contains(';')).then(|| {
        let sign = sign.trim();
        let whole = files.excerpt(statement.span);
        let alone = if *op == Unary::Minus {
            format!(" If the line stands alone, write `({whole})`.")
        } else {
            String::new()
        };
        Diagnostic::error("line-begins-with-sign", "This line does not go on from the one above")
            .at(statement.span)
            .help(format!("To go on, move the `{sign}` to the end of the line above.{alone}"))
    })
}
