//! Sight on a table, by the terrain chart.

use enfilade_geometry::plane::{Effort, Footprint, Landscape, Look, Point};
use enfilade_values::{Fallible, Heap, NONE, Word};
use smallvec::SmallVec;

use crate::memo::{Memo, Memoized};
use crate::nearby::{self, Index};
use crate::plane::LastMap;
use crate::plane::words::{Stored, fields, float};

/// Whether the nearest point of a target, or else its centre, is seen over the ground and past the troops.
pub fn sees(
    heap: &mut Heap,
    memo: &mut Memo,
    nearby: &mut Index,
    map: &mut LastMap,
    args: &[Word],
) -> Fallible<Word> {
    let [obstacles, all, viewer, from, eye, target, to, ignoring, looks, features] = *args else {
        unreachable!("it has ten operands")
    };
    let (own, other) = (Footprint::load(heap, from)?, Footprint::load(heap, to)?);
    let start = Point::load(heap, eye)?;
    let mut effort = Effort { steps: Effort::COMPARISON };
    for (which, mark) in [other.nearest_point(start), other.centre()].into_iter().enumerate() {
        let ends = [(&own, start), (&other, mark)];
        // Troops move far more often than any two of them, so what the ground allows is kept.
        let view = [features, from, eye, to, looks, which as Word];
        let over_the_ground = memo.recall_or(Memoized::VIEWS, &view, || {
            let landscape = Landscape { map: map.of(heap, features)?, looks: &read(heap, looks) };
            Ok(landscape.is_clear(ends, &mut effort)?.into())
        })?;
        if over_the_ground == 0 {
            continue;
        }
        let mut screens = SmallVec::<[Footprint; 8]>::new();
        for unit in nearby::along(heap, nearby, [obstacles, all], (start, mark))? {
            effort.steps += Effort::COMPARISON + heap.get(ignoring).len() / 8;
            if unit != viewer && unit != target && !heap.get(ignoring).contains(&unit) {
                let place = heap.get(all)[nearby::number(heap, unit)];
                screens.extend((place != NONE).then(|| Footprint::load(heap, place)).transpose()?);
            }
        }
        let is_screened = !screens.is_empty() && {
            let landscape = Landscape { map: map.of(heap, features)?, looks: &read(heap, looks) };
            landscape.is_screened(ends, &screens, &mut effort)
        };
        if !is_screened {
            heap.charge(effort.steps);
            return Ok(true.into());
        }
    }
    heap.charge(effort.steps);
    Ok(false.into())
}

/// The library's `_Look` for each kind of terrain.
fn read(heap: &mut Heap, looks: Word) -> SmallVec<[Look; 16]> {
    heap.charge(heap.get(looks).len());
    let look = |&look: &Word| {
        let [depth, height] = fields(heap, look);
        Look { depth: (depth != NONE).then(|| float(heap, depth)), height: float(heap, height) }
    };
    heap.get(looks).iter().map(look).collect()
}
