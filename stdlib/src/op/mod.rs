//! The primitive operations that roll no dice.

mod bounds;
mod list;
mod pool;
mod unit;

pub use list::{ListOp, no_such_item, push_item};
pub use pool::{PoolOp, dice_to_roll, explosion_limit};
pub use unit::{UnitOp, Whose, how_many};

use enfilade_values::dice::{Die, DieStyle, Pool};
use enfilade_values::number::{Arithmetic, Rounding, round_small};
use enfilade_values::{Edge, Fallible, Heap, NONE, Range, RuntimeError, Type, Types, Word};

use crate::chart::ChartOp;
use crate::hex::HexOp;
use crate::plane::PlaneOp;
use crate::secrecy::{HidingOp, SecrecyOp};
use crate::{Caches, Memoized, NearbyOp};

/// A primitive operation on words, which rolls no dice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    /// On two Ints. Only division gives a Number.
    Whole(Arithmetic),
    /// On two Numbers or measures.
    Fraction(Arithmetic),
    ToNumber,
    /// An Int as an optional Int.
    ToOptional,
    /// Anything else as an optional.
    Same,
    Round(Rounding),
    RoundToStep(Rounding),
    /// Divides two Ints and rounds, making no fraction in between.
    DivideAndRound(Rounding),
    Remainder,
    Not,
    Equal,
    Less(Type),
    LessOrEqual(Type),
    Min(Type),
    Max(Type),
    Clamp(Type),
    /// A tuple, a record, or a case with its position first.
    Build,
    Part(usize),
    CasePosition,
    /// Moves along an enum with this many cases, and stops at its ends.
    Shift(usize),
    Range(Edge, Edge),
    /// Whether a value of the type is in a range.
    Within(Type),
    /// The first and last values in a range, as a pair.
    Extent(Type),
    /// A range of Ints as a range of Numbers.
    WidenRange,
    /// The Ints in a range of Numbers.
    NarrowRange,
    /// A die with a list's items for faces.
    Die(Type, DieStyle),
    /// A pool of the faces in a list, which has them lowest first.
    Pooled,
    /// The values of these types, written one after another.
    Text(Vec<Type>),
    /// A value of the type, in words for a player.
    Title(Type),
    Unit(UnitOp),
    /// Gives its operand back if every Int in it is inside the type's bounds. Says what is checked.
    CheckBounds(Type, String),
    List(ListOp),
    Plane(PlaneOp),
    Hex(HexOp),
    Chart(ChartOp),
    Nearby(NearbyOp),
    Secrecy(SecrecyOp),
    Hiding(HidingOp),
    /// The result that was kept for these operands, or else [`UNKNOWN`](crate::UNKNOWN).
    Recall(Memoized),
    /// Keeps the last operand as the result for the others.
    Remember(Memoized),
}

impl Op {
    /// Whether some operands give a fault, so that the operation must run even if its result is
    /// not used.
    pub fn can_fail(&self) -> bool {
        use Op::*;
        let total =
            matches!(
                self,
                ToNumber | Same | Not | Equal | Less(_) | LessOrEqual(_) | Min(_) | Max(_)
            ) || matches!(self, Build | Part(_) | CasePosition | Shift(_) | Range(..) | Within(_))
                || matches!(self, Unit(UnitOp::Has) | Secrecy(_) | Hiding(_))
                || matches!(
                    self,
                    WidenRange | Text(_) | Title(_) | List(ListOp::Size | ListOp::Contains)
                );
        !total
    }

    /// Whether it only looks at the list that is its operand at `place`, and keeps no hold on it. Such a list
    /// may be one that changes in place.
    pub fn only_looks_at(&self, place: usize) -> bool {
        match self {
            Op::Recall(_) => true,
            Op::Remember(subject) => place < subject.state_words,
            Op::List(ListOp::Item | ListOp::Size | ListOp::Contains) => place == 0,
            Op::Unit(UnitOp::Gather | UnitOp::Under)
            | Op::Nearby(_)
            | Op::Hex(HexOp::Stacked)
            | Op::Chart(ChartOp::Sees) => place == 1,
            _ => false,
        }
    }

