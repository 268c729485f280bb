//! Writing Markdown in which an author's text stays text.

use crate::plain;

/// `text` on one line, safe anywhere in a paragraph, a heading or a table's cell.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in plain(text).chars() {
        safe.extend("\\`*_[]<>|#&~{}$".contains(letter).then_some('\\'));
        safe.push(letter);
    }
    safe
}

/// `line`, which is already escaped, kept from being read as a list or as code.
pub fn paragraph(line: &str) -> String {
    let line = line.trim_start();
    let (digits, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    let markers: &[char] = if digits.is_empty() { &['-', '+', '='] } else { &['.', ')'] };
    format!("{digits}{}{rest}", if rest.starts_with(markers) { "\\" } else { "" })
}

/// Its cells are already escaped. The columns after the first `on_the_left` are centred.
pub fn table(
    headings: &[String],
    on_the_left: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let line = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let rule = (0..headings.len()).map(|at| if at < on_the_left { "|---" } else { "|:-:" });
    let rows: String = rows.into_iter().map(|row| line(&row)).collect();
    format!("{}{}|\n{rows}", line(headings), rule.collect::<String>())
}
