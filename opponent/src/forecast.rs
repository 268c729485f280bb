//! What the player expects of its best few answers, in terms that a person can follow.

use std::collections::BTreeMap;

use enfilade_geometry::plane::Point;
use enfilade_runtime::battle::imagined::Imagined;

use crate::board::Board;
use crate::candidates::{Candidate, candidates};
use crate::guessing::Moment;
use crate::line::Reached;
use crate::plan::goal_for;
use crate::search::Search;
use crate::study::Study;

/// The answers that are played out, and those of them that are given.
const TRIED: usize = 5;
const GIVEN: usize = 3;
/// The lines for each, and the work of them all, which leaves a very large battle with fewer.
const LINES: f32 = 20.0;
const WORK: f32 = 2e8;
/// The rounds of a forecast come after any that the search had, whose luck favoured the answer that it chose.
const FIRST_ROUND: u64 = 1 << 15;

/// An answer, with what is expected of it.
pub struct Prospect {
    pub places: Vec<usize>,
    /// Whether it is what `prefer` advises.
    pub is_advised: bool,
    /// `None` if the battle cannot be imagined from here.
    pub forecast: Option<Forecast>,
}

/// The means of the lines that followed an answer.
#[derive(Clone, Debug, Default)]
pub struct Forecast {
    /// The turn at whose end they stopped.
    pub turn: usize,
    /// In strength.
    pub own_losses: f32,
    pub enemy_losses: f32,
    pub approach: Option<Approach>,
    pub is_in_hexes: bool,
    /// The objectives that may change hands, with how often the side ends by holding each.
    pub holdings: Vec<(String, f32)>,
    /// How often the side has won the battle by then, and how often another has.
    pub wins: f32,
    pub defeats: f32,
}

/// How the unit that is asked about gets on toward its goal.
#[derive(Clone, Debug)]
pub struct Approach {
    /// Empty if the goal has no name.
    pub name: String,
    pub place: Point,
    /// In hexes, or else in inches.
    pub gained: f32,
}

/// All that a forecast compares, at one moment.
struct Standing {
    strengths: [f32; 2],
    to_go: Option<f32>,
    held: Vec<bool>,
}

/// Where one line came to: its value, how it stopped and on which turn, and how things stood.
type End = (f32, Reached, usize, Standing);

/// The unit that is asked about, and its goal.
type Errand = Option<(usize, usize)>;

fn standing(board: &Board, imagined: &Imagined, side: usize, errand: Errand) -> Standing {
    let mut strengths = [0.0; 2];
    for unit in board.glance.units.iter().filter(|it| it.side.is_some() && !it.is_lost) {
        strengths[usize::from(unit.side != Some(side))] += unit.strength.unwrap_or(0.0);
    }
    let errand = errand.filter(|&(unit, _)| board.unit(unit).is_on_table);
    let held = (0..board.survey.goals.len()).map(|goal| board.holder(imagined, goal) == Some(side));
    Standing {
        strengths,
        to_go: errand.map(|(unit, goal)| board.distances(unit)[goal]),
        held: held.collect(),
    }
}

