//! Positions that can lead round to one another, by strategy iteration (Hoffman and Karp, 1966).
//!
//! The side that wants a high result fixes its choices, and the others find their best reply. It then changes those
//! choices that it can better, until there are none. Worths only ever rise, so they end as the least that are consistent,
//! and play that goes round for ever is worth nothing.

use super::{OUTSIDE, Search, are_alike};
use crate::exact::Solved;
use crate::exact::best::positions::Kind;
use crate::exact::best::worth::Valued;

/// The edges into each position of a cycle from the others, as a place in the cycle and a place among its targets.
type Sources = Vec<Vec<(u32, u32)>>;

impl<W: Valued> Search<'_, W> {
    pub(super) fn settle_cycle(&mut self, group: &[usize]) -> Solved<()> {
        group.iter().zip(0..).for_each(|(&node, place)| self.places[node] = place);
        let mut sources: Sources = vec![Vec::new(); group.len()];
        for (&node, place) in group.iter().zip(0..) {
            for (&target, edge) in self.positions.targets_of(node).iter().zip(0..) {
                let inside = sources.get_mut(self.places[target as usize] as usize);
                inside.into_iter().for_each(|sources| sources.push((place, edge)));
            }
        }
        self.improve_all(group, Kind::Highest)?;
        loop {
            self.stall_where_possible(group, &sources);
            self.evaluate(group)?;
            while self.improve_all(group, Kind::Lowest)? {
                self.evaluate(group)?;
            }
            if !self.improve_all(group, Kind::Highest)? {
                break;
            }
        }
        self.end_where_possible(group, &sources);
        group.iter().for_each(|&node| self.places[node] = OUTSIDE);
        Ok(())
    }

    fn improve_all(&mut self, group: &[usize], kind: Kind) -> Solved<bool> {
        let mut has_changed = false;
        for &node in group {
            has_changed |= self.positions.kinds[node] == kind && self.improve(node)?;
        }
        Ok(has_changed)
    }

    /// Marks each position for which `take` says so, of an edge that `is_exit` or that leads to one that is marked.
    fn spread_back(
        &self,
        group: &[usize],
        sources: &Sources,
        is_exit: impl Fn(usize) -> bool,
        mut take: impl FnMut(usize, u32) -> bool,
    ) -> Vec<bool> {
        let mut pending = Vec::new();
        for (&node, place) in group.iter().zip(0..) {
            let edges = self.positions.targets_of(node).iter().zip(0..);
            pending.extend(
                edges
                    .filter(|(target, _)| is_exit(**target as usize))
                    .map(|(_, edge)| (place, edge)),
            );
        }
        let mut marked = vec![false; group.len()];
        while let Some((place, edge)) = pending.pop() {
            let place = place as usize;
            if !marked[place] && take(place, edge) {
                marked[place] = true;
                pending.extend(&sources[place]);
            }
        }
        marked
    }

    /// Where the sides that want a low result can keep play in the cycle for ever, they do. No change of one choice at a
    /// time would find that, since going round once gains nothing.
    fn stall_where_possible(&mut self, group: &[usize], sources: &Sources) {
        let positions = self.positions;
        let mut ways_to_stay =
            Vec::from_iter(group.iter().map(|&node| positions.targets_of(node).len()));
        let is_outside = |target: usize| self.places[target] == OUTSIDE;
        let may_leave = self.spread_back(group, sources, is_outside, |place, edge| {
            ways_to_stay[place] -= 1;
            match positions.kinds[group[place]] {
                Kind::Highest => edge == self.choices[group[place]],
                Kind::Lowest => ways_to_stay[place] == 0,
                Kind::End | Kind::Roll(_) => true,
            }
        });
        for &node in group.iter().filter(|&&node| positions.kinds[node] == Kind::Lowest) {
            let stays = |&target: &u32| {
                may_leave.get(self.places[target as usize] as usize) == Some(&false)
            };
            let staying = positions.targets_of(node).iter().position(stays);
            self.choices[node] = staying.map_or(self.choices[node], |edge| edge as u32);
        }
    }

    /// Where play would never end, takes an answer that is worth the same and does lead to an end.
    fn end_where_possible(&mut self, group: &[usize], sources: &Sources) {
        let positions = self.positions;
        let is_a_roll = |node: usize| matches!(positions.kinds[node], Kind::Roll(_));
        let is_exit = |target: usize| self.places[target] == OUTSIDE && self.can_end[target];
        let is_followed = |node: usize, edge: u32| is_a_roll(node) || edge == self.choices[node];
        let ends = self
            .spread_back(group, sources, is_exit, |place, edge| is_followed(group[place], edge));
        let mut changes = Vec::new();
        let ends = self.spread_back(group, sources, is_exit, |place, edge| {
            let node = group[place];
            if ends[place] || is_a_roll(node) {
                return is_followed(node, edge);
            }
            let target = positions.targets_of(node)[edge as usize] as usize;
            let is_as_good = are_alike(&self.worths[target], &self.worths[node]);
            changes.extend(is_as_good.then_some((node, edge)));
            is_as_good
        });
        changes.into_iter().for_each(|(node, edge)| self.choices[node] = edge);
        group.iter().zip(ends).for_each(|(&node, ends)| self.can_end[node] = ends);
    }
}
