//! The library's battle functions: calling them from here, and binding those that have no body.

use enfilade_grammar::suggest::guess_or_list;
use enfilade_grammar::tree::{Body, Name};
use enfilade_grammar::{Diagnostic, Span};
use enfilade_stdlib::library::{
    Builtin, Intrinsic, LibraryName, LibraryRule, LibraryType, LibraryValue, UnitFunction,
};
use enfilade_stdlib::secrecy::WHEREABOUTS;
use enfilade_stdlib::{Op, UnitOp, Whose};
use enfilade_values::{Type, Word};

use super::Hook;
use super::lines::fail;
use super::secrets::mark;
use super::shapes::shapes_checked_by;
use crate::check::expr::{Argument, Value, places};
use crate::check::function::Key;
use crate::check::{Checker, Want};
use crate::limits;
use crate::program::{DECLINED, Expr, Kind, NOT_PLACED, Secrecy, Stage};
use crate::rules::ItemId;

impl Checker<'_> {
    pub(super) fn library(&self, name: impl LibraryName) -> ItemId {
        self.rules.library[name.name()][0]
    }

    /// Whether the library has this. A save brings its own library, which may be an earlier one.
    pub(super) fn is_offered(&self, name: impl LibraryName) -> bool {
        self.rules.library.contains_key(name.name())
    }

    /// The library's `Side` and `Terrain` give way to the rules' own.
    fn standing_for(&self, item: ItemId) -> ItemId {
        let name = self.rules.items[item].name.text.as_str();
        let own =
            matches!(LibraryType::named(name), Some(LibraryType::Side | LibraryType::Terrain))
                .then(|| self.rules.own("enum", name))
                .flatten();
        let is_plain = |own: &ItemId| matches!(self.declared.by_item.get(own), Some(&Type::Enum(id)) if !self.types.enums[id].has_fields());
        own.filter(is_plain).unwrap_or(item)
    }

    pub(in crate::check) fn library_item(&self, name: &Name) -> Option<ItemId> {
        Some(self.standing_for(self.rules.in_library(name)?[0]))
    }

    pub(super) fn library_type(&self, name: LibraryType) -> Type {
        self.declared
            .by_item
            .get(&self.standing_for(self.library(name)))
            .cloned()
            .unwrap_or(Type::Error)
    }

    pub(super) fn library_enum(&self, name: LibraryType) -> usize {
        if let Type::Enum(id) = self.library_type(name) { id } else { 0 }
    }

    pub(super) fn library_value(&mut self, name: LibraryValue, span: Span) -> Expr {
        self.read_item(self.library(name), span)
    }

    pub(super) fn set_library_value(&mut self, name: LibraryValue, value: Expr) -> Expr {
        let span = value.span;
        match self.library_value(name, span).kind {
            Kind::Get(variable) => Expr::statement(Kind::Set(variable), [value], span),
            _ => Expr::error(span),
        }
    }

    /// `values` are all of its inputs, and already of the right types.
    pub(in crate::check) fn call_library(
        &mut self,
        name: LibraryRule,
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
        Type::Tuple(
            [self.library_type(LibraryType::Length), self.library_type(LibraryType::Length)].into(),
        )
    }

    /// Whether `to` is `Footprint`, and `from` a unit or a point.
    pub(in crate::check) fn has_footprint(&self, from: &Type, to: &Type) -> bool {
        matches!(to, Type::Record(_))
            && *to == self.library_type(LibraryType::Footprint)
            && (matches!(from, Type::Unit(_)) || *from == self.point_type())
    }

    pub(in crate::check) fn footprint_of(&mut self, value: Expr) -> Expr {
        let span = value.span;
        if matches!(value.ty, Type::Unit(_)) {
            return self.call_library(LibraryRule::FootprintOf, [value], span);
        }
        let nothing = || Expr::constant(0, Type::Number, span);
        Expr::op(
            Op::Build,
            [value, nothing(), nothing(), nothing()],
            self.library_type(LibraryType::Footprint),
            span,
        )
    }

    pub(in crate::check) fn is_bound_by_name(&self, item: ItemId) -> bool {
        let item = &self.rules.items[item];
        matches!(item.body, Body::Rule { body: None, .. }) && self.is_in_library(item.name.span)
    }

    /// A call to a function that has plain types and no body.
    pub(in crate::check) fn primitive(
        &mut self,
        name: &str,
        values: Vec<Expr>,
        result: Type,
        span: Span,
    ) -> Expr {
        match Builtin::named(name).next() {
            Some(Builtin::Op(op)) => Expr::op(op.clone(), values, result, span),
            Some(&Builtin::Intrinsic(intrinsic)) => self.intrinsic(intrinsic, values, result, span),
            _ => unreachable!("the library declares `{name}`, and a test sees that it is bound"),
        }
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        mut values: Vec<Expr>,
        result: Type,
        span: Span,
    ) -> Expr {
        match intrinsic {
            Intrinsic::UnitLine(line) => {
                self.call_hook(Hook::Dispatch(line), values, result, span).quiet()
            }
            Intrinsic::CheckShape(check) => {
                self.guard_shape(values.remove(0), shapes_checked_by(check), span)
            }
            Intrinsic::ChartColumn(column) => {
                self.call_hook(Hook::Chart(column), values, result, span).quiet()
            }
            Intrinsic::ChartInputs(chart_use) => {
                self.call_hook(Hook::ChartInputs(chart_use), values, result, span).quiet()
            }
            Intrinsic::Fail => fail(values.remove(0)).at(span),
            Intrinsic::FailUnplaced => {
                self.with_word_of_hiding(values.remove(0)).stop_with(NOT_PLACED).at(span)
            }
            Intrinsic::LastSighting => mark(Secrecy::LastSighting, values, span),
            Intrinsic::Spotting => mark(Secrecy::Reveal(WHEREABOUTS), values, span),
            Intrinsic::Decline => values.remove(0).stop_with(DECLINED).at(span),
            Intrinsic::TurnBegins => Expr::stage(Stage::TurnBegins, values, span),
            Intrinsic::TurnEnds => Expr::stage(Stage::TurnEnds, values, span),
            Intrinsic::TurnLimit => Expr::constant(limits::TURNS as Word, result, span),
            Intrinsic::Setup => self.play_sequence("setup").unwrap_or(Expr::nothing(span)),
            Intrinsic::SequenceTurn => self.play_sequence("turn").unwrap_or_else(|| {
                fail(self.plain_text("These rules have no `sequence turn`", span))
            }),
            Intrinsic::Objectives if self.is_offered(LibraryRule::ListObjectives) => {
                self.call_library(LibraryRule::ListObjectives, [], span)
            }
            Intrinsic::Objectives => Expr::op(Op::Build, [], result, span),
            Intrinsic::Victory => self.victory(result, span),
        }
    }

    pub(in crate::check) fn call_about_units(
        &mut self,
        function: UnitFunction,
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
        if let UnitFunction::Reach | UnitFunction::CheapestPath = function {
            return self.find_routes(function, name, given, span);
        }
        // At most one input of the others is a value, so there is no order of evaluation to keep.
        given.sort_by_key(|given| given.0);
        let mut given = given.into_iter().map(|given| given.1);
        let (Some(first), second) = (given.next(), given.next()) else { return Expr::error(span) };
        match function {
            UnitFunction::Reveal => self.reveal(first.written(), span),
            UnitFunction::LeadingSide => self.leading_side(name, &first, span),
            UnitFunction::ContestObjectives => match second {
                Some(weight) => self.contest_objectives(name, first, &weight, span),
                None => Expr::error(span),
            },
            UnitFunction::Title => {
                let value = self.argument(first, &Want::Anything);
                self.summed(value).title().at(span)
            }
            _ => self.find_units(function, first, second, span).unwrap_or(Expr::error(span)),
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
                    "The rules declare none. Write one like `unit Regiment { ... }`.".into()
                });
        let error =
            Diagnostic::error("unknown-kind", format!("`{}` is not a kind of unit", name.text));
        self.report(self.note_removal(error.at(name.span).help(help), &name.text));
    }

    fn find_units(
        &mut self,
        function: UnitFunction,
        first: Argument,
        second: Option<Argument>,
        span: Span,
    ) -> Option<Expr> {
        let select = |kind, whose, values: Vec<Expr>| {
            Expr::op(Op::Unit(UnitOp::Select(kind, whose)), values, Type::Unit(kind).list(), span)
        };
        if let UnitFunction::Units | UnitFunction::Roster = function {
            let (kind, mut steps) = (self.kind_argument(&first)?, Vec::new());
            let side = second.map(|side| {
                self.argument(side, &Want::Exactly(self.library_type(LibraryType::Side)))
            });
            let side = side.map(|side| self.hold(side, &mut steps));
            let among = match function {
                UnitFunction::Units => self.library_value(LibraryValue::InPlay, span),
                _ => self.roster_as_seen(span),
            };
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
        if function == UnitFunction::Only {
            return Some(select(
                kind,
                Whose::Anyone,
                vec![self.convert(value, &Type::Unit(None).list())],
            ));
        }
        let unit = self.convert(value, &Type::Unit(None));
        let unit = self.hold(unit, &mut steps);
        let found = if function == UnitFunction::Subordinates {
            let among =
                select(kind, Whose::Anyone, vec![self.library_value(LibraryValue::Roster, span)]);
            self.call_library(LibraryRule::Subordinates, [unit, among], span)
                .typed(Type::Unit(kind).list())
        } else {
            let whose =
                if function == UnitFunction::Friends { Whose::Friends } else { Whose::Enemies };
            select(kind, whose, vec![self.library_value(LibraryValue::OnTable, span), unit])
        };
        Some(found.after(steps))
    }
}
