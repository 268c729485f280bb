//! The plain spellings of `½`, `°`, `″` and `D6`. `scan` has seen to the other typographic signs.

use super::tokens::{Role, Token};
use crate::words::{is_die, vulgar_fraction};

/// What to write for the token at `at`, if not its own text.
pub fn plain_form(tokens: &[Token], at: usize) -> Option<String> {
    let token = &tokens[at];
    let next = tokens.get(at + 1);
    let opens_faces = token.text == "D" && next.is_some_and(|it| it.sign() == "(" && !it.is_spaced);
    match (token.role, token.text.as_str()) {
        (Role::Unit, "°") => Some("deg".to_owned()),
        (Role::Unit, "″") => Some("\"".to_owned()),
        (Role::Plain | Role::Dice, text) if is_die(text) || opens_faces => {
            Some(text.to_lowercase())
        }
        (Role::Number, text) => fraction(text, next),
        _ => None,
    }
}

fn fraction(text: &str, next: Option<&Token>) -> Option<String> {
    let (at, last) = text.char_indices().last()?;
    let (top, bottom) =
        vulgar_fraction(last).map(|(top, bottom)| (u128::from(top), u128::from(bottom)))?;
    let units: u128 = if at == 0 { 0 } else { text[..at].parse().ok()? };
    let decimal = (1000 % bottom == 0)
        .then(|| format!("{units}.{}", 1000 * top / bottom).trim_end_matches('0').to_owned());
    let written = format!("{}/{bottom}", units * bottom + top);
    let (is_measure, sign) = next.map_or((false, ""), |it| (it.role == Role::Unit, it.sign()));
    // `½` is one literal, and `1/2` is one only when a unit follows. Bare, it would come apart in
    // `6 / -1/2`, and what stands before it may be on another line.
    match decimal {
        _ if is_measure && units == 0 => Some(written),
        Some(decimal) => Some(decimal),
        None if is_measure => Some(written),
        // The unit of `⅓..2in` covers both ends only if both are literals.
        None if sign == ".." => None,
        None => Some(format!("({written})")),
    }
}
