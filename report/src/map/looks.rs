//! How terrain and sides look. Each game names its own, so the words in a name are the only hint.

use anstyle::AnsiColor::{self, Blue, BrightBlack, Cyan, Green, Magenta, Red, White, Yellow};
use enfilade_runtime::battle::{Feature, Outline, Piece};

pub struct Look {
    /// Its class in the style sheet, and the name of its pattern.
    pub class: &'static str,
    pub glyph: char,
    pub colour: AnsiColor,
    words: &'static str,
}

const fn look(class: &'static str, glyph: char, colour: AnsiColor, words: &'static str) -> Look {
    Look { class, glyph, colour, words }
}

/// Each is drawn over those before it.
const LOOKS: [Look; 18] = [
    look(
        "hill",
        '.',
        Yellow,
        "hill ridge slope height knoll rise crest mountain bluff plateau high",
    ),
    look(
        "field",
        ':',
        Yellow,
        "field crop corn wheat cornfield wheatfield meadow pasture clearing",
    ),
    look("other", '/', Magenta, ""),
    look("rough", ',', BrightBlack, "rough broken rock rocky boulder rubble ravine gully sand mud"),
    look("marsh", ';', Cyan, "marsh swamp bog fen morass wetland boggy marshy"),
    look("brush", '"', Green, "brush scrub thicket undergrowth bush heath cane canebrake"),
    look("orchard", '*', Green, "orchard vineyard garden"),
    look("woods", '%', Green, "wood wooded woodland woodlot forest tree grove copse timber jungle"),
    look("water", '~', Blue, "water river stream creek brook run lake pond sea canal"),
    look("town", '@', White, "town village building house farm church barn mill city hamlet"),
    look("road", '=', Yellow, "road lane pike turnpike track trail path street highway"),
    look("rail", '≡', White, "railway railroad"),
    look("crossing", '≈', White, "bridge ford crossing pontoon"),
    look("hedge", '&', Green, "hedge hedgerow bocage"),
    look("fence", '+', Yellow, "fence wire abatis"),
    look("wall", '#', White, "wall"),
    look(
        "works",
        '$',
        White,
        "work earthwork breastwork trench entrenchment redoubt fort stockade",
    ),
    look("haze", '░', BrightBlack, "smoke fog mist dust haze"),
];

const OTHER: usize = 2;
const HAZE: usize = LOOKS.len() - 1;
pub const HAZE_GLYPH: char = LOOKS[HAZE].glyph;

/// The words of `stone_wall` or `SmokeBank`, in small letters.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (at, c) in name.char_indices() {
        let is_hump = c.is_uppercase() && name[..at].ends_with(char::is_lowercase);
        spaced.extend(is_hump.then_some('_').into_iter().chain(c.to_lowercase()));
    }
    spaced.split('_').map(str::to_owned).collect()
}

/// The last word that is known decides, since a `rail_fence` is a fence and a `farm_lane` a lane.
fn hint(name: &str) -> usize {
    let is_form_of = |word: &str, known| matches!(word.strip_prefix(known), Some("" | "s" | "es"));
    let known = |word: &String| {
        LOOKS.iter().position(|look| look.words.split_whitespace().any(|it| is_form_of(word, it)))
    };
    words(name).iter().rev().find_map(known).unwrap_or(OTHER)
}

/// Smoke is a unit to the rules, and weather to the eye.
pub fn is_haze(piece: &Piece) -> bool {
    piece.strength.is_none() && hint(&piece.kind) == HAZE
}

pub fn is_crossing(terrain: &str) -> bool {
    LOOKS[hint(terrain)].class == "crossing"
}

/// One kind of terrain on one map.
pub struct Kind<'a> {
    name: &'a str,
    layer: usize,
    pub glyph: char,
    /// How many earlier kinds have the same look, and must be told from this one.
    pub shade: usize,
    /// The first feature of this kind.
    pub sample: &'a Feature,
}

impl Kind<'_> {
    pub fn look(&self) -> &'static Look {
        &LOOKS[self.layer]
    }

    pub fn title(&self) -> String {
        self.name.replace('_', " ")
    }
}

pub struct Legend<'a> {
    pub kinds: Vec<Kind<'a>>,
    /// Each with its place in `kinds`, lowest first.
    features: Vec<(&'a Feature, usize)>,
}

impl<'a> Legend<'a> {
    pub fn of(all: &'a [Feature]) -> Self {
        let mut spare_glyphs = "\\'_!?<>¤§÷×°".chars().cycle();
        let (mut kinds, mut features) = (Vec::<Kind>::new(), Vec::new());
        for feature in all {
            let name = feature.terrain.as_str();
            let place = kinds.iter().position(|kind| kind.name == name).unwrap_or(kinds.len());
            if place == kinds.len() {
                let layer = hint(name);
                let shade = kinds.iter().filter(|kind| kind.layer == layer).count();
                let spare = if shade > 0 { spare_glyphs.next() } else { None };
                let glyph = spare.unwrap_or(LOOKS[layer].glyph);
                kinds.push(Kind { name, layer, glyph, shade, sample: feature });
            }
            features.push((feature, place));
        }
        features.sort_by_key(|&(feature, kind)| {
            let is_thin = !feature.is_area && feature.width == 0;
            (is_thin, kinds[kind].layer)
        });
        Self { kinds, features }
    }

    /// Leaves a kind undrawn in characters, as open ground is.
    pub fn leave_blank(&mut self, name: &str) {
        self.kinds.iter_mut().filter(|kind| kind.name == name).for_each(|kind| kind.glyph = ' ');
    }

    /// In the order to draw them.
    pub fn features(&self) -> impl DoubleEndedIterator<Item = (&'a Feature, &Kind<'a>)> {
        self.features.iter().map(|&(feature, kind)| (feature, &self.kinds[kind]))
    }
}

const HUES: [(&str, AnsiColor); 6] = [
    ("blue", Blue),
    ("red", Red),
    ("green", Green),
    ("purple", Magenta),
    ("yellow", Yellow),
    ("teal", Cyan),
];

/// A side's class in the style sheet, and its colour on a terminal. One that is named for a colour
/// gets that colour.
pub fn hue(outline: &Outline, side: Option<usize>) -> (&'static str, AnsiColor) {
    let Some(side) = side else { return ("neutral", White) };
    let named = |side: usize| HUES.into_iter().find(|(hue, _)| *hue == outline.sides[side].name);
    named(side).unwrap_or_else(|| {
        let is_free = |(hue, _): &(&str, _)| outline.sides.iter().all(|side| side.name != *hue);
        let earlier = (0..side).filter(|&earlier| named(earlier).is_none()).count();
        HUES.into_iter().filter(is_free).cycle().nth(earlier).unwrap_or(HUES[0])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_known_word_of_a_name_decides_its_look() {
        let names = ["light_woods", "farm_lane", "railroad_cut", "SmokeBank", "marshes", "runway"];
        let classes = names.map(|name| LOOKS[hint(name)].class);
        assert_eq!(classes, ["woods", "road", "rail", "haze", "marsh", "other"]);
    }
}
