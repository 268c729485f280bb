//! How much work a battle is, and how that should be shared among its decisions.

use enfilade_runtime::battle::imagined::{Asked, Bookmark, FAMILY, Imagined};

use crate::effort::{Effort, roughly};
use crate::habits::Scored;
use crate::line::{Line, Reached};
use crate::luck::Luck;
use crate::practice::Lessons;
use crate::survey::Survey;

/// The battles that are fought to find out.
const BATTLES: f32 = 6.0;
/// The turns that a line of play lasts, as a mean.
const TURNS_OF_A_LINE: f32 = 1.5;
/// The work of a battle beyond which each skill is allowed more, and how many times more at the most.
const LARGE: f32 = 2e6;
const MOST_ALLOWANCE: f32 = 2.5;

/// How large a battle is, as one that is fought by habit.
pub struct Size {
    pub work_of_a_turn: f32,
    pub turns: f32,
    /// For each side and each decision: how often it is made, and the sum of its importance.
    decisions: Vec<Vec<(f32, f32)>>,
    /// The most decisions in one turn, and the units in the order of battle.
    busiest_turn: usize,
    units: usize,
    /// How large each trait of the `var`s has grown.
    pub largest_vars: Vec<f32>,
}

impl Size {
    /// Fights a few battles, or as much of one as can be afforded. Habits that have had no practice are given some
    /// freedom, as they will be in it.
    pub fn measure(
        survey: &Survey,
        lessons: &Lessons,
        imagined: &mut Imagined,
        opening: &Bookmark,
        line: &mut Line,
    ) -> Self {
        let (mut board, mut scored, mut luck) =
            (lessons.board(survey), Scored::default(), Luck::new(5));
        let mut decisions = vec![vec![(0.0, 0.0); survey.is_advised.len()]; survey.sides];
        let mut largest_vars = vec![1.0f32; survey.var_scales.len()];
        let (mut works, mut busiest_turn, mut battles) = (Vec::new(), 0, 0.0);
        // Counted by decisions and not by steps, so that where it stops does not depend on what has been worked out.
        let mut left = 1_500_000 / (line.units + 40);
        while battles < BATTLES && left > 0 {
            imagined.go_back(opening);
            imagined.take_luck(FAMILY * battles as u64);
            let mut share = 1.0;
            for turn in 1..=survey.most_turns() {
                // The player's own sums are charged as so many steps.
                let (before, units) = (imagined.steps_taken(), line.units);
                let mut own_work = 2_000 + 100 * units;
                let reached = line.play_turn(imagined, |imagined, asked| {
                    lessons.habits.score(&mut board, imagined, asked, &mut scored);
                    let (count, importance) = &mut decisions[asked.offer.side][asked.decision];
                    (*count, *importance) =
                        (*count + 1.0, *importance + scored.description.importance);
                    let is_scored = !lessons.habits.leaves_to_the_script(survey, asked);
                    own_work +=
                        if is_scored { 600 + 100 * asked.offer.options + 20 * units } else { 100 };
                    match lessons.habits.is_learning {
                        true => scored.draw(asked.offer, &mut luck),
                        false => scored.best(asked.offer),
                    }
                });
                if matches!(reached, Reached::End { .. }) {
                    break;
                }
                works.push((imagined.steps_taken() - before) as f32 + own_work as f32);
                imagined.read_vars(&survey.traits, |at, value| {
                    largest_vars[at] = largest_vars[at].max(value.abs())
                });
                busiest_turn = busiest_turn.max(line.decisions);
                left = left.saturating_sub(line.decisions + 1);
                if reached == Reached::Trouble || left == 0 {
                    share = if left == 0 { survey.lateness(turn) } else { 1.0 };
                    break;
                }
            }
            battles += share;
        }
        decisions.iter_mut().flatten().for_each(|it| *it = (it.0 / battles, it.1 / battles));
        let work_of_a_turn = roughly(works.iter().sum::<f32>() / works.len().max(1) as f32);
        let turns = (works.len() as f32 / battles).max(1.0);
        Self { work_of_a_turn, turns, decisions, busiest_turn, units: line.units, largest_vars }
    }

    pub fn work_of_a_battle(&self) -> f32 {
        self.work_of_a_turn * self.turns
    }

    pub fn decisions_in_a_turn(&self) -> f32 {
        self.decisions.iter().flatten().map(|(count, _)| count).sum::<f32>() / self.turns
    }

    pub fn has_decisions(&self) -> bool {
        self.decisions.iter().flatten().any(|(count, _)| *count > 0.0)
    }

    /// A large battle is allowed more work, but less than its size would need.
    pub fn allowance(&self) -> f32 {
        (self.work_of_a_battle() / LARGE).sqrt().clamp(1.0, MOST_ALLOWANCE)
    }

    /// A line that gives up on a turn which is many times the size of any that it has seen.
    pub fn line(&self, imagined: &mut Imagined) -> Line {
        imagined.limit_steps((30.0 * self.work_of_a_turn) as u64 + 5_000_000);
        Line::new(10 * self.busiest_turn + 300, self.units)
    }

    pub fn work_of_a_line(&self) -> f32 {
        TURNS_OF_A_LINE * self.work_of_a_turn
    }

    /// The lines that one decision may have. One that comes up seldom is likely to matter more.
    pub fn lines_for(&self, effort: &Effort, asked: &Asked, importance: f32) -> f32 {
        self.lines(effort, asked.offer.side, asked.decision, importance)
    }

    fn lines(&self, effort: &Effort, side: usize, decision: usize, importance: f32) -> f32 {
        let rarity = |count: f32| libm::powf(count.max(1.0), -0.25);
        let all: f32 = self.decisions[side].iter().map(|&(count, sum)| sum * rarity(count)).sum();
        let share = importance * rarity(self.decisions[side][decision].0) / all.max(0.2);
        let lines = effort.search_work * self.allowance() * share / self.work_of_a_line();
        // Where decisions are few, each can be given a great many.
        lines.min(effort.lines * (10.0 / all.max(1.0)).clamp(1.0, 8.0))
    }

    /// The most that a side's searches come to in a battle.
    pub fn work_of_searching(&self, effort: &Effort, side: usize) -> f32 {
        let made = self.decisions[side].iter().enumerate().filter(|(_, it)| it.0 > 0.0);
        let lines =
            made.map(|(at, &(count, sum))| count * self.lines(effort, side, at, sum / count));
        lines.sum::<f32>() * self.work_of_a_line()
    }
}
