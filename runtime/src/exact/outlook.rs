//! Sees early that a problem is too large, and says what made it so.

use enfilade_values::Word;
use rustc_hash::FxHashSet;

use super::tally::Tally;
use super::weight::Weight;
use super::{Budget, Halt, Solved, Solver};
use crate::code::{Address, Code, Site, Task};
use crate::limits;

/// What made a problem too large.
#[derive(Clone, Debug)]
pub struct Blame {
    /// The instruction that rolls; or for each value that varies most, one that gives it.
    pub addresses: Vec<Address>,
    /// How many different values they had come to together. `None` for a roll that is too large on its own.
    pub values: Option<usize>,
}

/// How one counted loop has grown, as of the end of its last lap.
#[derive(Clone, Copy)]
pub struct Growth {
    states: f64,
    /// How many times as many that was as after the lap before.
    rate: f64,
    spent: u64,
}

impl Budget {
    /// Whether so many steps `ahead` are reason enough to stop now. A small problem is never judged.
    pub fn is_hopeless(&self, ahead: f64) -> bool {
        self.may_guess
            && self.spent > limits::STEPS_BEFORE_GUESSING
            && ahead > 2.0 * self.left() as f64
    }
}

impl<W: Weight> Solver<W> {
    /// Stops a loop whose `states` keep growing, if the laps that it has left cannot be afforded.
    pub(super) fn look_ahead(
        &mut self,
        site: &Site,
        states: &Tally<W>,
        last: Option<Growth>,
    ) -> Solved<Growth> {
        /// States cannot be counted on to grow for more laps than this.
        const GROWING_LAPS: u64 = 3;
        const EXPLOSIVE: f64 = 3.0;
        let (count, spent) = (states.len() as f64, self.budget.spent);
        let now =
            Growth { states: count, rate: last.map_or(1.0, |last| count / last.states), spent };
        let (Some(last), &Task::Lap { ends: Some([end, place]) }) = (last, &site.task) else {
            return Ok(now);
        };
        let slowing = if last.rate > now.rate { (now.rate - 1.0) / (last.rate - 1.0) } else { 1.0 };
        let explodes = self.budget.may_guess
            && slowing > 0.8
            && now.rate > EXPLOSIVE
            && count * now.rate > limits::STATES as f64;
        if now.rate < 1.0 || !(explodes || self.budget.is_hopeless(f64::MAX)) {
            return Ok(now);
        }
        let mut laps = u64::MAX;
        for (row, _) in states.iter() {
            self.load(site, row);
            let left = self.machine.get(end).saturating_sub(self.machine.get(place));
            laps = laps.min(left.saturating_add(1).max(0) as u64);
        }
        let (mut lap, mut rate, mut ahead) = ((spent - last.spent) as f64, now.rate, 0.0);
        for _ in 0..laps.min(GROWING_LAPS) {
            lap *= rate;
            ahead += lap;
            rate = 1.0 + (rate - 1.0) * slowing;
        }
        ahead += lap * laps.saturating_sub(GROWING_LAPS) as f64;
        if (explodes && laps > 1) || self.budget.is_hopeless(ahead) {
            Err(Halt::TooLarge)
        } else {
            Ok(now)
        }
    }

    /// Notes what made these `states` at `site` too many, unless something inside has been blamed.
    pub(super) fn blame<'r>(
        &mut self,
        code: &Code,
        site: &Site,
        states: impl Iterator<Item = &'r [Word]>,
    ) {
        /// Fewer states than this are not what is wrong.
        const MANY: usize = 200;
        const LOOKED_AT: usize = 50_000;
        const NAMED: usize = 3;
        let mut states = Vec::from_iter(states);
        let Some(first) = states.first().filter(|_| self.blamed.is_none()) else { return };
        let (address, count) = (first[0] as Address, states.len());
        states.retain(|row| row.len() > site.state.len());
        let sample = Vec::from_iter(states.iter().step_by(count.div_ceil(LOOKED_AT)));
        let variety = |column: usize| {
            sample.iter().map(|row| row[column + 1]).collect::<FxHashSet<_>>().len()
        };
        let written = site
            .state
            .iter()
            .enumerate()
            .filter_map(|(at, slot)| Some((variety(at), *code.written_at.get(slot)?)));
        let mut varied = Vec::from_iter(written.filter(|it| it.0 > 1));
        varied.sort_by_key(|it| std::cmp::Reverse(it.0));
        // The fewest that could account for all of the states.
        let mut together = 1usize;
        let enough = varied.into_iter().take_while(|(values, _)| {
            let is_needed = together < sample.len();
            together = together.saturating_mul(*values);
            is_needed
        });
        let addresses = Vec::from_iter(enough.take(NAMED).map(|it| it.1));
        self.blamed = Some(match count < MANY || addresses.is_empty() {
            true => Blame { addresses: vec![address], values: None },
            false => Blame { addresses, values: Some(count) },
        });
    }
}
