//! The ground that is worth fighting for.

use enfilade_runtime::battle::Scene;
use enfilade_runtime::battle::imagined::{Glance, Spot, Traits};

use crate::ground::Ground;
use crate::routes::Routes;

/// The goals that are kept, of those that are worth the most.
const MOST_GOALS: usize = 24;

/// The classes of unit that a side may have a plan for.
pub const CLASSES: usize = 6;

/// The troops that can score at a goal, where only one side's can.
#[derive(Clone, Copy)]
pub struct Takers {
    pub side: usize,
    /// Whether each class can.
    pub classes: [bool; CLASSES],
    /// Whether they must be carrying the survey's burden, or must not.
    pub is_laden: Option<bool>,
}

pub struct Goal {
    /// Empty for a spot on a table that has none.
    pub name: String,
    pub middle: Spot,
    /// Those of one scenario add up to one.
    pub worth: f32,
    /// How far off a unit may be, and still be at it.
    pub slack: f32,
    /// The objective that it is, which a side may hold.
    pub unit: Option<usize>,
    pub exit_for: Option<usize>,
    pub takers: Option<Takers>,
    /// How far there is still to go from here, if it is only where something is picked up.
    pub onward: f32,
    pub cells: Vec<usize>,
    pub routes: Option<Routes>,
}

impl Goal {
    pub fn at(name: String, cells: Vec<usize>, ground: &Ground, worth: f32) -> Self {
        let share = 1.0 / cells.len() as f32;
        let middle =
            cells.iter().fold(Spot::default(), |sum, &it| sum.moved(ground.middle(it), share));
        let slack = if ground.is_hexes() { 0.1 } else { ground.step / 2.0 };
        Self {
            name,
            middle,
            worth,
            slack,
            unit: None,
            exit_for: None,
            takers: None,
            onward: 0.0,
            cells,
            routes: None,
        }
    }

    /// Whether it is any use to this side. The way to bar an enemy's exit is to go for him.
    pub fn is_for(&self, side: usize) -> bool {
        self.exit_for.or(self.takers.map(|it| it.side)).is_none_or(|it| it == side)
    }

    /// Whether it is where something is picked up, or where that is brought to.
    pub fn is_for_fetching(&self) -> bool {
        self.takers.is_some_and(|it| it.is_laden.is_some())
    }

    /// A region of which troops should make for the inside, and not stop at the edge.
    pub fn within(cells: Vec<usize>, ground: &Ground, worth: f32) -> Self {
        let mut goal = Self::at(name_of(&cells, ground), cells, ground, worth);
        goal.cells.sort_unstable();
        for _ in 0..if ground.is_hexes() { 0 } else { 3 } {
            let is_inside = |&cell: &usize| {
                ground.neighbours(cell).filter(|it| goal.cells.binary_search(it).is_err()).count()
                    < 2
            };
            let inside = Vec::from_iter(goal.cells.iter().copied().filter(is_inside));
            if 4 * inside.len() > goal.cells.len() {
                (goal.cells, goal.slack) = (inside, goal.slack + ground.step);
            }
        }
        goal
    }
}

/// The title of the landmark that is most nearly the same ground, or else its hex.
fn name_of(cells: &[usize], ground: &Ground) -> String {
    let mut is_in = vec![false; ground.cells()];
    cells.iter().for_each(|&cell| is_in[cell] = true);
    let named = ground.landmarks.iter().filter(|it| !it.title.is_empty());
    let shares = named.map(|it| {
        let shared = it.cells.iter().filter(|&&cell| is_in[cell]).count();
        (shared as f32 / it.cells.len() as f32, &it.title)
    });
    match shares.filter(|(share, _)| *share > 0.5).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, title)) => title.clone(),
        None if ground.is_hexes() => {
            format!("hex {}", ground.plane.hex_at(ground.middle(cells[0])))
        }
        None => String::new(),
    }
}

/// The library's objectives, and any other unit of no side that a side can hold.
pub fn objectives(
    scene: &Scene,
    ground: &Ground,
    (traits, glance): (&Traits, &Glance),
) -> Vec<Goal> {
    let units = scene.pieces.iter().zip(&glance.units).enumerate();
    let goals = units.filter_map(|(unit, (piece, standing))| {
        let objective = piece.objective.as_deref();
        let can_be_held = piece.side.is_none() && traits.has_holder(standing.kind);
        let worth = objective.map_or(f32::from(can_be_held), |it| it.points.min(1 << 20) as f32);
        let place = objective.and_then(|it| it.place.as_ref());
        let covered = ground.landmarks.iter().filter(|it| Some(&it.title) == place);
        let mut cells = Vec::from_iter(covered.flat_map(|it| it.cells.iter().copied()));
        if cells.is_empty() && standing.is_on_table {
            cells.push(ground.cell_at(standing.at));
        }
        if worth < 0.0 || cells.is_empty() || (objective.is_none() && !can_be_held) {
            return None;
        }
        let mut goal = Goal::at(piece.name.clone(), cells, ground, worth.max(0.25));
        goal.slack += match objective {
            Some(it) if ground.is_hexes() => it.hex_radius as f32,
            Some(it) => Spot::of_point(enfilade_geometry::plane::Point { x: it.radius, y: 0 }).x,
            None if ground.is_hexes() => 0.0,
            None => 2.0 * ground.step,
        };
        let middle = if standing.is_on_table { standing.at } else { goal.middle };
        Some(Goal {
            middle,
            unit: Some(unit),
            exit_for: objective.and_then(|it| it.exit_for),
            ..goal
        })
    });
    goals.collect()
}

/// Keeps the best of `goals`, and finds the way to each.
pub fn settle(mut goals: Vec<Goal>, ground: &Ground) -> Vec<Goal> {
    goals.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    goals.truncate(MOST_GOALS);
    let total: f32 = goals.iter().map(|goal| goal.worth).sum();
    for goal in &mut goals {
        goal.worth /= total;
        goal.routes = Some(Routes::to(ground, &goal.cells));
    }
    let is_laden = |goal: &Goal| goal.takers.and_then(|it| it.is_laden);
    let onward = |from: &Goal| {
        let homes =
            goals.iter().filter(|it| (is_laden(from), is_laden(it)) == (Some(false), Some(true)));
        homes.filter_map(|it| Some(it.routes.as_ref()?.from(ground, from.middle))).reduce(f32::min)
    };
    let onward = Vec::from_iter(goals.iter().map(onward));
    goals.iter_mut().zip(onward).for_each(|(goal, far)| goal.onward = far.unwrap_or(0.0));
    goals
}
