//! The results of a battle that was written in history's terms, turned back into men, yards and hours.

use enfilade_compiler::Assumption;
use enfilade_runtime::battle::Outcome;

use super::Chronicle;
use super::statistics::Mean;

/// How one game's scenario stands to the battle that it was translated from.
#[derive(Clone, Debug)]
pub struct Translation {
    /// The game, as it was named, and its title.
    pub game: String,
    pub game_title: String,
    /// For each unit of the order of battle, the real men that it was mustered from.
    pub men: Vec<f64>,
    /// The yards in one of the lengths that a scene is measured in.
    pub yards: f64,
    /// The minutes that have gone by when each turn begins, and then when the last one ends.
    pub minutes: Vec<i64>,
    /// The game's scales, in words.
    pub scales: String,
    /// Each is a sentence.
    pub left_out: Vec<String>,
    pub guessed: Vec<String>,
    pub record: HistoricalRecord,
}

/// What the battle's author says really happened.
#[derive(Clone, Debug)]
pub struct HistoricalRecord {
    pub sides: Vec<HistoricalSide>,
    /// A place among `sides`.
    pub victor: Option<usize>,
    pub minutes: i64,
    /// What its author has marked as guesses.
    pub assumptions: Vec<Assumption>,
}

/// One side as history has it.
#[derive(Clone, Debug)]
pub struct HistoricalSide {
    pub name: String,
    pub title: String,
    /// Its place among the game's sides.
    pub in_game: usize,
    pub men: f64,
    pub lost: Option<f64>,
}

/// The means of a playtest, for each of history's sides.
pub struct RealTerms {
    pub translation: Translation,
    pub men_lost: Vec<Mean>,
    /// Of the battles in which the side has troops left.
    pub yards_advanced: Vec<Mean>,
    pub hours: Mean,
}

impl RealTerms {
    pub(super) fn new(translation: Translation) -> Self {
        let each = vec![Mean::default(); translation.record.sides.len()];
        Self { translation, men_lost: each.clone(), yards_advanced: each, hours: Mean::default() }
    }

    /// A unit loses the same share of its real men as of its strength in the game, and all of them if it is removed.
    pub(super) fn add(&mut self, outcome: &Outcome, chronicle: Option<&Chronicle>, study: usize) {
        let Translation { men, yards, minutes, record, .. } = &self.translation;
        for (place, side) in record.sides.iter().enumerate() {
            let own =
                outcome.units.iter().zip(men).filter(|(fate, _)| fate.side == Some(side.in_game));
            let lost = own.map(|(fate, men)| match fate.strength {
                _ if fate.is_removed => *men,
                Some((full, left)) if full > 0.0 => men * (1.0 - left / full),
                _ => 0.0,
            });
            self.men_lost[place].add(lost.sum(), study);
            if let Some(advance) = chronicle.and_then(|it| it.advance_of(side.in_game)) {
                self.yards_advanced[place].add(advance * yards, study);
            }
        }
        minutes
            .get(outcome.turns)
            .into_iter()
            .for_each(|&it| self.hours.add(it as f64 / 60.0, study));
    }
}
