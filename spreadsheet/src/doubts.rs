//! Rows that can be read, but are probably not what their author meant.

use enfilade_grammar::{Diagnostic, Remark, join_words, shorten};
use indexmap::IndexMap;

use super::flaws::{TYPE_IT_AS_TEXT, looks_like_a_date};
use super::grid::letters;
use super::key;
use super::numbers::in_exponent_form;
use super::rows::{Reader, Row};
use super::subjects::Subject;
use super::survey::Need;

pub fn find(reader: &Reader, troops: &[Row]) -> Vec<Diagnostic> {
    let swallowed = troops.iter().filter_map(|row| swallowed_rows(reader, row));
    let spoilt = troops.iter().flat_map(|row| dates(row).chain(lost_digits(row)));
    let hidden = hidden_rows(reader, troops).into_iter().chain(hidden_columns(reader));
    swallowed.chain(subtotals(reader, troops)).chain(spoilt).chain(hidden).collect()
}

/// A `Strength` in which no unit has more than a handful is more likely in figures than in men.
pub fn question_small_strengths(reader: &mut Reader, troops: &[Row]) {
    const MOST_PIECES: u64 = 60;
    let &[column] = reader.columns.of(Subject::Men) else { return };
    let heading = reader.cell(reader.columns.heading_row, column);
    let pieces = &reader.request.vocabulary.pieces;
    let is_said = reader.columns.chosen.contains(&Subject::Men)
        || key(&heading.text).contains("men")
        || troops.iter().any(|row| row.piece > 1 || key(&row.men_cell.text).ends_with("men"));
    let most = troops.iter().filter(|row| row.guns == 0).filter_map(|row| row.men).max();
    let (Some(most @ 1..=MOST_PIECES), Some(piece), false) = (most, pieces.first(), is_said) else {
        return;
    };
    let [men, pieces] = ["men", &piece.words[0]];
    let message = format!(
        "no unit has more than {most} under `{}`, so these may be {pieces} and not men",
        shorten(&heading.text)
    );
    let help = Remark::from(format!("If they are {pieces}, "))
        .then(reader.request.to_read(pieces, &heading.text))
        .then(". If they are men, ")
        .then(reader.request.to_read(men, &heading.text))
        .then(".");
    reader.errors.push(
        Diagnostic::error("men-or-pieces", heading.says(&message)).at(heading.span).help(help),
    );
    reader
        .needs
        .push(Need::Counting { heading: heading.text, choices: vec![men.into(), pieces.into()] });
}

fn dates(row: &Row) -> impl Iterator<Item = Diagnostic> {
    let names = [&row.name].into_iter().chain(row.chain.iter().flatten().map(|link| &link.name));
    names.filter(|name| name.row == row.name.row && looks_like_a_date(&name.text)).map(|name| {
        let message = name.says(&format!("`{}` looks like a date", name.text));
        Diagnostic::warning("doubtful-row", message).at(name.span).help(TYPE_IT_AS_TEXT)
    })
}

/// A column in scientific format saves 1,234 as `1.23E+03`.
fn lost_digits(Row { men_cell: cell, .. }: &Row) -> Option<Diagnostic> {
    let (_, Ok(1..)) = in_exponent_form(&cell.text.to_lowercase())? else { return None };
    let message = cell.says(&format!("`{}` may have lost its last digits", shorten(&cell.text)));
    let help = "Show the column as plain numbers, and save it again.";
    Some(Diagnostic::warning("doubtful-row", message).at(cell.span).help(help))
}

/// A row may be hidden by a filter or a folded group, so it is not taken to be unwanted.
fn hidden_rows(reader: &Reader, troops: &[Row]) -> Option<Diagnostic> {
    const SHOWN: usize = 10;
    let is_hidden = |row: &&Row| reader.sheet.grid.layout.hidden_rows.contains(&row.name.row);
    let hidden: Vec<&Row> = troops.iter().filter(is_hidden).collect();
    let first = &hidden.first()?.name;
    let name = shorten(&first.text);
    let message = first.says(&format!("`{name}` is in a hidden row, and is read all the same"));
    let help =
        Remark::from("If it is not wanted, ").then(reader.request.to_leave_out(&name)).then(".");
    let warning = Diagnostic::warning("hidden-cells", message).at(first.span).help(help);
    let others = hidden[1..].iter().take(SHOWN).map(|row| format!("row {}", row.name.row + 1));
    let more = hidden.len().checked_sub(SHOWN + 2).map(|more| format!("{} more", more + 1));
    let others = join_words(others.chain(more), "and");
    Some(if others.is_empty() { warning } else { warning.note(format!("So too with {others}.")) })
}

fn hidden_columns(reader: &Reader) -> Vec<Diagnostic> {
    let warnings = reader.sheet.grid.layout.hidden_columns.iter().filter_map(|&column| {
        let subject =
            reader.columns.subject_of(column).filter(|it| !reader.columns.chosen.contains(it))?;
        let message = format!(
            "Column {} is hidden, and is read for `{subject}` all the same",
            letters(column)
        );
        let help = Remark::from("To say which column is meant, ")
            .then(reader.request.to_pick_column(subject));
        let heading = reader.cell(reader.columns.heading_row, column);
        Some(Diagnostic::warning("hidden-cells", message).at(heading.span).help(help.then(".")))
    });
    warnings.collect()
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

/// The first or last row of a command, if it has just the men of the two or more others.
fn subtotals(reader: &Reader, troops: &[Row]) -> Vec<Diagnostic> {
    let mut commands: IndexMap<Vec<String>, Vec<&Row>> = IndexMap::new();
    for row in troops.iter().filter(|row| row.men.is_some_and(|men| men > 0)) {
        let address = row.address();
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