    /// Whether it depends on more than its operands, and so cannot be done ahead of time.
    pub fn uses_workspace(&self) -> bool {
        matches!(
            self,
            Op::Recall(_) | Op::Remember(_) | Op::List(ListOp::Push | ListOp::FromPushed)
        )
    }

    /// The commonest operations in a battle are settled here, to spare them the call of a large function.
    #[inline(always)]
    pub fn apply(
        &self,
        types: &Types,
        heap: &mut Heap,
        caches: &mut Caches,
        args: &[Word],
    ) -> Fallible<Word> {
        match self {
            Op::Recall(memoized) => Ok(caches.memo.recall(*memoized, args)),
            Op::Remember(memoized) => {
                let last = args.len() - 1;
                caches.memo.remember(*memoized, &args[..last], args[last]);
                Ok(args[last])
            }
            Op::Build => heap.store(args),
            Op::Not => Ok(Word::from(args[0] == 0)),
            Op::CasePosition => Ok(heap.case(args[0]).0 as Word),
            Op::Plane(op) => op.apply(heap, &mut caches.map, args),
            Op::Hex(op) => op.apply(heap, &mut caches.nearby, &mut caches.search, args),
            Op::Nearby(op) => op.apply(heap, &mut caches.nearby, &mut caches.memo, args),
            Op::List(op) => op.apply(types, heap, &mut caches.memo, args),
            Op::Unit(op) => op.apply(types, heap, caches, args),
            _ => self.apply_other(types, heap, caches, args),
        }
    }

