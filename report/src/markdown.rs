//! Markdown in which users' text stays text.

use crate::layout::Align;
use crate::plain;

/// On one line, and with nothing in it that Markdown would take for markup.
pub fn escaped(text: &str) -> String {
    let is_markup = |c: char| "\\`*_[]<>|&~#$!".contains(c);
    plain(text).chars().flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c])).collect()
}

pub(crate) fn table(
    headings: &[(String, Align)],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let line = |cells: &mut dyn Iterator<Item = String>| {
        format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
    };
    let rule = |align: Align| if align == Align::Left { "---" } else { "---:" }.to_owned();
    let top = line(&mut headings.iter().map(|(heading, _)| escaped(heading)))
        + &line(&mut headings.iter().map(|(_, align)| rule(*align)));
    rows.into_iter().fold(top, |text, row| text + &line(&mut row.iter().map(|cell| escaped(cell))))
}

/// Lines shown just as they are, inside a fence that none of them can close.
pub fn fenced(kind: &str, lines: &[String]) -> String {
    let ticks =
        lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(ticks.max(2) + 1);
    format!(
        "{fence}{kind}\n{}{fence}\n",
        lines.iter().map(|line| plain(line) + "\n").collect::<String>()
    )
}
