//! Rows that were pasted from a spreadsheet, with tabs between their cells.

use crate::scan::{Cuts, scan};

/// `text`, with bars in place of the tabs in such rows inside its tables. No line is added or lost.
pub fn rows_made_tables(text: &str) -> String {
    // Bars are not there yet to tell the scanner that a cell such as `1)` or `"` need not balance.
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    let code: Vec<String> = lines.iter().map(|line| scan(line, Cuts::Never).plain).collect();
    let mut at = 0;
    while let Some(head) = (at..lines.len()).find(|&it| is_head_of_table(&code[it])) {
        let first =
            (head..lines.len()).find(|&it| code[it].contains('{')).map_or(lines.len(), |it| it + 1);
        let is_last = |&it: &usize| code[it].trim_end().ends_with('}');
        at = (first - 1..lines.len()).find(is_last).unwrap_or(lines.len()).max(first);
        let is_pasted = |&it: &usize| {
            !code[it].trim_start().starts_with(['|', '@'])
                && !code[it].trim().is_empty()
                && lines[it].contains('\t')
        };
        let rows: Vec<usize> = (first..at).filter(is_pasted).collect();
        let rows: Vec<_> = rows.into_iter().map(|it| (it, without_comment(&lines[it]))).collect();
        let columns = rows.iter().map(|(_, (cells, _))| cells.trim().split('\t').count()).max();
        for (it, (cells, comment)) in rows.into_iter().filter(|_| columns > Some(1)) {
            lines[it] = with_bars(&cells, columns.unwrap_or(0)) + &comment;
        }
    }
    lines.join("\n")
}

fn is_head_of_table(line: &str) -> bool {
    let mut words = line.split_whitespace().skip_while(|word| ["replace", "amend"].contains(word));
    words.next() == Some("table")
        && words.next().is_some_and(|name| name.starts_with(char::is_alphabetic))
}

fn without_comment(line: &str) -> (String, String) {
    let start = scan(line, Cuts::Never).comments.first().map_or(line.len(), |it| it.start);
    (line[..start].to_owned(), line[start..].to_owned())
}

/// A tab at the start may be an indent or an empty cell. It is a cell if the row needs one.
fn with_bars(row: &str, columns: usize) -> String {
    let mut cells: Vec<&str> = row.split('\t').map(str::trim).collect();
    while cells.len() > columns && cells.last() == Some(&"") {
        cells.pop();
    }
    while cells.len() > columns && cells[0].is_empty() {
        cells.remove(0);
    }
    cells.into_iter().map(|cell| format!("| {} ", unquoted(cell))).collect::<String>() + "|"
}

/// A spreadsheet copies `9"` as `"9"""`.
fn unquoted(cell: &str) -> String {
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) if inside.contains("\"\"") => inside.replace("\"\"", "\""),
        _ => cell.to_owned(),
    }
}
