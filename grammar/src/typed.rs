//! What a prompt or an editor needs to know of text that is still being typed.

use std::ops::Range;

use crate::scan::{Cuts, scan};
use crate::words::{DECLARATIONS, first_word, last_word, words_in};

/// Whether more lines must follow: a bracket is open, or what is there only introduces something.
pub fn is_unfinished(text: &str) -> bool {
    let last = text.trim_end().lines().next_back().unwrap_or_default().trim();
    let introduces = last.starts_with("///") || crate::words::is_only_notes(last);
    let scan = scan(text, Cuts::Never);
    let count = |signs: [char; 3]| scan.plain.matches(signs).count();
    // A bracket that was closed by the wrong kind is a mistake, and no later line can mend it.
    introduces
        || scan.chunks[0].unclosed.is_some() && count(['(', '[', '{']) > count([')', ']', '}'])
}

/// Whether it is meant for a declaration, and not for statements.
pub fn is_declaration(text: &str) -> bool {
    const OTHERS: [&str; 12] = [
        "replace", "amend", "remove", "use", "scale", "rescale", "sides", "side", "clock", "map",
        "neutral", "briefing",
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
        || word == "secret" && first_word(rest.trim_start()) == "var"
        || word == "var" && !code.contains([';', '\n']);
    code.starts_with('@') || is_keyword && is_followed && !goes_on
}

/// The declaration, brackets and comment or text that are open at the end of what has been typed.
pub struct Surroundings {
    /// The text with its comments blank, and a word processor's characters made plain.
    pub plain: String,
    /// Where the last declaration begins.
    pub declaration: usize,
    /// Each bracket or quotation mark that is still open, from the outermost.
    pub open: Vec<usize>,
    /// Whether it ends in a comment, or between quotation marks.
    pub is_in_prose: bool,
}

pub fn surroundings(text: &str) -> Surroundings {
    // A word at the very end shows whether a declaration would begin there.
    let mut scan = scan(&format!("{text}x"), Cuts::BetweenDeclarations);
    scan.plain.truncate(text.len());
    let in_comment = scan.comments.last().is_some_and(|comment| comment.end > text.len());
    let in_text = scan.open_at_end.last().is_some_and(|&at| scan.plain[at..].starts_with('"'));
    Surroundings {
        declaration: scan.chunks.last().map_or(0, |chunk| chunk.range.start),
        open: scan.open_at_end,
        is_in_prose: in_comment || in_text,
        plain: scan.plain,
    }
}

/// Where the first declaration after `offset` begins, or else the end.
pub fn next_declaration(text: &str, offset: usize) -> usize {
    let chunks = scan(text, Cuts::BetweenDeclarations).chunks;
    chunks.iter().map(|chunk| chunk.range.start).find(|&at| at > offset).unwrap_or(text.len())
}

/// The word that `offset` is in or next to, which may be empty.
pub fn word_around(text: &str, offset: usize) -> Range<usize> {
    offset - last_word(&text[..offset]).len()..offset + first_word(&text[offset..]).len()
}

/// Whether any of `names` is a word of the code in `text`, and not only of its comments and texts.
pub fn uses_any(text: &str, names: &[&str]) -> bool {
    names.iter().any(|name| text.contains(name))
        && (scan(text, Cuts::Never).plain.split(['\n', '\r']))
            .any(|line| words_in(&without_prose(line)).any(|word| names.contains(&word)))
}

/// A line of a plain copy, with spaces for what is quoted. The values in braces there are kept.
fn without_prose(line: &str) -> String {
    let (mut code, mut open, mut chars) = (String::new(), Vec::new(), line.chars());
    while let Some(c) = chars.next() {
        let is_quoted = open.last() == Some(&'"');
        match c {
            '\\' if is_quoted => drop(chars.next()),
            '"' if is_quoted => drop(open.pop()),
            // After a figure it means inches.
            '"' if code.ends_with(|c: char| c.is_ascii_digit()) => {}
            '"' | '{' => open.push(c),
            '}' if !is_quoted => drop(open.pop()),
            _ => {}
        }
        code.push(if is_quoted { ' ' } else { c });
    }
    code
}
