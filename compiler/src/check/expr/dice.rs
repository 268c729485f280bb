//! Dice as they are written.

use enfilade_grammar::tree::{self, Die};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::Type;
use enfilade_values::dice::{self, DieStyle};

use crate::check::{Checker, Want};
use crate::program::{DiceOp, Expr, Kind};

impl Checker<'_> {
    pub(super) fn dice(
        &mut self,
        count: Option<&tree::Expr>,
        die: &Die,
        want: &Want,
        span: Span,
    ) -> Expr {
        let count = count.map(|count| self.check(count, &Type::Int));
        let (die, face) = match die {
            Die::Sides(sides) => {
                let die = dice::Die::numbered(
                    &self.types,
                    &mut self.heap,
                    sides.parse().unwrap_or(usize::MAX),
                );
                (self.stored(die, Type::Int.list(), span), Type::Int)
            }
            Die::Faces(faces) => {
                let hint = want
                    .hint()
                    .map(|hint| if let Type::Pool(face) = hint { &**face } else { hint });
                let faces =
                    self.value(faces, &Want::like(hint.map(|face| face.clone().list()).as_ref()));
                self.die(faces, DieStyle::Plain)
            }
        };
        match count {
            _ if face == Type::Error => Expr::error(span),
            None => Expr::new(Kind::Dice(DiceOp::One, face.clone()), [die], face, span),
            Some(count) => {
                Expr::new(Kind::Dice(DiceOp::Roll, face.clone()), [count, die], face.pool(), span)
            }
        }
    }

    /// A die with the items of `faces` on it, and the type of a face.
    pub(in crate::check) fn die(&mut self, faces: Expr, style: DieStyle) -> (Expr, Type) {
        let (faces, span) = (self.listed(faces.clone()), faces.span);
        let text = self.excerpt(span);
        let help = match &faces.ty {
            Type::List(face) if matches!(**face, Type::Range(_)) => {
                "For a range, leave out the square brackets.".into()
            }
            Type::List(face) if face.is_pool() => {
                "A pool cannot be a face. Take its `sum` first.".into()
            }
            Type::List(face) => {
                let face = (**face).clone();
                let ty = faces.ty.clone();
                return (Expr::op(Op::Die(face.clone(), style), [faces], ty, span), face);
            }
            Type::Error => return (faces, Type::Error),
            Type::Int => format!("For a die with that many sides, write `d(1..{text})`."),
            _ => "Write it like `d(0..9)` or `d([2, 3, 3, 4, 4, 5])`.".to_owned(),
        };
        let message =
            format!("A die needs a list or range of faces, but this is {}", self.a(&faces.ty));
        (self.reject(Diagnostic::error("bad-die", message).at(span).help(help)), Type::Error)
    }

    /// Whether the values of `ty` can be counted off one by one.
    pub(in crate::check) fn is_countable(&self, ty: &Type) -> bool {
        *ty != Type::Bool && self.types.orders_by_word(ty)
    }

    /// A range of whole numbers or cases as a list; anything else as it is.
    pub(in crate::check) fn listed(&mut self, value: Expr) -> Expr {
        match &value.ty {
            Type::Range(end) if self.is_countable(end) => {
                let end = (**end).clone();
                let span = value.span;
                Expr::op(Op::List(ListOp::FromRange(end.clone())), [value], end.list(), span)
            }
            _ => value,
        }
    }
}
