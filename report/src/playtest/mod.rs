//! Many battles: a playtest, a search for a fair value, or a ranking of settings.

mod chart;
mod course;
mod data;
mod document;
pub mod fair;
mod figures;
mod findings;
mod games;
mod overview;
pub mod rank;
mod text;

use enfilade_grammar::Wording;
use enfilade_play::playtest::{Playtest, Tally};

use crate::Format;
pub use document::Document;
pub use findings::Findings;
pub use games::notes;
use overview::Kind;

pub fn write(playtest: &Playtest, format: Format, wording: Wording) -> String {
    match format {
        Format::Text(ink) if Kind::of(playtest) == Kind::Plain => {
            text::write(playtest, ink, wording)
        }
        Format::Text(ink) => overview::document(playtest, wording).text(ink),
        Format::Json => data::json(playtest),
        Format::Csv => data::csv(playtest),
    }
}

/// A page that an author could post, with the course of the battles wherever they were chronicled.
pub fn html(playtest: &Playtest, wording: Wording) -> String {
    overview::document(playtest, wording).page_with(course::sections(playtest, wording))
}

/// A chart of the chances of winning.
pub fn svg(playtest: &Playtest, wording: Wording) -> String {
    overview::document(playtest, wording).svg()
}

fn assumed_names(tally: &Tally) -> Vec<&str> {
    let used: Vec<usize> = tally.assumed.iter().copied().collect();
    crate::odds::assumed_names(&tally.subject.assumptions, &used)
}
