//! A point on the table as the answer to a decision that has an `anywhere` line.

use enfilade_compiler::program::{JudgedPart, Note, Stage};
use enfilade_geometry::limits::PLANE_KILOMETRES;
use enfilade_geometry::plane::Point;
use enfilade_stdlib::plane::Stored;
use enfilade_values::{NONE, Type};

use super::driver::{Driver, count_move};
use super::option_value::read_options;
use super::{Battle, DecisionOption, Status, WrongAnswer};
use crate::TracedError;
use crate::code::{Site, Task};
use crate::machine::Stop;

const MICROMETRES_IN_A_KILOMETRE: u64 = 1_000_000_000;

impl Battle {
    /// The option that the rules make of `point`, for the decision that is waiting. Nothing is changed.
    pub fn option_at(&self, point: Point) -> Result<DecisionOption, WrongAnswer> {
        self.after_point(point).map(|(_, option)| option)
    }

    /// Answers the decision that is waiting with the option that the rules make of `point`, and gives that.
    pub fn choose_point(&mut self, point: Point) -> Result<DecisionOption, WrongAnswer> {
        let (battle, option) = self.after_point(point)?;
        *self = battle;
        Ok(option)
    }

    /// The point is tried on a copy, so that a refusal or a fault leaves no mark on this battle.
    fn after_point(&self, point: Point) -> Result<(Self, DecisionOption), WrongAnswer> {
        let (Status::Decision(offer), Some(site @ Site { task: Task::Decide { option, .. }, .. })) =
            (self.status(), self.game.code.site_at(self.run.machine.next))
        else {
            return Err(WrongAnswer::NotAsked);
        };
        if !offer.takes_a_point {
            return Err(WrongAnswer::OnlyListed);
        }
        let farthest = point.x.unsigned_abs().max(point.y.unsigned_abs());
        if farthest > PLANE_KILOMETRES as u64 * MICROMETRES_IN_A_KILOMETRE {
            return Err(WrongAnswer::PointRefused);
        }
        let mut copy = self.clone();
        let found = copy.drive(|driver| driver.judge(site, option, point));
        let found = found.map_err(|error| WrongAnswer::PointFault(error.cause.message.clone()))?;
        copy.books.status = Status::Running;
        Ok((copy, found.ok_or(WrongAnswer::PointRefused)?))
    }
}

impl Driver<'_> {
    /// Gives `point` to the decision at `site`, and runs until the rules have judged it. `option` is the type
    /// of the decision's options.
    fn judge(
        &mut self,
        site: &Site,
        option: &Type,
        point: Point,
    ) -> Result<Option<DecisionOption>, TracedError> {
        let Self { roller, books } = self;
        books.moves = count_move(books.moves, &[]).map_err(TracedError::new)?;
        let answer = point.store(&mut roller.context.heap).map_err(TracedError::new)?;
        roller.machine.resume(site, answer);
        // A decision's lines neither roll nor decide, so the only other stops are for odds and faults.
        let judged = loop {
            match books.collector.next_stop(roller)? {
                Stop::At(
                    site @ Site { task: Task::Note(Note::Stage(Stage::PointJudged), _), .. },
                ) => {
                    break site;
                }
                Stop::At(site) => roller.settle_other(site)?,
                _ => return Ok(None),
            }
        };
        roller.machine.next += 1;
        let [found, labels] = [JudgedPart::Found, JudgedPart::Labels]
            .map(|part| roller.machine.get(judged.operands[part as usize]));
        let heap = &roller.context.heap;
        let label = (labels != NONE).then(|| heap.get(labels).first().map(|&it| heap.text(it)));
        let value = read_options(&roller.context.code.program, heap, option, heap.get(found)).pop();
        Ok(value.map(|value| DecisionOption { label: label.flatten().unwrap_or_default(), value }))
    }
}
