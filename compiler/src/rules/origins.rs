//! Where the parts of some rules came from.

use enfilade_grammar::FileId;
use enfilade_grammar::tree::{Body, Header};

use super::{Item, Rules};

impl Rules {
    /// The header of each file, with a module after the file that first uses it.
    pub fn file_headers(&self) -> impl Iterator<Item = &Header> {
        self.layers.iter().flat_map(|layer| &layer.parts)
    }

    /// The place in [`Rules::headers`] of the rule set or variant that `file` is part of.
    pub fn edition_of(&self, file: FileId) -> usize {
        self.layer_of(file).saturating_sub(1)
    }

    /// Whether the rule set or variant at this place in [`Rules::headers`] came with Enfilade.
    pub fn is_bundled(&self, edition: usize) -> bool {
        self.layers.get(edition + 1).is_some_and(|layer| layer.is_bundled)
    }

    /// The table or modifiers that `item` builds on by way of `original`, or else `item` itself.
    pub fn chart_behind<'a>(&'a self, item: &'a Item) -> &'a Item {
        let is_chart = |it: &&Item| matches!(it.body, Body::Table { .. } | Body::Modifiers { .. });
        self.versions_in_use(item).into_iter().find(is_chart).unwrap_or(item)
    }

    /// `item`, and then each definition that it has taken the place of.
    pub fn versions<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Item> {
        std::iter::successors(Some(item), |item| Some(&self.items[item.previous?]))
    }
}
