//! All that the player works out about a scenario before a battle. It depends on the rules and never on a seed, so the
//! battles of a playtest stay independent of each other.

use enfilade_runtime::battle::Game;
use enfilade_runtime::battle::imagined::{Bookmark, Glance, Imagined};

use crate::board::Board;
use crate::effort::Effort;
use crate::goals::{objectives, settle};
use crate::habits::Scored;
use crate::line::{Line, Reached};
use crate::practice::{Lessons, practise};
use crate::probing::{places_that_count, places_that_score};
use crate::scouting::scout;
use crate::size::Size;
use crate::survey::Survey;
use crate::trial::try_against_the_script;

/// The work that may go into finding the ground and the goals, whatever the skill.
const SURVEY_WORK: f32 = 1.5e8;

pub struct Study {
    pub(crate) survey: Survey,
    pub(crate) lessons: Lessons,
    pub(crate) size: Size,
    pub(crate) effort: Effort,
}

impl Study {
    pub(crate) fn new(
        game: &Game,
        imagined: &mut Imagined,
        opening: &Bookmark,
        effort: Effort,
        takes_advice: bool,
        report: &dyn Fn(f32),
    ) -> Self {
        report(0.0);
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
        let size = Size::measure(&survey, &Lessons::none(&survey), imagined, opening, &mut line);
        survey.var_scales = size.largest_vars.iter().map(|largest| 1.0 / largest).collect();
        let mut line = size.line(imagined);
        let trials = (SURVEY_WORK / size.work_of_a_turn) as usize;
        scout(&mut survey, imagined, &start, &mut line, trials.min(6_000 / (units + 10)));
        find_goals(&mut survey, imagined, &start, &mut line, trials);
        let battles = (effort.practice_work * size.allowance() / size.work_of_a_battle()) as usize;
        let battles = if size.has_decisions() { battles.min(effort.practice_battles) } else { 0 };
        let is_advised = survey.is_advised.contains(&true);
        let trials = if is_advised { battles / 2 / (survey.sides + 1) } else { 0 };
        let battles = if is_advised { battles * 3 / 4 } else { battles };
        let mut lessons = practise(&survey, imagined, opening, &mut line, battles, &|done| {
            report(0.1 + 0.75 * done)
        });
        try_against_the_script(&survey, &mut lessons, imagined, opening, &mut line, trials);
        let size = Size::measure(&survey, &lessons, imagined, opening, &mut line);
        report(1.0);
        Self { survey, lessons, size, effort }
    }

    /// About how much work `side` does in a battle. Most searches stop before they have had all their lines.
    pub fn work_of_playing(&self, side: usize) -> f32 {
        self.size.work_of_a_battle() + 0.6 * self.size.work_of_searching(&self.effort, side)
    }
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
            (goals, survey.var_signs) =
                places_that_score(survey, imagined, start, line, (2 * trials).min(1_600));
        }
    }
    survey.goals = settle(goals, &survey.ground);
}
