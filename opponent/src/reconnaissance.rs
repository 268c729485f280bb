//! Finds out what every study of a scenario shares: its ground, its goals, and how large and long its battles are.

use enfilade_runtime::battle::Game;
use enfilade_runtime::battle::imagined::{Bookmark, Glance, Imagined};

use crate::board::Board;
use crate::goals::{CLASSES, objectives, settle};
use crate::habits::Scored;
use crate::line::{Line, Reached};
use crate::practice::Lessons;
use crate::probing::{Scoring, kingpins, places_that_count, places_that_score, runners};
use crate::scouting::scout;
use crate::size::Size;
use crate::survey::Survey;

/// The work that may go into finding the ground and the goals, whatever the skill.
const SURVEY_WORK: f32 = 1.5e8;
/// The most battles that are fought to see whose loss ends one.
const KINGPIN_BATTLES: usize = 100;
/// The turns that are looked through for the end of a battle that has no clock.
const FURTHEST_END: usize = 200;

/// With the size of a battle between players who have had no practice.
pub fn reconnoitre(
    game: &Game,
    imagined: &mut Imagined,
    opening: &Bookmark,
    takes_advice: bool,
) -> (Survey, Size) {
    let units = game.program().battle.units;
    imagined.go_back(opening);
    let mut survey = Survey::new(game, imagined, takes_advice);
    let mut line = Line::new(1_000 + 100 * units, units);
    let start = after_setting_up(&survey, imagined, &mut line).unwrap_or_else(|| {
        imagined.go_back(opening);
        imagined.bookmark()
    });
    imagined.go_back(&start);
    // Setting up may lay the ground, and make the objectives.
    survey = Survey { ground: Survey::new(game, imagined, takes_advice).ground, ..survey };
    survey.glance = Glance::new(game, survey.ground.plane);
    survey.turns = last_turn(game, imagined).unwrap_or(survey.turns);
    let size = Size::measure(&survey, &Lessons::none(&survey), imagined, opening, &mut line);
    survey.var_scales = size.largest_vars.iter().map(|largest| 1.0 / largest).collect();
    let mut line = size.line(imagined);
    let trials = (SURVEY_WORK / size.work_of_a_turn) as usize;
    scout(&mut survey, imagined, &start, &mut line, trials.min(6_000 / (units + 10)));
    find_goals(&mut survey, imagined, &start, &mut line, trials);
    let battles = (trials / 4 / survey.turns).min(KINGPIN_BATTLES);
    let mut keys = kingpins(&survey, imagined, opening, &mut line, battles);
    for (side, keys) in keys.iter_mut().enumerate() {
        let runners = runners(&survey, imagined, &start, &mut line, side);
        keys.iter_mut().zip(runners).for_each(|(is_key, runs)| *is_key |= runs);
    }
    imagined.go_back(&start);
    weigh_classes(&mut survey, imagined, &keys);
    (survey, size)
}

/// The turn on which `victory` names a side although nothing has changed but the time. It may be well before the
/// clock runs out, as when a setting picks one day of three.
fn last_turn(game: &Game, imagined: &mut Imagined) -> Option<usize> {
    let (now, clock) = (imagined.turn().max(1), game.outline.turns.len());
    imagined.leader(now).is_none().then_some(())?;
    let last = if clock == 0 { FURTHEST_END } else { clock };
    (now..=last).find(|&turn| imagined.leader(turn).is_some())
}

/// The end of the first turn at which two sides have troops on the table, or else of the very first.
fn after_setting_up(survey: &Survey, imagined: &mut Imagined, line: &mut Line) -> Option<Bookmark> {
    let (mut board, mut scored, lessons) =
        (Board::new(survey), Scored::default(), Lessons::none(survey));
    let mut first = None;
    // The battle must have a turn left to play.
    for _ in 0..(survey.turns - 1).min(3) {
        if line.play_turn(imagined, |imagined, asked| {
            lessons.habit(&mut board, imagined, asked, &mut scored)
        }) != Reached::EndOfTurn
        {
            break;
        }
        board.look(imagined);
        let mut sides = board.troops.iter().map(|&unit| board.unit(unit).side);
        let one = sides.next();
        if sides.any(|other| Some(other) != one) {
            return Some(imagined.bookmark());
        }
        first.get_or_insert_with(|| imagined.bookmark());
    }
    first
}

fn find_goals(
    survey: &mut Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    trials: usize,
) {
    imagined.go_back(start);
    let mut glance = survey.glance.clone();
    imagined.look(&mut glance);
    let scene = imagined.scene().unwrap_or_default();
    let mut goals = objectives(&scene, &survey.ground, (&survey.traits, &glance));
    let traits = survey.traits.of_vars.iter().chain(&survey.traits.of_units);
    let reads_tallies = traits.clone().any(|it| it.is_read_by_victory);
    if goals.is_empty() && glance.units.iter().any(|it| it.is_on_table) {
        if survey.traits.victory_reads_places {
            goals = places_that_count(
                survey,
                imagined,
                start,
                (400_000 / (glance.units.len() + 8)).min(40 * trials),
            );
        }
        if goals.is_empty() && reads_tallies {
            Scoring { goals, signs: survey.var_signs, burden: survey.burden } =
                places_that_score(survey, imagined, start, line, (2 * trials).min(1_600));
        }
    }
    survey.goals = settle(goals, &survey.ground);
}

/// `keys` has the classes of each side that are already known to matter most.
fn weigh_classes(survey: &mut Survey, imagined: &mut Imagined, keys: &[[bool; CLASSES]]) {
    let mut board = Board::new(survey);
    board.look(imagined);
    let mut class_weights = vec![[0.0; CLASSES]; survey.sides];
    let mut key_units = vec![false; board.weights.len()];
    for (unit, weight) in board.weights.iter().enumerate() {
        let Some((side, class)) = board.unit(unit).side.zip(survey.class_of(unit)) else {
            continue;
        };
        class_weights[side][class] += weight;
        let mut takers = survey.goals.iter().filter_map(|goal| goal.takers);
        key_units[unit] = keys[side][class]
            || takers.any(|it| it.side == side && it.classes[class] && it.classes.contains(&false));
    }
    (survey.class_weights, survey.key_units) = (class_weights, key_units);
}
