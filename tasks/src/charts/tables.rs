//! Tables as grids. A new result is an amendment; a new key or heading restates the whole table.

use std::collections::BTreeMap;

use enfilade_compiler::Item;
use enfilade_compiler::digest::{Cell, Shape, Table};
use enfilade_compiler::muster::quoted;
use enfilade_grammar::tree::Body;
use enfilade_grammar::{Diagnostic, Span};
use serde::Serialize;

use super::{Charts, Entry, Outcome, typed};
use crate::restate::restated;
use crate::revision::{Revision, refusal};

/// A table as a rectangle, with its headings first.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Grid {
    /// A cell that nothing can reach is `None`.
    pub rows: Vec<Vec<Option<Entry>>>,
    /// How many columns on the left hold keys.
    pub keys: usize,
    /// Whether the headings to the right of those are values, which can be changed too.
    pub has_values_across: bool,
}

type Texts = Vec<Vec<Option<String>>>;

fn key_columns(table: &Table) -> usize {
    table.keys.len() - usize::from(table.shape != Shape::Rows)
}

/// Its cells as a rectangle. Row 0 is the headings, of which only those that are values have cells.
fn cells(table: &Table) -> Vec<Vec<Option<&Cell>>> {
    let names = key_columns(table) + table.results.len();
    let headings = std::iter::repeat_n(None, names).chain(table.across.iter().map(Some));
    let rows = table
        .rows
        .iter()
        .map(|row| row.keys.iter().map(Some).chain(row.cells.iter().map(Option::as_ref)).collect());
    [headings.collect()].into_iter().chain(rows).collect()
}

/// Rows between bars, with their columns in line.
fn barred(rows: &[Vec<String>]) -> Vec<String> {
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows[0].len()).map(width));
    let line = |row: &Vec<String>| {
        String::from_iter(row.iter().zip(&widths).map(|(text, &width)| format!("| {text:width$} ")))
            + "|"
    };
    rows.iter().map(line).collect()
}

/// What is between the bars of a line.
fn unbarred(line: &str) -> Vec<&str> {
    line.trim().trim_matches('|').split('|').map(str::trim).collect()
}

impl Charts {
    fn table(&self, name: &str) -> Result<&Table, Diagnostic> {
        self.digest.tables.get(name).ok_or_else(|| refusal(format!("`{name}` is not a table")))
    }

    /// A length is rescaled wherever it is written, so it must be written again as it was.
    fn texts(&self, table: &Table) -> Texts {
        let text = |cell: &Cell| match self.is_rescaled()
            && cell.text.contains(|c: char| c.is_ascii_digit())
        {
            true => self.rules.files.slice(cell.span).trim().to_owned(),
            false => cell.text.clone(),
        };
        let mut texts: Texts =
            cells(table).iter().map(|row| row.iter().map(|it| it.map(text)).collect()).collect();
        let keys = key_columns(table);
        let names = table.keys[..keys].iter().map(|key| &key.heading).chain(&table.results);
        texts[0].iter_mut().zip(names).for_each(|(text, name)| *text = Some(name.clone()));
        let across = match table.shape {
            Shape::Rows => return texts,
            Shape::Grid => &table.keys[keys].heading,
            Shape::Results => "result",
        };
        let corner = keys.checked_sub(1).and_then(|at| texts[0][at].as_mut());
        corner.into_iter().for_each(|corner| *corner += &format!(" \\ {across}"));
        texts
    }

    /// What the base game has in each place. Rows go by their keys, or else by their order if there are as many.
    fn earlier_texts(&self, name: &str, texts: &Texts, keys: usize) -> Option<Texts> {
        let base = self.base.as_ref()?;
        let old = base.texts(base.digest.tables.get(name)?);
        let column = |at: usize| match old[0].len() == texts[0].len() {
            true => Some(at),
            false => old[0].iter().position(|heading| *heading == texts[0][at]),
        };
        let each = texts.iter().enumerate().map(|(at, row)| {
            let same = old.iter().find(|it| it.get(..keys) == row.get(..keys));
            let old_row = same.or(old.get(at).filter(|_| old.len() == texts.len()));
            (0..row.len()).map(|at| old_row?.get(column(at)?)?.clone()).collect()
        });
        Some(each.collect())
    }

