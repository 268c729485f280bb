//! What goes on a sheet, and in what order.

use std::collections::BTreeMap;

use enfilade_compiler::Item;
use enfilade_grammar::FileId;
use enfilade_grammar::tree::{self, Header};
use enfilade_values::{Value, in_words};
use indexmap::IndexMap;

use super::changes::{self, ChangeList};
use super::marks::{FootnoteMarks, Marker, changed_by};
use super::paraphrase::{Paraphraser, spaced};
use super::{Body, Entry, Section, Sheet, Source};
use crate::paper::Prose;

/// What turns declarations into the parts of a reference sheet.
pub struct SheetBuilder<'a> {
    pub source: Source<'a>,
    pub marker: Marker<'a>,
    pub paraphraser: Paraphraser<'a>,
}

pub fn title_of(header: &Header) -> String {
    header.about.title.clone().unwrap_or_else(|| in_words(&header.name.text))
}

pub fn sheet(source: Source) -> Sheet {
    let builder = SheetBuilder::new(source);
    let mut bases: Vec<String> = source.rules.headers().map(title_of).collect();
    let mut sections = builder.sections();
    let changes = changes::list_and_mark(source, &mut sections);
    Sheet {
        key: builder.key(),
        title: bases.pop().unwrap_or_default(),
        bases,
        notices: builder.notices(&sections),
        sections,
        credits: builder.credits(&changes),
        changes,
    }
}

