//! The library's moves on a table, as operations on words.

use enfilade_geometry::plane::moves::{Going, Ground, Move, Mover, move_together};
use enfilade_geometry::plane::{Effort, Footprint, Map, Point};
use enfilade_values::{Fallible, Heap, NONE, RuntimeError, Word};

use super::move_words::{self, Planned, Situation, optional};
use super::words::{self, LastMap, Stored};

/// A primitive operation that finds or follows a move. Most have a `_Mover` for their first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveOp {
    Range,
    Options,
    Ahead,
    Toward,
    To,
    Into,
    Away,
    After,
    CarryOut,
    Steps,
    Together,
}

impl Situation {
    fn mover<'a>(&'a self, map: &'a Map) -> Mover<'a> {
        let ground = Ground { map, chart: &self.chart };
        Mover::new(self.place, self.allowance, self.handling, ground, &self.neighbours, self.table)
    }

    /// Stores a move, with any enemy that it ends against.
    fn store_found(&self, heap: &mut Heap, mover: &Mover, way: &Move) -> Fallible<Word> {
        self.store(heap, way, self.neighbour(mover.enemy_touched(way)))
    }
}

impl MoveOp {
    pub(super) fn run(
        self,
        heap: &mut Heap,
        maps: &mut LastMap,
        args: &[Word],
        effort: &mut Effort,
    ) -> Fallible<Word> {
        match self {
            Self::Range => return range(heap, args),
            Self::Together => return together(heap, maps, args, effort),
            _ => {}
        }
        let mut situation = Situation::load(heap, args[0])?;
        if matches!(self, Self::Away | Self::After) {
            // Troops who are driven back, or who follow, heed only the ground that bars them.
            for going in &mut situation.chart {
                let cancels = std::mem::take(&mut going.cancels);
                *going = Going { cost: going.cost.map(|_| 1.0), cancels, ..Going::OPEN };
            }
        }
        let mut mover = situation.mover(maps.of(heap, situation.features)?);
        let result = self.search(heap, &situation, &mut mover, &args[1..]);
        effort.steps += mover.effort.steps;
        result
    }

    fn search(
        self,
        heap: &mut Heap,
        situation: &Situation,
        mover: &mut Mover,
        args: &[Word],
    ) -> Fallible<Word> {
        let way = match self {
            Self::Options => {
                let (goals, targets) =
                    (words::footprints(heap, args[0])?, words::footprints(heap, args[2])?);
                let mut options = Vec::new();
                for (way, target) in mover.options(&goals, &targets)? {
                    options.push(match target {
                        Some(at) => situation.store(heap, &way, heap.get(args[1])[at])?,
                        None => situation.store_found(heap, mover, &way)?,
                    });
                }
                return heap.list(&options);
            }
            Self::Ahead => {
                let (turn, slant) = (words::wheel(heap, args[0])?, words::slant(heap, args[1]));
                let limit = optional(args[2], |it| words::size(heap, it, "The limit of a move"))?;
                allow_slant(situation, slant)?;
                Some(mover.ahead(turn, slant, limit)?)
            }
            Self::Toward => Some(mover.toward(&Footprint::load(heap, args[0])?)?),
            Self::To => {
                let facing = optional(args[1], |facing| Ok(words::angle(heap, facing)))?;
                mover.to(Point::load(heap, args[0])?, facing)?
            }
            Self::Into => {
                let way = mover.into_contact(&Footprint::load(heap, args[1])?)?;
                return way.map_or(Ok(NONE), |way| situation.store(heap, &way, args[0]));
            }
            Self::Away => {
                let length = move_words::allowance(heap, args[1])?;
                Some(mover.away(
                    &Footprint::load(heap, args[0])?,
                    length,
                    words::arc(heap, args[2])?,
                )?)
            }
            Self::After => Some(mover.after(&Footprint::load(heap, args[0])?)?),
            Self::CarryOut => {
                let (end, is_whole) = mover.carry_out(&Planned::load(heap, args[0])?.path)?;
                let end = end.store(heap)?;
                return heap.store(&[end, is_whole.into()]);
            }
            Self::Steps => return steps(heap, situation, mover, args),
            Self::Range | Self::Together => unreachable!("`run` settles these"),
        };
        way.map_or(Ok(NONE), |way| situation.store_found(heap, mover, &way))
    }
}

fn allow_slant(situation: &Situation, slant: i64) -> Fallible<()> {
    if situation.handling.rate_at(slant).is_some() {
        return Ok(());
    }
    let degrees = slant as f64 / 1000.0;
    Err(RuntimeError::new("bad-slant", format!("This `Handling` allows no move at {degrees}deg"))
        .help("Give it a `greatest_oblique`, or a cost for going `sideways` or `backwards`."))
}

fn range(heap: &mut Heap, args: &[Word]) -> Fallible<Word> {
    let (place, allowance) =
        (Footprint::load(heap, args[0])?, move_words::allowance(heap, args[1])?);
    let (handling, _) = move_words::handling(heap, args[2])?;
    heap.charge(heap.get(args[3]).len());
    let range = handling.range(&place, allowance, &move_words::chart(heap, args[3]));
    heap.whole_number(range)
}

fn steps(
    heap: &mut Heap,
    situation: &Situation,
    mover: &mut Mover,
    args: &[Word],
) -> Fallible<Word> {
    let Planned { path, spent, slant, contact } = Planned::load(heap, args[0])?;
    let every = words::length(heap, args[1])?;
    if every <= 0 {
        return Err(RuntimeError::new("bad-step", "The steps of a move must be longer than zero"));
    }
    let costs = spent.iter().copied().chain(std::iter::repeat(spent.last().copied().unwrap_or(0)));
    let mut path = Vec::from_iter(path.into_iter().zip(costs));
    if path.len() == 1 && path[0].0 != situation.place {
        path.insert(0, (situation.place, 0));
    }
    let steps = mover.steps(&path, slant, every)?;
    let contacts = (1..=steps.len()).map(|count| if count == steps.len() { contact } else { NONE });
    let steps =
        steps.iter().zip(contacts).map(|(step, contact)| situation.store(heap, step, contact));
    let steps = steps.collect::<Fallible<Vec<_>>>()?;
    heap.list(&steps)
}

fn together(
    heap: &mut Heap,
    maps: &mut LastMap,
    args: &[Word],
    effort: &mut Effort,
) -> Fallible<Word> {
    let situations = heap.get(args[0]).to_vec().into_iter().map(|it| Situation::load(heap, it));
    let situations = situations.collect::<Fallible<Vec<_>>>()?;
    let Some(first) = situations.first() else { return heap.list(&[]) };
    let Planned { path, slant, .. } = Planned::load(heap, args[1])?;
    allow_slant(first, slant)?;
    let map = maps.of(heap, first.features)?;
    let mut movers = Vec::from_iter(situations.iter().map(|it| it.mover(map)));
    let ways = move_together(&mut movers, &path, slant);
    effort.steps += movers.iter().map(|mover| mover.effort.steps).sum::<usize>();
    let mut stored = Vec::new();
    for ((situation, mover), way) in situations.iter().zip(&movers).zip(ways?) {
        stored.push(situation.store_found(heap, mover, &way)?);
    }
    heap.list(&stored)
}
