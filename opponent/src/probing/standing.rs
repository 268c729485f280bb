//! For a `victory` that looks at where units stand: it is asked about many arrangements of them.

use enfilade_runtime::battle::imagined::{Bookmark, Imagined};

use super::{Effect, ROUNDS, mean_and_variance, regions, sure_cells};
use crate::board::Board;
use crate::goals::Goal;
use crate::luck::Luck;
use crate::survey::Survey;

/// The regions where a side does better to have troops standing when the clock runs out.
pub fn places_that_count(
    survey: &Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    arrangements: usize,
) -> Vec<Goal> {
    /// A side is put down in so many groups, since a win may take many units in one place, or a few in several.
    const GROUPS: [usize; 4] = [1, 2, 4, 12];
    let (ground, mut luck) = (&survey.ground, Luck::new(2));
    let mut board = Board::new(survey);
    imagined.go_back(start);
    board.look(imagined);
    let on_table = (0..board.weights.len()).filter(|&unit| board.unit(unit).is_on_table);
    let of =
        |side| Vec::from_iter(on_table.clone().filter(|&unit| board.unit(unit).side == Some(side)));
    let armies = Vec::from_iter((0..survey.sides).map(of));
    let mut effects = vec![vec![Effect::default(); ground.cells()]; survey.sides];
    let mut suspects =
        Vec::from_iter(ground.landmarks.iter().map(|it| it.cells[it.cells.len() / 2]));
    for round in 0..ROUNDS {
        for groups in GROUPS {
            let mut trials = Vec::new();
            for _ in 0..arrangements / (ROUNDS * GROUPS.len()) {
                let mut draw = |_| match luck.below(3) {
                    0 if !suspects.is_empty() => *luck.pick(&suspects),
                    _ => luck.below(ground.cells()),
                };
                let cells = armies
                    .iter()
                    .map(|army| Vec::from_iter((0..groups.min(army.len())).map(&mut draw)));
                let cells = Vec::from_iter(cells);
                let places = armies
                    .iter()
                    .zip(&cells)
                    .flat_map(|(army, cells)| army.iter().zip(cells.iter().cycle()));
                let places = Vec::from_iter(
                    places.map(|(&unit, &cell)| (unit, ground.middle(cell), luck.facing())),
                );
                imagined.go_back(start);
                if imagined.rearrange(&board.glance, &places).is_ok() {
                    trials.push((cells, survey.leader(imagined)));
                }
            }
            for (side, effects) in effects.iter_mut().enumerate() {
                let result = |leader: Option<usize>| leader.map_or(0.5, |it| f32::from(it == side));
                let (mean, variance) = mean_and_variance(trials.iter().map(|it| result(it.1)));
                for (cells, leader) in &trials {
                    cells[side]
                        .iter()
                        .for_each(|&cell| effects[cell].add(result(*leader) - mean, variance));
                }
            }
        }
        let is_suspect = |&cell: &usize| {
            effects.iter().any(|it| it[cell].certainty() > 1.2 + 0.3 * round as f32)
        };
        suspects = (0..ground.cells()).filter(is_suspect).collect();
    }
    let mut counts = vec![false; ground.cells()];
    effects.iter().flat_map(|it| sure_cells(ground, it)).for_each(|(cell, _)| counts[cell] = true);
    regions(ground, &counts).map(|cells| Goal::within(cells, ground, 1.0)).collect()
}
