//! The spaces within one line.

use super::forms::plain_form;
use super::tokens::{Role, Token};

/// `in_plain_forms` also changes what has another spelling, such as `½` and `D6`.
pub fn write(tokens: &[Token], in_plain_forms: bool) -> String {
    let mut line = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let text = in_plain_forms.then(|| plain_form(tokens, at)).flatten();
        let is_a_word_now =
            text.as_deref() == Some("deg") && at > 0 && tokens[at - 1].role != Role::Number;
        if at > 0 {
            line += if token.role == Role::Comment {
                "  "
            } else if is_a_word_now || is_spaced(tokens, at) {
                " "
            } else {
                ""
            };
        }
        line += text.as_ref().unwrap_or(&token.text);
    }
    line
}

fn is_spaced(tokens: &[Token], at: usize) -> bool {
    let before = &tokens[at - 1];
    let token = &tokens[at];
    match (before.sign(), token.sign()) {
        _ if may_mean_or_more(tokens, at) || may_mean_or_more(tokens, at - 1) => token.is_spaced,
        (_, "," | ";" | ":" | ")" | "]" | "?" | "." | "..")
        | ("(" | "[" | "@" | "." | "..", _)
        | ("{", "}") => false,
        (_, "/") => !is_a_fraction(tokens, at),
        ("/", _) => !is_a_fraction(tokens, at - 1),
        _ => match (before.role, token.role) {
            (Role::Prefix, _) => false,
            // The inputs of something with a title stand apart from the title.
            (Role::Quoted, Role::Attached) => token.text == "(",
            (_, Role::Attached) => ["->", ":"].contains(&before.sign()),
            // Either way is right for some: `9in` and `480 men`, or `5d6` and `n d6`.
            (_, Role::Unit | Role::Dice) => token.is_spaced,
            _ => true,
        },
    }
}

/// Whether the token at `at` is the `+` of `4+-1` or `4+ 1`. The checker asks what was meant by those, and
/// spaces would make them a plain sum.
fn may_mean_or_more(tokens: &[Token], at: usize) -> bool {
    let [before, plus, next, rest @ ..] = tokens.get(at.wrapping_sub(1)..).unwrap_or_default()
    else {
        return false;
    };
    let term = if next.text == "(" { rest.first().unwrap_or(next) } else { next };
    let has_target = matches!(before.role, Role::Number | Role::Unit);
    (plus.role, &*plus.text, plus.is_spaced) == (Role::Plain, "+", false)
        && next.role != Role::Comment
        && (term.role == Role::Prefix || (has_target && next.is_spaced))
}

/// Whether the `/` at `at` was written between two numbers, touching both, as a cell needs.
fn is_a_fraction(tokens: &[Token], at: usize) -> bool {
    let Some([top, slash, bottom]) = tokens.get(at.wrapping_sub(1)..at + 2) else { return false };
    // `1.5/2in` divides by a length, and would look like the one literal `1/2in`.
    let is_measure = tokens.get(at + 2).is_some_and(|it| it.role == Role::Unit);
    [top.role, bottom.role] == [Role::Number; 2]
        && !slash.is_spaced
        && !bottom.is_spaced
        && !is_measure
}

impl Token {
    /// Its text, if it is a word or a sign of the language.
    pub fn sign(&self) -> &str {
        if matches!(self.role, Role::Plain | Role::Attached) { &self.text } else { "" }
    }
}
