//! The implicit conversions, and what to say when there is none.

use enfilade_grammar::Diagnostic;
use enfilade_stdlib::dice::PoolOp;
use enfilade_stdlib::{NONE, Op, Type};

use super::Checker;
use super::library::Fold;
use crate::program::{DiceOp, Expr, Kind};

impl Checker<'_> {
    /// A pool of numbers as its sum; anything else as it is.
    pub(super) fn summed(&mut self, value: Expr) -> Expr {
        match &value.ty {
            Type::Pool(face) if face.is_numeric() => {
                let (face, span) = ((**face).clone(), value.span);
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
    }

    /// `value` as a `declared`, checked against any bounds in that type.
    pub(super) fn convert(&mut self, value: Expr, declared: &Type) -> Expr {
        self.convert_for(value, declared, "The value")
    }

    /// As [`Checker::convert`]; `what` is the thing being given a value.
    pub(super) fn convert_for(&mut self, value: Expr, declared: &Type, what: &str) -> Expr {
        let (ty, span) = (declared.unbounded(), value.span);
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
        let (from, span) = (value.ty.clone(), value.span);
        Ok(match (&from, to) {
            _ if from == Type::Never || from == Type::Error => value,
            _ if same_words(&from, to) => value.typed(to.clone()),
            (_, Type::Pool(face)) if **face == from && is_one_die(&value) => {
                value.parts.insert(0, Expr::constant(1, Type::Int, span));
                Expr::new(Kind::Dice(DiceOp::Roll, from), value.parts, to.clone(), span)
            }
            _ if !self.converts(&from, to) => return Err(Box::new(value)),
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
            (Type::List(own), Type::List(item)) if self.summed_type(own) != **own => {
                self.fold(value, Fold::Map, span, |checker, each| checker.convert(each, item))
            }
            _ => return Err(Box::new(value)),
        })
    }

    pub(super) fn mismatch(&self, value: &Expr, wanted: &Type) -> Diagnostic {
        let message = format!("I need {} here, but this is {}", self.a(wanted), self.a(&value.ty));
        Diagnostic::error("wrong-type", message)
            .at(value.span)
            .maybe_help(self.remedy(value, wanted))
    }

    /// How to turn `value` into a `wanted`.
    pub(super) fn remedy(&self, value: &Expr, wanted: &Type) -> Option<String> {
        let text = self.excerpt(value.span);
        let is_one_piece = !text.split('(').next().unwrap_or_default().contains(' ')
            && (text.ends_with(')') || !text.contains(' '));
        let bracketed = if is_one_piece { text.clone() } else { format!("({text})") };
        let digits = text.trim_end_matches(|c: char| !c.is_ascii_digit());
        let unit = |ty: &Type| {
            let Type::Measure(dimension) = ty else { return None };
            let measure = &self.types.measures[dimension.kind()?];
            Some(measure.units[measure.shown_in.first().copied().unwrap_or(0)].name.clone())
        };
        Some(match (&self.summed_type(&value.ty), wanted.present()) {
            (Type::Nothing, _) => {
                "End with the value to give, and give every `if` an `else`.".to_owned()
            }
            (Type::Optional(inner), _) if **inner == Type::Never => {
                format!("To allow `none`, declare the type as `{}?`.", self.types.name(wanted))
            }
            (Type::Optional(_), _) if !matches!(wanted, Type::Optional(_)) => {
                format!("Say what happens when it is `none`: `({bracketed} otherwise ...)`.")
            }
            (Type::Number, Type::Int) => format!(
                "Say how to round it: `round_down({text})`, `round_up({text})` or `round({text})`."
            ),
            (Type::Int | Type::Number, Type::Measure(_)) => {
                let gap = if text.parse::<f64>().is_ok() { "" } else { " " };
                format!("Give it a unit, as in `{bracketed}{gap}{}`.", unit(wanted.present())?)
            }
            (Type::Measure(_), Type::Int | Type::Number) if digits.parse::<f64>().is_ok() => {
                format!("Leave out the unit: `{digits}`.")
            }
            (from @ Type::Measure(_), to @ (Type::Int | Type::Number)) => {
                let bare = format!("{bracketed} / 1{}", unit(from)?);
                format!("For a bare number, divide by a unit: `{}`.", if *to == Type::Int { format!("round({bare})") } else { bare })
            }
            (Type::Range(from), Type::Range(to)) if !from.is_fraction() && to.is_fraction() => {
                let (number, rest) = text.split_at(digits.len());
                format!("Give it a unit, as in `{number}{}{rest}`.", unit(to)?)
            }
            (from @ Type::Measure(_), to @ Type::Measure(_))
                => {
                let (converted, unit) = (format!("({bracketed} as {})", self.types.name(to)), unit(from).and(unit(to))?);
                match self.has_scale(from, to) {
                    true => format!("Convert it by the game's scale: `{converted}`."),
                    false => format!("Give it in `{unit}`, or declare a `scale` and write `{converted}`."),
                }
            }
            (from, Type::Range(end)) if from.is_numeric() && self.converts(from, end) => {
                format!(
                    "Say which you mean: `exactly {bracketed}`, `{bracketed}+` or `up to {bracketed}`."
                )
            }
            (Type::Int | Type::Number, Type::Bool) => {
                format!("Compare it with something, as in `{text} > 0`.")
            }
            (Type::Bool, Type::Int | Type::Number) => {
                format!("Write `if {text} {{ 1 }} else {{ 0 }}`.")
            }
            (from, Type::List(item)) if self.converts(from, item) => {
                format!("For a list of one, write `[{text}]`.")
            }
            (Type::Int, Type::Pool(_)) if matches!(value.kind, Kind::Op(Op::Whole(_))) => {
                "Arithmetic adds the dice up. To modify each die, change the score that it needs.".to_owned()
            }
            (Type::Int | Type::Enum(_), Type::Pool(face)) if value.ty == **face => {
                "To keep dice as a pool, roll them with a count, as in `1d6`, and name them with `let`.".to_owned()
            }
            (Type::Tuple(_), to) if to.is_numeric() => "Take a tuple apart with `let (a, b) = ...`.".to_owned(),
            (Type::List(item), to) if self.converts(item, to) => "For one item, write `items[1]`. To look for one, use `contains`.".to_owned(),
            (Type::Range(_), to) if to.is_numeric() => {
                format!("To test against a range, write `... is {text}`.")
            }
            (_, Type::Enum(id)) if self.types.enums[*id].position(&text).is_some() => {
                format!("For the case, write `{}.{text}`.", self.types.enums[*id].name)
            }
            _ => return None,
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
        || (std::mem::discriminant(from) == std::mem::discriminant(to)
            && !from.parts().is_empty()
            && from.parts().len() == to.parts().len()
            && from.parts().iter().zip(to.parts()).all(|(from, to)| same_words(from, to)))
}
