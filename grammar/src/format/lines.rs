//! Indentation, and blank lines.

use super::tokens::{Role, Token, Tokenised};
use super::{spacing, tables};

const STEP: usize = 2;

/// A bracket that is open, or the file itself.
#[derive(Default)]
struct Level {
    is_curly: bool,
    /// Of what is inside it, and of a line that begins by closing it.
    inside: usize,
    closing: usize,
    /// The indent of the last line inside it that began with `if`.
    last_if: Option<usize>,
}

fn opens(token: &Token) -> bool {
    ["(", "[", "{"].contains(&token.sign())
}

fn closes(token: &Token) -> bool {
    [")", "]", "}"].contains(&token.sign())
}

/// A row has a line to itself, and the `{` of a body goes on the line that it belongs to.
fn begins_line(before: &Token, token: &Token) -> bool {
    let is_row = |token: &Token| matches!(token.role, Role::Row(_));
    match token.sign() {
        _ if token.role == Role::Comment => token.breaks > 0,
        _ if is_row(before) || is_row(token) || before.role == Role::Comment => true,
        "{" if !token.begins && !["(", "[", ","].contains(&before.sign()) => false,
        _ => token.breaks > 0,
    }
}

pub fn write(file: &Tokenised, in_plain_forms: bool) -> String {
    let rows = tables::write(&file.rows, in_plain_forms);
    let lines: Vec<&[Token]> = file.tokens.chunk_by(|a, b| !begins_line(a, b)).collect();
    let mut text = String::new();
    for ((at, line), indent) in lines.iter().enumerate().zip(indents(&lines)) {
        let last_code =
            at.checked_sub(1).map(|at| lines[at].iter().rfind(|it| it.role != Role::Comment));
        if line[0].breaks > 1
            && !closes(&line[0])
            && last_code.is_some_and(|last| !last.is_some_and(opens))
        {
            text.push('\n');
        }
        text += &" ".repeat(indent);
        text += &match line[0].role {
            Role::Row(row) => {
                line[1..].iter().fold(rows[row].clone(), |row, comment| row + "  " + &comment.text)
            }
            _ => spacing::write(line, in_plain_forms),
        };
        text.push('\n');
    }
    text
}

fn indents(lines: &[&[Token]]) -> Vec<usize> {
    let mut levels = vec![Level { is_curly: true, ..Level::default() }];
    let mut indents = Vec::new();
    let mut before: Option<&Token> = None;
    for (at, line) in lines.iter().enumerate() {
        let first = &line[0];
        let level = levels.len() - 1;
        if first.role == Role::Comment {
            continue;
        }
        let last_sign = before.map_or("", Token::sign);
        let is_fresh = match levels[level].is_curly {
            true => first.begins && last_sign != "=>",
            false => first.begins || ["(", "[", ","].contains(&last_sign),
        };
        let Level { inside, closing, last_if, .. } = levels[level];
        let indent = match first.sign() {
            _ if closes(first) => closing,
            "else" => last_if.unwrap_or(inside + STEP),
            _ if is_fresh => inside,
            _ => inside + STEP,
        };
        // The comments above it are about it, unless it only closes a bracket.
        indents.resize(at, if closes(first) { inside } else { indent });
        indents.push(indent);
        if is_fresh || first.sign() == "if" {
            levels[level].last_if = (first.sign() == "if").then_some(indent);
        }
        let mut outermost = level;
        for token in line.iter().filter(|it| it.role != Role::Comment) {
            if opens(token) {
                // A body is indented from the start of its statement, however long the heading is.
                let is_a_body = token.sign() == "{"
                    && levels.len() - 1 == outermost
                    && !["if", "else", "}"].contains(&first.sign());
                let closing = if is_a_body { levels[outermost].inside.min(indent) } else { indent };
                levels.push(Level {
                    is_curly: token.sign() == "{",
                    inside: closing + STEP,
                    closing,
                    last_if: None,
                });
            } else if closes(token) && levels.len() > 1 {
                levels.pop();
                outermost = outermost.min(levels.len() - 1);
            }
            before = Some(token);
        }
    }
    indents.resize(lines.len(), 0);
    indents
}
