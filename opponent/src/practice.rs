//! Battles that the player fights against itself, to learn its habits and its judgement.
//!
//! This is the actor-critic method. Judgement is fitted to what came of each position, by TD(λ). A turn that went
//! better than was judged makes its choices likelier, by the policy gradient. Plans are tried a whole
//! battle at a time, and judged by its result.

use enfilade_runtime::battle::imagined::{Asked, Bookmark, FAMILY, Imagined};

use crate::board::Board;
use crate::credit::{Choice, Credit, Turn};
use crate::habits::{Habits, Scored};
use crate::judgement::{Judgement, Position};
use crate::leanings::Leanings;
use crate::line::{Line, Reached};
use crate::luck::Luck;
use crate::regression::Regression;
use crate::survey::Survey;

/// The times that habit and judgement are changed, if there are battles enough.
const BATCHES: usize = 60;
/// The λ of TD(λ): how much of what came after the next turn is counted.
const MEMORY_OF_JUDGEMENT: f32 = 0.6;
const MEMORY_OF_HABIT: f32 = 0.4;
/// How far one batch moves a weight, for evidence of the usual size. A script is not lightly to be overruled.
const RATE: f32 = 0.3;
const RATE_WITH_A_SCRIPT: f32 = 0.15;
/// Evidence that is less than this is mostly noise. It keeps the weight of a rare feature from wandering.
const DOUBT: f32 = 4.0;
/// How fast a weight goes back to instinct, as a share of the rate.
const FORGETTING: f32 = 0.02;
/// How far a leaning may be changed at random for one battle, and how fast it follows the changes that paid.
const WHIM: f32 = 1.5;
const RATE_OF_LEANING: f32 = 0.22;

/// Some battles to be fought in the mind: where they begin, how many there are, and the first number of their luck.
#[derive(Clone, Copy)]
pub struct Course<'a> {
    pub opening: &'a Bookmark,
    pub battles: usize,
    pub luck: u64,
}

pub struct Lessons {
    pub habits: Habits,
    pub leanings: Leanings,
    /// How far one turn usually moves the judgement.
    pub swing: f32,
    /// Whether any side has won a battle of practice.
    pub can_be_won: bool,
    /// For each side.
    pub judgements: Vec<Judgement>,
}

/// A battle that was fought in practice. It has a position for its start, and one for the end of each turn.
struct Record {
    positions: Vec<Position>,
    credits: Vec<Vec<Choice>>,
    ending: Reached,
}

struct Pupil<'s> {
    board: Board<'s>,
    lessons: Lessons,
    luck: Luck,
    regressions: Vec<Regression>,
    /// For each weight of the habits: the evidence of this batch, how large that usually is, and its mean so far.
    evidence: Vec<f32>,
    noise: Vec<f32>,
    mean: Vec<f32>,
    /// For each turn, how great a surprise usually is. Quiet turns teach as much as bloody ones.
    surprises: Vec<f32>,
    /// For each side, what its battles usually come to and how widely they vary.
    results: Vec<(f32, f32)>,
    /// The evidence of this batch for each leaning.
    urges: Leanings,
    /// What the last battle was worth to each side, and whether any has been worth more or less than another.
    last_values: Vec<Option<f32>>,
    has_anything_mattered: bool,
}

impl Lessons {
    pub fn none(survey: &Survey) -> Self {
        Self {
            habits: Habits::new(survey),
            leanings: Leanings::none(survey),
            swing: 0.0,
            can_be_won: false,
            judgements: (0..survey.sides).map(|side| Judgement::new(survey, side)).collect(),
        }
    }

