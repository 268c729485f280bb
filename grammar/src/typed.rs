//! What a prompt needs to know of the text that has been typed at it.

use crate::scan::{Cuts, scan};
use crate::words::{DECLARATIONS, first_word};

/// Whether more lines must follow: a bracket is open, or what is there only introduces something.
pub fn is_unfinished(text: &str) -> bool {
    let last = text.trim_end().lines().next_back().unwrap_or_default().trim();
    let introduces = last.starts_with("///") || last.starts_with('@') && last.ends_with(')');
    let scan = scan(text, Cuts::Never);
    let count = |signs: [char; 3]| scan.plain.matches(signs).count();
    // A bracket that was closed by the wrong kind is a mistake, and no later line can mend it.
    introduces
        || scan.chunks[0].unclosed.is_some() && count(['(', '[', '{']) > count([')', ']', '}'])
}

/// Whether it is meant for a declaration, and not for statements.
pub fn is_declaration(text: &str) -> bool {
    const OTHERS: [&str; 11] = [
        "replace", "amend", "remove", "use", "scale", "rescale", "sides", "side", "clock", "map",
        "neutral",
    ];
    let plain = scan(text, Cuts::Never).plain;
    let code = plain.trim();
    let (word, rest) = code.split_at(first_word(code).len());
    let is_followed = rest.starts_with(' ')
        && rest.trim_start().starts_with(|c: char| c.is_alphanumeric() || "\"{".contains(c));
    // These may also be the names of things, as in `unit is Regiment`.
    let goes_on = ["is", "and", "or", "as", "otherwise"].contains(&first_word(rest.trim_start()));
    let is_keyword = DECLARATIONS.contains(&word)
        || OTHERS.contains(&word)
        || word == "var" && !code.contains([';', '\n']);
    code.starts_with('@') || is_keyword && is_followed && !goes_on
}
