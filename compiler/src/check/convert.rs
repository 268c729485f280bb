//! The implicit conversions.

use enfilade_stdlib::library::{Fold, LibraryRule};
use enfilade_stdlib::{Op, PoolOp};
use enfilade_values::{NONE, Type};

use super::Checker;
use crate::program::{DiceOp, Expr, Kind};

impl Checker<'_> {
    /// A pool of numbers as its sum; anything else as it is.
    pub(super) fn summed(&mut self, value: Expr) -> Expr {
        match &value.ty {
            Type::Pool(face) if face.is_numeric() => {
                let face = (**face).clone();
                let span = value.span;
                Expr::new(Kind::Dice(DiceOp::Read(PoolOp::Sum), face.clone()), [value], face, span)
            }
            _ => value,
        }
    }

    /// A pool as the list of its faces; anything else as it is.
    pub(super) fn faces_of(&mut self, value: Expr) -> Expr {
        let (Type::Pool(face), span) = (value.ty.clone(), value.span) else { return value };
        Expr::new(
            Kind::Dice(DiceOp::Read(PoolOp::Sorted), (*face).clone()),
            [value],
            Type::List(face),
            span,
        )
    }

    /// The type in which a value is compared or reported.
    pub(super) fn summed_type(&self, ty: &Type) -> Type {
        match ty {
            Type::Pool(face) if face.is_numeric() => (**face).clone(),
            Type::Tuple(_) | Type::List(_) | Type::Optional(_) => {
                ty.map_parts(|part| self.summed_type(part))
            }
            _ => ty.clone(),
        }
    }

    /// The narrowest type that both convert to.
    pub(super) fn join(&self, a: &Type, b: &Type) -> Option<Type> {
        use Type::*;
        Some(match (a, b) {
            _ if a == b => a.clone(),
            (Error, _) | (_, Error) => Error,
            (Never, other) | (other, Never) => other.clone(),
            (Optional(_), _) | (_, Optional(_)) if *a != Nothing && *b != Nothing => {
                self.join(a.present(), b.present())?.optional()
            }
            (Pool(face), other) | (other, Pool(face)) if face.is_numeric() => {
                self.join(face, other)?
            }
            (Int, Number) | (Number, Int) => Number,
            (Unit(_), Unit(_)) => Unit(None),
            (List(a), List(b)) => self.join(a, b)?.list(),
            (Range(a), Range(b)) => {
                // The ends of a range can be widened to Numbers or made optional, and no more.
                let end = self.join(a, b)?;
                let becomes = |own: &Type| {
                    same_words(own, &end) || own == end.present() || (*own == Int && end == Number)
                };
                (becomes(a) && becomes(b)).then_some(())?;
                end.range()
            }
            (Tuple(a), Tuple(b)) if a.len() == b.len() => {
                Tuple(a.iter().zip(b.iter()).map(|(a, b)| self.join(a, b)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// Whether [`Checker::convert`] would accept some value of type `from`.
    pub(super) fn converts(&self, from: &Type, to: &Type) -> bool {
        let to = to.unbounded();
        self.join(from, &to).is_some_and(|joined| joined == to || joined == Type::Error)
            || self.has_footprint(from, to.present())
            || self.is_listed_as(from, to.present())
            || matches!((from, to.present()), (Type::Unit(_), Type::Hex))
            || self.lists_footprints(from, to.present())
    }

    /// Whether `to` is a list of footprints, and `from` one of units or points.
    fn lists_footprints(&self, from: &Type, to: &Type) -> bool {
        matches!((from, to), (Type::List(own), Type::List(item)) if self.has_footprint(own, item))
    }

    /// Whether `from` is a range whose items, counted off, make a `to`.
    fn is_listed_as(&self, from: &Type, to: &Type) -> bool {
        matches!((from, to), (Type::Range(end), Type::List(item)) if end == item && self.is_countable(end))
    }

    /// `value` as a `declared`, checked against any bounds in that type.
    pub(super) fn convert(&mut self, value: Expr, declared: &Type) -> Expr {
        self.convert_for(value, declared, "The value")
    }

    /// As [`Checker::convert`]; `what` is the thing being given a value.
    pub(super) fn convert_for(&mut self, value: Expr, declared: &Type, what: &str) -> Expr {
        let ty = declared.unbounded();
        let span = value.span;
        let value = match self.try_convert(value, &ty) {
            Ok(value) => value,
            Err(value) => return self.reject(self.mismatch(&value, &ty)),
        };
        if ty == *declared || value.ty == Type::Never {
            return value;
        }
        let is_plain = value.is_plain();
        let checked =
            Expr::op(Op::CheckBounds(declared.clone(), what.to_owned()), [value], ty, span);
        if is_plain && let Err(why) = self.evaluate(&checked) {
            self.not_constant(why, what);
            return Expr::error(span);
        }
        checked
    }

    fn try_convert(&mut self, mut value: Expr, to: &Type) -> Result<Expr, Box<Expr>> {
        let from = value.ty.clone();
        let span = value.span;
        Ok(match (&from, to) {
            _ if from == Type::Never || from == Type::Error => value,
            _ if same_words(&from, to) => value.typed(to.clone()),
            (_, Type::Pool(face)) if **face == from && is_one_die(&value) => {
                value.parts.insert(0, Expr::constant(1, Type::Int, span));
                Expr::new(Kind::Dice(DiceOp::Roll, from), value.parts, to.clone(), span)
            }
            _ if !self.converts(&from, to) => return Err(Box::new(value)),
            _ if self.has_footprint(&from, to) => self.footprint_of(value),
            (Type::Unit(_), Type::Hex) => self.call_library(LibraryRule::HexOf, [value], span),
            (Type::Optional(inner), Type::Optional(_)) => {
                let mut steps = Vec::new();
                let held = self.hold(value, &mut steps);
                let present = self.try_convert(held.clone().typed((**inner).clone()), to)?;
                held.is_none().choose(Expr::constant(NONE, to.clone(), span), present).after(steps)
            }
            (_, Type::Optional(inner)) => {
                let present = self.try_convert(value, inner)?;
                // An operation even where the word stays the same, so that a pool is dealt first.
                let op = if **inner == Type::Int { Op::ToOptional } else { Op::Same };
                Expr::op(op, [present], to.clone(), span)
            }
            (Type::Pool(_), _) => {
                let sum = self.summed(value);
                self.try_convert(sum, to)?
            }
            (Type::Int, Type::Number) => Expr::op(Op::ToNumber, [value], Type::Number, span),
            (Type::Range(_), Type::List(_)) => self.listed(value),
            (Type::Range(_), Type::Range(end)) if **end == Type::Number => {
                Expr::op(Op::WidenRange, [value], to.clone(), span)
            }
            (Type::Range(_), _) => value.typed(to.clone()),
            (Type::Tuple(from), Type::Tuple(wanted)) => {
                let mut steps = Vec::new();
                let held = self.hold(value, &mut steps);
                let parts =
                    from.iter().zip(wanted.iter()).enumerate().map(|(index, (from, to))| {
                        self.try_convert(held.clone().part(index, from.clone()), to)
                    });
                let parts = parts.collect::<Result<Vec<_>, _>>()?;
                Expr::op(Op::Build, parts, to.clone(), span).after(steps)
            }
            (Type::List(_), Type::List(item)) if matches!(value.kind, Kind::Op(Op::Build)) => {
                let items = value.parts.into_iter().map(|part| self.try_convert(part, item));
                Expr::op(Op::Build, items.collect::<Result<Vec<_>, _>>()?, to.clone(), span)
            }
            (Type::List(own), Type::List(item))
                if self.summed_type(own) != **own || self.lists_footprints(&from, to) =>
            {
                self.fold(value, Fold::Map, span, |checker, each| checker.convert(each, item))
            }
            _ => return Err(Box::new(value)),
        })
    }
}

/// A die written without a count, which is a pool of one where a pool is wanted.
pub fn is_one_die(value: &Expr) -> bool {
    matches!(value.kind, Kind::Dice(DiceOp::One, _))
}

/// Whether every `from` is already a `to`, word for word.
fn same_words(from: &Type, to: &Type) -> bool {
    from == to
        || matches!((from, to), (Type::Never | Type::Error, _) | (_, Type::Error))
        || matches!((from, to), (Type::Unit(_), Type::Unit(None)))
        || (std::mem::discriminant(from) == std::mem::discriminant(to)
            && !from.parts().is_empty()
            && from.parts().len() == to.parts().len()
            && from.parts().iter().zip(to.parts()).all(|(from, to)| same_words(from, to)))
}
