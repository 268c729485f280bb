//! What a name of terrain stands for. Each game names its own, so its words are the only hint.

use enfilade_runtime::battle::Piece;

/// A sort of thing that is found on a battlefield, in order from the ground up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scenery {
    Hill,
    Field,
    Other,
    Rough,
    Marsh,
    Brush,
    Orchard,
    Woods,
    Water,
    Town,
    Road,
    Rail,
    Crossing,
    Hedge,
    Fence,
    Wall,
    Works,
    Haze,
}

const WORDS: [(Scenery, &str); 17] = [
    (Scenery::Hill, "hill ridge slope height knoll rise crest mountain bluff plateau high"),
    (Scenery::Field, "field crop corn wheat cornfield wheatfield meadow pasture clearing"),
    (Scenery::Rough, "rough broken rock rocky boulder rubble ravine gully sand mud"),
    (Scenery::Marsh, "marsh swamp bog fen morass wetland boggy marshy"),
    (Scenery::Brush, "brush scrub thicket undergrowth bush heath cane canebrake"),
    (Scenery::Orchard, "orchard vineyard garden"),
    (Scenery::Woods, "wood wooded woodland woodlot forest tree grove copse timber jungle"),
    (Scenery::Water, "water river stream creek brook run lake pond sea canal"),
    (Scenery::Town, "town village building house farm church barn mill city hamlet"),
    (Scenery::Road, "road lane pike turnpike track trail path street highway"),
    (Scenery::Rail, "railway railroad"),
    (Scenery::Crossing, "bridge ford crossing pontoon"),
    (Scenery::Hedge, "hedge hedgerow bocage"),
    (Scenery::Fence, "fence wire abatis"),
    (Scenery::Wall, "wall"),
    (Scenery::Works, "work earthwork breastwork trench entrenchment redoubt fort stockade"),
    (Scenery::Haze, "smoke fog mist dust haze"),
];

impl Scenery {
    /// The last word that is known decides, since a `rail_fence` is a fence and a `farm_lane` a lane.
    pub fn of(name: &str) -> Self {
        let is_form_of =
            |word: &str, known| matches!(word.strip_prefix(known), Some("" | "s" | "es"));
        let known = |word: &String| {
            WORDS.iter().find(|(_, all)| all.split_whitespace().any(|it| is_form_of(word, it)))
        };
        words(name).iter().rev().find_map(known).map_or(Self::Other, |(scenery, _)| *scenery)
    }
}

/// The words of `stone_wall` or `SmokeBank`, in small letters.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (at, c) in name.char_indices() {
        let is_hump = c.is_uppercase() && name[..at].ends_with(char::is_lowercase);
        spaced.extend(is_hump.then_some('_').into_iter().chain(c.to_lowercase()));
    }
    spaced.split('_').map(str::to_owned).collect()
}

/// Smoke is a unit to the rules, and weather to the eye.
pub fn is_haze(piece: &Piece) -> bool {
    piece.strength.is_none() && Scenery::of(&piece.kind) == Scenery::Haze
}

#[cfg(test)]
mod tests {
    use super::Scenery::{self, *};

    #[test]
    fn the_last_known_word_of_a_name_decides_what_it_is() {
        let names = ["light_woods", "farm_lane", "railroad_cut", "SmokeBank", "marshes", "runway"];
        assert_eq!(names.map(Scenery::of), [Woods, Road, Rail, Haze, Marsh, Other]);
    }
}