    pub(super) fn grid(&self, name: &str) -> Option<Grid> {
        let table = self.table(name).ok()?;
        let (texts, keys) = (self.texts(table), key_columns(table));
        let earlier = self.earlier_texts(name, &texts, keys);
        let is_a_guess = self.rules.declaration(name).ok()?.about.assumed.is_some();
        let entry = |row: usize, column: usize, cell: Option<&Cell>| {
            let blank = (table.shape == Shape::Results).then(|| "-".to_owned());
            let text = texts[row][column].clone().or(blank.clone())?;
            let was =
                earlier.as_ref().map(|all| all[row][column].clone().or(blank).unwrap_or_default());
            let was = was.filter(|was| *was != text);
            Some(Entry {
                is_assumed: was.is_none() && cell.is_some_and(|it| is_a_guess || it.is_assumed),
                choices: cell.map(|it| self.choices(&it.ty)).unwrap_or_default(),
                text,
                was,
            })
        };
        let rows = cells(table).into_iter().enumerate().map(|(row, cells)| {
            cells.into_iter().enumerate().map(|(column, cell)| entry(row, column, cell)).collect()
        });
        Some(Grid { rows: rows.collect(), keys, has_values_across: table.shape != Shape::Rows })
    }

    pub(super) fn set_cells(
        &self,
        revision: &mut Revision,
        item: &Item,
        changes: &[(usize, usize, String)],
    ) -> Outcome {
        let table = self.table(&item.name.text)?;
        let (cells, keys, mut texts) = (cells(table), key_columns(table), self.texts(table));
        let earlier = self.earlier_texts(&item.name.text, &texts, keys);
        let mut places = Vec::new();
        for &(row, column, ref text) in changes {
            let old = texts.get_mut(row).and_then(|row| row.get_mut(column));
            *old.ok_or_else(|| refusal("The table has no such cell"))? = Some(typed(text)?);
            places.push((row, column));
        }
        let text = |&(row, column): &(usize, usize)| texts[row][column].clone().unwrap_or_default();
        let own_cell = |&(row, column): &(usize, usize)| {
            cells[row][column].map(|it| it.span).filter(|&it| self.is_in_reach(it))
        };
        if self.is_in_reach(item.texts[0]) && places.iter().all(|at| own_cell(at).is_some()) {
            places.iter().for_each(|at| {
                own_cell(at).into_iter().for_each(|it| revision.replace_cell(it, &text(at)))
            });
            return Ok(());
        }
        if table.shape == Shape::Results
            || places.iter().any(|&(row, column)| row == 0 || column < keys)
        {
            return self.restate(revision, item, table, &texts);
        }
        let mut new_rows = BTreeMap::<Vec<String>, Vec<Vec<String>>>::new();
        for at @ &(row, column) in &places {
            let was = earlier.as_ref().and_then(|all| all[row][column].clone());
            match own_cell(at) {
                Some(cell)
                    if was == Some(text(at)) && self.take_back(revision, item, table, cell) => {}
                Some(cell) => revision.replace_cell(cell, &text(at)),
                None => {
                    let result = table.results.get(column - keys).map_or("result", String::as_str);
                    let headings =
                        table.keys.iter().map(|key| key.heading.as_str()).chain([result]);
                    let across = (table.shape == Shape::Grid).then_some((0, column));
                    let row = (0..keys).map(|key| (row, key)).chain(across).chain([*at]);
                    let rows = new_rows.entry(headings.map(str::to_owned).collect()).or_default();
                    rows.push(row.map(|at| text(&at)).collect());
                }
            }
        }
        new_rows
            .into_iter()
            .for_each(|(headings, rows)| self.amend(revision, item, headings, rows));
        Ok(())
    }

    /// The lines of an amendment that are rows.
    fn rows_in(&self, amendment: Span) -> impl Iterator<Item = &str> {
        self.rules.files.slice(amendment).lines().filter(|line| line.trim_start().starts_with('|'))
    }

