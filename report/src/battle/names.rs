//! Units' names in their sides' colours, so that a long account can be skimmed.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, MatchKind};
use enfilade_play::history::{Audience, History};
use maud::{Markup, html};

use crate::map::hue;
use crate::plain;

/// The names of a battle's units, to be found in its logs and coloured by side.
pub struct Names {
    finder: Option<AhoCorasick>,
    /// The class of each of the finder's patterns. A name that several sides use has none.
    hues: Vec<Option<&'static str>>,
}

impl Names {
    pub fn of(history: &History, audience: Audience) -> Self {
        let mut hues = BTreeMap::new();
        let pieces =
            history.situation(audience).into_iter().flat_map(|situation| &situation.scene.pieces);
        for piece in pieces.filter(|piece| !piece.name.is_empty()) {
            let own = piece.side.map(|side| hue(&history.outline, Some(side)).0);
            let shared = hues.entry(plain(&piece.name)).or_insert(own);
            *shared = shared.filter(|_| *shared == own);
        }
        let finder =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(hues.keys());
        Self { finder: finder.ok(), hues: hues.into_values().collect() }
    }

    pub fn coloured(&self, text: &str) -> Markup {
        let text = plain(text);
        let mut parts = Vec::new();
        let mut done = 0;
        for found in self.finder.iter().flat_map(|finder| finder.find_iter(&text)) {
            let is_part_of_a_word = text[..found.start()].ends_with(char::is_alphanumeric)
                || text[found.end()..].starts_with(char::is_alphanumeric);
            if let Some(hue) = self.hues[found.pattern()].filter(|_| !is_part_of_a_word) {
                parts.push((&text[done..found.start()], hue, &text[found.range()]));
                done = found.end();
            }
        }
        html! {
            @for (before, hue, name) in parts { (before) span class={ "named " (hue) } { (name) } }
            (text[done..])
        }
    }
}