    pub fn board<'s>(&self, survey: &'s Survey) -> Board<'s> {
        let mut board = Board::new(survey);
        board.leanings.clone_from(&self.leanings);
        board
    }

    /// What habit takes, with no thought.
    pub fn habit(
        &self,
        board: &mut Board,
        imagined: &mut Imagined,
        asked: &Asked,
        scored: &mut Scored,
    ) -> Vec<usize> {
        if self.habits.leaves_to_the_script(board.survey, asked) {
            return imagined.advice();
        }
        self.habits.score(board, imagined, asked, scored);
        scored.best(asked.offer)
    }
}

pub fn practise(
    survey: &Survey,
    imagined: &mut Imagined,
    line: &mut Line,
    Course { opening, battles, luck }: Course,
    report: &dyn Fn(f32),
) -> Lessons {
    let lessons = Lessons::none(survey);
    let size = lessons.judgements[0].weights.len();
    let mut pupil = Pupil {
        board: Board::new(survey),
        regressions: (0..survey.sides).map(|_| Regression::new(size)).collect(),
        lessons,
        luck: Luck::new(4 + luck),
        evidence: Vec::new(),
        noise: Vec::new(),
        mean: Vec::new(),
        results: vec![(0.0, 1.0); survey.sides],
        urges: Leanings::none(survey),
        last_values: vec![None; survey.sides],
        has_anything_mattered: false,
        surprises: vec![0.02; survey.most_turns() + 1],
    };
    let batch = (battles / BATCHES).max(4);
    let batches = battles / batch;
    for done in 0..batches {
        for battle in done * batch..(done + 1) * batch {
            imagined.go_back(opening);
            imagined.take_luck(FAMILY * (luck + battle as u64));
            let record = pupil.fight(imagined, line);
            pupil.review(&record);
        }
        pupil.learn(done, batches, batch);
        report(done as f32 / batches as f32);
    }
    let Pupil { mut lessons, mean, surprises, .. } = pupil;
    lessons.swing = (surprises[..survey.turns].iter().sum::<f32>() / survey.turns as f32).sqrt();
    (lessons.habits.weights, lessons.habits.is_learning) = (mean, false);
    lessons
}

