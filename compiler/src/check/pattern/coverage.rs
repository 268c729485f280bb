//! Which inputs a list of rows leaves uncovered, and which rows no input reaches.
//!
//! Each input is flattened into axes, each a line of ordered values: one for a number, one for
//! whether an optional is present, one for which case an enum is, and so on for their parts. A row
//! is then a box, or several. The search cuts the space along one axis after another, at the edges
//! of the boxes still in play.

use std::ops::Range as Between;

use enfilade_stdlib::library::LibraryType;
use enfilade_values::{Edge, NONE, Range, Rational, Type};

use super::Pattern;
use crate::check::Checker;
use crate::limits;

/// A place between values on an axis.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cut {
    Lowest,
    /// Just before the amount or, if the flag is set, just after it.
    At(Rational, bool),
    Highest,
}

/// The values that one input can have.
#[derive(Clone)]
pub struct Domain {
    pub ty: Type,
    /// Whether a length or the like is taken to begin at zero.
    pub from_zero: bool,
}

/// The rows of a table or `match` that can be reached, and the inputs that none covers.
pub struct Coverage {
    /// For each row, whether it is the first to match some input.
    pub reached: Vec<bool>,
    /// The first few uncovered regions: for each, the stretch of every axis that narrows it.
    pub gaps: Vec<Vec<Between<Cut>>>,
}

const GAPS_KEPT: usize = 50;

/// A stretch of each axis; `None` is all of it.
type Region = Vec<Option<Between<Cut>>>;

pub fn whole(number: impl Into<Rational>) -> Cut {
    Cut::At(number.into(), false)
}

impl Checker<'_> {
    /// `None` if the search is too large.
    pub(in crate::check) fn coverage(
        &self,
        domains: &[Domain],
        rows: &[Vec<&Pattern>],
    ) -> Option<Coverage> {
        let mut axes = Vec::new();
        for domain in domains {
            self.axes(&domain.ty, domain.from_zero, &mut axes)?;
        }
        let mut regions = Vec::new();
        for (row, patterns) in rows.iter().enumerate() {
            let of_row =
                self.regions_of_all(patterns.iter().copied().zip(domains.iter().map(|d| &d.ty)))?;
            regions.extend(of_row.into_iter().map(|region| (row, region)));
            if regions.len() * axes.len() > limits::COVERAGE_STEPS / 50 {
                return None;
            }
        }
        let cuts_of = |axis: usize| {
            let stretches =
                regions.iter().filter_map(|(_, region)| region[axis].as_ref()).chain([&axes[axis]]);
            let mut cuts: Vec<Cut> =
                stretches.flat_map(|s| [s.start.clone(), s.end.clone()]).collect();
            cuts.retain(|cut| axes[axis].start <= *cut && *cut <= axes[axis].end);
            cuts.sort();
            cuts.dedup();
            cuts
        };
        let cuts: Vec<Vec<Cut>> = (0..axes.len()).map(cuts_of).collect();
        let numbered = |region: &Region| -> Vec<Between<usize>> {
            let on_axis = |(stretch, cuts): (&Option<Between<Cut>>, &Vec<Cut>)| {
                let place =
                    |cut: &Cut| cuts.partition_point(|other| other < cut).min(cuts.len() - 1);
                stretch
                    .as_ref()
                    .map_or(0..cuts.len() - 1, |stretch| place(&stretch.start)..place(&stretch.end))
            };
            region.iter().zip(&cuts).map(on_axis).collect()
        };
        let boxes: Vec<Block> = regions
            .iter()
            .map(|(row, region)| Block { row: *row, sides: numbered(region) })
            .collect();
        let found = Coverage { reached: vec![false; rows.len()], gaps: Vec::new() };
        let mut search = Search { cuts: &cuts, path: Vec::new(), steps: 0, found };
        search.explore(
            &boxes
                .iter()
                .filter(|block| block.sides.iter().all(|side| !side.is_empty()))
                .collect::<Vec<_>>(),
        )?;
        Some(search.found)
    }

    /// The types of the parts that have axes of their own after the first axis of `ty`.
    pub(super) fn inner_types<'t>(&'t self, ty: &'t Type) -> Vec<&'t Type> {
        match ty {
            Type::Optional(_) | Type::Tuple(_) => ty.parts().iter().collect(),
            Type::Enum(id) => self.types.enums[*id]
                .cases
                .iter()
                .flat_map(|case| &case.fields)
                .map(|f| &f.ty)
                .collect(),
            _ => Vec::new(),
        }
    }

    fn axes(&self, ty: &Type, from_zero: bool, axes: &mut Vec<Between<Cut>>) -> Option<()> {
        axes.push(match ty {
            Type::Bounded(low, high) => {
                whole(*low)..high.map_or(Cut::Highest, |high| whole(i128::from(high) + 1))
            }
            Type::Bool | Type::Optional(_) => whole(0)..whole(2),
            Type::Tuple(_) => whole(0)..whole(1),
            Type::Enum(id) => whole(0)..whole(self.types.enums[*id].cases.len()),
            _ if from_zero => whole(0)..Cut::Highest,
            _ => Cut::Lowest..Cut::Highest,
        });
        let from_zero = from_zero && matches!(ty, Type::Optional(_));
        (axes.len() <= limits::TYPE_PARTS).then_some(())?;
        self.inner_types(ty).into_iter().try_for_each(|inner| self.axes(inner, from_zero, axes))
    }

    pub(super) fn axis_count(&self, ty: &Type) -> usize {
        1 + self.inner_types(ty).into_iter().map(|inner| self.axis_count(inner)).sum::<usize>()
    }

    fn regions_of_all<'p>(
        &self,
        parts: impl Iterator<Item = (&'p Pattern, &'p Type)>,
    ) -> Option<Vec<Region>> {
        let mut product = vec![Region::new()];
        for (pattern, ty) in parts {
            let choices = self.regions(pattern, ty)?;
            (product.len() * choices.len() <= limits::TABLE_CELLS).then_some(())?;
            product = product
                .iter()
                .flat_map(|so_far| choices.iter().map(move |more| [&so_far[..], more].concat()))
                .collect();
        }
        Some(product)
    }

    fn regions(&self, pattern: &Pattern, ty: &Type) -> Option<Vec<Region>> {
        let only = |at: usize| whole(at)..whole(at + 1);
        let (first, rest) = match (pattern, ty) {
            (Pattern::Any | Pattern::Bind(_), _) => {
                return Some(vec![vec![None; self.axis_count(ty)]]);
            }
            (Pattern::Computed(_), _) => return Some(Vec::new()),
            (Pattern::Either(alternatives), _) => {
                let each: Option<Vec<_>> =
                    alternatives.iter().map(|one| self.regions(one, ty)).collect();
                return Some(each?.concat());
            }
            (Pattern::Value(NONE), Type::Optional(inner)) => {
                (only(0), self.regions(&Pattern::Any, inner)?)
            }
            (_, Type::Optional(inner)) => (only(1), self.regions(pattern, inner)?),
            (Pattern::Tuple(parts), _) => {
                (only(0), self.regions_of_all(parts.iter().zip(ty.parts()))?)
            }
            (Pattern::Case(at, parts), Type::Enum(id)) => {
                let cases = self.types.enums[*id].cases.iter().enumerate();
                let fields = cases.flat_map(|(case, declared)| {
                    let pattern =
                        move |field: usize| if case == *at { &parts[field] } else { &Pattern::Any };
                    declared
                        .fields
                        .iter()
                        .enumerate()
                        .map(move |(field, declared)| (pattern(field), &declared.ty))
                });
                (only(*at), self.regions_of_all(fields)?)
            }
            (Pattern::Value(word), _) => (
                self.stretch(&Range::new(Edge::Included, Edge::Included, &[*word]), ty),
                vec![Vec::new()],
            ),
            (Pattern::Range(range), _) => (self.stretch(range, ty), vec![Vec::new()]),
            (Pattern::Case(..), _) => return None,
        };
        Some(
            rest.into_iter()
                .map(|rest| std::iter::once(Some(first.clone())).chain(rest).collect())
                .collect(),
        )
    }

    /// Whether `ty` has values between its whole numbers, as far as coverage goes.
    pub(in crate::check) fn is_continuous(&self, ty: &Type) -> bool {
        ty.is_fraction() && !self.is_measure(ty, LibraryType::Hexes)
    }

    pub(in crate::check) fn stretch(&self, range: &Range, ty: &Type) -> Between<Cut> {
        let cut = |(edge, word): (Edge, i64), is_high: bool| {
            let is_after = (edge == Edge::Included) == is_high;
            match edge {
                Edge::Endless if is_high => Cut::Highest,
                Edge::Endless => Cut::Lowest,
                _ if self.is_continuous(ty) => Cut::At(self.amount(ty, word), is_after),
                _ if is_after => whole(self.amount(ty, word).floor() + 1),
                _ => whole(self.amount(ty, word).ceil()),
            }
        };
        cut(range.low, false)..cut(range.high, true)
    }
}

