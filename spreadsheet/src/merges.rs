//! What merged cells say about the troops in the rows that they cover.

use enfilade_grammar::Diagnostic;

use super::rows::Reader;
use super::subjects::{LEVELS, Subject};

/// What a column of commands holds for troops that are in none.
const NO_COMMAND: &str = "-";

/// Whether a row is only the lower part of a tall one.
pub fn continues_the_row_above(reader: &Reader, row: usize) -> bool {
    let grid = &reader.sheet.grid;
    let is_from_above = |&column: &usize| grid.layout.is_from_above(row, column);
    let adds_nothing = |column: &usize| grid.text(row, *column).is_empty() || is_from_above(column);
    let read = || reader.columns.places.values().flatten();
    (0..grid.rows[row].len()).all(|column| adds_nothing(&column))
        || (reader.columns.of(Subject::Name).iter().any(is_from_above) && read().all(adds_nothing))
}

/// An author who merges a command over its rows shows just where it ends, so a blank is in none.
pub fn settle_commands(reader: &mut Reader, rows: &[usize]) {
    let (grid, columns) = (&reader.sheet.grid, reader.columns);
    for subject in (0..LEVELS.len()).map(Subject::Command) {
        let &[column] = columns.of(subject) else { continue };
        let is_merged_down = !columns.defaults.contains_key(&subject)
            && rows.iter().any(|&row| grid.layout.is_from_above(row, column));
        for &row in rows {
            let area = grid.layout.area_at(row, column);
            let has_a_name = !reader.written(row, Subject::Name).text.is_empty();
            let is_blank = grid.text(row, column).is_empty();
            if is_blank && has_a_name && (is_merged_down || area.is_some()) {
                reader.replace(row, column, NO_COMMAND);
            }
            // Troops in no brigade may have their name merged across its column too.
            let name = columns.of(Subject::Name).first().copied();
            let name =
                name.filter(|name| area.is_some_and(|it| (column..=it.right).contains(name)));
            if let Some(name) = name.filter(|_| reader.has_strength(row) && !has_a_name) {
                reader.replace(row, name, grid.text(row, area.map_or(column, |it| it.left)));
                reader.replace(row, column, NO_COMMAND);
            }
        }
    }
}

/// The men of two regiments in one cell cannot be given to each, and how they divide is not known.
pub fn shared_strength(reader: &Reader, row: usize) -> Option<Diagnostic> {
    [Subject::Men, Subject::Guns].into_iter().find_map(|subject| {
        let layout = &reader.sheet.grid.layout;
        let &column =
            reader.columns.of(subject).iter().find(|&&at| layout.is_from_above(row, at))?;
        let cell = reader.cell(row, column);
        let top = layout.area_at(row, column)?.top + 1;
        let message = format!("its {subject} are in a cell that is merged with row {top}");
        let help = "Give each unit its own number, or make the two one row.";
        let is_none = reader.is_blank(&cell.text) || cell.text == "0";
        (!is_none).then(|| {
            Diagnostic::error("merged-strength", cell.says(&message)).at(cell.span).help(help)
        })
    })
}
