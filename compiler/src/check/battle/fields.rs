//! Reading and changing the fields of a unit, and keeping its secrets.

use enfilade_grammar::suggest::{did_you_mean, guess_or_list};
use enfilade_grammar::tree::{self, ExprKind, Name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{LibraryRule, LibraryValue};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::{Type, UnitPart};

use super::Hook;
use super::secrets::mark;
use crate::check::constant::Constant;
use crate::check::{Checker, Global, Want};
use crate::index::BUILT_IN_FIELDS;
use crate::program::{Expr, Kind, Secrecy, Variable};

/// The library's rule that reads a built-in field. `name` has none, since it is part of the unit.
fn reader_of(field: &str) -> Option<LibraryRule> {
    Some(match field {
        "hex" => LibraryRule::HexOf,
        "side" => LibraryRule::SideOf,
        "parent" => LibraryRule::ParentOf,
        "position" => LibraryRule::PositionOf,
        "facing" => LibraryRule::FacingOf,
        "footprint" => LibraryRule::FootprintOf,
        "in_play" => LibraryRule::InPlayOf,
        "on_table" => LibraryRule::OnTableOf,
        _ => return None,
    })
}

/// A field that can be assigned. The unit is read several times, so it must have no effects.
pub enum FieldOf {
    Parent(Expr),
    Declared(Expr, usize, usize),
}

impl Checker<'_> {
    /// The kind of `unit`, and the place among its fields of the one called `name`.
    fn declared_field(&self, unit: &Type, name: &str) -> Option<(usize, usize)> {
        let Type::Unit(Some(kind)) = *unit.present() else { return None };
        Some((kind, self.battle.kinds[kind].field(name)?))
    }

    pub(super) fn field_type(&mut self, kind: usize, field: usize) -> Type {
        let signature = self.signature(self.battle.kinds[kind].item);
        signature.parameters.get(field).map_or(Type::Error, |field| field.ty.clone())
    }

    /// The list in the game's state that has an `item` for each unit of a kind.
    pub(super) fn column(&mut self, column: Global, item: Type, span: Span) -> (Variable, Expr) {
        let empty = self.heap.list(&[]).unwrap_or_default();
        let variable = Variable::Global(self.globals.insert_full(column, empty).0);
        (variable, Expr::new(Kind::Get(variable), [], item.list(), span))
    }

    fn read_cell(&mut self, column: Global, unit: &Expr, ty: Type, span: Span) -> Expr {
        let all = self.column(column, ty.clone(), span).1;
        Expr::op(Op::List(ListOp::Item), [all, row_of(unit)], ty, span)
    }

    /// `value` must have no effects.
    fn write_cell(&mut self, column: Global, unit: &Expr, value: Expr, span: Span) -> Expr {
        let (variable, all) = self.column(column, value.ty.clone(), span);
        let ty = all.ty.clone();
        let changed = Expr::op(Op::List(ListOp::WithItem), [all, row_of(unit), value], ty, span);
        Expr::statement(Kind::Set(variable), [changed], span)
    }

    /// `None` unless `unit` is a unit with such a field.
    pub(in crate::check) fn unit_field(
        &mut self,
        unit: Expr,
        name: &Name,
        span: Span,
    ) -> Option<Expr> {
        let (text, declared) = (name.text.as_str(), self.declared_field(&unit.ty, &name.text));
        if !matches!(unit.ty.present(), Type::Unit(_))
            || (declared.is_none() && !BUILT_IN_FIELDS.contains(&text))
        {
            return None;
        }
        if let Type::Optional(present) = &unit.ty {
            return Some(self.reject(self.mismatch(&unit, present)));
        }
        let Some((kind, field)) = declared else {
            return Some(match reader_of(text) {
                Some(reader) => self.call_library(reader, [unit], span),
                None => unit.part(UnitPart::Name as usize, Type::Text).at(span),
            });
        };
        let mut steps = Vec::new();
        let unit = self.hold(unit, &mut steps);
        let value = match self.battle.kinds[kind].fields[field].is_secret {
            true => self.as_seen(&unit, kind, field, span),
            false => self.true_value(&unit, kind, field, span),
        };
        Some(value.after(steps))
    }

    pub(super) fn true_value(
        &mut self,
        unit: &Expr,
        kind: usize,
        field: usize,
        span: Span,
    ) -> Expr {
        let ty = self.field_type(kind, field).unbounded();
        match self.battle.kinds[kind].part(field) {
            Some(part) => unit.clone().part(part, ty).at(span),
            None => self.read_cell(Global::Column(kind, field), unit, ty, span),
        }
    }

    pub(super) fn is_revealed(
        &mut self,
        unit: &Expr,
        kind: usize,
        field: usize,
        span: Span,
    ) -> Expr {
        self.read_cell(Global::Revealed(kind, field), unit, Type::Bool, span)
    }

    /// A secret, as it reads to whoever is weighing a decision.
    fn as_seen(&mut self, unit: &Expr, kind: usize, field: usize, span: Span) -> Expr {
        let value = self.true_value(unit, kind, field, span);
        let viewer = self.library_value(LibraryValue::Viewer, span);
        let side = unit.clone().part(UnitPart::Side as usize, viewer.ty.clone());
        let may_look = viewer.clone().is_none().or(Expr::test(Op::Equal, viewer, side.clone()));
        let looked_at = value.clone().after([mark(Secrecy::Read(field), [unit.clone()], span)]);
        let unrevealed = may_look.choose(looked_at, self.disguise(kind, field, span));
        self.is_revealed(unit, kind, field, span).choose(value, unrevealed)
    }

    /// What a secret reads as to the other sides.
    pub(super) fn disguise(&mut self, kind: usize, field: usize, span: Span) -> Expr {
        self.default_of_secret(kind, field).map_or(Expr::error(span), |value| value.at(span))
    }

    pub(super) fn default_of_secret(&mut self, kind: usize, field: usize) -> Option<Constant> {
        let written = &self.battle.kinds[kind].fields[field].field;
        let Some(default) = &written.default else {
            let error = Diagnostic::error("bad-secret", "A secret field needs a default");
            let help =
                "It is what the other side supposes, as in `secret var order: Order = hold`.";
            self.report(error.at(written.name.span).help(help));
            return None;
        };
        let want = Want::Exactly(self.field_type(kind, field));
        self.constant(default, &want, "The default of a secret field")
    }

    /// `reveal(unit.order)`.
    pub(super) fn reveal(&mut self, written: Option<&tree::Expr>, span: Span) -> Expr {
        if let Some(done) = written.and_then(|written| self.reveal_name(written, span)) {
            return done;
        }
        let mut steps = Vec::new();
        let message =
            "`reveal` needs a secret field of a unit, a `secret var`, or a name from a `let`";
        let error = Diagnostic::error("bad-secret", message).at(span);
        let Some(ExprKind::Field(unit, name)) = written.map(|written| &written.unbracketed().kind)
        else {
            return self.reject(error.help("Write it like `reveal(regiment.order)`."));
        };
        let unit = self.value(unit, &Want::Anything);
        let unit = self.hold(unit, &mut steps);
        self.note_field(&unit.ty, name);
        let found = self.declared_field(&unit.ty, &name.text);
        let found = found.filter(|&(kind, field)| self.battle.kinds[kind].fields[field].is_secret);
        let (kind, field, seen) = match (found, self.unit_field(unit.clone(), name, span)) {
            (Some((kind, field)), Some(seen)) => (kind, field, seen),
            _ if unit.ty == Type::Error => return unit,
            _ => {
                return self
                    .reject(error.help("Declare it like `secret var order: Order = hold`."));
            }
        };
        // Inside a side's `chance`, revealing a secret must not be a way to learn it.
        let seen = self.hold(seen.quiet(), &mut steps);
        steps.push(self.write_cell(Global::Column(kind, field), &unit, seen, span));
        steps.push(mark(Secrecy::Reveal(field), [unit.clone()], span));
        self.write_cell(Global::Revealed(kind, field), &unit, Expr::truth(true, span), span)
            .after(steps)
    }

    /// In a line of a `unit`: `self`, or a field named bare. Also gives where it is declared.
    pub(in crate::check) fn own_field(&mut self, name: &Name) -> Option<(Expr, Span)> {
        let unit = self.scope.get(self.scope.this?, name.span);
        let declared = self.declared_field(&unit.ty, &name.text);
        let at = declared.map_or(name.span, |(kind, field)| {
            self.battle.kinds[kind].fields[field].field.name.span
        });
        Some((if name.text == "self" { unit } else { self.unit_field(unit, name, name.span)? }, at))
    }

    pub(in crate::check) fn is_own_field(&self, name: &str) -> bool {
        self.scope.this.is_some_and(|this| {
            self.declared_field(&self.scope.locals[this].declared, name).is_some()
        })
    }

    /// The field that an assignment is to, and its declared type.
    pub(in crate::check) fn field_to_change(
        &mut self,
        unit: Expr,
        name: &Name,
    ) -> Option<(FieldOf, Type)> {
        self.note_field(&unit.ty, name);
        let text = name.text.as_str();
        let cannot =
            Diagnostic::error("cannot-change", format!("A unit's `{text}` cannot be assigned"))
                .at(name.span);
        let error = match (self.declared_field(&unit.ty, text), text) {
            _ if unit.ty == Type::Error => return None,
            _ if matches!(unit.ty, Type::Optional(_)) => self.mismatch(&unit, unit.ty.present()),
            (Some((kind, field)), _) => {
                let written = self.battle.kinds[kind].fields[field];
                if written.is_var {
                    return Some((
                        FieldOf::Declared(unit, kind, field),
                        self.field_type(kind, field),
                    ));
                }
                cannot
                    .label(written.field.name.span, "this is not a `var`")
                    .help(format!("Declare it as `var {text}`."))
            }
            (_, "parent") => return Some((FieldOf::Parent(unit), Type::Unit(None).optional())),
            (_, "position" | "footprint" | "on_table") => {
                cannot.help("Move it with `move_by`, or put it down with `place`.")
            }
            (_, "hex") => cannot.help("Move it with `move_to`."),
            (_, "facing") => cannot
                .help("Turn it with `pivot_by`, `wheel_by` or `face`, or in a hex with `turn_to`."),
            (_, "in_play") => {
                cannot.help("Take it out with `remove`, or bring it back with `place`.")
            }
            (_, "name" | "side") => cannot.help("`remove` it, and make a new unit in its place."),
            _ => {
                self.no_such_field(&unit, name);
                return None;
            }
        };
        self.report(error);
        None
    }

    pub(in crate::check) fn write_field(
        &mut self,
        target: FieldOf,
        value: Expr,
        span: Span,
    ) -> Expr {
        let (unit, kind, field) = match target {
            FieldOf::Parent(unit) => {
                return self.call_library(LibraryRule::Attach, [unit, value], span);
            }
            FieldOf::Declared(unit, kind, field) => (unit, kind, field),
        };
        let is_secret = self.battle.kinds[kind].fields[field].is_secret;
        let mut steps =
            Vec::from_iter(is_secret.then(|| mark(Secrecy::Hide(field), [unit.clone()], span)));
        let value = self.hold(value, &mut steps);
        steps.push(self.write_cell(Global::Column(kind, field), &unit, value, span));
        if is_secret {
            steps.push(self.write_cell(
                Global::Revealed(kind, field),
                &unit,
                Expr::truth(false, span),
                span,
            ));
        }
        self.call_hook(Hook::Changed(kind, field), vec![unit], Type::Nothing, span)
            .quiet()
            .after(steps)
    }

    pub(in crate::check) fn no_such_field(&mut self, unit: &Expr, name: &Name) -> Expr {
        let (text, kinds) = (name.text.as_str(), &self.battle.kinds);
        let owner = kinds.iter().position(|kind| kind.field(text).is_some());
        let help = match (unit.ty.present(), owner) {
            (Type::Unit(None), Some(owner)) => Some(
                format!(
                    "Find out whether it is one that does: `if let it = {} as {} {{ it.{text} }}`.",
                    self.excerpt(unit.span),
                    self.types.units[owner].name
                )
                .into(),
            ),
            _ if ["width", "depth"].contains(&text) => {
                Some(format!("Write `footprint.{text}`.").into())
            }
            (Type::Unit(Some(kind)), _) => {
                let own =
                    kinds[*kind].fields.iter().map(|written| written.field.name.text.as_str());
                guess_or_list(text, own.chain(BUILT_IN_FIELDS))
            }
            _ => did_you_mean(text, BUILT_IN_FIELDS.into_iter().chain(self.callable_names())),
        };
        let message = match unit.ty.present() {
            Type::Unit(None) => format!("This may be any kind of unit, and not all have `{text}`"),
            kind => format!("`{}` has nothing called `{text}`", self.types.name(kind)),
        };
        self.reject(Diagnostic::error("unknown-field", message).at(name.span).maybe_help(help))
    }
}

fn row_of(unit: &Expr) -> Expr {
    unit.clone().part(UnitPart::Row as usize, Type::Int)
}
