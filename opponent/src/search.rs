//! Settles a real decision, by playing its likeliest answers on for a turn or two.

use enfilade_runtime::battle::imagined::{Asked, Bookmark, FAMILY, Imagined};

use crate::board::Board;
use crate::candidates::{Candidate, candidates};
use crate::guessing::Moment;
use crate::habits::Scored;
use crate::impatience::Impatience;
use crate::judgement::Position;
use crate::line::{Line, Reached};
use crate::luck::Luck;
use crate::race::{Outcome, race};
use crate::study::Study;

/// With fewer lines than this a search is more likely to mislead than to help.
const FEWEST_LINES: f32 = 12.0;
/// The lines that there must be for each answer that is tried.
const LINES_FOR_AN_ANSWER: f32 = 4.0;
/// How far the end of this turn counts, beside the end of the next. It has had less time for luck to work.
const FIRST_LOOK: f32 = 0.35;
/// How far instinct counts in judging a position, beside what was learned.
const INSTINCT: f32 = 0.2;
/// What is taken off a line that meets a fault or a limit.
const TROUBLE: f32 = 0.3;

pub struct Search<'s> {
    pub study: &'s Study,
    pub board: Board<'s>,
    pub asked: Asked,
    /// The decision that is being settled, and those that come up in a line.
    pub at_root: Scored,
    scored: Scored,
    line: Line,
    impatience: Impatience,
    root: Bookmark,
    seed: u64,
    /// The turn at whose end a line stops.
    pub horizon: usize,
}

/// A large battle searches some of its decisions properly, and leaves the rest to habit.
fn is_searched(lines: f32, seed: u64) -> bool {
    Luck::new(seed).fraction() * FEWEST_LINES < lines
}

impl Study {
    /// The places of the options to take. `None` if no decision is waiting.
    pub fn choose(&self, Moment { battle, choices }: Moment, seed: u64) -> Option<Vec<usize>> {
        battle.imagine(|imagined| {
            let asked = self.suppose(imagined, choices)?;
            // Even to look at a very large battle takes long, and it has a great many decisions.
            let is_scripted = self.lessons.habits.leaves_to_the_script(&self.survey, &asked);
            if is_scripted && !is_searched(self.size.lines_for(&self.effort, &asked, 1.0), seed) {
                return Some(imagined.advice());
            }
            Some(Search::new(self, imagined, asked, seed).best(imagined).places)
        })
    }
}

impl<'s> Search<'s> {
    pub fn new(study: &'s Study, imagined: &mut Imagined, asked: Asked, seed: u64) -> Self {
        let (mut board, mut at_root) = (study.lessons.board(&study.survey), Scored::default());
        study.lessons.habits.score(&mut board, imagined, &asked, &mut at_root);
        let line = study.size.line(imagined);
        let (root, horizon) = (imagined.bookmark(), imagined.turn() + 1);
        let side = asked.offer.side;
        let impatience =
            match !study.lessons.can_be_won || board.survey.leader(imagined) == Some(side) {
                true => Impatience::default(),
                false => Impatience::of(&board, imagined, side),
            };
        Self {
            study,
            board,
            asked,
            at_root,
            scored: Scored::default(),
            line,
            impatience,
            root,
            seed,
            horizon,
        }
    }

    pub fn best(&mut self, imagined: &mut Imagined) -> Candidate {
        let Study { size, effort, survey, lessons } = self.study;
        let mut lines = size.lines_for(effort, &self.asked, self.at_root.description.importance);
        if !is_searched(lines, self.seed) {
            return Candidate { places: self.at_root.best(self.asked.offer), handicap: 0.0 };
        }
        lines = (lines * self.shorten(imagined)).max(FEWEST_LINES);
        let most = effort.candidates.min((lines / LINES_FOR_AN_ANSWER) as usize + 1);
        let mut all = candidates(&mut self.at_root, self.asked.offer, most, survey.pace);
        let handicaps = Vec::from_iter(all.iter().map(|it| it.handicap));
        // About what one unit is worth, unless a turn is apt to do much more than that.
        let scale = (1.3 / survey.troops).min(0.3).max(0.4 * lessons.swing);
        let play = |answer: usize, round| self.play_out(imagined, &all[answer].places, round).0;
        all.swap_remove(race(&handicaps, scale, lines as usize, play))
    }

    /// Has the lines stop at the end of this turn, if much of it is still to come and the next is not the last. They
    /// are then quicker, and have had less luck in them. Gives how many times as many there can be.
    fn shorten(&mut self, imagined: &mut Imagined) -> f32 {
        const MUCH: f32 = 0.4;
        const PILOT_ROUND: u64 = 1 << 14;
        let (Study { size, survey, .. }, turn) = (self.study, imagined.turn());
        if turn == 0 || survey.turns_left(turn) <= 1.0 {
            return 1.0;
        }
        self.horizon = turn;
        let usual = self.at_root.best(self.asked.offer);
        self.play_out(imagined, &usual, PILOT_ROUND);
        let share = self.line.decisions as f32 / size.decisions_in_a_turn().max(1.0);
        self.horizon += usize::from(share < MUCH);
        if share < MUCH { 1.0 } else { 1.8 / share.clamp(0.6, 1.0) }
    }

    /// Plays one line, and leaves the battle and the board where it ends. The lines of one `round` have the same luck.
    pub fn play_out(
        &mut self,
        imagined: &mut Imagined,
        places: &[usize],
        round: u64,
    ) -> (Outcome, Reached) {
        let Self { study: Study { lessons, survey, .. }, board, scored, line, impatience, .. } =
            self;
        let side = self.asked.offer.side;
        let judgement = &lessons.judgements[side];
        imagined.go_back(&self.root);
        imagined.take_luck(FAMILY.wrapping_mul(self.seed) + round);
        let has_begun =
            imagined.guess_lists(side).is_ok() && imagined.choose(places.to_vec()).is_ok();
        let mut earlier = None;
        loop {
            let mut reached = match has_begun {
                true => line.play_turn(imagined, |imagined, asked| {
                    lessons.habit(board, imagined, asked, scored)
                }),
                false => Reached::Trouble,
            };
            if let Some(winner) =
                (reached == Reached::EndOfTurn).then(|| imagined.winner()).flatten()
            {
                reached = Reached::End { winner };
            }
            let position = Position::of(board, imagined);
            let seen = position.seen_by(survey, side);
            let judged = (1.0 - INSTINCT) * judgement.value(&seen)
                + INSTINCT * judgement.instinctive_value(&seen);
            // No position is as good as a battle that is won.
            let judged = 0.35 * judged + 0.65 * judged.clamp(-1.0, 1.0) - impatience.cost(board);
            let value = match reached {
                Reached::EndOfTurn if imagined.turn() < self.horizon => {
                    earlier = Some(judged);
                    continue;
                }
                Reached::EndOfTurn => judged + FIRST_LOOK * (earlier.unwrap_or(judged) - judged),
                Reached::End { winner } => {
                    let idleness = if winner == Some(side) { 0.0 } else { impatience.cost(board) };
                    judgement.final_value(&position, survey, side, winner) - idleness
                }
                Reached::Trouble => judged - TROUBLE,
            };
            let is_certain = imagined.dice_rolled() == 0 && !imagined.has_secret_lists();
            return (
                Outcome { value, is_certain, is_troubled: reached == Reached::Trouble },
                reached,
            );
        }
    }
}
