//! Markdown for text that has styles inside it, and so is escaped a piece at a time.

pub use crate::markdown::escaped;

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
