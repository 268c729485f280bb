//! Giving files new names, and having the files that name them follow.

use std::collections::BTreeMap;

use enfilade_compiler::muster::quoted;
use enfilade_grammar::is_name;

use crate::Workspace;
use crate::analysis::references;

impl Workspace<'_> {
    /// The text of `file`, with a new name after each `of`, `with` and `use` that leads to one of the `renamed`.
    /// Those are by their old names, and each new one is of a file in the same folder.
    pub fn following(&self, file: &str, renamed: &BTreeMap<String, String>) -> Option<String> {
        let parsed = self.parsed(file)?;
        let mut text = parsed.files.text(crate::workspace::ALONE).to_owned();
        let mut all = Vec::from_iter(references(&parsed.tree));
        all.sort_by_key(|reference| std::cmp::Reverse(reference.name.span));
        for reference in all {
            let Some(new) = self.leads_to(file, reference).and_then(|old| renamed.get(&old)) else {
                continue;
            };
            let bare = new.strip_suffix(".rules").filter(|stem| is_name(stem));
            let span = reference.name.span;
            text.replace_range(
                span.start..span.end,
                &bare.map_or_else(|| quoted(new), str::to_owned),
            );
        }
        Some(text)
    }

    /// `file`, and each that it needs, directly or not, on the way to any of the `wanted`.
    pub fn files_leading_to(&self, file: &str, wanted: &[&str]) -> Vec<String> {
        let mut needs = vec![(file.to_owned(), Vec::new())];
        let mut next = 0;
        while let Some((file, _)) = needs.get(next).cloned() {
            let parsed = self.parsed(&file);
            let named = parsed.iter().flat_map(|it| references(&it.tree));
            for other in named.filter_map(|reference| self.leads_to(&file, reference)) {
                if needs.iter().all(|(known, _)| *known != other) {
                    needs.push((other.clone(), Vec::new()));
                }
                needs[next].1.push(other);
            }
            next += 1;
        }
        let mut found = Vec::from_iter(wanted.iter().map(|&it| it.to_owned()));
        while let Some((file, _)) = needs.iter().find(|(file, needed)| {
            !found.contains(file) && needed.iter().any(|it| found.contains(it))
        }) {
            found.push(file.clone());
        }
        found
    }
}
