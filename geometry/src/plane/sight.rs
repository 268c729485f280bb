//! Seeing over hills, through woods and past troops.
//!
//! An eye, and what it looks at, are half a level above the ground. Whatever hinders sight stands one
//! level above it. So sight is the same from either end, and there is dead ground behind a wood.

use super::bounds::Bounds;
use super::effort::Effort;
use super::footprint::crossed;
use super::ground::stretches;
use super::terrain::{Map, TerrainId};
use super::{Footprint, Point};
use crate::Result;

const EYE: f64 = 0.5;
const SCREEN: f64 = 1.0;

/// Shares of the depth that can be seen add up with some rounding.
const SLACK: f64 = 1e-9;

/// What a kind of terrain does to sight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// How deep one can see into it, if it is any hindrance.
    pub depth: Option<f64>,
    /// In levels.
    pub height: f64,
}

/// The table as one unit sees it.
pub struct Landscape<'a> {
    pub map: &'a Map,
    /// By [`TerrainId`].
    pub looks: &'a [Look],
}

/// The viewer and its eye, and then the target and the point of it that is looked at.
type Ends<'a> = [(&'a Footprint, Point); 2];

/// A line of sight, as its level at each distance from the eye.
struct Ray {
    start: f64,
    rise: f64,
    length: f64,
}

impl Ray {
    fn level(&self, distance: f64) -> f64 {
        self.start + self.rise * distance / self.length
    }

    /// How much of it, between two distances, is below a level.
    fn length_below(&self, top: f64, from: f64, to: f64) -> f64 {
        if self.rise == 0.0 {
            return if self.start < top { to - from } else { 0.0 };
        }
        let meets = ((top - self.start) * self.length / self.rise).clamp(from, to);
        if self.rise > 0.0 { meets - from } else { to - meets }
    }
}

impl Landscape<'_> {
    fn look(&self, terrain: TerrainId) -> Look {
        self.looks.get(terrain as usize).copied().unwrap_or_default()
    }

    /// The highest of those that are not on the level of the table, so that a hollow is below it.
    fn height_of(&self, kinds: impl Iterator<Item = TerrainId>) -> f64 {
        let heights = kinds.map(|kind| self.look(kind).height).filter(|&height| height != 0.0);
        heights.reduce(f64::max).unwrap_or(0.0)
    }

    fn height_at(&self, point: Point, effort: &mut Effort) -> f64 {
        let near = self.map.features_near(Bounds::at(point));
        let slopes = near.filter(|feature| self.look(feature.terrain.id).height != 0.0);
        let underfoot = slopes.filter(|feature| {
            effort.steps += feature.effort();
            feature.covers(point.vector())
        });
        self.height_of(underfoot.map(|feature| feature.terrain.id))
    }

    /// A unit that is partly on a hill sees, and is seen, from the higher of its point and its centre.
    fn ray(&self, ends: Ends, effort: &mut Effort) -> Ray {
        let [start, end] = ends.map(|(place, point)| {
            self.height_at(point, effort).max(self.height_at(place.centre(), effort)) + EYE
        });
        Ray { start, rise: end - start, length: ends[0].1.distance(ends[1].1).max(1) as f64 }
    }

    /// Whether any of the `screens` stands in the way.
    pub fn is_screened(&self, ends: Ends, screens: &[Footprint], effort: &mut Effort) -> bool {
        let [(_, eye), (_, mark)] = ends;
        let crossed = crossed(eye, mark, screens);
        if crossed.is_empty() {
            return false;
        }
        let ray = self.ray(ends, effort);
        let along = (mark - eye).vector().unit();
        crossed.into_iter().map(|at| screens[at].centre()).any(|screen| {
            let distance = (screen - eye).vector().dot(along).clamp(0.0, ray.length);
            ray.level(distance) < self.height_at(screen, effort) + SCREEN
        })
    }

    /// Whether the ground lets one end be seen from the other.
    pub fn is_clear(&self, ends: Ends, effort: &mut Effort) -> Result<bool> {
        let [(_, eye), (_, mark)] = ends;
        let ray = self.ray(ends, effort);
        let matters = |kind| self.look(kind).depth.is_some() || self.look(kind).height != 0.0;
        let (mut at, mut underfoot, mut used, mut is_clear) = (0.0, ray.start - EYE, 0.0, true);
        stretches((eye, mark), self.map, matters, effort, |length, terrain| {
            let depth = terrain.iter().filter_map(|kind| self.look(kind.id).depth).reduce(f64::min);
            if length == 0 {
                let is_lined = depth.is_none_or(|depth| f64::min(at, ray.length - at) <= depth);
                is_clear &= is_lined || ray.level(at) >= underfoot + SCREEN;
                return Result::Ok(());
            }
            let (from, to) = (at, at + length as f64);
            let ground = self.height_of(terrain.iter().map(|kind| kind.id));
            let screened = ray.length_below(ground + SCREEN, from, to);
            used += depth.filter(|_| screened > 0.0).map_or(0.0, |depth| screened / depth);
            // Less than a micrometre is rounding, as where the line just clears a crest.
            is_clear &= used <= 1.0 + SLACK && ray.length_below(ground, from, to) <= 1.0;
            (at, underfoot) = (to, ground);
            Ok(())
        })?;
        Ok(is_clear)
    }
}
