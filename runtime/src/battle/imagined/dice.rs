//! Dice that fall alike in two lines of play, although one has rolls that the other lacks.

use enfilade_values::dice::Generator;
use enfilade_values::{Word, digest};
use rustc_hash::FxHashMap;

use crate::battle::{DiceSource, Roll};

/// The lucks that follow on from a multiple of this are spread evenly.
pub const FAMILY: u64 = 1 << 16;

/// Each roll depends on its occasion and on how often that has come up, and not on the rolls before it.
pub struct MatchedDice {
    luck: u64,
    occasion: u64,
    seen: FxHashMap<u64, u64>,
    pub rolled: usize,
}

impl MatchedDice {
    pub fn new(luck: u64) -> Self {
        Self { luck, occasion: 0, seen: FxHashMap::default(), rolled: 0 }
    }

    /// A number for this roll of this occasion.
    fn next(&mut self) -> u64 {
        let count = self.seen.entry(self.occasion).or_default();
        *count += 1;
        self.occasion.wrapping_add(*count)
    }

    /// So many of `items` in a random order, with none used again until all have been.
    pub fn deal(&mut self, items: &[Word], count: usize) -> Vec<Word> {
        self.occasion = 0;
        let (mut generator, mut left) = (Generator::new(self.luck, self.next()), Vec::new());
        let draw = |_| {
            if left.is_empty() {
                left.extend_from_slice(items);
            }
            left.swap_remove(generator.below(left.len()))
        };
        (0..count).map(draw).collect()
    }
}

impl DiceSource for MatchedDice {
    fn prepare(&mut self, occasion: [u32; 3]) {
        self.occasion = digest(&occasion.map(Word::from));
    }

    /// Each pair of lucks has one point in the lower half of a die, and its mirror image. The pairs of a family space
    /// their points out by van der Corput's sequence, from a start that they share.
    fn roll(&mut self, roll: Roll) -> Option<Vec<usize>> {
        const HALF: usize = 1 << 16;
        self.rolled += roll.count;
        let (key, pair) = (self.next(), self.luck % FAMILY / 2);
        let [mut shared, mut own] =
            [self.luck / FAMILY, !(self.luck / 2)].map(|it| Generator::new(it, key));
        let face = |_| {
            let point = (shared.below(HALF) + usize::from((pair as u16).reverse_bits())) % HALF;
            let is_high = own.below(2) as u64 == self.luck % 2;
            let point = if is_high { 2 * HALF - 1 - point } else { point };
            (point as u64 * roll.sides as u64 / (2 * HALF as u64)) as usize
        };
        Some((0..roll.count).map(face).collect())
    }
}

#[test]
fn eight_lucks_in_a_row_give_each_face_of_a_d8_once_however_other_rolls_differ() {
    let face = |luck: u64| {
        let (mut dice, d8) =
            (MatchedDice::new(luck), Roll { count: 1, sides: 8, is_foregone: false });
        dice.prepare([1, 2, 3]);
        (0..luck % 3).for_each(|_| drop(dice.roll(d8)));
        dice.prepare([1, 5, 3]);
        dice.roll(d8).unwrap()[0]
    };
    let mut faces = Vec::from_iter((3 * FAMILY..3 * FAMILY + 8).map(face));
    faces.sort_unstable();
    assert_eq!(faces, [0, 1, 2, 3, 4, 5, 6, 7]);
}
