//! Tables. Whatever its shape on the page, a table is read into one [`Layout`]; amendments and the
//! search for gaps work on that, and it becomes a chain of tests.

mod amend;
mod analysis;
mod cells;
mod filling;
mod merged;
mod read;
mod rounding;

use std::rc::Rc;

use enfilade_grammar::tree::{self, Body};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::Op;
use enfilade_values::{Field, Type};

use super::Checker;
use super::pattern::{Basis, Pattern};
use crate::digest::Shape;
use crate::program::{Expr, Failure, Kind, Note};
use crate::rules::ItemId;

/// Which cells of a written table are its keys, and which are its results.
pub struct Layout<'a> {
    shape: Shape,
    /// The parameters that are keys, in the order of their columns.
    keys: Vec<usize>,
    /// The column of each key that has one of its own.
    key_columns: Vec<usize>,
    headings: Span,
    rows: Vec<Row<'a>>,
}

#[derive(Clone)]
struct Row<'a> {
    /// All of the keys, or all but the last where the entries have that.
    keys: Vec<KeyCell>,
    entries: Vec<Entry<'a>>,
    span: Span,
}

#[derive(Clone)]
struct Entry<'a> {
    last_key: Option<KeyCell>,
    /// A cell for each result. An amendment may leave some out.
    results: Vec<Option<&'a tree::Cell>>,
    /// The row that it was written in, which may be an amendment to the row that it is in now.
    written_in: Span,
}

#[derive(Clone)]
struct KeyCell {
    pattern: Pattern,
    /// If it rounds down: the pattern, with the lowest step of all carried on downwards.
    bottomless: Option<Pattern>,
    basis: Basis,
    text: String,
    span: Span,
    /// Cases that it names and a variant has removed: an error, unless the row is replaced too.
    removed: Vec<String>,
}

impl Row<'_> {
    /// Every key of one of its entries.
    fn keys_of<'r>(&'r self, entry: &'r Entry) -> impl Iterator<Item = &'r KeyCell> {
        self.keys.iter().chain(&entry.last_key)
    }
}

impl Layout<'_> {
    /// Every cell in one key's column, or every heading if it is the last key of a grid.
    fn column(&self, key: usize) -> Vec<&KeyCell> {
        let mut cells = Vec::new();
        for row in &self.rows {
            match row.keys.get(key) {
                Some(cell) => cells.push(cell),
                None => {
                    cells.extend(row.entries.iter().filter_map(|entry| entry.last_key.as_ref()))
                }
            }
        }
        cells
    }

    fn patterns(&self, key: usize) -> Vec<&Pattern> {
        self.column(key).into_iter().map(|cell| &cell.pattern).collect()
    }
}

impl<'a> Checker<'a> {
    /// The body of the function that reads table `item`: for one of its results, or for all.
    pub(super) fn table(&mut self, item: ItemId, column: Option<usize>) -> Expr {
        let name = &self.rules.items[item].name;
        let Some(layout) = self.layout(item) else { return Expr::error(name.span) };
        let signature = self.signature(item);
        let results = self.results(item);
        let ty = column.map_or(&signature.result, |column| &results[column].ty).unbounded();
        let inputs: Vec<Expr> =
            layout.keys.iter().map(|&key| self.scope.get(key, name.span)).collect();
        let no_row = self.no_row(item, &layout, &inputs);
        let mut steps = Vec::new();
        for (key, input) in inputs.iter().enumerate() {
            let outside = self.outside_domain(input, &layout.patterns(key));
            steps.extend(outside.map(|outside| outside.then(no_row.clone())));
        }
        for row in &layout.rows {
            let mut inside = Vec::new();
            for entry in &row.entries {
                let keys = row.keys_of(entry).map(|key| key.text.clone()).collect();
                let mut before = vec![Expr::statement(
                    Kind::Note(Note::Row(keys, row.keys.len())),
                    [],
                    row.span,
                )];
                before.extend(self.assumed(entry.written_in));
                let value = self.read_entry(entry, &results, column, &ty).after(before);
                let give = Expr::statement(Kind::Return, [value], row.span);
                inside.push(
                    self.tests(entry.last_key.iter(), &inputs[row.keys.len()..], row.span)
                        .then(give),
                );
            }
            // In a grid, a row that lacks the column leaves it to a later row.
            let last =
                if layout.shape == Shape::Grid { Expr::nothing(row.span) } else { no_row.clone() };
            steps.push(self.tests(row.keys.iter(), &inputs, row.span).then(last.after(inside)));
        }
        if column.is_none() {
            self.forbid_idle_inputs(item, &layout);
        }
        no_row.after(steps).typed(ty)
    }

