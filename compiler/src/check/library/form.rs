//! The types in the library's declarations, which may hold stand-ins.

use enfilade_grammar::tree::{self, TypeKind};
use enfilade_values::Type;

use crate::check::Checker;

/// A type in one of the library's declarations, which may hold stand-ins.
pub enum Form {
    Exact(Type),
    StandIn(StandIn),
    List(Box<Form>),
    Optional(Box<Form>),
    Range(Box<Form>),
    Pool(Box<Form>),
    /// `Item => ...`, with the form of what it gives.
    Function(Box<Form>),
}

/// A type parameter of the library's, such as `Item`, which stands for one type throughout a call.
#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    Item,
    Other,
    Value,
    Amount,
    Ordered,
    Counted,
    Case,
}

/// The type that each stand-in has come to in one call, so far.
#[derive(Default)]
pub struct StandIns([Option<Type>; 7]);

impl StandIns {
    /// The type that `form` is in this call, if its stand-ins are settled.
    pub fn fill(&self, form: &Form) -> Option<Type> {
        match form {
            Form::Exact(ty) => Some(ty.clone()),
            Form::StandIn(which) => self.0[*which as usize].clone(),
            Form::List(item) => self.fill(item).map(Type::list),
            Form::Optional(inner) => self.fill(inner).map(Type::optional),
            Form::Range(end) => self.fill(end).map(Type::range),
            Form::Pool(face) => self.fill(face).map(Type::pool),
            Form::Function(_) => None,
        }
    }
}

impl Form {
    pub fn wants_numbers(&self) -> bool {
        matches!(self, Form::StandIn(StandIn::Amount | StandIn::Ordered | StandIn::Value))
    }

    pub fn describe(&self) -> String {
        let things = |form: &Form| match form {
            Form::StandIn(StandIn::Amount) => " of numbers or measures",
            Form::StandIn(StandIn::Ordered) => " of things that have an order",
            Form::StandIn(StandIn::Counted) => " of whole numbers or cases",
            _ => "",
        };
        match self {
            Form::List(item) => format!("a list{}", things(item)),
            Form::Pool(face) => {
                format!("a pool of dice{}", things(face).replace(" of", " that show"))
            }
            Form::Range(_) => "a range".to_owned(),
            Form::StandIn(StandIn::Amount) => "a number or measure".to_owned(),
            Form::StandIn(StandIn::Case) => {
                "a case of an enum whose cases have no fields".to_owned()
            }
            _ => "a number, measure, case or text".to_owned(),
        }
    }
}

impl Checker<'_> {
    pub(super) fn form(&mut self, written: &tree::Type) -> Form {
        match &written.kind {
            TypeKind::List(item) => Form::List(Box::new(self.form(item))),
            TypeKind::Optional(inner) => Form::Optional(Box::new(self.form(inner))),
            TypeKind::Function(_, result) => Form::Function(Box::new(self.form(result))),
            TypeKind::Named(name, of) => match (name.text.as_str(), of) {
                ("Pool", Some(face)) => Form::Pool(Box::new(self.form(face))),
                ("Range", Some(end)) => Form::Range(Box::new(self.form(end))),
                ("Item", _) => Form::StandIn(StandIn::Item),
                ("Value", _) => Form::StandIn(StandIn::Value),
                ("Other", _) => Form::StandIn(StandIn::Other),
                ("Amount", _) => Form::StandIn(StandIn::Amount),
                ("Ordered", _) => Form::StandIn(StandIn::Ordered),
                ("Counted", _) => Form::StandIn(StandIn::Counted),
                ("Case", _) => Form::StandIn(StandIn::Case),
                _ => Form::Exact(self.ty(written)),
            },
            _ => Form::Exact(self.ty(written)),
        }
    }

    /// Whether a value of type `ty` can be given for `form`. If so, settles or widens its
    /// stand-ins.
    pub(super) fn fits(&self, form: &Form, ty: &Type, stand_ins: &mut StandIns) -> bool {
        match (form, ty) {
            (_, Type::Error) => true,
            (Form::Exact(wanted), _) => self.converts(ty, wanted),
            (Form::StandIn(which), _) => {
                let is_free = matches!(which, StandIn::Item | StandIn::Other);
                self.settle(
                    *which,
                    &if is_free { ty.clone() } else { self.summed_type(ty) },
                    stand_ins,
                )
            }
            (Form::List(inner), Type::List(part))
            | (Form::Range(inner), Type::Range(part))
            | (Form::Pool(inner), Type::Pool(part)) => {
                match &**inner {
                    // The faces of a pool cannot be converted, so they settle the stand-in for
                    // good.
                    Form::StandIn(which) => match &stand_ins.0[*which as usize] {
                        Some(settled) if *settled != Type::Never => {
                            self.converts(part, settled) && (!ty.is_pool() || **part == *settled)
                        }
                        _ => self.settle(*which, part, stand_ins),
                    },
                    other => self.fits(other, part, stand_ins),
                }
            }
            _ => false,
        }
    }

    fn settle(&self, which: StandIn, ty: &Type, stand_ins: &mut StandIns) -> bool {
        let so_far = &mut stand_ins.0[which as usize];
        let Some(joined) = self.join(so_far.as_ref().unwrap_or(ty), ty) else { return false };
        let is_allowed = match which {
            _ if matches!(joined, Type::Error | Type::Never) => true,
            StandIn::Item | StandIn::Other | StandIn::Value => true,
            StandIn::Amount => joined.is_numeric(),
            StandIn::Ordered => self.is_ordered(&joined),
            StandIn::Counted => self.is_countable(&joined),
            StandIn::Case => self.is_countable(&joined) && joined != Type::Int,
        };
        if is_allowed {
            *so_far = Some(joined);
        }
        is_allowed
    }
}