    /// Takes out the row of an amendment that gives just one `cell`, and says whether there was such a row.
    fn take_back(&self, revision: &mut Revision, item: &Item, table: &Table, cell: Span) -> bool {
        let text = self.rules.files.text(cell.file);
        let start = text[..cell.start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let holds_it = |it: &Span| it.file == cell.file && (it.start..it.end).contains(&start);
        let amendment = self.own_amendments(item).find(holds_it).filter(|&it| {
            line.trim_start().starts_with('|')
                && unbarred(line).len() == table.keys.len() + 1
                && !self.rules.files.slice(it).contains("replacing")
        });
        let Some(amendment) = amendment else { return false };
        let is_all = self.rows_in(amendment).count() == 2
            && !self.rules.files.slice(amendment).contains("//");
        revision.remove(if is_all {
            amendment
        } else {
            Span { start, end: start + line.len(), ..cell }
        });
        true
    }

    fn amend(
        &self,
        revision: &mut Revision,
        item: &Item,
        headings: Vec<String>,
        rows: Vec<Vec<String>>,
    ) {
        let has_them =
            |&it: &Span| self.rows_in(it).next().is_some_and(|line| unbarred(line) == headings);
        match self.own_amendments(item).rfind(has_them) {
            Some(amendment) => {
                let first =
                    self.rows_in(amendment).next().unwrap_or_default().trim().trim_matches('|');
                let spacers =
                    first.split('|').map(|cell| " ".repeat(cell.chars().count().saturating_sub(2)));
                revision
                    .add_lines(amendment, &barred(&[vec![spacers.collect()], rows].concat())[1..]);
            }
            None => {
                let lines = barred(&[vec![headings], rows].concat()).join("\n  ");
                revision.append(
                    self.top_file(),
                    &format!("amend table {} {{\n  {lines}\n}}", item.name.text),
                );
            }
        }
    }

    /// The reason why a row is assumed, if it is by a note of its own.
    fn reason_for(&self, cell: &Cell) -> Option<&str> {
        let holds_it = |row: &Span| {
            row.file == cell.span.file && (row.start..row.end).contains(&cell.span.start)
        };
        self.rules
            .assumptions
            .iter()
            .find(|(row, _)| holds_it(row))
            .map(|(_, it)| it.reason.as_str())
    }

    /// Writes the whole table afresh, in place of any changes to it that are in reach. Its guesses are still marked.
    fn restate(
        &self,
        revision: &mut Revision,
        item: &Item,
        table: &Table,
        texts: &Texts,
    ) -> Outcome {
        let (Body::Table { chart, .. }, whole) = (&item.body, item.texts[0]) else { return Ok(()) };
        if table.shape != Shape::Results && texts.iter().flatten().any(Option::is_none) {
            return Err(refusal("This table has gaps, so its keys must be changed in the text"));
        }
        let filled = |row: &Vec<Option<String>>| {
            row.iter().map(|it| it.as_deref().unwrap_or("-").to_owned()).collect()
        };
        let lines = barred(&Vec::from_iter(texts.iter().map(filled)));
        let lines = lines.iter().zip(cells(table)).enumerate().map(|(at, (line, cells))| {
            let reason =
                cells.into_iter().flatten().find_map(|it| self.reason_for(it)).filter(|_| at > 0);
            let note = reason.map(|it| format!("  @assumed({})\n", quoted(it))).unwrap_or_default();
            format!("{note}  {line}\n")
        });
        let lead = self.rules.files.slice(Span { end: chart.rows[0].span.start, ..whole });
        let lead = &lead[..lead.rfind('{').unwrap_or(lead.len())];
        let rows = format!("{{\n{}}}", String::from_iter(lines));
        self.own_amendments(item).for_each(|amendment| revision.remove(amendment));
        if self.is_in_reach(whole) {
            revision.replace(Span { start: whole.start + lead.len(), ..whole }, rows);
        } else {
            let text =
                restated(&format!("{lead}{rows}"), "replace ", item.about.assumed.as_deref());
            revision.append(self.top_file(), text.trim_end());
        }
        Ok(())
    }

    /// An amendment finds its row by the meaning of its keys, so make sure that no other cell has changed.
    pub(super) fn confirm_cells(
        &self,
        after: &Self,
        name: &str,
        changes: &[(usize, usize, String)],
    ) -> Outcome {
        let [old, new] = [self, after].map(|it| it.table(name).map(|table| it.texts(table)));
        let (old, new) = (old?, new?);
        let is_as_meant = |row: usize, column: usize| {
            changes.iter().any(|it| (it.0, it.1) == (row, column))
                || old[row][column] == new[row][column]
        };
        let is_alike = old.len() == new.len() && old[0].len() == new[0].len();
        (is_alike
            && (0..old.len()).all(|row| (0..old[0].len()).all(|column| is_as_meant(row, column))))
        .then_some(())
        .ok_or_else(|| refusal("That would change other cells too, so it must be made in the text"))
    }
}
