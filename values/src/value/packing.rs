//! The parts of a value that `serde` needs telling about.

use enfilade_geometry::hex::Hex;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// The form in which `serde` writes a [`Hex`].
#[derive(Serialize, Deserialize)]
#[serde(remote = "Hex")]
pub struct PackedHex {
    column: i64,
    row: i64,
}

/// The words before the ends of a range. Under its own name, `serde` would borrow it from the input.
pub type RangeWords = &'static str;

pub fn range_words<'de, D: Deserializer<'de>>(input: D) -> Result<RangeWords, D::Error> {
    const ALL: [RangeWords; 6] = ["", "up to ", "under ", "at least ", "over ", "exactly "];
    let words = String::deserialize(input)?;
    ALL.into_iter().find(|known| *known == words).ok_or_else(|| D::Error::custom("not a range"))
}
