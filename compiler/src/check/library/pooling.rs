//! Pools of mixed dice: `pooled`, and a list of rolls where a pool is wanted.

use enfilade_grammar::tree::Name;
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{Generic, PoolFunction};
use enfilade_stdlib::{ListOp, Op, PoolOp};
use enfilade_values::Type;

use crate::check::expr::{Argument, Value};
use crate::check::{Checker, Want};
use crate::program::{DiceOp, Expr, Kind};

/// An item of a written list that is several dice, and so could be meant as their total or as each of them.
#[derive(Clone, Copy)]
pub struct Several {
    item: Span,
    list: Span,
    /// Whether other items are other dice.
    is_mixed: bool,
}

/// `item`, or the pool that it is the sum of without saying so.
fn as_written(item: &Expr) -> &Expr {
    match (&item.kind, &item.parts[..]) {
        (Kind::Dice(DiceOp::Read(PoolOp::Sum), _), [pool]) if pool.span == item.span => pool,
        _ => item,
    }
}

fn is_several(item: &Expr) -> bool {
    let is_one_die = matches!(item.kind, Kind::Dice(DiceOp::Roll, _))
        && matches!(item.parts[0].kind, Kind::Const(1));
    item.ty.is_pool() && !is_one_die
}

/// Whether the function called `name` takes a list as the pool of its items. The others have a form for lists, or roll
/// again.
pub fn pools_a_list(name: &Name) -> bool {
    use PoolOp::{Count, Size, Sorted, Sum};
    matches!(PoolFunction::named(&name.text), Some(PoolFunction::Read(op)) if !matches!(op, Sum | Size | Count | Sorted))
}

impl Checker<'_> {
    pub(in crate::check) fn several_in(&self, list: &Expr) -> Option<Several> {
        if let Some(local) = list.local_read() {
            return self.scope.locals[local].several;
        }
        let (Kind::Op(Op::Build), Type::List(_)) = (&list.kind, &list.ty) else { return None };
        let items = || list.parts.iter().map(as_written);
        let several = items().find(|item| is_several(item))?;
        let is_rolled =
            |item: &Expr| item.ty.is_pool() || matches!(item.kind, Kind::Dice(DiceOp::One, _));
        let is_another = |item: &Expr| {
            is_rolled(item) && self.files.slice(item.span) != self.files.slice(several.span)
        };
        Some(Several {
            item: several.span,
            list: list.span,
            is_mixed: is_rolled(several) && items().any(is_another),
        })
    }

    fn two_readings(&mut self, name: &Name, several: Several) {
        let dice = self.excerpt(several.item);
        let all = self.excerpt(Span {
            start: several.list.start + 1,
            end: several.list.end - 1,
            ..several.list
        });
        let message = format!(
            "It is not clear whether `{}` takes `{dice}` as one total, or die by die",
            name.text
        );
        let help = format!(
            "For its total, write `{dice}.sum`. For each of its dice, write `pooled({all})`."
        );
        self.report(Diagnostic::objection("mixed-dice", message).at(several.item).help(help));
    }

    /// `[2d6, 1d8].sorted`
    pub(super) fn object_to_totals(&mut self, name: &Name, list: &Expr) {
        let reads_dice =
            matches!(Generic::named(&name.text), Some(Generic::Sorted | Generic::Count));
        if let Some(several) = self.several_in(list).filter(|it| reads_dice && it.is_mixed) {
            self.two_readings(name, several);
        }
    }

    /// A list with one face for each die.
    fn faces_in(&mut self, name: &Name, list: Expr) -> Expr {
        let is_written_out = matches!(list.kind, Kind::Op(Op::Build));
        if let Some(several) = self.several_in(&list) {
            self.two_readings(name, several);
        } else if !is_written_out && list.ty.parts()[0].is_pool() {
            let message = format!(
                "It is not clear whether `{}` takes each of these pools as one total, or die by die",
                name.text
            );
            let text = self.excerpt(list.span);
            self.report(Diagnostic::objection("mixed-dice", message).at(list.span).help(format!(
                "For totals, write `{text}.map(pool => pool.sum)`. For their dice, write `{text}.flat_map(pool => pool.sorted)`."
            )));
        }
        let ty = self.summed_type(&list.ty);
        self.convert(list, &ty)
    }

    pub(super) fn list_as_pool(&mut self, name: &Name, list: Expr) -> Expr {
        let faces = self.faces_in(name, list);
        pool_of(faces)
    }

    /// Takes any number of inputs, as no declaration can say.
    pub(super) fn pooled(&mut self, name: &Name, arguments: Vec<Argument>, span: Span) -> Expr {
        let mut lists = Vec::new();
        let mut ty = Type::Never.list();
        for argument in arguments {
            if let Some(label) = argument.label {
                let error = Diagnostic::error(
                    "wrong-inputs",
                    format!("The inputs of `{}` have no names", name.text),
                );
                self.report(error.at(label.span));
            }
            let value = match argument.value {
                Value::Written(written) => self.value(
                    written,
                    &Want::like(ty.parts().first().filter(|it| **it != Type::Never)),
                ),
                Value::Checked(value) => value,
            };
            let list = match &value.ty {
                Type::Error => return Expr::error(span),
                Type::Pool(_) => self.faces_of(value),
                Type::List(_) => self.faces_in(name, value),
                face => Expr::op(Op::Build, [value.clone()], face.clone().list(), value.span),
            };
            let empty = Type::Never.list();
            if ty != empty && list.ty != empty && list.ty != ty {
                let message = format!(
                    "These dice show {}, but those before them show {}",
                    self.a(&list.ty.parts()[0]),
                    self.a(&ty.parts()[0])
                );
                return self.reject(Diagnostic::error("wrong-type", message).at(list.span));
            }
            ty = if ty == empty { list.ty.clone() } else { ty };
            lists.push(list);
        }
        let join = |all, more| Expr::op(Op::List(ListOp::Join), [all, more], ty.clone(), span);
        match lists.into_iter().reduce(join) {
            Some(faces) => pool_of(faces.at(span)),
            None => {
                let error =
                    Diagnostic::error("wrong-inputs", format!("`{}` needs some dice", name.text));
                self.reject(error.at(span).help(format!("Write it like `{}(2d6, d8)`.", name.text)))
            }
        }
    }
}

fn pool_of(faces: Expr) -> Expr {
    let (ty, span) = (faces.ty.clone(), faces.span);
    let Type::List(face) = &ty else { return faces };
    let sorted = Expr::op(Op::List(ListOp::Sort((**face).clone())), [faces], ty.clone(), span);
    Expr::op(Op::Pooled, [sorted], Type::Pool(face.clone()), span)
}
