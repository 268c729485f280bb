//! Range tables as measuring sticks: which band of a table each length falls in.

mod page;

use std::collections::BTreeSet;

use enfilade_compiler::Item;
use enfilade_compiler::digest::{Cell, Content, Row, Shape, Table};
use enfilade_grammar::Diagnostic;
use enfilade_values::number::to_f64;
use enfilade_values::{Type, Value, in_words};

use super::contents::{SheetBuilder, title_of};
use super::paraphrase::{NOTHING, capital};
use super::{FootnoteMarks, Line, Source};
use crate::paper::Prose;
use crate::paper::limits::{STICK_BANDS, STICK_CASES, STICK_MILLIMETRES};

/// The sticks of one table, with what a player needs in order to read them.
struct StickSet {
    /// What the words in the bands are, if the table names that.
    result: Option<String>,
    docs: Prose,
    /// The meaning of each case that may be written in a band, if it has documentation.
    glossary: Vec<Line>,
    sticks: Vec<Stick>,
}

struct Stick {
    table: String,
    /// The rows that it serves for.
    cases: Vec<String>,
    marks: FootnoteMarks,
    bands: Vec<Band>,
    /// What the table gives past its end, if anything.
    beyond: Option<String>,
}

#[derive(Clone, PartialEq)]
struct Band {
    /// In millimetres. It begins where the one before ends.
    end: f64,
    /// Its end in words: "up to 3in".
    reach: String,
    result: String,
}

/// One way through a table: a cell for each key, and the results.
struct Path<'a> {
    keys: Vec<&'a Cell>,
    results: Vec<&'a Cell>,
}

/// A page of sticks, one for each case of each table that goes by range.
pub fn sticks(source: Source) -> Result<String, Diagnostic> {
    let builder = SheetBuilder::new(source);
    let mut sets = Vec::new();
    for item in source.rules.declarations().filter(|item| item.about.unprinted.is_none()) {
        let Some(table) = source.digest.tables.get(&item.name.text) else { continue };
        let found = builder.by_key(item, table).or_else(|| builder.by_results(item, table));
        let mut sticks: Vec<Stick> = Vec::new();
        for stick in found.unwrap_or_default().into_iter().filter(|it| !it.bands.is_empty()) {
            let is_same =
                |it: &&mut Stick| (&it.bands, &it.beyond) == (&stick.bands, &stick.beyond);
            match sticks.iter_mut().find(is_same) {
                Some(same) => {
                    same.cases.extend(stick.cases);
                    same.marks = same.marks.and(stick.marks);
                }
                None => sticks.push(stick),
            }
        }
        if !sticks.is_empty() {
            sets.push(builder.set_of(item, table, sticks));
        }
    }
    let all = || sets.iter().flat_map(|set| &set.sticks);
    if sets.is_empty() {
        let help = "A stick is made from a table that has a Length for a key, in bands such as \
                    `up to 6in`, or several Lengths for results, from the nearest to the furthest.";
        return Err(Diagnostic::error("no-sticks", "No table here goes by range").help(help));
    }
    if all().map(Stick::length).sum::<f64>() > STICK_MILLIMETRES as f64 {
        let message = format!("The sticks are too long: the limit is {STICK_MILLIMETRES}mm in all");
        let help = "Write `over` for a last band that has no real end.";
        return Err(Diagnostic::error("sticks-too-long", message).help(help));
    }
    let mut key = builder.key();
    key.retain(|(sign, _)| {
        all().any(|stick| {
            if sign.is_assumed {
                stick.marks.is_assumed
            } else {
                stick.marks.edition == sign.edition
            }
        })
    });
    Ok(page::write(&source.rules.header().map(title_of).unwrap_or_default(), &key, &sets))
}

impl Stick {
    fn length(&self) -> f64 {
        self.bands.last().map_or(0.0, |last| last.end)
    }
}

fn paths(table: &Table) -> Vec<Path<'_>> {
    let mut paths = Vec::new();
    for Row { keys, cells } in &table.rows {
        if table.shape == Shape::Rows {
            paths.push(Path {
                keys: keys.iter().collect(),
                results: cells.iter().flatten().collect(),
            });
        }
        for (heading, cell) in table.across.iter().zip(cells) {
            let Some(cell) = cell else { continue };
            let (key, result) =
                if table.shape == Shape::Grid { (heading, cell) } else { (cell, heading) };
            paths.push(Path { keys: keys.iter().chain([key]).collect(), results: vec![result] });
        }
    }
    paths
}

