//! Finds out how far troops go in a turn, and what ground slows or stops them.
//!
//! The rules may say that in any way, so it is found by trial. Troops are put down at random and play a turn at
//! random. Each move is then turned through one, two and three right angles: ground that those lines cross far more
//! often than the real ones do is hard going.

use std::collections::BTreeMap;

use enfilade_runtime::battle::imagined::{Bookmark, FAMILY, Imagined, Spot};

use crate::board::Board;
use crate::ground::{BARRED, Ground, Kinds};
use crate::habits::any;
use crate::line::Line;
use crate::luck::Luck;
use crate::survey::Survey;

/// Ground that is crossed less often than this share of what chance would give is taken to be barred.
const SELDOM: f32 = 0.22;

/// A sort of cell, or with `true` a sort of hexside.
type Going = (bool, Kinds);

pub fn scout(
    survey: &mut Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    turns: usize,
) {
    let (moves, has_turned) = wander(survey, imagined, start, line, turns);
    survey.has_facing |= has_turned;
    let mut lengths = Vec::from_iter(moves.iter().map(|(from, to)| from.distance(*to)));
    lengths.sort_by(f32::total_cmp);
    if lengths.len() >= 10 {
        survey.pace =
            lengths[lengths.len() * 17 / 20].clamp(survey.ground.step, survey.ground.span());
    }
    let ground = &mut survey.ground;
    let mut tally = BTreeMap::<Going, (f32, f32)>::new();
    for &(from, to) in &moves {
        let (x, y) = (to.x - from.x, to.y - from.y);
        let turned = [(y, -x), (-x, -y), (-y, x)].map(|(x, y)| from.moved(Spot { x, y }, 1.0));
        let turned = Vec::from_iter(turned.into_iter().filter(|&to| ground.contains(to)));
        for going in turned.iter().flat_map(|&to| crossed(ground, from, to)) {
            tally.entry(going).or_default().1 += 1.0 / turned.len() as f32;
        }
        for going in crossed(ground, from, to).into_iter().filter(|_| !turned.is_empty()) {
            tally.entry(going).or_default().0 += 1.0;
        }
    }
    let is_barred = |going| {
        tally.get(&going).is_some_and(|&(seen, expected)| (seen + 1.0) < SELDOM * (expected + 1.0))
    };
    let cost = |(is_a_side, kinds): Going| {
        let has_a_bar = (0..Kinds::BITS).any(|bit| is_barred((is_a_side, kinds & 1 << bit)));
        let (seen, expected) = tally.get(&(is_a_side, kinds)).copied().unwrap_or_default();
        let doubt = if has_a_bar { (1.0, 3.0) } else { (6.0, 6.0) };
        match (seen + doubt.0) / (expected + doubt.1) {
            _ if kinds == 0 => 1.0,
            _ if is_barred((is_a_side, kinds)) => BARRED,
            share => (0.9 / share).clamp(1.0, 2.5),
        }
    };
    ground.costs = ground.terrain.iter().map(|&kinds| cost((false, kinds))).collect();
    ground.tolls = ground.sides.values().map(|&kinds| (kinds, cost((true, kinds)) - 1.0)).collect();
}

/// The sorts of ground that a line comes into. On a table its last cell is left out, since a unit that halts at the
/// edge of a river may be in a cell that is mostly water.
fn crossed(ground: &Ground, from: Spot, to: Spot) -> Vec<Going> {
    let mut cells = ground.cells_along(from, to);
    cells.truncate(cells.len() - usize::from(!ground.is_hexes()));
    let each = cells.windows(2).flat_map(|pair| {
        [(false, ground.terrain[pair[1]]), (true, ground.between(pair[0], pair[1]))]
    });
    let start = (false, ground.terrain[ground.cell_at(from)]);
    let mut crossed = Vec::from_iter(each.filter(|&going| going.1 != 0 && going != start));
    crossed.sort_unstable();
    crossed.dedup();
    crossed
}

/// Where units began and ended some random turns, and whether any changed its facing.
fn wander(
    survey: &Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    turns: usize,
) -> (Vec<(Spot, Spot)>, bool) {
    let ground = &survey.ground;
    // Every sort of ground is visited about as often, so that a bridge is tried as well as its river.
    let mut sorts = BTreeMap::<Going, Vec<usize>>::new();
    (0..ground.cells())
        .for_each(|cell| sorts.entry((false, ground.terrain[cell])).or_default().push(cell));
    ground
        .sides
        .iter()
        .for_each(|(cells, &kinds)| sorts.entry((true, kinds)).or_default().extend(cells));
    let sorts = Vec::from_iter(sorts.into_values());
    let (mut board, mut luck) = (Board::new(survey), Luck::new(1));
    let (mut moves, mut has_turned) = (Vec::new(), false);
    for turn in 0..turns {
        imagined.go_back(start);
        imagined.take_luck(FAMILY * turn as u64);
        board.look(imagined);
        let place = |&unit: &usize| {
            let sort = luck.pick(&sorts);
            let near = ground.middle(*luck.pick(sort));
            let spot = near.moved(luck.heading(), luck.fraction() * 0.7 * survey.pace);
            (unit, ground.middle(ground.cell_at(spot)), luck.facing())
        };
        let places = Vec::from_iter(board.troops.iter().map(place));
        if places.is_empty() || imagined.rearrange(&board.glance, &places).is_err() {
            break;
        }
        board.look(imagined);
        let before = Vec::from_iter(board.troops.iter().map(|&unit| (unit, *board.unit(unit))));
        line.play_turn(imagined, |_, asked| any(asked.offer, &mut luck));
        board.look(imagined);
        for (unit, before) in before.into_iter().filter(|(unit, _)| board.unit(*unit).is_on_table) {
            let after = board.unit(unit);
            has_turned |= after.heading != before.heading;
            moves.extend(
                (before.at.distance(after.at) > 0.9 * ground.step).then_some((before.at, after.at)),
            );
        }
    }
    (moves, has_turned)
}