    #[inline(never)]
    fn apply_other(
        &self,
        types: &Types,
        heap: &mut Heap,
        caches: &mut Caches,
        args: &[Word],
    ) -> Fallible<Word> {
        let order = |ty: &Type, a: usize, b: usize| types.compare(heap, ty, args[a], args[b]);
        Ok(match self {
            Op::Whole(op) => return whole(heap, *op, args[0], args[1]),
            Op::Fraction(op) => heap.calculate(*op, args[0], args[1])?,
            Op::ToNumber => heap.whole_number(args[0])?,
            Op::ToOptional if args[0] == NONE => return Err(RuntimeError::overflow()),
            Op::ToOptional | Op::Same => args[0],
            Op::Round(rounding) => heap.round(*rounding, args[0])?,
            Op::RoundToStep(rounding) => round_to_step(heap, *rounding, args[0], args[1])?,
            Op::DivideAndRound(rounding) => rounding.divide(args[0], args[1])?,
            Op::Remainder if args[1] == 0 => return Err(RuntimeError::division_by_zero()),
            Op::Remainder => args[0].wrapping_rem_euclid(args[1]),
            Op::Equal => Word::from(args[0] == args[1]),
            Op::Less(ty) => Word::from(order(ty, 0, 1).is_lt()),
            Op::LessOrEqual(ty) => Word::from(order(ty, 0, 1).is_le()),
            Op::Min(ty) => args[usize::from(order(ty, 0, 1).is_gt())],
            Op::Max(ty) => args[usize::from(order(ty, 0, 1).is_lt())],
            Op::Clamp(ty) if order(ty, 1, 2).is_gt() => {
                let [low, high] = [1, 2].map(|end| types.show(heap, ty, args[end]));
                let message =
                    format!("Nothing is between {low} and {high}: the lowest comes first");
                return Err(RuntimeError::new("empty-bounds", message));
            }
            Op::Clamp(ty) if order(ty, 0, 1).is_lt() => args[1],
            Op::Clamp(ty) if order(ty, 0, 2).is_gt() => args[2],
            Op::Clamp(_) => args[0],
            Op::Part(index) => heap.get(args[0])[*index],
            Op::Shift(cases) => args[0].saturating_add(args[1]).clamp(0, *cases as Word - 1),
            Op::Range(low, high) => Range::new(*low, *high, args).store(heap)?,
            Op::Within(ty) => {
                Word::from(Range::load(heap, args[1]).contains(types, heap, ty, args[0]))
            }
            Op::Extent(ty) => {
                let (first, last) = Range::load(heap, args[0]).extent(types, ty)?;
                heap.store(&[first, last])?
            }
            Op::WidenRange => {
                let mut range = Range::load(heap, args[0]);
                for (edge, end) in [&mut range.low, &mut range.high] {
                    *end = if *edge == Edge::Endless { NONE } else { heap.whole_number(*end)? };
                }
                range.store(heap)?
            }
            Op::NarrowRange => {
                let mut range = Range::load(heap, args[0]);
                for ((edge, end), inward, outward) in [
                    (&mut range.low, Rounding::Up, Rounding::Down),
                    (&mut range.high, Rounding::Down, Rounding::Up),
                ] {
                    *end = match edge {
                        Edge::Endless => NONE,
                        Edge::Included => heap.round(inward, *end)?,
                        Edge::Excluded => heap.round(outward, *end)?,
                    };
                }
                range.store(heap)?
            }
            Op::Die(face, style) => {
                Die::store(types, heap, face, *style, heap.get(args[0]).to_vec())?
            }
            Op::Pooled => Pool::of_faces(heap, &Vec::from(heap.get(args[0])))?,
            Op::Text(parts) => {
                let mut text = String::new();
                for (ty, &word) in parts.iter().zip(args) {
                    match ty {
                        _ if text.len() > enfilade_values::limits::TEXT_BYTES => {}
                        Type::Text => text += &heap.text(word),
                        _ => text += &types.read(heap, ty, word)?.off_the_tape().to_string(),
                    }
                }
                heap.store_text(&text)?
            }
            Op::Title(ty) => {
                let title = types.title(heap, ty, args[0])?;
                heap.store_text(&title)?
            }
            Op::CheckBounds(ty, what) => bounds::check(types, heap, ty, what, args[0])?,
            Op::Secrecy(op) => op.apply(heap, args)?,
            Op::Chart(op) => {
                let Caches { memo, nearby, map, steps, .. } = caches;
                op.apply(heap, (memo, nearby, map), steps, args)?
            }
            Op::Hiding(op) => op.apply(types, heap, args)?,
            Op::Recall(_)
            | Op::Remember(_)
            | Op::Build
            | Op::Not
            | Op::CasePosition
            | Op::Plane(_)
            | Op::Hex(_)
            | Op::Nearby(_)
            | Op::List(_)
            | Op::Unit(_) => unreachable!("`apply` settles these"),
        })
    }
}

fn whole(heap: &mut Heap, op: Arithmetic, left: Word, right: Word) -> Fallible<Word> {
    match op {
        Arithmetic::Add => left.checked_add(right).ok_or_else(RuntimeError::overflow),
        Arithmetic::Subtract => left.checked_sub(right).ok_or_else(RuntimeError::overflow),
        Arithmetic::Multiply => left.checked_mul(right).ok_or_else(RuntimeError::overflow),
        Arithmetic::Divide => {
            let (left, right) = (heap.whole_number(left)?, heap.whole_number(right)?);
            heap.calculate(op, left, right)
        }
    }
}

fn round_to_step(heap: &mut Heap, rounding: Rounding, amount: Word, step: Word) -> Fallible<Word> {
    if heap.compare_numbers(step, 0).is_le() {
        return Err(RuntimeError::new("bad-step", "The step to round to must be more than zero"));
    }
    if let Some(rounded) = round_small(rounding, amount, step) {
        return Ok(rounded);
    }
    let amount = heap.operand(amount);
    let step = heap.operand(step);
    heap.store_number(&(rounding.apply(&(amount / &step)) * step))
}
