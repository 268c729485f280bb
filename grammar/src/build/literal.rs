//! Numbers and text.

use super::{Builder, Pair, Parts, Rule};
use crate::tree::{Expr, ExprKind, Name, Numeral, TextPart};
use crate::words::{last_word, vulgar_fraction};
use crate::{Diagnostic, Span, limits};

impl<'a> Builder<'a> {
    pub(super) fn number(&mut self, pair: &Pair<'a>) -> Expr {
        let span = self.span(pair);
        let before = self.scan.plain[..span.start].strip_suffix(',').map(last_word);
        if let Some(first) = before.filter(|first| first.parse::<u64>().is_ok())
            && pair.as_str().len() == 3
            && pair.as_str().starts_with('0')
            && pair.as_str().parse::<u64>().is_ok()
        {
            let error = Diagnostic::error("comma-in-number", "A comma here would make two numbers");
            let help = format!("Write `{first}{}`, with no comma.", pair.as_str());
            return self
                .reject(error.at(Span { start: span.start - 1 - first.len(), ..span }).help(help));
        }
        let numeral =
            numeral(pair.as_str()).filter(|_| span.end - span.start <= limits::NUMBER_DIGITS);
        match numeral {
            Some(numeral) => Expr { kind: ExprKind::Number(numeral), span },
            None => {
                let error = Diagnostic::error("number-too-long", "This number has too many digits");
                self.reject(error.at(span).note(format!("The limit is {}.", limits::NUMBER_DIGITS)))
            }
        }
    }

    pub(super) fn text(&mut self, pair: Pair<'a>) -> Expr {
        let span = self.span(&pair);
        let parts = Parts::of(pair).map(|part| match part.as_rule() {
            Rule::characters => TextPart::Plain(unescape(part.as_str())),
            _ => TextPart::Value(self.inner_expr(part)),
        });
        Expr { kind: ExprKind::Text(parts.collect()), span }
    }

    /// A title or other text that holds no values.
    pub(super) fn quoted(&self, pair: Pair<'a>) -> Name {
        let text = pair.as_str();
        Name { text: unescape(&text[1..text.len() - 1]), span: self.span(&pair) }
    }
}

fn numeral(text: &str) -> Option<Numeral> {
    let fraction = |top: String, bottom: String| Some(Numeral { top, bottom, whole: false });
    if let Some((top, bottom)) = text.split_once('/') {
        return fraction(top.to_owned(), bottom.to_owned());
    }
    if let Some((units, decimals)) = text.split_once('.') {
        return fraction(format!("{units}{decimals}"), format!("1{}", "0".repeat(decimals.len())));
    }
    let (last_at, last) = text.char_indices().last()?;
    let Some((top, bottom)) = vulgar_fraction(last) else {
        return Some(Numeral { top: text.to_owned(), bottom: "1".to_owned(), whole: true });
    };
    let units: u64 = if last_at == 0 { 0 } else { text[..last_at].parse().ok()? };
    let top = u128::from(units) * u128::from(bottom) + u128::from(top);
    fraction(top.to_string(), bottom.to_string())
}

fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        // A backslash before anything else stands for itself, as in a grid's corner.
        plain.push(match chars.next_if(|next| c == '\\' && "\"\\{}n".contains(*next)) {
            Some('n') => '\n',
            Some(escaped) => escaped,
            None => c,
        });
    }
    plain
}
