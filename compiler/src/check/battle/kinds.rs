//! Kinds of unit, and the making of one.

use enfilade_grammar::tree::{self, Member, MemberBody, Name, UnitField, clause_name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{LibraryRule, LibrarySignature, LibraryValue};
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::number::Arithmetic;
use enfilade_values::{NONE, Record, Type, UnitPart, Word};

use crate::check::expr::Argument;
use crate::check::function::Key;
use crate::check::{Checker, Global};
use crate::index::BUILT_IN_FIELDS;
use crate::program::{Expr, Function, Kind, Variable};
use crate::rules::ItemId;

/// The declaration of a kind of unit, with its fields picked out.
pub struct UnitKind<'a> {
    pub item: ItemId,
    pub members: &'a [Member],
    pub fields: Vec<&'a UnitField>,
}

impl<'a> UnitKind<'a> {
    pub fn field(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|written| written.field.name.text == name)
    }

    /// Where a field is in the unit's own object, unless it is kept in the game's state.
    pub fn part(&self, field: usize) -> Option<usize> {
        let is_fixed = |written: &&&UnitField| !written.is_var && !written.is_secret;
        let before = self.fields[..field].iter().filter(is_fixed).count();
        is_fixed(&&self.fields[field]).then_some(UnitPart::FirstField as usize + before)
    }

    pub fn clause(&self, keyword: &str) -> Option<(&'a Name, &'a [tree::Expr])> {
        clause(self.members, keyword)
    }
}

/// The line that begins with `keyword`, and its expressions.
pub fn clause<'a>(members: &'a [Member], keyword: &str) -> Option<(&'a Name, &'a [tree::Expr])> {
    let name = clause_name(keyword);
    members.iter().find_map(|member| match &member.body {
        MemberBody::Clause(values) if member.name.text == name => Some((&member.name, &values[..])),
        _ => None,
    })
}

