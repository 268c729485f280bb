//! From the rows on the page to a layout: the headings say which shape it is.

use enfilade_grammar::suggest::guess_or_list;
use enfilade_grammar::tree::{self, Cell, Chart, Parameter};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_values::Field;

use super::{Entry, Layout, Row, Shape};
use crate::check::Checker;
use crate::limits;
use crate::rules::ItemId;

type Read<T> = Result<T, Box<Diagnostic>>;

/// What the first row says about the rest.
struct Headings {
    shape: Shape,
    keys: Vec<usize>,
    /// The column of each key that has one, in the order of `keys`.
    key_columns: Vec<usize>,
    /// For a table of rows, the column of each result.
    result_columns: Vec<Option<usize>>,
    /// For the other shapes, the first column after the corner.
    first_entry: usize,
}

fn bad_table(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("bad-table", message).at(span)
}

impl<'a> Checker<'a> {
    pub(super) fn read_chart(&mut self, item: ItemId, chart: &'a Chart) -> Option<Layout<'a>> {
        let layout = self.try_read_chart(item, chart);
        layout.map_err(|error| self.report(*error)).ok()
    }

    fn try_read_chart(&mut self, item: ItemId, chart: &'a Chart) -> Read<Layout<'a>> {
        let name = &self.rules.items[item].name;
        let Some((heading, rows)) = chart.rows.split_first().filter(|(_, rows)| !rows.is_empty())
        else {
            let at = chart.rows.first().map_or(name.span, |heading| heading.span);
            return Err(bad_table("This table has no rows", at)
                .help("Write a row of headings, and the rows under it.")
                .into());
        };
        if rows.len() > limits::TABLE_ROWS || rows.len() * heading.cells.len() > limits::TABLE_CELLS
        {
            let (rows, cells) = (limits::TABLE_ROWS, limits::TABLE_CELLS);
            let message =
                format!("This table is too large: the limits are {rows} rows and {cells} cells");
            return Err(Diagnostic::error("table-too-large", message).at(heading.span).into());
        }
        let (signature, results) = (self.signature(item), self.results(item));
        let headings = headings(heading, &self.written_parameters(item), &results)?;
        let key_type = |key: usize| &signature.parameters[headings.keys[key]].ty;
        let last_type = key_type(headings.keys.len() - 1);
        let columns = &heading.cells[headings.first_entry..];
        let across: Vec<_> = match headings.shape {
            Shape::Grid => columns.iter().map(|cell| self.key_cell(cell, last_type)).collect(),
            Shape::Rows | Shape::Results => Vec::new(),
        };
        let mut layout = Layout {
            shape: headings.shape,
            keys: headings.keys.clone(),
            key_columns: headings.key_columns.clone(),
            headings: heading.span,
            rows: Vec::new(),
        };
        for row in rows {
            if row.cells.len() != heading.cells.len() {
                let message = format!(
                    "This row needs a cell under each of the {} headings, and has {}",
                    heading.cells.len(),
                    row.cells.len()
                );
                self.report(bad_table(message, row.span).label(heading.span, "the headings"));
                continue;
            }
            let keys = headings.key_columns.iter().enumerate();
            let keys = keys
                .map(|(key, &column)| self.key_cell(&row.cells[column], key_type(key)))
                .collect();
            let entry = |last_key, results| Entry { last_key, results, written_in: row.span };
            let cells = row.cells[headings.first_entry..].iter();
            let entries = match headings.shape {
                Shape::Rows => vec![entry(
                    None,
                    headings.result_columns.iter().map(|at| at.map(|at| &row.cells[at])).collect(),
                )],
                Shape::Grid => across
                    .iter()
                    .zip(cells)
                    .map(|(key, cell)| entry(Some(key.clone()), vec![Some(cell)]))
                    .collect(),
                Shape::Results => {
                    let possible = cells.zip(columns).filter(|(cell, _)| cell.text != "-");
                    possible
                        .map(|(cell, result)| {
                            entry(Some(self.key_cell(cell, last_type)), vec![Some(result)])
                        })
                        .collect()
                }
            };
            layout.rows.push(Row { keys, entries, span: row.span });
        }
        Ok(layout)
    }
}

fn is_called(heading: &str, parameter: &Parameter) -> bool {
    let is_title = parameter.about.title.as_ref().is_some_and(|title| title == heading);
    is_title || heading.replace(' ', "_").eq_ignore_ascii_case(&parameter.name.text)
}

fn key(heading: &str, cell: &Cell, parameters: &[&Parameter], keys: &[usize]) -> Read<usize> {
    match parameters.iter().position(|parameter| is_called(heading, parameter)) {
        Some(key) if keys.contains(&key) => {
            Err(bad_table(format!("`{heading}` has two columns"), cell.span).into())
        }
        Some(key) => Ok(key),
        None => {
            let names = parameters.iter().map(|parameter| parameter.name.text.as_str());
            let error = bad_table(
                format!("The heading `{heading}` is not one of this table's inputs"),
                cell.span,
            );
            let help = match cell.values.as_deref() {
                _ if heading.contains('/') => {
                    Some(format!("For a grid, write `{}`.", heading.replace('/', "\\")).into())
                }
                Ok([first, ..]) if first.as_name().is_none() => {
                    Some("The first row holds the headings, as in `| roll | result |`.".into())
                }
                _ => guess_or_list(heading, names),
            };
            Err(error.maybe_help(help).into())
        }
    }
}

fn headings(row: &tree::Row, parameters: &[&Parameter], results: &[Field]) -> Read<Headings> {
    let has_names = !results[0].name.is_empty();
    let mut found = Headings {
        shape: Shape::Rows,
        keys: Vec::new(),
        key_columns: Vec::new(),
        result_columns: vec![None; results.len()],
        first_entry: row.cells.len(),
    };
    for (column, cell) in row.cells.iter().enumerate() {
        let text = cell.text.as_str();
        if let Some((down, across)) = text.split_once('\\') {
            if has_names {
                let error =
                    bad_table("A grid has room for only one result in each cell", cell.span);
                return Err(error.help("Give each key a column of its own.").into());
            }
            return corner(found, column, cell, (down.trim(), across.trim()), parameters);
        }
        let is_key = parameters
            .iter()
            .enumerate()
            .any(|(at, p)| is_called(text, p) && !found.keys.contains(&at));
        let result = match has_names {
            true => results
                .iter()
                .position(|result| text.replace(' ', "_").eq_ignore_ascii_case(&result.name)),
            false => (column + 1 == row.cells.len()).then_some(0),
        };
        match result.filter(|&result| !is_key && found.result_columns[result].is_none()) {
            Some(result) => found.result_columns[result] = Some(column),
            None => {
                let key = key(text, cell, parameters, &found.keys).map_err(|error| {
                    let names = parameters
                        .iter()
                        .map(|p| p.name.text.as_str())
                        .chain(results.iter().map(|r| r.name.as_str()));
                    error.maybe_help(guess_or_list(text, names).filter(|_| has_names))
                })?;
                found.keys.push(key);
                found.key_columns.push(column);
            }
        }
    }
    if found.keys.is_empty() || found.result_columns.iter().all(Option::is_none) {
        let error = bad_table("These headings need at least one key and one result", row.span);
        return Err(error.help("Write them like `| weapon | range | result |`.").into());
    }
    Ok(found)
}

/// Finishes the headings at a cell such as `arm \ ground`.
fn corner(
    mut found: Headings,
    column: usize,
    cell: &Cell,
    (down, across): (&str, &str),
    parameters: &[&Parameter],
) -> Read<Headings> {
    if !down.is_empty() {
        found.keys.push(key(down, cell, parameters, &found.keys)?);
        found.key_columns.push(column);
    }
    let is_key = parameters.iter().any(|parameter| is_called(across, parameter));
    let spare: Vec<usize> = (0..parameters.len()).filter(|at| !found.keys.contains(at)).collect();
    let (shape, last) = match spare.last() {
        Some(&last) if !is_key && across.eq_ignore_ascii_case("result") => (Shape::Results, last),
        None if !is_key => {
            return Err(bad_table(
                "Every input has a column, so none is left for the cells",
                cell.span,
            )
            .into());
        }
        _ => (Shape::Grid, key(across, cell, parameters, &found.keys)?),
    };
    found.keys.push(last);
    Ok(Headings { shape, first_entry: column + 1, ..found })
}
