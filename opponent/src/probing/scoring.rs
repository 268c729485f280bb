//! For a `victory` that looks at `var`s: finds where the coming of troops changes one, and which troops.
//!
//! If it is nowhere, something may have to be fetched first. So it looks for places that leave a mark on a unit, and
//! tries again with units that bear it.

use enfilade_runtime::battle::imagined::{Bookmark, Imagined};

use super::sorties::{Sortie, Sorties, Visit};
use super::{Effect, ROUNDS, mean_and_variance, pooled, regions, sure_cells};
use crate::goals::{CLASSES, Goal, Takers};
use crate::line::Line;
use crate::survey::Survey;

/// The tallies that are followed, of those that ever change.
const MOST_TALLIES: usize = 12;
/// The marks that are tried as burdens, and the sorties that may be made to load some units with one.
const MOST_BURDENS: usize = 2;
const LOADING_SORTIES: usize = 40;

#[derive(Default)]
pub struct Scoring {
    pub goals: Vec<Goal>,
    /// Each `var` that is changed there, with the side and with what a change of one seems to be worth to it.
    pub signs: Vec<(usize, usize, f32)>,
    /// The trait that a unit must come by first.
    pub burden: Option<usize>,
}

/// A tally that a side changes by standing somewhere, with the effect of each cell, turned so as to be above zero.
struct Finding {
    tally: usize,
    side: usize,
    sign: f32,
    effects: Vec<Effect>,
}

/// A mark that the units of a side come by, and the places where they do.
struct Source {
    mark: usize,
    side: usize,
    places: Vec<Vec<usize>>,
}

pub fn places_that_score(
    survey: &Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    turns: usize,
) -> Scoring {
    let mut sorties = Sorties::new(survey);
    let (made, findings) = explore(&mut sorties, imagined, start, line, turns, &|_| true);
    let direct = conclude(survey, &made, &findings);
    let sources = if direct.goals.is_empty() { sources(survey, &made) } else { Vec::new() };
    let fetch = |source: Source| {
        let Source { mark, side, places } = source;
        let laden = load(&mut sorties, imagined, start, line, mark, &places.concat())?;
        let is_laden = |it: &Visit| it.side == side && it.marks.contains(&mark);
        let (made, findings) = explore(&mut sorties, imagined, &laden, line, turns / 2, &is_laden);
        let mut found = conclude(survey, &made, &findings);
        let takers =
            |is_laden| Some(Takers { side, classes: [true; CLASSES], is_laden: Some(is_laden) });
        found.goals.first()?;
        found.goals.iter_mut().for_each(|home| home.takers = takers(true));
        let source =
            |cells| Goal { takers: takers(false), ..Goal::within(cells, &survey.ground, 1.0) };
        found.goals.extend(places.into_iter().map(source));
        // A unit that has brought one load home has all the way to go again, and that must not seem a loss.
        found.signs.iter_mut().for_each(|sign| sign.2 *= 2.0);
        Some(Scoring { burden: Some(mark), ..found })
    };
    sources.into_iter().take(MOST_BURDENS).find_map(fetch).unwrap_or(direct)
}

/// Makes some rounds of sorties, and keeps the visits that are `wanted`.
fn explore(
    sorties: &mut Sorties,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    turns: usize,
    wanted: &dyn Fn(&Visit) -> bool,
) -> (Vec<Sortie>, Vec<Finding>) {
    let survey = sorties.board.survey;
    let (mut made, mut findings, mut suspects) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        for _ in 0..turns / ROUNDS {
            let Some(mut sortie) = sorties.make(imagined, start, line, round, &suspects) else {
                break;
            };
            sortie.visits.retain(wanted);
            made.push(sortie);
        }
        findings = weigh(survey, &made);
        let is_suspect = |&cell: &usize| {
            findings.iter().any(|it| pooled(&survey.ground, &it.effects, cell).certainty() > 2.5)
        };
        suspects = (0..survey.ground.cells()).filter(is_suspect).collect();
    }
    (made, findings)
}

/// The marks that come from being in some places and not in others.
fn sources(survey: &Survey, made: &[Sortie]) -> Vec<Source> {
    let (ground, visits) = (&survey.ground, made.iter().flat_map(|it| &it.visits));
    let mut marks = Vec::from_iter(
        visits.clone().flat_map(|it| it.new_marks.iter().map(|&mark| (mark, it.side))),
    );
    marks.sort_unstable();
    marks.dedup();
    let source = |(mark, side): (usize, usize)| {
        let own = visits.clone().filter(|it| it.side == side);
        let gain = |visit: &Visit| f32::from(visit.new_marks.contains(&mark));
        let (mean, variance) = mean_and_variance(own.clone().map(gain));
        let mut effects = vec![Effect::default(); ground.cells()];
        own.for_each(|it| effects[it.cell].add(gain(it) - mean, variance));
        let mut counts = vec![false; ground.cells()];
        sure_cells(ground, &effects).iter().for_each(|&(cell, _)| counts[cell] = true);
        Source { mark, side, places: regions(ground, &counts).collect() }
    };
    marks.into_iter().map(source).filter(|it| !it.places.is_empty()).collect()
}

