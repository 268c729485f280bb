//! Units' names in their sides' colours, so that a long account can be skimmed.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, Match, MatchKind};
use enfilade_play::history::{Audience, History};
use maud::{Markup, html};

use crate::map::hue;
use crate::plain;

/// The names of a battle's units, to be found in its logs and coloured by side.
pub struct Names {
    finder: Option<AhoCorasick>,
    /// The class of each of the finder's patterns. A name that several sides use has none.
    hues: Vec<Option<&'static str>>,
    /// The unit that each of them is the name of, unless several have it.
    units: Vec<Option<usize>>,
}

impl Names {
    pub fn of(history: &History, audience: Audience) -> Self {
        let mut hues = BTreeMap::new();
        let pieces =
            history.situation(audience).into_iter().flat_map(|situation| &situation.scene.pieces);
        for (unit, piece) in pieces.enumerate().filter(|(_, piece)| !piece.name.is_empty()) {
            let own = piece.side.map(|side| hue(&history.outline, Some(side)).0);
            let (shared, only) = hues.entry(plain(&piece.name)).or_insert((own, Some(unit)));
            *shared = shared.filter(|_| *shared == own);
            *only = only.filter(|&first| first == unit);
        }
        let finder =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(hues.keys());
        let (hues, units) = hues.into_values().unzip();
        Self { finder: finder.ok(), hues, units }
    }

    /// Each name that stands in `text` as whole words.
    fn found<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Match> {
        self.finder.iter().flat_map(move |finder| finder.find_iter(text)).filter(|found| {
            !text[..found.start()].ends_with(char::is_alphanumeric)
                && !text[found.end()..].starts_with(char::is_alphanumeric)
        })
    }

    /// The places in the scene of the units that `text` names.
    pub fn units_in(&self, text: &str) -> Vec<usize> {
        self.found(&plain(text)).filter_map(|found| self.units[found.pattern()]).collect()
    }

    pub fn coloured(&self, text: &str) -> Markup {
        let text = plain(text);
        let mut parts = Vec::new();
        let mut done = 0;
        for found in self.found(&text) {
            if let Some(hue) = self.hues[found.pattern()] {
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