/// A region, with each cut replaced by its number on its axis.
struct Block {
    row: usize,
    sides: Vec<Between<usize>>,
}

struct Search<'a> {
    cuts: &'a [Vec<Cut>],
    /// The stretch being explored on each axis so far.
    path: Vec<Between<usize>>,
    steps: usize,
    found: Coverage,
}

impl Search<'_> {
    /// `blocks` are those that cover the path so far, in the order of their rows.
    fn explore(&mut self, blocks: &[&Block]) -> Option<()> {
        let axis = self.path.len();
        let Some(first) = blocks.first() else {
            let stretches = self
                .path
                .iter()
                .zip(self.cuts)
                .map(|(side, cuts)| cuts[side.start].clone()..cuts[side.end].clone());
            if self.found.gaps.len() < GAPS_KEPT {
                self.found.gaps.push(stretches.collect());
            }
            return Some(());
        };
        if first
            .sides
            .iter()
            .zip(self.cuts)
            .skip(axis)
            .all(|(side, cuts)| side.len() + 1 == cuts.len())
        {
            self.found.reached[first.row] = true;
            return Some(());
        }
        let ends = blocks.iter().flat_map(|block| [block.sides[axis].start, block.sides[axis].end]);
        let mut edges: Vec<usize> = ends.chain([0, self.cuts[axis].len() - 1]).collect();
        edges.sort_unstable();
        edges.dedup();
        self.steps += edges.len() * (blocks.len() + self.cuts.len());
        (self.steps <= limits::COVERAGE_STEPS).then_some(())?;
        for piece in edges.windows(2) {
            let covering: Vec<&Block> = blocks
                .iter()
                .copied()
                .filter(|block| block.sides[axis].contains(&piece[0]))
                .collect();
            self.path.push(piece[0]..piece[1]);
            self.explore(&covering)?;
            self.path.pop();
        }
        Some(())
    }
}