impl Study {
    /// The first is the answer that [`Study::choose`] gives. `None` if no decision is waiting.
    pub fn prospects(
        &self,
        Moment { battle, choices }: Moment,
        seed: u64,
    ) -> Option<Vec<Prospect>> {
        battle.imagine(|imagined| {
            let asked = self.suppose(imagined, choices)?;
            let (mut search, side) = (Search::new(self, imagined, asked, seed), asked.offer.side);
            let board = &search.board;
            let is_own =
                |&unit: &usize| board.unit(unit).is_on_table && board.unit(unit).side == Some(side);
            let subject = asked.units.into_iter().flatten().find(is_own);
            let outset = |unit: Option<usize>| {
                let goal =
                    |it| Some((it, goal_for(board, imagined, side, unit, board.unit(it).at)?));
                let errand = unit.and_then(goal);
                (errand, standing(board, imagined, side, errand))
            };
            // Where the question is which unit shall act, each answer is about its own.
            let options = search.at_root.description.options.iter();
            let chosen = options.filter(|_| subject.is_none() && asked.offer.most == 1);
            let chosen =
                chosen.filter_map(|it| Some((it.place?, outset(Some(it.unit.filter(is_own)?)))));
            let (outsets, usual) = (BTreeMap::from_iter(chosen), outset(subject));
            let horizon = search.horizon;
            let best = search.best(imagined);
            search.horizon = horizon;
            let mut others = candidates(&mut search.at_root, asked.offer, TRIED, self.survey.pace);
            others.retain(|it| it.places != best.places);
            let mut prospect = |Candidate { places, .. }: Candidate| {
                let (errand, before) =
                    places.first().and_then(|it| outsets.get(it)).unwrap_or(&usual);
                let (value, forecast) =
                    forecast(&mut search, imagined, &places, before, *errand).unzip();
                let is_advised =
                    self.survey.is_advised[asked.decision] && places == search.at_root.advice;
                (value.unwrap_or(f32::MIN), Prospect { places, is_advised, forecast })
            };
            let first = prospect(best);
            let mut others = Vec::from_iter(others.into_iter().map(prospect));
            others.sort_by(|a, b| b.0.total_cmp(&a.0));
            Some([first].into_iter().chain(others).take(GIVEN).map(|(_, it)| it).collect())
        })
    }
}

/// With the mean value of the lines.
fn forecast(
    search: &mut Search,
    imagined: &mut Imagined,
    places: &[usize],
    before: &Standing,
    errand: Errand,
) -> Option<(f32, Forecast)> {
    let (survey, side) = (&search.study.survey, search.asked.offer.side);
    let lines = (WORK / TRIED as f32 / search.study.size.work_of_a_line()).min(LINES) as u64;
    let mut ends = Vec::new();
    for round in FIRST_ROUND..FIRST_ROUND + lines {
        let (outcome, reached) = search.play_out(imagined, places, round);
        if reached != Reached::Trouble {
            ends.push((
                outcome.value,
                reached,
                imagined.turn(),
                standing(&search.board, imagined, side, errand),
            ));
        }
    }
    let turn = ends.iter().map(|it| it.2).max()?;
    let mean = |of: &dyn Fn(&End) -> Option<f32>| {
        let count = ends.iter().filter_map(of).count();
        (count > 0).then(|| ends.iter().filter_map(of).sum::<f32>() / count as f32)
    };
    let lost =
        |whose: usize| mean(&|it| Some((before.strengths[whose] - it.3.strengths[whose]).max(0.0)));
    let held = |goal: usize| {
        mean(&|it| Some(it.3.held[goal].into())).filter(|&it| it != f32::from(before.held[goal]))
    };
    let goals = survey.goals.iter().enumerate();
    let results = |is_own: bool| {
        let is_so = |winner: Option<usize>| winner.is_some_and(|it| (it == side) == is_own);
        mean(&|it| Some(f32::from(matches!(it.1, Reached::End { winner } if is_so(winner)))))
    };
    let approach = errand.filter(|&(_, goal)| before.to_go > Some(survey.goals[goal].slack));
    let forecast = Forecast {
        turn,
        own_losses: lost(0)?,
        enemy_losses: lost(1)?,
        approach: approach.zip(mean(&|it| Some(before.to_go? - it.3.to_go?))).map(
            |((_, goal), gained)| {
                let goal = &survey.goals[goal];
                Approach { name: goal.name.clone(), place: goal.middle.point(), gained }
            },
        ),
        is_in_hexes: survey.ground.is_hexes(),
        holdings: goals.filter_map(|(at, goal)| Some((goal.name.clone(), held(at)?))).collect(),
        wins: results(true)?,
        defeats: results(false)?,
    };
    Some((mean(&|it| Some(it.0))?, forecast))
}
