//! The chronicles of a playtest's battles, added up.

use std::collections::BTreeMap;

use enfilade_geometry::plane::Point;
use enfilade_runtime::battle::{Outcome, Presence, Scene};

use super::chronicle::{Chronicle, OptionKind, Uptake, is_troops, place_of};
use super::statistics::Mean;

/// A table is cut into so many squares along its longer side.
const SQUARES: i64 = 20;
/// The side of a square where there is no table, in thousandths of a millimetre.
const USUAL_SQUARE: i64 = 50_000;

/// Battles of each result among which a typical one is looked for.
const CANDIDATES: usize = 200;

const AS_GOOD_AS_DECIDED: f64 = 0.9;

/// For the middle of each square or hex, an amount for each side.
pub type Heat = BTreeMap<(i64, i64), BTreeMap<usize, f64>>;

/// How a scenario's battles tend to go.
#[derive(Default)]
pub struct Course {
    /// The table as the first battle was deployed.
    pub deployment: Scene,
    /// What was lost, in all the battles together.
    pub losses: Heat,
    /// How many battles ended with troops there.
    pub holdings: Heat,
    /// By the place of each objective among the pieces, how many battles ended with each side holding it.
    pub objectives: BTreeMap<usize, BTreeMap<Option<usize>, u64>>,
    /// For each turn, how many battles each side led after it. One that is over stays as it ended.
    leads: Vec<BTreeMap<usize, u64>>,
    /// By their length, how many battles each side won.
    endings: BTreeMap<usize, BTreeMap<usize, u64>>,
    /// For each turn, in how many battles the side that went on to win did not lead after it.
    behind: Vec<u64>,
    pub changes_of_lead: Mean,
    /// For each of the pieces that were deployed, in how many battles it fought or held an objective.
    pub took_part: Vec<u64>,
    pub options: BTreeMap<OptionKind, Uptake>,
    /// By winner: the run of each of the first battles, with its turns and each side's losses.
    candidates: BTreeMap<Option<usize>, Vec<(u64, Vec<f64>)>>,
    /// One battle for each result.
    pub typical: Vec<TypicalBattle>,
}

/// A battle that is like most of those which ended as it did.
pub struct TypicalBattle {
    pub seed: u64,
    pub outcome: Outcome,
    pub chronicle: Chronicle,
}

impl Course {
    pub(super) fn add(&mut self, run: u64, outcome: &Outcome, chronicle: &Chronicle, study: usize) {
        let (Some(first), Some(last)) = (chronicle.scenes.first(), chronicle.scenes.last()) else {
            return;
        };
        if self.candidates.is_empty() {
            self.deployment = first.clone();
            self.took_part = vec![0; first.pieces.len()];
        }
        for loss in &chronicle.losses {
            *self
                .losses
                .entry(self.square_of(loss.at))
                .or_default()
                .entry(loss.side)
                .or_default() += loss.amount;
        }
        self.add_ending(chronicle, last);
        self.leads.resize(self.leads.len().max(chronicle.leaders.len()), BTreeMap::new());
        for (leads, leader) in self.leads.iter_mut().zip(&chronicle.leaders) {
            leader.iter().for_each(|&side| *leads.entry(side).or_default() += 1);
        }
        self.behind.resize(self.leads.len(), 0);
        if let Some(winner) = outcome.winner {
            let earlier = chronicle.leaders.split_last().map_or(&[][..], |(_, earlier)| earlier);
            for (behind, leader) in self.behind.iter_mut().zip(earlier) {
                *behind += u64::from(*leader != Some(winner));
            }
            *self.endings.entry(chronicle.leaders.len()).or_default().entry(winner).or_default() +=
                1;
        }
        self.changes_of_lead.add(chronicle.changes_of_lead() as f64, study);
        for (kind, Uptake { offered, taken }) in &chronicle.options {
            let all = self.options.entry(kind.clone()).or_default();
            *all = Uptake { offered: all.offered + offered, taken: all.taken + taken };
        }
        let candidates = self.candidates.entry(outcome.winner).or_default();
        if candidates.len() < CANDIDATES {
            let figures = outcome.sides.iter().map(|(_, lost)| *lost).chain([outcome.turns as f64]);
            candidates.push((run, figures.collect()));
        }
    }