    fn tests<'k>(
        &mut self,
        keys: impl Iterator<Item = &'k KeyCell>,
        inputs: &[Expr],
        span: Span,
    ) -> Expr {
        Expr::all(
            keys.zip(inputs).map(|(key, input)| {
                self.test(&key.pattern, input).after(key.basis.assumptions.clone())
            }),
            span,
        )
    }

    fn read_entry(
        &mut self,
        entry: &Entry,
        results: &[Field],
        column: Option<usize>,
        ty: &Type,
    ) -> Expr {
        let mut read = |at: usize| match entry.results[at] {
            Some(cell) => self.result_cell(cell, &results[at].ty),
            None => Expr::error(entry.written_in),
        };
        match column {
            Some(column) => read(column),
            None if results[0].name.is_empty() => read(0),
            None => Expr::op(
                Op::Build,
                (0..results.len()).map(read).collect::<Vec<_>>(),
                ty.clone(),
                entry.written_in,
            ),
        }
    }

    /// The table's results. A single one has no name.
    fn results(&mut self, item: ItemId) -> Vec<Field> {
        let signature = self.signature(item);
        match signature.result {
            Type::Record(id) if signature.has_columns => self.types.records[id].fields.clone(),
            _ => vec![Field { name: String::new(), ty: signature.result.clone() }],
        }
    }

    fn no_row(&mut self, item: ItemId, layout: &Layout, inputs: &[Expr]) -> Expr {
        let name = &self.rules.items[item].name;
        let written = self.written_parameters(item);
        let keys = || layout.keys.iter().map(|&key| written[key]);
        let mut message: Vec<String> =
            keys().map(|key| format!(" with {} ", key.name.text)).chain([String::new()]).collect();
        message[0] =
            format!("`{}` has no row for {}", name.text, message[0].trim_start_matches(" with "));
        let rounded = keys().enumerate().find(|(_, key)| key.rounding_down);
        let help = rounded.map(|(at, key)| {
            let ty = &inputs[at].ty;
            let start = |cell: &&KeyCell| {
                if let Pattern::Range(range) = &cell.pattern {
                    Some(self.stretch(range, ty).start)
                } else {
                    None
                }
            };
            let lowest = layout
                .column(at)
                .into_iter()
                .filter(|cell| start(cell).is_some())
                .min_by_key(start);
            format!(
                "`{}` rounds down, so it must reach the lowest row, `{}`. Add a lower row, or \
                 raise it with `max`.",
                key.name.text,
                lowest.map_or("", |cell| &cell.text)
            )
        });
        let help =
            help.or_else(|| inputs.iter().find_map(|input| self.outside_domain_help(&input.ty)));
        Expr::statement(
            Kind::Fail(Failure { code: "no-row", message, help, in_decimals: false }),
            inputs,
            name.span,
        )
    }

    fn forbid_idle_inputs(&mut self, item: ItemId, layout: &Layout) {
        for (index, parameter) in self.written_parameters(item).into_iter().enumerate() {
            if !layout.keys.contains(&index) && !self.scope.locals[index].used {
                let message =
                    format!("`{}` has no column, and no cell uses it", parameter.name.text);
                let help = "Give it a heading, or take it out of the brackets.";
                self.report(
                    Diagnostic::error("idle-input", message).at(parameter.name.span).help(help),
                );
            }
        }
    }

    /// The table with its amendments made. `None` if it cannot be read.
    fn layout(&mut self, item: ItemId) -> Option<Rc<Layout<'a>>> {
        if let Some(known) = self.layouts.get(&item) {
            return known.clone();
        }
        let declared = &self.rules.items[item];
        let Body::Table { chart, signature: Some(_) } = &declared.body else { return None };
        let reported = self.diagnostics.len();
        let layout = self.read_chart(item, chart).map(|mut layout| {
            self.amend_table(item, &mut layout);
            self.report_removed_cases(item, &layout);
            self.round_keys_down(item, &mut layout);
            let has_errors = self.diagnostics[reported..].iter().any(Diagnostic::is_error);
            let is_broken = |part: &Pattern| matches!(part, Pattern::Computed(_));
            let keys = 0..layout.keys.len();
            if !has_errors
                && !keys
                    .flat_map(|key| layout.patterns(key))
                    .any(|pattern| pattern.mentions(&is_broken))
            {
                self.analyse_table(item, &layout);
            }
            Rc::new(layout)
        });
        self.layouts.insert(item, layout.clone());
        layout
    }
}
