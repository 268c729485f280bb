//! How one scenario differs from the first, battle by battle.

use enfilade_runtime::battle::{Outcome, Outline};

use super::statistics::{Mean, Shift};

/// How one scenario differs from another, over pairs of battles from the same seeds.
pub struct Contrast {
    pub sides: Vec<SideContrast>,
    /// The sides of the first scenario, and of the other, that have no counterpart.
    pub unmatched: [Vec<usize>; 2],
    pub draws: Shift,
    pub turns: Mean,
}

/// A side of the first scenario, and its counterpart in the other.
pub struct SideContrast {
    pub in_first: usize,
    pub in_other: usize,
    pub wins: Shift,
    /// `None` if the two count strength in different units.
    pub lost: Option<Mean>,
}

impl Contrast {
    /// Sides are matched by name. The rest are matched in order, if each scenario has as many left.
    pub fn new(first: &Outline, other: &Outline) -> Self {
        let namesake =
            |outline: &Outline, name: &str| outline.sides.iter().position(|side| side.name == name);
        let mut unmatched = [(first, other), (other, first)].map(|(own, across)| {
            let sides = 0..own.sides.len();
            sides.filter(|&at| namesake(across, &own.sides[at].name).is_none()).collect::<Vec<_>>()
        });
        let by_name = first.sides.iter().enumerate();
        let mut pairs: Vec<(usize, usize)> =
            by_name.filter_map(|(at, side)| Some((at, namesake(other, &side.name)?))).collect();
        if unmatched[0].len() == unmatched[1].len() {
            let [ours, theirs] = std::mem::take(&mut unmatched);
            pairs.extend(ours.into_iter().zip(theirs));
            pairs.sort_unstable();
        }
        let sides = pairs.into_iter().map(|(in_first, in_other)| SideContrast {
            in_first,
            in_other,
            wins: Shift::default(),
            lost: (first.strength_unit == other.strength_unit).then(Mean::default),
        });
        Self { sides: sides.collect(), unmatched, draws: Shift::default(), turns: Mean::default() }
    }

    pub fn add(&mut self, first: &Outcome, other: &Outcome, study: usize) {
        for SideContrast { in_first, in_other, wins, lost } in &mut self.sides {
            wins.add(first.winner == Some(*in_first), other.winner == Some(*in_other), study);
            if let Some(lost) = lost {
                lost.add(other.sides[*in_other].1 - first.sides[*in_first].1, study);
            }
        }
        self.draws.add(first.winner.is_none(), other.winner.is_none(), study);
        self.turns.add(other.turns as f64 - first.turns as f64, study);
    }
}