    fn add_ending(&mut self, chronicle: &Chronicle, last: &Scene) {
        let standing = last
            .pieces
            .iter()
            .enumerate()
            .filter(|(_, it)| is_troops(it) && it.presence == Presence::InPlay);
        let standing = Vec::from_iter(
            standing.filter_map(|(unit, it)| Some((unit, it.side?, place_of(last, it)?))),
        );
        let mut held =
            Vec::from_iter(standing.iter().map(|&(_, side, at)| (self.square_of(at), side)));
        held.sort_unstable();
        held.dedup();
        for (square, side) in held {
            *self.holdings.entry(square).or_default().entry(side).or_default() += 1.0;
        }
        let mut took_part = chronicle.fighters.clone();
        let has_left = |&unit: &usize| last.pieces[unit].presence == Presence::Exited;
        took_part.extend((0..last.pieces.len()).filter(has_left));
        let deployed = self.took_part.len();
        for (place, piece, objective) in
            last.objectives().filter(|(place, _, it)| it.exit_for.is_none() && *place < deployed)
        {
            *self.objectives.entry(place).or_default().entry(objective.holder).or_default() += 1;
            let Some(goal) = place_of(last, piece) else { continue };
            let own = standing.iter().filter(|(_, side, _)| Some(*side) == objective.holder);
            let gap =
                |at: &Point| i128::from(at.x - goal.x).pow(2) + i128::from(at.y - goal.y).pow(2);
            took_part.extend(own.min_by_key(|(.., at)| gap(at)).map(|(unit, ..)| *unit));
        }
        took_part
            .into_iter()
            .filter(|&unit| unit < deployed)
            .for_each(|unit| self.took_part[unit] += 1);
    }

    /// The side of one square of the maps. On a hex map, each hex is one.
    pub fn square(&self) -> i64 {
        match self.deployment.table {
            _ if self.deployment.hexes.is_some() => 2 * crate::situation::counters::HALF as i64,
            Some(corner) => (corner.x.max(corner.y) / SQUARES).max(1),
            None => USUAL_SQUARE,
        }
    }

    fn square_of(&self, at: Point) -> (i64, i64) {
        let side = self.square();
        let middle = |length: i64| length.div_euclid(side) * side + side / 2;
        if self.deployment.hexes.is_some() { (at.x, at.y) } else { (middle(at.x), middle(at.y)) }
    }

    /// For each turn, in how many battles `side` led after it or had already won.
    pub fn leads_of(&self, side: usize) -> Vec<u64> {
        let count = |counts: Option<&BTreeMap<usize, u64>>| {
            counts.and_then(|it| it.get(&side)).copied().unwrap_or(0)
        };
        let mut won = 0;
        let each = self.leads.iter().enumerate().map(|(before, leads)| {
            won += count(self.endings.get(&before));
            won + count(Some(leads))
        });
        each.collect()
    }

    /// For each turn, the share of the battles with a winner in which it led after that turn, or had already won.
    pub fn foretold(&self) -> Vec<f64> {
        let won: u64 = self.endings.values().flat_map(BTreeMap::values).sum();
        let behind = self.behind.iter().filter(|_| won > 0);
        behind.map(|&behind| (won - behind) as f64 / won as f64).collect()
    }

    /// The first turn from which the lead nearly always foretells the winner. It is judged over all the battles, since a
    /// defender who holds the ground from the start leads long before anything is settled.
    pub fn turn_decided(&self) -> Option<usize> {
        let foretold = self.foretold();
        let in_doubt = foretold.iter().rposition(|&share| share < AS_GOOD_AS_DECIDED);
        (!foretold.is_empty()).then(|| in_doubt.map_or(1, |last| last + 2))
    }

    /// The pieces that can fight, and took part in no more than one battle in twenty.
    pub fn idle_units(&self, runs: u64) -> impl Iterator<Item = (usize, u64)> {
        let units = self.took_part.iter().copied().enumerate();
        units.filter(move |&(unit, battles)| {
            is_troops(&self.deployment.pieces[unit]) && 20 * battles <= runs
        })
    }

    /// For each result, the run whose length and losses are nearest to the means of its kind.
    pub fn typical_runs(&self) -> Vec<u64> {
        let typical = |candidates: &Vec<(u64, Vec<f64>)>| {
            let count = candidates.len() as f64;
            let mut distances = vec![0.0; candidates.len()];
            for figure in 0..candidates[0].1.len() {
                let values = || candidates.iter().map(|(_, figures)| figures[figure]);
                let mean = values().sum::<f64>() / count;
                let squares = Vec::from_iter(values().map(|value| (value - mean) * (value - mean)));
                let all = squares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
                distances
                    .iter_mut()
                    .zip(squares)
                    .for_each(|(distance, square)| *distance += square / all);
            }
            let nearest =
                (0..candidates.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
            candidates[nearest.unwrap_or(0)].0
        };
        let (draws, wins): (Vec<_>, Vec<_>) =
            self.candidates.iter().partition(|(winner, _)| winner.is_none());
        wins.into_iter().chain(draws).map(|(_, candidates)| typical(candidates)).collect()
    }
}