impl Pupil<'_> {
    fn fight(&mut self, imagined: &mut Imagined, line: &mut Line) -> Record {
        let Self { board, lessons: Lessons { habits, .. }, luck, .. } = self;
        let mut scored = Scored::default();
        board.whims.0.fill_with(|| WHIM * (2.0 * luck.fraction() - 1.0));
        let mut record = Record {
            positions: vec![Position::of(board, imagined)],
            credits: Vec::new(),
            ending: Reached::EndOfTurn,
        };
        while record.credits.len() <= board.survey.most_turns() {
            let mut turn = Turn::beginning(board);
            record.ending = line.play_turn(imagined, |imagined, asked| {
                habits.score(board, imagined, asked, &mut scored);
                let (places, mut credit) = (scored.draw(asked.offer, luck), Credit::new());
                scored.gradient(asked, |key, features| {
                    let row = habits.row(key);
                    credit.extend(features.iter().map(|&(at, value)| ((row + at) as u32, value)));
                });
                turn.note(board, asked, credit);
                places
            });
            if record.ending != Reached::EndOfTurn {
                break;
            }
            record.positions.push(Position::of(board, imagined));
            record.credits.push(turn.choices(board));
        }
        record
    }

    fn review(&mut self, record: &Record) {
        let survey = self.board.survey;
        self.lessons.can_be_won |= matches!(record.ending, Reached::End { winner: Some(_) });
        self.evidence.resize(self.lessons.habits.weights.len(), 0.0);
        for (side, judgement) in self.lessons.judgements.iter().enumerate() {
            let Some((last, earlier)) = record.positions.split_last() else { return };
            let seen = earlier.iter().rev().map(|it| it.seen_by(survey, side));
            let mut next = match record.ending {
                Reached::End { winner } => judgement.final_value(last, survey, side, winner),
                _ => judgement.value(&last.seen_by(survey, side)),
            };
            let worth = match record.ending {
                Reached::End { .. } => next,
                _ => judgement.instinctive_value(&last.seen_by(survey, side)),
            };
            self.has_anything_mattered |=
                self.last_values[side].replace(worth).is_some_and(|it| it != worth);
            let (usual, variance) = &mut self.results[side];
            let gain = next - *usual;
            (*usual, *variance) =
                (*usual + 0.08 * gain, *variance + 0.08 * (gain * gain - *variance));
            let each = self.urges.0.iter_mut().zip(&self.board.whims.0);
            let count = Leanings::of_a_side(survey);
            each.skip(side * count)
                .take(count)
                .for_each(|(urge, whim)| *urge += whim * gain / (*variance + 0.01).sqrt());
            // What came of a position: for judgement to be fitted to, and with a shorter memory for the habits.
            let (mut outcome, mut sequel) = (next, next);
            for (turn, seen) in (0..record.credits.len()).rev().zip(seen) {
                outcome = next + MEMORY_OF_JUDGEMENT * (outcome - next);
                sequel = next + MEMORY_OF_HABIT * (sequel - next);
                self.regressions[side].add(&seen, outcome - judgement.instinctive_value(&seen));
                next = judgement.value(&seen);
                let (surprise, usual) = (sequel - next, &mut self.surprises[turn]);
                *usual += 0.03 * (surprise * surprise - *usual);
                for choice in record.credits[turn].iter().filter(|it| it.side == side) {
                    let surprise = surprise + choice.desert;
                    let surprise = (surprise / (*usual + 1e-4).sqrt()).clamp(-4.0, 4.0);
                    for &(at, value) in &choice.credit {
                        self.evidence[at as usize] += surprise * value;
                    }
                }
            }
        }
    }

    /// Acts on the evidence of one batch of battles. The habits that are kept are the mean of the later ones.
    fn learn(&mut self, done: usize, batches: usize, battles: usize) {
        let survey = self.board.survey;
        for (judgement, regression) in self.lessons.judgements.iter_mut().zip(&mut self.regressions)
        {
            let corrections = regression.corrections(&judgement.stiffness(survey));
            judgement.weights =
                judgement.instinct.iter().zip(corrections).map(|(a, b)| a + b).collect();
            regression.fade(1.0 - 4.0 / (batches as f32 + 8.0));
        }
        // While every battle comes to the same, a surprise is only a fault of judgement.
        if !self.has_anything_mattered {
            self.evidence.fill(0.0);
            self.urges.0.fill(0.0);
        }
        let weights = &mut self.lessons.habits.weights;
        self.noise.resize(weights.len(), 0.0);
        self.mean.resize(weights.len(), 0.0);
        let progress = done as f32 / batches as f32;
        let rate = if survey.is_advised.contains(&true) { RATE_WITH_A_SCRIPT } else { RATE };
        // Later batches only refine, and small ones have less to say.
        let rate = rate * (1.0 - 0.6 * progress) * (battles as f32 / 30.0).min(1.0).sqrt();
        let memory = (1.0 / (done + 1) as f32).max(0.1);
        let share = 1.0 / (done + 1).saturating_sub(batches * 2 / 3).max(1) as f32;
        let leanings = self.board.leanings.0.iter_mut().zip(&mut self.urges.0);
        for ((leaning, urge), mean) in leanings.zip(&mut self.lessons.leanings.0) {
            *leaning +=
                RATE_OF_LEANING * std::mem::take(urge) / (battles as f32).sqrt() - 0.04 * *leaning;
            *mean += share * (*leaning - *mean);
        }
        for (at, weight) in weights.iter_mut().enumerate() {
            let evidence = std::mem::take(&mut self.evidence[at]);
            self.noise[at] += memory * (evidence * evidence - self.noise[at]);
            *weight += rate * (evidence / (self.noise[at].sqrt() + DOUBT) - FORGETTING * *weight);
            self.mean[at] += share * (*weight - self.mean[at]);
        }
    }
}
