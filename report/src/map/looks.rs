//! How terrain and sides look.

use anstyle::AnsiColor::{self, Blue, BrightBlack, Cyan, Green, Magenta, Red, White, Yellow};
use enfilade_play::situation::scenery::Scenery;
use enfilade_runtime::battle::{Feature, Outline};

/// How one sort of scenery is drawn.
#[derive(Clone, Copy)]
pub struct Look {
    /// Its class in the style sheet, and the name of its pattern.
    pub class: &'static str,
    pub glyph: char,
    pub colour: AnsiColor,
}

const fn look(scenery: Scenery) -> Look {
    let (class, glyph, colour) = match scenery {
        Scenery::Hill => ("hill", '.', Yellow),
        Scenery::Field => ("field", ':', Yellow),
        Scenery::Other => ("other", '/', Magenta),
        Scenery::Rough => ("rough", ',', BrightBlack),
        Scenery::Marsh => ("marsh", ';', Cyan),
        Scenery::Brush => ("brush", '"', Green),
        Scenery::Orchard => ("orchard", '*', Green),
        Scenery::Woods => ("woods", '%', Green),
        Scenery::Water => ("water", '~', Blue),
        Scenery::Town => ("town", '@', White),
        Scenery::Road => ("road", '=', Yellow),
        Scenery::Rail => ("rail", '≡', White),
        Scenery::Crossing => ("crossing", '≈', White),
        Scenery::Hedge => ("hedge", '&', Green),
        Scenery::Fence => ("fence", '+', Yellow),
        Scenery::Wall => ("wall", '#', White),
        Scenery::Works => ("works", '$', White),
        Scenery::Haze => ("haze", '░', BrightBlack),
    };
    Look { class, glyph, colour }
}

pub const HAZE_GLYPH: char = look(Scenery::Haze).glyph;

pub fn is_crossing(terrain: &str) -> bool {
    Scenery::of(terrain) == Scenery::Crossing
}

/// One kind of terrain on one map.
pub struct Kind<'a> {
    name: &'a str,
    layer: Scenery,
    pub glyph: char,
    /// How many earlier kinds have the same look, and must be told from this one.
    pub shade: usize,
    /// The first feature of this kind.
    pub sample: &'a Feature,
}

impl Kind<'_> {
    pub fn look(&self) -> Look {
        look(self.layer)
    }

    pub fn title(&self) -> String {
        self.name.replace('_', " ")
    }
}

/// The kinds of terrain on one map, each with its own look.
pub struct Legend<'a> {
    pub kinds: Vec<Kind<'a>>,
    /// Each with its place in `kinds`, lowest first.
    features: Vec<(&'a Feature, usize)>,
}

impl<'a> Legend<'a> {
    pub fn of(all: &'a [Feature]) -> Self {
        let mut spare_glyphs = "\\'_!?<>¤§÷×°".chars().cycle();
        let mut kinds = Vec::<Kind>::new();
        let mut features = Vec::new();
        for feature in all {
            let name = feature.terrain.as_str();
            let place = kinds.iter().position(|kind| kind.name == name).unwrap_or(kinds.len());
            if place == kinds.len() {
                let layer = Scenery::of(name);
                let shade = kinds.iter().filter(|kind| kind.layer == layer).count();
                let spare = if shade > 0 { spare_glyphs.next() } else { None };
                let glyph = spare.unwrap_or(look(layer).glyph);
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