impl<'a> SheetBuilder<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { source, marker: Marker::new(source), paraphraser: Paraphraser::new(source) }
    }

    /// Each sign that these rules may have beside a figure, with its meaning.
    pub fn key(&self) -> Vec<(FootnoteMarks, String)> {
        let Source { rules, settings, .. } = self.source;
        let mut changes: Vec<String> = rules
            .headers()
            .skip(1)
            .map(|by| format!("changed or added by {}", title_of(by)))
            .collect();
        changes.extend((!settings.is_empty()).then(|| "set for this sheet".to_owned()));
        let changes = (1..).zip(changes).map(|(edition, by)| (changed_by(rules, edition), by));
        let guesses = (FootnoteMarks::ASSUMED, "assumed: no source gives it".to_owned());
        changes.chain((!rules.assumptions.is_empty()).then_some(guesses)).collect()
    }

    /// Their lengths are the size of the figures, or the like, and are not rescaled.
    fn credits(&self, lists: &[ChangeList]) -> Vec<Entry> {
        let credit = |(edition, header): (usize, &Header)| {
            let docs = Prose::read(header.about.docs.as_deref().unwrap_or_default());
            let source = header.about.source.iter().map(|from| format!("Source: {from}"));
            let is_listed =
                |list: &ChangeList| list.marks.edition == edition && list.marks.is_house_rule;
            let unseen = self
                .unseen_changes(edition)
                .filter(|_| edition > 0 && !lists.iter().any(is_listed));
            let more = source.chain(unseen).map(|it| Prose::of_text(&it));
            let heading = title_of(header);
            let docs = more.fold(docs, Prose::then);
            Entry {
                id: header.name.text.clone(),
                heading,
                marks: FootnoteMarks::default(),
                docs,
                body: Body::Note,
            }
        };
        let all = self.source.rules.headers().enumerate().map(credit);
        all.filter(|credit| !credit.docs.is_empty()).collect()
    }

    /// A variant must not seem to do less than it does.
    fn unseen_changes(&self, edition: usize) -> Option<String> {
        let rules = self.source.rules;
        let is_unseen = |item: &&Item| {
            ["rule", "decision"].contains(&item.keyword.as_str())
                && (item.texts.len() > 1 || rules.versions(item).nth(1).is_some())
                && self.marker.with_amendments(item).edition == edition
                && item.about.unprinted.is_none()
                && self.entry(item).is_none()
        };
        let names = rules.declarations().filter(is_unseen).map(|item| spaced(&item.name.text));
        let names = Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())?;
        Some(format!("It also changes rules that are not printed: {names}."))
    }

    fn notices(&self, sections: &[Section]) -> Vec<String> {
        let entries = || sections.iter().flat_map(|section| &section.entries);
        let has_chart = entries().any(|entry| matches!(entry.body, Body::Chart(_)));
        let first_row = has_chart.then(|| "In a chart, take the first row that fits.".to_owned());
        first_row.into_iter().chain(self.paraphraser.rescale_notice()).collect()
    }

    /// The order of play and the scales, and then a section for each title that a file has.
    pub fn sections(&self) -> Vec<Section> {
        let rules = self.source.rules;
        let (mut steps, mut by_file) = (Vec::new(), BTreeMap::<FileId, Vec<Entry>>::new());
        for item in rules.declarations().filter(|item| item.about.unprinted.is_none()) {
            let Some(entry) = self.entry(item) else { continue };
            // A replacement is looked for where the original was.
            let first = rules.versions(item).last().unwrap_or(item);
            match entry.body {
                Body::Steps(_) if item.name.text == "setup" => steps.insert(0, entry),
                Body::Steps(_) if item.name.text == "turn" => steps.push(entry),
                _ => by_file.entry(first.name.span.file).or_default().push(entry),
            }
        }
        let opening =
            [("Order of play", steps), ("Scales", self.scales())].map(|(heading, entries)| {
                Section { heading: heading.to_owned(), docs: Prose::default(), entries }
            });
        let files = rules.file_headers().map(|header| {
            let entries = by_file.remove(&header.name.span.file).unwrap_or_default();
            self.section(header, entries)
        });
        let mut sections = IndexMap::<String, Section>::new();
        for part in opening.into_iter().chain(files).filter(|part| !part.entries.is_empty()) {
            match sections.get_mut(&part.heading) {
                Some(earlier) => earlier.entries.extend(part.entries),
                None => drop(sections.insert(part.heading.clone(), part)),
            }
        }
        sections.into_values().collect()
    }

    fn section(&self, header: &Header, entries: Vec<Entry>) -> Section {
        let (heading, docs) = match header.kind {
            tree::FileKind::Module => (title_of(header), header.about.docs.as_ref()),
            // What is said of a whole game or variant is in the credits.
            tree::FileKind::Ruleset => ("General".to_owned(), None),
            _ => (title_of(header), None),
        };
        Section { heading, docs: self.paraphraser.prose(docs), entries }
    }

    fn scales(&self) -> Vec<Entry> {
        let Source { rules, digest, .. } = self.source;
        let written: BTreeMap<_, _> = rules.scales().map(|it| (it.name.span, it)).collect();
        let entries = digest.scales.iter().filter_map(|(span, [left, right])| {
            let scale = written.get(span).filter(|scale| scale.about.unprinted.is_none())?;
            let mut measures = [left, right]
                .map(|side| match side {
                    Value::Measure { dimension, .. } => dimension.kind(),
                    _ => None,
                })
                .map(|kind| kind.map_or("", |kind| digest.types.measures[kind].name.as_str()));
            measures.sort_unstable();
            Some(Entry {
                id: format!("scale {}", measures.join(" ")),
                heading: self.paraphraser.measure(left),
                marks: self.marker.code(*span, scale.about.assumed.is_some()),
                docs: self.paraphraser.prose(scale.about.docs.as_ref()),
                body: Body::Figure(self.paraphraser.measure(right)),
            })
        });
        entries.collect()
    }

    pub fn heading(&self, item: &Item) -> String {
        self.paraphraser.label(&item.name, &item.about)
    }

    fn entry(&self, item: &Item) -> Option<Entry> {
        let (name, Source { rules, digest, .. }) = (item.name.text.as_str(), self.source);
        let shown = rules.chart_behind(item);
        let mut entry = self.note(item);
        entry.body = match &shown.body {
            tree::Body::Setting(_) => {
                let setting = digest.settings.get(name)?;
                entry.marks = self.marker.setting(name);
                Body::Figure(self.paraphraser.value(&setting.ty, setting.value.as_ref()?))
            }
            tree::Body::Table { .. } => Body::Chart(self.chart(shown, digest.tables.get(name)?)),
            tree::Body::Modifiers { within, lines, .. } => {
                Body::Modifiers(self.modifiers(shown, lines, within.as_ref()))
            }
            tree::Body::Sequence(members) => Body::Steps(self.steps(item, members)),
            tree::Body::Enum(cases) => Body::Glossary(self.glossary(item, cases)?),
            tree::Body::Rule { .. } | tree::Body::Decision { .. } | tree::Body::Unit(_)
                if item.about.title.is_some() && item.about.docs.is_some() =>
            {
                Body::Note
            }
            _ => return None,
        };
        Some(entry)
    }

    /// A rule is printed as its documentation. A replacement that builds on the `original` adds to
    /// that, and one that says nothing must not pass for the rule that it replaced.
    pub fn note(&self, item: &Item) -> Entry {
        let rules = self.source.rules;
        let in_use = rules.versions_in_use(item);
        let mut said: Vec<_> = in_use.iter().rev().map(|it| it.about.docs.as_ref()).collect();
        said.dedup();
        let said = said.into_iter().map(|docs| self.paraphraser.prose(docs));
        let mut docs = said.fold(Prose::default(), Prose::then);
        let is_silent = |old: &Item| old.about.docs == item.about.docs;
        if item.keyword == "rule" && rules.versions(item).nth(1).is_some_and(is_silent) {
            docs = docs.then(Prose::read("*A variant has changed this, and does not say how.*"));
        }
        let marks = in_use.iter().map(|version| self.marker.with_amendments(version));
        let marks = marks.fold(FootnoteMarks::default(), FootnoteMarks::and);
        Entry {
            id: item.name.text.clone(),
            heading: self.heading(item),
            marks,
            docs,
            body: Body::Note,
        }
    }
}
