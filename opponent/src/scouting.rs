//! Finds out how far troops go in a turn, and what ground slows or stops them.
//!
//! The rules may say that in any way, so it is found by trial. Troops are put down at random and play a turn at
//! random. Each move is then turned through one, two and three right angles: ground that those lines cross far more
//! often than the real ones do is hard going.

use std::collections::BTreeMap;

use enfilade_runtime::battle::imagined::{Asked, Bookmark, FAMILY, Imagined, Spot};

use crate::board::Board;
use crate::ground::{BARRED, Ground, Kinds};
use crate::habits::any;
use crate::line::Line;
use crate::luck::Luck;
use crate::manoeuvres::{Order, Trial, fronts, manoeuvres};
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
    let Wanderings { moves, has_turned, orders } = wander(survey, imagined, start, line, turns);
    survey.has_facing |= has_turned;
    let mut lengths = Vec::from_iter(moves.iter().map(|(from, to)| from.distance(*to)));
    lengths.sort_by(f32::total_cmp);
    if lengths.len() >= 10 {
        survey.pace =
            lengths[lengths.len() * 17 / 20].clamp(survey.ground.step, survey.ground.span());
    }
    survey.manoeuvres = manoeuvres(&orders, survey.pace);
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

/// What came of some random turns.
#[derive(Default)]
struct Wanderings {
    /// Where each unit that moved began and ended.
    moves: Vec<(Spot, Spot)>,
    has_turned: bool,
    orders: BTreeMap<Order, Vec<Trial>>,
}

/// The unit that is asked about and its order, if the answer is a case that says nothing of where to go.
fn bare_order(
    survey: &Survey,
    imagined: &Imagined,
    asked: &Asked,
    places: &[usize],
) -> Option<(usize, Order)> {
    let mut gists = Vec::new();
    imagined.read_gists(survey.ground.plane, places, &mut gists);
    let is_open = asked.offer.most == 1 && !survey.is_advised[asked.decision];
    let gist = gists.first().filter(|it| is_open && it.is_a_bare_case())?;
    Some((asked.units[0]?, (asked.decision, gist.case?)))
}

fn wander(
    survey: &Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    turns: usize,
) -> Wanderings {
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
    let mut found = Wanderings::default();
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
        let before = board.glance.units.clone();
        let (troops, mut given) = (board.troops.clone(), Vec::new());
        line.play_turn(imagined, |imagined, asked| {
            let places = any(asked.offer, &mut luck);
            given.extend(bare_order(survey, imagined, asked, &places));
            places
        });
        board.look(imagined);
        for &unit in troops.iter().filter(|&&unit| board.unit(unit).is_on_table) {
            let (from, to) = (before[unit].at, board.unit(unit).at);
            found.has_turned |= board.unit(unit).heading != before[unit].heading;
            found.moves.extend((from.distance(to) > 0.9 * ground.step).then_some((from, to)));
        }
        for (unit, order) in given {
            let Some(was) = before.get(unit).filter(|it| it.is_on_table) else { continue };
            let enemies = troops.iter().map(|&it| &before[it]).filter(|it| it.side != was.side);
            let nearest = enemies
                .map(|it| it.at)
                .min_by(|a, b| was.at.distance(*a).total_cmp(&was.at.distance(*b)));
            let now = board.unit(unit);
            let shift = now.at.moved(was.at, -1.0);
            let trial = Trial { fronts: fronts(was, nearest), shift, heading: now.heading };
            found.orders.entry(order).or_default().push(trial);
        }
    }
    found
}
