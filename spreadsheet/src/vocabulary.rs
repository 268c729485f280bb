//! The few words of a game that are needed to see how a sheet is laid out.

use super::subjects::bare;

/// What a game calls its sides, and the figures or stands that it counts troops in.
#[derive(Debug, Default)]
pub struct Vocabulary {
    /// Each word for a side, and the side's own name.
    pub sides: Vec<(String, String)>,
    pub pieces: Vec<Piece>,
}

/// A figure, a stand or the like, which a sheet may count in place of men.
#[derive(Debug)]
pub struct Piece {
    /// The first is what several are called.
    pub words: Vec<String>,
    pub men: u64,
}

impl Vocabulary {
    /// The side that a title such as `Union`, `The Rebels` or `CSA order of battle` stands for.
    pub fn side(&self, title: &str) -> Option<&str> {
        const PADDING: [&str; 10] =
            ["the", "army", "force", "forces", "side", "troops", "oob", "order", "of", "battle"];
        let whole = bare(title);
        let core = without(&whole, &PADDING);
        let singular = core.strip_suffix('s').unwrap_or(&core);
        let mut known = self.sides.iter();
        let found = known.find(|(word, _)| [&*whole, &core, singular].contains(&&*bare(word)));
        found.map(|(_, side)| side.as_str())
    }

    /// The one side that is named anywhere in the title of an army, as in `Army of the Potomac (Union)`.
    pub fn side_of_army(&self, title: &str) -> Option<&str> {
        let title = bare(title);
        let is_named = |word: &str| title.split(' ').any(|it| it == bare(word));
        let mut sides =
            self.sides.iter().filter(|(word, _)| is_named(word)).map(|(_, side)| side.as_str());
        sides.next().filter(|first| sides.all(|other| other == *first))
    }

    /// The piece that a heading such as `Figs` or `Strength (SP)` counts in.
    pub fn piece(&self, heading: &str) -> Option<&Piece> {
        const PADDING: [&str; 7] = ["strength", "str", "number", "no", "of", "in", "total"];
        let core = without(&bare(heading), &PADDING);
        let fits = |word: &String| {
            let word = without(&bare(word), &PADDING);
            word == core || core.strip_suffix('s') == Some(&word) || abbreviates(&core, &word)
        };
        self.pieces.iter().find(|piece| !core.is_empty() && piece.words.iter().any(fits))
    }
}

fn without(text: &str, padding: &[&str]) -> String {
    Vec::from_iter(text.split(' ').filter(|word| !padding.contains(word))).join(" ")
}

/// Whether `short` is the start of `word`, with perhaps its last letter, as `Art.` and `Arty` are of `artillery`.
pub fn abbreviates(short: &str, word: &str) -> bool {
    const SHORTEST: usize = 3;
    let (short, word) = (bare(short), bare(word));
    let stem = word.chars().next_back().and_then(|last| short.strip_suffix(last));
    let mut starts = [Some(short.as_str()), stem].into_iter().flatten();
    !word.contains(' ')
        && short.len() < word.len()
        && starts.any(|start| start.len() >= SHORTEST && word.starts_with(start))
}
