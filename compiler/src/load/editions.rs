//! Rules as they stood before a variant, for a reader who wants to know what it changed.

use enfilade_grammar::parse_file;
use enfilade_grammar::tree::{Body, Declaration};

use super::{library_declarations, with_notes_of};
use crate::flatten::flatten;
use crate::rules::{Layer, Rules};

/// The source of the earlier editions of some rules. An edition is a place in [`Rules::headers`].
pub struct Editions<'a> {
    rules: &'a Rules,
    /// The layers of `rules`, with the declarations that flattening took out of them.
    layers: Vec<Layer>,
}

impl<'a> Editions<'a> {
    /// Parses the files of `rules` again, which spares every other command a copy of their trees.
    pub fn of(rules: &'a Rules) -> Self {
        let mut layers = rules.layers.clone();
        let already_reported = &mut Vec::new();
        for (place, layer) in layers.iter_mut().enumerate() {
            for &file in layer.files.iter().filter(|_| place == 0) {
                layer.declarations.extend(library_declarations(
                    &rules.files,
                    file,
                    already_reported,
                ));
            }
            for &file in &layer.files_as_applied {
                let tree = parse_file(&rules.files, file, already_reported);
                let header = tree.header.map(|header| header.about).unwrap_or_default();
                let own =
                    tree.declarations.into_iter().filter(|it| !matches!(it.body, Body::Use(_)));
                layer.declarations.extend(own.map(|it| with_notes_of(&header, it)));
            }
        }
        Self { rules, layers }
    }

    /// The rules without any variant after `edition`. They are unchecked, and may need such a variant
    /// to be sound. A later `rescale` is kept, so that lengths can be compared between editions.
    pub fn up_to(&self, edition: usize) -> Rules {
        let mut layers = self.layers.clone();
        let is_rescale = |it: &Declaration| matches!(it.body, Body::Rescale(..));
        for later in layers.iter_mut().skip(edition + 2) {
            later.declarations.retain(is_rescale);
        }
        flatten(Rules {
            files: self.rules.files.clone(),
            forces: self.rules.forces.clone(),
            is_saved: self.rules.is_saved,
            complete: self.rules.complete,
            layers,
            ..Rules::default()
        })
    }
}
