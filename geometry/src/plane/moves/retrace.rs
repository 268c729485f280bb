//! Going over a move that was planned earlier, to carry it out or to cut it into steps.

use super::legs::{goes_through, head_has_room, leading_point};
use super::{HAIR, Move, Mover, Stage};
use crate::Result;
use crate::plane::angle::direction;
use crate::plane::vector::whole;
use crate::plane::{Effort, Footprint, Room, slide, turn_between};

/// The angle to its facing and the length of a straight leg.
fn course(from: &Footprint, to: &Footprint) -> (i64, i64) {
    let offset = (to.position - from.position).vector();
    (turn_between(from.facing, whole(direction(offset))), from.position.distance(to.position))
}

/// The angle of a turn. Half a turn to the left differs from one to the right only in a wheel.
pub(super) fn angle_turned(from: &Footprint, to: &Footprint) -> i64 {
    let angle = turn_between(from.facing, to.facing);
    let miss = |angle| from.wheeled(angle).position.distance(to.position);
    if angle == crate::plane::HALF_TURN && miss(-angle) < miss(angle) { -angle } else { angle }
}

/// A footprint with half a hair off each edge, which still clears whatever the whole only brushed.
fn trimmed(place: &Footprint) -> Footprint {
    let inner = Footprint {
        width: (place.width - HAIR).max(0),
        depth: (place.depth - HAIR).max(0),
        ..*place
    };
    inner.shifted((inner.depth - place.depth) / 2, 0)
}

impl Mover<'_> {
    /// How far along a `path` the mover gets now, at the size that it has now, and whether that is all the
    /// way. It ends where it fits. The ground is not looked at again.
    pub fn carry_out(&mut self, path: &[Footprint]) -> Result<(Footprint, bool)> {
        let (mut place, mut last_clear) = (self.start, self.start);
        let (solid, passable) = self.obstacles.split_at(self.solid_count());
        let all = Room { obstacles: &self.obstacles, table: self.table };
        let solid = Room { obstacles: solid, ..all };
        for next in path {
            self.effort.spend(Effort::COMPARISON)?;
            let next = Footprint { position: next.position, facing: next.facing, ..place };
            if next.facing != place.facing {
                if !head_has_room(&next, solid, &mut self.effort) {
                    return Ok((last_clear, false));
                }
            } else if next != place {
                let (slant, length) = course(&place, &next);
                let units = Room { table: None, ..solid };
                let open = slide(&trimmed(&place), slant, length, units, &[], &mut self.effort);
                let is_clear = all.fits(&next, &mut self.effort);
                if open < length
                    || (!is_clear && path.last().is_some_and(|it| it.position == next.position))
                {
                    let gone = slide(&place, slant, length, solid, passable, &mut self.effort);
                    let halt = place.shifted(gone, slant);
                    return Ok((
                        if all.fits(&halt, &mut self.effort) { halt } else { last_clear },
                        false,
                    ));
                }
            }
            place = next;
            if all.fits(&place, &mut self.effort) {
                last_clear = place;
            }
        }
        Ok((last_clear, last_clear == place))
    }

    /// Cuts a move into steps of about `every`, each of which ends where the mover fits. The `path` has its
    /// start and the end of each leg, with the cost so far. A turn that costs something is a step too.
    pub fn steps(
        &mut self,
        path: &[(Footprint, i64)],
        slant: i64,
        every: i64,
    ) -> Result<Vec<Move>> {
        let mut steps = Vec::new();
        let mut step = Move::at(path.first().map_or(self.start, |it| it.0));
        for leg in path.windows(2) {
            let [(from, before), (to, after)] = [leg[0], leg[1]];
            let (angle, length) = course(&from, &to);
            if from.facing != to.facing {
                let along = (to.position - from.position).vector().unit();
                let (last, angle) = (step.end(), angle_turned(&from, &to));
                if to.centre().distance(from.centre()) > HAIR {
                    step.note_ground(
                        self.survey(from.position, along, length, false)?.kinds(length),
                    );
                }
                step.push(Stage {
                    place: to,
                    cost: last.cost + after - before,
                    turn: last.turn + angle,
                    ..last
                });
                if after > before {
                    self.end_step(&mut step, &mut steps);
                }
                continue;
            }
            // The move's own angle has not been through rounding.
            let angle = if from.shifted(length, slant).position.distance(to.position) < HAIR {
                slant
            } else {
                angle
            };
            let along = crate::plane::angle::heading(from.facing + angle);
            let profile = self.survey(leading_point(&from, angle), along, length, false)?;
            let price = |gone| profile.cost_of_ground(gone) + profile.tolls(gone);
            let share = |gone| whole((after - before) as f64 * price(gone) / price(length));
            let mut gone = 0;
            while gone < length {
                self.effort.spend(50 * Effort::COMPARISON + self.obstacles.len())?;
                let last = step.end();
                let full = every - last.length % every;
                let part = if gone + full + HAIR >= length { length - gone } else { full };
                let lead = leading_point(&last.place, angle);
                step.note_ground(self.survey(lead, along, part, false)?.kinds(part));
                for (friend, at) in self.obstacles[self.solid_count()..].iter().zip(&self.passable)
                {
                    let is_new = !step.passed.contains(at);
                    if is_new && goes_through(&last.place, (angle, part), friend, &mut self.effort)
                    {
                        step.passed.push(*at);
                    }
                }
                let cost = last.cost + share(gone + part) - share(gone);
                gone += part;
                let place = if gone == length { to } else { from.shifted_along(along, gone) };
                step.slant = angle;
                step.push(Stage { place, cost, length: last.length + part, ..last });
                if part + HAIR >= full {
                    self.end_step(&mut step, &mut steps);
                }
            }
        }
        steps.extend(step.has_legs().then_some(step));
        Ok(steps)
    }

    /// Begins another step, unless the mover cannot stand where this one has got to.
    fn end_step(&mut self, step: &mut Move, steps: &mut Vec<Move>) {
        let place = step.end().place;
        if self.may_stand_at(&place) {
            steps.push(std::mem::replace(step, Move::at(place)));
        }
    }
}
