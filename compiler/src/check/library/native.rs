//! The library functions that are one primitive operation, or a few.

use enfilade_grammar::Span;
use enfilade_grammar::tree::Name;
use enfilade_stdlib::dice::PoolOp;
use enfilade_stdlib::number::Rounding;
use enfilade_stdlib::{ListOp, NONE, Op, Type};

use super::lists::Fold;
use crate::check::Checker;
use crate::check::expr::negative;
use crate::program::{DiceOp, Expr, Kind};

fn pool_op(name: &str) -> Option<DiceOp> {
    Some(DiceOp::Read(match name {
        "reroll" => return Some(DiceOp::Reroll),
        "explode" => return Some(DiceOp::Explode),
        "sum" => PoolOp::Sum,
        "size" => PoolOp::Size,
        "count" => PoolOp::Count,
        "keep" => PoolOp::Keep,
        "drop" => PoolOp::Drop,
        "sorted" => PoolOp::Sorted,
        "highest" => PoolOp::Highest,
        "lowest" => PoolOp::Lowest,
        "drop_highest" => PoolOp::DropHighest,
        "drop_lowest" => PoolOp::DropLowest,
        "largest_set" => PoolOp::LargestSet,
        "longest_run" => PoolOp::LongestRun,
        "pair_off" => PoolOp::PairOff,
        _ => return None,
    }))
}

impl Checker<'_> {
    /// `values` fit the declaration, so the name and the first one's type say which function it is.
    pub(super) fn native(
        &mut self,
        name: &Name,
        mut values: Vec<Expr>,
        result: Type,
        span: Span,
    ) -> Expr {
        let first = values[0].ty.clone();
        let item = first.parts().first().cloned().unwrap_or(Type::Never);
        let name = name.text.as_str();
        if let Some(op) = pool_op(name).filter(|_| first.is_pool()) {
            return Expr::new(Kind::Dice(op, item), values, result, span);
        }
        let int = |number| Expr::constant(number, Type::Int, span);
        let mut steps = Vec::new();
        let op = match (name, values.len()) {
            ("min", 1) => return self.fold(values.remove(0), Fold::MinBy, span, |_, item| item),
            ("max", 1) => return self.fold(values.remove(0), Fold::MaxBy, span, |_, item| item),
            ("sum", _) => return self.fold(values.remove(0), Fold::Sum, span, |_, item| item),
            ("count", _) => {
                let [items, range] = [0, 1].map(|at| self.hold(values[at].clone(), &mut steps));
                let is_within = |_: &mut Self, value| Expr::test(Op::Within(item), value, range);
                return self.fold(items, Fold::Count, span, is_within).after(steps);
            }
            ("min" | "max", _) => {
                let op = if name == "min" { Op::Min(first) } else { Op::Max(first) };
                let pick = |a, b| Expr::op(op.clone(), [a, b], result.clone(), span);
                return values.into_iter().reduce(pick).unwrap_or_default();
            }
            ("clamp", _) => Op::Clamp(first),
            ("abs", _) => {
                let amount = self.hold(values.remove(0), &mut steps);
                values = vec![amount.clone(), negative(amount, span)];
                Op::Max(first)
            }
            ("even" | "odd", _) => {
                let rest = Expr::op(Op::Remainder, [values.remove(0), int(2)], Type::Int, span);
                values = vec![rest, int((name == "odd").into())];
                Op::Equal
            }
            ("remainder", _) => Op::Remainder,
            ("round", _) => return self.round(Rounding::Nearest, values, result, span),
            ("round_up", _) => return self.round(Rounding::Up, values, result, span),
            ("round_down", _) => return self.round(Rounding::Down, values, result, span),
            ("shift", _) => Op::Shift(if let Type::Enum(id) = first {
                self.types.enums[id].cases.len()
            } else {
                1
            }),
            ("size", _) => Op::List(ListOp::Size),
            ("contains", _) => Op::List(ListOp::Contains),
            ("take", _) => Op::List(ListOp::Take),
            ("reversed", _) => Op::List(ListOp::Reverse),
            ("sorted", _) => Op::List(ListOp::Sort(item)),
            ("first" | "last", _) => {
                let list = self.hold(values.remove(0), &mut steps);
                let size = Expr::op(Op::List(ListOp::Size), [list.clone()], Type::Int, span);
                let place = if name == "first" { int(1) } else { size.clone() };
                let found = self
                    .convert(Expr::op(Op::List(ListOp::Item), [list, place], item, span), &result);
                return Expr::test(Op::Equal, size, int(0))
                    .choose(Expr::constant(NONE, result, span), found)
                    .after(steps);
            }
            _ => unreachable!("the library declares `{name}`, and its own examples call it"),
        };
        Expr::op(op, values, result, span).after(steps)
    }

    fn round(&mut self, rounding: Rounding, values: Vec<Expr>, result: Type, span: Span) -> Expr {
        match (values.len(), &result) {
            (1, _) => Expr::op(Op::Round(rounding), values, result, span),
            (_, Type::Int) => {
                let values: Vec<Expr> =
                    values.into_iter().map(|value| self.convert(value, &Type::Number)).collect();
                let rounded = Expr::op(Op::RoundToStep(rounding), values, Type::Number, span);
                Expr::op(Op::Round(rounding), [rounded], result, span)
            }
            _ => Expr::op(Op::RoundToStep(rounding), values, result, span),
        }
    }
}
