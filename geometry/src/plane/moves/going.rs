//! What the ground along a straight line costs, by a terrain chart.

use super::{HAIR, INCH, reach};
use crate::Result;
use crate::plane::bounds::Bounds;
use crate::plane::ground::{Change, changes_among};
use crate::plane::line::Line;
use crate::plane::terrain::Form;
use crate::plane::vector::Vector;
use crate::plane::{Effort, Feature, Few, Map, Point, Terrain, TerrainId};

/// A line with no width that cancels other ground, such as a bridge, counts this far to either side.
pub(super) const LINE_REACH: i64 = INCH / 2;

/// How far behind its start a leg looks, to tell ground that it is in from ground that it enters.
const LOOK_BACK: f64 = 20.0;

/// A row of the terrain chart, for the unit that is moving.
#[derive(Clone, Debug, PartialEq)]
pub struct Going {
    /// What each unit of length costs, which is above zero; `None` if the ground is barred.
    pub cost: Option<f64>,
    /// Paid on entering or crossing. It is not below zero.
    pub toll: i64,
    pub stops: bool,
    /// The cases of terrain that do not count where this is.
    pub cancels: Vec<usize>,
}

impl Going {
    pub const OPEN: Self = Self { cost: Some(1.0), toll: 0, stops: false, cancels: Vec::new() };

    pub(super) fn is_barred(&self) -> bool {
        self.cost.is_none()
    }

    pub(super) fn cancels_any(&self) -> bool {
        !self.is_barred() && !self.cancels.is_empty()
    }

    /// Whether something happens on coming to it.
    pub(super) fn is_obstacle(&self) -> bool {
        self.is_barred() || self.toll > 0 || self.stops
    }
}

pub(super) fn least_cost(chart: &[Going]) -> f64 {
    chart.iter().filter_map(|going| going.cost).fold(1.0, f64::min)
}

/// The terrain on the table, with a chart that has a row for each case of terrain.
#[derive(Clone, Copy, Debug)]
pub struct Ground<'a> {
    pub map: &'a Map,
    /// A case that it lacks is open ground.
    pub chart: &'a [Going],
}

/// A kind of terrain that is underfoot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Layer {
    terrain: Terrain,
    /// A line with no width has no cost.
    is_line: bool,
}

/// A place on a line from which the going is different.
#[derive(Clone, Copy, Debug)]
struct Piece {
    at: i64,
    rate: f64,
    toll: i64,
    stops: bool,
    bars: bool,
}

/// The going along a straight line, by distance from its start.
#[derive(Debug, Default)]
pub(super) struct Profile {
    /// Before the first of these the ground is open.
    pieces: Few<Piece>,
    met: Few<(i64, TerrainId)>,
}

