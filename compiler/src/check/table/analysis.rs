//! Gaps, rows that can never match, and ranges that overlap.

use enfilade_grammar::suggest::quoted_list;
use enfilade_grammar::tree::Name;
use enfilade_grammar::{Diagnostic, Span};
use indexmap::{IndexMap, IndexSet};

use super::{KeyCell, Layout, Shape};
use crate::check::Checker;
use crate::check::pattern::{Domain, Pattern, overlap_warning};
use crate::rules::ItemId;

/// The keys that one search is over.
#[derive(Clone, Copy)]
struct Keys<'k> {
    table: &'k Name,
    layout: &'k Layout<'k>,
    names: &'k [&'k str],
    domains: &'k [Domain],
}

/// Something that an input can match: a row, or one cell of a grid.
struct Candidate<'k> {
    keys: Vec<&'k KeyCell>,
    /// The row and, in a grid, the heading. Each is at fault only if none of its cells is reached.
    places: Vec<Span>,
}

impl Checker<'_> {
    pub(super) fn analyse_table(&mut self, item: ItemId, layout: &Layout) {
        let signature = self.signature(item);
        let table = &self.rules.items[item].name;
        let parameters = || layout.keys.iter().map(|&key| &signature.parameters[key]);
        if parameters().any(|key| key.ty.mentions(&|ty| *ty == enfilade_values::Type::Error)) {
            return;
        }
        let names: Vec<&str> = parameters().map(|key| key.name.as_str()).collect();
        let domains: Vec<Domain> = parameters()
            .enumerate()
            .map(|(at, key)| self.domain(&key.ty, &layout.patterns(at)))
            .collect();
        let some = |from: usize, to: usize| Keys {
            table,
            layout,
            names: &names[from..to],
            domains: &domains[from..to],
        };
        let unnamed =
            |at: usize| self.unnamed_later_cases(&domains[at].ty, table.span, &layout.patterns(at));
        let later: Vec<Name> = (0..domains.len()).flat_map(unnamed).collect();
        let reported = self.diagnostics.len();
        let last = names.len() - 1;
        let rows: Vec<Candidate> = layout
            .rows
            .iter()
            .map(|row| Candidate { keys: row.keys.iter().collect(), places: vec![row.span] })
            .collect();
        if layout.shape == Shape::Grid {
            let cells = layout.rows.iter().flat_map(|row| {
                row.entries.iter().map(move |entry| Candidate {
                    keys: row.keys_of(entry).collect(),
                    places: [entry.written_in]
                        .into_iter()
                        .chain(entry.last_key.as_ref().map(|key| key.span))
                        .collect(),
                })
            });
            self.search(some(0, last + 1), &cells.collect::<Vec<_>>(), table.span, &later);
        } else {
            self.search(
                some(0, last + usize::from(layout.shape == Shape::Rows)),
                &rows,
                table.span,
                &later,
            );
        }
        self.warn_of_overlaps(&domains, &rows);
        for row in layout.rows.iter().filter(|_| layout.shape != Shape::Rows) {
            let cells = row.entries.iter().filter_map(|entry| entry.last_key.as_ref());
            let cells: Vec<Candidate> =
                cells.map(|key| Candidate { keys: vec![key], places: vec![key.span] }).collect();
            self.warn_of_overlaps(&domains[last..], &cells);
            if layout.shape == Shape::Results {
                self.search(some(last, last + 1), &cells, row.span, &later);
            }
        }
        if !self.diagnostics[reported..].iter().any(|found| found.code == "gap") {
            for case in later {
                let warning = Diagnostic::warning(
                    "only-any",
                    format!("Only `any` catches `{}` in `{}`", case.text, table.text),
                )
                .label(case.span, "added here")
                .label(table.span, "this table does not name it")
                .help(format!("Give it a row, with `amend table {}`.", table.text));
                self.report(warning);
            }
        }
    }

    fn search(&mut self, keys: Keys, candidates: &[Candidate], whole: Span, later: &[Name]) {
        let rows: Vec<Vec<&Pattern>> = candidates
            .iter()
            .map(|one| one.keys.iter().map(|key| &key.pattern).collect())
            .collect();
        let Some(mut coverage) = self.coverage(keys.domains, &rows) else {
            return self.too_intricate(whole);
        };
        self.report_unreached(keys, candidates, &coverage.reached);
        if candidates.iter().flat_map(|one| &one.keys).any(|key| key.bottomless.is_some()) {
            // Falling short of the lowest row is an error when read, and not here.
            let rows = candidates.iter().map(|one| {
                one.keys.iter().map(|key| key.bottomless.as_ref().unwrap_or(&key.pattern)).collect()
            });
            let rows: Vec<Vec<&Pattern>> = rows.collect();
            let Some(lenient) = self.coverage(keys.domains, &rows) else {
                return self.too_intricate(whole);
            };
            coverage = lenient;
        }
        let gaps = self.gap_keys(keys.domains, &coverage);
        let Some(first) = gaps.first() else { return };
        let table = &keys.table.text;
        let missing = Self::name_gaps(keys.names, &gaps);
        let is_missed = |case: &&Name| {
            gaps.iter()
                .flatten()
                .any(|key| key.split([',', '(']).any(|one| one.trim() == case.text))
        };
        let added: Vec<&Name> = later.iter().filter(is_missed).collect();
        let row = first
            .iter()
            .map(|key| key.rsplit(" and ").next().unwrap_or(key))
            .collect::<Vec<_>>()
            .join(" | ");
        let open_end = first.iter().zip(keys.domains).zip(keys.names).find(|((key, domain), _)| {
            domain.ty == enfilade_values::Type::Int
                && (key.starts_with("up to") || key.ends_with('+'))
        });
        let remedy = match open_end {
            Some((_, name)) => {
                let widen = "Leave the end rows open, as in `up to 3` and `10+`";
                match self.rules.layer_of(keys.table.span.file) {
                    1 => format!("{widen}, or declare what it can be, as in `{name}: 1..6`."),
                    _ => format!("{widen}."),
                }
            }
            None if first.iter().any(|key| key.contains(" and ")) => {
                "A value can fall between two bands. Write each as `up to ...`, from the lowest."
                    .to_owned()
            }
            None => format!("Add a row for `{row}`."),
        };
        let (message, help) = match added.first() {
            _ if whole != keys.table.span => (
                format!("This row of `{table}` has no cell for {missing}"),
                "Widen one of its ranges.".to_owned(),
            ),
            Some(_) => {
                // Naming every row that lacks a new column would only bury the name of the column.
                let is_whole =
                    gaps.iter().all(|gap| added.iter().any(|case| gap.contains(&case.text)));
                let missing = if is_whole {
                    quoted_list(added.iter().map(|case| case.text.as_str()), "or")
                } else {
                    missing
                };
                (
                    format!("`{table}` has nothing for {missing}"),
                    format!("Add it with `amend table {table} {{ ... }}`."),
                )
            }
            None => (format!("`{table}` has no row for {missing}"), remedy),
        };
        let error = added.iter().fold(Diagnostic::error("gap", message), |error, case| {
            error.label(case.span, "added here")
        });
        let error = error
            .label(whole, if added.is_empty() { "" } else { "this table needs it" })
            .help(help);
        if whole == keys.table.span {
            self.note_gaps(&error, keys.table, keys.layout, gaps);
        }
        let is_by_setting =
            candidates.iter().flat_map(|one| &one.keys).any(|key| key.basis.from_setting);
        self.report(if is_by_setting {
            error.note("Some of its keys come from settings.")
        } else {
            error
        });
    }

    fn report_unreached(&mut self, keys: Keys, candidates: &[Candidate], reached: &[bool]) {
        let is_by_setting = |one: &Candidate| one.keys.iter().any(|key| key.basis.from_setting);
        // What would be reached if the rows that come from settings matched nothing.
        let nothing = Pattern::Either(Vec::new());
        let patterns =
            |one: &Candidate| one.keys.iter().map(|key| key.pattern.clone()).collect::<Vec<_>>();
        let fixed: Vec<Vec<Pattern>> = candidates
            .iter()
            .map(|one| {
                if is_by_setting(one) {
                    vec![nothing.clone(); one.keys.len()]
                } else {
                    patterns(one)
                }
            })
            .collect();
        let fixed: Vec<Vec<&Pattern>> = fixed.iter().map(|row| row.iter().collect()).collect();
        let regardless =
            reached.contains(&false).then(|| self.coverage(keys.domains, &fixed)).flatten();
        // For each row and heading: whether it is reached, whether it could be, and its first cell.
        let mut places: IndexMap<Span, (bool, bool, usize)> = IndexMap::new();
        for (at, one) in candidates.iter().enumerate() {
            let could_be =
                is_by_setting(one) || regardless.as_ref().is_some_and(|found| found.reached[at]);
            for &place in &one.places {
                let state = places.entry(place).or_insert((false, false, at));
                *state = (state.0 || reached[at], state.1 || could_be, state.2);
            }
        }
        let mut told = Vec::new();
        for (place, (_, could_be, at)) in places.into_iter().filter(|(_, state)| !state.0) {
            if !told.contains(&at) {
                told.push(at);
                let diagnostic = self.unreachable(keys, candidates, at, place, could_be);
                self.report(diagnostic);
            }
        }
    }

    fn unreachable(
        &self,
        keys: Keys,
        candidates: &[Candidate],
        at: usize,
        place: Span,
        by_setting: bool,
    ) -> Diagnostic {
        let own = &candidates[at];
        let patterns =
            |one: &Candidate| one.keys.iter().map(|key| key.pattern.clone()).collect::<Vec<_>>();
        let hides = |earlier: Vec<Pattern>| {
            let own = patterns(own);
            let rows = [earlier.iter().collect(), own.iter().collect()];
            self.coverage(keys.domains, &rows).is_some_and(|found| !found.reached[1])
        };
        let is_empty = hides(vec![Pattern::Either(Vec::new()); own.keys.len()]);
        let culprit =
            candidates[..at].iter().take(200).find(|earlier| !is_empty && hides(patterns(earlier)));
        let is_amendment = place.file != keys.table.span.file;
        let is_fallback =
            own.keys.iter().all(|key| matches!(key.pattern, Pattern::Any)) && culprit.is_none();
        let by_amendment = !is_amendment
            && own.keys.iter().any(|key| matches!(key.pattern, Pattern::Any))
            && candidates[..at].iter().any(|earlier| earlier.places[0].file != place.file);
        let help = match own.keys.first() {
            _ if is_empty => {
                "No input is in it. A range goes from its lowest end to its highest.".to_owned()
            }
            Some(first) if is_amendment => {
                let old = candidates[..at].iter().filter(|old| old.places[0].file != place.file);
                let old = old.map(|old| old.keys[0]).filter(|old| {
                    self.patterns_meet(&old.pattern, &first.pattern, &keys.domains[0].ty)
                });
                // A case can be taken out of a row that it shares; a range can only go whole.
                let is_listed = |old: &KeyCell| {
                    old.pattern.alternatives().iter().any(|one| one.same_as(&first.pattern))
                };
                let old: IndexSet<&str> =
                    old.map(|old| if is_listed(old) { first } else { old }.text.as_str()).collect();
                let (table, old) =
                    (&keys.table.text, old.into_iter().collect::<Vec<_>>().join(", "));
                match old.is_empty() {
                    true => format!("To start afresh, write `replace table {table}`."),
                    false => format!(
                        "To take out the old rows first, write `amend table {table} replacing \
                         {old} {{ ... }}`. To start afresh, write `replace table`."
                    ),
                }
            }
            _ => "The first match wins. Move it up, or take it out.".to_owned(),
        };
        let thing = if self.files.slice(place).starts_with('|') { "row" } else { "key" };
        let complain = if by_setting || (is_fallback && by_amendment) {
            Diagnostic::warning
        } else {
            Diagnostic::error
        };
        let found =
            complain("unreachable", format!("This {thing} can never match")).at(place).help(help);
        let found = if by_setting {
            found.note("That is so with the settings as they are.")
        } else {
            found
        };
        let earlier = culprit.and_then(|culprit| {
            culprit.places.get(own.places.iter().position(|&other| other == place)?)
        });
        earlier
            .into_iter()
            .fold(found, |found, &at| found.label(at, "this comes first, and covers it"))
    }

    /// Warns where two rows differ only in a pair of overlapping ranges.
    fn warn_of_overlaps(&mut self, domains: &[Domain], candidates: &[Candidate]) {
        for (at, later) in candidates.iter().enumerate() {
            let overlap = candidates[..at].iter().find_map(|earlier| {
                let pairs = earlier.keys.iter().zip(&later.keys).zip(domains);
                let mut differing = pairs.filter(|((a, b), _)| !a.pattern.same_as(&b.pattern));
                let ((a, b), domain) = differing.next().filter(|_| differing.next().is_none())?;
                self.ranges_overlap(&a.pattern, &b.pattern, &domain.ty)
                    .then(|| overlap_warning(b.span, a.span))
            });
            self.diagnostics.extend(overlap);
        }
    }
}
