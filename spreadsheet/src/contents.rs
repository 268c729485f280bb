//! Reading all the rows below the headings. Every one is accounted for.

use enfilade_grammar::{Diagnostic, Span};
use indexmap::IndexMap;

use super::columns::{Columns, Subject, no_troops};
use super::grid::Sheet;
use super::rows::{Omission, Reader, Row};
use super::{Request, about, chain, doubts, key};

/// The troops that a sheet holds, with an account of the rows and columns that were left out.
#[derive(Debug)]
pub struct Contents {
    pub name: String,
    pub headings: Span,
    pub troops: Vec<Row>,
    /// The rows that only name a command.
    pub commands: usize,
    pub omissions: Vec<Omission>,
    /// Warnings about rows that are read all the same.
    pub doubts: Vec<Diagnostic>,
    /// The headings that were read for each subject. One that has only a default has none.
    pub used: IndexMap<Subject, Vec<String>>,
    pub unused: Vec<String>,
}

pub fn read(
    sheet: &Sheet,
    columns: &Columns,
    request: Request,
) -> Result<Contents, Vec<Diagnostic>> {
    let mut reader = Reader::new(sheet, columns, request);
    let cells = &sheet.grid.rows;
    let top = columns.heading_row;
    // The headings may come again at the top of each page.
    let filled =
        (top + 1..cells.len()).filter(|&row| !cells[row].is_empty() && cells[row] != cells[top]);
    let filled: Vec<usize> = filled.collect();
    let usual_width = filled.iter().filter_map(|&row| sheet.grid.widths.get(row)).min().copied();
    let mut wanted_out: IndexMap<String, bool> =
        request.reading.left_out.iter().map(|name| (key(&name.text), false)).collect();
    let mut is_wanted_out =
        |text: &str| wanted_out.get_mut(&key(text)).map(|was_used| *was_used = true).is_some();

    let (mut rows, mut omissions) = (Vec::new(), Vec::new());
    let mut faults = IndexMap::new();
    for row in filled {
        if let Some((cell, reason)) = reader.reason_to_pass_over(row) {
            let was_asked_for = is_wanted_out(&cell.text);
            omissions.push(Omission {
                cell,
                reason: reason.into(),
                men: 0,
                guns: 0,
                was_asked_for,
            });
            continue;
        }
        reader.check_width(row, usual_width.unwrap_or(0));
        rows.push(reader.row(row));
        // They count only if the row turns out to be wanted.
        faults.insert(row, std::mem::take(&mut reader.errors));
    }
    let all = rows.len();
    let mut troops = chain::link(&mut reader, rows, &mut omissions);
    let commands = all
        - troops.len()
        - omissions.iter().filter(|it| faults.contains_key(&it.cell.row)).count();
    troops.retain(|row| {
        let commands = row.chain.iter().flatten().map(|link| &link.name);
        let names = [&row.name, &row.side, &row.arm].into_iter().chain(commands);
        let is_out = names.filter(|name| is_wanted_out(&name.text)).count() > 0;
        if is_out {
            faults.swap_remove(&row.name.row);
            omissions.push(row.omitted("as asked", true));
        }
        !is_out
    });
    for omission in omissions.iter_mut().filter(|omission| !omission.was_asked_for) {
        omission.was_asked_for = is_wanted_out(&omission.cell.text);
    }

    let doubts = doubts::find(&reader, &troops);
    let mut errors: Vec<Diagnostic> = faults.into_values().flatten().chain(reader.errors).collect();
    errors.extend(troops.iter().filter(|row| row.name.text.is_empty()).map(|row| {
        Diagnostic::error("blank-cell", row.name.says("these troops have no name"))
            .at(row.name.span)
            .help("Give them one. If the row is a total, write `Total` as its name.")
    }));
    errors.extend(
        request.reading.left_out.iter().filter(|name| !wanted_out[&key(&name.text)]).map(|name| {
            let message = format!(
                "No row, command, arm or side in `{}` is called `{}`",
                sheet.grid.name, name.text
            );
            about(
                name,
                Diagnostic::error("nothing-to-leave-out", message).help("Check the spelling."),
            )
        }),
    );
    if errors.is_empty() && troops.is_empty() {
        errors.push(no_troops(&sheet.grid.name));
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let heading = |&column: &usize| sheet.cell(top, column).text;
    let subjects = columns.places.keys().chain(columns.defaults.keys());
    let used = subjects.map(|&it| (it, columns.of(it).iter().map(heading).collect())).collect();
    let unused =
        (0..cells[top].len()).filter(|at| !columns.places.values().any(|all| all.contains(at)));
    let unused = unused.map(|at| heading(&at)).filter(|heading| !heading.is_empty()).collect();
    let name = sheet.grid.name.clone();
    let headings = sheet.lines[top];
    Ok(Contents { name, headings, troops, commands, omissions, doubts, used, unused })
}
