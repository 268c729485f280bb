//! What a variant changed, found by making the sheet as it was before and after, and comparing the two.
//!
//! So a change is found however it was written, and wherever it reaches: `compare` lists what a
//! reader would see, `unprinted` the rest, and `in_place` shows each where it belongs on the sheet.

mod compare;
mod in_place;
mod parts;
mod unprinted;

use std::collections::BTreeSet;

use enfilade_compiler::{Editions, Inputs, Job, Rules, check, digest};
use enfilade_grammar::tree::FileKind;

use super::contents::{SheetBuilder, title_of};
use super::marks::changed_by;
use super::{FootnoteMarks, Section, Source};
use crate::paper::Prose;
use crate::paper::limits::LISTED_VARIANTS;

/// All that one variant changed.
pub struct ChangeList {
    pub heading: String,
    pub marks: FootnoteMarks,
    /// Whether it heads the sheet. That of a whole edition or a scenario may be long, and goes last.
    pub comes_first: bool,
    /// What a reader must know before trusting the figures in the list.
    pub notice: Option<&'static str>,
    pub changes: Vec<Change>,
}

/// One line of a [`ChangeList`].
pub struct Change {
    pub kind: Kind,
    /// The heading of the chart, setting or rule.
    pub heading: String,
    /// The row, line or column, unless the change is to the whole.
    pub part: String,
    /// Its figures as the variant leaves them. Empty if it has none, as `before` may be.
    pub after: String,
    pub before: String,
    /// The documentation that is new.
    pub docs: Prose,
}

/// Whether something is new, altered or gone.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Added,
    Changed,
    Removed,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Kind::Added => "Added",
            Kind::Changed => "Changed",
            Kind::Removed => "Removed",
        }
    }
}

impl Change {
    fn new(kind: Kind, heading: &str, part: &str) -> Self {
        Self {
            kind,
            heading: heading.to_owned(),
            part: part.to_owned(),
            after: String::new(),
            before: String::new(),
            docs: Prose::default(),
        }
    }
}

/// The rules and their sheet, with no variant after a certain one, and with nothing `--set`.
struct Edition {
    rules: Rules,
    digest: digest::Digest,
    sections: Vec<Section>,
}

impl Edition {
    /// `None` if the rules are sound only with a later variant.
    fn of(rules: Rules) -> Option<Self> {
        let inputs = &Inputs::default();
        check(&rules, Job { inputs, query: None, everything: true }).program?;
        let digest = digest(&rules, inputs);
        let mut edition = Self { rules, digest, sections: Vec::new() };
        edition.sections = edition.builder().sections();
        Some(edition)
    }

    fn builder(&self) -> SheetBuilder<'_> {
        SheetBuilder::new(Source { rules: &self.rules, digest: &self.digest, settings: &[] })
    }

    fn declared(&self) -> BTreeSet<&str> {
        self.rules.declarations().map(|item| item.name.text.as_str()).collect()
    }
}

/// A list for each house rule and for the last variant, latest first. What a house rule changed is
/// also marked in `sections`, and what it removed is put back there, struck out.
pub fn list_and_mark(source: Source, sections: &mut Vec<Section>) -> Vec<ChangeList> {
    let rules = source.rules;
    let headers = Vec::from_iter(rules.headers());
    let variants = (1..headers.len()).rev().map(|edition| changed_by(rules, edition));
    let listed = variants.filter(|marks| marks.is_house_rule || marks.edition + 1 == headers.len());
    let listed: Vec<FootnoteMarks> = listed.take(LISTED_VARIANTS).collect();
    if listed.is_empty() {
        return Vec::new();
    }
    let editions = Editions::of(rules);
    let mut lists = Vec::new();
    let mut last_made: Option<(usize, Edition)> = None;
    for marks in listed {
        let edition = marks.edition;
        let reused = last_made.take().filter(|(made, _)| *made == edition).map(|(_, it)| it);
        let after = reused.or_else(|| Edition::of(editions.up_to(edition)));
        let Some((before, after)) = Edition::of(editions.up_to(edition - 1)).zip(after) else {
            continue;
        };
        let mut changes = Vec::from_iter(rescale(rules, edition));
        changes.extend(compare::changes(&before, &after, edition));
        if marks.is_house_rule {
            changes.extend(unprinted::changes(&before, &after, edition));
            in_place::show(sections, &before, &after, marks);
        } else {
            // A whole edition's rules are too long to print twice.
            changes.iter_mut().for_each(|change| change.docs = Prose::default());
        }
        let notice = "These figures take no account of what is set for this sheet.";
        let notice = (!source.settings.is_empty()).then_some(notice);
        let heading = format!("Changes in {}", title_of(headers[edition]));
        let is_a_scenario = headers[edition].kind == FileKind::Scenario;
        let comes_first = marks.is_house_rule && !is_a_scenario;
        if !changes.is_empty() {
            lists.push(ChangeList { heading, marks, comes_first, notice, changes });
        }
        last_made = Some((edition - 1, before));
    }
    lists
}

/// Every edition is rescaled alike, so that this is one change, and not one for each length.
fn rescale(rules: &Rules, edition: usize) -> Option<Change> {
    let span = rules.rescale().filter(|span| rules.edition_of(span.file) == edition)?;
    let after =
        format!("rescaled, {}", rules.files.slice(span).trim_start_matches("rescale").trim());
    Some(Change { after, ..Change::new(Kind::Changed, "Every length", "") })
}
