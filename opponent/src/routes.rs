//! How far it is to a goal from anywhere, by a way that troops could take.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use enfilade_runtime::battle::imagined::Spot;

use crate::ground::{BARRED, Ground};

/// On a table, steps like a knight's keep a slanting way from seeming much longer than it is.
const LONG_STEPS: [[isize; 2]; 8] =
    [[2, 1], [2, -1], [-2, 1], [-2, -1], [1, 2], [1, -2], [-1, 2], [-1, -2]];

/// The cost from each cell.
pub struct Routes(Vec<f32>);

impl Routes {
    /// Dijkstra's method. Costs are not negative, so their bits are in the same order as they are.
    pub fn to(ground: &Ground, goal: &[usize]) -> Self {
        let mut costs = vec![f32::MAX; ground.cells()];
        let mut open: BinaryHeap<_> = goal.iter().map(|&cell| Reverse((0, cell))).collect();
        goal.iter().for_each(|&cell| costs[cell] = 0.0);
        while let Some(Reverse((bits, cell))) = open.pop() {
            let cost = f32::from_bits(bits);
            if cost > costs[cell] {
                continue;
            }
            for (next, step) in steps_from(ground, cell) {
                if cost + step < costs[next] {
                    costs[next] = cost + step;
                    open.push(Reverse((costs[next].to_bits(), next)));
                }
            }
        }
        Self(costs)
    }

    #[inline]
    pub fn from(&self, ground: &Ground, spot: Spot) -> f32 {
        if ground.is_hexes() {
            return self.0[ground.cell_at(spot)];
        }
        let [column, row] = ground.coordinates(spot);
        let (left, low) =
            ((column as usize).min(ground.columns - 2), (row as usize).min(ground.rows - 2));
        let [east, north] = [column - left as f32, row - low as f32].map(|it| it.clamp(0.0, 1.0));
        let cell = left * ground.rows + low;
        let corners =
            [cell, cell + 1, cell + ground.rows, cell + ground.rows + 1].map(|it| self.0[it]);
        // A unit on the bank of a river is not in it.
        let most = corners.into_iter().fold(f32::MAX, f32::min) + 2.5 * ground.step;
        let [a, b, c, d] = corners.map(|it| it.min(most));
        (a + (b - a) * north) * (1.0 - east) + (c + (d - c) * north) * east
    }

    /// The place that is nearest the goal, of those that are straight ahead and within `reach`.
    pub fn best_ahead(&self, ground: &Ground, from: Spot, heading: Spot, reach: f32) -> Spot {
        let step = ground.step.max(reach / 12.0);
        let (mut here, mut left) = (from, reach);
        let mut best = (self.0[ground.cell_at(from)], from);
        while left > step / 2.0 {
            here = here.moved(heading, step);
            let cell = ground.cell_at(here);
            if ground.costs[cell] >= BARRED || !ground.contains(here) {
                break;
            }
            left -= step * ground.costs[cell];
            if self.0[cell] < best.0 {
                best = (self.0[cell], here);
            }
        }
        best.1
    }
}

fn steps_from(ground: &Ground, cell: usize) -> impl Iterator<Item = (usize, f32)> {
    let length = move |next| ground.middle(cell).distance(ground.middle(next));
    let short = ground.neighbours(cell).map(move |next| {
        let toll = ground.tolls.get(&ground.between(cell, next)).copied().unwrap_or(0.0);
        // A diagonal step on a table must not slip between two cells of a wall.
        let corners = [[next, cell], [cell, next]]
            .map(|[a, b]| a / ground.rows * ground.rows + b % ground.rows);
        let is_walled = !ground.is_hexes() && corners.iter().all(|&it| ground.costs[it] >= BARRED);
        let cost = if is_walled { BARRED } else { (ground.costs[cell] + ground.costs[next]) / 2.0 };
        (next, length(next) * cost + toll)
    });
    let long = LONG_STEPS.into_iter().filter(|_| !ground.is_hexes()).filter_map(move |by| {
        let passed = [by, by.map(|it| it / 2), by.map(isize::signum)];
        let passed = passed.map(|by| ground.shifted(cell, by));
        let cost = passed
            .iter()
            .flatten()
            .fold(ground.costs[cell], |most, &it| most.max(ground.costs[it]));
        passed[0].map(|next| (next, length(next) * cost))
    });
    short.chain(long)
}
