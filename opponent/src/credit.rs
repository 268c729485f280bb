//! Tells the choices of one turn of practice apart, by the losses that came before each and soon after it.
//!
//! A turn is judged as a whole, so without this a good shot and an idle march in the same turn would teach alike.

use enfilade_runtime::battle::imagined::Asked;

use crate::board::Board;

/// About what a lead in strength is worth to judgement. No choice can have earned what was gained before it.
const BEFORE: f32 = 1.3;
/// What a gain that soon follows a choice counts for, beyond its part in the turn.
const SOON_AFTER: f32 = 2.5;
/// The share of a gain that is passed back, from one unit's choices to the last's.
const PASSED_BACK: f32 = 0.6;

/// How each weight of the habits bore on a choice.
pub type Credit = Vec<(u32, f32)>;

pub struct Choice {
    pub side: usize,
    subject: Option<usize>,
    pub credit: Credit,
    /// How much more of the turn's surprise is due to it than to any other.
    pub desert: f32,
}

/// The choices of a turn so far.
pub struct Turn {
    choices: Vec<Choice>,
    /// Those of every side: at the start of the turn, and then before each choice.
    leads: Vec<Vec<f32>>,
}

/// For each side, what its troops weigh beyond the mean of the others'.
fn leads(board: &Board) -> Vec<f32> {
    let mut sums = vec![0.0; board.survey.sides];
    for (unit, weight) in board.glance.units.iter().zip(&board.weights) {
        unit.side.into_iter().for_each(|side| sums[side] += weight);
    }
    let (all, others) = (sums.iter().sum::<f32>(), (sums.len() - 1).max(1) as f32);
    sums.iter_mut().for_each(|own| *own -= (all - *own) / others);
    sums
}

impl Turn {
    pub fn beginning(board: &Board) -> Self {
        Self { choices: Vec::new(), leads: vec![leads(board)] }
    }

    pub fn note(&mut self, board: &Board, asked: &Asked, credit: Credit) {
        self.leads.push(leads(board));
        self.choices.push(Choice {
            side: asked.offer.side,
            subject: asked.units[0],
            credit,
            desert: 0.0,
        });
    }

    /// `board` is as the turn has left it.
    pub fn choices(mut self, board: &Board) -> Vec<Choice> {
        self.leads.push(leads(board));
        let (mut to_come, mut next) = (vec![0.0; board.survey.sides], None);
        for (choice, leads) in self.choices.iter_mut().zip(self.leads[1..].windows(2)).rev() {
            let (side, who) = (choice.side, (choice.side, choice.subject));
            let kept = if next.replace(who) == Some(who) { 1.0 } else { PASSED_BACK };
            for (side, gain) in to_come.iter_mut().enumerate() {
                *gain = kept * *gain + leads[1][side] - leads[0][side];
            }
            choice.desert =
                SOON_AFTER * to_come[side] - BEFORE * (leads[0][side] - self.leads[0][side]);
        }
        self.choices
    }
}