/// A moment between turns at which as many units as may be have come by `mark`.
fn load(
    sorties: &mut Sorties,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    mark: usize,
    cells: &[usize],
) -> Option<Bookmark> {
    let (mut most, mut best) = (0, None);
    for _ in 0..LOADING_SORTIES {
        let visits = sorties.make(imagined, start, line, 0, cells)?.visits;
        let laden = visits.iter().filter(|it| it.new_marks.contains(&mark) && !it.has_left).count();
        if laden > most && imagined.winner().is_none() {
            (most, best) = (laden, Some(imagined.bookmark()));
        }
    }
    best
}

/// A unit that is at a goal is not anywhere else, so every other cell seems to work against the tally. The stronger
/// effect is the true one.
fn weigh(survey: &Survey, made: &[Sortie]) -> Vec<Finding> {
    let (ground, mut findings) = (&survey.ground, Vec::new());
    let tallies = 0..made.first().map_or(0, |it| it.changes.len());
    let changing = tallies.filter(|&tally| made.iter().any(|it| it.changes[tally] != 0.0));
    for tally in changing.take(MOST_TALLIES) {
        let mut all = vec![vec![Effect::default(); ground.cells()]; survey.sides];
        for round in made.chunk_by(|a, b| a.round == b.round) {
            let (mean, variance) = mean_and_variance(round.iter().map(|it| it.changes[tally]));
            for sortie in round {
                let surprise = sortie.changes[tally] - mean;
                sortie.visits.iter().for_each(|it| all[it.side][it.cell].add(surprise, variance));
            }
        }
        for (side, mut effects) in all.into_iter().enumerate() {
            let certainties =
                (0..ground.cells()).map(|cell| pooled(ground, &effects, cell).certainty());
            let sign =
                certainties.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0).signum();
            effects.iter_mut().for_each(|effect| effect.sum *= sign);
            findings.push(Finding { tally, side, sign, effects });
        }
    }
    findings
}

/// The troops that leave the table from these cells, if any do. A class that has never been there is taken to.
fn leavers(survey: &Survey, made: &[Sortie], cells: &[usize]) -> Option<Takers> {
    /// How many of one class must be seen to. Where orders are scarce, most of those that stand there never act.
    const FEWEST_DEPARTURES: usize = 4;
    let of = |side: usize| {
        let mut counts = [(0, 0); CLASSES];
        let visits = made.iter().flat_map(|it| &it.visits);
        for visit in visits.filter(|it| it.side == side && cells.binary_search(&it.cell).is_ok()) {
            let Some(class) = survey.class_of(visit.unit) else { continue };
            counts[class] = (counts[class].0 + usize::from(visit.has_left), counts[class].1 + 1);
        }
        let leaves =
            counts.iter().any(|&(left, came)| left >= FEWEST_DEPARTURES && 4 * left > came);
        let classes = counts.map(|(left, came)| came == 0 || 8 * left > came);
        leaves.then_some(Takers { side, classes, is_laden: None })
    };
    (0..survey.sides).find_map(of)
}

fn conclude(survey: &Survey, made: &[Sortie], findings: &[Finding]) -> Scoring {
    let ground = &survey.ground;
    let (mut counts, mut signs) = (vec![false; ground.cells()], Vec::new());
    for &Finding { tally, side, sign, ref effects } in findings {
        let mut sure = sure_cells(ground, effects);
        // On hexes, those who end beside a goal have often come through it.
        let is_a_peak = |&(cell, own): &(usize, Effect)| {
            !ground.is_hexes()
                || ground.neighbours(cell).all(|it| {
                    effects[it].certainty() < super::SURE || 0.6 * effects[it].size() < own.size()
                })
        };
        sure.retain(is_a_peak);
        let mut own = vec![false; ground.cells()];
        sure.iter().for_each(|&(cell, _)| (own[cell], counts[cell]) = (true, true));
        let patches = regions(ground, &own).count() as f32;
        if let Some(var) = survey.traits.of_vars.get(tally).filter(|_| patches > 0.0) {
            let gain =
                patches * sure.iter().map(|(_, it)| it.size()).sum::<f32>() / sure.len() as f32;
            // A score that is added to at every turn grows to far more than one visit gives.
            let whole = gain.max(1.0 / survey.var_scales[tally]).max(2.0);
            signs.push((tally, side, sign * if var.is_an_amount { 1.0 / whole } else { 0.3 }));
        }
    }
    let goal = |mut cells: Vec<usize>| {
        cells.sort_unstable();
        let takers = leavers(survey, made, &cells);
        Goal { exit_for: takers.map(|it| it.side), takers, ..Goal::within(cells, ground, 1.0) }
    };
    Scoring { goals: regions(ground, &counts).map(goal).collect(), signs, burden: None }
}
