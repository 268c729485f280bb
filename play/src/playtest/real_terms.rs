//! The results of a battle that was written in history's terms, turned back into men, yards and hours.

use enfilade_compiler::Assumption;
use enfilade_geometry::plane::Point;
use enfilade_runtime::battle::{Deployment, Outcome, Presence, Scene};

use super::chronicle::{Chronicle, place_of};
use super::statistics::Mean;
use crate::situation::counters::middle;

/// How one game's scenario stands to the battle that it was translated from.
#[derive(Clone, Debug)]
pub struct Translation {
    /// The game, as it was named, and its title.
    pub game: String,
    pub game_title: String,
    /// For each unit of the order of battle, the real men that it was mustered from.
    pub men: Vec<f64>,
    /// For each of those units, where it begins or comes on.
    pub starts: Vec<Option<Point>>,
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
    /// Those of them that the game has not left out.
    pub mustered: f64,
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

/// For each piece, where it begins or comes on.
pub fn starts_of(Deployment { scene, arrivals, .. }: Deployment) -> Vec<Option<Point>> {
    let mut starts = Vec::from_iter(scene.pieces.iter().map(|piece| place_of(&scene, piece)));
    for arrival in arrivals {
        let hex = scene.hexes.as_ref().zip(arrival.hex).map(|(map, hex)| middle(map.grid, hex));
        starts[arrival.piece] = hex.map(|[x, y]| Point { x: x as i64, y: y as i64 }).or(arrival.at);
    }
    starts
}

impl Translation {
    /// The mean of the yards that a side's men who are on the field at the `last` have come towards where the enemy began.
    /// `lost` is by unit.
    fn advance(&self, side: usize, lost: &[f64], last: &Scene) -> Option<f64> {
        let pair = |at: Point| [at.x as f64, at.y as f64];
        let units = || {
            (0..self.men.len()).filter_map(|unit| {
                Some((unit, last.pieces.get(unit)?, pair((*self.starts.get(unit)?)?)))
            })
        };
        let centre = |is_own: bool| {
            let troops = units().filter(|(_, piece, _)| (piece.side == Some(side)) == is_own);
            mean_place(troops.map(|(unit, _, start)| (self.men[unit], start)))
        };
        let (own, enemy) = (centre(true)?, centre(false)?);
        let left = units()
            .filter(|(_, piece, _)| piece.side == Some(side) && piece.presence == Presence::InPlay);
        let [east, north] = mean_place(left.filter_map(|(unit, piece, from)| {
            let to = pair(place_of(last, piece)?);
            Some((self.men[unit] - lost[unit], [to[0] - from[0], to[1] - from[1]]))
        }))?;
        let way = [enemy[0] - own[0], enemy[1] - own[1]];
        let gap = (way[0] * way[0] + way[1] * way[1]).sqrt();
        (gap > 0.0).then(|| self.yards * (east * way[0] + north * way[1]) / gap)
    }
}

fn mean_place(weighed: impl Iterator<Item = (f64, [f64; 2])>) -> Option<[f64; 2]> {
    let [all, x, y] = weighed.fold([0.0; 3], |[all, x, y], (weight, at)| {
        [all + weight, x + weight * at[0], y + weight * at[1]]
    });
    (all > 0.0).then(|| [x / all, y / all])
}

impl RealTerms {
    pub(super) fn new(translation: Translation) -> Self {
        let each = vec![Mean::default(); translation.record.sides.len()];
        Self { translation, men_lost: each.clone(), yards_advanced: each, hours: Mean::default() }
    }

    /// A unit loses the same share of its real men as of its strength in the game, and all of them if it is removed.
    pub(super) fn add(&mut self, outcome: &Outcome, chronicle: Option<&Chronicle>, study: usize) {
        let Translation { men, minutes, record, .. } = &self.translation;
        for (place, side) in record.sides.iter().enumerate() {
            let lost = outcome.units.iter().zip(men).map(|(fate, men)| match fate.strength {
                _ if fate.side != Some(side.in_game) => 0.0,
                _ if fate.is_removed => *men,
                Some((full, left)) if full > 0.0 => men * (1.0 - left / full),
                _ => 0.0,
            });
            let lost = Vec::from_iter(lost);
            self.men_lost[place].add(lost.iter().sum(), study);
            let last = chronicle.and_then(|it| it.scenes.last());
            if let Some(yards) =
                last.and_then(|last| self.translation.advance(side.in_game, &lost, last))
            {
                self.yards_advanced[place].add(yards, study);
            }
        }
        minutes
            .get(outcome.turns)
            .into_iter()
            .for_each(|&it| self.hours.add(it as f64 / 60.0, study));
    }
}
