//! The letter that a unit goes by, from when it first stands on the table.

use enfilade_runtime::battle::{Presence, Scene};

use super::scenery::is_haze;

/// The letter or number of each piece that has stood on the table.
///
/// Sides take capitals and small letters by turns, so two armies can be told apart without colour.
/// What belongs to no side gets a number.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    by_place: Vec<Option<String>>,
    /// How many capitals, small letters and numbers have been given out.
    given: [usize; 3],
}

impl Marks {
    pub fn of(&self, place: usize) -> Option<&str> {
        self.by_place.get(place)?.as_deref()
    }

    /// With a mark for each piece that is new to the table.
    pub(crate) fn extended(&self, scene: &Scene) -> Self {
        let Self { mut by_place, mut given } = self.clone();
        by_place.resize(scene.pieces.len(), None);
        let mut all: Vec<_> = by_place.iter_mut().zip(&scene.pieces).collect();
        // A gap in the letters would tell of a hidden unit.
        all.sort_by_key(|(_, piece)| piece.is_hidden);
        for (mark, piece) in all {
            if mark.is_none() && piece.footprint.is_some() && !is_haze(piece) {
                let series = piece.side.map_or(2, |side| side % 2);
                *mark = Some(nth(series, given[series]));
                given[series] += 1;
            }
        }
        Self { by_place, given }
    }

    /// Without the marks of the pieces that are unseen in `scene`.
    pub(crate) fn of_those_seen(&self, scene: &Scene) -> Self {
        let each = self.by_place.iter().zip(&scene.pieces);
        let seen =
            each.map(|(mark, piece)| mark.clone().filter(|_| piece.presence != Presence::Unseen));
        Self { by_place: seen.collect(), given: [0; 3] }
    }
}

/// After `Z` comes `A2`.
fn nth(series: usize, count: usize) -> String {
    let Some(first) = b"Aa".get(series) else { return (count + 1).to_string() };
    let letter = char::from(first + (count % 26) as u8);
    if count < 26 { letter.to_string() } else { format!("{letter}{}", count / 26 + 1) }
}

#[cfg(test)]
mod tests {
    use super::nth;

    #[test]
    fn a_large_army_goes_round_the_alphabet_again() {
        assert_eq!([nth(0, 25), nth(0, 26), nth(1, 53), nth(2, 9)], ["Z", "A2", "b3", "10"]);
    }
}
