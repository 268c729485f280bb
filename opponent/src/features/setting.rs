//! Measures the circumstances of a decision, and each of its options.

use enfilade_runtime::battle::imagined::{Gist, Imagined, Spot};

use super::{ACTS, Feature, Features, MOST_OPTIONS, STAYS, add, add_band, add_terrain};
use crate::board::Board;
use crate::ground::Kinds;
use crate::plan::{Aim, way_to_go};

#[derive(Clone, Copy)]
pub struct Neighbour {
    pub distance: f32,
    pub unit: usize,
    pub at: Spot,
    pub weight: f32,
}

/// What all the options of one decision are measured against.
pub struct Setting<'a, 'd, 'c> {
    pub board: &'a Board<'a>,
    pub imagined: &'a Imagined<'d, 'c>,
    pub side: usize,
    /// The unit that is asked about, if it is the side's own and is on the table.
    pub subject: Option<usize>,
    pub at: Spot,
    pub heading: Spot,
    pub weight: f32,
    pub aim: Aim,
    pub to_go: f32,
    pub haste: f32,
    pub is_unscripted: bool,
    pub enemies: &'a [Neighbour],
    pub friends: &'a [Neighbour],
}

/// From -2 to 2, and about the logarithm of their ratio.
fn odds(ours: f32, theirs: f32) -> f32 {
    2.0 * (ours - theirs) / (ours + theirs + 1e-6)
}

/// Rises from nothing to one as an enemy comes within a move.
fn nearness(paces: f32) -> f32 {
    (2.0 - paces).clamp(0.0, 1.0)
}

/// From -1 to 1, and steep near straight ahead, where a small turn decides whether a unit can fire or charge.
fn facing(cosine: f32) -> f32 {
    let ahead = cosine.max(0.0);
    (cosine + ahead * ahead * ahead * ahead) / 2.0
}

/// The range of the amounts among the options of one decision.
pub struct Spread {
    numbers: [(f32, f32); 3],
    longest: f32,
    /// An angle that may be below zero is a turn, and no bearing.
    turns_left: bool,
    /// The least way that any of the side's own units has to go, of those that are not yet there.
    least_to_go: f32,
}

impl Spread {
    pub fn of(board: &Board, side: usize, gists: &[Gist]) -> Self {
        let units = gists.iter().filter_map(|it| it.unit);
        let own = units.filter(|&unit| board.unit(unit).side == Some(side));
        let ways = own.filter_map(|unit| way_to_go(board, unit)).filter(|&far| far > 0.0);
        let mut spread = Self {
            numbers: [(f32::MAX, f32::MIN); 3],
            longest: 1e-6,
            turns_left: false,
            least_to_go: ways.fold(f32::MAX, f32::min),
        };
        for gist in gists {
            for (range, &number) in
                spread.numbers.iter_mut().zip(&gist.numbers[..gist.numbers_found])
            {
                *range = (range.0.min(number), range.1.max(number));
            }
            spread.longest = spread.longest.max(gist.length.unwrap_or(0.0).abs());
            spread.turns_left |= gist.angle.is_some_and(|angle| angle < 0.0);
        }
        spread
    }
}