/// Whether a key matches `wanted`, where `place` puts values in order. `None` if it cannot.
fn fits(key: &Cell, wanted: f64, place: impl Fn(&Value) -> Option<f64>) -> Option<bool> {
    let one = |value: &Value| {
        let Value::Range(ends, kind) = value else { return Some(place(value)? == wanted) };
        let low = place(ends.first()?)?;
        let high = place(ends.last()?)?;
        Some(match kind.trim() {
            "up to" => wanted <= high,
            "under" => wanted < high,
            "at least" => wanted >= low,
            "over" => wanted > low,
            _ => (low..=high).contains(&wanted),
        })
    };
    match &key.content {
        Content::Any => Some(true),
        Content::Values(values) => values.iter().try_fold(false, |any, it| Some(any | one(it)?)),
        _ => None,
    }
}

fn position(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(truth) => Some(f64::from(*truth)),
        Value::Case { position, .. } => Some(*position as f64),
        _ => None,
    }
}

impl SheetBuilder<'_> {
    fn is_length(&self, ty: &Type) -> bool {
        matches!(ty.present(), Type::Measure(it) if it.kind() == Some(self.source.digest.length))
    }

    fn millimetres(&self, value: &Value) -> Option<f64> {
        let Value::Measure { amount, unit, .. } = value else { return None };
        let digest = self.source.digest;
        let unit = digest.types.measures[digest.length].units.iter().find(|it| it.name == *unit)?;
        Some(to_f64(&(amount * &unit.grains)) / 1000.0)
    }

    fn set_of(&self, item: &Item, table: &Table, sticks: Vec<Stick>) -> StickSet {
        let Source { rules, digest, .. } = self.source;
        let results = paths(table).into_iter().flat_map(|path| path.results);
        let enums: BTreeSet<&str> = results
            .filter_map(|cell| match cell.ty.present() {
                Type::Enum(id) => Some(digest.types.enums[*id].name.as_str()),
                _ => None,
            })
            .collect();
        let declared = rules
            .declarations()
            .filter(|it| it.about.unprinted.is_none() && enums.contains(it.name.text.as_str()));
        let result = match &table.results[..] {
            [only] if only != "result" => Some(in_words(only)),
            _ => None,
        };
        StickSet {
            result,
            docs: self.note(item).docs,
            glossary: declared
                .filter_map(|it| self.glossary(it, it.body.members()?))
                .flatten()
                .collect(),
            sticks,
        }
    }

    fn blank(&self, item: &Item, cases: Vec<String>) -> Stick {
        let table = self.heading(item);
        let marks = self.marker.declaration(item);
        let cases = Some(capital(&cases.join(", "))).filter(|cases| !cases.is_empty());
        Stick { table, cases: cases.into_iter().collect(), marks, bands: Vec::new(), beyond: None }
    }

    fn marks_along<'c>(&self, cells: impl IntoIterator<Item = &'c Cell>) -> FootnoteMarks {
        let each = cells.into_iter().map(|cell| self.marker.code(cell.span, cell.is_assumed));
        each.fold(FootnoteMarks::default(), FootnoteMarks::and)
    }

    /// Every value of a key, in words and in order, if it has few enough to list.
    fn values_of(&self, heading: &str, ty: &Type) -> Option<Vec<String>> {
        let name = heading.replace('_', " ");
        match *ty {
            Type::Bool => Some(vec![format!("not {name}"), name]),
            Type::Enum(id) if !self.source.digest.types.enums[id].has_fields() => {
                let count = self.source.digest.types.enums[id].cases.len();
                Some((0..count).map(|position| self.paraphraser.case(id, position)).collect())
            }
            _ => None,
        }
    }

    /// For a table that is looked up by range: a stick for each choice of its other keys.
    fn by_key(&self, item: &Item, table: &Table) -> Option<Vec<Stick>> {
        let range = table.keys.iter().position(|key| self.is_length(&key.ty))?;
        let mut choices = vec![(Vec::new(), paths(table))];
        for (at, key) in table.keys.iter().enumerate().filter(|(at, _)| *at != range) {
            let values = self.values_of(&key.heading, &key.ty)?;
            if choices.len() * values.len() > STICK_CASES {
                return None;
            }
            let mut narrowed = Vec::new();
            for (cases, paths) in &choices {
                for (place, value) in values.iter().enumerate() {
                    let mut kept = Vec::new();
                    for Path { keys, results } in paths {
                        if fits(keys[at], place as f64, position)? {
                            kept.push(Path { keys: keys.clone(), results: results.clone() });
                        }
                    }
                    narrowed.push(([&cases[..], std::slice::from_ref(value)].concat(), kept));
                }
            }
            choices = narrowed;
        }
        if table.keys.iter().any(|key| key.rounds_down) {
            return None;
        }
        let stick = |(cases, paths): (_, Vec<Path>)| {
            self.banded(item, table, self.blank(item, cases), range, &paths)
        };
        choices.into_iter().map(stick).collect()
    }

    fn banded(
        &self,
        item: &Item,
        table: &Table,
        mut stick: Stick,
        range: usize,
        paths: &[Path],
    ) -> Option<Stick> {
        if paths.len() > STICK_BANDS {
            return None;
        }
        let mut ends = Vec::new();
        for path in paths {
            let Content::Values(values) = &path.keys[range].content else { continue };
            for value in values {
                let Value::Range(own, _) = value else { return None };
                for end in own {
                    ends.push((self.millimetres(end)?, end));
                }
            }
        }
        ends.retain(|(end, _)| *end > 0.0);
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        ends.dedup_by_key(|end| end.0);
        let mut result_at = |length: f64| {
            let has_it = |path: &&Path| {
                fits(path.keys[range], length, |it| self.millimetres(it)) == Some(true)
            };
            let path = paths.iter().find(has_it)?;
            stick.marks = stick.marks.and(self.marks_along(path.results.iter().copied()));
            Some(self.results(item, table, path))
        };
        let mut bands = Vec::<Band>::new();
        let mut start = 0.0;
        for (end, written) in ends {
            let result = result_at((start + end) / 2.0)?;
            let word = if result_at(end)? == result { "up to" } else { "under" };
            bands.pop_if(|last| last.result == result);
            bands.push(Band { end, reach: format!("{word} {written}"), result });
            start = end;
        }
        let beyond = result_at(start + 1.0)?;
        bands.pop_if(|last| last.result == beyond);
        Some(Stick { bands, beyond: Some(beyond).filter(|it| it != NOTHING), ..stick })
    }

    fn results(&self, item: &Item, table: &Table, path: &Path) -> String {
        let words = path.results.iter().map(|cell| self.paraphraser.cell(item, cell));
        match path.results.len() {
            1 => words.collect(),
            _ => {
                let named = table.results.iter().zip(words);
                named
                    .map(|(name, it)| format!("{} {it}", in_words(name)))
                    .collect::<Vec<_>>()
                    .join(", ")
            }
        }
    }

    /// For a table whose results are ranges, such as short and long: a stick for each row.
    fn by_results(&self, item: &Item, table: &Table) -> Option<Vec<Stick>> {
        let stick = |row: &Row| {
            let cases = row.keys.iter().map(|key| self.paraphraser.cell(item, key)).collect();
            let mut stick = self.blank(item, cases);
            stick.marks = stick.marks.and(self.marks_along(row.cells.iter().flatten()));
            let named = table.results.iter().zip(row.cells.iter().flatten());
            let lengths: Vec<_> = named.filter(|(_, cell)| self.is_length(&cell.ty)).collect();
            for (name, cell) in &lengths {
                let Content::Values(values) = &cell.content else { return None };
                let Some(end) = self.millimetres(values.first()?) else { continue };
                if end < stick.length() {
                    return None;
                } else if end > stick.length() {
                    let reach = format!("up to {}", values[0]);
                    stick.bands.push(Band { end, reach, result: in_words(name) });
                }
            }
            (lengths.len() > 1).then_some(stick)
        };
        table.rows.iter().map(stick).collect()
    }
}
