//! The library's battle functions: calling them from here, and binding those that have no body.

use enfilade_grammar::tree::{Body, Name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::hex::HexOp;
use enfilade_stdlib::plane::PlaneOp;
use enfilade_stdlib::{NearbyOp, Op, Surface, Type, UnitOp, UnitPart, Whose, Word};

use super::Hook;
use super::lines::{Line, fail};
use super::shapes::shapes_checked_by;
use crate::check::expr::{Argument, Value, places};
use crate::check::function::Key;
use crate::check::{Checker, Want};
use crate::flatten::ItemId;
use crate::limits;
use crate::program::{DECLINED, Expr, Kind, NOT_PLACED, Stage};
use crate::suggest::guess_or_list;

/// Whether this function of the library's takes a kind of unit, a field, a cost or any value at all.
pub fn is_about_units(name: &str) -> bool {
    [
        "units",
        "enemies",
        "friends",
        "subordinates",
        "only",
        "roster",
        "reveal",
        "title",
        "reach",
        "cheapest_path",
    ]
    .contains(&name)
}

fn geometry(name: &str) -> Option<Op> {
    PlaneOp::named(name).map(Op::Plane).or_else(|| HexOp::named(name).map(Op::Hex))
}

impl Checker<'_> {
    pub(super) fn library(&self, name: &str) -> ItemId {
        self.rules.library[name][0]
    }

    /// Whether the library has this. A save brings its own library, which may be an earlier one.
    pub(super) fn is_offered(&self, name: &str) -> bool {
        self.rules.library.contains_key(name)
    }

    /// The library's `Side` and `Terrain` give way to the rules' own.
    fn standing_for(&self, item: ItemId) -> ItemId {
        let name = self.rules.items[item].name.text.as_str();
        let own =
            ["Side", "Terrain"].contains(&name).then(|| self.rules.own("enum", name)).flatten();
        let is_plain = |own: &ItemId| matches!(self.declared.by_item.get(own), Some(&Type::Enum(id)) if !self.types.enums[id].has_fields());
        own.filter(is_plain).unwrap_or(item)
    }

    pub(in crate::check) fn library_item(&self, name: &Name) -> Option<ItemId> {
        Some(self.standing_for(self.rules.in_library(name)?[0]))
    }

    pub(super) fn library_type(&self, name: &str) -> Type {
        self.declared
            .by_item
            .get(&self.standing_for(self.library(name)))
            .cloned()
            .unwrap_or(Type::Error)
    }

    pub(super) fn library_enum(&self, name: &str) -> usize {
        if let Type::Enum(id) = self.library_type(name) { id } else { 0 }
    }

    pub(super) fn library_value(&mut self, name: &str, span: Span) -> Expr {
        self.read_item(self.library(name), span)
    }

    pub(super) fn set_library_value(&mut self, name: &str, value: Expr) -> Expr {
        let span = value.span;
        match self.library_value(name, span).kind {
            Kind::Get(variable) => Expr::statement(Kind::Set(variable), [value], span),
            _ => Expr::error(span),
        }
    }

    /// `values` are all of its inputs, and already of the right types.
    pub(in crate::check) fn call_library(
        &mut self,
        name: &str,
        values: impl Into<Vec<Expr>>,
        span: Span,
    ) -> Expr {
        let item = self.library(name);
        let result = self.signature(item).result.unbounded();
        Expr::new(Kind::Call(self.request(Key::Item(item))), values, result, span)
    }

    pub(in crate::check) fn plain_text(&mut self, text: &str, span: Span) -> Expr {
        let word = self.heap.store_text(text);
        self.stored(word, Type::Text, span)
    }

    pub(in crate::check) fn point_type(&self) -> Type {
        Type::Tuple([self.library_type("Length"), self.library_type("Length")].into())
    }

    /// Whether `to` is `Footprint`, and `from` a unit or a point.
    pub(in crate::check) fn has_footprint(&self, from: &Type, to: &Type) -> bool {
        matches!(to, Type::Record(_))
            && *to == self.library_type("Footprint")
            && (matches!(from, Type::Unit(_)) || *from == self.point_type())
    }

    pub(in crate::check) fn footprint_of(&mut self, value: Expr) -> Expr {
        let span = value.span;
        if matches!(value.ty, Type::Unit(_)) {
            return self.call_library("_footprint_of", [value], span);
        }
        let nothing = || Expr::constant(0, Type::Number, span);
        Expr::op(
            Op::Build,
            [value, nothing(), nothing(), nothing()],
            self.library_type("Footprint"),
            span,
        )
    }

    /// Whether this function of the library's has no stand-ins, and so is called as any rule is.
    pub(in crate::check) fn has_plain_types(&self, item: ItemId) -> bool {
        let name = &self.rules.items[item].name.text;
        !self.is_bound_by_name(item)
            || name.starts_with('_')
            || name == "decline"
            || geometry(name).is_some()
    }

    pub(in crate::check) fn is_bound_by_name(&self, item: ItemId) -> bool {
        let item = &self.rules.items[item];
        matches!(item.body, Body::Rule { body: None, .. }) && self.is_in_library(item.name.span)
    }

    /// A call to a function that has plain types and no body.
    pub(in crate::check) fn primitive(
        &mut self,
        name: &str,
        mut values: Vec<Expr>,
        result: Type,
        span: Span,
    ) -> Expr {
        if let Some(line) = Line::ALL.into_iter().find(|line| line.name() == name) {
            return self.call_hook(Hook::Dispatch(line), values, result, span).quiet();
        }
        if let Some(shapes) = shapes_checked_by(name) {
            return self.guard_shape(values.remove(0), shapes, span);
        }
        let op = match name {
            "_fail" => return fail(values.remove(0)).at(span),
            "_fail_unplaced" => return values.remove(0).stop_with(NOT_PLACED).at(span),
            "decline" => return values.remove(0).stop_with(DECLINED).at(span),
            "_turn_begins" => return Expr::stage(Stage::TurnBegins, values, span),
            "_turn_ends" => return Expr::stage(Stage::TurnEnds, values, span),
            "_turn_limit" => return Expr::constant(limits::TURNS as Word, result, span),
            "_setup" => return self.play_sequence("setup").unwrap_or(Expr::nothing(span)),
            "_sequence_turn" => {
                let played = self.play_sequence("turn");
                return played.unwrap_or_else(|| {
                    fail(self.plain_text("These rules have no `sequence turn`", span))
                });
            }
            "_victory" => return self.victory(result, span),
            "_number" => Op::Part(UnitPart::Number as usize),
            "_side_if_any" => Op::Part(UnitPart::Side as usize),
            "_merged" => Op::Unit(UnitOp::Merge),
            "_footprints_of" => Op::Unit(UnitOp::Gather),
            "_near" => Op::Nearby(NearbyOp::Narrow(Surface::Table)),
            "_along" => Op::Nearby(NearbyOp::Along),
            "_has" => Op::Unit(UnitOp::Has),
            _ => geometry(name).expect("the library's own examples call all that it declares"),
        };
        Expr::op(op, values, result, span)
    }

    pub(in crate::check) fn call_about_units(
        &mut self,
        overloads: &[ItemId],
        name: &Name,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let mut tries: Vec<_> = overloads
            .iter()
            .map(|&item| places(name, &self.written_parameters(item), &arguments))
            .collect();
        let places = match tries
            .swap_remove(tries.iter().position(Result::is_ok).unwrap_or(tries.len() - 1))
        {
            Ok(places) => places,
            Err(error) => return self.reject(*error),
        };
        let mut given: Vec<(usize, Argument)> = places.into_iter().zip(arguments).collect();
        if let "reach" | "cheapest_path" = name.text.as_str() {
            return self.find_routes(name, given, span);
        }
        // At most one input of the others is a value, so there is no order of evaluation to keep.
        given.sort_by_key(|given| given.0);
        let mut given = given.into_iter().map(|given| given.1);
        let (Some(first), second) = (given.next(), given.next()) else { return Expr::error(span) };
        match name.text.as_str() {
            "reveal" => self.reveal(first.written(), span),
            "title" => {
                let value = self.argument(first, &Want::Anything);
                self.summed(value).title().at(span)
            }
            other => self.find_units(other, first, second, span).unwrap_or(Expr::error(span)),
        }
    }

    pub(super) fn argument(&mut self, argument: Argument, want: &Want) -> Expr {
        match (argument.value, want) {
            (Value::Written(written), _) => self.value(written, want),
            (Value::Checked(value), Want::Exactly(ty)) => self.convert(value, ty),
            (Value::Checked(value), _) => value,
        }
    }

    fn kind_argument(&mut self, argument: &Argument) -> Option<Option<usize>> {
        let found = argument.written().and_then(|written| self.named_kind(written));
        if found.is_none() {
            self.unknown_kind(&Name { text: self.excerpt(argument.span), span: argument.span });
        }
        found
    }

    pub(super) fn unknown_kind(&mut self, name: &Name) {
        if name.text.is_empty() {
            let error =
                Diagnostic::error("unknown-kind", "This does not say what kind of unit it is");
            let help = "Put the kind before the title. Only a side that is `from` a spreadsheet can leave it out.";
            return self.report(error.at(name.span).help(help));
        }
        // A unit that did not parse has been reported already.
        if self
            .declaration(name)
            .is_some_and(|item| matches!(self.rules.items[item].body, Body::Broken))
        {
            return;
        }
        let help =
            guess_or_list(&name.text, self.types.units.iter().map(|kind| kind.name.as_str()))
                .unwrap_or_else(|| {
                    "The rules declare none. Write one like `unit Regiment { ... }`.".to_owned()
                });
        let error =
            Diagnostic::error("unknown-kind", format!("`{}` is not a kind of unit", name.text));
        self.report(self.note_removal(error.at(name.span).help(help), &name.text));
    }

    fn find_units(
        &mut self,
        name: &str,
        first: Argument,
        second: Option<Argument>,
        span: Span,
    ) -> Option<Expr> {
        let select = |kind, whose, values: Vec<Expr>| {
            Expr::op(Op::Unit(UnitOp::Select(kind, whose)), values, Type::Unit(kind).list(), span)
        };
        if let "units" | "roster" = name {
            let (kind, mut steps) = (self.kind_argument(&first)?, Vec::new());
            let side =
                second.map(|side| self.argument(side, &Want::Exactly(self.library_type("Side"))));
            let side = side.map(|side| self.hold(side, &mut steps));
            let among =
                self.library_value(if name == "units" { "_in_play" } else { "_roster" }, span);
            let whose = if side.is_some() { Whose::Side } else { Whose::Anyone };
            return Some(
                select(kind, whose, std::iter::once(among).chain(side).collect()).after(steps),
            );
        }
        let (value, mut steps) = (self.argument(first, &Want::Anything), Vec::new());
        let kind = match (second, &value.ty) {
            (Some(kind), _) => self.kind_argument(&kind)?,
            (None, &Type::Unit(kind)) => kind,
            (None, _) => None,
        };
        if name == "only" {
            return Some(select(
                kind,
                Whose::Anyone,
                vec![self.convert(value, &Type::Unit(None).list())],
            ));
        }
        let unit = self.convert(value, &Type::Unit(None));
        let unit = self.hold(unit, &mut steps);
        let found = if name == "subordinates" {
            let among = select(kind, Whose::Anyone, vec![self.library_value("_roster", span)]);
            self.call_library("_subordinates", [unit, among], span).typed(Type::Unit(kind).list())
        } else {
            let whose = if name == "friends" { Whose::Friends } else { Whose::Enemies };
            select(kind, whose, vec![self.library_value("_on_table", span), unit])
        };
        Some(found.after(steps))
    }
}