/// The first of the library's `_made`, which go to the function that makes a unit: its side, its
/// name and its parent. The rest say where it stands.
const ENLISTED_WITH: usize = 3;

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_kind(&mut self, item: ItemId, members: &'a [Member]) -> Type {
        let fields = members.iter().filter_map(|member| match &member.body {
            MemberBody::UnitField(field) => Some(field),
            _ => None,
        });
        let fields: Vec<&UnitField> = fields.collect();
        for Name { text, span } in fields.iter().map(|written| &written.field.name) {
            if BUILT_IN_FIELDS.contains(&text.as_str()) || ["at", "self"].contains(&text.as_str()) {
                let message = format!("Every unit already has `{text}`");
                let error = Diagnostic::error("duplicate-name", message).at(*span);
                self.report(error.help("Leave this out, or give it another name."));
            }
        }
        self.types
            .units
            .push(Record { name: self.rules.items[item].name.text.clone(), fields: Vec::new() });
        self.battle.kinds.push(UnitKind { item, members, fields });
        Type::Unit(Some(self.battle.kinds.len() - 1))
    }

    /// The kind that `written` names. `Some(None)` is `Unit`.
    pub(in crate::check) fn named_kind(&mut self, written: &tree::Expr) -> Option<Option<usize>> {
        let text = written.as_name().filter(|text| self.scope.find(text).is_none())?;
        let kind = self.kind_called(&Name { text: text.to_owned(), span: written.span })?;
        self.link_type(written.span, &Type::Unit(kind));
        Some(kind)
    }

    pub(super) fn kind_called(&self, name: &Name) -> Option<Option<usize>> {
        match self.type_item(name).map(|item| self.declared.by_item.get(&item)) {
            Some(Some(&Type::Unit(kind))) => Some(kind),
            None if name.text == "Unit" => Some(None),
            _ => None,
        }
    }

    /// `unit` if it is of this kind, and otherwise `none`.
    pub(in crate::check) fn narrowed(&mut self, unit: Expr, kind: usize) -> Expr {
        let mut steps = Vec::new();
        let span = unit.span;
        let unit = self.hold(unit, &mut steps);
        let ty = Type::Unit(Some(kind)).optional();
        let is_one = unit.clone().is_none().negated().and(is_of_kind(unit.clone(), kind));
        is_one.choose(unit.typed(ty.clone()), Expr::constant(NONE, ty, span)).after(steps)
    }

    /// `Regiment(...)` in a rule.
    pub(in crate::check) fn make_unit(
        &mut self,
        kind: usize,
        name: &Name,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let Some((mut steps, mut values)) = self.bind_fields(kind, name, arguments, true, span)
        else {
            return Expr::error(span);
        };
        let standing = values.split_off(self.battle.kinds[kind].fields.len() + ENLISTED_WITH);
        let unit = self.enlist(kind, values, span);
        let unit = self.hold(unit, &mut steps);
        if let Ok([at, facing, hex]) = <[Expr; 3]>::try_from(standing) {
            if self.is_offered(LibraryRule::KeepFacing) {
                let keep = self.call_library(
                    LibraryRule::KeepFacing,
                    [unit.clone(), facing.clone()],
                    span,
                );
                steps.push(at.clone().is_none().then(keep));
            }
            let point = at.clone().typed(self.point_type());
            let place =
                self.call_library(LibraryRule::Place, [unit.clone(), point, facing.clone()], span);
            steps.push(at.is_none().negated().then(place));
            let enter = self.call_library(
                LibraryRule::MoveTo,
                [unit.clone(), hex.clone().typed(Type::Hex)],
                span,
            );
            let turn = self.call_library(LibraryRule::TurnTo, [unit.clone(), facing], span);
            steps.push(hex.is_none().negated().then(turn.after([enter])));
        }
        unit.after(steps)
    }

    /// `values` are its fields, and then its side, name and parent.
    pub(super) fn enlist(&mut self, kind: usize, values: Vec<Expr>, span: Span) -> Expr {
        let maker = self.request(Key::Item(self.battle.kinds[kind].item));
        Expr::new(Kind::Call(maker), values, Type::Unit(Some(kind)), span)
    }

    /// A value for each field, and `with_built_in` for each parameter of `_made` too.
    pub(super) fn bind_fields(
        &mut self,
        kind: usize,
        name: &Name,
        arguments: Vec<Argument>,
        with_built_in: bool,
        span: Span,
    ) -> Option<(Vec<Expr>, Vec<Expr>)> {
        self.link_type(name.span, &Type::Unit(Some(kind)));
        let item = self.battle.kinds[kind].item;
        let made = self.library(LibrarySignature::Made);
        let mut written = self.written_parameters(item);
        let mut fields = self.signature(item).parameters.clone();
        let own = written.len();
        if let Some(extra) =
            arguments.get(own).filter(|extra| with_built_in && extra.label.is_none())
        {
            let message = format!("This is one field too many for `{}`", name.text);
            let help = "Give the rest by name, as in `side: union, at: (10in, 5in)`.";
            self.report(Diagnostic::error("wrong-inputs", message).at(extra.span).help(help));
            return None;
        }
        if with_built_in {
            written.extend(self.written_parameters(made));
            fields.extend(self.signature(made).parameters.iter().cloned());
        }
        let meant = self.fields_as_written(item, None, name.span);
        let arguments =
            arguments.into_iter().enumerate().map(|(at, Argument { label, value, span })| {
                Argument { label: label.or(meant.get(at)), value, span }
            });
        self.bind(name, &written, &fields, arguments.collect(), |checker, place, earlier| {
            let Some(place) = place.checked_sub(own) else {
                let mark = checker.assumed(written[place].name.span);
                return checker.default_of(item, place, earlier, span).after(Vec::from_iter(mark));
            };
            checker.default_of(made, place, earlier[own..].to_vec(), span)
        })
    }

    pub(in crate::check) fn unit_maker(&mut self, item: ItemId) -> Function {
        let name = &self.rules.items[item].name;
        let Some(&Type::Unit(Some(kind))) = self.declared.by_item.get(&item) else {
            return Function::default();
        };
        let mut parameters = self.declare_parameters(item, usize::MAX);
        let fields: Vec<Expr> = parameters.iter().map(|(_, value)| value.clone()).collect();
        parameters
            .extend(self.declare_parameters(self.library(LibrarySignature::Made), ENLISTED_WITH));
        let [side, title, parent] = [0, 1, 2].map(|at| parameters[fields.len() + at].1.clone());

        let mut steps = Vec::from_iter(self.assumed(name.span));
        let span = name.span;
        let roster = self.library_value(LibraryValue::Roster, name.span);
        let number = next(roster.size());
        let rows = Variable::Global(self.globals.insert_full(Global::Rows(kind), 0).0);
        let row = self.hold(next(Expr::new(Kind::Get(rows), [], Type::Int, span)), &mut steps);
        steps.push(Expr::statement(Kind::Set(rows), [row.clone()], span));
        let kind_name = self.plain_text(&format!("{} ", name.text), span);
        let title =
            title.clone().is_none().choose(Expr::text([kind_name, row.clone()], span), title);
        let side = self.call_library(LibraryRule::SideUnder, [side, parent.clone()], span);

        let fixed = self.signature(item).parameters.clone().into_iter().enumerate();
        let fixed = fixed.filter(|(field, _)| self.battle.kinds[kind].part(*field).is_some());
        self.types.units[kind].fields = fixed.map(|(_, field)| field).collect();
        let mut parts =
            vec![number, Expr::constant(kind as Word, Type::Int, span), title, side, row];
        for (field, value) in fields.into_iter().enumerate() {
            if self.battle.kinds[kind].part(field).is_some() {
                parts.push(value);
                continue;
            }
            steps.push(self.append(Global::Column(kind, field), value));
            if self.battle.kinds[kind].fields[field].is_secret {
                self.disguise(kind, field, span);
                steps.push(self.append(Global::Revealed(kind, field), Expr::truth(false, span)));
            }
        }
        let unit = self.hold(Expr::op(Op::Build, parts, Type::Unit(Some(kind)), span), &mut steps);
        steps.extend(self.first_secrets(kind, &unit));
        steps.push(self.call_library(LibraryRule::Enlist, [unit.clone(), parent], span));
        Function { parameters, ..Function::giving(unit.after(steps)) }
    }

    fn append(&mut self, column: Global, value: Expr) -> Expr {
        let (variable, all) = self.column(column, value.ty.clone(), value.span);
        let ty = all.ty.clone();
        let span = value.span;
        let one = Expr::op(Op::Build, [value], ty.clone(), span);
        Expr::statement(
            Kind::Set(variable),
            [Expr::op(Op::List(ListOp::Join), [all, one], ty, span)],
            span,
        )
    }
}

pub fn is_of_kind(unit: Expr, kind: usize) -> Expr {
    let wanted = Expr::constant(kind as Word, Type::Int, unit.span);
    Expr::test(Op::Equal, unit.part(UnitPart::Kind as usize, Type::Int), wanted)
}

fn next(count: Expr) -> Expr {
    let one = Expr::constant(1, Type::Int, count.span);
    let span = count.span;
    Expr::op(Op::Whole(Arithmetic::Add), [count, one], Type::Int, span)
}