impl Setting<'_, '_, '_> {
    fn paces(&self, distance: f32) -> f32 {
        distance / self.board.survey.pace
    }

    fn terrain(&self, at: Spot) -> Kinds {
        let ground = &self.board.survey.ground;
        ground.terrain[ground.cell_at(at)]
    }

    /// The weight of those that are within reach of a spot.
    fn presence(&self, units: &[Neighbour], at: Spot) -> f32 {
        units
            .iter()
            .map(|it| it.weight * (1.0 - self.paces(at.distance(it.at)) / 1.6).max(0.0))
            .sum()
    }

    fn progress(&self, to: Spot) -> f32 {
        let enough = self.aim.slack(self.board) / 2.0;
        self.paces(self.to_go.max(enough) - self.aim.distance(self.board, to).max(enough))
            .clamp(-2.5, 2.5)
    }

    /// What a turn's march would gain, as a share of all that it could.
    fn progress_ahead(&self, from: Spot, heading: Spot) -> f32 {
        let (enough, before) =
            (self.aim.slack(self.board) / 2.0, self.aim.distance(self.board, from));
        let after = self.aim.distance(self.board, self.aim.best_ahead(self.board, from, heading));
        self.paces((before - after.max(enough)).max(0.0))
    }

    fn faces_enemy(&self, at: Spot, heading: Spot, enemy: Option<(f32, Spot)>) -> f32 {
        let Some((paces, enemy)) = enemy.filter(|_| self.board.survey.has_facing) else {
            return 0.0;
        };
        facing(at.alignment(heading, enemy)) * (1.4 - paces / 2.5).clamp(0.1, 1.0)
    }

    fn nearest_enemy(&self, at: Spot) -> Option<(f32, Spot)> {
        let each = self.enemies.iter().map(|it| (self.paces(at.distance(it.at)), it.at));
        each.reduce(|a, b| if b.0 < a.0 { b } else { a })
    }

    fn is_at_a_goal(&self, unit: usize) -> f32 {
        let each = self.board.distances(unit).iter().zip(&self.board.survey.goals);
        f32::from(each.into_iter().any(|(distance, goal)| *distance <= goal.slack))
    }

    /// These let it learn what an order such as "north" or "wheel left" is good for.
    fn ways(&self, out: &mut Features) {
        let (east, reach) = (Spot { x: 1.0, y: 0.0 }, self.board.survey.pace / 2.0);
        let right = Spot { x: self.heading.y, y: -self.heading.x };
        let enemy = self.nearest_enemy(self.at);
        let axes = [east, Spot::NORTH, right, self.heading];
        for (at, axis) in
            axes.into_iter().enumerate().take(if self.board.survey.has_facing { 4 } else { 2 })
        {
            let [forth, back] = [reach, -reach].map(|far| self.progress(self.at.moved(axis, far)));
            add(out, Feature::Way, at, 1.5 * (forth - back).clamp(-1.0, 1.0));
            let toward = enemy.map_or(0.0, |(paces, enemy)| {
                nearness(paces / 2.0) * self.at.alignment(axis, enemy)
            });
            add(out, Feature::Way, 4 + at, 0.5 * toward);
        }
    }

    /// Gives the class of the subject.
    pub fn circumstances(&self, out: &mut Features) -> Option<u64> {
        use Feature::*;
        let (board, survey, turn) = (self.board, self.board.survey, self.imagined.turn());
        let traits = survey.trait_scales.len();
        add(out, Always, 0, 1.0);
        add(out, Lateness, 0, survey.lateness(turn) - 0.5);
        add(out, IsLastTurn, 0, (1.0 - survey.turns_left(turn) / 2.0).max(0.0));
        let Some(subject) = self.subject else {
            self.imagined.read_vars(&survey.traits, |at, value| {
                add(out, Traits, 3 * traits + at, (value * survey.var_scales[at]).clamp(-2.0, 2.0));
            });
            return None;
        };
        let outside = self.paces(self.to_go - self.aim.slack(board));
        add(out, IsAtGoal, 0, f32::from(outside <= 0.0));
        add(out, IsFarOff, 0, outside.clamp(0.0, 1.0));
        add(out, IsBehindTime, 0, self.haste);
        add_terrain(out, OwnTerrain, self.terrain(self.at), 0.7);
        if survey.has_facing {
            add(out, IsFacingGoal, 0, self.progress_ahead(self.at, self.heading));
        }
        if self.is_unscripted {
            self.ways(out);
        }
        let mut class = board.unit(subject).kind as u64;
        board.traits(self.imagined, subject, true, |at, value| {
            if survey.traits.of_units[at].is_a_fixed_case() {
                class = class.wrapping_mul(0x1_0001_01B3) ^ at as u64;
            }
            add(out, Traits, at, 0.7 * value);
        });
        let Some(enemy) = self.enemies.first() else { return Some(class) };
        let (paces, theirs) = (self.paces(enemy.distance), board.unit(enemy.unit));
        let near = nearness(paces);
        add_band(out, EnemyBand, paces);
        if near > 0.0 {
            let ours = self.weight + self.presence(self.friends, self.at);
            add(out, IsStronger, 0, 2.0 * near * odds(self.weight, enemy.weight));
            add(out, HasLocalOdds, 0, near * odds(ours, self.presence(self.enemies, enemy.at)));
            add(
                out,
                IsFacingEnemy,
                0,
                self.faces_enemy(self.at, self.heading, Some((paces, enemy.at))),
            );
            add(
                out,
                IsFaced,
                0,
                self.faces_enemy(enemy.at, theirs.heading, Some((paces, self.at))),
            );
            add(out, IsEnemyAtGoal, 0, near * self.is_at_a_goal(enemy.unit));
            add_terrain(out, NearestTerrain, self.terrain(enemy.at), 0.7 * near);
            board.traits(self.imagined, enemy.unit, false, |at, value| {
                add(out, Traits, traits + at, 0.7 * near * value);
            });
        }
        Some(class)
    }

    /// Gives the option's sort, and where it seems to lead.
    pub fn option(&self, gist: &Gist, spread: &Spread, out: &mut Features) -> (u32, Option<Spot>) {
        use Feature::*;
        let unit = gist.unit.filter(|&unit| Some(unit) != self.subject);
        let neutral =
            unit.map(|unit| self.board.unit(unit)).filter(|it| it.side.is_none() && it.is_on_table);
        let mut destination = gist.place.or(neutral.map(|it| it.at));
        let mut heading = gist.heading;
        if destination.is_none() && self.subject.is_some() {
            let turned = self.heading.turned(gist.angle.unwrap_or(0.0));
            if let Some(length) = gist.length {
                (destination, heading) = (Some(self.at.moved(turned, length)), Some(turned));
            } else if let Some(angle) = gist.angle {
                self.angle(angle, spread, out);
            }
        }
        destination.into_iter().for_each(|to| self.place(to, heading, out));
        unit.into_iter().for_each(|unit| self.unit(unit, spread, out));
        add(out, Length, 0, gist.length.unwrap_or(0.0) / spread.longest);
        for (at, (least, most)) in spread.numbers.into_iter().take(gist.numbers_found).enumerate() {
            add(out, Number, at, (gist.numbers[at] - least) / (most - least).max(1e-6));
        }
        let stays = destination.is_some_and(|to| self.paces(self.at.distance(to)) < 0.05);
        let stays = stays || (destination.is_none() && gist.angle == Some(0.0));
        (gist.case.unwrap_or(if stays { STAYS } else { ACTS }), destination)
    }

    /// Whether an option only shuffles the subject about where it stands, and turns it neither toward the enemy nor
    /// toward a goal that it has yet to reach.
    pub fn is_a_fidget(&self, gist: &Gist) -> bool {
        /// In paces, and as a change in a cosine.
        const NOWHERE: f32 = 0.15;
        const NO_BETTER: f32 = 0.04;
        let is_a_plain_move =
            self.subject.is_some() && gist.unit.is_none_or(|it| Some(it) == self.subject);
        let Some((to, heading)) = gist.place.zip(gist.heading).filter(|_| is_a_plain_move) else {
            return false;
        };
        let (far, turn) = (self.paces(self.at.distance(to)), self.heading.distance(heading));
        let faces =
            |(_, enemy)| to.alignment(heading, enemy) - self.at.alignment(self.heading, enemy);
        let is_short = self.to_go > self.aim.slack(self.board);
        let leads_on = self.progress(to) + self.progress_ahead(to, heading)
            - self.progress_ahead(self.at, self.heading);
        far < NOWHERE
            && far + turn > 0.005
            && self.nearest_enemy(to).map_or(0.0, faces) < NO_BETTER
            && !(is_short && leads_on > NO_BETTER)
    }

    fn angle(&self, angle: f32, spread: &Spread, out: &mut Features) {
        use Feature::*;
        let enemy = self.nearest_enemy(self.at);
        let faces = |heading| {
            enemy.map_or(0.0, |(paces, enemy)| {
                facing(self.at.alignment(heading, enemy)) * (1.4 - paces / 2.5).clamp(0.1, 1.0)
            })
        };
        let (turned, share) =
            (self.heading.turned(angle), if spread.turns_left { 1.0 } else { 0.3 });
        add(out, TurnProgress, 0, share * self.progress_ahead(self.at, turned));
        add(out, TurnFacesEnemy, 0, share * faces(turned));
        add(out, TurnSize, 0, share * angle.abs().min(4.0) / std::f32::consts::PI);
        if !spread.turns_left {
            let bearing = Spot::NORTH.turned(angle);
            add(out, BearingProgress, 0, self.progress_ahead(self.at, bearing));
            add(out, BearingFacesEnemy, 0, faces(bearing));
        }
    }

    pub fn place(&self, to: Spot, heading: Option<Spot>, out: &mut Features) {
        use Feature::*;
        let (board, survey) = (self.board, self.board.survey);
        let progress = self.progress(to);
        add(out, Progress, 0, progress);
        add(out, ProgressWhenLate, 0, progress * self.haste);
        if matches!(self.aim, Aim::Goal(_)) && self.aim.distance(board, to) <= self.aim.slack(board)
        {
            add(out, AtGoal, 0, 1.0);
            add(out, AtGoalLate, 0, survey.lateness(self.imagined.turn()));
        }
        add(out, Travel, 0, self.paces(self.at.distance(to)).min(2.0));
        let (friends, enemy) = (self.presence(self.friends, to), self.nearest_enemy(to));
        add(out, Support, 0, friends / (friends + self.weight + 1e-6));
        add_terrain(out, Terrain, self.terrain(to), 0.7);
        if let Some((paces, nearest)) = enemy {
            let near = nearness(paces);
            add(out, Closing, 0, (self.paces(self.enemies[0].distance) - paces).clamp(-2.0, 2.0));
            add_band(out, Band, paces);
            if near > 0.0 {
                let theirs = self.presence(
                    self.enemies,
                    to.moved(Spot { x: nearest.x - to.x, y: nearest.y - to.y }, 0.5),
                );
                add(
                    out,
                    LocalOdds,
                    0,
                    near * odds(self.weight + friends, theirs + self.weight / 2.0) / 2.0,
                );
                let foe = self.enemies.iter().find(|it| it.at == nearest);
                let front = foe.map_or(Spot::NORTH, |it| board.unit(it.unit).heading);
                add(out, Faced, 0, self.faces_enemy(nearest, front, Some((paces, to))));
                add_terrain(out, TerrainNearEnemy, self.terrain(to), near);
            }
        }
        if let Some(heading) = heading {
            add(out, FacesEnemy, 0, self.faces_enemy(to, heading, enemy));
            if let Some((paces, enemy)) = enemy.filter(|_| survey.has_facing) {
                let ahead = to.alignment(heading, enemy);
                add(out, EnemyAbeam, 0, nearness(paces / 2.0) * (1.0 - ahead * ahead));
            }
            let ahead = to.moved(heading, survey.pace / 3.0);
            let gain = self.aim.distance(board, to) - self.aim.distance(board, ahead);
            add(out, FacesGoal, 0, (3.0 * self.paces(gain)).clamp(-1.0, 1.0));
        }
    }

    fn unit(&self, unit: usize, spread: &Spread, out: &mut Features) {
        use Feature::*;
        let (board, it) = (self.board, self.board.unit(unit));
        let (weight, is_own) = (board.weights[unit], it.side == Some(self.side));
        let traits = 2 * board.survey.trait_scales.len();
        board.traits(self.imagined, unit, is_own, |at, value| {
            add(out, Traits, traits + at, 0.7 * value)
        });
        let relative = (weight * board.survey.troops - 1.0).min(2.0);
        if is_own {
            add(out, Friend, 0, 1.0);
            add(out, FriendWeight, 0, relative);
        } else if it.side.is_some() {
            add(out, Enemy, 0, 1.0);
            add(out, EnemyWeight, 0, relative);
        }
        if !it.is_on_table || it.side.is_none() {
            return;
        }
        add(out, if is_own { FriendIsKey } else { EnemyIsKey }, 0, f32::from(board.is_key(unit)));
        // A very large battle is judged by a sample.
        let stride = board.troops.len() / MOST_OPTIONS + 1;
        let others = board
            .sample_seen_by(self.side, stride)
            .filter(|(_, other)| (other.side == Some(self.side)) != is_own);
        let reach = if board.survey.ground.is_hexes() { 2.0 } else { 1.5 * board.survey.pace };
        let facing_it = others.map(|(other, standing)| {
            board.weights[other] * (2.0 - 2.0 * it.at.distance(standing.at) / reach).clamp(0.0, 1.0)
        });
        let facing_it = facing_it.sum::<f32>() * stride as f32;
        if is_own {
            add(out, FriendEngaged, 0, facing_it / (facing_it + weight + 1e-6));
            if let Some(far) = way_to_go(board, unit).filter(|&far| far > 0.0) {
                add(out, FriendUnderWay, 0, 1.0);
                add(out, FriendLagging, 0, self.paces(far - spread.least_to_go).min(3.0));
            }
            return;
        }
        add(out, Backing, 0, odds(facing_it, 1.5 * weight));
        add(out, EnemyAtGoal, 0, self.is_at_a_goal(unit));
        add_terrain(out, EnemyTerrain, self.terrain(it.at), 0.7);
        if self.subject.is_some() {
            add(out, Odds, 0, odds(self.weight, weight));
            add(out, Range, 0, self.paces(self.at.distance(it.at)).min(3.0));
        }
    }
}
