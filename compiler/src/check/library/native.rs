//! The library functions that are one primitive operation, or a few.

use enfilade_grammar::Span;
use enfilade_grammar::tree::Name;
use enfilade_stdlib::library::{Fold, Generic, PoolFunction};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::number::Rounding;
use enfilade_values::{NONE, Type};

use crate::check::Checker;
use crate::check::expr::negative;
use crate::program::{DiceOp, Expr, Kind};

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
        if let Some(function) = PoolFunction::named(name).filter(|_| first.is_pool()) {
            let op = match function {
                PoolFunction::Read(op) => DiceOp::Read(op),
                PoolFunction::Reroll => DiceOp::Reroll,
                PoolFunction::Explode => DiceOp::Explode,
                PoolFunction::Pooled => unreachable!("`pooled` is checked on its own"),
            };
            return Expr::new(Kind::Dice(op, item), values, result, span);
        }
        let Some(function) = Generic::named(name) else {
            unreachable!("the library declares `{name}`, and a test sees that it is bound")
        };
        let int = |number| Expr::constant(number, Type::Int, span);
        let mut steps = Vec::new();
        let op = match function {
            Generic::Min if values.len() == 1 => {
                return self.fold(values.remove(0), Fold::MinBy, span, |_, item| item);
            }
            Generic::Max if values.len() == 1 => {
                return self.fold(values.remove(0), Fold::MaxBy, span, |_, item| item);
            }
            Generic::Sum => return self.fold(values.remove(0), Fold::Sum, span, |_, item| item),
            Generic::Count => {
                let [items, range] = [0, 1].map(|at| self.hold(values[at].clone(), &mut steps));
                let is_within = |_: &mut Self, value| Expr::test(Op::Within(item), value, range);
                return self.fold(items, Fold::Count, span, is_within).after(steps);
            }
            Generic::Min | Generic::Max => {
                let op = if function == Generic::Min { Op::Min(first) } else { Op::Max(first) };
                let pick = |a, b| Expr::op(op.clone(), [a, b], result.clone(), span);
                return values.into_iter().reduce(pick).unwrap_or_default();
            }
            Generic::Clamp => Op::Clamp(first),
            Generic::Abs => {
                let amount = self.hold(values.remove(0), &mut steps);
                values = vec![amount.clone(), negative(amount, span)];
                Op::Max(first)
            }
            Generic::Even | Generic::Odd => {
                let rest = Expr::op(Op::Remainder, [values.remove(0), int(2)], Type::Int, span);
                values = vec![rest, int((function == Generic::Odd).into())];
                Op::Equal
            }
            Generic::Remainder => Op::Remainder,
            Generic::Round(rounding) => return self.round(rounding, values, result, span),
            Generic::Shift => Op::Shift(if let Type::Enum(id) = first {
                self.types.enums[id].cases.len()
            } else {
                1
            }),
            Generic::Size if self.count_secret(&mut values[0]) => return values.remove(0).at(span),
            Generic::Size => Op::List(ListOp::Size),
            Generic::Shuffled => return self.shuffled(values.remove(0), span),
            Generic::Contains => Op::List(ListOp::Contains),
            Generic::Take => Op::List(ListOp::Take),
            Generic::Reversed => Op::List(ListOp::Reverse),
            Generic::Sorted => Op::List(ListOp::Sort(item)),
            Generic::First | Generic::Last => {
                let list = self.hold(values.remove(0), &mut steps);
                let size = Expr { span, ..list.clone().size() };
                let place = if function == Generic::First { int(1) } else { size.clone() };
                let found = self
                    .convert(Expr::op(Op::List(ListOp::Item), [list, place], item, span), &result);
                return Expr::test(Op::Equal, size, int(0))
                    .choose(Expr::constant(NONE, result, span), found)
                    .after(steps);
            }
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
