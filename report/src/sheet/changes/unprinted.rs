//! A house rule's changes to what has no entry on a sheet. It must not seem to do less than it does.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::Item;
use enfilade_grammar::tree::{Body, Member};

use super::{Change, Edition, Kind, parts};
use crate::sheet::contents::SheetBuilder;
use crate::sheet::paraphrase::SEE_THE_RULES;

/// What variant number `edition` changed or removed out of sight. Its new helpers are not listed,
/// since they do nothing until something else is changed to use them.
pub fn changes(before: &Edition, after: &Edition, edition: usize) -> Vec<Change> {
    let (earlier, later) = (before.builder(), after.builder());
    let (was_printed, is_printed) =
        (parts::entries(&before.sections), parts::entries(&after.sections));
    let rules = &after.rules;
    let items: BTreeMap<_, _> =
        rules.declarations().map(|it| (it.name.text.as_str(), it)).collect();
    let unprinted_files = rules.file_headers().filter(|header| header.about.unprinted.is_some());
    let unprinted_files: BTreeSet<_> =
        unprinted_files.map(|header| header.name.span.file).collect();
    let mut changes = Vec::new();
    for old in before.rules.declarations() {
        let name = old.name.text.as_str();
        let Some(new) = items.get(name) else {
            let removed = Change::new(Kind::Removed, &earlier.heading(old), "");
            changes.extend((!was_printed.contains_key(name)).then_some(removed));
            continue;
        };
        let mut files = new.texts.iter().map(|text| text.file);
        let is_changed =
            files.any(|it| rules.edition_of(it) == edition && !unprinted_files.contains(&it));
        // Only the variant's own `@unprinted` hides its change, and not one that it has inherited.
        if !is_changed
            || (new.about.unprinted.is_some() && new.about.unprinted != old.about.unprinted)
        {
            continue;
        }
        let heading = later.heading(new);
        let listed = changes.len();
        for (kind, own, other) in [(Kind::Added, *new, old), (Kind::Removed, old, *new)] {
            // A case that has documentation is in the glossary, if that is printed.
            let cases = cases_beyond(own, other)
                .filter(|it| it.about.docs.is_none() || own.about.unprinted.is_some());
            changes.extend(cases.map(|it| {
                Change::new(kind, &heading, &later.paraphraser.label(&it.name, &it.about))
            }));
        }
        if changes.len() == listed && !is_printed.contains_key(name) {
            let docs = new.about.docs.as_ref().filter(|_| new.about.docs != old.about.docs);
            let value = |builder: &SheetBuilder| {
                let setting = builder.source.digest.settings.get(name)?;
                Some(builder.paraphraser.value(&setting.ty, setting.value.as_ref()?))
            };
            changes.push(Change {
                after: value(&later).unwrap_or_else(|| SEE_THE_RULES.to_owned()),
                before: value(&earlier).unwrap_or_default(),
                docs: later.paraphraser.prose(docs),
                ..Change::new(Kind::Changed, &heading, "")
            });
        }
    }
    changes
}

/// The cases of the enum `own` that `other` lacks.
fn cases_beyond<'a>(own: &'a Item, other: &'a Item) -> impl Iterator<Item = &'a Member> {
    let cases = |item: &'a Item| if let Body::Enum(cases) = &item.body { &cases[..] } else { &[] };
    let known: BTreeSet<&str> = cases(other).iter().map(|case| case.name.text.as_str()).collect();
    cases(own).iter().filter(move |case| !known.contains(case.name.text.as_str()))
}
