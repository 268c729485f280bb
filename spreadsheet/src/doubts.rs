//! Rows that can be read, but are probably not what their author meant.

use enfilade_grammar::{Diagnostic, Remark, shorten};
use indexmap::IndexMap;

use super::key;
use super::rows::{Reader, Row};

pub fn find(reader: &Reader, troops: &[Row]) -> Vec<Diagnostic> {
    let swallowed = troops.iter().filter_map(|row| swallowed_rows(reader, row));
    swallowed.chain(subtotals(reader, troops)).collect()
}

/// A quotation mark that is never closed makes one cell of everything up to the next.
fn swallowed_rows(reader: &Reader, row: &Row) -> Option<Diagnostic> {
    const MOST_IN_A_REAL_NAME: usize = 3;
    let grid = &reader.sheet.grid;
    let delimiters = row.name.text.matches(grid.delimiter?).count();
    let is_a_whole_row = delimiters + 1 >= grid.widths[reader.columns.heading_row];
    (is_a_whole_row && delimiters > MOST_IN_A_REAL_NAME).then(|| {
        Diagnostic::warning("doubtful-row", row.name.says("this name seems to hold other rows"))
            .at(row.name.span)
            .help("Look for a quotation mark that is not closed on its own line.")
    })
}

/// The side, and then each command down to the lowest that the row is in.
fn address(row: &Row) -> Vec<String> {
    let depth = row.chain.iter().rposition(Option::is_some).map_or(0, |lowest| lowest + 1);
    let commands = row.chain[..depth].iter();
    let commands = commands.map(|link| link.as_ref().map(|it| it.key.clone()).unwrap_or_default());
    [key(&row.side.text)].into_iter().chain(commands).collect()
}

/// The first or last row of a command, if it has just the men of the two or more others.
fn subtotals(reader: &Reader, troops: &[Row]) -> Vec<Diagnostic> {
    let mut commands: IndexMap<Vec<String>, Vec<&Row>> = IndexMap::new();
    for row in troops.iter().filter(|row| row.men.is_some_and(|men| men > 0)) {
        let address = address(row);
        for depth in 1..=address.len() {
            commands.entry(address[..depth].to_vec()).or_default().push(row);
        }
    }
    let suspects = commands.values().filter_map(|rows| {
        let [first, _, .., last] = rows[..] else { return None };
        let all: u64 = rows.iter().filter_map(|row| row.men).sum();
        [first, last].into_iter().find(|row| row.men.is_some_and(|men| men * 2 == all))
    });
    let warnings = suspects.map(|row| {
        let name = shorten(&row.name.text);
        let message = format!("`{name}` has as many men as the rest of its command together");
        Diagnostic::warning("doubtful-row", row.name.says(&message)).at(row.name.span).help(
            Remark::from("If it is a total, its men are being counted twice, so ")
                .then(reader.request.to_leave_out(&name))
                .then("."),
        )
    });
    warnings.collect()
}