impl<'a> Ground<'a> {
    pub(super) fn going(&self, terrain: Terrain) -> &'a Going {
        const OPEN: &Going = &Going::OPEN;
        self.chart.get(terrain.case).unwrap_or(OPEN)
    }

    fn form_of(&self, feature: &Feature) -> Form {
        let is_widened = feature.form == Form::Fence && self.going(feature.terrain).cancels_any();
        if is_widened { Form::Strip { half_width: LINE_REACH as f64 } } else { feature.form }
    }

    /// Of two kinds that cancel each other the cheaper stays, or else the first.
    fn is_cancelled(&self, terrain: Terrain, underfoot: &[Layer]) -> bool {
        let own = self.going(terrain);
        underfoot.iter().any(|layer| {
            let (case, other) = (layer.terrain.case, self.going(layer.terrain));
            let prevails = || {
                own.cancels_any()
                    && own.cancels.contains(&case)
                    && (own.cost, terrain.case) <= (other.cost, case)
            };
            other.cancels_any() && other.cancels.contains(&terrain.case) && !prevails()
        })
    }

    fn counts_at(&self, terrain: Terrain, point: Vector, effort: &mut Effort) -> bool {
        let mut underfoot = Few::new();
        for feature in self.map.features_near(Bounds::at(point.rounded()).grown(LINE_REACH + 1)) {
            effort.steps += feature.effort();
            let is_line = self.form_of(feature) != feature.form;
            let is_beside = |(start, end)| point.is_near_segment(start, end, LINE_REACH as f64);
            if if is_line { feature.edges().any(is_beside) } else { feature.covers(point) } {
                underfoot.push(Layer { terrain: feature.terrain, is_line });
            }
        }
        underfoot.iter().any(|layer| layer.terrain == terrain)
            && !self.is_cancelled(terrain, &underfoot)
    }

    /// Whether a leg begins inside some terrain, and not by entering it from its border. Barred ground
    /// must be on both sides too, or a unit could edge along a bank and then be let across.
    fn starts_in(&self, terrain: Terrain, ends: (Point, Point), effort: &mut Effort) -> bool {
        let back = (ends.0 - ends.1).vector().unit() * LOOK_BACK;
        let probes = [back, back.right(), -back.right()];
        let probes = &probes[..if self.going(terrain).is_barred() { 3 } else { 1 }];
        probes.iter().all(|&probe| self.counts_at(terrain, ends.0.vector() + probe, effort))
    }

    /// A line that starts on a fence crosses it, unless it `backs_off`.
    pub(super) fn profile(
        &self,
        ends: (Point, Point),
        backs_off: bool,
        effort: &mut Effort,
    ) -> Result<Profile> {
        self.profile_of(ends, backs_off, |_| true, effort)
    }

    /// A profile that is good only for prices, since it leaves out terrain that is as good as open.
    pub(super) fn prices(&self, ends: (Point, Point), effort: &mut Effort) -> Result<Profile> {
        self.profile_of(
            ends,
            false,
            |going| going.cost != Some(1.0) || going.is_obstacle() || going.cancels_any(),
            effort,
        )
    }

    fn profile_of(
        &self,
        (from, to): (Point, Point),
        backs_off: bool,
        is_wanted: impl Fn(&Going) -> bool,
        effort: &mut Effort,
    ) -> Result<Profile> {
        let mut profile = Profile::default();
        let near = self.map.features_near(Bounds::at(from).including(to).grown(LINE_REACH));
        let near = near.filter(|feature| is_wanted(self.going(feature.terrain)));
        let features = near.map(|feature| {
            let layer = Layer { terrain: feature.terrain, is_line: feature.form == Form::Fence };
            (feature, layer, self.form_of(feature))
        });
        let changes = changes_among(&Line::new(from, to), features, effort);
        effort.spend(Effort::COMPARISON)?;

        let (mut underfoot, mut counted) = (Few::new(), Few::new());
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let at = changes[0].0;
            let layers = |kind| changes.iter().filter(move |it| it.1 == kind).map(|it| it.2);
            let mut piece = Piece { at, rate: 1.0, toll: 0, stops: false, bars: false };
            // A border belongs to its area, so a fence that lies along one is cancelled by it.
            underfoot.extend(layers(Change::Enter));
            effort.spend((underfoot.len() + changes.len()).pow(2))?;
            for Layer { terrain, .. } in layers(Change::Cross) {
                if !(self.is_cancelled(terrain, &underfoot) || (backs_off && at == 0)) {
                    profile.met.push((at, terrain.id));
                    piece.come_to(self.going(terrain));
                }
            }
            underfoot.retain(|layer| !layers(Change::Leave).any(|left| left == *layer));

            counted.retain(|&mut terrain| {
                underfoot.iter().any(|layer: &Layer| layer.terrain == terrain)
                    && !self.is_cancelled(terrain, &underfoot)
            });
            let mut dearest = None;
            for &Layer { terrain, is_line } in &underfoot {
                if self.is_cancelled(terrain, &underfoot) {
                    continue;
                }
                let going = self.going(terrain);
                if let Some(cost) = going.cost.filter(|&cost| cost != 1.0 && !is_line) {
                    dearest = Some(cost.max(dearest.unwrap_or(0.0)));
                }
                if !counted.contains(&terrain) {
                    counted.push(terrain);
                    profile.met.push((at, terrain.id));
                    if going.is_obstacle()
                        && (at > 0 || !self.starts_in(terrain, (from, to), effort))
                    {
                        piece.come_to(going);
                    }
                }
            }
            profile.pieces.push(Piece { rate: dearest.unwrap_or(1.0), ..piece });
        }
        Ok(profile)
    }
}

impl Piece {
    fn come_to(&mut self, going: &Going) {
        self.toll += going.toll;
        self.stops |= going.stops;
        self.bars |= going.is_barred();
    }
}

impl Profile {
    fn before(&self, length: i64) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().take_while(move |piece| piece.at < length)
    }

    /// What the first part of the line costs, without its tolls.
    pub fn cost_of_ground(&self, length: i64) -> f64 {
        let (mut at, mut rate, mut cost) = (0, 1.0, 0.0);
        for piece in self.before(length) {
            cost += (piece.at - at) as f64 * rate;
            (at, rate) = (piece.at, piece.rate);
        }
        cost + (length - at) as f64 * rate
    }

    pub fn tolls(&self, length: i64) -> f64 {
        self.before(length).map(|piece| piece.toll as f64).sum()
    }

    /// Where the first part of the line comes to ground that ends a move.
    pub fn stop(&self, length: i64) -> Option<i64> {
        self.before(length).find(|piece| piece.stops).map(|piece| piece.at)
    }

    /// How much of `length` is short of any barred ground.
    pub fn unbarred(&self, length: i64) -> i64 {
        let barrier = self.before(length + HAIR).find(|piece| piece.bars);
        barrier.map_or(length, |piece| (piece.at - HAIR).max(0))
    }

    /// The kinds that count in the first part of the line.
    pub fn kinds(&self, length: i64) -> impl Iterator<Item = TerrainId> {
        self.met.iter().take_while(move |it| it.0 < length).map(|it| it.1)
    }

    /// How much of `length` a `budget` pays for, when the cost of the ground is multiplied by `scale`.
    pub fn affordable(&self, length: i64, budget: i64, scale: f64) -> i64 {
        let mut limit = self.unbarred(length);
        let (mut at, mut rate, mut left, mut paid_for) = (0, scale, budget as f64, 0);
        for piece in &self.pieces {
            let left_there = left - (piece.at - at) as f64 * rate;
            if piece.at >= limit || left_there < 0.5 {
                break;
            }
            if piece.toll > 0 {
                // A toll of a whole move can be paid by a unit that halted a hair short last time.
                if piece.toll as f64 > left_there + (2 * HAIR) as f64 * rate {
                    limit = (piece.at - HAIR).max(0);
                    break;
                }
                paid_for = piece.at + HAIR;
            }
            if piece.stops {
                limit = limit.min(piece.at + HAIR);
            }
            (at, rate, left) = (piece.at, piece.rate * scale, left_there - piece.toll as f64);
        }
        (at + reach(left.round() as i64, rate)).max(paid_for).min(limit)
    }
}
