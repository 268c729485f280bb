//! The terrain along a straight line.

use super::bounds::Bounds;
use super::effort::Effort;
use super::line::{Line, Span};
use super::terrain::{Feature, Form, Map, Terrain, TerrainId};
use super::{Few, Point};
use crate::{Error, Result};

/// Part of the line that is in some terrain, or on a fence of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run<T> {
    terrain: T,
    is_fence: bool,
    span: Span,
}

/// In the order that they take effect, when several happen at one place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Leave,
    Cross,
    Enter,
}

/// Every place where the line meets terrain that `matters`, in order. It enters and leaves each kind by
/// turns, however many features of that kind lie on top of each other.
fn changes(
    (from, to): (Point, Point),
    map: &Map,
    mut matters: impl FnMut(TerrainId) -> bool,
    effort: &mut Effort,
) -> Few<(i64, Change, Terrain)> {
    let features = (map.features_near(Bounds::at(from).including(to)))
        .filter(|feature| matters(feature.terrain.id))
        .map(|feature| (feature, feature.terrain, feature.form));
    changes_among(&Line::new(from, to), features, effort)
}

/// Likewise for some features, each with what it counts as and the form that it is taken to have.
pub(super) fn changes_among<'a, T: Copy + Ord>(
    line: &Line,
    features: impl IntoIterator<Item = (&'a Feature, T, Form)>,
    effort: &mut Effort,
) -> Few<(i64, Change, T)> {
    let (mut runs, mut crossings) = (Few::new(), Few::new());
    for (feature, terrain, form) in features {
        effort.steps += feature.effort();
        let points = &feature.points;
        let is_fence = form == Form::Fence;
        let found = |span: Span| {
            let span = Span { first: span.first.max(0), last: span.last.min(line.length) };
            if is_fence || span.first < span.last {
                runs.push(Run { terrain, is_fence, span });
            }
        };
        match form {
            Form::Area => line.in_polygon(points, &mut crossings, found),
            Form::Strip { half_width } => line.in_strip(points, half_width, &mut crossings, found),
            Form::Fence => feature.edges().filter_map(|(a, b)| line.on_edge(a, b)).for_each(found),
        }
    }
    effort.steps += Effort::COMPARISON * runs.len();
    merge(&mut runs);

    let mut changes = Few::new();
    for &Run { terrain, is_fence, span: Span { first, last } } in &runs {
        if !is_fence {
            changes.extend([(first, Change::Enter, terrain), (last, Change::Leave, terrain)]);
        } else if last < line.length {
            // A fence is crossed where the line leaves it. So a walk that is made in several moves
            // crosses it just as often, even if one of them ends on it or goes along it.
            changes.push((last, Change::Cross, terrain));
        }
    }
    changes.sort_unstable();
    changes
}

/// Joins runs of one kind that meet.
fn merge<T: Copy + Ord>(runs: &mut Few<Run<T>>) {
    runs.sort_unstable();
    runs.dedup_by(|next, kept| {
        let is_alike = (next.terrain, next.is_fence) == (kept.terrain, kept.is_fence);
        let is_joined = is_alike && next.span.first <= kept.span.last;
        if is_joined {
            kept.span = kept.span.joined(next.span);
        }
        is_joined
    });
}

/// Hands each stretch to `visit` in turn, as its length and its terrain.
pub fn ground_along<E: From<Box<Error>>>(
    ends: (Point, Point),
    map: &Map,
    effort: &mut Effort,
    visit: impl FnMut(i64, &[Terrain]) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    stretches(ends, map, |_| true, effort, visit)
}

/// Likewise, as if there were only the terrain that `matters`.
pub(super) fn stretches<E: From<Box<Error>>>(
    (from, to): (Point, Point),
    map: &Map,
    matters: impl FnMut(TerrainId) -> bool,
    effort: &mut Effort,
    mut visit: impl FnMut(i64, &[Terrain]) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let mut start = 0;
    let mut underfoot = Few::new();
    let changes = changes((from, to), map, matters, effort);
    effort.spend(0)?;
    for (at, change, terrain) in changes.iter().copied() {
        effort.spend(underfoot.len())?;
        if at > start {
            visit(at - start, &underfoot)?;
            start = at;
        }
        match change {
            Change::Leave => underfoot.retain(|other| *other != terrain),
            Change::Cross => visit(0, &[terrain])?,
            Change::Enter => {
                underfoot.insert(underfoot.partition_point(|&it| it < terrain), terrain)
            }
        }
    }
    let rest = from.distance(to) - start;
    if rest > 0 { visit(rest, &[]) } else { Ok(()) }
}

/// Whether the line crosses no `blocking` fence, and no more than `depth` of other such terrain.
pub fn clear_view(
    ends: (Point, Point),
    map: &Map,
    blocking: &[TerrainId],
    depth: i64,
    effort: &mut Effort,
) -> Result<bool> {
    let (mut start, mut layers, mut covered) = (0, 0, 0);
    let mut looked_at = 0;
    let blocks = |terrain| {
        looked_at += 1;
        blocking.contains(&terrain)
    };
    let changes = changes(ends, map, blocks, effort);
    effort.spend(looked_at * blocking.len())?;
    for (at, change, _) in changes {
        covered += if layers > 0 { at - start } else { 0 };
        start = at;
        match change {
            Change::Leave => layers -= 1,
            // Those who line a wall can see out, as they can be seen.
            Change::Cross if at == 0 => {}
            Change::Cross => return Ok(false),
            Change::Enter => layers += 1,
        }
    }
    Ok(covered <= depth)
}
