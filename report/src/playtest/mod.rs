//! A playtest as text, JSON or CSV.

mod data;
mod text;

use enfilade_grammar::Wording;
use enfilade_play::playtest::{Playtest, Tally};

use crate::{Format, Ink};

pub fn write(playtest: &Playtest, format: Format, wording: Wording) -> String {
    match format {
        Format::Text(ink) => text::write(playtest, ink, true, wording),
        Format::Json => data::json(playtest),
        Format::Csv => data::csv(playtest),
    }
}

/// The playtest as plain text, for a front end that draws its own bars.
pub fn text_without_bars(playtest: &Playtest, wording: Wording) -> String {
    text::write(playtest, Ink::Plain, false, wording)
}

fn assumed_names<'a>(tally: &'a Tally) -> Vec<&'a str> {
    let used: Vec<usize> = tally.assumed.iter().copied().collect();
    crate::odds::assumed_names(&tally.subject.assumptions, &used)
}
